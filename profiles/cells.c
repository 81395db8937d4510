#include "profiles/cells.h"

#include "base/number.h"
#include "base/time/duration.h"

int cell_read_count(CsvNumbers *numbers, size_t position, const char *column, int32_t limit,
                    int32_t *count, Error *error)
{
    Span text = csv_number(numbers, position, column);
    int64_t value;
    if (number_parse_integer(text, &value) != NUMBER_OK || value < 1 || value > limit)
        return FAIL(error, "%s is '%s'; expected a whole number from 1 to %d", column,
                    span_excerpt(csv_cell(numbers->reader, position)).text, limit);
    *count = (int32_t)value;
    return 0;
}

int cell_read_time(CsvNumbers *numbers, size_t position, const char *column, Time *time,
                   Error *error)
{
    Span text = csv_number(numbers, position, column);
    if (csv_refuse_short_clock(text, column, error) < 0)
        return -1;
    if (duration_parse(text, time) != NUMBER_OK || *time <= 0)
        return fail_field(text, column, "a time from 0.000001 to 10^11 s", error);
    return 0;
}
