/* The output of `sacctmgr -P show qos` and `sacctmgr -P show assoc`. */
#include <string.h>

#include "resources/cluster/slurm/site.h"
#include "workloads/formats/format.h"
#include "workloads/formats/sacct/values.h"

enum { DEEPEST_TREE = 64 };

/* A column of limits: one of jobs, or a list such as `cpu=64,node=8`. */
typedef struct {
    const char *heading;
    LimitScope scope;
    bool counts_jobs;
} LimitColumn;

typedef struct {
    const char *owner;
    LimitColumn limits[8]; /* up to one with no heading */
    const char *others;    /* the headings that are read elsewhere, or that move no job's start */
} Layout;

static const Layout qos_layout = {
    "QOS",
    {{"GrpJobs", IN_TOTAL, true},
     {"GrpTRES", IN_TOTAL, false},
     {"MaxTRES", PER_JOB, false},
     {"MaxJobsPU", PER_USER, true},
     {"MaxTRESPU", PER_USER, false},
     {"MaxJobsPA", PER_ACCOUNT, true},
     {"MaxTRESPA", PER_ACCOUNT, false}},
    "Name,ID,Descr,Priority,UsageFactor,MaxWall,Flags,GraceTime,PreemptMode,PreemptExemptTime"};

static const Layout association_layout = {
    "association",
    {{"GrpJobs", IN_TOTAL, true},
     {"GrpTRES", IN_TOTAL, false},
     {"MaxTRES", PER_JOB, false},
     {"MaxJobs", PER_USER, true}},
    "Cluster,Account,User,Share,MaxWall,QOS,Def QOS,ParentName,Par Name,ParentID,Par ID,ID,Comment,"
    "Lineage,LFT,RGT,Priority"};

static int read_tres(SlurmSite *site, const Printed *row, const Layout *layout,
                     const LimitColumn *column, Limits *limits)
{
    static const char *const kinds[] = {[LIMIT_JOBS] = "",
                                        [LIMIT_NODES] = "node",
                                        [LIMIT_CORES] = "cpu",
                                        [LIMIT_GPUS] = "gres/gpu"};
    for (Span rest = printed_value(row, column->heading); rest.size;) {
        Span value = span_take_item(&rest);
        Span key = span_take_until(&value, '=');
        size_t kind = LIMIT_NODES;
        int32_t count;
        while (kind < LIMIT_KINDS && !span_is(key, kinds[kind]))
            kind++;
        if (kind == LIMIT_KINDS)
            slurm_ignore(site, layout->owner, span_of(column->heading), key);
        else if (slurm_read_count(value, column->heading, &count, site->error) < 0)
            return FAIL_IN_PRINTED(site, row);
        else
            limits->most[column->scope][kind] = count;
    }
    return 0;
}

static void ignore_other_columns(SlurmSite *site, const Printed *row, const Layout *layout)
{
    for (Span header = row->header, cells = row->text; header.size;) {
        Excerpt heading = span_excerpt(span_trim(span_take_until(&header, '|')));
        bool is_ignored = span_trim(span_take_until(&cells, '|')).size &&
                          !slurm_list_has(span_of(layout->others), heading.text);
        for (const LimitColumn *column = layout->limits; is_ignored && column->heading; column++)
            is_ignored = !span_is(span_of(heading.text), column->heading);
        if (is_ignored && (site->enforces_limits || !strchr("GM", *heading.text)))
            slurm_ignore(site, layout->owner, span_of(heading.text), span_of(""));
    }
}

static int read_limits(SlurmSite *site, const Printed *row, const Layout *layout, Limits *limits)
{
    ignore_other_columns(site, row, layout);
    if (!site->enforces_limits)
        return 0;
    for (const LimitColumn *column = layout->limits; column->heading; column++)
        if ((column->counts_jobs ? slurm_read_number(site, row, column->heading,
                                                     &limits->most[column->scope][LIMIT_JOBS])
                                 : read_tres(site, row, layout, column, limits)) < 0)
            return -1;
    return slurm_read_time(site, row, "MaxWall", &limits->max_time);
}

static int read_one_qos(SlurmSite *site, const Printed *row)
{
    Qos *qos = cluster_add_qos(site->cluster, span_trim(printed_value(row, "Name")), site->error);
    Span factor = span_trim(printed_value(row, "UsageFactor"));
    if (!qos)
        return FAIL_IN_PRINTED(site, row);
    if (factor.size && (number_parse_real(factor, &qos->usage_factor) != NUMBER_OK ||
                        qos->usage_factor < 0 || qos->usage_factor > 1e9)) {
        fail_field(factor, "UsageFactor", "a number from 0 to 10^9", site->error);
        return FAIL_IN_PRINTED(site, row);
    }
    for (Span flags = printed_value(row, "Flags"); flags.size;) {
        Span flag = span_take_item(&flags);
        if (!span_is(flag, "DenyOnLimit")) /* the log has no job that was denied */
            slurm_ignore(site, "QOS", span_of("Flags"), flag);
    }
    return slurm_read_number(site, row, "Priority", &qos->priority) < 0
               ? -1
               : read_limits(site, row, &qos_layout, &qos->limits);
}

