#include "plots/reports/run/recorded_waits.h"

#include <math.h>

#include "plots/render/html.h"

static void add_figure(Gallery *gallery, const Table *quantiles)
{
    static const struct {
        double seconds;
        const char *label;
    } tics[] = {{1, "1 s"},        {10, "10 s"},     {60, "1 min"},  {600, "10 min"},
                {3600, "1 h"},     {21600, "6 h"},   {86400, "1 d"}, {604800, "7 d"},
                {2592000, "30 d"}, {31536000, "1 y"}};
    Figure *figure = gallery_add(gallery, "waits", "waits", "");
    double longest = 60;
    text_add(&figure->caption, "The waits that the log recorded, and those of the replay without "
                               "fragmentation. Waits under a second are drawn at one.");
    figure_start_set(figure, "percent recorded simulated (seconds)");
    for (size_t row = 0; row < quantiles->rows; row++) {
        double waits[] = {fmax(table_number(quantiles, row, "recorded"), 1),
                          fmax(table_number(quantiles, row, "simulated"), 1)};
        FIGURE_ROW(figure, 100 * table_number(quantiles, row, "quantile"), waits[0], waits[1]);
        longest = fmax(longest, fmax(waits[0], waits[1]));
    }
    figure_set_number(figure, "height", 420);
    figure_set_number(figure, "longest", longest);
    for (size_t i = 0; i < COUNT_OF(tics); i++)
        figure_add_tic(figure, tics[i].seconds, tics[i].label);
}

static void add_table(Text *html, const Table *groups)
{
    static const char *const measures[] = {"mean", "p50", "p90"};
    Text rows = {0};
    text_add(&rows, "Width\tJobs\tMean, recorded\tsimulated\tMedian, recorded\tsimulated\t90th "
                    "percentile, recorded\tsimulated\tDistance");
    for (size_t row = 0; row < groups->rows; row++) {
        if (!(table_number(groups, row, "jobs") > 0))
            continue;
        text_format(&rows, "\n%s\t%s", short_name(table_text(groups, row, "group")).text,
                    count_label(table_number(groups, row, "jobs")).text);
        for (size_t i = 0; i < 2 * COUNT_OF(measures); i++)
            text_format(
                &rows, "\t%s",
                duration_label(table_number(groups, row,
                                            label_format("%s_%s", i % 2 ? "simulated" : "recorded",
                                                         measures[i / 2])
                                                .text))
                    .text);
        text_format(&rows, "\t%.3f", table_number(groups, row, "distance"));
    }
    text_add(html,
             "<h2>Recorded and simulated waits</h2>\n<p>Widths are one node, and up to a 16th, a "
             "quarter, half and all of the machine. "
             "The distance is the widest gap between the two distributions, from 0 to 1.</p>\n");
    html_add_table(html, &rows);
    text_free(&rows);
}

int add_recorded_waits(Report *report, Error *error)
{
    static const char *const group_numbers[] = {"jobs", "recorded_mean", "simulated_mean",
                                                "distance", NULL};
    static const char *const quantile_numbers[] = {"quantile", "recorded", "simulated", NULL};
    Table groups = {0};
    Table quantiles = {0};
    bool read = report_read_table(report, "recorded.csv", group_numbers, &groups, error) == 0 &&
                report_read_table(report, "waits.csv", quantile_numbers, &quantiles, error) == 0;
    if (read && groups.rows && quantiles.rows) {
        text_format(&report->answer.limits,
                    "The log recorded a mean wait of %s, and the model gives %s; the two "
                    "distributions are at most %.0f%% of the jobs apart.\n",
                    duration_label(table_number(&groups, 0, "recorded_mean")).text,
                    duration_label(table_number(&groups, 0, "simulated_mean")).text,
                    100 * table_number(&groups, 0, "distance"));
        add_figure(&report->gallery, &quantiles);
        add_table(&report->tables, &groups);
    }
    table_free(&groups);
    table_free(&quantiles);
    return read ? 0 : -1;
}
