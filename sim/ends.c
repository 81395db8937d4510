#include "sim/ends.h"

#include <stdlib.h>

bool ends_init(Ends *ends, size_t most)
{
    size_t capacity = LEAST_SEATS;
    while (capacity < most)
        capacity *= 2;
    *ends = (Ends){.matches =
                       malloc(capacity * (2 * sizeof(uint64_t) + sizeof(End) + sizeof(uint32_t)))};
    if (!ends->matches)
        return false;
    ends->at = (Time *)(ends->matches + 2 * capacity);
    ends->until = ends->at + capacity;
    ends->turn = (uint32_t *)(void *)(ends->until + capacity);
    ends->empty = ends->turn + capacity;
    ends->nodes = (int32_t *)(ends->empty + capacity);
    ends_reseat(ends, LEAST_SEATS);
    return true;
}

void ends_free(Ends *ends)
{
    free(ends->matches);
    ends->matches = NULL;
}

/* Moves the jobs to the lowest seats, and gives the first seat that is to be cleared. */
static size_t close_ranks(Ends *ends)
{
    size_t kept = 0;
    for (size_t seat = 0; seat < ends->width; seat++)
        if (ends_is_taken(ends, seat))
            ends_seat(ends, kept++, ends_in_seat(ends, seat));
    return kept;
}

void ends_reseat(Ends *ends, size_t width)
{
    uint64_t *matches = ends->matches;
    for (size_t seat = width < ends->width ? close_ranks(ends) : ends->width; seat < width;
         seat++) {
        ends->empty[seat] = (uint32_t)seat;
        ends_seat(ends, seat, (End){.until = TIME_NEVER});
    }
    ends->next = TIME_NEVER;
    for (size_t seat = 0; seat < width; seat++)
        if (ends_is_taken(ends, seat))
            ends->next = MIN(ends->next, ends->at[seat]);
    ends->width = width;
    ends->few = MAX(width / 8, LEAST_SEATS / 4) - LEAST_SEATS / 4;
    ends->seat_bits = (unsigned)__builtin_ctzll(width);
    ends->far = (EMPTY_SEAT >> ends->seat_bits) - 1;
    ends->origin = ends->count ? MAX(ends->next - (Time)(ends->far / 2), 0) : 0;
    for (size_t seat = 0; seat < width; seat++)
        matches[width + seat] =
            ends_is_taken(ends, seat) ? ends_player(ends, seat, ends->at[seat]) : EMPTY_SEAT;
    for (size_t place = width - 1; place; place--)
        matches[place] = MIN(matches[2 * place], matches[2 * place + 1]);
}

void ends_enter_far(Ends *ends, size_t seat)
{
    if (ends->at[seat] < ends->next)
        ends_reseat(ends, ends->width);
    else
        ends_replay(ends->matches, ends->width + seat, ends_player(ends, seat, ends->at[seat]));
}

void ends_settle(Ends *ends)
{
    if (ends->count < ends->few && !ends->keeps_seats)
        ends_reseat(ends, ends->width / 2);
    else if (ends->count)
        ends_reseat(ends, ends->width);
    else
        ends->next = TIME_NEVER;
}

void ends_move(Ends *ends, size_t seat, Time at)
{
    ends->at[seat] = at;
    uint64_t since = ends_replay(ends->matches, ends->width + seat, ends_player(ends, seat, at)) >>
                     ends->seat_bits;
    ends->next = ends->origin + (Time)since;
    if (since == ends->far || at < ends->origin)
        ends_reseat(ends, ends->width);
}
