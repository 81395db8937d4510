#include "study/sweep/sweep.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/os/parallel.h"
#include "study/sweep/windows.h"

enum { MOST_SHARDS_NAMED = 12 };

typedef struct {
    const Grid *grid;
    const SweepOptions *options;
    RunStore *store;
    size_t first, stride; /* of its runs */
    size_t missing;
    atomic_size_t done;
} Sweep;

/* One worker's replay counts by its share, so that the bar moves during a long one too. */
static void show_within_run(void *context, size_t started, size_t jobs)
{
    const Sweep *sweep = context;
    sweep->options->progress(sweep->options->context, atomic_load(&sweep->done) * jobs + started,
                             sweep->missing * jobs);
}

static int simulate(const Grid *grid, size_t run, Ticker ticker, Metrics *parts, Error *error)
{
    const Variant *variant = variants_of_run(&grid->variants, run);
    size_t repeat = run - variant->first_run;
    ReplaySettings settings = variant->settings;
    RepeatInputs inputs = {0};
    Replay replay = {0};
    settings.seed = repeat_seed(settings.seed, repeat);
    int status = grid_inputs(grid, settings.seed, repeat, &inputs, error);
    inputs.inputs.ticker = ticker;
    if (status == 0)
        status = replay_run(&replay, inputs.inputs, settings, grid_machine(grid, &settings), error);
    parts[0] = replay.metrics;
    if (status == 0 && grid->sampling == SAMPLING_WARM)
        status = windows_measure(parts + 1, &grid->windows, &replay, error);
    replay_free(&replay);
    repeat_inputs_free(&inputs);
    return status;
}

static int make_run(void *context, size_t index, size_t worker, Error *error)
{
    Sweep *sweep = context;
    size_t run = sweep->first + index * sweep->stride;
    bool shows = worker == 0 && sweep->options->progress;
    Ticker ticker = {shows ? show_within_run : NULL, .context = sweep};
    if (run_store_has(sweep->store, run))
        return 0;
    Metrics *parts = malloc(grid_parts(sweep->grid) * sizeof *parts);
    int status = parts ? simulate(sweep->grid, run, ticker, parts, error) : FAIL_MEMORY(error);
    if (status == 0)
        status = run_store_add(sweep->store, run, parts, error);
    free(parts);
    if (status < 0)
        return -1;
    size_t done = atomic_fetch_add(&sweep->done, 1) + 1;
    if (shows)
        sweep->options->progress(sweep->options->context, done, sweep->missing);
    return 0;
}

static bool lacks_a_run(const Sweep *sweep, size_t first, size_t stride)
{
    for (size_t run = first; run < sweep->grid->variants.runs; run += stride)
        if (!run_store_has(sweep->store, run))
            return true;
    return false;
}

static int fail_to_merge(const Sweep *sweep, Error *error)
{
    size_t runs = sweep->grid->variants.runs;
    size_t shards = (size_t)run_store_shard_count(sweep->store);
    size_t named = 0;
    error_write(error, "%zu of %zu runs are missing; ", sweep->missing, runs);
    for (size_t shard = 0; shard < MIN(shards, runs) && named <= MOST_SHARDS_NAMED; shard++) {
        if (!lacks_a_run(sweep, shard, shards))
            continue;
        if (named++ == MOST_SHARDS_NAMED)
            error_append(error, " and others");
        else
            error_append(error, "%s %zu/%zu", named > 1 ? "," : "finish --shard", shard + 1,
                         shards);
    }
    error_append(error, "%sleave out --merge to run them here", named ? ", or " : "");
    return -1;
}

int sweep_run(const Grid *grid, const SweepOptions *options, RunStore *store, SweepCount *count,
              Error *error)
{
    Shard shard = options->shard.count ? options->shard : (Shard){1, 1};
    Sweep sweep = {grid, options, store, (size_t)shard.number - 1, .stride = (size_t)shard.count};
    Error unused;
    *count = (SweepCount){0};
    for (size_t run = sweep.first; run < grid->variants.runs; run += sweep.stride, count->runs++)
        count->kept += run_store_has(store, run);
    sweep.missing = count->runs - count->kept;
    if (options->merges && sweep.missing)
        return fail_to_merge(&sweep, error);
    if (!sweep.missing || parallel_for(count->runs, options->threads, make_run, &sweep, error) == 0)
        return run_store_flush(store, error);
    run_store_flush(store, &unused);
    return -1;
}
