/* The report of `inspect --out`. */
#include <math.h>

#include "plots/render/html.h"
#include "plots/reports/commands.h"

typedef enum { AXIS_CORES, AXIS_DURATIONS, AXIS_PERCENT, AXIS_SINCE_FIRST, AXIS_PLAIN } BarAxis;

static const struct {
    const char *name, *x_label, *caption;
    BarAxis axis;
} charts[] = {
    {"sizes", "Cores, up to", "Job sizes. A bar holds the jobs above the size before it.",
     AXIS_CORES},
    {"runtimes", "Run time, up to", "Run times. A bar holds the jobs above the time before it.",
     AXIS_DURATIONS},
    {"estimates", "Run time as a share of the estimate (%)",
     "How much of its estimate a job used. The bar at 100% holds those that outran it; jobs whose "
     "estimate is missing or exact are left out.",
     AXIS_PERCENT},
    {"arrivals", "Time from the first submit", "Arrivals over the log.", AXIS_SINCE_FIRST},
    {"hours", "Hour of the day, on the log's clock (UTC for dates)",
     "Arrivals by the hour of the day.", AXIS_PLAIN},
};

static void label_bar(Figure *figure, BarAxis axis, const Table *bins, size_t first, size_t bar,
                      size_t bars)
{
    double from = table_number(bins, first + bar, "from");
    double to = table_number(bins, first + bar, "to");
    size_t step =
        axis == AXIS_SINCE_FIRST || axis == AXIS_DURATIONS ? (bars + 7) / 8 : (bars + 12) / 13;
    const Label labels[] = {
        count_label(fmin(to, 1e18)), duration_label(to), label_format("%.0f", 100 * from),
        duration_label(from - table_number(bins, first, "from")), label_format("%g", from)};
    if (bar % step == 0)
        figure_add_tic(figure, (double)bar - (axis > AXIS_DURATIONS ? 0.5 : 0), labels[axis].text);
}

static void add_chart(Gallery *gallery, const Table *bins, size_t chart)
{
    size_t first = table_find(bins, "histogram", charts[chart].name);
    size_t bars = 0;
    double jobs = 0;
    double core_seconds = 0;
    for (;
         first + bars < bins->rows && table_is(bins, first + bars, "histogram", charts[chart].name);
         bars++) {
        jobs += table_number(bins, first + bars, "jobs");
        core_seconds += table_number(bins, first + bars, "core_seconds");
    }
    if (bars < 2 || !(jobs > 0 && core_seconds > 0))
        return;
    Figure *figure = gallery_add(gallery, "bars", charts[chart].name, "");
    text_add(&figure->caption, charts[chart].caption);
    figure_set_number(figure, "height", 400);
    figure_set_number(figure, "bars", (double)bars);
    figure_set_text(figure, "x_label", charts[chart].x_label);
    figure_start_set(figure, "bar jobs core_time (percent)");
    for (size_t bar = 0; bar < bars; bar++) {
        label_bar(figure, charts[chart].axis, bins, first, bar, bars);
        FIGURE_ROW(figure, (double)bar, 100 * table_number(bins, first + bar, "jobs") / jobs,
                   100 * table_number(bins, first + bar, "core_seconds") / core_seconds);
    }
}

static void add_counts(Text *out, const Table *summary)
{
    static const char *const counts[][2] = {
        {"skipped_no_runtime", "Skipped for having no run time"},
        {"skipped_no_cores", "Skipped for having no cores"},
        {"skipped_negative_submit", "Skipped for a negative or unknown submit time"},
        {"skipped_bad_lines", "Lines that could not be read"},
        {"rejected", "Jobs wider than the machine, which a replay rejects"},
        {"overruns", "Jobs that outrun their estimate, which a replay kills there"},
        {"steps", "Steps, which are no jobs"},
        {"partial_runs", "Partial runs, which are no jobs"},
        {"filtered", "Left out by the filters"},
        {"duplicates", "Duplicates dropped"}};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (table_number(summary, 0, counts[i][0]) > 0)
            text_format(out, "%s: %s.\n", counts[i][1],
                        count_label(table_number(summary, 0, counts[i][0])).text);
}

