/* Runs an optimisation's batches as tables of runs, so that it can be killed at any moment.
 *
 * A batch is in the state file before the cluster hears of it. Its submission is confirmed only
 * once that is in the file too; until then, the cluster answers a second try with the first one's
 * jobs. */
#ifndef FRAGSIM_CLI_JOB_BATCHES_H
#define FRAGSIM_CLI_JOB_BATCHES_H

#include "base/os/path.h"
#include "jobs/client/submission.h"
#include "jobs/optimize/findings.h"

typedef struct {
    Link *link;
    SubmissionSettings submission; /* all but the rows */
    Optimization optimization;
    const char *folder;
    Path state;
    int64_t budget, batch_size;
} Batches;

/* Their checksum. Results from other inputs would be those of another function. */
int batches_sum_inputs(const Batches *batches, int64_t *sum, Error *error);
/* Without the sensitivities. */
Findings batches_findings(const Batches *batches);
/* Chooses the next batch, unless one is open, and checks its scripts. It writes nothing. */
int batches_rehearse(Batches *batches, Error *error);
/* Until the budget is spent, or the runs keep failing. */
int batches_run(Batches *batches, Error *error);

#endif
