/* What an optimisation has found: in words, as JSON, and as tables. */
#ifndef FRAGSIM_JOBS_OPTIMIZE_FINDINGS_H
#define FRAGSIM_JOBS_OPTIMIZE_FINDINGS_H

#include "jobs/optimize/optimization.h"
#include "jobs/optimize/sensitivity.h"

#define TRIALS_FILE "runs.csv"
#define SENSITIVITY_FILE "sensitivity.csv"

typedef struct {
    const Optimization *optimization;
    const char *folder;
    int64_t budget;
    Sensitivity sensitivity;
} Findings;

void findings_add_answer(Text *out, const Findings *findings);
/* A line on the batch that has just ended. After the design, it ranks the parameters too. */
void findings_add_progress(Text *out, const Findings *findings);
/* What a dry run says: the batch that would be next. */
void findings_add_plan(Text *out, const Findings *findings);
/* NULL when memory ran out. */
cJSON *findings_json(const Findings *findings);

int findings_write_runs(const Findings *findings, Error *error);
int findings_write_sensitivity(const Findings *findings, Error *error);

#endif
