#include "tests/support/fuzz_targets.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/inspection.h"
#include "base/os/path.h"
#include "base/time/zone_rule.h"
#include "batch/pbs_listing.h"
#include "batch/slurm_directives.h"
#include "deploy/audit/experiment.h"
#include "deploy/audit/mark.h"
#include "deploy/size_limits.h"
#include "jobs/client/run_table.h"
#include "jobs/optimize/findings.h"
#include "jobs/optimize/state.h"
#include "jobs/script/script.h"
#include "monitor/agent/dmon_output.h"
#include "monitor/agent/script_name.h"
#include "monitor/group_file.h"
#include "monitor/stats/ranking.h"
#include "monitor/store/archive.h"
#include "npb_runner/records/npb_output.h"
#include "profiles/app_map.h"
#include "profiles/coefficients.h"
#include "profiles/pair_output.h"
#include "profiles/pairs.h"
#include "resources/cluster/cluster.h"
#include "resources/events/events.h"
#include "resources/events/read.h"
#include "study/operation/fleet.h"
#include "study/sweep/grid.h"
#include "workloads/formats/batsim/write.h"
#include "workloads/formats/swf/alea.h"
#include "workloads/formats/swf/write.h"
#include "workloads/formats/table/job_table.h"
#include "workloads/node_list.h"

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void write_file(const char *path, Span content)
{
    FILE *file = fopen(path, "wb");
    require(file && fwrite(content.at, 1, content.size, file) == content.size && fclose(file) == 0);
}

static void use_workload(const Workload *workload)
{
    Error error;
    Inspection facts;
    Text scrap = {0};
    for (size_t i = 0; i < workload->count; i++) {
        const Job *job = &workload->jobs[i];
        require(job->submit >= (i ? job[-1].submit : 0) && job->submit <= TIME_LIMIT);
        require(job->runtime > 0 && job->runtime <= TIME_LIMIT && job->cores > 0);
        require(job->estimate > 0 && job->estimate <= TIME_LIMIT);
    }
    if (!workload->keeps_extras)
        return;
    (void)inspect_workload(&facts, workload, 0, &error);
    inspection_add_histograms(&scrap, workload);
    Output *output = output_create("/dev/null", &error);
    require(output && job_table_write(workload, output, &error) == 0);
    (void)swf_write(workload, 1, output, &scrap, &error);
    (void)batsim_write(workload, 1, 5, output, &error);
    output_destroy(output);
    text_free(&scrap);
}

static char *copy_of(Span text)
{
    char *copy = strndup(text.at, text.size);
    require(copy);
    return copy;
}

static bool read_workload(const char *path, const ReadSettings *settings, bool keeps_extras)
{
    Error error;
    ReadFiles files = {0};
    Workload workload = {.keeps_users = true, .keeps_extras = keeps_extras};
    bool taken =
        workload_read(&workload, &(StringList){&path, 1, 0}, settings, &files, &error) == 0;
    if (taken)
        use_workload(&workload);
    workload_free(&workload);
    read_files_free(&files);
    return taken;
}

/* The content's size picks the options, so that seeds stay plain files. */
static bool parse_workload(const char *path, Span content, const char *format)
{
    Error error;
    ReadSettings settings = {.skip_bad_lines = content.size & 2, .threads_per_core = 1};
    if (content.size & 4)
        require(option_set(read_options, &settings, format, "format", &error) == 0);
    if (strcmp(format, "sacct") == 0)
        settings.columns = "JobID,JobName,Submit,Start,End,NCPUS,State";
    return read_workload(path, &settings, content.size & 1);
}

#define WORKLOAD_PARSER(name, format) \
    static bool name(const char *path, Span content) \
    { \
        return parse_workload(path, content, format); \
    }
WORKLOAD_PARSER(parse_swf, "swf")
WORKLOAD_PARSER(parse_table, "csv")
WORKLOAD_PARSER(parse_sacct, "sacct")
WORKLOAD_PARSER(parse_pbs, "pbs")
WORKLOAD_PARSER(parse_json, "batsim")

/* The first line is the value of --column-map, and the rest is the table. */
static bool parse_column_map(const char *path, Span content)
{
    char *map = copy_of(span_take_until(&content, '\n'));
    char *table = copy_of(content);
    ReadSettings settings = {
        .column_map = {(const char *[]){map}, 1, 0}, .threads_per_core = 1, .text = table};
    bool taken = read_workload(path, &settings, true);
    free(map);
    free(table);
    return taken;
}

static bool parse_node_list(const char *path, Span content)
{
    Error error;
    Words names = {0};
    (void)path;
    bool taken = node_list_expand(&names, content, &error) == 0;
    words_free(&names);
    return taken;
}

