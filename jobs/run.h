/* One submission of one job, as the history keeps it and the commands show it. */
#ifndef FRAGSIM_JOBS_RUN_H
#define FRAGSIM_JOBS_RUN_H

#include "base/field.h"
#include "base/nodes.h"
#include "base/words.h"

#define COUNT_NONE TIME_NONE

#define STATE_SUBMITTING "submitting" /* the batch system may or may not have it */
#define STATE_PENDING "pending"
#define STATE_RUNNING "running"
#define STATE_COMPLETED "completed"
#define STATE_FAILED "failed"
#define STATE_CANCELLED "cancelled"
#define STATE_TIMEOUT "timeout"
#define STATE_LOST "lost" /* it started, and nothing says how it ended */

/* What is not known is NULL, NAN, TIME_NONE or COUNT_NONE. Instants count from 1970. */
typedef struct {
    const char *name, *table, *class, *user, *app, *job_id, *state, *reason;
    int64_t row; /* in its table, from 1 */
    int64_t np;  /* the threads of all its ranks */
    int64_t cores_per_node, base_nodes, nodes, most_nodes;
    const char *fragment, *placement, *resources;
    double speedup;
    Time estimate, time_limit; /* on N nodes; as asked for */
    Time submit, start, end, runtime;
    Time predicted, program_time;
    int64_t exit_code, step, steps, checkpoints, restarts;
    const char *error, *result;
    double mpi_fraction, io_fraction;
    const char *folder, *parameters; /* the latter is a JSON object */

    int64_t id, threads;
    const char *system, *tag; /* of its array, in which it has the place `position` */
    int64_t position, batch_number, batch_index;
    const char *submission;       /* shared by the runs of one command */
    int64_t order_sum, input_sum; /* by which that command is known if it comes again */
    int64_t is_confirmed;         /* the user has been told that it was submitted */
    int64_t is_cancelled;         /* by `job cancel` */
    const char *speedups; /* for each width that it may get, up to `most_nodes`; parted by blanks */
    Time base_time;       /* the profile's on N nodes, if it has this very curve */
    const char *progress_file, *step_pattern, *error_pattern, *result_file, *result_pattern;
    int64_t is_exclusive; /* it asked for whole nodes; older histories do not say */
} Run;

/* The first table is for users; the second has the members from `id` on. */
extern const Field run_fields[], run_inner_fields[];

/* Start from {0}. */
typedef struct {
    Run *items;
    size_t count, capacity;
    Words texts; /* of the runs */
} Runs;

#define EACH_RUN(run, runs) \
    for (Run * (run) = (runs)->items; (run) && (run) < (runs)->items + (runs)->count; (run)++)

void runs_free(Runs *runs);
/* A run of which nothing is known; NULL when memory ran out. It may move the others. */
Run *runs_add(Runs *runs);
/* A copy that lasts as long as the runs. When memory runs out it is "", and runs_check says so. */
const char *runs_keep(Runs *runs, Span text);
int runs_check(const Runs *runs, Error *error);

static inline Ranks run_ranks(const Run *run)
{
    int64_t threads = MAX(run->threads, 1);
    return (Ranks){(int32_t)(run->np / threads), (int32_t)threads};
}

bool run_is(const Run *run, const char *state);
bool run_has_ended(const Run *run);
/* Whether its ranks go to the nodes in turn, not in blocks. */
bool run_is_cyclic(const Run *run);
/* The cores that it keeps from other jobs, and so is charged for: all those of whole nodes. */
int64_t run_charged_cores(const Run *run);
size_t runs_count_unfinished(const Runs *runs);

/* Where a field's value lies. */
static inline void *run_member(Run *run, const Field *field)
{
    return (char *)run + field->offset;
}

/* The users' fields, or with `is_whole` all; NULL when memory ran out. */
cJSON *run_json(const Run *run, bool is_whole);
/* An array of those. */
cJSON *runs_json(const Runs *runs, bool is_whole);
int runs_from_json(Runs *runs, const cJSON *array, Error *error);

#endif
