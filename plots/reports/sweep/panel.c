#include "plots/reports/sweep/panel.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const char *const within_panel[] = {"nodes", "share", NULL};

static bool share_a_panel(const Table *summary, size_t a, size_t b)
{
    const char *axis;
    for (size_t i = 0; (axis = axis_name(summary, i)); i++)
        if (!is_among(axis, within_panel) &&
            !table_is(summary, a, axis, table_text(summary, b, axis)))
            return false;
    return true;
}

/* Its number keeps a suffix distinct where the mode or the policy does not. */
static Label suffix_for(const Panels *panels, const Table *summary, size_t row)
{
    bool by_mode = panels->count && !table_is(summary, panels->panels->points->row, "fragment",
                                              table_text(summary, row, "fragment"));
    const char *axis = by_mode ? "fragment" : "policy";
    Label suffix = label_format("%.16s", table_text(summary, row, axis));
    for (char *c = suffix.text; *c; c++)
        *c = (char)(isalnum((unsigned char)*c) ? *c : '_');
    for (size_t i = 0; i < panels->count; i++)
        if (table_is(summary, panels->panels[i].points->row, axis,
                     table_text(summary, row, axis)) ||
            strcmp(panels->panels[i].suffix.text, suffix.text) == 0)
            return label_format("%s-%zu", suffix.text, panels->count + 1);
    return panels->count ? suffix : label_format("%s", "");
}

/* NULL if the row belongs to a panel beyond the last. */
static Panel *panel_for(Panels *panels, const Table *summary, size_t row)
{
    for (size_t i = panels->count; i--;)
        if (share_a_panel(summary, panels->panels[i].points->row, row))
            return &panels->panels[i];
    panels->has_more = panels->count == MOST_PANELS;
    if (panels->has_more)
        return NULL;
    Panel *panel = &panels->panels[panels->count];
    *panel = (Panel){.summary = summary,
                     .title = row_label(summary, row, within_panel),
                     .suffix = suffix_for(panels, summary, row)};
    panels->count++;
    return panel;
}

static int by_size_and_share(const void *first, const void *second)
{
    const Point *a = first;
    const Point *b = second;
    return a->nodes != b->nodes ? COMPARE(a->nodes, b->nodes) : COMPARE(a->share, b->share);
}

static int arrange_grid(Panel *panel, Error *error)
{
    const Point *points = panel->points;
    qsort(panel->points, panel->count, sizeof *points, by_size_and_share);
    for (panel->shares = 1;
         panel->shares < panel->count && points[panel->shares].nodes == points->nodes;)
        panel->shares++;
    panel->sizes = panel->count / panel->shares;
    for (size_t i = 0; i < panel->count; i++)
        if (i >= panel->sizes * panel->shares || !(points[i].nodes >= 1) ||
            points[i].share != points[i % panel->shares].share ||
            points[i].nodes != points[i - i % panel->shares].nodes)
            return FAIL_AT(error, panel->summary->path, points[i].row + 2,
                           "the rows do not give every share on every size; run the sweep again");
    return 0;
}

static bool compares_anything(const Table *summary)
{
    for (size_t row = 0; row < summary->rows; row++)
        if (!table_is(summary, row, "verdict", "baseline"))
            return true;
    return false;
}

int panels_arrange(Panels *panels, const Table *summary, Error *error)
{
    size_t rows = compares_anything(summary) ? summary->rows : 0;
    double measured = scale_nearest_1(summary);
    for (size_t row = 0; row < rows; row++) {
        Panel *panel =
            table_is(summary, row, "fragment", "off") || scale_of(summary, row) != measured
                ? NULL
                : panel_for(panels, summary, row);
        if (!panel)
            continue;
        if (!ARRAY_RESERVE(panel->points, panel->spacing, panel->count + 1))
            return FAIL_MEMORY(error);
        panel->points[panel->count++] =
            (Point){row, table_number(summary, row, "nodes"), table_number(summary, row, "share")};
    }
    for (size_t i = 0; i < panels->count; i++)
        if (arrange_grid(&panels->panels[i], error) < 0)
            return -1;
    return 0;
}

void panels_free(Panels *panels)
{
    for (size_t i = 0; i < panels->count; i++)
        free(panels->panels[i].points);
    panels->count = 0;
}
