#include "sim/shortcut/shortcut.h"

#include <string.h>

#include "base/memory.h"
#include "sched/scheduler.h"
#include "sim/shortcut/sweep.h"

typedef struct {
    Time now;
    int32_t free_nodes;
    RequestId shadow_for; /* whose earliest start `shadow` still is, or NO_REQUEST */
    Shadow shadow;
    size_t started;
    const Request *requests; /* with the time of their checkpoints in their estimates */
    Schedule *schedule;
    Ends ends;
    Releases *releases;
    size_t released_from; /* the jobs that started before this turn are in `releases` */
    size_t started_at_search;
    Wide idle; /* node time, while jobs waited */
    bool simd;
    Queue queue;
} Loop;

/* Running jobs enter the releases only when those are consulted, and many have ended by then. */
static void update_releases(Loop *loop)
{
    const Ends *ends = &loop->ends;
    const Schedule *schedule = loop->schedule;
    if (loop->started - loop->released_from > ends->width) {
        for (size_t seat = 0; seat < ends->width; seat++)
            if (ends_is_taken(ends, seat) && ends->turn[seat] >= loop->released_from)
                releases_add(loop->releases, ends->until[seat], ends->nodes[seat]);
        loop->released_from = loop->started;
    }
    for (; loop->released_from < loop->started; loop->released_from++) {
        RequestId request = schedule->start_order[loop->released_from];
        const Request *job = &loop->requests[request];
        if (schedule_finish(schedule, request) > loop->now)
            releases_add(loop->releases, schedule->starts[request] + job->estimate, job->nodes);
    }
}

/* Putting a job among the releases and taking it out costs as much as a sweep over this many seats.
 */
enum { SEATS_A_START = 128 };

static void find_shadow(Loop *loop, RequestId head)
{
    int32_t lacking = loop->requests[head].nodes - loop->free_nodes;
    size_t starts = loop->started - loop->started_at_search;
    loop->started_at_search = loop->started;
    loop->shadow_for = head;
    if (sweep_for_shadow(&loop->ends, lacking, SEATS_A_START * (starts + 4) >> loop->ends.seat_bits,
                         loop->simd, &loop->shadow))
        return;
    update_releases(loop);
    loop->shadow = releases_earliest(loop->releases, lacking);
}

HOT_INLINE Shadow shadow_of(Loop *loop, RequestId head)
{
    if (loop->shadow_for != head)
        find_shadow(loop, head);
    return loop->shadow;
}

/* NO_REQUEST is all ones, so a mask forgets the shadow with no branch. */
HOT_INLINE void take_nodes(Loop *loop, Shortcut rule, Time until, int32_t nodes)
{
    loop->free_nodes -= nodes;
    if (rule == SHORTCUT_EASY)
        loop->shadow_for |= -(RequestId)!shadow_amend(&loop->shadow, until, nodes);
}

HOT_INLINE void start(Loop *loop, Shortcut rule, RequestId request)
{
    const Request *job = &loop->requests[request];
    Schedule *schedule = loop->schedule;
    End end = {loop->now + schedule->runtimes[request], loop->now + job->estimate,
               (uint32_t)loop->started++, job->nodes};
    schedule->starts[request] = loop->now;
    schedule->start_order[end.turn] = request;
    take_nodes(loop, rule, end.until, end.nodes);
    ends_push(&loop->ends, end);
}

HOT_INLINE Gap gap_beside(Loop *loop, Shortcut rule, RequestId head)
{
    int32_t nodes = loop->free_nodes;
    if (rule == SHORTCUT_FIRST_FIT)
        return (Gap){nodes, nodes, 0};
    Shadow shadow = shadow_of(loop, head);
    return (Gap){nodes, MIN(shadow.spare, nodes), shadow.shadow - loop->now};
}

/* Where the shadow is known and the queue short, a search costs less than a wrong guess at whether
 * any job is narrow enough. */
HOT_INLINE bool is_worth_a_search(Loop *loop, RequestId head)
{
    return ((loop->shadow_for == head) & queue_is_short(&loop->queue)) ||
           queue_may_fit(&loop->queue, loop->free_nodes);
}

