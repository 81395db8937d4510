/* The mode `adaptive`. A job's width is settled when it arrives: by the tuner's rule and price,
 * and then, where estimates can be trusted, by the planner. All go by what the learner believes.
 * Nothing here reads a later job, the true curve, or the run time of a job that has not ended. */
#include <stdlib.h>

#include "base/memory.h"
#include "policies/fragment/learner.h"
#include "policies/fragment/reasons.h"

/* Effort counts the jobs in all trials. The planner starts with some, and each arrival adds more.
 */
enum { FIRST_EFFORT = 250000, EFFORT_A_JOB = 10, LEAST_TRIALS = 8, MOST_TRIALS_A_JOB = 25 };
enum { SIDE_BY_SIDE = 3 };
/* Estimates are trusted while the jobs that have ended used this share of them. */
#define TRUSTED_SHARE 0.8

typedef struct {
    Learner learner;
    Tuner tuner;
    Trial trial;
    Forecast forecast;
    size_t effort;
    RequestId *present; /* arrived, and not yet seen to have ended */
    size_t present_count, present_capacity;
    size_t sweep_at;        /* that count, when they are next looked through */
    double used, estimated; /* by the jobs that have ended */
    OpenJob *open;
    size_t open_count, open_capacity;
    OpenJob explained; /* before any plan */
} Adaptive;

static void destroy(void *state)
{
    Adaptive *adaptive = state;
    learner_free(&adaptive->learner);
    trial_free(&adaptive->trial);
    free(adaptive->present);
    free(adaptive->open);
    free(adaptive);
}

static int prepare(Widening *widening, Error *error)
{
    Adaptive *adaptive = widening->state = calloc(1, sizeof *adaptive);
    if (!adaptive || !learner_init(&adaptive->learner, widening))
        return FAIL_MEMORY(error);
    tuner_init(&adaptive->tuner, widening);
    adaptive->effort = FIRST_EFFORT;
    return 0;
}

static void forget_ended(Adaptive *adaptive, const Widening *widening, const Simulation *simulation)
{
    size_t kept = 0;
    for (size_t i = 0; i < adaptive->present_count; i++) {
        RequestId request = adaptive->present[i];
        if (scheduler_job_state(&simulation->scheduler, request) != JOB_DONE) {
            adaptive->present[kept++] = request;
            continue;
        }
        SimJob ended = learner_recall(widening, &simulation->scheduler, request);
        adaptive->used += (double)ended.runtime;
        adaptive->estimated += (double)ended.request.estimate;
    }
    adaptive->present_count = kept;
    adaptive->sweep_at = 2 * kept + 1;
}

/* The planner cannot see the jobs to come, so it keeps to the tuner's limit. Until there is one, a
 * large job must still fit as often side by side. Only the first arrivals, perhaps a whole batch,
 * may take any width. */
static uint32_t widths_to_plan(const Tuner *tuner, const Candidates *candidates, int32_t machine,
                               RequestId first)
{
    int32_t most = machine;
    size_t count = candidates->count;
    if (tuner->learnt)
        most = tuner_rule(tuner).most_nodes;
    else if (first)
        most /= MIN(machine / candidates->widths[0].nodes, SIDE_BY_SIDE);
    while (count > 1 && candidates->widths[count - 1].nodes > most)
        count--;
    return (uint32_t)count;
}

/* A job that waits, or is yet to come, as a trial takes it: at its estimate. */
static SimJob as_believed(Request request, Time submit)
{
    request.submit = submit;
    return (SimJob){request, request.estimate};
}

/* A job that the learner draws has no choice left for the planner. */
static OpenJob first_choice(const Adaptive *adaptive, const Widening *widening, RequestId request,
                            RequestId first, SpareNodes *spare)
{
    const Candidates *candidates = widening_candidates(widening, request);
    Request asked = widening->schedule->requests[request];
    OpenJob job = {as_believed(asked, asked.submit), candidates, request, .choices = 1};
    size_t by_rule = candidates_pick(candidates, tuner_rule(&adaptive->tuner));
    if (first && learner_draws(&adaptive->learner, widening, request)) {
        job.choice = by_rule ? 0 : (uint32_t)learner_probe(candidates, spare->machine);
        job.reason = job.choice ? AS_PROBE : by_rule ? AS_CONTROL : BY_RULE;
        spare_take(spare, candidates->widths[job.choice].nodes);
        return job;
    }
    job.choice = (uint32_t)spare_pick(spare, candidates, by_rule);
    job.reason = job.choice == by_rule ? BY_RULE : BY_IDLE_NODES;
    job.choices =
        MAX(widths_to_plan(&adaptive->tuner, candidates, spare->machine, first), job.choice + 1);
    return job;
}

static void settle(Widening *widening, const OpenJob *job)
{
    schedule_put(widening->schedule, job->request,
                 widening_realise(widening, job->request,
                                  schedule_get(widening->schedule, job->request), job->choice));
}

static bool list_open_jobs(Adaptive *adaptive, Widening *widening, const Simulation *simulation,
                           RequestId first)
{
    SpareNodes spare = tuner_spare_nodes(&adaptive->tuner, simulation);
    adaptive->open_count = 0;
    if (!ARRAY_RESERVE(adaptive->open, adaptive->open_capacity, simulation->arrived - first))
        return false;
    for (RequestId request = first; request < simulation->arrived; request++) {
        if (!widening_candidates(widening, request)) {
            spare_take(&spare, widening->schedule->requests[request].nodes);
            continue;
        }
        OpenJob job = first_choice(adaptive, widening, request, first, &spare);
        if (request == widening->explained)
            adaptive->explained = job;
        if (job.choices > 1)
            adaptive->open[adaptive->open_count++] = job;
        else
            settle(widening, &job);
    }
    return true;
}

