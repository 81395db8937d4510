#include "jobs/script/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "batch/systems.h"
#include "jobs/classes/class_profile.h"
#include "jobs/width.h"

void plan_free(Plan *plan)
{
    runs_free(&plan->runs);
    free(plan->census.rows);
    text_free(&plan->warnings);
}

int run_macros_init(RunMacros *known, const JobClass *class, const Run *run, Error *error)
{
    Macro *items = known->macros.items;
    macros_init(&known->macros);
    snprintf(known->np, sizeof known->np, "%lld",
             class->multithreaded ? (long long)run->np : run_ranks(run).count);
    items[MACRO_USER].value = run->user;
    items[MACRO_JOB].value = run->name;
    items[MACRO_NP].value = known->np;
    items[MACRO_FOLDER].value = run->folder;
    known->parameters = run->parameters ? cJSON_Parse(run->parameters) : NULL;
    JSON_EACH (parameter, known->parameters) {
        if (!parameter->string || !cJSON_IsString(parameter))
            return FAIL(error, "a job's parameters are damaged");
        if (macros_add_parameter(&known->macros, parameter->string, error) < 0)
            return -1;
        items[known->macros.count - 1].value = parameter->valuestring;
    }
    return 0;
}

static bool class_uses(const JobClass *class, const Macros *macros, const Macro *macro)
{
    const char *codes[] = {class->stage_in, class->command, class->stage_out};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (codes[i] && macros_code_uses(codes[i], macros, macro))
            return true;
    return false;
}

int plan_check_parameters(const Plan *plan, Error *error)
{
    RunMacros known;
    int status = run_macros_init(&known, plan->class, plan->runs.items, error);
    for (size_t i = OWN_MACROS; status == 0 && i < known.macros.count; i++) {
        const Macro *macro = &known.macros.items[i];
        if (!class_uses(plan->class, &known.macros, macro))
            status =
                FAIL_AT(error, plan->file->path, class_line(plan->file, plan->class, "command"),
                        "unknown parameter '%s': the commands of the class '%s' have neither "
                        "%%%s nor $%s",
                        macro->name, plan->class->name, macro->name, macro->variable);
    }
    cJSON_Delete(known.parameters);
    return status;
}

/* The simulator gives every job whole nodes; only a small one that is never widened shares. */
bool plan_is_exclusive(const Plan *plan, const Run *run)
{
    return plan->class->exclusive || replay_fragments(&plan->settings) ||
           run->np >= run->cores_per_node;
}

int plan_licences(const Plan *plan, const Run *run, LicenceRequest *licences, Error *error)
{
    const StringList *names = &plan->class->resources;
    int taken = 0;
    for (size_t i = 0; i < names->count; i++) {
        int64_t count = class_licences(plan->file, names->items[i], run->np, error);
        if (count < 0)
            return -1;
        if (count)
            licences[taken++] = (LicenceRequest){
                names->items[i], count, class_licence_is_node_locked(plan->file, names->items[i])};
    }
    return taken;
}

/* PBS would take a job that no nodes can serve, and let it wait. */
static int check_licensed_nodes(Plan *plan, const Run *run, const LicenceRequest *licences,
                                size_t count, Error *error)
{
    int64_t nodes = census_nodes_with(&plan->census, licences, count);
    if (!plan->census.size)
        return 0;
    plan->licensed_nodes = MIN(plan->licensed_nodes, nodes);
    if (nodes >= run->base_nodes)
        return 0;
    error_write(error, "the job needs %lld node%s with", (long long)run->base_nodes,
                plural(run->base_nodes));
    for (size_t i = 0, named = 0; i < count; i++)
        if (licences[i].is_node_locked)
            error_append(error, "%s %lld of the licence %s", named++ ? " and" : "",
                         (long long)licences[i].count, licences[i].name);
    error_append(error, ", but the partition has %lld; it would wait for ever", (long long)nodes);
    return -1;
}

