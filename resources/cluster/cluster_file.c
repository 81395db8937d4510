/* Reads the cluster file. */
#include <math.h>
#include <stdlib.h>

#include "base/options/yaml_options.h"
#include "base/os/path.h"
#include "resources/cluster/cluster.h"

enum { FORMAT_VERSION = 1 };

typedef struct {
    const char *name;
    int64_t count;
    double memory_gib;
    int64_t cores, gpus;
    Hardware hardware;
} GroupKeys;

#define GROUP(member) offsetof(GroupKeys, member)

static const Option group_keys[] = {
    {"name", OPTION_TEXT, GROUP(name), .operand = "a name"},
    {"count", OPTION_INTEGER, GROUP(count), .least = 1, .most = NODE_LIMIT},
    {"memory-gib", OPTION_REAL, GROUP(memory_gib), .least = 1e-3, .most = 1e7},
    {0},
};

static const Option cpu_keys[] = {
    {"sockets", OPTION_INTEGER, GROUP(hardware.sockets), .least = 1, .most = 1024},
    {"cores", OPTION_INTEGER, GROUP(cores), .least = 1, .most = CORES_PER_NODE_LIMIT},
    {"streams", OPTION_REAL, GROUP(hardware.streams), .least = 1, .most = 1e4},
    {"units", OPTION_REAL, GROUP(hardware.units), .least = 1, .most = 1e5},
    {"ghz", OPTION_REAL, GROUP(hardware.ghz), .least = 1e-3, .most = 100},
    {0},
};

static const Option gpu_keys[] = {
    {"count", OPTION_INTEGER, GROUP(gpus), .most = 1024},
    {"cuda-cores", OPTION_REAL, GROUP(hardware.cuda_cores), .most = 1e9},
    {"tensor-cores", OPTION_REAL, GROUP(hardware.tensor_cores), .most = 1e9},
    {"tensor-order", OPTION_REAL, GROUP(hardware.tensor_order), .least = 1, .most = 1024},
    {"ghz", OPTION_REAL, GROUP(hardware.gpu_ghz), .least = 1e-3, .most = 100},
    {"fp64-tflops", OPTION_REAL, GROUP(hardware.fp64_tflops), .most = 1e6},
    {0},
};

typedef struct {
    const char *name, *per_job;
    int64_t count, when;
} LicenceKeys;

static const char *when_name(size_t index)
{
    static const char *const names[] = {"always", "parallel", NULL};
    return names[index];
}

static const Option licence_keys[] = {
    {"name", OPTION_TEXT, offsetof(LicenceKeys, name), .operand = "a name"},
    {"count", OPTION_INTEGER, offsetof(LicenceKeys, count), .most = 1e9},
    {"per-job", OPTION_TEXT, offsetof(LicenceKeys, per_job), .operand = "a formula of np"},
    {"when", OPTION_CHOICE, offsetof(LicenceKeys, when), .choices = when_name},
    {0},
};

static const Option storage_keys[] = {
    {"nfs-servers", OPTION_INTEGER, offsetof(Cluster, nfs_servers), .most = 1e6},
    {"parallel-file-systems", OPTION_INTEGER, offsetof(Cluster, parallel_file_systems),
     .most = 1e6},
    {0},
};

static const Option checkpoint_keys[] = {
    {"interval", OPTION_DURATION, offsetof(Cluster, checkpoint_interval), .least = 0},
    {"cost", OPTION_DURATION, offsetof(Cluster, checkpoint_cost), .least = 0},
    {0},
};

#define FAIL_AT_NODE(error, cluster, node, ...) \
    FAIL_AT(error, (cluster)->path, (node)->line, __VA_ARGS__)

static int read_section(const Cluster *cluster, const Node *map, const Option *keys, void *values,
                        const char *what, Error *error)
{
    return map ? options_set_from_section(keys, values, NULL, map, what, cluster->path, error) : 0;
}

static void describe_group(NodeGroup *group, const GroupKeys *keys)
{
    const Hardware *parts = &keys->hardware;
    double order = parts->tensor_order;
    double tensor =
        parts->tensor_cores > 0 ? parts->tensor_cores * order * order * (2 * order - 1) : 0;
    group->gpus = (int32_t)keys->gpus;
    group->memory = bytes_of_gib(keys->memory_gib);
    group->hardware = *parts;
    group->core_peak = parts->streams * parts->units * parts->ghz;
    group->gpu_peak = (parts->cuda_cores + tensor) * parts->gpu_ghz;
    group->gpu_fp64_peak =
        isnan(parts->fp64_tflops) ? parts->cuda_cores * parts->gpu_ghz : 1000 * parts->fp64_tflops;
}

static int read_group(Cluster *cluster, const Node *map, Error *error)
{
    static const char *const parts[] = {"cpu", "gpu", NULL};
    GroupKeys keys = {.hardware = HARDWARE_UNKNOWN};
    if (options_set_from_section(group_keys, &keys, parts, map,
                                 "a group such as {count: 100, cpu: {cores: 48}}", cluster->path,
                                 error) < 0)
        return -1;
    const Node *gpu = node_member(map, "gpu");
    if (read_section(cluster, node_member(map, "cpu"), cpu_keys, &keys,
                     "a CPU such as {sockets: 2, cores: 24}", error) < 0 ||
        read_section(cluster, gpu, gpu_keys, &keys, "GPUs such as {count: 4}", error) < 0)
        return -1;
    if (!keys.count || !keys.cores)
        return FAIL_AT_NODE(error, cluster, map, "the group lacks %s",
                            keys.count ? "its cores, such as cpu: {cores: 48}"
                                       : "its count of nodes");
    if (gpu && !node_member(gpu, "count"))
        return FAIL_AT_NODE(error, cluster, gpu, "gpu lacks its count for one node");
    NodeGroup *group = cluster_add_group(cluster, keys.name, keys.count,
                                         keys.hardware.sockets * keys.cores, error);
    if (!group)
        return FAIL_HERE(error, cluster->path, map->line);
    describe_group(group, &keys);
    return 0;
}

