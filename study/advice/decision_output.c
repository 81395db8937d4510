/* A decision as tables and as JSON. */
#include <math.h>

#include "base/io/csv.h"
#include "study/advice/decided.h"
#include "study/advice/decision.h"

typedef struct {
    const char *verdict, *trust, *options, *metric;
    double speedup, speedup_low, speedup_high;
    const char *reason, *next_step;
    int64_t jobs, widened;
    double offered_load, tolerance;
    Time recorded_wait, model_wait;
} Headline;

#define OWN(member, kind) FIELD(Headline, member, kind, NULL)

static const Field headline_fields[] = {
    OWN(verdict, FIELD_TEXT),      OWN(trust, FIELD_TEXT),
    OWN(options, FIELD_TEXT),      OWN(metric, FIELD_TEXT),
    OWN(speedup, FIELD_REAL),      OWN(speedup_low, FIELD_REAL),
    OWN(speedup_high, FIELD_REAL), OWN(reason, FIELD_TEXT),
    OWN(next_step, FIELD_TEXT),    OWN(jobs, FIELD_COUNT),
    OWN(widened, FIELD_COUNT),     OWN(offered_load, FIELD_REAL),
    OWN(tolerance, FIELD_REAL),    OWN(recorded_wait, FIELD_TIME),
    OWN(model_wait, FIELD_TIME),   {0},
};

static Headline headline_of(const Decision *decision)
{
    const Evidence *evidence = decision->evidence;
    const Comparison *result = evidence_comparison(evidence);
    const ModelTrust *model = &decision->question.model;
    return (Headline){advice_name(decision->ruling.advice),
                      model->trust,
                      text_string(&decision->tried[decision->chosen].options),
                      metric_name(evidence->metric),
                      result->speedup,
                      result->speedup_low,
                      result->speedup_high,
                      decision->ruling.reason,
                      decision->ruling.next_step,
                      (int64_t)evidence->contrast.count,
                      (int64_t)evidence->contrast.widened,
                      evidence->offered_load,
                      decision->question.tolerance,
                      model->trust ? model->recorded_wait : TIME_NONE,
                      model->trust ? model->model_wait : TIME_NONE};
}

bool decision_add_json(cJSON *object, const Decision *decision)
{
    Headline headline = headline_of(decision);
    bool whole = fields_add_json(object, headline_fields, &headline);
    cJSON *checks = cJSON_AddObjectToObject(object, "checks");
    for (CheckName check = 0; whole && check < CHECK_COUNT; check++) {
        CheckResult result = decision->evidence->findings[check].result;
        whole = json_put(checks, check_name(check),
                         result == CHECK_NOT_MADE ? cJSON_CreateNull()
                                                  : cJSON_CreateBool(result == CHECK_PASSED));
    }
    return whole;
}

static void add_text(Text *out, const char *text)
{
    csv_add_text(out, text);
    text_add_char(out, ',');
}

static void add_real(Text *out, double value)
{
    if (isfinite(value))
        text_add_real(out, value);
    text_add_char(out, ',');
}

static void add_rule(Text *out, const Decision *decision)
{
    const Candidate *candidate = decision_candidate(decision);
    WidthRule rule = decision_rule(decision);
    if (!replay_fragments(&candidate->setting) || candidate->setting.width_rule) {
        text_add(out, ",,,");
        return;
    }
    add_text(out, replay_options[REPLAY_OPTION(width)].choices(rule.pick));
    add_real(out, rule.least_efficiency);
    add_real(out, rule.most_nodes);
}

static void add_decision(Text *out, const Decision *decision)
{
    Headline headline = headline_of(decision);
    const Candidate *candidate = decision_candidate(decision);
    ReplaySettings setting = candidate->setting;
    setting.nodes = candidate->machine.nodes;
    setting.cores_per_node = candidate->machine.cores_per_node;
    fields_add_keys(out, headline_fields, "");
    text_add(out, "rule_width,rule_min_efficiency,rule_max_width,");
    replay_settings_add_keys(out);
    fields_end_row(out);
    fields_add_cells(out, headline_fields, &headline);
    add_rule(out, decision);
    replay_settings_add_cells(out, &setting);
    fields_end_row(out);
}

static void add_checks(Text *out, const Decision *decision)
{
    evidence_add_checks(out, decision->evidence);
}

static void add_measure(Text *out, const char *name, const Measure *measure)
{
    const Comparison *result = &measure->comparison;
    if (isnan(measure->means[BEFORE]))
        return;
    add_text(out, name);
    add_real(out, measure->means[BEFORE]);
    add_real(out, measure->means[AFTER]);
    add_real(out, result->speedup);
    add_real(out, result->speedup_low);
    add_real(out, result->speedup_high);
    text_format(out, "%s\n", comparison_verdict(result));
}

