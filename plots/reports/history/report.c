/* The report of `job history --out`. */
#include <math.h>

#include "plots/render/html.h"
#include "plots/reports/commands.h"
#include "plots/reports/history/tables.h"

enum { MOST_BARS = 24, BAR_PIXELS = 26, FRAME_PIXELS = 120 };

/* The last months, or the heaviest users or classes; gives their number. */
static size_t pick_bars(const Table *summary, size_t table, size_t rows[MOST_BARS])
{
    size_t count = 0;
    for (size_t row = summary->rows; row--;) {
        if (!table_is(summary, row, "by", history_grouping(table)))
            continue;
        double weight = table_number(summary, row, "core_seconds");
        size_t place = count;
        while (table != HISTORY_BY_MONTH && place &&
               weight >= table_number(summary, rows[place - 1], "core_seconds"))
            place--;
        count = MIN(count + 1, MOST_BARS);
        for (size_t i = count - 1; i > place; i--)
            rows[i] = rows[i - 1];
        if (place < count)
            rows[place] = row;
    }
    return count;
}

static void add_usage_figure(Gallery *gallery, const Table *summary, size_t table)
{
    size_t rows[MOST_BARS];
    size_t count = pick_bars(summary, table, rows);
    double most = 0;
    for (size_t i = 0; i < count; i++)
        most = fmax(most, table_number(summary, rows[i], "core_seconds"));
    if (count < 2 || !(most > 0))
        return;
    double unit = most < 3600 ? 1 : 3600;
    Figure *figure = gallery_add(gallery, "usage", "by", history_grouping(table));
    text_format(&figure->caption, "Core time and jobs by %s%s.", history_grouping(table),
                count < MOST_BARS ? "" : ": 24 at the most, the rest are in the table");
    figure_set_number(figure, "height", (double)(FRAME_PIXELS + BAR_PIXELS * count));
    figure_set_text(figure, "x_label", unit > 1 ? "Core hours" : "Core seconds");
    figure_declare_array(figure, "labels", count);
    figure_start_set(figure, "bar core_time completed_jobs all_jobs");
    for (size_t i = 0; i < count; i++) {
        size_t row = rows[table == HISTORY_BY_MONTH ? count - 1 - i : i];
        figure_set_item_text(figure, "labels", i,
                             short_name(table_text(summary, row, "name")).text);
        FIGURE_ROW(figure, (double)i + 1, table_number(summary, row, "core_seconds") / unit,
                   table_number(summary, row, "completed"), table_number(summary, row, "jobs"));
    }
}

static void add_times_figure(Gallery *gallery, const Table *times)
{
    Figure *figure = NULL;
    size_t points = 0;
    for (size_t row = 0; row < times->rows; row++)
        points +=
            table_number(times, row, "predicted") > 0 && table_number(times, row, "time_ratio") > 0;
    for (size_t row = 0; points > 1 && row < times->rows; row++) {
        double predicted = table_number(times, row, "predicted");
        double ratio = table_number(times, row, "time_ratio");
        if (!(predicted > 0 && ratio > 0))
            continue;
        if (!figure) {
            figure = gallery_add(gallery, "predicted", "predicted", "");
            text_add(&figure->caption,
                     "Real against predicted run time: a point for each class, size "
                     "and width. Above the line, jobs took longer than the profile says.");
            figure_start_set(figure, "predicted real is_widened");
        }
        FIGURE_ROW(figure, predicted, predicted * ratio,
                   table_number(times, row, "nodes") > table_number(times, row, "base_nodes"));
    }
}

static void add_endings_figure(Gallery *gallery, const Table *summary)
{
    static const char *const endings[][2] = {
        {"completed", "Completed"}, {"failed", "Failed"},     {"cancelled", "Cancelled"},
        {"timeout", "Timed out"},   {"lost", "Ended unseen"}, {"unfinished", "Not ended yet"}};
    if (!summary->rows || !(table_number(summary, 0, "jobs") > 1))
        return;
    Figure *figure = gallery_add(gallery, "causes", "endings", "");
    text_add(&figure->caption, "How the jobs ended.");
    figure_set_number(figure, "height", 330);
    figure_set_number(figure, "marked", 0);
    figure_set_text(figure, "x_label", "Share of the jobs (%)");
    figure_declare_array(figure, "labels", COUNT_OF(endings));
    figure_start_set(figure, "row percent");
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        figure_set_item_text(figure, "labels", i, endings[i][1]);
        FIGURE_ROW(figure, (double)i + 1,
                   100 * table_number(summary, 0, endings[i][0]) /
                       table_number(summary, 0, "jobs"));
    }
}

