#include "jobs/server/server.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

#include "jobs/history/everyone.h"
#include "jobs/history/receipt.h"
#include "jobs/script/script.h"
#include "jobs/server/home_open.h"
#include "jobs/server/incoming.h"
#include "jobs/server/results.h"
#include "jobs/server/submit.h"
#include "jobs/server/track.h"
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
} Server;

static const char *text_or_null(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

static int64_t whole_number(const cJSON *object, const char *key)
{
    double number = json_number(object, key);
    return fabs(number) <= (double)TIME_LIMIT ? (int64_t)number : 0;
}

static int put(Server *server, const char *key, cJSON *value, Error *error)
{
    return json_put(server->answer, key, value) ? 0 : FAIL_MEMORY(error);
}

/* The history keeps this sum, by which a command is known if it comes again. It is over the JSON as
 * it was sent, so a client must give the same submission the same keys, in the same order. */
static int64_t sum_of_submission(const Server *server)
{
    Text text = {0};
    json_add_line(&text, cJSON_GetObjectItem(server->request, "order"));
    uLong sum = crc32_z(0, (const Bytef *)text_string(&text), text.size);
    text_free(&text);
    return (int64_t)sum;
}

/* Of what decides a run's result. A result with another sum is that of another program. */
static int64_t sum_of_commands(const JobClass *class)
{
    const char *texts[] = {class->stage_in, class->command,     class->stage_out,
                           class->include,  class->result.file, class->result.value};
    uLong sum = 0;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const char *text = texts[i] ? texts[i] : "";
        sum = crc32_z(sum, (const Bytef *)text, strlen(text) + 1);
    }
    return (int64_t)sum;
}

static int make_plan(Server *server, bool is_dry, Error *error)
{
    const cJSON *submission = cJSON_GetObjectItem(server->request, "order");
    int64_t earlier = server->home.store ? store_count(server->home.store, error) : 0;
    server->plan = (Plan){
        &server->file, .home = &server->home,
        .submission = {
            json_text(submission, "class"), text_or_null(submission, "table"),
            text_or_null(submission, "partition"), text_or_null(submission, "account"),
            text_or_null(submission, "fragment"), whole_number(submission, "microseconds"),
            cJSON_IsTrue(cJSON_GetObjectItem(submission, "is_fresh")), is_dry,
            cJSON_GetObjectItem(submission, "runs"), cJSON_GetObjectItem(server->request, "shared"),
            cJSON_GetObjectItem(server->request, "profiles")}};
    return earlier < 0 ? -1 : plan_make(&server->plan, earlier + 1, error);
}

static int add_scripts(Server *server, Text *scripts, Error *error)
{
    bool uses_parameters = cJSON_IsTrue(cJSON_GetObjectItem(server->request, "uses_parameters"));
    if ((uses_parameters && plan_check_parameters(&server->plan, error) < 0) ||
        script_form_arrays(&server->plan, error) < 0)
        return -1;
    EACH_RUN (run, &server->plan.runs)
        if (results_check(&server->file, server->plan.class, run, error) < 0 ||
            (!run->position && script_add(scripts, &server->plan, run, error) < 0))
            return -1;
    return 0;
}

static int answer_script(Server *server, Error *error)
{
    Text scripts = {0};
    int status = make_plan(server, true, error) < 0 ? -1 : add_scripts(server, &scripts, error);
    return put(server, "script", json_from_text(&scripts, false), error) < 0 ? -1 : status;
}

static int recover_lost(Server *server, Error *error)
{
    server->is_history_whole = track_lost(&server->home, error) == 0;
    return server->is_history_whole ? 0 : -1;
}

/* No name is given out unless the history is known to be whole. */
static int open_home(Server *server, Error *error)
{
    return home_open(&server->home, error) < 0 ? -1 : recover_lost(server, error);
}

static int visit_home(Server *server, Error *error)
{
    if (home_visit(&server->home, error) < 0)
        return -1;
    if (server->home.lock && recover_lost(server, error) < 0)
        text_format(&server->plan.warnings, "the history may lack unfinished jobs: %s\n",
                    error->text);
    return 0;
}

static int offer_incoming(Server *server, Error *error)
{
    Path folder;
    int64_t last_id = store_count(server->home.store, error);
    if (last_id < 0 || incoming_reserve(&server->home, &folder, error) < 0)
        return -1;
    return cJSON_AddStringToObject(server->answer, "incoming", folder.text) &&
                   json_put_real(server->answer, "last_id", (double)last_id)
               ? 0
               : FAIL_MEMORY(error);
}

