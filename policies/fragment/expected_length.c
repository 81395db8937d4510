#include "policies/fragment/expected_length.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* Until no more than `spare` nodes are down. Each is down for its share of the time, independently
 * of the others; where too many are, the first of them is back after its share of a repair. */
static double wait_for_repairs(const SiteModel *model, int32_t machine, int32_t spare)
{
    double repair = (double)model->repair_time;
    double down = repair / (repair + (double)model->mtbf);
    double mean = machine * down;
    if (spare > mean + 6 * sqrt(mean) + 6 || !model->repair_time)
        return 0;
    double enough = gsl_cdf_binomial_P((unsigned)spare, down, (unsigned)machine);
    return (1 - enough) / fmax(enough, 1e-6) * repair / (spare + 1);
}

/* With failures at a rate r, a stretch s that must run whole takes (exp(r s) - 1) / r. */
Time expected_length(const Site *site, Checkpoints checkpoints, int32_t nodes, Time work)
{
    const SiteModel *model = &site->model;
    Wide stretched = checkpoints_stretch(checkpoints, work);
    Time length = (Time)MIN(stretched, TIME_LIMIT);
    if (!model->mtbf)
        return length;
    int32_t size = site_node_size(site);
    int32_t machine = (site->machine.nodes - 1) / size + 1;
    nodes = (nodes - 1) / size + 1;
    double rate = nodes / (double)model->mtbf;
    Time whole =
        checkpoints.interval ? MIN(length, checkpoints.interval + checkpoints.cost) : length;
    double risk = rate * (double)whole;
    double running = (double)length * expm1(fmin(risk, 50)) / fmin(risk, 50);
    int32_t spare = machine - nodes;
    double first_wait = wait_for_repairs(model, machine, spare);
    /* After a failure, one more is down. */
    double later_wait = spare ? wait_for_repairs(model, machine - 1, spare - 1)
                              : (double)model->repair_time + first_wait;
    return llround(fmin(running * (1 + rate * later_wait) + first_wait, (double)TIME_LIMIT));
}
