#include "batch/pbs.h"

#include <ctype.h>
#include <stdio.h>

#include "batch/command.h"
#include "batch/pbs_listing.h"

#define HOSTS_COMMAND "awk '!seen[$0]++' \"$PBS_NODEFILE\""

enum { NAME_LENGTH = 15, PRO_ARRAY_SIZE = 10000, NOTHING_FOUND = 153, MOST_RECALLED = 2000 };

/* Jobs have no comment that a user may set, so the name carries the tag. TORQUE's manual allows 15
 * characters, of which the first is a letter. */
static void add_name(Text *script, const BatchRequest *request)
{
    size_t capacity = NAME_LENGTH - 1 - BATCH_TAG_LENGTH;
    text_add(script, "#PBS -N ");
    if (!isalpha((unsigned char)*request->name)) {
        text_add_char(script, 'j');
        capacity--;
    }
    for (const char *at = request->name; *at && capacity; at++)
        if (isalnum((unsigned char)*at)) {
            text_add_char(script, *at);
            capacity--;
        }
    text_format(script, "_%s\n", request->tag);
}

static void add_common(Text *script, const BatchRequest *request)
{
    long long seconds = (request->limit + SECOND - 1) / SECOND;
    if (seconds)
        text_format(script, "#PBS -l walltime=%02lld:%02lld:%02lld\n", seconds / 3600,
                    seconds / 60 % 60, seconds % 60);
    if (request->partition)
        text_format(script, "#PBS -q %s\n", request->partition);
    if (request->account)
        text_format(script, "#PBS -A %s\n", request->account);
    text_format(script, "#PBS -S /bin/bash\n#PBS -V\n#PBS -j oe\n#PBS -o \"%s\"\n", request->log);
    for (size_t i = 0; i < request->options.count; i++)
        text_format(script, "#PBS %s\n", request->options.items[i]);
}

static long long cores_asked(const BatchRequest *request)
{
    return request->is_exclusive ? request->cores_per_node : request->ranks * request->threads;
}

static void add_chunks(Text *script, const BatchRequest *request, int64_t first, int64_t end)
{
    if (first >= end)
        return;
    text_format(script, "%s%lld:ncpus=%lld:mpiprocs=%lld:ompthreads=%lld", first ? "+" : "",
                (long long)(end - first), cores_asked(request),
                (long long)batch_ranks_on(request, first), (long long)request->threads);
    /* With place=scatter each chunk has a host of its own. */
    for (size_t i = 0; i < request->licence_count; i++)
        if (request->licences[i].is_node_locked)
            text_format(script, ":%s=%lld", request->licences[i].name,
                        (long long)request->licences[i].count);
}

static void add_pro_directives(Text *script, const BatchRequest *request)
{
    int64_t fuller = request->ranks % request->nodes;
    add_name(script, request);
    text_add(script, "#PBS -l select=");
    add_chunks(script, request, 0, fuller);
    add_chunks(script, request, fuller, request->nodes);
    text_format(script, "\n#PBS -l place=scatter%s\n", request->is_exclusive ? ":excl" : "");
    for (size_t i = 0; i < request->licence_count; i++)
        if (!request->licences[i].is_node_locked)
            text_format(script, "#PBS -l %s=%lld\n", request->licences[i].name,
                        (long long)request->licences[i].count);
    if (request->copies > 1)
        text_format(script, "#PBS -J 0-%lld\n#PBS -r y\n", (long long)request->copies - 1);
    add_common(script, request);
}

/* TORQUE itself counts no licences; this is the form that Moab reads. */
static void add_torque_directives(Text *script, const BatchRequest *request)
{
    add_name(script, request);
    text_format(script, "#PBS -l nodes=%lld:ppn=%lld\n", (long long)request->nodes,
                cores_asked(request));
    for (size_t i = 0; i < request->licence_count; i++)
        text_format(script, "%s%s+%lld%s", i ? "%" : "#PBS -W x=GRES:", request->licences[i].name,
                    (long long)request->licences[i].count,
                    i + 1 < request->licence_count ? "" : "\n");
    if (request->copies > 1)
        text_format(script, "#PBS -t 0-%lld\n", (long long)request->copies - 1);
    add_common(script, request);
}

/* The attributes of the first thing that qstat lists; none if it fails. */
static Span ask_about(Exchange *qstat, const char *kind, const char *name)
{
    Error unused;
    Span heading;
    Span attributes = span_of("");
    batch_run(qstat, (const char *[]){"qstat", "-f", kind, name, NULL}, &unused);
    Span listing = text_span(&qstat->output);
    pbs_take_entry(&listing, &heading, &attributes);
    return attributes;
}

static int count_nodes(BatchLimits *limits, Error *error)
{
    Exchange pbsnodes = {0};
    int status = batch_run(&pbsnodes, (const char *[]){"pbsnodes", "-a", NULL}, error);
    Span listing = text_span(&pbsnodes.output);
    limits->nodes = limits->cpus = 0;
    for (Span heading, node; pbs_take_entry(&listing, &heading, &node);) {
        int64_t cpus = batch_count_of(pbs_attribute(node, "resources_available.ncpus"),
                                      batch_count_of(pbs_attribute(node, "np"), 0));
        limits->nodes += cpus > 0;
        limits->cpus = MAX(limits->cpus, cpus);
    }
    exchange_free(&pbsnodes);
    return status == 0 && !limits->nodes ? FAIL(error, "pbsnodes lists no node with CPUs") : status;
}

