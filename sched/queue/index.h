/* A long queue, indexed so that backfilling need not scan it.
 *
 * Each request of a range has a fixed leaf in the MinTree of its width, in queue order, which holds
 * its estimate while it waits. A binary tree over the widths holds the shortest estimate and the
 * earliest job below each node. A search in which nothing fits, the common case, ends in that
 * small tree; otherwise it visits only widths that could beat the best job found so far. */
#ifndef FRAGSIM_SCHED_QUEUE_INDEX_H
#define FRAGSIM_SCHED_QUEUE_INDEX_H

#include "resources/gap.h"
#include "resources/request.h"

typedef struct QueueIndex QueueIndex;

/* An empty index with a place for the requests from `first` up to `end`; NULL when memory ran out.
 */
QueueIndex *queue_index_create(const Request *requests, RequestId first, RequestId end);
void queue_index_destroy(QueueIndex *index);

void queue_index_insert(QueueIndex *index, RequestId request);
void queue_index_remove(QueueIndex *index, RequestId request);
/* Inserts all the jobs of one index into another, which has a place for them. */
void queue_index_copy(QueueIndex *to, const QueueIndex *from);

/* No waiting job needs fewer nodes. */
int32_t queue_index_narrowest(const QueueIndex *index);

/* NO_REQUEST if there is none. */
RequestId queue_index_head(const QueueIndex *index);
/* The first job that fits, or `best` if that comes before it. */
RequestId queue_index_find(const QueueIndex *index, Gap gap, RequestId best);

#endif
