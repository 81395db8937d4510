/* The cluster file's QOS, partitions and accounts. */
#include <string.h>

#include "resources/cluster/file/editor.h"

/* Sets `index` from a key that names an earlier item, or says `none`. */
static int edit_reference(const Editor *editor, const Node *map, const char *key, const char *what,
                          const Names *names, uint32_t *index)
{
    const char *name = NULL;
    if (edit_other(editor, map, (Option){key, .kind = OPTION_TEXT}, &name) < 0)
        return -1;
    if (!name)
        return 0;
    *index = names_find(names, span_of(name));
    return *index != NAME_NONE || span_is(span_of(name), "none")
               ? 0
               : fail_unknown_name(editor, node_member(map, key), what, span_of(name), names);
}

static int edit_default(const Editor *editor, const Node *map, uint32_t index, uint32_t *chosen)
{
    bool is_default = false;
    if (edit_other(editor, map, (Option){"default", .kind = OPTION_FLAG}, &is_default) < 0)
        return -1;
    *chosen = is_default ? index : *chosen;
    return 0;
}

int edit_qos(const Editor *editor, const Node *map)
{
    static const char *const others[] = {"name", "default", NULL};
    Cluster *cluster = editor->cluster;
    Span name;
    uint32_t index;
    int found = edit_find(editor, map, "QOS", &cluster->qos_names, &name, &index);
    if (found < 0)
        return -1;
    if (!found && !cluster_add_qos(cluster, name, editor->error))
        return FAIL_HERE_AT_NODE(editor, map);
    Qos *qos = &cluster->qos[index];
    return edit_section(editor, map, (Section){.options = qos_keys, qos, others, &qos->limits});
}

static int add_groups_named(const Editor *editor, const Node *node, Partition *partition)
{
    const Cluster *cluster = editor->cluster;
    bool found = false;
    if (node->kind != NODE_SCALAR)
        return FAIL_AT_NODE(editor, node,
                            "a partition's nodes are names of groups, such as [a, b]");
    for (size_t i = 0; i < cluster->group_count; i++)
        if (cluster->groups[i].name && span_is(span_of(node->text), cluster->groups[i].name))
            found = partition->has_group[i] = true;
    return found ? 0
                 : fail_unknown_name(editor, node, "group of nodes", span_of(node->text),
                                     &cluster->group_names);
}

/* A partition that names no groups has them all. */
static int edit_groups(const Editor *editor, const Node *list, Partition *partition)
{
    for (size_t i = 0; i < editor->cluster->group_count; i++)
        partition->has_group[i] = !list;
    if (list && list->kind != NODE_LIST)
        return add_groups_named(editor, list, partition);
    for (const Node *item = list ? list->first : NULL; item; item = item->next)
        if (add_groups_named(editor, item, partition) < 0)
            return -1;
    return 0;
}

int edit_partition(const Editor *editor, const Node *map)
{
    static const char *const others[] = {"name", "nodes", "default", "sharing", "qos", NULL};
    static const Option sharing_key = {"sharing", OPTION_CHOICE, .choices = partition_sharing_name};
    Cluster *cluster = editor->cluster;
    Span name;
    uint32_t index;
    int found = edit_find(editor, map, "partition", &cluster->partition_names, &name, &index);
    if (found < 0)
        return -1;
    if (memchr(name.at, ',', name.size))
        return FAIL_AT_NODE(editor, map, "a partition's name may hold no comma");
    if (!found && !cluster_add_partition(cluster, name, editor->error))
        return FAIL_HERE_AT_NODE(editor, map);
    Partition *partition = &cluster->partitions[index];
    const Node *groups = node_member(map, "nodes");
    int64_t sharing = partition->sharing;
    if (edit_section(editor, map,
                     (Section){.options = partition_keys, partition, others, &partition->limits}) <
            0 ||
        ((groups || !found) && edit_groups(editor, groups, partition) < 0) ||
        edit_other(editor, map, sharing_key, &sharing) < 0)
        return -1;
    partition->sharing = (PartitionSharing)sharing;
    return edit_reference(editor, map, "qos", "QOS", &cluster->qos_names, &partition->qos);
}

static int edit_member(const Editor *editor, const Node *node, uint32_t account)
{
    static const char *const others[] = {"name", "default_qos", NULL};
    Cluster *cluster = editor->cluster;
    Span name = span_trim(span_of(node->text));
    if ((node->kind != NODE_SCALAR || !name.size) && edit_name(editor, node, "user", &name) < 0)
        return -1;
    Member *member = cluster_find_member(cluster, name, account);
    if (member ? !editor->may_change : !editor->may_add)
        return FAIL_AT_NODE(editor, node, "the account '%s' %s '%s'%s",
                            span_excerpt(span_of(cluster->account_names.spellings[account])).text,
                            member ? "lists" : "has no user", span_excerpt(name).text,
                            member ? " twice" : "");
    if (!member && !(member = cluster_add_member(cluster, name, account, editor->error)))
        return -1;
    if (node->kind == NODE_SCALAR)
        return 0;
    if (edit_section(editor, node,
                     (Section){.options = member_keys, member, others, &member->limits}) < 0)
        return -1;
    return edit_reference(editor, node, "default_qos", "QOS", &cluster->qos_names,
                          &member->default_qos);
}

int edit_account(const Editor *editor, const Node *map)
{
    static const char *const others[] = {"name", "parent", "users", NULL};
    Cluster *cluster = editor->cluster;
    Span name;
    uint32_t index;
    int found = edit_find(editor, map, "account", &cluster->account_names, &name, &index);
    if (found < 0)
        return -1;
    if (!found && !cluster_add_account(cluster, name, editor->error))
        return FAIL_HERE_AT_NODE(editor, map);
    Account *account = &cluster->accounts[index];
    if (edit_section(editor, map,
                     (Section){.options = account_keys, account, others, &account->limits}) < 0 ||
        edit_reference(editor, map, "parent", "earlier account", &cluster->account_names,
                       &account->parent) < 0)
        return -1;
    if (account->parent != NAME_NONE && account->parent >= index)
        return FAIL_AT_NODE(editor, map, "an account's parent must be listed before it");
    const Node *users = node_member(map, "users");
    if (users && users->kind != NODE_LIST)
        return edit_member(editor, users, index);
    for (const Node *user = users ? users->first : NULL; user; user = user->next)
        if (edit_member(editor, user, index) < 0)
            return -1;
    return 0;
}

int edit_defaults(const Editor *editor, const Node *list, const Names *names, uint32_t *chosen)
{
    bool is_list = list && list->kind == NODE_LIST;
    uint32_t marked = NAME_NONE;
    for (const Node *map = is_list ? list->first : list; map && map->kind == NODE_MAP;
         map = is_list ? map->next : NULL) {
        uint32_t before = marked;
        Span name = span_trim(span_of(node_member(map, "name")->text));
        if (edit_default(editor, map, names_find(names, name), &marked) < 0)
            return -1;
        if (before != NAME_NONE && marked != before)
            return FAIL_AT_NODE(editor, map, "'%s' is the default already; keep one",
                                span_excerpt(span_of(names->spellings[before])).text);
    }
    *chosen = marked == NAME_NONE ? *chosen : marked;
    return 0;
}
