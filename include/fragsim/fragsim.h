/* fragsim as a library: replay a workload, or take the scheduler's place in the replay.
 *
 *     FragsimSimulation *simulation = fragsim_create();
 *     if (fragsim_set(simulation, "policy", "conservative") < 0 ||
 *         fragsim_load(simulation, (const char *[]){"log.swf"}, 1) < 0 ||
 *         fragsim_run(simulation) < 0)
 *         fprintf(stderr, "%s\n", fragsim_error(simulation));
 *     else
 *         puts(fragsim_summary(simulation));
 *     fragsim_destroy(simulation);
 *
 * Build with `pkg-config --cflags --libs fragsim`.
 *
 * A call fails with -1 or NULL, and fragsim_error says why. The library never prints, exits or
 * handles a signal, and has no global state. Simulations may run on any threads, clones too, but
 * each on one at a time. Strings and columns that a call is given are copied.
 * Times are seconds here, as in the command's files, and microseconds in a decision. */
#ifndef FRAGSIM_FRAGSIM_H
#define FRAGSIM_FRAGSIM_H

#include <stddef.h>
#include <stdint.h>

#include "decision.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct FragsimSimulation FragsimSimulation;

/* A column of a table. One of the two arrays is NULL, and the other has a cell for each row. */
typedef struct {
    const char *name;
    const double *numbers;    /* NaN for an empty cell */
    const char *const *texts; /* UTF-8; "" for an empty cell, or NULL in a workload */
} FragsimColumn;

/* Such as "1.2.0". */
const char *fragsim_version(void);

/* NULL when memory ran out; the other calls then fail, and say so. */
FragsimSimulation *fragsim_create(void);
void fragsim_destroy(FragsimSimulation *simulation);

/* Why the last call that failed did so. */
const char *fragsim_error(const FragsimSimulation *simulation);
/* What the command would have warned of so far, one a line. */
const char *fragsim_warnings(const FragsimSimulation *simulation);

/* Setting up */

/* Sets an option of `fragsim run`, as in ("cores-per-node", "8"); _ may stand for -, and a flag
 * takes "true" or "false". Options that name a file or say how to read one come before the
 * workload. The others may follow it, until the simulation begins. */
int fragsim_set(FragsimSimulation *simulation, const char *name, const char *value);

/* Reads these files or folders as one workload, in any format that `fragsim run` takes. */
int fragsim_load(FragsimSimulation *simulation, const char *const *paths, size_t count);
/* The same from memory. The columns are those of a job table: job_id, submit, cores, runtime and
 * any others. */
int fragsim_load_columns(FragsimSimulation *simulation, const FragsimColumn *columns, size_t count,
                         size_t rows);

/* Gives the nodes for which a job asks as it arrives: one of its fragsim_widths, or 0 for those
 * that it needs. A negative number makes the simulation fail. */
typedef int64_t FragsimWidthRule(void *context, FragsimDecision *decision, int64_t job);
/* For fragsim_run, in the place of a mode of `fragment`. */
int fragsim_set_width_rule(FragsimSimulation *simulation, FragsimWidthRule *rule, void *context);

/* Simulating: either run or step */

/* Replays the workload under the options' policy. After a failure it may be called again. */
int fragsim_run(FragsimSimulation *simulation);
/* Makes the fragsim_run that is under way fail soon, or else the next. Any thread may call it at
 * any time, and so may a signal handler. */
void fragsim_interrupt(FragsimSimulation *simulation);

/* Goes on to the next instant at which jobs wait, where the caller is the policy: see decision.h.
 * Gives 1 and a decision that lasts until the next step, or 0 once all jobs have ended. Leaving
 * jobs waiting when nothing more will happen is an error, after which the decision still stands. */
int fragsim_step(FragsimSimulation *simulation, FragsimDecision **decision);
/* The decision at which it stands, as for a clone; NULL if there is none. */
FragsimDecision *fragsim_decision(FragsimSimulation *simulation);

/* An independent copy, which shares the loaded files. Before the simulation begins it costs next
 * to nothing. Later it repeats the steps and starts so far. */
FragsimSimulation *fragsim_clone(FragsimSimulation *simulation);

/* Results, once all jobs have ended. They last as long as the simulation. */

/* What `fragsim run --json` prints. */
const char *fragsim_summary(FragsimSimulation *simulation);
/* The columns of `fragsim run --jobs`, with a row for each job in order of arrival. */
const FragsimColumn *fragsim_schedule(FragsimSimulation *simulation, size_t *count, size_t *rows);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