static int note_licences(Plan *plan, Run *run, Error *error)
{
    Text names = {0};
    LicenceRequest *licences = calloc(plan->class->resources.count + 1, sizeof *licences);
    int count = licences ? plan_licences(plan, run, licences, error) : FAIL_MEMORY(error);
    for (int i = 0; i < count; i++)
        text_format(&names, "%s%s", i ? "+" : "", licences[i].name);
    run->resources = names.size ? runs_keep(&plan->runs, text_span(&names)) : NULL;
    text_free(&names);
    if (count > 0)
        count = check_licensed_nodes(plan, run, licences, (size_t)count, error);
    free(licences);
    return count < 0 ? -1 : 0;
}

static int name_file(Plan *plan, const RunMacros *known, const char *key, const char *template,
                     const char **file, Error *error)
{
    Text name = {0};
    int status =
        macros_expand_name(&name, template ? template : OUTPUT_FILE, &known->macros, error);
    const char *folder = known->macros.items[MACRO_FOLDER].value;
    const char *inside = text_string(&name);
    if (strncmp(inside, folder, strlen(folder)) == 0 && inside[strlen(folder)] == '/')
        inside += strlen(folder) + 1;
    if (status == 0 && !path_stays_inside(inside))
        status = FAIL(error, "the file '%s' is outside the job's folder",
                      span_excerpt(span_of(inside)).text);
    *file = runs_keep(&plan->runs, span_of(inside));
    text_free(&name);
    return status < 0 ? FAIL_HERE(error, plan->file->path, class_line(plan->file, plan->class, key))
                      : 0;
}

/* The run keeps these, so that it can be read whatever becomes of its class. */
static int note_outputs(Plan *plan, Run *run, Error *error)
{
    const JobClass *class = plan->class;
    RunMacros known;
    run->step_pattern = class->progress.step;
    run->error_pattern = class->progress.error;
    run->result_pattern = class->result.value;
    bool done =
        run_macros_init(&known, class, run, error) == 0 &&
        name_file(plan, &known, "progress", class->progress.file, &run->progress_file, error) ==
            0 &&
        name_file(plan, &known, "result", class->result.file, &run->result_file, error) == 0;
    cJSON_Delete(known.parameters);
    return done ? 0 : -1;
}

static int check_size(const Plan *plan, const Run *run, Error *error)
{
    const BatchLimits *limits = &plan->limits;
    int64_t most = MIN(limits->nodes, limits->most_nodes);
    int64_t cores = plan->settings.cores_per_node;
    if (plan->class->multithreaded && run->np > cores)
        return FAIL(error, "a multithreaded job has one node of %lld cores, so np cannot be %lld",
                    (long long)cores, (long long)run->np);
    if (run->base_nodes > MIN(most, NODE_LIMIT))
        return FAIL(
            error,
            "np %lld needs %lld nodes of %lld cores, but a job can have at most %lld in the "
            "partition; it would wait for ever",
            (long long)run_ranks(run).count, (long long)run->base_nodes, (long long)cores,
            (long long)MIN(most, NODE_LIMIT));
    if (cores > limits->cpus)
        return FAIL_AT(error, plan->file->path,
                       class_line(plan->file, plan->class, "cores_per_node"),
                       "cores_per_node is %lld, but the partition's nodes have %lld CPUs",
                       (long long)cores, (long long)limits->cpus);
    return 0;
}

static int describe(Plan *plan, Run *run, Error *error)
{
    const JobClass *class = plan->class;
    Time time = plan->submission.time ? plan->submission.time : class->time;
    int64_t threads = MAX(class->threads_per_rank, 1);
    Path folder;
    if (check_job_name("the job's name", run->name, error) < 0 ||
        path_format(&folder, error, "%s/%s", plan->home->folder.text, run->name) < 0)
        return -1;
    if (run->np < 1 || run->np > CORE_LIMIT / threads || time < 0 || time > LONGEST_JOB)
        return FAIL(error, "np must be from 1 to %lld, and the time at most 366 days",
                    (long long)(CORE_LIMIT / threads));
    run->folder = runs_keep(&plan->runs, span_of(folder.text));
    run->table = plan->submission.table;
    run->class = class->name;
    run->user = plan->home->user;
    run->app = class->app;
    run->system = plan->system->name;
    run->state = STATE_SUBMITTING;
    run->fragment = mode_name((size_t)plan->settings.fragment);
    run->cores_per_node = plan->settings.cores_per_node;
    run->base_nodes = ranks_nodes_needed((Ranks){(int32_t)run->np, (int32_t)threads},
                                         (int32_t)run->cores_per_node);
    run->np *= threads;
    run->threads = class->multithreaded ? run->np : threads;
    run->is_exclusive = plan_is_exclusive(plan, run);
    run->estimate = time ? time : TIME_NONE;
    run->is_confirmed = run->is_cancelled = run->checkpoints = run->restarts = 0;
    if (check_size(plan, run, error) < 0 || note_licences(plan, run, error) < 0)
        return -1;
    return note_outputs(plan, run, error);
}

