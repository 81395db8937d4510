#include "monitor/agent/process_table.h"

#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/os/path.h"
#include "monitor/kernel_file.h"

#define START_ROUNDING 0.02   /* seconds by which /proc may put a start too early */
#define LEAST_LIFETIME 0.1    /* under which that rounding would show in the occupancy */
#define IDENTITY_SECONDS 60.0 /* an exec of the same program changes the script unseen */
#define NO_SLOT SIZE_MAX

enum { LISTING_SCANS = 10 }; /* at most between listings: some containers make loadavg up */

/* A moment that lies between two readings of the steady clock. A running thread's CPU time moves
 * at scheduler ticks, so the first is that of the last tick. */
typedef struct {
    double earliest, latest;
} Moment;

typedef struct {
    ProcessReader reader;
    Moment seen;
    Identity identity;
    double identity_due;
    bool has_run; /* in the last interval */
    size_t slot;
    char slot_text[24];
} Process;

typedef struct {
    pid_t pid;
    Process *process; /* NULL if it could not be read */
} Entry;

typedef struct {
    Entry *items;
    size_t count, capacity;
} Entries;

struct ProcessTable {
    ProcessTableSettings settings;
    DIR *folder;
    int loadavg;
    double newest_pid;
    int64_t calm_scans;    /* in a row, in which no process started or ended */
    Entries known, listed; /* by pid */
    Activity *activities;
    size_t activity_count, activity_capacity;
    bool *slots; /* taken or not */
    size_t slot_count, slot_capacity;
    UserNames users;
    double boot_offset; /* the clock of process starts less the steady one */
    double last_scan;   /* on the clock of starts; infinite before the first */
};

static double now(const ProcessTable *table, clockid_t clock)
{
    return table->settings.calls->seconds(table->settings.calls->context, clock);
}

static void forget(ProcessTable *table, Entry *entry)
{
    if (!entry->process)
        return;
    if (entry->process->slot != NO_SLOT)
        table->slots[entry->process->slot] = false;
    process_reader_close(&entry->process->reader);
    free(entry->process);
    entry->process = NULL;
}

static bool take_slot(ProcessTable *table, Process *process)
{
    size_t slot = 0;
    while (slot < table->slot_count && table->slots[slot])
        slot++;
    if (!ARRAY_RESERVE(table->slots, table->slot_capacity, slot + 1))
        return false;
    table->slot_count = MAX(table->slot_count, slot + 1);
    table->slots[process->slot = slot] = true;
    snprintf(process->slot_text, sizeof process->slot_text, "%zu", slot);
    return true;
}

static int by_pid(const void *a, const void *b)
{
    return COMPARE(((const Entry *)a)->pid, ((const Entry *)b)->pid);
}

/* Listing /proc costs as much as asking all its processes for their clocks, and a node that
 * computes seldom starts a process. A pid is given out before /proc shows it, so it is looked for
 * twice.
 */
static bool list_may_differ(ProcessTable *table)
{
    KernelText load;
    kernel_file_read(table->loadavg, &load);
    const char *last_word = strrchr(load.text, ' ');
    double newest = last_word ? kernel_take_number(&last_word) : NAN;
    table->calm_scans = newest > 0 && newest == table->newest_pid ? table->calm_scans + 1 : 0;
    table->newest_pid = newest;
    return table->calm_scans < 2 || table->calm_scans % LISTING_SCANS == 0;
}

static bool list_pids(ProcessTable *table)
{
    Entries *listed = &table->listed;
    bool is_sorted = true;
    listed->count = 0;
    rewinddir(table->folder);
    for (const struct dirent *file; (file = readdir(table->folder));) {
        if (!is_digit(*file->d_name))
            continue;
        if (!ARRAY_RESERVE(listed->items, listed->capacity, listed->count + 1))
            return false;
        Entry entry = {(pid_t)strtol(file->d_name, NULL, 10), NULL};
        is_sorted &= !listed->count || listed->items[listed->count - 1].pid < entry.pid;
        listed->items[listed->count++] = entry;
    }
    if (!is_sorted)
        qsort(listed->items, listed->count, sizeof *listed->items, by_pid);
    return true;
}

