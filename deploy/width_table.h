/* The width that the simulator gives a job, for every rank count of every app. Slurm only looks it
 * up, so there is no second copy of the rule to go astray. */
#ifndef FRAGSIM_DEPLOY_WIDTH_TABLE_H
#define FRAGSIM_DEPLOY_WIDTH_TABLE_H

#include "sched/candidates.h"

typedef struct {
    WidthRule rule;
    int32_t cores_per_node;
    bool shares_nodes; /* unwidened, a job holds only its cores */
} WidthTerms;

/* Rank counts that get the same width. */
typedef struct {
    int32_t first, last;
    Width width;
} RankSpan;

/* For one app's jobs with so many threads a rank. A rank count in no span is not widened. */
typedef struct {
    uint32_t app;
    int32_t threads;
    size_t first_span, span_count; /* by rank count */
} WidthList;

/* Start from {0}. */
typedef struct {
    WidthList *lists; /* by app and threads; none is empty */
    size_t list_count, list_capacity;
    RankSpan *spans;
    size_t span_count, span_capacity;
} WidthTable;

/* Call width_table_free whether or not it fails. */
int width_table_fill(WidthTable *table, const Profile *profile, WidthTerms terms, Error *error);
void width_table_free(WidthTable *table);

#endif
