#include "sim/simulation.h"

#include <stdlib.h>

#include "sched/downtime.h"
#include "sched/pass.h"
#include "sim/execution.h"
#include "sim/outages/outages.h"
#include "sim/shortcut/lean.h"
#include "sim/shortcut/shortcut.h"

static Time next_arrival(const Simulation *simulation)
{
    const Schedule *schedule = simulation->schedule;
    return simulation->arrived < schedule->count ? schedule->requests[simulation->arrived].submit
                                                 : TIME_NEVER;
}

static bool adopt(Simulation *simulation, RequestId request)
{
    const SimSetup *setup = &simulation->setup;
    return request < simulation->schedule->adopted &&
           scheduler_adopt(&simulation->scheduler, request,
                           setup->original
                               ? scheduler_booking(setup->original, setup->original_jobs[request])
                               : NULL);
}

static void submit(Simulation *simulation, RequestId request)
{
    const Schedule *schedule = simulation->schedule;
    Checkpoints checkpoints = simulation->setup.rules->checkpoints;
    if (simulation->progress)
        simulation->progress[request] = (JobProgress){0};
    if (checkpoints.interval &&
        checkpoints_overflow(checkpoints, simulation->histories
                                              ? schedule_longest_stay(schedule, request)
                                              : schedule->requests[request].estimate))
        simulation->scheduler.failure = CHECKPOINTS_OVERFLOW;
    else if (!adopt(simulation, request))
        scheduler_submit(&simulation->scheduler, request);
}

static void take_arrivals(Simulation *simulation)
{
    const SimSetup *setup = &simulation->setup;
    RequestId first = (RequestId)simulation->arrived;
    for (; next_arrival(simulation) == simulation->scheduler.now; simulation->arrived++)
        if (simulation->histories)
            history_predict(simulation->histories, simulation->schedule,
                            (RequestId)simulation->arrived);
    for (size_t i = 0; i < setup->observer_count; i++)
        if (setup->observers[i].arriving)
            setup->observers[i].arriving(setup->observers[i].context, simulation, first);
    for (; first < simulation->arrived && !simulation->scheduler.failure; first++)
        submit(simulation, first);
}

HOT_INLINE void end_pass(Simulation *simulation, size_t first, bool has_pass)
{
    const SimSetup *setup = &simulation->setup;
    Scheduler *scheduler = &simulation->scheduler;
    executions_note_starts(simulation, first);
    for (size_t i = 0; has_pass && !scheduler->failure && i < setup->observer_count; i++)
        if (setup->observers[i].passed)
            setup->observers[i].passed(setup->observers[i].context, simulation);
    if (first < scheduler->running.count)
        executions_begin(simulation, first);
}

/* The jobs of the scheduler's `running` from `first` on were adopted at this instant. */
static void make_pass(Simulation *simulation, size_t first)
{
    Scheduler *scheduler = &simulation->scheduler;
    bool has_pass = scheduler->waiting || scheduler->held;
    if (pauses_hold(&simulation->pauses, simulation->setup.site, scheduler->now))
        scheduler_skip_pass(scheduler, simulation->pauses.until);
    else if (scheduler->waiting)
        scheduler_decide(scheduler);
    else
        scheduler->wake = TIME_NEVER; /* or the clock would stay at that time for ever */
    end_pass(simulation, first, has_pass);
}

static int64_t idle_cores(const Resources *resources)
{
    return resources_free_cores(resources) +
           (int64_t)resources->open_halves * (resources->cores_per_node / 2);
}

/* All of an instant that comes before its pass. Gives what make_pass takes. */
HOT_INLINE size_t take_events(Simulation *simulation, Outages *outages, Time now)
{
    Scheduler *scheduler = &simulation->scheduler;
    if (scheduler->waiting)
        simulation->schedule->idle_with_queue +=
            (Wide)(now - scheduler->now) * idle_cores(&scheduler->resources);
    scheduler_advance(scheduler, now);
    if (ends_next(&simulation->ends) == now)
        executions_end_due(simulation);
    if (outages->next == now)
        outages_take_instant(outages);
    size_t first_start = scheduler->running.count;
    if (next_arrival(simulation) == now)
        take_arrivals(simulation);
    if (scheduler_next_timer(scheduler) == now)
        scheduler_release_due(scheduler);
    return first_start;
}

struct EventLoop {
    Simulation simulation;
    Outages outages;
    bool is_before_pass;
    size_t first_start; /* for that pass */
};

