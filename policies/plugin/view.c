/* The calls of include/fragsim/decision.h that only look. */
#include "policies/plugin/view.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "sched/pass.h"

int decision_check_open(FragsimDecision *decision)
{
    if (!decision || (decision->is_strict && *decision->error.text))
        return -1;
    if (decision->phase == DECISION_CLOSED)
        return FAIL(&decision->error, "the decision is over");
    const char *failure = decision->simulation->scheduler.failure;
    if (failure)
        error_write(&decision->error, "%s", failure);
    return failure ? -1 : 0;
}

int decision_check_job(FragsimDecision *decision, int64_t job)
{
    if (decision_check_open(decision) < 0)
        return -1;
    if (job < 0 || (size_t)job >= decision->simulation->arrived)
        return FAIL(&decision->error, "no job has arrived at place %" PRId64, job);
    return 0;
}

int decision_refuse(FragsimDecision *decision, RequestId request, const char *words)
{
    const Schedule *schedule = decision->simulation->schedule;
    const char *id =
        workload_id_text(schedule->workload, schedule_job(schedule, request)->id, &decision->id);
    return FAIL(&decision->error, "job %s %s", span_excerpt(span_of(id)).text, words);
}

const char *fragsim_decision_error(const FragsimDecision *decision)
{
    return decision ? decision->error.text : "there is no decision";
}

int64_t fragsim_now(const FragsimDecision *decision)
{
    return decision_is_over(decision) ? FRAGSIM_ERROR : decision->simulation->scheduler.now;
}

int64_t fragsim_nodes(const FragsimDecision *decision)
{
    return decision_is_over(decision) ? FRAGSIM_ERROR : decision->simulation->table.machine.nodes;
}

int64_t fragsim_free_nodes(const FragsimDecision *decision)
{
    return decision_is_over(decision) ? FRAGSIM_ERROR : decision->simulation->scheduler.free_nodes;
}

static int check_place(FragsimDecision *decision, const void *place)
{
    if (decision_check_open(decision) < 0)
        return -1;
    return place ? 0 : FAIL(&decision->error, "the place for the answer is NULL");
}

static int empty_list(FragsimDecision *decision, JobList *list, size_t room)
{
    list->count = 0;
    return ARRAY_RESERVE(list->items, list->capacity, room + 1) ? 0 : FAIL_MEMORY(&decision->error);
}

int64_t fragsim_waiting(FragsimDecision *decision, const int64_t **jobs)
{
    if (check_place(decision, jobs) < 0)
        return FRAGSIM_ERROR;
    Scheduler *scheduler = &decision->simulation->scheduler;
    JobList *list = &decision->waiting;
    if (empty_list(decision, list, scheduler->waiting) < 0)
        return FRAGSIM_ERROR;
    const uint8_t *states = scheduler->states;
    while (decision->oldest < scheduler->arrived && states[decision->oldest] == JOB_DONE)
        decision->oldest++;
    const uint8_t *at = states + decision->oldest;
    for (size_t left = scheduler->waiting; left; left--, at++) {
        if (*at != JOB_PENDING)
            at = memchr(at, JOB_PENDING, (size_t)(states + scheduler->arrived - at));
        if (!scheduler->admission || restrictions_allow(scheduler, (RequestId)(at - states)))
            list->items[list->count++] = at - states;
    }
    *jobs = list->items;
    return (int64_t)list->count;
}

int64_t fragsim_running(FragsimDecision *decision, const int64_t **jobs)
{
    if (check_place(decision, jobs) < 0)
        return FRAGSIM_ERROR;
    const Bookings *running = &decision->simulation->scheduler.running;
    JobList *list = &decision->running;
    if (empty_list(decision, list, running->count) < 0)
        return FRAGSIM_ERROR;
    for (; list->count < running->count; list->count++)
        list->items[list->count] = running->items[list->count].request;
    *jobs = list->items;
    return (int64_t)list->count;
}

/* A widened job that will outrun its limit is booked for its run time, which must not show. */
static Time shown_estimate(const Schedule *schedule, RequestId request)
{
    const Request *job = &schedule->requests[request];
    bool may_outrun = job->curve != CURVE_NONE && schedule->widened && !schedule->halved &&
                      schedule->intake.estimates != ESTIMATES_EXACT;
    return may_outrun ? MIN(job->estimate, schedule->widened[request].limit) : job->estimate;
}