static int check_width(const Plan *plan, const Run *run, Error *error)
{
    const BatchLimits *limits = &plan->limits;
    Text times = {0};
    if (run->most_nodes < limits->least_nodes)
        return FAIL(
            error,
            "the job has %lld node%s, but the partition takes only jobs of %lld or more; it "
            "would wait for ever",
            (long long)run->most_nodes, plural(run->most_nodes), (long long)limits->least_nodes);
    if (run->time_limit <= limits->time)
        return 0;
    text_add_duration(&times, (double)run->time_limit / SECOND);
    text_add(&times, ", but the partition allows ");
    text_add_duration(&times, (double)limits->time / SECOND);
    error_write(error,
                "the job's time limit is %s; it would wait for ever, so give a shorter --time",
                text_string(&times));
    text_free(&times);
    return -1;
}

/* The first of the class's; NULL if it has none. */
static const char *node_locked_licence(const Plan *plan)
{
    const StringList *names = &plan->class->resources;
    for (size_t i = 0; i < names->count; i++)
        if (class_licence_is_node_locked(plan->file, names->items[i]))
            return names->items[i];
    return NULL;
}

static int ask_licences(Plan *plan, Error *error)
{
    const char *name = node_locked_licence(plan);
    bool has_answered = plan->limits.cpus != INT64_MAX;
    plan->licensed_nodes = INT64_MAX;
    plan->census.names = plan->class->resources;
    if (name && !plan->system->count_licences)
        return FAIL_AT(error, plan->file->path, class_line(plan->file, plan->class, "resources"),
                       "%s is node-locked, and a job on TORQUE cannot ask for a count on each "
                       "node; ask for a node property in the class's options",
                       name);
    return name && has_answered ? plan->system->count_licences(&plan->target, &plan->census, error)
                                : 0;
}

/* A dry run asks only where the answer could change the script, and can mostly do without. */
static int ask_limits(Plan *plan, Error *error)
{
    ReplaySettings *settings = &plan->settings;
    bool asks = !plan->submission.is_dry ||
                (replay_fragments(settings) && (!settings->nodes || node_locked_licence(plan)));
    plan->limits = BATCH_UNLIMITED;
    if (asks && plan->system->limits(&plan->target, &plan->limits, error) < 0) {
        plan->limits = BATCH_UNLIMITED;
        if (!plan->submission.is_dry)
            return -1;
        if (!settings->nodes && width_needs_size(settings, plan->system->takes_ranges)) {
            error_append(error, "; the width depends on the machine's size, which 'nodes:' in the "
                                "class file can give");
            return -1;
        }
    }
    if (settings->nodes)
        plan->limits.nodes = MIN(plan->limits.nodes, settings->nodes);
    else if (plan->limits.nodes <= NODE_LIMIT)
        settings->nodes = plan->limits.nodes;
    return 0;
}

/* A job that is over its quota is not refused but waits for ever, so widening stops there. The
 * minutes are those on N nodes, which all runs share and widening never lengthens. A job that is
 * over it on N nodes is left to the batch system, whose word on that is final. */
