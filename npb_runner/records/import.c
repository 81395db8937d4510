#include "npb_runner/records/import.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "npb_runner/records/npb_output.h"
#include "workloads/workload.h"

enum { OUTPUT_LIMIT = 1 << 30 };

typedef struct {
    int64_t nodes;
    const char *path;
} Import;

static int parse_import(const char *text, Import *import, Error *error)
{
    Span rest = span_of(text);
    Span nodes = span_take_until(&rest, '=');
    import->path = rest.at;
    if (rest.size && number_parse_integer(nodes, &import->nodes) == NUMBER_OK &&
        import->nodes >= 1 && import->nodes <= NODE_LIMIT)
        return 0;
    return FAIL(error, "--import is '%s'; expected NODES=FILE, such as 12=mg.12.out",
                span_excerpt(span_of(text)).text);
}

int import_check(const CalibrationSettings *settings, Error *error)
{
    Import import;
    for (size_t i = 0; i < settings->imports.count; i++)
        if (parse_import(settings->imports.items[i], &import, error) < 0)
            return -1;
    return 0;
}

static int add_run(const NpbSummary *summary, Import import, int32_t cores_per_node, cJSON *runs,
                   Error *error)
{
    Error why;
    RunStatus status = npb_summary_judge(summary, &why);
    if (status == RUN_FAILED)
        return FAIL(error, "%s", why.text);
    RunKey key = {summary->benchmark->name,
                  summary->class.text,
                  npb_summary_is_built_in(summary) ? SOURCE_BUILT_IN : SOURCE_NPB,
                  "import",
                  "",
                  (int32_t)summary->ranks,
                  cores_per_node,
                  (int32_t)import.nodes,
                  1};
    int32_t needed = nodes_needed(key.ranks, cores_per_node);
    if (key.nodes < needed || key.nodes > key.ranks)
        return FAIL(error, "%d ranks at %d cores a node take from %d to %d nodes, not %d",
                    key.ranks, cores_per_node, needed, key.ranks, key.nodes);
    cJSON *run = run_create((size_t)cJSON_GetArraySize(runs) + 1, KIND_TIMED, &key, 1);
    bool whole = json_put_text(run, "file", input_name(import.path)) &&
                 json_put_real(run, "line", (double)summary->line) &&
                 npb_summary_describe(summary, run) &&
                 run_conclude(run, status, status == RUN_OK ? NULL : why.text);
    if (whole && status != RUN_OK) {
        cJSON_DeleteItemFromObject(run, "seconds");
        whole = cJSON_AddNullToObject(run, "seconds");
    }
    return json_put(runs, NULL, json_if_whole(run, whole)) ? 0 : FAIL_MEMORY(error);
}

static int read_output(const char *path, Text *output, Digest *digest, Error *error)
{
    Input input;
    if (input_open(&input, path, error) < 0)
        return -1;
    input.digest = digest;
    int status = input_rest(&input, output, OUTPUT_LIMIT, error);
    input_close(&input);
    return status;
}

/* A file in which nothing counts is the wrong file. One bad run among good ones costs only itself.
 */
static int check_any_counts(const NpbSummaries *summaries, const char *name, Error *error)
{
    if (!summaries->count)
        return FAIL_AT(
            error, name, 1,
            "no 'Benchmark Completed' line; expected the output of an NPB run that ended");
    for (size_t i = summaries->count; i-- > 0;)
        if (npb_summary_judge(&summaries->items[i], error) == RUN_OK)
            return 0;
    return FAIL_HERE(error, name, summaries->items[0].line);
}

static int import_file(Import import, int32_t cores_per_node, cJSON *runs, cJSON *manifest,
                       Error *error)
{
    const char *name = input_name(import.path);
    Text output = {0};
    Digest digest = {0};
    NpbSummaries summaries = {0};
    int status = read_output(import.path, &output, &digest, error) < 0
                     ? -1
                     : npb_summaries_find(&summaries, text_span(&output), error);
    if (status == 0)
        status = check_any_counts(&summaries, name, error);
    for (size_t i = 0; status == 0 && i < summaries.count; i++)
        if (add_run(&summaries.items[i], import, cores_per_node, runs, error) < 0)
            status = FAIL_HERE(error, name, summaries.items[i].line);
    if (status == 0 && (!manifest_add_input(manifest, "output", name, digest) ||
                        !json_put_real(cJSON_GetObjectItem(manifest_options(manifest), "nodes"),
                                       NULL, (double)import.nodes)))
        status = FAIL_MEMORY(error);
    free(summaries.items);
    text_free(&output);
    return status;
}

static int check_base(const cJSON *run, const cJSON *runs, Error *error)
{
    RunKey base = run_key(run);
    base.nodes = nodes_needed(base.ranks, base.cores_per_node);
    JSON_EACH (other, runs) {
        RunKey key = run_key(other);
        if (run_key_compare(&key, &base) == 0 && strcmp(key.source, base.source) == 0)
            return 0;
    }
    return FAIL_AT(error, json_text(run, "file"), (size_t)json_number(run, "line"),
                   "%s class %s with %d ranks has no run on N = %d node%s to compare with; add "
                   "--import %d=FILE",
                   base.app, base.class, base.ranks, base.nodes, plural(base.nodes), base.nodes);
}

int import_runs(const CalibrationSettings *settings, cJSON *runs, cJSON *manifest, Error *error)
{
    cJSON_AddArrayToObject(manifest_options(manifest), "nodes");
    for (size_t i = 0; i < settings->imports.count; i++) {
        Import import;
        if (parse_import(settings->imports.items[i], &import, error) < 0 ||
            import_file(import, (int32_t)settings->cores_per_node, runs, manifest, error) < 0)
            return -1;
    }
    JSON_EACH (run, runs)
        if (run_is_good(run, KIND_TIMED) && check_base(run, runs, error) < 0)
            return -1;
    return 0;
}
