#include "study/sweep/run_store.h"

#include <dirent.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/folders/journal.h"
#include "base/io/output.h"
#include "base/number.h"
#include "base/os/clock.h"
#include "base/version.h"
#include "study/sweep/run_record.h"

#define HEADER "fragsim-runs"
#define FLUSH_SECONDS 0.1
#define ELSEWHERE UINT64_MAX /* an offset: the run is in another shard's file */

enum { FORMAT_VERSION = 1, FLUSH_BYTES = 1 << 18 };

struct RunStore {
    Shard shard;
    size_t lines, parts; /* line run * parts + part holds that part of a run */
    uint32_t study;
    int64_t shards_seen;
    uint64_t *offsets; /* by line; 0 if it is not there */
    Journal journal;
    pthread_mutex_t lock; /* for what follows */
    uint64_t size;        /* of the file, with what is pending */
    Text pending;
    double flushed_at;
};

typedef struct {
    RunStore *store;
    bool is_own;
    bool is_stale; /* other code wrote it, whose results may differ */
    uint64_t size;
} Reader;

/* The Makefile defines it. */
extern const unsigned replay_source_digest;

static void add_origin(Text *out)
{
    text_format(out, "%s %08x", FRAGSIM_VERSION, run_record_layout() ^ replay_source_digest);
}

static void add_header(Text *out, const RunStore *store)
{
    text_format(out, HEADER " %d %08x ", FORMAT_VERSION, store->study);
    add_origin(out);
    text_add_char(out, '\n');
}

/* `fragsim-runs VERSION STUDY RELEASE CODE` */
static int read_header(Reader *reader, Span line, Error *error)
{
    int64_t version;
    char study[16];
    Text origin = {0};
    if (!span_take(&line, HEADER " ") ||
        number_parse_integer(span_take_until(&line, ' '), &version) != NUMBER_OK)
        return FAIL(error, "this is not a file of a sweep's runs; move it away");
    if (version > FORMAT_VERSION)
        return FAIL(error,
                    "format version %lld is newer than the %d that this fragsim reads; upgrade it",
                    (long long)version, FORMAT_VERSION);
    snprintf(study, sizeof study, "%08x", reader->store->study);
    bool is_of_study = span_is(span_take_until(&line, ' '), study);
    add_origin(&origin);
    reader->is_stale = !span_is(line, text_string(&origin));
    text_free(&origin);
    return is_of_study || reader->is_stale
               ? 0
               : FAIL(error, "these runs are of a different study or log; move the file away");
}

int run_store_flush(RunStore *store, Error *error)
{
    int status = journal_append(&store->journal, &store->pending, error);
    text_clear(&store->pending);
    store->flushed_at = seconds_now();
    return status;
}

static int append(RunStore *store, size_t run, Span line, Error *error)
{
    store->offsets[run] = store->size;
    store->size += line.size + 1;
    text_add_span(&store->pending, line);
    text_add_char(&store->pending, '\n');
    return store->pending.size >= FLUSH_BYTES || seconds_now() - store->flushed_at >= FLUSH_SECONDS
               ? run_store_flush(store, error)
               : 0;
}

/* A damaged line only costs its run. */
static int read_line(void *context, Span line, Error *error)
{
    Reader *reader = context;
    RunStore *store = reader->store;
    uint64_t offset = reader->size;
    reader->size += line.size + 1;
    if (!offset)
        return read_header(reader, line, error);
    size_t run = reader->is_stale ? SIZE_MAX : run_record_number(line);
    if (run >= store->lines || store->offsets[run])
        return 0;
    if (!reader->is_own && !store->shard.count)
        return append(store, run, line, error);
    store->offsets[run] = reader->is_own ? offset : ELSEWHERE;
    return 0;
}

static int open_own_file(RunStore *store, const char *path, Error *error)
{
    Reader reader = {store, .is_own = true};
    if (journal_open(&store->journal, path, read_line, &reader, error) < 0)
        return -1;
    if (reader.size && !reader.is_stale) {
        store->size = reader.size;
        return 0;
    }
    if (ftruncate(store->journal.fd, 0) < 0)
        return FAIL_SYSTEM(error, path, "write");
    add_header(&store->pending, store);
    store->size = store->pending.size;
    return run_store_flush(store, error);
}

static int read_other_file(RunStore *store, const char *folder, const char *name, Error *error)
{
    Path path;
    Span count = span_of(name);
    int64_t shards;
    if (span_take(&count, "shard-") && span_take_until(&count, '-').size &&
        span_take(&count, "of-") &&
        number_parse_integer(span_take_until(&count, '.'), &shards) == NUMBER_OK)
        store->shards_seen = MAX(store->shards_seen, shards);
    if (path_format(&path, error, "%s/%s", folder, name) < 0)
        return -1;
    return strcmp(path.text, store->journal.path.text) == 0
               ? 0
               : journal_read(path.text, read_line, &(Reader){.store = store}, error);
}

