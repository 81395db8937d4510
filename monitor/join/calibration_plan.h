/* Which programs to calibrate, and at which sizes: those of the jobs that could be widened, by the
 * core-hours at stake. */
#ifndef FRAGSIM_MONITOR_JOIN_CALIBRATION_PLAN_H
#define FRAGSIM_MONITOR_JOIN_CALIBRATION_PLAN_H

#include "monitor/join/job_programs.h"

typedef struct {
    const char *app, *partition;
    int64_t ranks, threads;
    int64_t nodes; /* the fewest on which it ran */
    int64_t jobs;
    double core_hours, score, core_hours_at_stake;
    const char *file; /* for `calibrate`; NULL for the sizes that matter least */
} PlannedSize;

extern const Field planned_size_fields[];

/* Start from {0}. */
typedef struct {
    PlannedSize *items;
    size_t count;
    Words files; /* of the first items */
} CalibrationPlan;

/* Call calibration_plan_free whether or not it fails. */
int calibration_plan_make(CalibrationPlan *plan, const JobPrograms *programs, Error *error);
void calibration_plan_free(CalibrationPlan *plan);

/* The file of one item, which lacks only the command. */
void calibration_plan_add_yaml(Text *out, const CalibrationPlan *plan, size_t item);

#endif
