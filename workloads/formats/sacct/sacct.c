/* The text that Slurm's sacct prints. Each row that is not a step is a job, so a job that was
 * requeued counts once for each time that it ran. */
#include <stdlib.h>
#include <string.h>

#include "base/time/duration.h"
#include "base/time/time_text.h"
#include "workloads/formats/sacct/arrays.h"
#include "workloads/formats/sacct/finding.h"
#include "workloads/formats/sacct/requests.h"
#include "workloads/formats/sacct/submit_line.h"
#include "workloads/formats/sacct/values.h"

enum { LONGEST_ID = 32 };

typedef struct {
    const Reading *reading;
    SacctRows rows;
    Time last_submit;
    int64_t hour_off;    /* jobs whose start and end lie an hour more or less apart than they ran */
    int32_t untold_cpus; /* of the last job, until a step gives its tasks */
    int64_t with_tasks, doubled; /* jobs whose tasks are known; those with two CPUs for each */
    SacctField of_jobs;          /* a column that steps leave empty, or SACCT_UNUSED */
    char last_id[LONGEST_ID];    /* of the last job, if it filled that column */
    size_t last_id_size;
    bool follows_step;
    int64_t array_tasks;
    SacctLicences licences;
    bool has_holds;
    Text after;
} SacctReader;

static Span cell(const SacctReader *reader, SacctField field)
{
    return sacct_cell(&reader->rows, field);
}

static bool has(const SacctReader *reader, SacctField field)
{
    return sacct_has(&reader->rows.columns, field);
}

static int read_odd_instant(const Reading *reading, Span text, const char *name, Time earliest,
                            Time *time, Error *error)
{
    *time = TIME_NONE;
    text = span_trim(text);
    if (!text.size || span_is(text, "Unknown") || span_is(text, "None") || span_is(text, "0"))
        return 0;
    /* SLURM_TIME_FORMAT=relative leaves out the date. */
    if (memchr(text.at, ':', text.size) && text.size < strlen("YYYY-MM-DDTHH:MM") &&
        (text.size <= strlen("HH:MM:SS") || instant_parse(text, &(Time){0}) != NUMBER_OK) &&
        !memchr(text.at, '/', text.size))
        return fail_field(text, name, "a whole date and time; unset SLURM_TIME_FORMAT", error);
    if (text.size > 5 && text.at[5] == '.' && number_is_wellformed(text))
        return fail_field(text, name, "a date, not a spreadsheet's day number", error);
    return read_instant_field(reading, text, name, earliest, time, error);
}

/* TIME_NONE for what has not happened. */
HOT_INLINE int read_instant(const SacctReader *reader, SacctField field, const char *name,
                            Time earliest, Time *time, Error *error)
{
    Span text = cell(reader, field);
    const Zone *zone = reader->reading->zone;
    if (!date_parse_plain(text, time))
        return read_odd_instant(reader->reading, text, name, earliest, time, error);
    *time = zone ? zone_instant(zone, *time, earliest) : *time;
    return 0;
}

static int read_runtime(SacctReader *reader, Time *started, Record *job, Error *error)
{
    SacctField elapsed = has(reader, SACCT_ELAPSED) ? SACCT_ELAPSED : SACCT_RAW_ELAPSED;
    Time end;
    Time suspended = 0;
    if (slurm_read_duration(cell(reader, elapsed), "Elapsed", SECOND, &job->runtime, error) < 0)
        return -1;
    Time start = *started = *started < job->submit ? record_start(job, *started) : *started;
    if (read_instant(reader, SACCT_END, "End", start == TIME_NONE ? start : start + job->runtime,
                     &end, error) < 0 ||
        (has(reader, SACCT_SUSPENDED) &&
         slurm_read_duration(cell(reader, SACCT_SUSPENDED), "Suspended", SECOND, &suspended,
                             error) < 0))
        return -1;
    if (start == TIME_NONE || end == TIME_NONE)
        return 0;
    Time between = end - start - suspended;
    if (cell(reader, elapsed).size)
        reader->hour_off += llabs(between - job->runtime) == HOUR;
    else
        job->runtime = between;
    return 0;
}

static int read_times(SacctReader *reader, Record *job, Error *error)
{
    SacctField limit = has(reader, SACCT_LIMIT) ? SACCT_LIMIT : SACCT_RAW_LIMIT;
    Time start;
    /* Rows come roughly in order of submission, which tells the two readings of autumn's hour
     * apart. */
    if (read_instant(reader, SACCT_SUBMIT, "Submit", reader->last_submit - 10 * MINUTE,
                     &job->submit, error) < 0 ||
        read_instant(reader, SACCT_START, "Start", job->submit, &start, error) < 0 ||
        read_runtime(reader, &start, job, error) < 0 ||
        slurm_read_duration(cell(reader, limit), "Timelimit", MINUTE, &job->estimate, error) < 0)
        return -1;
    if (job->submit == TIME_NONE) {
        job->submit = -1;
        return 0;
    }
    reader->last_submit = job->submit;
    job->wait = start == TIME_NONE ? start : MAX(start - job->submit, 0);
    return 0;
}

