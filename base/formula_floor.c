/* Interval arithmetic on a formula's steps. Rounding keeps the order of exact operations, so what
 * holds on paper holds for the values that formula_evaluate gives. */
#include <float.h>
#include <math.h>

#include "base/formula.h"
#include "base/formula_steps.h"

#define UNKNOWN ((ValueRange){NAN, NAN})
#define LIBRARY_ERROR 1e-14 /* relative; some tens of units in the last place */

static bool is_point(ValueRange range)
{
    return range.least == range.most;
}

static bool holds_zero(ValueRange range)
{
    return range.least <= 0 && range.most >= 0;
}

static ValueRange including(ValueRange range, double value)
{
    if (isnan(value) || isnan(range.least))
        return UNKNOWN;
    return (ValueRange){MIN(range.least, value), MAX(range.most, value)};
}

static ValueRange loosened(ValueRange range)
{
    return (ValueRange){range.least - fabs(range.least) * LIBRARY_ERROR - DBL_MIN,
                        range.most + fabs(range.most) * LIBRARY_ERROR + DBL_MIN};
}

static ValueRange apply_unary(const Step *step, ValueRange of)
{
    double first = step->unary(of.least);
    if (is_point(of))
        return (ValueRange){first, first};
    ValueRange ends = including((ValueRange){first, first}, step->unary(of.most));
    if (step->shape == SHAPE_MAGNITUDE && holds_zero(of))
        return including(ends, 0);
    return step->shape == SHAPE_INEXACT ? loosened(ends) : ends;
}

static ValueRange at_corners(const Step *step, ValueRange left, ValueRange right)
{
    double first = step->binary(left.least, right.least);
    ValueRange corners = {first, first};
    if (!is_point(left))
        corners = including(corners, step->binary(left.most, right.least));
    if (!is_point(right))
        corners = including(corners, step->binary(left.least, right.most));
    if (!is_point(left) && !is_point(right))
        corners = including(corners, step->binary(left.most, right.most));
    return corners;
}

static ValueRange apply_binary(const Step *step, ValueRange left, ValueRange right)
{
    ValueRange corners = at_corners(step, left, right);
    if (step->shape == SHAPE_QUOTIENT && holds_zero(right))
        return UNKNOWN;
    if (step->shape != SHAPE_POWER || (is_point(left) && is_point(right)))
        return corners;
    if (left.least < 0 && !is_point(right))
        return UNKNOWN;
    return loosened(left.least < 0 && left.most > 0 ? including(corners, pow(0, right.least))
                                                    : corners);
}

double formula_floor(const Formula *formula, const ValueRange *ranges)
{
    ValueRange stack[STACK_SIZE + 1]; /* not cleared, for that would take most of the time */
    size_t top = 0;
    stack[0] = UNKNOWN;
    for (const Step *step = formula->steps; step < formula->steps + formula->count; step++) {
        if (step->binary && top > 1) {
            top--;
            stack[top] = apply_binary(step, stack[top], stack[top + 1]);
        } else if (step->unary) {
            stack[top] = apply_unary(step, stack[top]);
        } else {
            stack[++top] = step->is_variable ? ranges[step->variable]
                                             : (ValueRange){step->number, step->number};
        }
        if (!isfinite(stack[top].least) || !isfinite(stack[top].most))
            return -INFINITY;
    }
    return stack[top].least;
}