static int is_run_file(const struct dirent *entry)
{
    const char *ending = strrchr(entry->d_name, '.');
    return *entry->d_name != '.' && ending && strcmp(ending, ".runs") == 0;
}

static int read_other_files(RunStore *store, const char *folder, Error *error)
{
    struct dirent **entries;
    int status = 0;
    int count = scandir(folder, &entries, is_run_file, alphasort);
    if (count < 0)
        return FAIL_SYSTEM(error, folder, "read");
    for (int i = 0; i < count; i++) {
        if (status == 0)
            status = read_other_file(store, folder, entries[i]->d_name, error);
        free(entries[i]);
    }
    free(entries);
    return status;
}

static int open_files(RunStore *store, const char *folder, Error *error)
{
    Path work;
    Path own;
    Shard shard = store->shard;
    if (path_format(&work, error, "%s/" WORK_FOLDER, folder) < 0 ||
        path_make_folders(work.text, error) < 0 ||
        (shard.count ? path_format(&own, error, "%s/shard-%lld-of-%lld.runs", work.text,
                                   (long long)shard.number, (long long)shard.count)
                     : path_format(&own, error, "%s/all.runs", work.text)) < 0 ||
        open_own_file(store, own.text, error) < 0)
        return -1;
    return read_other_files(store, work.text, error);
}

RunStore *run_store_open(const char *folder, Shard shard, size_t runs, size_t parts, uint32_t study,
                         Error *error)
{
    RunStore *store = malloc(sizeof *store);
    if (store)
        *store = (RunStore){shard,
                            runs * parts,
                            parts,
                            study,
                            .offsets = calloc(runs * parts, sizeof(uint64_t)),
                            .lock = PTHREAD_MUTEX_INITIALIZER};
    if ((store && store->offsets ? open_files(store, folder, error) : FAIL_MEMORY(error)) == 0)
        return store;
    run_store_close(store);
    return NULL;
}

void run_store_close(RunStore *store)
{
    if (!store)
        return;
    journal_close(&store->journal);
    text_free(&store->pending);
    free(store->offsets);
    free(store);
}

bool run_store_has(const RunStore *store, size_t run)
{
    for (size_t part = 0; part < store->parts; part++)
        if (!store->offsets[run * store->parts + part])
            return false;
    return true;
}

/* An interrupted run may have left some of its parts. */
int run_store_add(RunStore *store, size_t run, const Metrics *parts, Error *error)
{
    char line[RUN_RECORD_CAPACITY];
    int status = 0;
    for (size_t part = 0; status == 0 && part < store->parts; part++) {
        size_t number = run * store->parts + part;
        if (store->offsets[number])
            continue;
        size_t size = run_record_write(line, number, &parts[part]);
        pthread_mutex_lock(&store->lock);
        status = append(store, number, (Span){line, size - 1}, error);
        pthread_mutex_unlock(&store->lock);
    }
    return status;
}

/* Gives its size, with the newline; or -1. */
static ssize_t read_record(const RunStore *store, size_t run, char line[RUN_RECORD_CAPACITY + 1],
                           Error *error)
{
    ssize_t size = pread(store->journal.fd, line, RUN_RECORD_CAPACITY, (off_t)store->offsets[run]);
    if (size < 0)
        return FAIL_SYSTEM(error, store->journal.path.text, "read");
    line[size] = '\0';
    const char *newline = strchr(line, '\n');
    if (!newline || strtoull(line, NULL, 16) != run)
        return FAIL_AT(error, store->journal.path.text, 0,
                       "the file changed while it was in use; run the sweep again");
    return newline + 1 - line;
}

int run_store_get(const RunStore *store, size_t run, size_t part, Metrics *metrics, Error *error)
{
    char line[RUN_RECORD_CAPACITY + 1];
    if (read_record(store, run * store->parts + part, line, error) < 0)
        return -1;
    run_record_read(line, metrics);
    return 0;
}

static int write_in_order(const RunStore *store, Output *output, Error *error)
{
    char line[RUN_RECORD_CAPACITY + 1];
    add_header(output_text(output), store);
    for (size_t run = 0; run < store->lines; run++) {
        ssize_t size = store->offsets[run] && store->offsets[run] != ELSEWHERE
                           ? read_record(store, run, line, error)
                           : 0;
        if (size < 0)
            return -1;
        text_add_span(output_text(output), (Span){line, (size_t)size});
        if (output_drain(output, error) < 0)
            return -1;
    }
    return output_commit(output, error);
}

int run_store_put_in_order(RunStore *store, Error *error)
{
    Output *output = output_create(store->journal.path.text, error);
    int status = output ? write_in_order(store, output, error) : -1;
    output_destroy(output);
    return status;
}

int64_t run_store_shard_count(const RunStore *store)
{
    return store->shards_seen;
}
