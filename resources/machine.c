#include "resources/machine.h"

#include "workloads/peak.h"

/* MaxNodes alone gives the size only if those nodes can hold the jobs: P may not be the log's. */
static bool stated_nodes_suffice(const Workload *workload, int64_t cores_per_node)
{
    for (size_t i = 0; i < workload->count; i++)
        if (workload_nodes_needed(workload, i, (int32_t)cores_per_node) > workload->stated_nodes)
            return false;
    return true;
}

static int64_t nodes_of_log(const Workload *workload, int64_t cores_per_node, SizeSource *source,
                            Error *error)
{
    int64_t processors = workload->stated_processors;
    *source = SIZE_FROM_HEADER;
    if (!processors && stated_nodes_suffice(workload, cores_per_node))
        return workload->stated_nodes;
    if (!processors) {
        *source = SIZE_FROM_PEAK;
        processors = workload_peak_processors(workload, error);
    }
    return processors < 0 ? -1 : (processors - 1) / cores_per_node + 1;
}

int64_t machine_processors(const Workload *workload, SizeSource *source, Error *error)
{
    return nodes_of_log(workload, 1, source, error);
}

int machine_for(Machine *machine, const Workload *workload, int64_t nodes, int64_t cores_per_node,
                Error *error)
{
    SizeSource source = SIZE_FROM_OPTION;
    if (!nodes && (nodes = nodes_of_log(workload, cores_per_node, &source, error)) < 0)
        return -1;
    if (nodes > NODE_LIMIT)
        return FAIL(error,
                    "the log's machine has %lld nodes, over the limit of 16 million; give --nodes "
                    "or --cores-per-node",
                    (long long)nodes);
    *machine = (Machine){(int32_t)nodes, (int32_t)cores_per_node, source};
    return 0;
}

const char *machine_source_name(SizeSource source)
{
    static const char *const names[] = {"option", "header", "peak", "cluster"};
    return names[source];
}

const char *machine_source_phrase(SizeSource source)
{
    static const char *const phrases[] = {
        "from --nodes", "from the log's header",
        "from the most processors that the log shows in use at once", "from the cluster file"};
    return phrases[source];
}
