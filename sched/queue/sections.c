#include "sched/queue/sections.h"

#include <stdlib.h>

_Static_assert(MOST_CLASSES <= 64, "each class needs a bit");

static const SectionSummary no_jobs = {
    {TIME_NEVER, 0, INT32_MAX, 0, NO_REQUEST, NAME_NONE, NAME_NONE}, INT64_MIN, 0};

void sections_free(Sections *sections)
{
    free(sections->occupied);
    free(sections->summaries);
}

static SectionSummary summary_at(const Sections *sections, const QueueTree *tree, size_t position)
{
    if (position >= sections->occupied_count)
        return no_jobs;
    const Section *section = &sections->items[sections->occupied[position].section];
    return section->is_shown ? (SectionSummary){queue_tree_range_under(tree, section->root),
                                                section->tier, UINT64_C(1) << section->class_id}
                             : no_jobs;
}

/* The users are left out: an order that is by user ranks only single sections. */
static void sum_up(SectionSummary *summaries, size_t at)
{
    const SectionSummary *a = &summaries[2 * at];
    const SectionSummary *b = a + 1;
    summaries[at] = (SectionSummary){
        {MIN(a->jobs.shortest, b->jobs.shortest), MAX(a->jobs.longest, b->jobs.longest),
         MIN(a->jobs.narrowest, b->jobs.narrowest), MAX(a->jobs.widest, b->jobs.widest),
         MIN(a->jobs.oldest, b->jobs.oldest), NAME_NONE, NAME_NONE},
        MAX(a->tier, b->tier),
        a->classes | b->classes};
}

static void update(Sections *sections, const QueueTree *tree, size_t position)
{
    size_t at = sections->width + position;
    sections->summaries[at] = summary_at(sections, tree, position);
    while (at /= 2)
        sum_up(sections->summaries, at);
}

/* False when memory ran out. */
static bool resize(Sections *sections, const QueueTree *tree, size_t width)
{
    Occupant *occupied = reallocarray(sections->occupied, width, sizeof *occupied);
    sections->occupied = occupied ? occupied : sections->occupied;
    SectionSummary *summaries =
        occupied ? reallocarray(sections->summaries, 2 * width, sizeof *summaries) : NULL;
    if (!summaries)
        return false;
    sections->summaries = summaries;
    sections->width = width;
    for (size_t position = 0; position < width; position++)
        summaries[width + position] = summary_at(sections, tree, position);
    for (size_t at = width - 1; at; at--)
        sum_up(summaries, at);
    return true;
}

bool sections_insert(Sections *sections, QueueTree *tree, RequestId request)
{
    uint32_t number = sections->of_request[request];
    Section *section = &sections->items[number];
    if (!section->count) {
        if (sections->occupied_count == sections->width &&
            !resize(sections, tree, MAX(2 * sections->width, 1)))
            return false;
        section->position = (uint32_t)sections->occupied_count;
        section->is_shown = sections->shows(sections->context, number);
        sections->occupied[sections->occupied_count++] = (Occupant){section->signature, number};
    }
    queue_tree_insert_under(tree, &section->root, request);
    section->count++;
    sections->shown_jobs += section->is_shown;
    if (section->is_shown)
        update(sections, tree, section->position);
    return true;
}

/* The last takes the place of one that is left empty. */
void sections_remove(Sections *sections, QueueTree *tree, RequestId request)
{
    Section *section = &sections->items[sections->of_request[request]];
    queue_tree_remove_under(tree, &section->root, request);
    sections->shown_jobs -= section->is_shown;
    if (!--section->count && section->position != --sections->occupied_count) {
        Occupant last = sections->occupied[sections->occupied_count];
        sections->occupied[section->position] = last;
        sections->items[last.section].position = section->position;
        update(sections, tree, sections->occupied_count);
    }
    update(sections, tree, section->position);
}

void sections_review(Sections *sections, const QueueTree *tree, uint64_t changed)
{
    for (size_t i = 0; i < sections->occupied_count; i++) {
        Occupant occupant = sections->occupied[i];
        if (changed != EVERY_SECTION && !(occupant.signature & changed))
            continue;
        Section *section = &sections->items[occupant.section];
        if (sections->shows(sections->context, occupant.section) == section->is_shown)
            continue;
        section->is_shown = !section->is_shown;
        if (section->is_shown)
            sections->shown_jobs += section->count;
        else
            sections->shown_jobs -= section->count;
        update(sections, tree, i);
    }
}

typedef struct {
    const Sections *sections;
    const QueueTree *tree;
    const Search *search;
    uint64_t classes;
    Finding best;
} Descent;

static bool is_better(Finding a, Finding b)
{
    return a.tier > b.tier || (a.tier == b.tier && goes_before(a.priority, b.priority));
}

/* No job below a node that fits is better than this. */
static Finding bound_at(const Descent *descent, size_t at)
{
    const SectionSummary *summary = &descent->sections->summaries[at];
    const Search *search = descent->search;
    const Order *order = search->order;
    if (!(summary->classes & descent->classes) ||
        !search_may_fit(search, summary->jobs.narrowest, summary->jobs.shortest))
        return NOTHING_FOUND;
    double rank = 0;
    if (order)
        rank = order->by_user ? -INFINITY : order->rank(search->scheduler, &summary->jobs);
    return (Finding){summary->tier, {rank, summary->jobs.oldest}};
}

static void look_into(Descent *descent, size_t position)
{
    const Section *section =
        &descent->sections->items[descent->sections->occupied[position].section];
    Priority found = queue_tree_find_under(
        descent->tree, section->root, descent->search,
        section->tier > descent->best.tier ? LAST_OF_ALL : descent->best.priority);
    if (found.request != NO_REQUEST)
        descent->best = (Finding){section->tier, found};
}

/* The side with the better bound goes first: what it finds may rule out the other. */
static void descend(Descent *descent, size_t at)
{
    if (at >= descent->sections->width) {
        look_into(descent, at - descent->sections->width);
        return;
    }
    const Finding bounds[] = {bound_at(descent, 2 * at), bound_at(descent, 2 * at + 1)};
    bool first = is_better(bounds[1], bounds[0]);
    if (is_better(bounds[first], descent->best))
        descend(descent, 2 * at + first);
    if (is_better(bounds[!first], descent->best))
        descend(descent, 2 * at + !first);
}

Finding sections_find(const Sections *sections, const QueueTree *tree, uint64_t classes,
                      const Search *search, Finding best)
{
    Descent descent = {sections, tree, search, classes, best};
    if (is_better(bound_at(&descent, 1), best))
        descend(&descent, 1);
    return descent.best;
}
