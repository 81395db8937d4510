/* A rule for widths that the user gives as a formula. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_WIDTH_FORMULA_H
#define FRAGSIM_POLICIES_FRAGMENT_WIDTH_FORMULA_H

#include "policies/fragment/mode.h"

int width_formula_check(const char *text, Error *error);
/* The caller destroys it. */
Formula *width_formula_create(const char *text, Error *error);

/* The choice with the highest score, and the narrowest of equals, for a job that is at N. One that
 * has started chooses only among the widths that it can have at once. A score that is not a number
 * fails the scheduler. `others` is how many other jobs wait. */
size_t width_formula_choose(const Widening *widening, Simulation *simulation, RequestId request,
                            size_t others);
/* The same for one of the jobs that arrive together, from `first` on. */
size_t width_formula_choose_arriving(const Widening *widening, Simulation *simulation,
                                     RequestId first, RequestId request);

#endif
