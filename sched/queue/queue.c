#include "sched/queue/queue.h"

#include <string.h>

static void mark_end(Queue *queue)
{
    for (size_t i = 0; i < SCAN_STEP; i++)
        queue->nodes[queue->back + i] = GONE;
}

static void unpack_all(Queue *queue)
{
    queue->front = queue->back = queue->checked = 0;
    queue->narrowest = GONE;
    queue->stale = false;
    mark_end(queue);
}

/* The arrays are left as they are: clearing them would take longer than a small replay. A scan
 * may load estimates that were never set, but never lets them decide. */
void queue_init(Queue *queue, const JobTable *table, QueueSettings settings)
{
    memset(queue, 0, offsetof(Queue, waiting));
    settings.always_tree |= settings.order || settings.backfill_order || settings.sections;
    queue->table = table;
    queue->requests = table->requests;
    queue->settings = settings;
    queue->scan = queue_scan_choose(settings.simd);
    queue->most = settings.always_tree ? 0 : PACKED_MOST;
    unpack_all(queue);
}

void queue_free(Queue *queue)
{
    queue_index_destroy(queue->index);
    queue_tree_destroy(queue->tree);
    queue->index = NULL;
    queue->tree = NULL;
}

static void close_holes(Queue *queue)
{
    size_t kept = 0;
    for (size_t i = queue->front; i < queue->back; i++) {
        int32_t nodes = queue->nodes[i];
        queue->waiting[kept] = queue->waiting[i];
        queue->nodes[kept] = nodes;
        queue->estimates[kept] = queue->estimates[i];
        kept += nodes != GONE;
    }
    queue->front = queue->checked = 0;
    queue->back = kept;
    mark_end(queue);
}

static void insert_indexed(Queue *queue, RequestId request)
{
    if (queue->tree)
        queue_tree_insert(queue->tree, request);
    else
        queue_index_insert(queue->index, request);
}

static void remove_indexed(Queue *queue, RequestId request)
{
    if (queue->tree)
        queue_tree_remove(queue->tree, request);
    else
        queue_index_remove(queue->index, request);
}

static RequestId find_in_tree(const Queue *queue, const Search *search)
{
    const Sections *sections = queue->settings.sections;
    return sections ? sections_find(sections, EVERY_CLASS, search, NOTHING_FOUND).priority.request
                    : queue_tree_find(queue->tree, search);
}

int32_t queue_narrowest_elsewhere(const Queue *queue)
{
    Sections *sections = queue->settings.sections;
    return sections ? sections_summary(sections)->jobs.narrowest
                    : queue_tree_narrowest(queue->tree);
}

RequestId queue_head_elsewhere(const Queue *queue)
{
    if (!queue->tree)
        return queue_index_head(queue->index);
    return find_in_tree(queue,
                        &(Search){queue->settings.scheduler, .order = queue->settings.order});
}

RequestId queue_find_elsewhere(const Queue *queue, Gap gap)
{
    if (!queue->tree)
        return queue_index_find(queue->index, gap, NO_REQUEST);
    return find_in_tree(
        queue, &(Search){queue->settings.scheduler, queue->settings.backfill_order, &gap, 1, NULL});
}

/* One gap that holds all that any of the search's do. */
static Gap envelope_of(const Search *search)
{
    const Gap *last = search->gaps + search->gap_count - 1;
    Time before = last > search->gaps ? last[-1].length : 0;
    return (Gap){search->gaps->nodes, last->spare, MAX(last->length, before)};
}

static Place search_packed(Queue *queue, const Search *search)
{
    Gap envelope = envelope_of(search);
    Place place = queue_find(queue, envelope);
    if (place.request == NO_REQUEST)
        return place;
    for (size_t at = place.position; at < queue->back;) {
        if (search_may_fit(search, queue->nodes[at], queue->estimates[at]) &&
            (!search->accepts || search->accepts(search->scheduler, queue->waiting[at])))
            return (Place){queue->waiting[at], (uint32_t)at};
        at++;
        at += queue->scan.first_fit(queue->nodes + at, queue->estimates + at, queue->back - at,
                                    envelope);
    }
    return (Place){NO_REQUEST, 0};
}

Place queue_search(Queue *queue, const Search *search)
{
    RequestId first = NO_REQUEST;
    if (!queue->indexed)
        return search_packed(queue, search);
    if (queue->tree)
        return (Place){find_in_tree(queue, search), 0};
    for (size_t i = 0; i < search->gap_count; i++)
        first = queue_index_find(queue->index, search->gaps[i], first);
    return (Place){first, 0};
}

