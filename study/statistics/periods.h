/* A replay's jobs, counted in the period of the log in which each was submitted. */
#ifndef FRAGSIM_STUDY_STATISTICS_PERIODS_H
#define FRAGSIM_STUDY_STATISTICS_PERIODS_H

#include "study/replay/replay.h"
#include "study/statistics/paired.h"

/* Windows of one length from the log's first submission. Those without a job are left out. */
typedef struct {
    size_t count;
    size_t *first_jobs; /* each one's, and then the log's job count */
    Time length;
} Periods;

/* Call periods_free whether or not it fails. */
int periods_cut(Periods *periods, const Workload *log, Time length, Error *error);
void periods_free(Periods *periods);
/* When a period opens, by the log's clock. */
Time periods_start(const Periods *periods, const Workload *log, size_t period);

/* Sums over a period's jobs. The times are in seconds. */
typedef struct {
    double jobs, wait, turnaround, slowdown;
} PeriodSums;

/* Adds a replay of that log to `sums`, one for each period. Call it again for further seeds. */
void periods_add(const Periods *periods, const Schedule *schedule, PeriodSums *sums);
/* NAN for the makespan, which is no sum. */
double period_sum(const PeriodSums *sums, Metric metric);

/* The speed-up of the mean over all the jobs of these periods. */
int periods_compare(Comparison *result, const PeriodSums *without, const PeriodSums *with,
                    size_t count, Metric metric, Error *error);

#endif
