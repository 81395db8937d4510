#include "policies/fragment/tuner.h"

#include <stdlib.h>

/* Limits on the width, in 24ths of the machine. Each but 0 is tried with two picks. */
static const int32_t limits[] = {0, 2, 3, 6, 8, 12, 18, 24};
enum { FIRST_STEP = 3 }; /* a quarter, which holds until there is a past */

/* A chunk is as long as the past before it, within these bounds. It starts on an empty machine, so
 * longer ones are truer. */
enum { LEAST_CHUNK = 128, MOST_CHUNK = 4096 };

/* Too wide a limit does its harm in rare pile-ups, which a short past has not shown. So each step
 * must gain this share, and one beyond the first limit that many jobs' worth more. */
#define STEP_MARGIN 0.002
#define STEP_JOBS 2.0

static size_t step_of(size_t rule)
{
    return (rule + 1) / 2;
}

void tuner_init(Tuner *tuner, const Widening *widening)
{
    int64_t nodes = widening->schedule->machine.nodes;
    *tuner = (Tuner){.best = 2 * FIRST_STEP - 1};
    for (size_t i = 0; i < TUNER_RULES; i++)
        tuner->rules[i] = (WidthRule){
            i % 2 ? PICK_BEST : PICK_WIDEST, 0,
            (int32_t)MIN(nodes * limits[step_of(i)] / 24, widening->settings.rule.most_nodes)};
}

typedef struct {
    SimJob base;
    const Candidates *candidates;
} PastJob;

/* A job that has not ended is taken at its estimate. */
static PastJob recall(const Widening *widening, const Scheduler *scheduler, RequestId request)
{
    PastJob job = {schedule_base_job(widening->schedule, request),
                   widening_candidates(widening, request)};
    if (scheduler_job_state(scheduler, request) != JOB_DONE)
        job.base.runtime = job.base.request.estimate;
    return job;
}

/* False if the rule gives what the trial holds from the rule before. */
static bool apply_rule(WidthRule rule, const PastJob *jobs, Trial *trial, bool is_first)
{
    bool differs = is_first;
    for (size_t i = 0; i < trial->schedule.count; i++) {
        size_t choice = jobs[i].candidates ? candidates_pick(jobs[i].candidates, rule) : 0;
        if (!is_first && (!jobs[i].candidates || jobs[i].candidates->widths[choice].nodes ==
                                                     trial->schedule.requests[i].nodes))
            continue;
        trial_put(trial, i, job_at_choice(jobs[i].base, jobs[i].candidates, choice));
        differs = true;
    }
    return differs;
}

static void replay_chunk(Tuner *tuner, const PastJob *jobs, Trial *trial, Objective objective)
{
    Score score = {0};
    /* One pick's rules follow each other, for they often agree. */
    for (size_t turn = 0; turn < TUNER_RULES; turn++) {
        size_t rule = 2 * turn % TUNER_RULES;
        if (apply_rule(tuner->rules[rule], jobs, trial, !turn))
            score = trial_run(trial);
        tuner->costs[rule] +=
            objective == OBJECTIVE_MAKESPAN ? (double)score.makespan : (double)score.turnaround;
    }
}

static double wary_cost(const Tuner *tuner, size_t rule)
{
    double steps = (double)step_of(rule);
    return tuner->costs[rule] *
           (1 + STEP_MARGIN * steps + STEP_JOBS / tuner->learnt * MAX(steps - FIRST_STEP, 0));
}

static bool learn_chunk(Tuner *tuner, const Widening *widening, const Scheduler *scheduler,
                        size_t count, Trial *trial)
{
    PastJob *jobs =
        trial_prepare(trial, widening, NULL, count) ? malloc(count * sizeof *jobs) : NULL;
    if (!jobs)
        return false;
    for (size_t i = 0; i < count; i++)
        jobs[i] = recall(widening, scheduler, tuner->learnt++);
    trial->schedule.count = count;
    replay_chunk(tuner, jobs, trial, widening->settings.objective);
    free(jobs);
    tuner->best = 0;
    for (size_t rule = 1; rule < TUNER_RULES; rule++)
        if (wary_cost(tuner, rule) < wary_cost(tuner, tuner->best))
            tuner->best = rule;
    return true;
}

bool tuner_learn(Tuner *tuner, const Widening *widening, const Scheduler *scheduler,
                 RequestId first, Trial *trial)
{
    for (;;) {
        size_t count = MAX(MIN(tuner->learnt, MOST_CHUNK), LEAST_CHUNK);
        /* A chunk waits for a quarter as many arrivals, so that most of its jobs have ended. */
        if (tuner->learnt + count + count / 4 > first)
            return true;
        if (!learn_chunk(tuner, widening, scheduler, count, trial))
            return false;
    }
}
