#include "workloads/formats/table/times.h"

#include <string.h>

#include "base/time/duration.h"
#include "base/time/time_text.h"

/* Spreadsheets keep a date as its days since 1900. */
enum { DAY_NUMBER_2000 = 36526, DAY_NUMBER_2050 = 54789 };

#define GRACE (15 * MINUTE) /* that a batch system may allow a job past its limit */

static const TimeSyntax duration = {duration_parse, "seconds or [D-]HH:MM:SS"};

static bool is_mapped(const TableReader *reader, size_t column)
{
    return reader->map.columns[column].heading.size;
}

int table_choose_times(TableReader *reader, Error *error)
{
    if (is_mapped(reader, END) && !is_mapped(reader, RUNTIME) && has_column(reader, START))
        reader->at[RUNTIME] = CSV_ABSENT;
    if (is_mapped(reader, START) && !is_mapped(reader, WAIT))
        reader->at[WAIT] = CSV_ABSENT;
    if (has_column(reader, RUNTIME) || has_column(reader, START))
        return 0;
    return FAIL_IN_ROW(error, &reader->csv,
                       "the header has '%s', but no column 'start' or 'runtime'",
                       reader->headings[END].text);
}

/* A bare number in the unit that the map gives. False for anything else. */
static bool parse_in_unit(const TableReader *reader, size_t column, Span text, Time *time)
{
    Time unit = reader->map.units[column];
    return unit && number_parse_scaled(text, unit, TIME_LIMIT, time) == NUMBER_OK;
}

static int fail_unit_or_clock(const TableReader *reader, size_t column, Span text, Error *error)
{
    const char *name = reader->headings[column].text;
    if (reader->map.units[column] && number_is_wellformed(text))
        return fail_field(text, name, "a time within the limit of 10^11 s", error);
    (void)csv_refuse_short_clock(text, name, error);
    return -1;
}

static bool is_seconds_or_spelt(const TableReader *reader, size_t column, Span text)
{
    return !reader->map.units[column] || !number_is_wellformed(text);
}

static int read_instant(TableReader *reader, size_t column, Time earliest, Time *time, Error *error)
{
    Span text = row_number(reader, column);
    *time = TIME_NONE;
    if ((column != SUBMIT && !text.size) || parse_in_unit(reader, column, text, time) ||
        (is_seconds_or_spelt(reader, column, text) &&
         read_instant_field(reader->reading, text, reader->headings[column].text, earliest, time,
                            error) == 0))
        return 0;
    return fail_unit_or_clock(reader, column, text, error);
}

/* The words, and the numbers that Slurm's database holds for them. */
static bool means_no_limit(Span text)
{
    static const char *const words[] = {"UNLIMITED",       "INFINITE",    "inf",
                                        "Partition_Limit", "4294967295",  "4294967294",
                                        "4294967295.0",    "4294967294.0"};
    for (size_t i = 0; (text.size >= 10 || !is_digit(*text.at)) && i < COUNT_OF(words); i++)
        if (span_is(text, words[i]))
            return true;
    return false;
}

/* An empty cell leaves the time as it is, which means that it is missing. */
static int read_duration(TableReader *reader, size_t column, Time *time, Error *error)
{
    Span text = row_number(reader, column);
    if (!text.size || (column == ESTIMATE && means_no_limit(text)) ||
        parse_in_unit(reader, column, text, time) ||
        (is_seconds_or_spelt(reader, column, text) &&
         read_time_field(text, reader->headings[column].text, &duration, time, error) == 0))
        return 0;
    return fail_unit_or_clock(reader, column, text, error);
}

