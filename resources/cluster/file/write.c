/* Writes the cluster file. Only what differs from the defaults is written. */
#include <ctype.h>
#include <string.h>

#include "base/time/time_text.h"
#include "resources/cluster/file/keys.h"

static void add_name(Text *out, const char *name)
{
    bool is_plain = isalnum((unsigned char)*name);
    for (const char *at = name; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("_-.", *at);
    text_add(out, is_plain ? "" : "'");
    for (Span rest = span_of(name); rest.size;) {
        bool has_quote = memchr(rest.at, '\'', rest.size);
        text_add_printable(out, span_take_until(&rest, '\''));
        text_add(out, has_quote ? "''" : "");
    }
    text_add(out, is_plain ? "" : "'");
}

static void add_duration(Text *out, Time time)
{
    static const Time units[] = {DAY, HOUR, MINUTE};
    for (size_t i = 0; time && i < COUNT_OF(units); i++)
        if (time % units[i] == 0) {
            text_format(out, "%lld%c", (long long)(time / units[i]), "dhm"[i]);
            return;
        }
    text_add_time(out, time);
}

/* Inside the braces of a map. */
static void add_key(Text *out, const char *key)
{
    bool is_first = out->size && out->data[out->size - 1] == '{';
    text_format(out, "%s%s: ", is_first ? "" : ", ", option_key(key).text);
}

static void add_named(Text *out, const char *key, const Names *names, uint32_t index)
{
    if (index == NAME_NONE)
        return;
    add_key(out, key);
    add_name(out, names->spellings[index]);
}

static bool differs(const Option *option, const void *values, const void *usual)
{
    return memcmp((const char *)values + option->offset, (const char *)usual + option->offset,
                  option->kind == OPTION_FLAG ? sizeof(bool) : sizeof(int64_t)) != 0;
}

static void add_keys(Text *out, const Option *options, const void *values, const void *usual)
{
    for (; options->name; options++) {
        const void *value = (const char *)values + options->offset;
        if (!differs(options, values, usual))
            continue;
        add_key(out, options->name);
        if (options->kind == OPTION_FLAG)
            text_add(out, *(const bool *)value ? "true" : "false");
        else if (options->kind == OPTION_DURATION)
            add_duration(out, *(const Time *)value);
        else if (options->kind == OPTION_REAL)
            text_format(out, "%.15g", *(const double *)value);
        else
            option_add_value(out, options, values);
    }
}

static bool any_differs(const Option *options, const void *values, const void *usual)
{
    while (options->name && !differs(options, values, usual))
        options++;
    return options->name;
}

static void add_limits(Text *out, const Limits *limits)
{
    Limits none = limits_none();
    add_keys(out, limit_keys, limits, &none);
}

/* One with no name gets its place, by which a what-if knows it too. */
static void add_group_name(Text *out, const Cluster *cluster, size_t group)
{
    if (cluster->groups[group].name)
        add_name(out, cluster->groups[group].name);
    else
        text_format(out, "%zu", group + 1);
}

static void add_group(Text *out, const Cluster *cluster, size_t index)
{
    static const struct {
        const char *key;
        const Option *options;
    } parts[] = {{"cpu", cpu_keys}, {"gpu", gpu_keys}, {"watts", watts_keys}};
    GroupKeys keys = group_keys_of(&cluster->groups[index]);
    GroupKeys unset = group_keys_unset();
    if (keys.watts.is_known && !keys.watts.sleep_after && keys.watts.sleep == 0)
        keys.watts.sleep = unset.watts.sleep;
    text_add(out, "  - {name: ");
    add_group_name(out, cluster, index);
    add_keys(out, group_keys, &keys, &unset);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!any_differs(parts[i].options, &keys, &unset) ||
            (parts[i].options == gpu_keys && !keys.gpus))
            continue;
        text_format(out, ", %s: {", parts[i].key);
        add_keys(out, parts[i].options, &keys, &unset);
        text_add_char(out, '}');
    }
}

/* Groups of one name have one count, and a map can have the name only once. */
static bool repeats_a_name(const Cluster *cluster, size_t group)
{
    for (size_t i = 0; cluster->groups[group].name && i < group; i++)
        if (cluster->groups[i].name == cluster->groups[group].name)
            return true;
    return false;
}

static void add_counts_per_node(Text *out, const Cluster *cluster, const Licence *licence)
{
    text_add(out, ", count_per_node: {");
    for (size_t group = 0; group < cluster->group_count; group++)
        if (!repeats_a_name(cluster, group)) {
            text_add(out, group ? ", " : "");
            add_group_name(out, cluster, group);
            text_format(out, ": %d", licence->on_a_node[group]);
        }
    text_add_char(out, '}');
}

