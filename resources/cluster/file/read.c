/* Reads the cluster file. */
#include "base/options/yaml_options.h"
#include "base/os/path.h"
#include "resources/cluster/file/editor.h"
#include "resources/cluster/slurm/folder.h"

int cluster_read_licences(Cluster *cluster, const Node *list, Error *error)
{
    return edit_each(&(Editor){cluster, cluster->path, .may_add = true, error}, list, MOST_LICENCES,
                     edit_licence);
}

static int edit_settings(const Editor *editor, const Node *root)
{
    static const struct {
        const char *key, *what;
        const Option *options;
    } sections[] = {
        {"storage", "storage such as {nfs_servers: 2}", storage_keys},
        {"checkpoint", "a checkpoint such as {interval: 1.5h, cost: 2m}", checkpoint_keys},
        {"priority", "weights such as {age: 1000, fairshare: 3000}", priority_keys},
        {"scheduler", "Slurm's parameters such as {bf_interval: 30, bf_window: 1d}",
         scheduler_keys},
    };
    editor->cluster->has_priority |= node_member(root, "priority") != NULL;
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        if (edit_section(
                editor, node_member(root, sections[i].key),
                (Section){sections[i].what, sections[i].options, .values = editor->cluster}) < 0)
            return -1;
    return 0;
}

/* Each part comes after those that it may name. */
static int edit_parts(const Editor *editor, const Node *root)
{
    Cluster *cluster = editor->cluster;
    const Node *qos = node_member(root, "qos");
    const Node *partitions = node_member(root, "partitions");
    bool done =
        edit_each(editor, node_member(root, "nodes"), MOST_NODE_GROUPS, edit_group) == 0 &&
        edit_each(editor, node_member(root, "resources"), MOST_LICENCES, edit_licence) == 0 &&
        edit_each(editor, qos, SIZE_MAX, edit_qos) == 0 &&
        edit_defaults(editor, qos, &cluster->qos_names, &cluster->default_qos) == 0 &&
        edit_each(editor, partitions, MOST_PARTITIONS, edit_partition) == 0 &&
        edit_defaults(editor, partitions, &cluster->partition_names, &cluster->default_partition) ==
            0 &&
        edit_each(editor, node_member(root, "accounts"), SIZE_MAX, edit_account) == 0;
    return done ? 0 : -1;
}

int edit_cluster(const Editor *editor, const Node *root)
{
    static const Option own_keys[] = {{"name", OPTION_TEXT, .operand = "a name"}, {0}};
    static const char *const parts[] = {
        "nodes",    "resources", "storage",   "checkpoint",     "partitions", "qos",
        "accounts", "priority",  "scheduler", "format_version", NULL};
    Cluster *cluster = editor->cluster;
    const char *name = NULL;
    if (edit_section(editor, root,
                     (Section){"a cluster: lines of 'key: value', with 'nodes:'", own_keys, &name,
                               .others = parts}) < 0 ||
        edit_parts(editor, root) < 0 || edit_settings(editor, root) < 0)
        return -1;
    if (!cluster->nodes)
        return FAIL_AT_NODE(
            editor, root,
            "the cluster has no nodes; add 'nodes: [{count: 100, cpu: {cores: 48}}]'");
    if (name)
        cluster->name = span_excerpt(span_of(name));
    return cluster_finish(cluster, editor->error) < 0 ? FAIL_HERE_AT_NODE(editor, root) : 0;
}

int cluster_read(Cluster *cluster, const char *path, Error *error)
{
    if (cluster_init(cluster, error) < 0)
        return -1;
    cluster->path = input_name(path);
    cluster->name = span_excerpt(path_stem(cluster->path));
    if (path_is_folder(path))
        return cluster_read_slurm(cluster, path, error);
    YamlTree *tree = yaml_tree_read(path, &cluster->digest, error);
    bool done = tree &&
                yaml_check_version(yaml_tree_root(tree), CLUSTER_FORMAT_VERSION, cluster->path,
                                   error) == 0 &&
                edit_cluster(&(Editor){cluster, cluster->path, .may_add = true, error},
                             yaml_tree_root(tree)) == 0;
    yaml_tree_destroy(tree);
    return done ? 0 : -1;
}
