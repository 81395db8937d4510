/* A machine's indicators as its log and its events recorded them. */
#ifndef FRAGSIM_STUDY_OPERATION_OPERATION_H
#define FRAGSIM_STUDY_OPERATION_OPERATION_H

#include "analysis/app_use.h"
#include "analysis/indicators.h"
#include "study/replay/sources.h"

enum { OPERATION_BINS = 240 };

typedef struct {
    const char *name;       /* NULL for the cluster's, or the log's */
    SourceSettings sources; /* its `from` and `to` clip */
    const char *cluster, *events;
    int64_t nodes, cores_per_node; /* 0 for the log's */
    bool by_month, by_app;
} OperationSettings;

/* Start from {0}. */
typedef struct {
    Excerpt name;
    Time epoch;
    int32_t nodes;
    const char *size_source; /* a phrase */
    Indicators whole;
    Indicators *months;
    int64_t first_month; /* from January 1970 */
    size_t month_count;
    AppUses *apps;    /* if asked for: of the whole period, and then of each month */
    Indicators *bins; /* for pictures, if asked for */
    size_t bin_count;
} Operation;

/* What reading leaves beside it. Start from {0}, with a manifest if there is to be a folder. */
typedef struct {
    cJSON *manifest;
    Words paths; /* of every file read */
    Text warnings;
} OperationNotes;

/* Call operation_free whether or not it fails. */
int operation_measure(Operation *operation, const OperationSettings *settings,
                      OperationNotes *notes, Error *error);
void operation_free(Operation *operation);

/* As 2024-03. */
Excerpt operation_month_name(const Operation *operation, size_t month);

#endif
