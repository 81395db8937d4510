#include "plots/reports/run/recorded_waits.h"

#include "plots/render/html.h"
#include "plots/reports/common/distributions.h"

static void add_figure(Gallery *gallery, const Table *quantiles)
{
    Figure *figure = add_distribution(
        gallery, quantiles,
        (Distribution){"waits", {"recorded", "simulated"}, {"recorded", "simulated"}, false});
    if (figure)
        text_add(&figure->caption,
                 "The waits that the log recorded, and those of the replay without "
                 "extra nodes. Shorter waits than a second are drawn at one second.");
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
    if (read && groups.rows) {
        text_format(&report->answer.limits,
                    "The log recorded a mean wait of %s, and the model gives %s. The share of jobs "
                    "that wait less than a given time differs between the two by up to %.0f "
                    "percentage points.\n",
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
