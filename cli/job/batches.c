#include "cli/job/batches.h"

#include <math.h>
#include <stdio.h>

#include "cli/job/job.h"
#include "jobs/client/staging.h"
#include "jobs/optimize/search.h"
#include "jobs/optimize/state.h"

/* So many runs in a row without a result point at the cluster or the class, not at the values. */
enum { MOST_FAILURES_IN_A_ROW = 20 };

Findings batches_findings(const Batches *batches)
{
    return (Findings){&batches->optimization, batches->folder, batches->budget,
                      .sensitivity.fit = NAN};
}

int batches_sum_inputs(const Batches *batches, int64_t *sum, Error *error)
{
    Staging staging = {0};
    int status = staging_add(&staging, "inputs", &batches->submission.files, NULL, error);
    *sum = staging.sum;
    staging_free(&staging);
    return status;
}

static int save(const Batches *batches, Error *error)
{
    return optimization_write(&batches->optimization, batches->state.text, error);
}

/* It leaves no batch open if the budget is spent, or no new values are left. */
static int choose_batch(Batches *batches, Error *error)
{
    Optimization *optimization = &batches->optimization;
    int64_t made = (int64_t)optimization->trials.count;
    int64_t size =
        MIN(made ? batches->batch_size : optimization->problem.design, batches->budget - made);
    return size < 1 || optimization_has_open_batch(optimization)
               ? 0
               : search_add_batch(&optimization->trials, (size_t)size, optimization->problem.seed,
                                  error);
}

typedef int (*TableStep)(Batches *batches, const SubmissionSettings *table, Error *error);

static int with_table(Batches *batches, TableStep step, Error *error)
{
    SubmissionSettings table = batches->submission;
    cJSON *rows = optimization_rows(&batches->optimization);
    table.rows = rows;
    int status = rows ? step(batches, &table, error) : FAIL_MEMORY(error);
    cJSON_Delete(rows);
    job_show_warnings(batches->link);
    return status;
}

static int check_scripts(Batches *batches, const SubmissionSettings *table, Error *error)
{
    Text scripts = {0};
    int status = submission_script(batches->link, table, &scripts, error);
    text_free(&scripts);
    return status;
}

int batches_rehearse(Batches *batches, Error *error)
{
    if (choose_batch(batches, error) < 0)
        return -1;
    return optimization_has_open_batch(&batches->optimization)
               ? with_table(batches, check_scripts, error)
               : 0;
}

/* A class may be mended as long as it has given no result and has no job that still might. */
static int note_commands(Batches *batches, int64_t commands, bool may_have_jobs, Error *error)
{
    Optimization *optimization = &batches->optimization;
    if (optimization->commands && commands != optimization->commands &&
        (may_have_jobs || trials_count_results(&optimization->trials)))
        return FAIL(error,
                    "the commands or the result of the class '%s' have changed since the last "
                    "batch; restore them and give the same command, or start anew under another "
                    "NAME",
                    optimization->problem.class);
    optimization->commands = commands;
    return 0;
}

/* A design that the cluster refuses leaves no state, which would hold the user to its mistake. */
static int announce(Batches *batches, const SubmissionSettings *table, Error *error)
{
    int64_t inputs;
    Prospect prospect;
    if (batches_sum_inputs(batches, &inputs, error) < 0)
        return -1;
    if (inputs != batches->optimization.problem.inputs)
        return FAIL(error, "an input file has changed since the last batch; restore it and give "
                           "the same command, or start anew under another NAME");
    if (submission_check(batches->link, table, &prospect, error) < 0 ||
        note_commands(batches, prospect.commands, false, error) < 0)
        return -1;
    batches->optimization.last_id = prospect.last_id;
    return save(batches, error);
}

/* For a batch that an earlier command announced, and may have submitted in part. */
static int check_class(Batches *batches, const SubmissionSettings *table, Error *error)
{
    Prospect prospect;
    return submission_check(batches->link, table, &prospect, error) < 0
               ? -1
               : note_commands(batches, prospect.commands, true, error);
}

