#include "workloads/formats/format.h"

#include <strings.h>

#include "base/memory.h"
#include "base/time/duration.h"
#include "base/time/time_text.h"

enum { PARTS_OF_A_CORE = 1000000 };

int reading_bad_line(const Reading *reading, Error *error)
{
    if (!reading->settings->skip_bad_lines) {
        error_append(error, " (--skip-bad-lines leaves such lines out)");
        return -1;
    }
    reading->workload->left_out.bad_lines++;
    return 0;
}

int read_time_field(Span text, const char *name, const TimeSyntax *syntax, Time *time, Error *error)
{
    NumberStatus status = syntax->parse(text, time);
    if (status == NUMBER_OK)
        return 0;
    return fail_field(text, name,
                      status == NUMBER_TOO_LARGE ? "a time within the limit of 10^11 s"
                                                 : syntax->expected,
                      error);
}

int read_cores_field(Span text, const char *name, int32_t *cores, Error *error)
{
    int64_t parts;
    NumberStatus status =
        number_parse_scaled(text, PARTS_OF_A_CORE, (int64_t)CORE_LIMIT * PARTS_OF_A_CORE, &parts);
    if (status != NUMBER_OK)
        return fail_field(text, name,
                          status == NUMBER_TOO_LARGE ? "a count within the limit of 2,147,483,647"
                                                     : "a number",
                          error);
    *cores = parts > 0 ? (int32_t)((parts - 1) / PARTS_OF_A_CORE + 1) : 0;
    return 0;
}

int read_instant_field(const Reading *reading, Span text, const char *name, Time earliest,
                       Time *time, Error *error)
{
    static const TimeSyntax instant = {instant_parse,
                                       "seconds or a date such as 2024-03-01T09:30:00"};
    bool is_wall;
    NumberStatus status = instant_parse_wall(text, time, &is_wall);
    if (status == NUMBER_MALFORMED)
        return fail_instant(text, name, instant.expected, error);
    if (status != NUMBER_OK)
        return read_time_field(text, name, &instant, time, error);
    if (is_wall)
        *time = zone_instant(reading->zone, *time, earliest);
    return 0;
}

/* On a wall clock, the epoch may lie some hours to either side of 0. */
Time record_start(Record *record, Time start)
{
    if (start == TIME_NONE || start >= record->submit ||
        (start > 0 && (start >= DAY || record->submit < 365 * DAY)))
        return start;
    if (record->submit >= 365 * DAY && record->runtime >= record->submit - DAY)
        record->runtime = 0;
    return TIME_NONE;
}

/* Slurm moves the eligible time of a job that it requeues, also in the record of the earlier run.
 */
void record_set_eligible(Record *record, Time eligible)
{
    bool is_late =
        eligible > record->submit && (!record->is_from_batch_system || record->wait == TIME_NONE ||
                                      eligible <= record->submit + record->wait);
    record->hold.delay = is_late ? eligible - record->submit : 0;
}

/* A job that waits may name several partitions. */
static bool is_in_partitions(const StringList *wanted, Span partitions)
{
    while (partitions.size) {
        Span partition = span_take_item(&partitions);
        for (size_t i = 0; i < wanted->count; i++)
            for (Span rest = span_of(wanted->items[i]); rest.size;) {
                Span name = span_take_item(&rest);
                if (name.size == partition.size &&
                    strncasecmp(name.at, partition.at, name.size) == 0)
                    return true;
            }
    }
    return false;
}

static bool needs_extra(const Workload *workload, const Record *record)
{
    const JobSizes *sizes = &record->sizes;
    return workload->keeps_extras || workload->keeps_site_tags ||
           (workload->keeps_sizes &&
            (sizes->gpus || sizes->memory_gib > 0 || sizes_have_fractions(sizes) ||
             record->tags[TAG_RESOURCES].size));
}

