#include "study/replay/surprises.h"

#include "study/replay/omissions.h"

static void add_lines(Text *lines, const Text *more)
{
    text_add(lines, text_string(more));
    if (more->size && more->data[more->size - 1] != '\n')
        text_add_char(lines, '\n');
}

void surprises_of_bad_lines(Text *lines, const Workload *workload)
{
    int64_t count = workload->left_out.bad_lines;
    if (count)
        text_format(lines, "skipped %lld line%s that could not be read\n", (long long)count,
                    plural(count));
}

void surprises_of_reading(Text *lines, const Workload *workload, int64_t cores_per_node)
{
    int32_t used = (int32_t)(cores_per_node ? cores_per_node : MAX(workload->cores_per_node, 1));
    int64_t misfits = shapes_count_misfits(&workload->shapes, used);
    surprises_of_bad_lines(lines, workload);
    add_lines(lines, &workload->warnings);
    omissions_of_log(lines, workload);
    if (cores_per_node > 1)
        omissions_of_threads(lines, workload, used);
    /* One core a node is how a machine whose jobs share nodes is modelled. */
    if (misfits && cores_per_node != 1)
        text_format(
            lines,
            "at %d core%s a node%s, %lld of %lld jobs need other than their recorded nodes; "
            "--cores-per-node sets it, and 1 lets jobs share nodes\n",
            used, plural(used), cores_per_node ? "" : ", which fits the log best",
            (long long)misfits, (long long)workload->shapes.jobs);
}

void surprises_of_unused(Text *lines, const Sources *sources, SourceUses uses)
{
    if (uses.curves)
        omissions_of_curves(lines, &sources->workload, &sources->profile);
    if (uses.pairs && sources->pairs.case_count)
        omissions_of_pairs(lines, &sources->workload, &sources->pairs);
    if (!uses.cluster)
        omissions_of_cluster(lines, &sources->workload);
}

static void surprises_of_site(Text *lines, const Pair *pair, const ReplaySettings *settings,
                              const Sources *sources)
{
    const Replay *replay = &pair->replay;
    const Events *events = site_files_events(&sources->site, settings->events);
    if (replay->metrics.abandoned)
        text_format(
            lines,
            "gave up %lld job%s that outages struck again and again before any work was saved; "
            "try a%s --checkpoint-interval\n",
            (long long)replay->metrics.abandoned, plural(replay->metrics.abandoned),
            replay->settings.checkpoint_interval ? " shorter" : "");
    if (settings->checkpoint_cost > 0 && !replay->settings.checkpoint_interval)
        text_format(lines, "--checkpoint-cost has no effect without --checkpoint-interval\n");
    if (events && replay->metrics.jobs)
        events_warn_if_apart(lines, events, settings->events,
                             (Period){replay->indicators.from, replay->indicators.to},
                             sources->workload.epoch);
}

static void surprises_of_kills(Text *lines, int64_t killed, const ReplaySettings *settings)
{
    if (killed)
        text_format(lines,
                    "widening killed %lld job%s at the time limit; the results count the whole run "
                    "time%s\n",
                    (long long)killed, plural(killed),
                    settings->limit_rule == LIMIT_SCALED && !replay_coschedules(settings)
                        ? "; --limit-rule kept may kill fewer"
                        : "");
}

void surprises_of_replay(Text *lines, const Pair *pair, const ReplaySettings *settings,
                         const Sources *sources)
{
    const Metrics *metrics = &pair->replay.metrics;
    if (metrics->rejected)
        text_format(lines, "rejected %lld job%s %s\n", (long long)metrics->rejected,
                    plural(metrics->rejected),
                    settings->cluster ? "that the cluster could never hold"
                                      : "as wider than the machine");
    add_lines(lines, &pair->rejections);
    surprises_of_kills(lines, metrics->killed_by_widening, settings);
    surprises_of_unused(lines, sources,
                        (SourceUses){replay_spreads(settings), replay_coschedules(settings),
                                     settings->cluster != NULL});
    surprises_of_site(lines, pair, settings, sources);
}

void surprises_of_fragmenting(Text *lines, const Pair *pair, const ReplaySettings *settings,
                              const Sources *sources)
{
    const Metrics *metrics = &pair->replay.metrics;
    bool marked = sources->workload.marks_fragments;
    if (settings->share < 100 && (marked || !replay_fragments(settings)))
        text_format(lines, "--share has no effect %s\n",
                    marked ? "on a workload with a fragment column" : "without --fragment");
    if (replay_fragments(settings) && metrics->jobs && !metrics->fragmented &&
        (settings->share > 0 || marked))
        text_format(lines, "no job was fragmented: %s\n",
                    replay_why_unfragmented(sources_inputs(sources), settings));
}

void surprises_of_unchosen_plugins(Text *lines, const Plugins *plugins, bool is_for_study)
{
    const AddedChoice *first = plugins->choices; /* the list has the newest in front */
    if (!first)
        return;
    while (first->next)
        first = first->next;
    text_format(lines,
                is_for_study ? "%s is loaded but not used; choose it with '%s: %s' in the study\n"
                             : "%s is loaded but not used; choose it with --%s %s\n",
                plugins->paths.items[0], first->option, first->name);
}
