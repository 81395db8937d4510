/* A sweep's cells, arranged for telling and drawing. A panel is the cells that differ only in
 * machine size and share: one answer, and one set of figures. */
#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_PANEL_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_PANEL_H

#include "plots/reports/common/answer.h"
#include "plots/reports/sweep/cell_groups.h"

enum { MOST_PANELS = 8 };

typedef struct {
    size_t row; /* in summary.csv */
    double nodes, share;
} Point;

typedef struct {
    const Table *summary;
    Label title;   /* "EASY", and whatever else tells it from the others */
    Label suffix;  /* the same for file names; empty for the first panel */
    Point *points; /* by size and then by share, both ascending */
    size_t count, spacing;
    size_t sizes, shares;
} Panel;

/* Start from {0}. */
typedef struct {
    Panel panels[MOST_PANELS];
    size_t count;
    bool has_more; /* the sweep has panels beyond these */
} Panels;

/* Leaves out cells with `fragment` off or with a scaled speed-up, and panels whose only share is 0.
 * Call panels_free whether or not it fails. */
int panels_arrange(Panels *panels, const Table *summary, Error *error);
void panels_free(Panels *panels);

/* Then sizes and shares are not what the study is about, and get no figures or findings. */
static inline bool panels_are_many_points(const Panels *panels)
{
    for (size_t i = 0; i < panels->count; i++)
        if (panels->panels[i].count > 1)
            return false;
    return panels->count > 3;
}

static inline const Point *panel_point(const Panel *panel, size_t size, size_t share)
{
    return &panel->points[size * panel->shares + share];
}

static inline double panel_number(const Panel *panel, size_t size, size_t share, const char *column)
{
    return table_number(panel->summary, panel_point(panel, size, share)->row, column);
}

static inline bool panel_is(const Panel *panel, size_t size, size_t share, const char *column,
                            const char *text)
{
    return table_is(panel->summary, panel_point(panel, size, share)->row, column, text);
}

#endif
