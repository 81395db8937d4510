/* A decision's life, and the calls of include/fragsim/decision.h that search the queue or act. */
#include "policies/plugin/decision.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sched/pass.h"
#include "sim/shortcut/lean.h"

bool acts_add(Acts *acts, Act act)
{
    if (!ARRAY_RESERVE(acts->items, acts->capacity, acts->count + 1))
        return false;
    acts->items[acts->count++] = act;
    return true;
}

static void note(FragsimDecision *decision, Act act)
{
    if (decision->acts && !acts_add(decision->acts, act))
        decision->simulation->scheduler.failure = OUT_OF_MEMORY;
}

void decision_open_to_look(FragsimDecision *decision, Simulation *simulation)
{
    decision->simulation = simulation;
    decision->phase = DECISION_ONLY_LOOKS;
    decision->error.text[0] = '\0';
}

void decision_open(FragsimDecision *decision, Scheduler *scheduler)
{
    Bookings *reservations = &decision->reservations;
    decision_open_to_look(decision, simulation_of(scheduler));
    decision->phase = DECISION_OPEN;
    while (reservations->count && partition_set_is_empty(scheduler->closed))
        scheduler_cancel(scheduler, &reservations->items[--reservations->count]);
    decision->left_in = NO_REQUEST;
    decision->earlier = reservations->count;
}

static void put_back(Scheduler *scheduler, RequestId request)
{
    if (!queue_push(scheduler->queue, request))
        scheduler->failure = OUT_OF_MEMORY;
}

void decision_close(FragsimDecision *decision)
{
    while (decision->taken_out.count) {
        RequestId request = decision->taken_out.items[--decision->taken_out.count];
        decision->is_taken_out[request] = false;
        put_back(&decision->simulation->scheduler, request);
    }
    decision->phase = DECISION_CLOSED;
}

void decision_free(FragsimDecision *decision)
{
    free(decision->waiting.items);
    free(decision->running.items);
    free(decision->widths);
    free(decision->reservations.items);
    free(decision->taken_out.items);
    free(decision->is_taken_out);
}

/* NULL, with the decision's error, unless it may act. */
HOT_INLINE Scheduler *acting(FragsimDecision *decision)
{
    if (!decision_is_over(decision) && decision->phase == DECISION_OPEN &&
        !decision->simulation->scheduler.failure)
        return &decision->simulation->scheduler;
    if (decision_check_open(decision) == 0)
        error_write(&decision->error, "only a policy may search the queue, start, reserve or wake");
    return NULL;
}

static void explain_not_waiting(FragsimDecision *decision, int64_t job)
{
    if (decision_check_job(decision, job) < 0)
        return;
    JobState state = scheduler_job_state(&decision->simulation->scheduler, (RequestId)job);
    decision_refuse(decision, (RequestId)job,
                    state == JOB_RUNNING ? "has already started"
                    : state == JOB_DONE  ? "has ended"
                                         : "is held");
}

/* As `acting`, and only for a job that waits. */
HOT_INLINE Scheduler *acting_on(FragsimDecision *decision, int64_t job)
{
    Scheduler *scheduler = acting(decision);
    if (!scheduler || ((uint64_t)job < scheduler->arrived &&
                       scheduler_job_state(scheduler, (RequestId)job) == JOB_PENDING))
        return scheduler;
    explain_not_waiting(decision, job);
    return NULL;
}

static void take_out(Scheduler *scheduler, RequestId request)
{
    queue_remove(scheduler->queue, queue_place_of(scheduler->queue, request));
}

static void take_out_reserved(FragsimDecision *decision)
{
    Scheduler *scheduler = &decision->simulation->scheduler;
    RequestId request = decision->left_in;
    if (!decision->is_taken_out &&
        !(decision->is_taken_out = calloc(scheduler->table->count, sizeof(bool)))) {
        scheduler->failure = OUT_OF_MEMORY;
        return;
    }
    scheduler_list_request(scheduler, &decision->taken_out, request);
    decision->is_taken_out[request] = true;
    decision->left_in = NO_REQUEST;
    take_out(scheduler, request);
}

static int64_t job_or_none(RequestId request)
{
    return request == NO_REQUEST ? FRAGSIM_NONE : (int64_t)request;
}

int64_t fragsim_first(FragsimDecision *decision)
{
    Scheduler *scheduler = acting(decision);
    if (!scheduler)
        return FRAGSIM_ERROR;
    if (decision->simulation->lean)
        return job_or_none(lean_first(decision->simulation->lean, decision->left_in));
    if (decision->left_in != NO_REQUEST)
        take_out_reserved(decision);
    return scheduler->queue->length ? job_or_none(queue_head(scheduler->queue).request)
                                    : FRAGSIM_NONE;
}

int64_t fragsim_first_to_fit(FragsimDecision *decision)
{
    Scheduler *scheduler = acting(decision);
    if (!scheduler)
        return FRAGSIM_ERROR;
    Lean *lean = decision->simulation->lean;
    return job_or_none(lean ? lean_first_to_fit(lean, decision->left_in)
                            : scheduler_first_to_fit(scheduler, scheduler->rules->order).request);
}

static bool is_reserved(const FragsimDecision *decision, int64_t job)
{
    return job == decision->left_in || (decision->taken_out.count && decision->is_taken_out[job]);
}

/* For a job that is out of the queue. Its partitions and its class go with its size. */
static void replace(Simulation *simulation, RequestId request, SimJob job)
{
    Scheduler *scheduler = &simulation->scheduler;
    schedule_put(simulation->schedule, request, job);
    Booking wanted = scheduler_wanted(scheduler, request);
    if (scheduler->admission)
        restrictions_enter(scheduler, request, wanted.until - wanted.from);
    else
        resources_admit(&scheduler->resources, request, wanted.until - wanted.from);
}

