#include "batch/slurm_limits.h"

#include <ctype.h>
#include <string.h>

#include "batch/command.h"
#include "batch/slurm.h"
#include "batch/slurm_directives.h"

enum { DEFAULT_ARRAY_SIZE = 1001 };

Span slurm_setting(const Text *shown, const char *name)
{
    const char *at = strstr(text_string(shown), name);
    if (!at)
        return span_of("");
    at += strlen(name);
    at += strspn(at, " =");
    return (Span){at, strcspn(at, " \n")};
}

static int64_t array_limit(void)
{
    Exchange scontrol = {0};
    Error unused;
    BATCH_RUN(&scontrol, &unused, "scontrol", "show", "config");
    int64_t size =
        batch_count_of(slurm_setting(&scontrol.output, "MaxArraySize"), DEFAULT_ARRAY_SIZE);
    int64_t tasks = batch_count_of(slurm_setting(&scontrol.output, "max_array_tasks"), size);
    exchange_free(&scontrol);
    return MAX(MIN(size, tasks), 1);
}

/* A row for each kind of node in each partition; a star marks the default partition. */
static void add_up_kinds(Span rows, bool only_default, BatchLimits *limits)
{
    *limits = (BatchLimits){.least_nodes = INT64_MAX};
    while (rows.size) {
        Span row = span_take_until(&rows, '\n');
        Span name = span_take_until(&row, '|');
        if (only_default && !memchr(name.at, '*', name.size))
            continue;
        limits->nodes += batch_count_of(span_take_until(&row, '|'), 0);
        int64_t cpus = batch_count_of(span_take_until(&row, '|'), 0);
        Time time = slurm_time_of(span_take_until(&row, '|'));
        int64_t least = batch_count_of(span_take_until(&row, '-'), 0);
        int64_t most = row.size ? batch_count_of(row, INT64_MAX) : least;
        limits->cpus = MAX(limits->cpus, cpus);
        limits->time = MAX(limits->time, time);
        limits->least_nodes = MIN(limits->least_nodes, least);
        limits->most_nodes = MAX(limits->most_nodes, most);
    }
}

/* Of a partition, or with NULL of all. Without --noconvert, Slurm's commands print 1024 as 1K. */
static int list_kinds(Exchange *sinfo, const char *format, const char *partition, Error *error)
{
    return BATCH_RUN(sinfo, error, "sinfo", "--noheader", "--noconvert", "--exact", format,
                     partition ? "--partition" : NULL, partition);
}

int slurm_limits(const BatchTarget *target, BatchLimits *limits, Error *error)
{
    Exchange sinfo = {0};
    SlurmTarget resolved = slurm_resolve(target);
    const char *partition = *resolved.partition ? resolved.partition : NULL;
    int status = list_kinds(&sinfo, "--format=%P|%D|%c|%l|%s", partition, error);
    add_up_kinds(text_span(&sinfo.output), !partition, limits);
    exchange_free(&sinfo);
    if (status < 0)
        return -1;
    if (!limits->nodes)
        return slurm_fail_partition(partition, error);
    limits->copies = array_limit();
    return 0;
}

/* An item is NAME[:TYPE][:no_consume][:COUNT], perhaps with its sockets after it, as `(S:0,1)`. */
static int64_t count_gres(Span list, const char *name)
{
    int64_t sum = 0;
    while (list.size) {
        Span item = span_take_item(&list);
        Span fields = span_take_until(&item, '(');
        if (!span_is(span_take_until(&fields, ':'), name))
            continue;
        Span last = span_of("1");
        while (fields.size)
            last = span_take_until(&fields, ':');
        int64_t count = MIN(batch_count_of(last, 1), INT32_MAX);
        char unit =
            (char)(last.size && isdigit((unsigned char)*last.at) ? last.at[last.size - 1] : 0);
        sum += count << (unit == 'K' ? 10 : unit == 'M' || unit == 'G' ? 20 : 0);
    }
    return sum;
}

int slurm_count_licences(const BatchTarget *target, LicenceCensus *census, Error *error)
{
    Exchange sinfo = {0};
    SlurmTarget resolved = slurm_resolve(target);
    const char *partition = *resolved.partition ? resolved.partition : NULL;
    int status = list_kinds(&sinfo, "--format=%P|%D|%G", partition, error);
    for (Span rows = text_span(&sinfo.output); status == 0 && rows.size;) {
        Span row = span_take_until(&rows, '\n');
        Span name = span_take_until(&row, '|');
        if (!partition && !memchr(name.at, '*', name.size))
            continue;
        int64_t *counts = census_add_kind(census, batch_count_of(span_take_until(&row, '|'), 0));
        for (size_t i = 0; counts && i < census->names.count; i++)
            counts[i] = count_gres(row, census->names.items[i]);
        status = counts ? 0 : FAIL_MEMORY(error);
    }
    exchange_free(&sinfo);
    return status;
}

int slurm_name_partition(char *name, size_t capacity, Error *error)
{
    Exchange sinfo = {0};
    if (*name)
        return 0;
    int status = BATCH_RUN(&sinfo, error, "sinfo", "--noheader", "--format=%P");
    for (Span rest = text_span(&sinfo.output); rest.size;) {
        Span row = span_take_until(&rest, '\n');
        if (row.size && row.at[row.size - 1] == '*')
            batch_copy_text(name, capacity, (Span){row.at, row.size - 1});
    }
    exchange_free(&sinfo);
    return status < 0 || *name ? status : slurm_fail_partition(NULL, error);
}
