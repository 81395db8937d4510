#include "jobs/client/submission.h"

#include <stdlib.h>
#include <string.h>

#include "jobs/client/run_table.h"
#include "jobs/client/staging.h"
#include "jobs/home.h"

static bool put_given(cJSON *object, const char *key, const char *text)
{
    return !text || cJSON_AddStringToObject(object, key, text);
}

static int add_rows(cJSON *rows, const SubmissionSettings *submission, Text *warnings, Error *error)
{
    if (check_job_name(submission->table ? "the table's name" : "the job's name", submission->name,
                       error) < 0)
        return -1;
    JSON_EACH (row, submission->rows)
        if (!json_put(rows, NULL, cJSON_Duplicate(row, true)))
            return FAIL_MEMORY(error);
    if (submission->rows)
        return 0;
    if (submission->table)
        return run_table_read(rows, submission->table, submission->name, submission->np, warnings,
                              error);
    cJSON *row = cJSON_CreateObject();
    return json_put(rows, NULL, row) && put_given(row, "name", submission->name) &&
                   json_put_real(row, "np", (double)submission->np)
               ? 0
               : FAIL_MEMORY(error);
}

static cJSON *make_request(Link *link, const char *verb, const SubmissionSettings *submission,
                           Error *error)
{
    cJSON *request = link_request(link, verb, NULL, NULL);
    cJSON *json = cJSON_AddObjectToObject(request, "order");
    cJSON *rows = cJSON_AddArrayToObject(json, "runs");
    bool whole = rows && put_given(json, "class", submission->class) &&
                 put_given(json, "table", submission->table ? submission->name : NULL) &&
                 put_given(json, "partition", submission->partition) &&
                 put_given(json, "account", submission->account) &&
                 put_given(json, "fragment", submission->fragment) &&
                 json_put_real(json, "microseconds", (double)submission->time) &&
                 cJSON_AddBoolToObject(json, "is_fresh", submission->is_fresh) &&
                 (!submission->rows || cJSON_AddTrueToObject(request, "uses_parameters"));
    if (!whole)
        (void)FAIL_MEMORY(error);
    return json_if_whole(request,
                         whole && add_rows(rows, submission, &link->warnings, error) == 0 &&
                             link_add_profiles(link, request, submission->class, error) == 0);
}

/* They travel once, and each job copies them. */
static int add_shared(Staging *staging, cJSON *request, const SubmissionSettings *submission,
                      const char *include, Error *error)
{
    Path folder;
    cJSON *names = cJSON_AddArrayToObject(request, "shared");
    if (path_format(&folder, error, TABLES_FOLDER "/%s", submission->name) < 0 ||
        staging_add(staging, folder.text, &submission->files, include, error) < 0)
        return -1;
    for (size_t at = 0; at < staging->tops.size; at += strlen(staging->tops.data + at) + 1)
        if (!json_put(names, NULL, cJSON_CreateString(staging->tops.data + at)))
            return FAIL_MEMORY(error);
    return 0;
}

static int add_own(Staging *staging, const cJSON *row, const cJSON *shared, const char *include,
                   Error *error)
{
    StringList files = {0};
    int status = 0;
    JSON_EACH (file, cJSON_GetObjectItem(row, "files")) {
        JSON_EACH (name, shared)
            if (strcmp(name->valuestring, path_base(file->valuestring)) == 0)
                status = FAIL(error, "a file for all the rows is called %s too; rename one",
                              name->valuestring);
        if (!string_list_add(&files, file->valuestring))
            status = FAIL_MEMORY(error);
    }
    if (status == 0)
        status = staging_add(staging, json_text(row, "name"), &files, include, error);
    free(files.items);
    return status;
}

static int gather(Staging *staging, cJSON *request, const SubmissionSettings *submission,
                  const char *include, Error *error)
{
    if (!submission->table)
        return staging_add(staging, submission->name, &submission->files, include, error);
    if (add_shared(staging, request, submission, include, error) < 0)
        return -1;
    JSON_EACH (row, cJSON_GetObjectItem(cJSON_GetObjectItem(request, "order"), "runs"))
        if (add_own(staging, row, cJSON_GetObjectItem(request, "shared"), include, error) < 0)
            return FAIL_HERE(error, input_name(submission->table),
                             (size_t)json_number(row, "line"));
    return 0;
}

