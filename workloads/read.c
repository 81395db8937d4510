#include "workloads/read.h"

#include <stdlib.h>
#include <string.h>

#include "base/io/preamble.h"
#include "base/os/cpu.h"
#include "base/os/path.h"
#include "profiles/app_map.h"
#include "workloads/eligibility/eligibility.h"
#include "workloads/finish.h"
#include "workloads/formats/table/columns.h"
#include "workloads/selection.h"

/* Those that are surest of a file come first. */
static const Format *const formats[] = {&format_json, &format_pbs, &format_sacct, &format_swf,
                                        &format_job_table};

static const char *format_name(size_t index)
{
    if (!index)
        return "auto";
    return index <= COUNT_OF(formats) ? formats[index - 1]->name : NULL;
}

static const char *eligible_name(size_t index)
{
    static const char *const names[] = {"recorded", "ignore", "all", NULL};
    return names[index];
}

#define AT(member) offsetof(ReadSettings, member)

/* clang-format off */
#define DUMP_OPTIONS \
    {"skip-bad-lines", OPTION_FLAG, AT(skip_bad_lines), \
     .help = "count and leave out lines that cannot be read"}, \
    {"columns", OPTION_TEXT, AT(columns), "LIST", \
     .help = "the columns of sacct output that has no header, as given to its --format"}, \
    {"delimiter", OPTION_TEXT, AT(delimiter), "TEXT", .help = "the delimiter of sacct output, if it cannot be guessed"}, \
    {"timezone", OPTION_TEXT, AT(timezone), "ZONE", \
     .help = "the time zone of dates that state none, such as Europe/Berlin (default: UTC)"}, \
    {"threads-per-core", OPTION_INTEGER, AT(threads_per_core), "N", \
     "divide the CPU counts of a Slurm or PBS log by N, if they count hardware threads", .preset = "1", .least = 1, .most = 64}, \
    {"from", OPTION_TEXT, AT(from), "TIME", \
     .help = "only jobs submitted from this date, or time on the log's clock (indicators clips the " \
             "period instead)"}, \
    {"to", OPTION_TEXT, AT(to), "TIME", .help = "only jobs submitted before this date or time"}, \
    {"partition", OPTION_LIST, AT(partitions), "LIST", \
     .help = "only jobs of these partitions or queues"}
/* clang-format on */

const Option dump_options[] = {DUMP_OPTIONS, {0}};

const Option read_options[] = {
    {"format", OPTION_CHOICE, AT(format), "NAME", "the workload's format", .preset = "auto",
     .choices = format_name},
    DUMP_OPTIONS,
    {"column-map", OPTION_LIST, AT(column_map), "NAME=HEADING[:min],...",
     .help = "read a job table's column from another heading of a CSV trace, as in "
             "estimate=timelimit:min"},
    {"head", OPTION_INTEGER, AT(head), "N", "only the first N jobs that the other filters leave",
     .least = 1, .most = JOB_LIMIT},
    {"drop-duplicates", OPTION_FLAG, AT(drop_duplicates),
     .help = "count a job once if it is in several overlapping dumps"},
    {"app-map", OPTION_TEXT, AT(app_map), "FILE",
     .help = "patterns that say which of the profile's programs each job runs"},
    {"eligible", OPTION_CHOICE, AT(eligible), "RULE",
     "whether to apply the log's eligible times, dependencies and array throttles, where all "
     "includes SWF's dependencies",
     .preset = "recorded", .choices = eligible_name},
    {0},
};

int read_settings_zone(const ReadSettings *settings, Zone **zone, Error *error)
{
    *zone = settings->timezone ? zone_create(settings->timezone, error) : NULL;
    return settings->timezone && !*zone ? -1 : 0;
}

int read_settings_check(const ReadSettings *settings, Error *error)
{
    Zone *zone;
    Period period;
    ColumnMap map;
    if ((settings->columns || settings->delimiter) && settings->format &&
        formats[settings->format - 1] != &format_sacct)
        return FAIL(error, "--%s has a meaning only for sacct's output",
                    settings->columns ? "columns" : "delimiter");
    if (settings->column_map.count &&
        (settings->columns || settings->delimiter ||
         (settings->format && formats[settings->format - 1] != &format_job_table)))
        return FAIL(error, "--column-map has a meaning only for a CSV table with a header");
    if (column_map_parse(&map, &settings->column_map, error) < 0)
        return -1;
    int status =
        read_settings_zone(settings, &zone, error) < 0
            ? -1
            : period_parse(&period, settings->from, settings->to, (LogClock){zone, 0}, error);
    zone_destroy(zone);
    return status;
}

void read_files_free(ReadFiles *files)
{
    words_free(&files->paths);
    free(files->digests);
    files->digests = NULL;
}

