#include "study/advice/ways.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "study/advice/checks.h"

enum { MOST_WAYS = 6 };
#define SLOWED_BEYOND 1.01

typedef struct {
    const char *way, *options, *fragment, *metric;
    int64_t nodes;
    double jobs, mean_wait, mean_turnaround, makespan, mean_bounded_slowdown;
    double speedup, speedup_low, speedup_high;
    const char *verdict;
    double offered_load, charged_core_hours, energy_kwh;
    double changed, slowed, max_job_slowdown;
    const char *worst_kind, *worst_group;
    double worst_turnaround_ratio;
    const char *note;
} Way;

#define OWN(member, kind) FIELD(Way, member, kind, NULL)

static const Field way_fields[] = {
    OWN(way, FIELD_TEXT),
    OWN(options, FIELD_TEXT),
    OWN(fragment, FIELD_TEXT),
    OWN(metric, FIELD_TEXT),
    OWN(nodes, FIELD_COUNT),
    OWN(jobs, FIELD_REAL),
    OWN(mean_wait, FIELD_REAL),
    OWN(mean_turnaround, FIELD_REAL),
    OWN(makespan, FIELD_REAL),
    OWN(mean_bounded_slowdown, FIELD_REAL),
    OWN(speedup, FIELD_REAL),
    OWN(speedup_low, FIELD_REAL),
    OWN(speedup_high, FIELD_REAL),
    OWN(verdict, FIELD_TEXT),
    OWN(offered_load, FIELD_REAL),
    OWN(charged_core_hours, FIELD_REAL),
    OWN(energy_kwh, FIELD_REAL),
    OWN(changed, FIELD_REAL),
    OWN(slowed, FIELD_REAL),
    OWN(max_job_slowdown, FIELD_REAL),
    OWN(worst_kind, FIELD_TEXT),
    OWN(worst_group, FIELD_TEXT),
    OWN(worst_turnaround_ratio, FIELD_REAL),
    OWN(note, FIELD_TEXT),
    {0},
};

struct Ways {
    Way rows[MOST_WAYS];
    size_t count;
    Words owned; /* the rows' strings */
    /* Of co-scheduling: */
    Text checks;
    SlowedTally programs;
    size_t repeats;
};

static const char *keep(Ways *ways, const char *text)
{
    words_add(&ways->owned, text);
    return ways->owned.failed ? NULL : ways->owned.items[ways->owned.count - 1];
}

/* With nothing measured yet. */
static Way *add_way(Ways *ways, const char *name, const Candidate *candidate)
{
    Text options = {0};
    Way *way = &ways->rows[ways->count++];
    candidate_add_options(&options, candidate);
    *way = (Way){name, keep(ways, text_string(&options)),
                 mode_name((size_t)candidate->setting.fragment), .nodes = candidate->machine.nodes};
    for (const Field *field = way_fields; field->key; field++)
        if (field->kind == FIELD_REAL)
            *(double *)(void *)((char *)way + field->offset) = NAN;
    ways->owned.failed |= options.failed;
    text_free(&options);
    return way;
}

static void take_means(Way *way, const Evidence *evidence)
{
    const Contrast *contrast = &evidence->contrast;
    double repeats = (double)contrast->repeats;
    way->metric = metric_name(evidence->metric);
    way->jobs = (double)contrast->count / repeats;
    way->changed = (double)contrast->widened / repeats;
    way->mean_wait = contrast->measures[METRIC_WAIT].means[AFTER];
    way->mean_turnaround = contrast->measures[METRIC_TURNAROUND].means[AFTER];
    way->makespan = contrast->measures[METRIC_MAKESPAN].means[AFTER];
    way->mean_bounded_slowdown = contrast->measures[METRIC_SLOWDOWN].means[AFTER];
    way->offered_load = way->charged_core_hours = way->energy_kwh = 0;
    for (size_t i = 0; i < contrast->repeats; i++) {
        const Metrics *metrics = &contrast->runs[AFTER][i].metrics;
        way->offered_load += metrics->offered_load / repeats;
        way->charged_core_hours += metrics->charged_core_hours / repeats;
        way->energy_kwh += metrics->energy_kwh / repeats;
    }
}

