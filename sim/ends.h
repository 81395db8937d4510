/* The running jobs, by the time at which they really end: a tournament over numbered seats.
 *
 * A change replays the matches from one seat to the top. Their places are known beforehand and
 * their number seldom changes, so unlike a heap it waits for no load and mispredicts no branch. */
#ifndef FRAGSIM_SIM_ENDS_H
#define FRAGSIM_SIM_ENDS_H

#include <stdbool.h>

#include "base/types.h"

typedef struct {
    Time at;
    Time until;    /* its estimated end */
    uint32_t turn; /* what its owner knows it by */
    int32_t nodes;
} End;

enum { LEAST_SEATS = 16 };

/* A player is one word: its time since `origin`, above its seat's number. A time that does not fit
 * counts as `far`; before such a one can win, the origin moves. */
typedef struct {
    Time next, origin;
    uint64_t far;
    unsigned seat_bits;
    uint64_t *matches; /* from 1; seat i plays from `width` + i */
    /* By seat. An empty one is estimated to end at TIME_NEVER. */
    Time *at, *until;
    uint32_t *turn;
    int32_t *nodes;
    uint32_t *empty; /* seats; those from `count` on are free */
    size_t count, width;
    size_t few;       /* with fewer jobs, half the seats will do */
    bool keeps_seats; /* a job stays in its seat, so the tournament never shrinks */
} Ends;

#define EMPTY_SEAT UINT64_MAX

/* False when memory ran out. Call ends_free either way. */
bool ends_init(Ends *ends, size_t most);
void ends_free(Ends *ends);

/* Plays all matches anew among `width` seats, a power of two, with the origin at or before the
 * earliest end. Only fewer seats than before move a job to another. */
void ends_reseat(Ends *ends, size_t width);

/* The rare cases of ends_push and ends_pop. */
__attribute__((cold)) void ends_enter_far(Ends *ends, size_t seat);
__attribute__((cold)) void ends_settle(Ends *ends);

/* Gives the job in a seat another end. */
void ends_move(Ends *ends, size_t seat, Time at);

/* TIME_NEVER if nothing runs. */
static inline Time ends_next(const Ends *ends)
{
    return ends->next;
}

/* Of the job that ends next. */
static inline size_t ends_first_seat(const Ends *ends)
{
    return ends->matches[1] & (ends->width - 1);
}

static inline bool ends_is_taken(const Ends *ends, size_t seat)
{
    return ends->until[seat] != TIME_NEVER;
}

static inline End ends_in_seat(const Ends *ends, size_t seat)
{
    return (End){ends->at[seat], ends->until[seat], ends->turn[seat], ends->nodes[seat]};
}

static inline void ends_seat(Ends *ends, size_t seat, End end)
{
    ends->at[seat] = end.at;
    ends->until[seat] = end.until;
    ends->turn[seat] = end.turn;
    ends->nodes[seat] = end.nodes;
}

static inline uint64_t ends_player(const Ends *ends, size_t seat, Time at)
{
    return MIN((uint64_t)(at - ends->origin), ends->far) << ends->seat_bits | seat;
}

/* Gives the winner. */
static inline uint64_t ends_replay(uint64_t *matches, size_t place, uint64_t player)
{
#pragma GCC unroll 4
    for (size_t seats = LEAST_SEATS; seats > 1; seats /= 2, place /= 2) {
        matches[place] = player;
        player = MIN(player, matches[place ^ 1]);
    }
    for (; place > 1; place /= 2) {
        matches[place] = player;
        player = MIN(player, matches[place ^ 1]);
    }
    return matches[1] = player;
}

/* Gives its seat. */
HOT_INLINE size_t ends_push(Ends *ends, End end)
{
    if (ends->count == ends->width)
        ends_reseat(ends, 2 * ends->width);
    size_t seat = ends->empty[ends->count++];
    uint64_t since = (uint64_t)(end.at - ends->origin);
    ends_seat(ends, seat, end);
    if (since >= ends->far) {
        ends_enter_far(ends, seat);
        return seat;
    }
    ends->next = MIN(ends->next, end.at);
    ends_replay(ends->matches, ends->width + seat, since << ends->seat_bits | seat);
    return seat;
}

HOT_INLINE End ends_pop(Ends *ends)
{
    size_t seat = ends_first_seat(ends);
    End end = ends_in_seat(ends, seat);
    ends->until[seat] = TIME_NEVER;
    ends->empty[--ends->count] = (uint32_t)seat;
    uint64_t since = ends_replay(ends->matches, ends->width + seat, EMPTY_SEAT) >> ends->seat_bits;
    if (since >= ends->far || (ends->count < ends->few && !ends->keeps_seats))
        ends_settle(ends);
    else
        ends->next = ends->origin + (Time)since;
    return end;
}

#endif