HOT_INLINE Time next_instant(const EventLoop *loop)
{
    const Simulation *simulation = &loop->simulation;
    const Scheduler *scheduler = &simulation->scheduler;
    const Time sources[] = {next_arrival(simulation), ends_next(&simulation->ends),
                            loop->outages.next, scheduler->wake, scheduler_next_timer(scheduler)};
    return MIN(MIN(sources[0], sources[1]), MIN(MIN(sources[2], sources[3]), sources[4]));
}

/* To the end, or if it `stops`, to just before the next pass in which a job could start. */
static void run_events(EventLoop *loop, bool stops)
{
    Simulation *simulation = &loop->simulation;
    Scheduler *scheduler = &simulation->scheduler;
    const SimSetup *setup = &simulation->setup;
    size_t count = simulation->schedule->count;
    for (size_t steps = 1; simulation->finished < count && !scheduler->failure; steps++) {
        Time now = next_instant(loop);
        /* Past the limit, jobs may only run out. */
        if (now > CLOCK_LIMIT && (scheduler->waiting || scheduler->held || simulation->progress)) {
            scheduler->failure = now == TIME_NEVER ? JOBS_LEFT_WAITING : CLOCK_OVERFLOW;
            return;
        }
        loop->first_start = take_events(simulation, &loop->outages, now);
        loop->is_before_pass =
            stops && scheduler->waiting && !pauses_hold(&simulation->pauses, setup->site, now);
        if (scheduler->failure || loop->is_before_pass)
            return;
        make_pass(simulation, loop->first_start);
        if (steps % STEPS_A_TICK == 0 && !ticker_show(&setup->ticker, simulation->started, count))
            scheduler->failure = INTERRUPTED;
    }
}

static bool has_outages(const SimSetup *setup)
{
    return setup->record && setup->site && site_has_outages(setup->site);
}

/* Whether a job can join the queue otherwise than it is now. One that was widened as it started
 * does, if it is interrupted. */
static bool requests_change(const SimSetup *setup)
{
    bool change = setup->schedule->intake.estimates == ESTIMATES_HISTORY;
    for (size_t i = 0; i < setup->observer_count; i++)
        change |=
            setup->observers[i].arriving || (setup->observers[i].passed && has_outages(setup));
    return change;
}

static HoldOrigin hold_origin(const SimSetup *setup)
{
    return (HoldOrigin){setup->original ? &setup->original->eligibility : NULL,
                        setup->original_jobs, setup->original_count};
}

static void complete_schedule(const Simulation *simulation)
{
    Schedule *schedule = simulation->schedule;
    const HoldState *holds = simulation->scheduler.eligibility.jobs;
    /* The schedule shows each job's limit. */
    for (RequestId i = 0; simulation->histories && i < simulation->arrived; i++)
        history_fall_back(schedule, i);
    for (RequestId i = 0; schedule->eligible && holds && i < simulation->arrived; i++)
        schedule->eligible[i] = holds[i].begin;
}

/* 0 if there is no failure. */
static int report(const Schedule *schedule, const char *failure, RequestId culprit, Error *error)
{
    IdBuffer buffer;
    if (!failure || culprit == NO_REQUEST)
        return failure ? FAIL(error, "%s", failure) : 0;
    const char *id =
        workload_id_text(schedule->workload, schedule_job(schedule, culprit)->id, &buffer);
    return FAIL(error, "job %s: %s", span_excerpt(span_of(id)).text, failure);
}

static void open_loop(EventLoop *loop, const SimSetup *setup)
{
    Schedule *schedule = setup->schedule;
    Simulation *simulation = &loop->simulation;
    Scheduler *scheduler = &simulation->scheduler;
    *loop = (EventLoop){{schedule, .setup = *setup, .table = schedule_job_table(schedule)},
                        .outages = {simulation, TIME_NEVER, NULL}};
    if (!schedule->count)
        return;
    scheduler_init(scheduler, (SchedulerSettings){&simulation->table, setup->rules, setup->site,
                                                  requests_change(setup), hold_origin(setup)});
    if (!scheduler->failure && setup->original) {
        scheduler_advance(scheduler, schedule->requests[0].submit);
        scheduler_clone_downtime(scheduler, setup->original);
    }
    if (!scheduler->failure && !(executions_init(simulation, has_outages(setup)) &&
                                 outages_init(&loop->outages, has_outages(setup))))
        scheduler->failure = OUT_OF_MEMORY;
}