/* The folder is removed with the request, which is all that `discard` asks for. */
static int take_incoming(Server *server, Error *error)
{
    const char *path = text_or_null(server->request, "incoming");
    return path ? incoming_find(&server->home, path, &server->incoming, error) : 0;
}

/* Whatever can be refused is refused before a file travels or a folder is made. The lock ends with
 * this request, so `submit` checks it all again. */
static int answer_prepare(Server *server, Error *error)
{
    Earlier earlier = {0};
    Text scripts = {0};
    bool done = make_plan(server, false, error) == 0 && add_scripts(server, &scripts, error) == 0 &&
                open_home(server, error) == 0 &&
                submit_check(&server->plan, sum_of_submission(server), &earlier, error) == 0;
    runs_free(&earlier.last);
    text_free(&scripts);
    text_clear(&server->plan.warnings);
    if (!done)
        return -1;
    const char *include = server->plan.class->include;
    bool whole =
        cJSON_AddStringToObject(server->answer, "folder", server->home.folder.text) &&
        (!include || cJSON_AddStringToObject(server->answer, "include", include)) &&
        json_put_real(server->answer, "commands", (double)sum_of_commands(server->plan.class)) &&
        cJSON_AddBoolToObject(server->answer, "is_busy", earlier.is_busy) &&
        json_put_real(server->answer, "inputs", earlier.is_repeat ? (double)earlier.inputs : NAN);
    return whole ? offer_incoming(server, error) : FAIL_MEMORY(error);
}

static int answer_submit(Server *server, Error *error)
{
    if (take_incoming(server, error) < 0 || open_home(server, error) < 0 ||
        make_plan(server, false, error) < 0)
        return -1;
    Delivery delivery = {sum_of_submission(server), whole_number(server->request, "inputs"),
                         *server->incoming.text ? server->incoming.text : NULL,
                         isnan(json_number(server->request, "last_id"))
                             ? INT64_MAX
                             : whole_number(server->request, "last_id")};
    return submit_runs(&server->plan, delivery, &server->runs, error);
}