static int name_licence(Cluster *cluster, const char *text, Error *error)
{
    Span name = span_trim(span_of(text));
    if (resources_take_name(&(Span){name.at, name.size}).size != name.size)
        return FAIL(error, "a licence's name may hold no blank, comma, semicolon or +");
    if (names_find(&cluster->licence_names, name) != NAME_NONE)
        return FAIL(error, "the licence '%s' is listed twice", span_excerpt(name).text);
    return names_add(&cluster->licence_names, name) == NAME_NONE ? FAIL_MEMORY(error) : 0;
}

static int read_licence(Cluster *cluster, const Node *map, Error *error)
{
    static const char *const variables[] = {"np"};
    LicenceKeys keys = {.per_job = "1", .count = cluster->counts_may_lack ? 0 : -1};
    size_t index = cluster->licence_names.count;
    if (read_section(cluster, map, licence_keys, &keys, "a licence such as {name: seat, count: 10}",
                     error) < 0)
        return -1;
    if (!keys.name || keys.count < 0)
        return FAIL_AT_NODE(error, cluster, map, "the licence lacks its %s",
                            keys.name ? "count" : "name");
    if (name_licence(cluster, keys.name, error) < 0)
        return FAIL_HERE(error, cluster->path, map->line);
    const Node *formula = node_member(map, "per_job");
    Licence *licence = &cluster->licences[index];
    *licence = (Licence){keys.count, formula_create(keys.per_job, variables, 1, error), keys.when,
                         (formula ? formula : map)->line};
    if (!licence->per_job)
        return FAIL_HERE(error, cluster->path, licence->line);
    /* One that depends on np is checked for each job that takes it. */
    return !formula_uses(licence->per_job, 0) && cluster_licence_need(cluster, index, 2, error) < 0
               ? -1
               : 0;
}

/* A single item need not be in a list. */
static int read_each(Cluster *cluster, const Node *list, size_t most,
                     int (*read)(Cluster *, const Node *, Error *), Error *error)
{
    if (!list || (list->kind == NODE_SCALAR && !*list->text))
        return 0;
    if (list->kind != NODE_LIST)
        return read(cluster, list, error);
    if (list->count > most)
        return FAIL_AT_NODE(error, cluster, list, "%s has more than the limit of %zu items",
                            list->key->text, most);
    for (const Node *item = list->first; item; item = item->next)
        if (read(cluster, item, error) < 0)
            return -1;
    return 0;
}

int cluster_read_licences(Cluster *cluster, const Node *list, Error *error)
{
    if (!(cluster->licences = calloc(MOST_LICENCES, sizeof(Licence))))
        return FAIL_MEMORY(error);
    return read_each(cluster, list, MOST_LICENCES, read_licence, error);
}

static int read_root(Cluster *cluster, const Node *root, Error *error)
{
    static const Option own_keys[] = {{"name", OPTION_TEXT, .operand = "a name"}, {0}};
    static const char *const parts[] = {"nodes",      "resources",      "storage",
                                        "checkpoint", "format_version", NULL};
    const char *name = NULL;
    if (yaml_check_version(root, FORMAT_VERSION, cluster->path, error) < 0 ||
        options_set_from_section(own_keys, &name, parts, root,
                                 "a cluster: lines of 'key: value', with 'nodes:'", cluster->path,
                                 error) < 0 ||
        read_each(cluster, node_member(root, "nodes"), MOST_NODE_GROUPS, read_group, error) < 0 ||
        cluster_read_licences(cluster, node_member(root, "resources"), error) < 0 ||
        read_section(cluster, node_member(root, "storage"), storage_keys, cluster,
                     "storage such as {nfs_servers: 2}", error) < 0 ||
        read_section(cluster, node_member(root, "checkpoint"), checkpoint_keys, cluster,
                     "a checkpoint such as {interval: 1.5h, cost: 2m}", error) < 0)
        return -1;
    if (!cluster->nodes)
        return FAIL_AT_NODE(
            error, cluster, root,
            "the cluster has no nodes; add 'nodes: [{count: 100, cpu: {cores: 48}}]'");
    cluster->name = span_excerpt(name ? span_of(name) : path_stem(cluster->path));
    return cluster_finish(cluster, error) < 0 ? FAIL_HERE(error, cluster->path, root->line) : 0;
}

int cluster_read(Cluster *cluster, const char *path, Error *error)
{
    if (cluster_init(cluster, error) < 0)
        return -1;
    cluster->path = input_name(path);
    YamlTree *tree = yaml_tree_read(path, &cluster->digest, error);
    int status = tree ? read_root(cluster, yaml_tree_root(tree), error) : -1;
    yaml_tree_destroy(tree);
    return status;
}
