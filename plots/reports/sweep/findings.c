#include "plots/reports/sweep/findings.h"

#include <math.h>

enum { MOST_RANGES = 12, MOST_SHARES_TOLD = 8, MOST_PANELS_TOLD = 5 };

/* What a size shows at the highest share. */
typedef enum {
    GAIN,
    LOSS,
    FASTER_UNTESTED,
    SLOWER_UNTESTED,
    UNDECIDED,
    UNCHANGED,
    KIND_COUNT
} Kind;

static const char *const kind_phrases[KIND_COUNT] = {"significantly faster",
                                                     "significantly slower",
                                                     "faster (with no spread to test)",
                                                     "slower (with no spread to test)",
                                                     "neither clearly faster nor clearly slower",
                                                     "unchanged or not comparable"};

static size_t top_share(const Panel *panel)
{
    return panel->shares - 1;
}

static double nodes_at(const Panel *panel, size_t size)
{
    return panel_point(panel, size, 0)->nodes;
}

static double speedup_at(const Panel *panel, size_t size)
{
    return panel_number(panel, size, top_share(panel), "speedup");
}

static Kind kind_at(const Panel *panel, size_t size)
{
    double speedup = speedup_at(panel, size);
    if (isnan(speedup) || speedup == 1)
        return UNCHANGED;
    if (panel_is(panel, size, top_share(panel), "verdict", "untested"))
        return speedup > 1 ? FASTER_UNTESTED : SLOWER_UNTESTED;
    if (panel_is(panel, size, top_share(panel), "verdict", "undecided"))
        return UNDECIDED;
    return speedup > 1 ? GAIN : LOSS;
}

static size_t count_kind(const Panel *panel, Kind kind)
{
    size_t count = 0;
    for (size_t size = 0; size < panel->sizes; size++)
        count += kind_at(panel, size) == kind;
    return count;
}

/* Neighbouring sizes of one kind, and the one among them with the strongest effect. */
typedef struct {
    size_t first, last, strongest;
} Range;

static bool is_stronger(const Panel *panel, size_t a, size_t b)
{
    return fabs(log(speedup_at(panel, a))) > fabs(log(speedup_at(panel, b)));
}

/* The first range that starts at `from` or later; false if there is none. */
static bool find_range(const Panel *panel, Kind kind, size_t from, Range *range)
{
    while (from < panel->sizes && kind_at(panel, from) != kind)
        from++;
    *range = (Range){from, from, from};
    while (range->last + 1 < panel->sizes && kind_at(panel, range->last + 1) == kind)
        if (is_stronger(panel, ++range->last, range->strongest))
            range->strongest = range->last;
    return from < panel->sizes;
}

/* Two decimals, unless they would hide the effect. */
static Label speedup_label(double speedup)
{
    return label_format("%.*f", fabs(speedup - 1) < 0.005 ? 3 : 2, speedup);
}

/* The first item of a list says what its numbers are. */
static void add_range(Text *out, const Panel *panel, Kind kind, Range range, bool leads)
{
    double speedup = speedup_at(panel, range.strongest);
    text_format(out, "%s%.0f", leads ? "" : ", ", nodes_at(panel, range.first));
    if (range.last > range.first)
        text_format(out, " to %.0f", nodes_at(panel, range.last));
    text_add(out, leads ? " nodes" : "");
    if (kind >= UNDECIDED)
        return;
    text_add(out, leads ? " (speed-up " : " (");
    if (range.last > range.first)
        text_format(out, "%s %s on %.0f)", speedup > 1 ? "up to" : "down to",
                    speedup_label(speedup).text, nodes_at(panel, range.strongest));
    else
        text_format(out, "%s)", speedup_label(speedup).text);
}

static void add_sizes_of_kind(Text *out, const Panel *panel, Kind kind, size_t most_ranges)
{
    size_t count = count_kind(panel, kind);
    size_t told = 0;
    Range range = {0};
    if (!count)
        return;
    text_format(out, "%s is %s on %zu of %zu sizes: ", panel->title.text, kind_phrases[kind], count,
                panel->sizes);
    for (size_t from = 0; find_range(panel, kind, from, &range) && most_ranges--;
         from = range.last + 1) {
        /* A few sizes are told one by one: a range would claim those between them too. */
        if (range.last == range.first + 1 || panel->sizes <= MOST_RANGES)
            range.last = range.strongest = range.first;
        add_range(out, panel, kind, range, !told);
        told += range.last - range.first + 1;
    }
    if (told < count)
        text_format(out, ", and %zu more, the smallest %.0f", count - told,
                    nodes_at(panel, range.first));
    text_add(out, ".\n");
}

static void add_effect(Text *out, const Panel *panel, size_t size)
{
    size_t share = top_share(panel);
    double low = panel_number(panel, size, share, "speedup_low");
    double high = panel_number(panel, size, share, "speedup_high");
    text_format(out, "a speed-up of %s on %.0f nodes (",
                speedup_label(speedup_at(panel, size)).text, nodes_at(panel, size));
    if (low < high)
        text_format(out, "95%% interval %.3f to %.3f; ", low, high);
    text_format(out, "%s %s)", metric_label(panel->summary),
                change_label(panel_number(panel, size, share, "time_ratio")).text);
}

