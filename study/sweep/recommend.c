#include "study/sweep/recommend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/recorded.h"
#include "study/fit/verdict.h"

enum { MOST_CHECKED = 6, MOST_LISTED = 1000 };
/* The checks keep every job of every repeat, so a large workload gets fewer repeats. */
#define MOST_JOBS_KEPT 1e6
enum { FEWEST_REPEATS = 3 };

/* One setting, over the machines and other cases in which it was tried. */
typedef struct {
    const Cell *cell; /* the case in which it is checked */
    size_t cases, gains, losses;
    double speedup; /* their geometric mean */
} Standing;

typedef struct {
    const Grid *grid;
    const Cell *cells;
    bool of_halves; /* it is among the co-scheduled cells, and otherwise among the others */
    const Cell **entrants;
    size_t entrant_count;
    Standing *standings;
    size_t count;
} Contest;

static ReplaySettings baseline_of(const Contest *contest, const Cell *cell)
{
    const Grid *grid = contest->grid;
    ReplaySettings baseline =
        grid->variants.items[grid->cells[cell - contest->cells].baseline].settings;
    if (!grid->study->baseline.axes[REPLAY_OPTION(seed)].count)
        baseline.seed = cell->settings.seed;
    return baseline;
}

static bool asks_the_question(const Contest *contest, const Cell *cell)
{
    ReplaySettings baseline = baseline_of(contest, cell);
    return !cell->is_baseline && replay_fragments(&cell->settings) &&
           replay_coschedules(&cell->settings) == contest->of_halves &&
           !replay_fragments(&baseline) && cell->jobs > 0;
}

/* A saturated machine shows the largest speed-ups, and they mean nothing. A scaled gain and
 * timeouts that stay are doubts, which the checks raise by themselves. */
static int by_realism(const Cell *a, const Cell *b)
{
    int order = COMPARE(a->means.offered_load >= 1, b->means.offered_load >= 1);
    double scales[] = {a->settings.speedup_scale, b->settings.speedup_scale};
    order = order ? order : COMPARE(fabs(scales[0] - 1), fabs(scales[1] - 1));
    order = order ? order : COMPARE(scales[0], scales[1]);
    return order ? order : COMPARE(a->settings.timeouts, b->settings.timeouts);
}

static void find_entrants(Contest *contest)
{
    for (const Cell *cell = contest->cells; cell < contest->cells + contest->grid->cell_count;
         cell++) {
        if (!asks_the_question(contest, cell))
            continue;
        int order = contest->entrant_count ? by_realism(cell, *contest->entrants) : 0;
        if (order < 0)
            contest->entrant_count = 0;
        if (order <= 0)
            contest->entrants[contest->entrant_count++] = cell;
    }
}

/* By what an administrator would set. */
static int by_setting(const Cell *a, const Cell *b)
{
    int order = strcmp(a->mode_options, b->mode_options);
    order = order ? order : COMPARE(a->settings.limit_rule, b->settings.limit_rule);
    return order ? order : COMPARE(a->settings.share, b->settings.share);
}

/* Kept finite, so that a wait which falls to zero can be averaged and ranked. */
static double log_speedup(const Cell *cell)
{
    double speedup = cell->headline.speedup;
    return isnan(speedup) ? 0 : log(fmin(fmax(speedup, 1e-6), 1e6));
}

static int by_setting_and_size(const void *a, const void *b)
{
    const Cell *x = *(const Cell *const *)a;
    const Cell *y = *(const Cell *const *)b;
    int order = by_setting(x, y);
    order = order ? order : COMPARE(x->settings.nodes, y->settings.nodes);
    return order ? order : COMPARE(x, y);
}

/* 1 for a gain and -1 for a loss. A cell with nothing to test counts by its sign. */
static int outcome_of(const Cell *cell)
{
    return strcmp(cell->verdict, "undecided") == 0 ? 0 : COMPARE(log_speedup(cell), 0);
}

