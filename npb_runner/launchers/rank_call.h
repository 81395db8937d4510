/* How the launcher calls fragsim-rank, which stands beside each rank, binds it and samples it:
 *
 *     fragsim-rank NAME=VALUE... -- PROGRAM ARGUMENT...
 *
 * It leaves RANK.json in the folder. With `emulated=N` and no program, it prints what the largest
 * part of this machine is of which there are N, after the number of cores in one. With
 * `bind=PID` and no program, it only binds that process to its rank's cores. */
#ifndef FRAGSIM_NPB_RUNNER_LAUNCHERS_RANK_CALL_H
#define FRAGSIM_NPB_RUNNER_LAUNCHERS_RANK_CALL_H

#include "base/options/option.h"

#define RANK_PROGRAM "fragsim-rank"
#define TIMER_LIBRARY "libfragsim-mpi-timer.so"
#define TIMER_VARIABLE "FRAGSIM_MPI_TIMES" /* names the file that the library writes */

typedef struct {
    const char *folder, *placement;
    const char *timer; /* the library to preload, or NULL */
    int64_t ranks, nodes;
    int64_t threads;  /* of each rank, or 0 for one core and no OMP_NUM_THREADS */
    int64_t emulated; /* the nodes that this machine is cut into, or 0 */
    int64_t first;    /* the emulated node that is this launch's first */
    int64_t half;     /* of each node: 1 or 2, or 0 for all of it */
    int64_t bind;     /* a process, or 0 */
    bool slurm;
    const char *number; /* without Slurm, the variable that holds the rank's number */
    Time interval;      /* 0 for one that grows with the run */
    StringList counters;
} RankCall;

extern const Option rank_options[];

#endif
