/* The report of `indicators --out`. */
#include <math.h>

#include "plots/render/html.h"
#include "plots/reports/commands.h"
#include "plots/reports/common/indicator_figures.h"
#include "plots/reports/indicators/apps.h"

enum { MOST_TIMELINES = 8 };

static Label percent_at(const Table *summary, size_t row, const char *column)
{
    return percent_label(table_number(summary, row, column));
}

static void add_totals(Text *out, const Table *summary, size_t row)
{
    double peak = table_number(summary, row, "peak_tflops");
    double tensor_peak = table_number(summary, row, "tensor_peak_tflops");
    if (table_number(summary, row, "useful_core_hours") >= 0)
        text_format(out, " Of the jobs' %s core hours, %s count as useful.",
                    count_label(round(table_number(summary, row, "core_hours"))).text,
                    count_label(round(table_number(summary, row, "useful_core_hours"))).text);
    if (tensor_peak > peak)
        text_format(out,
                    " The peak is %.2f Tflop/s in double precision, and %.2f with all the "
                    "GPUs' CUDA and tensor cores.",
                    peak, tensor_peak);
}

static void add_findings(Answer *answer, const Table *summary, size_t row)
{
    Label name = short_name(table_text(summary, row, "name"));
    Text *out = &answer->findings;
    text_format(
        out, "%s: over %s, jobs held %s of the core time, %s stood idle and %s was down.",
        name.text,
        duration_label(table_number(summary, row, "to") - table_number(summary, row, "from")).text,
        percent_at(summary, row, "load").text, percent_at(summary, row, "idle").text,
        percent_label(1 - table_number(summary, row, "availability")).text);
    if (table_number(summary, row, "hybrid_load") >= 0)
        text_format(out, " In peak operations, the load was %s.",
                    percent_at(summary, row, "hybrid_load").text);
    if (table_number(summary, row, "failures") > 0)
        text_format(out, " Failures (%s) cost an estimated %s of the work.",
                    count_label(table_number(summary, row, "failures")).text,
                    percent_at(summary, row, "unproductive_loss").text);
    add_totals(out, summary, row);
    text_add_char(out, '\n');
    if (table_number(summary, row, "downtime_known") == 0)
        text_format(&answer->limits,
                    "%s: no downtime is known, so any that there was counts as idle.\n", name.text);
    if (table_number(summary, row, "overhead_load") >= 0 &&
        table_number(summary, row, "overhead_coverage") < 1)
        text_format(
            &answer->limits,
            "%s: MPI and I/O time is known for %s of the load; the rest counts as computing.\n",
            name.text, percent_at(summary, row, "overhead_coverage").text);
}

/* Gives the row that stands for all: the last whole period. */
static size_t answer_indicators(Answer *answer, const Table *summary)
{
    size_t last = 0;
    for (size_t row = 0; row < summary->rows; row++)
        last = table_is(summary, row, "period", "all") ? row : last;
    for (size_t row = 0; row < MAX(last, 1); row++)
        if (table_is(summary, row, "period", "all"))
            add_findings(answer, summary, row);
    text_format(&answer->headline, "%s was loaded %s of the time",
                last ? "The fleet" : short_name(table_text(summary, 0, "name")).text,
                percent_at(summary, last, "load").text);
    if (table_number(summary, last, "downtime_known") > 0)
        text_format(&answer->headline, ", with an availability of %s and a reliability of %s",
                    percent_at(summary, last, "availability").text,
                    percent_at(summary, last, "reliability").text);
    text_add_char(&answer->headline, '.');
    text_add(&answer->sequel,
             table_number(summary, last, "downtime_known") > 0
                 ? "Load is the share of the cores' calendar time that jobs held, "
                   "and availability the share in which the cores were up."
             : last ? "Not every machine's downtime is known, and what is not known counts as idle."
                    : "No downtime is known, so any that there was counts as idle.");
    return last;
}