/* The listed pids become the known ones, and keep what was known of them. */
static void merge_lists(ProcessTable *table)
{
    Entries known = table->known;
    Entry *next = table->listed.items;
    for (size_t i = 0, left = table->listed.count; i < known.count; i++) {
        for (; left && next->pid < known.items[i].pid; left--)
            next++;
        if (left && next->pid == known.items[i].pid)
            next->process = known.items[i].process;
        else
            forget(table, &known.items[i]);
    }
    table->known = table->listed;
    table->listed = known;
}

typedef enum { PROCESS_GONE, PROCESS_SAME, PROCESS_NEW } Sighting;

/* A pid with another start is another process. */
static Sighting look_at(ProcessTable *table, Entry *entry)
{
    ProcessReader reader;
    Error unused;
    if (entry->process && process_reader_update(&entry->process->reader))
        return PROCESS_SAME;
    bool is_there = process_reader_open(&reader, table->settings.root, entry->pid, &unused) == 0;
    if (is_there && entry->process &&
        entry->process->reader.facts.start_seconds == reader.facts.start_seconds) {
        process_reader_close(&entry->process->reader);
        entry->process->reader = reader;
        return PROCESS_SAME;
    }
    forget(table, entry);
    if (is_there && (entry->process = malloc(sizeof *entry->process))) {
        *entry->process = (Process){.reader = reader, .slot = NO_SLOT};
        return PROCESS_NEW;
    }
    if (is_there)
        process_reader_close(&reader);
    return PROCESS_GONE;
}

/* False if the process ended or became another program meanwhile. */
static bool identify(ProcessTable *table, Process *process)
{
    ProcessReader again = process->reader;
    if (process->seen.latest < process->identity_due)
        return true;
    identity_read(&process->identity, &process->reader, &table->users);
    if (!process_reader_update(&again) ||
        strcmp(again.facts.program, process->reader.facts.program) != 0)
        return false;
    process->identity_due = process->seen.latest + IDENTITY_SECONDS;
    return true;
}

static Activity activity_of(const ProcessTable *table, const Process *process,
                            const ProcessFacts *before, Moment then)
{
    const ProcessFacts *facts = &process->reader.facts;
    Activity activity = {process->reader.pid, facts, &process->identity, process->slot_text,
                         .runtime =
                             process->seen.latest + table->boot_offset - facts->start_seconds};
    bool is_young = activity.runtime < LEAST_LIFETIME;
    activity.xtask = is_young ? NAN : process_xtask(facts->cpu_seconds, activity.runtime);
    activity.occupancy = process_occupancy(facts->cpu_seconds, activity.runtime, activity.xtask);
    activity.cpu_seconds = facts->cpu_seconds - before->cpu_seconds;
    /* Over the longest that the interval can have been, so that a delay is not one more core. */
    activity.interval_xtask =
        is_young ? NAN : process_xtask(activity.cpu_seconds, process->seen.latest - then.earliest);
    activity.interval_occupancy = process_occupancy(
        activity.cpu_seconds, process->seen.latest - then.latest, activity.interval_xtask);
    activity.read_bytes = facts->read_bytes - before->read_bytes;
    activity.written_bytes = facts->written_bytes - before->written_bytes;
    return activity;
}

static bool is_among(const Counts *pids, pid_t pid)
{
    for (size_t i = 0; i < pids->count; i++)
        if (pids->items[i] == pid)
            return true;
    return false;
}

/* False when memory ran out. */
static bool record(ProcessTable *table, Process *process, const ProcessFacts *before, Moment then,
                   bool is_wanted)
{
    ProcessFacts *facts = &process->reader.facts;
    if (strcmp(facts->program, before->program) != 0)
        process->identity_due = 0;
    /* A child's whole I/O is added to the parent that waits for it, perhaps just after our read. */
    if (facts->reaped_faults != before->reaped_faults)
        facts->read_bytes = facts->written_bytes = NAN;
    process->has_run = facts->cpu_seconds > before->cpu_seconds;
    if (!(process->has_run || (is_wanted && facts->cpu_seconds == before->cpu_seconds)) ||
        facts->uid < table->settings.least_uid || !identify(table, process))
        return true;
    if ((process->slot == NO_SLOT && !take_slot(table, process)) ||
        !ARRAY_RESERVE(table->activities, table->activity_capacity, table->activity_count + 1))
        return false;
    table->activities[table->activity_count++] = activity_of(table, process, before, then);
    return true;
}

