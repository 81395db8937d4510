/* The report of `sweep`. */
#include <math.h>

#include "base/folders/manifest.h"
#include "plots/render/html.h"
#include "plots/reports/commands.h"
#include "plots/reports/common/costs.h"
#include "plots/reports/common/curves_figure.h"
#include "plots/reports/common/decision.h"
#include "plots/reports/common/decision_effects.h"
#include "plots/reports/common/replay_figures.h"
#include "plots/reports/common/ways.h"
#include "plots/reports/sweep/boundary.h"
#include "plots/reports/sweep/bounds.h"
#include "plots/reports/sweep/comparison.h"
#include "plots/reports/sweep/failure_trends.h"
#include "plots/reports/sweep/figures.h"
#include "plots/reports/sweep/findings.h"
#include "plots/reports/sweep/limits.h"
#include "plots/reports/sweep/opening.h"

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

static int add_panels(Report *report, const Table *summary, const Panels *panels, Error *error)
{
    size_t drawn = panels_are_many_points(panels) ? 0 : panels->count;
    add_panel_findings(&report->answer.findings, panels);
    if (panels->count && add_bounds(report, summary, error) < 0)
        return -1;
    text_add(&report->tables, "<h2>Cells</h2>\n");
    for (size_t i = 0; i < drawn; i++) {
        add_panel_figures(&report->gallery, &panels->panels[i]);
        add_panel_table(&report->tables, &panels->panels[i]);
    }
    if (!drawn || panels->has_more || table_varies(summary, "speedup_scale"))
        add_all_cells(&report->tables, summary);
    return panels->count ? add_curves_figure(report, error) : 0;
}

static bool is_set(const char *option, const char *value)
{
    static const char *const none_at_zero[] = {"max_time", "mtbf", "checkpoint_interval", "load",
                                               NULL};
    return *value && !span_is(span_of(value), "none") &&
           !(span_is(span_of(value), "0") && is_among(option, none_at_zero));
}

/* "no backfilling, shortest job first", from the manifest's lists of one value; empty for `off`. */
static Label named_baseline(const cJSON *manifest)
{
    const cJSON *options = cJSON_GetObjectItem(manifest_options(manifest), "baseline");
    Label label = {""};
    JSON_EACH (option, options) {
        const cJSON *value = option->child;
        if (!value || !option->string || cJSON_IsNull(value))
            continue;
        Label text = cJSON_IsString(value) ? label_format("%s", value->valuestring)
                                           : label_format("%g", value->valuedouble);
        if (cJSON_GetArraySize(options) == 1 && span_is(span_of(option->string), "fragment") &&
            span_is(span_of(text.text), "off"))
            return label;
        if (is_set(option->string, text.text))
            label = label_format("%s%s%s", label.text, *label.text ? ", " : "",
                                 plain_option(option->string, text.text).text);
    }
    return options && !*label.text ? label_format("the site as it is") : label;
}

/* Without a decision there is no recommended setting, so the effects are those of one case. */
static void show_case(Report *report, const Table *summary, const ShownCase *shown)
{
    Effects effects = effects_of_cell(summary, shown->row);
    Label name = plain_label(summary, shown->row, (const char *const[]){NULL});
    effects_add_table(&report->main_table, &effects, shown->heading.text, "After");
    const Figure *groups = effects_add_groups(
        report, &effects,
        label_format("Who gains and who pays%s%s", *name.text ? " with " : "", name.text).text);
    if (!report->lead)
        report->lead = groups;
    report_add_figure(report, groups == report->lead ? NULL : groups, "");
}

static int fill(Report *report, const Table *summary, const DecisionTables *tables, Panels *panels,
                Error *error)
{
    if (!summary->rows)
        return FAIL_AT(error, summary->path, 1, "the summary has no rows");
    Label baseline = named_baseline(report->manifest);
    bool is_named = *baseline.text;
    if (!is_named && panels_arrange(panels, summary, error) < 0)
        return -1;
    ShownCase shown = open_sweep(report, summary, tables, is_named ? baseline.text : NULL);
    show_ways(report, tables);
    if (add_comparison_figures(report, summary, is_named ? SIZE_MAX : shown.row, error) < 0)
        return -1;
    /* Against one size and set of options, the shares are what there is to see. */
    size_t first_of_panels = report->gallery.count;
    if ((is_named && add_comparison_findings(&report->answer.findings, summary, error) < 0) ||
        add_panels(report, summary, panels, error) < 0)
        return -1;
    if (!report->lead && span_is(span_of(report->gallery.figures[first_of_panels].name), "speedup"))
        report->lead = &report->gallery.figures[first_of_panels];
    add_failure_trends(report, summary);
    if (tables->decision.rows)
        show_decision(report, tables, shown.heading.text);
    else if (shown.row < summary->rows)
        show_case(report, summary, &shown);
    if (show_coscheduling(report, tables, error) < 0)
        return -1;
    add_boundaries(report, panels);
    add_sweep_limits(report, summary, is_named ? baseline.text : panels->count ? "off" : NULL);
    return add_example(report, error);
}

int report_of_sweep(Report *report, Error *error)
{
    Table summary;
    DecisionTables tables = {0};
    Panels panels = {0};
    int status = report_read_table(report, "summary.csv", summary_numbers, &summary, error) < 0 ||
                         decision_tables_read(&tables, report, error) < 0
                     ? -1
                     : fill(report, &summary, &tables, &panels, error);
    panels_free(&panels);
    decision_tables_free(&tables);
    table_free(&summary);
    return status;
}