static bool is_own_size(const Contest *contest, const Cell *cell)
{
    int64_t processors = contest->grid->study->sources.workload.stated_processors;
    return processors && cell->settings.nodes == processors / cell->settings.cores_per_node;
}

/* Where no job waits, nobody can be harmed, and the checks would pass too easily. */
static int fitness_to_check(const Contest *contest, const Cell *cell)
{
    if (is_own_size(contest, cell))
        return 3;
    return outcome_of(cell) > 0 ? 1 + !cell->note : 0;
}

/* The middle one of the fittest, since the best would flatter the setting. The cells are in order
 * of size. */
static const Cell *case_to_check(const Contest *contest, const Cell *const *cells, size_t count)
{
    int best = 0;
    size_t equals = 0;
    for (size_t i = 0; i < count; i++)
        best = MAX(best, fitness_to_check(contest, cells[i]));
    for (size_t i = 0; i < count; i++)
        equals += fitness_to_check(contest, cells[i]) == best;
    for (size_t i = 0, seen = 0; i < count; i++)
        if (fitness_to_check(contest, cells[i]) == best && 2 * ++seen >= equals)
            return cells[i];
    return *cells;
}

static Standing standing_of(const Contest *contest, const Cell *const *cells, size_t count)
{
    Standing standing = {case_to_check(contest, cells, count), .cases = count};
    double logs = 0;
    for (size_t i = 0; i < count; i++) {
        standing.gains += outcome_of(cells[i]) > 0;
        standing.losses += outcome_of(cells[i]) < 0;
        logs += log_speedup(cells[i]);
    }
    standing.speedup = exp(logs / (double)count);
    return standing;
}

static bool qualifies(const Standing *standing)
{
    return 2 * standing->gains >= standing->cases && !standing->losses;
}

static int by_merit(const void *a, const void *b)
{
    const Standing *x = a;
    const Standing *y = b;
    int order = COMPARE(qualifies(y), qualifies(x));
    order = order ? order : COMPARE(y->speedup, x->speedup);
    return order ? order : COMPARE(x->cell, y->cell);
}

static void rank_settings(Contest *contest)
{
    const Cell **cells = contest->entrants;
    size_t count = contest->entrant_count;
    qsort(cells, count, sizeof(const Cell *), by_setting_and_size);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_setting(cells[first], cells[end]) == 0)
            end++;
        contest->standings[contest->count++] = standing_of(contest, cells + first, end - first);
    }
    qsort(contest->standings, contest->count, sizeof(Standing), by_merit);
}

static Candidate candidate_of(const Contest *contest, const Standing *standing)
{
    const Cell *cell = standing->cell;
    Candidate candidate = {cell->settings, baseline_of(contest, cell),
                           .machine = grid_machine(contest->grid, &cell->settings)};
    if (contest->grid->study->settings.window)
        candidate.windows = &cell->headline;
    if (!qualifies(standing))
        candidate.objection =
            standing->cases > 1
                ? "No setting gains in most of the cases tried without losing in another."
                : "Among all the comparisons of this study, no gain stands out from chance.";
    return candidate;
}

/* The baseline on the machine that made the log, without the study's what-ifs. */
static int find_site(ReplaySettings *settings, Machine *machine, const Study *study, Error *error)
{
    const Workload *log = &study->sources.workload;
    settings->load = 0;
    settings->set = settings->move_partition = NULL;
    settings->max_time = settings->mtbf = 0;
    if (settings->cluster) {
        settings->nodes = 0;
        replay_settings_settle(settings,
                               site_files_cluster(&study->sources.site, settings->cluster, NULL));
        machine->nodes = (int32_t)settings->nodes;
        return 0;
    }
    bool has_one_size = study->blocks->axes[REPLAY_OPTION(nodes)].count == 1;
    return !log->stated_processors && has_one_size
               ? 0
               : machine_for(machine, log, 0, settings->cores_per_node, error);
}

