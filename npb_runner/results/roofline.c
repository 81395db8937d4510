#include "npb_runner/results/roofline.h"

#include <math.h>
#include <string.h>

const cJSON *roofline_find(const cJSON *runs, const RunKey *key)
{
    const cJSON *found = NULL;
    JSON_EACH (run, runs) {
        if (!run_is_good(run, KIND_CEILINGS))
            continue;
        RunKey its = run_key(run);
        if (its.ranks == key->ranks && its.nodes == key->nodes &&
            strcmp(its.placement, key->placement) == 0)
            found = run;
    }
    return found;
}

/* The fastest level that holds this many bytes of one rank's; they are listed in that order. */
static const cJSON *level_for(const cJSON *ceilings, double bytes)
{
    JSON_EACH (ceiling, ceilings)
        if (json_number(ceiling, "capacity") >= bytes)
            return ceiling;
    return cJSON_GetObjectItem(ceilings, "memory");
}

/* Gives the bytes that a rank's traffic goes round in. Counters count that to memory itself. */
static double set_point(Result *result)
{
    const cJSON *run = result->runs[0];
    double operations = json_number(run, "operations");
    result->gflops = result_counter(result, "gflops");
    result->intensity = result->gflops / result_counter(result, "memory_gb_s");
    if (result->intensity > 0 && isfinite(result->intensity)) {
        result->point = "counted";
        return INFINITY;
    }
    result->gflops = operations / result->timing.seconds / (double)result->ranks / 1e9;
    result->intensity = operations / json_number(run, "bytes");
    result->point = result->intensity > 0 ? "modelled" : NULL;
    return json_number(run, "working_set") / (double)result->ranks;
}

void roofline_place(Result *result, const cJSON *runs)
{
    const cJSON *ceilings = cJSON_GetObjectItem(roofline_find(runs, &result->key), "ceilings");
    const cJSON *level = level_for(ceilings, set_point(result));
    if (!result->point || !level)
        return;
    double peak = json_number(cJSON_GetObjectItem(ceilings, "vector"), "rate");
    result->bound_by =
        result->intensity * json_number(level, "rate") < peak ? level->string : "vector";
}
