#include "sched/queue/search.h"

#include "sched/queue/tree_nodes.h"

/* A few users whose keys mislead cost a search less than it would cost to move them. */
enum { MISLEADING_TOLERATED = 4, MOST_SUSPECTS = 256 };

typedef struct {
    const QueueTree *tree;
    const Search *search;
    Priority best;
    size_t slot; /* of the order among the tree's, or TREE_ORDERS */
    /* The users with old keys whose jobs it has looked at: */
    uint32_t suspects[MOST_SUSPECTS];
    size_t suspect_count;
} Descent;

/* No job of the range that fits goes before this. For arrival, or an order that `bounds`. */
static inline Priority bound_of(const Search *search, const JobRange *jobs)
{
    if (!jobs->widest || !search_may_fit(search, jobs->narrowest, jobs->shortest))
        return LAST_OF_ALL;
    return (Priority){search->order ? search->order->rank(search->scheduler, jobs) : 0,
                      jobs->oldest};
}

static inline bool frontier_may_fit(const Frontier *frontier, const Search *search,
                                    int32_t narrowest)
{
    for (const Gap *gap = search->gaps; gap < search->gaps + search->gap_count; gap++)
        if (narrowest <= gap->spare ||
            (narrowest <= gap->nodes &&
             frontier->shortest[octave_of(gap->nodes)] <= (float)gap->length))
            return true;
    return false;
}

static inline bool may_fit_below(const Descent *descent, Link at)
{
    const QueueTree *tree = descent->tree;
    return at &&
           (!tree->frontiers || !descent->search->gap_count ||
            frontier_may_fit(&tree->frontiers[at], descent->search, tree->nodes[at].all.narrowest));
}

static inline Priority bound_below(const Descent *descent, Link at)
{
    return may_fit_below(descent, at) ? bound_of(descent->search, &descent->tree->nodes[at].all)
                                      : LAST_OF_ALL;
}

static inline void consider(Descent *descent, const JobRange *job)
{
    const Search *search = descent->search;
    Priority own = bound_of(search, job);
    if (goes_before(own, descent->best) &&
        (!search->accepts || search->accepts(search->scheduler, own.request)))
        descent->best = own;
}

/* The side with the better bound goes first: what it finds may rule out the other. */
static void descend(Descent *descent, Link at)
{
    const TreeNode *node = &descent->tree->nodes[at];
    Priority bounds[] = {bound_below(descent, node->child[0]),
                         bound_below(descent, node->child[1])};
    bool first = goes_before(bounds[1], bounds[0]);
    consider(descent, &node->own);
    if (goes_before(bounds[first], descent->best))
        descend(descent, node->child[first]);
    if (goes_before(bounds[!first], descent->best))
        descend(descent, node->child[!first]);
}

/* As bound_below, for any other order. */
static Priority floor_below(const Descent *descent, Link at)
{
    const QueueTree *tree = descent->tree;
    const Search *search = descent->search;
    const Order *order = search->order;
    const TreeNode *node = &tree->nodes[at];
    if (!may_fit_below(descent, at) ||
        !search_may_fit(search, node->all.narrowest, node->all.shortest))
        return LAST_OF_ALL;
    if (descent->slot < TREE_ORDERS && order->is_fixed)
        return tree->scores[at].first[descent->slot];
    /* For a few jobs, a floor costs more than their scores. */
    if (descent->slot < TREE_ORDERS && order->floor && node->child[0] && node->child[1])
        return (Priority){
            order->floor(order, search->scheduler, &node->all, &tree->scores[at].spread),
            node->all.oldest};
    return (Priority){-INFINITY, node->all.oldest};
}

static void consider_alone(Descent *descent, Link at)
{
    const Search *search = descent->search;
    const JobRange *job = &descent->tree->nodes[at].own;
    if (!search_may_fit(search, job->narrowest, job->shortest))
        return;
    Priority own = {
        descent->slot < TREE_ORDERS && search->order->is_fixed
            ? descent->tree->scores[at].own[descent->slot]
            : descent->tree->orders.rank_of(search->order, search->scheduler, job->oldest),
        job->oldest};
    if (goes_before(own, descent->best) &&
        (!search->accepts || search->accepts(search->scheduler, own.request)))
        descent->best = own;
}

