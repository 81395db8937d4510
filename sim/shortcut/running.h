/* The short cut's running jobs: when they end, and when their estimates would free a job's nodes.
 */
#ifndef FRAGSIM_SIM_SHORTCUT_RUNNING_H
#define FRAGSIM_SIM_SHORTCUT_RUNNING_H

#include "resources/counts/releases.h"
#include "sim/ends.h"
#include "sim/schedule.h"

typedef struct {
    Ends ends; /* a job's turn is its place in `start_order` */
    size_t started;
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

/* Also writes the start into the schedule. */
HOT_INLINE void running_start(Running *running, RequestId request, const Request *job, Time now)
{
    End end = {now + running->runtimes[request], now + job->estimate, (uint32_t)running->started++,
               job->nodes};
    running->starts[request] = now;
    running->start_order[end.turn] = request;
    ends_push(&running->ends, end);
}

/* Takes the next end. */
HOT_INLINE End running_end(Running *running)
{
    End end = ends_pop(&running->ends);
    if (end.turn < running->released_from)
        releases_remove(running->releases, end.until, end.nodes);
    return end;
}

#endif