/* The classes, by their core time. */
static void add_classes(Text *out, const Table *summary)
{
    size_t rows[MOST_BARS];
    size_t count = pick_bars(summary, HISTORY_BY_CLASS, rows);
    text_add(out, count ? "Class\tJobs\tCompleted\tWith extra nodes\tCore hours\n" : "");
    for (const size_t *row = rows; row < rows + count; row++)
        text_format(out, "%s\t%s\t%s\t%s\t%.2f\n",
                    short_name(table_text(summary, *row, "name")).text,
                    count_label(table_number(summary, *row, "jobs")).text,
                    count_label(table_number(summary, *row, "completed")).text,
                    count_label(table_number(summary, *row, "fragmented")).text,
                    table_number(summary, *row, "core_seconds") / 3600);
}

static void answer_usage(Answer *answer, const Table *summary)
{
    static const char *const endings[][2] = {{"failed", "Failed"},
                                             {"cancelled", "Cancelled"},
                                             {"timeout", "Timed out"},
                                             {"lost", "Ended with no word of how"},
                                             {"unfinished", "Waiting or running when last seen"}};
    if (!summary->rows) {
        text_add(&answer->headline, "The history holds no jobs.");
        return;
    }
    text_format(&answer->headline,
                "Jobs in the history: %s, of which %s completed and %s had extra nodes.",
                count_label(table_number(summary, 0, "jobs")).text,
                count_label(table_number(summary, 0, "completed")).text,
                count_label(table_number(summary, 0, "fragmented")).text);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (table_number(summary, 0, endings[i][0]) > 0)
            text_format(&answer->findings, "%s: %s.\n", endings[i][1],
                        count_label(table_number(summary, 0, endings[i][0])).text);
}

static void answer_times(Answer *answer, const Table *times)
{
    double logs = 0;
    double jobs = 0;
    double unmatched = 0;
    for (size_t row = 0; row < times->rows; row++) {
        double count = table_number(times, row, "jobs");
        double ratio = table_number(times, row, "time_ratio");
        logs += ratio > 0 ? count * log(ratio) : 0;
        jobs += ratio > 0 ? count : 0;
        unmatched += isnan(table_number(times, row, "speedup")) ? count : 0;
    }
    if (jobs > 0) {
        text_format(
            &answer->sequel,
            "Completed jobs on a measured curve (%s) took %.2f times the predicted time, as "
            "a geometric mean.",
            count_label(jobs).text, exp(logs / jobs));
        text_add(&answer->limits,
                 "A prediction is the profile's time, which is that of the input "
                 "that was measured. Jobs with other inputs may differ at every width.\n");
    }
    if (unmatched > 0)
        text_format(
            &answer->limits,
            "Fragmented jobs whose class and size never ran without extra nodes (%s) have no "
            "real speed-up, and are not in profile.csv. Submit one with --fragment off.\n",
            count_label(unmatched).text);
}

int report_of_history(Report *report, Error *error)
{
    static const char *const sums[] = {"jobs", "completed", "core_seconds", NULL};
    static const char *const times[] = {"jobs", "predicted", "time_ratio", NULL};
    Table sources[HISTORY_SOURCES] = {{0}};
    bool read =
        report_read_table(report, "summary.csv", sums, &sources[HISTORY_SUMMARY], error) == 0 &&
        report_read_table(report, "predictions.csv", times, &sources[HISTORY_PREDICTIONS], error) ==
            0;
    if (read)
        add_endings_figure(&report->gallery, &sources[HISTORY_SUMMARY]);
    for (size_t table = 0; read && table < HISTORY_TABLES; table++) {
        Text rows = {0};
        size_t count = history_add_rows(&rows, sources, table);
        Label title = table == HISTORY_TIMES ? label_format("Predicted and real run times")
                                             : label_format("By %s", history_grouping(table));
        if (count)
            html_add_folded_table(&report->tables, title.text, &rows, count);
        if (table < HISTORY_TIMES)
            add_usage_figure(&report->gallery, &sources[HISTORY_SUMMARY], table);
        text_free(&rows);
    }
    if (read) {
        add_times_figure(&report->gallery, &sources[HISTORY_PREDICTIONS]);
        add_classes(&report->main_table, &sources[HISTORY_SUMMARY]);
        answer_usage(&report->answer, &sources[HISTORY_SUMMARY]);
        answer_times(&report->answer, &sources[HISTORY_PREDICTIONS]);
    }
    for (size_t i = 0; i < HISTORY_SOURCES; i++)
        table_free(&sources[i]);
    return read ? 0 : -1;
}
