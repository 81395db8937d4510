#include "sched/queue/tree.h"

#include <stdlib.h>

#include "base/memory.h"

typedef uint32_t Link; /* a place in `nodes`; 0 is none */

typedef struct {
    JobRange own, all;
    Link child[2];
} TreeNode;

struct QueueTree {
    const JobTable *table;
    Usages *usages;
    TreeNode *nodes;
    const uint8_t *classes;
    size_t class_count; /* that have been used */
    Link roots[MOST_CLASSES], used;
    Link spare; /* a list of nodes to use again, through child[0] */
};

QueueTree *queue_tree_create(const JobTable *table, Usages *usages, const uint8_t *classes)
{
    QueueTree *tree = malloc(sizeof *tree);
    TreeNode *nodes = BULK_NEW(TreeNode, table->count + 1);
    if (!tree || !nodes) {
        free(tree);
        bulk_free(nodes);
        return NULL;
    }
    *tree = (QueueTree){table, usages, nodes, classes, .class_count = 1};
    /* No job is in this range, and it widens no other. */
    nodes[0] = (TreeNode){.all = {TIME_NEVER, 0, INT32_MAX, 0, NO_REQUEST, NAME_NONE, NAME_NONE}};
    return tree;
}

void queue_tree_destroy(QueueTree *tree)
{
    if (tree)
        bulk_free(tree->nodes);
    free(tree);
}

JobRange job_range_of(const JobTable *table, RequestId request, bool by_user)
{
    const Request *job = &table->requests[request];
    uint32_t user = by_user ? job_table_user(table, request) : NAME_NONE;
    return (JobRange){job->estimate, job->estimate, job->nodes, job->nodes, request, user, user};
}

static bool is_heavier(const QueueTree *tree, uint32_t user, uint32_t other)
{
    double key = usage_of(tree->usages, user)->key;
    double others = usage_of(tree->usages, other)->key;
    return key != others ? key > others : user > other;
}

/* Which child of `other` a job belongs under. */
static inline bool side_of(const QueueTree *tree, const JobRange *job, const JobRange *other)
{
    if (job->user != other->user)
        return is_heavier(tree, job->user, other->user);
    if (job->widest != other->widest)
        return job->widest > other->widest;
    return job->longest != other->longest ? job->longest > other->longest
                                          : job->oldest > other->oldest;
}

/* What keeps a treap balanced: a hash that stands for a random number. */
static uint32_t weight_of(const TreeNode *node)
{
    uint32_t bits = node->own.oldest * UINT32_C(0x9E3779B1);
    return (bits ^ bits >> 15) * UINT32_C(0x85EBCA6B);
}

static void widen_range(JobRange *range, const JobRange *more)
{
    range->shortest = MIN(range->shortest, more->shortest);
    range->longest = MAX(range->longest, more->longest);
    range->narrowest = MIN(range->narrowest, more->narrowest);
    range->widest = MAX(range->widest, more->widest);
    range->oldest = MIN(range->oldest, more->oldest);
    range->user = range->user == more->user || !more->widest ? range->user : SEVERAL_USERS;
}

static Link summarised(TreeNode *nodes, Link at)
{
    JobRange all = nodes[at].own;
    widen_range(&all, &nodes[nodes[at].child[0]].all);
    widen_range(&all, &nodes[nodes[at].child[1]].all);
    if (nodes[at].child[0])
        all.lightest_user = nodes[nodes[at].child[0]].all.lightest_user;
    nodes[at].all = all;
    return at;
}

/* Parts a subtree into the jobs before and after one. */
static void split(QueueTree *tree, Link at, const JobRange *job, Link *before, Link *after)
{
    TreeNode *nodes = tree->nodes;
    if (!at) {
        *before = *after = 0;
        return;
    }
    Link *child = nodes[at].child;
    if (side_of(tree, job, &nodes[at].own)) {
        *before = at;
        split(tree, child[1], job, &child[1], after);
    } else {
        *after = at;
        split(tree, child[0], job, before, &child[0]);
    }
    summarised(nodes, at);
}

static Link join(TreeNode *nodes, Link before, Link after)
{
    if (!before || !after)
        return before | after;
    if (weight_of(&nodes[before]) > weight_of(&nodes[after])) {
        nodes[before].child[1] = join(nodes, nodes[before].child[1], after);
        return summarised(nodes, before);
    }
    nodes[after].child[0] = join(nodes, before, nodes[after].child[0]);
    return summarised(nodes, after);
}

static Link *root_for(QueueTree *tree, RequestId request)
{
    size_t class_id = tree->classes ? tree->classes[request] : 0;
    tree->class_count = MAX(tree->class_count, class_id + 1);
    return &tree->roots[class_id];
}

void queue_tree_insert_under(QueueTree *tree, QueueRoot *root, RequestId request)
{
    TreeNode *nodes = tree->nodes;
    Link added = tree->spare ? tree->spare : ++tree->used;
    TreeNode *node = &nodes[added];
    Link *link = root;
    tree->spare = tree->spare ? node->child[0] : 0;
    node->own = job_range_of(tree->table, request, tree->usages);
    for (uint32_t weight = weight_of(node); *link && weight_of(&nodes[*link]) > weight;) {
        JobRange *all = &nodes[*link].all;
        widen_range(all, &node->own);
        if (tree->usages && is_heavier(tree, all->lightest_user, node->own.user))
            all->lightest_user = node->own.user;
        link = &nodes[*link].child[side_of(tree, &node->own, &nodes[*link].own)];
    }
    split(tree, *link, &node->own, &node->child[0], &node->child[1]);
    *link = summarised(nodes, added);
}

