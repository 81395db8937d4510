#include "analysis/fit/machine.h"

#include "analysis/fit/groups.h"
#include "analysis/fit/steps.h"
#include "resources/machine.h"
#include "workloads/peak.h"

#define ANY_PARTITION NAME_NONE

typedef struct {
    InferredMachine *machine;
    const Workload *workload;
    Names partitions; /* none if there are more than a cluster may have */
    int32_t node_size;
} Survey;

static int name_partitions(Survey *survey, Error *error)
{
    for (size_t job = 0; job < survey->workload->count; job++)
        for (Span rest = span_of(workload_tag(survey->workload, job, TAG_PARTITION)); rest.size;) {
            Span name = span_take_item(&rest);
            if (name.size && names_add(&survey->partitions, name) == NAME_NONE)
                return FAIL_MEMORY(error);
        }
    if (survey->partitions.count > MOST_PARTITIONS)
        names_free(&survey->partitions);
    return 0;
}

static int add_partitions(Cluster *cluster, const Names *names, Error *error)
{
    for (size_t i = 0; names->count > 1 && i < names->count; i++)
        if (!cluster_add_partition(cluster, span_of(names->spellings[i]), error))
            return -1;
    return 0;
}

/* A stray overlap of two jobs may be no more than the rounding of their times. */
static bool shows_sharing(PartitionUse use)
{
    return use.joined >= 2 && 50 * use.joined >= use.jobs;
}

static void settle_partitions(InferredMachine *machine, const NodeUses *uses)
{
    Cluster *cluster = &machine->cluster;
    machine->source = "from the nodes that the jobs ran on";
    machine->shares_nodes = !cluster->partition_names.count && shows_sharing(uses->partitions[0]);
    for (size_t i = 0; i < cluster->partition_names.count; i++) {
        cluster->partitions[i].sharing =
            shows_sharing(uses->partitions[i]) ? PARTITION_CORES : PARTITION_NODES;
        for (size_t group = 0; !uses->partitions[i].jobs && group < cluster->group_count; group++)
            cluster->partitions[i].has_group[group] = true;
    }
}

/* Gives 1, or 0 if the log does not say where its jobs ran. */
static int from_node_lists(Survey *survey, Error *error)
{
    Cluster *cluster = &survey->machine->cluster;
    NodeUses uses = {0};
    int found = node_uses_find(&uses, survey->workload, &survey->partitions, error);
    if (found == 0 && uses.names.count)
        found = add_partitions(cluster, &survey->partitions, error) < 0
                    ? -1
                    : groups_infer(cluster, &uses, error);
    if (found > 0)
        settle_partitions(survey->machine, &uses);
    node_uses_free(&uses);
    if (found)
        return found;
    cluster_free(cluster);
    return cluster_init(cluster, error);
}

/* The most nodes in use at once, or that one job needs; -1 when memory ran out. */
static int64_t peak_nodes(const Survey *survey, uint32_t partition, bool shared)
{
    const Workload *workload = survey->workload;
    Steps used = {0};
    int64_t widest = 0;
    for (size_t job = 0; job < workload->count; job++) {
        const Job *own = &workload->jobs[job];
        Time start = workload_recorded_start(workload, job);
        int64_t size = shared ? own->cores : nodes_needed(own->cores, survey->node_size);
        if (partition != ANY_PARTITION &&
            recorded_partition(workload, job, &survey->partitions) != partition)
            continue;
        widest = MAX(widest, size);
        if (workload_detail(workload, job).wait != TIME_NONE)
            steps_add(&used, start, start + own->runtime, size);
    }
    int64_t peak = steps_finish(&used) ? steps_peak(&used, TIME_NONE, TIME_NEVER) : -1;
    steps_free(&used);
    if (peak < 0)
        return -1;
    peak = MAX(MAX(peak, widest), 1);
    return shared ? (peak - 1) / survey->node_size + 1 : peak;
}

/* Partitions whose own peaks together fit the machine never drew on each other's nodes. Gives 1, or
 * 0 if they do not. The largest gets any nodes that are left. */
static int split_by_peaks(Survey *survey, Machine size, Error *error)
{
    Cluster *cluster = &survey->machine->cluster;
    int64_t peaks[MOST_PARTITIONS];
    int64_t most = size.source == SIZE_FROM_PEAK ? size.nodes + size.nodes / 20 : size.nodes;
    int64_t sum = 0;
    size_t largest = 0;
    for (uint32_t i = 0; i < survey->partitions.count; i++) {
        if ((peaks[i] = peak_nodes(survey, i, survey->machine->shares_nodes)) < 0)
            return FAIL_MEMORY(error);
        if ((sum += peaks[i]) > most)
            return 0;
        largest = peaks[i] > peaks[largest] ? i : largest;
    }
    if (add_partitions(cluster, &survey->partitions, error) < 0)
        return -1;
    for (size_t i = 0; i < survey->partitions.count; i++) {
        uint64_t own[PARTITION_WORDS] = {0};
        own[i / 64] = UINT64_C(1) << i % 64;
        if (!group_add_to(cluster, own, peaks[i] + (i == largest ? MAX(size.nodes - sum, 0) : 0),
                          survey->node_size, error))
            return -1;
    }
    survey->machine->source = "from the most that each partition had in use at once";
    return 1;
}

/* Nodes were shared if, taken whole, more of them would have been in use than there are; or, where
 * nothing says how many there are, a quarter more than the cores in use would fill. */
static int from_peaks(Survey *survey, int64_t given_nodes, Error *error)
{
    InferredMachine *machine = survey->machine;
    Machine size;
    int64_t whole = peak_nodes(survey, ANY_PARTITION, false);
    int64_t packed = survey->node_size > 1 ? peak_nodes(survey, ANY_PARTITION, true) : whole;
    if (whole < 0 || packed < 0)
        return FAIL_MEMORY(error);
    if (machine_for(&size, survey->workload, given_nodes, survey->node_size, error) < 0)
        return -1;
    machine->shares_nodes = size.source == SIZE_FROM_PEAK
                                ? 4 * whole > 5 * packed
                                : whole > size.nodes && 20 * whole > 21 * packed;
    machine->source = machine_source_phrase(size.source);
    if (size.source == SIZE_FROM_PEAK)
        size.nodes = (int32_t)MIN(machine->shares_nodes ? packed : whole, NODE_LIMIT);
    int split =
        given_nodes || survey->partitions.count < 2 ? 0 : split_by_peaks(survey, size, error);
    if (split)
        return split;
    return cluster_add_group(&machine->cluster, "all", size.nodes, survey->node_size, error) ? 1
                                                                                             : -1;
}

int machine_infer(InferredMachine *machine, const Workload *workload, GivenSize given, Error *error)
{
    Survey survey = {machine, workload,
                     .node_size =
                         (int32_t)(given.cores_per_node ? given.cores_per_node
                                                        : MAX(workload->cores_per_node, 1))};
    *machine = (InferredMachine){0};
    int found = cluster_init(&machine->cluster, error) < 0 ? -1 : name_partitions(&survey, error);
    if (found == 0 && !given.nodes && !given.cores_per_node)
        found = from_node_lists(&survey, error);
    if (found == 0)
        found = from_peaks(&survey, given.nodes, error);
    names_free(&survey.partitions);
    return found < 0 ? -1 : cluster_finish(&machine->cluster, error);
}
