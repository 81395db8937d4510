#include "study/sweep/tables.h"

#include <stdlib.h>

#include "base/os/parallel.h"

/* Cells are taken a batch at a time, so that memory does not grow with the runs. */
enum { BATCH_RUNS = 8192 };

static const Field off_fields[] = {
    FIELD(Metrics, makespan, FIELD_TIME, NULL),
    FIELD(Metrics, mean_wait, FIELD_TIME, NULL),
    FIELD(Metrics, mean_turnaround, FIELD_TIME, NULL),
    FIELD(Metrics, charged_core_hours, FIELD_REAL, NULL),
    FIELD(Metrics, energy_kwh, FIELD_REAL, NULL),
    {0},
};

typedef struct {
    int64_t repeat, repeat_seed;
    Time window_start;
} Repeat;

static const Field repeat_fields[] = {
    FIELD(Repeat, repeat, FIELD_COUNT, NULL),
    FIELD(Repeat, repeat_seed, FIELD_COUNT, NULL),
    FIELD(Repeat, window_start, FIELD_TIME, NULL),
    {0},
};

typedef struct {
    const Grid *grid;
    const RunStore *store;
    Cell *cells;
    size_t first; /* of the current batch */
    Text *rows;   /* by cell of the batch */
} Tables;

static void add_run_keys(Text *out)
{
    replay_settings_add_keys(out);
    fields_add_keys(out, repeat_fields, "");
    fields_add_keys(out, metric_fields, "");
    fields_add_keys(out, off_fields, "off_");
    fields_end_row(out);
}

static void add_run_rows(Text *out, const Grid *grid, const ReplaySettings *settings,
                         const Outcome *rows)
{
    size_t rows_a_replay = grid_rows(grid) / grid->repeats;
    Text axes = {0};
    replay_settings_add_cells(&axes, settings);
    for (size_t i = 0; i < grid_rows(grid); i++) {
        text_add_span(out, text_span(&axes));
        fields_add_cells(out, repeat_fields,
                         &(Repeat){(int64_t)i + 1, repeat_seed(settings->seed, i / rows_a_replay),
                                   grid_window_start(grid, i)});
        fields_add_cells(out, metric_fields, &rows[i].run);
        fields_add_cells(out, off_fields, &rows[i].off);
        fields_end_row(out);
    }
    out->failed |= axes.failed;
    text_free(&axes);
}

/* Gives so many parts of each of a cell's replays, from the first on. */
static int fetch(const Tables *tables, CellVariants cell, size_t first, size_t parts,
                 Outcome *outcomes, Error *error)
{
    const Variants *variants = &tables->grid->variants;
    for (size_t i = 0; i < tables->grid->repeats * parts; i++)
        if (run_store_get(tables->store, variants_run(variants, cell.own, i / parts),
                          first + i % parts, &outcomes[i].run, error) < 0 ||
            run_store_get(tables->store, variants_run(variants, cell.baseline, i / parts),
                          first + i % parts, &outcomes[i].off, error) < 0)
            return -1;
    return 0;
}

/* Printing a mix's row costs about as much as its replay, so the threads share that too. */
static int finish_cell(void *context, size_t index, size_t worker, Error *error)
{
    const Tables *tables = context;
    const Grid *grid = tables->grid;
    CellVariants variants = grid->cells[tables->first + index];
    Cell *cell = &tables->cells[tables->first + index];
    size_t warm = grid_parts(grid) - 1;
    Outcome *outcomes = malloc(grid->repeats * (1 + warm) * sizeof *outcomes);
    Text rows = {0};
    (void)worker;
    cell->settings = grid_settings(grid, tables->first + index);
    cell->is_baseline = variants.own == variants.baseline;
    int status = outcomes ? fetch(tables, variants, 0, 1, outcomes, error) : FAIL_MEMORY(error);
    if (status == 0 && warm)
        status = fetch(tables, variants, 1, warm, outcomes + grid->repeats, error);
    if (status == 0) {
        const Outcome *by_row = warm ? outcomes + grid->repeats : outcomes;
        add_run_rows(&rows, grid, &cell->settings, by_row);
        status = cell_summarise(cell, grid, outcomes, by_row, error);
    }
    tables->rows[index] = rows;
    free(outcomes);
    return status < 0 ? -1 : text_check(&rows, error);
}

static int finish_batch(Tables *tables, size_t count, size_t threads, Output *runs, Error *error)
{
    int status = parallel_for(count, threads, finish_cell, tables, error);
    for (size_t i = 0; i < count; i++) {
        text_add_span(output_text(runs), text_span(&tables->rows[i]));
        text_free(&tables->rows[i]);
        if (status == 0)
            status = output_drain(runs, error);
    }
    return status;
}

Cell *sweep_tabulate(const Grid *grid, const RunStore *store, size_t threads, Output *runs,
                     Error *error)
{
    size_t batch = MAX(BATCH_RUNS / grid_rows(grid), threads);
    Tables tables = {grid, store, calloc(grid->cell_count, sizeof(Cell)), 0,
                     calloc(batch, sizeof(Text))};
    int status = tables.cells && tables.rows ? 0 : FAIL_MEMORY(error);
    add_run_keys(output_text(runs));
    for (; status == 0 && tables.first < grid->cell_count; tables.first += batch)
        status = finish_batch(&tables, MIN(batch, grid->cell_count - tables.first), threads, runs,
                              error);
    free(tables.rows);
    if (status == 0 && cells_conclude(tables.cells, grid->cell_count,
                                      (Metric)grid->study->settings.metric, error) == 0)
        return tables.cells;
    free(tables.cells);
    return NULL;
}
