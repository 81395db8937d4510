/* The parameters of an optimisation and their ranges. The mathematics sees each range as 0 to 1. */
#ifndef FRAGSIM_JOBS_OPTIMIZE_SPACE_H
#define FRAGSIM_JOBS_OPTIMIZE_SPACE_H

#include "base/text.h"
#include "jobs/classes/macros.h"

enum { MOST_DIMENSIONS = 20 };

/* As many digits as any double keeps through text and back. */
#define VALUE_FORMAT "%.15g"

typedef struct {
    double at[MOST_DIMENSIONS];
} Point;

typedef struct {
    char name[PARAMETER_NAME_LIMIT + 1];
    double low, high;
    bool is_integer, is_logarithmic;
} Parameter;

/* Start from {0}. */
typedef struct {
    Parameter items[MOST_DIMENSIONS];
    size_t count;
} Space;

/* Adds NAME=LOW:HIGH, which :int and :log may follow. */
int space_add(Space *space, const char *range, Error *error);
/* In the form that space_add takes. */
void parameter_add_range(Text *out, const Parameter *parameter);

/* The values at a place in the unit cube, or at the nearest one in it. They are rounded to about a
 * millionth of their range, so that they are short, and the same after they were stored. */
Point space_values(const Space *space, const Point *place);
Point space_place(const Space *space, const Point *values);

#endif
