#include "study/fit/fit.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/fit/downtime.h"
#include "analysis/fit/series.h"

void fit_free(Fit *fit)
{
    replay_free(&fit->replay);
    holds_free(&fit->workload.holds);
    free(fit->inferred[0]);
    free(fit->inferred[1]);
    user_caps_free(&fit->caps);
    events_free(&fit->events);
    recording_free(&fit->recording);
    cluster_free(&fit->machine.cluster);
}

/* A job's delay and its predecessors hold it side by side, and the delay counts first. */
HeldTime fit_holds_of(const Fit *fit, size_t job, const Trial *trial)
{
    const RecordedJob *stay = &fit->recording.stays[job];
    const Workload *log = &fit->sources->workload;
    InferredHold hold = fit_inferred(fit, trial)[job];
    bool is_used = hold_is_used(hold, trial_holds(trial));
    Time all = (is_used ? hold.until : stay->eligible) - log->jobs[job].submit;
    Time fixed = is_used && hold.follows == NO_JOB ? all : MIN(workload_hold(log, job).delay, all);
    return (HeldTime){fixed, all - fixed};
}

static bool has_gpus(const Workload *workload, size_t job)
{
    const JobExtra *extra = workload_extra(workload, job);
    return extra && extra->sizes.gpus;
}

/* A job with GPUs is never widened, even once its request for them is gone. */
static void keep_gpu_jobs_narrow(Workload *workload)
{
    for (size_t job = 0; workload->details && job < workload->count; job++) {
        JobDetail *detail = &workload->details[job];
        bool was_barred = workload->marks_fragments && detail->fragment == FRAGMENT_NO;
        detail->fragment = was_barred || has_gpus(workload, job) ? FRAGMENT_NO : FRAGMENT_YES;
    }
    workload->marks_fragments = true;
}

/* A request for what the inferred machine does not count would have the job rejected. */
static void drop_uncounted_requests(Workload *workload, const Cluster *cluster)
{
    if (workload->requests.gpus && !cluster->gpus)
        keep_gpu_jobs_narrow(workload);
    for (size_t i = 0; i < workload->extra_count; i++) {
        workload->extras[i].tags[TAG_RESOURCES] = NAME_NONE;
        if (!cluster->gpus)
            workload->extras[i].sizes.gpus = 0;
    }
}

/* The folder's `after` names jobs by their ids. */
static int tell_namesakes_apart(Workload *workload, Error *error)
{
    Names seen = {.tells_case_apart = true};
    Text renamed = {0};
    int status = 0;
    for (size_t job = 0; status == 0 && job < workload->count; job++) {
        IdBuffer buffer;
        const char *id = workload_id_text(workload, workload->jobs[job].id, &buffer);
        size_t known = seen.count;
        if (names_add(&seen, span_of(id)) == NAME_NONE)
            status = FAIL_MEMORY(error);
        if (status < 0 || seen.count > known)
            continue;
        text_clear(&renamed);
        text_format(&renamed, "%s#%zu", id, job + 1);
        if ((status = text_check(&renamed, error)) == 0)
            status =
                workload_make_id(workload, text_span(&renamed), &workload->jobs[job].id, error);
    }
    names_free(&seen);
    text_free(&renamed);
    return status;
}

int fit_infer(Fit *fit, Sources *sources, GivenSize size, Error *error)
{
    Workload *log = &sources->workload;
    fit->sources = sources;
    if (tell_namesakes_apart(log, error) < 0)
        return -1;
    if (!(fit->cluster = fit->sources->site.clusters)) {
        fit->cluster = &fit->machine.cluster;
        if (machine_infer(&fit->machine, log, size, error) < 0)
            return -1;
        fit->cluster->path = FITTED_SITE; /* so that it counts what a cluster file would */
        drop_uncounted_requests(log, fit->cluster);
    }
    return recording_init(&fit->recording, log, fit->cluster, fit->machine.shares_nodes, error) <
                       0 ||
                   downtime_infer(&fit->events, &fit->recording, error) < 0 ||
                   recording_sum_use(&fit->recording, &fit->events, error) < 0 ||
                   user_caps_infer(&fit->caps, &fit->recording, error) < 0 ||
                   user_caps_apply(&fit->caps, error) < 0 ||
                   !(fit->inferred[0] = holds_infer(&fit->caps, error)) ||
                   !(fit->inferred[1] = series_infer(&fit->caps, fit->inferred[0], error))
               ? -1
               : 0;
}

/* Recorded run times are facts, even where they pass a limit. */
static int replay_model(Fit *fit, const Workload *workload, const Trial *trial, bool has_downtime,
                        Error *error)
{
    Cluster cluster = *fit_cluster(fit, trial);
    SiteFiles files = {.clusters = &cluster, .events = &fit->events};
    ReplayInputs inputs = sources_inputs(fit->sources);
    ReplaySettings settings = replay_settings_preset();
    settings.policy = trial->choices[CHOICE_POLICY];
    settings.order = trial->choices[CHOICE_ORDER];
    settings.overrun = OVERRUN_EXTEND;
    settings.sharing = fit->machine.shares_nodes ? SHARING_CORES : SHARING_NODES;
    settings.cluster = FITTED_SITE;
    settings.events = has_downtime && fit->events.count ? FITTED_EVENTS : NULL;
    inputs.workload = workload;
    inputs.files = &files;
    replay_free(&fit->replay);
    fit->replay = (Replay){0};
    return replay_run(&fit->replay, inputs, settings,
                      (Machine){cluster.nodes, cluster.cores_per_node, SIZE_FROM_CLUSTER}, error);
}

static double held_share(const Fit *fit, const Trial *trial)
{
    const Schedule *schedule = &fit->replay.schedule;
    double held = 0;
    for (size_t i = 0; i < schedule->count; i++)
        held += (double)fit_holds_of(fit, schedule->requests[i].job, trial).fixed / SECOND;
    return fit->match.all.recorded > 0 ? held / fit->match.all.recorded : NAN;
}

int fit_measure(Fit *fit, Trial *trial, Error *error)
{
    holds_free(&fit->workload.holds);
    fit->workload = fit->sources->workload;
    if (holds_merge(&fit->workload.holds, &fit->sources->workload, fit_inferred(fit, trial),
                    trial_holds(trial), error) < 0 ||
        replay_model(fit, &fit->workload, trial, trial_has_findings(trial), error) < 0)
        return -1;
    match_measure(&fit->match, &fit->replay.schedule);
    trial->wait_ratio = fit->match.wait_ratio;
    trial->period_error = fit->match.period_error;
    trial->job_error = fit->match.job_error;
    trial->held_share = held_share(fit, trial);
    trial->mean_wait = fit->replay.metrics.mean_wait;
    return 0;
}

int fit_keep(Fit *fit, Trial trial, Error *error)
{
    Workload unheld = fit->sources->workload;
    unheld.holds = (Holds){0};
    if (replay_model(fit, &unheld, &trial, false, error) < 0)
        return -1;
    fit->plain_wait = fit->replay.metrics.mean_wait;
    fit->best = trial;
    return fit_measure(fit, &fit->best, error);
}