static void descend_by_floors(Descent *descent, Link at)
{
    const Link *child = descent->tree->nodes[at].child;
    Priority floors[] = {floor_below(descent, child[0]), floor_below(descent, child[1])};
    bool first = goes_before(floors[1], floors[0]);
    consider_alone(descent, at);
    if (goes_before(floors[first], descent->best))
        descend_by_floors(descent, child[first]);
    if (goes_before(floors[!first], descent->best))
        descend_by_floors(descent, child[!first]);
}

static bool has_bounds(const Search *search)
{
    return !search->order || search->order->bounds;
}

static Priority find_without_bounds(const QueueTree *tree, Link root, const Search *search,
                                    Priority best)
{
    Descent descent; /* not cleared, for it is large */
    descent.tree = tree;
    descent.search = search;
    descent.best = best;
    descent.slot = 0;
    while (descent.slot < TREE_ORDERS && tree->orders.items[descent.slot] != search->order)
        descent.slot++;
    if (goes_before(floor_below(&descent, root), best))
        descend_by_floors(&descent, root);
    return descent.best;
}

static void suspect(Descent *descent, uint32_t user)
{
    size_t count = descent->suspect_count;
    if (count < MOST_SUSPECTS && (!count || descent->suspects[count - 1] != user) &&
        usage_key_is_old(descent->tree->usages, user))
        descent->suspects[descent->suspect_count++] = user;
}

/* Whether a job of the subtree could be the best, if no user there were lighter than this one. */
static inline bool could_win(const Descent *descent, Link at, uint32_t lightest)
{
    JobRange jobs = descent->tree->nodes[at].all;
    jobs.lightest_user = lightest;
    jobs.user = SEVERAL_USERS;
    return descent->best.request == NO_REQUEST ||
           goes_before(bound_of(descent->search, &jobs), descent->best);
}

/* The lighter users go first, and no rank is worked out on the way down to the first. */
static void descend_by_user(Descent *descent, Link at)
{
    for (; may_fit_below(descent, at); at = descent->tree->nodes[at].child[1]) {
        const TreeNode *node = &descent->tree->nodes[at];
        if (!could_win(descent, at, node->all.lightest_user))
            return;
        if (node->all.user != SEVERAL_USERS) {
            suspect(descent, node->own.user);
            if (goes_before(bound_of(descent->search, &node->all), descent->best))
                descend(descent, at);
            return;
        }
        descend_by_user(descent, node->child[0]);
        if (!could_win(descent, at, node->own.user))
            return;
        suspect(descent, node->own.user);
        consider(descent, &node->own);
    }
}

static void renew_misleading_keys(QueueTree *tree, const Descent *descent)
{
    for (size_t i = 0; descent->suspect_count > MISLEADING_TOLERATED && i < descent->suspect_count;
         i++)
        if (usage_now(tree->usages, descent->suspects[i]) > descent->best.rank)
            queue_tree_renew_key(tree, descent->suspects[i]);
}

Priority queue_tree_find_in_class(QueueTree *tree, size_t class_id, const Search *search,
                                  Priority best)
{
    if (!has_bounds(search))
        return find_without_bounds(tree, tree->roots[class_id].link, search, best);
    Descent descent; /* as above */
    descent.tree = tree;
    descent.search = search;
    descent.best = best;
    descent.suspect_count = 0;
    if (search->order && search->order->by_user) {
        descend_by_user(&descent, tree->roots[class_id].link);
        renew_misleading_keys(tree, &descent);
    } else if (tree->roots[class_id].link) {
        descend(&descent, tree->roots[class_id].link);
    }
    return descent.best;
}

Priority queue_tree_find_under(const QueueTree *tree, QueueRoot root, const Search *search,
                               Priority best)
{
    if (!has_bounds(search))
        return find_without_bounds(tree, root, search, best);
    if (!goes_before(bound_of(search, &tree->nodes[root].all), best))
        return best;
    Descent descent; /* as above */
    descent.tree = tree;
    descent.search = search;
    descent.best = best;
    descent.suspect_count = 0;
    descend(&descent, root);
    return descent.best;
}

RequestId queue_tree_find(QueueTree *tree, const Search *search)
{
    Priority best = LAST_OF_ALL;
    for (size_t class_id = 0; class_id < tree->class_count; class_id++)
        best = queue_tree_find_in_class(tree, class_id, search, best);
    return best.request;
}
