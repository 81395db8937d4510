#include "study/sweep/cell.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/align.h"

#define FAR_WORSE 1.5

#define CELL_AS(key, member, kind) \
    { \
        key, NULL, kind, offsetof(Cell, member) \
    }
#define CELL(member, kind) CELL_AS(#member, member, kind)
/* NOLINTBEGIN(bugprone-macro-parentheses): offsetof takes no parentheses in a member's name */
#define COMPARISON(prefix, member) \
    CELL_AS(prefix "time_ratio", member.time_ratio, FIELD_REAL), \
        CELL_AS(prefix "speedup", member.speedup, FIELD_REAL), \
        CELL_AS(prefix "speedup_low", member.speedup_low, FIELD_REAL), \
        CELL_AS(prefix "speedup_high", member.speedup_high, FIELD_REAL), \
        CELL_AS(prefix "p_value", member.p_value, FIELD_REAL), \
        CELL_AS(prefix "p_holm", member.p_holm, FIELD_REAL)
#define MEANS(prefix, member) \
    CELL_AS(prefix "mean_makespan", member.times[METRIC_MAKESPAN], FIELD_TIME), \
        CELL_AS(prefix "mean_turnaround", member.times[METRIC_TURNAROUND], FIELD_TIME), \
        CELL_AS(prefix "mean_wait", member.times[METRIC_WAIT], FIELD_TIME), \
        CELL_AS(prefix "mean_bounded_slowdown", member.slowdown, FIELD_REAL), \
        CELL_AS(prefix "bound_ratio", member.bound_ratio, FIELD_REAL), \
        CELL_AS(prefix "used", member.used, FIELD_SHARE), \
        CELL_AS(prefix "natural_fragmentation", member.natural_fragmentation, FIELD_SHARE), \
        CELL_AS(prefix "artificial_fragmentation", member.artificial_fragmentation, FIELD_SHARE), \
        CELL_AS(prefix "external_fragmentation", member.external_fragmentation, FIELD_SHARE), \
        CELL_AS(prefix "availability", member.availability, FIELD_SHARE), \
        CELL_AS(prefix "unproductive_loss", member.unproductive_loss, FIELD_SHARE), \
        CELL_AS(prefix "lost_work", member.lost_work, FIELD_SHARE), \
        CELL_AS(prefix "checkpoint_time", member.checkpoint_time, FIELD_SHARE), \
        CELL_AS(prefix "struck", member.interrupted, FIELD_REAL)
#define OWN_GROUP(group, key) \
    CELL_AS(key "_jobs", means.groups[group].jobs, FIELD_REAL), GROUP_TIMES("", means, group, key)
#define OFF_GROUP(group, key) GROUP_TIMES("off_", off, group, key)
#define GROUP_TIMES(prefix, member, group, key) \
    CELL_AS(prefix key "_mean_wait", member.groups[group].mean_wait, FIELD_TIME), \
        CELL_AS(prefix key "_mean_turnaround", member.groups[group].mean_turnaround, FIELD_TIME)
/* NOLINTEND(bugprone-macro-parentheses) */

