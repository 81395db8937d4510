#include "jobs/order.h"

#include <stdlib.h>
#include <string.h>

#include "jobs/home.h"
#include "jobs/run_table.h"
#include "jobs/staging.h"

static bool put_given(cJSON *object, const char *key, const char *text)
{
    return !text || cJSON_AddStringToObject(object, key, text);
}

static int add_rows(cJSON *rows, const OrderSettings *order, Text *warnings, Error *error)
{
    if (check_job_name(order->table ? "the table's name" : "the job's name", order->name, error) <
        0)
        return -1;
    if (order->table)
        return run_table_read(rows, order->table, order->name, order->np, warnings, error);
    cJSON *row = cJSON_CreateObject();
    return json_put(rows, NULL, row) && put_given(row, "name", order->name) &&
                   json_put_real(row, "np", (double)order->np)
               ? 0
               : FAIL_MEMORY(error);
}

static cJSON *make_request(Link *link, const char *verb, const OrderSettings *order, Error *error)
{
    cJSON *request = link_request(link, verb, NULL, NULL);
    cJSON *json = cJSON_AddObjectToObject(request, "order");
    cJSON *rows = cJSON_AddArrayToObject(json, "runs");
    bool whole = rows && put_given(json, "class", order->class) &&
                 put_given(json, "table", order->table ? order->name : NULL) &&
                 put_given(json, "partition", order->partition) &&
                 put_given(json, "account", order->account) &&
                 put_given(json, "fragment", order->fragment) &&
                 json_put_real(json, "microseconds", (double)order->time) &&
                 cJSON_AddBoolToObject(json, "is_fresh", order->is_fresh);
    if (!whole)
        (void)FAIL_MEMORY(error);
    return json_if_whole(request, whole && add_rows(rows, order, &link->warnings, error) == 0 &&
                                      link_add_profiles(link, request, order->class, error) == 0);
}

/* They travel once, and each job copies them. */
static int add_shared(Staging *staging, cJSON *request, const OrderSettings *order,
                      const char *include, Error *error)
{
    Path folder;
    cJSON *names = cJSON_AddArrayToObject(request, "shared");
    if (path_format(&folder, error, TABLES_FOLDER "/%s", order->name) < 0 ||
        staging_add(staging, folder.text, &order->files, include, error) < 0)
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

static int gather(Staging *staging, cJSON *request, const OrderSettings *order, const char *include,
                  Error *error)
{
    if (!order->table)
        return staging_add(staging, order->name, &order->files, include, error);
    if (add_shared(staging, request, order, include, error) < 0)
        return -1;
    JSON_EACH (row, cJSON_GetObjectItem(cJSON_GetObjectItem(request, "order"), "runs"))
        if (add_own(staging, row, cJSON_GetObjectItem(request, "shared"), include, error) < 0)
            return FAIL_HERE(error, input_name(order->table), (size_t)json_number(row, "line"));
    return 0;
}

int order_script(Link *link, const OrderSettings *order, Text *scripts, Error *error)
{
    cJSON *request = make_request(link, "script", order, error);
    cJSON *shared = cJSON_AddArrayToObject(request, "shared");
    for (size_t i = 0; order->table && i < order->files.count; i++)
        json_put(shared, NULL, cJSON_CreateString(path_base(order->files.items[i])));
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

static int64_t stage(Link *link, const OrderSettings *order, cJSON *request, const cJSON *prepared,
                     Error *error)
{
    Staging staging = {0};
    const char *include = cJSON_GetStringValue(cJSON_GetObjectItem(prepared, "include"));
    int64_t count = gather(&staging, request, order, include, error);
    if (count == 0 && json_number(prepared, "inputs") != staging.sum &&
        cJSON_IsTrue(cJSON_GetObjectItem(prepared, "is_busy")))
        count = FAIL(error,
                     "'%s' is in the queue already, with other inputs; wait for it, cancel it, or "
                     "choose another name",
                     span_excerpt(span_of(order->name)).text);
    if (count == 0 && !(json_put_real(request, "inputs", staging.sum) &&
                        json_put_real(request, "last_id", json_number(prepared, "last_id"))))
        count = FAIL_MEMORY(error);
    if (count == 0)
        count = send_inputs(link, &staging, request, prepared, error);
    staging_free(&staging);
    return count;
}

int64_t order_submit(Link *link, const OrderSettings *order, Runs *runs, Error *error)
{
    cJSON *request = make_request(link, "prepare", order, error);
    cJSON *prepared = request ? link_ask(link, request, error) : NULL;
    int64_t count = prepared ? stage(link, order, request, prepared, error) : -1;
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

int order_confirm(Link *link, const Runs *runs, Error *error)
{
    cJSON *request = link_request(link, "confirm", "submission", runs->items->submission);
    cJSON *answer = link_ask(link, request, error);
    int status = answer ? 0 : -1;
    cJSON_Delete(answer);
    cJSON_Delete(request);
    return status;
}