/* 0 if there is nothing else. */
static int skip_blank_lines(Input *input, Error *error)
{
    int got;
    while ((got = input_fill(input, error)) > 0 && !input->is_json) {
        Span rest = input->block;
        Span line = span_take_until(&rest, '\n');
        if (span_trim(line).size)
            break;
        input_line(input, &line, error);
    }
    return got;
}

static const Format *format_of(const Reading *reading)
{
    const ReadSettings *settings = reading->settings;
    const Format *named = settings->format ? formats[settings->format - 1] : NULL;
    if (reading->input->is_json && (!named || named == &format_sacct))
        return &format_json;
    if (settings->column_map.count)
        return &format_job_table;
    if (named || settings->columns || settings->delimiter)
        return named ? named : &format_sacct;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->recognises(reading->input->block))
            return formats[i];
    return NULL;
}

static bool opens_list(Span line)
{
    if (!span_take(&line, "["))
        return false;
    line = span_trim(line);
    return !line.size || *line.at == '{' || *line.at == '[' || span_is(line, "]");
}

static bool opens_list_or_row(Span line)
{
    return opens_list(line) || line_may_be_row(line);
}

static int refuse_json_list(Input *input, Error *error)
{
    Span rest = preamble_end(input->block, opens_list_or_row);
    Span line = text_take_line(&rest);
    if (!opens_list(span_trim(line)))
        return 0;
    input_skip_to(input, line.at);
    return FAIL_AT(error, input->name, input->line + 1,
                   "the file is a JSON list; save it as CSV, or give the whole output of sacct "
                   "--json or a Batsim workload, each an object with \"jobs\"");
}

/* An empty file is no fault here: a day without jobs leaves one. */
int workload_read_input(const Reading *reading, Error *error)
{
    Input *input = reading->input;
    Workload *workload = reading->workload;
    const char *before = workload->format;
    int64_t named = reading->settings->format;
    input->takes_json =
        !reading->settings->column_map.count &&
        (!named || formats[named - 1] == &format_json || formats[named - 1] == &format_sacct);
    int got = skip_blank_lines(input, error);
    if (got <= 0)
        return got;
    if (!input->is_json && refuse_json_list(input, error) < 0)
        return -1;
    const Format *format = format_of(reading);
    Span start = input->block;
    if (!format)
        return FAIL_AT(error, input->name, input->line + 1,
                       "'%s' starts no known format; expected SWF (18 numbers a line), sacct's "
                       "output, a PBS accounting log, "
                       "Batsim's JSON or a job table (with the header job_id,submit,cores,runtime)",
                       span_excerpt(span_trim(span_take_until(&start, '\n'))).text);
    workload->format = format->name; /* which the reader may make more exact */
    Reading of_file = *reading;
    of_file.shows_tags = workload->shows_site_tags && format != &format_swf;
    of_file.needs_tags |= of_file.shows_tags;
    int status = format->read(&of_file, error);
    if (before && strcmp(before, workload->format) != 0)
        workload->format = "mixed";
    return status;
}

static int open_file(Input *input, ReadFiles *files, size_t index, Error *error)
{
    if (input_open(input, files->paths.items[index], error) < 0)
        return -1;
    input->digest = files->digests ? &files->digests[index] : NULL;
    return 0;
}

static int read_app_map(Reading *reading, ReadFiles *files, Error *error)
{
    Input input;
    if (open_file(&input, files, files->paths.count - 1, error) < 0)
        return -1;
    reading->app_map = app_map_read(&input, error);
    reading->workload->names_apps = true;
    input_close(&input);
    return reading->app_map ? 0 : -1;
}

static int fail_without_jobs(const Reading *reading, Error *error)
{
    const LeftOut *out = &reading->workload->left_out;
    const Input *input = reading->input;
    if (!reading->workload->format)
        return FAIL_AT(error, input->name, 1, "the file is empty; expected a log or a job table");
    if (out->filtered)
        return FAIL_AT(error, input->name, 0,
                       "--from, --to and --partition leave no usable job, and leave out %lld; "
                       "'fragsim inspect' shows what the log holds",
                       (long long)out->filtered);
    if (!(out->no_runtime + out->no_cores + out->negative_submit + out->bad_lines))
        return FAIL_AT(error, input->name, MAX(input->line, 1), "the file ends with no job in it%s",
                       out->steps ? ", only steps; was each JobID saved as a decimal, such as 7.0?"
                                  : "");
    return FAIL_AT(error, input->name, MAX(input->line, 1),
                   "the file ends with no usable job: %lld have no run time, %lld no cores, %lld a "
                   "negative submit time, and %lld lines cannot be read",
                   (long long)out->no_runtime, (long long)out->no_cores,
                   (long long)out->negative_submit, (long long)out->bad_lines);
}

