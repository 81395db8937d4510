/* The report of `run --out`. */
#include <math.h>

#include "plots/render/html.h"
#include "plots/reports/commands.h"
#include "plots/reports/common/costs.h"
#include "plots/reports/common/curves_figure.h"
#include "plots/reports/common/indicator_figures.h"
#include "plots/reports/common/replay_figures.h"
#include "plots/reports/common/who_pays.h"
#include "plots/reports/run/answer.h"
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
    {"utilization", "Node time allocated", AS_PERCENT},
    {"used", "Core time used", AS_PERCENT},
    {"natural_fragmentation", "Natural fragmentation", AS_PERCENT},
    {"artificial_fragmentation", "Artificial fragmentation", AS_PERCENT},
    {"external_fragmentation", "External fragmentation", AS_PERCENT},
    {"external_with_queue", "External, while jobs waited", AS_PERCENT},
    {"charged_core_hours", "Core-hours charged", AS_NUMBER},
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
    Figure *figure = core_time_figure(gallery, "", 1, "Fragmentation");
    core_time_start_panel(figure, 0, "");
    for (size_t position = 0; position < summary->rows; position++) {
        size_t row = summary->rows - 1 - position; /* `off` first */
        figure_add_tic(figure, (double)position, mode_label(summary, row).text);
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

static int fill(Report *report, const Table *summary, Error *error)
{
    if (answer_replay(&report->answer, summary, report->profile, error) < 0 ||
        add_schedule_figures(report, summary, error) < 0)
        return -1;
    if (table_number(summary, 0, "jobs") > 0)
        add_core_time(&report->gallery, summary);
    add_summary_table(&report->tables, summary);
    if (add_indicators(report, summary, error) < 0 || add_recorded_waits(report, error) < 0)
        return -1;
    Payers payers = {summary, 0, 1, ""};
    if (payers_are_known(payers)) {
        text_add(&report->tables, "<h2>Who pays</h2>\n");
        add_payers_table(&report->tables,
                         summary->rows > 1
                             ? "Means, and as the baseline those of the same jobs with off"
                             : "Means by job width",
                         payers);
    }
    return add_breakdown_tables(report, error) < 0 ? -1 : add_curves_figure(report, error);
}

int report_of_run(Report *report, Error *error)
{
    static const char *const numbers[] = {"jobs", "makespan", NULL};
    Table summary;
    int status = report_read_table(report, "summary.csv", numbers, &summary, error) < 0
                     ? -1
                     : fill(report, &summary, error);
    table_free(&summary);
    return status;
}
