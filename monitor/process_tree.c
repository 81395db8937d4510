#include "monitor/process_tree.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "monitor/kernel_file.h"
#include "monitor/process_reader.h"

#define REAPED_ROUNDING_SECONDS 0.02 /* a clock tick each of user and system time */
#define ROUNDING_TOLERANCE 0.1       /* of the interval */

enum { PASS_LIMIT = 4 };

static const SampleMetric METRICS[PROCESS_METRICS] = {
    [PROCESS_OCCUPANCY] = {.name = "occupancy", .label = "Occupancy (share)"},
    [PROCESS_XTASK] = {.name = "xtask", .label = "Cores in use"},
    [PROCESS_RESIDENT] = {.name = "resident_mib", .label = "Resident memory (MiB)"},
    [PROCESS_READ] = {.name = "read_mib_s", .label = "Reading (MiB/s)"},
    [PROCESS_WRITE] = {.name = "write_mib_s", .label = "Writing (MiB/s)"},
};

typedef struct {
    double cpu_seconds, reaped_cpu_seconds, read_bytes, written_bytes;
} Usage;

typedef struct {
    ProcessReader reader;
    int children;
    bool is_gone;
    Usage counted; /* what earlier samples have shown of it */
} Member;

struct ProcessTree {
    const char *root;
    Member *members; /* parents before their children; none once the first is gone */
    size_t count, capacity;
    bool lost_one;           /* in the last interval */
    Error absent, io_absent; /* empty if there is no reason */
};

static bool is_member(const ProcessTree *tree, pid_t pid)
{
    for (size_t i = 0; i < tree->count; i++)
        if (tree->members[i].reader.pid == pid)
            return true;
    return false;
}

static void drop(ProcessTree *tree, size_t index)
{
    Member *member = &tree->members[index];
    process_reader_close(&member->reader);
    kernel_file_close(member->children);
    memmove(member, member + 1, (--tree->count - index) * sizeof *member);
}

static int adopt(ProcessTree *tree, pid_t pid, Error *error)
{
    Member member = {0};
    if (!ARRAY_RESERVE(tree->members, tree->capacity, tree->count + 1))
        return FAIL_MEMORY(error);
    if (process_reader_open(&member.reader, tree->root, pid, error) < 0)
        return -1;
    member.children = kernel_file_open(tree->root, "proc/%d/task/%d/children", pid, pid);
    tree->members[tree->count++] = member;
    return 0;
}

/* A child that cannot be adopted is not lost: its parent takes over its usage when it ends. */
static void adopt_children(ProcessTree *tree, size_t parent)
{
    KernelText list;
    Error ignored;
    kernel_file_read(tree->members[parent].children, &list);
    for (const char *at = list.text;;) {
        double pid = kernel_take_number(&at);
        if (!(pid > 0 && pid <= INT_MAX) || *at != ' ') /* the end, or a number cut short */
            return;
        if (is_member(tree, (pid_t)pid) || adopt(tree, (pid_t)pid, &ignored) < 0)
            continue;
        if (tree->members[tree->count - 1].reader.facts.is_zombie) /* whose io is closed to us */
            drop(tree, tree->count - 1);
    }
}

/* The kernel adds all that a child used to the parent that reaps it. What has been shown of the
 * child must not be shown again there. */
static void hand_to_parent(ProcessTree *tree, size_t index)
{
    const Member *child = &tree->members[index];
    for (size_t i = 0; i < index; i++) {
        if (tree->members[i].reader.pid != child->reader.facts.parent)
            continue;
        Usage *counted = &tree->members[i].counted;
        counted->reaped_cpu_seconds +=
            child->counted.cpu_seconds + child->counted.reaped_cpu_seconds;
        counted->read_bytes += child->counted.read_bytes;
        counted->written_bytes += child->counted.written_bytes;
    }
}

/* False if a member went: its parent may have been read just before it took over the usage. */
static bool update_members(ProcessTree *tree)
{
    size_t known = tree->count;
    for (size_t i = 0; i < known; i++)
        tree->members[i].is_gone = !process_reader_update(&tree->members[i].reader);
    for (size_t i = known; i-- > 0;) { /* children first, so that usage is handed up a chain */
        if (!tree->members[i].is_gone)
            continue;
        hand_to_parent(tree, i);
        drop(tree, i);
        while (i == 0 && tree->count)
            drop(tree, tree->count - 1);
    }
    return tree->count == known;
}

