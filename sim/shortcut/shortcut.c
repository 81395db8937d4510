#include "sim/shortcut/shortcut.h"

#include "base/memory.h"
#include "sched/scheduler.h"
#include "sim/shortcut/line.h"
#include "sim/shortcut/running.h"

/* Only inlined functions get its address, so the compiler keeps its members in registers, and the
 * first two are constants in each copy of the loop. */
typedef struct {
    Shortcut rule;
    bool simd;
    Time now; /* of the last start or end that was taken */
    int32_t free_nodes;
    Shadow shadow; /* of the first waiting job; it holds only while its `lacking` is positive */
    Wide idle;     /* node time, while jobs waited */
    const Request *requests; /* with the time of their checkpoints in their estimates */
    Running *running;
    Line *line;
} Loop;

HOT_INLINE void start(Loop *loop, RequestId request)
{
    const Request *job = &loop->requests[request];
    loop->free_nodes -= job->nodes;
    running_start(loop->running, request, job, loop->now);
}

/* A job that passes the first waiting one never moves that one's shadow. */
HOT_INLINE void backfill(Loop *loop, RequestId request)
{
    const Request *job = &loop->requests[request];
    if (loop->rule == SHORTCUT_EASY)
        shadow_amend(&loop->shadow, loop->now + job->estimate, job->nodes);
    start(loop, request);
}

/* While jobs wait. */
HOT_INLINE void advance(Loop *loop, Time now)
{
    loop->idle += (Wide)(now - loop->now) * loop->free_nodes;
    loop->now = now;
}

HOT_INLINE void find_shadow(Loop *loop)
{
    const Request *head = &loop->requests[loop->line->waiting[line_head(loop->line)]];
    loop->shadow = running_shadow(loop->running, head->nodes - loop->free_nodes, loop->now);
}

/* Gives whether some of the jobs that still wait may be narrow enough to pass the first. */
HOT_INLINE bool start_heads(Loop *loop)
{
    Line *line = loop->line;
    while (line->in_front) {
        size_t head = line_head(line);
        RequestId request = line->waiting[head];
        if (loop->requests[request].nodes > loop->free_nodes)
            return line_may_fit(line, loop->free_nodes, loop->simd);
        line_remove(line, head);
        start(loop, request);
    }
    return false;
}

HOT_INLINE Gap gap_now(const Loop *loop)
{
    int32_t nodes = loop->free_nodes;
    if (loop->rule == SHORTCUT_FIRST_FIT)
        return (Gap){nodes, nodes, 0};
    return (Gap){nodes, MIN(loop->shadow.spare, nodes), loop->shadow.shadow - loop->now};
}

/* While its shadow holds, the first job lacks nodes and need not be looked at. Ends only lower
 * `lacking`, so a shadow that has lapsed stays so until it is found again. */
HOT_INLINE void pass(Loop *loop)
{
    if (loop->rule == SHORTCUT_EASY && loop->shadow.lacking <= 0) {
        loop->shadow = (Shadow){0}; /* or amending it would overflow in the end */
        if (!start_heads(loop))
            return;
        find_shadow(loop);
    }
    for (RequestId next; (next = line_take(loop->line, gap_now(loop), loop->simd)) != NO_REQUEST;)
        backfill(loop, next);
}

/* Takes the ends up to a time, for as long as jobs wait. */
HOT_INLINE void serve_line(Loop *loop, Time last)
{
    const Ends *ends = &loop->running->ends;
    while (ends_next(ends) <= last && loop->line->in_front) {
        advance(loop, ends_next(ends));
        do {
            End end = running_end(loop->running);
            loop->free_nodes += end.nodes;
            if (loop->rule == SHORTCUT_EASY)
                shadow_amend(&loop->shadow, end.until, -end.nodes);
        } while (ends_next(ends) == loop->now);
        pass(loop);
    }
}

/* For a job that has none before it. While nothing waits an end decides nothing, so ends are left
 * until their nodes are needed. */
HOT_INLINE bool starts_alone(Loop *loop, RequestId request)
{
    const Request *job = &loop->requests[request];
    loop->now = MAX(loop->now, job->submit);
    if (job->nodes > loop->free_nodes || loop->running->put_off == MOST_PUT_OFF) {
        loop->free_nodes += running_catch_up(loop->running, loop->now);
        if (job->nodes > loop->free_nodes)
            return false;
    }
    loop->free_nodes -= job->nodes;
    running_start_lazily(loop->running, request, loop->now);
    return true;
}

/* An arriving job is behind every other in the line. So the pass at its instant equals one without
 * it, followed by this look at that job alone. */
HOT_INLINE bool fits_beside_line(Loop *loop, const Request *job)
{
    if (job->nodes > loop->free_nodes)
        return false;
    advance(loop, job->submit);
    if (loop->rule == SHORTCUT_FIRST_FIT)
        return true;
    if (loop->shadow.lacking <= 0)
        find_shadow(loop);
    return (job->nodes <= loop->shadow.spare) | (loop->now + job->estimate <= loop->shadow.shadow);
}

