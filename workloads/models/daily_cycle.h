/* The daily cycle of Lublin and Feitelson's model: virtual time, in which arrivals are even, runs
 * faster than the clock by day and slower by night. Both start at midnight. */
#ifndef FRAGSIM_WORKLOADS_MODELS_DAILY_CYCLE_H
#define FRAGSIM_WORKLOADS_MODELS_DAILY_CYCLE_H

enum { DAY_SECONDS = 86400, DAY_SLOTS = 48 };

typedef struct {
    double weights[DAY_SLOTS]; /* virtual seconds in a clock second; their mean is 1 */
} DailyCycle;

/* From the gamma distribution of arrivals over the slots. */
DailyCycle daily_cycle_of(double shape, double scale);
/* In seconds. The two times always fall on the same day. */
double daily_cycle_clock(const DailyCycle *cycle, double virtual_time);

#endif