static int count_licences(const BatchTarget *target, LicenceCensus *census, Error *error)
{
    Exchange pbsnodes = {0};
    (void)target;
    int status = batch_run(&pbsnodes, (const char *[]){"pbsnodes", "-a", NULL}, error);
    Span listing = text_span(&pbsnodes.output);
    for (Span heading, node; status == 0 && pbs_take_entry(&listing, &heading, &node);) {
        int64_t *counts = census_add_kind(census, 1);
        for (size_t i = 0; counts && i < census->names.count; i++) {
            char key[256];
            snprintf(key, sizeof key, "resources_available.%s", census->names.items[i]);
            counts[i] = batch_count_of(pbs_attribute(node, key), 0);
        }
        status = counts ? 0 : FAIL_MEMORY(error);
    }
    exchange_free(&pbsnodes);
    return status;
}

/* The attributes of the target's queue. They take the place of the server's in `qstat`. */
static Span ask_about_queue(Exchange *qstat, const BatchTarget *target, Span server)
{
    char name[256];
    batch_copy_text(name, sizeof name,
                    target->partition ? span_of(target->partition)
                                      : pbs_attribute(server, "default_queue"));
    return *name ? ask_about(qstat, "-Q", name) : span_of("");
}

/* The server's limit holds where the queue sets none. */
static int ask_quota(const BatchTarget *target, BatchQuota *quota, Error *error)
{
    Exchange qstat = {0};
    (void)error;
    *quota = BATCH_NO_QUOTA;
    Span about = ask_about(&qstat, "-B", NULL);
    quota->nodes = batch_count_of(pbs_attribute(about, "resources_max.nodect"), INT64_MAX);
    quota->cpus = batch_count_of(pbs_attribute(about, "resources_max.ncpus"), INT64_MAX);
    about = ask_about_queue(&qstat, target, about);
    quota->nodes = batch_count_of(pbs_attribute(about, "resources_max.nodect"), quota->nodes);
    quota->cpus = batch_count_of(pbs_attribute(about, "resources_max.ncpus"), quota->cpus);
    exchange_free(&qstat);
    return 0;
}

/* What a site hides from its users is left for qsub to refuse. */
static int ask_limits(const BatchTarget *target, BatchLimits *limits, Error *error)
{
    Exchange qstat = {0};
    *limits = BATCH_UNLIMITED;
    Span server = ask_about(&qstat, "-B", NULL);
    int64_t copies =
        batch_count_of(pbs_attribute(server, "max_array_size"),
                       batch_count_of(pbs_attribute(server, "max_job_array_size"), PRO_ARRAY_SIZE));
    limits->copies = MAX(copies, 1);
    Span about = ask_about_queue(&qstat, target, server);
    limits->least_nodes = batch_count_of(pbs_attribute(about, "resources_min.nodect"), 0);
    limits->most_nodes = batch_count_of(pbs_attribute(about, "resources_max.nodect"), INT64_MAX);
    limits->time = pbs_time_of(pbs_attribute(about, "resources_max.walltime"), TIME_NEVER);
    exchange_free(&qstat);
    return count_nodes(limits, error);
}

static int list(const char *queue, bool has_arrays, BatchJobs *jobs, Error *error)
{
    Exchange qstat = {0};
    int status =
        batch_run(&qstat, (const char *[]){"qstat", "-f", has_arrays ? "-t" : NULL, NULL}, error);
    if (status == 0 || (qstat.code == NOTHING_FOUND && !qstat.messages.size))
        status = pbs_read_jobs(text_span(&qstat.output), queue, jobs, error);
    exchange_free(&qstat);
    return status;
}

static int list_own(bool has_arrays, BatchJobs *jobs, Error *error)
{
    return list(NULL, has_arrays, jobs, error);
}

static int list_queue(const BatchTarget *target, BatchJobs *jobs, Error *error)
{
    return list(target->partition, true, jobs, error);
}

/* It prints those that it knows, even as it fails for the others. */
static void recall_from_history(const Words *ids, BatchJobs *jobs)
{
    for (size_t first = 0; first < ids->count; first += MOST_RECALLED) {
        Exchange qstat = {0};
        Words command = {0};
        Error unused;
        WORDS_ADD(&command, "qstat", "-f", "-x");
        for (size_t i = first; i < MIN(first + MOST_RECALLED, ids->count); i++)
            words_add(&command, ids->items[i]);
        batch_run_words(&qstat, &command, &unused);
        pbs_read_jobs(text_span(&qstat.output), NULL, jobs, &unused);
        exchange_free(&qstat);
    }
}

#define PBS_COMMANDS \
    .hosts_command = HOSTS_COMMAND, .submitter = {"qsub"}, .canceller = "qdel", \
    .index_marks = {"[", "]"}, .limits = ask_limits, .quota = ask_quota, .list_own = list_own, \
    .list_queue = list_queue

const BatchSystem batch_pbs_pro = {"pbspro",
                                   "PBS_ARRAY_INDEX",
                                   PBS_COMMANDS,
                                   .add_directives = add_pro_directives,
                                   .recall = recall_from_history,
                                   .count_licences = count_licences};
/* Moab counts the generic resources of a node for each task, not for each node. */
const BatchSystem batch_torque = {"torque", "PBS_ARRAYID", PBS_COMMANDS,
                                  .add_directives = add_torque_directives};
