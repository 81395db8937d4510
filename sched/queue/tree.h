/* A queue in any order, even one that changes with time.
 *
 * The jobs lie in a treap by user, width and estimate, so that those below a node are much alike.
 * Each node knows their JobRange. A search leaves out every node whose jobs cannot fit, or cannot
 * rank before the best so far. Each resource class has a treap and gaps of its own.
 *
 * Users are sorted by the keys of their usages. A user whose key is so out of date that it misleads
 * a search gets a new one, and moves. */
#ifndef FRAGSIM_SCHED_QUEUE_TREE_H
#define FRAGSIM_SCHED_QUEUE_TREE_H

#include <math.h>

#include "resources/gap.h"
#include "sched/job_table.h"
#include "sched/order.h"
#include "sched/usage.h"

typedef struct QueueTree QueueTree;

/* With room for every request; NULL when memory ran out. `usages` is NULL unless the order is by
 * user. `classes` gives each request's by the time that it is inserted, or is NULL for one class.
 */
QueueTree *queue_tree_create(const JobTable *table, Usages *usages, const uint8_t *classes);
void queue_tree_destroy(QueueTree *tree);

/* A request must not change while it is in the tree. */
void queue_tree_insert(QueueTree *tree, RequestId request);
void queue_tree_remove(QueueTree *tree, RequestId request);

/* INT32_MAX of no jobs. */
int32_t queue_tree_narrowest(const QueueTree *tree);

typedef struct {
    Scheduler *scheduler;
    const Order *order;                                       /* NULL for arrival */
    const Gap *gaps;                                          /* the widest first */
    size_t gap_count;                                         /* 0 lets every job fit */
    bool (*accepts)(Scheduler *scheduler, RequestId request); /* a further test, or NULL */
} Search;

static inline bool search_may_fit(const Search *search, int32_t nodes, Time estimate)
{
    for (size_t i = 0; i < search->gap_count && nodes <= search->gaps[i].nodes; i++)
        if (gap_holds(search->gaps[i], nodes, estimate))
            return true;
    return !search->gap_count;
}

/* The first job that fits one of the gaps, or NO_REQUEST. */
RequestId queue_tree_find(QueueTree *tree, const Search *search);
/* The same in one class, if such a job goes before `best`. Start from LAST_OF_ALL. */
Priority queue_tree_find_in_class(QueueTree *tree, size_t class_id, const Search *search,
                                  Priority best);
bool queue_tree_class_is_empty(const QueueTree *tree, size_t class_id);

/* For treaps whose roots the caller keeps, and sets to 0 at first. In an order that is by user,
 * none of them may mix users. */
typedef uint32_t QueueRoot;
void queue_tree_insert_under(QueueTree *tree, QueueRoot *root, RequestId request);
void queue_tree_remove_under(QueueTree *tree, QueueRoot *root, RequestId request);
JobRange queue_tree_range_under(const QueueTree *tree, QueueRoot root);
Priority queue_tree_find_under(const QueueTree *tree, QueueRoot root, const Search *search,
                               Priority best);

#define LAST_OF_ALL ((Priority){INFINITY, NO_REQUEST})

/* The range of one request alone. */
JobRange job_range_of(const JobTable *table, RequestId request, bool by_user);

#endif
