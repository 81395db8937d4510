#include "deploy/size_limits.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "resources/cluster/slurm/printouts.h"

enum { DEEPEST_TREE = 64 };

typedef enum { BOUNDS_SIZE, BOUNDS_MINUTES, BOUNDS_BUDGET, BOUNDS_NODE } Bounds;

/* A limit on several jobs together binds one alone too. */
static const struct {
    const char *heading;
    Bounds bounds;
} columns[] = {{"GrpTRES", BOUNDS_SIZE},
               {"MaxTRES", BOUNDS_SIZE},
               {"MaxTRESPU", BOUNDS_SIZE},
               {"MaxTRESPA", BOUNDS_SIZE},
               {"MaxTRESMins", BOUNDS_MINUTES},
               {"GrpTRESRunMins", BOUNDS_MINUTES},
               {"MaxTRESRunMinsPU", BOUNDS_MINUTES},
               {"MaxTRESRunMinsPA", BOUNDS_MINUTES},
               {"GrpTRESMins", BOUNDS_BUDGET},
               {"MaxTRESPerNode", BOUNDS_NODE}};

typedef struct {
    SizeLimits *limits;
    int64_t node_cpus;
    Text *warnings;
    bool told_of_budget, told_of_unknown;
    SizeLimit at_depth[DEEPEST_TREE]; /* of the accounts above a row, by their indentation */
    SizeLimit of_orphans;             /* of all accounts whose place in the tree does not show */
    Error *error;
} Reading;

static const SizeLimit unlimited = {{NO_LIMIT, NO_LIMIT, NO_LIMIT}};

static void owners_free(LimitOwners *owners)
{
    names_free(&owners->names);
    free(owners->limits);
}

void size_limits_free(SizeLimits *limits)
{
    owners_free(&limits->qos);
    owners_free(&limits->accounts);
    owners_free(&limits->users);
    *limits = (SizeLimits){0};
}

bool size_limit_binds(const SizeLimit *limit)
{
    return memcmp(limit, &unlimited, sizeof *limit) != 0;
}

static void tighten(SizeLimit *limit, SizeMeasure measure, int64_t most)
{
    limit->most[measure] = MIN(limit->most[measure], most);
}

static void tighten_all(SizeLimit *limit, const SizeLimit *other)
{
    for (SizeMeasure measure = 0; measure < SIZE_MEASURES; measure++)
        tighten(limit, measure, other->most[measure]);
}

/* As `64`, `1.5K` or, for memory, whose unit is M, `2T`. */
static bool parse_amount(Span text, bool is_memory, int64_t *amount)
{
    const char *units = is_memory ? "MGTP" : "KMGT";
    const char *unit =
        text.size && text.at[text.size - 1] ? strchr(units, text.at[text.size - 1]) : NULL;
    int64_t scale = unit ? (int64_t)1 << 10 * (unit - units + !is_memory) : 1;
    double value;
    text.size -= unit != NULL;
    if (number_parse_real(text, &value) != NUMBER_OK || value < 0)
        return false;
    *amount = (int64_t)MIN(value * (double)scale, 1e15);
    return true;
}

static void warn_once(const Reading *reading, bool *told, const Printed *row, const char *what)
{
    if (!*told)
        text_format(reading->warnings, "%s:%zu: %s\n", row->file, row->line, what);
    *told = true;
}

static void heed(Reading *reading, const Printed *row, Bounds bounds, Span key, int64_t amount,
                 SizeLimit *limit)
{
    bool is_cpu = span_is(key, "cpu");
    if (bounds == BOUNDS_BUDGET)
        warn_once(reading, &reading->told_of_budget, row,
                  "the script cannot see what is left of a budget (GrpTRESMins), and a wider job "
                  "needs more of it to start");
    if (bounds == BOUNDS_NODE) {
        if (is_cpu && amount < reading->node_cpus)
            tighten(limit, SIZE_NODES, 0);
    } else if (is_cpu || span_is(key, "node")) {
        tighten(limit, bounds == BOUNDS_SIZE ? SIZE_NODES : SIZE_NODE_MINUTES,
                is_cpu ? amount / reading->node_cpus : amount);
    } else if (span_is(key, "mem") && bounds == BOUNDS_SIZE) {
        tighten(limit, SIZE_MEGABYTES, amount);
    } else if (bounds != BOUNDS_BUDGET) {
        tighten(limit, SIZE_NODES, 0);
        warn_once(reading, &reading->told_of_unknown, row,
                  "jobs under a limit on billing, or on memory over time, are left alone: the "
                  "script cannot tell whether a wider job would break it");
    }
}

static int read_row(Reading *reading, const Printed *row, SizeLimit *limit)
{
    *limit = unlimited;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        for (Span rest = printed_value(row, columns[i].heading); rest.size;) {
            Span value = span_take_item(&rest);
            Span key = span_take_until(&value, '=');
            bool is_memory = span_is(key, "mem");
            int64_t amount;
            if (!is_memory && !span_is(key, "cpu") && !span_is(key, "node") &&
                !span_is(key, "billing"))
                continue;
            if (!parse_amount(value, is_memory, &amount))
                return FAIL_AT(reading->error, row->file, row->line,
                               "%s has '%s' for %s; expected an amount, such as 64",
                               columns[i].heading, span_excerpt(value).text,
                               span_excerpt(key).text);
            heed(reading, row, columns[i].bounds, key, amount, limit);
        }
    return 0;
}

