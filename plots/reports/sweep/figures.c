#include "plots/reports/sweep/figures.h"

#include <math.h>

#include "plots/reports/common/answer.h"
#include "plots/reports/common/replay_figures.h"

enum { MOST_LINES = 8, MOST_TICS = 14 };

/* The shares, or the sizes, that get a line: up to MOST_LINES, evenly spread and with the last. */
typedef struct {
    size_t at[MOST_LINES];
    size_t count;
} Lines;

static Lines lines_among(size_t first, size_t end)
{
    Lines lines = {.count = MIN(end - first, MOST_LINES)};
    for (size_t i = 0; i < lines.count; i++)
        lines.at[i] = first + (i + 1) * (end - first) / lines.count - 1;
    return lines;
}

/* Share 0 is the baseline itself, and gets no line. */
static size_t first_real_share(const Panel *panel)
{
    return panel->shares > 1 && panel_is(panel, 0, 0, "verdict", "baseline");
}

static Figure *panel_figure(Gallery *gallery, const Panel *panel, const char *script,
                            const char *stem)
{
    Figure *figure = gallery_add(gallery, script, stem, panel->suffix.text);
    double repeats = panel_number(panel, 0, 0, "repeats");
    figure_set_text(
        figure, "heading",
        label_format("%s, %.0f repeat%s", panel->title.text, repeats, repeats == 1 ? "" : "s")
            .text);
    return figure;
}

static Label speedup_axis(const Panel *panel)
{
    return label_format("Speed-up in %s, T(0) / T(P)", metric_label(panel->summary));
}

static void label_shares(Figure *figure, const Panel *panel, Lines lines)
{
    figure_set_text(figure, "key_title", "Share P");
    figure_declare_array(figure, "labels", lines.count);
    for (size_t i = 0; i < lines.count; i++)
        figure_set_item_text(figure, "labels", i,
                             label_format("%g%%", panel_point(panel, 0, lines.at[i])->share).text);
}

void figure_add_size_axis(Figure *figure, double least, double most, const Panel *panel)
{
    double spacing = pow(most / least, 1.0 / 18);
    bool own_sizes = panel && (panel->sizes <= MOST_TICS || most < 3 * least);
    double last = 0;
    for (size_t i = 0; i < (own_sizes ? panel->sizes : 64); i++) {
        double nodes = own_sizes ? panel_point(panel, i, 0)->nodes
                                 : floor(ldexp(i % 2 ? 1.5 : 1, (int)(i / 2)));
        if (nodes < least || nodes > most || nodes < last * spacing)
            continue;
        figure_add_tic(figure, nodes, label_format("%.0f", nodes).text);
        last = nodes;
    }
    figure_set_number(figure, "x_from", least / sqrt(spacing));
    figure_set_number(figure, "x_to", most * sqrt(spacing));
    figure_set_number(figure, "logarithmic", 1);
}

static void add_point(Figure *figure, const Table *summary, size_t row, const char *column,
                      double at, bool is_alone)
{
    double value = table_number(summary, row, column);
    FIGURE_ROW(figure, at, value,
               fmin(value, table_number(summary, row, label_format("%s_low", column).text)),
               fmax(value, table_number(summary, row, label_format("%s_high", column).text)),
               is_alone);
}

void figure_add_size_point(Figure *figure, const Table *summary, size_t row, const char *column,
                           bool follows, bool is_followed)
{
    add_point(figure, summary, row, column, table_number(summary, row, "nodes"),
              !follows && !is_followed);
    if (!is_followed)
        text_add_char(&figure->data, '\n'); /* which lifts gnuplot's pen */
}

static bool precedes_next_size(const Panel *panel, size_t size)
{
    return size + 1 < panel->sizes &&
           panel_point(panel, size, 0)->nodes + 1 == panel_point(panel, size + 1, 0)->nodes;
}

