#include "deploy/deployment.h"

#include <string.h>

#include "base/nodes.h"

static const char *pick_name(size_t pick)
{
    return replay_options[REPLAY_OPTION(width)].choices(pick);
}

static const char *sharing_name(size_t sharing)
{
    return replay_options[REPLAY_OPTION(sharing)].choices(sharing);
}

#define AT(member) offsetof(DeploySettings, member)

const Option deploy_rule_options[] = {
    {"nodes", OPTION_INTEGER, AT(replay.nodes), "K", "nodes in the machine", .least = 1,
     .most = NODE_LIMIT},
    {"cores-per-node", OPTION_INTEGER, AT(replay.cores_per_node), "P", "cores in each", .least = 1,
     .most = CORES_PER_NODE_LIMIT},
    {"sharing", OPTION_CHOICE, AT(replay.sharing), "UNIT", "what a job takes unless it is widened",
     .preset = "nodes", .choices = sharing_name},
    {"fragment", OPTION_CHOICE, AT(replay.fragment), "MODE",
     "when jobs get extra nodes; Slurm can run only always and range", .preset = "always",
     .choices = mode_name},
    {"width", OPTION_CHOICE, AT(replay.width), "NAME", "which of the widths that pay a job takes",
     .preset = "best", .choices = pick_name},
    {"min-efficiency", OPTION_REAL, AT(replay.min_efficiency), "X", "take widths with E above this",
     .preset = "0", .least = -1000, .most = 1000},
    {"max-width", OPTION_AMOUNT, AT(replay.max_width), "NODES",
     "the most that a job is widened to: nodes, or a percentage of the machine", .preset = "100%",
     .least = 1, .most = NODE_LIMIT},
    {"limit-rule", OPTION_CHOICE, AT(replay.limit_rule), "RULE",
     "whether a widened job's time limit is divided by the believed K_s", .preset = "kept",
     .choices = limit_rule_name},
    {0},
};

const Option deploy_options[] = {
    {"app-map", OPTION_TEXT, AT(app_map), "FILE",
     .help = "patterns that say which of the profile's apps a job follows (default: the advice's)"},
    {"shadow", OPTION_FLAG, AT(shadow), .help = "record what would be done, and change no job"},
    {"control", OPTION_PERCENT, AT(control), "PERCENT",
     "of the jobs that would be widened are left as they were, for audit to compare with",
     .preset = "10", .most = 100},
    {"slurm-limits", OPTION_TEXT, AT(slurm_limits), "DIR|none",
     .help = "a folder with sacctmgr's tables of QOS and associations, whose limits no widened job "
             "may break; a Slurm with accounting needs it"},
    {"node-memory", OPTION_INTEGER, AT(node_memory), "MB",
     "the least RealMemory of a node, without which a job that asks for much memory is left alone "
     "(default: as --slurm-limits shows)",
     .least = 1, .most = 1e12},
    {"partition", OPTION_LIST, AT(partitions), "LIST",
     .help = "only jobs of these partitions (default: those that the advice was for, or all)"},
    {"threads-per-core", OPTION_INTEGER, AT(threads_per_core), "N",
     "Slurm's CPUs are hardware threads (default: the advice's, or 1)", .least = 1, .most = 64},
    {0},
};

bool deploy_is_range(const DeploySettings *settings)
{
    return strcmp(mode_name((size_t)settings->replay.fragment), "range") == 0;
}

static int check_mode(const char *mode, Error *error)
{
    static const char *const refusals[][2] = {
        {"off", "--fragment off changes no job, so there is nothing to deploy; to watch without "
                "changing any, use --shadow"},
        {"idle", "Slurm cannot run --fragment idle as it is simulated; use --fragment range, which "
                 "is how Slurm gives out idle nodes, and simulate that first"},
        {"adaptive", "Slurm cannot run --fragment adaptive; use 'fragsim advise', which tries the "
                     "fixed rule that adaptive ends on, and deploy its folder"}};
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (strcmp(mode, refusals[i][0]) == 0)
            return FAIL(error, "%s", refusals[i][1]);
    if (strcmp(mode, "always") != 0 && strcmp(mode, "range") != 0)
        return FAIL(error, "Slurm cannot run --fragment %s; use always or range", mode);
    return 0;
}

int deploy_settings_check(const DeploySettings *settings, Error *error)
{
    const ReplaySettings *replay = &settings->replay;
    const char *mode = mode_name((size_t)replay->fragment);
    if (check_mode(mode, error) < 0)
        return -1;
    if (!settings->profile.sources.count || !replay->nodes || !replay->cores_per_node)
        return FAIL(error, "deploy needs a folder that advise wrote, or else --%s",
                    !settings->profile.sources.count ? "profile, --nodes and --cores-per-node"
                    : replay->nodes                  ? "cores-per-node too"
                                                     : "nodes too");
    if (deploy_is_range(settings) && replay->limit_rule == LIMIT_SCALED)
        return FAIL(error, "--limit-rule scaled does not go with --fragment range: the job may "
                           "start without extra nodes, and would then be killed");
    return 0;
}