static const Field cell_fields[] = {
    CELL(repeats, FIELD_COUNT),
    CELL(metric, FIELD_TEXT),
    COMPARISON("", headline),
    CELL(verdict, FIELD_TEXT),
    CELL(note, FIELD_TEXT),
    CELL(mode_options, FIELD_TEXT),
    MEANS("", means),
    MEANS("off_", off),
    COMPARISON("makespan_", by_metric[METRIC_MAKESPAN]),
    COMPARISON("turnaround_", by_metric[METRIC_TURNAROUND]),
    COMPARISON("wait_", by_metric[METRIC_WAIT]),
    CELL(jobs, FIELD_REAL),
    CELL(rejected, FIELD_REAL),
    CELL(abandoned, FIELD_REAL),
    CELL(fragmented, FIELD_REAL),
    CELL(killed_by_widening, FIELD_REAL),
    CELL(measured_jobs, FIELD_REAL),
    CELL(measured_core_share, FIELD_SHARE),
    CELL(transferred_jobs, FIELD_REAL),
    CELL(transferred_core_share, FIELD_SHARE),
    CELL_AS("dealt_jobs", random_jobs, FIELD_REAL),
    CELL_AS("dealt_core_share", random_core_share, FIELD_SHARE),
    CELL_AS("offered_load", means.offered_load, FIELD_REAL),
    FOR_EACH_GROUP(OWN_GROUP),
    FOR_EACH_WIDTH_GROUP(OFF_GROUP),
    CELL_AS("charged_core_hours", means.charged_core_hours, FIELD_REAL),
    CELL_AS("energy_kwh", means.energy_kwh, FIELD_REAL),
    CELL_AS("off_charged_core_hours", off.charged_core_hours, FIELD_REAL),
    CELL_AS("off_energy_kwh", off.energy_kwh, FIELD_REAL),
    COMPARISON("bounded_slowdown_", by_metric[METRIC_SLOWDOWN]),
    CELL_AS("makespan_verdict", verdicts[METRIC_MAKESPAN], FIELD_TEXT),
    CELL_AS("turnaround_verdict", verdicts[METRIC_TURNAROUND], FIELD_TEXT),
    CELL_AS("wait_verdict", verdicts[METRIC_WAIT], FIELD_TEXT),
    CELL_AS("bounded_slowdown_verdict", verdicts[METRIC_SLOWDOWN], FIELD_TEXT),
    CELL(sampling, FIELD_TEXT),
    CELL(windows, FIELD_COUNT),
    CELL(seeds, FIELD_COUNT),
    CELL(coscheduled, FIELD_REAL),
    CELL(slowed, FIELD_REAL),
    CELL(max_job_slowdown, FIELD_SHARE),
    CELL_AS("user_fairness", means.fairness.index, FIELD_REAL),
    CELL_AS("max_user_bounded_slowdown", means.fairness.highest, FIELD_REAL),
    CELL_AS("off_user_fairness", off.fairness.index, FIELD_REAL),
    CELL_AS("off_max_user_bounded_slowdown", off.fairness.highest, FIELD_REAL),
    {0},
};

/* A slowdown is compared as so many seconds. */
static Time time_of(const Metrics *metrics, size_t metric)
{
    double slowdown = metrics->mean_bounded_slowdown;
    const Time times[METRIC_COUNT] = {metrics->makespan, metrics->mean_turnaround,
                                      metrics->mean_wait,
                                      isnan(slowdown) ? TIME_NONE : llround(slowdown * SECOND)};
    return times[metric];
}

/* Fills `values` with each repeat's time, and returns their mean. */
static Time gather(const Outcome *outcomes, size_t repeats, size_t metric, bool off, double *values)
{
    Wide sum = 0;
    bool known = true;
    for (size_t i = 0; i < repeats; i++) {
        Time time = time_of(off ? &outcomes[i].off : &outcomes[i].run, metric);
        values[i] = time == TIME_NONE ? NAN : (double)time;
        known &= time != TIME_NONE;
        sum += time;
    }
    return known ? time_mean(sum, repeats) : TIME_NONE;
}

static void add_shares(CellMeans *means, const Metrics *metrics, double repeats)
{
    means->offered_load += metrics->offered_load / repeats;
    means->slowdown += metrics->mean_bounded_slowdown / repeats;
    means->fairness.index += metrics->fairness.index / repeats;
    means->fairness.highest += metrics->fairness.highest / repeats;
    means->bound_ratio += metrics->bound_ratio / repeats;
    means->availability += metrics->availability / repeats;
    means->unproductive_loss += metrics->unproductive_loss / repeats;
    means->lost_work += metrics->lost_work / repeats;
    means->checkpoint_time += metrics->checkpoint_time / repeats;
    means->interrupted += (double)metrics->interrupted / repeats;
    means->charged_core_hours += metrics->charged_core_hours / repeats;
    means->energy_kwh += metrics->energy_kwh / repeats;
    means->used += metrics->used / repeats;
    means->natural_fragmentation += metrics->natural_fragmentation / repeats;
    means->artificial_fragmentation += metrics->artificial_fragmentation / repeats;
    means->external_fragmentation += metrics->external_fragmentation / repeats;
}

