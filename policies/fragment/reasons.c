#include "policies/fragment/reasons.h"

static void explain_plan(Text *out, const Planner *planner)
{
    bool by_makespan = planner->objective == OBJECTIVE_MAKESPAN;
    size_t size = planner_trial_size(planner);
    const Score *scores[] = {&planner->best.mean, &planner->unwidened.mean};
    text_format(out,
                "When it arrived, the planner %s in %zu trial replays of the %zu "
                "job%s present or expected, by their estimates: a %s of ",
                planner->is_unsure ? "found no sure gain" : "chose this width",
                planner->trials * planner->forecast->guesses, size, plural((int64_t)size),
                by_makespan ? "makespan" : "mean turnaround");
    for (size_t i = 0; i < COUNT_OF(scores); i++) {
        text_add_duration(out, (double)(by_makespan ? scores[i]->makespan
                                                    : time_mean(scores[i]->turnaround, size)) /
                                   SECOND);
        text_add(out, i ? " with the new jobs at N." : ", against ");
    }
}

static void explain_rule(Text *out, const OpenJob *job, WidthRule rule)
{
    if (rule.most_nodes >= job->candidates->footprint.node_size)
        text_format(out, "When it arrived, the rule was the %s width with E > 0.",
                    rule.pick == PICK_BEST ? "most efficient" : "widest");
    else
        text_add(out, "When it arrived, the rule was to widen no job.");
    if (job->reason == BY_IDLE_NODES)
        text_add(out, " It took another width, to suit the nodes that stood idle.");
    else if (job->reason == AS_CONTROL)
        text_add(out, " It was drawn to stay at N, for the widened jobs to be compared with.");
    else if (job->reason == AS_PROBE)
        text_add(out, " It was drawn to be widened, to try its app's gain again.");
}

void explain_width(Text *out, const OpenJob *job, const Tuner *tuner, const Planner *planner)
{
    WidthRule rule = tuner_rule(tuner);
    int32_t limit = rule.most_nodes / job->candidates->footprint.node_size;
    bool is_planned = planner->trials && job->choices > 1;
    if (is_planned)
        explain_plan(out, planner);
    else
        explain_rule(out, job, rule);
    if (tuner->learnt)
        text_format(out, " The limit was %d nodes, which did best in replays of the first %u jobs.",
                    limit, tuner->learnt);
    else if (!is_planned)
        text_format(out, " The limit was %d nodes, with no past to learn from yet.", limit);
    if (job->candidates->belief < 1)
        text_format(out,
                    " The jobs that had ended showed %.0f%% of the profile's gain for its app.",
                    100 * job->candidates->belief);
}