/* The same for one that has its width. The scheduler has booked a job that will outrun its limit
 * for longer than that, which nobody could know. */
static SimJob as_present(const Widening *widening, RequestId request, Time submit)
{
    SimJob job = as_believed(widening->schedule->requests[request], submit);
    if (job.request.curve == CURVE_NONE)
        return job;
    Time at_n = schedule_base_job(widening->schedule, request).request.estimate;
    job.request.estimate = MIN(job.request.estimate, widening->schedule->widened[request].limit);
    job.runtime =
        MIN(job.request.estimate,
            time_shortened(at_n, candidates_speedup(widening_candidates(widening, request),
                                                    job.request.nodes)));
    return job;
}

/* Every job that waits counts as just submitted: its wait so far is the same whatever is chosen. */
static void copy_queue(Adaptive *adaptive, const Widening *widening, const Simulation *simulation,
                       RequestId first)
{
    const Scheduler *scheduler = &simulation->scheduler;
    const RequestId *end = adaptive->present + adaptive->present_count;
    for (const RequestId *job = adaptive->present; job < end; job++)
        if (scheduler_job_state(scheduler, *job) == JOB_RUNNING)
            trial_adopt(&adaptive->trial, *job, as_present(widening, *job, scheduler->now));
    for (const RequestId *job = adaptive->present; job < end; job++)
        if (scheduler_job_state(scheduler, *job) != JOB_RUNNING)
            trial_add_waiting(&adaptive->trial, *job, as_present(widening, *job, scheduler->now));
    for (RequestId request = first; request < simulation->arrived; request++)
        trial_add_waiting(&adaptive->trial, request, as_present(widening, request, scheduler->now));
}

static bool may_plan(const Adaptive *adaptive, RequestId first, size_t arrivals)
{
    return adaptive->open_count && adaptive->used >= TRUSTED_SHARE * adaptive->estimated &&
           adaptive->effort >=
               LEAST_TRIALS * forecast_effort(first, adaptive->present_count + arrivals);
}

/* False when memory ran out. */
static bool plan(Adaptive *adaptive, const Widening *widening, const Simulation *simulation,
                 Planner *planner)
{
    forget_ended(adaptive, widening, simulation);
    size_t present = adaptive->present_count + simulation->arrived - planner->first;
    size_t effort = forecast_effort(planner->first, present);
    if (!effort ||
        !trial_prepare(&adaptive->trial, widening, &simulation->scheduler, present + FORECAST_JOBS))
        return false;
    copy_queue(adaptive, widening, simulation, planner->first);
    forecast_draw(&adaptive->forecast, widening->schedule, planner->first);
    *planner = (Planner){
        &adaptive->trial,
        &adaptive->forecast,
        planner->first,
        adaptive->present_count,
        adaptive->open,
        adaptive->open_count,
        widening->settings.objective,
        .most_trials = MIN(adaptive->effort / effort, MOST_TRIALS_A_JOB * adaptive->open_count)};
    planner_run(planner);
    adaptive->effort -= planner->trials * effort;
    return true;
}

/* False when memory ran out. */
static bool choose_widths(Widening *widening, const Simulation *simulation, RequestId first)
{
    Adaptive *adaptive = widening->state;
    Planner planner = {.first = first};
    if (adaptive->present_count >= adaptive->sweep_at)
        forget_ended(adaptive, widening, simulation);
    if (!learner_look(&adaptive->learner, widening, &simulation->scheduler, first) ||
        !tuner_learn(&adaptive->tuner, widening, &simulation->scheduler, first, &adaptive->trial) ||
        !list_open_jobs(adaptive, widening, simulation, first) ||
        (may_plan(adaptive, first, simulation->arrived - first) &&
         !plan(adaptive, widening, simulation, &planner)))
        return false;
    for (const OpenJob *job = adaptive->open; job < adaptive->open + adaptive->open_count; job++)
        settle(widening, job);
    widening->final_rule = tuner_rule(&adaptive->tuner);
    if (widening->explained >= first && widening->explained < simulation->arrived &&
        adaptive->explained.candidates)
        explain_width(widening->why, &adaptive->explained, &adaptive->tuner, &planner);
    return true;
}

static void arriving(void *context, Simulation *simulation, RequestId first)
{
    Widening *widening = context;
    Adaptive *adaptive = widening->state;
    size_t arrivals = simulation->arrived - first;
    adaptive->effort += EFFORT_A_JOB * arrivals;
    if (!choose_widths(widening, simulation, first) ||
        !ARRAY_RESERVE(adaptive->present, adaptive->present_capacity,
                       adaptive->present_count + arrivals)) {
        simulation->scheduler.failure = OUT_OF_MEMORY;
        return;
    }
    for (RequestId request = first; request < simulation->arrived; request++) {
        adaptive->present[adaptive->present_count++] = request;
        if (widening_candidates(widening, request) &&
            !learner_note(&adaptive->learner, widening, request))
            simulation->scheduler.failure = OUT_OF_MEMORY;
    }
}

const Mode mode_adaptive = {"adaptive", prepare, arriving, .destroy = destroy,
                            .options = TAKES_OBJECTIVE};
