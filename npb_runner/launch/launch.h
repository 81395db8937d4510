/* One launch: its command, running it, and its record. */
#ifndef FRAGSIM_NPB_RUNNER_LAUNCH_LAUNCH_H
#define FRAGSIM_NPB_RUNNER_LAUNCH_LAUNCH_H

#include <sys/types.h>

#include "npb_runner/launch/verdict.h"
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
    int32_t half;  /* of each node: 1 or 2, or 0 for all of it */
    int32_t first; /* of the site's nodes, the first that it takes */
} Launch;

/* A launch that has started. */
typedef struct {
    Launch launch;
    pid_t launcher; /* 0 once it has ended */
    int log;
    double began;
    Ending ending;
    cJSON *run;
} Flight;

#define TICK_SECONDS 0.25

int launch_command(const Launchpad *pad, const Launch *launch, Words *command, Words *environment,
                   Error *error);
/* A launch that goes wrong still has a record. NULL is for an interrupt or a fault of ours. */
cJSON *launch_run(const Launchpad *pad, const Launch *launch, Error *error);

/* The same in steps, for launches that run side by side. After a start that does not fail comes
 * launch_finish or launch_abandon. */
int launch_start(const Launchpad *pad, const Launch *launch, Flight *flight, Error *error);
/* It does not wait, but ends a launch that is past its timeout. */
bool launch_has_ended(const Launchpad *pad, Flight *flight);
/* Gives a Stay for each of its nodes. */
int launch_read_stays(const Launchpad *pad, const Launch *launch, Stay *stays, Error *error);
cJSON *launch_finish(const Launchpad *pad, Flight *flight, Error *error);
/* Ends it if it runs, and leaves nothing of it. */
void launch_abandon(const Launchpad *pad, Flight *flight);
/* Removes the files of a finished launch that is not to be recorded. */
void launch_forget(const Launchpad *pad, const Launch *launch);

/* Has fragsim-rank check the counter groups and, if nodes are emulated, say what one is: its
 * cores, a blank, and its kind. */
int launch_probe(const Launchpad *pad, Text *node, Error *error);

#endif