int submission_script(Link *link, const SubmissionSettings *submission, Text *scripts, Error *error)
{
    cJSON *request = make_request(link, "script", submission, error);
    cJSON *shared = cJSON_AddArrayToObject(request, "shared");
    for (size_t i = 0; submission->table && i < submission->files.count; i++)
        json_put(shared, NULL, cJSON_CreateString(path_base(submission->files.items[i])));
    cJSON *answer = request ? link_ask(link, request, error) : NULL;
    int status = answer ? 0 : -1;
    text_add(scripts, json_text(answer, "script"));
    cJSON_Delete(answer);
    cJSON_Delete(request);
    return status;
}

/* What has arrived would count against the user's quota. If this fails too, the cluster removes it
 * later. */
static void discard(Link *link, const char *incoming)
{
    Error unused;
    cJSON *request = link_request(link, "discard", "incoming", incoming);
    cJSON_Delete(link_ask(link, request, &unused));
    cJSON_Delete(request);
}

/* A repeat sends its inputs too, for the jobs that the earlier try did not submit; the cluster
 * leaves those of the others alone. A cluster that names no `incoming` is an older one, where files
 * go straight to the jobs, so there a repeat sends nothing. */
static int64_t send_inputs(Link *link, const Staging *staging, cJSON *request,
                           const cJSON *prepared, Error *error)
{
    const char *home = json_text(prepared, "folder");
    const char *incoming = json_text(prepared, "incoming");
    bool is_repeat = json_number(prepared, "inputs") == staging->sum;
    if (!*incoming)
        return is_repeat ? 0 : staging_send(staging, link, home, home, error);
    if (!staging->targets.count)
        return 0;
    if (!cJSON_AddStringToObject(request, "incoming", incoming))
        return FAIL_MEMORY(error);
    int64_t count = staging_send(staging, link, incoming, home, error);
    if (count < 0)
        discard(link, incoming);
    return count > 0 && is_repeat ? 0 : count;
}

static int64_t stage(Link *link, const SubmissionSettings *submission, cJSON *request,
                     const cJSON *prepared, Error *error)
{
    Staging staging = {0};
    const char *include = cJSON_GetStringValue(cJSON_GetObjectItem(prepared, "include"));
    int64_t count = gather(&staging, request, submission, include, error);
    if (count == 0 && json_number(prepared, "inputs") != staging.sum &&
        cJSON_IsTrue(cJSON_GetObjectItem(prepared, "is_busy")))
        count = FAIL(error,
                     "'%s' is in the queue already, with other inputs; wait for it, cancel it, or "
                     "choose another name",
                     span_excerpt(span_of(submission->name)).text);
    if (count == 0 && !(json_put_real(request, "inputs", staging.sum) &&
                        json_put_real(request, "last_id", json_number(prepared, "last_id"))))
        count = FAIL_MEMORY(error);
    if (count == 0)
        count = send_inputs(link, &staging, request, prepared, error);
    staging_free(&staging);
    return count;
}

static int64_t count_or_zero(const cJSON *object, const char *key)
{
    double number = json_number(object, key);
    return number > 0 && number <= (double)TIME_LIMIT ? (int64_t)number : 0;
}

int submission_check(Link *link, const SubmissionSettings *submission, Prospect *prospect,
                     Error *error)
{
    cJSON *request = make_request(link, "prepare", submission, error);
    cJSON *prepared = request ? link_ask(link, request, error) : NULL;
    int status = prepared ? 0 : -1;
    *prospect = (Prospect){count_or_zero(prepared, "last_id"), count_or_zero(prepared, "commands")};
    cJSON_Delete(prepared);
    cJSON_Delete(request);
    return status;
}

int64_t submission_send(Link *link, const SubmissionSettings *submission, Runs *runs, Error *error)
{
    cJSON *request = make_request(link, "prepare", submission, error);
    cJSON *prepared = request ? link_ask(link, request, error) : NULL;
    int64_t count = prepared ? stage(link, submission, request, prepared, error) : -1;
    if (count >= 0 && !cJSON_SetValuestring(cJSON_GetObjectItem(request, "verb"), "submit"))
        count = FAIL_MEMORY(error);
    cJSON *answer = count < 0 ? NULL : link_ask(link, request, error);
    if (!answer || runs_from_json(runs, cJSON_GetObjectItem(answer, "runs"), error) < 0)
        count = -1;
    else if (!runs->count || !runs->items->submission)
        count = FAIL(error, "the cluster's answer names no job");
    cJSON_Delete(answer);
    cJSON_Delete(prepared);
    cJSON_Delete(request);
    return count;
}

int submission_confirm(Link *link, const Runs *runs, Error *error)
{
    cJSON *request = link_request(link, "confirm", "submission", runs->items->submission);
    cJSON *answer = link_ask(link, request, error);
    int status = answer ? 0 : -1;
    cJSON_Delete(answer);
    cJSON_Delete(request);
    return status;
}
