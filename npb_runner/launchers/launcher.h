/* What a launcher is. To add one, write its file and list it in site.c and in settings.h. */
#ifndef FRAGSIM_NPB_RUNNER_LAUNCHERS_LAUNCHER_H
#define FRAGSIM_NPB_RUNNER_LAUNCHERS_LAUNCHER_H

#include "batch/slurm.h"
#include "npb_runner/launchers/mpi_family.h"
#include "npb_runner/request/settings.h"

typedef struct Launcher Launcher;

/* The nodes that a calibration runs on. */
typedef struct {
    const CalibrationSettings *settings;
    const Launcher *launcher;
    const char *mpirun;
    const MpiFamily *mpi;   /* that mpirun's, also where srun starts the ranks */
    int64_t cores_per_node; /* 0 if the launcher cannot tell */
    int64_t nodes;          /* that there are */
    const char *bound;      /* what holds them, for messages: "the hostfile" */
    Time time_limit;
    Words hosts; /* once open; none if the nodes are emulated */
    SlurmAllocation allocation;
} Site;

struct Launcher {
    const char *name;
    bool emulates; /* its nodes are parts of this machine */
    /* Finds out about the nodes, without taking any. */
    int (*survey)(Site *site, Error *error);
    /* Gets the nodes; NULL if there is nothing to do. */
    int (*open)(Site *site, SlurmRequest request, Error *error);
    /* The words before a rank's program. `hostfile` will hold what site_add_hosts gives. */
    void (*add_words)(const Site *site, int32_t ranks, const char *hostfile, Words *command,
                      Words *environment);
};

extern const Launcher launcher_local, launcher_mpirun, launcher_slurm;

#endif
