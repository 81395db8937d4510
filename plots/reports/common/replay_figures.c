#include "plots/reports/common/replay_figures.h"

#include <math.h>

enum { MOST_NODES_IN_HALVES = 8 };

/* The replay that the figures show, and its clock, which they count from the first submit. */
typedef struct {
    Gallery *gallery;
    Label title;
    double nodes;
    bool fragments;         /* it gives jobs extra nodes */
    const ModeWords *words; /* NULL if it changed no job */
    double origin;
} Scene;

/* A figure's time axis. */
typedef struct {
    double origin;
    const TimeUnit *unit;
} Clock;

static Clock clock_for(Figure *figure, const Scene *scene, const Table *table, bool from_own_start)
{
    double from = INFINITY;
    double to = 0;
    for (size_t row = 0; row < table->rows; row++) {
        from = fmin(from, table_number(table, row, "start"));
        to = fmax(to, table_number(table, row, "end"));
    }
    Clock clock = {from_own_start ? from : scene->origin, time_unit_for((to - from) / 2)};
    Label since = from_own_start ? label_format("%s after the first submit",
                                                duration_label(from - scene->origin).text)
                                 : label_format("the first submit");
    figure_set_text(figure, "heading", scene->title.text);
    figure_set_text(figure, "time_label",
                    label_format("Time from %s (%s)", since.text, clock.unit->name).text);
    figure_set_number(figure, "time_end", (to - clock.origin) / clock.unit->seconds);
    figure_set_number(figure, "nodes", scene->nodes);
    figure_set_number(figure, "fragments", scene->fragments);
    return clock;
}

static double clock_reads(Clock clock, const Table *table, size_t row, const char *column)
{
    return (table_number(table, row, column) - clock.origin) / clock.unit->seconds;
}

static void add_gantt(const Scene *scene, const Table *boxes, bool is_detail)
{
    Figure *figure = gallery_add(scene->gallery, "gantt", "gantt", is_detail ? "detail" : "");
    Clock clock = clock_for(figure, scene, boxes, is_detail);
    text_format(
        &figure->caption, "%s Each box is a job on adjacent nodes; white is idle.%s",
        is_detail ? "A stretch from the middle of the schedule, job by job." : "The schedule.",
        scene->fragments ? " A job's ranks are distributed over all its nodes; the highest L are "
                           "drawn as the extra ones."
                         : "");
    figure_start_set(figure, "start end first_node end_node extra");
    for (size_t row = 0; row < boxes->rows; row++) {
        double first = table_number(boxes, row, "first_node");
        FIGURE_ROW(figure, clock_reads(clock, boxes, row, "start"),
                   clock_reads(clock, boxes, row, "end"), first,
                   first + table_number(boxes, row, "nodes"), table_number(boxes, row, "extra"));
    }
}

/* Few nodes are each drawn in two halves. Many would blur, so they get a chart for each half. */
static void add_half_box(Figure *figure, const double times[2], const Table *boxes, size_t row,
                         double second)
{
    double first = table_number(boxes, row, "first_node");
    double end = first + table_number(boxes, row, "nodes");
    double half = table_number(boxes, row, "half");
    double kind = half > 0 ? 1 + table_number(boxes, row, "slowed") : 0;
    if (half != 2 && (second > 0 || half == 0))
        FIGURE_ROW(figure, times[0], times[1], first, end, kind);
    if (half != 1 && second > 0)
        FIGURE_ROW(figure, times[0], times[1], second + first, second + end, kind);
    for (int i = 0; second == 0 && half > 0 && i < MOST_NODES_IN_HALVES && first + i < end; i++)
        FIGURE_ROW(figure, times[0], times[1], first + i + (half - 1) / 2, first + i + half / 2,
                   kind);
}

static void add_halves(const Scene *scene, const Table *boxes)
{
    Figure *figure = gallery_add(scene->gallery, "halves", "halves", "");
    bool is_detail = table_number(boxes, 0, "start") > scene->origin;
    Clock clock = clock_for(figure, scene, boxes, is_detail);
    double second = scene->nodes > MOST_NODES_IN_HALVES ? 1.06 * scene->nodes : 0;
    figure_set_number(figure, "second", second);
    figure_set_number(figure, "height", second > 0 ? 640 : 440);
    text_format(&figure->caption,
                "%s Each box is a job on adjacent nodes; white is idle. %s A slowed job ran over "
                "1%% longer than "
                "on whole nodes.",
                is_detail ? "A stretch from the middle of the schedule, on half nodes."
                          : "The schedule on half nodes.",
                second > 0 ? "Partners have the same place in the two charts, and a job on whole "
                             "nodes is in both."
                           : "Partners share the two halves of a node.");
    figure_start_set(figure, "start end bottom top kind (0 whole, 1 half, 2 slowed)");
    for (size_t row = 0; row < boxes->rows; row++)
        add_half_box(figure,
                     (const double[]){clock_reads(clock, boxes, row, "start"),
                                      clock_reads(clock, boxes, row, "end")},
                     boxes, row, second);
}

