/* A cell of a sweep: the repeats of one set of options, compared with its baseline. A row of
 * summary.csv. */
#ifndef FRAGSIM_STUDY_SWEEP_CELL_H
#define FRAGSIM_STUDY_SWEEP_CELL_H

#include "study/sweep/grid.h"
#include "study/sweep/windows.h"

/* The times are means over the group's jobs in all repeats. */
typedef struct {
    double jobs;
    Time mean_wait, mean_turnaround;
} CellGroup;

typedef struct {
    Time times[METRIC_COUNT];
    double used, natural_fragmentation, artificial_fragmentation, external_fragmentation;
    double offered_load, bound_ratio, slowdown;
    double availability, unproductive_loss, lost_work, checkpoint_time, interrupted;
    double charged_core_hours, energy_kwh;
    Fairness fairness;
    CellGroup groups[GROUP_COUNT];
} CellMeans;

typedef struct {
    ReplaySettings settings;
    bool is_baseline; /* it is its own, and so is no test */
    char mode_text[128];
    const char *mode_options; /* set by cell_summarise, to `mode_text` */
    int64_t repeats, windows, seeds;
    const char *metric, *sampling;
    const char *verdict; /* set by cells_conclude */
    const char *note;    /* "no queue", or NULL */
    CellMeans means, off;
    Comparison headline; /* by the study's metric; set by cells_conclude */
    Comparison by_metric[METRIC_COUNT];
    const char *verdicts[METRIC_COUNT]; /* set by cells_conclude */
    double jobs, rejected, abandoned, fragmented, measured_jobs, transferred_jobs, random_jobs;
    double killed_by_widening, coscheduled, slowed, max_job_slowdown;
    double measured_core_share, transferred_core_share, random_core_share;
} Cell;

/* Fills all but `settings` and `is_baseline`, from those, the cell's replays and its rows of
 * runs.csv. The last two differ only with warm windows. */
int cell_summarise(Cell *cell, const Grid *grid, const Outcome *outcomes, const Outcome *rows,
                   Error *error);
/* Corrects the p-values over all the cells, and gives each its verdict. */
int cells_conclude(Cell *cells, size_t count, Metric metric, Error *error);

void cell_add_keys(Text *out);
void cell_add_row(Text *out, const Cell *cell);
cJSON *cell_json(const Cell *cell);
/* The main columns, for a terminal. */
void cells_add_table(Text *out, const Cell *cells, size_t count);

#endif