static bool parse_zone_rule(const char *path, Span content)
{
    ZoneRule rule;
    (void)path;
    bool taken = zone_rule_parse(content, &rule);
    for (size_t change = 0; taken && change < COUNT_OF(rule.changes); change++)
        require(zone_rule_instant(&rule, change, 2024) > zone_rule_instant(&rule, change, 2023));
    return taken;
}

static bool parse_machines(const char *path, Span content)
{
    Error error;
    Path log;
    int64_t processors;
    (void)content;
    require(path_format(&log, &error, "%.*s", (int)(strrchr(path, '.') - path), path) == 0);
    Text warnings = {0};
    int status = alea_read_machines(log.text, &processors, &warnings, &error);
    text_free(&warnings);
    return status == 0 && processors > 0;
}

static bool parse_profile(const char *path, Span content)
{
    Error error;
    Profile profile = {0};
    Text scrap = {0};
    (void)content;
    bool taken = profile_read(&profile, &(ProfileSettings){.sources = {&path, 1, 0}}, &error) == 0;
    if (taken)
        coefficients_add_csv(&scrap, &profile);
    text_free(&scrap);
    profile_free(&profile);
    return taken;
}

static bool parse_pairs(const char *path, Span content)
{
    Error error;
    PairTable table;
    Text scrap = {0};
    (void)content;
    bool taken = pair_table_read(&table, path, &error) == 0;
    if (taken) {
        pair_table_add_summary(&scrap, &table);
        pair_table_add_csv(&scrap, &table, 2);
    }
    text_free(&scrap);
    pair_table_free(&table);
    return taken;
}

static bool parse_app_map(const char *path, Span content)
{
    Error error;
    Input input;
    (void)content;
    require(input_open(&input, path, &error) == 0);
    AppMap *map = app_map_read(&input, &error);
    bool taken = map;
    if (taken)
        app_map_find(map, &(MappedJob){.name = span_of("lammps-1")});
    app_map_destroy(map);
    input_close(&input);
    return taken;
}

/* A file that names others must not lead out of its folder. */
static bool may_leave_folder(Span content)
{
    return memchr(content.at, '/', content.size) || memchr(content.at, '\\', content.size) ||
           memmem(content.at, content.size, "..", 2);
}

static bool parse_cluster(const char *path, Span content)
{
    Error error;
    Cluster cluster;
    (void)content;
    bool taken = cluster_read(&cluster, path, &error) == 0;
    for (size_t i = 0; taken && i < cluster.licence_names.count; i++)
        (void)cluster_licence_need(&cluster, i, 48, &error);
    require(!taken || (cluster.nodes > 0 && !(cluster_peaks(&cluster).machine < 0)));
    cluster_free(&cluster);
    return taken;
}

/* The cluster must not lose anything on its way into a cluster file and back. */
static void require_rewritable(const Cluster *cluster, const char *path)
{
    Error error;
    Cluster again;
    Text first = {0};
    Text second = {0};
    cluster_add_yaml(&first, cluster);
    write_file(path, text_span(&first));
    require(cluster_read(&again, path, &error) == 0);
    cluster_add_yaml(&second, &again);
    require(strcmp(text_string(&first), text_string(&second)) == 0);
    cluster_free(&again);
    text_free(&first);
    text_free(&second);
}

/* A cluster file whose first line is a comment with the value of --set. */
static bool parse_changes(const char *path, Span content)
{
    Error error;
    Cluster cluster;
    if (!span_take(&content, "#"))
        return false;
    char *changes = copy_of(span_take_until(&content, '\n'));
    bool taken =
        cluster_read(&cluster, path, &error) == 0 && cluster_change(&cluster, changes, &error) == 0;
    if (taken)
        require_rewritable(&cluster, path);
    cluster_free(&cluster);
    free(changes);
    return taken;
}

/* Slurm's printouts, end to end in one file, as --cluster and --slurm-limits read them. */
static bool parse_printouts(const char *path, Span content)
{
    Error error;
    Path folder;
    Cluster cluster;
    SizeLimits limits = {0};
    Text warnings = {0};
    (void)content;
    require(path_beside(&folder, path, ".", &error) == 0);
    bool has_limits = size_limits_read(&limits, folder.text, 8, &warnings, &error) == 0;
    bool has_site = cluster_read(&cluster, folder.text, &error) == 0;
    if (has_site)
        require_rewritable(&cluster, path);
    cluster_free(&cluster);
    size_limits_free(&limits);
    text_free(&warnings);
    return has_limits && has_site;
}

static bool parse_events(const char *path, Span content)
{
    Error error;
    Events events = {0};
    (void)content;
    bool taken = events_read(&events, path, (LogClock){0}, SECOND, &error) == 0;
    for (size_t i = 0; taken && i < events.count; i++)
        require(events.items[i].start <= events.items[i].end && events.items[i].nodes >= 0);
    events_free(&events);
    return taken;
}

