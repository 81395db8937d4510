/* A folder that `fit` or `advise` wrote, as a workload. */
#ifndef FRAGSIM_STUDY_REPLAY_FITTED_H
#define FRAGSIM_STUDY_REPLAY_FITTED_H

#include "base/os/path.h"
#include "study/replay/settings.h"
#include "study/replay/site_files.h"

#define FITTED_WORKLOAD "workload.csv"
#define FITTED_SITE "site.yaml"
#define FITTED_EVENTS "events.csv"
#define FITTED_OPTIONS "options.yaml"
#define ADVISED_PROFILE "profile.csv"

typedef struct {
    Path workload, site, events, options;
    Path profile; /* what `advise` was given; "" for a fit's folder, and for the built-in one */
    YamlTree *tree;
    /* What it gives to a replay that does not say otherwise. The files go by their paths. */
    ReplaySettings settings;
    bool gives[REPLAY_OPTION_COUNT];
    /* As it was fitted: */
    Excerpt trust;
    double jobs;                          /* the rejected too */
    double fitted_wait, plain_wait;       /* means, in seconds */
    double recorded_wait, simulated_wait; /* the same, over the jobs that have both */
} Fitted;

/* Leaves `fitted` NULL unless the logs are one such folder. Call fitted_destroy whether or not it
 * fails. */
int fitted_open(Fitted **fitted, const StringList *logs, Error *error);
void fitted_destroy(Fitted *fitted);

/* Once the files are read: lets a replay choose the number of the folder's nodes, if they are all
 * alike. */
void fitted_allow_resizing(const Fitted *fitted, SiteFiles *files);
/* Refuses a size, either part of which may be 0, that such a site cannot take. */
int fitted_check_size(const Cluster *site, int64_t nodes, int64_t cores_per_node, Error *error);

#endif