static void plot_by_size(Figure *figure, const Panel *panel, const char *column)
{
    Lines lines = lines_among(first_real_share(panel), panel->shares);
    label_shares(figure, panel, lines);
    figure_add_size_axis(figure, panel_point(panel, 0, 0)->nodes,
                         panel_point(panel, panel->sizes - 1, 0)->nodes, panel);
    figure_set_text(figure, "x_label", "Machine size (nodes)");
    for (size_t i = 0; i < lines.count; i++) {
        figure_start_set(figure, label_format("nodes %s low high is_alone", column).text);
        for (size_t size = 0; size < panel->sizes; size++)
            figure_add_size_point(
                figure, panel->summary, panel_point(panel, size, lines.at[i])->row, column,
                size && precedes_next_size(panel, size - 1), precedes_next_size(panel, size));
    }
}

static void plot_by_share(Figure *figure, const Panel *panel, const char *column)
{
    Lines lines = lines_among(0, panel->sizes);
    figure_set_text(figure, "key_title", "Nodes");
    figure_set_text(figure, "x_label", "Share P of jobs that may be fragmented (%)");
    figure_set_number(figure, "x_from", -2);
    figure_set_number(figure, "x_to", 102);
    figure_set_number(figure, "logarithmic", 0);
    figure_declare_array(figure, "labels", lines.count);
    for (size_t i = 0; i < lines.count; i++) {
        figure_set_item_text(figure, "labels", i,
                             label_format("%.0f", panel_point(panel, lines.at[i], 0)->nodes).text);
        figure_start_set(figure, label_format("share %s low high is_alone", column).text);
        for (size_t share = 0; share < panel->shares; share++)
            add_point(figure, panel->summary, panel_point(panel, lines.at[i], share)->row, column,
                      panel_point(panel, 0, share)->share, false);
    }
}

static void add_speedup(Gallery *gallery, const Panel *panel, const char *stem, bool by_size)
{
    Figure *figure = panel_figure(gallery, panel, "lines", stem);
    figure_set_text(figure, "y_label", speedup_axis(panel).text);
    (by_size ? plot_by_size : plot_by_share)(figure, panel, "speedup");
    text_format(&figure->caption,
                "Speed-up against %s under %s. Above 1 the queue is faster with %s.%s",
                by_size ? "machine size" : "the share of jobs that may be fragmented",
                panel->title.text, mode_words(panel->summary, panel->points->row)->means,
                by_size                                    ? SIZE_MARKS
                : panel_number(panel, 0, 0, "repeats") > 1 ? " Bands are 95% intervals."
                                                           : "");
}

static void add_time_ratio(Gallery *gallery, const Panel *panel)
{
    Figure *figure = panel_figure(gallery, panel, "lines", "time_ratio");
    figure_set_text(figure, "y_label",
                    label_format("A(P) = T(P) / T(0), in %s", metric_label(panel->summary)).text);
    (panel->sizes > 1 ? plot_by_size : plot_by_share)(figure, panel, "time_ratio");
    text_format(&figure->caption,
                "The original study's A(P) under %s: the ratio of the mean times, with a share P "
                "of the jobs fragmented to none. "
                "Below 1 is faster.",
                panel->title.text);
}

static void add_external(Gallery *gallery, const Panel *panel)
{
    Figure *figure = panel_figure(gallery, panel, "external", "external");
    Lines lines = lines_among(first_real_share(panel), panel->shares);
    label_shares(figure, panel, lines);
    figure_set_text(figure, "y_label", speedup_axis(panel).text);
    text_format(&figure->caption,
                "Speed-up under %s against external fragmentation, the share of nodes that stand "
                "free: in the unfragmented run "
                "(left) and in the fragmented one (right). Each point is one size at one share.",
                panel->title.text);
    for (size_t i = 0; i < lines.count; i++) {
        figure_start_set(figure, "off_external_percent external_percent speedup nodes");
        for (size_t size = 0; size < panel->sizes; size++)
            FIGURE_ROW(figure,
                       100 * panel_number(panel, size, lines.at[i], "off_external_fragmentation"),
                       100 * panel_number(panel, size, lines.at[i], "external_fragmentation"),
                       panel_number(panel, size, lines.at[i], "speedup"),
                       panel_point(panel, size, 0)->nodes);
    }
}

/* For figures that give each size a column. */
static void add_column_tics(Figure *figure, const Panel *panel)
{
    size_t step = (panel->sizes + MOST_TICS - 1) / MOST_TICS;
    size_t last = panel->sizes - 1;
    for (size_t size = 0; size <= last; size++)
        if (size == last || (size % step == 0 && 3 * (last - size) >= 2 * step + 1))
            figure_add_tic(figure, (double)size,
                           label_format("%.0f", panel_point(panel, size, 0)->nodes).text);
}