/* No log lies beside it, so the best that it can get is to be told so. */
static bool parse_fleet(const char *path, Span content)
{
    Error error;
    Fleet fleet = {.count = 0};
    OperationNotes notes = {0};
    if (may_leave_folder(content))
        return false;
    bool taken = fleet_measure(&fleet, path, &(OperationSettings){0}, &notes, &error) < 0 &&
                 strstr(error.text, "there is no file");
    fleet_free(&fleet);
    words_free(&notes.paths);
    text_free(&notes.warnings);
    return taken;
}

static bool parse_study(const char *path, Span content)
{
    Error error;
    Study study;
    Grid grid = {0};
    if (may_leave_folder(content))
        return false;
    bool taken = study_read(&study, path, &(Plugins){0}, &error) == 0;
    size_t cells = 0;
    for (size_t i = 0; taken && i < study.block_count; i++)
        cells += block_size(&study.blocks[i]);
    if (taken && cells < 1000)
        taken = grid_init(&grid, &study, &error) == 0;
    grid_free(&grid);
    study_free(&study);
    return taken;
}

static bool parse_formula(const char *path, Span content)
{
    Error error;
    char *text = copy_of(content);
    (void)path;
    Formula *formula = formula_create(text, (const char *[]){"np", "nodes"}, 2, &error);
    bool taken = formula;
    double least = taken ? formula_floor(formula, (ValueRange[]){{1, 96}, {0, 2}}) : -INFINITY;
    double value = taken ? formula_evaluate(formula, (double[]){48, 2}) : 0;
    require(least == -INFINITY || value >= least);
    formula_destroy(formula);
    free(text);
    return taken;
}

static bool parse_mark(const char *path, Span content)
{
    Error error;
    Mark mark;
    Text app = {0};
    (void)path;
    if (mark_parse(content, &mark, &error) <= 0)
        return false;
    mark_add_app(&app, &mark);
    require(mark.did == DID_LEAVE || (app.size && mark.to > mark.nodes));
    text_free(&app);
    return true;
}

/* A dump of sacct, as `audit` reads it. */
static bool parse_experiment(const char *path, Span content)
{
    Error error;
    Experiment experiment = {0};
    Workload workload = {0};
    ReadFiles files = {0};
    ReadSettings settings = {.skip_bad_lines = content.size & 1, .threads_per_core = 1};
    bool taken = experiment_read(&experiment, &workload, &(StringList){&path, 1, 0}, &settings,
                                 &files, &error) == 0;
    experiment_free(&experiment);
    workload_free(&workload);
    read_files_free(&files);
    return taken;
}

static bool parse_directives(const char *path, Span content)
{
    Words command = {0};
    (void)path;
    slurm_repeat_directives(&command, content);
    bool taken = command.count;
    words_free(&command);
    return taken;
}

static bool parse_npb(const char *path, Span content)
{
    Error error;
    NpbSummaries found = {0};
    bool taken = false;
    (void)path;
    require(npb_summaries_find(&found, content, &error) == 0);
    for (size_t i = 0; i < found.count; i++)
        taken |= npb_summary_judge(&found.items[i], &error) == RUN_OK;
    free(found.items);
    return taken;
}

static bool parse_counters(const char *path, Span content)
{
    Error error;
    CounterGroups groups = {0};
    Names names = {0};
    (void)content;
    bool taken = counter_groups_read(&groups, &(StringList){&path, 1, 0}, &names, &error) == 0;
    counter_groups_free(&groups);
    names_free(&names);
    return taken;
}

static int add_sample(void *summary, const Sample *sample, Error *error)
{
    return sample_summary_add(summary, sample, error);
}

static bool parse_samples(const char *path, Span content)
{
    Error error;
    MetricCatalog metrics;
    SampleSelection selection = {.by = content.size % 2 ? "node" : "app,user",
                                 .skip_bad_lines = content.size & 2};
    require(catalog_init(&metrics, &(StringList){0}, &error) == 0);
    SampleSummary *summary = sample_summary_create(&selection, &metrics, ranking_uses);
    SampleQuery query = {.metrics = &metrics, .take = add_sample, .context = summary};
    require(summary && sample_selection_apply(&selection, &query, &error) == 0);
    bool taken =
        archive_read(path, &query, &error) == 0 && sample_summary_finish(summary, &error) == 0;
    if (taken)
        free(ranking_create(summary));
    sample_summary_destroy(summary);
    catalog_free(&metrics);
    return taken;
}

/* What other programs hand the agent: dcgmi's table, and command lines. */
static bool parse_dmon(const char *path, Span content)
{
    DmonOutput output = {0};
    GpuReadings readings = {0};
    (void)path;
    require(script_name(content).size <= content.size);
    dmon_output_add(&output, content);
    dmon_output_take(&output, &readings);
    return readings.count;
}

