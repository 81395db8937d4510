#include "sim/execution.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "sched/guests.h"
#include "sim/paces.h"

/* A job that is interrupted so often in a row before it can save anything is given up. */
enum { MOST_FUTILE_ATTEMPTS = 1000 };

/* On counted nodes that never fail, the schedule itself says all that the attempts would. */
bool executions_init(Simulation *simulation, bool nodes_fail)
{
    const SimSetup *setup = &simulation->setup;
    const Schedule *schedule = simulation->schedule;
    SiteRecord *record = setup->site ? setup->record : NULL;
    bool has_map = record && (nodes_fail || setup->keeps_nodes);
    bool halves = setup->rules->halving;
    simulation->records_attempts = has_map || (record && !site_is_countable(setup->site));
    if (record)
        record->shares_nodes = setup->site->layout.some_share || halves;
    if (!ends_init(&simulation->ends, schedule_most_running(schedule) << halves) ||
        (halves && !(simulation->seats = BULK_NEW(uint32_t, schedule->count))))
        return false;
    simulation->ends.keeps_seats = true;
    return (!has_map || node_map_init(&simulation->nodes, &setup->site->pools)) &&
           (!has_map || !halves || node_map_allow_halves(&simulation->nodes)) &&
           (!nodes_fail || (simulation->progress = BULK_NEW(JobProgress, schedule->count))) &&
           (!record || !simulation->records_attempts ||
            BULK_RESERVE(record->attempts, record->attempt_capacity,
                         schedule->count + schedule->count / 8)) &&
           (schedule->intake.estimates != ESTIMATES_HISTORY ||
            (simulation->histories = calloc(schedule->workload->users.count + 1, sizeof(History))));
}

void executions_free(Simulation *simulation)
{
    for (size_t seat = 0; seat < simulation->execution_count; seat++)
        free(simulation->executions[seat].holding.shared.items);
    free(simulation->executions);
    free(simulation->histories);
    free(simulation->listed.items);
    free(simulation->partners.items);
    bulk_free(simulation->seats);
    bulk_free(simulation->progress);
    node_map_free(&simulation->nodes);
    ends_free(&simulation->ends);
}

void executions_note_starts(Simulation *simulation, size_t first)
{
    const Bookings *running = &simulation->scheduler.running;
    simulation->started_before = simulation->started;
    for (; first < running->count; first++) {
        RequestId request = running->items[first].request;
        simulation->schedule->starts[request] = simulation->scheduler.now;
        if (simulation->schedule->partitions)
            simulation->schedule->partitions[request] =
                (uint8_t)scheduler_partition_of(&simulation->scheduler, request);
        if (!simulation->progress || !simulation->progress[request].has_started)
            simulation->schedule->start_order[simulation->started++] = request;
        if (simulation->progress)
            simulation->progress[request].has_started = true;
    }
}

void execution_widen(Simulation *simulation, RequestId request, SimJob wider)
{
    schedule_put(simulation->schedule, request, wider);
    scheduler_amend(&simulation->scheduler, request);
}

void execution_retime(Simulation *simulation, RequestId request, SimJob job)
{
    Time booked = simulation->schedule->requests[request].estimate;
    schedule_put(simulation->schedule, request, job);
    if (checkpoints_overflow(simulation->setup.rules->checkpoints, job.runtime))
        simulation->scheduler.failure = CHECKPOINTS_OVERFLOW;
    else if (job.request.estimate > booked)
        scheduler_prolong(&simulation->scheduler, request);
    else if (job.request.estimate < booked)
        scheduler_amend(&simulation->scheduler, request);
}

static bool add_executions(Simulation *simulation)
{
    size_t before = simulation->execution_count;
    if (!ARRAY_RESERVE(simulation->executions, simulation->execution_count, simulation->ends.width))
        return false;
    memset(simulation->executions + before, 0,
           (simulation->execution_count - before) * sizeof(Execution));
    return true;
}

