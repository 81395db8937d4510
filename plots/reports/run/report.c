/* The report of `run --out`. */
#include <math.h>

#include "plots/render/html.h"
#include "plots/reports/commands.h"
#include "plots/reports/common/costs.h"
#include "plots/reports/common/curves_figure.h"
#include "plots/reports/common/distributions.h"
#include "plots/reports/common/indicator_figures.h"
#include "plots/reports/common/replay_figures.h"
#include "plots/reports/common/slowed.h"
#include "plots/reports/common/who_pays.h"
#include "plots/reports/run/answer.h"
#include "plots/reports/run/first_screen.h"
#include "plots/reports/run/recorded_waits.h"

typedef enum { AS_COUNT, AS_TIME, AS_NUMBER, AS_PERCENT } Style;

static const struct {
    const char *key, *label;
    Style style;
} shown[] = {
    {"jobs", "Jobs simulated", AS_COUNT},
    {"killed", "Killed at the estimate", AS_COUNT},
    {"fragmented", "Fragmented", AS_COUNT},
    {"offered_load", "Offered load", AS_NUMBER},
    {"makespan", "Makespan", AS_TIME},
    {"area_bound", "Area bound", AS_TIME},
    {"bound_ratio", "Makespan over that bound", AS_NUMBER},
    {"mean_turnaround", "Mean turnaround", AS_TIME},
    {"p95_turnaround", "Turnaround, 95th percentile", AS_TIME},
    {"mean_wait", "Mean wait", AS_TIME},
    {"p50_wait", "Median wait", AS_TIME},
    {"p95_wait", "Wait, 95th percentile", AS_TIME},
    {"max_wait", "Longest wait", AS_TIME},
    {"mean_bounded_slowdown", "Mean bounded slowdown", AS_NUMBER},
    {"max_user_bounded_slowdown", "Highest mean bounded slowdown of a user", AS_NUMBER},
    {"user_fairness", "Fairness among users (Jain's index)", AS_NUMBER},
    {"utilization", "Node time allocated", AS_PERCENT},
    {"used", "Core time used", AS_PERCENT},
    {"natural_fragmentation", "Natural fragmentation", AS_PERCENT},
    {"artificial_fragmentation", "Artificial fragmentation", AS_PERCENT},
    {"external_fragmentation", "External fragmentation", AS_PERCENT},
    {"external_with_queue", "External, while jobs waited", AS_PERCENT},
    {"charged_core_hours", "Core-hours charged", AS_COUNT},
    {"energy_kwh", "Energy, kWh", AS_NUMBER},
};

static Label styled(double value, Style style)
{
    if (style == AS_TIME || isnan(value))
        return duration_label(value);
    if (style == AS_COUNT)
        return count_label(value);
    return style == AS_NUMBER ? label_format("%.2f", value) : label_format("%.1f%%", 100 * value);
}

static Label mode_label(const Table *summary, size_t row)
{
    Excerpt mode = span_excerpt(span_of(table_text(summary, row, "fragment")));
    if (table_is(summary, row, "fragment", "off"))
        return label_format("%s", mode.text);
    return label_format("%s, %g%%", mode.text, table_number(summary, row, "share"));
}

static const char *size_source(const Table *summary)
{
    if (table_is(summary, 0, "nodes_source", "header"))
        return "the log's header";
    if (table_is(summary, 0, "nodes_source", "cluster"))
        return "the cluster file";
    return table_is(summary, 0, "nodes_source", "peak")
               ? "the most processors that the log shows in use at once"
               : "--nodes";
}

static void add_summary_table(Text *out, const Table *summary)
{
    Text rows = {0};
    text_add(&rows, "Fragmentation");
    for (size_t row = 0; row < summary->rows; row++)
        text_format(&rows, "\t%s", mode_label(summary, row).text);
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        text_format(&rows, "\n%s", shown[i].label);
        for (size_t row = 0; row < summary->rows; row++)
            text_format(&rows, "\t%s",
                        styled(table_number(summary, row, shown[i].key), shown[i].style).text);
    }
    text_format(out, "<h2>Summary</h2>\n<p>The machine's size comes from %s.</p>\n",
                size_source(summary));
    html_add_table(out, &rows);
    text_free(&rows);
}

