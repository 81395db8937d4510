#include "jobs/desk.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

#include "jobs/everyone.h"
#include "jobs/incoming.h"
#include "jobs/receipt.h"
#include "jobs/results.h"
#include "jobs/script.h"
#include "jobs/submit.h"
#include "jobs/track.h"
#include "jobs/tree.h"

typedef struct {
    const cJSON *request;
    cJSON *answer;
    ClassFile file;
    Home home;
    Plan plan;
    Runs runs;             /* for the answer */
    Path incoming;         /* the request's staged inputs, of which nothing outlasts it; or "" */
    bool is_history_whole; /* it has every run that a receipt has */
} Desk;

static const char *text_or_null(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

static int64_t whole_number(const cJSON *object, const char *key)
{
    double number = json_number(object, key);
    return fabs(number) <= (double)TIME_LIMIT ? (int64_t)number : 0;
}

static int put(Desk *desk, const char *key, cJSON *value, Error *error)
{
    return json_put(desk->answer, key, value) ? 0 : FAIL_MEMORY(error);
}

static int64_t sum_of_order(const Desk *desk)
{
    Text text = {0};
    json_add_line(&text, cJSON_GetObjectItem(desk->request, "order"));
    uLong sum = crc32_z(0, (const Bytef *)text_string(&text), text.size);
    text_free(&text);
    return (int64_t)sum;
}

static int make_plan(Desk *desk, bool is_dry, Error *error)
{
    const cJSON *order = cJSON_GetObjectItem(desk->request, "order");
    int64_t earlier = desk->home.store ? store_count(desk->home.store, error) : 0;
    desk->plan = (Plan){
        &desk->file, .home = &desk->home,
        .order = {json_text(order, "class"), text_or_null(order, "table"),
                  text_or_null(order, "partition"), text_or_null(order, "account"),
                  text_or_null(order, "fragment"), whole_number(order, "microseconds"),
                  cJSON_IsTrue(cJSON_GetObjectItem(order, "is_fresh")), is_dry,
                  cJSON_GetObjectItem(order, "runs"), cJSON_GetObjectItem(desk->request, "shared"),
                  cJSON_GetObjectItem(desk->request, "profiles")}};
    return earlier < 0 ? -1 : plan_make(&desk->plan, earlier + 1, error);
}

static int add_scripts(Desk *desk, Text *scripts, Error *error)
{
    if (script_form_arrays(&desk->plan, error) < 0)
        return -1;
    EACH_RUN (run, &desk->plan.runs)
        if (results_check(&desk->file, desk->plan.class, run, error) < 0 ||
            (!run->position && script_add(scripts, &desk->plan, run, error) < 0))
            return -1;
    return 0;
}

static int answer_script(Desk *desk, Error *error)
{
    Text scripts = {0};
    int status = make_plan(desk, true, error) < 0 ? -1 : add_scripts(desk, &scripts, error);
    return put(desk, "script", json_from_text(&scripts, false), error) < 0 ? -1 : status;
}

static int recover_lost(Desk *desk, Error *error)
{
    desk->is_history_whole = track_lost(&desk->home, error) == 0;
    return desk->is_history_whole ? 0 : -1;
}

/* No name is given out unless the history is known to be whole. */
static int open_home(Desk *desk, Error *error)
{
    return home_open(&desk->home, error) < 0 ? -1 : recover_lost(desk, error);
}

static int visit_home(Desk *desk, Error *error)
{
    if (home_visit(&desk->home, error) < 0)
        return -1;
    if (desk->home.lock && recover_lost(desk, error) < 0)
        text_format(&desk->plan.warnings, "the history may lack unfinished jobs: %s\n",
                    error->text);
    return 0;
}

static int offer_incoming(Desk *desk, Error *error)
{
    Path folder;
    int64_t last_id = store_count(desk->home.store, error);
    if (last_id < 0 || incoming_reserve(&desk->home, &folder, error) < 0)
        return -1;
    return cJSON_AddStringToObject(desk->answer, "incoming", folder.text) &&
                   json_put_real(desk->answer, "last_id", (double)last_id)
               ? 0
               : FAIL_MEMORY(error);
}

/* The folder is removed with the request, which is all that `discard` asks for. */
static int take_incoming(Desk *desk, Error *error)
{
    const char *path = text_or_null(desk->request, "incoming");
    return path ? incoming_find(&desk->home, path, &desk->incoming, error) : 0;
}

/* Whatever can be refused is refused before a file travels or a folder is made. */
static int answer_prepare(Desk *desk, Error *error)
{
    Earlier earlier = {0};
    Text scripts = {0};
    bool done = make_plan(desk, false, error) == 0 && add_scripts(desk, &scripts, error) == 0 &&
                open_home(desk, error) == 0 &&
                submit_check(&desk->plan, sum_of_order(desk), &earlier, error) == 0;
    runs_free(&earlier.last);
    text_free(&scripts);
    text_clear(&desk->plan.warnings);
    if (!done)
        return -1;
    const char *include = desk->plan.class->include;
    bool whole =
        cJSON_AddStringToObject(desk->answer, "folder", desk->home.folder.text) &&
        (!include || cJSON_AddStringToObject(desk->answer, "include", include)) &&
        cJSON_AddBoolToObject(desk->answer, "is_busy", earlier.is_busy) &&
        json_put_real(desk->answer, "inputs", earlier.is_repeat ? (double)earlier.inputs : NAN);
    return whole ? offer_incoming(desk, error) : FAIL_MEMORY(error);
}

static int answer_submit(Desk *desk, Error *error)
{
    if (take_incoming(desk, error) < 0 || open_home(desk, error) < 0 ||
        make_plan(desk, false, error) < 0)
        return -1;
    Delivery delivery = {sum_of_order(desk), whole_number(desk->request, "inputs"),
                         *desk->incoming.text ? desk->incoming.text : NULL,
                         isnan(json_number(desk->request, "last_id"))
                             ? INT64_MAX
                             : whole_number(desk->request, "last_id")};
    return submit_runs(&desk->plan, delivery, &desk->runs, error);
}

/* A job's name comes before a table's, unless the table is the later. */
static int load_named(Desk *desk, const char *name, Error *error)
{
    Runs *runs = &desk->runs;
    if (desk->home.store && (store_load(desk->home.store, RUNS_OF_TABLE, name, runs, error) < 0))
        return -1;
    size_t in_table = runs->count;
    if (desk->home.store && store_load(desk->home.store, RUNS_NAMED, name, runs, error) < 0)
        return -1;
    if (in_table && runs->count > in_table &&
        runs->items[in_table].id > runs->items[in_table - 1].id) {
        runs->items[0] = runs->items[in_table];
        runs->count = 1;
    } else if (in_table) {
        runs->count = in_table;
    }
    return 0;
}

/* A user with no history has no jobs, and gets no folder for asking. */
static int load_runs(Desk *desk, Error *error)
{
    const char *name = text_or_null(desk->request, "name");
    const char *submission = text_or_null(desk->request, "submission");
    if (visit_home(desk, error) < 0)
        return -1;
    if (name)
        return load_named(desk, name, error);
    return desk->home.store
               ? store_load(desk->home.store, submission ? RUNS_SUBMITTED : RUNS_RECENT, submission,
                            &desk->runs, error)
               : 0;
}

/* A user whose disk is full needs most of all to see, fetch and cancel jobs. */
static int track(Desk *desk, Error *error)
{
    int status = track_runs(&desk->home, &desk->runs, error);
    if (status != TRACK_UNSAVED)
        return status;
    if (!strstr(text_string(&desk->plan.warnings), error->text))
        text_format(&desk->plan.warnings, "%s; a later command will bring it up to date\n",
                    error->text);
    return 0;
}

static int answer_status(Desk *desk, Error *error)
{
    const char *name = text_or_null(desk->request, "name");
    if (load_runs(desk, error) < 0 || track(desk, error) < 0)
        return -1;
    if (!name || desk->runs.count)
        return 0;
    return FAIL(error, "%s has no job or table '%s'; 'fragsim job status' lists the last ones",
                desk->home.user, span_excerpt(span_of(name)).text);
}

static int save_confirmed(Desk *desk, Error *error)
{
    EACH_RUN (run, &desk->runs)
        run->is_confirmed = true;
    return store_save(desk->home.store, desk->runs.items, desk->runs.count, error);
}

static int answer_confirm(Desk *desk, Error *error)
{
    int status = load_runs(desk, error) < 0 ? -1 : save_confirmed(desk, error);
    desk->runs.count = 0;
    return status;
}

/* A job may end on its own meanwhile, and then the command's failure means nothing. */
static int answer_cancel(Desk *desk, Error *error)
{
    Words ids = {0};
    Error refusal;
    const BatchSystem *system = NULL;
    if (answer_status(desk, error) < 0)
        return -1;
    EACH_RUN (run, &desk->runs)
        if (!run_has_ended(run) && run->job_id && (system = run_system(run))) {
            run->is_cancelled = true;
            words_add(&ids, run->job_id);
        }
    if (!system)
        text_add(&desk->plan.warnings, "there was nothing left to cancel\n");
    /* If this fails, the batch system or the script's record still tells how they ended. */
    save_confirmed(desk, error);
    bool was_refused = system && batch_cancel(system, &ids, &refusal) < 0;
    words_free(&ids);
    if (track(desk, error) < 0)
        return -1;
    return was_refused && runs_count_unfinished(&desk->runs) ? FAIL(error, "%s", refusal.text) : 0;
}

static int answer_results(Desk *desk, Error *error)
{
    cJSON *files = cJSON_CreateArray();
    if (put(desk, "files", files, error) < 0 || answer_status(desk, error) < 0)
        return -1;
    EACH_RUN (run, &desk->runs)
        if (results_list(files, &desk->file, run, error) < 0)
            return -1;
    return put(desk, "folder", cJSON_CreateString(desk->home.folder.text), error);
}

static int answer_history(Desk *desk, Error *error)
{
    Error unanswered;
    if (visit_home(desk, error) < 0)
        return -1;
    if (desk->home.store && track_unfinished(&desk->home, &unanswered) != 0)
        text_format(&desk->plan.warnings, "unfinished jobs are shown as they were last seen: %s\n",
                    unanswered.text);
    if (everyone_load(&desk->home, &desk->runs, &desk->plan.warnings, error) < 0)
        return -1;
    return put(desk, "root", cJSON_CreateString(desk->home.root.text), error);
}

static int read_classes(Desk *desk, Error *error)
{
    const char *path = json_text(desk->request, "classes");
    const char *sent = text_or_null(desk->request, "classes_text");
    Text text = {0};
    int status = sent ? 0 : input_read_file(path, &text, CLASS_FILE_LIMIT, error);
    if (status < 0 && !path_exists(path))
        error_append(error, "; name the class file with --classes or FRAGSIM_CLASSES");
    if (status == 0)
        status = class_file_parse(&desk->file, input_name(path),
                                  sent ? span_of(sent) : text_span(&text), error);
    text_free(&text);
    return status < 0 ? -1 : home_locate(&desk->home, &desk->file, error);
}

static int serve(Desk *desk, Error *error)
{
    static const struct {
        const char *verb;
        int (*answer)(Desk *desk, Error *error);
    } verbs[] = {
        {"script", answer_script},   {"prepare", answer_prepare}, {"submit", answer_submit},
        {"confirm", answer_confirm}, {"status", answer_status},   {"cancel", answer_cancel},
        {"results", answer_results}, {"history", answer_history}, {"discard", take_incoming}};
    int64_t version = whole_number(desk->request, "version");
    if (version > DESK_VERSION)
        return FAIL(error,
                    "the request's format version %lld is newer than the %d that the cluster's "
                    "fragsim reads; upgrade it",
                    (long long)version, DESK_VERSION);
    for (size_t i = 0; version > 0 && i < COUNT_OF(verbs); i++)
        if (strcmp(json_text(desk->request, "verb"), verbs[i].verb) == 0)
            return read_classes(desk, error) < 0 || verbs[i].answer(desk, error) < 0
                       ? -1
                       : put(desk, "runs", runs_json(&desk->runs, true), error);
    return FAIL(error, "expected a request from 'fragsim job --host'");
}

void desk_answer(const char *request, Text *answer)
{
    cJSON *parsed = cJSON_Parse(request);
    Desk desk = {parsed, .answer = cJSON_CreateObject()};
    Error error;
    bool whole = (serve(&desk, &error) == 0 || json_put_text(desk.answer, "error", error.text)) &&
                 json_put_real(desk.answer, "version", DESK_VERSION) &&
                 cJSON_AddStringToObject(desk.answer, "warnings", text_string(&desk.plan.warnings));
    text_add(answer, ANSWER_MARK);
    json_add_line(answer, desk.answer);
    answer->failed |= !whole;
    runs_free(&desk.runs);
    plan_free(&desk.plan);
    if (desk.is_history_whole)
        receipts_remove_settled(&desk.home);
    home_close(&desk.home);
    if (*desk.incoming.text)
        tree_remove(desk.incoming.text);
    class_file_free(&desk.file);
    cJSON_Delete(desk.answer);
    cJSON_Delete(parsed);
}
