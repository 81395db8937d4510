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

static void name_app(Text *lines, const char *app, size_t jobs, const Names *known)
{
    Suggestion nearest = {.typed = span_of(app)};
    for (size_t i = 0; i < known->count; i++)
        suggestion_consider(&nearest, known->spellings[i]);
    text_format(lines, "%s (%zu job%s", span_excerpt(nearest.typed).text, jobs,
                plural((int64_t)jobs));
    if (nearest.nearest && nearest.edits == 1)
        text_format(lines, "; did you mean %s?", span_excerpt(span_of(nearest.nearest)).text);
    text_add_char(lines, ')');
}

/* Lists, after the lead, the workload's apps that are in neither set. False if there are none. */
static bool name_lacking_apps(Text *lines, const char *lead, const Workload *workload,
                              const Names *known, const Names *also_known)
{
    const Names *apps = &workload->apps;
    size_t *jobs = calloc(apps->count + 1, sizeof *jobs);
    size_t lacking = 0;
    for (size_t i = 0; jobs && apps->count && i < workload->count; i++)
        jobs[MIN(workload_detail(workload, i).app, apps->count)]++;
    for (size_t app = 0; jobs && app < apps->count; app++) {
        Span name = span_of(apps->spellings[app]);
        if (!jobs[app] || names_find(known, name) != NAME_NONE ||
            names_find(also_known, name) != NAME_NONE || ++lacking > MOST_APPS_NAMED)
            continue;
        text_add(lines, lacking > 1 ? ", " : lead);
        name_app(lines, apps->spellings[app], jobs[app], known);
    }
    if (lacking > MOST_APPS_NAMED)
        text_format(lines, ", or %zu more", lacking - MOST_APPS_NAMED);
    free(jobs);
    return lacking > 0;
}

/* Names the first job's app and threads for which the profile has curves of other threads only. */
static void name_lacking_threads(Text *lines, const Workload *workload, const Profile *profile)
{
    size_t lacking = 0;
    for (size_t job = 0; job < workload->count; job++) {
        uint32_t own = workload_detail(workload, job).app;
        uint32_t app = own == NAME_NONE
                           ? own
                           : names_find(&profile->apps, span_of(workload->apps.spellings[own]));
        int32_t threads = workload_ranks(workload, job).threads;
        if (app != NAME_NONE && !profile_has_curve(profile, app, threads) && !lacking++)
            text_format(lines, "the profile has no curve of %s with %d thread%s a rank",
                        span_excerpt(span_of(profile->apps.spellings[app])).text, threads,
                        plural(threads));
    }
    if (lacking)
        text_format(lines,
                    "; a curve serves only its own threads, so %zu job%s never fragmented; a job's "
                    "go under 'threads' in the job table or the app map\n",
                    lacking, lacking == 1 ? " is" : "s are");
    else if (!workload->names_apps)
        text_add(lines, "a curve serves only its own threads a rank, so a job that is assigned an "
                        "app with none of its own is never fragmented\n");
}

void omissions_of_curves(Text *lines, const Workload *workload, const Profile *profile)
{
    text_add_span(lines, text_span(&profile->warnings));
    if (name_lacking_apps(lines, "the profile has no app ", workload, &profile->apps, &(Names){0}))
        text_add(lines, "; jobs with no curve are never fragmented\n");
    if (workload->has_threads || profile->has_threads)
        name_lacking_threads(lines, workload, profile);
}

void omissions_of_pairs(Text *lines, const Workload *workload, const PairTable *table)
{
    text_add_span(lines, text_span(&table->warnings));
    if (!table->cores_per_node)
        text_add(lines,
                 "a pool file does not say how many cores its nodes had; its speeds hold only "
                 "for nodes like those\n");
    if (workload->count && !workload->names_apps)
        text_add(lines, "the workload names no programs, so each job is assigned one of the pair "
                        "table's at random; --app-map says which jobs run which\n");
    if (name_lacking_apps(lines, "the pair table has no partner for ", workload, &table->programs,
                          &table->apps))
        text_add(lines, "; such jobs run compact\n");
    if (workload->has_threads)
        text_add(lines, "pairs are measured with one thread a rank, so hybrid jobs run compact\n");
}

void omissions_of_threads(Text *lines, const Workload *workload, int32_t cores_per_node)
{
    size_t count = 0;
    for (size_t job = 0; workload->has_threads && job < workload->count; job++)
        count += workload_ranks(workload, job).threads > cores_per_node;
    if (count)
        text_format(lines,
                    "%zu job%s more threads a rank than a node of %d core%s holds; such a job is "
                    "counted by its cores, and never fragmented\n",
                    count, count == 1 ? " has" : "s have", cores_per_node, plural(cores_per_node));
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
