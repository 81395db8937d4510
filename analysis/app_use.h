/* The core time that each application had in a log, and what it went to. */
#ifndef FRAGSIM_ANALYSIS_APP_USE_H
#define FRAGSIM_ANALYSIS_APP_USE_H

#include "base/field.h"
#include "base/words.h"
#include "workloads/workload.h"

/* A part is NAN unless some job states it. With the unsplit rest, the parts sum to the whole. */
typedef struct {
    const char *app;
    const char *named_by; /* the log's column: app, executable or name; NULL if it has none */
    int64_t jobs;
    double core_hours, share;
    double compute_core_hours, mpi_core_hours, io_core_hours, unsplit_core_hours;
    const char *unsplit_reason; /* NULL if all is split */
} AppUse;

extern const Field app_use_fields[];

/* Of one period, with the most core time first. Start from {0}. */
typedef struct {
    AppUse *items;
    size_t count;
    Words names;
} AppUses;

/* By the recorded starts, of a log that keeps its extras. Jobs are clipped to the period. Call
 * app_uses_free whether or not it fails. */
int app_uses_find(AppUses *uses, const Workload *log, Time from, Time to, Error *error);
void app_uses_free(AppUses *uses);

#endif
