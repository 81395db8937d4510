#include "plots/reports/sweep/comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plots/reports/common/decision_words.h"
#include "plots/reports/sweep/cell_groups.h"
#include "plots/reports/sweep/figures.h"

enum { MOST_LINES = 7, MOST_TOLD = 16, MOST_BARS = 40, BAR_PIXELS = 36 };

static const Grouping by_options = {
    true, {"fragment", "mode_options"}, .as_measured = true, .top_share = true};

static Label group_label(const Table *summary, size_t row)
{
    static const char *const within[] = {"nodes", "share", "speedup_scale", NULL};
    return row_label(summary, row, within);
}

/* In plain words, since the figure may lead. It leaves out the site if all have the same. */
static Label series_label(const Table *summary, const CellGroups *groups, size_t row)
{
    static const char *const within[] = {"nodes", "share", "speedup_scale", NULL};
    Label label = plain_label(summary, row, within);
    Label site = plain_label(summary, row, all_but_site);
    size_t shared = strlen(site.text);
    for (size_t i = 0; i < groups->count; i++)
        shared *= share_a_site(summary, groups->members[i].row, row);
    if (shared && strncmp(label.text, site.text, shared) == 0 && label.text[shared] == ',')
        return label_format("%s", label.text + shared + 2);
    return *label.text ? label : plain_option("fragment", table_text(summary, row, "fragment"));
}

static void draw_lines(Figure *figure, const Table *summary, const CellGroups *groups, size_t count)
{
    double least = INFINITY;
    double most = 0;
    size_t longest = 0;
    figure_set_text(figure, "x_label", "Machine size (nodes)");
    figure_set_number(figure, "categories", 1);
    figure_declare_array(figure, "labels", MIN(count, MOST_LINES));
    for (size_t first = 0, line = 0; line < MIN(count, MOST_LINES); line++) {
        const Member *from = &groups->members[first];
        const Member *end = &groups->members[first = cell_group_end(groups, first)];
        Label label = series_label(summary, groups, from->row);
        longest = MAX(longest, strlen(label.text));
        figure_set_item_text(figure, "labels", line, label.text);
        figure_start_set(figure, "nodes speedup low high is_alone");
        for (const Member *member = from; member < end; member++) {
            figure_add_size_point(figure, summary, member->row, "speedup",
                                  member > from && member[-1].nodes + 1 == member->nodes,
                                  member + 1 < end && member[1].nodes == member->nodes + 1);
            least = fmin(least, member->nodes);
            most = fmax(most, member->nodes);
        }
    }
    figure_set_number(figure, "label_letters", (double)longest);
    figure_add_size_axis(figure, least, most, NULL);
    text_add(&figure->caption, SIZE_MARKS);
    if (count > MOST_LINES)
        text_format(&figure->caption, " The first %d of %zu are drawn.", MOST_LINES, count);
}

static void draw_intervals(Figure *figure, const Table *summary, const CellGroups *groups)
{
    size_t count = MIN(groups->count, MOST_BARS);
    bool has_hollow = false;
    figure_set_number(figure, "height", (double)(90 + BAR_PIXELS * count));
    figure_declare_array(figure, "labels", count);
    figure_start_set(figure, "position speedup low high is_undecided");
    for (size_t i = 0; i < count; i++) {
        size_t row = groups->members[i].row;
        Label label = series_label(summary, groups, row);
        double value = table_number(summary, row, "speedup");
        has_hollow |= table_is(summary, row, "verdict", "undecided");
        figure_set_item_text(figure, "labels", i, label.text);
        double low = table_number(summary, row, "speedup_low");
        FIGURE_ROW(figure, (double)i + 1, value, low > 0 ? low : value,
                   fmax(value, table_number(summary, row, "speedup_high")),
                   table_is(summary, row, "verdict", "undecided"));
    }
    if (table_number(summary, 0, "repeats") > 1)
        text_add(&figure->caption, " Bars are 95% intervals.");
    if (has_hollow)
        text_add(&figure->caption, " A hollow point may be chance.");
}

static void drop_unknown(CellGroups *groups, const Table *summary)
{
    size_t kept = 0;
    for (size_t i = 0; i < groups->count; i++)
        if (table_number(summary, groups->members[i].row, "speedup") > 0)
            groups->members[kept++] = groups->members[i];
    groups->count = kept;
}

static Label speedup_caption(const Table *summary)
{
    return label_format("Where the speed-up is over 1, %s is shorter.",
                        metric_in_words(summary, 0));
}

static void draw(Figure *figure, const Table *summary, const CellGroups *groups)
{
    size_t count = 0;
    for (size_t first = 0; first < groups->count; first = cell_group_end(groups, first))
        count++;
    figure->script = groups->count > count ? "lines" : "intervals";
    figure_set_text(figure, "y_label", "Speed-up (1 = no change)");
    if (groups->count > count)
        draw_lines(figure, summary, groups, count);
    else
        draw_intervals(figure, summary, groups);
}

/* Keeps the members that are on the site of that row. */
static void keep_site(CellGroups *groups, const Table *summary, size_t row)
{
    size_t kept = 0;
    for (size_t i = 0; i < groups->count; i++)
        if (share_a_site(summary, groups->members[i].row, row))
            groups->members[kept++] = groups->members[i];
    groups->count = kept;
}

int add_comparison_figures(Report *report, const Table *summary, size_t lead_row, Error *error)
{
    CellGroups groups;
    int status = cell_groups_form(&groups, summary, by_options, error);
    size_t compared = groups.count;
    drop_unknown(&groups, summary);
    size_t all = groups.count;
    Figure *figure =
        status == 0 && all > 1 ? gallery_add(&report->gallery, "", "comparison", "") : NULL;
    if (figure) {
        text_format(&figure->caption, "%s", speedup_caption(summary).text);
        draw(figure, summary, &groups);
        if (all < compared)
            text_format(&figure->caption, " Left out: %zu with a time of zero, and so no ratio.",
                        compared - all);
    }
    if (lead_row < summary->rows)
        keep_site(&groups, summary, lead_row);
    if (figure && groups.count > 1 && groups.count < all && table_varies(summary, "nodes")) {
        figure = gallery_add(&report->gallery, "", "sizes", "");
        text_format(&figure->caption, "With %s. %s",
                    plain_label(summary, lead_row, all_but_site).text,
                    speedup_caption(summary).text);
        draw(figure, summary, &groups);
    }
    report->lead = figure;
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

int add_comparison_findings(Text *out, const Table *summary, Error *error)
{
    CellGroups groups;
    int status = cell_groups_form(&groups, summary, by_options, error);
    drop_unknown(&groups, summary);
    for (size_t first = 0, told = 0, end; first < groups.count && told++ < MOST_TOLD; first = end) {
        end = cell_group_end(&groups, first);
        add_finding(out, summary, groups.members + first, groups.members + end);
    }
    free(groups.members);
    return status;
}
