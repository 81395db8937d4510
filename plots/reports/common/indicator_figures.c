#include "plots/reports/common/indicator_figures.h"

#include <math.h>

#include "plots/render/html.h"

enum { SPECTRUM_BINS = 9, MOST_SPECTRA = 7, MOST_BARS = 60, BAR_PIXELS = 26 };

const char *const indicator_numbers[] = {"from",          "to", "availability", "load", "idle",
                                         "mean_job_size", NULL};

Label percent_label(double share)
{
    return isnan(share) ? label_format("-") : label_format("%.2f%%", 100 * share);
}

Label whole_percent_label(double share)
{
    if (isnan(share))
        return label_format("-");
    return share > 0 && share <= 0.005 ? label_format("<1%%") : label_format("%.0f%%", 100 * share);
}

static double percent_or_0(const Table *table, size_t row, const char *column)
{
    return fmax(100 * table_number(table, row, column), 0);
}

static bool is_whole(const Table *table, size_t row)
{
    return table_is(table, row, "period", "all");
}

/* The whole periods, or the months of a name. */
static bool is_bar(const Table *table, size_t row, const char *name)
{
    return table_number(table, row, "load") >= 0 &&
           (name ? !is_whole(table, row) && table_is(table, row, "name", name)
                 : is_whole(table, row));
}

static void add_bar(Figure *figure, const Table *table, size_t row, size_t position)
{
    double overhead = percent_or_0(table, row, "overhead_load");
    FIGURE_ROW(figure, (double)position + 1, percent_or_0(table, row, "load") - overhead, overhead,
               percent_or_0(table, row, "idle"), percent_or_0(table, row, "repair"),
               percent_or_0(table, row, "maintenance"), percent_or_0(table, row, "closed"),
               percent_or_0(table, row, "life_support"));
}

static Figure *calendar_figure(Gallery *gallery, const Table *table, const char *name)
{
    size_t count = 0;
    bool has_overhead = false;
    for (size_t row = 0; row < table->rows; row++)
        count += is_bar(table, row, name);
    if (!count)
        return NULL;
    Figure *figure = gallery_add(gallery, "calendar", "calendar", name ? "months" : "");
    size_t skipped = count - MIN(count, MOST_BARS);
    figure_set_number(figure, "height", (double)(150 + BAR_PIXELS * MAX(count - skipped, 2)));
    figure_declare_array(figure, "labels", count - skipped);
    figure_start_set(
        figure, "position load mpi_and_io idle repair maintenance closed life_support (percent)");
    for (size_t row = 0, bar = 0; row < table->rows; row++) {
        if (!is_bar(table, row, name) || bar++ < skipped)
            continue;
        has_overhead |= table_number(table, row, "overhead_load") > 0;
        figure_set_item_text(figure, "labels", bar - 1 - skipped,
                             short_name(table_text(table, row, name ? "period" : "name")).text);
        add_bar(figure, table, row, bar - 1 - skipped);
    }
    figure_set_number(figure, "has_overhead", has_overhead);
    if (skipped)
        text_format(&figure->caption, "The last %d of %zu are drawn. ", MOST_BARS, count);
    return figure;
}

void add_months_figure(Gallery *gallery, const Table *indicators, const char *name)
{
    Figure *figure = calendar_figure(gallery, indicators, name);
    if (figure)
        text_format(
            &figure->caption,
            "The calendar time of %s, month by month. The first and the last may be partial.",
            short_name(name).text);
}

static bool has_spectrum(const Table *table, size_t row)
{
    return is_whole(table, row) && table_number(table, row, "mean_job_size") > 0;
}