void queue_tree_insert(QueueTree *tree, RequestId request)
{
    queue_tree_insert_under(tree, root_for(tree, request), request);
}

static Link without(QueueTree *tree, Link at, const JobRange *job)
{
    TreeNode *node = &tree->nodes[at];
    if (node->own.oldest != job->oldest) {
        Link *child = &node->child[side_of(tree, job, &node->own)];
        *child = without(tree, *child, job);
        return summarised(tree->nodes, at);
    }
    Link rest = join(tree->nodes, node->child[0], node->child[1]);
    node->child[0] = tree->spare;
    tree->spare = at;
    return rest;
}

void queue_tree_remove_under(QueueTree *tree, QueueRoot *root, RequestId request)
{
    JobRange job = job_range_of(tree->table, request, tree->usages);
    *root = without(tree, *root, &job);
}

void queue_tree_remove(QueueTree *tree, RequestId request)
{
    queue_tree_remove_under(tree, root_for(tree, request), request);
}

int32_t queue_tree_narrowest_under(const QueueTree *tree, QueueRoot root)
{
    return tree->nodes[root].all.narrowest;
}

int32_t queue_tree_narrowest(const QueueTree *tree)
{
    int32_t narrowest = tree->nodes[tree->roots[0]].all.narrowest;
    for (size_t class_id = 1; class_id < tree->class_count; class_id++)
        narrowest = MIN(narrowest, tree->nodes[tree->roots[class_id]].all.narrowest);
    return narrowest;
}

/* A user's jobs are adjacent in each treap, so they move as one subtree however many they are. */
static void renew_key(QueueTree *tree, uint32_t user)
{
    const JobRange first = {.user = user};
    const JobRange last = {.widest = INT32_MAX, .user = user};
    Link own[MOST_CLASSES];
    Link before;
    Link after;
    for (size_t class_id = 0; class_id < tree->class_count; class_id++) {
        split(tree, tree->roots[class_id], &first, &before, &after);
        split(tree, after, &last, &own[class_id], &after);
        tree->roots[class_id] = join(tree->nodes, before, after);
    }
    usage_of(tree->usages, user)->key = usage_fresh_key(tree->usages, user);
    for (size_t class_id = 0; class_id < tree->class_count; class_id++) {
        split(tree, tree->roots[class_id], &first, &before, &after);
        tree->roots[class_id] = join(tree->nodes, join(tree->nodes, before, own[class_id]), after);
    }
}

enum { MOST_SUSPECTS = 64 };

typedef struct {
    const TreeNode *nodes;
    const Search *search;
    Priority best;
    /* The users whose floors led the search into a subtree: */
    uint32_t suspects[MOST_SUSPECTS];
    size_t suspect_count;
} Descent;

/* No job of the range that fits goes before this. */
static inline Priority bound_of(const Search *search, const JobRange *jobs)
{
    if (!jobs->widest || !search_may_fit(search, jobs->narrowest, jobs->shortest))
        return LAST_OF_ALL;
    return (Priority){search->order ? search->order->rank(search->scheduler, jobs) : 0,
                      jobs->oldest};
}

/* The newest suspects are kept: the best so far was nearest to the last when they were met. */
static void suspect(Descent *descent, uint32_t user)
{
    size_t count = descent->suspect_count;
    if (!count || descent->suspects[(count - 1) % MOST_SUSPECTS] != user)
        descent->suspects[descent->suspect_count++ % MOST_SUSPECTS] = user;
}

/* The side with the better bound goes first: what it finds may rule out the other. */
static void descend(Descent *descent, Link at)
{
    const Search *search = descent->search;
    const TreeNode *node = &descent->nodes[at];
    Priority own = bound_of(search, &node->own);
    Priority bounds[] = {bound_of(search, &descent->nodes[node->child[0]].all),
                         bound_of(search, &descent->nodes[node->child[1]].all)};
    bool first = goes_before(bounds[1], bounds[0]);
    if (node->all.user == SEVERAL_USERS)
        suspect(descent, node->all.lightest_user);
    if (goes_before(own, descent->best) &&
        (!search->accepts || search->accepts(search->scheduler, own.request)))
        descent->best = own;
    if (goes_before(bounds[first], descent->best))
        descend(descent, node->child[first]);
    if (goes_before(bounds[!first], descent->best))
        descend(descent, node->child[!first]);
}

static void renew_misleading_keys(QueueTree *tree, const Descent *descent)
{
    double best = descent->best.rank;
    for (size_t i = 0; i < MIN(descent->suspect_count, MOST_SUSPECTS); i++) {
        uint32_t user = descent->suspects[i];
        if (usage_now(tree->usages, user) > best && usage_floor(tree->usages, user) <= best)
            renew_key(tree, user);
    }
}

bool queue_tree_class_is_empty(const QueueTree *tree, size_t class_id)
{
    return !tree->roots[class_id];
}

Priority queue_tree_find_in_class(QueueTree *tree, size_t class_id, const Search *search,
                                  Priority best)
{
    Descent descent; /* not cleared, for it is large */
    descent.nodes = tree->nodes;
    descent.search = search;
    descent.best = best;
    descent.suspect_count = 0;
    if (tree->roots[class_id])
        descend(&descent, tree->roots[class_id]);
    if (search->order && search->order->by_user)
        renew_misleading_keys(tree, &descent);
    return descent.best;
}

Priority queue_tree_find_under(const QueueTree *tree, QueueRoot root, const Search *search,
                               Priority best)
{
    if (!goes_before(bound_of(search, &tree->nodes[root].all), best))
        return best;
    Descent descent; /* as above */
    descent.nodes = tree->nodes;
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
