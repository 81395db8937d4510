#include "study/fit/folder.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/recorded.h"
#include "base/io/csv.h"
#include "study/replay/fitted.h"
#include "workloads/formats/table/job_table.h"

typedef struct {
    const Fit *fit;
    const Verdict *verdict;
    RecordedWaits waits;
} Contents;

static void add_site(Text *out, const Contents *contents)
{
    text_add(out, "# The site as fitted. Edit it, and run the folder again.\n");
    cluster_add_yaml(out, fit_cluster(contents->fit, &contents->fit->best));
}

static void add_options(Text *out, const Contents *contents)
{
    text_add(out, "# Options of run and sweep, for where they give no others.\noverrun: extend\n");
    if (!contents->fit->cluster->has_priority)
        text_format(out, "policy: %s\norder: %s\n", contents->verdict->policy,
                    contents->verdict->order);
    if (contents->fit->machine.shares_nodes)
        text_add(out, "sharing: cores\n");
}

static void add_events(Text *out, const Contents *contents)
{
    text_add(out, "start,end,nodes,kind\n");
    for (int64_t i = 0; i < contents->verdict->downtimes; i++) {
        const Event *event = &contents->fit->events.items[i];
        text_add_time(out, event->start);
        text_add_char(out, ',');
        text_add_time(out, event->end);
        text_add(out, ",0,paused\n");
    }
}

static void add_summary_json(Text *out, const Contents *contents)
{
    json_add_and_delete(out, verdict_json(contents->verdict));
}

static void add_summary(Text *out, const Contents *contents)
{
    verdict_add_csv(out, contents->verdict);
}

#define TOTALS_COLUMNS ",jobs,recorded_total,simulated_total\n"

static void add_totals(Text *out, WaitTotals totals)
{
    text_format(out, ",%lld,", (long long)totals.jobs);
    text_add_real(out, totals.recorded);
    text_add_char(out, ',');
    text_add_real(out, totals.simulated);
    text_add_char(out, '\n');
}

static void add_periods(Text *out, const Contents *contents)
{
    const Match *match = &contents->fit->match;
    text_add(out, "start" TOTALS_COLUMNS);
    for (size_t i = 0; i < match->period_count; i++) {
        text_add_time(out, match->first + (Time)i * match->period);
        add_totals(out, match->periods[i]);
    }
}

/* SWF's queues are read as QOS. */
static uint32_t queue_of(const Workload *workload, size_t job)
{
    const JobExtra *extra = workload_extra(workload, job);
    if (!extra)
        return NAME_NONE;
    return extra->tags[extra->tags[TAG_PARTITION] == NAME_NONE ? TAG_QOS : TAG_PARTITION];
}

/* They are the log's, whether or not the model has them. */
static void add_partitions(Text *out, const Contents *contents)
{
    const Schedule *schedule = &contents->fit->replay.schedule;
    const Names *tags = &schedule->workload->tags;
    WaitTotals *totals = calloc(tags->count + 1, sizeof *totals);
    out->failed |= !totals;
    text_add(out, "partition" TOTALS_COLUMNS);
    for (size_t i = 0; totals && i < schedule->count; i++) {
        uint32_t queue = queue_of(schedule->workload, schedule->requests[i].job);
        if (queue != NAME_NONE)
            wait_totals_add(&totals[queue], schedule, i);
    }
    for (size_t i = 0; totals && i < tags->count; i++) {
        if (!totals[i].jobs)
            continue;
        csv_add_text(out, tags->spellings[i]);
        add_totals(out, totals[i]);
    }
    free(totals);
}

static void add_widths(Text *out, const Contents *contents)
{
    recorded_add_csv(out, &contents->waits);
}

static void add_quantiles(Text *out, const Contents *contents)
{
    recorded_add_quantiles(out, &contents->waits);
}

static void add_trials(Text *out, const Contents *contents)
{
    static const char *const uses[HOLD_USES] = {"nothing", "chains", "chains and holds"};
    static const Field fields[] = {FIELD(Trial, wait_ratio, FIELD_REAL, NULL),
                                   FIELD(Trial, period_error, FIELD_REAL, NULL),
                                   FIELD(Trial, job_error, FIELD_REAL, NULL),
                                   FIELD(Trial, held_share, FIELD_REAL, NULL),
                                   {0}};
    const Fit *fit = contents->fit;
    text_add(out, "policy,order,caps_and_downtime,holds,series,");
    fields_add_keys(out, fields, "");
    fields_end_row(out);
    for (const Trial *trial = fit->trials; trial < fit->trials + fit->trial_count; trial++) {
        text_format(out, "%s,%s,%d,%s,%d,", policy_name((size_t)trial->choices[CHOICE_POLICY]),
                    order_name((size_t)trial->choices[CHOICE_ORDER]), trial_has_findings(trial),
                    uses[trial_holds(trial)], (int)trial->choices[CHOICE_SERIES]);
        fields_add_cells(out, fields, trial);
        fields_end_row(out);
    }
}

/* A folder lets the same study replace its files, but these are there to be edited. */
static int refuse_to_undo_edit(const char *folder, const char *name, const Text *content,
                               Error *error)
{
    Path path;
    Text old = {0};
    if (path_format(&path, error, "%s/%s", folder, name) < 0)
        return -1;
    if (!path_exists(path.text))
        return 0;
    int status = input_read_file(path.text, &old, 1 << 20, error);
    if (status == 0 && strcmp(text_string(&old), text_string(content)) != 0)
        status = FAIL_AT(error, path.text, 0,
                         "differs from what this fit gives, and may have been edited; add --force "
                         "to replace it");
    text_free(&old);
    return status;
}

static const struct {
    const char *name;
    void (*add)(Text *out, const Contents *contents);
} files[] = {{FITTED_SITE, add_site},
             {FITTED_OPTIONS, add_options},
             {FITTED_EVENTS, add_events},
             {"summary.json", add_summary_json},
             {"summary.csv", add_summary},
             {"periods.csv", add_periods},
             {"partitions.csv", add_partitions},
             {"recorded.csv", add_widths},
             {"waits.csv", add_quantiles},
             {"trials.csv", add_trials}};

static int add_workload(Folder *folder, const Workload *workload, Error *error)
{
    Output *output = folder_add(folder, FITTED_WORKLOAD, error);
    return output ? job_table_write_with_states(workload, output, error) : -1;
}

int fit_add_files(Folder *folder, const char *guarded, const Fit *fit, const Verdict *verdict,
                  Error *error)
{
    Contents contents = {.fit = fit, .verdict = verdict};
    Output *output = NULL;
    if (recorded_compare(&contents.waits, &fit->replay.schedule, error) < 0)
        return -1;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (!(output = folder_add(folder, files[i].name, error)))
            return -1;
        files[i].add(output_text(output), &contents);
        if (guarded && strstr(files[i].name, ".yaml") &&
            refuse_to_undo_edit(guarded, files[i].name, output_text(output), error) < 0)
            return -1;
    }
    return add_workload(folder, &fit->workload, error);
}

int fit_copy_files(Folder *folder, const Sources *sources, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Path path;
        if (path_beside(&path, sources->fitted->site.text, files[i].name, error) < 0 ||
            (path_exists(path.text) &&
             folder_add_copy(folder, files[i].name, path.text, error) < 0))
            return -1;
    }
    return add_workload(folder, &sources->workload, error);
}
