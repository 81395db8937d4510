#include "workloads/formats/pbs/resources.h"

#include <math.h>
#include <string.h>

#include "base/time/duration.h"
#include "workloads/workload.h"

#define TOO_MANY ((int64_t)CORE_LIMIT + 1)

static void add(int64_t *sum, int64_t more)
{
    *sum = MIN(*sum + more, TOO_MANY);
}

static bool holds(Span text, char c)
{
    return memchr(text.at, c, text.size);
}

bool pbs_parse_count(Span text, int64_t *count)
{
    *count = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (!is_digit(text.at[i]))
            return false;
        *count = MIN(*count * 10 + (text.at[i] - '0'), TOO_MANY);
    }
    return true;
}

static bool parse_number(Span text, int64_t *number)
{
    return text.size && pbs_parse_count(text, number);
}

/* `3`, `0-3`, or `0*4`, where the 0 numbers the job's chunks on that host and is no core. */
static bool count_slots(Span item, int64_t *count)
{
    bool is_chunk = holds(item, '*');
    bool is_range = !is_chunk && holds(item, '-');
    int64_t first;
    int64_t second = 1;
    if (!parse_number(span_take_until(&item, is_chunk ? '*' : '-'), &first) ||
        ((is_chunk || is_range) && !parse_number(item, &second)))
        return false;
    *count = is_range ? second - first + 1 : second;
    return !is_range || second >= first;
}

bool pbs_parse_hosts(Span text, PbsAmounts *amounts)
{
    *amounts = (PbsAmounts){0};
    while (text.size) {
        Span slots = span_take_until(&text, '+');
        span_take_until(&slots, '/');
        while (slots.size) {
            int64_t count;
            if (!count_slots(span_take_until(&slots, ','), &count))
                return false;
            add(&amounts->cores, count);
        }
    }
    return true;
}

int64_t pbs_count_hosts(Span text)
{
    Names hosts = {0};
    bool fits = true;
    if (!holds(text, '+'))
        return text.size > 0;
    while (fits && text.size) {
        Span entry = span_take_until(&text, '+');
        fits = names_add(&hosts, span_take_until(&entry, '/')) != NAME_NONE;
    }
    int64_t count = fits ? (int64_t)hosts.count : -1;
    names_free(&hosts);
    return count;
}

/* Leaves what the chunk does not name as it is. */
static bool parse_chunk(Span chunk, PbsAmounts *each)
{
    while (chunk.size) {
        Span part = span_take_until(&chunk, ':');
        part = span_take_until(&part, '#'); /* as in ppn=8#excl */
        if ((span_take(&part, "ncpus=") || span_take(&part, "ppn=")) &&
            !parse_number(part, &each->cores))
            return false;
        if ((span_take(&part, "ngpus=") || span_take(&part, "gpus=")) &&
            !parse_number(part, &each->gpus))
            return false;
    }
    return true;
}

bool pbs_parse_vnodes(Span text, PbsAmounts *amounts)
{
    *amounts = (PbsAmounts){0};
    while (text.size) {
        Span vnode = span_take_until(&text, '+');
        PbsAmounts each = {0};
        if (!parse_chunk(span_take_until(&vnode, ')'), &each))
            return false;
        add(&amounts->cores, each.cores);
        add(&amounts->gpus, each.gpus);
    }
    return true;
}

bool pbs_parse_request(Span text, PbsAmounts *amounts)
{
    *amounts = (PbsAmounts){0};
    while (text.size) {
        Span chunk = span_take_until(&text, '+');
        Span start = chunk;
        start = span_take_until(&start, ':');
        PbsAmounts each = {.cores = 1};
        if (!parse_number(span_take_until(&start, '#'), &each.nodes))
            each.nodes = 1; /* it starts with a host's name or a resource */
        if (!parse_chunk(chunk, &each))
            return false;
        add(&amounts->nodes, each.nodes);
        add(&amounts->cores, each.nodes * each.cores);
        add(&amounts->gpus, each.nodes * each.gpus);
    }
    return true;
}

/* The count that a chunk gives a resource, or `otherwise`. */
static int64_t count_in_chunk(Span chunk, const char *key, int64_t otherwise)
{
    for (int64_t count; chunk.size;) {
        Span part = span_take_until(&chunk, ':');
        if (span_take(&part, key) && parse_number(part, &count))
            return count;
    }
    return otherwise;
}

Ranks pbs_ranks_asked(Span select)
{
    int64_t ranks = 0;
    int64_t threads = 0;
    while (select.size) {
        Span chunk = span_take_until(&select, '+');
        int64_t own = count_in_chunk(chunk, "ompthreads=", 0);
        if (!own || own > CORES_PER_NODE_LIMIT || (threads && own != threads))
            return (Ranks){0};
        threads = own;
        add(&ranks, count_in_chunk(chunk, "", 1) * count_in_chunk(chunk, "mpiprocs=", 1));
    }
    return (Ranks){(int32_t)MIN(ranks, CORE_LIMIT), (int32_t)threads};
}

double pbs_gibibytes(Span text)
{
    static const char *const prefixes[] = {"k", "m", "g", "t", "p"};
    Span number = {text.at, 0};
    double value;
    int exponent = -30;
    while (number.size < text.size &&
           (is_digit(text.at[number.size]) || text.at[number.size] == '.'))
        number.size++;
    text = span_after(text, number.size);
    for (int i = 0; i < (int)COUNT_OF(prefixes) && exponent == -30; i++)
        if (span_take(&text, prefixes[i]))
            exponent += 10 * (i + 1);
    if (span_take(&text, "w")) /* words of 8 bytes */
        exponent += 3;
    span_take(&text, "b");
    return !text.size && number_parse_real(number, &value) == NUMBER_OK ? ldexp(value, exponent)
                                                                        : 0;
}

NumberStatus pbs_duration_parse(Span text, Time *time)
{
    static const int64_t units[] = {SECOND, 60 * SECOND, 3600 * SECOND, 86400 * SECOND};
    size_t colons = 0;
    for (size_t i = 0; i < text.size; i++)
        colons += text.at[i] == ':';
    if (duration_parse(text, time) == NUMBER_OK)
        return NUMBER_OK;
    if (colons >= COUNT_OF(units))
        return NUMBER_MALFORMED;
    *time = 0;
    for (size_t left = colons + 1; left--;) {
        Time part;
        NumberStatus status =
            number_parse_scaled(span_take_until(&text, ':'), units[left], TIME_LIMIT, &part);
        if (status != NUMBER_OK)
            return status;
        *time += part;
    }
    return *time > TIME_LIMIT ? NUMBER_TOO_LARGE : NUMBER_OK;
}
