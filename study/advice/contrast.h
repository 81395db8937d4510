/* The same jobs before and after a change, cut into samples: periods of a log, or repeats. */
#ifndef FRAGSIM_STUDY_ADVICE_CONTRAST_H
#define FRAGSIM_STUDY_ADVICE_CONTRAST_H

#include "study/advice/runs.h"

enum { BEFORE, AFTER, SIDES };
enum { MOST_JUDGED_PERIODS = 64, MOST_SAMPLES = MOST_REPEATS };

typedef struct {
    JobTimes times[SIDES];
    uint32_t job;
    uint8_t sample, width;
    bool is_widened;
} JobChange;

typedef struct {
    Time from, to; /* of a period */
    PeriodSums sums[SIDES];
} Sample;

typedef struct {
    double means[SIDES]; /* NAN if it does not apply */
    Comparison comparison;
} Measure;

/* Start from {0}. */
typedef struct {
    const Run *runs[SIDES];
    size_t repeats;
    bool has_periods;
    JobChange *jobs; /* those that are judged, and that ran on both sides */
    size_t count, widened;
    Sample samples[MOST_SAMPLES]; /* none is empty */
    size_t sample_count;
    Sample searched[MOST_JUDGED_PERIODS]; /* the periods before those that are judged */
    size_t searched_count;
    bool is_too_short; /* for its periods to be independent; they then give no interval */
    Measure measures[METRIC_COUNT];
} Contrast;

/* The runs, `repeats` on each side, have kept their jobs and must outlive it. `window` may be 0.
 * Call contrast_free whether or not it fails. */
int contrast_make(Contrast *contrast, const Run *before, const Run *after, size_t repeats,
                  Time window, Error *error);
/* A log of so few jobs that it could not be judged on any machine or model. */
bool contrast_is_scrap(const Contrast *contrast);
void contrast_free(Contrast *contrast);

void measure_drop_interval(Measure *measure);

/* A job's part of the metric; for the makespan, its turnaround. */
double job_times_value(JobTimes times, Metric metric);
/* Two zeros are no change. */
double speedup_between(double before, double after);
/* Over some runs on each side: of all their jobs, or of those that are judged. */
double runs_speedup(const Run *before, const Run *after, size_t count, Metric metric, bool whole);

#endif
