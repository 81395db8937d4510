#include "plots/reports/sweep/boundary.h"

#include <math.h>

/* One size above a boundary would be no rule. */
enum { FEWEST_ABOVE = 2 };

/* Over the sizes that were tested, at the highest share. Shares of node time are percentages. */
typedef struct {
    size_t tested, gains, losses;
    size_t above;   /* sizes with more than `ceiling`, which all gain */
    double ceiling; /* the most at which a size did not gain */
    double from;    /* the least of those above */
    double least, most;
    double last_loss; /* the most at which a size lost */
} Boundary;

static bool has_verdict(const Panel *panel, size_t size, const char *verdict)
{
    return panel_is(panel, size, panel->shares - 1, "verdict", verdict);
}

/* NAN for a size that says nothing: one without a test, or without a queue. */
static double idle_share(const Panel *panel, size_t size)
{
    size_t top = panel->shares - 1;
    if (has_verdict(panel, size, "untested") || panel_is(panel, size, top, "note", "no queue"))
        return NAN;
    return 100 * panel_number(panel, size, top, "off_external_fragmentation");
}

static Boundary boundary_of(const Panel *panel)
{
    Boundary boundary = {.ceiling = -1, .from = NAN, .least = NAN, .most = NAN, .last_loss = NAN};
    for (size_t size = 0; size < panel->sizes; size++) {
        double idle = idle_share(panel, size);
        if (isnan(idle))
            continue;
        boundary.tested++;
        boundary.gains += has_verdict(panel, size, "gain");
        boundary.losses += has_verdict(panel, size, "loss");
        boundary.least = fmin(boundary.least, idle);
        boundary.most = fmax(boundary.most, idle);
        if (!has_verdict(panel, size, "gain"))
            boundary.ceiling = fmax(boundary.ceiling, idle);
        if (has_verdict(panel, size, "loss"))
            boundary.last_loss = fmax(boundary.last_loss, idle);
    }
    for (size_t size = 0; size < panel->sizes; size++)
        if (idle_share(panel, size) > boundary.ceiling) {
            boundary.above++;
            boundary.from = fmin(boundary.from, idle_share(panel, size));
        }
    return boundary;
}

static bool divides(Boundary boundary)
{
    return boundary.above >= FEWEST_ABOVE && boundary.above < boundary.tested;
}

static void add_conclusion(Text *out, Boundary found)
{
    size_t below = found.tested - found.above;
    if (found.tested < FEWEST_ABOVE)
        text_add(out, "too few sizes have both a queue and a test to show a boundary.");
    else if (divides(found))
        text_format(out,
                    "the gain is significant from an external fragmentation of %.1f%%, on all %zu "
                    "such sizes. Of the %zu with less, %zu gain%s and %zu lose%s.",
                    found.from, found.above, below, found.gains - found.above,
                    found.gains - found.above == 1 ? "s" : "", found.losses,
                    found.losses == 1 ? "s" : "");
    else if (!below || !found.gains)
        text_format(
            out,
            "there is no such boundary among these sizes. The gain is significant on %s %zu, "
            "with external fragmentation from %.1f%% to %.1f%%.",
            found.gains ? "all" : "none of the", found.tested, found.least, found.most);
    else
        text_format(out,
                    "there is no such boundary. Of %zu sizes, %zu gain%s, but one with an external "
                    "fragmentation as high as %.1f%% does not.",
                    found.tested, found.gains, found.gains == 1 ? "s" : "", found.ceiling);
    if (found.gains && found.last_loss < found.most)
        text_format(out, " No size with more than %.1f%% loses.", ceil(10 * found.last_loss) / 10);
}

static Label name_of(const Panel *panel)
{
    return plain_label(panel->summary, panel->points->row,
                       (const char *const[]){"nodes", "share", "speedup_scale", NULL});
}

static const Figure *add_figure(Gallery *gallery, const Panel *panel, Boundary boundary)
{
    Figure *figure = gallery_add(gallery, "boundary", "boundary", "");
    text_format(&figure->caption,
                "Each mark is one machine size%s%s. A gain or a loss is one that is significant.%s",
                *name_of(panel).text ? ", with " : "", name_of(panel).text,
                divides(boundary) ? " From the dotted line on, every size gains." : "");
    figure_set_number(figure, "height", 420);
    if (divides(boundary))
        figure_set_number(figure, "boundary", boundary.from);
    figure_start_set(figure, "off_external_percent speedup verdict(1=gain,-1=loss) nodes");
    for (size_t size = 0; size < panel->sizes; size++)
        if (!isnan(idle_share(panel, size)))
            FIGURE_ROW(figure, idle_share(panel, size),
                       panel_number(panel, size, panel->shares - 1, "speedup"),
                       has_verdict(panel, size, "gain") - has_verdict(panel, size, "loss"),
                       panel_point(panel, size, 0)->nodes);
    return figure;
}

void add_boundaries(Report *report, const Panels *panels)
{
    const Panel *first = panels->panels;
    while (first < panels->panels + panels->count && first->sizes < 2)
        first++;
    if (first == panels->panels + panels->count)
        return;
    text_add(report_add(report, BLOCK_TEXT, "Where the method applies"),
             "Can a site tell beforehand whether it will gain, from the share of its nodes that "
             "stand free when no job gets extra ones (its external fragmentation)? Sizes on which "
             "no job waits are left out.\n");
    Text *lines = report_add(report, BLOCK_LIST, "");
    for (const Panel *panel = first; panel < panels->panels + panels->count; panel++) {
        if (panel->sizes < 2)
            continue;
        Label name = name_of(panel);
        text_format(lines, "%s%s%s", *name.text ? "With " : "In this study", name.text,
                    *name.text ? ": " : ", ");
        add_conclusion(lines, boundary_of(panel));
        text_add_char(lines, '\n');
    }
    if (boundary_of(first).tested >= FEWEST_ABOVE)
        report_add_figure(report, add_figure(&report->gallery, first, boundary_of(first)), "");
}
