#include "study/replay/settings.h"

#include <math.h>
#include <string.h>

#include "base/io/csv.h"
#include "base/options/added_choices.h"
#include "policies/fragment/width_formula.h"
#include "policies/priority/by_formula.h"

#define CHOICES(function, ...) \
    static const char *function(size_t index) \
    { \
        static const char *const names[] = {__VA_ARGS__, NULL}; \
        return names[index]; \
    }

CHOICES(overrun_name, [OVERRUN_KILL] = "kill", [OVERRUN_EXTEND] = "extend")
CHOICES(estimates_name, [ESTIMATES_USER] = "user", [ESTIMATES_EXACT] = "exact",
        [ESTIMATES_HISTORY] = "history")
CHOICES(correction_name, [CORRECTION_LIMIT] = "limit", [CORRECTION_INCREMENTS] = "increments",
        [CORRECTION_DOUBLING] = "doubling")
CHOICES(objective_name, [OBJECTIVE_AUTO] = "auto", [OBJECTIVE_MAKESPAN] = "makespan",
        [OBJECTIVE_TURNAROUND] = "turnaround")
CHOICES(pick_name, [PICK_BEST] = "best", [PICK_NARROWEST] = "narrowest", [PICK_WIDEST] = "widest")
CHOICES(pairing_rule_name, [PAIRING_ADAPTIVE] = "adaptive", [PAIRING_FIRST] = "first")
CHOICES(sharing_name, [SHARING_NODES] = "nodes", [SHARING_CORES] = "cores")
CHOICES(placement_name, [PLACE_FIRST_FIT] = "first-fit", [PLACE_BEST_FIT] = "best-fit",
        [PLACE_LEAST_UTILIZED] = "least-utilized")

static const char *backfill_order_name(size_t index)
{
    return index ? order_name(index) : "queue";
}

const char *limit_rule_name(size_t rule)
{
    static const char *const names[] = {[LIMIT_SCALED] = "scaled", [LIMIT_KEPT] = "kept", NULL};
    return names[rule];
}

const char *timeouts_name(size_t rule)
{
    static const char *const names[] = {
        [TIMEOUTS_FASTER] = "faster", [TIMEOUTS_SAME] = "same", NULL};
    return names[rule];
}

#define AT(member) offsetof(ReplaySettings, member)

