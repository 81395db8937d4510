/* Finds the files that a calibration starts. */
#ifndef FRAGSIM_NPB_RUNNER_PLAN_PROGRAMS_H
#define FRAGSIM_NPB_RUNNER_PLAN_PROGRAMS_H

#include "base/folders/manifest.h"
#include "base/os/path.h"
#include "npb_runner/plan/plan.h"

/* fragsim's own. One that is not to be used is "". */
typedef struct {
    Path rank, timer, kernels;
} Companions;

/* One that is needed and missing is an error that names the packages. */
int companions_find(Companions *companions, const Plan *plan, Error *error);

/* Gives each series its command. */
int programs_find(Plan *plan, const Companions *companions, Error *error);
/* Adds the digest of each official benchmark, so that runs of different builds are never mixed. */
int programs_describe(const Plan *plan, cJSON *manifest, Error *error);

#endif
