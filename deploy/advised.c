#include "deploy/advised.h"

#include <string.h>

#include "base/io/table.h"
#include "resources/cluster/layout.h"
#include "study/advice/folder.h"

enum { ADVICE_SIZE_LIMIT = 1 << 20 };

#define AGAIN "; run 'fragsim advise' again"

typedef struct {
    Deployment *deployment;
    cJSON *manifest, *advice;
    Path path; /* of the latter */
    Error *error;
} Taking;

static int path_in(const Taking *taking, Path *path, const char *name)
{
    return path_format(path, taking->error, "%s/%s", taking->deployment->advice, name);
}

static int read_advice(Taking *taking)
{
    const char *folder = taking->deployment->advice;
    Text text = {0};
    if (!(taking->manifest = manifest_read(folder, taking->error)))
        return -1;
    if (strcmp(json_text(taking->manifest, "command"), "advise") != 0)
        return FAIL_AT(
            taking->error, folder, 0,
            "is not a folder that 'fragsim advise' wrote; give one, or the rule as options");
    int status = path_in(taking, &taking->path, ADVICE_FILE) < 0
                     ? -1
                     : input_read_file(taking->path.text, &text, ADVICE_SIZE_LIMIT, taking->error);
    taking->advice = status == 0 ? cJSON_Parse(text_string(&text)) : NULL;
    text_free(&text);
    double version = json_number(taking->advice, "version");
    if (status == 0 && !(version >= 1 && version <= ADVICE_VERSION))
        return FAIL_AT(taking->error, taking->path.text, 0, "%s",
                       version > ADVICE_VERSION ? "was written by a newer fragsim"
                                                : "is damaged" AGAIN);
    return status;
}

static int heed_verdict(const Taking *taking)
{
    Deployment *deployment = taking->deployment;
    const DeploySettings *settings = deployment->settings;
    const cJSON *checks = cJSON_GetObjectItem(taking->advice, "checks");
    const char *verdict = json_text(taking->advice, "verdict");
    bool is_trial = strcmp(verdict, "trial") == 0;
    deployment->verdict = span_excerpt(span_of(verdict));
    if (!is_trial && strcmp(verdict, "adopt") != 0) {
        Text reason = {0};
        text_add_printable(&reason, span_of(json_text(taking->advice, "reason")));
        (void)FAIL_AT(taking->error, deployment->advice, 0,
                      "the advice is '%s', so there is nothing to deploy. %s",
                      deployment->verdict.text, text_string(&reason));
        text_free(&reason);
        return -1;
    }
    if (settings->shadow)
        return 0;
    if (cJSON_IsFalse(cJSON_GetObjectItem(checks, "measured")))
        return FAIL_AT(taking->error, deployment->advice, 0,
                       "the advice is a what-if, as the site's programs were not timed on real "
                       "nodes; time them with 'fragsim calibrate' and ask again, or only watch, "
                       "with --shadow");
    if (is_trial && settings->control == 0)
        return FAIL_AT(taking->error, deployment->advice, 0,
                       "the advice is only a trial, which needs controls to be judged by; leave "
                       "out --control 0");
    return 0;
}

/* Through the option, whose range then holds for a file that was edited too. */
static int take_value(const Taking *taking, const Option *option, const cJSON *value)
{
    Text text = {0};
    Error unused;
    if (cJSON_IsNumber(value))
        text_format(&text, "%.17g", value->valuedouble);
    else if (cJSON_IsString(value))
        text_add(&text, value->valuestring);
    int status = option_set(option, taking->deployment->settings, text_string(&text), "", &unused);
    text_free(&text);
    return status < 0 ? FAIL_AT(taking->error, taking->path.text, 0, "has no valid %s" AGAIN,
                                option_key(option->name).text)
                      : 0;
}

/* The fit decides whether nodes are shared, and only the decision's table has that. */
static int take_sharing(const Taking *taking, const Option *option)
{
    Path path;
    Table decision = {0};
    int status = path_in(taking, &path, "decision.csv") < 0
                     ? -1
                     : table_read(&decision, path.text, taking->error);
    if (status == 0 &&
        (!decision.rows || option_set(option, taking->deployment->settings,
                                      table_text(&decision, 0, "sharing"), "", taking->error) < 0))
        status = FAIL_AT(taking->error, path.text, 0, "has no valid sharing" AGAIN);
    table_free(&decision);
    return status;
}

static int take_rule(const Taking *taking)
{
    const cJSON *rule = cJSON_GetObjectItem(taking->advice, "rule");
    for (const Option *option = deploy_rule_options; option->name; option++) {
        OptionKey key = option_key(option->name);
        const cJSON *value = cJSON_GetObjectItem(rule, key.text);
        if (!value && strcmp(key.text, "fragment") == 0)
            continue; /* an early advice, when `always` was all there was */
        if ((strcmp(key.text, "sharing") == 0
                 ? take_sharing(taking, option)
                 : take_value(taking, option,
                              value ? value : cJSON_GetObjectItem(taking->advice, key.text))) < 0)
            return -1;
    }
    replay_settings_fix_limit(&taking->deployment->settings->replay);
    return 0;
}

