/* Finds the first job of a QueueTree that fits. */
#ifndef FRAGSIM_SCHED_QUEUE_SEARCH_H
#define FRAGSIM_SCHED_QUEUE_SEARCH_H

#include "sched/queue/tree.h"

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
Priority queue_tree_find_under(const QueueTree *tree, QueueRoot root, const Search *search,
                               Priority best);

#endif
