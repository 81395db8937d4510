#include "plots/reports/calibrate/tables.h"

#include <math.h>

#include "base/folders/manifest.h"

static int read_pairs(CalibrationTables *tables, const Report *report, Error *error)
{
    static const char *const summary[] = {"ranks",          "partner_ranks", "seconds_compact",
                                          "seconds_shared", "speed",         "speed_low",
                                          "speed_high",     "overlap",       NULL};
    static const char *const counters[] = {"ranks", "partner_ranks", "mean", NULL};
    static const char *const failures[] = {"ranks", "partner_ranks", "nodes", NULL};
    if (report_read_table(report, "summary.csv", summary, &tables->summary, error) < 0 ||
        report_read_table(report, "counters.csv", counters, &tables->counters, error) < 0)
        return -1;
    return report_read_table(report, "failures.csv", failures, &tables->failures, error);
}

int calibration_tables_read(CalibrationTables *tables, const Report *report, Error *error)
{
    static const char *const summary[] = {"ranks",        "base_nodes", "nodes",   "runs",
                                          "seconds",      "node_ratio", "speedup", "speedup_low",
                                          "speedup_high", "efficiency", NULL};
    static const char *const counters[] = {"ranks", "nodes", "mean", NULL};
    static const char *const timeline[] = {"ranks", "nodes", "time", "value", NULL};
    static const char *const ceilings[] = {"ranks", "nodes", "rate", NULL};
    static const char *const failures[] = {"ranks", "nodes", NULL};
    tables->of_pairs =
        cJSON_IsTrue(cJSON_GetObjectItem(manifest_options(report->manifest), "pairs"));
    if (tables->of_pairs)
        return read_pairs(tables, report, error);
    if (report_read_table(report, "summary.csv", summary, &tables->summary, error) < 0 ||
        report_read_table(report, "counters.csv", counters, &tables->counters, error) < 0 ||
        report_read_table(report, "timeline.csv", timeline, &tables->timeline, error) < 0 ||
        report_read_table(report, "ceilings.csv", ceilings, &tables->ceilings, error) < 0)
        return -1;
    return report_read_table(report, "failures.csv", failures, &tables->failures, error);
}

void calibration_tables_free(CalibrationTables *tables)
{
    table_free(&tables->summary);
    table_free(&tables->counters);
    table_free(&tables->timeline);
    table_free(&tables->ceilings);
    table_free(&tables->failures);
}

size_t curve_end(const Table *summary, size_t row)
{
    do
        row++;
    while (row < summary->rows && !width_is_base(summary, row));
    return row;
}

bool is_same_program(const Table *table, size_t row, const Table *other, size_t other_row)
{
    static const char *const keys[] = {"app", "class", "ranks"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!table_is(table, row, keys[i], table_text(other, other_row, keys[i])))
            return false;
    return true;
}

bool is_about_width(const Table *table, size_t row, const Table *summary, size_t width)
{
    static const char *const keys[] = {"nodes", "ranks", "placement", "app", "class"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (*table_text(table, row, keys[i]) &&
            !table_is(table, row, keys[i], table_text(summary, width, keys[i])))
            return false;
    return true;
}

double width_counter(const CalibrationTables *tables, size_t width, const char *metric)
{
    const Table *counters = &tables->counters;
    for (size_t row = 0; row < counters->rows; row++)
        if (table_is(counters, row, "metric", metric) &&
            is_about_width(counters, row, &tables->summary, width))
            return table_number(counters, row, "mean");
    return NAN;
}

double width_ceiling(const CalibrationTables *tables, size_t width, const char *name)
{
    const Table *ceilings = &tables->ceilings;
    for (size_t row = 0; row < ceilings->rows; row++)
        if (table_is(ceilings, row, "ceiling", name) &&
            is_about_width(ceilings, row, &tables->summary, width))
            return table_number(ceilings, row, "rate") / 1e9;
    return NAN;
}

static Label label_of(const char *app, const char *class, double ranks)
{
    return label_format("%s%s%s, %g rank%s", short_name(app).text, *class ? "." : "", class, ranks,
                        ranks == 1 ? "" : "s");
}

Label program_label(const Table *table, size_t row)
{
    Label label = label_of(table_text(table, row, "app"), table_text(table, row, "class"),
                           table_number(table, row, "ranks"));
    double threads = table_number(table, row, "threads");
    return threads > 1 ? label_format("%s of %g threads", label.text, threads) : label;
}

Label partner_label(const Table *table, size_t row)
{
    return label_of(table_text(table, row, "partner"), table_text(table, row, "partner_class"),
                    table_number(table, row, "partner_ranks"));
}

Label measured_label(double value)
{
    return fabs(value) >= 999.5 ? count_label(value) : label_format("%.3g", value);
}

Label counter_label(double value)
{
    return isnan(value) ? label_format("absent") : measured_label(value);
}

Label seconds_label(double seconds)
{
    return label_format(seconds < 0.1 ? "%#.3g" : "%.3f", seconds);
}

Label calibrated_curve_label(const Table *summary, size_t row)
{
    Label program = program_label(summary, row);
    return table_varies(summary, "placement")
               ? label_format("%s, %s", program.text, table_text(summary, row, "placement"))
               : program;
}
