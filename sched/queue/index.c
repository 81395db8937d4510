#include "sched/queue/index.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "sched/queue/min_tree.h"

/* The requests of one width, in order of arrival. */
typedef struct {
    MinTree estimates;
    RequestId *requests; /* by leaf */
} Column;

/* What waits in a range of columns, and the range's widths. */
typedef struct {
    Time shortest;
    RequestId first;
    int32_t narrowest;
} Summary;

struct QueueIndex {
    const Request *requests; /* from `first` on; inside, requests are counted from there */
    RequestId first, count;
    uint32_t *column_of; /* by width */
    uint32_t *leaf_of;   /* by request */
    Time *cells;         /* one block: of every MinTree, then `leaf_of` and the columns' requests */
    Column *columns;
    size_t column_count;
    Summary *tree; /* from 1; column i is at first_leaf + i */
    size_t first_leaf;
};

void queue_index_destroy(QueueIndex *index)
{
    if (!index)
        return;
    free(index->column_of);
    free(index->columns);
    free(index->tree);
    bulk_free(index->cells);
    free(index);
}

/* Leaves each width's number of requests in `column_of`, and returns the widest; 0 without memory.
 */
static int32_t count_widths(QueueIndex *index, size_t count)
{
    int32_t widest = 1;
    for (size_t i = 0; i < count; i++)
        widest = MAX(widest, index->requests[i].nodes);
    index->column_of = calloc((size_t)widest + 1, sizeof *index->column_of);
    if (!index->column_of)
        return 0;
    for (size_t i = 0; i < count; i++)
        index->column_count += !index->column_of[index->requests[i].nodes]++;
    return widest;
}

static bool make_columns(QueueIndex *index, int32_t widest)
{
    for (index->first_leaf = 1; index->first_leaf < index->column_count;)
        index->first_leaf *= 2;
    index->columns = calloc(index->first_leaf, sizeof *index->columns);
    index->tree = calloc(2 * index->first_leaf, sizeof *index->tree);
    if (!index->columns || !index->tree)
        return false;
    for (size_t i = 1; i < 2 * index->first_leaf; i++)
        index->tree[i] = (Summary){TIME_NEVER, NO_REQUEST, INT32_MAX};
    uint32_t column = 0;
    for (int32_t width = 1; width <= widest; width++)
        if (index->column_of[width]) {
            index->columns[column].estimates.leaves = index->column_of[width];
            index->tree[index->first_leaf + column].narrowest = width;
            index->column_of[width] = column++;
        }
    for (size_t i = index->first_leaf - 1; i; i--)
        index->tree[i].narrowest = index->tree[2 * i].narrowest;
    return true;
}

static bool make_leaves(QueueIndex *index, size_t count)
{
    size_t cell_count = 0;
    for (size_t i = 0; i < index->column_count; i++)
        cell_count += min_tree_size(index->columns[i].estimates.leaves);
    Time *cells = index->cells = BULK_NEW(Time, cell_count + count);
    if (!cells)
        return false;
    for (size_t i = 0; i < cell_count; i++)
        cells[i] = TIME_NEVER;
    index->leaf_of = (uint32_t *)(void *)(cells + cell_count);
    RequestId *requests = index->leaf_of + count;
    for (size_t i = 0; i < index->column_count; i++) {
        size_t leaves = index->columns[i].estimates.leaves;
        index->columns[i] = (Column){{cells, 0}, requests}; /* its leaves are counted again below */
        cells += min_tree_size(leaves);
        requests += leaves;
    }
    for (RequestId i = 0; i < count; i++) {
        Column *column = &index->columns[index->column_of[index->requests[i].nodes]];
        index->leaf_of[i] = column->estimates.leaves++;
        assert(column->requests);
        column->requests[index->leaf_of[i]] = i;
    }
    return true;
}

QueueIndex *queue_index_create(const Request *requests, RequestId first, RequestId end)
{
    RequestId count = end - first;
    QueueIndex *index = calloc(1, sizeof *index);
    if (!index)
        return NULL;
    *index = (QueueIndex){requests + first, first, .count = count};
    int32_t widest = count_widths(index, count);
    if (widest && make_columns(index, widest) && make_leaves(index, count))
        return index;
    queue_index_destroy(index);
    return NULL;
}