static int take_files(const Taking *taking)
{
    Deployment *deployment = taking->deployment;
    DeploySettings *settings = deployment->settings;
    if (path_in(taking, &deployment->advised_profile, ADVISED_PROFILE) < 0 ||
        path_in(taking, &deployment->advised_map, ADVISED_APP_MAP) < 0)
        return -1;
    const char *map = deployment->advised_map.text;
    if (settings->app_map && !path_same_content(settings->app_map, map))
        text_add(&deployment->warnings,
                 "the advice was found with another app map, so it says nothing of the jobs that "
                 "only this one matches\n");
    if (!settings->app_map && manifest_lists(taking->manifest, ADVISED_APP_MAP))
        settings->app_map = map;
    return string_list_add(&settings->profile.sources, deployment->advised_profile.text)
               ? 0
               : FAIL_MEMORY(taking->error);
}

/* Jobs of the partitions that were not read were not simulated either. */
static int take_reading(const Taking *taking)
{
    Deployment *deployment = taking->deployment;
    const cJSON *options = manifest_options(taking->manifest);
    double threads = json_number(options, "threads_per_core");
    Names wanted = deployment->partitions;
    int status = 0;
    if (!deployment->settings->threads_per_core && threads >= 1 && threads <= 64)
        deployment->settings->threads_per_core = (int64_t)threads;
    deployment->partitions = (Names){0};
    JSON_EACH (list, cJSON_GetObjectItem(options, "partition"))
        if (status == 0 && cJSON_IsString(list))
            status = deployment_add_partitions(deployment, list->valuestring, taking->error);
    for (size_t i = 0; status == 0 && deployment->partitions.count && i < wanted.count; i++)
        if (names_find(&deployment->partitions, span_of(wanted.spellings[i])) == NAME_NONE)
            status = FAIL_AT(taking->error, deployment->advice, 0,
                             "the advice did not cover the partition '%s'",
                             span_excerpt(span_of(wanted.spellings[i])).text);
    if (wanted.count) {
        names_free(&deployment->partitions);
        deployment->partitions = wanted;
    }
    return status;
}

/* A job on shared nodes holds less at N, so its widths differ, and a script has one table of them.
 */
static int settle_sharing(const Taking *taking, const Cluster *cluster, const Layout *layout)
{
    Deployment *deployment = taking->deployment;
    const Names *chosen = &deployment->partitions;
    const char *of_kind[2] = {NULL, NULL};
    for (size_t i = 0; i < cluster->partition_names.count; i++) {
        const char *name = cluster->partition_names.spellings[i];
        if (!of_kind[layout->extents[i].shares_nodes] &&
            (!chosen->count || names_find(chosen, span_of(name)) != NAME_NONE))
            of_kind[layout->extents[i].shares_nodes] = name;
    }
    if (of_kind[false] && of_kind[true])
        return FAIL_AT(taking->error, deployment->advice, 0,
                       "jobs take whole nodes in the partition '%s' and share them in '%s', and so "
                       "get different widths; name those of one kind with --partition",
                       span_excerpt(span_of(of_kind[false])).text,
                       span_excerpt(span_of(of_kind[true])).text);
    if (of_kind[false] || of_kind[true])
        deployment->settings->replay.sharing = of_kind[true] ? SHARING_CORES : SHARING_NODES;
    return 0;
}

static int take_site(const Taking *taking)
{
    bool shares = taking->deployment->settings->replay.sharing == SHARING_CORES;
    Path path;
    Cluster cluster;
    Layout layout = {0};
    if (path_in(taking, &path, FITTED_SITE) < 0)
        return -1;
    int status = cluster_read(&cluster, path.text, taking->error);
    if (status == 0)
        status = layout_init(&layout, &cluster, shares) ? settle_sharing(taking, &cluster, &layout)
                                                        : FAIL_MEMORY(taking->error);
    layout_free(&layout);
    cluster_free(&cluster);
    return status;
}

int deployment_take_advice(Deployment *deployment, const char *folder, Error *error)
{
    Taking taking = {deployment, .error = error};
    deployment->advice = folder;
    int status = read_advice(&taking) < 0 || heed_verdict(&taking) < 0 || take_rule(&taking) < 0 ||
                         take_files(&taking) < 0 || take_reading(&taking) < 0 ||
                         take_site(&taking) < 0
                     ? -1
                     : deploy_settings_check(deployment->settings, error);
    cJSON_Delete(taking.manifest);
    cJSON_Delete(taking.advice);
    return status;
}
