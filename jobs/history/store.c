#include "jobs/history/store.h"

#include <math.h>
#include <sqlite3.h>
#include <stdlib.h>

#include "base/os/path.h"

#define UNFINISHED "state IN ('" STATE_SUBMITTING "', '" STATE_PENDING "', '" STATE_RUNNING "')"

#define LATE_COLUMN "is_exclusive" /* which the first release's tables lack */

enum { PATIENCE_MS = 30000 };

struct Store {
    sqlite3 *db;
    Path path;
    bool is_empty; /* it has no table yet */
};

static const Field *const tables[] = {run_fields, run_inner_fields};

static int fail(const Store *store, Error *error)
{
    return FAIL_AT(error, store->path.text, 0, "cannot use the history: %s",
                   sqlite3_errmsg(store->db));
}

static int execute(Store *store, const char *sql, Error *error)
{
    return sqlite3_exec(store->db, sql, NULL, NULL, NULL) == SQLITE_OK ? 0 : fail(store, error);
}

/* It frees the text. */
static sqlite3_stmt *prepare(Store *store, Text *sql, Error *error)
{
    sqlite3_stmt *statement = NULL;
    if (text_check(sql, error) == 0 &&
        sqlite3_prepare_v2(store->db, text_string(sql), -1, &statement, NULL) != SQLITE_OK)
        fail(store, error);
    text_free(sql);
    return statement;
}

static int64_t ask_number(Store *store, const char *question, Error *error)
{
    Text sql = {0};
    text_add(&sql, question);
    sqlite3_stmt *statement = prepare(store, &sql, error);
    if (!statement)
        return -1;
    int64_t number = sqlite3_step(statement) == SQLITE_ROW
                         ? MAX(sqlite3_column_int64(statement, 0), 0)
                         : fail(store, error);
    sqlite3_finalize(statement);
    return number;
}

static const char *type_of(const Field *field)
{
    if (field->offset == offsetof(Run, id))
        return " INTEGER PRIMARY KEY";
    if (field->kind == FIELD_TEXT)
        return " TEXT";
    return field->kind == FIELD_COUNT ? " INTEGER" : " REAL";
}

/* 1, 0 or -1. */
static int64_t has_late_column(Store *store, Error *error)
{
    return ask_number(
        store, "SELECT count(*) FROM pragma_table_info('runs') WHERE name = '" LATE_COLUMN "'",
        error);
}

typedef enum { AS_NAMES, AS_EARLY_NAMES, AS_DEFINITIONS, AS_PLACES } Listing;

static void add_columns(Text *sql, Listing listing)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Field *field = tables[i]; field->key; field++) {
            text_add(sql, field == tables[0] ? "" : ", ");
            if (listing == AS_PLACES)
                text_add_char(sql, '?');
            else if (listing == AS_EARLY_NAMES && span_is(span_of(field->key), LATE_COLUMN))
                text_add(sql, "NULL");
            else
                text_format(sql, "[%s]%s", field->key,
                            listing == AS_DEFINITIONS ? type_of(field) : "");
        }
}

static int create(Store *store, Error *error)
{
    Text sql = {0};
    text_add(&sql, "BEGIN; CREATE TABLE runs (");
    add_columns(&sql, AS_DEFINITIONS);
    text_format(&sql,
                "); CREATE INDEX by_name ON runs (name); CREATE INDEX by_state ON runs (state);"
                "CREATE INDEX by_table ON runs ([table]);"
                "CREATE INDEX by_submission ON runs (submission);"
                "PRAGMA user_version = %d; COMMIT",
                STORE_VERSION);
    int status = text_check(&sql, error) < 0 ? -1 : execute(store, text_string(&sql), error);
    text_free(&sql);
    return status;
}

/* It keeps SQLite's default journal: the write-ahead log does not work on network file systems. */
static int open_file(Store *store, bool writes, Error *error)
{
    int flags = writes ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    if (sqlite3_open_v2(store->path.text, &store->db, flags, NULL) != SQLITE_OK)
        return fail(store, error);
    sqlite3_busy_timeout(store->db, PATIENCE_MS);
    /* Other users' files are read too. */
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    int64_t version = ask_number(store, "PRAGMA user_version", error);
    if (version > STORE_VERSION)
        return FAIL_AT(
            error, store->path.text, 0,
            "format version %lld is newer than the %d that this fragsim reads; upgrade it",
            (long long)version, STORE_VERSION);
    store->is_empty = !version && !writes;
    if (version < 0)
        return -1;
    return !version && writes ? create(store, error) : 0;
}

Store *store_open(const char *path, bool writes, Error *error)
{
    Store *store = calloc(1, sizeof *store);
    if (!store)
        (void)FAIL_MEMORY(error);
    else if (path_format(&store->path, error, "%s", path) == 0 &&
             open_file(store, writes, error) == 0)
        return store;
    store_close(store);
    return NULL;
}

void store_close(Store *store)
{
    if (store)
        sqlite3_close(store->db);
    free(store);
}

/* An id is above all that the table holds, so a run that comes later has a higher one than this. */
int64_t store_count(Store *store, Error *error)
{
    return ask_number(store, "SELECT max(id) FROM runs", error);
}