/* One that is kept only for its tags to be shown has no sizes, so that it changes no result. */
static bool keep_extra(Workload *workload, const Record *record, JobDetail *detail)
{
    if (!workload_add_extra(workload, needs_extra(workload, record) ? record->sizes : (JobSizes){0},
                            detail))
        return false;
    JobExtra *extra = &workload->extras[detail->extra];
    int64_t raw_id;
    bool has_raw_id = record->raw_id.size && workload->keeps_extras &&
                      number_parse_integer(span_trim(record->raw_id), &raw_id) == NUMBER_OK;
    extra->raw_id = has_raw_id && raw_id > 0 && raw_id <= UINT32_MAX ? (uint32_t)raw_id : 0;
    for (size_t tag = 0; tag < JOB_TAG_COUNT; tag++) {
        Span text = record->tags[tag].size ? span_trim(record->tags[tag]) : record->tags[tag];
        if (tag == TAG_NODE_LIST && !workload->keeps_extras)
            text.size = 0;
        extra->tags[tag] = text.size ? names_add(&workload->tags, text) : NAME_NONE;
        if (text.size && extra->tags[tag] == NAME_NONE)
            return false;
    }
    return true;
}

static bool has_unix_names(const Record *record)
{
    return record->is_from_batch_system || record->has_unix_names;
}

static Span mapped_app(AppMap *map, const Record *record)
{
    const Span *tags = record->tags;
    return app_map_find(map, &(MappedJob){record->app, tags[TAG_NAME], tags[TAG_USER],
                                          tags[TAG_ACCOUNT], tags[TAG_EXECUTABLE],
                                          tags[TAG_PARTITION], has_unix_names(record)});
}

/* False when memory ran out. */
static bool describe(const Reading *reading, const Record *record, JobDetail *detail)
{
    Workload *workload = reading->workload;
    Span app = reading->app_map ? mapped_app(reading->app_map, record) : record->app;
    detail->wait = workload->stated_processors && !workload->keeps_extras && !workload->keeps_waits
                       ? TIME_NONE
                       : record->wait;
    bool loses_gpus = record->sizes.gpus > 0 && !needs_extra(workload, record);
    detail->fragment = (loses_gpus ? FRAGMENT_HAS_GPUS : record->fragment) & 3U;
    detail->timeout = record->timeout & 3U;
    workload->users.tells_case_apart = workload->tags.tells_case_apart = has_unix_names(record);
    workload->requests.gpus |= record->sizes.gpus > 0;
    workload->requests.memory |= record->sizes.memory_gib > 0;
    workload->requests.licences |= record->tags[TAG_RESOURCES].size > 0;
    return (!app.size || (detail->app = names_add(&workload->apps, app)) != NAME_NONE) &&
           workload_name_user(workload, record->tags[TAG_USER], detail) &&
           (!(reading->shows_tags || needs_extra(workload, record)) ||
            keep_extra(workload, record, detail));
}

/* False when memory ran out. */
static bool take_note(const Reading *reading, const Record *record, JobDetail *detail)
{
    const RecordHold *hold = &record->hold;
    const Names *known = reading->workload->partitions;
    bool is_unknown = known && partitions_first_unknown(record->tags[TAG_PARTITION], known).size;
    if (!reading->notes ||
        !(hold->delay || hold->after.size || hold->is_singleton || hold->throttle || is_unknown))
        return true;
    JobNote *note = job_notes_add(reading->notes, hold, record->id, record->tags[TAG_USER],
                                  record->tags[TAG_NAME]);
    if (!note)
        return false;
    note->file = reading->input->name;
    note->line = reading->input->line;
    note->has_unknown_partition = is_unknown;
    detail->note = reading->notes->count & 0xFFFFFFF; /* JOB_LIMIT is less */
    return true;
}

/* Where the ranks are not told, the cores may be those of whole nodes, with some left over on each.
 */
