#include "plots/reports/common/decision_effects.h"

#include <math.h>
#include <string.h>

/* The keys are those of a sweep's columns, and `twin` is a group's name in groups.csv. */
static const struct {
    const char *key, *twin, *name;
} known_groups[] = {{"fragmented", "widened", "jobs given extra nodes"},
                    {"other", "others", "all other jobs"},
                    {"single", "single", "one-node jobs"},
                    {"small", "small", "small jobs"},
                    {"medium", "medium", "medium jobs"},
                    {"large", "large", "large jobs"},
                    {"huge", "huge", "the largest jobs"}};

static double ratio_of(Effect effect)
{
    return effect.after == effect.before ? 1 : effect.after / effect.before;
}

/* A group can be harmed by its wait alone, while its turnaround hardly moves. */
static bool suffers_by_wait(const GroupEffect *group)
{
    return group->harm != UNHARMED && ratio_of(group->wait) > ratio_of(group->turnaround);
}

static bool fares_worse(const GroupEffect *a, const GroupEffect *b)
{
    return a->harm != b->harm ? a->harm > b->harm
                              : ratio_of(a->turnaround) > ratio_of(b->turnaround);
}

static Effect effect_in(const Table *table, size_t row, const char *before, const char *after)
{
    if (row >= table->rows)
        return (Effect){NAN, NAN};
    return (Effect){table_number(table, row, before), table_number(table, row, after)};
}

static Effect measure_named(const Table *measures, const char *name)
{
    return effect_in(measures, table_find(measures, "measure", name), "before", "after");
}

Label group_label(const char *kind, const char *name)
{
    if (strcmp(kind, "account") == 0)
        return label_format("account %s", short_name(name).text);
    for (size_t i = 0; i < COUNT_OF(known_groups); i++)
        if (strcmp(name, known_groups[i].twin) == 0 || strcmp(name, known_groups[i].key) == 0)
            return label_format("%s", known_groups[i].name);
    return short_name(name);
}

static GroupEffect group_in(const Table *groups, size_t row)
{
    return (GroupEffect){
        group_label(table_text(groups, row, "kind"), table_text(groups, row, "group")),
        table_number(groups, row, "jobs"), effect_in(groups, row, "wait_before", "wait_after"),
        effect_in(groups, row, "turnaround_before", "turnaround_after"),
        table_is(groups, row, "worse", "true") ? HARMED
        : *table_text(groups, row, "worse")    ? UNHARMED
                                               : PERHAPS_HARMED};
}

/* Keeps the accounts, which start at `first`, in order from the worst. */
static void add_account(Effects *effects, size_t first, const GroupEffect *account)
{
    size_t end = first + MOST_ACCOUNTS_SHOWN;
    size_t at = effects->group_count;
    if (at == end)
        effects->accounts_left_out++;
    else
        effects->group_count++;
    for (; at > first && fares_worse(account, &effects->groups[at - 1]); at--)
        if (at < end)
            effects->groups[at] = effects->groups[at - 1];
    if (at < end)
        effects->groups[at] = *account;
}

Effects effects_of_decision(const DecisionTables *tables)
{
    const Table *measures = &tables->measures;
    const Table *groups = &tables->groups;
    Effects effects = {.makespan = measure_named(measures, "makespan"),
                       .wait = measure_named(measures, "wait"),
                       .turnaround = measure_named(measures, "turnaround"),
                       .energy = measure_named(measures, "energy_kwh"),
                       .charges = measure_named(measures, "charges")};
    for (size_t row = 0; row < groups->rows && effects.group_count < COUNT_OF(known_groups); row++)
        if (!table_is(groups, row, "kind", "account") && table_number(groups, row, "jobs") > 0)
            effects.groups[effects.group_count++] = group_in(groups, row);
    for (size_t row = 0, first = effects.group_count; row < groups->rows; row++)
        if (table_is(groups, row, "kind", "account") && table_number(groups, row, "jobs") > 0) {
            GroupEffect account = group_in(groups, row);
            add_account(&effects, first, &account);
        }
    return effects;
}

static Effect effect_of_column(const Table *summary, size_t row, const char *column)
{
    return effect_in(summary, row, label_format("off_%s", column).text, column);
}