static void read_column(sqlite3_stmt *row, int column, const Field *field, Run *run, Runs *runs)
{
    void *member = run_member(run, field);
    if (sqlite3_column_type(row, column) == SQLITE_NULL)
        return;
    double number = sqlite3_column_double(row, column);
    const unsigned char *text = field->kind == FIELD_TEXT ? sqlite3_column_text(row, column) : NULL;
    if (text)
        *(const char **)member = runs_keep(runs, span_of((const char *)text));
    else if (field->kind == FIELD_COUNT)
        *(int64_t *)member = sqlite3_column_int64(row, column);
    else if (field->kind == FIELD_REAL)
        *(double *)member = number;
    else if (field->kind == FIELD_TIME && fabs(number) * SECOND <= (double)TIME_LIMIT)
        *(Time *)member = llround(number * SECOND);
}

static int read_rows(Store *store, sqlite3_stmt *rows, Runs *runs, Error *error)
{
    int code;
    while ((code = sqlite3_step(rows)) == SQLITE_ROW) {
        Run *run = runs_add(runs);
        int column = 0;
        if (!run)
            return FAIL_MEMORY(error);
        for (size_t i = 0; i < COUNT_OF(tables); i++)
            for (const Field *field = tables[i]; field->key; field++)
                read_column(rows, column++, field, run, runs);
        if (!run->name || !run->class || !run->user || !run->state || !run->tag || !run->system ||
            !run->submission || !run->folder)
            return FAIL_AT(error, store->path.text, 0, "the row with id %lld is damaged; delete it",
                           (long long)run->id);
    }
    return code == SQLITE_DONE ? runs_check(runs, error) : fail(store, error);
}

int store_load(Store *store, RunChoice choice, const char *key, Runs *runs, Error *error)
{
    static const char *const conditions[] = {
        [RUNS_ALL] = "1",
        [RUNS_UNFINISHED] = (UNFINISHED),
        [RUNS_OPEN_TAGS] = ("id IN (SELECT min(id) FROM runs WHERE " UNFINISHED " GROUP BY tag)"),
        [RUNS_RECENT] = ("(" UNFINISHED " OR id IN (SELECT id FROM runs ORDER BY id DESC LIMIT 20))"
                         " AND id = (SELECT max(id) FROM runs AS other WHERE name = runs.name)"),
        [RUNS_NAMED] = "id = (SELECT max(id) FROM runs WHERE name = ?)",
        [RUNS_OF_TABLE] =
            "submission = (SELECT submission FROM runs WHERE [table] = ? ORDER BY id DESC LIMIT 1)",
        [RUNS_SUBMITTED] = "submission = ?",
        [RUNS_TAGGED] = "tag = ?"};
    Text sql = {0};
    if (store->is_empty)
        return 0;
    int64_t is_current = has_late_column(store, error);
    if (is_current < 0)
        return -1;
    text_add(&sql, "SELECT ");
    add_columns(&sql, is_current ? AS_NAMES : AS_EARLY_NAMES);
    text_format(&sql, " FROM runs WHERE %s ORDER BY %s", conditions[choice], key ? "[row]" : "id");
    sqlite3_stmt *rows = prepare(store, &sql, error);
    if (!rows)
        return -1;
    if (key)
        sqlite3_bind_text(rows, 1, key, -1, SQLITE_STATIC);
    int status = read_rows(store, rows, runs, error);
    sqlite3_finalize(rows);
    return status;
}

static void bind(sqlite3_stmt *statement, int place, const Field *field, Run *run)
{
    const void *member = run_member(run, field);
    if (field->kind == FIELD_TEXT)
        sqlite3_bind_text(statement, place, *(const char *const *)member, -1, SQLITE_STATIC);
    else if (field->kind == FIELD_REAL) /* SQLite stores NAN as NULL */
        sqlite3_bind_double(statement, place, *(const double *)member);
    else if (*(const int64_t *)member == TIME_NONE)
        sqlite3_bind_null(statement, place);
    else if (field->kind == FIELD_TIME)
        sqlite3_bind_double(statement, place, (double)*(const Time *)member / SECOND);
    else
        sqlite3_bind_int64(statement, place, *(const int64_t *)member);
}

static int write_rows(Store *store, sqlite3_stmt *statement, Run *runs, size_t count, Error *error)
{
    for (Run *run = runs; run < runs + count; run++) {
        int place = 0;
        for (size_t i = 0; i < COUNT_OF(tables); i++)
            for (const Field *field = tables[i]; field->key; field++)
                bind(statement, ++place, field, run);
        if (sqlite3_step(statement) != SQLITE_DONE)
            return fail(store, error);
        run->id = sqlite3_last_insert_rowid(store->db);
        sqlite3_reset(statement);
    }
    return execute(store, "DELETE FROM runs WHERE state IS NULL; COMMIT", error);
}

static sqlite3_stmt *prepare_insertion(Store *store, Error *error)
{
    Text sql = {0};
    int64_t is_current = has_late_column(store, error);
    if (is_current < 0 ||
        (!is_current &&
         execute(store, "ALTER TABLE runs ADD COLUMN " LATE_COLUMN " INTEGER", error) < 0))
        return NULL;
    text_add(&sql, "INSERT OR REPLACE INTO runs (");
    add_columns(&sql, AS_NAMES);
    text_add(&sql, ") VALUES (");
    add_columns(&sql, AS_PLACES);
    text_add_char(&sql, ')');
    return prepare(store, &sql, error);
}

int store_save(Store *store, Run *runs, size_t count, Error *error)
{
    if (!count)
        return 0;
    sqlite3_stmt *statement =
        execute(store, "BEGIN IMMEDIATE", error) < 0 ? NULL : prepare_insertion(store, error);
    int status = statement ? write_rows(store, statement, runs, count, error) : -1;
    sqlite3_finalize(statement);
    if (status < 0)
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    return status;
}
