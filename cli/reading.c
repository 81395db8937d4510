#include "cli/reading.h"

#include "cli/terminal.h"
#include "study/replay/omissions.h"

void warn_each(const Text *lines)
{
    for (Span rest = text_span(lines); rest.size;) {
        Span line = span_take_until(&rest, '\n');
        warn("%.*s", (int)line.size, line.at);
    }
}

void warn_of_bad_lines(const Workload *workload)
{
    int64_t count = workload->left_out.bad_lines;
    if (count)
        warn("skipped %lld line%s that could not be read", (long long)count, plural(count));
}

void warn_of_reading(const Workload *workload, int64_t cores_per_node)
{
    int32_t used = (int32_t)(cores_per_node ? cores_per_node : MAX(workload->cores_per_node, 1));
    int64_t misfits = shapes_count_misfits(&workload->shapes, used);
    Text lines = {0};
    warn_of_bad_lines(workload);
    warn_each(&workload->warnings);
    omissions_of_log(&lines, workload);
    if (cores_per_node > 1)
        omissions_of_threads(&lines, workload, used);
    warn_each(&lines);
    text_free(&lines);
    /* One core a node is how a machine whose jobs share nodes is modelled. */
    if (misfits && cores_per_node != 1)
        warn("at %d core%s a node%s, %lld of %lld jobs need other than their recorded nodes; "
             "--cores-per-node sets it, and 1 lets jobs share nodes",
             used, plural(used), cores_per_node ? "" : ", which fits the log best",
             (long long)misfits, (long long)workload->shapes.jobs);
}

void warn_of_unused(const Sources *sources, SourceUses uses)
{
    Text lines = {0};
    if (uses.curves)
        omissions_of_curves(&lines, &sources->workload, &sources->profile);
    if (uses.pairs && sources->pairs.case_count)
        omissions_of_pairs(&lines, &sources->workload, &sources->pairs);
    if (!uses.cluster)
        omissions_of_cluster(&lines, &sources->workload);
    warn_each(&lines);
    text_free(&lines);
}
