#include "workloads/models/daily_cycle.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* The distribution was fitted to a day that starts at its quietest, five in the morning, with
 * slots counted from 1. */
enum { FIRST_FITTED_SLOT = 11, SLOT_SECONDS = DAY_SECONDS / DAY_SLOTS };

DailyCycle daily_cycle_of(double shape, double scale)
{
    DailyCycle cycle = {{0}};
    double total = 0;
    for (int i = FIRST_FITTED_SLOT; i < FIRST_FITTED_SLOT + DAY_SLOTS; i++)
        total += cycle.weights[(i - 1) % DAY_SLOTS] =
            gsl_cdf_gamma_P(i + 0.5, shape, scale) - gsl_cdf_gamma_P(i - 0.5, shape, scale);
    for (int slot = 0; slot < DAY_SLOTS; slot++)
        cycle.weights[slot] *= DAY_SLOTS / total;
    return cycle;
}

double daily_cycle_clock(const DailyCycle *cycle, double virtual_time)
{
    double midnight = floor(virtual_time / DAY_SECONDS) * DAY_SECONDS;
    double left = (virtual_time - midnight) / SLOT_SECONDS;
    int slot = 0;
    for (; slot < DAY_SLOTS - 1 && left >= cycle->weights[slot]; slot++)
        left -= cycle->weights[slot];
    return midnight + (slot + left / cycle->weights[slot]) * SLOT_SECONDS;
}