HOT_INLINE void pass(Loop *loop, Shortcut rule)
{
    Queue *queue = &loop->queue;
    Place head;
    if (queue->indexed && !queue_may_fit(queue, loop->free_nodes))
        return;
    while ((head = queue_head(queue)).request != NO_REQUEST &&
           loop->requests[head.request].nodes <= loop->free_nodes) {
        queue_remove(queue, head);
        start(loop, rule, head.request);
    }
    while (rule != SHORTCUT_FCFS && head.request != NO_REQUEST &&
           is_worth_a_search(loop, head.request)) {
        Place next = queue_find(queue, gap_beside(loop, rule, head.request));
        if (next.request == NO_REQUEST)
            return;
        queue_remove(queue, next);
        start(loop, rule, next.request);
    }
}

HOT_INLINE void advance(Loop *loop, Time now)
{
    loop->idle += (Wide)(now - loop->now) * (loop->free_nodes & -(loop->queue.length > 0));
    loop->now = now;
}

/* Takes the ends up to a time, or until the queue is empty if that is TIME_NEVER. */
HOT_INLINE void take_ends(Loop *loop, Shortcut rule, Time last)
{
    while (ends_next(&loop->ends) <= MIN(last, CLOCK_LIMIT) &&
           (last != TIME_NEVER || loop->queue.length)) {
        advance(loop, ends_next(&loop->ends));
        do {
            End end = ends_pop(&loop->ends);
            take_nodes(loop, rule, end.until, -end.nodes);
            if (end.turn < loop->released_from)
                releases_remove(loop->releases, end.until, end.nodes);
        } while (ends_next(&loop->ends) == loop->now);
        if (loop->queue.length)
            pass(loop, rule);
    }
}

/* An arriving job is behind every other in the queue. So the pass at its instant equals one without
 * it, followed by this look at that job alone, and most jobs never enter the queue. */
HOT_INLINE bool starts_at_once(Loop *loop, Shortcut rule, const Request *job)
{
    if (job->nodes > loop->free_nodes)
        return false;
    if (!loop->queue.length || rule != SHORTCUT_EASY)
        return !loop->queue.length || rule == SHORTCUT_FIRST_FIT;
    Shadow shadow = shadow_of(loop, queue_head(&loop->queue).request);
    return (job->nodes <= shadow.spare) | (loop->now + job->estimate <= shadow.shadow);
}

enum { ARRIVALS_A_TICK = 1 << 16 };

HOT_INLINE const char *run(Loop *loop, Shortcut rule, const Ticker *ticker)
{
    size_t count = loop->schedule->count;
    for (RequestId request = 0; request < count; request++) {
        const Request *job = &loop->requests[request];
        take_ends(loop, rule, job->submit);
        advance(loop, job->submit);
        if (starts_at_once(loop, rule, job))
            start(loop, rule, request);
        else if (!queue_push(&loop->queue, request))
            return OUT_OF_MEMORY;
        if (request % ARRIVALS_A_TICK == ARRIVALS_A_TICK - 1)
            ticker_show(ticker, loop->started, count);
    }
    take_ends(loop, rule, TIME_NEVER);
    return loop->queue.length ? CLOCK_OVERFLOW : NULL;
}

/* The rule is a constant in each copy of the loop. */
static const char *run_by_rule(Loop *loop, Shortcut rule, const Ticker *ticker)
{
    if (rule == SHORTCUT_EASY)
        return run(loop, SHORTCUT_EASY, ticker);
    return rule == SHORTCUT_FCFS ? run(loop, SHORTCUT_FCFS, ticker)
                                 : run(loop, SHORTCUT_FIRST_FIT, ticker);
}

static const char *run_table(Schedule *schedule, const JobTable *table, const Rules *rules,
                             const Ticker *ticker)
{
    size_t most_running = MIN(table->count, (size_t)table->machine.nodes);
    const char *failure = OUT_OF_MEMORY;
    Loop loop; /* the queue's arrays are large, and need no clearing */
    memset(&loop, 0, offsetof(Loop, queue));
    loop.free_nodes = table->machine.nodes;
    loop.shadow_for = NO_REQUEST;
    loop.requests = table->requests;
    loop.schedule = schedule;
    loop.simd = rules->simd;
    queue_init(&loop.queue, table, (QueueSettings){.simd = rules->simd});
    if (ends_init(&loop.ends, most_running) && (loop.releases = releases_create(most_running)))
        failure = run_by_rule(&loop, rules->policy->shortcut, ticker);
    schedule->idle_with_queue = loop.idle * table->machine.cores_per_node;
    releases_destroy(loop.releases);
    ends_free(&loop.ends);
    queue_free(&loop.queue);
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