void deployment_free(Deployment *deployment)
{
    names_free(&deployment->partitions);
    profile_free(&deployment->profile);
    app_map_destroy(deployment->map);
    size_limits_free(&deployment->limits);
    width_table_free(&deployment->widths);
    text_free(&deployment->warnings);
}

WidthRule deployment_rule(const Deployment *deployment)
{
    return replay_mode_settings(&deployment->settings->replay).rule;
}

bool deployment_has_no_limits(const Deployment *deployment)
{
    const char *limits = deployment->settings->slurm_limits;
    return limits && strcmp(limits, NO_SLURM_LIMITS) == 0;
}

void deployment_add_rule(Text *out, const Deployment *deployment)
{
    for (const Option *option = deploy_rule_options; option->name; option++) {
        text_format(out, "%s--%s ", option == deploy_rule_options ? "" : " ", option->name);
        option_add_value(out, option, deployment->settings);
    }
}

int deployment_add_partitions(Deployment *deployment, const char *list, Error *error)
{
    Span rest = span_of(list);
    do {
        Span name = span_take_item(&rest);
        if (!name.size)
            return FAIL(error, "--partition has an empty name");
        if (names_add(&deployment->partitions, name) == NAME_NONE)
            return FAIL_MEMORY(error);
    } while (rest.size);
    return 0;
}

static int read_profile(Deployment *deployment, Error *error)
{
    const Profile *profile = &deployment->profile;
    Text *warnings = &deployment->warnings;
    if (profile_read(&deployment->profile, &deployment->settings->profile, error) < 0)
        return -1;
    text_add(warnings, text_string(&profile->warnings));
    if (profile->only_winners || profile->emulated)
        text_format(warnings, "the profile %s; time the site's own programs on its nodes\n",
                    profile->emulated ? "was timed on emulated nodes"
                                      : "holds only another machine's programs that gained");
    return 0;
}

/* A rule without an app is meant to exempt its jobs, but an unknown app is likely mistyped. */
static void warn_of_unknown_apps(Deployment *deployment, const char *file)
{
    for (size_t i = 0; i < app_map_count(deployment->map); i++) {
        AppRule rule = app_map_rule(deployment->map, i);
        if (*rule.app && names_find(&deployment->profile.apps, span_of(rule.app)) == NAME_NONE) {
            text_format(&deployment->warnings,
                        "%s:%zu: the profile has no app '%s', so these jobs are left alone\n", file,
                        rule.line, span_excerpt(span_of(rule.app)).text);
            return;
        }
    }
}

static int read_map(Deployment *deployment, Error *error)
{
    const char *path = deployment->settings->app_map;
    Input input;
    if (!path) {
        text_add(&deployment->warnings, "without --app-map, only jobs that are submitted with "
                                        "--comment=fragsim:APP are widened\n");
        return 0;
    }
    if (input_open(&input, path, error) < 0)
        return -1;
    input.digest = &deployment->map_digest;
    deployment->map = app_map_read(&input, error);
    input_close(&input);
    if (!deployment->map)
        return -1;
    app_map_add_reading_warnings(deployment->map, &deployment->warnings);
    warn_of_unknown_apps(deployment, input_name(path));
    return 0;
}

static int read_limits(Deployment *deployment, Error *error)
{
    const DeploySettings *settings = deployment->settings;
    if (!settings->slurm_limits || deployment_has_no_limits(deployment))
        return 0;
    return size_limits_read(&deployment->limits, settings->slurm_limits,
                            settings->replay.cores_per_node * settings->threads_per_core,
                            &deployment->warnings, error);
}

static int find_widths(Deployment *deployment, Error *error)
{
    const ReplaySettings *replay = &deployment->settings->replay;
    WidthTerms terms = {deployment_rule(deployment), (int32_t)replay->cores_per_node,
                        replay->sharing == SHARING_CORES};
    if (width_table_fill(&deployment->widths, &deployment->profile, terms, error) < 0)
        return -1;
    if (!deployment->widths.list_count)
        return FAIL(error,
                    "this rule would widen no job: no app has a width of at most %d node%s with "
                    "E > %g; 'fragsim profile' shows E",
                    terms.rule.most_nodes, plural(terms.rule.most_nodes),
                    terms.rule.least_efficiency);
    return 0;
}

int deployment_prepare(Deployment *deployment, Error *error)
{
    DeploySettings *settings = deployment->settings;
    settings->threads_per_core = MAX(settings->threads_per_core, 1);
    if (read_profile(deployment, error) < 0 || read_map(deployment, error) < 0 ||
        read_limits(deployment, error) < 0 || find_widths(deployment, error) < 0)
        return -1;
    if (!settings->node_memory)
        settings->node_memory = deployment->limits.node_megabytes;
    if (!settings->shadow && (settings->control == 0 || settings->control == 100))
        text_format(&deployment->warnings,
                    "with --control %g, 'fragsim audit' will have nothing to compare\n",
                    settings->control);
    return text_check(&deployment->warnings, error);
}
