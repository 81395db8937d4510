#include "plots/reports/calibrate/figures.h"

#include <math.h>

#include "plots/reports/common/curves_figure.h"

enum { MOST_DETAILED = 24, MOST_PANELS = 6, MOST_BARS = 48, BAR_PIXELS = 26, PANEL_PIXELS = 200 };

/* The ones that best explain a speed-up come first. */
static const char *const charted[] = {
    "memory_stall_share", "cpi",           "memory_gb_s",        "gflops",
    "counted_ghz",        "occupancy",     "context_switches_s", "infiniband_mib_s",
    "resident_mib",       "page_faults_s", "network_mib_s"};

/* The first curve's files have no number, so that a script can count on their names. */
static Figure *add_curve_figure(Gallery *gallery, const char *script, size_t number)
{
    return gallery_add(gallery, script, script, number > 1 ? label_format("%zu", number).text : "");
}

static bool is_in_series(const CalibrationTables *tables, size_t row, size_t width,
                         const char *metric)
{
    return table_is(&tables->timeline, row, "metric", metric) &&
           is_about_width(&tables->timeline, row, &tables->summary, width);
}

/* NAN if there is no such series. */
static double peak_of(const CalibrationTables *tables, size_t width, const char *metric)
{
    double peak = NAN;
    for (size_t row = 0; row < tables->timeline.rows; row++)
        if (is_in_series(tables, row, width, metric))
            peak = fmax(peak, table_number(&tables->timeline, row, "value"));
    return peak;
}

static void add_series(Figure *figure, const CalibrationTables *tables, size_t width,
                       const char *metric)
{
    figure_start_set(figure, label_format("seconds %s", metric).text);
    for (size_t row = 0; row < tables->timeline.rows; row++)
        if (is_in_series(tables, row, width, metric))
            FIGURE_ROW(figure, table_number(&tables->timeline, row, "time"),
                       table_number(&tables->timeline, row, "value"));
}

static void add_timelines(Gallery *gallery, const CalibrationTables *tables, size_t base,
                          size_t number)
{
    const Table *summary = &tables->summary;
    const size_t widths[] = {base, curve_end(summary, base) - 1};
    const char *metrics[MOST_PANELS];
    size_t panels = 0;
    for (size_t i = 0; i < COUNT_OF(charted) && panels < MOST_PANELS; i++)
        if (peak_of(tables, widths[0], charted[i]) + peak_of(tables, widths[1], charted[i]) > 0)
            metrics[panels++] = charted[i];
    if (!panels || widths[1] == base)
        return;
    Figure *figure = add_curve_figure(gallery, "counters", number);
    size_t rows = (panels + 1) / 2;
    text_add(&figure->caption,
             "Counters over time, with and without extra nodes: at each width the run nearest the "
             "mean time, averaged over its nodes. The time includes the program's set-up.");
    figure_set_text(figure, "heading", calibrated_curve_label(summary, base).text);
    figure_set_number(figure, "height", (double)(70 + PANEL_PIXELS * rows));
    figure_set_number(figure, "narrow_height", (double)(90 + PANEL_PIXELS * panels));
    figure_declare_array(figure, "headings", panels);
    figure_declare_array(figure, "labels", COUNT_OF(widths));
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        figure_set_item_text(figure, "labels", i,
                             nodes_label(table_number(summary, widths[i], "nodes")).text);
    for (size_t panel = 0; panel < panels; panel++) {
        size_t row = table_find(&tables->counters, "metric", metrics[panel]);
        figure_set_item_text(figure, "headings", panel,
                             row < tables->counters.rows
                                 ? table_text(&tables->counters, row, "label")
                                 : metrics[panel]);
        for (size_t i = 0; i < COUNT_OF(widths); i++)
            add_series(figure, tables, widths[i], metrics[panel]);
    }
}

