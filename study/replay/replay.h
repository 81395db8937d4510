/* Running one replay. */
#ifndef FRAGSIM_STUDY_REPLAY_REPLAY_H
#define FRAGSIM_STUDY_REPLAY_REPLAY_H

#include "analysis/indicators.h"
#include "profiles/pair_table.h"
#include "sim/metrics/breakdown.h"
#include "sim/metrics/metrics.h"
#include "study/replay/changed_jobs.h"
#include "study/replay/explain.h"
#include "study/replay/settings.h"
#include "study/replay/site_files.h"

/* Start from {0}. */
typedef struct {
    ReplaySettings settings; /* with the machine's nodes, and the objective that was used */
    ChangedJobs *changed;    /* the schedule's workload, if the settings change jobs; else NULL */
    Schedule schedule;
    Metrics metrics;
    Indicators indicators; /* if it ran on a site, or they were asked for */
    Breakdown breakdown;   /* if it was asked for; whoever asked must free it */
    SiteRecord record;
    WidthRule final_rule; /* that a fragmenting replay was given, or that its mode ended on */
    Text rejections;      /* lines that name the first jobs that a cluster rejects */
} Replay;

/* What a replay is compared with `off` by. */
typedef enum {
    METRIC_MAKESPAN,
    METRIC_TURNAROUND,
    METRIC_WAIT,
    METRIC_SLOWDOWN,
    METRIC_COUNT
} Metric;
const char *metric_name(size_t metric);

/* Jobs that arrive over time have their makespan fixed by the arrivals. */
static inline Metric metric_for(bool is_batch)
{
    return is_batch ? METRIC_MAKESPAN : METRIC_TURNAROUND;
}

typedef struct {
    const Workload *workload;
    const Profile *profile;
    bool vectors;
    bool wants_indicators, wants_breakdown;
    bool wants_nodes; /* of each attempt on a site */
    size_t running;   /* as in Intake */
    Ticker ticker;
    /* These may be NULL: */
    const SiteFiles *files;
    const PairTable *pairs;
    Explanation *explanation;
    const bool *as_fragmented; /* by request: the jobs that the metrics set against the others */
    /* In the place of the settings' own; the mode, only if they fragment: */
    const Policy *policy;
    const Mode *mode;
} ReplayInputs;

/* Call replay_free whether or not it fails. */
int replay_run(Replay *replay, ReplayInputs inputs, ReplaySettings settings, Machine machine,
               Error *error);
/* Frees the schedule; the settings, metrics and indicators stay. */
void replay_free(Replay *replay);

/* The parts of replay_run, for a caller that steps through the simulation between them. */
typedef struct Replaying Replaying;

/* Call replay_free whether or not it fails. */
Replaying *replaying_create(Replay *replay, ReplayInputs inputs, ReplaySettings settings,
                            Machine machine, Error *error);
void replaying_destroy(Replaying *work);
SimSetup replaying_setup(Replaying *work);
/* NULL unless the replay fragments. */
Widening *replaying_widening(Replaying *work);
/* Fills in the replay's results, once all jobs have ended. */
int replaying_conclude(Replaying *work, Error *error);

/* The replay's cluster, or else its equal nodes, which borrow `group`. */
Cluster replay_cluster(const Replay *replay, ReplayInputs inputs, NodeGroup *group);

/* When a job that widening kills reaches its limit. The replay itself lets it run to its end. */
Time replay_kill_time(const Replay *replay, size_t request);

/* For a fragmenting replay in which no job was fragmented. */
const char *replay_why_unfragmented(ReplayInputs inputs, const ReplaySettings *settings);

#endif
