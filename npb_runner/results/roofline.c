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

/* Of one rank. */
typedef struct {
    double bytes_a_second;
    double working_set; /* the bytes that the traffic goes round in */
} Traffic;

/* Counters count the traffic to memory itself. A kernel without arithmetic has only traffic. */
static Traffic set_point(Result *result)
{
    const cJSON *run = result->runs[0];
    double operations = json_number(run, "operations"), bytes = json_number(run, "bytes");
    double ranks = (double)result->ranks, counted_gb_s = result_counter(result, "memory_gb_s");
    result->gflops = result_counter(result, "gflops");
    result->intensity = result->gflops / counted_gb_s;
    if (result->intensity > 0 && isfinite(result->intensity)) {
        result->point = "counted";
        return (Traffic){counted_gb_s * 1e9, INFINITY};
    }
    result->gflops = operations / result->timing.seconds / ranks / 1e9;
    result->intensity = operations / bytes;
    result->point = result->intensity >= 0 ? "modelled" : NULL;
    return (Traffic){bytes / result->timing.seconds / ranks,
                     json_number(run, "working_set") / ranks};
}

static double rate_of(const cJSON *ceilings, const char *name)
{
    return json_number(cJSON_GetObjectItem(ceilings, name), "rate");
}

/* Rules of thumb. With this much headroom, something other than the ceiling sets the pace; and
 * this share of the time is enough to blame MPI or I/O for it. */
#define FAR_BELOW 3.0
#define LARGE_SHARE 0.3

static const char *remedy_for_bandwidth(const char *level, bool is_far_below)
{
    if (strcmp(level, "L1") == 0 || strcmp(level, "L2") == 0)
        return is_far_below
                   ? "Its data fit the core's own cache, so slow instructions probably set "
                     "the pace. Vectorise; extra nodes rarely help."
                   : "Each core has that cache to itself, so extra nodes rarely help. "
                     "Reuse data while it is in registers.";
    return is_far_below ? "It uses little of that bandwidth, so it may be waiting on latency. "
                          "Access the data in order, and vectorise."
                        : "Ranks share that bandwidth, so extra nodes often help. So does reusing "
                          "data while it is in a nearer cache.";
}

static const char *remedy_for(const Result *result, const cJSON *ceilings)
{
    bool is_far_below = result->headroom >= FAR_BELOW;
    if (result->shared_cores)
        return "Ranks shared a core, which hides other limits. Measure with a core for each rank.";
    if (is_far_below && result->io_share >= fmax(LARGE_SHARE, result->mpi_share))
        return "Much of its time goes to I/O. Read and write less often, in larger blocks.";
    if (is_far_below && result->mpi_share >= LARGE_SHARE)
        return "Much of its time goes to MPI. Balance the load, and send fewer, larger messages.";
    if (strcmp(result->bound_by, "vector") != 0)
        return remedy_for_bandwidth(result->bound_by, is_far_below);
    if (result->gflops * 1e9 < rate_of(ceilings, "scalar"))
        return "It runs below even the scalar peak. Vectorise its inner loops; extra nodes rarely "
               "help.";
    return "Use fused multiply-adds and the widest vectors, or do fewer operations; extra nodes "
           "rarely help.";
}

void roofline_place(Result *result, const cJSON *runs)
{
    const cJSON *ceilings = cJSON_GetObjectItem(roofline_find(runs, &result->key), "ceilings");
    Traffic traffic = set_point(result);
    const cJSON *level = level_for(ceilings, traffic.working_set);
    result->headroom = NAN;
    if (!result->point || !level)
        return;
    double peak = rate_of(ceilings, "vector"), bandwidth = json_number(level, "rate");
    bool moves_data = result->intensity * bandwidth < peak;
    result->bound_by = moves_data ? level->string : "vector";
    result->headroom =
        moves_data ? bandwidth / traffic.bytes_a_second : peak / (result->gflops * 1e9);
    result->remedy = remedy_for(result, ceilings);
}
