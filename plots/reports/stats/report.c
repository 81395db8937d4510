/* The report of `stats --out`. */
#include <math.h>
#include <string.h>

#include "base/names.h"
#include "base/number.h"
#include "plots/render/html.h"
#include "plots/reports/commands.h"
#include "plots/reports/common/indicator_figures.h"
#include "plots/reports/stats/joined.h"

#define IDLE_BELOW 0.5
#define NOTABLE_SHARE 0.01     /* of the core time; a node's daemons are idle by design */
#define LOGARITHMIC_SPREAD 100 /* between the groups' medians */

enum { MOST_BOXES = 20, MOST_NAMED = 5, MOST_RANKED = 50 };

typedef struct {
    Table summary, ranking, metrics, totals, outliers;
    Names ranked; /* numbered as the ranking's rows */
    const char *by;
} Tables;

typedef struct {
    size_t row; /* of the summary */
    double core_hours;
    size_t outliers; /* its row there, or that table's count of rows if it has none */
} Box;

typedef struct {
    Box items[MOST_BOXES + 1]; /* the most core time first */
    size_t count, offered;
} Boxes;

static void offer_box(Boxes *boxes, const Tables *tables, size_t row)
{
    uint32_t ranked =
        names_find(&tables->ranked, span_of(table_text(&tables->summary, row, "group")));
    Box box = {row,
               ranked == NAME_NONE ? 0
                                   : fmax(0, table_number(&tables->ranking, ranked, "core_hours")),
               tables->outliers.rows};
    size_t at = boxes->count;
    for (; at && boxes->items[at - 1].core_hours < box.core_hours; at--)
        boxes->items[at] = boxes->items[at - 1];
    boxes->items[at] = box;
    boxes->count = MIN(boxes->count + 1, MOST_BOXES);
    boxes->offered++;
}

static void set_range(Figure *figure, const Table *summary, const Boxes *boxes, bool is_share)
{
    double least = INFINITY;
    double most = -INFINITY;
    double least_median = INFINITY;
    double most_median = 0;
    for (const Box *box = boxes->items; box < boxes->items + boxes->count; box++) {
        least = fmin(least, table_number(summary, box->row, "min"));
        most = fmax(most, table_number(summary, box->row, "max"));
        least_median = fmin(least_median, table_number(summary, box->row, "median"));
        most_median = fmax(most_median, table_number(summary, box->row, "median"));
    }
    bool is_logarithmic = !is_share && least > 0 && most_median > LOGARITHMIC_SPREAD * least_median;
    figure_set_number(figure, "is_logarithmic", is_logarithmic);
    figure_set_number(figure, "least", is_logarithmic ? least : fmin(least, 0));
    figure_set_number(figure, "most", is_share || most <= 0 ? fmax(most, 1) : most);
}

/* It names files. */
static bool is_plain_name(const char *name)
{
    return *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")];
}

static void find_outliers(Boxes *boxes, const Tables *tables, const char *metric)
{
    for (size_t row = 0; row < tables->outliers.rows; row++) {
        if (!table_is(&tables->outliers, row, "metric", metric))
            continue;
        const char *group = table_text(&tables->outliers, row, "group");
        for (Box *box = boxes->items; box < boxes->items + boxes->count; box++)
            if (table_is(&tables->summary, box->row, "group", group))
                box->outliers = row;
    }
}

/* Each of a group's tags is cut short on its own, so that the last still tells groups apart. */
static Label group_label(const Tables *tables, const char *group)
{
    if (!strchr(tables->by, ','))
        return short_name(group);
    Label label = {{0}};
    for (Span rest = span_of(group); rest.size;)
        label = label_format("%s%s%s", label.text, *label.text ? "/" : "",
                             short_name(span_excerpt(span_take_until(&rest, '/')).text).text);
    return label;
}

static void add_boxes(Figure *figure, const Tables *tables, const Boxes *boxes)
{
    static const char *const columns[] = {"min", "q1", "median", "q3", "p95", "max", "mean"};
    enum { LOW = 1 + COUNT_OF(columns), HIGH, VALUES };
    figure_declare_array(figure, "labels", boxes->count);
    figure_start_set(figure, "group min q1 median q3 p95 max mean low_whisker high_whisker");
    for (size_t i = 0; i < boxes->count; i++) {
        const Box *box = &boxes->items[i];
        double values[VALUES] = {(double)i + 1};
        for (size_t j = 0; j < COUNT_OF(columns); j++)
            values[1 + j] = table_number(&tables->summary, box->row, columns[j]);
        bool has_outliers = box->outliers < tables->outliers.rows;
        values[LOW] = has_outliers ? table_number(&tables->outliers, box->outliers, "low_whisker")
                                   : table_number(&tables->summary, box->row, "min");
        values[HIGH] = has_outliers ? table_number(&tables->outliers, box->outliers, "high_whisker")
                                    : table_number(&tables->summary, box->row, "max");
        figure_set_item_text(
            figure, "labels", i,
            group_label(tables, table_text(&tables->summary, box->row, "group")).text);
        figure_add_row(figure, values, VALUES);
    }
}

