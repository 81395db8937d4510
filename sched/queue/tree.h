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
#include "sched/queue/tree_orders.h"
#include "sched/usage.h"

typedef struct QueueTree QueueTree;

/* With room for every request; NULL when memory ran out. `usages` is NULL unless the order is by
 * user. `classes` gives each request's by the time that it is inserted, or is NULL for one class.
 */
QueueTree *queue_tree_create(const JobTable *table, Usages *usages, const uint8_t *classes,
                             TreeOrders orders);
void queue_tree_destroy(QueueTree *tree);

/* A request must not change while it is in the tree. */
void queue_tree_insert(QueueTree *tree, RequestId request);
void queue_tree_remove(QueueTree *tree, RequestId request);

/* INT32_MAX of no jobs. */
int32_t queue_tree_narrowest(const QueueTree *tree);

bool queue_tree_class_is_empty(const QueueTree *tree, size_t class_id);

/* For treaps whose roots the caller keeps, and sets to 0 at first. In an order that is by user,
 * none of them may mix users. */
typedef uint32_t QueueRoot;
void queue_tree_insert_under(QueueTree *tree, QueueRoot *root, RequestId request);
void queue_tree_remove_under(QueueTree *tree, QueueRoot *root, RequestId request);
JobRange queue_tree_range_under(const QueueTree *tree, QueueRoot root);
/* Inserts each job of one such treap into a treap of another tree, or removes each from there. */
typedef void QueueChange(QueueTree *tree, QueueRoot *root, RequestId request);
void queue_tree_apply(const QueueTree *from, QueueRoot under, QueueChange *change, QueueTree *tree,
                      QueueRoot *root);

/* An empty tree for the same requests, whose classes the caller makes and fills through their
 * roots. These may mix users. When memory ran out, the tree is NULL and the class is 0. */
QueueTree *queue_tree_create_beside(const QueueTree *tree);
uint32_t queue_tree_add_class(QueueTree *tree);
QueueRoot *queue_tree_root(QueueTree *tree, size_t class_id);

/* Gives a user a fresh key, and their jobs the place that goes with it. */
void queue_tree_renew_key(QueueTree *tree, uint32_t user);

/* The range of one request alone. */
JobRange job_range_of(const JobTable *table, RequestId request, bool by_user);

#endif