/* An index serves the waiting jobs and a stretch of those to come. The stretch grows with the
 * queue, so that making the next costs little for each job. So does a stretch before the first,
 * once jobs are seen to come back from there. */
static bool renew_index(Queue *queue, RequestId first)
{
    enum { LEAST_STRETCH = 8192, GROWTH = 3 };
    size_t span = queue->next_new - first;
    size_t end = queue->next_new + MAX(GROWTH * span, LEAST_STRETCH);
    queue->index_first = first < queue->index_first ? first - (RequestId)MIN(first, span) : first;
    queue->index_end = (RequestId)MIN(end, queue->table->count);
    QueueIndex *index = queue_index_create(queue->requests, queue->index_first, queue->index_end);
    if (index && queue->indexed)
        queue_index_copy(index, queue->index);
    queue_index_destroy(queue->index);
    queue->index = index;
    return index;
}

/* False when memory ran out. */
static bool make_place(Queue *queue, RequestId request)
{
    const QueueSettings *settings = &queue->settings;
    if (settings->always_tree || settings->needs_tree) {
        if (!queue->tree)
            queue->tree =
                queue_tree_create(queue->table, settings->usages, settings->classes,
                                  (TreeOrders){settings->scheduler,
                                               settings->rank_of,
                                               {settings->order, settings->backfill_order}});
        return queue->tree;
    }
    RequestId head = queue_head(queue).request;
    RequestId first = MIN(head, request);
    return (first >= queue->index_first && queue->next_new <= queue->index_end) ||
           renew_index(queue, first);
}

static void move_to_index(Queue *queue)
{
    close_holes(queue);
    for (size_t i = 0; i < queue->length; i++)
        insert_indexed(queue, queue->waiting[i]);
    queue->indexed = true;
    queue->most = 0;
}

static void move_from_index(Queue *queue)
{
    queue->indexed = false;
    queue->most = PACKED_MOST;
    unpack_all(queue);
    for (size_t i = 0; i < queue->length; i++) {
        queue_pack(queue, queue_head_elsewhere(queue));
        remove_indexed(queue, queue->waiting[i]);
    }
}

/* Most jobs that come back were set aside from the front, and find their hole there. */
static void pack_in_order(Queue *queue, RequestId request)
{
    const Request *job = &queue->requests[request];
    size_t at;
    if (queue->front && (!queue->length || request < queue->waiting[queue->front])) {
        at = --queue->front;
    } else {
        close_holes(queue);
        queue_pack(queue, request);
        for (at = queue->back - 1; at && queue->waiting[at - 1] > request; at--) {
            queue->waiting[at] = queue->waiting[at - 1];
            queue->nodes[at] = queue->nodes[at - 1];
            queue->estimates[at] = queue->estimates[at - 1];
        }
    }
    queue->waiting[at] = request;
    queue->nodes[at] = job->nodes;
    queue->estimates[at] = job->estimate;
    queue->narrowest = MIN(queue->narrowest, job->nodes);
    queue->checked = 0;
}

static bool push_in_section(Queue *queue, RequestId request)
{
    Sections *sections = queue->settings.sections;
    queue->indexed = make_place(queue, request);
    sections->tree = queue->tree;
    if (!queue->indexed || !sections_insert(sections, request))
        return false;
    queue->length = sections->shown_jobs;
    return true;
}

void queue_review(Queue *queue, uint64_t changed)
{
    sections_review(queue->settings.sections, changed);
    queue->length = queue->settings.sections->shown_jobs;
}

bool queue_push_elsewhere(Queue *queue, RequestId request)
{
    if (queue->settings.sections)
        return push_in_section(queue, request);
    queue->next_new = MAX(queue->next_new, request + 1);
    if (queue->length < queue->most) {
        pack_in_order(queue, request);
    } else if (make_place(queue, request)) {
        if (!queue->indexed)
            move_to_index(queue);
        insert_indexed(queue, request);
    } else {
        return false;
    }
    queue->length++;
    return true;
}

void queue_remove_elsewhere(Queue *queue, RequestId request)
{
    Sections *sections = queue->settings.sections;
    if (sections) {
        sections_remove(sections, request);
        queue->length = sections->shown_jobs;
        return;
    }
    remove_indexed(queue, request);
    if (queue->length == PACKED_AGAIN && !queue->settings.always_tree)
        move_from_index(queue);
}
