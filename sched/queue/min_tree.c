#include "sched/queue/min_tree.h"

enum { FAN = MIN_TREE_FAN, MOST_LEVELS = 12 };

static size_t padded(size_t count)
{
    return (count + FAN - 1) / FAN * FAN;
}

size_t min_tree_size(size_t leaves)
{
    size_t total = FAN;
    for (size_t size = padded(leaves); size > FAN; size = padded(size / FAN))
        total += size;
    return total;
}

void min_tree_set(MinTree tree, size_t leaf, Time value)
{
    Time *level = tree.cells;
    for (size_t size = padded(tree.leaves); value < level[leaf]; size = padded(size / FAN)) {
        level[leaf] = value;
        if (size == FAN)
            return;
        level += size;
        leaf /= FAN;
    }
}

static Time least_of_group(const Time *group)
{
    Time least = group[0];
    for (size_t i = 1; i < FAN; i++)
        least = MIN(least, group[i]);
    return least;
}

void min_tree_clear(MinTree tree, size_t leaf, Time *least)
{
    Time *level = tree.cells;
    Time value = TIME_NEVER;
    for (size_t size = padded(tree.leaves); value != level[leaf]; size = padded(size / FAN)) {
        level[leaf] = value;
        leaf /= FAN;
        value = least_of_group(level + leaf * FAN);
        if (size == FAN) {
            *least = value;
            return;
        }
        level += size;
    }
}

/* Climbs from `start` until a cell to its right qualifies, then descends from that cell. */
size_t min_tree_find(MinTree tree, size_t start, Time limit)
{
    const Time *levels[MOST_LEVELS] = {tree.cells};
    size_t height = 0;
    size_t at = start;
    for (size_t size = padded(tree.leaves); levels[height][at] > limit;)
        if (++at % FAN == 0) {
            levels[height + 1] = levels[height] + size;
            height++;
            at /= FAN;
            size = padded(size / FAN);
        }
    while (height--)
        for (at *= FAN; levels[height][at] > limit;)
            at++;
    return at;
}