/* Whether the job fits at a width that is not its own. Unless it is started, it stays as it was. */
static bool try_wider(FragsimDecision *decision, RequestId request, size_t choice, bool starts)
{
    Simulation *simulation = decision->simulation;
    Scheduler *scheduler = &simulation->scheduler;
    double *speedups = simulation->schedule->speedups;
    double speedup = speedups ? speedups[request] : 1;
    SimJob base = schedule_get(simulation->schedule, request);
    SimJob wider = widening_realise(decision->widening, request, base, choice);
    if (checkpoints_overflow(scheduler->rules->checkpoints, wider.request.estimate)) {
        scheduler->failure = CHECKPOINTS_OVERFLOW;
        return false;
    }
    take_out(scheduler, request);
    replace(simulation, request, wider);
    bool fits = !scheduler->failure && scheduler_fits_now(scheduler, request);
    if (fits && starts) {
        scheduler_start_request(scheduler, request);
        return true;
    }
    if (speedups)
        speedups[request] = speedup;
    replace(simulation, request, base);
    if (!scheduler->failure)
        put_back(scheduler, request);
    return fits;
}

int decision_widen_arrival(FragsimDecision *decision, RequestId request, int64_t nodes)
{
    Schedule *schedule = decision->simulation->schedule;
    int64_t choice = decision_choice(decision, request, nodes);
    if (choice > 0)
        schedule_put(schedule, request,
                     widening_realise(decision->widening, request, schedule_get(schedule, request),
                                      (size_t)choice));
    return choice < 0 ? -1 : 0;
}

int fragsim_fits(FragsimDecision *decision, int64_t job, int64_t nodes)
{
    Scheduler *scheduler = acting_on(decision, job);
    int64_t choice = !scheduler ? -1 : nodes ? decision_choice(decision, (RequestId)job, nodes) : 0;
    if (choice < 0)
        return FRAGSIM_ERROR;
    if (is_reserved(decision, job))
        return 0;
    return choice ? try_wider(decision, (RequestId)job, (size_t)choice, false)
                  : scheduler_fits_now(scheduler, (RequestId)job);
}

int fragsim_start(FragsimDecision *decision, int64_t job, int64_t nodes)
{
    RequestId request = (RequestId)job;
    Scheduler *scheduler = acting_on(decision, job);
    int64_t choice = !scheduler ? -1 : nodes ? decision_choice(decision, request, nodes) : 0;
    if (choice < 0)
        return FRAGSIM_ERROR;
    if (is_reserved(decision, job))
        return decision_refuse(decision, request, "has a reservation, and cannot also start");
    if (choice ? !try_wider(decision, request, (size_t)choice, true)
               : !scheduler_fits_now(scheduler, request))
        return decision_refuse(decision, request, "does not fit now");
    if (decision->simulation->lean)
        lean_start(decision->simulation->lean, request);
    else if (!choice)
        scheduler_start(scheduler, queue_place_of(scheduler->queue, request));
    note(decision, (Act){ACT_START, request, nodes});
    return scheduler->failure ? decision_check_open(decision) : 0;
}

static int check_reservation(FragsimDecision *decision, Scheduler *scheduler, RequestId request)
{
    if (is_reserved(decision, request))
        return decision_refuse(decision, request, "already has a reservation");
    if (scheduler->admission && !restrictions_allow(scheduler, request))
        return decision_refuse(decision, request, "is at a limit");
    if (decision->reservations.count > decision->earlier &&
        scheduler->policy->reserves == RESERVES_ONE)
        return decision_refuse(
            decision, request,
            "would have a second reservation, which takes FRAGSIM_RESERVES_SEVERAL");
    if (decision->reservations.count == decision->reservations.capacity &&
        !ARRAY_RESERVE(decision->reservations.items, decision->reservations.capacity,
                       decision->reservations.count + 1))
        return FAIL_MEMORY(&decision->error);
    return 0;
}

int64_t fragsim_reserve(FragsimDecision *decision, int64_t job)
{
    RequestId request = (RequestId)job;
    Scheduler *scheduler = acting_on(decision, job);
    if (!scheduler || check_reservation(decision, scheduler, request) < 0)
        return FRAGSIM_ERROR;
    if (decision->left_in != NO_REQUEST)
        take_out_reserved(decision);
    Booking *booking = &decision->reservations.items[decision->reservations.count];
    Lean *lean = decision->simulation->lean;
    if (lean)
        lean_reserve(lean, request, booking);
    else if (!scheduler_reserve(scheduler, request, 0, booking))
        return decision_check_open(decision);
    if (scheduler->rules->ranges)
        ranges_fill_reservation(scheduler, booking);
    decision->reservations.count++;
    decision->left_in = request;
    if (!lean && (booking->from == scheduler->now || scheduler->admission || scheduler->guests))
        take_out_reserved(decision);
    note(decision, (Act){ACT_RESERVE, request, 0});
    return booking->from;
}

int fragsim_wake(FragsimDecision *decision, int64_t time)
{
    Scheduler *scheduler = acting(decision);
    if (!scheduler)
        return FRAGSIM_ERROR;
    if (time <= scheduler->now || time > CLOCK_LIMIT)
        return FAIL(&decision->error,
                    "the time to wake must be later than now, and within 9 x 10^12 s");
    scheduler->wake = MIN(scheduler->wake, time);
    note(decision, (Act){ACT_WAKE, .value = time});
    return 0;
}