static bool scan_entry(ProcessTable *table, Entry *entry, bool is_wanted)
{
    double earliest = now(table, CLOCK_MONOTONIC_COARSE);
    /* One that ran is likely to have run again, and asking first would read its clock twice. */
    if (entry->process && !is_wanted && !entry->process->has_run &&
        process_reader_is_idle(&entry->process->reader)) {
        entry->process->seen = (Moment){earliest, now(table, CLOCK_MONOTONIC)};
        return true;
    }
    ProcessFacts before = entry->process ? entry->process->reader.facts : (ProcessFacts){0};
    Sighting sighting = look_at(table, entry);
    if (sighting == PROCESS_GONE) {
        table->calm_scans = 0;
        return true;
    }
    Process *process = entry->process;
    Moment then = process->seen;
    process->seen = (Moment){earliest, now(table, CLOCK_MONOTONIC)};
    double start = process->reader.facts.start_seconds;
    if (sighting == PROCESS_NEW) {
        before = (ProcessFacts){0};
        then = (Moment){start - table->boot_offset, start - table->boot_offset};
    }
    /* Of one that is older than the interval and new to us, the interval's share is unknown. */
    bool is_measured = sighting == PROCESS_SAME || start >= table->last_scan - START_ROUNDING;
    bool whole = !is_measured || record(table, process, &before, then, is_wanted);
    if (MAX(process->reader.stat, process->reader.io) >= table->settings.descriptor_limit)
        process_reader_close(&process->reader);
    return whole;
}

int process_table_scan(ProcessTable *table, const Counts *wanted, Error *error)
{
    double began = now(table, CLOCK_MONOTONIC);
    table->boot_offset = now(table, CLOCK_BOOTTIME) - now(table, CLOCK_MONOTONIC);
    table->activity_count = 0;
    if (list_may_differ(table)) {
        if (!list_pids(table))
            return FAIL_MEMORY(error);
        merge_lists(table);
    }
    bool whole = true;
    for (size_t i = 0; i < table->known.count; i++)
        whole &=
            scan_entry(table, &table->known.items[i], is_among(wanted, table->known.items[i].pid));
    table->last_scan = began + table->boot_offset;
    return whole ? 0 : FAIL_MEMORY(error);
}

const Activity *process_table_activities(const ProcessTable *table, size_t *count)
{
    *count = table->activity_count;
    return table->activities;
}

static int start_table(ProcessTable *table, const ProcessTableSettings *settings, Error *error)
{
    Path path;
    table->settings = *settings;
    table->last_scan = INFINITY;
    table->loadavg = kernel_file_open(settings->root, "proc/loadavg");
    if (path_format(&path, error, "%s/proc", settings->root ? settings->root : "") < 0)
        return -1;
    if (!(table->folder = opendir(path.text)))
        return FAIL_SYSTEM(error, path.text, "read");
    return process_table_scan(table, &(Counts){0}, error);
}

ProcessTable *process_table_create(const ProcessTableSettings *settings, Error *error)
{
    ProcessTable *table = calloc(1, sizeof *table);
    if ((table ? start_table(table, settings, error) : FAIL_MEMORY(error)) == 0)
        return table;
    process_table_destroy(table);
    return NULL;
}

void process_table_destroy(ProcessTable *table)
{
    if (!table)
        return;
    for (size_t i = 0; i < table->known.count; i++)
        forget(table, &table->known.items[i]);
    if (table->folder)
        closedir(table->folder);
    kernel_file_close(table->loadavg);
    user_names_free(&table->users);
    free(table->known.items);
    free(table->listed.items);
    free(table->activities);
    free(table->slots);
    free(table);
}