static int read_hold(SacctReader *reader, Record *job, Error *error)
{
    Time eligible;
    job->hold = (RecordHold){0};
    if (read_instant(reader, SACCT_ELIGIBLE, "Eligible", job->submit, &eligible, error) < 0)
        return -1;
    record_set_eligible(job, eligible);
    return sacct_read_submit_line(cell(reader, SACCT_SUBMIT_LINE), &reader->after, job, error);
}

static int read_tres(SacctReader *reader, Span tres, Record *job, Error *error)
{
    if (slurm_read_tres(tres, "AllocTRES", &job->cores, &job->sizes, error) < 0 ||
        (job->cores && slurm_read_tres(cell(reader, SACCT_ASKED_TRES), "ReqTRES", &job->cores,
                                       &job->sizes, error) < 0))
        return -1;
    return sacct_read_requests(&reader->rows, tres.size ? tres : cell(reader, SACCT_ASKED_TRES),
                               reader->reading->workload, &reader->licences, job, error);
}

/* What was allocated counts; what was asked for serves only in a dump that has nothing else. */
static int read_sizes(SacctReader *reader, Record *job, Error *error)
{
    bool has_allocated = has(reader, SACCT_CPUS) || has(reader, SACCT_TRES);
    Span tres = cell(reader, has_allocated ? SACCT_TRES : SACCT_ASKED_TRES);
    SacctField nodes =
        job->takes_whole_nodes && !has(reader, SACCT_NODES) ? SACCT_ASKED_NODES : SACCT_NODES;
    if (slurm_read_count(cell(reader, has_allocated ? SACCT_CPUS : SACCT_ASKED_CPUS), "NCPUS",
                         &job->cores, error) < 0 ||
        slurm_read_count(cell(reader, nodes), "NNodes", &job->sizes.nodes, error) < 0)
        return -1;
    const Workload *workload = reader->reading->workload;
    if (!job->cores || !job->sizes.nodes || workload->keeps_extras || workload->keeps_sizes)
        return read_tres(reader, tres, job, error);
    /* The rest is not kept. It is read to say so, and to mark the jobs that have GPUs. */
    if (sacct_may_ask_anew(&reader->rows, tres.size ? tres : cell(reader, SACCT_ASKED_TRES),
                           workload->requests))
        (void)read_tres(reader, tres, job, error);
    return 0;
}

static void note_tasks(SacctReader *reader)
{
    int32_t tasks;
    Error unused;
    if (!reader->untold_cpus ||
        slurm_read_count(cell(reader, SACCT_TASKS), "", &tasks, &unused) < 0 || tasks < 2)
        return;
    reader->with_tasks++;
    reader->doubled += reader->untold_cpus == 2 * (int64_t)tasks;
    reader->untold_cpus = 0;
}

static SacctField column_of_jobs(const SacctReader *reader)
{
    static const SacctField fields[] = {SACCT_LIMIT, SACCT_RAW_LIMIT, SACCT_PARTITION, SACCT_USER};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (has(reader, fields[i]))
            return fields[i];
    return SACCT_UNUSED;
}

/* A spreadsheet takes step 7.0 for the number 7, and with a decimal comma it writes 7.1 as 7,1. */
static bool is_rewritten_step(const SacctReader *reader, Span id)
{
    if (cell(reader, reader->of_jobs).size)
        return false;
    if (memchr(id.at, ',', id.size) && !memchr(id.at, '[', id.size))
        return true;
    bool is_sure = reader->follows_step || has(reader, SACCT_PARTITION) || has(reader, SACCT_USER);
    return is_sure && id.size == reader->last_id_size &&
           memcmp(id.at, reader->last_id, id.size) == 0 && !cell(reader, SACCT_PARTITION).size &&
           !cell(reader, SACCT_USER).size;
}

/* 1 for a step, 0 for a job, or -1. A fixed width may cut an id before its dot; steps then show by
 * the cells that only jobs have. */
static int is_step(const SacctReader *reader, Span id, Error *error)
{
    if (!id.size || !is_digit(*id.at))
        return fail_field(id, "JobID", "a job's id", error);
    if (memchr(id.at, '.', id.size))
        return !memchr(id.at, '[', id.size); /* a long list of tasks is cut with dots */
    if (id.at[id.size - 1] != '+')
        return is_rewritten_step(reader, id);
    if (has(reader, SACCT_RAW_ID) && cell(reader, SACCT_RAW_ID).at != id.at)
        return is_step(reader, cell(reader, SACCT_RAW_ID), error);
    if (reader->of_jobs != SACCT_UNUSED)
        return !cell(reader, reader->of_jobs).size;
    return fail_field(id, "JobID", "the whole id, which sacct cut; use --parsable2", error);
}

static void remember_id(SacctReader *reader, Span id)
{
    reader->last_id_size =
        cell(reader, reader->of_jobs).size && id.size <= LONGEST_ID ? id.size : 0;
    memcpy(reader->last_id, id.at, reader->last_id_size);
}