static double mark_of(const Panel *panel, size_t size, size_t share)
{
    return panel_is(panel, size, share, "verdict", "gain") -
           panel_is(panel, size, share, "verdict", "loss");
}

static void add_map(Gallery *gallery, const Panel *panel)
{
    Figure *figure = panel_figure(gallery, panel, "map", "map");
    size_t first = first_real_share(panel);
    add_column_tics(figure, panel);
    figure_set_number(figure, "columns", (double)panel->sizes);
    figure_declare_array(figure, "labels", panel->shares - first);
    text_format(&figure->caption,
                "Where the gain and the loss under %s are significant after Holm's correction. "
                "Each size tried has one column.",
                panel->title.text);
    figure_start_set(figure, "column row speedup verdict(1=gain,-1=loss) no_queue nodes share");
    for (size_t share = first; share < panel->shares; share++) {
        double percent = panel_point(panel, 0, share)->share;
        figure_set_item_text(figure, "labels", share - first, label_format("%g", percent).text);
        for (size_t size = 0; size < panel->sizes; size++)
            FIGURE_ROW(figure, (double)size, (double)(share - first),
                       panel_number(panel, size, share, "speedup"), mark_of(panel, size, share),
                       panel_is(panel, size, share, "note", "no queue"),
                       panel_point(panel, size, 0)->nodes, percent);
    }
}

static void add_core_time_by_size(Gallery *gallery, const Panel *panel)
{
    Figure *figure = core_time_figure(gallery, panel->suffix.text, 2,
                                      "Machine size (nodes; a bar for each size tried)");
    size_t top = panel->shares - 1;
    Label titles[] = {
        label_format("%s, no fragmentation", panel->title.text),
        label_format("%s, share %g%%", panel->title.text, panel_point(panel, 0, top)->share)};
    add_column_tics(figure, panel);
    for (size_t i = 0; i < COUNT_OF(titles); i++) {
        core_time_start_panel(figure, i, titles[i].text);
        for (size_t size = 0; size < panel->sizes; size++)
            core_time_add_bar(figure, size, panel->summary, panel_point(panel, size, top)->row,
                              i ? "" : "off_");
    }
}

static void add_core_time_by_share(Gallery *gallery, const Panel *panel)
{
    Figure *figure = core_time_figure(gallery, panel->suffix.text, 1,
                                      "Share P of jobs that may be fragmented (%)");
    Lines lines = lines_among(first_real_share(panel), panel->shares);
    core_time_start_panel(
        figure, 0, label_format("%s on %.0f nodes", panel->title.text, panel->points->nodes).text);
    figure_add_tic(figure, 0, "off");
    core_time_add_bar(figure, 0, panel->summary, panel->points->row, "off_");
    for (size_t i = 0; i < lines.count; i++) {
        const Point *point = panel_point(panel, 0, lines.at[i]);
        figure_add_tic(figure, (double)i + 1, label_format("%g", point->share).text);
        core_time_add_bar(figure, i + 1, panel->summary, point->row, "");
    }
}

/* gnuplot refuses a plot without a single point. */
static bool has_speedup(const Panel *panel)
{
    for (size_t size = 0; size < panel->sizes; size++)
        if (!isnan(panel_number(panel, size, panel->shares - 1, "speedup")))
            return true;
    return false;
}

void add_panel_figures(Gallery *gallery, const Panel *panel)
{
    if (!has_speedup(panel))
        return;
    if (panel->sizes * (panel->shares - first_real_share(panel)) > 1) {
        add_speedup(gallery, panel, "speedup", panel->sizes > 1);
        add_map(gallery, panel);
        if (panel->sizes > 1 && panel->sizes <= MOST_LINES && panel->shares > 1)
            add_speedup(gallery, panel, "speedup_by_share", false);
        add_time_ratio(gallery, panel);
        add_external(gallery, panel);
    }
    (panel->sizes > 1 ? add_core_time_by_size : add_core_time_by_share)(gallery, panel);
}
