#include "sim/schedule.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

_Static_assert(JOB_LIMIT < 1 << JOB_BITS, "a request must be able to name its job");

static Time limit_of(const Job *job, Intake intake)
{
    return intake.overrun == OVERRUN_EXTEND ? MAX(job->estimate, job->runtime) : job->estimate;
}

static Time estimate_of(const Job *job, Intake intake)
{
    Time limit = limit_of(job, intake);
    return intake.estimates == ESTIMATES_EXACT ? MIN(job->runtime, limit) : limit;
}

SimJob schedule_base_job(const Schedule *schedule, size_t request)
{
    const Job *job = schedule_job(schedule, request);
    SimJob base = {schedule->requests[request], MIN(job->runtime, limit_of(job, schedule->intake))};
    base.request.estimate = estimate_of(job, schedule->intake);
    base.request.nodes = schedule_base_nodes(schedule, request);
    base.request.curve = CURVE_NONE;
    base.request.halved = false;
    return base;
}

Time schedule_base_limit(const Schedule *schedule, size_t request)
{
    return limit_of(schedule_job(schedule, request), schedule->intake);
}

Time schedule_longest_stay(const Schedule *schedule, size_t request)
{
    if (schedule->requests[request].halved)
        return schedule->halved[request].limit;
    if (schedule->requests[request].curve == CURVE_NONE)
        return schedule_base_limit(schedule, request);
    return widened_longest(schedule->widened[request]);
}

bool schedule_is_killed_by_widening(const Schedule *schedule, size_t request)
{
    if (schedule->halved)
        return schedule->halved[request].killed_at;
    return schedule->widened && schedule->requests[request].curve != CURVE_NONE &&
           schedule->widened[request].work > schedule->widened[request].limit;
}

bool schedule_is_killed(const Schedule *schedule, size_t request)
{
    const Job *job = schedule_job(schedule, request);
    return job->runtime > limit_of(job, schedule->intake);
}

JobTable schedule_job_table(const Schedule *schedule)
{
    const Workload *workload = schedule->workload;
    return (JobTable){schedule->requests,    schedule->count,
                      schedule->machine,     workload->details,
                      workload->users.count, workload->holds.jobs ? &workload->holds : NULL,
                      workload->jobs,        schedule->shared_node};
}

static int scale_arrivals(Schedule *schedule, Error *error)
{
    Request *requests = schedule->requests;
    Time first = requests[0].submit;
    Time span = requests[schedule->count - 1].submit - first;
    Wide area = 0;
    for (size_t i = 0; i < schedule->count; i++)
        area += (Wide)schedule->runtimes[i] * requests[i].nodes;
    double wanted = (double)area / schedule->machine.nodes / schedule->intake.load;
    if (wanted > (double)TIME_LIMIT)
        return FAIL(error, "at a load of %g the submit times would pass the limit of 10^11 s",
                    schedule->intake.load);
    for (size_t i = 0; span && i < schedule->count; i++)
        requests[i].submit =
            first + llround((double)(requests[i].submit - first) * (wanted / (double)span));
    return 0;
}

static int keep_speedups(Schedule *schedule, Error *error)
{
    if (!(schedule->speedups = BULK_NEW(double, schedule->count)))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < schedule->count; i++)
        schedule->speedups[i] = 1;
    return 0;
}

/* One block, because each large allocation is rounded up to huge pages. */
bool schedule_allocate(Schedule *schedule, size_t capacity)
{
    schedule->requests =
        bulk_resize(NULL, capacity, sizeof(Request) + 2 * sizeof(Time) + sizeof(RequestId));
    if (!schedule->requests)
        return false;
    schedule->runtimes = (Time *)(void *)(schedule->requests + capacity);
    schedule->starts = schedule->runtimes + capacity;
    schedule->start_order = (RequestId *)(void *)(schedule->starts + capacity);
    return true;
}

HOT_INLINE void take_jobs_as(Schedule *schedule, Intake intake, Machine machine, bool has_threads)
{
    const Job *jobs = schedule->workload->jobs;
    Request *requests = schedule->requests;
    Time *runtimes = schedule->runtimes;
    size_t count = 0;
    size_t killed = 0;
    for (size_t i = 0, end = schedule->workload->count; i < end; i++) {
        const Job *job = &jobs[i];
        int32_t nodes = has_threads
                            ? workload_nodes_needed(schedule->workload, i, machine.cores_per_node)
                            : nodes_needed(job->cores, machine.cores_per_node);
        Time limit = limit_of(job, intake);
        if (nodes > machine.nodes || (intake.rejected && intake.rejected[i]))
            continue;
        Request request = {job->submit, estimate_of(job, intake),
                           nodes,       i & ((1U << JOB_BITS) - 1),
                           CURVE_NONE,  false};
        killed += job->runtime > limit;
        runtimes[count] = MIN(job->runtime, limit);
        requests[count++] = request;
    }
    schedule->count = count;
    schedule->killed = killed;
}

