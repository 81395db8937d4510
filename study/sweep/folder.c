#include "study/sweep/folder.h"

#include <math.h>
#include <stdlib.h>

#include "base/folders/manifest.h"
#include "base/os/path.h"
#include "study/replay/pair.h"
#include "study/sweep/tables.h"

static int write_summary(Folder *folder, const SweepResult *result, Error *error)
{
    Output *output = folder_add(folder, "summary.csv", error);
    if (!output)
        return -1;
    cell_add_keys(output_text(output));
    for (size_t i = 0; i < result->cell_count; i++) {
        cell_add_row(output_text(output), &result->cells[i]);
        if (output_drain(output, error) < 0)
            return -1;
    }
    return 0;
}

/* How much a cell has to show: more if it fragments, and the more the larger its effect. */
static double interest_of(const Cell *cell)
{
    if (cell->is_baseline)
        return 0;
    double effect = fabs(log(cell->headline.speedup));
    return 1 + (cell->fragmented > 0) + (isnan(effect) ? 0 : effect);
}

/* From the cells of the first policy, with which the report opens. */
static size_t choose_example(const SweepResult *result)
{
    const Cell *cells = result->cells;
    size_t best = 0;
    for (size_t i = 1;
         i < result->cell_count && cells[i].settings.policy == cells[0].settings.policy; i++)
        if (interest_of(&cells[i]) > interest_of(&cells[best]))
            best = i;
    return best;
}

static int write_pair(Folder *folder, const Pair *pair, Error *error)
{
    Output *summary = folder_add(folder, "example.csv", error);
    if (!summary)
        return -1;
    pair_add_csv(output_text(summary), pair);
    return pair_write_pictures(pair, folder, error);
}

/* Replays the first repeat of one cell again, this time keeping its schedule. */
static int write_example(Folder *folder, const Grid *grid, SweepResult *result, Error *error)
{
    size_t cell = choose_example(result);
    ReplaySettings settings = grid_settings(grid, cell);
    RepeatInputs inputs = {0};
    Pair pair = {0};
    int status = -1;
    if (grid_inputs(grid, settings.seed, 0, &inputs, error) == 0 &&
        pair_run(&pair, inputs.inputs, settings, grid_machine(grid, &settings), KEEP_SCHEDULES,
                 error) == 0)
        status = write_pair(folder, &pair, error);
    if (status == 0 && replay_fragments(&settings) && !result->cells[cell].is_baseline &&
        result->cells[cell].fragmented == 0)
        result->why_unfragmented = replay_why_unfragmented(inputs.inputs, &settings);
    pair_free(&pair);
    repeat_inputs_free(&inputs);
    return status;
}

static int write_tables(Folder *folder, const Grid *grid, const RunStore *store,
                        const SweepOptions *options, SweepResult *result, Error *error)
{
    size_t threads = options->threads;
    Output *runs = folder_add(folder, "runs.csv", error);
    if (!runs || !(result->cells = sweep_tabulate(grid, store, threads, runs, error)))
        return -1;
    result->cell_count = grid->cell_count;
    if (grid->study->sources.fitted &&
        !(result->what_ifs = sweep_write_what_if(folder, grid, result->cells, threads, error)))
        return -1;
    if (write_summary(folder, result, error) < 0 ||
        sources_write_speeds(&grid->study->sources, grid_machine(grid, &result->cells->settings),
                             folder, error) < 0 ||
        write_example(folder, grid, result, error) < 0 ||
        sweep_recommend(&result->conclusion, folder, grid, result->cells, options, error) < 0)
        return -1;
    return folder_commit(folder, error);
}

static int begin(Folder *folder, const Study *study, Error *error)
{
    static const char *const tables[] = {"runs.csv", "summary.csv", "curves.csv", "example.csv"};
    sources_protect(&study->sources, &study->source_settings, folder);
    if (folder_claim(folder, WORK_FOLDER, error) < 0 ||
        (study_fragments(study) &&
         (decision_may_write(folder, error) < 0 || ways_may_write(folder, error) < 0)))
        return -1;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (folder_may_write(folder, tables[i], error) < 0)
            return -1;
    return folder_begin(folder, error);
}

Folder *sweep_open_folder(const Study *study, const char *path, bool force, uint32_t *fingerprint,
                          Error *error)
{
    cJSON *manifest = study_manifest(study);
    *fingerprint = manifest_fingerprint(manifest);
    Folder *folder = folder_create(path, manifest, force, error);
    if (folder && begin(folder, study, error) == 0)
        return folder;
    folder_destroy(folder);
    return NULL;
}

static int fill_folder(const Grid *grid, const SweepOptions *options, const char *path, bool force,
                       SweepResult *result, Error *error)
{
    uint32_t fingerprint = 0;
    Folder *folder = result->folder =
        sweep_open_folder(grid->study, path, force, &fingerprint, error);
    RunStore *store = folder ? run_store_open(path, options->shard, grid->variants.runs,
                                              grid_parts(grid), fingerprint, error)
                             : NULL;
    int status = store ? sweep_run(grid, options, store, &result->count, error) : -1;
    if (status == 0 && !options->shard.count)
        status = write_tables(folder, grid, store, options, result, error);
    if (status == 0)
        status = run_store_put_in_order(store, error);
    run_store_close(store);
    return status;
}

void sweep_result_free(SweepResult *result)
{
    free(result->cells);
    free(result->what_ifs);
    cJSON_Delete(result->conclusion.decision);
    cJSON_Delete(result->conclusion.ways);
    folder_destroy(result->folder);
    *result = (SweepResult){0};
}

int sweep_into_folder(const Study *study, const SweepOptions *options, const char *path, bool force,
                      SweepResult *result, Error *error)
{
    Grid grid;
    Path work;
    *result = (SweepResult){0};
    if (path_format(&work, error, "%s/" WORK_FOLDER, path) < 0)
        return -1;
    if (options->merges && !path_exists(work.text))
        return FAIL_AT(error, path, 0,
                       "holds no runs to merge; give the --out that the shards had");
    int status = grid_init(&grid, study, error) < 0
                     ? -1
                     : fill_folder(&grid, options, path, force, result, error);
    grid_free(&grid);
    return status;
}
