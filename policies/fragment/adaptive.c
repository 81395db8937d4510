/* The mode `adaptive`. A job's width is settled when it arrives: by the tuner's rule and price,
 * and then, where estimates can be trusted, by the planner. All go by what the learner believes.
 * Nothing here reads a later job, the true curve, or the run time of a job that has not ended. */
#include <stdlib.h>

#include "base/memory.h"
#include "policies/fragment/learner.h"
#include "policies/fragment/planner.h"
#include "policies/fragment/tuner.h"

/* Effort counts the jobs in all trials. The planner starts with some, and each arrival adds more.
 */
enum { FIRST_EFFORT = 250000, EFFORT_A_JOB = 10, LEAST_TRIALS = 8, MOST_TRIALS_A_JOB = 25 };
enum { FORECAST_JOBS = 16, SIDE_BY_SIDE = 3 };
/* Estimates are trusted while the jobs that have ended used this share of them. */
#define TRUSTED_SHARE 0.8

typedef struct {
    Learner learner;
    Tuner tuner;
    Trial trial;
    size_t effort;
    RequestId *present; /* arrived, and not yet seen to have ended */
    size_t present_count, present_capacity;
    size_t sweep_at;        /* that count, when they are next looked through */
    double used, estimated; /* by the jobs that have ended */
    OpenJob *open;
    size_t open_count, open_capacity;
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

/* An app that is doubted would never be tried again, so now and then it gets the width that the
 * profile would give it, within a quarter of the machine. */
static size_t probe_choice(const Candidates *candidates, int32_t machine)
{
    size_t choice = 0;
    double best = 0;
    for (size_t i = 1;
         i < candidates->count && (i == 1 || candidates->widths[i].nodes <= machine / 4); i++) {
        int32_t nodes = candidates->widths[i].nodes;
        double worth = job_curve_speedup(&candidates->curve, nodes) / nodes;
        if (worth > best && (nodes <= machine / 4 || nodes <= 2)) {
            best = worth;
            choice = i;
        }
    }
    return choice;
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
        job.choice = by_rule || candidates->belief == 1
                         ? 0
                         : (uint32_t)probe_choice(candidates, spare->machine);
        spare_take(spare, candidates->widths[job.choice].nodes);
        return job;
    }
    job.choice = (uint32_t)spare_pick(spare, candidates, by_rule);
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

/* The last arrivals come again, at N, as a guess at what a wide job would hold up. */
static void add_forecast(Trial *trial, const Schedule *schedule, RequestId first)
{
    RequestId oldest = first - MIN(first, FORECAST_JOBS);
    Time shift = schedule->requests[first].submit - schedule->requests[oldest].submit;
    for (RequestId request = oldest; request < first; request++)
        trial_add(trial, as_believed(schedule_base_job(schedule, request).request,
                                     schedule->requests[request + 1].submit + shift));
}

static bool may_plan(const Adaptive *adaptive, size_t arrivals)
{
    return adaptive->open_count && adaptive->used >= TRUSTED_SHARE * adaptive->estimated &&
           adaptive->effort >= LEAST_TRIALS * (adaptive->present_count + arrivals + FORECAST_JOBS);
}

/* False when memory ran out. */
static bool plan(Adaptive *adaptive, const Widening *widening, const Simulation *simulation,
                 Planner *planner)
{
    forget_ended(adaptive, widening, simulation);
    size_t size = adaptive->present_count + simulation->arrived - planner->first +
                  MIN(planner->first, FORECAST_JOBS);
    if (!size || !trial_prepare(&adaptive->trial, widening, &simulation->scheduler, size))
        return false;
    copy_queue(adaptive, widening, simulation, planner->first);
    add_forecast(&adaptive->trial, widening->schedule, planner->first);
    *planner = (Planner){
        &adaptive->trial,
        planner->first,
        adaptive->present_count,
        adaptive->open,
        adaptive->open_count,
        widening->settings.objective,
        .most_trials = MIN(adaptive->effort / size, MOST_TRIALS_A_JOB * adaptive->open_count)};
    planner_run(planner);
    adaptive->effort -= planner->trials * size;
    return true;
}

static void explain_plan(Text *out, const Planner *planner)
{
    bool by_makespan = planner->objective == OBJECTIVE_MAKESPAN;
    size_t size = planner->trial->schedule.count;
    const Score *scores[] = {&planner->best, &planner->unwidened};
    text_format(out,
                "When it arrived, the planner chose this width in %zu trial replays of the %zu "
                "job%s present or expected, by their estimates: a %s of ",
                planner->trials, size, plural((int64_t)size),
                by_makespan ? "makespan" : "mean turnaround");
    for (size_t i = 0; i < COUNT_OF(scores); i++) {
        text_add_duration(out, (double)(by_makespan ? scores[i]->makespan
                                                    : time_mean(scores[i]->turnaround, size)) /
                                   SECOND);
        text_add(out, i ? " with the new jobs at N." : ", against ");
    }
}

static void explain(Text *out, const Tuner *tuner, const Planner *planner)
{
    WidthRule rule = tuner_rule(tuner);
    if (planner->trials)
        explain_plan(out, planner);
    else if (rule.most_nodes)
        text_format(out, "When it arrived, the rule was the %s width with E > 0.",
                    rule.pick == PICK_BEST ? "most efficient" : "widest");
    else
        text_add(out, "When it arrived, the rule was to widen no job.");
    if (tuner->learnt)
        text_format(out, " The limit was %d nodes, which did best in replays of the first %u jobs.",
                    rule.most_nodes, tuner->learnt);
    else if (!planner->trials)
        text_format(out, " The limit was %d nodes, with no past to learn from yet.",
                    rule.most_nodes);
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
        (may_plan(adaptive, simulation->arrived - first) &&
         !plan(adaptive, widening, simulation, &planner)))
        return false;
    for (const OpenJob *job = adaptive->open; job < adaptive->open + adaptive->open_count; job++)
        settle(widening, job);
    widening->final_rule = tuner_rule(&adaptive->tuner);
    if (widening->explained >= first && widening->explained < simulation->arrived)
        explain(widening->why, &adaptive->tuner, &planner);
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