const Option replay_options[REPLAY_OPTION_COUNT + 1] = {
    {"policy", OPTION_CHOICE, AT(policy), "NAME",
     "the scheduling policy (a cluster file with a priority makes slurm the default)",
     .preset = "easy", .choices = policy_name},
    {"order", OPTION_CHOICE, AT(order), "NAME",
     "the order of the queue, as a formula whose lowest value goes first, or a name",
     .preset = "arrival", .choices = order_name, .check_formula = order_formula_check},
    {"backfill-order", OPTION_CHOICE, AT(backfill_order), "NAME",
     "the order in which the policy easy tries jobs for backfilling, as a formula or a name",
     .preset = "queue", .choices = backfill_order_name, .check_formula = order_formula_check},
    {"reservations", OPTION_INTEGER, AT(reservations), "D",
     "how many waiting jobs get a reservation under the policy easy", .preset = "1", .least = 1,
     .most = JOB_LIMIT},
    {"estimates", OPTION_CHOICE, AT(estimates), "KIND",
     "whether the scheduler expects a job to take its time limit, its run time, or as long as its "
     "user's last jobs",
     .preset = "user", .choices = estimates_name},
    {"correction", OPTION_CHOICE, AT(correction), "RULE",
     "with --estimates history, how a prediction grows when the job outlasts it", .preset = "limit",
     .choices = correction_name},
    {"half-life", OPTION_DURATION, AT(half_life), "TIME",
     "with --order fairshare, the time in which past usage loses half its weight", .preset = "7d",
     .least = 1},
    {"overrun", OPTION_CHOICE, AT(overrun), "RULE",
     "what happens when a job exceeds its time limit", .preset = "kill", .choices = overrun_name},
    {"load", OPTION_REAL, AT(load), "X", "scale the arrival gaps to this offered load, such as 0.8",
     .least = 0.001, .most = 1000},
    {"cluster", OPTION_TEXT, AT(cluster), "FILE",
     "the site's nodes, partitions and limits, as a cluster file or a folder of Slurm's printouts",
     .preset = "none"},
    {"set", OPTION_TEXT, AT(set), "PATH=VALUE",
     "change a value of the cluster, such as nodes.a.count=22", .preset = "none", .joiner = " "},
    {"move-partition", OPTION_TEXT, AT(move_partition), "FROM=TO",
     "submit one partition's jobs to another", .preset = "none", .joiner = " "},
    {"max-time", OPTION_DURATION, AT(max_time), "TIME", "cut longer time limits to this",
     .preset = "none"},
    {"sharing", OPTION_CHOICE, AT(sharing), "UNIT",
     "whether a job takes whole nodes or only its cores", .preset = "nodes",
     .choices = sharing_name},
    {"placement", OPTION_CHOICE, AT(placement), "NAME",
     "how a job's nodes are chosen when nodes are shared", .preset = "first-fit",
     .choices = placement_name},
    {"events", OPTION_TEXT, AT(events), "FILE", "a table of downtime and node failures",
     .preset = "none"},
    {"mtbf", OPTION_DURATION, AT(mtbf), "TIME",
     "make nodes fail at random, each with this mean time between failures", .preset = "none"},
    {"repair-time", OPTION_DURATION, AT(repair_time), "TIME",
     "how long a node is down after a random failure", .preset = "1h"},
    {"checkpoint-interval", OPTION_DURATION, AT(checkpoint_interval), "TIME",
     "how long a job works between checkpoints; auto is the cluster file's value, or no "
     "checkpoints",
     .preset = "auto"},
    {"checkpoint-cost", OPTION_DURATION, AT(checkpoint_cost), "TIME",
     "how long a checkpoint takes; auto is the cluster file's value, or no time", .preset = "auto"},
    {"cores-per-node", OPTION_INTEGER, AT(cores_per_node), "P",
     "cores in a node (default: as the log's node counts show, else 1)", .least = 1,
     .most = CORES_PER_NODE_LIMIT},
    {"seed", OPTION_INTEGER, AT(seed), "N",
     "the seed for random choices: the jobs that may get extra nodes, the programs of a log that "
     "names none, and failures",
     .preset = "1", .most = SEED_LIMIT},
    {"nodes", OPTION_INTEGER, AT(nodes), "K",
     "nodes in the machine (default: enough for the log's processors)", .least = 1,
     .most = NODE_LIMIT},
    {"fragment", OPTION_CHOICE, AT(fragment), "MODE", "when jobs get extra nodes", .preset = "off",
     .choices = mode_name},
    {"objective", OPTION_CHOICE, AT(objective), "NAME",
     "what adaptive shortens, where auto is the makespan only if all jobs are submitted at once",
     .preset = "auto", .choices = objective_name},
    {"width", OPTION_CHOICE, AT(width), "NAME",
     "under always and range, which width a job takes among those that save node time",
     .preset = "best", .choices = pick_name},
    {"width-rule", OPTION_TEXT, AT(width_rule), "FORMULA",
     "give each job the width for which this formula is highest", .preset = "none",
     .check_formula = width_formula_check},
    {"min-efficiency", OPTION_REAL, AT(min_efficiency), "X",
     "under always, range and idle, take only widths whose efficiency is above X; that is the "
     "speed-up minus the ratio of nodes",
     .preset = "0", .least = -1000, .most = 1000},
    {"max-width", OPTION_AMOUNT, AT(max_width), "NODES",
     "the most nodes that a job is widened to, as a number or a percentage of the machine",
     .preset = "100%", .least = 1, .most = NODE_LIMIT},
    {"limit-rule", OPTION_CHOICE, AT(limit_rule), "RULE",
     "whether a widened job's time limit is divided by the profile's speed-up", .preset = "scaled",
     .choices = limit_rule_name},
    {"speedup-scale", OPTION_REAL, AT(speedup_scale), "X",
     "programs really gain X times what the profile says; a negative X slows them down",
     .preset = "1", .least = -100, .most = 100},
    {"true-profile", OPTION_TEXT, AT(true_profile), "FILE",
     "what the programs really gain, while the scheduler believes --profile", .preset = "none"},
    {"timeouts", OPTION_CHOICE, AT(timeouts), "RULE",
     "whether extra nodes shorten a job that hit its time limit in the log", .preset = "faster",
     .choices = timeouts_name},
    {"share", OPTION_PERCENT, AT(share), "PERCENT",
     "the share of the jobs that may get extra nodes", .preset = "100", .most = 100},
    {"pairing", OPTION_CHOICE, AT(pairing), "NAME",
     "how coschedule chooses the jobs that share nodes", .preset = "adaptive",
     .choices = pairing_rule_name},
    {"max-slowdown", OPTION_PERCENT, AT(max_slowdown), "PERCENT",
     "the most that adaptive pairing lets a partner slow a job down", .preset = "10", .most = 1000},
    {"true-pairs", OPTION_TEXT, AT(true_pairs), "FILE",
     "how pairs really run, while the scheduler believes --pairs", .preset = "none"},
    {0},
};