/* It writes each class's script too, but asks no batch system and reads no other file. */
static bool parse_classes(const char *path, Span content)
{
    Error error;
    ClassFile file;
    Home home;
    cJSON *runs = cJSON_Parse("[{\"name\": \"a b\", \"np\": 128}, {\"name\": \"c\", \"np\": 128}]");
    bool taken = class_file_parse(&file, path, content, &error) == 0 &&
                 home_locate(&home, &file, &error) == 0;
    file.system = 0;
    for (JobClass *class = file.classes; taken && class < file.classes + file.class_count;
         class ++) {
        Plan plan = {&file, .home = &home,
                     .submission = {class->name, "table",
                                    .fragment = replay_fragments(&class->replay) ? "always" : NULL,
                                    .is_dry = true, .runs = runs}};
        Text script = {0};
        class->replay.nodes = 200;
        class->profile.sources.count = 0;
        if (plan_make(&plan, 1, &error) == 0 && script_form_arrays(&plan, &error) == 0)
            (void)script_add(&script, &plan, plan.runs.items, &error);
        text_free(&script);
        plan_free(&plan);
    }
    class_file_free(&file);
    cJSON_Delete(runs);
    return taken;
}

static bool parse_run_table(const char *path, Span content)
{
    Error error;
    cJSON *rows = cJSON_CreateArray();
    Text warnings = {0};
    int64_t np = (int64_t)(content.size & 1);
    bool taken = run_table_read(rows, path, "table", np, &warnings, &error) == 0;
    text_free(&warnings);
    cJSON_Delete(rows);
    return taken;
}

/* Its problem must be the seed's. What was read must be read again once it has been written. */
static bool parse_optimization(const char *path, Span content)
{
    Error error;
    Optimization first = {.problem = {"o", "c", .np = 1, .design = 4, .seed = 1}};
    (void)content;
    require(space_add(&first.trials.space, "x=-20:20:int", &error) == 0 &&
            space_add(&first.trials.space, "y=0.001:1:log", &error) == 0);
    Optimization again = first;
    bool taken = optimization_read(&first, path, &error) == 0;
    if (taken) {
        Findings findings = {&first, "results", .budget = BUDGET_LIMIT};
        Text scrap = {0};
        require(sensitivity_estimate(&findings.sensitivity, &first.trials, &error) == 0);
        findings_add_answer(&scrap, &findings);
        findings_add_plan(&scrap, &findings);
        text_free(&scrap);
        cJSON_Delete(findings_json(&findings));
        cJSON_Delete(optimization_rows(&first));
        require(optimization_write(&first, path, &error) == 0 &&
                optimization_read(&again, path, &error) == 0 &&
                again.trials.count == first.trials.count);
    }
    optimization_free(&first);
    optimization_free(&again);
    return taken;
}

static bool parse_qstat(const char *path, Span content)
{
    Error error;
    BatchJobs jobs = {0};
    (void)path;
    require(pbs_read_jobs(content, NULL, &jobs, &error) == 0);
    free(jobs.items);
    return jobs.count;
}

const FuzzTarget fuzz_targets[] = {{"swf", parse_swf},
                                   {"table", parse_table},
                                   {"sacct", parse_sacct},
                                   {"pbs", parse_pbs},
                                   {"json", parse_json},
                                   {"machines", parse_machines},
                                   {"profile", parse_profile},
                                   {"pairs", parse_pairs},
                                   {"app_map", parse_app_map},
                                   {"study", parse_study},
                                   {"formula", parse_formula},
                                   {"mark", parse_mark},
                                   {"npb", parse_npb},
                                   {"counters", parse_counters},
                                   {"classes", parse_classes},
                                   {"run_table", parse_run_table},
                                   {"qstat", parse_qstat},
                                   {"samples", parse_samples},
                                   {"dmon", parse_dmon},
                                   {"cluster", parse_cluster},
                                   {"events", parse_events},
                                   {"fleet", parse_fleet},
                                   {"column_map", parse_column_map},
                                   {"node_list", parse_node_list},
                                   {"zone_rule", parse_zone_rule},
                                   {"changes", parse_changes},
                                   {"printouts", parse_printouts},
                                   {"experiment", parse_experiment},
                                   {"directives", parse_directives},
                                   {"optimization", parse_optimization},
                                   {0}};

bool fuzz_target_run(const FuzzTarget *target, Span content)
{
    Error error;
    Path folder;
    Path path;
    const char *parent = getenv("TMPDIR");
    require(path_format(&folder, &error, "%s/fragsim-XXXXXX", parent ? parent : "/tmp") == 0 &&
            mkdtemp(folder.text) &&
            path_format(&path, &error, "%s/input.machines", folder.text) == 0);
    write_file(path.text, content);
    bool taken = target->parse(path.text, content);
    require(unlink(path.text) == 0 && rmdir(folder.text) == 0);
    return taken;
}
