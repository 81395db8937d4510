#include "npb_runner/records/run.h"

#include <string.h>

#include "workloads/workload.h"

cJSON *run_create(size_t number, const char *kind, const RunKey *key, int64_t repeat)
{
    cJSON *run = cJSON_CreateObject();
    return json_if_whole(
        run, json_put_real(run, "number", (double)number) && json_put_text(run, "kind", kind) &&
                 json_put_text(run, "app", key->app) && json_put_text(run, "class", key->class) &&
                 json_put_text(run, "source", key->source) &&
                 json_put_text(run, "launcher", key->launcher) &&
                 json_put_text(run, "placement", key->placement) &&
                 json_put_real(run, "ranks", key->ranks) &&
                 (key->threads < 2 || json_put_real(run, "threads", key->threads)) &&
                 json_put_real(run, "cores_per_node", key->cores_per_node) &&
                 json_put_real(run, "nodes", key->nodes) &&
                 json_put_real(run, "repeat", (double)repeat));
}

bool run_conclude(cJSON *run, RunStatus status, const char *reason)
{
    static const char *const names[] = {"ok",        "failed",    "unverified", "timed-out",
                                        "misplaced", "too-short", "unpaired"};
    cJSON_DeleteItemFromObject(run, "status");
    cJSON_DeleteItemFromObject(run, "reason");
    return json_put_text(run, "status", names[status]) && json_put_text(run, "reason", reason);
}

/* 0 unless it is a count within our limits. */
static int32_t count_in(const cJSON *run, const char *key)
{
    double count = json_number(run, key);
    return count >= 1 && count <= CORE_LIMIT ? (int32_t)count : 0;
}

RunKey run_key(const cJSON *run)
{
    return (RunKey){json_text(run, "app"),           json_text(run, "class"),
                    json_text(run, "source"),        json_text(run, "launcher"),
                    json_text(run, "placement"),     count_in(run, "ranks"),
                    count_in(run, "cores_per_node"), count_in(run, "nodes"),
                    MAX(count_in(run, "threads"), 1)};
}

bool run_name_partner(cJSON *run, const RunKey *partner)
{
    return json_put_text(run, "partner", partner->app) &&
           json_put_text(run, "partner_class", partner->class) &&
           json_put_real(run, "partner_ranks", partner->ranks);
}

RunKey run_partner(const cJSON *run)
{
    return (RunKey){json_text(run, "partner"),
                    json_text(run, "partner_class"),
                    "",
                    "",
                    "",
                    .ranks = count_in(run, "partner_ranks")};
}

int run_program_compare(const RunKey *a, const RunKey *b)
{
    int order = strcmp(a->app, b->app);
    order = order ? order : strcmp(a->class, b->class);
    return order ? order : COMPARE(a->ranks, b->ranks);
}

static int compare_curves(const RunKey *a, const RunKey *b)
{
    int order = run_program_compare(a, b);
    return order ? order : strcmp(a->placement, b->placement);
}

int run_key_compare(const RunKey *a, const RunKey *b)
{
    int order = compare_curves(a, b);
    return order ? order : COMPARE(a->nodes, b->nodes);
}

bool run_keys_share_curve(const RunKey *a, const RunKey *b)
{
    return compare_curves(a, b) == 0;
}

bool run_is_good(const cJSON *run, const char *kind)
{
    return strcmp(json_text(run, "kind"), kind) == 0 && strcmp(json_text(run, "status"), "ok") == 0;
}

bool run_has_failed(const cJSON *run)
{
    Span status = span_of(json_text(run, "status"));
    return !span_is(status, "ok") && !span_is(status, "unpaired");
}

int runs_add_line(void *runs, Span line, Error *error)
{
    cJSON *run = cJSON_ParseWithOpts(line.at, NULL, true);
    RunKey key = run_key(run);
    double seconds = json_number(run, "seconds");
    if (!key.ranks || key.cores_per_node < key.threads || !key.nodes ||
        ((run_is_good(run, KIND_TIMED) || run_is_good(run, KIND_SHARED)) &&
         !(seconds > 0 && seconds * SECOND <= (double)TIME_LIMIT))) {
        cJSON_Delete(run);
        return FAIL(error, "the line is not the record of a run; delete it to go on");
    }
    cJSON_DeleteItemFromObject(run, "bindings"); /* most of its size, and not needed again */
    return json_put(runs, NULL, run) ? 0 : FAIL_MEMORY(error);
}
