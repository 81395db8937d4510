/* The two families of MPI, whose mpiruns share little but -n: Open MPI, and MPICH with the vendors'
 * MPIs that descend from it and from its launcher, Hydra. */
#ifndef FRAGSIM_NPB_RUNNER_LAUNCHERS_MPI_FAMILY_H
#define FRAGSIM_NPB_RUNNER_LAUNCHERS_MPI_FAMILY_H

#include "npb_runner/request/layout.h"

typedef struct {
    const char *srun_option;   /* for the interface through which its ranks find each other */
    const char *rank_variable; /* in which its mpirun tells each rank its number */
    /* Adds mpirun's options. Without a hostfile, all the ranks run on this machine. */
    void (*add_options)(int32_t ranks, const char *hostfile, Words *command);
    /* Keeps it from binding ranks, which is fragsim-rank's job. */
    void (*add_environment)(Words *environment);
    /* Adds the lines of a hostfile that puts each rank on its node. */
    void (*add_hosts)(Text *lines, const Words *hosts, Layout layout);
} MpiFamily;

extern const MpiFamily family_open_mpi, family_mpich;

/* Asks this mpirun. One that is not there or does not say is taken for Open MPI's. */
const MpiFamily *mpi_family_of(const char *mpirun);

#endif
