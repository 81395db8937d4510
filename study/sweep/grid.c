#include "study/sweep/grid.h"

#include <stdlib.h>

#include "base/memory.h"
#include "workloads/models/resample.h"

enum { REPEAT_STRIDE = 1000003 };

static const Machine *log_machine(const Grid *grid, int64_t cores_per_node)
{
    for (size_t i = 0; i < grid->machine_count; i++)
        if (grid->log_machines[i].cores_per_node == cores_per_node)
            return &grid->log_machines[i];
    return NULL;
}

/* Finding a log's peak takes longer than a replay, so it is done once for each P. */
static int size_machine(Grid *grid, ReplaySettings *settings, Error *error)
{
    replay_settings_settle(
        settings, site_files_cluster(&grid->study->sources.site, settings->cluster, settings->set));
    if (settings->nodes)
        return 0;
    const Machine *known = log_machine(grid, settings->cores_per_node);
    if (!known) {
        if (!ARRAY_RESERVE(grid->log_machines, grid->machine_capacity, grid->machine_count + 1))
            return FAIL_MEMORY(error);
        Machine *added = &grid->log_machines[grid->machine_count++];
        if (machine_for(added, &grid->study->sources.workload, 0, settings->cores_per_node, error) <
            0)
            return -1;
        known = added;
    }
    settings->nodes = known->nodes;
    return 0;
}

/* The grid while it is built. */
typedef struct {
    Grid *grid;
    ReplaySettings preset;
    bool matters[REPLAY_OPTION_COUNT]; /* in some cell */
} Survey;

static int add_variant(Survey *survey, ReplaySettings settings, uint32_t *variant, Error *error)
{
    Grid *grid = survey->grid;
    const Study *study = grid->study;
    if (size_machine(grid, &settings, error) < 0)
        return -1;
    if (settings.share == 0 && !study->sources.workload.marks_fragments)
        settings = replay_settings_off(settings);
    bool draws_nothing = !study->generator.model && grid->sampling != SAMPLING_RESAMPLED &&
                         !replay_fragments(&settings) && !settings.mtbf && !settings.events;
    if (draws_nothing)
        settings.seed = survey->preset.seed;
    replay_settings_simplify(&settings, &survey->preset);
    *variant = variants_add(&grid->variants, &settings,
                            draws_nothing ? grid->repeats / grid->seeds : grid->repeats);
    return *variant == NO_VARIANT ? FAIL_MEMORY(error) : 0;
}

/* An option that makes another policy of `easy` must fit each cell. One that only tunes an order
 * or a mode may be idle in some. */
static bool must_fit_every_cell(size_t option)
{
    return option == REPLAY_OPTION(order) || option == REPLAY_OPTION(reservations) ||
           option == REPLAY_OPTION(backfill_order) || option == REPLAY_OPTION(estimates) ||
           option == REPLAY_OPTION(sharing);
}

/* The block gives the lines, and for the baseline says which options are its own. */
static int check_cell(Survey *survey, const Block *block, const ReplaySettings *settings,
                      Error *error)
{
    const Study *study = survey->grid->study;
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++) {
        bool is_given = block->axes[i].count || i == REPLAY_OPTION(estimates);
        survey->matters[i] |= replay_option_matters(settings, i);
        if (!is_given || !must_fit_every_cell(i) ||
            replay_option_check(settings, &survey->preset, i, false, error) == 0)
            continue;
        error_append(error, "; 'also' can give some cells options of their own");
        return FAIL_HERE(error, study->path, MAX(block->axes[i].line, 1));
    }
    if (replay_check_workload(settings, study_is_batch(study), study->sources.workload.users.count,
                              error) == 0)
        return 0;
    size_t culprit =
        settings->estimates == ESTIMATES_HISTORY ? REPLAY_OPTION(estimates) : REPLAY_OPTION(order);
    return FAIL_HERE(
        error, study->path,
        block->axes[settings->load > 0 && study_is_batch(study) ? REPLAY_OPTION(load) : culprit]
            .line);
}

static int add_block(Survey *survey, const Block *block, CellVariants *cells, Error *error)
{
    const Study *study = survey->grid->study;
    for (size_t i = 0, count = block_size(block); i < count; i++) {
        ReplaySettings own = {0};
        block_apply(block, i, &own);
        ReplaySettings baseline = own;
        block_apply(&study->baseline, 0, &baseline);
        if (check_cell(survey, block, &own, error) < 0 ||
            check_cell(survey, &study->baseline, &baseline, error) < 0 ||
            add_variant(survey, baseline, &cells[i].baseline, error) < 0 ||
            add_variant(survey, own, &cells[i].own, error) < 0)
            return -1;
    }
    return 0;
}

/* A cluster that no line of the study gives is a fitted folder's. */
static int check_fitted_sizes(const Study *study, const Axis *cluster, const Axis *sizes,
                              Error *error)
{
    for (size_t i = 0; i < sizes->count; i++) {
        ReplaySettings settings = {0};
        axis_apply(cluster, 0, &settings);
        axis_apply(sizes, i, &settings);
        if (fitted_check_size(site_files_cluster(&study->sources.site, settings.cluster, NULL),
                              settings.nodes, settings.cores_per_node, error) < 0)
            return -1;
    }
    return 0;
}

