#include "batch/slurm.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/os/child.h"
#include "base/os/process.h"
#include "base/time/duration.h"
#include "batch/command.h"

#define GRANTED "fragsim-granted "
#define NODE_COLUMNS "--format=%N %P %X %Y %l"
#define POLL_SECONDS 0.05
#define MINUTE (60 * SECOND)
/* On SIGHUP salloc gives the nodes back and ends. On SIGTERM two of its threads may wait for its
 * command, and if the wrong one gets it, salloc spins for ever. */
#define RELEASE_SIGNAL SIGHUP

Time slurm_time_of(Span text)
{
    Time time;
    int64_t minutes;
    if (duration_parse(text, &time) == NUMBER_OK)
        return time;
    if (number_parse_integer(span_take_until(&text, ':'), &minutes) == NUMBER_OK)
        return minutes * MINUTE + (seconds_parse(text, &time) == NUMBER_OK ? time : 0);
    return TIME_NEVER;
}

static int64_t take_count(Span *row)
{
    int64_t count;
    return number_parse_integer(span_take_until(row, ' '), &count) == NUMBER_OK ? count : 0;
}

/* sinfo lists a node once for each partition, and marks the default partition with a star. */
static void add_up_nodes(Span rows, bool only_default, SlurmPartition *partition)
{
    Span last = {"", 0};
    *partition = (SlurmPartition){.time_limit = TIME_NEVER};
    while (rows.size) {
        Span row = span_take_until(&rows, '\n');
        Span node = span_take_until(&row, ' ');
        Span name = span_take_until(&row, ' ');
        if ((only_default && !memchr(name.at, '*', name.size)) ||
            (node.size == last.size && memcmp(node.at, last.at, node.size) == 0))
            continue;
        int64_t sockets = take_count(&row);
        int64_t cores = sockets * take_count(&row);
        bool agrees = !partition->nodes++ || cores == partition->cores_per_node;
        partition->cores_per_node = agrees ? cores : 0;
        partition->time_limit = slurm_time_of(span_trim(row));
        last = node;
    }
}

static int ask_about_nodes(const char *option, const char *value, SlurmPartition *partition,
                           Error *error)
{
    Exchange sinfo = {0};
    int status = BATCH_RUN(&sinfo, error, "sinfo", "--noheader", "--noconvert", "--Node",
                           NODE_COLUMNS, option, value);
    add_up_nodes(text_span(&sinfo.output), !option, partition);
    exchange_free(&sinfo);
    return status;
}

int slurm_partition(const char *name, SlurmPartition *partition, Error *error)
{
    if (!name)
        name = getenv("SALLOC_PARTITION");
    if (ask_about_nodes(name ? "--partition" : NULL, name, partition, error) < 0)
        return -1;
    return partition->nodes ? 0 : slurm_fail_partition(name, error);
}

int slurm_fail_partition(const char *name, Error *error)
{
    if (!name)
        return FAIL(error, "Slurm has no default partition; name one with --partition");
    return FAIL(error, "Slurm has no nodes in a partition '%s'; sinfo lists the partitions",
                span_excerpt(span_of(name)).text);
}

int slurm_nodes(const char *list, SlurmPartition *nodes, Error *error)
{
    return ask_about_nodes("--nodes", list, nodes, error);
}

static int take_job(SlurmAllocation *allocation, Span job, const char *list, Error *error)
{
    Text names = {0};
    snprintf(allocation->job, sizeof allocation->job, "%.*s", (int)job.size, job.at);
    int status = process_capture((const char *[]){"scontrol", "show", "hostnames", list, NULL},
                                 &names, error);
    for (Span rest = text_span(&names); rest.size;) {
        Span name = span_take_until(&rest, '\n');
        words_format(&allocation->hosts, "%.*s", (int)name.size, name.at);
    }
    text_free(&names);
    return status < 0 ? -1 : words_check(&allocation->hosts, error);
}

