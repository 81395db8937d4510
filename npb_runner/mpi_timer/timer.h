/* A library that is preloaded into an MPI program, and splits each rank's time between MPI_Init
 * and MPI_Finalize into MPI, I/O and the rest. Only the thread that called MPI_Init counts. */
#ifndef FRAGSIM_NPB_RUNNER_MPI_TIMER_TIMER_H
#define FRAGSIM_NPB_RUNNER_MPI_TIMER_TIMER_H

#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

typedef enum { SPENT_IN_MPI, SPENT_IN_IO, SPENT_KINDS } Spent;

void timer_start(void);
/* Writes the times, in microseconds, and the number of ranks to the file that FRAGSIM_MPI_TIMES
 * names. */
void timer_stop(void);

/* Around a call. What it calls in turn is part of it. */
int64_t timer_enter(void);
void timer_leave(int64_t entered, Spent kind);

typedef void (*Function)(void);

/* The real function, remembered in `known`. `caller` is an address in the code that wants it. */
Function timer_find(Function *known, const char *name, void *caller);

#endif