static void answer_inspection(Answer *answer, const Table *summary)
{
    double load = table_number(summary, 0, "offered_load");
    text_format(&answer->headline, "The log holds %s usable jobs, submitted over %s",
                count_label(table_number(summary, 0, "jobs")).text,
                duration_label(table_number(summary, 0, "last_submit") -
                               table_number(summary, 0, "first_submit"))
                    .text);
    if (load > 0)
        text_format(&answer->headline, ", which offer a load of %.2f to %s processors", load,
                    count_label(table_number(summary, 0, "processors")).text);
    text_add_char(&answer->headline, '.');
    if (load >= 1)
        text_add(&answer->sequel,
                 "That is more work than the machine can do, so check its size before a replay. ");
    double skipped = table_number(summary, 0, "skipped");
    if (skipped > 0)
        text_format(&answer->sequel, "Left out as unusable: %s.", count_label(skipped).text);
    else
        text_add(&answer->sequel, "No job is left out as unusable.");
    add_counts(&answer->findings, summary);
    if (table_is(summary, 0, "processors_source", "peak"))
        text_add(&answer->limits, "The log does not state its machine's size, so that is the most "
                                  "processors that it shows in use at once.\n");
}

static void add_facts(Text *rows, const Table *summary)
{
    static const struct {
        const char *key, *label;
        Label (*show)(double);
    } facts[] = {{"jobs", "Usable jobs", count_label},
                 {"users", "Users", count_label},
                 {"max_cores", "Cores of the widest job", count_label},
                 {"rejected", "Jobs wider than the machine", count_label},
                 {"overruns", "Jobs that outrun their estimate", count_label},
                 {"mean_runtime", "Mean run time", duration_label},
                 {"max_runtime", "Longest run time", duration_label},
                 {"mean_recorded_wait", "Mean wait, as recorded", duration_label}};
    text_add(rows, "Fact\tIn the log\n");
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (table_number(summary, 0, facts[i].key) > 0)
            text_format(rows, "%s\t%s\n", facts[i].label,
                        facts[i].show(table_number(summary, 0, facts[i].key)).text);
}

static void add_leaders(Text *out, const Table *leaders, double core_seconds)
{
    Text rows = {0};
    text_add(out, leaders->rows ? "<h2>Who used the core time</h2>\n" : "");
    for (size_t row = 0; row < leaders->rows; row++) {
        const char *tag = table_text(leaders, row, "tag");
        if (!rows.size)
            text_format(&rows, "By %s\tJobs\tCore time\n", tag);
        text_format(&rows, "%s\t%s\t%.1f%%\n", table_text(leaders, row, "name"),
                    count_label(table_number(leaders, row, "jobs")).text,
                    100 * table_number(leaders, row, "core_seconds") / core_seconds);
        if (row + 1 < leaders->rows && table_is(leaders, row + 1, "tag", tag))
            continue;
        html_add_table(out, &rows);
        text_add(out, "<br>\n");
        text_clear(&rows);
    }
    text_free(&rows);
}

int report_of_inspection(Report *report, Error *error)
{
    static const char *const totals[] = {"jobs", "core_seconds", NULL};
    static const char *const edges[] = {"from", "to", "jobs", "core_seconds", NULL};
    Table summary = {0};
    Table bins = {0};
    Table leaders = {0};
    bool read = report_read_table(report, "summary.csv", totals, &summary, error) == 0 &&
                (summary.rows || FAIL_AT(error, summary.path, 1, "the summary has no rows") == 0) &&
                report_read_table(report, "histograms.csv", edges, &bins, error) == 0 &&
                report_read_table(report, "leaders.csv", totals, &leaders, error) == 0;
    for (size_t chart = 0; read && chart < COUNT_OF(charts); chart++)
        add_chart(&report->gallery, &bins, chart);
    if (read) {
        answer_inspection(&report->answer, &summary);
        add_facts(&report->main_table, &summary);
        add_leaders(&report->tables, &leaders, table_number(&summary, 0, "core_seconds"));
    }
    table_free(&summary);
    table_free(&bins);
    table_free(&leaders);
    return read ? 0 : -1;
}
