#include "plots/reports/sweep/comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plots/reports/sweep/cell_groups.h"
#include "plots/reports/sweep/figures.h"

enum { MOST_LINES = 7, MOST_TOLD = 16, MOST_BARS = 40, BAR_PIXELS = 26 };

static const Grouping by_options = {
    true, {"fragment", "mode_options"}, .as_measured = true, .top_share = true};

static Label group_label(const Table *summary, size_t row)
{
    static const char *const within[] = {"nodes", "share", "speedup_scale", NULL};
    return row_label(summary, row, within);
}

static void add_point(Figure *figure, const Table *summary, size_t row, double at)
{
    double value = table_number(summary, row, "speedup");
    FIGURE_ROW(figure, at, value, fmin(value, table_number(summary, row, "speedup_low")),
               fmax(value, table_number(summary, row, "speedup_high")));
}

static void draw_lines(Figure *figure, const Table *summary, const CellGroups *groups, size_t count)
{
    double least = INFINITY;
    double most = 0;

    figure_set_text(figure, "x_label", "Machine size (nodes)");
    figure_set_number(figure, "categories", 1);
    figure_set_number(figure, "height", 560);
    figure_set_number(figure, "points", (double)cell_group_end(groups, 0));
    figure_declare_array(figure, "labels", MIN(count, MOST_LINES));
    for (size_t first = 0, line = 0; line < MIN(count, MOST_LINES); line++) {
        figure_set_item_text(figure, "labels", line,
                             group_label(summary, groups->members[first].row).text);
        figure_start_set(figure, "nodes speedup low high");
        for (size_t end = cell_group_end(groups, first); first < end; first++) {
            const Member *member = &groups->members[first];
            add_point(figure, summary, member->row, member->nodes);
            least = fmin(least, member->nodes);
            most = fmax(most, member->nodes);
        }
    }
    figure_add_size_axis(figure, least, most, NULL);
    if (count > MOST_LINES)
        text_format(&figure->caption, " The first %d of %zu are drawn.", MOST_LINES, count);
}

/* Without the policy, if all have the same. */
static Label bar_label(const Table *summary, size_t row)
{
    Label label = group_label(summary, row);
    const char *comma = strchr(label.text, ',');
    return comma && !table_varies(summary, "policy") ? label_format("%s", comma + 2) : label;
}

static void draw_intervals(Figure *figure, const Table *summary, const CellGroups *groups)
{
    size_t count = MIN(groups->count, MOST_BARS);
    size_t longest = 0;
    figure_set_number(figure, "height", (double)(120 + BAR_PIXELS * count));
    figure_declare_array(figure, "labels", count);
    figure_start_set(figure, "position speedup low high is_undecided");
    for (size_t i = 0; i < count; i++) {
        size_t row = groups->members[i].row;
        Label label = bar_label(summary, row);
        double value = table_number(summary, row, "speedup");
        longest = MAX(longest, strlen(label.text));
        figure_set_item_text(figure, "labels", i, label.text);
        FIGURE_ROW(figure, (double)i + 1, value,
                   fmin(value, table_number(summary, row, "speedup_low")),
                   fmax(value, table_number(summary, row, "speedup_high")),
                   table_is(summary, row, "verdict", "undecided"));
    }
    figure_set_number(figure, "label_letters", (double)longest);
    text_add(&figure->caption, " A hollow point is not significant after Holm's correction.");
}

static void drop_unknown(CellGroups *groups, const Table *summary)
{
    size_t kept = 0;
    for (size_t i = 0; i < groups->count; i++)
        if (table_number(summary, groups->members[i].row, "speedup") > 0)
            groups->members[kept++] = groups->members[i];
    groups->count = kept;
}

int add_comparison_figure(Gallery *gallery, const Table *summary, const char *baseline, bool alone,
                          Error *error)
{
    CellGroups groups;
    size_t count = 0;
    int status = cell_groups_form(&groups, summary, by_options, error);
    drop_unknown(&groups, summary);
    for (size_t first = 0; first < groups.count; first = cell_group_end(&groups, first))
        count++;
    if (status == 0 && count > (alone ? 0 : 1)) {
        bool by_size = groups.count > count;
        Figure *figure = gallery_add(gallery, by_size ? "lines" : "intervals", "comparison", "");
        figure_set_text(figure, "y_label",
                        by_size ? label_format("Speed-up in %s", metric_label(summary)).text
                                : label_format("Speed-up in %s over %s, with its 95%% interval",
                                               metric_label(summary), baseline)
                                      .text);
        text_format(&figure->caption,
                    "Each set of options against %s, at its highest share. Above 1 is faster; "
                    "intervals are 95%%.",
                    baseline);
        if (by_size)
            draw_lines(figure, summary, &groups, count);
        else
            draw_intervals(figure, summary, &groups);
    }
    free(groups.members);
    return status;
}

static Label verdict_label(const Table *summary, size_t row)
{
    double low = table_number(summary, row, "speedup_low");
    double high = table_number(summary, row, "speedup_high");
    if (!(low < high))
        return label_format("no spread to test");
    return label_format("95%% interval %.3f to %.3f, %s", low, high,
                        table_is(summary, row, "verdict", "undecided")
                            ? "not significant after Holm's correction"
                            : "significant");
}

static void add_finding(Text *out, const Table *summary, const Member *first, const Member *end)
{
    size_t gains = 0;
    size_t losses = 0;
    double logs = 0;
    for (const Member *member = first; member < end; member++) {
        gains += table_is(summary, member->row, "verdict", "gain");
        losses += table_is(summary, member->row, "verdict", "loss");
        logs += log(table_number(summary, member->row, "speedup"));
    }
    text_format(out, "%s: a speed-up of %.2f", group_label(summary, first->row).text,
                exp(logs / (double)(end - first)));
    if (end - first > 1)
        text_format(
            out,
            " as a geometric mean over %td sizes; significantly faster on %zu and slower on %zu.\n",
            end - first, gains, losses);
    else
        text_format(out, " (%s).\n", verdict_label(summary, first->row).text);
}

int answer_comparison(Answer *answer, const Table *summary, const char *baseline, size_t *best,
                      Error *error)
{
    static const char *const no_axis[] = {NULL};
    CellGroups groups;
    int status = cell_groups_form(&groups, summary, by_options, error);
    drop_unknown(&groups, summary);
    *best = groups.count ? groups.members->row : 0;
    for (size_t first = 0, told = 0, end; first < groups.count && told++ < MOST_TOLD; first = end)
        add_finding(&answer->findings, summary, groups.members + first,
                    groups.members + (end = cell_group_end(&groups, first)));
    for (size_t i = 0; i < groups.count; i++)
        if (table_number(summary, groups.members[i].row, "speedup") >
            table_number(summary, *best, "speedup"))
            *best = groups.members[i].row;
    if (groups.count)
        text_format(&answer->headline,
                    "Against the baseline of %s, the best is %s: a speed-up of %.2f in %s (%s).",
                    baseline, row_label(summary, *best, no_axis).text,
                    table_number(summary, *best, "speedup"), metric_label(summary),
                    verdict_label(summary, *best).text);
    else
        text_format(&answer->headline,
                    "No cell differs from the baseline of %s, so nothing is compared.", baseline);
    free(groups.members);
    return status;
}
