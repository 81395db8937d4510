/* The report of `sweep`. */
#include <math.h>

#include "base/folders/manifest.h"
#include "plots/render/html.h"
#include "plots/reports/commands.h"
#include "plots/reports/common/costs.h"
#include "plots/reports/common/curves_figure.h"
#include "plots/reports/common/replay_figures.h"
#include "plots/reports/common/who_pays.h"
#include "plots/reports/sweep/answer.h"
#include "plots/reports/sweep/bounds.h"
#include "plots/reports/sweep/comparison.h"
#include "plots/reports/sweep/failure_trends.h"
#include "plots/reports/sweep/figures.h"
#include "plots/reports/sweep/limits.h"

#define RESULT_HEADINGS \
    "Makespan\tOver area bound\tTurnaround\tWait\t" COST_HEADINGS \
    "\tSpeed-up\t95% interval\tp (Holm)\tVerdict\n"

static const char *const summary_numbers[] = {"nodes",
                                              "share",
                                              "repeats",
                                              "speedup",
                                              "speedup_low",
                                              "speedup_high",
                                              "time_ratio",
                                              "p_holm",
                                              "mean_makespan",
                                              "mean_turnaround",
                                              "mean_wait",
                                              "external_fragmentation",
                                              "off_external_fragmentation",
                                              "fragmented",
                                              "rejected",
                                              NULL};

static Label number_label(const Table *summary, size_t row, const char *column, int digits)
{
    double value = table_number(summary, row, column);
    return isnan(value) ? label_format("-") : label_format("%.*g", digits, value);
}

static void add_results(Text *rows, const Table *summary, size_t row)
{
    const char *note = table_text(summary, row, "note");
    text_format(rows, "\t%s\t%s\t%s\t%s",
                duration_label(table_number(summary, row, "mean_makespan")).text,
                number_label(summary, row, "bound_ratio", 4).text,
                duration_label(table_number(summary, row, "mean_turnaround")).text,
                duration_label(table_number(summary, row, "mean_wait")).text);
    add_cost_cells(rows, summary, row);
    text_format(rows, "\t%s\t%s to %s\t%s\t%s%s%s\n", number_label(summary, row, "speedup", 4).text,
                number_label(summary, row, "speedup_low", 4).text,
                number_label(summary, row, "speedup_high", 4).text,
                number_label(summary, row, "p_holm", 2).text, table_text(summary, row, "verdict"),
                *note ? ", " : "", note);
}

static void add_panel_table(Text *out, const Panel *panel)
{
    Text rows = {0};
    text_add(&rows, "Nodes\tShare\t" RESULT_HEADINGS);
    for (const Point *point = panel->points;
         point < panel->points + MIN(panel->count, MOST_TABLE_ROWS); point++) {
        text_format(&rows, "%.0f\t%g%%", point->nodes, point->share);
        add_results(&rows, panel->summary, point->row);
    }
    html_add_folded_table(out, panel->title.text, &rows, panel->count);
    text_free(&rows);
}

static Label cell_label(const Table *summary, size_t row)
{
    static const char *const no_axis[] = {NULL};
    return row_label(summary, row, no_axis);
}

static void add_all_cells(Text *out, const Table *summary)
{
    Text rows = {0};
    text_add(&rows, "Options\t" RESULT_HEADINGS);
    for (size_t row = 0; row < MIN(summary->rows, MOST_TABLE_ROWS); row++) {
        text_add(&rows, cell_label(summary, row).text);
        add_results(&rows, summary, row);
    }
    html_add_folded_table(out, "Every cell", &rows, summary->rows);
    text_free(&rows);
}

static void add_payers(Report *report, const Table *summary, size_t row, bool is_first)
{
    Payers payers = {summary, row, row, "off_"};
    if (!payers_are_known(payers))
        return;
    if (is_first) {
        text_add(&report->tables,
                 "<h2>Who pays</h2>\n<p>Means over all repeats, in the cell with the strongest "
                 "effect. summary.csv has them for every cell.</p>\n");
        add_payers_finding(&report->answer.findings,
                           label_format("Who pays (%s)", cell_label(summary, row).text).text,
                           payers);
        add_costs_finding(&report->answer.findings, "Costs there", payers);
    }
    add_payers_table(&report->tables, cell_label(summary, row).text, payers);
}

