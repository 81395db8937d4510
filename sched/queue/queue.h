/* The waiting jobs. In order of arrival, a short queue lives in packed arrays. When it grows long
 * it moves to a QueueIndex, or to a QueueTree if the requests are not known beforehand, and moves
 * back once it is much shorter. In any other order, or in sections, it is always in a QueueTree. */
#ifndef FRAGSIM_SCHED_QUEUE_QUEUE_H
#define FRAGSIM_SCHED_QUEUE_QUEUE_H

#include "sched/queue/index.h"
#include "sched/queue/scan.h"
#include "sched/queue/sections.h"

enum { PACKED_MOST = 512, PACKED_AGAIN = 128, PACKED_ROOM = 2048 };

#define GONE INT32_MAX

/* A waiting job. It is valid until the queue changes. */
typedef struct {
    RequestId request; /* NO_REQUEST if there is none */
    uint32_t position; /* in the packed arrays */
} Place;

typedef struct {
    Scheduler *scheduler;                /* for the orders */
    const Order *order, *backfill_order; /* NULL for arrival */
    bool always_tree;
    bool needs_tree; /* when long: requests may change, or searches make a further test */
    bool simd;
    Usages *usages; /* these two as for queue_tree_create */
    const uint8_t *classes;
    Sections *sections; /* or NULL; the jobs of those that are hidden seem not to be there */
    RankOf *rank_of;
} QueueSettings;

typedef struct {
    const JobTable *table;
    const Request *requests;
    QueueSettings settings;
    size_t length;
    bool indexed; /* it is in one of these two, which are made when first needed */
    QueueIndex *index;
    QueueTree *tree;
    RequestId index_first, index_end; /* the requests that have a place in `index` */
    RequestId next_new;               /* every request that was ever pushed is before it */
    QueueScan scan;
    /* Of the packed jobs, which lie from `front` to `back`. A job that leaves makes a hole, as wide
     * as GONE, and the arrays hold such holes for SCAN_STEP places beyond `back`. */
    size_t front, back, most;
    int32_t narrowest; /* none is narrower; unless it is stale, one is as narrow */
    bool stale;
    Gap refused; /* the jobs before position `checked` do not fit it, nor any smaller gap */
    size_t checked;
    RequestId waiting[PACKED_ROOM];
    int32_t nodes[PACKED_ROOM + SCAN_STEP];
    Time estimates[PACKED_ROOM + SCAN_STEP];
} Queue;

void queue_init(Queue *queue, const JobTable *table, QueueSettings settings);
void queue_free(Queue *queue);

/* As sections_review, for a queue that has them. */
void queue_review(Queue *queue, uint64_t changed);

/* The rare cases of the functions that follow them. */
bool queue_push_elsewhere(Queue *queue, RequestId request);
void queue_remove_elsewhere(Queue *queue, RequestId request);
RequestId queue_head_elsewhere(const Queue *queue);
int32_t queue_narrowest_elsewhere(const Queue *queue);
RequestId queue_find_elsewhere(const Queue *queue, Gap gap);

static inline void queue_pack(Queue *queue, RequestId request)
{
    int32_t nodes = queue->requests[request].nodes;
    size_t position = queue->back++;
    queue->waiting[position] = request;
    queue->nodes[position] = nodes;
    queue->nodes[position + SCAN_STEP] = GONE;
    queue->estimates[position] = queue->requests[request].estimate;
    queue->narrowest = MIN(queue->narrowest, nodes);
}

/* A job that has been in the queue before goes back to its place. False when memory ran out. */
static inline bool queue_push(Queue *queue, RequestId request)
{
    size_t holes = queue->back - queue->front - queue->length;
    if (queue->length >= queue->most || queue->back == PACKED_ROOM || request < queue->next_new ||
        holes > SCAN_STEP / 2 + queue->length / 4)
        return queue_push_elsewhere(queue, request);
    queue_pack(queue, request);
    queue->length++;
    queue->next_new = request + 1;
    return true;
}

static inline void queue_remove(Queue *queue, Place place)
{
    queue->length--;
    if (queue->indexed) {
        queue_remove_elsewhere(queue, place.request);
        return;
    }
    queue->stale |= queue->nodes[place.position] == queue->narrowest;
    queue->nodes[place.position] = GONE;
    if (!queue->length)
        queue->front = queue->back;
    else
        while (queue->nodes[queue->front] == GONE)
            queue->front++;
}

static inline Place queue_head(const Queue *queue)
{
    if (queue->indexed)
        return (Place){queue_head_elsewhere(queue), 0};
    return (Place){queue->length ? queue->waiting[queue->front] : NO_REQUEST,
                   (uint32_t)queue->front};
}

/* Of a job that is in the queue. The packed jobs and their holes are in order of arrival. */
static inline Place queue_place_of(const Queue *queue, RequestId request)
{
    size_t first = queue->front;
    if (queue->indexed || queue->waiting[first] == request)
        return (Place){request, (uint32_t)first};
    /* Most likely the last search found it. */
    if (queue->checked > first && queue->checked < queue->back &&
        queue->waiting[queue->checked] == request)
        return (Place){request, (uint32_t)queue->checked};
    for (size_t count = queue->back - first; count > 1; count -= count / 2)
        first += queue->waiting[first + count / 2] <= request ? count / 2 : 0;
    return (Place){request, (uint32_t)first};
}

/* One whose scan takes so few rounds that it is cheaper than a wrong guess at its result. */
static inline bool queue_is_short(const Queue *queue)
{
    return !queue->indexed & (queue->back - queue->front <= (size_t)3 * SCAN_STEP);
}

/* No waiting job needs fewer nodes. */
static inline int32_t queue_narrowest(const Queue *queue)
{
    if (queue->indexed)
        return queue->tree ? queue_narrowest_elsewhere(queue) : queue_index_narrowest(queue->index);
    return queue->narrowest;
}

/* False only if every waiting job needs more nodes than this. It is cheaper than a search. */
static inline bool queue_may_fit(Queue *queue, int32_t nodes)
{
    if (queue->indexed)
        return nodes >= queue_narrowest(queue);
    if (nodes >= queue->narrowest && queue->stale) {
        queue->narrowest =
            queue->scan.narrowest(queue->nodes + queue->front, queue->back - queue->front);
        queue->stale = false;
    }
    return nodes >= queue->narrowest;
}

/* The first job in the search's order that it accepts. It must have a gap. */
Place queue_search(Queue *queue, const Search *search);

/* The first job in backfilling order that fits the gap. After a search of a gap no smaller, only
 * the jobs that it did not reach are looked at: those behind the one that it found, and new
 * arrivals. */
static inline Place queue_find(Queue *queue, Gap gap)
{
    if (queue->indexed)
        return (Place){queue_find_elsewhere(queue, gap), 0};
    size_t back = queue->back;
    size_t from =
        gap_is_within(gap, queue->refused) ? MAX(queue->checked, queue->front) : queue->front;
    size_t found = from + queue->scan.first_fit(queue->nodes + from, queue->estimates + from,
                                                back - from, gap);
    queue->refused = gap;
    queue->checked = MIN(found, back);
    return (Place){found < back ? queue->waiting[found] : NO_REQUEST, (uint32_t)found};
}

#endif
