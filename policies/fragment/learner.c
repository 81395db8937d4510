#include "policies/fragment/learner.h"

#include <stdlib.h>

#include "base/memory.h"
#include "workloads/draws.h"

/* One job in so many is drawn: often while there are few pairs, and seldom later. The very first
 * are spared, since a handful of jobs can teach nothing. */
enum { FIRST_ODDS = 8, LAST_ODDS = 64, PAIRS_A_STEP = 16, SPARED_JOBS = 16 };
enum { LEAST_ARRIVALS_A_LOOK = 4 };

/* A smaller gain than this drowns in the pair's noise. */
#define LEAST_TELLING_GAIN 0.03

bool learner_init(Learner *learner, const Widening *widening)
{
    size_t apps = widening->assignment->profile->apps.count;
    if (!(learner->apps = calloc(apps + 1, sizeof(Evidence))))
        return false;
    learner->app_count = apps;
    learner->all = evidence_none();
    for (size_t app = 0; app < apps; app++)
        learner->apps[app] = learner->all;
    for (size_t slot = 0; slot < LEARNER_SLOTS; slot++)
        learner->last[0][slot] = learner->last[1][slot] = NO_REQUEST;
    return true;
}

void learner_free(Learner *learner)
{
    for (size_t app = 0; app < learner->app_count; app++)
        free(learner->apps[app].shares);
    free(learner->apps);
    free(learner->all.shares);
    free(learner->pending);
}

bool learner_draws(const Learner *learner, const Widening *widening, RequestId request)
{
    size_t odds = MIN(FIRST_ODDS + learner->all.count / PAIRS_A_STEP, LAST_ODDS);
    return request >= SPARED_JOBS &&
           !draw_below(widening->assignment->seed, DRAW_CONTROL, request, (uint32_t)odds);
}

size_t learner_probe(const Candidates *candidates, int32_t machine)
{
    size_t choice = 0;
    double best = 0;
    int32_t most =
        candidates->belief < 1 ? MAX(machine / 4, 2 * candidates->footprint.node_size) : 0;
    for (size_t i = 1; i < candidates->count && candidates->widths[i].nodes <= most; i++) {
        int32_t nodes = candidates->widths[i].nodes;
        double worth = candidates_profile_speedup(candidates, nodes) / nodes;
        if (worth > best) {
            best = worth;
            choice = i;
        }
    }
    return choice;
}

/* An app that was assigned at random says nothing of a job's length. */
static uint64_t kind_of(const Widening *widening, RequestId request, bool with_limit)
{
    const Job *job = schedule_job(widening->schedule, request);
    uint64_t app =
        assignment_is_random(widening->assignment)
            ? 0
            : assignment_app(widening->assignment, widening->schedule->requests[request].job);
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    return ((app << 32 | (uint32_t)job->cores) * odd + (with_limit ? (uint64_t)job->estimate : 0)) *
           odd;
}

static bool is_widened(const Widening *widening, RequestId request)
{
    return widening->schedule->requests[request].curve != CURVE_NONE;
}

static RequestId *slot_of(Learner *learner, const Widening *widening, RequestId request,
                          bool with_limit)
{
    return &learner
                ->last[with_limit][(kind_of(widening, request, with_limit) >> 40) % LEARNER_SLOTS];
}

/* No job is in two pairs, so that the pairs are independent. */
static void withdraw(Learner *learner, const Widening *widening, RequestId request)
{
    for (int with_limit = 0; with_limit < 2; with_limit++)
        if (*slot_of(learner, widening, request, with_limit) == request)
            *slot_of(learner, widening, request, with_limit) = NO_REQUEST;
}

bool learner_note(Learner *learner, const Widening *widening, RequestId request)
{
    RequestId like = NO_REQUEST;
    for (int with_limit = 0; with_limit < 2; with_limit++) {
        RequestId *last = slot_of(learner, widening, request, with_limit);
        if (*last != NO_REQUEST &&
            kind_of(widening, *last, with_limit) == kind_of(widening, request, with_limit))
            like = *last;
        *last = request;
    }
    if (like == NO_REQUEST || is_widened(widening, like) == is_widened(widening, request))
        return true;
    withdraw(learner, widening, like);
    withdraw(learner, widening, request);
    if (!ARRAY_RESERVE(learner->pending, learner->pending_capacity, learner->pending_count + 1))
        return false;
    learner->pending[learner->pending_count++] =
        is_widened(widening, like) ? (LikeJobs){like, request} : (LikeJobs){request, like};
    return true;
}

static bool compare(Learner *learner, const Widening *widening, LikeJobs pair)
{
    const Schedule *schedule = widening->schedule;
    const Candidates *candidates = widening_candidates(widening, pair.widened);
    double gain =
        candidates_profile_speedup(candidates, schedule->requests[pair.widened].nodes) - 1;
    if (gain < LEAST_TELLING_GAIN)
        return true;
    SeenRun wide = widening_seen(widening, pair.widened);
    SeenRun narrow = widening_seen(widening, pair.unwidened);
    double speedup = (double)narrow.ran / (double)narrow.limit *
                     (double)schedule_base_limit(schedule, pair.widened) / (double)wide.ran;
    /* A job that was cut short only seems fast. */
    if (wide.was_killed && !narrow.was_killed)
        speedup = MIN(speedup, 1);
    return evidence_add(&learner->all, (speedup - 1) / gain) &&
           evidence_add(&learner->apps[candidates->app], (speedup - 1) / gain);
}

static void revise_beliefs(Learner *learner, Widening *widening)
{
    bool changed = false;
    evidence_revise(&learner->all, 1);
    for (size_t app = 0; app < learner->app_count; app++)
        changed |= evidence_revise(&learner->apps[app], learner->all.belief);
    for (size_t slot = 0; changed && slot < widening->slot_count; slot++) {
        Candidates *candidates = widening->known[slot].candidates;
        if (candidates)
            candidates_believe(candidates, learner->apps[candidates->app].belief);
    }
}

bool learner_look(Learner *learner, Widening *widening, const Scheduler *scheduler, RequestId first)
{
    if (first < learner->next_look)
        return true;
    size_t kept = 0;
    for (size_t i = 0; i < learner->pending_count; i++) {
        LikeJobs pair = learner->pending[i];
        if (scheduler_job_state(scheduler, pair.widened) != JOB_DONE ||
            scheduler_job_state(scheduler, pair.unwidened) != JOB_DONE)
            learner->pending[kept++] = pair;
        else if (!compare(learner, widening, pair))
            return false;
    }
    learner->pending_count = kept;
    learner->next_look = first + MAX(first / 32, LEAST_ARRIVALS_A_LOOK);
    revise_beliefs(learner, widening);
    return true;
}

SimJob learner_recall(const Widening *widening, const Scheduler *scheduler, RequestId request)
{
    SimJob job = schedule_base_job(widening->schedule, request);
    job.runtime = job.request.estimate;
    if (scheduler_job_state(scheduler, request) != JOB_DONE)
        return job;
    Time ran = widening_seen(widening, request).ran;
    if (is_widened(widening, request))
        ran = time_shortened(ran, 1 / candidates_speedup(widening_candidates(widening, request),
                                                         scheduler->requests[request].nodes));
    job.runtime = MIN(ran, job.runtime);
    return job;
}
