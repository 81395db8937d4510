/* fragsim job optimize */
#include <string.h>
#include <unistd.h>

#include "base/folders/folder_lock.h"
#include "cli/job/batches.h"
#include "cli/job/job.h"
#include "cli/terminal.h"
#include "jobs/home.h"
#include "jobs/optimize/search.h"
#include "jobs/optimize/state.h"

enum { DESIGN_PER_PARAMETER = 10, BATCH_LIMIT = 100, NAME_SIZE_LIMIT = 190 };

typedef struct {
    JobSettings job;
    SubmissionSettings submission;
    Problem problem;
    StringList ranges;
    int64_t budget, batch_size;
    const char *out;
    bool is_dry;
    Space space;
} Settings;

#define AT(member) offsetof(Settings, member)

static const Option options[] = {
    {"param", OPTION_LIST, AT(ranges), "NAME=LOW:HIGH",
     .help = "a macro of the class and its range; add :int for whole numbers, and :log for a "
             "logarithmic scale"},
    {"budget", OPTION_INTEGER, AT(budget), "N", "the number of runs in all, failed ones included",
     .least = 1, .most = BUDGET_LIMIT},
    {"np", OPTION_INTEGER, AT(problem.np), "N",
     "each run's ranks, or a multithreaded class's threads", .least = 1, .most = CORE_LIMIT},
    {"target", OPTION_CHOICE, AT(problem.target), "KEY", "what is minimised", "result",
     .choices = target_name},
    {"maximize", OPTION_FLAG, AT(problem.maximizes), .help = "seek the highest value instead"},
    {"design", OPTION_INTEGER, AT(problem.design), "N",
     "the runs of the first batch, which fill the space (default: 10 for each parameter)",
     .least = 1, .most = BUDGET_LIMIT},
    {"batch", OPTION_INTEGER, AT(batch_size), "N", "the runs of each later batch", "10", .least = 1,
     .most = BATCH_LIMIT},
    {"seed", OPTION_INTEGER, AT(problem.seed), "N", "of the design and the search", "1", .least = 1,
     .most = INT32_MAX},
    {"out", OPTION_TEXT, AT(out), "DIR",
     .help = "where its state and tables go (default: results/ and the NAME)"},
    {"dry-run", OPTION_FLAG, AT(is_dry),
     .help = "print the next batch's values, and submit nothing"},
    {0},
};

static int read_state(Batches *batches, Error *error)
{
    const char *const tables[] = {TRIALS_FILE, SENSITIVITY_FILE};
    Path path;
    if (path_exists(batches->state.text))
        return optimization_read(&batches->optimization, batches->state.text, error);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (path_format(&path, error, "%s/%s", batches->folder, tables[i]) < 0)
            return -1;
        if (path_exists(path.text))
            return FAIL_AT(error, path.text, 0,
                           "belongs to no optimisation, and would be replaced; give another --out");
    }
    return 0;
}

static int print_findings(const Settings *settings, const Findings *findings, Error *error)
{
    Text out = {0};
    if (settings->job.json)
        json_add_and_delete(&out, findings_json(findings));
    else if (settings->is_dry)
        findings_add_plan(&out, findings);
    else
        findings_add_answer(&out, findings);
    return print_and_free(&out, error);
}

static int rehearse(Batches *batches, const Settings *settings, Error *error)
{
    Findings findings = batches_findings(batches);
    return read_state(batches, error) < 0 || batches_rehearse(batches, error) < 0
               ? -1
               : print_findings(settings, &findings, error);
}

static int conclude(const Batches *batches, const Settings *settings, Error *error)
{
    const Trials *trials = &batches->optimization.trials;
    Findings findings = batches_findings(batches);
    if (sensitivity_estimate(&findings.sensitivity, trials, error) < 0 ||
        findings_write_runs(&findings, error) < 0 ||
        findings_write_sensitivity(&findings, error) < 0)
        return -1;
    return trials_best(trials)
               ? print_findings(settings, &findings, error)
               : FAIL(error, "no run gave a result; %s/" TRIALS_FILE " says why", batches->folder);
}

static int occupy(FolderLock *lock, const char *folder, Error *error)
{
    if (path_make_folders(folder, error) < 0)
        return -1;
    bool is_taken = !folder_lock_take_turn(lock, folder) || folder_lock_is_occupied(lock);
    if (!is_taken)
        folder_lock_occupy(lock);
    folder_lock_end_turn(lock);
    return is_taken ? FAIL_AT(error, folder, 0, "another command is at work in this folder") : 0;
}

