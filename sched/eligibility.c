#include "sched/eligibility.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sched/successors.h"

static const JobHold *hold_of(const Eligibility *eligibility, RequestId request)
{
    const JobTable *table = eligibility->table;
    return &table->holds->jobs[table->requests[request].job];
}

static HoldState first_state(const Eligibility *eligibility, RequestId request, HoldOrigin origin)
{
    if (origin.eligibility) {
        HoldState state = origin.eligibility->jobs[origin.requests[request]];
        state.first_successor = 0;
        state.stage = STAGE_UNSUBMITTED;
        return state;
    }
    const JobHold *hold = hold_of(eligibility, request);
    return (HoldState){eligibility->table->requests[request].submit + hold->delay,
                       .unknown = hold->dependency_count, .needs_any = hold->needs_any,
                       .is_throttled = hold->throttle > 0};
}

void eligibility_init(Eligibility *eligibility, const JobTable *table, HoldOrigin origin)
{
    size_t count = origin.eligibility ? origin.count : table->count;
    *eligibility = (Eligibility){.table = table};
    if (!table->holds)
        return;
    eligibility->jobs = BULK_NEW(HoldState, table->count + 1);
    eligibility->throttles = calloc((size_t)table->holds->array_count + 1, sizeof(Throttle));
    if ((eligibility->failed = !eligibility->jobs || !eligibility->throttles))
        return;
    for (RequestId i = 0; i <= table->count; i++)
        eligibility->jobs[i] = i < count ? first_state(eligibility, i, origin) : (HoldState){0};
    eligibility->failed = !successors_link(eligibility, count);
}

void eligibility_free(Eligibility *eligibility)
{
    bulk_free(eligibility->jobs);
    bulk_free(eligibility->successors);
    free(eligibility->throttles);
    free(eligibility->timers.items);
}

static void set_timer(Eligibility *eligibility, RequestId request, Time now)
{
    const HoldState *job = &eligibility->jobs[request];
    Time due = MAX(job->begin, job->met);
    if (job->stage == STAGE_HELD && !job->unknown)
        eligibility->failed |= !timers_push(&eligibility->timers, (Timer){MAX(due, now), request});
}

static Throttle *throttle_of(const Eligibility *eligibility, RequestId request)
{
    return &eligibility->throttles[hold_of(eligibility, request)->array];
}

static RequestId let_go(Eligibility *eligibility, RequestId request, Time now)
{
    HoldState *job = &eligibility->jobs[request];
    job->stage = STAGE_ELIGIBLE;
    job->begin = now;
    if (job->is_throttled)
        throttle_of(eligibility, request)->eligible++;
    return request;
}

bool eligibility_submit(Eligibility *eligibility, RequestId request, Time now)
{
    HoldState *job = &eligibility->jobs[request];
    if (!job->unknown && !job->is_throttled && MAX(job->begin, job->met) <= now) {
        let_go(eligibility, request, now);
        return true;
    }
    job->stage = STAGE_HELD;
    set_timer(eligibility, request, now);
    return false;
}

void eligibility_adopt(Eligibility *eligibility, RequestId request, Time now)
{
    let_go(eligibility, request, now);
}

/* Where one dependency is enough, a later event with a shorter lag may still bring the job forward.
 * It then has two timers, and the second finds it gone. */
static void meet(Eligibility *eligibility, const Successor *successor, Time now)
{
    HoldState *job = &eligibility->jobs[successor->request];
    Time met = now + successor->lag;
    if (!job->needs_any) {
        job->met = MAX(job->met, met);
        job->unknown--;
    } else if (job->unknown || met < job->met) {
        job->met = met;
        job->unknown = 0;
    } else {
        return;
    }
    set_timer(eligibility, successor->request, now);
}

static void tell_successors(Eligibility *eligibility, RequestId request, DependencyKind kind,
                            Time now)
{
    const HoldState *job = &eligibility->jobs[request];
    for (uint32_t i = job->first_successor; i < job[1].first_successor; i++)
        if (eligibility->successors[i].kind == kind)
            meet(eligibility, &eligibility->successors[i], now);
}

void eligibility_note_start(Eligibility *eligibility, RequestId request, Time now)
{
    if (!eligibility->jobs[request].has_started)
        tell_successors(eligibility, request, AFTER_START, now);
    eligibility->jobs[request].has_started = true;
}

RequestId eligibility_note_end(Eligibility *eligibility, RequestId request, Time now)
{
    tell_successors(eligibility, request, AFTER_END, now);
    if (!eligibility->jobs[request].is_throttled)
        return NO_REQUEST;
    Throttle *throttle = throttle_of(eligibility, request);
    if (--throttle->eligible >= hold_of(eligibility, request)->throttle || !throttle->in_line)
        return NO_REQUEST;
    RequestId next = throttle->first;
    throttle->first = eligibility->jobs[next].next_in_line;
    throttle->in_line--;
    return let_go(eligibility, next, now);
}

Time eligibility_unthrottled(const Eligibility *eligibility, RequestId request, Time now)
{
    const HoldState *job = &eligibility->jobs[request];
    if (!job->is_throttled || job->has_started)
        return now;
    Time begin =
        eligibility->table->requests[request].submit + hold_of(eligibility, request)->delay;
    return MIN(MAX(begin, job->met), now);
}

static void join_line(Eligibility *eligibility, RequestId request)
{
    Throttle *throttle = throttle_of(eligibility, request);
    eligibility->jobs[request].stage = STAGE_THROTTLED;
    if (throttle->in_line++)
        eligibility->jobs[throttle->last].next_in_line = request;
    else
        throttle->first = request;
    throttle->last = request;
}

RequestId eligibility_take_due(Eligibility *eligibility, Time now)
{
    while (timers_next(&eligibility->timers) <= now) {
        RequestId request = timers_pop(&eligibility->timers);
        const HoldState *job = &eligibility->jobs[request];
        if (job->stage != STAGE_HELD)
            continue;
        if (!job->is_throttled ||
            throttle_of(eligibility, request)->eligible < hold_of(eligibility, request)->throttle)
            return let_go(eligibility, request, now);
        join_line(eligibility, request);
    }
    return NO_REQUEST;
}

HoldReason eligibility_reason(const Eligibility *eligibility, RequestId request, Time now)
{
    const HoldState *job = &eligibility->jobs[request];
    if (job->stage == STAGE_THROTTLED)
        return HELD_BY_THROTTLE;
    return job->unknown || job->met > now ? HELD_BY_DEPENDENCY : HELD_BY_DELAY;
}
