/* A study's cells and runs, numbered. Cells that come to the same replay share its runs. */
#ifndef FRAGSIM_STUDY_SWEEP_GRID_H
#define FRAGSIM_STUDY_SWEEP_GRID_H

#include "study/statistics/periods.h"
#include "study/sweep/sampling.h"
#include "study/sweep/study.h"
#include "study/sweep/variants.h"

/* A cell's variant, and that of its baseline. */
typedef struct {
    uint32_t own, baseline;
} CellVariants;

typedef struct {
    const Study *study;
    Sampling sampling;
    size_t cell_count, seeds;
    size_t repeats; /* a cell's replays: one for each seed, and for each window if they are cold */
    CellVariants *cells;
    Variants variants;
    Periods windows;       /* none without `window` */
    Machine *log_machines; /* for each P met, if the study leaves the size to the log */
    size_t machine_count, machine_capacity;
} Grid;

/* Refuses every combination that has no meaning. Call grid_free whether or not it fails. */
int grid_init(Grid *grid, const Study *study, Error *error);
void grid_free(Grid *grid);

/* A cell's options as the study gives them, with the machine's nodes. */
ReplaySettings grid_settings(const Grid *grid, size_t cell);
Machine grid_machine(const Grid *grid, const ReplaySettings *settings);

/* The seed of a repeat, counted from 0. The first has the study's own, so that `run` and
 * `generate` can reproduce it; the others lie far apart, so that nearby seeds share none. */
int64_t repeat_seed(int64_t seed, size_t repeat);
/* How many Metrics a replay yields: its own, and then those of its warm windows. */
size_t grid_parts(const Grid *grid);
/* A cell's rows in runs.csv: one for each seed and window. */
size_t grid_rows(const Grid *grid);
/* When a row's window opens; TIME_NONE without windows. */
Time grid_window_start(const Grid *grid, size_t row);

/* One repeat's workload. Start from {0}. */
typedef struct {
    Workload drawn;  /* from a model */
    Workload window; /* borrows the log's arrays, but for its holds */
    Workload resampled;
    ReplayInputs inputs;
} RepeatInputs;

/* `seed` is the repeat's. Call repeat_inputs_free whether or not it fails. */
int grid_inputs(const Grid *grid, int64_t seed, size_t repeat, RepeatInputs *inputs, Error *error);
void repeat_inputs_free(RepeatInputs *inputs);

#endif