/* With no job passing another, each can be taken up to its start before the next is looked at. */
HOT_INLINE const char *arrive_in_order(Loop *loop, RequestId request)
{
    while (!starts_alone(loop, request)) {
        if (ends_next(&loop->running->ends) > CLOCK_LIMIT)
            return CLOCK_OVERFLOW;
        advance(loop, ends_next(&loop->running->ends));
    }
    return NULL;
}

HOT_INLINE const char *arrive(Loop *loop, RequestId request)
{
    const Request *job = &loop->requests[request];
    serve_line(loop, job->submit);
    if (!loop->line->in_front && starts_alone(loop, request))
        return NULL;
    if (loop->line->in_front && fits_beside_line(loop, job))
        backfill(loop, request);
    else if (!line_push(loop->line, request))
        return OUT_OF_MEMORY;
    return NULL;
}

enum { ARRIVALS_A_TICK = 1 << 16 };

/* What the loop keeps in memory. */
typedef struct {
    Schedule *schedule;
    const Ticker *ticker;
    Running running;
    Line line;
} Stores;

HOT_INLINE const char *run(Stores *stores, Shortcut rule, bool simd)
{
    Schedule *schedule = stores->schedule;
    Loop loop = {rule,
                 simd,
                 .free_nodes = schedule->machine.nodes,
                 .requests = stores->line.requests,
                 .running = &stores->running,
                 .line = &stores->line};
    for (size_t i = 0, count = schedule->count; i < count; i++) {
        const char *failure = rule == SHORTCUT_FCFS ? arrive_in_order(&loop, (RequestId)i)
                                                    : arrive(&loop, (RequestId)i);
        if (failure)
            return failure;
        if (i % ARRIVALS_A_TICK == ARRIVALS_A_TICK - 1 &&
            !ticker_show(stores->ticker, stores->running.started, count))
            return INTERRUPTED;
    }
    if (rule != SHORTCUT_FCFS)
        serve_line(&loop, CLOCK_LIMIT);
    schedule->idle_with_queue = loop.idle * schedule->machine.cores_per_node;
    return stores->line.in_front ? CLOCK_OVERFLOW : NULL;
}

static const char *run_portable(Stores *stores, Shortcut rule)
{
    if (rule == SHORTCUT_FCFS)
        return run(stores, SHORTCUT_FCFS, false);
    return rule == SHORTCUT_EASY ? run(stores, SHORTCUT_EASY, false)
                                 : run(stores, SHORTCUT_FIRST_FIT, false);
}

#if HAVE_AVX2_PATHS
AVX2_FUNCTION static const char *run_vector(Stores *stores, Shortcut rule)
{
    if (rule == SHORTCUT_FCFS) /* it searches nothing */
        return run_portable(stores, rule);
    return rule == SHORTCUT_EASY ? run(stores, SHORTCUT_EASY, true)
                                 : run(stores, SHORTCUT_FIRST_FIT, true);
}
#else
#define run_vector run_portable
#endif

static const char *run_table(Schedule *schedule, const JobTable *table, const Rules *rules,
                             const Ticker *ticker)
{
    const char *failure = OUT_OF_MEMORY;
    Stores stores; /* the line's arrays are large, and need no clearing */
    stores.schedule = schedule;
    stores.ticker = ticker;
    line_init(&stores.line, table, rules->simd);
    if (running_init(&stores.running, schedule, table->requests, rules->simd))
        failure = (rules->simd ? run_vector : run_portable)(&stores, rules->policy->shortcut);
    running_free(&stores.running);
    line_free(&stores.line);
    return failure;
}

/* Where nothing fails, checkpoints only make each job and its estimate longer. */
static const char *stretch_jobs(Schedule *schedule, Checkpoints checkpoints, Request *stretched)
{
    Wide saving = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        Time work = schedule->runtimes[i];
        if (checkpoints_overflow(checkpoints, schedule->requests[i].estimate))
            return CHECKPOINTS_OVERFLOW;
        stretched[i] = schedule->requests[i];
        stretched[i].estimate = (Time)checkpoints_stretch(checkpoints, stretched[i].estimate);
        schedule->runtimes[i] = (Time)checkpoints_stretch(checkpoints, work);
        saving += (Wide)(schedule->runtimes[i] - work) * stretched[i].nodes;
    }
    schedule->checkpoint_time = saving * schedule->machine.cores_per_node;
    return NULL;
}

const char *shortcut_run(Schedule *schedule, const Rules *rules, const Ticker *ticker)
{
    JobTable table = schedule_job_table(schedule);
    if (!rules->checkpoints.interval)
        return run_table(schedule, &table, rules, ticker);
    Request *stretched = BULK_NEW(Request, schedule->count);
    const char *failure =
        stretched ? stretch_jobs(schedule, rules->checkpoints, stretched) : OUT_OF_MEMORY;
    table.requests = stretched;
    if (!failure)
        failure = run_table(schedule, &table, rules, ticker);
    bulk_free(stretched);
    return failure;
}
