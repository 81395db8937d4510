#include "sched/queue/tree.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sched/queue/tree_nodes.h"

void queue_tree_destroy(QueueTree *tree)
{
    if (!tree)
        return;
    bulk_free(tree->nodes);
    bulk_free(tree->frontiers);
    bulk_free(tree->scores);
    free(tree->roots);
    free(tree);
}

/* False when memory ran out. */
static bool prepare_scores(QueueTree *tree, TreeOrders orders)
{
    const Order **items = orders.items;
    for (size_t slot = 0; slot < TREE_ORDERS; slot++)
        if (items[slot] && (!items[slot]->score || (slot && items[slot] == items[0])))
            items[slot] = NULL;
    tree->orders = orders;
    if (!items[0] && !items[1])
        return true;
    if (!(tree->scores = BULK_NEW(Scores, tree->table->count + 1)))
        return false;
    tree->scores[0] = (Scores){{INT32_MAX, 0, 0}, .first = {LAST_OF_ALL, LAST_OF_ALL}};
    return true;
}

QueueTree *queue_tree_create(const JobTable *table, Usages *usages, const uint8_t *classes,
                             TreeOrders orders)
{
    QueueTree *tree = malloc(sizeof *tree);
    if (!tree)
        return NULL;
    *tree = (QueueTree){table,
                        usages,
                        BULK_NEW(TreeNode, table->count + 1),
                        usages ? BULK_NEW(Frontier, table->count + 1) : NULL,
                        .classes = classes,
                        .roots = calloc(MOST_CLASSES, sizeof(ClassRoot)),
                        .root_capacity = MOST_CLASSES,
                        .class_count = 1};
    if (!tree->nodes || !tree->roots || (usages && !tree->frontiers) ||
        !prepare_scores(tree, orders)) {
        queue_tree_destroy(tree);
        return NULL;
    }
    /* No job is in this range, and it widens no other. */
    tree->nodes[0] =
        (TreeNode){.all = {TIME_NEVER, 0, INT32_MAX, 0, NO_REQUEST, NAME_NONE, NAME_NONE}};
    for (size_t i = 0; usages && i < OCTAVES; i++)
        tree->frontiers->shortest[i] = INFINITY;
    return tree;
}

QueueTree *queue_tree_create_beside(const QueueTree *tree)
{
    return queue_tree_create(tree->table, tree->usages, NULL, tree->orders);
}

uint32_t queue_tree_add_class(QueueTree *tree)
{
    if (!ARRAY_RESERVE(tree->roots, tree->root_capacity, tree->class_count + 1))
        return 0;
    tree->roots[tree->class_count] = (ClassRoot){0};
    return (uint32_t)tree->class_count++;
}

QueueRoot *queue_tree_root(QueueTree *tree, size_t class_id)
{
    return &tree->roots[class_id].link;
}

JobRange job_range_of(const JobTable *table, RequestId request, bool by_user)
{
    const Request *job = &table->requests[request];
    uint32_t user = by_user ? job_table_user(table, request) : NAME_NONE;
    return (JobRange){job->estimate, job->estimate, job->nodes, job->nodes, request, user, user};
}