void queue_index_insert(QueueIndex *index, RequestId request)
{
    request -= index->first;
    Time estimate = index->requests[request].estimate;
    size_t column = index->column_of[index->requests[request].nodes];
    min_tree_set(index->columns[column].estimates, index->leaf_of[request], estimate);
    for (size_t at = index->first_leaf + column; at; at /= 2) {
        Summary *summary = &index->tree[at];
        if (summary->shortest <= estimate && summary->first < request)
            return;
        summary->shortest = MIN(summary->shortest, estimate);
        summary->first = MIN(summary->first, request);
    }
}

/* The column's first job from `start` on with an estimate of at most `limit`. There must be one. */
static RequestId first_in_column(const QueueIndex *index, size_t column, RequestId start,
                                 Time limit)
{
    const Column *in = &index->columns[column];
    return in->requests[min_tree_find(in->estimates, index->leaf_of[start], limit)];
}

void queue_index_remove(QueueIndex *index, RequestId request)
{
    request -= index->first;
    size_t column = index->column_of[index->requests[request].nodes];
    size_t at = index->first_leaf + column;
    Summary *tree = index->tree;
    min_tree_clear(index->columns[column].estimates, index->leaf_of[request], &tree[at].shortest);
    if (tree[at].shortest == TIME_NEVER)
        tree[at].first = NO_REQUEST;
    else if (tree[at].first == request)
        tree[at].first = first_in_column(index, column, request, TIME_NEVER - 1);
    while (at /= 2) {
        Time shortest = MIN(tree[2 * at].shortest, tree[2 * at + 1].shortest);
        RequestId first = MIN(tree[2 * at].first, tree[2 * at + 1].first);
        if (shortest == tree[at].shortest && first == tree[at].first)
            return;
        tree[at].shortest = shortest;
        tree[at].first = first;
    }
}

/* It goes by the leaves, not by the requests: one that has left the queue may since have been
 * widened, and its width then no longer names its column. */
void queue_index_copy(QueueIndex *to, const QueueIndex *from)
{
    for (const Column *column = from->columns; column < from->columns + from->column_count;
         column++)
        for (size_t leaf = 0; leaf < column->estimates.leaves; leaf++)
            if (column->estimates.cells[leaf] != TIME_NEVER)
                queue_index_insert(to, from->first + column->requests[leaf]);
}

static RequestId counted_from_0(const QueueIndex *index, RequestId request)
{
    return request == NO_REQUEST ? request : index->first + request;
}

RequestId queue_index_head(const QueueIndex *index)
{
    return counted_from_0(index, index->tree[1].first);
}

int32_t queue_index_narrowest(const QueueIndex *index)
{
    return index->tree[1].narrowest;
}

static bool may_improve(const Summary *summary, Gap gap, RequestId best)
{
    return summary->first < best && gap_holds(gap, summary->narrowest, summary->shortest);
}

static RequestId search(const QueueIndex *index, size_t at, Gap gap, RequestId best)
{
    const Summary *tree = index->tree;
    if (at >= index->first_leaf) {
        if (tree[at].narrowest <= gap.spare)
            return tree[at].first;
        RequestId found =
            first_in_column(index, at - index->first_leaf, tree[at].first, gap.length);
        return MIN(best, found);
    }
    /* The side with the earlier job goes first: what it finds may rule out the other. */
    size_t side = 2 * at + (tree[2 * at + 1].first < tree[2 * at].first);
    if (may_improve(&tree[side], gap, best))
        best = search(index, side, gap, best);
    return may_improve(&tree[side ^ 1], gap, best) ? search(index, side ^ 1, gap, best) : best;
}

RequestId queue_index_find(const QueueIndex *index, Gap gap, RequestId best)
{
    RequestId inside = best == NO_REQUEST ? best : best - index->first;
    return may_improve(&index->tree[1], gap, inside)
               ? counted_from_0(index, search(index, 1, gap, inside))
               : best;
}
