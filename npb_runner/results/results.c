#include "npb_runner/results/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "npb_runner/results/roofline.h"
#include "workloads/workload.h"

void results_free(Results *results)
{
    free(results->items);
    free(results->runs);
    *results = (Results){0};
}

static int by_key_and_number(const void *first, const void *second)
{
    const cJSON *a = *(const cJSON *const *)first;
    const cJSON *b = *(const cJSON *const *)second;
    RunKey keys[] = {run_key(a), run_key(b)};
    int order = run_key_compare(&keys[0], &keys[1]);
    return order ? order : COMPARE(json_number(a, "number"), json_number(b, "number"));
}

static bool is_true_of_any(const Result *result, const char *key)
{
    for (int64_t i = 0; i < result->timing.runs; i++)
        if (cJSON_IsTrue(cJSON_GetObjectItem(result->runs[i], key)))
            return true;
    return false;
}

/* Of the leading runs that have one key. */
static Result summarise(const cJSON *const *runs, size_t most, double *scratch)
{
    Result result = {.key = run_key(runs[0]), .runs = runs};
    size_t count = 0;
    for (RunKey key;
         count < most && (key = run_key(runs[count]), run_key_compare(&key, &result.key) == 0);
         count++)
        scratch[count] = json_number(runs[count], "seconds");
    result.timing = timing_of(result.key.nodes, scratch, 1, count);
    result.ranks = result.key.ranks;
    result.threads = result.key.threads;
    result.cores_per_node = result.key.cores_per_node;
    result.base_nodes = ranks_nodes_needed((Ranks){result.key.ranks, result.key.threads},
                                           result.key.cores_per_node);
    result.nodes = result.key.nodes;
    result.node_ratio = (double)result.nodes / (double)result.base_nodes;
    result.seconds = llround(result.timing.seconds * SECOND);
    result.deviation = count > 1 ? sqrt(result.timing.variance) : NAN;
    result.mpi_share = result_mean(&result, "mpi_share");
    result.io_share = result_mean(&result, "io_share");
    result.compute_share = result_mean(&result, "compute_share");
    result.emulated = is_true_of_any(&result, "emulated");
    result.shared_cores = is_true_of_any(&result, "shared_cores");
    return result;
}

static void compare_with_base(Result *result, const Result *base)
{
    result->speedup =
        result == base ? (Speedup){1, NAN, NAN} : speedup_of(&base->timing, &result->timing);
    result->efficiency = result->speedup.value - result->node_ratio;
    result->efficiency_low = result->speedup.low - result->node_ratio;
    result->efficiency_high = result->speedup.high - result->node_ratio;
    if (result->efficiency_low > 0)
        result->verdict = "gain";
    else if (result != base)
        result->verdict = result->efficiency_high < 0 ? "loss" : "undecided";
}

static void rank_among_placements(Result *result, const Results *results)
{
    const Result *best = result;
    size_t rivals = 0;
    for (const Result *other = results->items; other < results->items + results->count; other++) {
        RunKey key = other->key;
        key.placement = result->key.placement;
        if (other == result || run_key_compare(&key, &result->key) != 0)
            continue;
        rivals++;
        if (other->seconds < best->seconds || (other->seconds == best->seconds && other < best))
            best = other;
    }
    if (best != result)
        result->standing = speedup_of(&result->timing, &best->timing).low > 1 ? "slower" : "tied";
    else if (rivals)
        result->standing = "best";
}

static void form_results(Results *results, size_t count, double *scratch)
{
    const Result *base = NULL;
    for (size_t i = 0; i < count;) {
        Result *result = &results->items[results->count];
        *result = summarise(results->runs + i, count - i, scratch);
        i += (size_t)result->timing.runs;
        if (result->nodes == result->base_nodes)
            base = result;
        if (!base || !run_keys_share_curve(&base->key, &result->key))
            continue;
        compare_with_base(result, base);
        results->count++;
    }
}

int results_gather(Results *results, const cJSON *runs, Error *error)
{
    size_t capacity = (size_t)cJSON_GetArraySize(runs) + 1;
    size_t count = 0;
    double *scratch = calloc(capacity, sizeof *scratch);
    *results =
        (Results){calloc(capacity, sizeof(Result)), 0, calloc(capacity, sizeof(const cJSON *))};
    if (!scratch || !results->items || !results->runs) {
        free(scratch);
        return FAIL_MEMORY(error);
    }
    JSON_EACH (run, runs)
        if (run_is_good(run, KIND_TIMED))
            results->runs[count++] = run;
    qsort(results->runs, count, sizeof(const cJSON *), by_key_and_number);
    form_results(results, count, scratch);
    free(scratch);
    for (size_t i = 0; i < results->count; i++) {
        rank_among_placements(&results->items[i], results);
        roofline_place(&results->items[i], runs);
    }
    return 0;
}
