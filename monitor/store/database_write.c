#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/os/clock.h"
#include "base/os/path.h"
#include "monitor/store/database.h"
#include "monitor/store/sqlite_file.h"

#define EXPIRY_PERIOD 60.0      /* seconds between deletions, at most */
#define EXPIRY_STEP_MS 300000   /* of samples in one, so that it does not hold sampling up */
#define JUMP_SECONDS 600.0      /* a gap between batches that the steady clock does not explain */
#define JUMP_PROBATION 86400.0  /* for which such a clock may delete nothing */
#define RESERVE_BYTES (8 << 20) /* left free on the disk, since deleting needs room in the log */

enum { PAGE_BYTES = 4096, LOG_PAGES = 256, ROOM_TRIES = 8 };

typedef struct {
    sqlite3_stmt *insert;
    int places[METRIC_LIMIT]; /* each metric's parameter there, or 0 */
} SampleTable;

typedef struct {
    Sink sink;
    SqliteFile file; /* without a connection while it cannot be opened */
    const MetricCatalog *metrics;
    SampleTable tables[SAMPLE_KINDS];
    Time keep;
    double next_expiry, clock_offset; /* by the steady clock, and the samples' clock less that */
    bool is_capped;
} Database;

/* Tags are bound by their number, after the time; metrics follow. */
static int tag_place(size_t tag)
{
    return (int)tag + 2;
}

static int add_column(Database *database, SampleKind kind, const char *name, Error *error)
{
    const char *table = sample_kind_name(kind);
    sqlite3_stmt *known = sqlite_file_prepare(
        &database->file, error, "SELECT 1 FROM pragma_table_info('%s_samples') WHERE name = %Q",
        table, name);
    if (!known)
        return -1;
    bool is_there = sqlite3_step(known) == SQLITE_ROW;
    sqlite3_finalize(known);
    return is_there ? 0
                    : sqlite_file_run(&database->file, error,
                                      "ALTER TABLE %s_samples ADD COLUMN \"%w\" REAL", table, name);
}

static int prepare_insert(Database *database, SampleKind kind, Error *error)
{
    SampleTable *table = &database->tables[kind];
    Text names = {0};
    Text places = {0};
    int place = tag_place(SAMPLE_TAGS);
    int status = 0;
    for (size_t tag = 0; tag < SAMPLE_TAGS; tag++)
        if (sample_kind_has_tag(kind, tag)) {
            text_format(&names, ",%s", sample_tag_name(tag));
            text_format(&places, ",?%d", tag_place(tag));
        }
    for (size_t i = 0; i < database->metrics->names.count && status == 0; i++)
        if (table->places[i]) {
            status = add_column(database, kind, catalog_name(database->metrics, i), error);
            text_format(&names, ",\"%s\"", catalog_name(database->metrics, i));
            text_format(&places, ",?%d", table->places[i] = place++);
        }
    if (status == 0 && text_check(&names, error) == 0 && text_check(&places, error) == 0)
        table->insert = sqlite_file_prepare(
            &database->file, error, "INSERT OR IGNORE INTO %s_samples (time%s) VALUES (?1%s)",
            sample_kind_name(kind), text_string(&names), text_string(&places));
    text_free(&names);
    text_free(&places);
    return table->insert ? 0 : -1;
}

static void forget_insert(SampleTable *table)
{
    sqlite3_finalize(table->insert);
    table->insert = NULL;
}

static int insert(Database *database, const Sample *sample, Error *error)
{
    SampleTable *table = &database->tables[sample->kind];
    for (const MetricValue *at = sample->readings; at < sample->readings + sample->count; at++)
        if (!table->places[at->metric]) {
            table->places[at->metric] = 1;
            forget_insert(table);
        }
    if (!table->insert && prepare_insert(database, sample->kind, error) < 0)
        return -1;
    sqlite3_bind_double(table->insert, 1, (double)sample->milliseconds / 1000);
    for (size_t tag = 0; tag < SAMPLE_TAGS; tag++)
        sqlite3_bind_text(table->insert, tag_place(tag), sample->tags[tag], -1, SQLITE_STATIC);
    for (const MetricValue *at = sample->readings; at < sample->readings + sample->count; at++)
        sqlite3_bind_double(table->insert, table->places[at->metric], at->value);
    int status =
        sqlite3_step(table->insert) == SQLITE_DONE ? 0 : sqlite_file_fail(&database->file, error);
    sqlite3_reset(table->insert);
    sqlite3_clear_bindings(table->insert);
    return status;
}

