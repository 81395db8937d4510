/* What a batch system is: the head of a script, and the commands that submit, list and cancel. */
#ifndef FRAGSIM_BATCH_SYSTEM_H
#define FRAGSIM_BATCH_SYSTEM_H

#include "base/options/option.h"
#include "base/words.h"
#include "batch/licences.h"

#define BATCH_NO_INDEX INT64_C(-1)
#define BATCH_MINUTE (60 * SECOND)

enum { BATCH_TAG_LENGTH = 8 };

typedef struct {
    const char *name;
    const char *tag; /* to find it by: BATCH_TAG_LENGTH or more letters and digits */
    const char *log; /* an absolute path without " \ or % */
    const char *partition, *account; /* may be NULL */
    int64_t nodes, most_nodes;       /* the second counts only where ranges are taken */
    int64_t ranks, threads, cores_per_node;
    bool is_exclusive;
    Time limit;     /* 0 for the partition's default */
    int64_t copies; /* more than 1 makes an array, numbered from 0 */
    const LicenceRequest *licences;
    size_t licence_count;
    StringList options; /* further directives, as they are */
} BatchRequest;

/* Where a job is sent. A NULL stands for the default. */
typedef struct {
    const char *partition, *account;
    StringList options; /* further directives, which may name either, or a QOS */
} BatchTarget;

/* INT64_MAX, which is TIME_NEVER too, stands for no known limit. */
typedef struct {
    int64_t nodes, least_nodes, most_nodes; /* in the partition; in one job */
    int64_t cpus;                           /* of its largest node */
    Time time;
    int64_t copies; /* in one array */
} BatchLimits;

#define BATCH_UNLIMITED ((BatchLimits){INT64_MAX, 0, INT64_MAX, INT64_MAX, TIME_NEVER, INT64_MAX})

/* What one job of this user may have, whatever the partition offers; INT64_MAX for no limit. */
typedef struct {
    int64_t nodes, cpus;
    int64_t node_minutes, cpu_minutes; /* of its time limit */
} BatchQuota;

#define BATCH_NO_QUOTA ((BatchQuota){INT64_MAX, INT64_MAX, INT64_MAX, INT64_MAX})

typedef enum {
    BATCH_PENDING,
    BATCH_RUNNING,
    BATCH_COMPLETED,
    BATCH_FAILED,
    BATCH_CANCELLED,
    BATCH_TIMEOUT,
    BATCH_ENDED /* and it does not say how */
} BatchState;

typedef struct {
    int64_t number, index; /* an array's tasks share the number */
} BatchId;

typedef struct {
    BatchId id;
    BatchState state;
    bool is_held; /* it waits for something other than its turn */
    int64_t nodes;
    Time limit, used; /* the first may be TIME_NEVER */
    char tag[32];     /* "" if it has none */
    char reason[96];  /* why it waits or failed, in the system's words */
} BatchJob;

/* Start from {0}; free `items`. */
typedef struct {
    BatchJob *items;
    size_t count, capacity;
} BatchJobs;

typedef struct {
    const char *name;
    /* For a script in bash: its array index, and a command that prints its nodes, one a line. */
    const char *index_variable, *hosts_command;
    const char *submitter[3], *canceller; /* the commands; the first prints the job's number */
    const char *index_marks[2];           /* around the index in an id */
    bool takes_ranges;                    /* of node counts */
    void (*add_directives)(Text *script, const BatchRequest *request);
    /* Adds a script's directives to the submitter's arguments. May be NULL. */
    void (*repeat_directives)(Words *command, Span script);
    int (*limits)(const BatchTarget *target, BatchLimits *limits, Error *error);
    int (*quota)(const BatchTarget *target, BatchQuota *quota, Error *error);
    /* The user's jobs, with those that ended lately; there may be others among them. */
    int (*list_own)(bool has_arrays, BatchJobs *jobs, Error *error);
    /* Everyone's running and waiting jobs, the latter in their turn. */
    int (*list_queue)(const BatchTarget *target, BatchJobs *jobs, Error *error);
    /* Adds what the site's accounting, if it has one, knows of these ids. May be NULL. */
    void (*recall)(const Words *ids, BatchJobs *jobs);
    /* NULL if a job cannot ask for a count on each of its nodes. */
    int (*count_licences)(const BatchTarget *target, LicenceCensus *census, Error *error);
} BatchSystem;

/* The most whole nodes, of so many CPUs, that a job with this time limit (0 if it has none) can
 * have. */
int64_t batch_quota_nodes(const BatchQuota *quota, int64_t cpus, Time limit);

/* `options` go before the script, and may be NULL. Ctrl-C cannot cut the
 * command short. A failure does not prove that the job was not taken. */
int batch_submit(const BatchSystem *system, const Words *options, const char *script,
                 int64_t *number, Error *error);
int batch_cancel(const BatchSystem *system, const Words *ids, Error *error);

typedef struct {
    char text[48];
} BatchIdText;

BatchIdText batch_id_text(const BatchSystem *system, BatchId id);
/* `12`, `12_3`, `12[3].server`. False for a whole array, such as `12[]`. */
bool batch_id_parse(Span text, BatchId *id);

/* NULL when memory ran out. */
BatchJob *batch_jobs_add(BatchJobs *jobs, BatchId id);
/* Cuts the text short to fit. */
void batch_copy_text(char *to, size_t capacity, Span text);
/* The digits that a text starts with, or `otherwise`. */
int64_t batch_count_of(Span text, int64_t otherwise);
/* Ranks on one of the nodes, when they are distributed evenly and the first nodes get the odd ones.
 */
static inline int64_t batch_ranks_on(const BatchRequest *request, int64_t node)
{
    return request->ranks / request->nodes + (node < request->ranks % request->nodes);
}

#endif