static CellGroup pool_group(const Outcome *outcomes, size_t repeats, size_t group, bool off)
{
    Wide wait = 0;
    Wide turnaround = 0;
    size_t jobs = 0;
    for (size_t i = 0; i < repeats; i++) {
        const GroupMeans *means = &(off ? &outcomes[i].off : &outcomes[i].run)->groups[group];
        jobs += (size_t)means->jobs;
        wait += (Wide)means->mean_wait * means->jobs;
        turnaround += (Wide)means->mean_turnaround * means->jobs;
    }
    if (!jobs)
        return (CellGroup){0, TIME_NONE, TIME_NONE};
    return (CellGroup){(double)jobs / (double)repeats, time_mean(wait, jobs),
                       time_mean(turnaround, jobs)};
}

static void add_counts(Cell *cell, const Metrics *run, double repeats)
{
    cell->jobs += (double)run->jobs / repeats;
    cell->rejected += (double)run->rejected / repeats;
    cell->abandoned += (double)run->abandoned / repeats;
    cell->killed_by_widening += (double)run->killed_by_widening / repeats;
    cell->fragmented += (double)run->fragmented / repeats;
    cell->coscheduled += (double)run->coscheduled / repeats;
    cell->slowed += (double)run->slowed / repeats;
    cell->max_job_slowdown = fmax(cell->max_job_slowdown, run->max_job_slowdown);
    cell->measured_jobs += (double)run->curve_jobs[CURVE_MEASURED] / repeats;
    cell->transferred_jobs += (double)run->curve_jobs[CURVE_TRANSFERRED] / repeats;
    cell->random_jobs += (double)run->curve_jobs[CURVE_RANDOM] / repeats;
    cell->measured_core_share += run->curve_core_share[CURVE_MEASURED] / repeats;
    cell->transferred_core_share += run->curve_core_share[CURVE_TRANSFERRED] / repeats;
    cell->random_core_share += run->curve_core_share[CURVE_RANDOM] / repeats;
}

/* One that an administrator would set, apart from the share. */
static bool is_mode_option(size_t option)
{
    return (option >= REPLAY_OPTION(fragment) && option < REPLAY_OPTION(speedup_scale)) ||
           option == REPLAY_OPTION(pairing) || option == REPLAY_OPTION(max_slowdown);
}

/* "fragment=always max-width=25%" */
static void name_mode_options(Cell *cell)
{
    enum { DIGEST_SIZE = sizeof "... 12345678" };
    ReplaySettings preset = replay_settings_preset();
    Text text = {0};
    for (size_t i = REPLAY_OPTION(fragment); i < REPLAY_OPTION_COUNT; i++) {
        if (text.size && (!is_mode_option(i) || !replay_option_matters(&cell->settings, i) ||
                          replay_setting(&cell->settings, i) == replay_setting(&preset, i)))
            continue;
        text_format(&text, "%s%s=", text.size ? " " : "", replay_options[i].name);
        option_add_value(&text, &replay_options[i], &cell->settings);
    }
    snprintf(cell->mode_text, sizeof cell->mode_text, "%s", text_string(&text));
    if (text.size >= sizeof cell->mode_text) /* long width rules must still differ */
        snprintf(cell->mode_text + sizeof cell->mode_text - DIGEST_SIZE, DIGEST_SIZE, "... %08x",
                 (uint32_t)crc32(0, (const Bytef *)text_string(&text), (uInt)text.size));
    cell->mode_options = cell->mode_text;
    text_free(&text);
}

/* Seeds are no further periods, so each cold window has the mean of its seeds. */
static void average_seeds(double *values, size_t windows, size_t seeds)
{
    for (size_t window = 0; window < windows; window++) {
        for (size_t seed = 1; seed < seeds; seed++)
            values[window] += values[seed * windows + window];
        values[window] /= (double)seeds;
    }
}

