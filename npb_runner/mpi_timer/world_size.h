/* A program that another MPI's launcher starts does not fail: each rank runs all of it alone. The
 * size of its world gives that away. */
#ifndef FRAGSIM_NPB_RUNNER_MPI_TIMER_WORLD_SIZE_H
#define FRAGSIM_NPB_RUNNER_MPI_TIMER_WORLD_SIZE_H

/* The ranks in MPI_COMM_WORLD, or 0 for an MPI whose handles are not known here. */
int world_size(void);

#endif
