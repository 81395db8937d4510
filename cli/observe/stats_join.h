/* `fragsim stats --sacct`: from the dump and the samples to an app map and a calibration plan. */
#ifndef FRAGSIM_CLI_OBSERVE_STATS_JOIN_H
#define FRAGSIM_CLI_OBSERVE_STATS_JOIN_H

#include "monitor/join/join_folder.h"
#include "workloads/read.h"

typedef struct {
    StringList dumps;
    ReadSettings reading;
} JoinSettings;

extern const Option join_options[];

/* Start from {0}. */
typedef struct {
    Workload log;
    ReadFiles files;
    LoggedJobs jobs;
    JobJoin *samples; /* NULL without a dump */
    const JobPrograms *programs;
    NameRules rules;
    CalibrationPlan plan;
} StatsJoin;

int join_settings_check(const JoinSettings *settings, const char *out, Error *error);

/* Reads the dumps, and names them in the manifest. */
int stats_join_begin(StatsJoin *join, const JoinSettings *settings, const MetricCatalog *metrics,
                     cJSON *manifest, Error *error);
/* After the samples. It warns of what was not joined, and fails if nothing was. */
int stats_join_finish(StatsJoin *join, Error *error);
void stats_join_free(StatsJoin *join);

#endif
