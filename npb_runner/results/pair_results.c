#include "npb_runner/results/pair_results.h"

#include <math.h>
#include <stdlib.h>

#define PAIR(member, kind) FIELD(PairResult, member, kind, NULL)
#define PAIR_AS(key, member, kind) \
    { \
        key, NULL, kind, offsetof(PairResult, member) \
    }

const Field pair_result_fields[] = {
    PAIR_AS("app", key.app, FIELD_TEXT),
    PAIR_AS("class", key.class, FIELD_TEXT),
    PAIR(ranks, FIELD_COUNT),
    PAIR_AS("partner", partner.app, FIELD_TEXT),
    PAIR_AS("partner_class", partner.class, FIELD_TEXT),
    PAIR(partner_ranks, FIELD_COUNT),
    PAIR(cores_per_node, FIELD_COUNT),
    PAIR(seconds_compact, FIELD_REAL),
    PAIR(seconds_shared, FIELD_REAL),
    PAIR_AS("speed", speed.value, FIELD_REAL),
    PAIR_AS("speed_low", speed.low, FIELD_REAL),
    PAIR_AS("speed_high", speed.high, FIELD_REAL),
    PAIR(verdict, FIELD_TEXT),
    PAIR(base_nodes, FIELD_COUNT),
    PAIR(nodes, FIELD_COUNT),
    PAIR(compact_runs, FIELD_COUNT),
    PAIR(meetings, FIELD_COUNT),
    PAIR(overlap, FIELD_SHARE),
    PAIR_AS("source", key.source, FIELD_TEXT),
    PAIR_AS("launcher", key.launcher, FIELD_TEXT),
    PAIR(emulated, FIELD_COUNT),
    PAIR(shared_cores, FIELD_COUNT),
    {0},
};

void pair_results_free(PairResults *pairs)
{
    free(pairs->items);
    free(pairs->runs);
    *pairs = (PairResults){0};
}

static int compare_pairs(const cJSON *a, const cJSON *b)
{
    RunKey keys[] = {run_key(a), run_key(b), run_partner(a), run_partner(b)};
    int order = run_program_compare(&keys[0], &keys[1]);
    return order ? order : run_program_compare(&keys[2], &keys[3]);
}

/* The launches of one meeting have numbers that follow each other. */
static int by_pair_and_number(const void *first, const void *second)
{
    const cJSON *a = *(const cJSON *const *)first;
    const cJSON *b = *(const cJSON *const *)second;
    int order = compare_pairs(a, b);
    return order ? order : COMPARE(json_number(a, "number"), json_number(b, "number"));
}

/* The runs of one meeting share its luck, so their mean is one observation. */
static Timing time_meetings(const PairResult *pair, double *means)
{
    size_t meetings = 0;
    for (size_t first = 0, end; first < pair->run_count; first = end) {
        double meeting = json_number(pair->runs[first], "meeting");
        double sum = json_number(pair->runs[first], "seconds");
        for (end = first + 1;
             end < pair->run_count && json_number(pair->runs[end], "meeting") == meeting; end++)
            sum += json_number(pair->runs[end], "seconds");
        means[meetings++] = sum / (double)(end - first);
    }
    return timing_of(pair->key.nodes, means, 1, meetings);
}

static void summarise(PairResult *pair, const Result *compact, double *scratch)
{
    Timing shared = time_meetings(pair, scratch);
    pair->ranks = pair->key.ranks;
    pair->partner_ranks = pair->partner.ranks;
    pair->cores_per_node = pair->key.cores_per_node;
    pair->base_nodes = compact->nodes;
    pair->nodes = pair->key.nodes;
    pair->compact_runs = compact->timing.runs;
    pair->meetings = shared.runs;
    pair->seconds_compact = round(compact->timing.seconds * SECOND) / SECOND;
    pair->seconds_shared = round(shared.seconds * SECOND) / SECOND;
    pair->speed = speedup_of(&compact->timing, &shared);
    pair->verdict = pair->speed.low > 1 ? "faster" : pair->speed.high < 1 ? "slower" : "undecided";
    pair->overlap = 1;
    pair->shared_cores = compact->shared_cores;
    for (size_t i = 0; i < pair->run_count; i++) {
        pair->overlap = fmin(pair->overlap, json_number(pair->runs[i], "overlap"));
        pair->shared_cores |= cJSON_IsTrue(cJSON_GetObjectItem(pair->runs[i], "shared_cores"));
    }
}

static const Result *compact_of(const Results *compact, const RunKey *program)
{
    for (size_t i = 0; i < compact->count; i++)
        if (run_program_compare(&compact->items[i].key, program) == 0)
            return &compact->items[i];
    return NULL;
}

static bool has_run_beside(const cJSON *const *runs, size_t count, const RunKey *program,
                           const RunKey *partner)
{
    for (size_t i = 0; i < count; i++) {
        RunKey keys[] = {run_key(runs[i]), run_partner(runs[i])};
        if (run_program_compare(&keys[0], program) == 0 &&
            run_program_compare(&keys[1], partner) == 0)
            return true;
    }
    return false;
}

static void form_pairs(PairResults *pairs, const Results *compact, size_t count, double *scratch)
{
    for (size_t i = 0; i < count;) {
        PairResult pair = {run_key(pairs->runs[i]), run_partner(pairs->runs[i]),
                           .runs = pairs->runs + i};
        for (; i < count && compare_pairs(pairs->runs[i], pair.runs[0]) == 0; i++)
            pair.run_count++;
        const Result *alone = compact_of(compact, &pair.key);
        if (!alone || !compact_of(compact, &pair.partner) ||
            !has_run_beside(pairs->runs, count, &pair.partner, &pair.key))
            continue;
        summarise(&pair, alone, scratch);
        pairs->items[pairs->count++] = pair;
    }
}

/* That hosts are one machine shows only in a launch on several, but holds for the others too. */
static void mark_emulated(PairResults *pairs, const cJSON *runs)
{
    bool emulated = false;
    JSON_EACH (run, runs)
        emulated |= cJSON_IsTrue(cJSON_GetObjectItem(run, "emulated"));
    for (size_t i = 0; i < pairs->count; i++)
        pairs->items[i].emulated = emulated;
}

int pair_results_gather(PairResults *pairs, const Results *compact, const cJSON *runs, Error *error)
{
    size_t capacity = (size_t)cJSON_GetArraySize(runs) + 1;
    size_t count = 0;
    double *scratch = calloc(capacity, sizeof *scratch);
    *pairs = (PairResults){calloc(capacity, sizeof(PairResult)), 0,
                           calloc(capacity, sizeof(const cJSON *))};
    if (!scratch || !pairs->items || !pairs->runs) {
        free(scratch);
        return FAIL_MEMORY(error);
    }
    JSON_EACH (run, runs)
        if (run_is_good(run, KIND_SHARED))
            pairs->runs[count++] = run;
    qsort(pairs->runs, count, sizeof(const cJSON *), by_pair_and_number);
    form_pairs(pairs, compact, count, scratch);
    mark_emulated(pairs, runs);
    free(scratch);
    return 0;
}
