/* Functions whose minimum is known, and the search of `job optimize` on them, without any job. */
#ifndef FRAGSIM_TESTS_SUPPORT_KNOWN_FUNCTIONS_H
#define FRAGSIM_TESTS_SUPPORT_KNOWN_FUNCTIONS_H

#include "jobs/optimize/trials.h"

typedef struct {
    const char *name;
    double (*at)(const double *x); /* NAN where a run fails */
    double minimum;
    const char *ranges[8]; /* the function does not read the last parameter */
} KnownFunction;

/* Up to one without a name. */
extern const KnownFunction known_functions[];

/* A design of 10 runs a parameter, and then batches. Free the items; on a failure there are none.
 */
Trials known_function_search(const KnownFunction *function, size_t budget, size_t batch,
                             int64_t seed);

#endif