/* `values` has room for three for each replay. */
static int compare(Cell *cell, const Grid *grid, const Outcome *outcomes, const Outcome *rows,
                   Metric metric, double *values, Error *error)
{
    size_t repeats = grid->repeats;
    size_t windows = grid->windows.count;
    double *with = values + repeats;
    Comparison *result = &cell->by_metric[metric];
    cell->off.times[metric] = gather(outcomes, repeats, metric, true, values);
    cell->means.times[metric] = gather(outcomes, repeats, metric, false, with);
    if (grid->sampling == SAMPLING_WARM && metric != METRIC_MAKESPAN)
        return windows_compare(result, rows, windows, grid->seeds, metric, error);
    size_t seeds = windows ? grid->seeds : 1; /* in each pair */
    size_t pairs = repeats / seeds;
    average_seeds(values, pairs, seeds);
    average_seeds(with, pairs, seeds);
    *result = paired_compare(values, with, pairs, with + repeats);
    return 0;
}

int cell_summarise(Cell *cell, const Grid *grid, const Outcome *outcomes, const Outcome *rows,
                   Error *error)
{
    size_t repeats = grid->repeats;
    double *values = calloc(3 * repeats, sizeof *values);
    int status = values ? 0 : FAIL_MEMORY(error);
    for (Metric metric = 0; status == 0 && metric < METRIC_COUNT; metric++)
        status = compare(cell, grid, outcomes, rows, metric, values, error);
    free(values);
    bool any_waited = false;
    for (size_t i = 0; i < repeats; i++) {
        add_shares(&cell->means, &outcomes[i].run, (double)repeats);
        add_shares(&cell->off, &outcomes[i].off, (double)repeats);
        add_counts(cell, &outcomes[i].run, (double)repeats);
        any_waited |= outcomes[i].run.max_wait > 0 || outcomes[i].off.max_wait > 0;
    }
    for (size_t group = 0; group < GROUP_COUNT; group++) {
        cell->means.groups[group] = pool_group(outcomes, repeats, group, false);
        cell->off.groups[group] = pool_group(outcomes, repeats, group, true);
    }
    name_mode_options(cell);
    cell->repeats = (int64_t)grid_rows(grid);
    cell->windows = (int64_t)grid->windows.count;
    cell->seeds = (int64_t)grid->seeds;
    cell->sampling = sampling_name(grid->sampling);
    cell->note = any_waited || cell->jobs == 0 ? NULL : "no queue";
    return status;
}

static void correct(Cell *cells, size_t count, size_t metric, double **tests)
{
    size_t test_count = 0;
    for (size_t i = 0; i < count; i++) {
        Comparison *comparison = &cells[i].by_metric[metric];
        if (cells[i].is_baseline || isnan(comparison->p_value))
            continue;
        comparison->p_holm = comparison->p_value;
        tests[test_count++] = &comparison->p_holm;
    }
    holm_adjust(tests, test_count);
}

/* A queue that runs away once in a log is too rare for a test, and yet it happened. */
static bool whole_log_is_far_worse(const Cell *cell, size_t metric)
{
    return strcmp(cell->sampling, sampling_name(SAMPLING_WARM)) == 0 &&
           cell->by_metric[metric].time_ratio >= FAR_WORSE &&
           (metric == METRIC_SLOWDOWN ||
            cell->means.times[metric] - cell->off.times[metric] >= 60 * SECOND);
}

static const char *verdict_on(const Cell *cell, size_t metric)
{
    const Comparison *comparison = &cell->by_metric[metric];
    if (cell->is_baseline)
        return "baseline";
    return !isnan(comparison->p_holm) && whole_log_is_far_worse(cell, metric)
               ? "loss"
               : comparison_verdict(comparison);
}