Effects effects_of_cell(const Table *summary, size_t row)
{
    enum { FIRST_BY_WIDTH = 2 };
    Effects effects = {.makespan = {NAN, NAN},
                       .wait = effect_of_column(summary, row, "mean_wait"),
                       .turnaround = effect_of_column(summary, row, "mean_turnaround"),
                       .energy = effect_of_column(summary, row, "energy_kwh"),
                       .charges = effect_of_column(summary, row, "charged_core_hours")};
    if (table_is(summary, row, "metric", "makespan"))
        effects.makespan = effect_of_column(summary, row, "mean_makespan");
    for (size_t i = table_number(summary, row, "fragmented") > 0 ? 0 : FIRST_BY_WIDTH;
         i < COUNT_OF(known_groups); i++) {
        const char *key = known_groups[i].key;
        GroupEffect group = {
            .name = label_format("%s", known_groups[i].name),
            .jobs = table_number(summary, row, label_format("%s_jobs", key).text),
            .wait = effect_of_column(summary, row, label_format("%s_mean_wait", key).text),
            .turnaround =
                effect_of_column(summary, row, label_format("%s_mean_turnaround", key).text)};
        if (!i && is_coscheduled(summary, row))
            group.name = label_format("%s", mode_words(summary, row)->changed);
        if (group.jobs > 0 && !isnan(ratio_of(group.turnaround)))
            effects.groups[effects.group_count++] = group;
    }
    return effects;
}

Label difference_label(double ratio)
{
    double percent = 100 * fabs(ratio - 1);
    if (percent > 0 && percent < 0.05)
        return label_format("under 0.1%%");
    /* A time that is nearly gone is not gone. */
    if (percent > 0 && (percent < 0.95 || (ratio > 0 && ratio < 0.005)))
        return label_format("%.1f%%", fmin(percent, 99.9));
    return label_format("%s%%", count_label(percent).text);
}

Label signed_change(Effect effect)
{
    double ratio = ratio_of(effect);
    if (isnan(ratio))
        return label_format("-");
    if (isinf(ratio))
        return label_format("from zero");
    if (fabs(ratio - 1) < 0.0005)
        return label_format("0%%");
    return label_format("%c%s", ratio > 1 ? '+' : '-', difference_label(ratio).text);
}

static Label amount_label(double amount)
{
    return amount >= 100 ? count_label(amount) : label_format("%.3g", amount);
}

/* Before and after share a unit, so that the eye can compare them, unless they are far apart. */
static Label times_label(Effect effect, const char *between)
{
    const TimeUnit *unit = time_unit_for(fmax(effect.before, effect.after));
    if (!(fmin(effect.before, effect.after) >= 0.1 * unit->seconds))
        return label_format("%s%s%s", duration_label(effect.before).text, between,
                            duration_label(effect.after).text);
    return label_format("%s %s%s%s %s", amount_label(effect.before / unit->seconds).text,
                        unit->symbol, between, amount_label(effect.after / unit->seconds).text,
                        unit->symbol);
}

static Label amounts_label(Effect effect, const char *between)
{
    return label_format("%s%s%s", amount_label(effect.before).text, between,
                        amount_label(effect.after).text);
}

static void add_row(Text *rows, const char *name, Effect effect,
                    Label (*label_of)(Effect, const char *))
{
    if (isnan(effect.before + effect.after))
        text_format(rows, "%s\t-\t-\tunknown\n", name);
    else
        text_format(rows, "%s\t%s\t%s\n", name, label_of(effect, "\t").text,
                    signed_change(effect).text);
}

static const GroupEffect *worst_hit(const Effects *effects)
{
    const GroupEffect *worst = NULL;
    for (size_t i = 0; i < effects->group_count; i++)
        if (!worst || fares_worse(&effects->groups[i], worst))
            worst = &effects->groups[i];
    return worst;
}

void effects_add_table(Text *rows, const Effects *effects, const char *scope, const char *after)
{
    const GroupEffect *worst = worst_hit(effects);
    text_format(rows, "%s\tBefore\t%s\tChange\n", scope, after);
    if (!isnan(effects->makespan.before))
        add_row(rows, "Time to finish all jobs", effects->makespan, times_label);
    add_row(rows, "Mean wait", effects->wait, times_label);
    add_row(rows, "Mean turnaround (wait + run)", effects->turnaround, times_label);
    if (worst)
        add_row(rows,
                label_format("Worst-hit %s: %s", suffers_by_wait(worst) ? "wait" : "turnaround",
                             worst->name.text)
                    .text,
                suffers_by_wait(worst) ? worst->wait : worst->turnaround, times_label);
    if (isnan(effects->energy.before))
        text_add(rows, "Energy (no power figures given)\t-\t-\t-\n");
    else
        add_row(rows, "Energy, kWh", effects->energy, amounts_label);
    add_row(rows, "Charges, core-hours", effects->charges, amounts_label);
}

