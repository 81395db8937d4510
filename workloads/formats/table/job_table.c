/* The job table: fragsim's own workload format, a CSV file whose columns go by name. */
#include "workloads/formats/table/job_table.h"

#include <string.h>

#include "base/io/preamble.h"
#include "profiles/rows.h"
#include "workloads/formats/table/times.h"

#define FRACTION_ROUNDING 0.011 /* of two cells with two decimals */

CsvHeader job_table_find_header(Span start)
{
    return csv_find_header(start, table_columns, COLUMN_COUNT);
}

bool job_table_has_header(Span start)
{
    CsvHeader header = job_table_find_header(start);
    return header.is_complete || header.score >= 3;
}

static bool has_delimiter(Span line)
{
    return memchr(line.at, ',', line.size) || memchr(line.at, ';', line.size) ||
           memchr(line.at, '\t', line.size) || csv_stated_delimiter(line);
}

/* Any other table is taken too, for an error that says which column it lacks. */
static bool recognises(Span start)
{
    Span row = preamble_end(start, line_may_be_row);
    return job_table_has_header(start) || has_delimiter(text_take_line(&row)) ||
           has_delimiter(text_take_line(&start));
}

static int read_cores(TableReader *reader, int32_t *cores, Error *error)
{
    Span text = row_number(reader, CORES);
    return text.size ? read_cores_field(text, reader->headings[CORES].text, cores, error) : 0;
}

static int read_mark(TableReader *reader, FragmentMark *mark, Error *error)
{
    bool flag;
    if (reader->at[FRAGMENT] == CSV_ABSENT)
        return 0;
    if (csv_flag(&reader->numbers, reader->at[FRAGMENT], reader->headings[FRAGMENT].text, &flag,
                 error) < 0)
        return -1;
    *mark = flag ? FRAGMENT_YES : FRAGMENT_NO;
    return 0;
}

static int read_name_rule(TableReader *reader, bool *has_unix_names, Error *error)
{
    return has_column(reader, UNIX_NAMES)
               ? csv_flag(&reader->numbers, reader->at[UNIX_NAMES],
                          reader->headings[UNIX_NAMES].text, has_unix_names, error)
               : 0;
}

static int read_count(TableReader *reader, size_t column, int32_t limit, int32_t *count,
                      Error *error)
{
    Span text = row_number(reader, column);
    int64_t value = 0;
    if (text.size &&
        (number_parse_integer(text, &value) != NUMBER_OK || value < 0 || value > limit))
        return FAIL(error, "%s is '%s'; expected a whole number from 0 to the limit of %d",
                    reader->headings[column].text,
                    span_excerpt(csv_cell(&reader->csv, reader->at[column])).text, limit);
    *count = (int32_t)value;
    return 0;
}

static int read_amount(TableReader *reader, size_t column, double *amount, Error *error)
{
    Span text = row_number(reader, column);
    bool is_fraction = column != MEMORY;
    if (text.size && (number_parse_real(text, amount) != NUMBER_OK || *amount < 0 ||
                      (is_fraction && *amount > 1)))
        return fail_field(csv_cell(&reader->csv, reader->at[column]), reader->headings[column].text,
                          is_fraction ? "a fraction from 0 to 1" : "a number of GiB, 0 or more",
                          error);
    return 0;
}

static int read_sizes(TableReader *reader, JobSizes *sizes, Error *error)
{
    if (read_count(reader, NODES, NODE_LIMIT, &sizes->nodes, error) < 0 ||
        read_count(reader, GPUS, INT32_MAX, &sizes->gpus, error) < 0 ||
        read_amount(reader, MEMORY, &sizes->memory_gib, error) < 0 ||
        read_amount(reader, MPI_FRACTION, &sizes->mpi_fraction, error) < 0)
        return -1;
    sizes->has_mpi_fraction = row_number(reader, MPI_FRACTION).size;
    sizes->has_io_fraction = row_number(reader, IO_FRACTION).size;
    if (read_amount(reader, IO_FRACTION, &sizes->io_fraction, error) < 0)
        return -1;
    return sizes->mpi_fraction + sizes->io_fraction > 1 + FRACTION_ROUNDING
               ? FAIL(error, "mpi_fraction and io_fraction sum to more than 1")
               : 0;
}

