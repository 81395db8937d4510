#include "monitor/stats/outliers.h"

#include <math.h>

#define FENCE 1.5

/* The values are counted from the tail's own end. */
static CountedValue from_end(SeriesValues values, size_t index, bool is_high)
{
    return series_value(values, is_high ? values.count - 1 - index : index);
}

static Tail tail_of(SeriesValues values, double quartile, double fence, bool is_high)
{
    Tail tail = {.whisker = quartile};
    size_t beyond = 0;
    for (; beyond < values.count; beyond++) {
        CountedValue at = from_end(values, beyond, is_high);
        if (is_high ? at.value <= fence : at.value >= fence) {
            /* An interpolated quartile may lie beyond the last value within the fence. */
            tail.whisker = is_high ? fmax(at.value, quartile) : fmin(at.value, quartile);
            break;
        }
        tail.count += at.count;
    }
    double extreme = from_end(values, 0, is_high).value;
    double last_step = -1;
    for (size_t i = 0; i < beyond && tail.shown_count < OUTLIER_STEPS; i++) {
        double value = from_end(values, i, is_high).value;
        double step = floor(OUTLIER_STEPS * (value - extreme) / (tail.whisker - extreme));
        if (step > last_step)
            tail.shown[tail.shown_count++] = value;
        last_step = step;
    }
    return tail;
}

Outliers outliers_of(SeriesValues values, double q1, double q3)
{
    double reach = FENCE * (q3 - q1);
    return (Outliers){tail_of(values, q1, q1 - reach, false),
                      tail_of(values, q3, q3 + reach, true)};
}
