#include "analysis/fit/fit.h"

#include <math.h>
#include <stdlib.h>
#include <stdio.h>
#include <time.h>

#include "analysis/fit/downtime.h"

/* Single waits this near leave nothing to explain. */
#define EXACT_ENOUGH 0.02

void fit_free(Fit *fit)
{
    replay_free(&fit->replay);
    holds_free(&fit->workload.holds);
    free(fit->inferred);
    caps_free(&fit->caps);
    events_free(&fit->events);
    recording_free(&fit->recording);
    cluster_free(&fit->machine.cluster);
}

/* A job's delay and its predecessors hold it side by side, and the delay counts first. */
HeldTime fit_holds_of(const Fit *fit, size_t job, HoldUse use)
{
    const RecordedJob *stay = &fit->recording.stays[job];
    const Workload *log = &fit->sources->workload;
    InferredHold hold = fit->inferred[job];
    bool is_used = hold_is_used(hold, use);
    Time all = (is_used ? hold.until : stay->eligible) - log->jobs[job].submit;
    Time fixed = is_used && hold.follows == NO_JOB ? all : MIN(workload_hold(log, job).delay, all);
    return (HeldTime){fixed, all - fixed};
}

/* A request for what the inferred machine does not count would have the job rejected. */
static void drop_uncounted_requests(Workload *workload, const Cluster *cluster)
{
    for (size_t i = 0; i < workload->extra_count; i++) {
        workload->extras[i].tags[TAG_RESOURCES] = NAME_NONE;
        if (!cluster->gpus)
            workload->extras[i].sizes.gpus = 0;
    }
}

static int infer(Fit *fit, GivenSize size, Error *error)
{
    Workload *log = &fit->sources->workload;
    if (!(fit->cluster = fit->sources->site.clusters)) {
        fit->cluster = &fit->machine.cluster;
        if (machine_infer(&fit->machine, log, size, error) < 0)
            return -1;
        drop_uncounted_requests(log, fit->cluster);
    }
    return recording_init(&fit->recording, log, fit->cluster, fit->machine.shares_nodes, error) < 0 ||
                   downtime_infer(&fit->events, &fit->recording, error) < 0 ||
                   recording_sum_use(&fit->recording, &fit->events, error) < 0 ||
                   caps_infer(&fit->caps, &fit->recording, error) < 0 ||
                   !(fit->inferred = holds_infer(&fit->caps, error))
               ? -1
               : 0;
}

/* Recorded run times are facts, even where they pass a limit. */
static int replay_model(Fit *fit, Replay *replay, const Workload *workload, int64_t order, bool has_downtime, Error *error)
{
    SiteFiles files = {.clusters = fit->cluster, .events = &fit->events};
    ReplayInputs inputs = sources_inputs(fit->sources);
    ReplaySettings settings = replay_settings_preset();
    settings.order = order;
    settings.overrun = OVERRUN_EXTEND;
    settings.sharing = fit->machine.shares_nodes ? SHARING_CORES : SHARING_NODES;
    settings.cluster = "site";
    settings.events = has_downtime && fit->events.count ? "events" : NULL;
    inputs.workload = workload;
    inputs.files = &files;
    replay_free(replay);
    *replay = (Replay){0};
    return replay_run(replay, inputs, settings,
                      (Machine){fit->cluster->nodes, fit->cluster->cores_per_node, SIZE_FROM_CLUSTER}, error);
}

static double held_share(const Fit *fit, HoldUse use)
{
    const Schedule *schedule = &fit->replay.schedule;
    double held = 0;
    for (size_t i = 0; i < schedule->count; i++)
        held += (double)fit_holds_of(fit, schedule->requests[i].job, use).fixed / SECOND;
    return fit->match.all.recorded > 0 ? held / fit->match.all.recorded : NAN;
}

/* Leaves its workload, replay and match in the fit. */
static int measure(Fit *fit, Trial *trial, Error *error)
{
    holds_free(&fit->workload.holds);
    fit->workload = fit->sources->workload;
    if (holds_merge(&fit->workload.holds, &fit->sources->workload, fit->inferred, trial->use, error) < 0 ||
        replay_model(fit, &fit->replay, &fit->workload, trial->order, trial->has_findings, error) < 0)
        return -1;
    match_measure(&fit->match, &fit->replay.schedule);
    trial->wait_ratio = fit->match.wait_ratio;
    trial->period_error = fit->match.period_error;
    trial->job_error = fit->match.job_error;
    trial->held_share = held_share(fit, trial->use);
    trial->mean_wait = fit->replay.metrics.mean_wait;
    return 0;
}

static double cost_of(const Trial *trial)
{
    return trial->period_error + fabs(trial->wait_ratio - 1) + trial->job_error/4+ trial->held_share/4;
}

static int try_model(Fit *fit, Trial trial, Error *error)
{
    if (fit->trial_count && !(fit->best.job_error > EXACT_ENOUGH))
        return 0;
    clock_t t0=clock();
    if (measure(fit, &trial, error) < 0)
        return -1;
    fprintf(stderr,"%-9s f%d u%d ratio %.3f period %.3f job %.3f held %.3f cost %.3f %.1fs\n",order_name(trial.order),trial.has_findings,trial.use,trial.wait_ratio,trial.period_error,trial.job_error,trial.held_share,cost_of(&trial),(clock()-t0)/1e6);
    if (!fit->trial_count || cost_of(&trial) < cost_of(&fit->best))
        fit->best = trial;
    fit->trials[fit->trial_count++] = trial;
    return 0;
}

static int search(Fit *fit, Error *error)
{
    if (try_model(fit, (Trial){0}, error) < 0 || caps_apply(&fit->caps, fit->cluster, error) < 0)
        return -1;
    for (int64_t order = 0; order_name((size_t)order); order++)
      for (HoldUse use = 0; use < HOLD_USES; use++)
        if ((fit->workload.users.count || !order_at(order)->by_user) && (getenv("ALL") || !order) && try_model(fit, (Trial){order, true, use}, error) < 0)
            return -1;
    return 0;
}

static int replay_plain(Fit *fit, Error *error)
{
    Workload unheld = fit->sources->workload;
    unheld.holds = (Holds){0};
    int status = replay_model(fit, &fit->replay, &unheld, fit->best.order, false, error);
    fit->plain_wait = fit->replay.metrics.mean_wait;
    return status;
}

int fit_run(Fit *fit, Sources *sources, GivenSize size, Ticker ticker, Error *error)
{
    (void)ticker;
    fit->sources = sources;
    return infer(fit, size, error) < 0 || search(fit, error) < 0 || replay_plain(fit, error) < 0 ? -1 : measure(fit, &fit->best, error);
}
