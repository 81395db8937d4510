#include "library/stepping.h"

#include <stdlib.h>

/* The program has acted before each pass. */
static void pass(Scheduler *scheduler)
{
    (void)scheduler;
}

static const Policy policy_program = {"program", pass, .reserves = RESERVES_SEVERAL,
                                      .minds_partitions = true, .replans = true};

/* Its presence tells the queue that requests may change. */
static void arriving(void *widening, Simulation *simulation, RequestId first)
{
    (void)widening, (void)simulation, (void)first;
}

static const Mode mode_program = {"program", .arriving = arriving};

int stepping_begin(Stepping *stepping, Replay *replay, ReplayInputs inputs, ReplaySettings settings,
                   Machine machine, bool picks_widths, Error *error)
{
    inputs.policy = &policy_program;
    inputs.mode = picks_widths ? &mode_program : NULL;
    if (!(stepping->work = replaying_create(replay, inputs, settings, machine, error)))
        return -1;
    SimSetup setup = replaying_setup(stepping->work);
    stepping->decision.widening = picks_widths ? replaying_widening(stepping->work) : NULL;
    stepping->decision.acts = &stepping->acts;
    return (stepping->loop = event_loop_create(&setup)) ? 0 : FAIL_MEMORY(error);
}

/* The decision stays, closed, for a program that still holds it. */
static void stop(Stepping *stepping)
{
    decision_close(&stepping->decision);
    event_loop_destroy(stepping->loop);
    stepping->loop = NULL;
}

void stepping_free(Stepping *stepping)
{
    stop(stepping);
    replaying_destroy(stepping->work);
    decision_free(&stepping->decision);
    free(stepping->acts.items);
    *stepping = (Stepping){0};
}

int stepping_advance(Stepping *stepping, Error *error)
{
    if (event_loop_is_stuck(stepping->loop))
        return FAIL(error, "jobs wait on an idle machine and nothing more will happen; start one");
    if (!acts_add(&stepping->acts, (Act){.kind = ACT_STEP}))
        return FAIL_MEMORY(error);
    decision_close(&stepping->decision);
    int status = event_loop_advance(stepping->loop, error);
    if (status > 0) {
        decision_open(&stepping->decision, &event_loop_simulation(stepping->loop)->scheduler);
        return 1;
    }
    stop(stepping);
    return status < 0 ? -1 : replaying_conclude(stepping->work, error);
}

static int repeat(Stepping *stepping, Act act, Error *error)
{
    FragsimDecision *decision = &stepping->decision;
    if (act.kind == ACT_STEP)
        return stepping_advance(stepping, error);
    int64_t result = act.kind == ACT_START     ? fragsim_start(decision, act.job, act.value)
                     : act.kind == ACT_RESERVE ? fragsim_reserve(decision, act.job)
                                               : fragsim_wake(decision, act.value);
    return result == FRAGSIM_ERROR ? FAIL(error, "%s", decision->error.text) : 0;
}

int stepping_catch_up(Stepping *stepping, const Stepping *original, Error *error)
{
    for (size_t i = 0; i < original->acts.count; i++)
        if (repeat(stepping, original->acts.items[i], error) < 0)
            return -1;
    return 0;
}
