#include "jobs/history/history_folder.h"

#include <math.h>
#include <string.h>

#include "base/folders/folder.h"
#include "base/os/path.h"

/* A row of a job table. */
typedef struct {
    const char *job_id, *app, *user, *name, *class, *state, *resources;
    Time submit, wait, runtime, estimate;
    int64_t cores, nodes;
    double mpi_fraction, io_fraction;
    int64_t threads, ranks;
} JobRow;

static const Field job_fields[] = {
    FIELD(JobRow, job_id, FIELD_TEXT, NULL),      FIELD(JobRow, submit, FIELD_TIME, NULL),
    FIELD(JobRow, cores, FIELD_COUNT, NULL),      FIELD(JobRow, runtime, FIELD_TIME, NULL),
    FIELD(JobRow, estimate, FIELD_TIME, NULL),    FIELD(JobRow, app, FIELD_TEXT, NULL),
    FIELD(JobRow, wait, FIELD_TIME, NULL),        FIELD(JobRow, nodes, FIELD_COUNT, NULL),
    FIELD(JobRow, user, FIELD_TEXT, NULL),        FIELD(JobRow, name, FIELD_TEXT, NULL),
    FIELD(JobRow, class, FIELD_TEXT, NULL),       FIELD(JobRow, state, FIELD_TEXT, NULL),
    FIELD(JobRow, resources, FIELD_TEXT, NULL),   FIELD(JobRow, mpi_fraction, FIELD_REAL, NULL),
    FIELD(JobRow, io_fraction, FIELD_REAL, NULL), FIELD(JobRow, threads, FIELD_COUNT, NULL),
    FIELD(JobRow, ranks, FIELD_COUNT, NULL),      {0},
};

static const Field profile_fields[] = {
    FIELD(Run, app, FIELD_TEXT, NULL),
    {"ranks", NULL, FIELD_COUNT, offsetof(Run, np)},
    FIELD(Run, cores_per_node, FIELD_COUNT, NULL),
    FIELD(Run, nodes, FIELD_COUNT, NULL),
    {"seconds", NULL, FIELD_TIME, offsetof(Run, program_time)},
    FIELD(Run, class, FIELD_TEXT, NULL),
    FIELD(Run, placement, FIELD_TEXT, NULL),
    FIELD(Run, threads, FIELD_COUNT, NULL),
    {0},
};

static Output *begin_table(Folder *folder, const char *name, const Field *fields, Error *error)
{
    Output *output = folder_add(folder, name, error);
    if (output) {
        fields_add_keys(output_text(output), fields, "");
        fields_end_row(output_text(output));
    }
    return output;
}

static int add_row(Output *output, const Field *fields, const void *record, Error *error)
{
    fields_add_cells(output_text(output), fields, record);
    fields_end_row(output_text(output));
    return output_drain(output, error);
}

static int write_sums(Folder *folder, const JobHistory *history, Error *error)
{
    Output *summary = folder_add(folder, "summary.csv", error);
    Output *predictions = summary ? folder_add(folder, "predictions.csv", error) : NULL;
    if (predictions)
        job_history_add_csv(history, output_text(summary), output_text(predictions));
    return predictions ? 0 : -1;
}

static const char *app_of(const Run *run)
{
    return run->app ? run->app : run->class;
}

static const Prediction *row_of(const JobHistory *history, const Run *run)
{
    for (size_t i = 0; i < history->prediction_count; i++) {
        const Prediction *row = &history->predictions[i];
        if (row->np == run->np && row->threads == run->threads && row->nodes == run->nodes &&
            row->cores_per_node == run->cores_per_node && strcmp(row->class, run->class) == 0)
            return row;
    }
    return NULL;
}

/* A workload has each job at N nodes: the time that it took, times the speed-up that the site has
 * measured for its width, or else the profile's. Staging is not sped up. */
static void narrow(JobRow *row, const JobHistory *history, const Run *run)
{
    const Prediction *known = run->nodes > run->base_nodes ? row_of(history, run) : NULL;
    double speedup = known && known->speedup > 0 ? known->speedup : run->speedup;
    Time program = run->program_time == TIME_NONE ? run->runtime : run->program_time;
    if (speedup > 0)
        row->runtime += llround(fmin((double)program * (speedup - 1), (double)TIME_LIMIT));
    row->cores = run->np;
    row->nodes = run->base_nodes;
    row->estimate = run->estimate;
}

static int write_jobs(Folder *folder, const JobHistory *history, const Runs *runs, bool at_base,
                      Error *error)
{
    Output *output = begin_table(folder, at_base ? "workload.csv" : "jobs.csv", job_fields, error);
    if (!output)
        return -1;
    EACH_RUN (run, runs) {
        if (run->runtime <= 0 || run->submit == TIME_NONE || run->start == TIME_NONE)
            continue;
        JobRow row = {run->job_id ? run->job_id : run->name,
                      app_of(run),
                      run->user,
                      run->name,
                      run->class,
                      run->state,
                      run->resources,
                      run->submit,
                      MAX(run->start - run->submit, 0),
                      run->runtime,
                      run->time_limit,
                      run_charged_cores(run),
                      run->nodes,
                      run->mpi_fraction,
                      run->io_fraction,
                      run_ranks(run).threads,
                      run_ranks(run).count};
        if (at_base)
            narrow(&row, history, run);
        if (add_row(output, job_fields, &row, error) < 0)
            return -1;
    }
    return 0;
}

/* A curve with no run on N nodes would make the whole file unreadable. */
static int write_profile(Folder *folder, const JobHistory *history, const Runs *runs, Error *error)
{
    Output *output = begin_table(folder, "profile.csv", profile_fields, error);
    if (!output)
        return -1;
    EACH_RUN (run, runs) {
        const Prediction *known = run_is_timing(run) ? row_of(history, run) : NULL;
        Run timed = *run;
        timed.app = app_of(run);
        timed.np = run_ranks(run).count;
        if (known && known->speedup > 0 && add_row(output, profile_fields, &timed, error) < 0)
            return -1;
    }
    return 0;
}

int history_write_folder(const JobHistory *history, const Runs *runs, const char *root,
                         const char *path, bool force, Error *error)
{
    cJSON *manifest = manifest_create("job history", span_of(root));
    if (!manifest || !json_put_text(manifest_options(manifest), "root", root)) {
        cJSON_Delete(manifest);
        return FAIL_MEMORY(error);
    }
    Folder *folder = folder_create(path, manifest, force, error);
    bool done = folder && write_sums(folder, history, error) == 0 &&
                write_jobs(folder, history, runs, false, error) == 0 &&
                write_jobs(folder, history, runs, true, error) == 0 &&
                write_profile(folder, history, runs, error) == 0 &&
                folder_commit(folder, error) == 0;
    folder_destroy(folder);
    return done ? 0 : -1;
}
