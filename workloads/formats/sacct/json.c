#include "workloads/formats/sacct/json.h"

#include <stdio.h>

#include "workloads/formats/json/fields.h"
#include "workloads/formats/sacct/submit_line.h"

/* From here up are Slurm's marks for "no value" and "unlimited", which some versions print. */
#define SLURM_NO_VALUE INT64_C(0xFFFFFFFE)

/* NULL unless it is set and finite. Since 23.02 a number may be {"set", "infinite", "number"}. */
static const cJSON *number_in(const cJSON *object, const char *key)
{
    const cJSON *value = json_member(object, key);
    if (!cJSON_IsObject(value))
        return value;
    return cJSON_IsFalse(json_member(value, "set")) || cJSON_IsTrue(json_member(value, "infinite"))
               ? NULL
               : json_member(value, "number");
}

/* -1 if there is none. */
static int64_t count_in(const cJSON *object, const char *key)
{
    int64_t count;
    return number_parse_integer(json_span(number_in(object, key)), &count) == NUMBER_OK &&
                   count >= 0 && count < SLURM_NO_VALUE
               ? count
               : -1;
}

static Span id_of(const cJSON *record, SacctJsonId *id)
{
    const cJSON *array = json_member(record, "array");
    const cJSON *het = json_member(record, "het");
    long long parent = count_in(array, "job_id");
    long long task = count_in(array, "task_id");
    long long leader = count_in(het, "job_id");
    long long offset = count_in(het, "job_offset");
    if (parent > 0 && task >= 0)
        snprintf(id->text, sizeof id->text, "%lld_%lld", parent, task);
    else if (leader > 0 && offset >= 0)
        snprintf(id->text, sizeof id->text, "%lld+%lld", leader, offset);
    else
        return json_word(record, "job_id");
    return span_of(id->text);
}

static int read_limit(const cJSON *time, Time *limit, Error *error)
{
    Span text = json_span(number_in(time, "limit"));
    int64_t minutes;
    if (!text.size || span_is(text, "UNLIMITED") || span_is(text, "Partition_Limit"))
        return 0;
    if (number_parse_integer(text, &minutes) != NUMBER_OK)
        return fail_field(text, "time.limit", "a whole number of minutes", error);
    if (minutes <= 0 || minutes >= SLURM_NO_VALUE)
        return 0;
    if (minutes > TIME_LIMIT / (60 * SECOND))
        return fail_field(text, "time.limit", "a time within the limit of 10^11 s", error);
    *limit = minutes * 60 * SECOND;
    return 0;
}

/* 0 if it has not come. */
static int read_instant(const cJSON *value, const char *name, Time *time, Error *error)
{
    if (json_seconds(value, name, time, error) < 0)
        return -1;
    if (*time == SLURM_NO_VALUE * SECOND || *time == (SLURM_NO_VALUE + 1) * SECOND)
        *time = 0;
    return 0;
}

static int read_times(const cJSON *time, Record *job, Error *error)
{
    const cJSON *submit = number_in(time, "submission");
    const cJSON *elapsed = number_in(time, "elapsed");
    Time start;
    Time end;
    if (!submit)
        return FAIL(error, "the job has no time.submission; expected the output of sacct --json");
    if (json_seconds(submit, "time.submission", &job->submit, error) < 0 ||
        json_seconds(elapsed, "time.elapsed", &job->runtime, error) < 0 ||
        read_instant(number_in(time, "start"), "time.start", &start, error) < 0 ||
        read_instant(number_in(time, "end"), "time.end", &end, error) < 0)
        return -1;
    start = record_start(job, start);
    if (start > 0 && !elapsed)
        job->runtime = MAX(end - start, 0);
    if (start > 0 && start >= job->submit)
        job->wait = start - job->submit;
    return read_limit(time, &job->estimate, error);
}

static int read_count(const cJSON *object, const char *key, const char *name, int32_t *count,
                      Error *error)
{
    const cJSON *value = number_in(object, key);
    return value ? read_cores_field(json_span(value), name, count, error) : 0;
}