/* A total of the whole replay, which has no interval. */
static Measure cost_of(const Contrast *contrast, bool is_energy)
{
    Measure cost = {{0}, {NAN, NAN, NAN, NAN, NAN, NAN}};
    for (size_t side = 0; side < SIDES; side++)
        for (size_t i = 0; i < contrast->repeats; i++) {
            const Metrics *metrics = &contrast->runs[side][i].metrics;
            cost.means[side] += (is_energy ? metrics->energy_kwh : metrics->charged_core_hours) /
                                (double)contrast->repeats;
        }
    cost.comparison.speedup = speedup_between(cost.means[BEFORE], cost.means[AFTER]);
    return cost;
}

static void add_before_after(Text *out, const Decision *decision)
{
    static const Metric order[] = {METRIC_WAIT, METRIC_TURNAROUND, METRIC_SLOWDOWN,
                                   METRIC_MAKESPAN};
    const Contrast *contrast = &decision->evidence->contrast;
    Measure energy = cost_of(contrast, true);
    Measure charges = cost_of(contrast, false);
    text_add(out, "measure,before,after,speedup,speedup_low,speedup_high,verdict\n");
    for (size_t i = 0; i < COUNT_OF(order); i++)
        add_measure(out, metric_name(order[i]), &contrast->measures[order[i]]);
    add_measure(out, "energy_kwh", &energy);
    add_measure(out, "charges", &charges);
}

static void add_means(Text *out, const PeriodSums sums[SIDES], Metric metric)
{
    for (size_t side = 0; side < SIDES; side++)
        add_real(out, period_sum(&sums[side], metric) / sums[side].jobs);
}

static void add_groups(Text *out, const Decision *decision)
{
    static const char *const kinds[PARTY_KINDS] = {"widened", "width", "account"};
    const Harm *harm = &decision->evidence->harm;
    text_add(out, "kind,group,jobs,wait_before,wait_after,turnaround_before,turnaround_after,"
                  "worse\n");
    for (const Party *party = harm->parties; party < harm->parties + harm->count; party++) {
        if (party->sums[BEFORE].jobs == 0)
            continue;
        add_text(out, kinds[party->kind]);
        add_text(out, party->name);
        add_real(out, party->sums[BEFORE].jobs);
        add_means(out, party->sums, METRIC_WAIT);
        add_means(out, party->sums, METRIC_TURNAROUND);
        text_add(out, party->is_harmed ? "true\n" : party->is_beyond ? "\n" : "false\n");
    }
}

static void add_part(Text *out, const Sample *periods, size_t count, const char *part,
                     Metric metric)
{
    for (const Sample *period = periods; period < periods + count; period++) {
        text_format(out, "%lld,%lld,", (long long)(period->from / SECOND),
                    (long long)(period->to / SECOND));
        add_real(out, period->sums[BEFORE].jobs);
        add_text(out, part);
        add_means(out, period->sums, metric);
        fields_end_row(out);
    }
}

static void add_periods(Text *out, const Decision *decision)
{
    const Contrast *contrast = &decision->evidence->contrast;
    Metric metric = decision->evidence->metric;
    text_add(out, "from,to,jobs,part,before,after\n");
    if (!contrast->has_periods)
        return;
    add_part(out, contrast->searched, contrast->searched_count, "search", metric);
    add_part(out, contrast->samples, contrast->sample_count, "judge", metric);
}

static void add_tried(Text *out, const Decision *decision)
{
    text_add(out, "options,speedup,verdict,failed\n");
    for (size_t i = 0; i < decision->tried_count; i++) {
        const Tried *tried = &decision->tried[i];
        add_text(out, text_string(&tried->options));
        add_real(out, tried->speedup);
        text_format(out, "%s,%s\n", tried->verdict ? tried->verdict : "",
                    text_string(&tried->failed));
        out->failed |= tried->failed.failed;
    }
}

static const struct {
    const char *name;
    void (*add)(Text *out, const Decision *decision);
} tables[] = {{"decision.csv", add_decision},         {"checks.csv", add_checks},
              {"before_after.csv", add_before_after}, {"groups.csv", add_groups},
              {"periods_compared.csv", add_periods},  {"tried.csv", add_tried}};

int decision_may_write(const Folder *folder, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (folder_may_write(folder, tables[i].name, error) < 0)
            return -1;
    return 0;
}

int decision_write(const Decision *decision, Folder *folder, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        Output *output = folder_add(folder, tables[i].name, error);
        if (!output)
            return -1;
        tables[i].add(output_text(output), decision);
    }
    return 0;
}
