#include "workloads/shapes.h"

#include <stdlib.h>

#include "base/nodes.h"

/* No node has more, and the search among the sizes stays quick. */
enum { MOST_INFERRED = 4096 };

void shapes_free(Shapes *shapes)
{
    free(shapes->slots);
    *shapes = (Shapes){0};
}

static Shape *slot_for(const Shapes *shapes, int32_t cores, int32_t nodes)
{
    for (size_t at = ((uint64_t)cores << 32 | (uint32_t)nodes) * UINT64_C(0x9E3779B97F4A7C15) >> 36;
         ; at++) {
        Shape *slot = &shapes->slots[at & (shapes->slot_count - 1)];
        if (!slot->jobs || (slot->cores == cores && slot->nodes == nodes))
            return slot;
    }
}

static bool double_slots(Shapes *shapes)
{
    Shapes grown = *shapes;
    grown.slot_count = MAX(2 * shapes->slot_count, 256);
    if (!(grown.slots = calloc(grown.slot_count, sizeof(Shape))))
        return false;
    for (size_t i = 0; i < shapes->slot_count; i++)
        if (shapes->slots[i].jobs)
            *slot_for(&grown, shapes->slots[i].cores, shapes->slots[i].nodes) = shapes->slots[i];
    free(shapes->slots);
    *shapes = grown;
    return true;
}

bool shapes_add(Shapes *shapes, int32_t cores, int32_t nodes)
{
    if (2 * shapes->count >= shapes->slot_count && !double_slots(shapes))
        return false;
    Shape *slot = slot_for(shapes, cores, nodes);
    shapes->count += !slot->jobs;
    shapes->jobs++;
    *slot = (Shape){cores, nodes, slot->jobs + 1};
    return true;
}

int64_t shapes_count_misfits(const Shapes *shapes, int32_t cores_per_node)
{
    int64_t misfits = 0;
    for (size_t i = 0; i < shapes->slot_count; i++)
        if (shapes->slots[i].jobs &&
            nodes_needed(shapes->slots[i].cores, cores_per_node) != shapes->slots[i].nodes)
            misfits += shapes->slots[i].jobs;
    return misfits;
}

int32_t shapes_infer_node(const Shapes *shapes)
{
    /* A shape fits a range of sizes; `change` marks where each range starts and ends. */
    int64_t change[MOST_INFERRED + 2] = {0};
    bool filled[MOST_INFERRED + 1] = {false};
    for (size_t i = 0; i < shapes->slot_count; i++) {
        Shape shape = shapes->slots[i];
        int32_t least = shape.jobs ? nodes_needed(shape.cores, shape.nodes) : INT32_MAX;
        if (least > MOST_INFERRED)
            continue;
        int32_t most = shape.nodes > 1 ? MIN((shape.cores - 1) / (shape.nodes - 1), MOST_INFERRED)
                                       : MOST_INFERRED;
        filled[least] = true;
        change[least] += shape.jobs;
        change[MAX(most + 1, least)] -= shape.jobs;
    }
    int32_t best = 0;
    int64_t best_fits = 0;
    int64_t fits = 0;
    for (int32_t size = 1; size <= MOST_INFERRED; size++)
        if ((fits += change[size]) > best_fits && filled[size]) {
            best = size;
            best_fits = fits;
        }
    return best;
}
