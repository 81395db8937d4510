#include "sim/shortcut/running.h"

#include "sim/shortcut/sweep.h"

bool running_init(Running *running, Schedule *schedule, const Request *requests, bool simd)
{
    size_t most = MIN(schedule->count, (size_t)schedule->machine.nodes);
    *running = (Running){.requests = requests,
                         .runtimes = schedule->runtimes,
                         .starts = schedule->starts,
                         .start_order = schedule->start_order,
                         .releases = releases_create(most),
                         .simd = simd};
    return running->releases && ends_init(&running->ends, most);
}

void running_free(Running *running)
{
    releases_destroy(running->releases);
    ends_free(&running->ends);
}

/* Running jobs enter the releases only when those are consulted, and many have ended by then. */
static void update_releases(Running *running, Time now)
{
    const Ends *ends = &running->ends;
    if (running->started - running->released_from > ends->width) {
        for (size_t seat = 0; seat < ends->width; seat++)
            if (ends_is_taken(ends, seat) && ends->turn[seat] >= running->released_from)
                releases_add(running->releases, ends->until[seat], ends->nodes[seat]);
        running->released_from = running->started;
    }
    for (; running->released_from < running->started; running->released_from++) {
        RequestId request = running->start_order[running->released_from];
        const Request *job = &running->requests[request];
        Time start = running->starts[request];
        if (start + running->runtimes[request] > now)
            releases_add(running->releases, start + job->estimate, job->nodes);
    }
}

/* Putting a job among the releases and taking it out costs as much as a sweep over this many seats.
 */
enum { SEATS_A_START = 128 };

Shadow running_shadow(Running *running, int32_t lacking, Time now)
{
    Shadow shadow;
    size_t starts = running->started - running->started_at_search;
    size_t most_sweeps = SEATS_A_START * (starts + 4) >> running->ends.seat_bits;
    running->started_at_search = running->started;
    if (sweep_for_shadow(&running->ends, lacking, most_sweeps, running->simd, &shadow))
        return shadow;
    update_releases(running, now);
    return releases_earliest(running->releases, lacking);
}
