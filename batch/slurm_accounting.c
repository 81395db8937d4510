/* The rules are those of Slurm's resource_limits.html. `sbatch --test-only` does not apply them. */
#include "batch/slurm_accounting.h"

#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "base/number.h"
#include "batch/command.h"
#include "batch/slurm_directives.h"
#include "batch/slurm_limits.h"

/* The columns of both listings start with the limits that both have. The per-user, per-account and
 * group limits are on sums of jobs, and so bound one job too. */
#define ASSOCIATION_COLUMNS \
    "format=MaxTRES,MaxTRESMins,GrpTRES,Account,Partition,ParentName,QOS,DefaultQOS"
#define QOS_COLUMNS "format=MaxTRES,MaxTRESMins,GrpTRES,MaxTRESPU,MaxTRESPA,Name,Flags,LimitFactor"

enum { PER_JOB, MINUTES_PER_JOB, PER_GROUP };
enum { ACCOUNT = PER_GROUP + 1, PARTITION, PARENT, ALLOWED_QOS, DEFAULT_QOS };
enum { PER_USER = PER_GROUP + 1, PER_ACCOUNT, QOS_NAME, FLAGS, LIMIT_FACTOR };
enum { MOST_DEPTH = 64 }; /* of the tree of accounts */

/* What sacctmgr lists. A row is a Span, and one that is missing is empty, and so has no limit. */
typedef struct {
    Text own;      /* the user's associations */
    Text accounts; /* those of the accounts themselves */
    Text qos;
} Database;

/* The rows that govern one job. */
typedef struct {
    const Database *database;
    Span qos[2]; /* in their order of precedence */
    Span association;
} Rules;

static Span cell(Span row, int column)
{
    while (column-- > 0)
        span_take_until(&row, '|');
    return span_take_until(&row, '|');
}

static bool is_same(Span a, Span b)
{
    return a.size == b.size && strncasecmp(a.at, b.at, a.size) == 0;
}

static bool list_has(Span list, const char *item)
{
    while (list.size)
        if (span_is(span_take_item(&list), item))
            return true;
    return false;
}

static Span find_row(const Text *rows, int column, Span name)
{
    for (Span rest = text_span(rows); name.size && rest.size;) {
        Span row = span_take_until(&rest, '\n');
        if (is_same(cell(row, column), name))
            return row;
    }
    return span_of("");
}

/* One for this very partition comes before the one for all. */
static Span find_association(const Database *database, Span account, Span partition)
{
    Span general = span_of("");
    for (Span rest = text_span(&database->own); rest.size;) {
        Span row = span_take_until(&rest, '\n');
        if (!is_same(cell(row, ACCOUNT), account))
            continue;
        if (is_same(cell(row, PARTITION), partition))
            return row;
        if (!cell(row, PARTITION).size)
            general = row;
    }
    return general;
}

static Span default_qos(Span association)
{
    Span allowed = cell(association, ALLOWED_QOS);
    if (cell(association, DEFAULT_QOS).size)
        return cell(association, DEFAULT_QOS);
    return allowed.size && !memchr(allowed.at, ',', allowed.size) ? allowed : span_of("normal");
}

/* From a cell such as `cpu=96,node=2`. */
static int64_t limit_in(Span row, int column, const char *resource)
{
    for (Span list = cell(row, column); list.size;) {
        Span count = span_take_item(&list);
        if (span_is(span_take_until(&count, '='), resource))
            return batch_count_of(count, INT64_MAX);
    }
    return INT64_MAX;
}

/* sacctmgr shows a limit on one job where it is inherited too, but a group's only where it is set.
 */
static int64_t association_limit(const Rules *rules, int column, const char *resource)
{
    int64_t limit = limit_in(rules->association, column, resource);
    Span name = cell(rules->association, ACCOUNT);
    for (int depth = 0; column == PER_GROUP && name.size && depth < MOST_DEPTH; depth++) {
        Span account = find_row(&rules->database->accounts, ACCOUNT, name);
        limit = MIN(limit, limit_in(account, column, resource));
        name = cell(account, PARENT);
    }
    double factor;
    if (limit == INT64_MAX || column == MINUTES_PER_JOB ||
        number_parse_real(cell(rules->qos[0], LIMIT_FACTOR), &factor) != NUMBER_OK || !(factor > 0))
        return limit;
    return (double)limit * factor < (double)INT32_MAX ? (int64_t)((double)limit * factor)
                                                      : INT64_MAX;
}