/* A job's name comes before a table's, unless the table is the later. */
static int load_named(Server *server, const char *name, Error *error)
{
    Runs *runs = &server->runs;
    if (server->home.store &&
        (store_load(server->home.store, RUNS_OF_TABLE, name, runs, error) < 0))
        return -1;
    size_t in_table = runs->count;
    if (server->home.store && store_load(server->home.store, RUNS_NAMED, name, runs, error) < 0)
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
static int load_runs(Server *server, Error *error)
{
    const char *name = text_or_null(server->request, "name");
    const char *submission = text_or_null(server->request, "submission");
    if (visit_home(server, error) < 0)
        return -1;
    if (name)
        return load_named(server, name, error);
    return server->home.store
               ? store_load(server->home.store, submission ? RUNS_SUBMITTED : RUNS_RECENT,
                            submission, &server->runs, error)
               : 0;
}

/* A user whose disk is full needs most of all to see, fetch and cancel jobs. */
static int track(Server *server, Error *error)
{
    int status = track_runs(&server->home, &server->runs, error);
    if (status != TRACK_UNSAVED)
        return status;
    if (!strstr(text_string(&server->plan.warnings), error->text))
        text_format(&server->plan.warnings, "%s; a later command will bring it up to date\n",
                    error->text);
    return 0;
}

static int answer_status(Server *server, Error *error)
{
    const char *name = text_or_null(server->request, "name");
    if (load_runs(server, error) < 0 || track(server, error) < 0)
        return -1;
    if (!name || server->runs.count)
        return 0;
    return FAIL(error, "%s has no job or table '%s'; 'fragsim job status' lists the last ones",
                server->home.user, span_excerpt(span_of(name)).text);
}

static int save_confirmed(Server *server, Error *error)
{
    EACH_RUN (run, &server->runs)
        run->is_confirmed = true;
    return store_save(server->home.store, server->runs.items, server->runs.count, error);
}

static int answer_confirm(Server *server, Error *error)
{
    int status = load_runs(server, error) < 0 ? -1 : save_confirmed(server, error);
    server->runs.count = 0;
    return status;
}

/* A job may end on its own meanwhile, and then the command's failure means nothing. */
static int answer_cancel(Server *server, Error *error)
{
    Words ids = {0};
    Error refusal;
    const BatchSystem *system = NULL;
    if (answer_status(server, error) < 0)
        return -1;
    EACH_RUN (run, &server->runs)
        if (!run_has_ended(run) && run->job_id && (system = run_system(run))) {
            run->is_cancelled = true;
            words_add(&ids, run->job_id);
        }
    if (!system)
        text_add(&server->plan.warnings, "there was nothing left to cancel\n");
    /* If this fails, the batch system or the script's record still tells how they ended. */
    save_confirmed(server, error);
    bool was_refused = system && batch_cancel(system, &ids, &refusal) < 0;
    words_free(&ids);
    if (track(server, error) < 0)
        return -1;
    return was_refused && runs_count_unfinished(&server->runs) ? FAIL(error, "%s", refusal.text)
                                                               : 0;
}

static int answer_results(Server *server, Error *error)
{
    cJSON *files = cJSON_CreateArray();
    if (put(server, "files", files, error) < 0 || answer_status(server, error) < 0)
        return -1;
    EACH_RUN (run, &server->runs)
        if (results_list(files, &server->file, run, error) < 0)
            return -1;
    return put(server, "folder", cJSON_CreateString(server->home.folder.text), error);
}

static int answer_history(Server *server, Error *error)
{
    Error unanswered;
    if (visit_home(server, error) < 0)
        return -1;
    if (server->home.store && track_unfinished(&server->home, &unanswered) != 0)
        text_format(&server->plan.warnings,
                    "unfinished jobs are shown as they were last seen: %s\n", unanswered.text);
    if (everyone_load(&server->home, &server->runs, &server->plan.warnings, error) < 0)
        return -1;
    return put(server, "root", cJSON_CreateString(server->home.root.text), error);
}

static int read_classes(Server *server, Error *error)
{
    const char *path = json_text(server->request, "classes");
    const char *sent = text_or_null(server->request, "classes_text");
    Text text = {0};
    int status = sent ? 0 : input_read_file(path, &text, CLASS_FILE_LIMIT, error);
    if (status < 0 && !path_exists(path))
        error_append(error, "; name the class file with --classes or FRAGSIM_CLASSES");
    if (status == 0)
        status = class_file_parse(&server->file, input_name(path),
                                  sent ? span_of(sent) : text_span(&text), error);
    text_free(&text);
    return status < 0 ? -1 : home_locate(&server->home, &server->file, error);
}

static int serve(Server *server, Error *error)
{
    static const struct {
        const char *verb;
        int (*answer)(Server *server, Error *error);
    } verbs[] = {
        {"script", answer_script},   {"prepare", answer_prepare}, {"submit", answer_submit},
        {"confirm", answer_confirm}, {"status", answer_status},   {"cancel", answer_cancel},
        {"results", answer_results}, {"history", answer_history}, {"discard", take_incoming}};
    int64_t version = whole_number(server->request, "version");
    if (version > PROTOCOL_VERSION)
        return FAIL(error,
                    "the request's format version %lld is newer than the %d that the cluster's "
                    "fragsim reads; upgrade it",
                    (long long)version, PROTOCOL_VERSION);
    for (size_t i = 0; version > 0 && i < COUNT_OF(verbs); i++)
        if (strcmp(json_text(server->request, "verb"), verbs[i].verb) == 0)
            return read_classes(server, error) < 0 || verbs[i].answer(server, error) < 0
                       ? -1
                       : put(server, "runs", runs_json(&server->runs, true), error);
    return FAIL(error, "expected a request from 'fragsim job --host'");
}

void server_answer(const char *request, Text *answer)
{
    cJSON *parsed = cJSON_Parse(request);
    Server server = {parsed, .answer = cJSON_CreateObject()};
    Error error;
    bool whole =
        (serve(&server, &error) == 0 || json_put_text(server.answer, "error", error.text)) &&
        json_put_real(server.answer, "version", PROTOCOL_VERSION) &&
        cJSON_AddStringToObject(server.answer, "warnings", text_string(&server.plan.warnings));
    text_add(answer, ANSWER_MARK);
    json_add_line(answer, server.answer);
    answer->failed |= !whole;
    runs_free(&server.runs);
    plan_free(&server.plan);
    /* Still under the lock, so no submission is between its row and its receipt. */
    if (server.is_history_whole)
        receipts_remove_settled(&server.home);
    home_close(&server.home);
    if (*server.incoming.text)
        tree_remove(server.incoming.text);
    class_file_free(&server.file);
    cJSON_Delete(server.answer);
    cJSON_Delete(parsed);
}