static int note_submission(Batches *batches, const Runs *runs, Error *error)
{
    Optimization *optimization = &batches->optimization;
    optimization->submission = optimization_keep(optimization, runs->items->submission);
    return words_check(&optimization->texts, error) < 0 ? -1 : save(batches, error);
}

static int submit(Batches *batches, const SubmissionSettings *table, Error *error)
{
    Runs runs = {0};
    int status = submission_send(batches->link, table, &runs, error) < 0
                     ? -1
                     : note_submission(batches, &runs, error);
    runs_free(&runs);
    return status;
}

/* The last command may have ended between submitting and noting it. The cluster would know a second
 * try only if no option has changed since, and nobody has cancelled the jobs, so we look first. */
static int find_submission(Batches *batches, Error *error)
{
    Runs runs = {0};
    Error unknown;
    bool is_there =
        job_look(batches->link, "name", batches->submission.name, &runs, &unknown) == 0 &&
        optimization_is_submitted_as(&batches->optimization, &runs);
    int status =
        is_there ? note_submission(batches, &runs, error) : with_table(batches, check_class, error);
    runs_free(&runs);
    return status;
}

static int await_batch(Batches *batches, Error *error)
{
    Waiting waiting = {"submission", .value = batches->optimization.submission};
    Runs runs = {0};
    int status = job_look(batches->link, waiting.key, waiting.value, &runs, error);
    if (status == 0 && !runs.count)
        status =
            FAIL(error, "the history has none of the last batch's jobs; give the --classes and "
                        "--host that it was submitted with");
    bool done = status == 0 && submission_confirm(batches->link, &runs, error) == 0 &&
                job_wait(batches->link, waiting, &runs, error) == 0 &&
                optimization_take_endings(&batches->optimization, &runs, error) == 0 &&
                save(batches, error) == 0;
    runs_free(&runs);
    job_show_warnings(batches->link);
    return done ? 0 : -1;
}

static int report_batch(const Batches *batches, Error *error)
{
    const Trials *trials = &batches->optimization.trials;
    Findings findings = batches_findings(batches);
    Text line = {0};
    if (findings_write_runs(&findings, error) < 0)
        return -1;
    if (trials->items[trials->count - 1].batch == 1 &&
        (sensitivity_estimate(&findings.sensitivity, trials, error) < 0 ||
         findings_write_sensitivity(&findings, error) < 0))
        return -1;
    findings_add_progress(&line, &findings);
    fputs(text_string(&line), stderr);
    text_free(&line);
    return 0;
}

static int check_failures(const Batches *batches, Error *error)
{
    const Trials *trials = &batches->optimization.trials;
    const Trial *last = &trials->items[trials->count - 1];
    bool goes_on = (int64_t)trials->count < batches->budget;
    size_t failures = 0;
    while (failures < trials->count && isnan(trials->items[trials->count - 1 - failures].loss))
        failures++;
    if (failures < trials->count && (failures < MOST_FAILURES_IN_A_ROW || !goes_on))
        return 0;
    return FAIL(error,
                "the last %zu runs gave no result, such as %s (%s%s%s). They are in %s/" TRIALS_FILE
                ", and count against the budget. The same command goes on with other values",
                failures, trial_name(&batches->optimization, last).text, last->state,
                last->note ? ": " : "", last->note ? last->note : "", batches->folder);
}

static int finish_batch(Batches *batches, Error *error)
{
    return (batches->optimization.submission || with_table(batches, submit, error) == 0) &&
                   await_batch(batches, error) == 0 && report_batch(batches, error) == 0
               ? check_failures(batches, error)
               : -1;
}

int batches_run(Batches *batches, Error *error)
{
    const Optimization *optimization = &batches->optimization;
    if (optimization_has_open_batch(optimization) &&
        ((!optimization->submission && find_submission(batches, error) < 0) ||
         finish_batch(batches, error) < 0))
        return -1;
    while (choose_batch(batches, error) == 0) {
        if (!optimization_has_open_batch(optimization))
            return 0;
        if (with_table(batches, announce, error) < 0 || finish_batch(batches, error) < 0)
            break;
    }
    return -1;
}
