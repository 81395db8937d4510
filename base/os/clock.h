#ifndef FRAGSIM_BASE_OS_CLOCK_H
#define FRAGSIM_BASE_OS_CLOCK_H

#include <time.h>

static inline double clock_seconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* From some fixed moment; it never jumps. */
static inline double seconds_now(void)
{
    return clock_seconds(CLOCK_MONOTONIC);
}

static inline struct timespec timespec_of(double seconds)
{
    time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

#endif