static int64_t cores_of(const Simulation *simulation, const Booking *booking)
{
    if (simulation->schedule->requests[booking->request].halved)
        return schedule_cores(simulation->schedule, booking->request);
    return booking->allocation ? allocation_cores(booking->allocation)
                               : (int64_t)booking->nodes * simulation->table.machine.cores_per_node;
}

static bool record_attempt(Simulation *simulation, Execution *execution, const Booking *booking)
{
    const SimSetup *setup = &simulation->setup;
    Attempt attempt = {booking->from, execution->end, .cores = cores_of(simulation, booking),
                       .nodes = site_whole_nodes(setup->site, booking),
                       .request = booking->request};
    if ((attempt.is_halved = simulation->schedule->requests[booking->request].halved))
        attempt.nodes = simulation->schedule->requests[booking->request].nodes;
    execution->attempt = setup->record->attempt_count;
    simulation->listed.count = 0;
    if (setup->keeps_nodes &&
        !node_map_list(&simulation->nodes, &execution->holding, &simulation->listed))
        return false;
    return site_record_add_attempt(setup->record, attempt,
                                   setup->keeps_nodes ? &simulation->listed : NULL);
}

/* A job's first End is at its estimate if it will outlive that. */
static void begin(Simulation *simulation, const Booking *booking)
{
    Time end =
        booking->from + (Time)checkpoints_stretch(simulation->setup.rules->checkpoints,
                                                  simulation->schedule->runtimes[booking->request]);
    size_t seat =
        ends_push(&simulation->ends, (End){MIN(end, booking->until), .turn = booking->request});
    if (seat >= simulation->execution_count && !add_executions(simulation)) {
        simulation->scheduler.failure = OUT_OF_MEMORY;
        return;
    }
    Execution *execution = &simulation->executions[seat];
    execution->end = end;
    execution->is_interrupted = false;
    execution->corrections = 0;
    bool is_halved = scheduler_is_halved(&simulation->scheduler, booking->request);
    if (is_halved)
        pace_begin(simulation, seat, booking);
    if ((simulation->nodes.pools &&
         !(is_halved ? pace_take_nodes(simulation, booking->request)
                     : node_map_give_out(&simulation->nodes, booking, (uint32_t)seat,
                                         &execution->holding))) ||
        (simulation->records_attempts && !record_attempt(simulation, execution, booking)))
        simulation->scheduler.failure = OUT_OF_MEMORY;
}

void executions_begin(Simulation *simulation, size_t first)
{
    const Scheduler *scheduler = &simulation->scheduler;
    for (size_t i = first; i < scheduler->running.count && !scheduler->failure; i++)
        begin(simulation, &scheduler->running.items[i]);
    if (scheduler->guests)
        paces_meet(simulation, first);
}

static void finish(Simulation *simulation, RequestId request, Time held)
{
    Schedule *schedule = simulation->schedule;
    if (simulation->progress) {
        held = MAX(held + simulation->progress[request].held, 1);
        schedule->requests[request].estimate += simulation->progress[request].saved;
        schedule->starts[request] = simulation->scheduler.now - held;
    }
    schedule->runtimes[request] = held;
    simulation->finished++;
    scheduler_retire(&simulation->scheduler, request);
    if (simulation->histories)
        history_add(simulation->histories, schedule, request);
}

