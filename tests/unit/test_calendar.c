/* The calendar against an array that holds the free nodes at every tick. */
#include "resources/counts/calendar.h"
#include "tests/support/testing.h"

enum { TICKS = 12000, HORIZON = 3000, MOST_BOOKINGS = 900, NODES = 400 };

typedef struct {
    Time from, until;
    int32_t nodes;
} Booking;

typedef struct {
    Calendar *calendar;
    Random random;
    Time now, longest;
    int32_t free[TICKS];
    Booking bookings[MOST_BOOKINGS];
    size_t count;
} Both;

static void book(Both *both, Booking booking, int32_t sign)
{
    calendar_release(both->calendar, booking.from, booking.until, -sign * booking.nodes);
    for (Time tick = booking.from; tick < booking.until; tick++)
        both->free[tick] -= sign * booking.nodes;
}

static Time plain_earliest(const Both *both, Need need, Time latest)
{
    Time start = both->now;
    for (Time tick = start; tick < MIN(start + need.length, latest); tick++)
        if (both->free[tick] < need.nodes)
            start = tick + 1;
    return start;
}

static void check_queries(Both *both)
{
    Need need = {(int32_t)random_between(&both->random, NODES - 60, NODES),
                 random_between(&both->random, 1, 400)};
    Time latest = both->now + random_between(&both->random, 0, HORIZON);
    Time expected = plain_earliest(both, need, latest);
    assert_int_equal(
        calendar_earliest(both->calendar, need, random_between(&both->random, 0, expected), latest),
        expected);
    Time tick = both->now;
    int32_t left = -1;
    while (tick < TICKS && both->free[tick] >= need.nodes)
        tick++;
    assert_int_equal(calendar_shortfall(both->calendar, need.nodes, &left),
                     tick < TICKS ? tick : TIME_NEVER);
    assert_int_equal(left, tick < TICKS ? both->free[tick] : -1);
}

static void check_trough(Both *both)
{
    Time from = both->now + random_between(&both->random, 0, HORIZON);
    Time until = from + random_between(&both->random, 1, 600);
    Time lowest = from;
    for (Time tick = from; tick < until; tick++)
        lowest = both->free[tick] <= both->free[lowest] ? tick : lowest;
    Time end = lowest;
    while (end < TICKS && both->free[end] == both->free[lowest])
        end++;
    Trough trough = calendar_trough(both->calendar, from, until, INT32_MIN);
    assert_int_equal(trough.nodes, both->free[lowest]);
    assert_int_equal(trough.until, end < TICKS ? end : TIME_NEVER);
}

static void change(Both *both, bool grows)
{
    Random *random = &both->random;
    if (both->count < MOST_BOOKINGS && (!both->count || random_chance(random, grows ? 75 : 25))) {
        Time from = both->now + random_between(random, 0, HORIZON);
        both->bookings[both->count] =
            (Booking){from, from + random_between(random, 1, both->longest),
                      (int32_t)random_between(random, 1, 2)};
        book(both, both->bookings[both->count++], 1);
        return;
    }
    Booking *dropped = &both->bookings[random_between(random, 0, (int64_t)both->count - 1)];
    book(both, *dropped, -1);
    *dropped = both->bookings[--both->count];
}

TEST(it_equals_an_array_as_it_grows_and_shrinks)
{
    for (uint64_t seed = 0; seed < 6; seed++) {
        Both both = {
            calendar_create(NODES, MOST_BOOKINGS), {seed}, .longest = 4 << (2 * seed % 10)};
        REQUIRE(both.calendar);
        for (size_t tick = 0; tick < TICKS; tick++)
            both.free[tick] = NODES;
        for (int step = 0; step < 12000; step++) {
            if (step % 100 == 99)
                calendar_advance(both.calendar, both.now += random_between(&both.random, 0, 60));
            change(&both, step % 4000 < 2000);
            check_queries(&both);
            check_trough(&both);
        }
        calendar_destroy(both.calendar);
    }
}

RUN_TESTS(CASE(it_equals_an_array_as_it_grows_and_shrinks))
