#include "workloads/workload.h"

#include <stdlib.h>

#include "base/memory.h"

/* Text ids start at multiples of this, which stretches 31 bits over 8 GiB. */
enum { ID_ALIGNMENT = 4 };

void workload_free(Workload *workload)
{
    bulk_free(workload->jobs);
    bulk_free(workload->details);
    text_free(&workload->ids);
    names_free(&workload->apps);
    names_free(&workload->users);
    names_free(&workload->tags);
    free(workload->extras);
    holds_free(&workload->holds);
    shapes_free(&workload->shapes);
    text_free(&workload->warnings);
    *workload = (Workload){0};
}

static int reserve_details(Workload *workload, size_t capacity, Error *error)
{
    JobDetail *details = bulk_resize(workload->details, capacity, sizeof *details);
    if (!details)
        return FAIL_MEMORY(error);
    for (size_t i = 0; !workload->details && i < workload->count; i++)
        details[i] = JOB_DETAIL_NONE;
    workload->details = details;
    return 0;
}

int workload_reserve(Workload *workload, size_t more, Error *error)
{
    if (workload->count + more <= workload->capacity)
        return 0;
    size_t capacity = MAX(workload->count + more, MAX(2 * workload->capacity, 128));
    Job *jobs = bulk_resize(workload->jobs, capacity, sizeof *jobs);
    if (!jobs)
        return FAIL_MEMORY(error);
    workload->jobs = jobs;
    if (workload->details && reserve_details(workload, capacity, error) < 0)
        return -1;
    workload->capacity = capacity;
    return 0;
}

int workload_add_details(Workload *workload, Error *error)
{
    return workload->details || !workload->capacity
               ? 0
               : reserve_details(workload, workload->capacity, error);
}

int workload_add(Workload *workload, Job job, const JobDetail *detail, Error *error)
{
    if (workload->count >= JOB_LIMIT)
        return FAIL(error, "the workload has more than the limit of 200 million jobs");
    if (workload_reserve(workload, 1, error) < 0 ||
        (detail && workload_add_details(workload, error) < 0))
        return -1;
    if (workload->details)
        workload->details[workload->count] = detail ? *detail : JOB_DETAIL_NONE;
    workload->jobs[workload->count++] = job;
    return 0;
}

/* Only if printing the number gives the text back: `007` stays text. */
static bool read_numeric_id(Span text, JobId *id)
{
    uint64_t value = 0;
    if (!text.size || text.size > 10 || (text.at[0] == '0' && text.size > 1))
        return false;
    for (size_t i = 0; i < text.size; i++) {
        if (!is_digit(text.at[i]))
            return false;
        value = value * 10 + (uint64_t)(text.at[i] - '0');
    }
    *id = (JobId)value;
    return value < JOB_ID_TEXT;
}

int workload_make_id(Workload *workload, Span text, JobId *id, Error *error)
{
    Text *ids = &workload->ids;
    if (read_numeric_id(text, id))
        return 0;
    if (ids->size / ID_ALIGNMENT >= JOB_ID_TEXT)
        return FAIL(error, "the job ids take more than the limit of 8 GiB");
    *id = JOB_ID_TEXT | (JobId)(ids->size / ID_ALIGNMENT);
    text_add_span(ids, text);
    text_add_span(ids, (Span){"\0\0\0", ID_ALIGNMENT - text.size % ID_ALIGNMENT});
    return text_check(ids, error);
}

bool workload_name_user(Workload *workload, Span text, JobDetail *detail)
{
    if (!workload->keeps_users || !text.size || (*text.at == '-' && span_is(text, "-1")))
        return true;
    return (detail->user = names_add(&workload->users, text)) != NAME_NONE;
}

bool workload_add_extra(Workload *workload, JobSizes sizes, JobDetail *detail)
{
    if (!ARRAY_RESERVE(workload->extras, workload->extra_capacity, workload->extra_count + 1))
        return false;
    JobExtra *extra = &workload->extras[workload->extra_count];
    *extra = (JobExtra){.sizes = sizes};
    for (size_t tag = 0; tag < JOB_TAG_COUNT; tag++)
        extra->tags[tag] = NAME_NONE;
    detail->extra = (uint32_t)workload->extra_count++;
    workload->has_threads |= sizes.hybrid.threads > 1;
    return true;
}

const char *workload_id_text(const Workload *workload, JobId id, IdBuffer *buffer)
{
    if (id & JOB_ID_TEXT)
        return workload->ids.data + (size_t)(id & ~JOB_ID_TEXT) * ID_ALIGNMENT;
    char *digit = buffer->digits + sizeof buffer->digits - 1;
    *digit = '\0';
    do
        *--digit = (char)('0' + id % 10);
    while (id /= 10);
    return digit;
}

bool workload_is_batch(const Workload *workload)
{
    return workload->jobs[0].submit == workload->jobs[workload->count - 1].submit;
}

const char *workload_tag(const Workload *workload, size_t job, Tag tag)
{
    const JobExtra *extra = workload_extra(workload, job);
    return extra && extra->tags[tag] != NAME_NONE ? workload->tags.spellings[extra->tags[tag]] : "";
}

static bool parts_names(char c)
{
    return c == '+' || c == ',' || c == ';' || is_blank(c);
}

Span resources_take_name(Span *resources)
{
    while (resources->size && parts_names(*resources->at))
        *resources = span_after(*resources, 1);
    Span name = {resources->at, 0};
    while (name.size < resources->size && !parts_names(name.at[name.size]))
        name.size++;
    *resources = span_after(*resources, name.size);
    return name;
}

Span partitions_first_unknown(Span partitions, const Names *known)
{
    while (partitions.size) {
        Span name = span_take_item(&partitions);
        if (name.size && names_find(known, name) == NAME_NONE)
            return name;
    }
    return partitions;
}

bool workload_timed_out(const Workload *workload, size_t job)
{
    TimeoutMark mark = workload_detail(workload, job).timeout;
    if (mark != TIMEOUT_BY_TIMES)
        return mark == TIMEOUT_STATED;
    return workload->format && workload->has_real_limits &&
           workload->jobs[job].runtime >= workload->jobs[job].estimate;
}