static void close_loop(EventLoop *loop)
{
    outages_free(&loop->outages);
    executions_free(&loop->simulation);
    scheduler_free(&loop->simulation.scheduler);
}

static int run_with_scheduler(const SimSetup *setup, bool is_lean, Error *error)
{
    EventLoop loop;
    open_loop(&loop, setup);
    if (is_lean && !loop.simulation.scheduler.failure)
        lean_run(&loop.simulation);
    else
        run_events(&loop, false);
    complete_schedule(&loop.simulation);
    const Scheduler *scheduler = &loop.simulation.scheduler;
    int status = report(setup->schedule, scheduler->failure, scheduler->culprit, error);
    close_loop(&loop);
    return status;
}

EventLoop *event_loop_create(const SimSetup *setup)
{
    EventLoop *loop = malloc(sizeof *loop);
    if (loop)
        open_loop(loop, setup);
    return loop;
}

void event_loop_destroy(EventLoop *loop)
{
    if (loop)
        close_loop(loop);
    free(loop);
}

Simulation *event_loop_simulation(EventLoop *loop)
{
    return &loop->simulation;
}

static bool all_waiting_fit(Scheduler *scheduler)
{
    for (RequestId job = (RequestId)scheduler->arrived, left = (RequestId)scheduler->waiting; left;)
        if (scheduler_job_state(scheduler, --job) == JOB_PENDING) {
            if (!scheduler_fits_now(scheduler, job))
                return false;
            left--;
        }
    return true;
}

/* Nodes may go on failing for ever, but a repair is worth waiting for only if some job needs it. */
bool event_loop_is_stuck(EventLoop *loop)
{
    Scheduler *scheduler = &loop->simulation.scheduler;
    if (!scheduler->waiting || scheduler->running.count ||
        MIN(next_arrival(&loop->simulation),
            MIN(scheduler->wake, scheduler_next_timer(scheduler))) != TIME_NEVER)
        return false;
    return loop->outages.next == TIME_NEVER || all_waiting_fit(scheduler);
}

/* The caller's starts, and its wish to wake, count as the policy's own. */
static void complete_callers_pass(EventLoop *loop)
{
    Scheduler *scheduler = &loop->simulation.scheduler;
    Time wake = scheduler->wake;
    scheduler_decide(scheduler);
    scheduler->wake = MIN(scheduler->wake, wake);
    end_pass(&loop->simulation, loop->first_start, true);
}

int event_loop_advance(EventLoop *loop, Error *error)
{
    Simulation *simulation = &loop->simulation;
    if (loop->is_before_pass && !simulation->scheduler.failure)
        complete_callers_pass(loop);
    loop->is_before_pass = false;
    run_events(loop, true);
    if (simulation->scheduler.failure)
        return report(simulation->schedule, simulation->scheduler.failure,
                      simulation->scheduler.culprit, error);
    if (loop->is_before_pass)
        simulation->scheduler.wake = TIME_NEVER;
    else
        complete_schedule(simulation);
    return loop->is_before_pass;
}

/* The short cut starts adopted jobs like any that fit, which on counted nodes is the same. */
static bool has_shortcut(const SimSetup *setup)
{
    const Rules *rules = setup->rules;
    const Scheduler *original = setup->original;
    return rules->policy->shortcut && rules->reservations == 1 && !rules->order &&
           !rules->backfill_order && !rules->halving && !setup->observer_count &&
           !requests_change(setup) && !setup->schedule->workload->holds.jobs &&
           !has_outages(setup) &&
           (!setup->site || (site_is_countable(setup->site) && !site_restricts(setup->site) &&
                             !setup->keeps_nodes)) &&
           (!original || (!original->down.count && !original->maintenance.count));
}

/* What the lean loop needs besides. */
static bool is_plain(const SimSetup *setup)
{
    const Rules *rules = setup->rules;
    return !setup->site && !setup->original && !setup->schedule->adopted &&
           !rules->checkpoints.interval && !rules->ranges && !rules->needs_usages;
}

int simulation_run(const SimSetup *setup, Error *error)
{
    Schedule *schedule = setup->schedule;
    schedule->idle_with_queue = schedule->checkpoint_time = 0;
    if (!schedule->count)
        return 0;
    if (!has_shortcut(setup))
        return run_with_scheduler(setup, false, error);
    if (setup->rules->policy->shortcut == SHORTCUT_LEAN)
        return run_with_scheduler(setup, is_plain(setup), error);
    return report(schedule, shortcut_run(schedule, setup->rules, &setup->ticker), NO_REQUEST,
                  error);
}
