/* The cluster file's groups of nodes and its licences. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/options/yaml_options.h"
#include "resources/cluster/file/editor.h"

/* A what-if names a group that has no name by its place, from 1. */
static NodeGroup *find_group(Cluster *cluster, const char *name)
{
    int64_t place;
    for (size_t i = 0; i < cluster->group_count; i++)
        if (cluster->groups[i].name && span_is(span_of(name), cluster->groups[i].name))
            return &cluster->groups[i];
    return number_parse_integer(span_of(name), &place) == NUMBER_OK && place > 0 &&
                   (size_t)place <= cluster->group_count
               ? &cluster->groups[place - 1]
               : NULL;
}

static int check_watts(const Editor *editor, const Node *map, const Watts *watts)
{
    if (isnan(watts->idle) || isnan(watts->busy))
        return FAIL_AT_NODE(editor, map,
                            "watts needs both idle and busy, as in {idle: 100, busy: 300}");
    if (watts->busy < watts->idle)
        return FAIL_AT_NODE(editor, map, "a busy node cannot draw less than an idle one");
    if (!editor->may_change && watts->sleep_after && isnan(watts->sleep))
        return FAIL_AT_NODE(editor, map, "watts has sleep_after, but not the watts of sleep");
    return 0;
}

static int read_group_keys(const Editor *editor, const Node *map, GroupKeys *keys)
{
    static const char *const others[] = {"name", "cpu", "gpu", "watts", NULL};
    const Node *gpu = node_member(map, "gpu");
    const Node *watts = node_member(map, "watts");
    if (edit_section(editor, map, (Section){.options = group_keys, keys, others}) < 0 ||
        edit_section(editor, node_member(map, "cpu"),
                     (Section){"a CPU such as {sockets: 2, cores: 24}", cpu_keys, .values = keys}) <
            0 ||
        edit_section(editor, gpu, (Section){"GPUs such as {count: 4}", gpu_keys, .values = keys}) <
            0 ||
        edit_section(
            editor, watts,
            (Section){"watts such as {idle: 100, busy: 300}", watts_keys, .values = keys}) < 0)
        return -1;
    if (!keys->count || !keys->cores)
        return FAIL_AT_NODE(editor, map, "the group lacks %s",
                            keys->count ? "its cores, such as cpu: {cores: 48}"
                                        : "its count of nodes");
    if (gpu && !keys->gpus && !node_member(gpu, "count"))
        return FAIL_AT_NODE(editor, gpu, "gpu lacks its count for one node");
    return watts ? check_watts(editor, watts, &keys->watts) : 0;
}

int edit_group(const Editor *editor, const Node *map)
{
    Cluster *cluster = editor->cluster;
    const char *name = NULL;
    if (map->kind != NODE_MAP)
        return FAIL_AT_NODE(editor, map, "expected a group such as {count: 100, cpu: {cores: 48}}");
    if (edit_other(editor, map, (Option){"name", .kind = OPTION_TEXT}, &name) < 0)
        return -1;
    NodeGroup *group = name && editor->may_change ? find_group(cluster, name) : NULL;
    if (name && !group && !editor->may_add)
        return fail_unknown_name(editor, map, "group of nodes", span_of(name),
                                 &cluster->group_names);
    GroupKeys keys = group ? group_keys_of(group) : group_keys_unset();
    if (read_group_keys(editor, map, &keys) < 0)
        return -1;
    int64_t cores = keys.hardware.sockets * keys.cores;
    if (group ? cluster_resize_group(cluster, group, keys.count, cores, editor->error) < 0
              : !(group = cluster_add_group(cluster, name, keys.count, cores, editor->error)))
        return FAIL_HERE_AT_NODE(editor, map);
    group_keys_apply(&keys, group);
    return 0;
}

typedef struct {
    const char *per_job;
    int64_t count, when;
} LicenceKeys;

static const char *when_name(size_t index)
{
    static const char *const names[] = {"always", "parallel", NULL};
    return names[index];
}

static const Option licence_keys[] = {
    {"count", OPTION_INTEGER, offsetof(LicenceKeys, count), .most = 1e9},
    {"per-job", OPTION_TEXT, offsetof(LicenceKeys, per_job), .operand = "a formula of np"},
    {"when", OPTION_CHOICE, offsetof(LicenceKeys, when), .choices = when_name},
    {0},
};

