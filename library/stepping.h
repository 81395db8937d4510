/* A replay whose policy is the calling program. */
#ifndef FRAGSIM_LIBRARY_STEPPING_H
#define FRAGSIM_LIBRARY_STEPPING_H

#include "policies/plugin/decision.h"
#include "sim/simulation.h"
#include "study/replay/replay.h"

/* Start from {0}. It must not move. */
typedef struct {
    Replaying *work;
    EventLoop *loop; /* NULL once it has ended or failed */
    FragsimDecision decision;
    Acts acts; /* all that the program has done, which is what a clone repeats */
} Stepping;

/* With `picks_widths`, jobs start at the widths that the program gives, and not at those of the
 * settings' mode. Call stepping_free and replay_free whether or not it fails. */
int stepping_begin(Stepping *stepping, Replay *replay, ReplayInputs inputs, ReplaySettings settings,
                   Machine machine, bool picks_widths, Error *error);
void stepping_free(Stepping *stepping);

/* 1 at a decision, 0 once the replay has its results, or -1. */
int stepping_advance(Stepping *stepping, Error *error);
/* Brings one that has just begun to where another stands. */
int stepping_catch_up(Stepping *stepping, const Stepping *original, Error *error);

#endif