static int insert_batch(Database *database, const SampleBatch *batch, Error *error)
{
    int status = sqlite_file_run(&database->file, error, "BEGIN IMMEDIATE");
    for (size_t i = 0; i < batch->count && status == 0; i++)
        status = insert(database, &batch->samples[i], error);
    if (status == 0 && sqlite_file_run(&database->file, error, "COMMIT") == 0)
        return 0;
    sqlite3_exec(database->file.connection, "ROLLBACK", NULL, NULL, NULL);
    for (size_t kind = 0; kind < SAMPLE_KINDS; kind++) /* new columns have gone too */
        forget_insert(&database->tables[kind]);
    return -1;
}

/* In milliseconds; the limit of time if there is no sample. */
static int find_oldest(Database *database, int64_t *oldest, Error *error)
{
    int status = sqlite_file_number(
        &database->file,
        "SELECT ifnull(round(1000 * min(time)), 1e14) FROM (SELECT min(time) AS time FROM "
        "node_samples UNION ALL SELECT min(time) FROM process_samples UNION ALL "
        "SELECT min(time) FROM gpu_samples)",
        oldest, error);
    *oldest = MIN(*oldest, MILLISECONDS_LIMIT);
    return status;
}

static int delete_before(Database *database, int64_t milliseconds, int64_t *count, Error *error)
{
    for (size_t kind = 0; kind < SAMPLE_KINDS; kind++) {
        if (sqlite_file_run(&database->file, error,
                            "DELETE FROM %s_samples WHERE time < %lld / 1e3",
                            sample_kind_name(kind), (long long)milliseconds) < 0)
            return -1;
        *count += sqlite3_changes(database->file.connection);
    }
    return 0;
}

static int expire(Database *database, int64_t now, Error *error)
{
    double steady = clock_seconds(CLOCK_BOOTTIME);
    double keep = (double)database->keep / SECOND;
    double offset = (double)now / 1000 - steady;
    int64_t limit = now - database->keep / 1000;
    int64_t oldest = 0;
    if (offset > database->clock_offset + JUMP_SECONDS)
        database->next_expiry = steady + fmin(keep, JUMP_PROBATION);
    database->clock_offset = offset;
    if (steady < database->next_expiry)
        return 0;
    if (find_oldest(database, &oldest, error) < 0)
        return -1;
    if (limit <= oldest + EXPIRY_STEP_MS) /* else the next batch takes the next step */
        database->next_expiry = steady + fmin(keep / 10, EXPIRY_PERIOD);
    return delete_before(database, MIN(limit, oldest + EXPIRY_STEP_MS), &(int64_t){0}, error);
}

static double reserve_of(const struct statvfs *disk)
{
    return fmin(RESERVE_BYTES, (double)disk->f_blocks * (double)disk->f_frsize / 4);
}

/* On a disk that is nearly full the file stops growing, while there is still room to delete. */
static int follow_free_space(Database *database, Error *error)
{
    struct statvfs disk;
    bool is_short = statvfs(database->file.path, &disk) == 0 &&
                    (double)disk.f_bavail * (double)disk.f_frsize < reserve_of(&disk);
    if (is_short == database->is_capped)
        return 0;
    database->is_capped = is_short;
    /* SQLite takes a limit below the present size for that size. */
    return sqlite_file_run(&database->file, error, "PRAGMA max_page_count=%d",
                           is_short ? 1 : INT32_MAX);
}

static int insert_making_room(Database *database, const SampleBatch *batch, Error *error)
{
    for (int tries = 0; insert_batch(database, batch, error) < 0; tries++) {
        if (database->file.last_failure != SQLITE_FULL || tries == ROOM_TRIES)
            return -1;
        sqlite3_wal_checkpoint(database->file.connection, NULL); /* frees the log for reuse */
        int64_t oldest = 0;
        int64_t span = INT64_C(1) << 3 * tries;
        if (find_oldest(database, &oldest, error) < 0 ||
            delete_before(database, oldest + span, &database->sink.dropped, error) < 0)
            return -1;
    }
    return 0;
}

