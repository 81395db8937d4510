/* Workloads in JSON: Batsim's, and the output of `sacct --json`. Both are an object with an array
 * of "jobs", whose first tells which it is. */
#include <string.h>

#include "workloads/formats/batsim/batsim.h"
#include "workloads/formats/json/fields.h"
#include "workloads/formats/json/stream.h"
#include "workloads/formats/sacct/json.h"

typedef enum { DIALECT_UNKNOWN, DIALECT_BATSIM, DIALECT_SACCT } Dialect;

/* The members of a document that count. */
typedef enum { PART_OTHER, PART_JOBS, PART_PROFILES, PART_SIZE } Part;

typedef struct {
    const Reading *reading;
    Part part; /* that is being read */
    Batsim batsim;
    Dialect dialect;
    bool has_jobs, has_meta;
} Document;

static bool recognises(Span start)
{
    start = span_trim(start);
    return span_take(&start, "{");
}

static int bad_record(const Reading *reading, Error *error)
{
    error_prepend(error, reading->input->name, reading->input->line);
    return reading_bad_line(reading, error);
}

static Dialect dialect_of(const cJSON *job)
{
    if (json_member(job, "subtime"))
        return DIALECT_BATSIM;
    return json_member(job, "job_id") ? DIALECT_SACCT : DIALECT_UNKNOWN;
}

static int add_sacct_job(const Reading *reading, const cJSON *record, Error *error)
{
    Record job = RECORD_EMPTY;
    SacctJsonId id;
    Text after = {0};
    int status = sacct_json_parse(record, &id, &job, error);
    if (status == 0 && reading_wants_holds(reading)) {
        reading_expect_delays(reading);
        status = sacct_json_parse_hold(record, &after, &job, error);
    }
    status = status < 0 ? bad_record(reading, error) : reading_add(reading, &job, error);
    text_free(&after);
    return status;
}

static int add_job(Document *document, const cJSON *record, Error *error)
{
    const Reading *reading = document->reading;
    Record job = RECORD_EMPTY;
    Span profile;
    if (document->dialect == DIALECT_UNKNOWN)
        document->dialect = dialect_of(record);
    if (document->dialect == DIALECT_SACCT)
        return add_sacct_job(reading, record, error);
    return batsim_parse_job(record, &job, &profile, error) < 0
               ? bad_record(reading, error)
               : batsim_add_job(&document->batsim, &job, profile, error);
}

static int add_profile(Document *document, Span name, const cJSON *definition, Error *error)
{
    return batsim_profiles_define(&document->batsim.profiles, name, definition,
                                  document->reading->input->line, error) < 0
               ? bad_record(document->reading, error)
               : 0;
}

static int set_size(Document *document, const cJSON *value, Error *error)
{
    Workload *workload = document->reading->workload;
    int64_t size;
    if (number_parse_integer(json_span(value), &size) != NUMBER_OK) {
        fail_field(json_span(value), "nb_res", "a whole number", error);
        return bad_record(document->reading, error);
    }
    workload->stated_processors = MAX(workload->stated_processors, size);
    return 0;
}

static JsonChoice enter(const Document *document, const char *name, char bracket, char wanted,
                        Error *error)
{
    if (bracket == wanted)
        return JSON_ENTER;
    (void)FAIL_IN(error, document->reading->input, "%s is no JSON %s; expected it to start with %c",
                  name, wanted == '{' ? "object" : "array", wanted);
    return JSON_FAIL;
}

static JsonChoice choose(void *context, int depth, const char *key, char bracket, Error *error)
{
    Document *document = context;
    if (depth != 1)
        return depth ? JSON_TAKE : enter(document, "the text here", bracket, '{', error);
    if (strcmp(key, "jobs") == 0) {
        document->part = PART_JOBS;
        document->has_jobs = true;
        return enter(document, "\"jobs\"", bracket, '[', error);
    }
    if (strcmp(key, "profiles") == 0) {
        document->part = PART_PROFILES;
        return enter(document, "\"profiles\"", bracket, '{', error);
    }
    document->part = strcmp(key, "nb_res") == 0 ? PART_SIZE : PART_OTHER;
    document->has_meta |= strcmp(key, "meta") == 0;
    return document->part == PART_SIZE ? JSON_TAKE : JSON_SKIP;
}

static int take(void *context, Span key, const cJSON *record, int64_t steps, Error *error)
{
    Document *document = context;
    if (document->part != PART_JOBS && record)
        return document->part == PART_SIZE ? set_size(document, record, error)
                                           : add_profile(document, key, record, error);
    int status = record ? add_job(document, record, error) : bad_record(document->reading, error);
    if (document->dialect == DIALECT_SACCT)
        document->reading->workload->left_out.steps += steps;
    return status;
}

static int finish_document(Document *document, Error *error)
{
    const Reading *reading = document->reading;
    if (!document->has_jobs)
        return FAIL_IN(error, reading->input,
                       "the JSON has no \"jobs\"; expected a Batsim workload or the output of "
                       "sacct --json");
    /* A day without jobs still has sacct's "meta". */
    if (document->dialect == DIALECT_SACCT ||
        (document->dialect == DIALECT_UNKNOWN && document->has_meta))
        reading->workload->format = "sacct";
    return batsim_finish(&document->batsim, error);
}

static int leave(void *context, int depth, Error *error)
{
    Document *document = context;
    if (depth)
        return 0;
    int status = finish_document(document, error);
    batsim_free(&document->batsim);
    *document = (Document){document->reading, .batsim = {.reading = document->reading}};
    return status;
}

static int read_json(const Reading *reading, Error *error)
{
    static const JsonVisitor visitor = {choose, take, leave};
    Document document = {reading, .batsim = {.reading = reading}};
    int status = json_stream_read(reading->input, &visitor, &document, error);
    batsim_free(&document.batsim);
    return status;
}

const Format format_json = {"batsim", recognises, read_json};
