/* The short cut's running jobs: when they end, and when their estimates would free a job's nodes.
 */
#ifndef FRAGSIM_SIM_SHORTCUT_RUNNING_H
#define FRAGSIM_SIM_SHORTCUT_RUNNING_H

#include "resources/counts/releases.h"
#include "sim/ends.h"
#include "sim/schedule.h"

enum { MOST_PUT_OFF = 256 };

typedef struct {
    Ends ends; /* a job's turn is its place in `start_order` */
    size_t started;
    size_t put_off; /* so many of the last that started are not in `ends` yet */
    const Request *requests;
    const Time *runtimes; /* these three are the schedule's */
    Time *starts;
    RequestId *start_order;
    Releases *releases;
    size_t released_from; /* the jobs that started before this turn are in `releases` */
    size_t started_at_search;
    bool simd;
} Running;

/* False when memory ran out. Call running_free either way. */
bool running_init(Running *running, Schedule *schedule, const Request *requests, bool simd);
void running_free(Running *running);

/* As releases_earliest. Every end up to `now` must have been taken. */
Shadow running_shadow(Running *running, int32_t lacking, Time now);

/* Writes a start into the schedule, and gives its turn. */
HOT_INLINE uint32_t running_note(Running *running, RequestId request, Time now)
{
    running->starts[request] = now;
    running->start_order[running->started] = request;
    return (uint32_t)running->started++;
}

HOT_INLINE void running_enter(Running *running, RequestId request, const Request *job, Time start,
                              uint32_t turn)
{
    ends_push(&running->ends,
              (End){start + running->runtimes[request], start + job->estimate, turn, job->nodes});
}

HOT_INLINE void running_start(Running *running, RequestId request, const Request *job, Time now)
{
    running_enter(running, request, job, now, running_note(running, request, now));
}

/* Starts a job, but leaves it out of `ends` until running_catch_up: most jobs are short, and have
 * ended by then. Nothing else may be called in between, nor this more than MOST_PUT_OFF times. */
HOT_INLINE void running_start_lazily(Running *running, RequestId request, Time now)
{
    running_note(running, request, now);
    running->put_off++;
}

/* Takes the next end. */
HOT_INLINE End running_end(Running *running)
{
    End end = ends_pop(&running->ends);
    if (end.turn < running->released_from)
        releases_remove(running->releases, end.until, end.nodes);
    return end;
}

/* Takes every end up to `now`, and gives the nodes that they free. The jobs that still run are
 * picked out with no branch, because which those are cannot be predicted. */
HOT_INLINE int32_t running_catch_up(Running *running, Time now)
{
    uint32_t lasting[MOST_PUT_OFF];
    size_t count = 0;
    int32_t freed = 0;
    for (size_t turn = running->started - running->put_off; turn < running->started; turn++) {
        RequestId request = running->start_order[turn];
        bool has_ended = running->starts[request] + running->runtimes[request] <= now;
        freed += running->requests[request].nodes & -has_ended;
        lasting[count] = (uint32_t)turn;
        count += !has_ended;
    }
    running->put_off = 0;
    while (ends_next(&running->ends) <= now)
        freed += running_end(running).nodes;
    for (size_t i = 0; i < count; i++) {
        RequestId request = running->start_order[lasting[i]];
        running_enter(running, request, &running->requests[request], running->starts[request],
                      lasting[i]);
    }
    return freed;
}

#endif