static int add_job(SacctReader *reader, const Record *job, Error *error)
{
    remember_id(reader, job->id);
    return job->id.at[job->id.size - 1] == ']'
               ? sacct_add_tasks(reader->reading, job, &reader->array_tasks, error)
               : reading_add(reader->reading, job, error);
}

/* 1 for a job, 0 for a step, or -1. */
static int parse_row(SacctReader *reader, Record *job, Error *error)
{
    job->id = cell(reader, has(reader, SACCT_ID) ? SACCT_ID : SACCT_RAW_ID);
    int step = is_step(reader, job->id, error);
    if (step < 0 ||
        (!step && (read_times(reader, job, error) < 0 || read_sizes(reader, job, error) < 0)))
        return -1;
    reader->follows_step = step;
    reader->untold_cpus = step ? reader->untold_cpus : job->cores;
    if (has(reader, SACCT_TASKS))
        note_tasks(reader);
    job->state = cell(reader, SACCT_STATE);
    job->admin_comment = cell(reader, SACCT_ADMIN_COMMENT);
    job->timeout = span_is(job->state, "TIMEOUT") ? TIMEOUT_STATED : TIMEOUT_BY_TIMES;
    job->tags[TAG_USER] = cell(reader, has(reader, SACCT_USER) ? SACCT_USER : SACCT_UID);
    job->raw_id = cell(reader, SACCT_RAW_ID);
    job->tags[TAG_ACCOUNT] = cell(reader, SACCT_ACCOUNT);
    job->tags[TAG_PARTITION] = cell(reader, SACCT_PARTITION);
    job->tags[TAG_NAME] = cell(reader, SACCT_NAME);
    job->tags[TAG_QOS] = cell(reader, SACCT_QOS);
    job->tags[TAG_NODE_LIST] = cell(reader, SACCT_NODE_LIST);
    if (!step && has(reader, SACCT_SUBMIT_LINE))
        job->asked = sacct_ranks_asked(cell(reader, SACCT_SUBMIT_LINE));
    return !step && reader->has_holds && read_hold(reader, job, error) < 0 ? -1 : !step;
}

static int refuse_row(const SacctReader *reader, Error *error)
{
    if (reader->rows.totals_line == reader->rows.line)
        error_append(error, CSV_TOTALS_HINT);
    return reading_bad_line(reader->reading, error);
}

static int read_row(SacctReader *reader, Record *job, Error *error)
{
    job->wait = TIME_NONE;
    job->sizes = (JobSizes){0};
    job->tags[TAG_RESOURCES].size = 0;
    int is_job = parse_row(reader, job, error);
    reader->reading->workload->left_out.steps += !is_job;
    if (is_job >= 0)
        return is_job ? add_job(reader, job, error) : 0;
    error_prepend(error, reader->rows.input->name, reader->rows.line);
    return refuse_row(reader, error);
}

static void add_warnings(const SacctReader *reader)
{
    const Reading *reading = reader->reading;
    Text *out = &reading->workload->warnings;
    if (reader->hour_off && !reading->zone)
        text_format(out,
                    "%s: %lld job%s exactly an hour more or less than from Start to End; if the "
                    "log spans a change of summer time, give --timezone\n",
                    reading->input->name, (long long)reader->hour_off,
                    reader->hour_off == 1 ? " ran" : "s ran");
    if (*reader->licences.unknown.text)
        text_format(
            out,
            "%s: jobs hold the licence '%s', which the cluster file lacks, so it is not counted\n",
            reading->input->name, reader->licences.unknown.text);
    if (reader->doubled >= 5 && 5 * reader->doubled >= 4 * reader->with_tasks &&
        reading->settings->threads_per_core < 2)
        text_format(out,
                    "%s: most jobs have two CPUs for each task; if those are hardware threads, "
                    "give --threads-per-core 2\n",
                    reading->input->name);
}

static int read_sacct(const Reading *reading, Error *error)
{
    SacctReader reader = {.reading = reading};
    Record job = RECORD_EMPTY;
    CsvStatus status = sacct_rows_open(&reader.rows, reading->input, reading->settings, error) < 0
                           ? CSV_FAILED
                           : CSV_ROW;
    reader.of_jobs = column_of_jobs(&reader);
    reader.has_holds = reading_wants_holds(reading) &&
                       (has(&reader, SACCT_ELIGIBLE) || has(&reader, SACCT_SUBMIT_LINE));
    if (reader.has_holds)
        reading_expect_delays(reading);
    job.is_from_batch_system = true;
    job.takes_whole_nodes = !sacct_has_cores(&reader.rows.columns);
    while (status > CSV_END && (status = sacct_rows_next(&reader.rows, error)) > CSV_END)
        if ((status == CSV_ROW ? read_row(&reader, &job, error) : refuse_row(&reader, error)) < 0)
            status = CSV_FAILED;
    add_warnings(&reader);
    sacct_rows_close(&reader.rows);
    text_free(&reader.licences.held);
    text_free(&reader.after);
    return status == CSV_END ? 0 : -1;
}

const Format format_sacct = {"sacct", sacct_looks_like, read_sacct};