static void add_occupancy(const Scene *scene, const Table *bins)
{
    Figure *figure = gallery_add(scene->gallery, "occupancy", "gantt", "");
    Clock clock = clock_for(figure, scene, bins, false);
    figure_set_number(figure, "height", scene->fragments ? 640 : 440);
    text_format(&figure->caption,
                "The whole schedule, in bins of %s: how much of the time each node was "
                "allocated%s. Jobs take the lowest free nodes.",
                duration_label(table_number(bins, 0, "end") - table_number(bins, 0, "start")).text,
                scene->fragments ? ", and how much of it as an extra node" : "");
    figure_start_set(figure, "time node allocated_percent extra_percent");
    for (size_t row = 0; row < bins->rows; row++)
        FIGURE_ROW(figure,
                   (clock_reads(clock, bins, row, "start") + clock_reads(clock, bins, row, "end")) /
                       2,
                   table_number(bins, row, "first_node") + table_number(bins, row, "nodes") / 2,
                   round(1000 * table_number(bins, row, "allocated")) / 10,
                   round(1000 * table_number(bins, row, "extra")) / 10);
}

static void add_load(const Scene *scene, const Table *bins)
{
    static const char *const edges[] = {"start", "end"};
    Figure *figure = gallery_add(scene->gallery, "load", "load", "");
    Clock clock = clock_for(figure, scene, bins, false);
    figure_set_number(figure, "height", 600);
    figure_set_text(figure, "after", scene->words ? scene->words->with : "");
    text_format(
        &figure->caption, "Load and queue length over time, as means over bins of %s%s.",
        duration_label(table_number(bins, 0, "end") - table_number(bins, 0, "start")).text,
        scene->words
            ? label_format(", beside the same jobs without %s (before)", scene->words->means).text
            : "");
    figure_start_set(
        figure, "time allocated_percent extra_percent waiting off_allocated_percent off_waiting");
    for (size_t row = 0; row < bins->rows; row++)
        for (size_t edge = 0; edge < COUNT_OF(edges); edge++)
            FIGURE_ROW(figure, clock_reads(clock, bins, row, edges[edge]),
                       100 * table_number(bins, row, "allocated"),
                       100 * table_number(bins, row, "extra"), table_number(bins, row, "waiting"),
                       100 * table_number(bins, row, "off_allocated"),
                       table_number(bins, row, "off_waiting"));
}

static Scene scene_of(Report *report, const Table *summary, const Table *timeline)
{
    bool changes = table_number(summary, 0, "fragmented") > 0;
    Scene scene = {.gallery = &report->gallery,
                   .nodes = table_number(summary, 0, "nodes"),
                   .fragments = changes && !is_coscheduled(summary, 0),
                   .words = changes ? mode_words(summary, 0) : NULL,
                   .origin = table_number(timeline, 0, "start")};
    scene.title = label_format("%s on %s, %s of %s jobs %s", policy_label(summary, 0).text,
                               nodes_label(scene.nodes).text,
                               count_label(table_number(summary, 0, "fragmented")).text,
                               count_label(table_number(summary, 0, "jobs")).text,
                               is_coscheduled(summary, 0) ? "on halves" : "widened");
    return scene;
}

int add_schedule_figures(Report *report, const Table *summary, Error *error)
{
    static const char *const timeline_numbers[] = {"start", "end",     "allocated",
                                                   "extra", "waiting", NULL};
    static const char *const box_numbers[] = {"start", "end", "first_node", "nodes", "extra", NULL};
    static const char *const half_numbers[] = {"start", "end",    "first_node", "nodes",
                                               "half",  "slowed", NULL};
    Table timeline = {0};
    Table boxes = {0};
    Table bins = {0};
    Table halves = {0};
    bool read =
        report_read_table(report, "timeline.csv", timeline_numbers, &timeline, error) == 0 &&
        report_read_table(report, "gantt.csv", box_numbers, &boxes, error) == 0 &&
        report_read_table(report, "occupancy.csv", box_numbers, &bins, error) == 0 &&
        report_read_table(report, "halves.csv", half_numbers, &halves, error) == 0;
    if (read && summary->rows && timeline.rows) {
        Scene scene = scene_of(report, summary, &timeline);
        add_load(&scene, &timeline);
        if (bins.rows)
            add_occupancy(&scene, &bins);
        if (boxes.rows)
            add_gantt(&scene, &boxes, bins.rows > 0);
        if (halves.rows)
            add_halves(&scene, &halves);
    }
    table_free(&timeline);
    table_free(&boxes);
    table_free(&bins);
    table_free(&halves);
    return read ? 0 : -1;
}

Figure *core_time_figure(Gallery *gallery, const char *suffix, size_t panels, const char *x_label)
{
    Figure *figure = gallery_add(gallery, "core_time", "core_time", suffix);
    text_add(&figure->caption,
             "Where the machine's core time goes: used by ranks, idle on the last node that a job "
             "needs (natural), "
             "idle because of extra nodes (artificial), or on free nodes (external).");
    figure_set_number(figure, "height", panels > 1 ? 620 : 440);
    figure_set_text(figure, "x_label", x_label);
    figure_declare_array(figure, "headings", panels);
    return figure;
}

void core_time_start_panel(Figure *figure, size_t panel, const char *title)
{
    figure_set_item_text(figure, "headings", panel, title);
    figure_start_set(figure, "position used natural artificial external (percent)");
}

void core_time_add_bar(Figure *figure, size_t position, const Table *summary, size_t row,
                       const char *prefix)
{
    static const char *const shares[] = {"used", "natural_fragmentation",
                                         "artificial_fragmentation", "external_fragmentation"};
    double values[1 + COUNT_OF(shares)] = {(double)position};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        double share = table_number(summary, row, label_format("%s%s", prefix, shares[i]).text);
        values[1 + i] = isnan(share) ? 0 : 100 * share;
    }
    figure_add_row(figure, values, COUNT_OF(values));
}
