/* The Standard Workload Format of the Parallel Workloads Archive. This is the complete, portable
 * reader; it hands runs of ordinary lines to swf_vector.c. */
#include <stdlib.h>
#include <string.h>

#include "base/io/preamble.h"
#include "base/memory.h"
#include "base/time/duration.h"
#include "workloads/formats/format.h"
#include "workloads/formats/log_clock.h"
#include "workloads/formats/swf/alea.h"
#include "workloads/formats/swf/fields.h"
#include "workloads/formats/swf/vector.h"
#include "workloads/formats/table/job_table.h"

enum { SHORTEST_LINE = 2 * SWF_FIELD_COUNT };

static const char *const field_names[SWF_FIELD_COUNT] = {"field 1 (job number)",
                                                         "field 2 (submit time)",
                                                         "field 3 (wait)",
                                                         "field 4 (run time)",
                                                         "field 5 (allocated processors)",
                                                         "field 6 (CPU time)",
                                                         "field 7 (used memory)",
                                                         "field 8 (requested processors)",
                                                         "field 9 (requested time)",
                                                         "field 10 (requested memory)",
                                                         "field 11 (status)",
                                                         "field 12 (user)",
                                                         "field 13 (group)",
                                                         "field 14 (executable)",
                                                         "field 15 (queue)",
                                                         "field 16 (partition)",
                                                         "field 17 (preceding job)",
                                                         "field 18 (think time)"};

static const TimeSyntax seconds = {duration_parse, "a number of seconds"};

typedef struct {
    const Reading *reading;
    size_t first;  /* of this file's jobs */
    size_t *parts; /* the jobs whose status marks them as parts, ascending */
    size_t part_count, part_capacity;
    Text after;
} SwfReader;

/* Fields past the standard's, which Alea adds, are ignored. */
static size_t split_fields(Span line, Span *fields)
{
    size_t count = 0;
    for (size_t i = 0; count < SWF_FIELD_COUNT; count++) {
        while (i < line.size && is_blank(line.at[i]))
            i++;
        size_t start = i;
        while (i < line.size && !is_blank(line.at[i]))
            i++;
        if (i == start)
            break;
        fields[count] = (Span){line.at + start, i - start};
    }
    return count;
}

/* A job's line, though perhaps a damaged one: most of its fields are numbers. */
static bool may_be_job(Span line)
{
    Span fields[SWF_FIELD_COUNT];
    size_t count = split_fields(line, fields);
    size_t numbers = 0;
    for (size_t i = 0; i < count; i++)
        numbers += number_is_wellformed(fields[i]);
    return numbers > 1 && 2 * numbers > count && !line_is_remark(line);
}

/* Alea's logs may name their fields, with tabs between, and so look like a table. */
static bool names_fields_in_order(Span line)
{
    Span fields[SWF_FIELD_COUNT];
    return split_fields(line, fields) == SWF_FIELD_COUNT && span_take(&fields[SWF_SUBMIT], "sub") &&
           span_take(&fields[SWF_WAIT], "wait") && span_take(&fields[SWF_RUNTIME], "run") &&
           !span_is(fields[SWF_ALLOCATED], "cores");
}

static bool recognises(Span start)
{
    Span fields[SWF_FIELD_COUNT];
    Span jobs = preamble_end(start, may_be_job);
    size_t count = split_fields(text_take_line(&jobs), fields);
    bool has_job = count > SWF_ESTIMATE / 2 && number_is_wellformed(fields[SWF_ID]);
    bool has_comments =
        *span_trim(start).at == ';' && (count || !preamble_end(start, line_may_be_row).size);
    if (!has_job && !has_comments)
        return false;
    Span above = {start.at, count ? (size_t)(fields[0].at - start.at) : start.size};
    CsvHeader header = job_table_find_header(above);
    if (header.score < 3 || (count == SWF_FIELD_COUNT && !header.is_complete && *header.at == ';'))
        return true;
    above = span_after(above, (size_t)(header.at - above.at));
    Span heading = text_take_line(&above);
    return names_fields_in_order(heading) ||
           (count == SWF_FIELD_COUNT && !memchr(heading.at, '\t', heading.size));
}

/* Header values may carry a remark after the number. */
static void read_size(Span comment, const char *label, int64_t *size)
{
    Span fields[SWF_FIELD_COUNT];
    int64_t value;
    if (span_take(&comment, label) && split_fields(comment, fields) &&
        number_parse_integer(fields[0], &value) == NUMBER_OK)
        *size = MAX(*size, value);
}

static void read_comment(Workload *workload, Span line)
{
    Span comment = span_trim(span_after(line, 1));
    int64_t start = 0;
    read_size(comment, "MaxProcs:", &workload->stated_processors);
    read_size(comment, "MaxNodes:", &workload->stated_nodes);
    read_size(comment, "UnixStartTime:", &start);
    if (!workload->epoch && start <= TIME_LIMIT / SECOND)
        workload->epoch = start * SECOND;
}

static bool looks_like_number(Span field)
{
    for (size_t i = 0; i < field.size; i++)
        if (!is_digit(field.at[i]) && field.at[i] != '-' && field.at[i] != '.')
            return number_is_wellformed(field);
    return true;
}