static void add_outliers(Figure *figure, const Table *outliers, const Boxes *boxes)
{
    size_t drawn = 0;
    double samples = 0;
    for (size_t i = 0; i < boxes->count; i++) {
        size_t row = boxes->items[i].outliers;
        if (row == outliers->rows)
            continue;
        samples += table_number(outliers, row, "low_outliers") +
                   table_number(outliers, row, "high_outliers");
        for (Span rest = span_of(table_text(outliers, row, "shown")); rest.size;) {
            double value;
            if (number_parse_real(span_take_until(&rest, ' '), &value) != NUMBER_OK)
                continue;
            if (!drawn++)
                figure_start_set(figure, "group outlier");
            FIGURE_ROW(figure, (double)i + 1, value);
        }
    }
    figure_set_number(figure, "has_outliers", drawn > 0);
    if (!drawn)
        text_add(&figure->caption, " Whiskers reach the extremes.");
    else
        text_format(&figure->caption,
                    " Whiskers reach the last values within 1.5 interquartile ranges of the box. "
                    "Circles mark the outliers beyond them (%s%s).",
                    count_label(samples).text,
                    samples > (double)drawn ? "; close ones share a circle" : "");
}

static void add_figure(Gallery *gallery, const Tables *tables, const char *metric,
                       const char *label)
{
    const Table *summary = &tables->summary;
    Boxes boxes = {0};
    for (size_t row = 0; row < summary->rows; row++)
        if (table_is(summary, row, "metric", metric))
            offer_box(&boxes, tables, row);
    if (!boxes.count || !is_plain_name(metric) || gallery->count == MOST_FIGURES)
        return;
    Figure *figure = gallery_add(gallery, "boxes", metric, "");
    text_format(&figure->caption, "%s, by %s.", label, tables->by);
    find_outliers(&boxes, tables, metric);
    add_boxes(figure, tables, &boxes);
    add_outliers(figure, &tables->outliers, &boxes);
    if (boxes.offered > boxes.count)
        text_format(&figure->caption, " These are the %zu of %zu with the most core time.",
                    boxes.count, boxes.offered);
    figure_set_number(figure, "height", 130 + 28 * (double)boxes.count);
    figure_set_text(figure, "x_label", label);
    set_range(figure, summary, &boxes, strstr(label, "(share)"));
}

static Label cell_label(const Table *table, size_t row, const char *column, bool is_share)
{
    double value = table_number(table, row, column);
    if (isnan(value))
        return label_format("-");
    return is_share ? whole_percent_label(value)
                    : label_format(value >= 1000 ? "%.0f" : "%.3g", value);
}

static Excerpt group_of(const Table *ranking, size_t row)
{
    return span_excerpt(span_of(table_text(ranking, row, "group")));
}

static void add_ranking(Text *rows, const Tables *tables, bool whole)
{
    static const struct {
        const char *column, *heading;
        bool is_share;
        bool leads; /* it is in the table of the first screen */
    } columns[] = {{"core_hours_at_stake", "At stake", false, true},
                   {"score", "Score", false, true},
                   {"memory_stall_share", "Memory stalls", true, true},
                   {"memory_gb_s", "GB/s a core", false, true},
                   {"core_hours", "Core hours", false, true},
                   {"occupancy", "Occupancy", true, false},
                   {"gpu_utilization", "GPU use", true, false}};
    text_format(rows, "By %s", tables->by);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (whole || columns[i].leads)
            text_format(rows, "\t%s", columns[i].heading);
    for (size_t row = 0; row < MIN(tables->ranking.rows, MOST_RANKED); row++) {
        text_format(rows, "\n%s", group_of(&tables->ranking, row).text);
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            if (whole || columns[i].leads)
                text_format(
                    rows, "\t%s",
                    cell_label(&tables->ranking, row, columns[i].column, columns[i].is_share).text);
    }
    text_add_char(rows, '\n');
}

static void add_idlers(Text *out, const Table *ranking, const char *column, const char *opening,
                       double least_hours)
{
    size_t found = 0;
    for (size_t row = 0; row < ranking->rows; row++)
        if (table_number(ranking, row, column) < IDLE_BELOW &&
            !(table_number(ranking, row, "core_hours") < least_hours) && ++found <= MOST_NAMED)
            text_format(out, "%s %s (%s)", found == 1 ? opening : ",", group_of(ranking, row).text,
                        cell_label(ranking, row, column, true).text);
    if (found > MOST_NAMED)
        text_format(out, " and %zu more", found - MOST_NAMED);
    text_add(out, found ? ".\n" : "");
}

/* Only the first is named, which has the most core time. */
static void add_unranked(Text *out, const Table *ranking, double least_hours)
{
    size_t row = 0;
    while (row < ranking->rows && !isnan(table_number(ranking, row, "score")))
        row++;
    if (row < ranking->rows && table_number(ranking, row, "core_hours") >= least_hours)
        text_format(out, "%s used %s core hours, but has no memory counters, and so no rank.\n",
                    group_of(ranking, row).text,
                    cell_label(ranking, row, "core_hours", false).text);
}

