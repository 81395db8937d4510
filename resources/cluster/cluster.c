#include "resources/cluster/cluster.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/time/time_text.h"

#define MOST_BYTES 4e18

static Cluster with_defaults(NodeGroup *groups)
{
    return (Cluster){.groups = groups,
                     .priority = {.max_age = 7 * DAY, .half_life = 7 * DAY, .period = 5 * MINUTE},
                     .scheduler = {.backfill = true,
                                   .sched_interval = MINUTE,
                                   .default_queue_depth = 100,
                                   .bf_interval = 30 * SECOND,
                                   .bf_window = DAY,
                                   .bf_resolution = MINUTE,
                                   .bf_max_job_test = 500}};
}

static NodeGroup plain_group(int32_t count, int32_t cores)
{
    return (NodeGroup){count,
                       cores,
                       .core_peak = NAN,
                       .gpu_peak = NAN,
                       .gpu_fp64_peak = NAN,
                       .hardware = HARDWARE_UNKNOWN};
}

Cluster cluster_uniform(NodeGroup *group, int32_t nodes, int32_t cores_per_node)
{
    Cluster cluster = with_defaults(group);
    *group = plain_group(nodes, cores_per_node);
    cluster.group_count = 1;
    cluster.nodes = nodes;
    cluster.cores = (int64_t)nodes * cores_per_node;
    cluster.cores_per_node = cores_per_node;
    return cluster;
}

Cluster cluster_resized(const Cluster *cluster, NodeGroup *group, int32_t nodes)
{
    Cluster resized = *cluster;
    *group = cluster->groups[0];
    resized.groups = group;
    resized.nodes = group->count = nodes;
    resized.cores = (int64_t)nodes * group->cores;
    resized.gpus = (int64_t)nodes * group->gpus;
    return resized;
}

int cluster_init(Cluster *cluster, Error *error)
{
    *cluster = with_defaults(calloc(MOST_NODE_GROUPS, sizeof(NodeGroup)));
    return cluster->groups ? 0 : FAIL_MEMORY(error);
}

void cluster_free(Cluster *cluster)
{
    for (size_t i = 0; i < cluster->licence_names.count; i++) {
        formula_destroy(cluster->licences[i].per_job);
        free(cluster->licences[i].formula_text);
    }
    words_free(&cluster->files);
    text_free(&cluster->warnings);
    names_free(&cluster->licence_names);
    names_free(&cluster->group_names);
    names_free(&cluster->partition_names);
    names_free(&cluster->qos_names);
    names_free(&cluster->account_names);
    names_free(&cluster->user_names);
    free(cluster->licences);
    free(cluster->groups);
    free(cluster->partitions);
    free(cluster->qos);
    free(cluster->accounts);
    free(cluster->members);
    *cluster = (Cluster){0};
}

int cluster_resize_group(Cluster *cluster, NodeGroup *group, int64_t count, int64_t cores,
                         Error *error)
{
    if (cores > CORES_PER_NODE_LIMIT)
        return FAIL(error, "a node has more than the limit of 1 million cores");
    if (cluster->nodes - group->count + count > NODE_LIMIT)
        return FAIL(error, "the machine has more than the limit of 16 million nodes");
    cluster->nodes += (int32_t)count - group->count;
    group->count = (int32_t)count;
    group->cores = (int32_t)cores;
    return 0;
}

NodeGroup *cluster_add_group(Cluster *cluster, const char *name, int64_t count, int64_t cores,
                             Error *error)
{
    NodeGroup group = plain_group(0, 0);
    if (cluster->group_count == MOST_NODE_GROUPS) {
        error_write(error, "the machine has more than the limit of %d groups of nodes",
                    MOST_NODE_GROUPS);
        return NULL;
    }
    if (cluster_resize_group(cluster, &group, count, cores, error) < 0)
        return NULL;
    uint32_t named = name ? names_add(&cluster->group_names, span_of(name)) : NAME_NONE;
    if (name && named == NAME_NONE)
        return (void)FAIL_MEMORY(error), NULL;
    group.name = name ? cluster->group_names.spellings[named] : NULL;
    cluster->groups[cluster->group_count] = group;
    return &cluster->groups[cluster->group_count++];
}

