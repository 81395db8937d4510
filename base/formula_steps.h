/* How a Formula is laid out, for its own files. */
#ifndef FRAGSIM_BASE_FORMULA_STEPS_H
#define FRAGSIM_BASE_FORMULA_STEPS_H

#include <stdbool.h>
#include <stddef.h>

/* At each level a sum, a product and a function's earlier argument may wait on the stack. */
enum { DEPTH_LIMIT = 32, STACK_SIZE = 3 * (DEPTH_LIMIT + 1) };

/* Where a function has its extremes over ranges of its arguments. */
typedef enum {
    SHAPE_MONOTONE,  /* in each argument while the other is held, so at the ranges' ends */
    SHAPE_INEXACT,   /* the same on paper, but the C library may be off in the last digits */
    SHAPE_MAGNITUDE, /* at the ends, or at 0 */
    SHAPE_QUOTIENT,  /* at the ends, unless the divisor can be 0 */
    SHAPE_POWER      /* inexact; a negative base needs one whole exponent */
} Shape;

/* One step in postfix order. Without a function it pushes its variable or its number. */
typedef struct {
    double (*unary)(double);
    double (*binary)(double, double);
    Shape shape;
    bool is_variable;
    size_t variable;
    double number;
} Step;

struct Formula {
    Step *steps;
    size_t count, capacity;
};

#endif