/* One that depends on np is checked for each job that takes it. */
static int set_formula(const Editor *editor, const Node *node, size_t index, const char *text)
{
    Cluster *cluster = editor->cluster;
    Licence *licence = &cluster->licences[index];
    licence->line = node->line;
    if (licence_set_formula(licence, text, editor->error) < 0)
        return FAIL_HERE_AT_NODE(editor, node);
    return !formula_uses(licence->per_job, 0) &&
                   cluster_licence_need(cluster, index, 2, editor->error) < 0
               ? -1
               : 0;
}

/* `group` is the name of those that get the count, or NULL for all. */
static int set_on_nodes(const Editor *editor, const Node *value, const char *group,
                        Licence *licence)
{
    static const Option key = {"count-per-node", OPTION_INTEGER, .most = 1e6};
    const Cluster *cluster = editor->cluster;
    bool is_found = !group;
    int64_t count = 0;
    if (option_set_from_node(&key, &count, value, editor->file, editor->error) < 0)
        return -1;
    /* A class file has no groups, and only the largest count matters to it. */
    if (group && cluster->counts_may_lack) {
        licence->on_a_node[0] = MAX(licence->on_a_node[0], (int32_t)count);
        return 0;
    }
    for (size_t i = 0; i < (group ? cluster->group_count : MOST_NODE_GROUPS); i++) {
        const NodeGroup *own = group ? &cluster->groups[i] : NULL;
        if (group && !(own->name ? span_is(span_of(group), own->name)
                                 : find_group(editor->cluster, group) == own))
            continue;
        licence->on_a_node[i] = (int32_t)count;
        is_found = true;
    }
    return is_found ? 0
                    : fail_unknown_name(editor, value, "group of nodes", span_of(group),
                                        &cluster->group_names);
}

/* A number for every node, or a map from groups to theirs. */
static int lock_to_nodes(const Editor *editor, const Node *counts, Licence *licence)
{
    licence->is_node_locked = true;
    licence->count = 0;
    if (counts->kind == NODE_SCALAR)
        return set_on_nodes(editor, counts, NULL, licence);
    if (counts->kind != NODE_MAP || !counts->count)
        return FAIL_AT_NODE(editor, counts,
                            "count_per_node is a number, or one for each group as in {a: 2, b: 1}");
    for (const Node *value = counts->first; value; value = value->next)
        if (set_on_nodes(editor, value, value->key->text, licence) < 0)
            return -1;
    return 0;
}

/* A what-if may turn one kind into the other. `count` is -1 if the map has none. */
static int set_counts(const Editor *editor, const Node *map, int64_t count, bool is_new,
                      Licence *licence)
{
    const Node *per_node = node_member(map, "count_per_node");
    if (!per_node)
        per_node = node_member(map, "count-per-node");
    if (per_node && count >= 0)
        return FAIL_AT_NODE(editor, map,
                            "a licence has either a count, if it floats, or a count_per_node");
    if (per_node)
        return lock_to_nodes(editor, per_node, licence);
    if (count < 0)
        return is_new && !editor->cluster->counts_may_lack
                   ? FAIL_AT_NODE(editor, map, "the licence lacks its count, or its count_per_node")
                   : 0;
    licence->count = count;
    licence->is_node_locked = false;
    memset(licence->on_a_node, 0, sizeof licence->on_a_node);
    return 0;
}

int edit_licence(const Editor *editor, const Node *map)
{
    static const char *const others[] = {"name", "count_per_node", "count-per-node", NULL};
    Cluster *cluster = editor->cluster;
    LicenceKeys keys = {.count = -1};
    Span name;
    uint32_t index;
    if (map->kind != NODE_MAP)
        return FAIL_AT_NODE(editor, map, "expected a licence such as {name: seat, count: 10}");
    int found = edit_find(editor, map, "licence", &cluster->licence_names, &name, &index);
    if (found > 0)
        keys.when = cluster->licences[index].only_parallel;
    if (found < 0 ||
        edit_section(editor, map, (Section){.options = licence_keys, &keys, others}) < 0)
        return -1;
    if (!found && !cluster_add_licence(cluster, name, editor->error))
        return FAIL_HERE_AT_NODE(editor, map);
    if (!found)
        cluster->licences[index].line = map->line;
    if (set_counts(editor, map, keys.count, !found, &cluster->licences[index]) < 0)
        return -1;
    cluster->licences[index].only_parallel = keys.when;
    return keys.per_job
               ? set_formula(editor,
                             node_member(map, "per_job") ? node_member(map, "per_job") : map, index,
                             keys.per_job)
               : 0;
}
