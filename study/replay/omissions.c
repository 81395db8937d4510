#include "study/replay/omissions.h"

#include <stdlib.h>

#include "base/suggest.h"

enum { MOST_APPS_NAMED = 8 };

void omissions_of_log(Text *lines, const Workload *workload)
{
    if (workload->format && !workload->has_estimates)
        text_add(
            lines,
            "no job has an estimate, so each run time serves as one, and backfilling knows "
            "it exactly; a table's time limits go under 'estimate', and sacct's under Timelimit\n");
    if (workload->counts_nodes && !workload->given_cores_per_node)
        text_add(lines, "the log has node counts and no cores, so each node counts as one core; a "
                        "replay with --cores-per-node fills them\n");
}

static void name_app(Text *lines, const char *app, size_t jobs, const Profile *profile)
{
    Suggestion nearest = {.typed = span_of(app)};
    for (size_t i = 0; i < profile->apps.count; i++)
        suggestion_consider(&nearest, profile->apps.spellings[i]);
    text_format(lines, "%s (%zu job%s", span_excerpt(nearest.typed).text, jobs,
                plural((int64_t)jobs));
    if (nearest.nearest && nearest.edits == 1)
        text_format(lines, "; did you mean %s?", span_excerpt(span_of(nearest.nearest)).text);
    text_add_char(lines, ')');
}

void omissions_of_curves(Text *lines, const Workload *workload, const Profile *profile)
{
    const Names *apps = &workload->apps;
    size_t *jobs = calloc(apps->count + 1, sizeof *jobs);
    size_t lacking = 0;
    text_add_span(lines, text_span(&profile->warnings));
    for (size_t i = 0; jobs && apps->count && i < workload->count; i++)
        jobs[MIN(workload_detail(workload, i).app, apps->count)]++;
    for (size_t app = 0; jobs && app < apps->count; app++) {
        if (!jobs[app] || names_find(&profile->apps, span_of(apps->spellings[app])) != NAME_NONE ||
            ++lacking > MOST_APPS_NAMED)
            continue;
        text_add(lines, lacking > 1 ? ", " : "the profile has no app ");
        name_app(lines, apps->spellings[app], jobs[app], profile);
    }
    if (lacking > MOST_APPS_NAMED)
        text_format(lines, ", or %zu more", lacking - MOST_APPS_NAMED);
    if (lacking)
        text_add(lines, "; jobs with no curve are never fragmented\n");
    free(jobs);
}

void omissions_of_cluster(Text *lines, const Workload *workload)
{
    const char *kinds[3];
    size_t count = 0;
    if (workload->requests.gpus)
        kinds[count++] = "GPUs";
    if (workload->requests.memory)
        kinds[count++] = "memory";
    if (workload->requests.licences)
        kinds[count++] = "licences";
    for (size_t i = 0; i < count; i++) {
        const char *joint = i + 1 == count ? " and " : ", ";
        text_format(lines, "%s%s", i ? joint : "the jobs' requests for ", kinds[i]);
    }
    if (count)
        text_add(lines, " go unused for want of a cluster file; give --cluster to count them\n");
}