static bool is_heavier(const QueueTree *tree, uint32_t user, uint32_t other)
{
    double key = usage_key(tree->usages, user);
    double others = usage_key(tree->usages, other);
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

static inline void widen_range(JobRange *range, const JobRange *more)
{
    range->shortest = MIN(range->shortest, more->shortest);
    range->longest = MAX(range->longest, more->longest);
    range->narrowest = MIN(range->narrowest, more->narrowest);
    range->widest = MAX(range->widest, more->widest);
    range->oldest = MIN(range->oldest, more->oldest);
    range->user = range->user == more->user || !more->widest ? range->user : SEVERAL_USERS;
}

static bool are_equal(const JobRange *a, const JobRange *b)
{
    return a->shortest == b->shortest && a->longest == b->longest && a->narrowest == b->narrowest &&
           a->widest == b->widest && a->oldest == b->oldest && a->user == b->user &&
           a->lightest_user == b->lightest_user;
}

static inline void widen_frontier(Frontier *restrict frontier, const Frontier *restrict more)
{
    for (int i = 0; i < OCTAVES; i++)
        frontier->shortest[i] = MIN(frontier->shortest[i], more->shortest[i]);
}

static void summarise_frontier(QueueTree *tree, Link at)
{
    const TreeNode *node = &tree->nodes[at];
    int first = octave_of(node->own.widest);
    float estimate = (float)node->own.longest;
    Frontier all;
    for (int i = 0; i < OCTAVES; i++)
        all.shortest[i] = i < first ? INFINITY : estimate;
    widen_frontier(&all, &tree->frontiers[node->child[0]]);
    widen_frontier(&all, &tree->frontiers[node->child[1]]);
    tree->frontiers[at] = all;
}

static inline void widen_scores(const QueueTree *tree, Scores *scores, const Scores *more)
{
    JobSpread *spread = &scores->spread;
    spread->fewest_cores = MIN(spread->fewest_cores, more->spread.fewest_cores);
    spread->most_cores = MAX(spread->most_cores, more->spread.most_cores);
    spread->newest = MAX(spread->newest, more->spread.newest);
    for (size_t slot = 0; slot < TREE_ORDERS; slot++)
        if (keeps_scores(tree, slot) && goes_before(more->first[slot], scores->first[slot]))
            scores->first[slot] = more->first[slot];
}

static void summarise_scores(QueueTree *tree, Link at)
{
    const TreeNode *node = &tree->nodes[at];
    Scores *scores = &tree->scores[at];
    RequestId request = node->own.oldest;
    int32_t cores = job_table_cores(tree->table, request);
    scores->spread = (JobSpread){cores, cores, request};
    for (size_t slot = 0; slot < TREE_ORDERS; slot++)
        scores->first[slot] = (Priority){scores->own[slot], request};
    widen_scores(tree, scores, &tree->scores[node->child[0]]);
    widen_scores(tree, scores, &tree->scores[node->child[1]]);
}

static Link summarised(QueueTree *tree, Link at)
{
    TreeNode *nodes = tree->nodes;
    if (tree->frontiers)
        summarise_frontier(tree, at);
    if (tree->scores)
        summarise_scores(tree, at);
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
    summarised(tree, at);
}

static Link join(QueueTree *tree, Link before, Link after)
{
    TreeNode *nodes = tree->nodes;
    if (!before || !after)
        return before | after;
    if (weight_of(&nodes[before]) > weight_of(&nodes[after])) {
        nodes[before].child[1] = join(tree, nodes[before].child[1], after);
        return summarised(tree, before);
    }
    nodes[after].child[0] = join(tree, before, nodes[after].child[0]);
    return summarised(tree, after);
}

static Link *root_for(QueueTree *tree, RequestId request)
{
    size_t class_id = tree->classes ? tree->classes[request] : 0;
    tree->class_count = MAX(tree->class_count, class_id + 1);
    return &tree->roots[class_id].link;
}

/* Adds a subtree between whose jobs no other lies. Those above it only widen their ranges. */
static void graft(QueueTree *tree, Link *link, Link added)
{
    TreeNode *nodes = tree->nodes;
    const TreeNode *node = &nodes[added];
    Link before;
    Link after;
    for (uint32_t weight = weight_of(node); *link && weight_of(&nodes[*link]) > weight;) {
        JobRange *all = &nodes[*link].all;
        bool side = side_of(tree, &node->own, &nodes[*link].own);
        widen_range(all, &node->all);
        if (tree->scores)
            widen_scores(tree, &tree->scores[*link], &tree->scores[added]);
        if (tree->frontiers) {
            widen_frontier(&tree->frontiers[*link], &tree->frontiers[added]);
            if (!side && is_heavier(tree, all->lightest_user, node->own.user))
                all->lightest_user = node->own.user;
        }
        link = &nodes[*link].child[side];
    }
    split(tree, *link, &node->own, &before, &after);
    *link = join(tree, join(tree, before, added), after);
}

void queue_tree_insert_under(QueueTree *tree, QueueRoot *root, RequestId request)
{
    Link added = tree->spare ? tree->spare : ++tree->used;
    TreeNode *node = &tree->nodes[added];
    tree->spare = tree->spare ? node->child[0] : 0;
    node->own = job_range_of(tree->table, request, tree->usages);
    node->child[0] = node->child[1] = 0;
    for (size_t slot = 0; tree->scores && slot < TREE_ORDERS; slot++)
        tree->scores[added].own[slot] =
            keeps_scores(tree, slot)
                ? tree->orders.rank_of(tree->orders.items[slot], tree->orders.scheduler, request)
                : 0;
    graft(tree, root, summarised(tree, added));
}

void queue_tree_insert(QueueTree *tree, RequestId request)
{
    queue_tree_insert_under(tree, root_for(tree, request), request);
}

/* For a node from below which jobs have gone. Few of them were the extremes of a large subtree, and
 * once this gives false the nodes further up need no look at their other children. */
static bool summary_changes(QueueTree *tree, Link at)
{
    JobRange range = tree->nodes[at].all;
    Frontier frontier = tree->frontiers ? tree->frontiers[at] : (Frontier){{0}};
    bool changes = !are_equal(&range, &tree->nodes[summarised(tree, at)].all);
    for (int i = 0; tree->frontiers && i < OCTAVES; i++)
        changes |= frontier.shortest[i] != tree->frontiers[at].shortest[i];
    return changes || tree->scores;
}

/* Gives whether the subtree's summary has changed. */
static bool take_out(QueueTree *tree, Link *link, const JobRange *job)
{
    Link at = *link;
    TreeNode *node = &tree->nodes[at];
    if (node->own.oldest != job->oldest)
        return take_out(tree, &node->child[side_of(tree, job, &node->own)], job) &&
               summary_changes(tree, at);
    *link = join(tree, node->child[0], node->child[1]);
    node->child[0] = tree->spare;
    tree->spare = at;
    return true;
}

void queue_tree_remove_under(QueueTree *tree, QueueRoot *root, RequestId request)
{
    JobRange job = job_range_of(tree->table, request, tree->usages);
    take_out(tree, root, &job);
}

void queue_tree_remove(QueueTree *tree, RequestId request)
{
    queue_tree_remove_under(tree, root_for(tree, request), request);
}

void queue_tree_apply(const QueueTree *from, QueueRoot under, QueueChange *change, QueueTree *tree,
                      QueueRoot *root)
{
    for (; under; under = from->nodes[under].child[1]) {
        queue_tree_apply(from, from->nodes[under].child[0], change, tree, root);
        change(tree, root, from->nodes[under].own.oldest);
    }
}

JobRange queue_tree_range_under(const QueueTree *tree, QueueRoot root)
{
    return tree->nodes[root].all;
}

int32_t queue_tree_narrowest(const QueueTree *tree)
{
    int32_t narrowest = tree->nodes[tree->roots[0].link].all.narrowest;
    for (size_t class_id = 1; class_id < tree->class_count; class_id++)
        narrowest = MIN(narrowest, tree->nodes[tree->roots[class_id].link].all.narrowest);
    return narrowest;
}

/* As take_out, for all of a user's jobs. They are adjacent, and become the subtree `own`. */
static bool cut_out(QueueTree *tree, Link *link, uint32_t user, Link *own)
{
    Link at = *link;
    TreeNode *node = &tree->nodes[at];
    Link before;
    Link after;
    if (!at)
        return false;
    if (node->own.user != user)
        return cut_out(tree, &node->child[is_heavier(tree, user, node->own.user)], user, own) &&
               summary_changes(tree, at);
    split(tree, at, &(JobRange){.user = user}, &before, &after);
    split(tree, after, &(JobRange){.widest = INT32_MAX, .user = user}, own, &after);
    *link = join(tree, before, after);
    return true;
}

/* A user's jobs move as one subtree, however many they are. */
void queue_tree_renew_key(QueueTree *tree, uint32_t user)
{
    ClassRoot *end = tree->roots + tree->class_count;
    for (ClassRoot *root = tree->roots; root < end; root++) {
        root->moving = 0;
        cut_out(tree, &root->link, user, &root->moving);
    }
    usage_renew_key(tree->usages, user);
    for (ClassRoot *root = tree->roots; root < end; root++)
        if (root->moving)
            graft(tree, &root->link, root->moving);
}

bool queue_tree_class_is_empty(const QueueTree *tree, size_t class_id)
{
    return !tree->roots[class_id].link;
}
