#include "study/advice/rules.h"

#include <assert.h>

enum { MOST_RULE_OPTIONS = 4 };

/* An option of `run`, as it is typed. */
typedef struct {
    size_t option;
    const char *value;
} RuleOption;

/* clang-format off */
#define SET(member, value) {REPLAY_OPTION(member), value}
#define ALWAYS SET(fragment, "always")
#define WIDEST ALWAYS, SET(width, "widest")
#define RANGE SET(fragment, "range")

/* `idle` is not among them, since Slurm cannot run it as it is simulated. */
static const RuleOption rules[][MOST_RULE_OPTIONS] = {
    {ALWAYS},
    {ALWAYS, SET(width, "narrowest")},
    {WIDEST},
    {ALWAYS, SET(max_width, "50%")},
    {ALWAYS, SET(max_width, "25%")},
    {ALWAYS, SET(max_width, "10%")},
    {ALWAYS, SET(min_efficiency, "0.1")},
    {ALWAYS, SET(min_efficiency, "0.3")},
    {ALWAYS, SET(width, "narrowest"), SET(min_efficiency, "0.1")},
    {ALWAYS, SET(width, "narrowest"), SET(min_efficiency, "0.2")},
    {WIDEST, SET(max_width, "50%")},
    {WIDEST, SET(max_width, "25%")},
    {WIDEST, SET(max_width, "10%")},
    /* These cost node time, and pay where nodes would stand idle. */
    {ALWAYS, SET(min_efficiency, "-0.25")},
    {ALWAYS, SET(min_efficiency, "-0.5")},
    {ALWAYS, SET(min_efficiency, "-0.25"), SET(max_width, "25%")},
    {ALWAYS, SET(min_efficiency, "-0.5"), SET(max_width, "10%")},
    {WIDEST, SET(min_efficiency, "-0.25"), SET(max_width, "25%")},
    {WIDEST, SET(min_efficiency, "-0.5"), SET(max_width, "25%")},
    {WIDEST, SET(min_efficiency, "-0.5"), SET(max_width, "10%")},
    {WIDEST, SET(min_efficiency, "-1"), SET(max_width, "10%")},
    {WIDEST, SET(min_efficiency, "-1"), SET(max_width, "3%")},
    /* With these no job waits for its extra nodes. */
    {RANGE},
    {RANGE, SET(max_width, "25%")},
    {RANGE, SET(min_efficiency, "-0.25")},
    {RANGE, SET(width, "widest"), SET(min_efficiency, "-0.5"), SET(max_width, "10%")},
    {SET(fragment, "adaptive")},
};
/* clang-format on */

size_t advice_rule_count(void)
{
    return COUNT_OF(rules);
}

int advice_rule_apply(Candidate *candidate, size_t rule, ReplaySettings site, Machine machine,
                      Error *error)
{
    ReplaySettings preset = replay_settings_preset();
    *candidate = (Candidate){site, site, .machine = machine};
    replay_settings_simplify(&candidate->baseline, &preset);
    for (size_t i = 0; i < MOST_RULE_OPTIONS && rules[rule][i].value; i++) {
        const Option *option = &replay_options[rules[rule][i].option];
        if (option_set(option, &candidate->setting, rules[rule][i].value, option->name, error) < 0)
            return -1;
    }
    replay_settings_fix_limit(&candidate->setting);
    return 0;
}

void advice_rule_fix(Candidate *candidate, WidthRule rule)
{
    ReplaySettings *setting = &candidate->setting;
    assert(rule.most_nodes > 0);
    setting->width = rule.pick;
    setting->min_efficiency = rule.least_efficiency;
    if (rule.most_nodes < candidate->machine.nodes)
        setting->max_width = rule.most_nodes;
}