/* NAN where a total fell short: a child ended without being waited for. */
static double growth(double total, double counted)
{
    return total >= counted ? total - counted : NAN;
}

static Usage take_usage(ProcessTree *tree)
{
    Usage sum = {0};
    for (size_t i = 0; i < tree->count; i++) {
        const ProcessFacts *now = &tree->members[i].reader.facts;
        Usage *counted = &tree->members[i].counted;
        sum.cpu_seconds += growth(now->cpu_seconds, counted->cpu_seconds);
        /* Rounded down to ticks, it may be less than the child's own clock showed; the
         * difference is then owed, and not shown again when a later child rounds it up. */
        sum.reaped_cpu_seconds += fmax(0, now->reaped_cpu_seconds - counted->reaped_cpu_seconds);
        sum.read_bytes += growth(now->read_bytes, counted->read_bytes);
        sum.written_bytes += growth(now->written_bytes, counted->written_bytes);
        double reaped = fmin(fmax(now->reaped_cpu_seconds, counted->reaped_cpu_seconds),
                             now->reaped_cpu_seconds + REAPED_ROUNDING_SECONDS);
        *counted = (Usage){now->cpu_seconds, reaped, now->read_bytes, now->written_bytes};
    }
    return sum;
}

static double resident_bytes(const ProcessTree *tree)
{
    double bytes = tree->members[0].reader.facts.resident_bytes;
    for (size_t i = 1; i < tree->count; i++)
        bytes += fmax(0, tree->members[i].reader.facts.resident_bytes); /* a zombie has none */
    return bytes;
}

static bool refresh(ProcessTree *tree)
{
    bool settled = update_members(tree);
    tree->lost_one = !settled;
    for (int pass = 1; pass < PASS_LIMIT && !settled; pass++)
        settled = update_members(tree);
    for (size_t i = 0; i < tree->count; i++)
        adopt_children(tree, i);
    return settled && tree->count;
}

ProcessTree *process_tree_create(const char *root, pid_t pid)
{
    ProcessTree *tree = calloc(1, sizeof *tree);
    if (!tree)
        return NULL;
    tree->root = root;
    if (adopt(tree, pid, &tree->absent) == 0 && isnan(tree->members[0].reader.facts.read_bytes))
        error_write(&tree->io_absent,
                    "cannot read /proc/PID/io, which needs the process's own user and a kernel "
                    "with I/O accounting");
    refresh(tree);
    take_usage(tree);
    return tree;
}

void process_tree_destroy(ProcessTree *tree)
{
    if (!tree)
        return;
    while (tree->count)
        drop(tree, tree->count - 1);
    free(tree->members);
    free(tree);
}

SampleMetric process_tree_metric(const ProcessTree *tree, size_t index)
{
    SampleMetric metric = METRICS[index];
    if (!tree)
        return metric;
    if (*tree->absent.text)
        metric.absent = tree->absent.text;
    else if (*tree->io_absent.text && (index == PROCESS_READ || index == PROCESS_WRITE))
        metric.absent = tree->io_absent.text;
    return metric;
}

void process_tree_take(ProcessTree *tree, double seconds, double tick_seconds, double *values)
{
    bool sound = refresh(tree);
    Usage used = take_usage(tree);
    for (size_t i = 0; i < PROCESS_METRICS; i++)
        values[i] = NAN;
    if (!sound || !(seconds > 0))
        return;
    if (tree->lost_one && REAPED_ROUNDING_SECONDS > ROUNDING_TOLERANCE * seconds)
        used.cpu_seconds = NAN; /* its last moments are known only to the tick */
    /* The clock of a thread that is running moves at scheduler ticks, so 50 ms may hold 52 ms of
     * it. Neither that nor rounding must pass for one more core. */
    double certain = used.cpu_seconds + fmax(0, used.reaped_cpu_seconds - REAPED_ROUNDING_SECONDS);
    values[PROCESS_XTASK] = process_xtask(certain, fmax(seconds, tick_seconds));
    values[PROCESS_OCCUPANCY] = process_occupancy(used.cpu_seconds + used.reaped_cpu_seconds,
                                                  seconds, values[PROCESS_XTASK]);
    values[PROCESS_RESIDENT] = resident_bytes(tree) / MIB;
    values[PROCESS_READ] = used.read_bytes / MIB / seconds;
    values[PROCESS_WRITE] = used.written_bytes / MIB / seconds;
}
