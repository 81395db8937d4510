#include "jobs/optimize/space.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"

#define LARGEST_BOUND 1e100
#define LARGEST_INTEGER 1e14
#define DIGITS_OF_RANGE 6

static double as_stored(double value)
{
    char text[32];
    snprintf(text, sizeof text, VALUE_FORMAT, value);
    number_parse_real(span_of(text), &value);
    return value + 0.0; /* never -0 */
}

static int read_name(const Space *space, Parameter *parameter, Span name, Error *error)
{
    Macros macros;
    macros_init(&macros);
    snprintf(parameter->name, sizeof parameter->name, "%.*s", (int)name.size, name.at);
    for (size_t i = 0; i < space->count; i++)
        if (strcmp(space->items[i].name, parameter->name) == 0)
            return FAIL(error, "%s has a range already", parameter->name);
    for (size_t i = 0; i < macros.count; i++)
        if (strcmp(macros.items[i].name, parameter->name) == 0)
            return FAIL(error, "%%%s is one of fragsim's own macros, and cannot be varied",
                        parameter->name);
    if (name.size > PARAMETER_NAME_LIMIT ||
        macros_add_parameter(&macros, parameter->name, error) < 0)
        return FAIL(error, "a name is a letter and then letters, digits and _, %d at the most",
                    PARAMETER_NAME_LIMIT);
    return 0;
}

static int read_bound(Span text, double *bound, Error *error)
{
    if (number_parse_real(span_trim(text), bound) != NUMBER_OK || fabs(*bound) > LARGEST_BOUND ||
        (*bound != 0 && fabs(*bound) < 1 / LARGEST_BOUND))
        return FAIL(error, "a bound is '%s'; expected a number such as -2.5 or 1e-3",
                    span_excerpt(text).text);
    *bound = as_stored(*bound);
    return 0;
}

static bool is_whole(double value)
{
    return value == floor(value) && fabs(value) <= LARGEST_INTEGER;
}

static int read_range(Parameter *parameter, Span rest, Error *error)
{
    if (read_bound(span_take_until(&rest, ':'), &parameter->low, error) < 0 ||
        read_bound(span_take_until(&rest, ':'), &parameter->high, error) < 0)
        return -1;
    while (rest.size) {
        Span word = span_trim(span_take_until(&rest, ':'));
        if (!span_is(word, "int") && !span_is(word, "log"))
            return FAIL(error, "only :int and :log may follow the range, not ':%s'",
                        span_excerpt(word).text);
        parameter->is_integer |= span_is(word, "int");
        parameter->is_logarithmic |= span_is(word, "log");
    }
    if (parameter->low >= parameter->high)
        return FAIL(error, "the range is empty; LOW must be below HIGH");
    if (parameter->is_logarithmic && parameter->low <= 0)
        return FAIL(error, "a range with :log must lie above 0");
    if (parameter->is_integer && !(is_whole(parameter->low) && is_whole(parameter->high)))
        return FAIL(error, "a range with :int needs whole numbers as its bounds, up to 1e14");
    return 0;
}

int space_add(Space *space, const char *range, Error *error)
{
    Parameter parameter = {0};
    Span rest = span_of(range);
    Span name = span_trim(span_take_until(&rest, '='));
    if (space->count == MOST_DIMENSIONS)
        return FAIL(error, "there are more than the limit of %d parameters", MOST_DIMENSIONS);
    if (!span_count(rest, ':'))
        return FAIL(error, "expected NAME=LOW:HIGH, such as angle=0:15");
    if (read_name(space, &parameter, name, error) < 0 || read_range(&parameter, rest, error) < 0)
        return -1;
    space->items[space->count++] = parameter;
    return 0;
}

void parameter_add_range(Text *out, const Parameter *parameter)
{
    text_format(out, "%s=" VALUE_FORMAT ":" VALUE_FORMAT "%s%s", parameter->name, parameter->low,
                parameter->high, parameter->is_integer ? ":int" : "",
                parameter->is_logarithmic ? ":log" : "");
}

/* The axis on which a parameter is spread evenly. */
typedef struct {
    double start, length;
} Axis;

/* Half a step beyond each bound gives the bounds the same share as the other integers. */
static Axis axis_of(const Parameter *parameter)
{
    double margin = parameter->is_integer ? 0.5 : 0;
    double low = parameter->low - margin;
    double high = parameter->high + margin;
    return parameter->is_logarithmic ? (Axis){log(low), log(high / low)} : (Axis){low, high - low};
}

static double value_at(const Parameter *parameter, double place)
{
    if (!(place > 0 && place < 1))
        return place >= 1 ? parameter->high : parameter->low;
    Axis axis = axis_of(parameter);
    double along = axis.start + place * axis.length;
    double value = parameter->is_logarithmic ? exp(along) : along;
    double scale = parameter->is_logarithmic ? value * MIN(axis.length, 1) : axis.length;
    double step = parameter->is_integer ? 1 : pow(10, floor(log10(scale)) - DIGITS_OF_RANGE);
    value = as_stored(round(value / step) * step);
    return MIN(MAX(value, parameter->low), parameter->high);
}

Point space_values(const Space *space, const Point *place)
{
    Point values = {0};
    for (size_t i = 0; i < space->count; i++)
        values.at[i] = value_at(&space->items[i], place->at[i]);
    return values;
}

Point space_place(const Space *space, const Point *values)
{
    Point place = {0};
    for (size_t i = 0; i < space->count; i++) {
        Axis axis = axis_of(&space->items[i]);
        double along = space->items[i].is_logarithmic ? log(values->at[i]) : values->at[i];
        place.at[i] = (along - axis.start) / axis.length;
    }
    return place;
}
