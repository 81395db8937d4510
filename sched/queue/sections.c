#include "sched/queue/sections.h"

#include <stdlib.h>

_Static_assert(MOST_CLASSES <= 64, "each class needs a bit");

/* Moving a job into a pool and out again costs as much as several looks at a section. So a section
 * is pooled only after so many reviews for each of its jobs in which it has not reached a limit.
 */
enum { CROWD = 8, REVIEWS_PER_JOB = 16 };

static const SectionSummary no_jobs = {
    {TIME_NEVER, 0, INT32_MAX, 0, NO_REQUEST, NAME_NONE, NAME_NONE}, INT64_MIN, 0};

void sections_free(Sections *sections)
{
    queue_tree_destroy(sections->pools);
    free(sections->occupied);
    free(sections->summaries);
}

static SectionSummary summary_at(const Sections *sections, size_t position)
{
    if (position >= sections->occupied_count)
        return no_jobs;
    const Section *section = &sections->items[sections->occupied[position].section];
    if (!section->is_shown)
        return no_jobs;
    JobRange jobs = section->treap
                        ? queue_tree_range_under(sections->pools,
                                                 *queue_tree_root(sections->pools, section->treap))
                        : queue_tree_range_under(sections->tree, section->root);
    return (SectionSummary){jobs, section->tier, UINT64_C(1) << section->class_id};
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

static void update(Sections *sections, size_t position)
{
    size_t at = sections->width + position;
    sections->summaries[at] = summary_at(sections, position);
    while (at /= 2)
        sum_up(sections->summaries, at);
}

/* False when memory ran out. */
static bool resize(Sections *sections, size_t width)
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
        summaries[width + position] = summary_at(sections, position);
    for (size_t at = width - 1; at; at--)
        sum_up(summaries, at);
    return true;
}

static uint32_t patience_with(const Section *section)
{
    return (uint32_t)MIN((uint64_t)REVIEWS_PER_JOB * section->count, UINT32_MAX);
}

static void occupy(Sections *sections, uint32_t number)
{
    Section *section = &sections->items[number];
    section->position = (uint32_t)sections->occupied_count;
    section->is_shown = sections->shows(sections->context, number);
    sections->occupied[sections->occupied_count++] =
        (Occupant){section->signature, number, patience_with(section)};
}

/* The last takes its place. */
static void vacate(Sections *sections, const Section *section)
{
    if (section->position != --sections->occupied_count) {
        Occupant last = sections->occupied[sections->occupied_count];
        sections->occupied[section->position] = last;
        sections->items[last.section].position = section->position;
        update(sections, sections->occupied_count);
    }
    update(sections, section->position);
}

/* These two follow a change of a section's treap, where no pool stands in for it. */
static void note_added(Sections *sections, uint32_t number, uint32_t jobs)
{
    Section *section = &sections->items[number];
    if ((section->count += jobs) == jobs)
        occupy(sections, number);
    if (!section->is_shown)
        return;
    sections->shown_jobs += jobs;
    update(sections, section->position);
}

static void note_removed(Sections *sections, uint32_t number, uint32_t jobs)
{
    Section *section = &sections->items[number];
    sections->shown_jobs -= section->is_shown ? jobs : 0;
    if (!(section->count -= jobs))
        vacate(sections, section);
    else if (section->is_shown)
        update(sections, section->position);
}

static QueueRoot *root_of_pool(const Sections *sections, const Section *member)
{
    return queue_tree_root(sections->pools, sections->items[member->pool].treap);
}

/* Without the memory for its pool, a section only stays as it is. */
static bool can_pool(Sections *sections, uint32_t number)
{
    Section *pool = &sections->items[sections->items[number].pool];
    if (sections->occupied_count <= CROWD || !sections->may_pool(sections->context, number) ||
        (!sections->pools && !(sections->pools = queue_tree_create_beside(sections->tree))))
        return false;
    if (!pool->treap)
        pool->treap = queue_tree_add_class(sections->pools);
    return pool->treap;
}

