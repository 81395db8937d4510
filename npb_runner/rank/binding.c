#include "npb_runner/rank/binding.h"

#include <stdlib.h>

#include "base/counts.h"

static int core_depth(hwloc_topology_t topology)
{
    return hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
}

int32_t binding_core_count(hwloc_topology_t topology)
{
    return (int32_t)hwloc_get_nbobjs_by_depth(topology, core_depth(topology));
}

/* Memory without processors, or a second memory beside the same ones, is no further domain. */
static hwloc_obj_t nth_domain(hwloc_topology_t topology, int depth, int32_t index)
{
    hwloc_obj_t last = NULL;
    for (hwloc_obj_t at = NULL; (at = hwloc_get_next_obj_by_depth(topology, depth, at));) {
        if (hwloc_bitmap_iszero(at->cpuset) ||
            (last && hwloc_bitmap_intersects(last->cpuset, at->cpuset)))
            continue;
        if (index-- == 0)
            return at;
        last = at;
    }
    return NULL;
}

static bool restrict_to(hwloc_topology_t topology, hwloc_obj_t domain)
{
    hwloc_bitmap_t cpus = hwloc_bitmap_dup(domain->cpuset);
    bool done = cpus && hwloc_topology_restrict(topology, cpus, 0) == 0;
    hwloc_bitmap_free(cpus);
    return done;
}

const char *binding_emulate(hwloc_topology_t topology, int32_t count, int32_t index, Error *error)
{
    const struct {
        int depth;
        const char *name;
    } kinds[] = {{hwloc_get_type_depth(topology, HWLOC_OBJ_PACKAGE), "package"},
                 {HWLOC_TYPE_DEPTH_NUMANODE, "NUMA node"},
                 {hwloc_get_type_depth(topology, HWLOC_OBJ_L3CACHE), "L3 cache"},
                 {core_depth(topology), "core"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!nth_domain(topology, kinds[i].depth, count - 1))
            continue;
        if (restrict_to(topology, nth_domain(topology, kinds[i].depth, index)))
            return kinds[i].name;
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    int32_t cores = binding_core_count(topology);
    error_write(error, "this machine has %d core%s to use, too few to emulate %d nodes", cores,
                plural(cores), count);
    return NULL;
}

/* Logical numbers run through one domain after the other, so every other core is half of each.
 * A socket's first cores would instead be NUMA nodes or caches that the partner never touches. */
int binding_halve(hwloc_topology_t topology, int32_t half, Error *error)
{
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
    bool done = cpus;
    for (int32_t i = 0; done && i < binding_core_count(topology) / 2; i++) {
        hwloc_obj_t core =
            hwloc_get_obj_by_depth(topology, core_depth(topology), (unsigned)(2 * i + half - 1));
        done = hwloc_bitmap_or(cpus, cpus, core->cpuset) == 0;
    }
    done = done && hwloc_topology_restrict(topology, cpus, 0) == 0;
    hwloc_bitmap_free(cpus);
    return done ? 0 : FAIL_SYSTEM(error, "hwloc", "take half of the node");
}

static int64_t cores_in(hwloc_topology_t topology, hwloc_obj_t part)
{
    return hwloc_get_nbobjs_inside_cpuset_by_depth(topology, part->cpuset, core_depth(topology));
}

static int64_t ranks_whole_in_children(hwloc_topology_t topology, hwloc_obj_t part, int32_t threads)
{
    int64_t ranks = 0;
    for (hwloc_obj_t child = part->first_child; child; child = child->next_sibling)
        ranks += cores_in(topology, child) / threads;
    return ranks;
}

/* The rank's first core. Each socket, cache and so on takes its share of the ranks, by how many it
 * holds whole. Where those parts are too small, the ranks are spaced evenly across them.
 * hwloc_distrib weighs hardware threads instead, and would put two ranks on a large core beside an
 * idle small one. */
static int32_t spread(hwloc_topology_t topology, hwloc_obj_t part, int64_t slot, Ranks ranks)
{
    int depth = core_depth(topology);
    int64_t all = part->depth < depth ? ranks_whole_in_children(topology, part, ranks.threads) : 0;
    int64_t passed = 0;
    int64_t seated = 0;
    bool descends = all && (ranks.threads == 1 || all >= ranks.count);
    for (hwloc_obj_t child = part->first_child; descends && child; child = child->next_sibling) {
        passed += cores_in(topology, child) / ranks.threads;
        int64_t until = (ranks.count * passed + all - 1) / all;
        if (slot < until)
            return spread(topology, child, slot - seated,
                          (Ranks){(int32_t)(until - seated), ranks.threads});
        seated = until;
    }
    hwloc_obj_t first = hwloc_get_obj_inside_cpuset_by_depth(
        topology, part->cpuset, depth, (unsigned)(slot * cores_in(topology, part) / ranks.count));
    return first ? (int32_t)first->logical_index : 0;
}

static int add_core(hwloc_topology_t topology, int64_t core, hwloc_bitmap_t cpus, Error *error)
{
    int32_t count = binding_core_count(topology);
    if (core >= count)
        return FAIL(error, "the core list names core %lld, but a node's cores are 0 to %d",
                    (long long)core, count - 1);
    hwloc_obj_t found = hwloc_get_obj_by_depth(topology, core_depth(topology), (unsigned)core);
    return hwloc_bitmap_or(cpus, cpus, found->cpuset) < 0 ? FAIL_MEMORY(error) : 0;
}

static int add_listed_cores(hwloc_topology_t topology, Span list, int32_t slot, int32_t threads,
                            hwloc_bitmap_t cpus, Error *error)
{
    Counts cores = {0};
    Text text = {0};
    size_t first = (size_t)slot * (size_t)threads;
    text_add_span(&text, list);
    int status = counts_parse(&cores, text_string(&text), 0, "the core list", error);
    for (size_t i = first; status == 0 && i < first + (size_t)threads; i++)
        status = i < cores.count ? add_core(topology, cores.items[i], cpus, error)
                                 : FAIL(error, "the core list is too short");
    free(cores.items);
    text_free(&text);
    return status;
}

static int add_cores(hwloc_topology_t topology, const char *placement, Seat seat, int32_t threads,
                     hwloc_bitmap_t cpus, Error *error)
{
    Span within = placement_within(placement);
    if (placement_lists_cores(placement))
        return add_listed_cores(topology, within, seat.slot, threads, cpus, error);
    int64_t first = span_is(within, "spread") ? spread(topology, hwloc_get_root_obj(topology),
                                                       seat.slot, (Ranks){seat.neighbours, threads})
                                              : (int64_t)seat.slot * threads;
    for (int64_t core = first; core < first + threads; core++)
        if (add_core(topology, core % binding_core_count(topology), cpus, error) < 0)
            return -1;
    return 0;
}

hwloc_bitmap_t binding_cpus(hwloc_topology_t topology, const char *placement, Seat seat,
                            int32_t threads, Error *error)
{
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
    if ((cpus ? add_cores(topology, placement, seat, threads, cpus, error) : FAIL_MEMORY(error)) ==
        0)
        return cpus;
    hwloc_bitmap_free(cpus);
    return NULL;
}
