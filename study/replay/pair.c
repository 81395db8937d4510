#include "study/replay/pair.h"

#include <math.h>
#include <stdlib.h>

#include "base/align.h"
#include "policies/registry.h"
#include "study/replay/breakdown_output.h"
#include "study/replay/distributions.h"
#include "study/replay/gantt.h"
#include "study/replay/halves_chart.h"
#include "study/replay/timeline.h"

/* Its groups are of the same jobs as the fragmenting replay's, so that they show who pays. */
static int run_off(Pair *pair, ReplayInputs inputs, ReplaySettings settings, Keep keep,
                   Error *error)
{
    const Schedule *schedule = &pair->replay.schedule;
    bool *fragmented = malloc(schedule->count + 1);
    if (!fragmented)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < schedule->count; i++)
        fragmented[i] =
            schedule->requests[i].curve != CURVE_NONE || schedule_ran_on_halves(schedule, i);
    if (keep == KEEP_METRICS)
        replay_free(&pair->replay);
    inputs.explanation = NULL;
    inputs.ticker.replay++;
    inputs.as_fragmented = fragmented;
    int status =
        replay_run(&pair->off, inputs, replay_settings_off(settings), pair->machine, error);
    free(fragmented);
    return status;
}

int pair_find_nodes(Pair *pair, ReplayInputs inputs, Error *error)
{
    const Replay *own = &pair->replay;
    const Replay *off = pair_off(pair);
    NodeGroup group;
    Cluster cluster = replay_cluster(own, inputs, &group);
    if (!own->record.attempt_count)
        return node_ids_assign(&pair->node_ids, &own->schedule, error);
    if (off && off->record.attempt_count &&
        attempt_schedule_init(&pair->off_attempts, &off->record, &off->schedule, &cluster, error) <
            0)
        return -1;
    return attempt_schedule_init(&pair->attempts, &own->record, &own->schedule, &cluster, error);
}

static int find_range(Pair *pair, ReplayInputs inputs, ReplaySettings settings, Error *error)
{
    const Metrics *metrics = &pair->replay.metrics;
    double plain_wait;
    inputs.explanation = NULL;
    inputs.wants_nodes = inputs.wants_breakdown = false;
    inputs.ticker.replay = inputs.ticker.replays - 1;
    if (what_if_replay_plain(&plain_wait, pair->fitted, inputs, settings, pair->machine, error) < 0)
        return -1;
    pair->what_if =
        what_if_of(pair->fitted, (double)inputs.workload->count,
                   metrics->jobs ? (double)metrics->mean_wait / SECOND : NAN, plain_wait);
    return 0;
}

static void take_replay(Pair *pair, ReplayInputs inputs, Machine machine)
{
    pair->machine = machine;
    pair->is_batch = workload_is_batch(inputs.workload);
    if (inputs.explanation)
        explanation_add_lines(&pair->explanation, inputs.explanation, &pair->replay.schedule,
                              &pair->replay.record);
    pair->rejections = pair->replay.rejections;
    pair->replay.rejections = (Text){0};
}

static int compare_recorded(Pair *pair, Error *error)
{
    const Replay *plain = pair_off(pair) ? &pair->off : &pair->replay;
    return pair->compares_recorded ? recorded_compare(&pair->recorded, &plain->schedule, error) : 0;
}

int pair_run(Pair *pair, ReplayInputs inputs, ReplaySettings settings, Machine machine, Keep keep,
             Error *error)
{
    inputs.wants_nodes = keep != KEEP_METRICS;
    inputs.ticker.replays = (replay_fragments(&settings) ? 2U : 1U) + (pair->fitted ? 1U : 0U);
    if (replay_run(&pair->replay, inputs, settings, machine, error) < 0)
        return -1;
    take_replay(pair, inputs, machine);
    if ((replay_fragments(&settings) && run_off(pair, inputs, settings, keep, error) < 0) ||
        (pair->fitted && find_range(pair, inputs, settings, error) < 0) ||
        compare_recorded(pair, error) < 0)
        return -1;
    return keep == KEEP_SCHEDULES ? pair_find_nodes(pair, inputs, error) : 0;
}

int pair_take_alone(Pair *pair, ReplayInputs inputs, Machine machine, Error *error)
{
    pair->is_alone = true;
    take_replay(pair, inputs, machine);
    return compare_recorded(pair, error);
}