/* One that comes again, as a user does in each account, keeps the tightest. */
static int add_owner(LimitOwners *owners, Span name, const SizeLimit *limit, Error *error)
{
    size_t known = owners->names.count;
    if (!ARRAY_RESERVE(owners->limits, owners->capacity, known + 1))
        return FAIL_MEMORY(error);
    uint32_t at = names_add(&owners->names, span_trim(name));
    if (at == NAME_NONE)
        return FAIL_MEMORY(error);
    if (at == known)
        owners->limits[at] = unlimited;
    for (char *letter = owners->names.spellings[at]; *letter && !owners->names.tells_case_apart;
         letter++)
        *letter = (char)tolower((unsigned char)*letter);
    tighten_all(&owners->limits[at], limit);
    return 0;
}

static void inherit(Reading *reading, const Printed *row, SizeLimit *limit)
{
    const LimitOwners *accounts = &reading->limits->accounts;
    Span indented = printed_value(row, "Account");
    size_t depth = MIN((size_t)(span_trim(indented).at - indented.at), DEEPEST_TREE - 1);
    uint32_t parent = names_find(&accounts->names, span_trim(printed_value(row, "ParentName")));
    if (parent != NAME_NONE)
        tighten_all(limit, &accounts->limits[parent]);
    else if (depth)
        tighten_all(limit, &reading->at_depth[depth - 1]);
    else
        tighten_all(&reading->of_orphans, limit);
    reading->at_depth[depth] = *limit;
}

/* A user who is allowed one QOS gets it unasked, which an older Slurm hides from a script. So its
 * limits are the account's too. */
static int heed_sole_qos(Reading *reading, const Printed *row)
{
    SizeLimits *limits = reading->limits;
    Span name = span_trim(printed_value(row, "QOS"));
    uint32_t qos = names_find(&limits->qos.names, name);
    if (qos == NAME_NONE || span_is(name, "normal") ||
        span_trim(printed_value(row, "Def QOS")).size)
        return 0;
    return add_owner(&limits->accounts, printed_value(row, "Account"), &limits->qos.limits[qos],
                     reading->error);
}

/* An account whose place does not show may be above any other. */
static int read_associations(Reading *reading, const PrintedList *rows)
{
    SizeLimits *limits = reading->limits;
    for (size_t depth = 0; depth < DEEPEST_TREE; depth++)
        reading->at_depth[depth] = unlimited;
    for (size_t i = 0; i < rows->count; i++) {
        const Printed *row = &rows->items[i];
        Span user = span_trim(printed_value(row, "User"));
        SizeLimit limit;
        if (read_row(reading, row, &limit) < 0)
            return -1;
        if (!user.size)
            inherit(reading, row, &limit);
        else if (heed_sole_qos(reading, row) < 0)
            return -1;
        if (add_owner(user.size ? &limits->users : &limits->accounts,
                      user.size ? user : printed_value(row, "Account"), &limit, reading->error) < 0)
            return -1;
    }
    for (size_t i = 0; i < limits->accounts.names.count; i++)
        tighten_all(&limits->accounts.limits[i], &reading->of_orphans);
    return 0;
}

static int read_nodes(Reading *reading, const PrintedList *nodes)
{
    int64_t *least = &reading->limits->node_megabytes;
    for (size_t i = 0; i < nodes->count; i++) {
        const Printed *node = &nodes->items[i];
        int64_t megabytes;
        if (!parse_amount(span_trim(printed_value(node, "RealMemory")), true, &megabytes))
            return FAIL_AT(reading->error, node->file, node->line,
                           "the node has no RealMemory; is it cut short?");
        *least = i ? MIN(*least, megabytes) : megabytes;
    }
    return 0;
}

static int read_tables(Reading *reading, const Printouts *printouts, const char *folder)
{
    const PrintedList *qos = &printouts->of[PRINTED_QOS];
    if (!qos->count || !printouts->of[PRINTED_ASSOCIATION].count)
        return FAIL_AT(reading->error, folder, 0,
                       "no file in the folder lists Slurm's %s; save the output of 'sacctmgr -P "
                       "show %s' there",
                       qos->count ? "associations" : "QOS", qos->count ? "assoc tree" : "qos");
    for (const Printed *row = qos->items; row < qos->items + qos->count; row++) {
        SizeLimit limit;
        if (read_row(reading, row, &limit) < 0 ||
            add_owner(&reading->limits->qos, printed_value(row, "Name"), &limit, reading->error) <
                0)
            return -1;
    }
    if (read_nodes(reading, &printouts->of[PRINTED_NODE]) < 0)
        return -1;
    return read_associations(reading, &printouts->of[PRINTED_ASSOCIATION]);
}

int size_limits_read(SizeLimits *limits, const char *folder, int64_t node_cpus, Text *warnings,
                     Error *error)
{
    Reading reading = {limits, node_cpus, warnings, .of_orphans = unlimited, .error = error};
    Printouts printouts = {0};
    Words files = {0};
    limits->users.names.tells_case_apart = true;
    int status = printouts_read(&printouts, folder, &files, &limits->digest, error) < 0
                     ? -1
                     : read_tables(&reading, &printouts, folder);
    printouts_free(&printouts);
    words_free(&files);
    return status;
}
