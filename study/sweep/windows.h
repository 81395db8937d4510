/* The windows of a log in a sweep: what each one's jobs got, and how two arms compare over them. */
#ifndef FRAGSIM_STUDY_SWEEP_WINDOWS_H
#define FRAGSIM_STUDY_SWEEP_WINDOWS_H

#include "study/statistics/periods.h"

/* One repeat's results, or one window's. */
typedef struct {
    Metrics run, off;
} Outcome;

/* Fills `windows`, one for each period, from a replay of the whole log. What describes the machine
 * and not the window's jobs is unknown. */
int windows_measure(Metrics *windows, const Periods *periods, const Replay *replay, Error *error);

/* `rows` has all the windows of one seed, then of the next. Seeds add up within their window. */
int windows_compare(Comparison *result, const Outcome *rows, size_t windows, size_t seeds,
                    Metric metric, Error *error);

#endif
