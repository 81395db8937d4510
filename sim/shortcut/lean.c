#include "sim/shortcut/lean.h"

#include "base/memory.h"
#include "sim/shortcut/line.h"
#include "sim/shortcut/running.h"

struct Lean {
    Line line;
    Running running;
    Scheduler *scheduler;
    Counts *counts; /* the scheduler's, whose releases stay empty */
};

static RequestId find_portable(Line *line, Gap gap)
{
    return line_first_to_fit(line, gap, false);
}

#if HAVE_AVX2_PATHS
AVX2_FUNCTION static RequestId find_vector(Line *line, Gap gap)
{
    return line_first_to_fit(line, gap, true);
}
#else
#define find_vector find_portable
#endif

static RequestId find_other(Lean *lean, Gap gap, RequestId reserved)
{
    RequestId found;
    if (!line_find_other(&lean->line, gap, reserved, &found))
        lean->scheduler->failure = OUT_OF_MEMORY;
    return found;
}

RequestId lean_first(Lean *lean, RequestId reserved)
{
    const Line *line = &lean->line;
    RequestId first = line->in_front ? line->waiting[line_head(line)] : NO_REQUEST;
    if (first != reserved || first == NO_REQUEST)
        return first;
    int32_t all = lean->scheduler->table->machine.nodes;
    return find_other(lean, (Gap){all, all, 0}, reserved);
}

RequestId lean_first_to_fit(Lean *lean, RequestId reserved)
{
    if (!lean->counts->free_nodes || !lean->line.in_front)
        return NO_REQUEST;
    Gap gap = counts_only_gap(lean->counts);
    RequestId first = (lean->running.simd ? find_vector : find_portable)(&lean->line, gap);
    return first != reserved || first == NO_REQUEST ? first : find_other(lean, gap, reserved);
}

/* With a negative count it gives them back. */
static inline void take_nodes(Lean *lean, Time until, int32_t nodes)
{
    Counts *counts = lean->counts;
    lean->scheduler->free_nodes = counts->free_nodes -= nodes;
    counts_amend_shadow(counts, until, nodes);
}

void lean_start(Lean *lean, RequestId request)
{
    Scheduler *scheduler = lean->scheduler;
    Bookings *running = &scheduler->running;
    const Request *job = &scheduler->requests[request];
    Time until = scheduler->now + job->estimate;
    line_withdraw(&lean->line, request);
    running_start(&lean->running, request, job, scheduler->now);
    take_nodes(lean, until, job->nodes);
    scheduler->waiting--;
    scheduler->states[request] = JOB_RUNNING;
    scheduler->positions[request] = (uint32_t)running->count;
    running->items[running->count++] = (Booking){scheduler->now, until, job->nodes, request, NULL};
}

void lean_reserve(Lean *lean, RequestId request, Booking *reservation)
{
    Counts *counts = lean->counts;
    const Request *job = &lean->scheduler->requests[request];
    if (counts->shadow_nodes != job->nodes) {
        int32_t lacking = job->nodes - counts->free_nodes;
        counts->shadow = lacking > 0 ? running_shadow(&lean->running, lacking, counts->now)
                                     : (Shadow){counts->now, -lacking, 0};
        counts->shadow_nodes = lacking > 0 ? job->nodes : 0;
    }
    Time from = counts->shadow.shadow;
    *reservation =
        (Booking){from, from + MIN(job->estimate, TIME_NEVER - from), job->nodes, request, NULL};
    counts->is_reserved = true;
    lean->scheduler->reservations_left--;
}

static inline void take_end(Lean *lean)
{
    End end = running_end(&lean->running);
    RequestId request = lean->running.start_order[end.turn];
    take_nodes(lean, end.until, -end.nodes);
    scheduler_unlist(lean->scheduler, request);
}

/* Gives the time of the next. */
static inline Time take_arrivals(Lean *lean, Simulation *simulation)
{
    Scheduler *scheduler = &simulation->scheduler;
    for (size_t next = scheduler->arrived; next < simulation->table.count; next++) {
        if (scheduler->requests[next].submit != scheduler->now)
            return scheduler->requests[next].submit;
        if (!line_push(&lean->line, (RequestId)next))
            scheduler->failure = OUT_OF_MEMORY;
        scheduler->states[next] = JOB_PENDING;
        scheduler->waiting++;
        scheduler->arrived = simulation->arrived = next + 1;
    }
    return TIME_NEVER;
}

/* Once all have started, their ends decide nothing. */
static void run_instants(Lean *lean, Simulation *simulation)
{
    Scheduler *scheduler = &simulation->scheduler;
    const Ends *ends = &lean->running.ends;
    size_t count = simulation->table.count;
    Time arrival = scheduler->requests[0].submit;
    Wide idle = 0;
    for (size_t steps = 1; lean->running.started < count && !scheduler->failure; steps++) {
        Time now = MIN(MIN(arrival, ends_next(ends)), scheduler->wake);
        if (scheduler->waiting && now > CLOCK_LIMIT) {
            scheduler->failure = now == TIME_NEVER ? JOBS_LEFT_WAITING : CLOCK_OVERFLOW;
            return;
        }
        if (scheduler->waiting)
            idle += (Wide)(now - scheduler->now) * scheduler->free_nodes;
        scheduler->now = lean->counts->now = now;
        while (ends_next(ends) == now)
            take_end(lean);
        if (arrival == now)
            arrival = take_arrivals(lean, simulation);
        scheduler->wake = TIME_NEVER; /* with no job waiting, an arrival would cancel it */
        if (scheduler->waiting && !scheduler->failure)
            scheduler->policy->pass(scheduler);
        if (steps % STEPS_A_TICK == 0 &&
            !ticker_show(&simulation->setup.ticker, lean->running.started, count))
            scheduler->failure = INTERRUPTED;
    }
    simulation->schedule->idle_with_queue = idle * simulation->table.machine.cores_per_node;
}

void lean_run(Simulation *simulation)
{
    Scheduler *scheduler = &simulation->scheduler;
    Bookings *running = &scheduler->running;
    bool simd = scheduler->rules->simd;
    Lean lean = {.scheduler = scheduler, .counts = &scheduler->resources.counts};
    line_init(&lean.line, &simulation->table, simd);
    if (running_init(&lean.running, simulation->schedule, scheduler->requests, simd) &&
        ARRAY_RESERVE(running->items, running->capacity,
                      schedule_most_running(simulation->schedule))) {
        /* Jobs that end together go by their seats, which shows in the order of those that run. */
        lean.running.ends.keeps_seats = true;
        simulation->lean = &lean;
        run_instants(&lean, simulation);
        simulation->lean = NULL;
    } else {
        scheduler->failure = OUT_OF_MEMORY;
    }
    running_free(&lean.running);
    line_free(&lean.line);
}
