#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/io/csv.h"
#include "base/os/clock.h"
#include "monitor/store/archive.h"
#include "monitor/store/gzip_log.h"

#define HOLD_SECONDS 60.0 /* rows pack well only together */

enum { HOLD_BYTES = 256 << 10, DAY_MS = 86400000, FILES_A_DAY = 100 };

typedef struct {
    Sink sink;
    const char *node;
    const MetricCatalog *metrics;
    GzipLog log;
    Text header, rows;
    int64_t day, row_count;
    double due;
} Archive;

static void add_header(Text *out, const MetricCatalog *metrics)
{
    text_add(out, "format_version,time,kind");
    for (size_t tag = 0; tag < SAMPLE_TAGS; tag++)
        text_format(out, ",%s", sample_tag_name(tag));
    for (size_t i = 0; i < metrics->names.count; i++)
        if (!metrics->absent[i])
            text_format(out, ",%s", catalog_name(metrics, i));
    text_add_char(out, '\n');
}

static void add_row(Text *out, const Sample *sample, const MetricCatalog *metrics)
{
    double values[METRIC_LIMIT];
    for (size_t i = 0; i < metrics->names.count; i++)
        values[i] = NAN;
    for (size_t i = 0; i < sample->count; i++)
        values[sample->readings[i].metric] = sample->readings[i].value;
    text_add_integer(out, ARCHIVE_VERSION);
    text_add_char(out, ',');
    text_add_time(out, 1000 * sample->milliseconds);
    text_add_char(out, ',');
    text_add(out, sample_kind_name(sample->kind));
    for (size_t tag = 0; tag < SAMPLE_TAGS; tag++) {
        text_add_char(out, ',');
        if (sample->tags[tag])
            csv_add_text(out, sample->tags[tag]);
    }
    for (size_t i = 0; i < metrics->names.count; i++) {
        if (metrics->absent[i])
            continue;
        text_add_char(out, ',');
        if (!isnan(values[i]))
            sample_add_value(out, values[i]);
    }
    text_add_char(out, '\n');
}

/* An agent with other columns than the day's file has goes on in NAME.2.csv.gz. */
static int open_day(Archive *archive, Error *error)
{
    char date[32];
    struct tm parts;
    TagText node = tag_text(span_of(archive->node));
    gzip_log_close(&archive->log);
    if (path_make_folders(archive->sink.name, error) < 0)
        return -1;
    for (char *slash; (slash = strchr(node.text, '/'));)
        *slash = '_';
    strftime(date, sizeof date, "%Y-%m-%d",
             gmtime_r(&(time_t){archive->day * (DAY_MS / 1000)}, &parts));
    for (int number = 1; number <= FILES_A_DAY; number++) {
        if (path_format(&archive->log.path, error, "%s/%s-%s%s%.0d.csv.gz", archive->sink.name,
                        node.text, date, number > 1 ? "." : "", number > 1 ? number : 0) < 0)
            return -1;
        GzipLogStatus status = gzip_log_open(&archive->log, &archive->header, error);
        if (status != GZIP_LOG_FOREIGN)
            return status;
    }
    return FAIL_AT(error, archive->sink.name, 0, "holds %d other files for %s on %s", FILES_A_DAY,
                   node.text, date);
}

/* An archive is for keeping, so on a full disk the new rows are the ones to go. A file that was
 * carried off to be kept elsewhere is begun anew. */
static int write_rows(Sink *sink, Error *error)
{
    Archive *archive = (Archive *)sink;
    if (!archive->row_count)
        return 0;
    sink->is_failing = (!gzip_log_is_in_place(&archive->log) && open_day(archive, error) < 0) ||
                       gzip_log_append(&archive->log, &archive->rows, error) < 0;
    if (sink->is_failing) {
        sink->lost += archive->row_count;
        text_free(&archive->rows);
    }
    text_clear(&archive->rows);
    archive->row_count = 0;
    return sink->is_failing ? -1 : 0;
}

static int write_batch(Sink *sink, const SampleBatch *batch, Error *error)
{
    Archive *archive = (Archive *)sink;
    int status = 0;
    if (batch->milliseconds / DAY_MS != archive->day) {
        status = write_rows(sink, error);
        gzip_log_close(&archive->log);
        archive->day = batch->milliseconds / DAY_MS;
    }
    for (size_t i = 0; i < batch->count; i++)
        add_row(&archive->rows, &batch->samples[i], archive->metrics);
    archive->row_count += (int64_t)batch->count;
    if (archive->rows.size < HOLD_BYTES && seconds_now() < archive->due)
        return status;
    archive->due = seconds_now() + HOLD_SECONDS;
    return write_rows(sink, error) < 0 ? -1 : status;
}

static void destroy(Sink *sink)
{
    Archive *archive = (Archive *)sink;
    gzip_log_close(&archive->log);
    text_free(&archive->header);
    text_free(&archive->rows);
    free(archive);
}

Sink *archive_sink_create(const char *folder, const char *node, const MetricCatalog *metrics,
                          Error *error)
{
    static const SinkKind kind = {write_batch, write_rows, destroy};
    if (path_make_folders(folder, error) < 0 ||
        (access(folder, W_OK | X_OK) < 0 && FAIL_SYSTEM(error, folder, "write")))
        return NULL;
    Archive *archive = calloc(1, sizeof *archive);
    if (!archive) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    archive->sink = (Sink){.kind = &kind, .name = folder};
    archive->node = node;
    archive->metrics = metrics;
    archive->log.file = -1;
    add_header(&archive->header, metrics);
    return &archive->sink;
}
