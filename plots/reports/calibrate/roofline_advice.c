#include "plots/reports/calibrate/roofline_advice.h"

static bool has_headroom(const Table *summary, size_t row)
{
    return table_number(summary, row, "headroom") > 0;
}

static void add_ceiling_row(Text *rows, const CalibrationTables *tables, size_t width)
{
    const Table *summary = &tables->summary;
    const char *name = table_text(summary, width, "bound_by");
    bool is_peak = table_is(summary, width, "bound_by", "vector");
    const char *unit = is_peak ? "Gflop/s" : "GB/s";
    double ceiling = width_ceiling(tables, width, name);
    double headroom = table_number(summary, width, "headroom");
    text_format(rows, "%s\t%g\t%s %s\t%s %s\t%s %s\t%s\n",
                calibrated_curve_label(summary, width).text, table_number(summary, width, "nodes"),
                name, is_peak ? "peak" : "bandwidth", measured_label(ceiling).text, unit,
                measured_label(ceiling / headroom).text, unit, measured_label(headroom).text);
}

/* One item for a remedy, with every run of neighbouring widths that has it. */
static void add_remedy(Text *items, const Table *summary, size_t first)
{
    const char *remedy = table_text(summary, first, "remedy");
    text_format(items, "%s This applies to", remedy);
    for (size_t row = first; row < summary->rows; row++) {
        if (!table_is(summary, row, "remedy", remedy))
            continue;
        size_t from = row, end = curve_end(summary, row);
        while (row + 1 < end && table_is(summary, row + 1, "remedy", remedy))
            row++;
        text_format(items, "%s %s, on ", from == first ? "" : ";",
                    calibrated_curve_label(summary, row).text);
        if (from < row)
            text_format(items, "%g to ", table_number(summary, from, "nodes"));
        text_add(items, nodes_label(table_number(summary, row, "nodes")).text);
    }
    text_add(items, ".\n");
}

static void add_remedies(Text *items, const Table *summary)
{
    for (size_t row = 0; row < summary->rows; row++) {
        const char *remedy = table_text(summary, row, "remedy");
        if (*remedy && table_find(summary, "remedy", remedy) == row)
            add_remedy(items, summary, row);
    }
}

void add_roofline_advice(Report *report, const CalibrationTables *tables)
{
    const Table *summary = &tables->summary;
    Text *rows = NULL, *words = NULL;
    bool exceeds = false;
    for (size_t row = 0; row < summary->rows; row++) {
        if (!has_headroom(summary, row))
            continue;
        if (!rows) {
            words = report_add(report, BLOCK_TEXT, "What limits each program");
            rows = report_add(report, BLOCK_TABLE, "");
            text_add(rows, "Program\tNodes\tBound by\tCeiling\tAchieved\tHeadroom\n");
        }
        add_ceiling_row(rows, tables, row);
        exceeds |= table_number(summary, row, "headroom") < 1;
    }
    if (!rows)
        return;
    text_add(words, "The table gives the Roofline ceiling that binds one rank. The headroom is how "
                    "many times as fast the program would run at that ceiling. It is an upper "
                    "limit, not a forecast.");
    if (exceeds)
        text_add(words, " A headroom below 1 means that a nearer cache served part of the traffic, "
                        "or that the machine was busier while the ceiling was measured.");
    add_remedies(report_add(report, BLOCK_LIST, "What usually helps"), summary);
}