ReplaySettings replay_settings_preset(void)
{
    ReplaySettings settings = {0};
    options_set_presets(replay_options, &settings);
    return settings;
}

uint64_t replay_setting(const ReplaySettings *settings, size_t option)
{
    uint64_t bytes;
    memcpy(&bytes, (const char *)settings + option * sizeof bytes, sizeof bytes);
    return bytes;
}

void replay_setting_put(ReplaySettings *settings, size_t option, uint64_t bytes)
{
    memcpy((char *)settings + option * sizeof bytes, &bytes, sizeof bytes);
}

bool replay_fragments(const ReplaySettings *settings)
{
    return settings->fragment != MODE_OFF;
}

bool replay_coschedules(const ReplaySettings *settings)
{
    return mode_halves(mode_at((size_t)settings->fragment));
}

bool replay_spreads(const ReplaySettings *settings)
{
    return replay_fragments(settings) && !replay_coschedules(settings);
}

/* No other name in a formula has these letters. */
static bool names_usage(const char *formula)
{
    return formula && strstr(formula, "usage");
}

/* NULL for arrival, and for a formula. */
static const Order *named_order(int64_t choice)
{
    return choice > 0 ? order_at((size_t)choice) : NULL;
}

static bool is_by_user(int64_t choice)
{
    const Order *order = named_order(choice);
    return order ? order->by_user : names_usage(option_formula(choice));
}

bool replay_reads_usage(const ReplaySettings *settings)
{
    return is_by_user(settings->order) || is_by_user(settings->backfill_order) ||
           names_usage(settings->width_rule);
}

bool replay_needs_users(const ReplaySettings *settings)
{
    return replay_reads_usage(settings) || settings->estimates == ESTIMATES_HISTORY;
}

bool replay_has_site(const ReplaySettings *settings)
{
    return settings->cluster || settings->sharing || settings->events || settings->mtbf ||
           settings->checkpoint_interval > 0;
}

void replay_settings_settle(ReplaySettings *settings, const Cluster *cluster)
{
    if (settings->checkpoint_interval == TIME_NONE)
        settings->checkpoint_interval = cluster ? cluster->checkpoint_interval : 0;
    if (settings->checkpoint_cost == TIME_NONE)
        settings->checkpoint_cost = cluster ? cluster->checkpoint_cost : 0;
    if (cluster) {
        if (!cluster->is_resizable || !settings->nodes)
            settings->nodes = cluster->nodes;
        settings->cores_per_node = cluster->cores_per_node;
    }
}

int64_t replay_default_policy(const Cluster *cluster)
{
    int64_t policy = 0;
    while (policy_at((size_t)policy) !=
           (cluster && cluster->has_priority ? &policy_slurm : &policy_easy))
        policy++;
    return policy;
}

ReplaySettings replay_settings_off(ReplaySettings settings)
{
    settings.fragment = MODE_OFF;
    return settings;
}

/* The option that decides whether another has a meaning; itself for one that always has. */
static size_t owner_of(size_t option)
{
    switch (option) {
    case REPLAY_OPTION(order):
    case REPLAY_OPTION(backfill_order):
    case REPLAY_OPTION(reservations):
        return REPLAY_OPTION(policy);
    case REPLAY_OPTION(correction):
        return REPLAY_OPTION(estimates);
    case REPLAY_OPTION(half_life):
        return REPLAY_OPTION(order);
    case REPLAY_OPTION(set):
    case REPLAY_OPTION(move_partition):
        return REPLAY_OPTION(cluster);
    case REPLAY_OPTION(placement):
        return REPLAY_OPTION(sharing);
    case REPLAY_OPTION(repair_time):
        return REPLAY_OPTION(mtbf);
    case REPLAY_OPTION(max_slowdown):
        return REPLAY_OPTION(pairing);
    default:
        return option > REPLAY_OPTION(fragment) ? REPLAY_OPTION(fragment) : option;
    }
}

bool replay_option_picks_policy(size_t option)
{
    return option == REPLAY_OPTION(policy) || owner_of(option) == REPLAY_OPTION(policy);
}

static bool pairs_adaptively(const ReplaySettings *settings)
{
    return replay_coschedules(settings) && settings->pairing == PAIRING_ADAPTIVE;
}

