/* F1 to F4, which Carastan-Santos and de Camargo (SC17) fitted to simulations: a job's size, plus a
 * weight times the logarithm of its submit time. A time below 1 s counts as 1 s there. */
#include "sched/job_terms.h"

typedef struct {
    double (*size)(double estimate, double cores);
    double weight;
} Learned;

static double score(const Order *order, Scheduler *scheduler, RequestId request)
{
    const Learned *learned = order->context;
    double job[JOB_TERMS];
    job_terms(scheduler, request, false, job);
    return learned->size(job[TERM_ESTIMATE], job[TERM_CORES]) +
           learned->weight * log10(fmax(job[TERM_SUBMIT], 1));
}

static double size_1(double estimate, double cores)
{
    return log10(fmax(estimate, 1)) * cores;
}

static double size_2(double estimate, double cores)
{
    return sqrt(estimate) * cores;
}

static double size_3(double estimate, double cores)
{
    return estimate * cores;
}

static double size_4(double estimate, double cores)
{
    return estimate * sqrt(cores);
}

static const Learned LEARNED[] = {
    {size_1, 870}, {size_2, 2.56e4}, {size_3, 6.86e6}, {size_4, 5.30e5}};

const Order order_f1 = {"f1", .score = score, .context = &LEARNED[0], .is_fixed = true};
const Order order_f2 = {"f2", .score = score, .context = &LEARNED[1], .is_fixed = true};
const Order order_f3 = {"f3", .score = score, .context = &LEARNED[2], .is_fixed = true};
const Order order_f4 = {"f4", .score = score, .context = &LEARNED[3], .is_fixed = true};