/* Names the next item of an array, for which `has_place` says whether there was memory. */
static int add_name(Names *names, Span name, bool has_place, const char *what, Error *error)
{
    if (names_find(names, name) != NAME_NONE)
        return FAIL(error, "the %s '%s' is listed twice", what, span_excerpt(name).text);
    return has_place && names_add(names, name) != NAME_NONE ? 0 : FAIL_MEMORY(error);
}

int licence_set_formula(Licence *licence, const char *text, Error *error)
{
    static const char *const variables[] = {"np"};
    formula_destroy(licence->per_job);
    free(licence->formula_text);
    licence->formula_text = strdup(text);
    if (!(licence->per_job = formula_create(text, variables, 1, error)))
        return -1;
    return licence->formula_text ? 0 : FAIL_MEMORY(error);
}

int32_t licence_most_on_a_node(const Licence *licence)
{
    int32_t most = 0;
    for (size_t group = 0; group < MOST_NODE_GROUPS; group++)
        most = MAX(most, licence->on_a_node[group]);
    return most;
}

static int check_licence(const Cluster *cluster, Span name, Error *error)
{
    if (resources_take_name(&(Span){name.at, name.size}).size != name.size)
        return FAIL(error, "a licence's name may hold no blank, comma, semicolon or +");
    return cluster->licence_names.count == MOST_LICENCES
               ? FAIL(error, "the site has more than the limit of %d licences", MOST_LICENCES)
               : 0;
}

Licence *cluster_add_licence(Cluster *cluster, Span name, Error *error)
{
    size_t at = cluster->licence_names.count;
    if (!cluster->licences)
        cluster->licences = calloc(MOST_LICENCES, sizeof(Licence));
    if (check_licence(cluster, name, error) < 0 ||
        add_name(&cluster->licence_names, name, cluster->licences, "licence", error) < 0 ||
        licence_set_formula(&cluster->licences[at], "1", error) < 0)
        return NULL;
    return &cluster->licences[at];
}

Partition *cluster_add_partition(Cluster *cluster, Span name, Error *error)
{
    size_t at = cluster->partition_names.count;
    if (at == MOST_PARTITIONS) {
        error_write(error, "the site has more than the limit of %d partitions", MOST_PARTITIONS);
        return NULL;
    }
    bool has_place = ARRAY_RESERVE(cluster->partitions, cluster->partition_capacity, at + 1);
    if (add_name(&cluster->partition_names, name, has_place, "partition", error) < 0)
        return NULL;
    cluster->partitions[at] =
        (Partition){.tier = 1, .priority = 1, .limits = limits_none(), .qos = NAME_NONE};
    return &cluster->partitions[at];
}

Qos *cluster_add_qos(Cluster *cluster, Span name, Error *error)
{
    size_t at = cluster->qos_names.count;
    bool has_place = ARRAY_RESERVE(cluster->qos, cluster->qos_capacity, at + 1);
    if (add_name(&cluster->qos_names, name, has_place, "QOS", error) < 0)
        return NULL;
    if (span_is(name, "normal"))
        cluster->default_qos = (uint32_t)at;
    cluster->qos[at] = (Qos){.usage_factor = 1, .limits = limits_none()};
    return &cluster->qos[at];
}

Account *cluster_add_account(Cluster *cluster, Span name, Error *error)
{
    size_t at = cluster->account_names.count;
    bool has_place = ARRAY_RESERVE(cluster->accounts, cluster->account_capacity, at + 1);
    if (add_name(&cluster->account_names, name, has_place, "account", error) < 0)
        return NULL;
    cluster->accounts[at] = (Account){NAME_NONE, 1, limits_none()};
    return &cluster->accounts[at];
}