bool replay_option_matters(const ReplaySettings *settings, size_t option)
{
    const Policy *policy = policy_at((size_t)settings->policy);
    const Mode *mode = mode_at((size_t)settings->fragment);
    switch (option) {
    case REPLAY_OPTION(order):
        return !policy->has_own_order;
    case REPLAY_OPTION(backfill_order):
        return policy->backfills;
    case REPLAY_OPTION(reservations):
        return policy->reserves == RESERVES_TO_DEPTH;
    case REPLAY_OPTION(half_life):
        return replay_reads_usage(settings);
    case REPLAY_OPTION(correction):
        return settings->estimates == ESTIMATES_HISTORY;
    case REPLAY_OPTION(objective):
        return (mode->options & TAKES_OBJECTIVE) || pairs_adaptively(settings);
    case REPLAY_OPTION(max_slowdown):
        return pairs_adaptively(settings);
    case REPLAY_OPTION(width):
        return (mode->options & TAKES_WIDTH) && !settings->width_rule;
    case REPLAY_OPTION(width_rule):
        return mode->by_formula;
    case REPLAY_OPTION(min_efficiency):
        return (mode->options & TAKES_MIN_EFFICIENCY) && !settings->width_rule;
    case REPLAY_OPTION(true_pairs):
    case REPLAY_OPTION(pairing):
        return mode_halves(mode);
    case REPLAY_OPTION(limit_rule):
        return replay_fragments(settings) && !mode_halves(mode) && !(mode->options & KEEPS_LIMIT);
    case REPLAY_OPTION(true_profile):
    case REPLAY_OPTION(timeouts):
        return replay_fragments(settings) && !mode_halves(mode);
    default: /* the other owners are off at 0 */
        return owner_of(option) == option || replay_setting(settings, owner_of(option));
    }
}

/* Names the choices of its owner with which an option has a meaning: " always or idle". */
static void append_meaningful_choices(Error *error, ReplaySettings settings, size_t option)
{
    const Option *owner = &replay_options[owner_of(option)];
    const char *pending = NULL;
    const char *separator = " ";
    for (size_t choice = 0; owner->choices && owner->choices(choice); choice++) {
        replay_setting_put(&settings, owner_of(option), choice);
        if (!replay_option_matters(&settings, option))
            continue;
        if (pending) {
            error_append(error, "%s%s", separator, pending);
            separator = ", ";
        }
        pending = owner->choices(choice);
    }
    if (pending)
        error_append(error, "%s%s", *separator == ',' ? " or " : " ", pending);
}

static bool keeps_limit(const ReplaySettings *settings)
{
    return mode_at((size_t)settings->fragment)->options & KEEPS_LIMIT;
}

void replay_settings_fix_limit(ReplaySettings *settings)
{
    if (keeps_limit(settings))
        settings->limit_rule = LIMIT_KEPT;
}

void replay_settings_simplify(ReplaySettings *settings, const ReplaySettings *preset)
{
    for (size_t option = 0; option < REPLAY_OPTION_COUNT; option++)
        if (!replay_option_matters(settings, option))
            replay_setting_put(settings, option, replay_setting(preset, option));
    replay_settings_fix_limit(settings);
}

int replay_option_check(const ReplaySettings *settings, const ReplaySettings *preset, size_t option,
                        bool dashes, Error *error)
{
    const char *name = replay_options[option].name;
    const char *lead = dashes ? "--" : "";
    if (option == REPLAY_OPTION(estimates) && settings->estimates == ESTIMATES_HISTORY &&
        policy_at((size_t)settings->policy)->reserves == RESERVES_EVERY_JOB)
        return FAIL(
            error,
            "%sestimates history does not go with %spolicy %s: a job that outlives its "
            "prediction would break the reservations behind it; use easy with many %sreservations",
            lead, lead, policy_name((size_t)settings->policy), lead);
    if (option == REPLAY_OPTION(sharing) && settings->sharing && replay_coschedules(settings))
        return FAIL(error,
                    "%ssharing cores does not go with %sfragment coschedule, which gives out "
                    "halves of whole nodes",
                    lead, lead);
    /* A share under `off` is a sweep's baseline, and `run` only warns of it. */
    if (replay_option_matters(settings, option) || option == REPLAY_OPTION(share) ||
        (option == REPLAY_OPTION(limit_rule) && keeps_limit(settings)) ||
        replay_setting(settings, option) == replay_setting(preset, option))
        return 0;
    if (settings->width_rule &&
        (option == REPLAY_OPTION(width) || option == REPLAY_OPTION(min_efficiency)))
        return FAIL(error, "%s%s has no meaning beside a width rule, which scores every width",
                    lead, dashes ? name : option_key(name).text);
    if (option == REPLAY_OPTION(max_slowdown) && !replay_coschedules(settings))
        return FAIL(error, "%s has a meaning only with %sfragment coschedule",
                    dashes ? "--max-slowdown" : "max_slowdown", lead);
    error_write(error, "%s%s has a meaning only with %s%s", lead,
                dashes ? name : option_key(name).text, lead, replay_options[owner_of(option)].name);
    append_meaningful_choices(error, *settings, option);
    if (option == REPLAY_OPTION(half_life))
        error_append(error, ", or with a formula that names usage");
    return -1;
}