/* Gives the time spent on whole checkpoints. `saved` is the work in them. */
static Time roll_back(Simulation *simulation, Attempt *attempt, Time saved)
{
    Checkpoints checkpoints = simulation->setup.rules->checkpoints;
    Schedule *schedule = simulation->schedule;
    JobProgress *progress = &simulation->progress[attempt->request];
    Time held = simulation->scheduler.now - attempt->start;
    int64_t made = checkpoints_made(checkpoints, held);
    if (simulation->histories && !progress->saved)
        history_fall_back(schedule, attempt->request);
    attempt->end = simulation->scheduler.now;
    attempt->lost = held - made * (checkpoints.interval + checkpoints.cost);
    attempt->is_interrupted = true;
    schedule->runtimes[attempt->request] -= saved;
    schedule->requests[attempt->request].estimate -= saved;
    progress->saved += saved;
    progress->held += held;
    progress->futile = saved ? 0 : (uint16_t)(progress->futile + 1);
    if (progress->futile < MOST_FUTILE_ATTEMPTS) {
        scheduler_submit(&simulation->scheduler, attempt->request);
    } else {
        simulation->setup.record->abandoned++;
        finish(simulation, attempt->request, 0);
    }
    return made * checkpoints.cost;
}

static void end_execution(Simulation *simulation, Execution *execution, RequestId request)
{
    Scheduler *scheduler = &simulation->scheduler;
    const Booking *booking = scheduler_booking(scheduler, request);
    int64_t cores = cores_of(simulation, booking);
    Time held = scheduler->now - booking->from;
    Checkpoints checkpoints = simulation->setup.rules->checkpoints;
    Time saving = held - simulation->schedule->runtimes[request];
    Time saved = 0;
    if (scheduler_is_halved(scheduler, request)) {
        saved = pace_end(simulation, execution, request);
        saving = held - execution->pace.settled;
    } else {
        scheduler_finish(scheduler, request);
        if (execution->is_interrupted)
            saved = checkpoints_made(checkpoints, held) * checkpoints.interval;
    }
    node_map_take_back(&simulation->nodes, &execution->holding);
    if (execution->is_interrupted)
        saving =
            roll_back(simulation, &simulation->setup.record->attempts[execution->attempt], saved);
    else
        finish(simulation, request, held);
    simulation->schedule->checkpoint_time += (Wide)saving * cores;
}

static void outlive_prediction(Simulation *simulation, size_t seat)
{
    RequestId request = simulation->ends.turn[seat];
    Schedule *schedule = simulation->schedule;
    Execution *execution = &simulation->executions[seat];
    Time *estimate = &schedule->requests[request].estimate;
    Time limit = schedule_longest_stay(schedule, request);
    *estimate =
        history_corrected(schedule->intake.correction, *estimate, execution->corrections++, limit);
    scheduler_amend(&simulation->scheduler, request);
    Time until = scheduler_booking(&simulation->scheduler, request)->until;
    ends_move(&simulation->ends, seat,
              *estimate < limit ? MIN(execution->end, until) : execution->end);
}

void executions_end_due(Simulation *simulation)
{
    while (ends_next(&simulation->ends) == simulation->scheduler.now) {
        size_t seat = ends_first_seat(&simulation->ends);
        Execution *execution = &simulation->executions[seat];
        if (execution->end <= simulation->scheduler.now)
            end_execution(simulation, execution, ends_pop(&simulation->ends).turn);
        else if (scheduler_is_halved(&simulation->scheduler, simulation->ends.turn[seat]))
            pace_outlive(simulation, seat);
        else
            outlive_prediction(simulation, seat);
    }
}

static void end_now(Simulation *simulation, size_t seat)
{
    simulation->executions[seat].is_interrupted = true;
    simulation->executions[seat].end = simulation->scheduler.now;
    ends_move(&simulation->ends, seat, simulation->scheduler.now);
}

void executions_interrupt(Simulation *simulation, Victim *is_victim, void *context)
{
    const Ends *ends = &simulation->ends;
    for (size_t seat = 0; seat < ends->width; seat++)
        if (ends_is_taken(ends, seat) &&
            is_victim(simulation, ends->turn[seat], &simulation->executions[seat].holding.shared,
                      context))
            end_now(simulation, seat);
    executions_end_due(simulation);
}

void execution_interrupt_holder(Simulation *simulation, int32_t node)
{
    end_now(simulation, whole_nodes_holder(&simulation->nodes.whole, node));
    executions_end_due(simulation);
}