static int32_t ranks_that_fit(int32_t cores, int32_t nodes, int32_t threads)
{
    return nodes > 0 && cores % nodes == 0 ? nodes * (cores / nodes / threads) : cores / threads;
}

/* The app map stands in where the log is silent. Threads that the job's cores do not bear out are
 * passed over. False when memory ran out. */
static bool keep_threads(const Reading *reading, const Record *record, int32_t cores,
                         JobDetail *detail)
{
    Workload *workload = reading->workload;
    Ranks ranks = record->asked;
    if (!ranks.threads)
        ranks.threads = app_map_threads(reading->app_map);
    else if (record->is_from_batch_system && reading->settings->threads_per_core > 1)
        ranks.threads = nodes_needed(ranks.threads, (int32_t)reading->settings->threads_per_core);
    if (ranks.threads < 2 || MAX(ranks.count, 1) > cores / ranks.threads)
        return true;
    if (!ranks.count)
        ranks.count = MAX(ranks_that_fit(cores, record->sizes.nodes, ranks.threads), 1);
    if (detail->extra == NAME_NONE && !workload_add_extra(workload, (JobSizes){0}, detail))
        return false;
    workload->extras[detail->extra].sizes.hybrid = ranks;
    return workload->has_threads = true;
}

static int fill_nodes(Workload *workload, int32_t nodes, int32_t *cores, Error *error)
{
    int64_t count = (int64_t)nodes * MAX(workload->given_cores_per_node, 1);
    workload->counts_nodes = true;
    *cores = (int32_t)MIN(count, CORE_LIMIT);
    return count > CORE_LIMIT
               ? FAIL(error, "the job's nodes have more cores than the limit of 2,147,483,647")
               : 0;
}

static int add_record(const Reading *reading, const Record *record, Error *error)
{
    Workload *workload = reading->workload;
    Job job = {record->submit, record->runtime, record->estimate, .cores = record->cores};
    JobDetail detail = JOB_DETAIL_NONE;
    if (workload->count >= reading->job_limit)
        return FAIL(error, "the workload has more than the limit of %s jobs",
                    reading->job_limit < JOB_LIMIT ? "FRAGSIM_JOB_LIMIT" : "200 million");
    if (record->is_from_batch_system && job.cores > 0 && reading->settings->threads_per_core > 1)
        job.cores = nodes_needed(job.cores, (int32_t)reading->settings->threads_per_core);
    if (record->takes_whole_nodes &&
        fill_nodes(workload, record->sizes.nodes, &job.cores, error) < 0)
        return -1;
    if (!describe(reading, record, &detail) || !take_note(reading, record, &detail) ||
        ((record->asked.threads || reading->app_map) &&
         !keep_threads(reading, record, job.cores, &detail)) ||
        (record->sizes.nodes > 0 && job.cores > 0 && job.runtime > 0 &&
         !shapes_add(&workload->shapes, job.cores, record->sizes.nodes)))
        return FAIL_MEMORY(error);
    bool is_bare = detail.wait == TIME_NONE &&
                   (detail.app & detail.user & detail.extra) == NAME_NONE && !detail.fragment &&
                   !detail.timeout && !detail.note;
    return workload_make_id(workload, record->id, &job.id, error) < 0
               ? -1
               : workload_add(workload, job, is_bare ? NULL : &detail, error);
}

int reading_add(const Reading *reading, const Record *record, Error *error)
{
    const StringList *partitions = &reading->settings->partitions;
    if (partitions->count && !is_in_partitions(partitions, record->tags[TAG_PARTITION])) {
        reading->workload->left_out.filtered++;
        return 0;
    }
    const RecordWatcher *watcher = &reading->settings->watcher;
    if (watcher->see && watcher->see(watcher->context, record, error) < 0) {
        error_prepend(error, reading->input->name, reading->input->line);
        return reading_bad_line(reading, error);
    }
    return add_record(reading, record, error) < 0
               ? FAIL_HERE(error, reading->input->name, reading->input->line)
               : 0;
}
