#include "batch/licences.h"

#include <string.h>

#include "base/memory.h"

int64_t *census_add_kind(LicenceCensus *census, int64_t nodes)
{
    size_t width = 1 + census->names.count;
    if (!ARRAY_RESERVE(census->rows, census->capacity, census->size + width))
        return NULL;
    int64_t *row = memset(census->rows + census->size, 0, width * sizeof *row);
    census->size += width;
    *row = nodes;
    return row + 1;
}

static bool has_enough(const LicenceCensus *census, const int64_t *counts, LicenceRequest request)
{
    for (size_t i = 0; request.is_node_locked && i < census->names.count; i++)
        if (strcmp(census->names.items[i], request.name) == 0)
            return counts[i] >= request.count;
    return true;
}

int64_t census_nodes_with(const LicenceCensus *census, const LicenceRequest *requests, size_t count)
{
    int64_t nodes = 0;
    for (size_t row = 0; row < census->size; row += 1 + census->names.count) {
        size_t met = 0;
        while (met < count && has_enough(census, census->rows + row + 1, requests[met]))
            met++;
        nodes += met == count ? census->rows[row] : 0;
    }
    return nodes;
}