/* Only now, since a job that a filter left out, or that never ran, may name any. */
static int refuse_unknown_partitions(const Workload *workload, const JobNotes *notes, Error *error)
{
    const Names *known = workload->partitions;
    for (size_t job = 0; known && notes->count && job < workload->count; job++) {
        const JobNote *note = job_note(notes, workload, job);
        if (!note || !note->has_unknown_partition)
            continue;
        Suggestion nearest = {.typed = partitions_first_unknown(
                                  span_of(workload_tag(workload, job, TAG_PARTITION)), known)};
        for (size_t i = 0; i < known->count; i++)
            suggestion_consider(&nearest, known->spellings[i]);
        return FAIL_AT(
            error, note->file, note->line,
            "the cluster has no partition '%s'; did you mean '%s'? (--partition keeps "
            "only the jobs of some)",
            span_excerpt(nearest.typed).text,
            span_excerpt(span_of(nearest.nearest ? nearest.nearest : *known->spellings)).text);
    }
    return 0;
}

static int read_logs(Reading *reading, ReadFiles *files, Error *error)
{
    Period period;
    Workload *workload = reading->workload;
    const char *text = reading->settings->text;
    size_t count = files->paths.count - (reading->app_map != NULL);
    for (size_t i = 0; i < count; i++) {
        reading->path = files->paths.items[i];
        int status = text ? input_open_text(reading->input, reading->path, text, error)
                          : open_file(reading->input, files, i, error);
        if (status == 0)
            status = workload_read_input(reading, error);
        input_close(reading->input);
        if (status < 0)
            return -1;
    }
    if (period_parse(&period, reading->settings->from, reading->settings->to,
                     (LogClock){reading->zone, workload->epoch}, error) < 0)
        return -1;
    workload_keep_period(workload, period);
    if (workload_finish(workload, error) < 0 ||
        ((count > 1 || reading->settings->drop_duplicates || workload->keeps_extras) &&
         workload_find_duplicates(workload, reading->settings->drop_duplicates, error) < 0))
        return -1;
    workload_keep_head(workload, (size_t)reading->settings->head);
    workload->cores_per_node = shapes_infer_node(&workload->shapes);
    if (reading->app_map)
        app_map_add_warnings(reading->app_map, &workload->warnings);
    if (!workload->count)
        return fail_without_jobs(reading, error);
    return refuse_unknown_partitions(workload, reading->notes, error) < 0
               ? -1
               : workload_find_holds(workload, reading->notes, error);
}

/* Alea's .machines files are read with their logs. */
static bool is_log(const char *name)
{
    const char *ending = strrchr(name, '.');
    return *name != '.' && (!ending || strcmp(ending, ".machines") != 0);
}

static int list_files(ReadFiles *files, const StringList *paths, const ReadSettings *settings,
                      Error *error)
{
    for (size_t i = 0; i < paths->count; i++)
        if (settings->text)
            words_add(&files->paths, paths->items[i]);
        else if (path_list_files(paths->items[i], is_log, &files->paths, error) < 0)
            return -1;
    if (settings->app_map)
        words_add(&files->paths, settings->app_map);
    if (files->wants_digests && !(files->digests = calloc(files->paths.count + 1, sizeof(Digest))))
        return FAIL_MEMORY(error);
    return words_check(&files->paths, error);
}

/* The variable lowers the limit, so that it can be tried without 200 million jobs. */
static size_t job_limit(void)
{
    const char *text = getenv("FRAGSIM_JOB_LIMIT");
    int64_t limit;
    return text && number_parse_integer(span_of(text), &limit) == NUMBER_OK && limit > 0
               ? (size_t)MIN(limit, JOB_LIMIT)
               : JOB_LIMIT;
}

int workload_read(Workload *workload, const StringList *paths, const ReadSettings *settings,
                  ReadFiles *files, Error *error)
{
    Input input = {0};
    Zone *zone = NULL;
    JobNotes notes = {0};
    Reading reading = {&input,
                       .workload = workload,
                       settings,
                       .job_limit = job_limit(),
                       cpu_has_vectors(),
                       workload->keeps_extras || workload->keeps_site_tags || settings->app_map ||
                           settings->partitions.count,
                       .notes = &notes};
    bool done = read_settings_zone(settings, &zone, error) == 0 &&
                list_files(files, paths, settings, error) == 0 &&
                (!settings->app_map || read_app_map(&reading, files, error) == 0);
    reading.zone = zone;
    done = done && read_logs(&reading, files, error) == 0;
    app_map_destroy(reading.app_map);
    job_notes_free(&notes);
    zone_destroy(zone);
    return done ? 0 : -1;
}
