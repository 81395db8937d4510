/* A job's width. The simulator chooses it, in a replay of the job and of what is in the queue. */
#ifndef FRAGSIM_JOBS_WIDTH_H
#define FRAGSIM_JOBS_WIDTH_H

#include "batch/system.h"
#include "jobs/classes/classes.h"
#include "jobs/run.h"

typedef struct {
    ReplaySettings settings; /* `nodes` is 0 if the machine's size is not known */
    int64_t most_nodes;      /* in one job */
    bool takes_ranges;
    const BatchJobs *queue; /* NULL unless width_needs_queue */
    const Profile *profile; /* NULL if the class names no app */
    const char *app;
} WidthQuestion;

bool width_needs_queue(const ReplaySettings *settings, bool takes_ranges);
/* Whether it depends on the machine's size in more than that the job must fit. */
bool width_needs_size(const ReplaySettings *settings, bool takes_ranges);

/* From each run's np, base_nodes and estimate, it sets nodes, most_nodes, time_limit, speedups and
 * base_time, and then what width_settle does. */
int width_choose(const WidthQuestion *question, Runs *runs, Error *error);

/* Sets the speed-up and the predicted time of a run whose `nodes` are known. */
void width_settle(Run *run);

#endif
