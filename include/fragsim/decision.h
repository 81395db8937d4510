/* One instant at which jobs wait: what a plug-in, or a program that steps through a simulation, may
 * look at and do. Nothing here shows a run time before the job has ended.
 *
 * A job is known by its place in the order of arrival, from 0. Times are in microseconds. Where all
 * nodes are shared, each "node" is a core. A wrong call changes nothing and gives FRAGSIM_ERROR. */
#ifndef FRAGSIM_DECISION_H
#define FRAGSIM_DECISION_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define FRAGSIM_SECOND INT64_C(1000000)

enum { FRAGSIM_ERROR = -1, FRAGSIM_NONE = -2 };

typedef struct FragsimDecision FragsimDecision;

typedef struct {
    int64_t id;   /* the workload's; FRAGSIM_NONE if that is not a number */
    int64_t user; /* a number from 0 for each user, or FRAGSIM_NONE */
    int64_t nodes, cores;
    int64_t submit, estimate;
    int64_t start, end; /* each FRAGSIM_NONE until it has come */
} FragsimJob;

typedef struct {
    int64_t nodes;
    double speedup; /* as the profile has it */
} FragsimWidth;

int64_t fragsim_now(const FragsimDecision *decision);
int64_t fragsim_nodes(const FragsimDecision *decision);
int64_t fragsim_free_nodes(const FragsimDecision *decision);

/* These three give a count and point to a list, which stays as it is until the same function is
 * called again or the decision ends. */

/* In order of arrival, without the jobs that are held or at a limit. */
int64_t fragsim_waiting(FragsimDecision *decision, const int64_t **jobs);
/* In no order. */
int64_t fragsim_running(FragsimDecision *decision, const int64_t **jobs);
/* The nodes with which a job may start, its own first and then ever wider. */
int64_t fragsim_widths(FragsimDecision *decision, int64_t job, const FragsimWidth **widths);

/* Describes a job that has arrived. */
int fragsim_job(FragsimDecision *decision, int64_t job, FragsimJob *description);
/* As the workload spells them, until the next call. NULL for a wrong job, or one with no user. */
const char *fragsim_job_id(FragsimDecision *decision, int64_t job);
const char *fragsim_user_name(FragsimDecision *decision, int64_t job);

/* In the queue's order, the first job that has no reservation, and the first of those that fits
 * now; or FRAGSIM_NONE. Neither scans a long queue. */
int64_t fragsim_first(FragsimDecision *decision);
int64_t fragsim_first_to_fit(FragsimDecision *decision);

/* For these two, `nodes` is one of a waiting job's widths, or 0 for its own. */

/* 1 if the job would have its nodes, licences, GPUs and memory now, within its limits, and would
 * disturb no reservation or maintenance; else 0. */
int fragsim_fits(FragsimDecision *decision, int64_t job, int64_t nodes);
/* The job must fit. Gives 0. */
int fragsim_start(FragsimDecision *decision, int64_t job, int64_t nodes);

/* Books a waiting job's earliest place, and gives its time. For the rest of the decision that job
 * does not fit, nor does any that would delay it. */
int64_t fragsim_reserve(FragsimDecision *decision, int64_t job);

/* Asks for a decision at a later time even if nothing happens until then. The next decision, at
 * whatever time, cancels the wish. Gives 0. */
int fragsim_wake(FragsimDecision *decision, int64_t time);

/* Why the last wrong call of this decision was wrong; "" if there was none. */
const char *fragsim_decision_error(const FragsimDecision *decision);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
