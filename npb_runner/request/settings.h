/* A calibration's options. */
#ifndef FRAGSIM_NPB_RUNNER_REQUEST_SETTINGS_H
#define FRAGSIM_NPB_RUNNER_REQUEST_SETTINGS_H

#include "base/options/option.h"

enum { LAUNCHER_AUTO, LAUNCHER_LOCAL, LAUNCHER_MPIRUN, LAUNCHER_SLURM, LAUNCHER_CHOICES };

typedef struct {
    /* What is measured; a result folder holds one such calibration: */
    StringList kernels, classes;
    const char *command, *app, *time_pattern;
    StringList ranks, extra_nodes, placement;
    int64_t threads_per_rank; /* 0 if not given: a rank gets one core, and its own environment */
    int64_t cores_per_node;   /* 0 to ask the launcher */
    const char *partition;
    StringList launch_options;
    bool no_mpi_timer;
    bool pairs;
    StringList partners;
    /* What counts by its content, or may change when the calibration goes on: */
    const char *npb;
    StringList imports;
    int64_t launcher;
    const char *mpirun, *hostfile, *account;
    Time allocation_time;
    int64_t repeats, max_repeats, seed;
    double precision;   /* percent; 0 if none is asked for */
    double min_overlap; /* percent */
    Time timeout, interval;
    StringList counters;
    bool no_roofline;
} CalibrationSettings;

extern const Option calibration_subject_options[];
extern const Option calibration_pair_options[];
extern const Option calibration_method_options[];

/* Refuses options that do not go together. */
int calibration_settings_check(const CalibrationSettings *settings, Error *error);

#endif