static void add_spectrum(Gallery *gallery, const Table *table)
{
    static const char *const bounds[SPECTRUM_BINS] = {"1/128", "1/64", "1/32", "1/16", "1/8",
                                                      "1/4",   "1/2",  "3/4",  "1"};
    size_t count = 0;
    for (size_t row = 0; row < table->rows; row++)
        count += has_spectrum(table, row) && count < MOST_SPECTRA;
    if (!count)
        return;
    Figure *figure = gallery_add(gallery, "spectrum", "spectrum", "");
    text_add(&figure->caption,
             "The spectrum of job sizes: the share of the allocated core time that went to jobs of "
             "each size. A bar holds the jobs above the size before it.");
    figure_set_number(figure, "height", 420);
    figure_declare_array(figure, "labels", count);
    for (size_t bin = 0; bin < SPECTRUM_BINS; bin++)
        figure_add_tic(figure, (double)bin, bounds[bin]);
    for (size_t row = 0, drawn = 0; drawn < count; row++) {
        if (!has_spectrum(table, row))
            continue;
        figure_set_item_text(figure, "labels", drawn++,
                             short_name(table_text(table, row, "name")).text);
        figure_start_set(figure, "bin percent");
        for (size_t bin = 0; bin < SPECTRUM_BINS; bin++)
            FIGURE_ROW(figure, (double)bin,
                       percent_or_0(table, row, label_format("size_spectrum_%zu", bin + 1).text));
    }
}

void add_indicator_figures(Gallery *gallery, const Table *indicators)
{
    Figure *figure = calendar_figure(gallery, indicators, NULL);
    if (figure)
        text_add(&figure->caption, "Where the calendar time of the cores went: to jobs, to "
                                   "standing idle, and to four kinds of downtime.");
    add_spectrum(gallery, indicators);
}

static const struct {
    const char *key, *label;
    const char *unit; /* NULL for a share */
} shown[] = {
    {"availability", "Availability", NULL},
    {"life_support", "Lost to power and cooling", NULL},
    {"closed", "Closed", NULL},
    {"maintenance", "In maintenance", NULL},
    {"repair", "Under repair", NULL},
    {"load", "Load", NULL},
    {"compute_load", "Load, computing", NULL},
    {"overhead_load", "Load, in MPI and I/O", NULL},
    {"idle", "Idle", NULL},
    {"peak_tflops", "Peak", " Tflop/s"},
    {"tensor_peak_tflops", "Peak with tensor cores", " Tflop/s"},
    {"tflops_load", "Peak times load", " Tflop/s"},
    {"hybrid_load", "Hybrid load", NULL},
    {"mean_job_size", "Mean job size", NULL},
    {"failures", "Failures", ""},
    {"reliability", "Reliability", NULL},
    {"unproductive_loss", "Work lost, by the formula", NULL},
    {"core_hours", "Core hours", ""},
    {"useful_core_hours", "Useful core hours", ""},
    {"lost_work", "Work really lost", NULL},
    {"checkpoint_time", "Spent on checkpoints", NULL},
};

static void add_line(Text *rows, const Table *table, size_t line)
{
    bool is_known = false;
    for (size_t row = 0; row < table->rows; row++)
        is_known |= is_whole(table, row) && !isnan(table_number(table, row, shown[line].key));
    if (!is_known)
        return;
    text_format(rows, "\n%s", shown[line].label);
    for (size_t row = 0; row < table->rows; row++) {
        double value = table_number(table, row, shown[line].key);
        if (!is_whole(table, row))
            continue;
        if (!shown[line].unit || isnan(value))
            text_format(rows, "\t%s", percent_label(value).text);
        else
            text_format(rows, "\t%.*f%s", *shown[line].unit ? 2 : 0, value, shown[line].unit);
    }
}

void add_indicator_table(Text *html, const Table *indicators)
{
    Text rows = {0};
    text_add(&rows, "Indicator");
    for (size_t row = 0; row < indicators->rows; row++)
        if (is_whole(indicators, row))
            text_format(&rows, "\t%s", short_name(table_text(indicators, row, "name")).text);
    for (size_t line = 0; line < COUNT_OF(shown); line++)
        add_line(&rows, indicators, line);
    text_add(html, "<h2>Operating indicators</h2>\n");
    html_add_table(html, &rows);
    text_free(&rows);
}