const char *slurm_enclosing_nodes(void)
{
    return getenv("SLURM_JOB_ID") ? getenv("SLURM_JOB_NODELIST") : NULL;
}

int slurm_adopt(SlurmAllocation *allocation, Error *error)
{
    return take_job(allocation, span_of(getenv("SLURM_JOB_ID")), slurm_enclosing_nodes(), error);
}

void slurm_add_request(Words *command, const SlurmRequest *request)
{
    WORDS_ADD(command, "salloc", "--exclusive", "--job-name=fragsim");
    words_format(command, "--nodes=%d", request->nodes);
    words_format(command, "--time=%lld", (long long)((request->time + MINUTE - 1) / MINUTE));
    if (request->partition)
        words_format(command, "--partition=%s", request->partition);
    if (request->account)
        words_format(command, "--account=%s", request->account);
}

static int start_holder(SlurmAllocation *allocation, const SlurmRequest *request, int output,
                        Error *error)
{
    Words command = {0};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return FAIL_SYSTEM(error, "salloc", "start");
    slurm_add_request(&command, request);
    WORDS_ADD(&command, "/bin/sh", "-c",
              "echo \"" GRANTED "$SLURM_JOB_ID $SLURM_JOB_NODELIST\"; read -r _; exit 0");
    pid_t holder =
        child_start(&(ChildPlan){&command, NULL, ends[0], output, RELEASE_SIGNAL}, error);
    allocation->holder = MAX(holder, 0);
    allocation->tether = ends[1];
    close(ends[0]);
    words_free(&command);
    return holder < 0 ? -1 : 0;
}

static int fail_in_its_words(Text *said, Error *error)
{
    for (size_t i = 0; i < said->size; i++)
        said->data[i] = (char)(said->data[i] == '\n' ? ' ' : said->data[i]);
    Span words = span_trim(text_span(said));
    return FAIL(error, "Slurm gave no nodes: %.*s", (int)words.size, words.at);
}

/* 1 while it is still waiting. */
static int look_for_grant(SlurmAllocation *allocation, int output, Text *said, Error *error)
{
    int status;
    bool ended = child_wait(allocation->holder, POLL_SECONDS, &status);
    text_clear(said);
    process_read_output(output, said);
    if (ended) {
        allocation->holder = 0;
        return fail_in_its_words(said, error);
    }
    char *line = said->size ? strstr(said->data, GRANTED) : NULL;
    char *end = line ? strchr(line, '\n') : NULL;
    if (!end)
        return interrupted() ? FAIL(error, "interrupted while waiting for the nodes") : 1;
    *end = '\0';
    Span rest = span_of(line + strlen(GRANTED));
    Span job = span_take_until(&rest, ' ');
    return take_job(allocation, job, rest.at, error);
}

int slurm_allocate(SlurmAllocation *allocation, const SlurmRequest *request, Error *error)
{
    Text said = {0};
    int output = memfd_create("salloc", MFD_CLOEXEC);
    if (output < 0)
        return FAIL_SYSTEM(error, "salloc", "start");
    int status = start_holder(allocation, request, output, error) < 0 ? -1 : 1;
    while (status > 0)
        status = look_for_grant(allocation, output, &said, error);
    text_free(&said);
    close(output);
    return status;
}

bool slurm_is_running(const SlurmAllocation *allocation)
{
    Exchange squeue = {0};
    Error unused;
    BATCH_RUN(&squeue, &unused, "squeue", "--noheader", "--format=%T", "--jobs", allocation->job);
    bool running = strstr(text_string(&squeue.output), "RUNNING");
    exchange_free(&squeue);
    return running;
}

void slurm_release(SlurmAllocation *allocation)
{
    if (allocation->tether > 0)
        close(allocation->tether);
    if (allocation->holder)
        child_stop(allocation->holder, RELEASE_SIGNAL);
    words_free(&allocation->hosts);
    *allocation = (SlurmAllocation){0};
}