static void add_licence(Text *out, const Cluster *cluster, size_t index)
{
    const Licence *licence = &cluster->licences[index];
    if (licence->is_node_locked)
        add_counts_per_node(out, cluster, licence);
    else
        text_format(out, ", count: %lld", (long long)licence->count);
    text_add(out, ", per_job: ");
    add_name(out, licence->formula_text);
    text_add(out, licence->only_parallel ? ", when: parallel" : "");
}

static void add_partition(Text *out, const Cluster *cluster, size_t index)
{
    const Partition *partition = &cluster->partitions[index];
    text_add(out, ", nodes: [");
    for (size_t group = 0, listed = 0; group < cluster->group_count; group++)
        if (partition->has_group[group]) {
            text_add(out, listed++ ? ", " : "");
            add_group_name(out, cluster, group);
        }
    text_add(out, index == cluster->default_partition ? "], default: true" : "]");
    if (partition->sharing)
        text_format(out, ", sharing: %s", partition_sharing_name(partition->sharing));
    add_keys(out, partition_keys, partition, &(Partition){.tier = 1, .priority = 1});
    add_named(out, "qos", &cluster->qos_names, partition->qos);
    add_limits(out, &partition->limits);
}

static void add_qos(Text *out, const Cluster *cluster, size_t index)
{
    text_add(out, index == cluster->default_qos ? ", default: true" : "");
    add_keys(out, qos_keys, &cluster->qos[index], &(Qos){.usage_factor = 1});
    add_limits(out, &cluster->qos[index].limits);
}

static void add_account(Text *out, const Cluster *cluster, size_t index)
{
    const Account *account = &cluster->accounts[index];
    size_t listed = 0;
    add_named(out, "parent", &cluster->account_names, account->parent);
    add_keys(out, account_keys, account, &(Account){.shares = 1});
    add_limits(out, &account->limits);
    for (size_t i = 0; i < cluster->member_count; i++) {
        const Member *member = &cluster->members[i];
        if (member->account != index)
            continue;
        text_add(out, listed++ ? ",\n      {" : ", users: [\n      {");
        add_named(out, "name", &cluster->user_names, member->user);
        add_keys(out, member_keys, member, &(Member){.shares = 1});
        add_named(out, "default_qos", &cluster->qos_names, member->default_qos);
        add_limits(out, &member->limits);
        text_add_char(out, '}');
    }
    text_add(out, listed ? "]" : "");
}

static void add_list(Text *out, const Cluster *cluster, const char *key, const Names *names,
                     void (*add_rest)(Text *, const Cluster *, size_t))
{
    if (names->count)
        text_format(out, "%s:\n", key);
    for (uint32_t i = 0; i < names->count; i++) {
        text_add(out, "  - {");
        add_named(out, "name", names, i);
        add_rest(out, cluster, i);
        text_add(out, "}\n");
    }
}

static void add_settings(Text *out, const Cluster *cluster, const char *key, const Option *options)
{
    NodeGroup group;
    Cluster usual = cluster_uniform(&group, 1, 1);
    if (options == priority_keys ? !cluster->has_priority : !any_differs(options, cluster, &usual))
        return;
    text_format(out, "%s: {", key);
    add_keys(out, options, cluster, &usual);
    text_add(out, "}\n");
}

void cluster_add_yaml(Text *out, const Cluster *cluster)
{
    text_format(out, "format_version: %d\n", CLUSTER_FORMAT_VERSION);
    if (*cluster->name.text) {
        text_add(out, "name: ");
        add_name(out, cluster->name.text);
        text_add_char(out, '\n');
    }
    text_add(out, "nodes:\n");
    for (size_t i = 0; i < cluster->group_count; i++) {
        add_group(out, cluster, i);
        text_add(out, "}\n");
    }
    add_list(out, cluster, "resources", &cluster->licence_names, add_licence);
    add_list(out, cluster, "partitions", &cluster->partition_names, add_partition);
    add_list(out, cluster, "qos", &cluster->qos_names, add_qos);
    add_list(out, cluster, "accounts", &cluster->account_names, add_account);
    add_settings(out, cluster, "priority", priority_keys);
    add_settings(out, cluster, "scheduler", scheduler_keys);
    add_settings(out, cluster, "storage", storage_keys);
    add_settings(out, cluster, "checkpoint", checkpoint_keys);
}
