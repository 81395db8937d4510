#include "study/sweep/shard_survey.h"

#include <stdlib.h>

#include "base/os/path.h"
#include "study/sweep/folder.h"

static int count_missing(ShardSurvey *survey, const RunStore *store, Error *error)
{
    if (!survey->count)
        survey->count = run_store_shard_count(store);
    if (!survey->count)
        survey->count = MIN(survey->usual, (int64_t)survey->runs);
    survey->count = MIN(survey->count, survey->most);
    if (!(survey->unfinished = calloc((size_t)survey->count, sizeof(bool))))
        return FAIL_MEMORY(error);
    for (size_t run = 0; run < survey->runs; run++)
        if (!run_store_has(store, run)) {
            survey->missing++;
            survey->unfinished[run % (size_t)survey->count] = true;
        }
    return 0;
}

/* As a shard that no split has, it reads every other file and locks none of them. */
static int read_runs(ShardSurvey *survey, size_t parts, const char *path, uint32_t fingerprint,
                     Error *error)
{
    Path own;
    if (path_format(&own, error, "%s/" WORK_FOLDER "/shard-0-of--1.runs", path) < 0)
        return -1;
    RunStore *store = run_store_open(path, (Shard){0, -1}, survey->runs, parts, fingerprint, error);
    int status = store ? count_missing(survey, store, error) : -1;
    run_store_close(store);
    path_remove(own.text);
    return status;
}

int shard_survey(ShardSurvey *survey, const Study *study, const char *path, bool force,
                 Error *error)
{
    Grid grid;
    uint32_t fingerprint = 0;
    Folder *folder = grid_init(&grid, study, error) < 0
                         ? NULL
                         : sweep_open_folder(study, path, force, &fingerprint, error);
    survey->runs = grid.variants.runs;
    int status = folder ? read_runs(survey, grid_parts(&grid), path, fingerprint, error) : -1;
    folder_destroy(folder);
    grid_free(&grid);
    return status;
}
