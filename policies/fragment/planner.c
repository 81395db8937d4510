#include "policies/fragment/planner.h"

#include <math.h>

#include "workloads/draws.h"

enum { WIDTHS_TRIED_A_CURVE = 8, MOST_MOVED = 2 };

/* Most moves leave the makespan as it is, so the walk is also guided by the mean turnaround. */
#define TURNAROUND_WEIGHT 0.05
/* The walk may go uphill by this share at first, and by nothing at its end. */
#define FIRST_SLACK 0.002

#define EACH_JOB(job, planner) \
    for (OpenJob * (job) = (planner)->jobs; (job) < (planner)->jobs + (planner)->count; (job)++)

static void put_at_choice(Planner *planner, OpenJob *job, size_t choice)
{
    if (job->tried != choice)
        trial_put(planner->trial, planner->first_position + job->request - planner->first,
                  job_at_choice(job->base, job->candidates, choice));
    job->tried = (uint32_t)choice;
}

/* Runs the choices being tried, and keeps them as the plan if they do better. */
static Outcomes judge(Planner *planner)
{
    Outcomes outcomes = forecast_run(planner->forecast, planner->trial);
    if (!planner->trials++ ||
        score_is_better(outcomes.mean, planner->best.mean, planner->objective)) {
        planner->best = outcomes;
        EACH_JOB (job, planner)
            job->choice = job->tried;
    }
    return outcomes;
}

static bool has_trials(const Planner *planner)
{
    return planner->trials < planner->most_trials;
}

static void try_starting_points(Planner *planner)
{
    EACH_JOB (job, planner)
        put_at_choice(planner, job, job->choice);
    judge(planner);
    EACH_JOB (job, planner)
        put_at_choice(planner, job, 0);
    planner->unwidened = judge(planner);
    EACH_JOB (job, planner)
        put_at_choice(
            planner, job,
            candidates_pick(
                job->candidates,
                (WidthRule){PICK_BEST, 0, job->candidates->widths[job->choices - 1].nodes}));
    judge(planner);
}

/* Tries widths for all the jobs that are like one, together. */
static void try_curve(Planner *planner, const OpenJob *like)
{
    uint32_t tries = MIN(like->choices, WIDTHS_TRIED_A_CURVE);
    for (uint32_t i = 0; i < tries && has_trials(planner); i++) {
        bool differs = false;
        EACH_JOB (job, planner) {
            put_at_choice(planner, job,
                          job->candidates == like->candidates
                              ? (like->choices - 1) * i / (tries - 1)
                              : job->choice);
            differs |= job->tried != job->choice;
        }
        if (differs)
            judge(planner);
    }
}

static bool is_first_of_its_curve(const Planner *planner, const OpenJob *job)
{
    const OpenJob *first = planner->jobs;
    while (first->candidates != job->candidates)
        first++;
    return first == job;
}

static void try_curves(Planner *planner)
{
    Score before;
    do {
        before = planner->best.mean;
        EACH_JOB (job, planner)
            if (has_trials(planner) && is_first_of_its_curve(planner, job))
                try_curve(planner, job);
    } while (planner->count > 1 && score_is_better(planner->best.mean, before, planner->objective));
}

/* A random walk that is the same every time. */
typedef struct {
    Planner *planner;
    uint64_t draws;
    double height; /* where it stands */
} Walk;

static double draw_share(Walk *walk)
{
    return ldexp((double)(draw_bits(0, DRAW_PLAN, walk->draws++) >> 11), -53);
}

static OpenJob *draw_job(Walk *walk)
{
    OpenJob *job = walk->planner->jobs;
    double drawn = draw_share(walk) * job[walk->planner->count - 1].odds;
    for (size_t left = walk->planner->count; left > 1; left -= left / 2)
        job += job[left / 2 - 1].odds <= drawn ? left / 2 : 0;
    return job;
}

static double height_of(const Planner *planner, Score score)
{
    double turnaround = (double)score.turnaround / (double)planner_trial_size(planner);
    return planner->objective == OBJECTIVE_MAKESPAN
               ? (double)score.makespan + TURNAROUND_WEIGHT * turnaround
               : turnaround;
}

static void take_step(Walk *walk, double slack)
{
    OpenJob *moved[MOST_MOVED];
    uint32_t was[MOST_MOVED];
    size_t moves = 1 + (size_t)(draw_share(walk) * MOST_MOVED);
    for (size_t i = 0; i < moves; i++) {
        OpenJob *job = moved[i] = draw_job(walk);
        was[i] = job->tried;
        put_at_choice(walk->planner, job,
                      (was[i] + 1 + (uint32_t)(draw_share(walk) * (job->choices - 1))) %
                          job->choices);
    }
    double height = height_of(walk->planner, judge(walk->planner).mean);
    if (height <= walk->height * (1 + slack * draw_share(walk)))
        walk->height = height;
    else
        while (moves--)
            put_at_choice(walk->planner, moved[moves], was[moves]);
}

/* Large jobs and late ones are moved most: they shape the end of the schedule. */
static void wander(Planner *planner)
{
    Walk walk = {planner, 0, height_of(planner, planner->best.mean)};
    double odds = 0;
    EACH_JOB (job, planner) {
        put_at_choice(planner, job, job->choice);
        job->odds = odds += sqrt((double)job->base.request.estimate * job->base.request.nodes) *
                            (double)(job - planner->jobs + 1);
    }
    while (has_trials(planner))
        take_step(&walk,
                  FIRST_SLACK * (1 - (double)planner->trials / (double)planner->most_trials));
}

void planner_run(Planner *planner)
{
    try_starting_points(planner);
    try_curves(planner);
    if (planner->count > 1)
        wander(planner);
    planner->is_unsure = !forecast_is_sure(planner->forecast, &planner->best, &planner->unwidened,
                                           planner->objective);
    EACH_JOB (job, planner)
        job->choice = planner->is_unsure ? 0 : job->choice;
}