static int match_recorded(ModelTrust *model, const Study *study, const Candidate *candidate,
                          Error *error)
{
    ReplaySettings settings = candidate->baseline;
    Machine machine = candidate->machine;
    Replay replay = {0};
    Match match = {0};
    bool done = find_site(&settings, &machine, study, error) == 0 &&
                replay_run(&replay, sources_inputs(&study->sources), settings, machine, error) == 0;
    if (done && replay.schedule.count)
        match_measure(&match, &replay.schedule);
    replay_free(&replay);
    if (match.all.recorded > 0)
        *model = (ModelTrust){verdict_trust_by_waits(&match), NULL,
                              llround(match.all.recorded * SECOND / (double)match.all.jobs),
                              llround(match.all.simulated * SECOND / (double)match.all.jobs)};
    return done ? 0 : -1;
}

static int weigh_model(ModelTrust *model, const Study *study, const Candidate *candidate,
                       Error *error)
{
    const Fitted *fitted = study->sources.fitted;
    model->why_not = study->generator.model ? "the jobs are generated" : "the log records no waits";
    if (fitted)
        *model = model_trust_of(fitted);
    return fitted || !workload_records_waits(&study->sources.workload)
               ? 0
               : match_recorded(model, study, candidate, error);
}

static Question question_of(const Grid *grid, const Cell *cell, const SweepOptions *options)
{
    const Study *study = grid->study;
    const Fitted *fitted = study->sources.fitted;
    bool has_repeats = study->generator.model || study_is_batch(study);
    size_t most_repeats = (size_t)fmax(FEWEST_REPEATS, MOST_JOBS_KEPT / cell->jobs);
    return (Question){.inputs = sources_inputs(&study->sources),
                      .metric = (Metric)study->settings.metric,
                      .judged_from = TIME_NONE,
                      .has_plain_model = fitted,
                      .fitted_events = fitted ? fitted->events.text : NULL,
                      .generator = study->generator.model ? &study->generator : NULL,
                      .repeats = has_repeats ? MIN(grid->repeats, most_repeats) : 1,
                      .seed_of = repeat_seed,
                      .window = study->settings.window,
                      .tolerance = study->tolerance,
                      .threads = options->threads,
                      .progress = options->progress,
                      .context = options->context};
}

static int write_decision(cJSON **json, Folder *folder, const Contest *contest, Decision *decision,
                          Error *error)
{
    for (size_t i = 0; i < MIN(contest->count, MOST_LISTED); i++) {
        const Standing *standing = &contest->standings[i];
        Candidate candidate = candidate_of(contest, standing);
        if (!decision_note_tried(decision, &candidate, standing->cell->headline.speedup))
            return FAIL_MEMORY(error);
    }
    *json = cJSON_CreateObject();
    const Machine *machine = &decision_candidate(decision)->machine;
    if (!decision_add_json(*json, decision) || !json_put_real(*json, "nodes", machine->nodes))
        return FAIL_MEMORY(error);
    return decision_write(decision, folder, error);
}

static bool agree_before(size_t end, const ReplaySettings *a, const ReplaySettings *b)
{
    for (size_t option = 0; option < end; option++)
        if (replay_setting(a, option) != replay_setting(b, option))
            return false;
    return true;
}

/* The settings that do best on one site and size; NULL if none was tried there. */
static const ReplaySettings *best_in_case(const Contest *contest, const ReplaySettings *site)
{
    const Cell *best = NULL;
    for (size_t i = 0; i < contest->entrant_count; i++) {
        const Cell *cell = contest->entrants[i];
        if (agree_before(REPLAY_OPTION(fragment), &cell->settings, site) &&
            (!best || log_speedup(cell) > log_speedup(best)))
            best = cell;
    }
    return best ? &best->settings : NULL;
}

static int write_ways(cJSON **json, Folder *folder, Arms *arms, const Rivals *rivals, Error *error)
{
    Ways *ways = ways_compare(arms, rivals, error);
    int status = ways ? ways_write(ways, folder, error) : -1;
    if (status == 0 && !(*json = ways_json(ways)))
        status = FAIL_MEMORY(error);
    ways_destroy(ways);
    return status;
}

