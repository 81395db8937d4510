#include "deploy/script.h"

#include <assert.h>
#include <string.h>

#include "base/embedded.h"
#include "base/version.h"

#define SETTINGS_BEGIN "-- BEGIN SETTINGS\n"
#define SETTINGS_END "-- END SETTINGS\n"

/* With more, the constants of the rules and the widths might not fit one function of Lua 5.1. */
enum { MOST_PLAIN_SPANS = 20000, SPANS_A_LINE = 3 };

/* The only way by which anyone's text gets into the script. */
static void add_string(Text *out, const char *text)
{
    text_add_char(out, '"');
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at == '"' || *at == '\\')
            text_format(out, "\\%c", *at);
        else if (*at < ' ' || *at > '~')
            text_format(out, "\\%03d", *at);
        else
            text_add_char(out, (char)*at);
    text_add_char(out, '"');
}

static void add_key(Text *out, const char *before, const char *name)
{
    text_format(out, "%s[", before);
    add_string(out, name);
    text_add(out, "] = ");
}

static void add_choices(Text *out, const Deployment *deployment)
{
    const DeploySettings *settings = deployment->settings;
    const Names *partitions = &deployment->partitions;
    text_format(out,
                "    mode = \"%s\",\n    cores_per_node = %lld,\n    cpus_per_core = %lld,\n"
                "    limit_rule = \"%s\",\n    shadow = %s,\n    control_percent = ",
                mode_name((size_t)settings->replay.fragment),
                (long long)settings->replay.cores_per_node, (long long)settings->threads_per_core,
                limit_rule_name((size_t)settings->replay.limit_rule),
                settings->shadow ? "true" : "false");
    text_add_real(out, settings->control);
    text_add(out, ",\n");
    if (settings->node_memory)
        text_format(out, "    node_megabytes = %lld,\n", (long long)settings->node_memory);
    for (size_t i = 0; i < partitions->count; i++) {
        add_key(out, i ? " " : "    partitions = { ", partitions->spellings[i]);
        text_add(out, i + 1 < partitions->count ? "true," : "true },\n");
    }
}

/* The script leaves alone a job whose QOS it does not know, so those are listed even if free. */
static void add_owners(Text *out, const char *kind, const LimitOwners *owners, bool lists_all)
{
    static const char *const keys[SIZE_MEASURES] = {"nodes", "node_minutes", "megabytes"};
    bool is_empty = true;
    text_format(out, "        %s = {", kind);
    for (size_t i = 0; i < owners->names.count; i++) {
        const SizeLimit *limit = &owners->limits[i];
        if (!lists_all && !size_limit_binds(limit))
            continue;
        add_key(out, "\n            ", owners->names.spellings[i]);
        text_add_char(out, '{');
        for (SizeMeasure measure = 0; measure < SIZE_MEASURES; measure++)
            if (limit->most[measure] != NO_LIMIT)
                text_format(out, " %s = %lld,", keys[measure], (long long)limit->most[measure]);
        text_add(out, size_limit_binds(limit) ? " }," : "},");
        is_empty = false;
    }
    text_add(out, is_empty ? "},\n" : "\n        },\n");
}

static void add_limits(Text *out, const Deployment *deployment)
{
    text_add(out, "    -- The most that one job may ask for.\n    limits = {\n");
    if (deployment_has_no_limits(deployment))
        text_add(out, "        qos = { [\"*\"] = {} },\n");
    else
        add_owners(out, "qos", &deployment->limits.qos, true);
    add_owners(out, "accounts", &deployment->limits.accounts, false);
    add_owners(out, "users", &deployment->limits.users, false);
    text_add(out, "    },\n");
}

static void add_pattern(Text *out, const char *column, const char *pattern)
{
    if (!*pattern)
        return;
    text_format(out, ", %s = ", column);
    add_string(out, pattern);
}

static void add_rules(Text *out, const Deployment *deployment)
{
    const Names *apps = &deployment->profile.apps;
    text_add(out, "    -- A job follows the first rule that it matches.\n    rules = {\n");
    for (size_t i = 0; deployment->map && i < app_map_count(deployment->map); i++) {
        AppRule rule = app_map_rule(deployment->map, i);
        uint32_t app = names_find(apps, span_of(rule.app));
        text_add(out, "        { app = ");
        add_string(out, app == NAME_NONE ? rule.app : apps->spellings[app]);
        add_pattern(out, "name", rule.name);
        add_pattern(out, "user", rule.user);
        add_pattern(out, "account", rule.account);
        add_pattern(out, "partition", rule.partition);
        add_pattern(out, "executable", rule.executable);
        add_pattern(out, "script", rule.script);
        text_add(out, " },\n");
    }
    text_add(out, "    },\n");
}

static void add_list(Text *out, const WidthTable *table, const WidthList *list)
{
    bool is_wrapped = table->span_count > MOST_PLAIN_SPANS;
    text_format(out, "            [%d] = %s{", list->threads,
                is_wrapped ? "(function() return " : "");
    for (size_t i = 0; i < list->span_count; i++) {
        const RankSpan *span = &table->spans[list->first_span + i];
        text_format(out, "%s{ %d, %d, %d, ", i % SPANS_A_LINE ? " " : "\n                ",
                    span->first, span->last, span->width.nodes);
        text_add_real(out, span->width.speedup);
        text_add(out, " },");
    }
    text_format(out, "\n            }%s,\n", is_wrapped ? " end)()" : "");
}

static void add_apps(Text *out, const Deployment *deployment)
{
    const WidthTable *table = &deployment->widths;
    const Names *apps = &deployment->profile.apps;
    size_t next = 0;
    text_add(out, "    -- By app and threads a rank: { from ranks, to ranks, nodes, speed-up }.\n"
                  "    apps = {\n");
    for (uint32_t app = 0; app < apps->count; app++) {
        add_key(out, "        ", apps->spellings[app]);
        text_add(out, "{\n");
        for (; next < table->list_count && table->lists[next].app == app; next++)
            add_list(out, table, &table->lists[next]);
        text_add(out, "        },\n");
    }
    text_add(out, "    },\n");
}

void deployment_add_script(Text *out, const Deployment *deployment)
{
    const char *source = embedded_file("deploy/job_submit.lua");
    const char *begin = strstr(source, SETTINGS_BEGIN);
    const char *end = strstr(source, SETTINGS_END);
    assert(begin && end);
    text_add_span(out, (Span){source, (size_t)(begin - source)});
    text_add(out, SETTINGS_BEGIN "-- Written by fragsim " FRAGSIM_VERSION " for\n-- ");
    deployment_add_rule(out, deployment);
    text_add(out, "\nlocal settings = {\n");
    add_choices(out, deployment);
    add_limits(out, deployment);
    add_rules(out, deployment);
    add_apps(out, deployment);
    text_add(out, "}\n");
    text_add(out, end);
}