int replay_check_workload(const ReplaySettings *settings, bool is_batch, bool names_users,
                          Error *error)
{
    if (settings->load > 0 && is_batch)
        return FAIL(
            error,
            "a load scales the gaps between arrivals, but all these jobs are submitted at once");
    if (replay_needs_users(settings) && !names_users)
        return FAIL(
            error,
            "%s each job's user, but the workload names none (SWF's field 12, or a user column)",
            settings->estimates == ESTIMATES_HISTORY ? "estimates from history need"
            : names_usage(settings->width_rule)      ? "this width rule needs"
                                                     : "this queue order needs");
    return 0;
}

Intake replay_intake(const ReplaySettings *settings)
{
    return (Intake){(Overrun)settings->overrun, (Estimates)settings->estimates,
                    .load = settings->load, .correction = (Correction)settings->correction};
}

Rules replay_rules(const ReplaySettings *settings, bool vectors)
{
    const Policy *policy = policy_at((size_t)settings->policy);
    Rules rules = {policy,
                   named_order(settings->order),
                   .reservations =
                       policy->reserves == RESERVES_TO_DEPTH ? settings->reservations : 1,
                   .half_life = settings->half_life,
                   .checkpoints = {settings->checkpoint_interval, settings->checkpoint_cost},
                   .simd = vectors};
    rules.backfill_order = policy->backfills && settings->backfill_order
                               ? named_order(settings->backfill_order)
                               : rules.order;
    return rules;
}

ModeSettings replay_mode_settings(const ReplaySettings *settings)
{
    double nodes = (double)settings->nodes;
    double most = settings->max_width < 0 ? floor(nodes * -settings->max_width / 100 + 1e-9)
                                          : settings->max_width;
    return (ModeSettings){
        {(Pick)settings->width, settings->min_efficiency, (int32_t)MIN(most, nodes)},
        (Objective)settings->objective,
        (LimitRule)settings->limit_rule,
        {settings->speedup_scale, .timeouts = (Timeouts)settings->timeouts},
        .pairing = (PairingRule)settings->pairing,
        .max_slowdown = settings->max_slowdown / 100};
}

SiteModel replay_site_model(const ReplaySettings *settings, const Cluster *cluster,
                            const Events *events)
{
    return (SiteModel){cluster,
                       events,
                       settings->sharing == SHARING_CORES,
                       (NodeChoice)settings->placement,
                       settings->mtbf,
                       settings->repair_time,
                       settings->seed,
                       mode_widens(mode_at((size_t)settings->fragment))};
}

void replay_setting_add_readable(Text *out, const ReplaySettings *settings, size_t option)
{
    OptionKind kind = replay_options[option].kind;
    if ((kind == OPTION_DURATION || kind == OPTION_TEXT) && !replay_setting(settings, option))
        text_add(out, "none");
    else if (kind == OPTION_DURATION)
        text_add_duration(out, (double)(Time)replay_setting(settings, option) / SECOND);
    else
        option_add_value(out, &replay_options[option], settings);
}

void replay_settings_add_keys(Text *out)
{
    for (const Option *option = replay_options; option->name; option++)
        text_format(out, "%s,", option_key(option->name).text);
}

static void add_formula_cell(Text *out, const Option *option, const ReplaySettings *settings)
{
    Text formula = {0};
    option_add_value(&formula, option, settings);
    csv_add_text(out, text_string(&formula));
    out->failed |= formula.failed;
    text_free(&formula);
}

void replay_settings_add_cells(Text *out, const ReplaySettings *settings)
{
    for (const Option *option = replay_options; option->name; option++) {
        const char *const *file = (const void *)((const char *)settings + option->offset);
        if (option_formula_in(option, settings))
            add_formula_cell(out, option, settings);
        else if (option->kind == OPTION_TEXT && *file)
            csv_add_text(out, *file);
        else
            option_add_value(out, option, settings);
        text_add_char(out, ',');
    }
}

bool replay_uses_plugins(const ReplaySettings *settings)
{
    return added_choice_of((size_t)settings->policy) || added_choice_of((size_t)settings->order) ||
           added_choice_of((size_t)settings->backfill_order) ||
           added_choice_of((size_t)settings->fragment);
}