void pair_free(Pair *pair)
{
    replay_free(&pair->replay);
    replay_free(&pair->off);
    breakdown_free(&pair->replay.breakdown);
    breakdown_free(&pair->off.breakdown);
    node_ids_free(&pair->node_ids);
    attempt_schedule_free(&pair->attempts);
    attempt_schedule_free(&pair->off_attempts);
    text_free(&pair->rejections);
    text_free(&pair->explanation);
}

const Schedule *pair_stays(const Pair *pair)
{
    return pair->attempts.last ? &pair->attempts.schedule : &pair->replay.schedule;
}

const NodeIds *pair_node_ids(const Pair *pair)
{
    return pair->attempts.last ? &pair->attempts.ids : &pair->node_ids;
}

const Replay *pair_off(const Pair *pair)
{
    return replay_fragments(&pair->replay.settings) && !pair->is_alone ? &pair->off : NULL;
}

static void add_metric_row(Text *rows, const Field *field, const Pair *pair)
{
    const Replay *off = pair_off(pair);
    bool is_detail = field->label[0] == ' ' && field->kind != FIELD_TIME;
    if (is_detail && field_is_blank(field, &pair->replay.metrics) &&
        (!off || field_is_blank(field, &off->metrics)))
        return;
    text_format(rows, "%s\t", field->label);
    field_add_readable(rows, field, &pair->replay.metrics);
    if (off) {
        text_add_char(rows, '\t');
        field_add_readable(rows, field, &off->metrics);
    }
    text_add_char(rows, '\n');
}

/* Those that the rest of the table does not show. */
static void add_unusual_options(Text *out, const ReplaySettings *settings)
{
    ReplaySettings usual = replay_settings_preset();
    replay_settings_settle(&usual, NULL);
    usual.policy = settings->policy;
    usual.cluster = settings->cluster;
    usual.cores_per_node = settings->cores_per_node;
    usual.nodes = settings->nodes;
    usual.fragment = settings->fragment;
    usual.share = settings->share;
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++)
        if (replay_setting(settings, i) != replay_setting(&usual, i)) {
            text_format(out, ", %s ", replay_options[i].name);
            replay_setting_add_readable(out, settings, i);
        }
}

static void add_machine(Text *out, const Pair *pair)
{
    Machine machine = pair->machine;
    int64_t cores = pair->replay.indicators.cores;
    text_format(out, "machine: %d node%s ", machine.nodes, plural(machine.nodes));
    if (pair->replay.settings.cluster && cores != (int64_t)machine.nodes * machine.cores_per_node)
        text_format(out, "with %lld cores in all", (long long)cores);
    else
        text_format(out, "of %d core%s", machine.cores_per_node, plural(machine.cores_per_node));
    text_format(out, ", %s\n", machine_source_phrase(machine.source));
}

void pair_add_table(Text *out, const Pair *pair)
{
    const ReplaySettings *settings = &pair->replay.settings;
    Text rows = {0};
    add_machine(out, pair);
    text_format(out, "policy: %s", policy_name((size_t)settings->policy));
    add_unusual_options(out, settings);
    text_add(out, "\n\n");
    if (pair_off(pair))
        text_format(&rows, "\t%s, %g%%\toff\n", mode_name((size_t)settings->fragment),
                    settings->share);
    for (const Field *field = metric_fields; field->label; field++)
        add_metric_row(&rows, field, pair);
    if (replay_has_site(settings) && pair->replay.metrics.jobs) {
        text_add_char(&rows, '\n');
        indicators_add_lines(
            &rows, (const Indicators *[]){&pair->replay.indicators, &pair->off.indicators},
            pair_off(pair) ? 2 : 1);
    }
    align_columns(out, &rows);
    text_free(&rows);
    if (settings->cluster)
        breakdown_add_table(out, &pair->replay, pair_off(pair));
    if (pair->compares_recorded) {
        text_add(out, pair_off(pair) ? "\nThe log against the replay with off:\n" : "\n");
        recorded_add_table(out, &pair->recorded);
    }
}

void pair_add_fairness(Text *out, const Pair *pair)
{
    Fairness own = pair->replay.metrics.fairness;
    if (isnan(own.index)) {
        text_add(out, "\nFairness is unknown, because no replayed job names its user.\n");
        return;
    }
    text_format(out,
                "\nFairness among users is %.3f by Jain's index, where 1 is even.\n"
                "The user who fares worst has a mean bounded slowdown of %.1f.\n",
                own.index, own.highest);
    if (pair_off(pair))
        text_format(out, "Without fragmentation they are %.3f and %.1f.\n",
                    pair->off.metrics.fairness.index, pair->off.metrics.fairness.highest);
}

