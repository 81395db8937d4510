#include "policies/fragment/trial.h"

#include <stdlib.h>

#include "policies/fragment/expected_length.h"
#include "sim/simulation.h"

bool trial_prepare(Trial *trial, const Widening *widening, const Scheduler *original, size_t count)
{
    Schedule *schedule = &trial->schedule;
    const Schedule *real = widening->schedule;
    trial->widening = widening;
    trial->original = original;
    schedule->count = schedule->adopted = trial->original_count = 0;
    if (count <= trial->capacity)
        return true;
    trial_free(trial);
    *schedule = (Schedule){real->workload, real->machine, .on_site = real->on_site,
                           .shared_node = real->shared_node};
    if (schedule_allocate(schedule, 2 * count) &&
        (trial->original_jobs = malloc(2 * count * sizeof *trial->original_jobs)))
        trial->capacity = 2 * count;
    return trial->capacity;
}

void trial_free(Trial *trial)
{
    schedule_free(&trial->schedule);
    free(trial->original_jobs);
    trial->original_jobs = NULL;
    trial->capacity = 0;
}

void trial_adopt(Trial *trial, RequestId request, SimJob believed)
{
    const Scheduler *original = trial->original;
    SimJob job = {original->requests[request], 0};
    job.request.submit = original->now - 1;
    /* Beside the estimate, its booking holds the time for checkpoints. */
    Time overhead =
        scheduler_booking(original, request)->until - job.request.estimate - job.request.submit;
    job.request.estimate = MAX(overhead + believed.request.estimate, 2);
    job.runtime = MAX(overhead + believed.runtime, 2);
    trial->original_jobs[trial->original_count++] = request;
    trial->schedule.adopted++;
    schedule_put(&trial->schedule, trial->schedule.count++, job);
}

void trial_put(Trial *trial, size_t position, SimJob job)
{
    const Site *site = trial->widening->site;
    Checkpoints checkpoints = trial->widening->rules->checkpoints;
    /* Partitions and limits count a job's extra nodes only if it has a curve. */
    if (site && site_restricts(site) &&
        job.request.nodes > workload_nodes_needed(trial->schedule.workload, job.request.job,
                                                  site->machine.cores_per_node))
        job.request.curve = CURVE_MEASURED;
    if (site) {
        job.runtime = expected_length(site, checkpoints, job.request.nodes, job.runtime);
        job.request.estimate =
            expected_length(site, checkpoints, job.request.nodes, job.request.estimate);
    }
    schedule_put(&trial->schedule, position, job);
}

Score trial_run(Trial *trial)
{
    return trial_run_halved(trial, NULL, NULL);
}

Score trial_run_halved(Trial *trial, const Halving *halving, const Speeds *speeds)
{
    Schedule *schedule = &trial->schedule;
    Rules rules = *trial->widening->rules;
    Score score = {0};
    Error unused;
    rules.checkpoints = (Checkpoints){0};
    rules.halving = halving;
    if (simulation_run(
            &(SimSetup){schedule, &rules, trial->widening->site, .observers = trial->observer,
                        .observer_count = trial->observer != NULL, .speeds = speeds,
                        .original = trial->original, .original_jobs = trial->original_jobs,
                        .original_count = trial->original_count},
            &unused) < 0)
        return (Score){TIME_NEVER, (Wide)TIME_NEVER * JOB_LIMIT};
    for (size_t i = 0; i < schedule->count; i++) {
        Time finish = schedule_finish(schedule, i);
        score.makespan = MAX(score.makespan, finish - schedule->requests[0].submit);
        score.turnaround += finish - schedule->requests[i].submit;
    }
    return score;
}

bool score_is_better(Score a, Score b, Objective objective)
{
    if (objective == OBJECTIVE_MAKESPAN ? a.makespan != b.makespan : a.turnaround == b.turnaround)
        return a.makespan < b.makespan;
    return a.turnaround < b.turnaround;
}