/* Slurm may list GPUs twice: as `gpu`, and by model as `gpu:a100`. */
static int32_t count_gpus(const cJSON *resources)
{
    int64_t by_model = 0;
    JSON_EACH (resource, resources) {
        Span name = json_word(resource, "name");
        int64_t count = count_in(resource, "count");
        if (count < 0 || !span_is(json_word(resource, "type"), "gres"))
            continue;
        if (span_is(name, "gpu"))
            return (int32_t)MIN(count, INT32_MAX);
        if (span_take(&name, "gpu:"))
            by_model += count;
    }
    return (int32_t)MIN(by_model, INT32_MAX);
}

static const cJSON *find_resource(const cJSON *resources, const char *type)
{
    JSON_EACH (resource, resources)
        if (span_is(json_word(resource, "type"), type))
            return resource;
    return NULL;
}

static int read_sizes(const cJSON *record, Record *job, Error *error)
{
    const cJSON *allocated = json_member(json_member(record, "tres"), "allocated");
    const cJSON *cpus = find_resource(allocated, "cpu");
    const cJSON *nodes = find_resource(allocated, "node");
    int64_t mebibytes = count_in(find_resource(allocated, "mem"), "count");
    job->sizes.gpus = count_gpus(allocated);
    job->sizes.memory_gib = (double)MAX(mebibytes, 0) / 1024;
    if (read_count(cpus ? cpus : json_member(record, "required"), cpus ? "count" : "CPUs",
                   "the count of CPUs", &job->cores, error) < 0)
        return -1;
    return read_count(nodes ? nodes : record, nodes ? "count" : "allocation_nodes",
                      "the count of nodes", &job->sizes.nodes, error);
}

static Span owner_in(const cJSON *record, const char *key)
{
    Span name = json_word(record, key);
    return name.size ? name : json_word(json_member(record, "association"), key);
}

/* Newer versions of Slurm give a list of states. */
static Span state_of(const cJSON *state)
{
    const cJSON *current = json_member(state, "current");
    const char *word = cJSON_GetStringValue(cJSON_IsArray(current) ? current->child : current);
    return span_of(word ? word : "");
}

int sacct_json_parse(const cJSON *record, SacctJsonId *id, Record *job, Error *error)
{
    job->id = id_of(record, id);
    job->raw_id = json_word(record, "job_id");
    job->is_from_batch_system = true;
    job->state = state_of(json_member(record, "state"));
    job->admin_comment = json_word(json_member(record, "comment"), "administrator");
    job->timeout = span_is(job->state, "TIMEOUT") ? TIMEOUT_STATED : TIMEOUT_BY_TIMES;
    job->tags[TAG_USER] = owner_in(record, "user");
    job->tags[TAG_ACCOUNT] = owner_in(record, "account");
    job->tags[TAG_PARTITION] = json_word(record, "partition");
    job->tags[TAG_NAME] = json_word(record, "name");
    job->tags[TAG_QOS] = json_word(record, "qos");
    job->tags[TAG_NODE_LIST] = json_word(record, "nodes");
    job->asked = sacct_ranks_asked(json_word(record, "submit_line"));
    return read_times(json_member(record, "time"), job, error) < 0 ? -1
                                                                   : read_sizes(record, job, error);
}

int sacct_json_parse_hold(const cJSON *record, Text *buffer, Record *job, Error *error)
{
    const cJSON *limits = json_member(json_member(record, "array"), "limits");
    int64_t throttle = count_in(json_member(json_member(limits, "max"), "running"), "tasks");
    Time eligible;
    if (read_instant(number_in(json_member(record, "time"), "eligible"), "time.eligible", &eligible,
                     error) < 0)
        return -1;
    record_set_eligible(job, eligible);
    job->hold.throttle = throttle > 0 && throttle <= INT32_MAX ? (int32_t)throttle : 0;
    return sacct_read_submit_line(json_word(record, "submit_line"), buffer, job, error);
}