/* Those of a database that had this name may still be in use by its readers. */
static void remove_side_files(const char *path)
{
    Path side;
    Error unused;
    for (const char *const *end = (const char *[]){"wal", "shm", NULL}; *end; end++)
        if (path_format(&side, &unused, "%s-%s", path, *end) == 0)
            unlink(side.text);
}

/* SQLite would let all read it, and gives its other files this one's rights. */
static int create_privately(const char *path, Error *error)
{
    Path folder;
    struct stat about;
    if (path_beside(&folder, path, ".", error) < 0 || path_make_folders(folder.text, error) < 0)
        return -1;
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return FAIL_SYSTEM(error, path, "write");
    bool is_regular = fstat(file, &about) == 0 && S_ISREG(about.st_mode);
    if (is_regular && !about.st_size) {
        fchmod(file, S_IRUSR | S_IWUSR);
        remove_side_files(path);
    }
    close(file);
    return is_regular ? 0 : FAIL_AT(error, path, 0, "is no regular file; expected a database");
}

static void close_database(Database *database)
{
    for (size_t kind = 0; kind < SAMPLE_KINDS; kind++)
        forget_insert(&database->tables[kind]);
    sqlite_file_close(&database->file);
    database->is_capped = false;
}

/* With a log, readers do not hold the agent up, and a commit need not wait for the disk. */
static int start_log(Database *database, Error *error)
{
    struct statvfs disk;
    double pages =
        statvfs(database->file.path, &disk) == 0 ? reserve_of(&disk) / 4 / PAGE_BYTES : 0;
    return sqlite_file_run(&database->file, error,
                           "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
                           "PRAGMA cache_size=64; PRAGMA wal_autocheckpoint=%d;"
                           "PRAGMA journal_size_limit=%d",
                           pages >= 1 ? (int)fmin(pages, LOG_PAGES) : LOG_PAGES, RESERVE_BYTES);
}

static int open_database(Database *database, Error *error)
{
    const char *path = database->sink.name;
    if (create_privately(path, error) == 0 &&
        sqlite_file_open(&database->file, path, true, error) == 0 &&
        start_log(database, error) == 0)
        return 0;
    close_database(database);
    return -1;
}

/* What went on into a file that was deleted or renamed would be lost without a word. The log keeps
 * the old name, so it is emptied into the file. */
static void leave_if_moved(Database *database)
{
    sqlite3 *connection = database->file.connection;
    int has_moved = 0;
    if (connection)
        sqlite3_file_control(connection, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    if (!has_moved)
        return;
    sqlite3_wal_checkpoint_v2(connection, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    close_database(database);
}

static int write_batch(Sink *sink, const SampleBatch *batch, Error *error)
{
    Database *database = (Database *)sink;
    leave_if_moved(database);
    bool is_stored = (database->file.connection || open_database(database, error) == 0) &&
                     follow_free_space(database, error) == 0 &&
                     insert_making_room(database, batch, error) == 0;
    sink->lost += is_stored ? 0 : (int64_t)batch->count;
    sink->is_failing = !is_stored || expire(database, batch->milliseconds, error) < 0;
    return sink->is_failing ? -1 : 0;
}

static void destroy(Sink *sink)
{
    Database *database = (Database *)sink;
    leave_if_moved(database);
    if (database->file.connection) /* without a log, it can be read where nothing can be written */
        sqlite3_exec(database->file.connection, "PRAGMA journal_mode=DELETE", NULL, NULL, NULL);
    close_database(database);
    free(database);
}

/* A long reading ends and a disk is cleared, and meanwhile the other stores should be served. */
static bool may_pass(int failure)
{
    return failure == SQLITE_BUSY || failure == SQLITE_FULL || failure == SQLITE_IOERR;
}

Sink *database_sink_create(const char *path, const MetricCatalog *metrics, Time keep, Error *error)
{
    static const SinkKind kind = {write_batch, NULL, destroy};
    Database *database = calloc(1, sizeof *database);
    if (!database) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    database->sink = (Sink){.kind = &kind, .name = path};
    database->metrics = metrics;
    database->keep = keep;
    database->clock_offset = INFINITY;
    if (open_database(database, error) == 0 || may_pass(database->file.last_failure))
        return &database->sink;
    destroy(&database->sink);
    return NULL;
}
