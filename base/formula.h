/* Arithmetic on named variables, such as `floor(log2(np)) + 1`: numbers, + - * / ^, parentheses,
 * floor, ceil, abs, log, log2, log10, exp, sqrt, and min and max of two or more. `^` binds tightest
 * and from the right, so -2^2 is -4. */
#ifndef FRAGSIM_BASE_FORMULA_H
#define FRAGSIM_BASE_FORMULA_H

#include "base/error.h"

typedef struct Formula Formula;

/* Errors name no file: the caller knows it. Refuses more than 32 levels of nesting. */
Formula *formula_create(const char *text, const char *const *variables, size_t count, Error *error);
/* Only whether it can be read. The error says at which character it cannot. */
int formula_check(const char *text, const char *const *variables, size_t count, Error *error);
void formula_destroy(Formula *formula);

/* `values` is in the order of the variables. If any step has no finite result (a division by
 * zero, a NAN among the values used), the whole is NAN. It does not allocate. */
double formula_evaluate(const Formula *formula, const double *values);
bool formula_uses(const Formula *formula, size_t variable);

typedef struct {
    double least, most;
} ValueRange;

/* No values within these ranges evaluate to less. It is -INFINITY if some might give NAN. */
double formula_floor(const Formula *formula, const ValueRange *ranges);

#endif
