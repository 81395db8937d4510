/* What each job asks of the machine in one replay, and when it gets it. */
#ifndef FRAGSIM_SIM_SCHEDULE_H
#define FRAGSIM_SIM_SCHEDULE_H

#include "sched/job_table.h"

typedef enum { OVERRUN_KILL, OVERRUN_EXTEND } Overrun;

typedef enum { ESTIMATES_USER, ESTIMATES_EXACT, ESTIMATES_HISTORY } Estimates;

/* What becomes of a prediction that its job has outlived. */
typedef enum { CORRECTION_LIMIT, CORRECTION_INCREMENTS, CORRECTION_DOUBLING } Correction;

/* How jobs become requests. */
typedef struct {
    Overrun overrun;
    Estimates estimates;
    double load;          /* the offered load to which the arrival gaps are scaled; 0 leaves them */
    const bool *rejected; /* by job, beside those that are too wide; or NULL */
    size_t running;       /* so many of the first jobs already run when they are submitted */
    Correction correction;
} Intake;

/* A job as the simulator knows it. */
typedef struct {
    Request request;
    Time runtime; /* it passes only an estimate from history */
} SimJob;

/* A widened job's time limit, and the run time that it truly needs, which may be longer. */
typedef struct {
    Time limit, work;
} WidenedJob;

/* Nothing may gain from a kill, so a job that outruns its limit keeps its nodes to its end. */
static inline Time widened_longest(WidenedJob job)
{
    return MAX(job.limit, job.work);
}

/* A job that may run on halves. */
typedef struct {
    Time limit;      /* there */
    Time ran, work;  /* its time there, checkpoints aside, and the compact time that it did in it */
    Time killed_at;  /* when it passed that limit, or 0; the replay lets it run on */
    double promised; /* the work that the believed speeds would have done there, up to that limit */
    bool had_partner;
    bool is_transferred; /* some speed of it was not measured at these ranks */
} HalvedJob;

/* Two jobs on the same nodes. */
typedef struct {
    RequestId jobs[2]; /* the one that was there first, and the one that joined it */
    int32_t nodes;
    Time from, until;
} Meeting;

typedef struct {
    Meeting *items; /* in the order of their ends */
    size_t count, capacity;
} Meetings;

typedef struct {
    const Workload *workload;
    Machine machine;
    bool on_site; /* the machine stands for a site, which may have more nodes */
    /* Where all nodes are shared, each of the machine's is a core, and a real one has so many. */
    int32_t shared_node;
    Intake intake;
    Request *requests; /* in order of arrival; jobs wider than the machine are not among them */
    size_t count;
    size_t adopted; /* so many of the first already run */
    size_t killed;  /* at their estimates */
    /* Beside `requests`. Before a replay it is a job's work; afterwards all the time that it held
     * nodes, checkpoints and lost work included. */
    Time *runtimes;
    double *speedups;    /* the same, as believed; kept only for estimates from history */
    WidenedJob *widened; /* the same, set for those that have a curve; NULL if none may */
    HalvedJob *halved;   /* the same; NULL if none may run on halves */
    /* Node time over all jobs, at N and at each one's cheapest width; 0 if it is what they held. */
    Wide base_area, least_area;
    /* What the replay fills in. A job that was interrupted has a start that lies its run time
     * before its last end, so that its wait is all the time that it spent in the queue. */
    Time *starts;        /* beside `requests` */
    Time *eligible;      /* the same: when each became so; NULL if no job is held */
    uint8_t *partitions; /* the same: where each last ran; NULL if the cluster declares none */
    char *const *partition_names; /* which the cluster holds */
    RequestId *start_order;       /* the requests in the order in which they first started */
    Wide idle_with_queue;         /* core time left free while jobs waited */
    Wide checkpoint_time;         /* in core time */
    Meetings meetings;            /* if the replay keeps the nodes */
} Schedule;

/* Every job asks for its N nodes. Call schedule_free whether or not it fails. */
int schedule_init(Schedule *schedule, const Workload *workload, Machine machine, Intake intake,
                  Error *error);
void schedule_free(Schedule *schedule);
/* Has the replay note each job's partition, if there are any. */
int schedule_keep_partitions(Schedule *schedule, const Names *partitions, Error *error);
int schedule_allow_widening(Schedule *schedule, Error *error);
/* Only makes room for requests. False when memory ran out. */
bool schedule_allocate(Schedule *schedule, size_t capacity);

/* The requests from `first` to before `end` of a finished replay, in the whole one's arrays. Its
 * sums over the machine's time stay the whole one's. */
Schedule schedule_slice(const Schedule *whole, size_t first, size_t end);

Time schedule_first_submit(const Schedule *schedule);
Time schedule_last_finish(const Schedule *schedule);

