/* What a calibration will launch. */
#ifndef FRAGSIM_NPB_RUNNER_PLAN_PLAN_H
#define FRAGSIM_NPB_RUNNER_PLAN_PLAN_H

#include <regex.h>

#include "base/counts.h"
#include "npb_runner/launchers/site.h"
#include "npb_runner/records/run.h"

#define KERNELS_PROGRAM "fragsim-kernels"

/* One program with one rank count, to be timed at each width and placement. */
typedef struct {
    const char *app, *source;
    char class[2];
    int32_t ranks;
    const char *line; /* for the shell, if it is a user's program */
    Words command;
} Series;

/* Start from {0}. */
typedef struct {
    const CalibrationSettings *settings;
    Counts ranks, extra_nodes;
    int32_t threads; /* of each rank */
    Series *series;
    size_t count, capacity;
    Words left_out; /* what was asked for and will not run, with the reasons */
    Words partners; /* the names that --partner gives */
    regex_t time_pattern;
    bool has_pattern;
    /* Once it is fitted to a site: */
    Words placements;
    const char *launcher;
    int32_t cores_per_node, widest;
} Plan;

/* A failure here is the caller's wrong call. Call calibration_plan_free whether or not it fails. */
int plan_programs(Plan *plan, const CalibrationSettings *settings, Error *error);
/* Settles the widths and placements. */
int plan_fit(Plan *plan, const Site *site, Error *error);
void calibration_plan_free(Plan *plan);

/* A series has a cell for each width and placement; the first is at N. */
size_t plan_cell_count(const Plan *plan, const Series *series);
RunKey plan_cell(const Plan *plan, const Series *series, size_t cell);
/* A series on half of each node. */
RunKey plan_halved(const Plan *plan, const Series *series);
/* How often `series` runs side by side, so that `partner` has it on every node. */
int32_t plan_copies(const Plan *plan, const Series *series, const Series *partner);
/* The repeats of a cell, if --precision is never reached. */
int64_t plan_most_repeats(const Plan *plan);

/* Of the built-in kernels, the default is the three that the first release had, so that the same
 * command still goes on from the runs in its folder. */
bool plan_is_default_kernel(const char *name);

#endif
