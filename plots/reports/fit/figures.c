#include "plots/reports/fit/figures.h"

#include <math.h>

#include "plots/reports/common/paired_bars.h"

enum { MOST_BARS = 16 };

const Cause wait_causes[CAUSE_COUNT] = {
    {"queued_share", "Waiting for nodes", "waiting for free nodes"},
    {"capped_share", "A user's limit", "at a user's limit"},
    {"downtime_share", "Downtime", "downtime"},
    {"chained_share", "Waiting for a job", "waiting for another job"},
    {"held_share", "Fixed holds", "unexplained (fixed holds)"}};

static double mean_of(const Table *totals, size_t row, const char *column)
{
    return table_number(totals, row, column) / fmax(table_number(totals, row, "jobs"), 1);
}

void add_periods_figure(Gallery *gallery, const Table *periods, double period)
{
    if (periods->rows < 2)
        return;
    Figure *figure = gallery_add(gallery, "periods", "periods", "");
    const TimeUnit *time = time_unit_for(period * (double)periods->rows / 2);
    double longest = 1;
    for (size_t row = 0; row < periods->rows; row++)
        longest = fmax(longest, mean_of(periods, row, "recorded_total"));
    const TimeUnit *wait = time_unit_for(longest / 2);
    text_format(&figure->caption, "The mean wait of the jobs submitted in each period of %s.",
                duration_label(period).text);
    figure_set_number(figure, "height", 400);
    figure_set_number(figure, "time_end", period * (double)periods->rows / time->seconds);
    figure_set_text(figure, "x_label",
                    label_format("Time from the first job (%s)", time->name).text);
    figure_set_text(figure, "y_label", label_format("Mean wait (%s)", wait->name).text);
    figure_start_set(figure, "time recorded simulated");
    for (size_t row = 0; row < periods->rows; row++)
        for (size_t edge = row; edge <= row + 1; edge++)
            FIGURE_ROW(figure, (double)edge * period / time->seconds,
                       mean_of(periods, row, "recorded_total") / wait->seconds,
                       mean_of(periods, row, "simulated_total") / wait->seconds);
}

void add_causes_figure(Gallery *gallery, const Table *summary)
{
    Figure *figure = gallery_add(gallery, "causes", "causes", "");
    text_add(&figure->caption,
             "The recorded wait by its cause. A fixed hold (orange) is a delay that the model "
             "cannot explain, so no simulated change shortens it.");
    figure_set_text(figure, "x_label", "Share of the recorded wait (%)");
    figure_set_number(figure, "marked", CAUSE_COUNT);
    figure_set_number(figure, "height", 330);
    figure_declare_array(figure, "labels", CAUSE_COUNT);
    figure_start_set(figure, "row percent");
    for (size_t i = 0; i < CAUSE_COUNT; i++) {
        figure_set_item_text(figure, "labels", i, wait_causes[i].label);
        FIGURE_ROW(figure, (double)i + 1, 100 * table_number(summary, 0, wait_causes[i].column));
    }
}

typedef struct {
    Label label;
    double jobs, recorded, simulated; /* mean waits */
} Bar;

static Figure *add_bars(Gallery *gallery, const char *name, const Bar *bars, size_t count)
{
    PairedBar pairs[MOST_BARS];
    for (size_t i = 0; i < count; i++)
        pairs[i] =
            (PairedBar){label_format("%s (%s)", bars[i].label.text, count_label(bars[i].jobs).text),
                        bars[i].recorded, bars[i].simulated};
    return add_paired_bars(gallery, name, (BarTitles){"Mean wait", "recorded", "simulated"}, pairs,
                           count);
}

void add_widths_figure(Gallery *gallery, const Table *widths)
{
    Bar bars[MOST_BARS];
    size_t count = 0;
    for (size_t row = 0; row < MIN(widths->rows, MOST_BARS); row++)
        if (table_number(widths, row, "jobs") > 0)
            bars[count++] =
                (Bar){short_name(table_text(widths, row, "group")),
                      table_number(widths, row, "jobs"), table_number(widths, row, "recorded_mean"),
                      table_number(widths, row, "simulated_mean")};
    Figure *figure = add_bars(gallery, "widths", bars, count);
    if (figure)
        text_add(&figure->caption, "The mean wait by job size, with the number of jobs. Single "
                                   "jobs need one node. Small, medium and large jobs need up to "
                                   "1/16, 1/4 and 1/2 of the machine, and huge jobs need more.");
}

/* Keeps those with the most jobs, in that order. */
static void insert_bar(Bar *bars, size_t *count, Bar bar)
{
    size_t at = *count;
    *count = MIN(*count + 1, MOST_BARS);
    for (; at && bars[at - 1].jobs < bar.jobs; at--)
        bars[at] = bars[at - 1];
    bars[at] = bar;
}

void add_partitions_figure(Gallery *gallery, const Table *partitions)
{
    Bar bars[MOST_BARS + 1];
    size_t count = 0;
    if (partitions->rows < 2)
        return;
    for (size_t row = 0; row < partitions->rows; row++)
        insert_bar(bars, &count,
                   (Bar){short_name(table_text(partitions, row, "partition")),
                         table_number(partitions, row, "jobs"),
                         mean_of(partitions, row, "recorded_total"),
                         mean_of(partitions, row, "simulated_total")});
    Figure *figure = add_bars(gallery, "partitions", bars, count);
    text_format(&figure->caption,
                "The mean wait in each partition or queue, with the number of jobs%s.",
                count < partitions->rows ? "; partitions.csv has the smaller ones too" : "");
}
