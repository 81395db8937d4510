#include "jobs/server/record.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/folders/journal.h"
#include "base/time/duration.h"
#include "batch/system.h"

#define RECORD_EMPTY \
    ((JobRecord){TIME_NONE, TIME_NONE, TIME_NONE, TIME_NONE, TIME_NONE, .last = TIME_NONE})

enum { SMALL_FILE = 1 << 20 };

static void start_again(JobRecord *record, Time time, int64_t nodes)
{
    JobRecord before = *record;
    *record = RECORD_EMPTY;
    record->started = time;
    record->nodes = nodes;
    record->checkpoints = before.checkpoints;
    record->restarts = before.restarts;
}

/* A line that a full disk has mangled only costs its event. */
static int read_line(void *context, Span line, Error *error)
{
    JobRecord *record = context;
    Span event = span_take_until(&line, ' ');
    Time time;
    if (span_is(event, "fragsim-run") && batch_count_of(line, 0) > RECORD_VERSION)
        return FAIL(error,
                    "format version %lld is newer than the %d that this fragsim reads; upgrade it",
                    (long long)batch_count_of(line, 0), RECORD_VERSION);
    if (seconds_parse(span_take_until(&line, ' '), &time) != NUMBER_OK || !line.size)
        return 0;
    if (span_is(event, "started"))
        start_again(record, time, batch_count_of(line, 0));
    if (span_is(event, "exited") || span_is(event, "ended"))
        record->code = batch_count_of(line, 1);
    if (span_is(event, "stage_in") || span_is(event, "stage_out"))
        record->failed_stage = span_is(event, "stage_in") ? "stage_in" : "stage_out";
    record->launched = span_is(event, "launched") ? time : record->launched;
    record->exited = span_is(event, "exited") ? time : record->exited;
    record->stopped = span_is(event, "stopped") ? time : record->stopped;
    record->ended = span_is(event, "ended") ? time : record->ended;
    record->checkpoints += span_is(event, "checkpoint");
    record->restarts += span_is(event, "restarted");
    record->last = time;
    return 0;
}

static int record_path(const Home *home, const Run *run, const char *more, Path *path, Error *error)
{
    char ending[48];
    snprintf(ending, sizeof ending, "%lld%s", (long long)run->position, more);
    return home_batch_file(home, run->tag, ending, path, error);
}

int record_of_run(JobRecord *record, const Home *home, const Run *run, Error *error)
{
    Path path;
    *record = RECORD_EMPTY;
    if (record_path(home, run, "", &path, error) < 0)
        return -1;
    return journal_read(path.text, read_line, record, error);
}

static bool is_shown(const char *name)
{
    return *name != '.';
}

void record_read_shares(const Home *home, Run *run)
{
    static const char *const kinds[] = {"mpi", "io", "compute"};
    double spent[COUNT_OF(kinds)] = {0};
    Words files = {0};
    Path folder;
    Error unused;
    if (record_path(home, run, ".times", &folder, &unused) == 0 && path_exists(folder.text))
        path_list_files(folder.text, is_shown, &files, &unused);
    for (size_t i = 0; i < files.count; i++) {
        Text text = {0};
        input_read_file(files.items[i], &text, SMALL_FILE, &unused);
        cJSON *times = cJSON_Parse(text_string(&text));
        for (size_t kind = 0; times && kind < COUNT_OF(kinds); kind++)
            spent[kind] += json_number(times, kinds[kind]);
        cJSON_Delete(times);
        text_free(&text);
    }
    double all = spent[0] + spent[1] + spent[2];
    run->mpi_fraction = all > 0 ? spent[0] / all : NAN;
    run->io_fraction = all > 0 ? spent[1] / all : NAN;
    words_free(&files);
}

void record_remove(const Home *home, const Run *run)
{
    static const char *const endings[] = {"", ".hosts", ".bind", ".times"};
    Path path;
    Error unused;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (record_path(home, run, endings[i], &path, &unused) == 0)
            path_remove(path.text);
}