static void add_extremes(Text *out, const Panel *panel)
{
    size_t best = 0;
    size_t worst = 0;
    size_t known = 0;
    double logs = 0;
    for (size_t size = 0; size < panel->sizes; size++) {
        double speedup = speedup_at(panel, size);
        if (isnan(speedup))
            continue;
        best = !known || speedup > speedup_at(panel, best) ? size : best;
        worst = !known || speedup < speedup_at(panel, worst) ? size : worst;
        logs += log(speedup);
        known++;
    }
    if (!known)
        return;
    text_format(out, "Under %s with %s allowed %s, %s ", panel->title.text,
                share_label(panel_point(panel, 0, top_share(panel))->share).text,
                mode_words(panel->summary, panel->points->row)->means,
                best == worst ? "the result is" : "the best result is");
    add_effect(out, panel, best);
    if (panel->sizes == 1)
        text_format(out, ", which is %s", kind_phrases[kind_at(panel, 0)]);
    if (best != worst) {
        text_add(out, ", and the worst is ");
        add_effect(out, panel, worst);
        text_format(out, ". The geometric mean over the sizes is %s",
                    speedup_label(exp(logs / (double)known)).text);
    }
    text_add(out, ".\n");
}

/* The lowest share from which every higher one has the verdict that the highest has. */
static size_t onset_at(const Panel *panel, size_t size, const char *verdict)
{
    size_t share = panel->shares;
    while (share && panel_is(panel, size, share - 1, "verdict", verdict))
        share--;
    return share;
}

static void add_onsets(Text *out, const Panel *panel, const char *verdict)
{
    size_t told = 0;
    for (size_t share = 0; share < panel->shares && told < MOST_SHARES_TOLD; share++) {
        size_t count = 0;
        for (size_t size = 0; size < panel->sizes; size++)
            count += onset_at(panel, size, verdict) == share;
        if (!count)
            continue;
        if (!told++)
            text_format(out, "%s: the %s is significant from a share of", panel->title.text,
                        verdict);
        text_format(out, "%s %g%% on %zu size%s", told > 1 ? "," : "",
                    panel_point(panel, 0, share)->share, count, plural((int64_t)count));
    }
    text_add(out, told ? ".\n" : "");
}

static void add_no_queue(Text *out, const Panel *panel)
{
    size_t count = 0;
    double smallest = 0;
    for (size_t size = panel->sizes; size--;)
        if (panel_is(panel, size, top_share(panel), "note", "no queue")) {
            count++;
            smallest = nodes_at(panel, size);
        }
    if (count)
        text_format(out,
                    "%s: no queue on %zu size%s, from %.0f nodes. No job waits there, so only the "
                    "jobs' own speed-ups show.\n",
                    panel->title.text, count, plural((int64_t)count), smallest);
}

static void add_findings(Text *out, const Panel *panel, bool in_full)
{
    add_extremes(out, panel);
    for (Kind kind = GAIN; panel->sizes > 1 && kind < (in_full ? KIND_COUNT : UNDECIDED); kind++)
        add_sizes_of_kind(out, panel, kind, in_full ? MOST_RANGES : MOST_RANGES / 2);
    if (!in_full)
        return;
    if (panel->shares > 1) {
        add_onsets(out, panel, "gain");
        add_onsets(out, panel, "loss");
    }
    add_no_queue(out, panel);
}

static void add_distance(Text *out, const Panel *panel)
{
    double logs[2] = {0};
    for (size_t size = 0; size < panel->sizes; size++) {
        logs[0] += log(panel_number(panel, size, top_share(panel), "bound_ratio"));
        logs[1] += log(panel_number(panel, size, top_share(panel), "off_bound_ratio"));
    }
    if (panel_is(panel, 0, 0, "metric", "makespan") && isfinite(logs[0] + logs[1]))
        text_format(
            out,
            "%s: the makespan is on average %.2f times its area bound, and with off %.2f times.\n",
            panel->title.text, exp(logs[0] / (double)panel->sizes),
            exp(logs[1] / (double)panel->sizes));
}

void add_panel_findings(Text *out, const Panels *panels)
{
    for (size_t i = 0; i < panels->count && !panels_are_many_points(panels); i++) {
        if (i && panels->count > MOST_PANELS_TOLD)
            add_extremes(out, &panels->panels[i]);
        else
            add_findings(out, &panels->panels[i], i == 0);
        add_distance(out, &panels->panels[i]);
    }
    if (panels->has_more && !panels_are_many_points(panels))
        text_format(out,
                    "Only the first %d combinations of options are told and drawn; the report's "
                    "tables have them all.\n",
                    MOST_PANELS);
}