static void put_into_pool(Sections *sections, uint32_t number)
{
    Section *section = &sections->items[number];
    uint32_t jobs = section->count;
    note_removed(sections, number, jobs);
    section->count = jobs;
    section->is_pooled = true;
    queue_tree_apply(sections->tree, section->root, queue_tree_insert_under, sections->pools,
                     root_of_pool(sections, section));
    note_added(sections, section->pool, jobs);
}

void sections_unpool(Sections *sections, uint32_t number)
{
    Section *section = &sections->items[number];
    uint32_t jobs = section->count;
    queue_tree_apply(sections->tree, section->root, queue_tree_remove_under, sections->pools,
                     root_of_pool(sections, section));
    note_removed(sections, section->pool, jobs);
    section->count = 0;
    section->is_pooled = false;
    note_added(sections, number, jobs);
}

bool sections_insert(Sections *sections, RequestId request)
{
    uint32_t number = sections->of_request[request];
    Section *section = &sections->items[number];
    if (!section->count) {
        if (sections->filled == sections->width && !resize(sections, MAX(2 * sections->width, 1)))
            return false;
        sections->filled++;
        section->is_pooled = can_pool(sections, number);
    }
    queue_tree_insert_under(sections->tree, &section->root, request);
    if (section->is_pooled) {
        section->count++;
        queue_tree_insert_under(sections->pools, root_of_pool(sections, section), request);
    }
    note_added(sections, section->is_pooled ? section->pool : number, 1);
    return true;
}

void sections_remove(Sections *sections, RequestId request)
{
    uint32_t number = sections->of_request[request];
    Section *section = &sections->items[number];
    queue_tree_remove_under(sections->tree, &section->root, request);
    if (section->is_pooled) {
        queue_tree_remove_under(sections->pools, root_of_pool(sections, section), request);
        section->is_pooled = --section->count;
        number = section->pool;
    }
    note_removed(sections, number, 1);
    sections->filled -= !section->count;
}

static void review(Sections *sections, uint32_t number)
{
    Section *section = &sections->items[number];
    if (sections->shows(sections->context, number) == section->is_shown)
        return;
    section->is_shown = !section->is_shown;
    if (!sections->may_pool(sections->context, number))
        sections->occupied[section->position].patience = patience_with(section);
    if (section->is_shown)
        sections->shown_jobs += section->count;
    else
        sections->shown_jobs -= section->count;
    update(sections, section->position);
}

/* From the back, since pooling a section changes only the places from its own on. */
void sections_review(Sections *sections, uint64_t changed)
{
    for (size_t i = sections->occupied_count; i--;) {
        Occupant *occupant = &sections->occupied[i];
        if (changed == EVERY_SECTION || occupant->signature & changed)
            review(sections, occupant->section);
        if (--occupant->patience)
            continue;
        const Section *section = &sections->items[occupant->section];
        occupant->patience = patience_with(section);
        if (!section->treap && can_pool(sections, occupant->section))
            put_into_pool(sections, occupant->section);
    }
}

typedef struct {
    const Sections *sections;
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
        rank = order->bounds && !order->by_user ? order->rank(search->scheduler, &summary->jobs)
                                                : -INFINITY;
    return (Finding){summary->tier, {rank, summary->jobs.oldest}};
}

static void look_into(Descent *descent, size_t position)
{
    const Sections *sections = descent->sections;
    const Section *section = &sections->items[sections->occupied[position].section];
    Priority best = section->tier > descent->best.tier ? LAST_OF_ALL : descent->best.priority;
    Priority found =
        section->treap
            ? queue_tree_find_in_class(sections->pools, section->treap, descent->search, best)
            : queue_tree_find_under(sections->tree, section->root, descent->search, best);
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

Finding sections_find(const Sections *sections, uint64_t classes, const Search *search,
                      Finding best)
{
    Descent descent = {sections, search, classes, best};
    if (is_better(bound_at(&descent, 1), best))
        descend(&descent, 1);
    return descent.best;
}
