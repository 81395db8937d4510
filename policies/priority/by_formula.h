/* A queue order that the user gives as a formula. */
#ifndef FRAGSIM_POLICIES_PRIORITY_BY_FORMULA_H
#define FRAGSIM_POLICIES_PRIORITY_BY_FORMULA_H

#include "base/formula.h"
#include "sched/order.h"

int order_formula_check(const char *text, Error *error);
/* The caller destroys it, after the order. */
Formula *order_formula_create(const char *text, Error *error);
Order order_by_formula(const Formula *formula);

#endif
