/* The report of `calibrate`. */
#include <math.h>

#include "plots/render/html.h"
#include "plots/reports/calibrate/answer.h"
#include "plots/reports/calibrate/busy.h"
#include "plots/reports/calibrate/figures.h"
#include "plots/reports/calibrate/limits.h"
#include "plots/reports/calibrate/pairs.h"
#include "plots/reports/calibrate/roofline_advice.h"
#include "plots/reports/commands.h"

static void add_estimate(Text *out, const Table *summary, size_t row, const char *column,
                         bool signs)
{
    double low = table_number(summary, row, label_format("%s_low", column).text);
    double high = table_number(summary, row, label_format("%s_high", column).text);
    text_format(out, signs ? "\t%+.3f" : "\t%.3f", table_number(summary, row, column));
    if (isnan(low))
        text_add(out, "\t-");
    else
        text_format(out, signs ? "\t%+.2f..%+.2f" : "\t%.2f..%.2f", low, high);
}

static void add_widths(Text *out, const Table *summary)
{
    bool placements = table_varies(summary, "placement");
    text_format(
        out,
        "Program\tNodes\tRuns\tSeconds\tK_f\tK_s\t95%% interval\tE\t95%% interval\tVerdict%s\n",
        placements ? "\tPlacement is" : "");
    for (size_t row = 0; row < summary->rows; row++) {
        text_format(out, "%s\t%g\t%g\t%s", calibrated_curve_label(summary, row).text,
                    table_number(summary, row, "nodes"), table_number(summary, row, "runs"),
                    seconds_label(table_number(summary, row, "seconds")).text);
        if (width_is_base(summary, row)) {
            text_add(out, "\t-\t-\t-\t-\t-\t-");
        } else {
            text_format(out, "\t%.3f", table_number(summary, row, "node_ratio"));
            add_estimate(out, summary, row, "speedup", false);
            add_estimate(out, summary, row, "efficiency", true);
            text_format(out, "\t%s", table_text(summary, row, "verdict"));
        }
        text_format(out, "%s%s\n", placements ? "\t" : "", table_text(summary, row, "standing"));
    }
}

static void add_outcomes(Text *rows, const Table *summary)
{
    for (size_t row = 0; row < summary->rows; row++) {
        if (width_is_base(summary, row))
            continue;
        if (!rows->size)
            text_add(rows, "Program\tNodes\tSpeed-up\t95% interval\tPays\n");
        text_format(rows, "%s\t%g to %g", calibrated_curve_label(summary, row).text,
                    table_number(summary, row, "base_nodes"), table_number(summary, row, "nodes"));
        add_estimate(rows, summary, row, "speedup", false);
        text_format(rows, "\t%s\n",
                    table_is(summary, row, "verdict", "gain")   ? "yes"
                    : table_is(summary, row, "verdict", "loss") ? "no"
                                                                : "undecided");
    }
}

static void add_curve_counters(Text *out, const CalibrationTables *tables, size_t base)
{
    const Table *counters = &tables->counters;
    size_t end = curve_end(&tables->summary, base);
    Text rows = {0};
    text_add(&rows, "Mean");
    for (size_t width = base; width < end; width++)
        text_format(&rows, "\t%s",
                    nodes_label(table_number(&tables->summary, width, "nodes")).text);
    for (size_t row = 0; row < counters->rows; row++) {
        if (*table_text(counters, row, "absent") ||
            !is_about_width(counters, row, &tables->summary, base))
            continue;
        text_format(&rows, "\n%s", table_text(counters, row, "label"));
        for (size_t width = base; width < end; width++)
            text_format(
                &rows, "\t%s",
                counter_label(width_counter(tables, width, table_text(counters, row, "metric")))
                    .text);
    }
    text_add(out, base ? "<details>\n" : "<details open>\n");
    html_add_element(out, "summary", calibrated_curve_label(&tables->summary, base).text);
    html_add_table(out, &rows);
    text_add(out, "</details>\n");
    text_free(&rows);
}

static bool is_first_absence(const Table *counters, size_t row)
{
    for (size_t before = 0; before < row; before++)
        if (*table_text(counters, before, "absent") &&
            table_is(counters, before, "metric", table_text(counters, row, "metric")))
            return false;
    return *table_text(counters, row, "absent");
}

static void add_counters(Text *out, const CalibrationTables *tables)
{
    text_add(out, "<h2>Counters</h2>\n");
    for (size_t base = 0; base < tables->summary.rows; base = curve_end(&tables->summary, base))
        add_curve_counters(out, tables, base);
}

static void add_absent_counters(Text *out, const Table *counters)
{
    Text absent = {0};
    for (size_t row = 0; row < counters->rows; row++)
        if (*table_text(counters, row, "absent") && is_first_absence(counters, row))
            text_format(&absent, "%s: %s.\n", table_text(counters, row, "label"),
                        table_text(counters, row, "absent"));
    text_add(out, absent.size ? "<h2>Counters that were absent</h2>\n" : "");
    html_add_list(out, &absent);
    text_free(&absent);
}

static void add_failures(Text *out, const Table *failures)
{
    Text lines = {0};
    for (size_t row = 0; row < failures->rows; row++)
        text_format(&lines, "%s on %s%s%s: %s (%s)\n",
                    table_is(failures, row, "kind", "ceilings") ? "The ceilings"
                                                                : program_label(failures, row).text,
                    nodes_label(table_number(failures, row, "nodes")).text,
                    *table_text(failures, row, "partner") ? " beside " : "",
                    *table_text(failures, row, "partner") ? partner_label(failures, row).text : "",
                    table_text(failures, row, "reason"), table_text(failures, row, "log"));
    text_add(out, "<h2>Launches that failed</h2>\n");
    html_add_list(out, &lines);
    text_free(&lines);
}

static void report_curves(Report *report, const CalibrationTables *tables)
{
    add_missed_precision(&report->answer.advice, &tables->summary, report->manifest);
    answer_calibration(&report->answer, tables);
    add_busy_warning(&report->answer.headline, tables);
    add_calibration_limits(&report->answer.limits, tables, report->manifest);
    add_calibration_figures(&report->gallery, tables);
    add_outcomes(&report->main_table, &tables->summary);
    if (report->main_table.size) {
        text_add(report_add(report, BLOCK_TEXT, "Every width"),
                 "K_f is how many times the nodes a run has, and K_s how many times as fast it is. "
                 "The width pays if its efficiency E is above 0.");
        add_widths(report_add(report, BLOCK_TABLE, ""), &tables->summary);
    } else if (tables->summary.rows) {
        add_widths(&report->main_table, &tables->summary);
    }
    add_roofline_advice(report, tables);
    if (tables->counters.rows)
        add_counters(&report->tables, tables);
}

int report_of_calibration(Report *report, Error *error)
{
    CalibrationTables tables = {0};
    int status = calibration_tables_read(&tables, report, error);
    if (status == 0 && tables.of_pairs)
        status = report_pairs(report, &tables, error);
    else if (status == 0)
        report_curves(report, &tables);
    if (status == 0)
        add_absent_counters(&report->tables, &tables.counters);
    if (status == 0 && tables.failures.rows)
        add_failures(&report->tables, &tables.failures);
    calibration_tables_free(&tables);
    return status;
}