static Label capitalised(Label label)
{
    if (label.text[0] >= 'a' && label.text[0] <= 'z')
        label.text[0] = (char)(label.text[0] - 'a' + 'A');
    return label;
}

static void add_group_words(Text *out, const Effects *effects)
{
    const GroupEffect *worst = worst_hit(effects);
    bool by_wait = suffers_by_wait(worst);
    double ratio = ratio_of(by_wait ? worst->wait : worst->turnaround);
    bool is_marked[HARMED + 1] = {false};
    for (size_t i = 0; i < effects->group_count; i++)
        is_marked[effects->groups[i].harm] = true;
    if (ratio > 1)
        text_format(out, "Worst hit: %s, whose %s is %s.", worst->name.text,
                    by_wait ? "wait" : "turnaround", change_label(ratio).text);
    else
        text_add(out, "No group of jobs has a longer turnaround.");
    text_add(out, " Small jobs need up to 1/16 of the machine, medium jobs up to a quarter, and "
                  "large jobs up to half.");
    if (effects->accounts_left_out)
        text_format(out, " Of %zu accounts, the %d that fare worst are shown.",
                    effects->accounts_left_out + MOST_ACCOUNTS_SHOWN, MOST_ACCOUNTS_SHOWN);
    if (is_marked[HARMED])
        text_add(out, " A * marks a group that loses more than is tolerated.");
    if (is_marked[PERHAPS_HARMED])
        text_add(out, " A ? marks a loss beyond what is tolerated that may be chance.");
    text_add_char(out, '\n');
}

static const Figure *add_groups_figure(Gallery *gallery, const Effects *effects)
{
    enum { BAR_PIXELS = 32 };
    size_t longest = 0;
    for (size_t i = 0; i < effects->group_count; i++)
        if (!isfinite(ratio_of(effects->groups[i].turnaround)))
            return NULL;
    if (effects->group_count < 2)
        return NULL;
    Figure *figure = gallery_add(gallery, "groups", "groups", "");
    text_add(&figure->caption,
             "How the time from submission to result changes for each group of "
             "jobs. A blue bar to the left is a gain, and a red bar to the right is a loss.");
    figure_set_number(figure, "height", (double)(100 + BAR_PIXELS * effects->group_count));
    figure_declare_array(figure, "labels", effects->group_count);
    figure_start_set(figure, "position change_percent");
    for (size_t i = 0; i < effects->group_count; i++) {
        const GroupEffect *group = &effects->groups[i];
        longest = MAX(longest, strlen(group->name.text));
        figure_set_item_text(figure, "labels", i, capitalised(group->name).text);
        FIGURE_ROW(figure, (double)i + 1, 100 * (ratio_of(group->turnaround) - 1));
    }
    figure_set_number(figure, "label_letters", (double)longest);
    return figure;
}

const Figure *effects_add_groups(Report *report, const Effects *effects, const char *title)
{
    if (!effects->group_count)
        return NULL;
    add_group_words(report_add(report, BLOCK_TEXT, title), effects);
    Text *rows = report_add(report, BLOCK_TABLE, "");
    text_add(rows, "Group\tJobs\tMean wait\tMean turnaround\n");
    for (size_t i = 0; i < effects->group_count; i++) {
        const GroupEffect *group = &effects->groups[i];
        text_format(rows, "%s%s\t%s", capitalised(group->name).text,
                    group->harm == HARMED           ? " *"
                    : group->harm == PERHAPS_HARMED ? " ?"
                                                    : "",
                    count_label(ceil(group->jobs - 1e-6)).text);
        text_format(rows, "\t%s\t%s (%s)\n", times_label(group->wait, " to ").text,
                    times_label(group->turnaround, " to ").text,
                    signed_change(group->turnaround).text);
    }
    return add_groups_figure(&report->gallery, effects);
}