/* A job at N, with its time limit for an estimate, whatever has become of it since. */
SimJob schedule_base_job(const Schedule *schedule, size_t request);
Time schedule_base_limit(const Schedule *schedule, size_t request);
/* Its limit, or the longer run time that widening gave it. */
Time schedule_longest_stay(const Schedule *schedule, size_t request);
/* At N, whatever has become of it since. */
bool schedule_is_killed(const Schedule *schedule, size_t request);
bool schedule_is_killed_by_widening(const Schedule *schedule, size_t request);
/* What a scheduler may know of it. */
JobTable schedule_job_table(const Schedule *schedule);

static inline SimJob schedule_get(const Schedule *schedule, size_t request)
{
    return (SimJob){schedule->requests[request], schedule->runtimes[request]};
}

static inline void schedule_put(Schedule *schedule, size_t request, SimJob job)
{
    schedule->requests[request] = job.request;
    schedule->runtimes[request] = job.runtime;
}

/* A time divided by a speed-up, to the microsecond. */
Time time_shortened(Time time, double speedup);

static inline size_t schedule_most_running(const Schedule *schedule)
{
    return schedule->on_site ? schedule->count
                             : MIN(schedule->count, (size_t)schedule->machine.nodes);
}

static inline const Job *schedule_job(const Schedule *schedule, size_t request)
{
    return &schedule->workload->jobs[schedule->requests[request].job];
}

/* NAME_NONE if the workload does not say. */
static inline uint32_t schedule_user(const Schedule *schedule, size_t request)
{
    return workload_detail(schedule->workload, schedule->requests[request].job).user;
}

/* How many of the machine's nodes make a real one, and how many cores. */
static inline int32_t schedule_node_size(const Schedule *schedule)
{
    return MAX(schedule->shared_node, 1);
}

static inline int32_t schedule_node_cores(const Schedule *schedule)
{
    return schedule_node_size(schedule) * schedule->machine.cores_per_node;
}

/* The user's word for one of the machine's nodes. */
static inline const char *schedule_unit(const Schedule *schedule)
{
    return schedule->shared_node ? "core" : "node";
}

/* The cores of its last attempt, on equal nodes. */
static inline int64_t schedule_cores(const Schedule *schedule, size_t request)
{
    const Request *job = &schedule->requests[request];
    return (int64_t)job->nodes * (schedule->machine.cores_per_node >> job->halved);
}

/* Whether it did in any attempt. */
static inline bool schedule_ran_on_halves(const Schedule *schedule, size_t request)
{
    return schedule->halved && schedule->halved[request].ran;
}

/* By what share it ran longer on halves than it would have compact; below 0 if it gained. */
static inline double schedule_slowdown(const Schedule *schedule, size_t request)
{
    if (!schedule_ran_on_halves(schedule, request))
        return 0;
    const HalvedJob *job = &schedule->halved[request];
    return (double)(job->ran - job->work) / (double)MAX(job->work, 1);
}

/* By more than 1%. */
static inline bool schedule_is_slowed(const Schedule *schedule, size_t request)
{
    return schedule_ran_on_halves(schedule, request) &&
           schedule->halved[request].ran - schedule->halved[request].work >
               schedule->halved[request].work / 100;
}

/* Of a job that was widened, or ran on halves. */
static inline Time schedule_limit_given(const Schedule *schedule, size_t request)
{
    return schedule->halved ? schedule->halved[request].limit : schedule->widened[request].limit;
}

/* N */
static inline int32_t schedule_base_nodes(const Schedule *schedule, size_t request)
{
    return workload_nodes_needed(schedule->workload, schedule->requests[request].job,
                                 schedule->machine.cores_per_node);
}

/* L */
static inline int32_t schedule_extra_nodes(const Schedule *schedule, size_t request)
{
    const Request *job = &schedule->requests[request];
    return job->curve == CURVE_NONE ? 0
                                    : MAX(job->nodes - schedule_base_nodes(schedule, request), 0);
}

/* L in real nodes: those beyond the fewest that would hold the job. */
static inline int32_t schedule_extra_real_nodes(const Schedule *schedule, size_t request)
{
    int32_t extra = schedule_extra_nodes(schedule, request);
    if (!schedule->shared_node || !extra)
        return extra;
    const Request *job = &schedule->requests[request];
    return MAX(job->nodes / schedule->shared_node -
                   workload_nodes_needed(schedule->workload, job->job, schedule->shared_node),
               0);
}

/* In which it ran; where the cluster declares no partitions, what the log says, or "". */
static inline const char *schedule_partition(const Schedule *schedule, size_t request)
{
    return schedule->partitions
               ? schedule->partition_names[schedule->partitions[request]]
               : workload_tag(schedule->workload, schedule->requests[request].job, TAG_PARTITION);
}

static inline Time schedule_eligible(const Schedule *schedule, size_t request)
{
    return schedule->eligible ? schedule->eligible[request] : schedule->requests[request].submit;
}

static inline Time schedule_finish(const Schedule *schedule, size_t request)
{
    return schedule->starts[request] + schedule->runtimes[request];
}

#endif
