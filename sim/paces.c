#include "sim/paces.h"

#include <math.h>

#include "base/memory.h"
#include "sched/guests.h"

static const Halves *halves_of(const Simulation *simulation)
{
    return &simulation->scheduler.guests->halves;
}

static Execution *execution_of(const Simulation *simulation, RequestId request)
{
    return &simulation->executions[simulation->seats[request]];
}

void pace_begin(Simulation *simulation, size_t seat, const Booking *booking)
{
    const Halving *halving = simulation->setup.rules->halving;
    Request *request = &simulation->schedule->requests[booking->request];
    Request asked = *request;
    if (!asked.halved)
        *request = halving_request(&halving->kinds[halving->kind_of[asked.job]], asked);
    simulation->seats[booking->request] = (uint32_t)seat;
    simulation->executions[seat].pace = (Pace){asked, .estimate = request->estimate};
}

/* Those that start in one pass get their nodes in its order. */
static bool has_nodes(const Simulation *simulation, RequestId other, RequestId request)
{
    return simulation->scheduler.positions[other] < simulation->scheduler.positions[request];
}

bool pace_take_nodes(Simulation *simulation, RequestId request)
{
    const Halves *halves = halves_of(simulation);
    NodeMap *map = &simulation->nodes;
    Holding *own = &execution_of(simulation, request)->holding;
    bool has_memory = true;
    EACH_COUPLE (couple, halves, request) {
        RequestId partner = couple_partner(couple, request);
        const Holding *host = has_nodes(simulation, partner, request)
                                  ? &execution_of(simulation, partner)->holding
                                  : NULL;
        has_memory &= node_map_give_halves(map, host, couple->pool, couple->nodes, own);
    }
    for (size_t i = 0; i < halves->host_count; i++)
        if (halves->hosts[i].resident == request)
            has_memory &=
                node_map_give_halves(map, NULL, halves->hosts[i].pool, halves->hosts[i].nodes, own);
    return has_memory;
}

static void settle(Simulation *simulation, Pace *pace, const Booking *booking)
{
    Checkpoints checkpoints = simulation->setup.rules->checkpoints;
    Time held = simulation->scheduler.now - booking->from;
    Time clock = checkpoints_work_within(checkpoints, held);
    Time checkpoint = checkpoints_made(checkpoints, held) * checkpoints.interval;
    if (checkpoint >= pace->settled)
        pace->saved = pace->done + (double)(checkpoint - pace->settled) * pace->speed;
    if (pace->promise > 0) {
        HalvedJob *job = &simulation->schedule->halved[booking->request];
        job->promised += (double)MAX(MIN(clock, job->limit) - pace->settled, 0) * pace->promise;
    }
    pace->done += (double)(clock - pace->settled) * pace->speed;
    pace->settled = clock;
}

/* The lowest among its partners. */
static double speed_now(const Simulation *simulation, RequestId request,
                        double (*speed)(void *, uint32_t, uint32_t))
{
    void *context = simulation->setup.speeds->context;
    const Halves *halves = halves_of(simulation);
    uint32_t kind = halves->tenants[request].kind;
    double lowest = halves_first_couple(halves, request) ? INFINITY : speed(context, kind, NO_KIND);
    EACH_COUPLE (couple, halves, request) {
        double beside = speed(context, kind, halves->tenants[couple_partner(couple, request)].kind);
        lowest = MIN(lowest, beside);
    }
    return lowest;
}

/* Limits and ends are each rounded, and that must kill nobody. */
static Time rounding_of(Time time)
{
    return 1 + (time >> 48);
}

/* On its clock. */
static Time last_moment(const Pace *pace, Time work)
{
    double left = MIN(((double)work - pace->done) / pace->speed, 2.0 * (double)TIME_LIMIT);
    Time last = pace->settled + MAX(llround(left), 1);
    return last > pace->estimate && last <= pace->estimate + rounding_of(last) &&
                   pace->estimate > pace->settled
               ? pace->estimate
               : last;
}

static void adjust(Simulation *simulation, RequestId request)
{
    Execution *execution = execution_of(simulation, request);
    Pace *pace = &execution->pace;
    const Speeds *speeds = simulation->setup.speeds;
    double speed = speed_now(simulation, request, speeds->speed);
    double promise = speeds->promise ? speed_now(simulation, request, speeds->promise) : 0;
    if (execution->end == simulation->scheduler.now ||
        (speed == pace->speed && promise == pace->promise))
        return;
    const Booking *booking = scheduler_booking(&simulation->scheduler, request);
    Checkpoints checkpoints = simulation->setup.rules->checkpoints;
    settle(simulation, pace, booking);
    pace->speed = speed;
    pace->promise = promise;
    Time last = last_moment(pace, simulation->schedule->runtimes[request]);
    if (checkpoints_overflow(checkpoints, last)) {
        simulation->scheduler.failure = "on halves a job would take more than the limit of 2 x "
                                        "10^11 s";
        return;
    }
    execution->end = booking->from + (Time)checkpoints_stretch(checkpoints, last);
    ends_move(&simulation->ends, simulation->seats[request], MIN(execution->end, booking->until));
}