int cells_conclude(Cell *cells, size_t count, Metric metric, Error *error)
{
    double **tests = calloc(count, sizeof *tests);
    if (!tests)
        return FAIL_MEMORY(error);
    for (size_t each = 0; each < METRIC_COUNT; each++)
        correct(cells, count, each, tests);
    free(tests);
    for (size_t i = 0; i < count; i++) {
        cells[i].metric = metric_name(metric);
        cells[i].headline = cells[i].by_metric[metric];
        for (size_t each = 0; each < METRIC_COUNT; each++)
            cells[i].verdicts[each] = verdict_on(&cells[i], each);
        cells[i].verdict = cells[i].verdicts[metric];
    }
    return 0;
}

void cell_add_keys(Text *out)
{
    replay_settings_add_keys(out);
    fields_add_keys(out, cell_fields, "");
    fields_end_row(out);
}

void cell_add_row(Text *out, const Cell *cell)
{
    replay_settings_add_cells(out, &cell->settings);
    fields_add_cells(out, cell_fields, cell);
    fields_end_row(out);
}

cJSON *cell_json(const Cell *cell)
{
    cJSON *json = cJSON_CreateObject();
    return json_if_whole(json, options_add_json(json, replay_options, &cell->settings) &&
                                   fields_add_json(json, cell_fields, cell));
}

static bool varies(size_t option, const Cell *cells, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (replay_setting(&cells[i].settings, option) !=
            replay_setting(&cells[0].settings, option))
            return true;
    return false;
}

/* One with a key is shown only if that is the metric, or for "energy" if a cell has any. */
static const Field shown_fields[] = {
    {"", "makespan", FIELD_TIME, offsetof(Cell, means.times[METRIC_MAKESPAN])},
    {"", "turnaround", FIELD_TIME, offsetof(Cell, means.times[METRIC_TURNAROUND])},
    {"wait", "wait", FIELD_TIME, offsetof(Cell, means.times[METRIC_WAIT])},
    {"bounded_slowdown", "slowdown", FIELD_REAL, offsetof(Cell, means.slowdown)},
    {"", "core-hours", FIELD_REAL, offsetof(Cell, means.charged_core_hours)},
    {"energy", "kWh", FIELD_REAL, offsetof(Cell, means.energy_kwh)},
    {"", "speed-up", FIELD_REAL, offsetof(Cell, headline.speedup)},
    {"", "low", FIELD_REAL, offsetof(Cell, headline.speedup_low)},
    {"", "high", FIELD_REAL, offsetof(Cell, headline.speedup_high)},
    {"", "verdict", FIELD_TEXT, offsetof(Cell, verdict)},
};

/* With no cell, the header. */
static void add_table_row(Text *rows, const Cell *cell, const bool *shown_options,
                          const char *metric, bool has_energy)
{
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++) {
        if (!shown_options[i])
            continue;
        if (cell)
            replay_setting_add_readable(rows, &cell->settings, i);
        else
            text_add(rows, replay_options[i].name);
        text_add_char(rows, '\t');
    }
    for (size_t i = 0; i < COUNT_OF(shown_fields); i++) {
        const char *key = shown_fields[i].key;
        if (*key && strcmp(key, metric) != 0 && !(has_energy && strcmp(key, "energy") == 0))
            continue;
        if (cell)
            field_add_readable(rows, &shown_fields[i], cell);
        else
            text_add(rows, shown_fields[i].label);
        text_add_char(rows, '\t');
    }
    text_format(rows, "%s\n", cell && cell->note ? cell->note : "");
}

void cells_add_table(Text *out, const Cell *cells, size_t count)
{
    Text rows = {0};
    bool shown_options[REPLAY_OPTION_COUNT];
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++)
        shown_options[i] = i == 0 || varies(i, cells, count);
    bool has_energy = false;
    for (size_t i = 0; i < count; i++)
        has_energy |= !isnan(cells[i].means.energy_kwh);
    add_table_row(&rows, NULL, shown_options, cells->metric, has_energy);
    for (size_t i = 0; i < count; i++)
        add_table_row(&rows, &cells[i], shown_options, cells->metric, has_energy);
    align_columns(out, &rows);
    text_free(&rows);
}
