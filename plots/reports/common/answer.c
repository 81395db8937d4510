#include "plots/reports/common/answer.h"

#include <math.h>

void answer_free(Answer *answer)
{
    text_free(&answer->headline);
    text_free(&answer->sequel);
    text_free(&answer->advice);
    text_free(&answer->class_lines);
    text_free(&answer->findings);
    text_free(&answer->limits);
}

Label policy_label(const Table *summary, size_t row)
{
    Span policy = span_of(table_text(summary, row, "policy"));
    if (span_is(policy, "easy"))
        return label_format("EASY");
    return label_format("%s", span_is(policy, "fcfs") ? "FCFS" : span_excerpt(policy).text);
}

const char *metric_label(const Table *summary)
{
    if (table_is(summary, 0, "metric", "makespan"))
        return "makespan";
    if (table_is(summary, 0, "metric", "bounded_slowdown"))
        return "mean bounded slowdown";
    return table_is(summary, 0, "metric", "wait") ? "mean wait" : "mean turnaround";
}

Label share_label(double share)
{
    return share == 100 ? label_format("every job") : label_format("%g%% of the jobs", share);
}

Label change_label(double ratio)
{
    if (ratio == 1)
        return label_format("unchanged");
    if (!isfinite(ratio))
        return label_format("no longer zero");
    double percent = 100 * fabs(ratio - 1);
    const char *direction = ratio < 1 ? "shorter" : "longer";
    return percent < 0.05 ? label_format("less than 0.1%% %s", direction)
                          : label_format("%.1f%% %s", percent, direction);
}

static Label label_from(Text *text)
{
    Label label = label_format("%s", text_string(text));
    text_free(text);
    return label;
}

Label count_label(double count)
{
    Text text = {0};
    text_add_grouped(&text, llround(count));
    return label_from(&text);
}

Label nodes_label(double nodes)
{
    return label_format("%s node%s", count_label(nodes).text, nodes == 1 ? "" : "s");
}

Label short_name(const char *name)
{
    enum { LONGEST = 16 };
    Span all = span_of(name);
    size_t size = 0;
    for (size_t shown = 0; size < all.size && shown < LONGEST; shown++)
        size += MAX(span_character_size(span_after(all, size)), 1);
    return label_format("%.*s%s", (int)size, all.at, size < all.size ? "…" : "");
}

Label duration_label(double seconds)
{
    Text text = {0};
    if (isnan(seconds))
        return label_format("-");
    text_add_duration(&text, seconds);
    return label_from(&text);
}

bool is_coscheduled(const Table *summary, size_t row)
{
    return table_is(summary, row, "fragment", "coschedule");
}

const ModeWords *mode_words(const Table *summary, size_t row)
{
    static const ModeWords words[] = {
        {"extra nodes", "with extra nodes", "got extra nodes", "widened jobs", "jobs not widened"},
        {"half nodes", "co-scheduled", "ran on half nodes", "jobs on half nodes",
         "jobs on whole nodes"}};
    return &words[is_coscheduled(summary, row)];
}

void answer_add_pair_limits(Answer *answer, ProfileTraits profile)
{
    Text *out = &answer->limits;
    if (profile.pairs_at_random)
        text_add(out, "Co-scheduling is a what-if here: the log names no programs, so each job was "
                      "given one of the pair table's at random.\n");
    if (profile.pairs_emulated)
        text_add(out, "Co-scheduling is a what-if here: the pairs were timed on emulated nodes.\n");
    text_add(out, "A job on half nodes runs at the speed that the pair table gives it beside its "
                  "worst present partner. A pair that is not in the table takes that of the same "
                  "programs at the nearest sizes.\n");
}

bool is_what_if(const Table *summary, size_t row, ProfileTraits profile)
{
    if (is_coscheduled(summary, row))
        return profile.pairs_at_random || profile.pairs_emulated;
    return table_number(summary, row, "dealt_jobs") > 0 ||
           (profile.emulated && table_number(summary, row, "fragmented") > 0);
}

static void add_curve_count(Text *out, const Table *summary, size_t row, const char *kind,
                            const char *word)
{
    text_format(out, "%s with %s speed-ups",
                count_label(table_number(summary, row, label_format("%s_jobs", kind).text)).text,
                word);
    double share = table_number(summary, row, label_format("%s_core_share", kind).text);
    if (share > 0)
        text_format(out, " (%.1f%% of the used core time)", 100 * share);
}

void answer_add_curve_limits(Answer *answer, const Table *summary, size_t row,
                             ProfileTraits profile)
{
    Text *out = &answer->limits;
    if (is_coscheduled(summary, row))
        return;
    if (table_number(summary, row, "dealt_jobs") > 0)
        text_add(out,
                 "This is a what-if, not a recommendation: the speed-ups were assigned at random. "
                 "The log names no programs, so each job was treated as one of the profile's.\n");
    if (table_number(summary, row, "transferred_jobs") > 0)
        text_add(out, "Some speed-ups are estimates. They were measured for the same program, but "
                      "with another number of ranks or on other nodes.\n");
    if (profile.emulated)
        text_add(out, "This is a what-if, not a recommendation: the profile was timed on emulated "
                      "nodes, not on real ones.\n");
    if (profile.only_winners)
        text_add(out, "The built-in profile mvs10p holds only published cases in which extra nodes "
                      "paid off, so it flatters the method.\n");
    if (!(table_number(summary, row, "fragmented") > 0))
        return;
    text_format(out, "Jobs given extra nodes%s: ",
                *table_text(summary, row, "repeats")
                    ? ", in an average run of the case with the most"
                    : "");
    add_curve_count(out, summary, row, "measured", "measured");
    text_add(out, ", ");
    add_curve_count(out, summary, row, "transferred", "estimated");
    text_add(out, " and ");
    add_curve_count(out, summary, row, "dealt", "randomly assigned");
    text_add(out, ".\n");
}