static void answer_samples(Answer *answer, const Tables *tables)
{
    const Table *ranking = &tables->ranking;
    bool has_stakes = ranking->rows && !isnan(table_number(ranking, 0, "core_hours_at_stake"));
    double hours = 0;
    for (size_t row = 0; row < ranking->rows; row++)
        hours += fmax(0, table_number(ranking, row, "core_hours"));
    if (!ranking->rows)
        text_add(&answer->headline, "No sample is left to summarise.");
    else if (isnan(table_number(ranking, 0, "score")) && hours == 0)
        text_add(&answer->headline,
                 "No group can be ranked: the samples show neither core time nor memory counters.");
    else if (isnan(table_number(ranking, 0, "score")))
        text_format(&answer->headline,
                    "%s used the most core time; without memory counters, none can be ranked.",
                    group_of(ranking, 0).text);
    else /* Older folders, and samples without CPU times, are ranked by the score alone. */
        text_format(&answer->headline, "%s %s%s.", group_of(ranking, 0).text,
                    has_stakes ? "has the most core time at stake" : "is the most bound by memory",
                    strcmp(tables->by, "app") == 0 ? ", and so the first to calibrate" : "");
    if (ranking->rows && !isnan(table_number(ranking, 0, "score"))) {
        text_format(&answer->sequel, "%s weighs memory stalls and memory traffic alike. ",
                    has_stakes ? "At stake are the core hours times a score that" : "The score");
        add_unranked(&answer->findings, ranking, NOTABLE_SHARE * hours);
    }
    text_format(&answer->sequel, "Of %s samples, %s count, with %s of core time.",
                count_label(table_number(&tables->totals, 0, "read")).text,
                count_label(table_number(&tables->totals, 0, "kept")).text,
                duration_label(3600 * hours).text);
    add_idlers(&answer->findings, ranking, "occupancy",
               "Using under half of their cores' time:", NOTABLE_SHARE * hours);
    add_idlers(&answer->findings, ranking, "gpu_utilization",
               "Using under half of their GPUs' time:", 0);
    text_add(&answer->limits, "Every sample counts alike. An interval in which a process neither "
                              "ran nor held a GPU has no sample.\n");
    if (table_number(&tables->totals, 0, "tolerance") > 0)
        text_format(&answer->limits, "Quartiles and percentiles may be up to %.2g%% low.\n",
                    100 * table_number(&tables->totals, 0, "tolerance"));
}

static int read_tables(const Report *report, Tables *tables, Error *error)
{
    static const char *const spread[] = {"mean", "min", "q1", "median", "q3", "p95", "max", NULL};
    static const char *const worth[] = {"score", "core_hours", "occupancy", NULL};
    static const char *const totals[] = {"read", "kept", "tolerance", NULL};
    static const char *const tails[] = {"low_whisker", "high_whisker", "low_outliers",
                                        "high_outliers", NULL};
    static const char *const none[] = {NULL};
    if (report_read_table(report, "summary.csv", spread, &tables->summary, error) < 0 ||
        report_read_table(report, "ranking.csv", worth, &tables->ranking, error) < 0 ||
        report_read_table(report, "outliers.csv", tails, &tables->outliers, error) < 0 ||
        report_read_table(report, "metrics.csv", none, &tables->metrics, error) < 0 ||
        report_read_table(report, "totals.csv", totals, &tables->totals, error) < 0)
        return -1;
    if (!tables->totals.rows)
        return FAIL_AT(error, report->folder, 0, "totals.csv has no rows");
    for (size_t row = 0; row < tables->ranking.rows; row++)
        if (names_add(&tables->ranked, span_of(table_text(&tables->ranking, row, "group"))) ==
            NAME_NONE)
            return FAIL_MEMORY(error);
    return 0;
}

int report_of_samples(Report *report, Error *error)
{
    Tables tables = {.ranked.tells_case_apart = true,
                     .by = json_text(cJSON_GetObjectItem(report->manifest, "options"), "by")};
    int status = read_tables(report, &tables, error);
    for (size_t row = 0; status == 0 && row < tables.metrics.rows; row++)
        add_figure(&report->gallery, &tables, table_text(&tables.metrics, row, "metric"),
                   table_text(&tables.metrics, row, "label"));
    if (status == 0) {
        answer_samples(&report->answer, &tables);
        report->lead = gallery_find(&report->gallery, "memory_stall_share");
    }
    if (status == 0 && tables.ranking.rows) {
        Text rows = {0};
        add_ranking(&report->main_table, &tables, false);
        add_ranking(&rows, &tables, true);
        html_add_table(&report->tables, &rows);
        text_free(&rows);
    }
    if (status == 0)
        status = report_add_join(report, error);
    table_free(&tables.summary);
    table_free(&tables.ranking);
    table_free(&tables.metrics);
    table_free(&tables.totals);
    table_free(&tables.outliers);
    names_free(&tables.ranked);
    return status;
}
