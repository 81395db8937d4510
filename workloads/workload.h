/* The job table: what every reader and generator fills, and every replay shares read-only. */
#ifndef FRAGSIM_WORKLOADS_WORKLOAD_H
#define FRAGSIM_WORKLOADS_WORKLOAD_H

#include "base/names.h"
#include "base/nodes.h"
#include "base/text.h"
#include "workloads/holds.h"
#include "workloads/shapes.h"

#define JOB_LIMIT 200000000

/* A whole number below JOB_ID_TEXT, or that bit and a place in the workload's `ids`. */
typedef uint32_t JobId;
#define JOB_ID_TEXT (UINT32_C(1) << 31)

typedef struct {
    Time submit;
    Time runtime;  /* on its N nodes */
    Time estimate; /* its time limit */
    int32_t cores;
    JobId id;
} Job;

/* The last is for a job whose sizes are not kept: with GPUs it is never widened. */
typedef enum { FRAGMENT_BY_SHARE, FRAGMENT_NO, FRAGMENT_YES, FRAGMENT_HAS_GPUS } FragmentMark;

/* Whether a job ran into its time limit: its times tell, or the log says so, or it had none. */
typedef enum { TIMEOUT_BY_TIMES, TIMEOUT_STATED, TIMEOUT_NO_LIMIT } TimeoutMark;

/* What only some logs say, kept apart so that the others do not pay for it. */
typedef struct {
    Time wait;             /* as recorded, or TIME_NONE */
    uint32_t app;          /* in `apps`, or NAME_NONE */
    uint32_t user;         /* in `users`, or NAME_NONE */
    uint32_t extra;        /* in `extras`, or NAME_NONE */
    uint32_t fragment : 2; /* a FragmentMark */
    uint32_t timeout : 2;  /* a TimeoutMark */
    uint32_t note : 28;    /* while the log is read, its number among the JobNotes; or 0 */
} JobDetail;

#define JOB_DETAIL_NONE \
    ((JobDetail){TIME_NONE, NAME_NONE, NAME_NONE, NAME_NONE, FRAGMENT_BY_SHARE, TIMEOUT_BY_TIMES, \
                 0})

/* The texts that a log may have for a job. */
typedef enum {
    TAG_USER,
    TAG_ACCOUNT,
    TAG_PARTITION, /* a job may name several, with commas: span_take_item parts them */
    TAG_NAME,
    TAG_EXECUTABLE,
    TAG_RESOURCES,
    TAG_QOS,
    TAG_NODE_LIST, /* where it ran, in Slurm's form: c[01-04],m1; only with `keeps_extras` */
    JOB_TAG_COUNT
} Tag;

/* Numbers that few jobs have, or that only a site and its indicators need. Each is 0 if unknown. */
typedef struct {
    int32_t nodes, gpus;
    double memory_gib, mpi_fraction, io_fraction;
    bool has_mpi_fraction, has_io_fraction; /* so that a measured 0 is told from none */
    Ranks hybrid; /* only if each rank has several threads; they may leave some cores idle */
} JobSizes;

static inline bool sizes_have_fractions(const JobSizes *sizes)
{
    return sizes->has_mpi_fraction || sizes->has_io_fraction;
}

typedef struct {
    JobSizes sizes;
    uint32_t tags[JOB_TAG_COUNT]; /* in `tags`, or NAME_NONE */
    uint32_t raw_id;              /* the number by which Slurm's nodes know it, or 0 */
} JobExtra;

/* What was read and is not among the jobs. */
typedef struct {
    int64_t no_runtime, no_cores, negative_submit, bad_lines, partial_runs;
    int64_t steps, filtered, duplicates; /* these are no fault of the log */
    int64_t dependencies;                /* on jobs that are not in the table */
} LeftOut;

/* What jobs ask for that counts only on a machine which a cluster file describes. */
typedef struct {
    bool gpus, memory, licences;
} Requests;

