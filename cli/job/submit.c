/* fragsim job submit */
#include <stdio.h>

#include "base/os/path.h"
#include "cli/job/job.h"
#include "cli/terminal.h"
#include "jobs/client/submission.h"

typedef struct {
    JobSettings job;
    SubmissionSettings submission;
    bool is_dry, waits;
} Settings;

#define AT(member) offsetof(Settings, member)

static const Option options[] = {
    {"np", OPTION_INTEGER, AT(submission.np), "N", "ranks, or a multithreaded class's threads",
     .least = 1, .most = CORE_LIMIT},
    {"table", OPTION_TEXT, AT(submission.table), "FILE",
     .help = "a job for each row of this CSV file, as arrays; then no NAME is given"},
    {"name", OPTION_TEXT, AT(submission.name), "NAME",
     .help = "of the table (default: its file's)"},
    {"fresh", OPTION_FLAG, AT(submission.is_fresh),
     .help = "start from the beginning, although a job of this name left a checkpoint"},
    {"wait", OPTION_FLAG, AT(waits), .help = "wait for the jobs to end, and print their results"},
    {"dry-run", OPTION_FLAG, AT(is_dry), .help = "print the script alone, and submit nothing"},
    {0},
};

static int print_submitted(const Settings *settings, const Runs *runs, int64_t staged, Error *error)
{
    Text out = {0};
    if (settings->job.json || settings->waits)
        return job_print(runs, settings->job.json, error);
    if (settings->submission.table)
        text_format(&out, "Submitted the table %s: %zu job%s.\n", settings->submission.name,
                    runs->count, plural((int64_t)runs->count));
    else
        job_add_table(&out, runs);
    text_format(&out, "Staged %lld new or changed file%s.\n", (long long)staged, plural(staged));
    return print_and_free(&out, error);
}

static int check_endings(const Runs *runs, Error *error)
{
    size_t others = 0;
    EACH_RUN (run, runs)
        others += !run_is(run, STATE_COMPLETED);
    return others ? FAIL(error, "%zu of %zu job%s did not complete", others, runs->count,
                         plural((int64_t)runs->count))
                  : 0;
}

/* The submission is confirmed last, so that if anything before fails, the same command finds it. */
static int submit(Link *link, const Settings *settings, Runs *runs, Error *error)
{
    char id[64];
    int64_t staged = submission_send(link, &settings->submission, runs, error);
    job_show_warnings(link);
    if (staged < 0)
        return -1;
    snprintf(id, sizeof id, "%s", runs->items->submission);
    if (settings->waits && job_wait(link, (Waiting){"submission", .value = id}, runs, error) < 0)
        return -1;
    if (print_submitted(settings, runs, staged, error) < 0)
        return -1;
    if (runs->count && submission_confirm(link, runs, error) < 0)
        warn("the jobs are submitted, but the cluster has not heard that you know, so the same "
             "command would show them once more: %s",
             error->text);
    return settings->waits ? check_endings(runs, error) : 0;
}

static int work(Link *link, void *given, const StringList *operands, Error *error)
{
    const Settings *settings = given;
    Runs runs = {0};
    Text scripts = {0};
    (void)operands;
    int status = settings->is_dry ? submission_script(link, &settings->submission, &scripts, error)
                                  : submit(link, settings, &runs, error);
    if (status == 0 && settings->is_dry)
        status = print_and_free(&scripts, error);
    text_free(&scripts);
    runs_free(&runs);
    return status;
}

static int check_call(const Settings *settings, const StringList *operands, Error *error)
{
    const SubmissionSettings *submission = &settings->submission;
    if (!submission->table && operands->count < 2)
        return FAIL(error, "job submit needs a NAME after the class, or --table FILE");
    if (!submission->table && !submission->np)
        return FAIL(error, "job submit needs --np, the number of ranks");
    if (!submission->table && submission->name)
        return FAIL(error, "--name has a meaning only with --table");
    if (settings->is_dry && (settings->waits || settings->job.json))
        return FAIL(error, "--dry-run prints only the script, so --%s has no meaning with it",
                    settings->waits ? "wait" : "json");
    return job_check_overrides(submission, error);
}

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    Settings settings = *(Settings *)given;
    SubmissionSettings *submission = &settings.submission;
    Span stem = path_stem(submission->table ? submission->table : "");
    size_t first_file = submission->table ? 1 : 2;
    Path name;
    if (check_call(&settings, operands, error) < 0 ||
        path_format(&name, error, "%.*s", (int)stem.size, stem.at) < 0)
        return EXIT_WRONG_CALL;
    submission->class = operands->items[0];
    if (!submission->name)
        submission->name = submission->table ? name.text : operands->items[1];
    submission->files =
        (StringList){operands->items + first_file, .count = operands->count - first_file};
    return job_perform(work, &settings, operands, error);
}

const Command command_job_submit = {
    .name = "job submit",
    .operands = "CLASS NAME [FILE]...",
    .most_operands = SIZE_MAX,
    .summary = "Stage a job's files, and submit it on the width that its class chooses",
    .details =
        "The first FILE is the main input, in which the class's 'include' pattern finds more. "
        "A table's columns are name, np, files (parted by |) and any others, which become "
        "macros; the FILEs go to every row's job. If the command is cut short, give it again: "
        "no job is submitted twice.",
    .examples =
        "  fragsim job submit grid wing --np 512 --classes examples/classes.yaml --dry-run\n"
        "  fragsim job submit fit --table examples/runs.csv --classes examples/classes.yaml "
        "--dry-run\n",
    .settings_size = sizeof(Settings),
    .groups = {{options, 0},
               {job_override_options, AT(submission)},
               {job_json_option, 0},
               {link_options, 0}},
    .run = run_command,
};