int slurm_read_qos(SlurmSite *site)
{
    const PrintedList *rows = &site->printouts.of[PRINTED_QOS];
    for (size_t i = 0; i < rows->count; i++)
        if (read_one_qos(site, &rows->items[i]) < 0)
            return -1;
    return 0;
}

/* The accounts above the row that is being read, by their indentation in `show assoc tree`. */
typedef struct {
    uint32_t at_depth[DEEPEST_TREE];
    /* Slurm's root. Unless it has limits to hand down, it stands beside the accounts below it, as
     * its user `root` does. */
    uint32_t root;
} Tree;

static int read_shares(SlurmSite *site, const Printed *row, int64_t *shares)
{
    if (!span_is(span_trim(printed_value(row, "Share")), "parent"))
        return slurm_read_number(site, row, "Share", shares);
    slurm_ignore(site, "association", span_of("Share"), span_of("parent"));
    return 0;
}

static uint32_t parent_of(const SlurmSite *site, const Printed *row, const Tree *tree, size_t depth)
{
    Span name = span_trim(printed_value(row, "ParentName"));
    name = name.size ? name : span_trim(printed_value(row, "Par Name"));
    uint32_t parent = name.size ? names_find(&site->cluster->account_names, name)
                      : depth   ? tree->at_depth[depth - 1]
                                : NAME_NONE;
    bool is_below_root = parent == NAME_NONE ||
                         span_is(span_of(site->cluster->account_names.spellings[parent]), "root");
    return is_below_root ? tree->root : parent;
}

static int read_account(SlurmSite *site, const Printed *row, Tree *tree)
{
    Span indented = printed_value(row, "Account");
    Span name = span_trim(indented);
    size_t depth = MIN((size_t)(name.at - indented.at), DEEPEST_TREE - 1);
    uint32_t index = (uint32_t)site->cluster->account_names.count;
    uint32_t parent = parent_of(site, row, tree, depth);
    Account *account = cluster_add_account(site->cluster, name, site->error);
    Limits none = limits_none();
    if (!account)
        return FAIL_IN_PRINTED(site, row);
    account->parent = parent;
    tree->at_depth[depth] = index;
    if (read_shares(site, row, &account->shares) < 0 ||
        read_limits(site, row, &association_layout, &account->limits) < 0)
        return -1;
    if (span_is(name, "root") && memcmp(&account->limits, &none, sizeof none) != 0)
        tree->root = index;
    return 0;
}

static int read_member(SlurmSite *site, const Printed *row, Span user)
{
    Cluster *cluster = site->cluster;
    Span name = span_trim(printed_value(row, "Account"));
    uint32_t account = names_find(&cluster->account_names, name);
    if (account == NAME_NONE) { /* as when sacctmgr was asked for one user */
        account = (uint32_t)cluster->account_names.count;
        if (!cluster_add_account(cluster, name, site->error))
            return FAIL_IN_PRINTED(site, row);
    }
    if (cluster_find_member(cluster, user, account)) { /* once more, for another partition */
        ignore_other_columns(site, row, &association_layout);
        return 0;
    }
    Member *member = cluster_add_member(cluster, user, account, site->error);
    if (!member)
        return -1;
    member->default_qos = names_find(&cluster->qos_names, span_trim(printed_value(row, "Def QOS")));
    return read_shares(site, row, &member->shares) < 0
               ? -1
               : read_limits(site, row, &association_layout, &member->limits);
}

int slurm_read_associations(SlurmSite *site)
{
    const PrintedList *rows = &site->printouts.of[PRINTED_ASSOCIATION];
    Tree tree;
    memset(&tree, 0xFF, sizeof tree);
    if (!rows->count)
        return 0;
    /* One database may serve several clusters. */
    Excerpt own = printouts_setting(&site->printouts, "ClusterName")
                      ? site->cluster->name
                      : span_excerpt(span_trim(printed_value(rows->items, "Cluster")));
    for (const Printed *row = rows->items; row < rows->items + rows->count; row++) {
        Span cluster = span_trim(printed_value(row, "Cluster"));
        Span user = span_trim(printed_value(row, "User"));
        if (cluster.size && !span_is(cluster, own.text))
            continue;
        if ((user.size ? read_member(site, row, user) : read_account(site, row, &tree)) < 0)
            return -1;
    }
    if (!site->cluster->account_names.count)
        return FAIL_AT(site->error, rows->items->file, rows->items->line,
                       "no association is of the cluster '%s', which the configuration names",
                       own.text);
    return 0;
}
