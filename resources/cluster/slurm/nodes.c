/* The output of `scontrol show partition` and `scontrol show node`. Each node lists its partitions,
 * so the partitions' own lists of hosts need not be expanded. */
#include <stdlib.h>
#include <string.h>

#include "resources/cluster/slurm/site.h"
#include "workloads/formats/sacct/values.h"

static const struct {
    const char *key, *usual;
} unmodelled[] = {
    {"State", "UP"},
    {"PreemptMode", "OFF"},
    {"OverSubscribe", "NO,EXCLUSIVE,FORCE:1"},
    {"Exclusive", "NO,NODE"},
    {"ExclusiveUser", "NO"},
    {"ExclusiveTopo", "NO"},
    {"LLN", "NO"},
    {"ReqResv", "NO"},
    {"MaxCPUsPerNode", "UNLIMITED"},
    {"MaxCPUsPerSocket", "UNLIMITED"},
    {"OverTimeLimit", "NONE,0"},
    {"TRESBillingWeights", ""},
};

static int read_partition(SlurmSite *site, const Printed *record)
{
    Cluster *cluster = site->cluster;
    Partition *partition =
        cluster_add_partition(cluster, printed_value(record, "PartitionName"), site->error);
    if (!partition)
        return FAIL_IN_PRINTED(site, record);
    for (size_t i = 0; i < COUNT_OF(unmodelled); i++)
        slurm_ignore_unless(site, "partition", record, unmodelled[i].key, unmodelled[i].usual);
    if (span_is(printed_value(record, "Default"), "YES"))
        cluster->default_partition = (uint32_t)(partition - cluster->partitions);
    /* Newer versions print the second in place of the first. */
    bool is_exclusive = span_is(printed_value(record, "OverSubscribe"), "EXCLUSIVE") ||
                        span_is(printed_value(record, "Exclusive"), "NODE") ||
                        span_is(printed_value(record, "Exclusive"), "TOPO");
    partition->sharing = is_exclusive || !site->shares_cores ? PARTITION_NODES : PARTITION_CORES;
    partition->qos = names_find(&cluster->qos_names, printed_value(record, "QoS"));
    if (partition->qos == NAME_NONE)
        slurm_ignore_unless(site, "partition", record, "QoS", "");
    Limits *limits = &partition->limits;
    bool done =
        slurm_read_number(site, record, "PriorityTier", &partition->tier) == 0 &&
        slurm_read_number(site, record, "PriorityJobFactor", &partition->priority) == 0 &&
        slurm_read_number(site, record, "MinNodes", &partition->min_nodes) == 0 &&
        slurm_read_number(site, record, "MaxNodes", &limits->most[PER_JOB][LIMIT_NODES]) == 0 &&
        slurm_read_time(site, record, "MaxTime", &limits->max_time) == 0;
    return done ? 0 : -1;
}

int slurm_read_partitions(SlurmSite *site)
{
    const PrintedList *records = &site->printouts.of[PRINTED_PARTITION];
    for (size_t i = 0; i < records->count; i++)
        if (read_partition(site, &records->items[i]) < 0)
            return -1;
    return 0;
}

/* Nodes that are alike in all of this make a group. */
typedef struct {
    int64_t weight, cores, gpus, mebibytes;
    bool in_partition[MOST_PARTITIONS];
} NodeTraits;

typedef struct {
    NodeTraits traits;
    const Printed *first;
    int64_t count;
} Tally;

typedef struct {
    Tally tallies[MOST_NODE_GROUPS];
    size_t count;
    Names nodes;
} Census;

static int read_memberships(SlurmSite *site, const Printed *node, NodeTraits *traits)
{
    Names *known = &site->cluster->partition_names;
    for (Span rest = printed_value(node, "Partitions"); rest.size;) {
        Span name = span_take_item(&rest);
        if (names_find(known, name) == NAME_NONE) {
            if (!cluster_add_partition(site->cluster, name, site->error))
                return FAIL_IN_PRINTED(site, node);
            if (site->printouts.of[PRINTED_PARTITION].count)
                slurm_ignore(site, "those of the unlisted partition", name, span_of(""));
        }
        traits->in_partition[names_find(known, name)] = true;
    }
    return 0;
}

