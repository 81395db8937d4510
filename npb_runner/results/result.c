#include "npb_runner/results/result.h"

#include <math.h>

#define RESULT(member, kind) FIELD(Result, member, kind, NULL)
#define RESULT_AS(key, member, kind) \
    { \
        key, NULL, kind, offsetof(Result, member) \
    }

const Field result_fields[] = {
    RESULT_AS("app", key.app, FIELD_TEXT),
    RESULT_AS("class", key.class, FIELD_TEXT),
    RESULT_AS("source", key.source, FIELD_TEXT),
    RESULT_AS("launcher", key.launcher, FIELD_TEXT),
    RESULT_AS("placement", key.placement, FIELD_TEXT),
    RESULT(ranks, FIELD_COUNT),
    RESULT(cores_per_node, FIELD_COUNT),
    RESULT(base_nodes, FIELD_COUNT),
    RESULT(nodes, FIELD_COUNT),
    RESULT_AS("runs", timing.runs, FIELD_COUNT),
    RESULT(seconds, FIELD_TIME),
    RESULT(deviation, FIELD_REAL),
    RESULT(node_ratio, FIELD_REAL),
    RESULT_AS("speedup", speedup.value, FIELD_REAL),
    RESULT_AS("speedup_low", speedup.low, FIELD_REAL),
    RESULT_AS("speedup_high", speedup.high, FIELD_REAL),
    RESULT(efficiency, FIELD_REAL),
    RESULT(efficiency_low, FIELD_REAL),
    RESULT(efficiency_high, FIELD_REAL),
    RESULT(verdict, FIELD_TEXT),
    RESULT(standing, FIELD_TEXT),
    RESULT(mpi_share, FIELD_SHARE),
    RESULT(io_share, FIELD_SHARE),
    RESULT(compute_share, FIELD_SHARE),
    RESULT(emulated, FIELD_COUNT),
    RESULT(shared_cores, FIELD_COUNT),
    RESULT(intensity, FIELD_REAL),
    RESULT(gflops, FIELD_REAL),
    RESULT(point, FIELD_TEXT),
    RESULT(bound_by, FIELD_TEXT),
    RESULT(threads, FIELD_COUNT),
    RESULT(headroom, FIELD_REAL),
    RESULT(remedy, FIELD_TEXT),
    {0},
};

/* Of a run's own key, or with a metric, of that counter's. */
static double mean_over_runs(const Result *result, const char *metric, const char *key)
{
    double sum = 0;
    double count = 0;
    for (int64_t i = 0; i < result->timing.runs; i++) {
        const cJSON *run = result->runs[i];
        double value = json_number(
            metric ? cJSON_GetObjectItem(cJSON_GetObjectItem(run, "counters"), metric) : run, key);
        sum += isnan(value) ? 0 : value;
        count += !isnan(value);
    }
    return count > 0 ? sum / count : NAN;
}

double result_mean(const Result *result, const char *key)
{
    return mean_over_runs(result, NULL, key);
}

double result_counter(const Result *result, const char *metric)
{
    return mean_over_runs(result, metric, "mean");
}
