#include "plots/reports/common/who_pays.h"

#include <math.h>

#include "plots/reports/common/answer.h"

enum { FIRST_BY_WIDTH = 2 };

static const struct {
    const char *key, *heading, *label;
} groups[] = {{"fragmented", "Got extra nodes", NULL},
              {"other", "Got none", NULL},
              {"single", "One node", "jobs of one node"},
              {"small", "Up to 1/16 of the machine", "jobs of up to a 16th of the machine"},
              {"medium", "Up to 1/4 of the machine", "jobs of a 16th to a quarter of the machine"},
              {"large", "Up to half of the machine", "jobs of a quarter to half of the machine"},
              {"huge", "Over half of the machine", "jobs of over half of the machine"}};

static double own(Payers payers, size_t group, const char *measure)
{
    return table_number(payers.table, payers.row,
                        label_format("%s_%s", groups[group].key, measure).text);
}

static double baseline(Payers payers, size_t group, const char *measure)
{
    if (payers.baseline_row >= payers.table->rows)
        return NAN;
    return table_number(
        payers.table, payers.baseline_row,
        label_format("%s%s_%s", payers.baseline_prefix, groups[group].key, measure).text);
}

static double ratio_of(Payers payers, size_t group)
{
    return own(payers, group, "mean_turnaround") / baseline(payers, group, "mean_turnaround");
}

bool payers_are_known(Payers payers)
{
    return own(payers, 0, "jobs") + own(payers, 1, "jobs") > 0;
}

void add_payers_rows(Text *rows, Payers payers)
{
    static const char *const measures[] = {"mean_wait", "mean_turnaround"};
    static const char *const by_halves[FIRST_BY_WIDTH] = {"On half nodes", "On whole nodes"};
    bool compares = payers.baseline_row < payers.table->rows;
    text_add(rows, compares ? "Group\tJobs\tWait before\tWait after\tTurnaround before\tTurnaround "
                              "after\tTurnaround is\n"
                            : "Group\tJobs\tWait\tTurnaround\n");
    for (size_t group = own(payers, 0, "jobs") > 0 ? 0 : FIRST_BY_WIDTH; group < COUNT_OF(groups);
         group++) {
        if (!(own(payers, group, "jobs") > 0))
            continue;
        bool halves = group < FIRST_BY_WIDTH && is_coscheduled(payers.table, payers.row);
        text_format(rows, "%s\t%s", halves ? by_halves[group] : groups[group].heading,
                    count_label(own(payers, group, "jobs")).text);
        for (size_t i = 0; i < COUNT_OF(measures); i++) {
            if (compares)
                text_format(rows, "\t%s",
                            duration_label(baseline(payers, group, measures[i])).text);
            text_format(rows, "\t%s", duration_label(own(payers, group, measures[i])).text);
        }
        if (compares)
            text_format(
                rows, "\t%s",
                isnan(ratio_of(payers, group)) ? "-" : change_label(ratio_of(payers, group)).text);
        text_add_char(rows, '\n');
    }
}

void add_payers_finding(Text *out, const char *lead, Payers payers)
{
    size_t worst = 0;
    for (size_t group = FIRST_BY_WIDTH; group < COUNT_OF(groups); group++)
        if (!isnan(ratio_of(payers, group)) &&
            (!worst || ratio_of(payers, group) > ratio_of(payers, worst)))
            worst = group;
    if (!worst || (ratio_of(payers, worst) == 1 && isnan(ratio_of(payers, 0))))
        return;
    text_format(out, "%s: mean turnaround is ", lead);
    if (!isnan(ratio_of(payers, 0) + ratio_of(payers, 1)))
        text_format(out, "%s for the fragmented jobs and %s for the others. By width, it is ",
                    change_label(ratio_of(payers, 0)).text, change_label(ratio_of(payers, 1)).text);
    text_format(out, "%s for %s, which fare worst.\n", change_label(ratio_of(payers, worst)).text,
                groups[worst].label);
}