static bool has_restarts(const Contrast *contrast)
{
    for (size_t i = 0; i < contrast->repeats; i++)
        if (contrast->runs[BEFORE][i].metrics.interrupted ||
            contrast->runs[AFTER][i].metrics.interrupted)
            return true;
    return false;
}

static void count_slowed(Way *way, const Contrast *contrast)
{
    size_t slowed = 0;
    double worst = 1;
    for (const JobChange *job = contrast->jobs; job < contrast->jobs + contrast->count; job++) {
        if (!job->is_widened || job->times[BEFORE].runtime <= 0)
            continue;
        double ratio = job->times[AFTER].runtime / job->times[BEFORE].runtime;
        slowed += ratio > SLOWED_BEYOND;
        worst = fmax(worst, ratio);
    }
    way->slowed = (double)slowed / (double)contrast->repeats;
    way->max_job_slowdown = worst - 1;
}

/* A group that is harmed comes first. Among many small accounts some are always unlucky, so the
 * others are left out. */
static void find_worst_group(Ways *ways, Way *way, const Harm *harm)
{
    const Party *worst = NULL;
    for (const Party *party = harm->parties; party < harm->parties + harm->count; party++) {
        if (party->kind == PARTY_WIDENED || (party->kind == PARTY_ACCOUNT && !party->is_harmed) ||
            party->sums[BEFORE].turnaround <= 0)
            continue;
        double ratio = party->sums[AFTER].turnaround / party->sums[BEFORE].turnaround;
        if (!worst ||
            (party->is_harmed != worst->is_harmed ? party->is_harmed
                                                  : ratio > way->worst_turnaround_ratio)) {
            worst = party;
            way->worst_turnaround_ratio = ratio;
        }
    }
    if (!worst)
        return;
    way->worst_kind = worst->kind == PARTY_ACCOUNT ? "account" : "width";
    way->worst_group = keep(ways, worst->name);
}

static void take_effects(Ways *ways, Way *way, const Evidence *evidence)
{
    const Comparison *result = evidence_comparison(evidence);
    const Candidate *candidate = &evidence->candidate;
    take_means(way, evidence);
    way->speedup = result->speedup;
    if (!replay_fragments(&candidate->setting) &&
        candidate->setting.sharing == candidate->baseline.sharing) {
        way->verdict = "baseline";
        return;
    }
    way->speedup_low = result->speedup_low;
    way->speedup_high = result->speedup_high;
    way->verdict = comparison_verdict(result);
    find_worst_group(ways, way, &evidence->harm);
    /* Sharing slows nobody only because it is not modelled, and a restart hides a job's speed. */
    if (replay_fragments(&candidate->setting) && !has_restarts(&evidence->contrast))
        count_slowed(way, &evidence->contrast);
}

static int check_coscheduling(Ways *ways, Evidence *evidence, Arms *arms, Error *error)
{
    const Contrast *contrast = &evidence->contrast;
    if (evidence_complete(evidence, arms, error) < 0)
        return -1;
    evidence_add_checks(&ways->checks, evidence);
    ways->repeats = contrast->repeats;
    for (size_t i = 0; i < contrast->repeats; i++)
        if (slowed_add_tally(&ways->programs, &contrast->runs[AFTER][i].programs, error) < 0)
            return -1;
    return text_check(&ways->checks, error);
}

/* Then --sharing cannot give every job whole nodes. */
static bool has_shared_partition(const Question *question, const ReplaySettings *site)
{
    const Cluster *cluster = site_files_cluster(question->inputs.files, site->cluster, site->set);
    for (size_t i = 0; cluster && i < cluster->partition_names.count; i++)
        if (cluster->partitions[i].sharing == PARTITION_CORES)
            return true;
    return false;
}

/* NULL if it can be replayed. A sweep may try other node sizes than its pair table's. */
static const char *why_impossible(const Question *question, const Candidate *candidate)
{
    Error unused;
    if (!replay_coschedules(&candidate->setting))
        return NULL;
    if (has_shared_partition(question, &candidate->setting))
        return "A partition shares its nodes by the core, so it has no halves to give.";
    return pair_table_check_nodes(question->inputs.pairs, candidate->machine.cores_per_node,
                                  &unused) < 0
               ? "The pair table is for nodes of another size."
               : NULL;
}