static void add_core_time(Gallery *gallery, const Table *summary)
{
    Figure *figure = core_time_figure(gallery, "", 1, "");
    core_time_start_panel(figure, 0, "");
    for (size_t position = 0; position < summary->rows; position++) {
        size_t row = summary->rows - 1 - position; /* `off` first */
        figure_add_tic(figure, (double)position,
                       label_format("%s%s", table_is(summary, row, "fragment", "off") ? "no " : "",
                                    mode_words(summary, OWN)->means)
                           .text);
        core_time_add_bar(figure, position, summary, row, "");
    }
}

/* On a plain machine their figures would repeat the others. */
static int add_indicators(Report *report, const Table *summary, Error *error)
{
    Table indicators;
    int status = report_read_table(report, "indicators.csv", indicator_numbers, &indicators, error);
    if (status == 0 && indicators.rows && table_number(summary, 0, "jobs") > 0) {
        if (table_number(&indicators, 0, "downtime_known") > 0 ||
            *table_text(summary, 0, "cluster"))
            add_indicator_figures(&report->gallery, &indicators);
        add_indicator_table(&report->tables, &indicators);
    }
    table_free(&indicators);
    return status;
}

static void add_who_pays(Report *report, const Table *summary)
{
    Payers payers = {summary, OWN, OFF, ""};
    if (payers_are_known(payers))
        add_payers_rows(report_add(report, BLOCK_TABLE,
                                   summary->rows > OFF ? "Who gains and who pays" : "By job width"),
                        payers);
}

/* A doubt's evidence leads, if it has been drawn. */
static const Figure *lead_figure(const Gallery *gallery, const RunTables *tables)
{
    Doubt doubt = doubt_of_replay(tables);
    const Figure *evidence =
        doubt == DOUBT_NONE ? NULL
                            : gallery_find(gallery, doubt == DOUBT_OVERLOAD ? "load" : "waits");
    const Figure *groups = gallery_find(gallery, "groups");
    return evidence ? evidence : groups ? groups : gallery_find(gallery, "load");
}

static int fill(Report *report, const RunTables *tables, Error *error)
{
    const Table *summary = &tables->summary;
    if (answer_replay(&report->answer, tables, report->profile, error) < 0)
        return -1;
    bool has_jobs = table_number(summary, OWN, "jobs") > 0;
    if (has_jobs)
        add_run_table(&report->main_table, tables);
    if (run_compares(tables) && table_number(summary, OWN, "fragmented") > 0)
        add_groups_figure(&report->gallery, summary);
    add_who_pays(report, summary);
    add_summary_table(&report->tables, summary);
    if (add_recorded_waits(report, error) < 0 ||
        add_distribution_figures(report, mode_words(summary, OWN)->with, error) < 0 ||
        add_schedule_figures(report, summary, error) < 0 ||
        (is_coscheduled(summary, OWN) && show_slowed(report, error) < 0))
        return -1;
    report_add_figure(report, gallery_find(&report->gallery, "halves"), "The schedule");
    if (has_jobs)
        add_core_time(&report->gallery, summary);
    report->lead = lead_figure(&report->gallery, tables);
    add_breakdown_tables(&report->tables, &tables->breakdown);
    return add_indicators(report, summary, error) < 0 ? -1 : add_curves_figure(report, error);
}

static int read_tables(const Report *report, RunTables *tables, Error *error)
{
    static const char *const numbers[] = {"jobs", "makespan", NULL};
    static const char *const means[] = {"jobs", "mean_wait", "mean_turnaround", NULL};
    static const char *const waits[] = {"recorded_mean", "simulated_mean", NULL};
    static const char *const none[] = {NULL};
    if (report_read_table(report, "summary.csv", numbers, &tables->summary, error) < 0 ||
        report_read_table(report, "breakdown.csv", means, &tables->breakdown, error) < 0 ||
        report_read_table(report, "what_if.csv", none, &tables->what_if, error) < 0 ||
        report_read_table(report, "recorded.csv", waits, &tables->match, error) < 0)
        return -1;
    if (tables->match.rows)
        return 0;
    table_free(&tables->match);
    return report_read_table(report, "match.csv", waits, &tables->match, error);
}

int report_of_run(Report *report, Error *error)
{
    RunTables tables = {0};
    int status = read_tables(report, &tables, error) < 0 ? -1 : fill(report, &tables, error);
    table_free(&tables.summary);
    table_free(&tables.breakdown);
    table_free(&tables.what_if);
    table_free(&tables.match);
    return status;
}