/* The study's settings are in two contests, since only extra nodes may be recommended. */
typedef struct {
    Contest spread, halves;
    const SweepOptions *options;
    Folder *folder;
    Conclusion *conclusion;
} Judging;

/* The setting that was checked is the best over all cases, which may not be the best in its own. */
static int compare_with_decision(const Judging *judging, Decision *decision, Error *error)
{
    const Candidate *chosen = decision_candidate(decision);
    const ReplaySettings *best = best_in_case(&judging->spread, &chosen->setting);
    bool is_other = best && !agree_before(REPLAY_OPTION_COUNT, best, &chosen->setting);
    ReplaySettings coscheduled = site_with_mode(chosen->setting, "coschedule");
    Rivals rivals = {chosen->machine, chosen->setting, is_other ? best : NULL,
                     best_in_case(&judging->halves, &chosen->setting)};
    if (!rivals.coscheduled && judging->spread.grid->study->sources.pairs.case_count)
        rivals.coscheduled = &coscheduled;
    return write_ways(&judging->conclusion->ways, judging->folder, decision_arms(decision), &rivals,
                      error);
}

static int decide(const Judging *judging, Error *error)
{
    const Contest *contest = &judging->spread;
    Candidate candidates[MOST_CHECKED] = {candidate_of(contest, contest->standings)};
    size_t count = 1;
    for (; count < MIN(contest->count, MOST_CHECKED) && qualifies(&contest->standings[count]);
         count++)
        candidates[count] = candidate_of(contest, &contest->standings[count]);
    Question question = question_of(contest->grid, contest->standings->cell, judging->options);
    if (weigh_model(&question.model, contest->grid->study, candidates, error) < 0)
        return -1;
    Decision *decision = decision_reach(&question, candidates, count, error);
    bool done = decision &&
                write_decision(&judging->conclusion->decision, judging->folder, contest, decision,
                               error) == 0 &&
                compare_with_decision(judging, decision, error) == 0;
    decision_destroy(decision);
    return done ? 0 : -1;
}

/* For a study that only co-schedules. */
static int compare_alone(const Judging *judging, Error *error)
{
    const Contest *contest = &judging->halves;
    Candidate best = candidate_of(contest, contest->standings);
    Question question = question_of(contest->grid, contest->standings->cell, judging->options);
    Arms arms = {.question = &question};
    Rivals rivals = {best.machine, site_with_mode(best.setting, "adaptive"),
                     .coscheduled = &best.setting};
    bool done = weigh_model(&question.model, contest->grid->study, &best, error) == 0 &&
                write_ways(&judging->conclusion->ways, judging->folder, &arms, &rivals, error) == 0;
    arms_free(&arms);
    return done ? 0 : -1;
}

/* Call contest_free whether or not it fails. */
static int contest_hold(Contest *contest, const Grid *grid, const Cell *cells, bool of_halves,
                        Error *error)
{
    *contest = (Contest){grid, cells, of_halves, calloc(grid->cell_count + 1, sizeof(const Cell *)),
                         .standings = calloc(grid->cell_count + 1, sizeof(Standing))};
    if (!contest->entrants || !contest->standings)
        return FAIL_MEMORY(error);
    find_entrants(contest);
    rank_settings(contest);
    return 0;
}

static void contest_free(Contest *contest)
{
    free(contest->entrants);
    free(contest->standings);
}

int sweep_recommend(Conclusion *conclusion, Folder *folder, const Grid *grid, const Cell *cells,
                    const SweepOptions *options, Error *error)
{
    Judging judging = {.options = options, .folder = folder, .conclusion = conclusion};
    int status = contest_hold(&judging.spread, grid, cells, false, error) < 0
                     ? -1
                     : contest_hold(&judging.halves, grid, cells, true, error);
    if (status == 0 && judging.spread.count)
        status = decide(&judging, error);
    else if (status == 0 && judging.halves.count)
        status = compare_alone(&judging, error);
    contest_free(&judging.spread);
    contest_free(&judging.halves);
    return status;
}