/* Beside a run time, a start and an end that cannot be read are only extra columns. */
static int read_run(TableReader *reader, Record *job, Error *error)
{
    bool needs_both = !has_column(reader, RUNTIME);
    Time start;
    Time end;
    if (read_instant(reader, START, job->submit, &start, error) < 0) {
        if (needs_both || is_mapped(reader, START))
            return -1;
        if (!reader->doubts.unread_start && !has_column(reader, WAIT))
            reader->doubts.unread_start = reader->csv.line;
        return 0;
    }
    if ((start = record_start(job, start)) == TIME_NONE)
        return 0;
    if (!has_column(reader, WAIT))
        job->wait = MAX(start - job->submit, 0);
    if (read_instant(reader, END, start, &end, error) < 0)
        return needs_both ? -1 : 0;
    if (end != TIME_NONE && !job->runtime && !row_number(reader, RUNTIME).size)
        job->runtime = MIN(end - start, TIME_LIMIT);
    reader->doubts.waited += end != TIME_NONE && start > job->submit;
    reader->doubts.with_wait +=
        end != TIME_NONE && start > job->submit && job->runtime == end - job->submit;
    return 0;
}

static void tally(TableReader *reader, const Record *job)
{
    TableDoubts *doubts = &reader->doubts;
    Span limit = csv_cell(&reader->csv, reader->at[ESTIMATE]);
    doubts->rows++;
    doubts->day_numbers +=
        job->submit >= DAY_NUMBER_2000 * SECOND && job->submit < DAY_NUMBER_2050 * SECOND;
    if (job->estimate <= 0 || job->runtime <= 0 || reader->map.units[ESTIMATE])
        return;
    doubts->bare_limits++;
    if (job->runtime > 2 * job->estimate + MINUTE && is_digit(limit.at[limit.size - 1]) &&
        !memchr(limit.at, ':', limit.size))
        ++*(job->runtime > 60 * job->estimate + GRACE ? &doubts->past_even : &doubts->in_minutes);
}

int table_read_times(TableReader *reader, Record *job, Error *error)
{
    if (read_instant(reader, SUBMIT, TIME_NONE, &job->submit, error) < 0 ||
        read_duration(reader, RUNTIME, &job->runtime, error) < 0 ||
        read_duration(reader, ESTIMATE, &job->estimate, error) < 0 ||
        read_duration(reader, WAIT, &job->wait, error) < 0 ||
        (has_column(reader, START) && read_run(reader, job, error) < 0))
        return -1;
    job->wait = job->wait < 0 ? TIME_NONE : job->wait;
    tally(reader, job);
    if (!has_column(reader, ELIGIBLE))
        return 0;
    Time eligible;
    if (read_instant(reader, ELIGIBLE, job->submit, &eligible, error) < 0)
        return -1;
    record_set_eligible(job, eligible);
    return 0;
}

/* Each of these may as well be right, so none is an error. */
void table_warn_of_times(const TableReader *reader)
{
    const TableDoubts *doubts = &reader->doubts;
    const Excerpt *headings = reader->headings;
    const char *file = reader->reading->input->name;
    Text *out = &reader->reading->workload->warnings;
    if (doubts->rows > 1 && doubts->day_numbers == doubts->rows)
        text_format(out,
                    "%s: %s is read as seconds, but looks like a spreadsheet's count of days; "
                    "if it is, format the column as YYYY-MM-DD HH:MM:SS\n",
                    file, headings[SUBMIT].text);
    if (doubts->in_minutes && 10 * doubts->in_minutes >= doubts->bare_limits &&
        10 * doubts->past_even <= doubts->in_minutes)
        text_format(
            out,
            "%s: %s is read as seconds, but looks like minutes, since %zu of %zu jobs run far "
            "past it; if it is, give --column-map estimate=%s:min\n",
            file, headings[ESTIMATE].text, doubts->in_minutes + doubts->past_even,
            doubts->bare_limits, headings[ESTIMATE].text);
    if (2 * doubts->with_wait > doubts->waited)
        text_format(out,
                    "%s: %s counts from the submit time, so it includes the wait; --column-map "
                    "end=%s takes end minus start\n",
                    file, headings[RUNTIME].text, headings[END].text);
    if (doubts->unread_start)
        text_format(out, "%s:%zu: %s is no time, so it gives no recorded wait\n", file,
                    doubts->unread_start, headings[START].text);
}