static bool is_time(const Span *fields, size_t field)
{
    Time unused;
    if (field == SWF_SUBMIT)
        return instant_parse(fields[field], &unused) == NUMBER_OK;
    return (field == SWF_WAIT || field == SWF_RUNTIME || field == SWF_ESTIMATE) &&
           duration_parse(fields[field], &unused) == NUMBER_OK;
}

/* A word in a field that we do not use still shows that the line is not what it should be.
 * Some converters put names for the user, group, executable, queue and partition. */
static int refuse_words(const Span *fields, Error *error)
{
    for (size_t i = 0; i < SWF_FIELD_COUNT; i++)
        if ((i < SWF_USER || i > SWF_PARTITION) && !looks_like_number(fields[i]) &&
            !is_time(fields, i))
            return fail_field(fields[i], field_names[i], "a number", error);
    return 0;
}

static int read_time(const Span *fields, size_t field, Time *time, Error *error)
{
    return read_time_field(fields[field], field_names[field], &seconds, time, error);
}

static int read_submit(const Reading *reading, const Span *fields, Time *time, Error *error)
{
    Span text = fields[SWF_SUBMIT];
    if (seconds_parse(text, time) == NUMBER_OK)
        return 0;
    if (number_is_wellformed(text) || instant_parse(text, time) != NUMBER_OK)
        return read_time_field(text, field_names[SWF_SUBMIT],
                               &(TimeSyntax){seconds_parse, seconds.expected}, time, error);
    return log_clock_parse((LogClock){reading->zone, reading->workload->epoch}, text,
                           field_names[SWF_SUBMIT], TIME_NONE, time, error);
}

static int read_cores(const Span *fields, int32_t *cores, Error *error)
{
    int32_t allocated;
    if (read_cores_field(fields[SWF_ALLOCATED], field_names[SWF_ALLOCATED], &allocated, error) <
            0 ||
        read_cores_field(fields[SWF_REQUESTED], field_names[SWF_REQUESTED], cores, error) < 0)
        return -1;
    if (!*cores)
        *cores = allocated;
    return 0;
}

static Span tag_in(Span field)
{
    return span_is(field, "-1") ? span_of("") : field;
}

static bool wants_holds(const Reading *reading)
{
    return reading_wants_holds(reading) && reading->settings->eligible == ELIGIBLE_ALL;
}

static int read_hold(Text *after, const Span *fields, RecordHold *hold, Error *error)
{
    Time think;
    if (*fields[SWF_PRECEDING].at == '-' || span_is(fields[SWF_PRECEDING], "0"))
        return 0;
    if (read_time(fields, SWF_THINK_TIME, &think, error) < 0)
        return -1;
    text_clear(after);
    text_add_span(after, fields[SWF_PRECEDING]);
    text_add_char(after, '@');
    text_add_time(after, MAX(think, 0));
    hold->after = text_span(after);
    return text_check(after, error);
}

static int parse_line(SwfReader *reader, Span text, Record *job, int64_t *status, Error *error)
{
    const Reading *reading = reader->reading;
    Span fields[SWF_FIELD_COUNT];
    size_t count = split_fields(text, fields);
    if (count < SWF_FIELD_COUNT)
        return FAIL(error, "the line has %zu of SWF's 18 fields; is it cut short?", count);
    if (refuse_words(fields, error) < 0 || read_submit(reading, fields, &job->submit, error) < 0 ||
        read_time(fields, SWF_RUNTIME, &job->runtime, error) < 0 ||
        read_time(fields, SWF_ESTIMATE, &job->estimate, error) < 0 ||
        read_cores(fields, &job->cores, error) < 0)
        return -1;
    /* These two may hold any number: some logs have exit codes for a status. */
    if (duration_parse(fields[SWF_WAIT], &job->wait) != NUMBER_OK || job->wait < 0)
        job->wait = TIME_NONE;
    if (number_parse_integer(fields[SWF_STATUS], status) != NUMBER_OK)
        *status = -1;
    job->id = fields[SWF_ID];
    job->tags[TAG_USER] = tag_in(fields[SWF_USER]);
    job->tags[TAG_ACCOUNT] = tag_in(fields[SWF_GROUP]);
    job->tags[TAG_EXECUTABLE] = tag_in(fields[SWF_EXECUTABLE]);
    job->tags[TAG_PARTITION] = tag_in(fields[SWF_PARTITION]);
    job->tags[TAG_QOS] = tag_in(fields[SWF_QUEUE]);
    return wants_holds(reading) ? read_hold(&reader->after, fields, &job->hold, error) : 0;
}

/* Unless asked for, recorded waits serve only to size a machine that the header does not. */
static bool needs_details(const Workload *workload)
{
    return !workload->stated_processors || workload->keeps_users || workload->keeps_waits;
}

static int add_job(SwfReader *reader, const Record *job, int64_t status, Error *error)
{
    size_t place = reader->reading->workload->count;
    if (reading_add(reader->reading, job, error) < 0)
        return -1;
    if (!swf_marks_part(status) || reader->reading->workload->count == place)
        return 0;
    if (!ARRAY_RESERVE(reader->parts, reader->part_capacity, reader->part_count + 1))
        return FAIL_MEMORY(error);
    reader->parts[reader->part_count++] = place;
    return 0;
}

