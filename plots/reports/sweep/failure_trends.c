#include "plots/reports/sweep/failure_trends.h"

#include <math.h>

#include "plots/reports/common/decision_words.h"
#include "plots/reports/sweep/cell_groups.h"

enum { MOST_LINES = 7, MOST_POINTS = 64 };

/* Cells that differ only along the axis, in its rising order. */
typedef struct {
    size_t rows[MOST_POINTS];
    size_t count;
} Line;

typedef struct {
    const Table *summary;
    const char *axis, *axis_label;
    Line lines[MOST_LINES];
    size_t count;
} Trend;

static double x_of(const Trend *trend, size_t row)
{
    return table_number(trend->summary, row, trend->axis);
}

static bool share_a_line(const Trend *trend, size_t a, size_t b)
{
    const char *axis;
    for (size_t i = 0; (axis = axis_name(trend->summary, i)); i++)
        if (!span_is(span_of(axis), trend->axis) &&
            !table_is(trend->summary, a, axis, table_text(trend->summary, b, axis)))
            return false;
    return true;
}

static void add_row(Trend *trend, size_t row)
{
    Line *line = trend->lines;
    while (line < trend->lines + trend->count && !share_a_line(trend, line->rows[0], row))
        line++;
    if (line == trend->lines + MOST_LINES || line->count == MOST_POINTS)
        return;
    trend->count += !line->count;
    size_t at = line->count++;
    for (; at && x_of(trend, line->rows[at - 1]) > x_of(trend, row); at--)
        line->rows[at] = line->rows[at - 1];
    line->rows[at] = row;
}

/* A value of 0 means none, and has no place on the axis. False unless the first line has two
 * points. */
static bool find_lines(Trend *trend, bool only_compared)
{
    for (size_t row = 0; row < trend->summary->rows; row++)
        if (x_of(trend, row) > 0 && table_number(trend->summary, row, "speedup") > 0 &&
            !(only_compared && table_is(trend->summary, row, "verdict", "baseline")))
            add_row(trend, row);
    return trend->lines->count > 1;
}

static Label line_label(const Trend *trend, const Line *line)
{
    const char *const axis[] = {trend->axis, NULL};
    Label label = plain_label(trend->summary, line->rows[0], axis);
    return *label.text ? label : row_label(trend->summary, line->rows[0], axis);
}

static Figure *start_figure(Gallery *gallery, const Trend *trend, const char *name,
                            const char *y_label)
{
    Figure *figure = gallery_add(gallery, "trend", trend->axis, name);
    const Line *first = trend->lines;
    double from = x_of(trend, first->rows[0]);
    double to = x_of(trend, first->rows[first->count - 1]);
    double spacing = pow(to / from, 1.0 / 11);
    double last = 0;
    for (size_t i = 0; i < first->count; i++)
        if (x_of(trend, first->rows[i]) >= last * spacing)
            figure_add_tic(figure, x_of(trend, first->rows[i]),
                           duration_label(last = x_of(trend, first->rows[i])).text);
    figure_set_number(figure, "x_from", from / sqrt(spacing));
    figure_set_number(figure, "x_to", to * sqrt(spacing));
    figure_set_text(figure, "x_label", trend->axis_label);
    figure_set_text(figure, "y_label", y_label);
    return figure;
}

/* The sum of two columns, as a percentage; `second` may be NULL. */
static void add_share_line(Figure *figure, const Trend *trend, const Line *line, const char *first,
                           const char *second)
{
    figure_start_set(figure, "seconds percent low high");
    for (const size_t *row = line->rows; row < line->rows + line->count; row++) {
        double value = 100 * (table_number(trend->summary, *row, first) +
                              (second ? table_number(trend->summary, *row, second) : 0));
        FIGURE_ROW(figure, x_of(trend, *row), value, value, value);
    }
}

static void draw_speedup(Gallery *gallery, const Trend *trend)
{
    const Table *summary = trend->summary;
    Figure *figure = start_figure(gallery, trend, "speedup",
                                  label_format("Speed-up in %s", metric_label(summary)).text);
    text_add(
        &figure->caption,
        "Above 1 is faster than the baseline, which suffers failures at the same rate. They grow "
        "more frequent to the left; bands are 95% intervals.");
    figure_set_number(figure, "level", 1);
    figure_declare_array(figure, "labels", trend->count);
    for (const Line *line = trend->lines; line < trend->lines + trend->count; line++) {
        figure_set_item_text(figure, "labels", (size_t)(line - trend->lines),
                             line_label(trend, line).text);
        figure_start_set(figure, "seconds speedup low high");
        for (const size_t *row = line->rows; row < line->rows + line->count; row++) {
            double value = table_number(summary, *row, "speedup");
            FIGURE_ROW(figure, x_of(trend, *row), value,
                       fmin(value, table_number(summary, *row, "speedup_low")),
                       fmax(value, table_number(summary, *row, "speedup_high")));
        }
    }
}