static int measure(Ways *ways, Arms *arms, const char *name, Candidate candidate, Error *error)
{
    Way *way = add_way(ways, name, &candidate);
    if ((way->note = why_impossible(arms->question, &candidate)))
        return 0;
    Evidence *evidence = calloc(1, sizeof *evidence);
    if (!evidence)
        return FAIL_MEMORY(error);
    evidence->candidate = candidate;
    evidence->significance = SIGNIFICANCE;
    int status = evidence_begin(evidence, arms, error);
    if (status == 0)
        take_effects(ways, way, evidence);
    if (status == 0 && replay_coschedules(&candidate.setting))
        status = check_coscheduling(ways, evidence, arms, error);
    evidence_free(evidence);
    free(evidence);
    return status;
}

ReplaySettings site_with_mode(ReplaySettings settings, const char *mode)
{
    ReplaySettings preset = replay_settings_preset();
    settings = replay_settings_off(settings);
    replay_settings_simplify(&settings, &preset);
    while (strcmp(mode_name((size_t)settings.fragment), mode) != 0)
        settings.fragment++;
    if (replay_coschedules(&settings))
        settings.sharing = SHARING_NODES;
    return settings;
}

static int compare_all(Ways *ways, Arms *arms, const Rivals *rivals, Error *error)
{
    ReplaySettings site = site_with_mode(rivals->spread, "off");
    ReplaySettings compact = site;
    ReplaySettings shared = site;
    bool must_share = has_shared_partition(arms->question, &site);
    ReplaySettings unshared = rivals->also_spread ? *rivals->also_spread : rivals->spread;
    compact.sharing = unshared.sharing = SHARING_NODES;
    shared.sharing = must_share ? site.sharing : SHARING_CORES;
    const struct {
        const char *name;
        const ReplaySettings *settings;
    } rows[MOST_WAYS] = {{"compact", must_share ? NULL : &compact},
                         {"shared", &shared},
                         {"spread", &rivals->spread},
                         {"spread", rivals->also_spread},
                         {"spread_unshared", site.sharing && !must_share ? &unshared : NULL},
                         {"coscheduled", rivals->coscheduled}};
    for (size_t i = 0; i < MOST_WAYS; i++)
        if (rows[i].settings &&
            measure(ways, arms, rows[i].name,
                    (Candidate){*rows[i].settings, site, .machine = rivals->machine}, error) < 0)
            return -1;
    return words_check(&ways->owned, error);
}

Ways *ways_compare(Arms *arms, const Rivals *rivals, Error *error)
{
    Ways *ways = calloc(1, sizeof *ways);
    if (!ways)
        return (void)FAIL_MEMORY(error), NULL;
    if (compare_all(ways, arms, rivals, error) == 0)
        return ways;
    ways_destroy(ways);
    return NULL;
}

void ways_destroy(Ways *ways)
{
    if (!ways)
        return;
    words_free(&ways->owned);
    text_free(&ways->checks);
    slowed_free(&ways->programs);
    free(ways);
}

int ways_may_write(const Folder *folder, Error *error)
{
    return folder_may_write(folder, "ways.csv", error);
}

int ways_write(const Ways *ways, Folder *folder, Error *error)
{
    Output *output = folder_add(folder, "ways.csv", error);
    if (!output)
        return -1;
    Text *out = output_text(output);
    fields_add_keys(out, way_fields, "");
    fields_end_row(out);
    for (size_t i = 0; i < ways->count; i++) {
        fields_add_cells(out, way_fields, &ways->rows[i]);
        fields_end_row(out);
    }
    if (!ways->checks.size)
        return 0;
    if (!(output = folder_add(folder, "coschedule_checks.csv", error)))
        return -1;
    text_add_span(output_text(output), text_span(&ways->checks));
    return slowed_write(folder, &ways->programs, ways->repeats, error);
}

cJSON *ways_json(const Ways *ways)
{
    cJSON *array = cJSON_CreateArray();
    bool whole = array;
    for (size_t i = 0; whole && ways && i < ways->count; i++) {
        cJSON *row = cJSON_CreateObject();
        whole = json_put(array, NULL, row) && fields_add_json(row, way_fields, &ways->rows[i]);
    }
    return json_if_whole(array, whole);
}
