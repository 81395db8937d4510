#include "deploy/width_table.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/nodes.h"

/* A function of Lua 5.1 holds 262,143 constants, and a span may take four. */
enum { WIDEST = 50000, MOST_IN_LIST = 60000, MOST_SPANS = 1000000 };

typedef struct {
    WidthTable *table;
    const Profile *profile;
    WidthTerms terms;
    WidthList list;
    Error *error;
} Filling;

/* What a job of so many ranks gets; no nodes if it is not widened. */
typedef struct {
    int32_t ranks;
    JobCurve curve;
    Width width;
} Probe;

void width_table_free(WidthTable *table)
{
    free(table->lists);
    free(table->spans);
    *table = (WidthTable){0};
}

static int probe_at(const Filling *filling, int32_t ranks, Probe *probe)
{
    WidthTerms terms = filling->terms;
    JobCurve curve = job_curve(filling->profile, filling->list.app,
                               (Ranks){ranks, filling->list.threads}, terms.cores_per_node);
    Footprint footprint = footprint_on_whole_nodes(&curve);
    if (terms.shares_nodes)
        footprint.real_nodes = (double)ranks * filling->list.threads / terms.cores_per_node;
    Candidates *candidates = candidates_create(curve, footprint, terms.rule);
    if (!candidates)
        return FAIL_MEMORY(filling->error);
    size_t choice = candidates_pick(candidates, terms.rule);
    *probe = (Probe){ranks, curve, choice ? candidates->widths[choice] : (Width){0}};
    free(candidates);
    return 0;
}

static bool widths_are_equal(Width a, Width b)
{
    return a.nodes == b.nodes && a.speedup == b.speedup;
}

/* Each of these moves only one way as the ranks grow, so the counts between two that agree agree
 * too. The exception is a count that was measured. */
static bool holds_between(const Probe *low, const Probe *high)
{
    const Curve *curve = low->curve.curve;
    return curve == high->curve.curve && low->curve.base_nodes == high->curve.base_nodes &&
           low->curve.most_nodes == high->curve.most_nodes &&
           widths_are_equal(low->width, high->width) &&
           (curve->ranks < low->ranks || curve->ranks > high->ranks);
}

static int add_span(Filling *filling, RankSpan span)
{
    WidthTable *table = filling->table;
    RankSpan *last = filling->list.span_count ? &table->spans[table->span_count - 1] : NULL;
    if (!span.width.nodes)
        return 0;
    if (last && last->last + 1 == span.first && widths_are_equal(last->width, span.width)) {
        last->last = span.last;
        return 0;
    }
    if (filling->list.span_count == MOST_IN_LIST || table->span_count == MOST_SPANS)
        return FAIL(
            filling->error, "the script would hold more than the limit of %s; lower --max-width",
            table->span_count == MOST_SPANS ? "1,000,000 widths" : "60,000 widths for one app");
    if (!ARRAY_RESERVE(table->spans, table->span_capacity, table->span_count + 1))
        return FAIL_MEMORY(filling->error);
    table->spans[table->span_count++] = span;
    filling->list.span_count++;
    return 0;
}

/* Adds the counts from `first` on that share a width, up to `most`, and gives the last of them. */
static int32_t add_next_span(Filling *filling, int32_t first, int32_t most)
{
    Probe low;
    Probe high;
    if (probe_at(filling, first, &low) < 0)
        return -1;
    for (; most > first; most = first + (most - first) / 2) {
        if (probe_at(filling, most, &high) < 0)
            return -1;
        if (holds_between(&low, &high))
            break;
    }
    return add_span(filling, (RankSpan){first, most, low.width}) < 0 ? -1 : most;
}

/* A job that needs the most nodes already cannot get more. */
static int add_list(Filling *filling)
{
    WidthTable *table = filling->table;
    int64_t on_a_node = filling->terms.cores_per_node / filling->list.threads;
    int64_t most =
        MIN(on_a_node * (filling->terms.rule.most_nodes - 1), CORE_LIMIT / filling->list.threads);
    for (int64_t done = 0; done < most;) {
        int64_t node_end = MIN((done / on_a_node + 1) * on_a_node, most);
        if ((done = add_next_span(filling, (int32_t)done + 1, (int32_t)node_end)) < 0)
            return -1;
    }
    if (!filling->list.span_count)
        return 0;
    if (!ARRAY_RESERVE(table->lists, table->list_capacity, table->list_count + 1))
        return FAIL_MEMORY(filling->error);
    table->lists[table->list_count++] = filling->list;
    return 0;
}

int width_table_fill(WidthTable *table, const Profile *profile, WidthTerms terms, Error *error)
{
    if (terms.rule.most_nodes > WIDEST)
        return FAIL(error, "a script widens jobs to 50,000 nodes at most; lower --max-width");
    for (size_t i = 0; i < profile->curve_count; i++) {
        const Curve *curve = &profile->curves[i];
        if (i && curve[-1].app == curve->app && curve[-1].threads == curve->threads)
            continue;
        Filling filling = {
            table, profile, terms, {curve->app, curve->threads, table->span_count, 0}, error};
        if (add_list(&filling) < 0)
            return -1;
    }
    return 0;
}