static void add_time_split(Gallery *gallery, const Table *summary)
{
    size_t rows[MOST_BARS];
    size_t bars = 0;
    for (size_t row = 0; row < summary->rows && bars < MOST_BARS; row++)
        if (table_number(summary, row, "compute_share") >= 0)
            rows[bars++] = row;
    if (!bars)
        return;
    Figure *figure = gallery_add(gallery, "time_split", "time_split", "");
    text_add(&figure->caption, "Where the ranks' time goes between MPI_Init and MPI_Finalize. Time "
                               "in MPI includes waiting for other ranks.");
    figure_set_number(figure, "height", (double)(130 + BAR_PIXELS * bars));
    figure_declare_array(figure, "labels", bars);
    figure_start_set(figure, "bar computation mpi io (percent)");
    for (size_t bar = 0; bar < bars; bar++) {
        size_t row = rows[bar];
        figure_set_item_text(figure, "labels", bar,
                             label_format("%s, %s", calibrated_curve_label(summary, row).text,
                                          nodes_label(table_number(summary, row, "nodes")).text)
                                 .text);
        FIGURE_ROW(figure, (double)bar + 1, 100 * table_number(summary, row, "compute_share"),
                   100 * table_number(summary, row, "mpi_share"),
                   100 * table_number(summary, row, "io_share"));
    }
}

static bool is_on_roofline(const CalibrationTables *tables, size_t width)
{
    return table_number(&tables->summary, width, "intensity") > 0 &&
           table_number(&tables->summary, width, "gflops") > 0 &&
           width_ceiling(tables, width, "memory") > 0 && width_ceiling(tables, width, "vector") > 0;
}

static void add_roofline(Gallery *gallery, const CalibrationTables *tables, size_t base,
                         size_t number)
{
    static const char *const names[] = {"vector", "scalar", "memory", "L3", "L2", "L1"};
    const Table *summary = &tables->summary;
    const size_t widths[] = {base, curve_end(summary, base) - 1};
    size_t count = widths[1] == base ? 1 : 2;
    if (!is_on_roofline(tables, widths[0]) || !is_on_roofline(tables, widths[1]))
        return;
    Figure *figure = add_curve_figure(gallery, "roofline", number);
    text_format(&figure->caption,
                "The Roofline of one rank, with ceilings measured while all ranks work. Extra "
                "nodes raise the ceilings that ranks share. %s",
                table_is(summary, base, "point", "counted")
                    ? "The points are from hardware counts."
                    : "The points are from the kernel's own count of operations and bytes, not "
                      "from hardware counts.");
    figure_set_text(figure, "heading", calibrated_curve_label(summary, base).text);
    figure_set_number(figure, "narrow_height", 40 + 420 * (double)count);
    figure_declare_array(figure, "labels", count);
    figure_declare_array(figure, "rates", count * COUNT_OF(names));
    figure_start_set(figure, "flop_per_byte gflops");
    for (size_t i = 0; i < count; i++) {
        figure_set_item_text(figure, "labels", i,
                             nodes_label(table_number(summary, widths[i], "nodes")).text);
        for (size_t name = 0; name < COUNT_OF(names); name++)
            figure_set_item_number(figure, "rates", i * COUNT_OF(names) + name,
                                   fmax(0, width_ceiling(tables, widths[i], names[name])));
        FIGURE_ROW(figure, table_number(summary, widths[i], "intensity"),
                   table_number(summary, widths[i], "gflops"));
    }
}

void add_calibration_figures(Gallery *gallery, const CalibrationTables *tables)
{
    const Table *summary = &tables->summary;
    size_t number = 0;
    if (table_varies(summary, "node_ratio"))
        add_curves(gallery, summary, calibrated_curve_label);
    add_time_split(gallery, summary);
    for (size_t base = 0; base < summary->rows && ++number <= MOST_DETAILED;
         base = curve_end(summary, base)) {
        add_timelines(gallery, tables, base, number);
        add_roofline(gallery, tables, base, number);
    }
}