static void introduce(Simulation *simulation, RequestId request, RequestId partner)
{
    const SimSetup *setup = &simulation->setup;
    if (simulation->schedule->halved)
        simulation->schedule->halved[request].had_partner = true;
    for (size_t i = 0; i < setup->observer_count; i++)
        if (setup->observers[i].met)
            setup->observers[i].met(setup->observers[i].context, request, partner);
}

void paces_meet(Simulation *simulation, size_t first)
{
    const Bookings *running = &simulation->scheduler.running;
    const Halves *halves = halves_of(simulation);
    for (; first < running->count && !simulation->scheduler.failure; first++) {
        RequestId request = running->items[first].request;
        if (!halves_has(halves, request))
            continue;
        adjust(simulation, request);
        EACH_COUPLE (couple, halves, request) {
            RequestId partner = couple_partner(couple, request);
            adjust(simulation, partner);
            introduce(simulation, request, partner);
            introduce(simulation, partner, request);
        }
    }
}

static void note_meeting(Simulation *simulation, const Couple *couple)
{
    Meetings *meetings = &simulation->schedule->meetings;
    Scheduler *scheduler = &simulation->scheduler;
    if (!ARRAY_RESERVE(meetings->items, meetings->capacity, meetings->count + 1))
        scheduler->failure = OUT_OF_MEMORY;
    else
        meetings->items[meetings->count++] =
            (Meeting){{couple->jobs[0], couple->jobs[1]},
                      couple->nodes,
                      scheduler_booking(scheduler, couple->jobs[1])->from,
                      scheduler->now};
}

static void note_stay(Simulation *simulation, const Execution *execution, const Booking *booking)
{
    const Pace *pace = &execution->pace;
    HalvedJob *job = &simulation->schedule->halved[booking->request];
    Time work = simulation->schedule->runtimes[booking->request];
    Time allowed =
        job->limit - (simulation->progress ? simulation->progress[booking->request].saved : 0);
    job->ran += pace->settled;
    job->work += execution->is_interrupted ? llround(pace->done) : work;
    if (pace->settled > allowed + rounding_of(allowed) && !job->killed_at)
        job->killed_at = booking->from +
                         (Time)checkpoints_stretch(simulation->setup.rules->checkpoints, allowed);
    if (simulation->records_attempts)
        simulation->setup.record->attempts[execution->attempt].end = simulation->scheduler.now;
}

Time pace_end(Simulation *simulation, Execution *execution, RequestId request)
{
    Scheduler *scheduler = &simulation->scheduler;
    Schedule *schedule = simulation->schedule;
    RequestList *partners = &simulation->partners;
    Pace *pace = &execution->pace;
    settle(simulation, pace, scheduler_booking(scheduler, request));
    if (schedule->halved)
        note_stay(simulation, execution, scheduler_booking(scheduler, request));
    partners->count = 0;
    EACH_COUPLE (couple, halves_of(simulation), request) {
        scheduler_list_request(scheduler, partners, couple_partner(couple, request));
        if (simulation->setup.keeps_nodes)
            note_meeting(simulation, couple);
    }
    scheduler_finish(scheduler, request);
    for (size_t i = 0; i < partners->count; i++)
        adjust(simulation, partners->items[i]);
    schedule->requests[request].estimate = pace->estimate;
    if (execution->is_interrupted)
        schedule->requests[request] = pace->asked;
    return MIN((Time)pace->saved, schedule->runtimes[request] - 1);
}

/* Past its limit, which only a wrong table brings about, it keeps its nodes to its end: nothing may
 * gain from a kill. */
void pace_outlive(Simulation *simulation, size_t seat)
{
    Scheduler *scheduler = &simulation->scheduler;
    Schedule *schedule = simulation->schedule;
    RequestId request = simulation->ends.turn[seat];
    Execution *execution = &simulation->executions[seat];
    const Booking *booking = scheduler_booking(scheduler, request);
    Time *estimate = &schedule->requests[request].estimate;
    Time saved = simulation->progress ? simulation->progress[request].saved : 0;
    Time limit = simulation->histories ? schedule_longest_stay(schedule, request) - saved : 0;
    if (*estimate < limit) {
        *estimate = execution->pace.estimate = history_corrected(
            schedule->intake.correction, *estimate, execution->corrections++, limit);
        scheduler_amend(scheduler, request);
    } else {
        *estimate = checkpoints_work_within(simulation->setup.rules->checkpoints,
                                            execution->end - booking->from);
        scheduler_prolong(scheduler, request);
    }
    ends_move(&simulation->ends, seat, MIN(execution->end, booking->until));
}
