#include "workloads/formats/sacct/values.h"

#include <math.h>
#include <string.h>

#include "base/time/duration.h"
#include "workloads/formats/format.h"

static inline bool take_number(Span *text, int64_t *value)
{
    size_t size = 0;
    int64_t sum = 0;
    for (; size < MIN(text->size, 10) && is_digit(text->at[size]); size++)
        sum = sum * 10 + (text->at[size] - '0');
    *value = sum;
    *text = span_after(*text, size);
    return size;
}

static bool parse_clock(Span text, Time *time)
{
    static const int64_t units[] = {3600, 60, 1};
    int64_t days = 0;
    int64_t parts[COUNT_OF(units)] = {0};
    size_t count = 0;
    Time fraction = 0;
    bool has_days = memchr(text.at, '-', text.size);
    if (has_days && !(take_number(&text, &days) && span_take(&text, "-")))
        return false;
    do
        if (count == COUNT_OF(units) || !take_number(&text, &parts[count]) ||
            (count && parts[count] > 59))
            return false;
    while (++count && span_take(&text, ":"));
    if (text.size && (*text.at != '.' || seconds_parse(text, &fraction) != NUMBER_OK))
        return false;
    int64_t seconds = days * 86400;
    for (size_t i = 0; i < count; i++)
        seconds += parts[i] * units[has_days ? i : i + COUNT_OF(units) - count];
    *time = MIN(seconds, 2 * TIME_LIMIT / SECOND) * SECOND + fraction;
    return has_days || count > 1;
}

int slurm_read_duration(Span text, const char *name, Time unit, Time *time, Error *error)
{
    if (text.size == 8 && clock_parse_plain(text.at, time))
        return 0;
    text = span_trim(text);
    if (!parse_clock(text, time)) {
        *time = 0;
        if (!text.size || span_is(text, "UNLIMITED") || span_is(text, "INVALID") ||
            span_take(&(Span){text.at, text.size}, "Partition"))
            return 0;
        NumberStatus status = number_parse_scaled(text, unit, TIME_LIMIT, time);
        if (status == NUMBER_MALFORMED)
            status = duration_parse(text, time);
        if (status == NUMBER_MALFORMED)
            return fail_field(text, name,
                              text.at[text.size - 1] == '+'
                                  ? "the whole value, which sacct cut; use --parsable2"
                                  : "a time such as 1-12:30:00",
                              error);
        *time = status == NUMBER_OK ? *time : TIME_NEVER;
    }
    return *time > TIME_LIMIT ? fail_field(text, name, "a time within the limit of 10^11 s", error)
                              : 0;
}

/* K, M, G, T and P count in powers of 1,024. */
static bool parse_scaled(Span text, double unit, double *value)
{
    static const char prefixes[] = "KMGTP";
    const char *prefix =
        text.size && text.at[text.size - 1] ? strchr(prefixes, text.at[text.size - 1]) : NULL;
    text.size -= prefix != NULL;
    if (number_parse_real(text, value) != NUMBER_OK || *value < 0)
        return false;
    *value = prefix ? ldexp(*value, 10 * (int)(prefix - prefixes + 1)) : *value * unit;
    return true;
}

int slurm_read_count(Span text, const char *name, int32_t *count, Error *error)
{
    Span rest = text;
    int64_t whole;
    double value = 0;
    take_number(&rest, &whole);
    if (!rest.size && whole <= CORE_LIMIT) {
        *count = (int32_t)whole;
        return 0;
    }
    if (span_trim(text).size && !parse_scaled(span_trim(text), 1, &value))
        return fail_field(text, name, "a count", error);
    if (value > CORE_LIMIT)
        return fail_field(text, name, "a count within the limit of 2,147,483,647", error);
    *count = (int32_t)(value + 0.5);
    return 0;
}

int slurm_read_tres(Span text, const char *name, int32_t *cores, JobSizes *sizes, Error *error)
{
    int32_t typed_gpus = 0;
    if (text.size && text.at[text.size - 1] == '+')
        return *cores ? 0
                      : fail_field(text, name, "the whole value, which sacct cut; use --parsable2",
                                   error);
    while (text.size) {
        Span value = span_take_item(&text);
        Span key = span_take_until(&value, '=');
        int32_t count = 0;
        int32_t *target = span_is(key, "cpu") ? cores : &count;
        target = span_is(key, "node") ? &sizes->nodes : target;
        target = span_is(key, "gres/gpu") ? &sizes->gpus : target;
        bool is_typed_gpu = span_take(&key, "gres/gpu:");
        if ((target != &count || is_typed_gpu) && !*target &&
            slurm_read_count(value, name, target, error) < 0)
            return -1;
        if (is_typed_gpu)
            typed_gpus = (int32_t)MIN((int64_t)typed_gpus + count, CORE_LIMIT);
        if (span_is(key, "mem") && sizes->memory_gib == 0 &&
            parse_scaled(value, 1 << 20, &sizes->memory_gib))
            sizes->memory_gib /= 1 << 30;
    }
    sizes->gpus = sizes->gpus ? sizes->gpus : typed_gpus;
    return 0;
}

double slurm_asked_gibibytes(Span text, int32_t cores, int32_t nodes)
{
    double bytes;
    text = span_trim(text);
    char per = (char)(text.size ? text.at[text.size - 1] : 0);
    text.size -= per == 'c' || per == 'n';
    if (!parse_scaled(text, 1 << 20, &bytes))
        return 0;
    return bytes / (1 << 30) * (per == 'c' ? cores : MAX(per == 'n' ? nodes : 1, 1));
}

int32_t slurm_count_gpus(Span text, int32_t times)
{
    int64_t sum = 0;
    while (text.size) {
        Span item = span_take_item(&text);
        int64_t count = 1;
        span_take(&item, "PER_NODE:");
        if (!span_take(&item, "gres/"))
            span_take(&item, "gres:");
        item = span_take_until(&item, '(');
        Span name = span_take_until(&item, ':');
        const char *colon = memrchr(item.at, ':', item.size);
        Span last = colon ? span_after(item, (size_t)(colon + 1 - item.at)) : item;
        /* Some versions print the number that stands for `gpu` inside Slurm. */
        if (span_is(name, "gpu") || span_is(name, "7696487"))
            sum += number_parse_integer(last, &count) == NUMBER_OK ? MIN(MAX(count, 0), CORE_LIMIT)
                                                                   : 1;
    }
    return (int32_t)MIN(MIN(sum, CORE_LIMIT) * MAX(times, 1), CORE_LIMIT);
}
