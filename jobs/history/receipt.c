#include "jobs/history/receipt.h"

#include <string.h>

#include "base/io/input.h"
#include "base/io/output.h"
#include "base/names.h"

enum { RECEIPT_LIMIT = 256 << 20 };

int receipt_write(const Home *home, const Runs *runs, const char *tag, Error *error)
{
    Path path;
    Text text = {0};
    cJSON *receipt = cJSON_CreateObject();
    cJSON *array = cJSON_AddArrayToObject(receipt, "runs");
    bool whole = array && json_put_real(receipt, "version", RECEIPT_VERSION);
    EACH_RUN (run, runs)
        if (whole && strcmp(run->tag, tag) == 0)
            whole = json_put(array, NULL, run_json(run, true));
    json_add_and_delete(&text, json_if_whole(receipt, whole));
    bool done =
        text_check(&text, error) == 0 && home_file(home, RECEIPTS_FOLDER, &path, error) == 0 &&
        path_make_folders(path.text, error) == 0 &&
        path_format(&path, error, "%s/" RECEIPTS_FOLDER "/%s", home->folder.text, tag) == 0 &&
        output_write_file(path.text, &text, error) == 0;
    text_free(&text);
    return done ? 0 : -1;
}

/* This leaves out a file that was still being written. */
static bool is_tag(const char *name)
{
    return !name[strspn(name, "0123456789abcdef")];
}

static void list_receipts(const Home *home, Words *paths)
{
    Path folder;
    Error none;
    if (home_file(home, RECEIPTS_FOLDER, &folder, &none) == 0 && path_exists(folder.text))
        path_list_files(folder.text, is_tag, paths, &none);
}

/* The tags of the unfinished runs. The history has no index of tags, and this spares it a search
 * for each receipt. */
static int find_open_tags(const Home *home, Names *tags, Error *error)
{
    Runs runs = {0};
    int status = store_load(home->store, RUNS_OPEN_TAGS, NULL, &runs, error);
    EACH_RUN (run, &runs)
        if (status == 0 && names_add(tags, span_of(run->tag)) == NAME_NONE)
            status = FAIL_MEMORY(error);
    runs_free(&runs);
    return status;
}

/* The history is gone, and with it whether the user was told; a repeat is taken for a new job. */
static int take_runs(const cJSON *receipt, Runs *runs, Error *error)
{
    size_t first = runs->count;
    double version = json_number(receipt, "version");
    if (version > RECEIPT_VERSION)
        return FAIL(error,
                    "format version %g is newer than the %d that this fragsim reads; upgrade it",
                    version, RECEIPT_VERSION);
    bool is_sound =
        version > 0 && runs_from_json(runs, cJSON_GetObjectItem(receipt, "runs"), error) == 0;
    for (size_t i = first; is_sound && i < runs->count; i++) {
        Run *run = &runs->items[i];
        is_sound = run->tag && run->system && run->submission && run->folder;
        run->id = COUNT_NONE;
        run->is_confirmed = true;
    }
    return is_sound ? 0 : FAIL(error, "the receipt is damaged; delete it once its job has ended");
}

static int read_if_lost(const Home *home, const char *path, Runs *runs, Error *error)
{
    Runs known = {0};
    Text text = {0};
    int status = store_load(home->store, RUNS_TAGGED, path_base(path), &known, error);
    if (status == 0 && !known.count &&
        (status = input_read_file(path, &text, RECEIPT_LIMIT, error)) == 0) {
        cJSON *receipt = cJSON_Parse(text_string(&text));
        status = take_runs(receipt, runs, error) < 0 ? FAIL_HERE(error, path, 0) : 0;
        cJSON_Delete(receipt);
    }
    text_free(&text);
    runs_free(&known);
    return status;
}

/* The receipts of which the history has no unfinished run. */
static int list_unmatched(const Home *home, Words *unmatched, Error *error)
{
    Words paths = {0};
    Names tags = {0};
    list_receipts(home, &paths);
    int status = words_check(&paths, error);
    if (status == 0 && paths.count)
        status = find_open_tags(home, &tags, error);
    for (size_t i = 0; status == 0 && i < paths.count; i++)
        if (names_find(&tags, span_of(path_base(paths.items[i]))) == NAME_NONE)
            words_add(unmatched, paths.items[i]);
    names_free(&tags);
    words_free(&paths);
    return status < 0 ? -1 : words_check(unmatched, error);
}

int receipts_read_lost(const Home *home, Runs *runs, Error *error)
{
    Words paths = {0};
    int status = list_unmatched(home, &paths, error);
    for (size_t i = 0; status == 0 && i < paths.count; i++)
        status = read_if_lost(home, paths.items[i], runs, error);
    words_free(&paths);
    return status;
}

void receipts_remove_settled(const Home *home)
{
    Words paths = {0};
    Error unused;
    if (list_unmatched(home, &paths, &unused) == 0)
        for (size_t i = 0; i < paths.count; i++)
            path_remove(paths.items[i]);
    words_free(&paths);
}