Member *cluster_add_member(Cluster *cluster, Span user, uint32_t account, Error *error)
{
    uint32_t named = names_add(&cluster->user_names, user);
    if (named == NAME_NONE ||
        !ARRAY_RESERVE(cluster->members, cluster->member_capacity, cluster->member_count + 1))
        return (void)FAIL_MEMORY(error), NULL;
    Member *member = &cluster->members[cluster->member_count++];
    *member = (Member){named, account, 1, NAME_NONE, limits_none()};
    return member;
}

Member *cluster_find_member(const Cluster *cluster, Span user, uint32_t account)
{
    uint32_t named = names_find(&cluster->user_names, user);
    for (size_t i = cluster->member_count; named != NAME_NONE && i--;)
        if (cluster->members[i].user == named && cluster->members[i].account == account)
            return &cluster->members[i];
    return NULL;
}

static int32_t commonest_size(const Cluster *cluster)
{
    int32_t best = 1;
    int64_t most = 0;
    for (size_t i = 0; i < cluster->group_count; i++) {
        int32_t size = cluster->groups[i].cores;
        int64_t cores = 0;
        for (size_t j = 0; j < cluster->group_count; j++)
            cores +=
                cluster->groups[j].cores == size ? (int64_t)size * cluster->groups[j].count : 0;
        best = cores > most ? size : best;
        most = MAX(most, cores);
    }
    return best;
}

int cluster_finish(Cluster *cluster, Error *error)
{
    cluster->nodes = 0;
    cluster->cores = cluster->gpus = 0;
    for (const NodeGroup *group = cluster->groups; group < cluster->groups + cluster->group_count;
         group++) {
        cluster->nodes += group->count;
        cluster->cores += (int64_t)group->count * group->cores;
        cluster->gpus += (int64_t)group->count * group->gpus;
    }
    cluster->cores_per_node = commonest_size(cluster);
    return cluster->cores / cluster->cores_per_node > NODE_LIMIT
               ? FAIL(error,
                      "its cores would fill more than the limit of 16 million of its usual nodes")
               : 0;
}

int64_t bytes_of_gib(double gib)
{
    return llround(fmin(gib * (1 << 30), MOST_BYTES));
}

/* A fraction takes a whole licence, unless it is only rounding. */
int64_t cluster_licence_need(const Cluster *cluster, size_t licence, int32_t cores, Error *error)
{
    const Licence *own = &cluster->licences[licence];
    if (own->only_parallel && cores == 1)
        return 0;
    double count = formula_evaluate(own->per_job, &(double){cores});
    if (count >= 0)
        return (int64_t)fmin(ceil(count - 1e-9), INT32_MAX);
    error_write(error, "per_job of '%s' gives ",
                span_excerpt(span_of(cluster->licence_names.spellings[licence])).text);
    if (isnan(count))
        error_append(error, "no number for np = %d", cores);
    else
        error_append(error, "%g for np = %d; expected 0 or more", count, cores);
    return FAIL_HERE(error, cluster->path, own->line);
}

Peaks cluster_peaks(const Cluster *cluster)
{
    double cores[2] = {0}; /* on nodes without GPUs, and with */
    double peaks[2] = {0};
    double gpus = 0;
    double gpus_fp64 = 0;
    for (const NodeGroup *group = cluster->groups; group < cluster->groups + cluster->group_count;
         group++) {
        double count = group->count;
        cores[group->gpus > 0] += count * group->cores;
        peaks[group->gpus > 0] += count * group->cores * group->core_peak;
        gpus += group->gpus ? count * group->gpus * group->gpu_peak : 0;
        gpus_fp64 += group->gpus ? count * group->gpus * group->gpu_fp64_peak : 0;
    }
    size_t plain = cores[0] > 0 ? 0 : 1;
    size_t beside = cores[1] > 0 ? 1 : 0;
    return (Peaks){peaks[0] + peaks[1] + gpus, peaks[0] + peaks[1] + gpus_fp64,
                   peaks[plain] / cores[plain], peaks[beside] / cores[beside],
                   cluster->gpus ? gpus / (double)cluster->gpus : 0};
}