/* Start from {0}. */
typedef struct {
    Job *jobs;          /* by submit time, once finished */
    JobDetail *details; /* beside `jobs`, or NULL */
    size_t count, capacity;
    Text ids;
    Names apps, users, tags;
    JobExtra *extras;
    size_t extra_count, extra_capacity;
    Holds holds; /* once finished; whoever drops or moves jobs after that must renumber them */
    /* Set these before reading: they take time, and few replays need them. */
    bool keeps_users, keeps_waits, keeps_extras;
    bool ignores_timeouts;        /* this one saves time: workload_timed_out will not be asked */
    bool keeps_sizes;             /* extras only for jobs with sizes or licences */
    bool keeps_site_tags;         /* extras for all, with user, account, partition and QOS */
    bool shows_site_tags;         /* the same, but not from SWF, whose fast reader skips them */
    const Names *licences;        /* if not NULL, a job may name no others */
    const Names *partitions;      /* the same */
    const Names *node_licences;   /* those of `licences` that Slurm knows as GRES; or NULL */
    int32_t given_cores_per_node; /* for a log that has node counts alone; or 0 */
    bool counts_nodes;            /* it is such a log */
    bool has_estimates;           /* some job came with one */
    bool has_real_limits;         /* and those are not copies of the run times */
    Requests requests;
    Time epoch;           /* when its clock read 0, from 1970; or 0 */
    bool names_apps;      /* it has an app column, so apps are not randomly assigned */
    bool marks_fragments; /* it has a fragment column */
    bool has_threads;     /* some job is hybrid */
    bool is_mix;          /* a share picks an exact count */
    int64_t stated_processors, stated_nodes; /* by the header, or 0 */
    int32_t cores_per_node;                  /* as its jobs' node counts suggest, or 0 */
    Shapes shapes;
    const char *format; /* of its files, or "mixed" */
    LeftOut left_out;
    Text warnings; /* for the user, one a line */
} Workload;

void workload_free(Workload *workload);

/* Makes room for `more` jobs. It does not hold them to JOB_LIMIT: readers do, with the line. */
int workload_reserve(Workload *workload, size_t more, Error *error);
/* Makes `details`, unless it is there or there is no room for a job yet. */
int workload_add_details(Workload *workload, Error *error);
/* Adds a job as it was read, usable or not. `detail` may be NULL. */
int workload_add(Workload *workload, Job job, const JobDetail *detail, Error *error);

int workload_make_id(Workload *workload, Span text, JobId *id, Error *error);
/* Sets the detail's user, if the workload keeps users and the text names one. False when memory ran
 * out. */
bool workload_name_user(Workload *workload, Span text, JobDetail *detail);

/* Holds the digits of a numeric id. */
typedef struct {
    char digits[12];
} IdBuffer;
const char *workload_id_text(const Workload *workload, JobId id, IdBuffer *buffer);

/* True if all the jobs are submitted at one instant. */
bool workload_is_batch(const Workload *workload);

static inline JobDetail workload_detail(const Workload *workload, size_t job)
{
    return workload->details ? workload->details[job] : JOB_DETAIL_NONE;
}

/* True if the job ran into its time limit in the log. A generated job never did. */
bool workload_timed_out(const Workload *workload, size_t job);

/* NULL unless the workload keeps extras. */
static inline const JobExtra *workload_extra(const Workload *workload, size_t job)
{
    uint32_t extra = workload_detail(workload, job).extra;
    return extra == NAME_NONE ? NULL : &workload->extras[extra];
}

static inline bool workload_has_gpus(const Workload *workload, size_t job)
{
    const JobExtra *extra = workload_extra(workload, job);
    FragmentMark mark = workload_detail(workload, job).fragment;
    return mark == FRAGMENT_HAS_GPUS || (extra && extra->sizes.gpus > 0);
}

/* A job that is not known to be hybrid has a rank on each core. */
static inline Ranks workload_ranks(const Workload *workload, size_t job)
{
    const JobExtra *extra = workload->has_threads ? workload_extra(workload, job) : NULL;
    return extra && extra->sizes.hybrid.threads ? extra->sizes.hybrid
                                                : (Ranks){workload->jobs[job].cores, 1};
}

/* N. A job whose threads no node could hold is counted by its cores, as all are where a core stands
 * for a node. */
static inline int32_t workload_nodes_needed(const Workload *workload, size_t job,
                                            int32_t cores_per_node)
{
    int32_t nodes = nodes_needed(workload->jobs[job].cores, cores_per_node);
    if (!workload->has_threads)
        return nodes;
    Ranks ranks = workload_ranks(workload, job);
    return ranks.threads > cores_per_node ? nodes
                                          : MAX(nodes, ranks_nodes_needed(ranks, cores_per_node));
}

/* Gives the detail an extra with these sizes and no tags. False when memory ran out. */
bool workload_add_extra(Workload *workload, JobSizes sizes, JobDetail *detail);

/* "" if it has none, or the workload keeps no extras. */
const char *workload_tag(const Workload *workload, size_t job, Tag tag);

/* All zero for a job that is eligible as it is submitted. */
static inline JobHold workload_hold(const Workload *workload, size_t job)
{
    return workload->holds.jobs ? workload->holds.jobs[job] : (JobHold){0};
}

/* Takes the next name from a job's `resources`, such as "seat+solver"; empty after the last. */
Span resources_take_name(Span *resources);

/* The first of a job's partitions that is not among the known; empty if all are. */
Span partitions_first_unknown(Span partitions, const Names *known);

static inline void workload_move(Workload *workload, size_t to, size_t from)
{
    workload->jobs[to] = workload->jobs[from];
    if (workload->details)
        workload->details[to] = workload->details[from];
}

#endif
