#include "analysis/fit/groups.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 40 };

static bool is_among(const uint64_t *partitions, size_t partition)
{
    return partitions[partition / 64] >> partition % 64 & 1;
}

/* It must do in a path of --set. */
static void name_group(Text *name, const Cluster *cluster, const uint64_t *partitions)
{
    for (size_t i = 0; i < cluster->partition_names.count; i++) {
        if (!is_among(partitions, i))
            continue;
        text_add(name, name->size ? "_" : "");
        for (const char *c = cluster->partition_names.spellings[i]; *c && name->size < LONGEST_NAME;
             c++)
            text_add_char(name, (char)(isalnum((unsigned char)*c) ? *c : '_'));
    }
    text_add(name, name->size ? "" : "all");
    if (names_find(&cluster->group_names, text_span(name)) != NAME_NONE)
        text_format(name, "-%zu", cluster->group_count + 1);
}

NodeGroup *group_add_to(Cluster *cluster, const uint64_t *partitions, int64_t count, int64_t cores,
                        Error *error)
{
    Text name = {0};
    name_group(&name, cluster, partitions);
    NodeGroup *group = text_check(&name, error) < 0
                           ? NULL
                           : cluster_add_group(cluster, text_string(&name), count, cores, error);
    text_free(&name);
    for (size_t i = 0; group && i < cluster->partition_names.count; i++)
        cluster->partitions[i].has_group[group - cluster->groups] = is_among(partitions, i);
    return group;
}

static int by_partitions(const NodeUse *a, const NodeUse *b)
{
    return memcmp(a->partitions, b->partitions, sizeof a->partitions);
}

static int by_size(const void *first, const void *second)
{
    const NodeUse *a = first;
    const NodeUse *b = second;
    return by_partitions(a, b) ? by_partitions(a, b) : COMPARE(b->most_cores, a->most_cores);
}

static int by_kind(const void *first, const void *second)
{
    const NodeUse *a = first;
    const NodeUse *b = second;
    return by_size(a, b) ? by_size(a, b) : COMPARE(a->most_gpus > 0, b->most_gpus > 0);
}

static int by_set(const void *first, const void *second)
{
    return by_partitions(first, second);
}

/* The end of the run of nodes that equal the first. */
static NodeUse *run_end(NodeUse *first, const NodeUse *end,
                        int (*compare)(const void *, const void *))
{
    NodeUse *next = first;
    while (next < end && compare(first, next) == 0)
        next++;
    return next;
}

/* Some nodes were never full. So among those of the same partitions, a size that fewer than a fifth
 * show, or only one, is taken for the next larger. */
static void round_sizes_up(NodeUse *first, const NodeUse *end)
{
    for (NodeUse *run = first, *next; run < end; run = next) {
        next = run_end(run, end, by_size);
        bool is_rare = next - run < 2 || 5 * (next - run) < end - first;
        for (NodeUse *node = run; run > first && is_rare && node < next; node++)
            node->most_cores = run[-1].most_cores;
    }
}

int groups_infer(Cluster *cluster, NodeUses *uses, Error *error)
{
    const NodeUse *end = uses->nodes + uses->names.count;
    size_t count = 0;
    qsort(uses->nodes, uses->names.count, sizeof(NodeUse), by_size);
    for (NodeUse *set = uses->nodes; set < end; set = run_end(set, end, by_set))
        round_sizes_up(set, run_end(set, end, by_set));
    qsort(uses->nodes, uses->names.count, sizeof(NodeUse), by_kind);
    for (NodeUse *kind = uses->nodes; kind < end; kind = run_end(kind, end, by_kind))
        count++;
    if (count > MOST_NODE_GROUPS)
        return 0;
    for (NodeUse *kind = uses->nodes, *next; kind < end; kind = next) {
        next = run_end(kind, end, by_kind);
        NodeGroup *group =
            group_add_to(cluster, kind->partitions, next - kind, kind->most_cores, error);
        if (!group)
            return -1;
        for (const NodeUse *node = kind; node < next; node++)
            group->gpus = (int32_t)MAX(group->gpus, MIN(node->most_gpus, INT32_MAX));
    }
    return 1;
}