static int read_line(SwfReader *reader, Span text, Error *error)
{
    const Input *input = reader->reading->input;
    Record job = RECORD_EMPTY;
    int64_t status;
    text = span_trim(text);
    if (!text.size)
        return 0;
    if (text.at[0] == ';') {
        read_comment(reader->reading->workload, text);
        return 0;
    }
    if (parse_line(reader, text, &job, &status, error) < 0) {
        error_prepend(error, input->name, input->line);
        return reading_bad_line(reader->reading, error);
    }
    return add_job(reader, &job, status, error);
}

static int read_ordinary_lines(const Reading *reading, Error *error)
{
    Input *input = reading->input;
    Workload *workload = reading->workload;
    /* The header comes first, since it decides whether details are needed. */
    if (!reading->vectors || reading->needs_tags || wants_holds(reading) || *input->block.at == ';')
        return 0;
    size_t most = MIN(input->block.size / SHORTEST_LINE, reading->job_limit - workload->count);
    if (workload_reserve(workload, most, error) < 0 ||
        (needs_details(workload) && workload_add_details(workload, error) < 0))
        return FAIL_HERE(error, input->name, input->line + 1);
    size_t taken = swf_vector_read(&input->block, workload, most);
    input->line += taken;
    return 0;
}

/* The header's comments count; what else comes before the first job does not. */
static void read_preamble(const Reading *reading)
{
    Input *input = reading->input;
    Span jobs = preamble_end(input->block, may_be_job);
    for (Span rest = input->block; jobs.size && rest.at < jobs.at;) {
        Span line = span_trim(text_take_line(&rest));
        if (line.size && *line.at == ';')
            read_comment(reading->workload, line);
    }
    if (jobs.size)
        input_skip_to(input, jobs.at);
}

static int read_lines(SwfReader *reader, Error *error)
{
    Input *input = reader->reading->input;
    int got;
    while ((got = input_fill(input, error)) > 0) {
        Span line;
        if (read_ordinary_lines(reader->reading, error) < 0)
            return -1;
        if (input->block.size && input_line(input, &line, error) > 0 &&
            read_line(reader, line, error) < 0)
            return -1;
    }
    return got;
}

static uint32_t find_id(const Names *ids, const Workload *workload, size_t job)
{
    IdBuffer buffer;
    return names_find(ids, span_of(workload_id_text(workload, workload->jobs[job].id, &buffer)));
}

/* `ids` holds the parts' job numbers; `summarised` has a flag for each. */
static void drop_summarised(const SwfReader *reader, const Names *ids, bool *summarised)
{
    Workload *workload = reader->reading->workload;
    for (size_t job = reader->first, part = 0; job < workload->count; job++) {
        bool is_part = part < reader->part_count && reader->parts[part] == job;
        uint32_t id = is_part ? NAME_NONE : find_id(ids, workload, job);
        part += is_part;
        if (id != NAME_NONE)
            summarised[id] = true;
    }
    size_t kept = reader->first;
    for (size_t job = reader->first, part = 0; job < workload->count; job++) {
        bool is_part = part < reader->part_count && reader->parts[part] == job;
        part += is_part;
        if (is_part && summarised[find_id(ids, workload, job)])
            workload->left_out.partial_runs++;
        else
            workload_move(workload, kept++, job);
    }
    workload->count = kept;
}

/* A part with no summary line stays: in some logs these statuses are exit codes. */
static int drop_partial_runs(const SwfReader *reader, Error *error)
{
    const Workload *workload = reader->reading->workload;
    Names ids = {0};
    bool *summarised = calloc(reader->part_count, sizeof *summarised);
    bool fits = summarised;
    for (size_t i = 0; fits && i < reader->part_count; i++) {
        IdBuffer buffer;
        const char *id = workload_id_text(workload, workload->jobs[reader->parts[i]].id, &buffer);
        fits = names_add(&ids, span_of(id)) != NAME_NONE;
    }
    if (fits)
        drop_summarised(reader, &ids, summarised);
    names_free(&ids);
    free(summarised);
    return fits ? 0 : FAIL_MEMORY(error);
}

/* Alea's logs have no header. */
static int find_size(const Reading *reading, Error *error)
{
    Workload *workload = reading->workload;
    if (!reading->path || workload->stated_processors || workload->stated_nodes)
        return 0;
    return alea_read_machines(reading->path, &workload->stated_processors, &workload->warnings,
                              error);
}

static int read_swf(const Reading *reading, Error *error)
{
    SwfReader reader = {.reading = reading, .first = reading->workload->count};
    read_preamble(reading);
    int status = read_lines(&reader, error);
    if (status == 0 && reader.part_count)
        status = drop_partial_runs(&reader, error);
    free(reader.parts);
    text_free(&reader.after);
    return status < 0 ? -1 : find_size(reading, error);
}

const Format format_swf = {"swf", recognises, read_swf};