/* Gives the row after this machine's. */
static size_t add_timeline(Gallery *gallery, const Table *bins, size_t first, size_t number)
{
    static const char *const edges[] = {"start", "end"};
    const char *name = table_text(bins, first, "name");
    size_t end = first;
    while (end < bins->rows && table_is(bins, end, "name", name))
        end++;
    double origin = table_number(bins, first, "start");
    double span = table_number(bins, end - 1, "end") - origin;
    const TimeUnit *unit = time_unit_for(span / 2);
    Figure *figure = gallery_add(gallery, "availability", "load",
                                 number ? label_format("%zu", number + 1).text : "");
    text_format(&figure->caption, "The load and the availability of %s, as means over bins of %s.",
                short_name(name).text, duration_label(span / (double)(end - first)).text);
    figure_set_number(figure, "height", 400);
    figure_set_number(figure, "time_end", span / unit->seconds);
    figure_set_text(figure, "heading", short_name(name).text);
    figure_set_text(figure, "time_label",
                    label_format("Time from the start of the period (%s)", unit->name).text);
    figure_start_set(figure, "time load availability (percent)");
    for (size_t row = first; row < end; row++)
        for (size_t edge = 0; edge < COUNT_OF(edges); edge++)
            FIGURE_ROW(figure, (table_number(bins, row, edges[edge]) - origin) / unit->seconds,
                       100 * table_number(bins, row, "load"),
                       100 * table_number(bins, row, "availability"));
    return end;
}

static void add_month_table(Text *html, const Table *summary)
{
    static const char *const columns[] = {"availability", "load", "idle", "reliability",
                                          "mean_job_size"};
    Text rows = {0};
    size_t count = 0;
    text_add(&rows, "Machine\tMonth\tAvailability\tLoad\tIdle\tReliability\tMean job size");
    for (size_t row = 0; row < summary->rows; row++) {
        if (table_is(summary, row, "period", "all") || count++ >= MOST_TABLE_ROWS)
            continue;
        text_format(&rows, "\n%s\t%s", short_name(table_text(summary, row, "name")).text,
                    short_name(table_text(summary, row, "period")).text);
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            text_format(&rows, "\t%s", percent_at(summary, row, columns[i]).text);
    }
    if (count)
        html_add_folded_table(html, "By month", &rows, count);
    text_free(&rows);
}

/* The machines, and then the months of the row that stands for all. */
static void add_shares(Text *rows, const Table *summary, size_t last)
{
    text_add(rows, "Calendar time\tHeld by jobs\tIdle\tDown\n");
    for (int months = 0; months < 2; months++)
        for (size_t row = 0; row < summary->rows; row++) {
            if (table_is(summary, row, "period", "all") == months ||
                (months && !table_is(summary, row, "name", table_text(summary, last, "name"))))
                continue;
            text_format(rows, "%s\t%s\t%s\t%s\n",
                        short_name(table_text(summary, row, months ? "period" : "name")).text,
                        percent_at(summary, row, "load").text,
                        percent_at(summary, row, "idle").text,
                        table_number(summary, row, "downtime_known") == 0
                            ? "unknown"
                            : percent_label(1 - table_number(summary, row, "availability")).text);
        }
}

static void fill(Report *report, const Table *summary, const Table *bins)
{
    size_t last = answer_indicators(&report->answer, summary);
    add_indicator_figures(&report->gallery, summary);
    add_months_figure(&report->gallery, summary, table_text(summary, last, "name"));
    for (size_t first = 0, number = 0; first < bins->rows && number < MOST_TIMELINES;)
        first = add_timeline(&report->gallery, bins, first, number++);
    add_shares(&report->main_table, summary, last);
    report->lead = last ? NULL : gallery_find(&report->gallery, "load");
    add_indicator_table(&report->tables, summary);
    add_month_table(&report->tables, summary);
}

int report_of_indicators(Report *report, Error *error)
{
    static const char *const bin_numbers[] = {"start", "end", "load", "availability", NULL};
    Table summary = {0};
    Table bins = {0};
    bool read = report_read_table(report, "summary.csv", indicator_numbers, &summary, error) == 0 &&
                (summary.rows || FAIL_AT(error, summary.path, 1, "the summary has no rows") == 0) &&
                report_read_table(report, "timeline.csv", bin_numbers, &bins, error) == 0;
    if (read)
        fill(report, &summary, &bins);
    table_free(&summary);
    table_free(&bins);
    return read ? report_add_apps(report, error) : -1;
}
