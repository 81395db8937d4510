/* The runs of an optimisation, and what came of them. */
#ifndef FRAGSIM_JOBS_OPTIMIZE_TRIALS_H
#define FRAGSIM_JOBS_OPTIMIZE_TRIALS_H

#include "jobs/optimize/surrogate.h"

typedef struct {
    Point values;
    int64_t batch; /* from 1, which is the design */
    double loss;   /* what is minimised; NAN unless it gave a result */
    /* Its values may be why it gave none. That is not so if someone cancelled it. */
    bool has_failed;
    /* As the job's, and NULL until that has ended. The search does not read them. */
    const char *state, *job_id, *result, *note;
} Trial;

/* Start from {0}, and free `items`. */
typedef struct {
    Space space;
    Trial *items;
    size_t count, capacity;
} Trials;

/* One without a result; NULL when memory ran out. */
Trial *trials_add(Trials *trials, const Point *values, int64_t batch);
bool trials_have(const Trials *trials, const Point *values);
/* The first of those with the least loss; NULL if none has a result. */
const Trial *trials_best(const Trials *trials);
size_t trials_count_results(const Trials *trials);

typedef enum {
    OBSERVE_LOSS,   /* of those with a result */
    OBSERVE_SUCCESS /* 1 for those, and -1 for those that failed */
} Observed;

/* These choose trials for a model, the best one first, and give their number. `chosen` must have
 * room for all trials, of which one must have a result. */

/* As many as a model can afford, from all over the space. */
size_t trials_choose_spread(const Trials *trials, Observed what, Observation *chosen);
/* The `most` that are nearest to the best, in units of `lengths`, and how far they reach. */
size_t trials_choose_near(const Trials *trials, Observed what, const Point *lengths, size_t most,
                          Observation *chosen, double *reach);

/* The sides of the whole space. */
Point point_of_ones(void);

#endif
