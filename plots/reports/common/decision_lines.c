#include "plots/reports/common/decision_lines.h"

#include "base/folders/manifest.h"

#define INDENT "    "

static void add_key(Text *out, const Table *decision, const char *key, const char *preset)
{
    const char *value = table_text(decision, 0, key);
    if (*value && !table_is(decision, 0, key, preset))
        text_format(out, INDENT "%s: %s\n", key, span_excerpt(span_of(value)).text);
}

static void add_differences(Text *out, const Table *decision)
{
    if (table_is(decision, 0, "fragment", "adaptive"))
        text_add(out,
                 INDENT "# Real jobs only approximate this mode: each is planned just once.\n");
}

/* The lines of these two modes name no policy. */
static bool may_need_plugin(const Report *report, const Table *decision)
{
    if (table_is(decision, 0, "fragment", "always") || table_is(decision, 0, "fragment", "range"))
        return false;
    JSON_EACH (input, cJSON_GetObjectItem(report->manifest, "inputs"))
        if (span_is(span_of(json_text(input, "role")), "plugin"))
            return true;
    return false;
}

void add_class_lines(Report *report, const Table *decision)
{
    static const struct {
        const char *key, *preset;
    } keys[] = {{"fragment", ""},        {"objective", "auto"}, {"width", "best"},
                {"min_efficiency", "0"}, {"max_width", "100%"}, {"share", "100"},
                {"limit_rule", "scaled"}};
    Text *out = &report->answer.class_lines;
    bool has_profile = manifest_lists(report->manifest, "profile.csv");
    if (*table_text(decision, 0, "width_rule")) {
        text_add(out, INDENT "# Only a simulation takes a width rule, so no class is given.\n");
        return;
    }
    if (table_is(decision, 0, "fragment", "idle")) {
        text_add(out,
                 INDENT "# Slurm cannot run idle as it is simulated, so no class is given.\n" INDENT
                        "# Simulate the mode range in its place, which Slurm can run.\n");
        return;
    }
    if (may_need_plugin(report, decision)) {
        text_add(out, INDENT "# Real jobs cannot use the study's plug-in, so no class is given.\n");
        return;
    }
    text_format(out, INDENT "# For 'fragsim job', give each class its app%s and these lines:\n",
                has_profile ? "" : ", the profile");
    if (has_profile) {
        text_add(out, INDENT "profile: profile.csv # copy it from the report's folder\n");
        add_key(out, decision, "cores_per_node", "");
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        add_key(out, decision, keys[i].key, keys[i].preset);
    /* Only the planner asks how the queue is served. */
    if (table_is(decision, 0, "fragment", "adaptive"))
        add_key(out, decision, "policy", "easy");
    add_differences(out, decision);
}