static int refuse_second_machine(const Study *study, const Block *block, Error *error)
{
    const Axis *cluster = &block->axes[REPLAY_OPTION(cluster)];
    const Axis *sizes[] = {&block->axes[REPLAY_OPTION(nodes)],
                           &block->axes[REPLAY_OPTION(cores_per_node)]};
    for (size_t i = 0; block_has_clusters(block) && i < COUNT_OF(sizes); i++) {
        bool is_inherited = block != study->blocks &&
                            sizes[i]->line == study->blocks->axes[sizes[i] - block->axes].line;
        if (sizes[i]->line && !study->blocks->axes[REPLAY_OPTION(cluster)].line && !cluster->line &&
            check_fitted_sizes(study, cluster, sizes[i], error) < 0)
            return FAIL_HERE(error, study->path, sizes[i]->line);
        if (sizes[i]->line && cluster->line && !is_inherited)
            return FAIL_AT(error, study->path, sizes[i]->line,
                           "the cluster file gives the machine, so leave out %s",
                           option_key(sizes[i]->option->name).text);
    }
    return 0;
}

static int refuse_idle_options(const Survey *survey, const Block *block, Error *error)
{
    if (refuse_second_machine(survey->grid->study, block, error) < 0)
        return -1;
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++)
        for (size_t value = 0; !survey->matters[i] && value < block->axes[i].count; value++) {
            ReplaySettings settings = survey->preset;
            axis_apply(&block->axes[i], value, &settings);
            if (!must_fit_every_cell(i) &&
                replay_option_check(&settings, &survey->preset, i, false, error) < 0)
                return FAIL_HERE(error, survey->grid->study->path, block->axes[i].line);
        }
    return 0;
}

int grid_init(Grid *grid, const Study *study, Error *error)
{
    Survey survey = {grid, replay_settings_preset(), {false}};
    *grid = (Grid){study, sampling_of(&study->settings), .seeds = (size_t)study->settings.repeats};
    if (study->settings.window &&
        periods_cut(&grid->windows, &study->sources.workload, study->settings.window, error) < 0)
        return -1;
    grid->repeats = grid->sampling == SAMPLING_COLD ? grid_rows(grid) : grid->seeds;
    for (size_t i = 0; i < study->block_count; i++)
        grid->cell_count += block_size(&study->blocks[i]);
    if (grid->cell_count * grid_rows(grid) > RUN_LIMIT)
        return fail_too_many_runs(study->path, 1, error);
    if (!(grid->cells = calloc(grid->cell_count + 1, sizeof *grid->cells)))
        return FAIL_MEMORY(error);
    for (size_t i = 0, first = 0; i < study->block_count; first += block_size(&study->blocks[i++]))
        if (add_block(&survey, &study->blocks[i], grid->cells + first, error) < 0)
            return -1;
    for (size_t i = 0; i < study->block_count; i++)
        if (refuse_idle_options(&survey, &study->blocks[i], error) < 0)
            return -1;
    return refuse_idle_options(&survey, &study->baseline, error);
}

void grid_free(Grid *grid)
{
    free(grid->cells);
    periods_free(&grid->windows);
    free(grid->log_machines);
    variants_free(&grid->variants);
    *grid = (Grid){0};
}

ReplaySettings grid_settings(const Grid *grid, size_t cell)
{
    ReplaySettings settings = {0};
    const Block *block = grid->study->blocks;
    size_t within = cell;
    for (; within >= block_size(block); block++)
        within -= block_size(block);
    block_apply(block, within, &settings);
    replay_settings_settle(
        &settings, site_files_cluster(&grid->study->sources.site, settings.cluster, settings.set));
    settings.nodes = grid->variants.items[grid->cells[cell].own].settings.nodes;
    replay_settings_fix_limit(&settings);
    return settings;
}

Machine grid_machine(const Grid *grid, const ReplaySettings *settings)
{
    const Machine *of_log = log_machine(grid, settings->cores_per_node);
    if (of_log && of_log->nodes == settings->nodes && !settings->cluster)
        return *of_log;
    return (Machine){(int32_t)settings->nodes, (int32_t)settings->cores_per_node,
                     settings->cluster ? SIZE_FROM_CLUSTER : SIZE_FROM_OPTION};
}

int64_t repeat_seed(int64_t seed, size_t repeat)
{
    return (seed + (int64_t)repeat * REPEAT_STRIDE) % (SEED_LIMIT + 1);
}

size_t grid_parts(const Grid *grid)
{
    return 1 + (grid->sampling == SAMPLING_WARM ? grid->windows.count : 0);
}

size_t grid_rows(const Grid *grid)
{
    return grid->seeds * MAX(grid->windows.count, 1);
}

Time grid_window_start(const Grid *grid, size_t row)
{
    if (!grid->windows.count)
        return TIME_NONE;
    return periods_start(&grid->windows, &grid->study->sources.workload, row % grid->windows.count);
}

int grid_inputs(const Grid *grid, int64_t seed, size_t repeat, RepeatInputs *inputs, Error *error)
{
    const Generator *generator = &grid->study->generator;
    inputs->inputs = sources_inputs(&grid->study->sources);
    if (generator->model) {
        inputs->inputs.workload = &inputs->drawn;
        return generator->model->draw(generator, seed, &inputs->drawn, error);
    }
    if (grid->sampling == SAMPLING_RESAMPLED) {
        inputs->inputs.workload = &inputs->resampled;
        return resample_users(&inputs->resampled, &grid->study->sources.workload, seed, error);
    }
    if (grid->sampling != SAMPLING_COLD)
        return 0;
    Workload *window = &inputs->window;
    const size_t *bounds = grid->windows.first_jobs + repeat % grid->windows.count;
    size_t first = bounds[0];
    *window = *inputs->inputs.workload;
    window->jobs += first;
    window->details = window->details ? window->details + first : NULL;
    window->count = bounds[1] - first;
    window->left_out = (LeftOut){0};
    inputs->inputs.workload = window;
    return holds_slice(&window->holds, &grid->study->sources.workload.holds, first, window->count,
                       error);
}

void repeat_inputs_free(RepeatInputs *inputs)
{
    workload_free(&inputs->drawn);
    resample_free(&inputs->resampled);
    holds_free(&inputs->window.holds);
}
