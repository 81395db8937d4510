/* Counts the groups' events for a process or a core. A processor has few counters, so groups that
 * need them take turns, one an interval; the others count all the time. */
#ifndef FRAGSIM_MONITOR_COUNTERS_H
#define FRAGSIM_MONITOR_COUNTERS_H

#include "monitor/event.h"
#include "monitor/group_file.h"
#include "monitor/sampling.h"

typedef struct Counters Counters;

/* Counting starts here. NULL when memory ran out. The groups and the target's calls must outlive
 * the counters. */
Counters *counters_create(const CounterGroups *groups, const EventTarget *target);
void counters_destroy(Counters *counters);

/* The metrics of all the groups, in order. */
size_t counters_metric_count(const Counters *counters);
SampleMetric counters_metric(const Counters *counters, size_t index);
/* Fills a value for each metric over the `seconds` since the last call, and passes the turn on. */
void counters_take(Counters *counters, double seconds, double *values);

#endif
