/* What a site's Slurm is to apply: the rule, the jobs that it is for, and their widths. */
#ifndef FRAGSIM_DEPLOY_DEPLOYMENT_H
#define FRAGSIM_DEPLOY_DEPLOYMENT_H

#include "base/os/path.h"
#include "deploy/size_limits.h"
#include "deploy/width_table.h"
#include "profiles/app_map.h"
#include "study/replay/settings.h"

#define NO_SLURM_LIMITS "none"

typedef struct {
    ReplaySettings replay; /* only what `deploy_rule_options` set */
    ProfileSettings profile;
    const char *app_map, *slurm_limits;    /* or NULL */
    StringList partitions;                 /* each a list with commas */
    int64_t threads_per_core, node_memory; /* 0 if not given */
    bool shadow;
    double control;
} DeploySettings;

/* What was simulated, and so is the advice's to say. */
extern const Option deploy_rule_options[];
extern const Option deploy_options[];

/* Start from {0}, with the settings. */
typedef struct {
    DeploySettings *settings;
    /* An advice folder sets these, and the settings that it decides: */
    const char *advice;
    Excerpt verdict;
    Path advised_profile, advised_map;

    Names partitions; /* none for all */
    Profile profile;
    AppMap *map; /* or NULL */
    Digest map_digest;
    SizeLimits limits;
    WidthTable widths;
    Text warnings; /* one a line */
} Deployment;

bool deploy_is_range(const DeploySettings *settings);
/* Refuses a mode that Slurm cannot run as it is simulated, and what else cannot be deployed. */
int deploy_settings_check(const DeploySettings *settings, Error *error);

/* Adds the names in a list with commas. */
int deployment_add_partitions(Deployment *deployment, const char *list, Error *error);
/* Reads the files and works out the widths. Call deployment_free whether or not it fails. */
int deployment_prepare(Deployment *deployment, Error *error);
void deployment_free(Deployment *deployment);

WidthRule deployment_rule(const Deployment *deployment);
bool deployment_has_no_limits(const Deployment *deployment);
/* As the options that would make it, on one line. */
void deployment_add_rule(Text *out, const Deployment *deployment);

#endif