static int64_t widest_allowed(Plan *plan)
{
    const BatchLimits *limits = &plan->limits;
    int64_t most = MIN(MIN(limits->nodes, limits->most_nodes), plan->licensed_nodes);
    bool has_answered = limits->cpus != INT64_MAX;
    BatchQuota quota;
    Error why;
    if (!replay_fragments(&plan->settings) || !has_answered)
        return most;
    if (plan->system->quota(&plan->target, &quota, &why) == 0)
        return MIN(most,
                   batch_quota_nodes(&quota, limits->cpus, MAX(plan->runs.items->estimate, 0)));
    text_format(&plan->warnings,
                "the width may be over a limit of your QOS or account, which cannot be read: %s\n",
                why.text);
    return most;
}

static int choose_widths(Plan *plan, Error *error)
{
    ClassProfile profile = {0};
    BatchJobs queue = {0};
    bool takes_ranges = plan->system->takes_ranges;
    bool looks = width_needs_queue(&plan->settings, takes_ranges);
    WidthQuestion question = {plan->settings,
                              widest_allowed(plan),
                              takes_ranges,
                              looks ? &queue : NULL,
                              plan->class->app ? &profile.profile : NULL,
                              plan->class->app};
    bool done = (!plan->class->app || class_profile_read(&profile, plan->file, plan->class,
                                                         plan->submission.profiles, error) == 0) &&
                (!looks || plan->system->list_queue(&plan->target, &queue, error) == 0) &&
                width_choose(&question, &plan->runs, error) == 0;
    if (done && plan->class->app)
        class_profile_apply(&profile, plan->class, &plan->runs, &plan->warnings);
    if (done && question.takes_ranges && mode_at((size_t)plan->settings.fragment) == &mode_idle)
        text_add(&plan->warnings, "Slurm runs idle as a node range, which may lose where simulated "
                                  "idle gains; simulate and use the mode range\n");
    class_profile_free(&profile);
    free(queue.items);
    return done ? 0 : -1;
}

static int take_submission(Plan *plan, Error *error)
{
    const Submission *submission = &plan->submission;
    const JobClass *class = plan->class = class_file_find(plan->file, submission->class, error);
    if (!class)
        return -1;
    plan->system = batch_system_at((size_t)plan->file->system);
    plan->settings = class->replay;
    plan->target =
        (BatchTarget){submission->partition ? submission->partition : class->partition,
                      submission->account ? submission->account : class->account, class->options};
    if (submission->fragment &&
        option_set(&replay_options[REPLAY_OPTION(fragment)], &plan->settings, submission->fragment,
                   "--fragment", error) < 0)
        return -1;
    if (replay_fragments(&plan->settings) && (!class->app || class->multithreaded))
        return FAIL(error, "--fragment needs a class that names an app and is not multithreaded");
    if (check_plain_word("--partition", plan->target.partition, error) < 0 ||
        check_plain_word("--account", plan->target.account, error) < 0 ||
        (submission->table && check_job_name("the table's name", submission->table, error) < 0))
        return -1;
    JSON_EACH (wanted, submission->runs) {
        Run *run = runs_add(&plan->runs);
        double np = json_number(wanted, "np");
        if (!run)
            return FAIL_MEMORY(error);
        run->name = json_text(wanted, "name");
        run->row = submission->table ? (int64_t)plan->runs.count : COUNT_NONE;
        run->np = np >= 1 && np <= CORE_LIMIT ? (int64_t)np : 0;
        run->parameters = cJSON_GetStringValue(cJSON_GetObjectItem(wanted, "parameters"));
    }
    return plan->runs.count ? 0 : FAIL(error, "there is no job to submit");
}

static int fail_for(const Plan *plan, const Run *run, Error *error)
{
    if (plan->submission.table)
        error_append(error, " (in the table's job '%s')", span_excerpt(span_of(run->name)).text);
    return -1;
}

int plan_make(Plan *plan, int64_t seed, Error *error)
{
    if (take_submission(plan, error) < 0 || ask_limits(plan, error) < 0 ||
        ask_licences(plan, error) < 0)
        return -1;
    plan->settings.seed = seed;
    EACH_RUN (run, &plan->runs)
        if (describe(plan, run, error) < 0)
            return fail_for(plan, run, error);
    if (choose_widths(plan, error) < 0)
        return -1;
    EACH_RUN (run, &plan->runs)
        if (check_width(plan, run, error) < 0)
            return fail_for(plan, run, error);
    return runs_check(&plan->runs, error);
}
