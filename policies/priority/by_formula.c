#include "policies/priority/by_formula.h"

#include <float.h>

#include "sched/job_terms.h"

static const char *const NAMES[JOB_TERMS] = {JOB_TERM_NAMES};

int order_formula_check(const char *text, Error *error)
{
    return formula_check(text, NAMES, JOB_TERMS, error);
}

Formula *order_formula_create(const char *text, Error *error)
{
    return formula_create(text, NAMES, JOB_TERMS, error);
}

static double score(const Order *order, Scheduler *scheduler, RequestId request)
{
    double values[JOB_TERMS];
    job_terms(scheduler, request, order->by_user, values);
    return formula_evaluate(order->context, values);
}

static ValueRange usage_among(const Scheduler *scheduler, const JobRange *jobs)
{
    if (jobs->user == SEVERAL_USERS)
        return (ValueRange){0, FLT_MAX};
    double usage = term_nodes(scheduler, usage_now(&scheduler->usages, jobs->user));
    return (ValueRange){usage, usage};
}

static double floor_of(const Order *order, Scheduler *scheduler, const JobRange *jobs,
                       const JobSpread *spread)
{
    Time first = scheduler->requests[jobs->oldest].submit;
    Time last = scheduler->requests[spread->newest].submit;
    const ValueRange ranges[JOB_TERMS] = {
        [TERM_NODES] = {term_nodes(scheduler, jobs->narrowest),
                        term_nodes(scheduler, jobs->widest)},
        [TERM_CORES] = {spread->fewest_cores, spread->most_cores},
        [TERM_ESTIMATE] = {term_seconds(jobs->shortest), term_seconds(jobs->longest)},
        [TERM_SUBMIT] = {term_seconds(first), term_seconds(last)},
        [TERM_WAIT] = {term_seconds(scheduler->now - last), term_seconds(scheduler->now - first)},
        [TERM_USAGE] = order->by_user ? usage_among(scheduler, jobs) : (ValueRange){0, 0}};
    return formula_floor(order->context, ranges);
}

Order order_by_formula(const Formula *formula)
{
    bool by_user = formula_uses(formula, TERM_USAGE);
    return (Order){"formula",
                   .by_user = by_user,
                   .score = score,
                   .context = formula,
                   .is_fixed = !by_user && !formula_uses(formula, TERM_WAIT),
                   .floor = floor_of};
}