void pair_add_what_if(Text *out, const Pair *pair)
{
    what_if_add_keys(out);
    what_if_add_row(out, &pair->what_if, &pair->replay.settings);
}

void pair_add_match(Text *out, const Pair *pair)
{
    match_add_csv(out, pair_off(pair) ? &pair->off.schedule : &pair->replay.schedule);
}

void pair_add_indicators(Text *out, const Pair *pair)
{
    indicators_add_keys(out);
    indicators_add_row(out, mode_name((size_t)pair->replay.settings.fragment), "all",
                       &pair->replay.indicators);
    if (pair_off(pair))
        indicators_add_row(out, mode_name(MODE_OFF), "all", &pair->off.indicators);
}

/* What the summary says beside the options and the metrics. */
typedef struct {
    const char *nodes_source, *metric;
} Context;

static const Field context_fields[] = {
    FIELD(Context, nodes_source, FIELD_TEXT, NULL),
    FIELD(Context, metric, FIELD_TEXT, NULL),
    {0},
};

static Context context_of(const Pair *pair)
{
    return (Context){machine_source_name(pair->machine.source),
                     metric_name(metric_for(pair->is_batch))};
}

static cJSON *replay_json(const Replay *replay, Context context)
{
    cJSON *json = cJSON_CreateObject();
    return json_if_whole(
        json,
        options_add_json(json, replay_options, &replay->settings) &&
            fields_add_json(json, context_fields, &context) &&
            fields_add_json(json, metric_fields, &replay->metrics) &&
            indicators_add_json(cJSON_AddObjectToObject(json, "indicators"), &replay->indicators) &&
            (!replay->settings.cluster || breakdown_add_json(json, &replay->breakdown)));
}

static bool add_explanation(cJSON *json, const Text *lines)
{
    cJSON *items = cJSON_AddArrayToObject(json, "explanation");
    bool whole = !lines->failed;
    for (Span rest = text_span(lines); whole && rest.size;) {
        Text line = {0};
        text_add_span(&line, span_take_until(&rest, '\n'));
        whole = json_put(items, NULL, json_from_text(&line, false));
    }
    return whole;
}

cJSON *pair_json(const Pair *pair)
{
    Context context = context_of(pair);
    cJSON *json = replay_json(&pair->replay, context);
    return json_if_whole(
        json, (!pair_off(pair) || json_put(json, "off", replay_json(&pair->off, context))) &&
                  (!pair->fitted || json_put(json, "what_if", what_if_json(&pair->what_if))) &&
                  (!pair->compares_recorded ||
                   json_put(json, "recorded", recorded_json(&pair->recorded))) &&
                  (!pair->explanation.size || add_explanation(json, &pair->explanation)));
}

static void add_csv_row(Text *out, const Replay *replay, Context context)
{
    replay_settings_add_cells(out, &replay->settings);
    fields_add_cells(out, context_fields, &context);
    fields_add_cells(out, metric_fields, &replay->metrics);
    fields_end_row(out);
}

void pair_add_csv(Text *out, const Pair *pair)
{
    replay_settings_add_keys(out);
    fields_add_keys(out, context_fields, "");
    fields_add_keys(out, metric_fields, "");
    fields_end_row(out);
    add_csv_row(out, &pair->replay, context_of(pair));
    if (pair_off(pair))
        add_csv_row(out, &pair->off, context_of(pair));
}

int pair_write_pictures(const Pair *pair, Folder *folder, Error *error)
{
    const Schedule *schedule = pair_stays(pair);
    const Schedule *off =
        pair->off_attempts.last ? &pair->off_attempts.schedule : &pair->off.schedule;
    if (!schedule->count)
        return 0;
    Output *timeline = folder_add(folder, "timeline.csv", error);
    if (!timeline)
        return -1;
    timeline_add_csv(output_text(timeline), schedule, pair_off(pair) ? off : NULL);
    Output *quantiles = folder_add(folder, "distributions.csv", error);
    if (!quantiles || distributions_add_csv(output_text(quantiles), &pair->replay.schedule,
                                            pair_off(pair) ? &pair->off.schedule : NULL, error) < 0)
        return -1;
    if (replay_coschedules(&pair->replay.settings))
        return halves_chart_write(folder, &pair->replay, error);
    return gantt_write(folder, schedule, pair_node_ids(pair), error);
}
