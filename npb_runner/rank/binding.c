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

/* Each socket, cache and so on takes its share of the ranks, by its cores. hwloc_distrib weighs
 * hardware threads instead, and would put two ranks on a large core beside an idle small one. */
static hwloc_obj_t spread(hwloc_topology_t topology, hwloc_obj_t part, int64_t slot, int64_t ranks)
{
    if (part->depth >= core_depth(topology))
        return part;
    int64_t all = cores_in(topology, part);
    int64_t passed = 0;
    int64_t seated = 0;
    for (hwloc_obj_t child = part->first_child; all && child; child = child->next_sibling) {
        passed += cores_in(topology, child);
        int64_t until = (ranks * passed + all - 1) / all;
        if (slot < until)
            return spread(topology, child, slot - seated, until - seated);
        seated = until;
    }
    return part;
}

static int32_t listed_core(Span list, int32_t slot, Error *error)
{
    Counts cores = {0};
    Text text = {0};
    text_add_span(&text, list);
    int32_t core = counts_parse(&cores, text_string(&text), 0, "the core list", error);
    if (core == 0)
        core = (size_t)slot < cores.count ? cores.items[slot]
                                          : FAIL(error, "the core list is too short");
    free(cores.items);
    text_free(&text);
    return core;
}

hwloc_obj_t binding_core(hwloc_topology_t topology, const char *placement, Seat seat, Error *error)
{
    Span within = placement_within(placement);
    int32_t count = binding_core_count(topology);
    if (span_is(within, "spread"))
        return spread(topology, hwloc_get_root_obj(topology), seat.slot, seat.neighbours);
    int32_t core = placement_lists_cores(placement) ? listed_core(within, seat.slot, error)
                                                    : seat.slot % count;
    if (core >= count)
        core = FAIL(error, "the core list names core %d, but a node's cores are 0 to %d", core,
                    count - 1);
    return core < 0 ? NULL : hwloc_get_obj_by_depth(topology, core_depth(topology), (unsigned)core);
}