/* The usual intake gets a copy of the loop in which it is constant. */
static void take_jobs(Schedule *schedule)
{
    Intake intake = schedule->intake;
    Machine machine = schedule->machine;
    if (intake.overrun == OVERRUN_KILL && intake.estimates == ESTIMATES_USER && !intake.rejected &&
        machine.cores_per_node == 1)
        take_jobs_as(schedule, (Intake){0}, (Machine){machine.nodes, .cores_per_node = 1}, false);
    else
        take_jobs_as(schedule, intake, machine, schedule->workload->has_threads);
    while (schedule->adopted < schedule->count &&
           schedule->requests[schedule->adopted].job < intake.running)
        schedule->adopted++;
}

int schedule_init(Schedule *schedule, const Workload *workload, Machine machine, Intake intake,
                  Error *error)
{
    *schedule = (Schedule){.workload = workload, .machine = machine, .intake = intake};
    if (!schedule_allocate(schedule, workload->count))
        return FAIL_MEMORY(error);
    take_jobs(schedule);
    if (workload->holds.jobs && !(schedule->eligible = BULK_NEW(Time, schedule->count + 1)))
        return FAIL_MEMORY(error);
    if (schedule->count && intake.load > 0 && scale_arrivals(schedule, error) < 0)
        return -1;
    return intake.estimates == ESTIMATES_HISTORY ? keep_speedups(schedule, error) : 0;
}

int schedule_keep_partitions(Schedule *schedule, const Names *partitions, Error *error)
{
    schedule->partition_names = partitions->spellings;
    return !partitions->count || (schedule->partitions = calloc(schedule->count + 1, 1))
               ? 0
               : FAIL_MEMORY(error);
}

int schedule_allow_widening(Schedule *schedule, Error *error)
{
    schedule->widened = BULK_NEW(WidenedJob, schedule->count + 1);
    return schedule->widened ? 0 : FAIL_MEMORY(error);
}

void schedule_free(Schedule *schedule)
{
    bulk_free(schedule->requests);
    bulk_free(schedule->speedups);
    bulk_free(schedule->widened);
    free(schedule->halved);
    free(schedule->meetings.items);
    bulk_free(schedule->eligible);
    free(schedule->partitions);
    *schedule = (Schedule){0};
}

/* A schedule of attempts is not in order of arrival. */
Schedule schedule_slice(const Schedule *whole, size_t first, size_t end)
{
    Schedule slice = *whole;
    slice.count = end - first;
    slice.requests += first;
    slice.runtimes += first;
    slice.starts += first;
    slice.speedups = whole->speedups ? whole->speedups + first : NULL;
    slice.widened = whole->widened ? whole->widened + first : NULL;
    slice.halved = whole->halved ? whole->halved + first : NULL;
    slice.meetings = (Meetings){0};
    slice.start_order = NULL;
    slice.adopted = MIN(whole->adopted, end) - MIN(whole->adopted, first);
    slice.eligible = whole->eligible ? whole->eligible + first : NULL;
    slice.partitions = whole->partitions ? whole->partitions + first : NULL;
    slice.killed = 0;
    for (size_t i = first; whole->killed && i < end; i++)
        slice.killed += schedule_is_killed(whole, i);
    return slice;
}

Time schedule_first_submit(const Schedule *schedule)
{
    Time first = TIME_NEVER;
    for (size_t i = 0; i < schedule->count; i++)
        first = MIN(first, schedule->requests[i].submit);
    return first;
}

Time schedule_last_finish(const Schedule *schedule)
{
    Time last = 0;
    for (size_t i = 0; i < schedule->count; i++)
        last = MAX(last, schedule_finish(schedule, i));
    return last;
}

/* A double cannot hold the longest times to the microsecond. */
Time time_shortened(Time time, double speedup)
{
    if (speedup == 1)
        return time;
    if (speedup < 1 && (double)time >= speedup * (double)TIME_LIMIT)
        return MAX(time, TIME_LIMIT);
    Time result = time < INT64_C(1) << 44 ? llround((double)time / speedup)
                                          : llroundl((long double)time / speedup);
    return MAX(result, 1);
}