static int read_licences(const TableReader *reader, Span *resources, Error *error)
{
    const Names *known = reader->reading->workload->licences;
    Span rest = *resources = csv_text_cell(&reader->csv, reader->at[FIRST_TAG + TAG_RESOURCES]);
    for (Span name; known && (name = resources_take_name(&rest)).size;) {
        if (names_find(known, name) != NAME_NONE)
            continue;
        Suggestion nearest = {.typed = name};
        for (size_t i = 0; i < known->count; i++)
            suggestion_consider(&nearest, known->spellings[i]);
        error_write(error, "the cluster file has no licence '%s'; ", span_excerpt(name).text);
        if (known->count)
            error_append(error, "did you mean '%s'?", span_excerpt(span_of(nearest.nearest)).text);
        else
            error_append(error, "list it there under 'resources'");
        return -1;
    }
    return 0;
}

/* A dump of sacct whose headings were changed would count each job once more for every step. */
static int refuse_step(const TableReader *reader, Span id, Error *error)
{
    Span step = id;
    if (!id.size || !is_digit(*id.at) || id.size < strlen("1.batch"))
        return 0;
    span_take_until(&step, '.');
    if ((span_is(step, "batch") || span_is(step, "extern")) &&
        !csv_same_heading(span_of(reader->headings[RUNTIME].text), span_of("runtime")))
        return FAIL(error,
                    "'%s' is a step of a Slurm job; give --format sacct, or leave the steps out",
                    span_excerpt(id).text);
    return 0;
}

static int read_hold(TableReader *reader, RecordHold *hold, Error *error)
{
    if (has_column(reader, AFTER)) {
        Span after = span_trim(csv_text_cell(&reader->csv, reader->at[AFTER]));
        hold->after = table_means_nothing(after) ? span_of("") : after;
    }
    if (!has_column(reader, THROTTLE))
        return 0;
    hold->array = csv_text_cell(&reader->csv, reader->at[ARRAY]);
    return read_count(reader, THROTTLE, INT32_MAX, &hold->throttle, error);
}

/* `ranks` counts only for a hybrid job. False unless its cores hold them and their threads. */
static bool find_ranks(TableReader *reader, int32_t cores, Ranks *asked)
{
    Error unused;
    if (read_count(reader, THREADS, CORES_PER_NODE_LIMIT, &asked->threads, &unused) < 0 ||
        (asked->threads > 1 && read_count(reader, RANKS, CORE_LIMIT, &asked->count, &unused) < 0))
        return false;
    if (asked->threads < 2 || cores <= 0)
        return true;
    if (asked->count)
        return asked->count <= cores / asked->threads;
    asked->count = cores / asked->threads;
    return cores % asked->threads == 0;
}

/* A table may use these headings for something else, and must still open. */
static void read_threads(TableReader *reader, Record *job)
{
    if (find_ranks(reader, job->cores, &job->asked))
        return;
    job->asked = (Ranks){0};
    if (!reader->doubts.unread_threads++)
        reader->doubts.threads_line = reader->csv.line;
}

static void warn_of_threads(const TableReader *reader)
{
    size_t count = reader->doubts.unread_threads;
    if (count)
        text_format(
            &reader->reading->workload->warnings,
            "%s:%zu: %s is passed over for %zu job%s whose cores are no whole number of such "
            "ranks; count all of a job's cores, or add a column 'ranks'\n",
            reader->reading->input->name, reader->doubts.threads_line,
            reader->headings[THREADS].text, count, plural((int64_t)count));
}

static TimeoutMark timeout_in(const TableReader *reader)
{
    Span state = csv_cell(&reader->csv, reader->at[STATE]);
    if (csv_same_heading(state, span_of(STATE_OF_TIMEOUT)))
        return TIMEOUT_STATED;
    return csv_same_heading(state, span_of(STATE_WITHOUT_LIMIT)) ? TIMEOUT_NO_LIMIT
                                                                 : TIMEOUT_BY_TIMES;
}

static int parse_row(TableReader *reader, Record *job, Error *error)
{
    size_t tag_count = reader->reading->needs_tags ? JOB_TAG_COUNT : TAG_USER + 1;
    job->id = csv_text_cell(&reader->csv, reader->at[ID]);
    job->app = csv_text_cell(&reader->csv, reader->at[APP]);
    for (size_t tag = 0; tag < tag_count; tag++)
        job->tags[tag] = csv_text_cell(&reader->csv, reader->at[FIRST_TAG + tag]);
    job->timeout = has_column(reader, STATE) ? timeout_in(reader) : TIMEOUT_BY_TIMES;
    job->takes_whole_nodes = !has_column(reader, CORES);
    if (refuse_step(reader, job->id, error) < 0 || table_read_times(reader, job, error) < 0 ||
        read_cores(reader, &job->cores, error) < 0 || read_hold(reader, &job->hold, error) < 0 ||
        read_name_rule(reader, &job->has_unix_names, error) < 0 ||
        (reader->has_sizes && read_sizes(reader, &job->sizes, error) < 0) ||
        (reader->at[FIRST_TAG + TAG_RESOURCES] != CSV_ABSENT &&
         read_licences(reader, &job->tags[TAG_RESOURCES], error) < 0))
        return -1;
    if (has_column(reader, THREADS))
        read_threads(reader, job);
    return read_mark(reader, &job->fragment, error);
}