/* The first that sets a limit decides it, even if a later one is stricter. */
static int64_t limit_of(const Rules *rules, int column, const char *resource)
{
    for (size_t i = 0; i < COUNT_OF(rules->qos); i++)
        if (limit_in(rules->qos[i], column, resource) != INT64_MAX)
            return limit_in(rules->qos[i], column, resource);
    return column <= PER_GROUP ? association_limit(rules, column, resource) : INT64_MAX;
}

static void tighten(BatchQuota *quota, const Rules *rules)
{
    static const int counts[] = {PER_JOB, PER_GROUP, PER_USER, PER_ACCOUNT};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        quota->nodes = MIN(quota->nodes, limit_of(rules, counts[i], "node"));
        quota->cpus = MIN(quota->cpus, limit_of(rules, counts[i], "cpu"));
    }
    quota->node_minutes = MIN(quota->node_minutes, limit_of(rules, MINUTES_PER_JOB, "node"));
    quota->cpu_minutes = MIN(quota->cpu_minutes, limit_of(rules, MINUTES_PER_JOB, "cpu"));
}

static int tighten_for_partition(BatchQuota *quota, const Database *database,
                                 const SlurmTarget *target, Span partition, Error *error)
{
    Exchange scontrol = {0};
    char name[sizeof target->partition];
    batch_copy_text(name, sizeof name, partition);
    int status = BATCH_RUN(&scontrol, error, "scontrol", "--all", "show", "partition", name);
    Span association = find_association(database, span_of(target->account), partition);
    Span of_partition = find_row(&database->qos, QOS_NAME, slurm_setting(&scontrol.output, " QoS"));
    for (Span names = *target->qos ? span_of(target->qos) : default_qos(association); names.size;) {
        Span of_job = find_row(&database->qos, QOS_NAME, span_take_item(&names));
        bool job_leads = !of_partition.size || list_has(cell(of_job, FLAGS), "OverPartQOS");
        tighten(quota,
                &(Rules){database,
                         {job_leads ? of_job : of_partition, job_leads ? of_partition : of_job},
                         association});
    }
    exchange_free(&scontrol);
    return status;
}

/* `user` is "" for the rows that are no user's, and NULL for a listing that has no users. */
static int show(Text *rows, const char *what, Span cluster, const char *user, const char *columns,
                Error *error)
{
    Exchange sacctmgr = {0};
    Words command = {0};
    WORDS_ADD(&command, "sacctmgr", "--noheader", "--parsable2", "show", what, columns);
    if (user) {
        words_format(&command, "cluster=%.*s", (int)cluster.size, cluster.at);
        words_format(&command, "user=%s", user);
    }
    int status = batch_run_words(&sacctmgr, &command, error);
    *rows = sacctmgr.output;
    text_free(&sacctmgr.messages);
    return status;
}

static int name_account(SlurmTarget *target, Span cluster, const char *user, Error *error)
{
    Text rows = {0};
    if (*target->account)
        return 0;
    int status = show(&rows, "user", cluster, user, "format=DefaultAccount", error);
    Span rest = text_span(&rows);
    batch_copy_text(target->account, sizeof target->account, span_take_until(&rest, '\n'));
    text_free(&rows);
    return status;
}

/* A job that names several partitions or QOS may start in any, so it keeps within all. */
static int ask_database(SlurmTarget target, Span cluster, BatchQuota *quota, Error *error)
{
    Database database = {0};
    const struct passwd *user = getpwuid(getuid());
    if (!user)
        return FAIL(error, "the user %u has no name", getuid());
    bool done =
        slurm_name_partition(target.partition, sizeof target.partition, error) == 0 &&
        name_account(&target, cluster, user->pw_name, error) == 0 &&
        show(&database.own, "assoc", cluster, user->pw_name, ASSOCIATION_COLUMNS, error) == 0 &&
        show(&database.accounts, "assoc", cluster, "", ASSOCIATION_COLUMNS, error) == 0 &&
        show(&database.qos, "qos", cluster, NULL, QOS_COLUMNS, error) == 0;
    for (Span names = span_of(target.partition); done && names.size;)
        done = tighten_for_partition(quota, &database, &target, span_take_item(&names), error) == 0;
    text_free(&database.own);
    text_free(&database.accounts);
    text_free(&database.qos);
    return done ? 0 : -1;
}

int slurm_quota(const BatchTarget *target, BatchQuota *quota, Error *error)
{
    Exchange scontrol = {0};
    *quota = BATCH_NO_QUOTA;
    int status = BATCH_RUN(&scontrol, error, "scontrol", "show", "config");
    if (status == 0 &&
        list_has(slurm_setting(&scontrol.output, "AccountingStorageEnforce"), "limits"))
        status = ask_database(slurm_resolve(target), slurm_setting(&scontrol.output, "ClusterName"),
                              quota, error);
    exchange_free(&scontrol);
    return status;
}
