#include "workloads/formats/batsim/write.h"

#include <stdlib.h>

#include "base/memory.h"

typedef struct {
    Names taken;
    Text latest;
} Ids;

/* Bytes that are not UTF-8 become ?, since JSON cannot hold them. */
static void add_string(Text *out, const char *string)
{
    text_add_char(out, '"');
    for (Span rest = span_of(string); rest.size;) {
        size_t size = span_character_size(rest);
        unsigned char first = (unsigned char)*rest.at;
        if (first == '"' || first == '\\')
            text_add_char(out, '\\');
        if (size)
            text_add_span(out, (Span){rest.at, size});
        else if (first < 0x80)
            text_format(out, "\\u%04x", first);
        else
            text_add_char(out, '?');
        rest = span_after(rest, MAX(size, 1));
    }
    text_add_char(out, '"');
}

static void add_member(Text *out, const char *key, const char *string)
{
    text_format(out, ", \"%s\": ", key);
    add_string(out, string);
}

static void add_profile_name(Text *out, Time runtime)
{
    text_add(out, "\"delay_");
    text_add_time(out, runtime);
    text_add_char(out, '"');
}

/* Batsim refuses a repeated id, so a repeat gets the job's position too. False when memory ran
 * out. */
static bool add_id(Text *out, Ids *ids, const char *id, size_t index)
{
    bool repeats = false;
    text_clear(&ids->latest);
    text_add_printable(&ids->latest, span_of(id)); /* ids must differ as they are written */
    while (!ids->latest.failed && names_find(&ids->taken, text_span(&ids->latest)) != NAME_NONE) {
        text_format(&ids->latest, "_%zu", index + 1);
        repeats = true;
    }
    add_string(out, repeats ? text_string(&ids->latest) : id);
    if (repeats)
        add_member(out, "original_id", id);
    return !ids->latest.failed && names_add(&ids->taken, text_span(&ids->latest)) != NAME_NONE;
}

static void add_extras(Text *out, const Workload *workload, size_t index)
{
    JobDetail detail = workload_detail(workload, index);
    const char *user = workload_tag(workload, index, TAG_USER);
    if (!*user && detail.user != NAME_NONE)
        user = workload->users.spellings[detail.user];
    if (*user)
        add_member(out, "user", user);
    if (workload->names_apps)
        add_member(out, "app", detail.app == NAME_NONE ? "" : workload->apps.spellings[detail.app]);
    if (workload->marks_fragments && detail.fragment != FRAGMENT_BY_SHARE)
        text_format(out, ", \"fragment\": %d", detail.fragment == FRAGMENT_YES);
}

static int write_job(const Workload *workload, size_t index, Ids *ids, Output *output, Error *error)
{
    const Job *job = &workload->jobs[index];
    Text *out = output_text(output);
    IdBuffer buffer;
    text_add(out, index ? ",\n    {\"id\": " : "\n    {\"id\": ");
    if (!add_id(out, ids, workload_id_text(workload, job->id, &buffer), index))
        return FAIL_MEMORY(error);
    text_add(out, ", \"subtime\": ");
    text_add_time(out, job->submit);
    text_format(out, ", \"res\": %d, \"walltime\": ", job->cores);
    text_add_time(out, job->estimate);
    text_add(out, ", \"profile\": ");
    add_profile_name(out, job->runtime);
    add_extras(out, workload, index);
    text_add_char(out, '}');
    return output_drain(output, error);
}

static int write_jobs(const Workload *workload, Output *output, Error *error)
{
    Ids ids = {0};
    int status = 0;
    for (size_t i = 0; status == 0 && i < workload->count; i++)
        status = write_job(workload, i, &ids, output, error);
    names_free(&ids.taken);
    text_free(&ids.latest);
    return status;
}

static int compare_times(const void *a, const void *b)
{
    return COMPARE(*(const Time *)a, *(const Time *)b);
}

static int write_profiles(const Workload *workload, const char *type, Output *output, Error *error)
{
    Text *out = output_text(output);
    Time *times = BULK_NEW(Time, workload->count + 1);
    int status = 0;
    if (!times)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < workload->count; i++)
        times[i] = workload->jobs[i].runtime;
    qsort(times, workload->count, sizeof *times, compare_times);
    for (size_t i = 0; status == 0 && i < workload->count; i++) {
        if (i && times[i] == times[i - 1])
            continue;
        text_add(out, i ? ",\n    " : "\n    ");
        add_profile_name(out, times[i]);
        text_format(out, ": {\"type\": \"%s\", \"delay\": ", type);
        text_add_time(out, times[i]);
        text_add_char(out, '}');
        status = output_drain(output, error);
    }
    bulk_free(times);
    return status;
}

int batsim_write(const Workload *workload, int64_t processors, int64_t version, Output *output,
                 Error *error)
{
    Text *out = output_text(output);
    text_format(out, "{\n  \"nb_res\": %lld,\n  \"jobs\": [", (long long)processors);
    if (write_jobs(workload, output, error) < 0)
        return -1;
    text_add(out, "\n  ],\n  \"profiles\": {");
    if (write_profiles(workload, version < 5 ? "delay" : "DelayProfile", output, error) < 0)
        return -1;
    text_add(out, "\n  }\n}\n");
    return 0;
}