static void draw_waste(Gallery *gallery, const Trend *trend)
{
    Figure *figure = start_figure(gallery, trend, "waste", "Allocated core time wasted (%)");
    bool has_baseline = !table_is(trend->summary, trend->lines->rows[0], "verdict", "baseline") &&
                        trend->count < MOST_LINES;
    text_add(&figure->caption,
             "Work that was lost to outages, plus the time spent on checkpoints.");
    figure_declare_array(figure, "labels", trend->count + has_baseline);
    for (size_t i = 0; i < trend->count; i++) {
        figure_set_item_text(figure, "labels", i, line_label(trend, &trend->lines[i]).text);
        add_share_line(figure, trend, &trend->lines[i], "lost_work", "checkpoint_time");
    }
    if (!has_baseline)
        return;
    figure_set_item_text(figure, "labels", trend->count, "the first one's baseline");
    add_share_line(figure, trend, trend->lines, "off_lost_work", "off_checkpoint_time");
}

static void tell_cost(Text *out, const Trend *trend, const Line *line)
{
    const Table *summary = trend->summary;
    size_t rare = line->rows[line->count - 1];
    size_t often = line->rows[0];
    text_format(
        out,
        "%s: as a node's mean time between failures falls from %s to %s, the speed-up goes from "
        "%.2f to %.2f. Then %.1f%% of the work is lost, against %.1f%% in the baseline.\n",
        line_label(trend, line).text, duration_label(x_of(trend, rare)).text,
        duration_label(x_of(trend, often)).text, table_number(summary, rare, "speedup"),
        table_number(summary, often, "speedup"), 100 * table_number(summary, often, "lost_work"),
        100 * table_number(summary, often, "off_lost_work"));
}

static double time_in(const Table *summary, size_t row)
{
    return table_number(summary, row,
                        label_format("mean_%s", table_text(summary, 0, "metric")).text);
}

/* The row of the shortest time, or with a `sign` of -1 of the longest. */
static size_t best_on(const Trend *trend, const Line *line, double sign)
{
    size_t best = line->rows[0];
    for (const size_t *row = line->rows; row < line->rows + line->count; row++)
        if (sign * time_in(trend->summary, *row) < sign * time_in(trend->summary, best))
            best = *row;
    return best;
}

static void tell_best_interval(Text *out, const Trend *trend, const Line *line)
{
    const Table *summary = trend->summary;
    size_t best = best_on(trend, line, 1);
    text_format(out,
                "%s: of the checkpoint intervals tried, %s gives the shortest %s, %s; %.1f%% of "
                "the allocated time is then lost, and %.1f%% spent on checkpoints.\n",
                line_label(trend, line).text, duration_label(x_of(trend, best)).text,
                metric_label(summary), duration_label(time_in(summary, best)).text,
                100 * table_number(summary, best, "lost_work"),
                100 * table_number(summary, best, "checkpoint_time"));
}

static void tell(Text *out, const Trend *trend,
                 void (*tell_line)(Text *, const Trend *, const Line *))
{
    for (const Line *line = trend->lines; line < trend->lines + trend->count; line++)
        if (line->count > 1)
            tell_line(out, trend, line);
}

static void open_with_interval(Answer *answer, const Trend *trend)
{
    const Table *summary = trend->summary;
    size_t best = best_on(trend, trend->lines, 1);
    size_t worst = best_on(trend, trend->lines, -1);
    Label others = plain_label(summary, best, (const char *const[]){trend->axis, NULL});
    text_clear(&answer->headline);
    text_clear(&answer->sequel);
    text_format(&answer->headline,
                "Of the intervals tried%s%s, a checkpoint every %s does best: %s is %s.",
                *others.text ? " with " : "", others.text, duration_label(x_of(trend, best)).text,
                metric_in_words(summary, 0), duration_label(time_in(summary, best)).text);
    text_format(
        &answer->sequel,
        "Then %.1f%% of the jobs' time is lost to failures, and %.1f%% goes into checkpoints.",
        100 * table_number(summary, best, "lost_work"),
        100 * table_number(summary, best, "checkpoint_time"));
    if (worst != best)
        text_format(
            &answer->sequel, " The worst interval, %s, %s.",
            duration_label(x_of(trend, worst)).text,
            effect_phrase(summary, 0, time_in(summary, worst) / time_in(summary, best), false)
                .text);
}

static const Figure *last_figure(const Report *report)
{
    return &report->gallery.figures[report->gallery.count - 1];
}

void add_failure_trends(Report *report, const Table *summary)
{
    Trend compared = {summary, "mtbf", .axis_label = "Mean time between failures of one node"};
    Trend rates = compared;
    Trend intervals = {summary, "checkpoint_interval", .axis_label = "Checkpoint interval"};
    bool compares =
        table_varies(summary, "verdict") || !table_is(summary, 0, "verdict", "baseline");
    if (table_varies(summary, "mtbf") && find_lines(&compared, true)) {
        tell(&report->answer.findings, &compared, tell_cost);
        draw_speedup(&report->gallery, &compared);
        report->lead = last_figure(report);
        draw_waste(&report->gallery, &compared);
    } else if (table_varies(summary, "mtbf") && find_lines(&rates, false)) {
        draw_waste(&report->gallery, &rates);
    }
    if (table_varies(summary, "checkpoint_interval") && find_lines(&intervals, false)) {
        tell(&report->answer.findings, &intervals, tell_best_interval);
        draw_waste(&report->gallery, &intervals);
        if (!compares) {
            open_with_interval(&report->answer, &intervals);
            report->lead = last_figure(report);
        }
    }
}