FragsimJob decision_describe(const Simulation *simulation, RequestId request)
{
    const Schedule *schedule = simulation->schedule;
    const Scheduler *scheduler = &simulation->scheduler;
    const Job *job = schedule_job(schedule, request);
    uint32_t user = schedule_user(schedule, request);
    JobState state = scheduler_job_state(scheduler, request);
    Time start = state == JOB_RUNNING ? scheduler_booking(scheduler, request)->from
                 : state == JOB_DONE  ? schedule->starts[request]
                                      : FRAGSIM_NONE;
    return (FragsimJob){.id = job->id & JOB_ID_TEXT ? FRAGSIM_NONE : (int64_t)job->id,
                        .user = user == NAME_NONE ? FRAGSIM_NONE : (int64_t)user,
                        .nodes = schedule->requests[request].nodes,
                        .cores = job->cores,
                        .submit = schedule->requests[request].submit,
                        .estimate = shown_estimate(schedule, request),
                        .start = start,
                        .end =
                            state == JOB_DONE ? schedule_finish(schedule, request) : FRAGSIM_NONE};
}

const char *fragsim_job_id(FragsimDecision *decision, int64_t job)
{
    if (decision_check_job(decision, job) < 0)
        return NULL;
    const Schedule *schedule = decision->simulation->schedule;
    return workload_id_text(schedule->workload, schedule_job(schedule, (size_t)job)->id,
                            &decision->id);
}

const char *fragsim_user_name(FragsimDecision *decision, int64_t job)
{
    if (decision_check_job(decision, job) < 0)
        return NULL;
    const Schedule *schedule = decision->simulation->schedule;
    uint32_t user = schedule_user(schedule, (size_t)job);
    return user == NAME_NONE ? NULL : schedule->workload->users.spellings[user];
}

int fragsim_job(FragsimDecision *decision, int64_t job, FragsimJob *description)
{
    if (decision_check_job(decision, job) < 0 || check_place(decision, description) < 0)
        return FRAGSIM_ERROR;
    *description = decision_describe(decision->simulation, (RequestId)job);
    return 0;
}

/* NULL once its width is settled: a job is widened once, before it first starts. */
static const Candidates *open_candidates(const FragsimDecision *decision, RequestId request)
{
    const Simulation *simulation = decision->simulation;
    JobState state = scheduler_job_state(&simulation->scheduler, request);
    bool has_started = state > JOB_PENDING || (state == JOB_PENDING && simulation->progress &&
                                               simulation->progress[request].has_started);
    if (!decision->widening || has_started ||
        simulation->schedule->requests[request].curve != CURVE_NONE)
        return NULL;
    return widening_candidates(decision->widening, request);
}

int64_t fragsim_widths(FragsimDecision *decision, int64_t job, const FragsimWidth **widths)
{
    if (decision_check_job(decision, job) < 0 || check_place(decision, widths) < 0)
        return FRAGSIM_ERROR;
    const Candidates *candidates = open_candidates(decision, (RequestId)job);
    size_t count = candidates ? candidates->count : 1;
    if (!ARRAY_RESERVE(decision->widths, decision->width_capacity, count))
        return FAIL_MEMORY(&decision->error);
    decision->widths[0] = (FragsimWidth){decision->simulation->schedule->requests[job].nodes, 1};
    for (size_t i = 1; i < count; i++)
        decision->widths[i] =
            (FragsimWidth){candidates->widths[i].nodes, candidates->widths[i].speedup};
    *widths = decision->widths;
    return (int64_t)count;
}

int64_t decision_choice(FragsimDecision *decision, RequestId request, int64_t nodes)
{
    if (!nodes || nodes == decision->simulation->schedule->requests[request].nodes)
        return 0;
    const Candidates *candidates = open_candidates(decision, request);
    for (size_t i = 1; candidates && i < candidates->count; i++)
        if (candidates->widths[i].nodes == nodes)
            return (int64_t)i;
    decision_refuse(decision, request, "has no width of ");
    error_append(&decision->error, "%" PRId64 " %s%s", nodes,
                 schedule_unit(decision->simulation->schedule), nodes == 1 ? "" : "s");
    return -1;
}
