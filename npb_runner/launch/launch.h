/* One launch: its command, running it, and its record. */
#ifndef FRAGSIM_NPB_RUNNER_LAUNCH_LAUNCH_H
#define FRAGSIM_NPB_RUNNER_LAUNCH_LAUNCH_H

#include "npb_runner/plan/programs.h"

/* What all the launches of a calibration share. */
typedef struct {
    const Plan *plan;
    const Site *site;
    const Companions *companions;
    Path folder; /* absolute, since the ranks write there */
    /* Called some times a second while a launch runs. May be NULL. */
    void (*tick)(void *context);
    void *context;
} Launchpad;

typedef struct {
    size_t number;
    const char *kind;
    RunKey key;
    int64_t repeat;
    const Words *program;
} Launch;

int launch_command(const Launchpad *pad, const Launch *launch, Words *command, Words *environment,
                   Error *error);
/* A launch that goes wrong still has a record. NULL is for an interrupt or a fault of ours. */
cJSON *launch_run(const Launchpad *pad, const Launch *launch, Error *error);

/* Has fragsim-rank check the counter groups and, if nodes are emulated, say what one is: its
 * cores, a blank, and its kind. */
int launch_probe(const Launchpad *pad, Text *node, Error *error);

#endif