/* A job may be called `total`, so its numbers must bear the name out. */
static int refuse_totals(const TableReader *reader, const Record *job, Error *error)
{
    if (reader->doubts.rows > 2 &&
        (job->runtime == reader->runtime || job->cores == reader->cores) &&
        csv_is_called_total(job->id))
        return FAIL(error, "the row '%s' sums the rows above it; delete it, or rename the job",
                    span_excerpt(job->id).text);
    return 0;
}

static int read_row(TableReader *reader, Error *error)
{
    Record job = RECORD_EMPTY;
    int status = parse_row(reader, &job, error);
    /* Nobody sums dates, so a row of totals often fails on its empty submit time. */
    if (status < 0 && csv_is_called_total(job.id))
        error_append(error, CSV_TOTALS_HINT);
    else if (status < 0)
        csv_hint_at_totals(&reader->csv, error);
    if (status == 0 && refuse_totals(reader, &job, error) == 0) {
        reader->cores += job.cores;
        reader->runtime += job.runtime;
        return reading_add(reader->reading, &job, error);
    }
    error_prepend(error, reader->reading->input->name, reader->csv.line);
    return reading_bad_line(reader->reading, error);
}

/* Messages use the file's heading, unless it only spells ours differently. */
static void keep_headings(TableReader *reader)
{
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        Span own = span_of(table_columns[column].name);
        Span found = csv_cell(&reader->csv, reader->at[column]);
        reader->headings[column] =
            span_excerpt(found.size && !csv_same_heading(found, own) ? found : own);
    }
}

static void add_way_out(const TableReader *reader, Error *error)
{
    Span first = reader->csv.count ? reader->csv.cells[0] : span_of("");
    if (!reader->csv.width || reader->reading->settings->column_map.count)
        return;
    error_append(error, first.size && is_digit(*first.at)
                            ? "; for sacct's output without a header, give --columns"
                            : " (--column-map NAME=HEADING[:min] reads other headings)");
}

static int read_header(TableReader *reader, Error *error)
{
    const Reading *reading = reader->reading;
    if (column_map_parse(&reader->map, &reading->settings->column_map, error) < 0)
        return -1;
    if (csv_open_columns(&reader->csv, reading->input, reader->map.columns, COLUMN_COUNT,
                         reader->at, error) < 0) {
        add_way_out(reader, error);
        return -1;
    }
    keep_headings(reader);
    for (size_t column = ELIGIBLE; !reading_wants_holds(reading) && column <= THROTTLE; column++)
        reader->at[column] = CSV_ABSENT;
    if (has_column(reader, ELIGIBLE))
        reading_expect_delays(reading);
    return table_choose_times(reader, error);
}

static int read_rows(TableReader *reader, Error *error)
{
    Workload *workload = reader->reading->workload;
    workload->names_apps |= reader->at[APP] != CSV_ABSENT;
    workload->marks_fragments |= reader->at[FRAGMENT] != CSV_ABSENT;
    workload->keeps_sizes |=
        reader->at[MPI_FRACTION] != CSV_ABSENT || reader->at[IO_FRACTION] != CSV_ABSENT;
    for (size_t column = NODES; column < FIRST_TAG; column++)
        reader->has_sizes |= reader->at[column] != CSV_ABSENT;
    CsvStatus status;
    while ((status = csv_next(&reader->csv, error)) > CSV_END)
        if ((status == CSV_ROW ? read_row(reader, error)
                               : reading_bad_line(reader->reading, error)) < 0)
            return -1;
    table_warn_of_times(reader);
    warn_of_threads(reader);
    return status == CSV_END ? csv_numbers_check(&reader->numbers, error) : -1;
}

static int read_job_table(const Reading *reading, Error *error)
{
    TableReader reader = {.reading = reading, .numbers.reader = &reader.csv};
    int status = read_header(&reader, error) < 0 ? -1 : read_rows(&reader, error);
    csv_close(&reader.csv);
    return status;
}

const Format format_job_table = {"csv", recognises, read_job_table};