static int add_example(Report *report, Error *error)
{
    static const char *const numbers[] = {"nodes", "jobs", "fragmented", NULL};
    Table example;
    size_t first = report->gallery.count;
    int status = report_read_table(report, "example.csv", numbers, &example, error) < 0
                     ? -1
                     : add_schedule_figures(report, &example, error);
    if (report->gallery.count > first)
        text_add(&report->gallery.figures[first].caption,
                 " This is the first repeat of the cell where the effect is strongest.");
    table_free(&example);
    return status;
}

static int compare_with_off(Report *report, const Table *summary, Panels *panels, Error *error)
{
    bool what_if = sweep_is_what_if(report, summary);
    if (panels_arrange(panels, summary, error) < 0)
        return -1;
    answer_sweep(&report->answer, panels, what_if);
    add_sweep_limits(report, summary, panels->count ? "off" : NULL);
    if (panels->count &&
        (add_bounds(report, summary, what_if, error) < 0 ||
         add_comparison_figure(&report->gallery, summary, "off", false, error) < 0))
        return -1;
    for (size_t i = 0; i < panels->count; i++)
        add_payers(report, summary, panel_strongest_row(&panels->panels[i]), i == 0);
    text_add(&report->tables, "<h2>Cells</h2>\n");
    size_t drawn = panels_are_many_points(panels) ? 0 : panels->count;
    for (size_t i = 0; i < drawn; i++) {
        add_panel_figures(&report->gallery, &panels->panels[i]);
        add_panel_table(&report->tables, &panels->panels[i]);
    }
    if (!drawn || panels->has_more || table_varies(summary, "speedup_scale"))
        add_all_cells(&report->tables, summary);
    return panels->count ? add_curves_figure(report, error) : 0;
}

/* "policy fcfs, order sjf", from the manifest's lists of one value. */
static Label baseline_label(const cJSON *options)
{
    Label label = label_format("%s", "");
    JSON_EACH (option, options) {
        const cJSON *value = option->child;
        if (value && option->string)
            label =
                label_format("%s%s%s %s", label.text, *label.text ? ", " : "", option->string,
                             cJSON_IsNull(value)     ? "none"
                             : cJSON_IsString(value) ? value->valuestring
                                                     : label_format("%g", value->valuedouble).text);
    }
    return label;
}

static int compare_with_named(Report *report, const Table *summary, const char *baseline,
                              Error *error)
{
    size_t best;
    if (answer_comparison(&report->answer, summary, baseline, &best, error) < 0)
        return -1;
    add_sweep_limits(report, summary, baseline);
    add_payers(report, summary, best, true);
    text_add(&report->tables, "<h2>Cells</h2>\n");
    add_all_cells(&report->tables, summary);
    return add_comparison_figure(&report->gallery, summary, baseline, true, error);
}

static int fill(Report *report, const Table *summary, Panels *panels, Error *error)
{
    const cJSON *named = cJSON_GetObjectItem(manifest_options(report->manifest), "baseline");
    Label baseline = baseline_label(named);
    if (!summary->rows)
        return FAIL_AT(error, summary->path, 1, "the summary has no rows");
    int status = named && !span_is(span_of(baseline.text), "fragment off")
                     ? compare_with_named(report, summary, baseline.text, error)
                     : compare_with_off(report, summary, panels, error);
    if (status < 0)
        return -1;
    add_failure_trends(report, summary);
    return add_example(report, error);
}

int report_of_sweep(Report *report, Error *error)
{
    Table summary;
    Panels panels = {0};
    int status = report_read_table(report, "summary.csv", summary_numbers, &summary, error) < 0
                     ? -1
                     : fill(report, &summary, &panels, error);
    panels_free(&panels);
    table_free(&summary);
    return status;
}