static int optimize(Batches *batches, const Settings *settings, Error *error)
{
    FolderLock lock = {0};
    bool was_there = path_exists(batches->folder);
    bool is_ours = occupy(&lock, batches->folder, error) == 0;
    bool done = is_ours && read_state(batches, error) == 0 && batches_run(batches, error) == 0 &&
                conclude(batches, settings, error) == 0;
    if (is_ours && !was_there)
        rmdir(batches->folder); /* only if it is empty */
    folder_lock_close(&lock);
    return done ? 0 : -1;
}

static int work(Link *link, void *given, const StringList *operands, Error *error)
{
    const Settings *settings = given;
    Batches batches = {link,
                       settings->submission,
                       {settings->problem, .trials.space = settings->space},
                       settings->out,
                       .budget = settings->budget,
                       .batch_size = settings->batch_size};
    (void)operands;
    bool done = path_format(&batches.state, error, "%s/" OPTIMIZATION_FILE, settings->out) == 0 &&
                batches_sum_inputs(&batches, &batches.optimization.problem.inputs, error) == 0 &&
                (settings->is_dry ? rehearse : optimize)(&batches, settings, error) == 0;
    optimization_free(&batches.optimization);
    return done ? 0 : -1;
}

static int read_ranges(Settings *settings, Error *error)
{
    Error why;
    for (size_t i = 0; i < settings->ranges.count; i++)
        if (space_add(&settings->space, settings->ranges.items[i], &why) < 0)
            return FAIL(error, "--param %s: %s",
                        span_excerpt(span_of(settings->ranges.items[i])).text, why.text);
    return settings->ranges.count ? 0 : FAIL(error, "job optimize needs a --param NAME=LOW:HIGH");
}

static int settle_sizes(Settings *settings, Error *error)
{
    Problem *problem = &settings->problem;
    int64_t least = (int64_t)search_least_results(&settings->space);
    if (!problem->np || !settings->budget)
        return FAIL(error, "job optimize needs %s",
                    problem->np ? "--budget, the number of runs" : "--np, the number of ranks");
    if (!problem->design)
        problem->design = DESIGN_PER_PARAMETER * (int64_t)settings->space.count;
    if (problem->design < least)
        return FAIL(error,
                    "--design is %lld; it needs at least %lld runs, 2 more than the parameters",
                    (long long)problem->design, (long long)least);
    if (settings->budget < problem->design)
        return FAIL(
            error,
            "the budget of %lld runs is smaller than the design of %lld; raise --budget, or "
            "lower --design",
            (long long)settings->budget, (long long)problem->design);
    return 0;
}

static int take_operands(Settings *settings, const StringList *operands, Error *error)
{
    SubmissionSettings *submission = &settings->submission;
    if (operands->count < 2)
        return FAIL(error, "job optimize needs a NAME after the class");
    settings->problem.class = submission->class = operands->items[0];
    settings->problem.name = submission->name = submission->table = operands->items[1];
    submission->files = (StringList){operands->items + 2, .count = operands->count - 2};
    submission->is_fresh = true;
    if (strlen(submission->name) > NAME_SIZE_LIMIT)
        return FAIL(error, "the name has more than %d characters", NAME_SIZE_LIMIT);
    return check_job_name("the name", submission->name, error);
}

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    Settings settings = *(Settings *)given;
    Path out;
    if (take_operands(&settings, operands, error) < 0 || read_ranges(&settings, error) < 0 ||
        settle_sizes(&settings, error) < 0 ||
        job_check_overrides(&settings.submission, error) < 0 ||
        path_format(&out, error, "results/%s", settings.problem.name) < 0)
        return EXIT_WRONG_CALL;
    settings.out = settings.out ? settings.out : out.text;
    return job_perform(work, &settings, operands, error);
}

const Command command_job_optimize = {
    .name = "job optimize",
    .operands = "CLASS NAME [FILE]...",
    .most_operands = SIZE_MAX,
    .summary = "Search for the values of a class's parameters that give the lowest result",
    .details = "It runs a design that fills the space, ranks the parameters by sensitivity, and "
               "then runs batches until the budget is spent. The FILEs go to every run. If the "
               "command is cut short, give it again: no run is lost or submitted twice.",
    .examples = "  fragsim job optimize wing drag examples/optimize/drag.awk --np 1 --budget 150 "
                "--param angle=-5:15 --param flap=0:40 --param sweep=0:45 --param paint=1:9:int "
                "--classes examples/optimize/classes.yaml --dry-run\n",
    .settings_size = sizeof(Settings),
    .groups = {{options, 0},
               {job_override_options, AT(submission)},
               {job_json_option, 0},
               {link_options, 0}},
    .run = run_command,
};