static int read_traits(SlurmSite *site, const Printed *node, NodeTraits *traits)
{
    *traits = (NodeTraits){.gpus = slurm_count_gpus(printed_value(node, "Gres"), 1)};
    /* CPUEfctv, where it is printed, leaves out the cores that are kept for the system. */
    if (slurm_read_number(site, node, "CPUTot", &traits->cores) < 0 ||
        slurm_read_number(site, node, "CPUEfctv", &traits->cores) < 0 ||
        slurm_read_number(site, node, "Weight", &traits->weight) < 0 ||
        (site->counts_memory &&
         slurm_read_number(site, node, "RealMemory", &traits->mebibytes) < 0))
        return -1;
    if (!traits->cores || !printed_value(node, "State").size)
        return FAIL_AT(site->error, node->file, node->line, "the node has no %s; is it cut short?",
                       traits->cores ? "State" : "CPUTot");
    if (traits->gpus > 1024)
        return FAIL_AT(site->error, node->file, node->line,
                       "the node has more than the limit of 1,024 GPUs");
    return read_memberships(site, node, traits);
}

/* One that is down now was most likely up for the log, so it counts. */
static bool takes_jobs(const Printed *node)
{
    Span state = printed_value(node, "State");
    return printed_value(node, "Partitions").size && !span_take(&state, "FUTURE");
}

static int count_node(SlurmSite *site, const Printed *node, Census *census)
{
    Span name = printed_value(node, "NodeName");
    NodeTraits traits;
    size_t at = 0;
    if (names_find(&census->nodes, name) != NAME_NONE)
        return FAIL_AT(site->error, node->file, node->line, "the node '%s' is listed twice",
                       span_excerpt(name).text);
    if (names_add(&census->nodes, name) == NAME_NONE)
        return FAIL_MEMORY(site->error);
    if (read_traits(site, node, &traits) < 0)
        return -1;
    if (!takes_jobs(node))
        return 0;
    while (at < census->count && memcmp(&census->tallies[at].traits, &traits, sizeof traits) != 0)
        at++;
    if (at == MOST_NODE_GROUPS)
        return FAIL_AT(site->error, node->file, node->line,
                       "the nodes are of more than the limit of %d kinds", MOST_NODE_GROUPS);
    if (at == census->count)
        census->tallies[census->count++] = (Tally){traits, node, 0};
    census->tallies[at].count++;
    return 0;
}

/* Slurm takes the lightest nodes first, and the model the first groups. */
static int by_weight(const void *first, const void *second)
{
    const Tally *a = first;
    const Tally *b = second;
    return a->traits.weight != b->traits.weight ? COMPARE(a->traits.weight, b->traits.weight)
                                                : COMPARE(a->first, b->first);
}

static int add_group(SlurmSite *site, const Tally *tally)
{
    Cluster *cluster = site->cluster;
    NodeGroup *group =
        cluster_add_group(cluster, span_excerpt(printed_value(tally->first, "NodeName")).text,
                          tally->count, tally->traits.cores, site->error);
    if (!group)
        return FAIL_IN_PRINTED(site, tally->first);
    group->gpus = (int32_t)tally->traits.gpus;
    group->memory = tally->traits.mebibytes << 20;
    for (size_t i = 0; i < cluster->partition_names.count; i++)
        cluster->partitions[i].has_group[group - cluster->groups] = tally->traits.in_partition[i];
    return 0;
}

int slurm_read_nodes(SlurmSite *site)
{
    const PrintedList *nodes = &site->printouts.of[PRINTED_NODE];
    Census *census = calloc(1, sizeof *census);
    int status = 0;
    if (!census)
        return FAIL_MEMORY(site->error);
    for (size_t i = 0; status == 0 && i < nodes->count; i++)
        status = count_node(site, &nodes->items[i], census);
    if (status == 0 && !census->count)
        status = FAIL_AT(site->error, nodes->items->file, nodes->items->line,
                         "no node is in a partition");
    qsort(census->tallies, census->count, sizeof *census->tallies, by_weight);
    for (size_t i = 0; status == 0 && i < census->count; i++)
        status = add_group(site, &census->tallies[i]);
    names_free(&census->nodes);
    free(census);
    return status;
}
