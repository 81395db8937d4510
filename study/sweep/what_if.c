#include "study/sweep/what_if.h"

#include <stdlib.h>

#include "base/os/parallel.h"

typedef struct {
    const Grid *grid;
    const Cell *cells;
    WhatIf *results;
} Plain;

static int replay_cell(void *context, size_t index, size_t worker, Error *error)
{
    const Plain *plain = context;
    const Grid *grid = plain->grid;
    const Cell *cell = &plain->cells[index];
    const Fitted *fitted = grid->study->sources.fitted;
    bool is_the_log = grid->sampling == SAMPLING_REPEATS || grid->sampling == SAMPLING_WARM;
    double sum = 0;
    int status = 0;
    (void)worker;
    for (size_t repeat = 0; status == 0 && repeat < grid->repeats; repeat++) {
        ReplaySettings settings = grid_settings(grid, index);
        RepeatInputs inputs = {0};
        double wait = 0;
        settings.seed = repeat_seed(settings.seed, repeat);
        status = grid_inputs(grid, settings.seed, repeat, &inputs, error);
        if (status == 0)
            status = what_if_replay_plain(&wait, fitted, inputs.inputs, settings,
                                          grid_machine(grid, &settings), error);
        sum += wait;
        repeat_inputs_free(&inputs);
    }
    plain->results[index] =
        what_if_of(fitted, is_the_log ? (double)grid->study->sources.workload.count : 0,
                   (double)cell->means.times[METRIC_WAIT] / SECOND, sum / (double)grid->repeats);
    return status;
}

WhatIf *sweep_write_what_if(Folder *folder, const Grid *grid, const Cell *cells, size_t threads,
                            Error *error)
{
    Plain plain = {grid, cells, calloc(grid->cell_count, sizeof(WhatIf))};
    if (!plain.results)
        return (void)FAIL_MEMORY(error), NULL;
    Output *output = folder_add(folder, WHAT_IF_FILE, error);
    if (!output || parallel_for(grid->cell_count, threads, replay_cell, &plain, error) < 0) {
        free(plain.results);
        return NULL;
    }
    what_if_add_keys(output_text(output));
    for (size_t i = 0; i < grid->cell_count; i++)
        what_if_add_row(output_text(output), &plain.results[i], &cells[i].settings);
    return plain.results;
}
