#include "profiles/pair_pool.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/io/json.h"
#include "base/memory.h"
#include "base/nodes.h"
#include "profiles/pair_table.h"

enum { POOL_SIZE_LIMIT = 32 << 20 };

typedef struct {
    PairRows *rows;
    cJSON *loads; /* an array of the parsed ones */
    Names names;  /* of the loads, in the order of `sides` */
    PairSide sides[PAIR_CASE_LIMIT];
    double *times; /* of which a median is being taken */
    size_t time_count, time_capacity;
} Pool;

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static int add_times(Pool *pool, const cJSON *list, Error *error)
{
    if (!cJSON_IsArray(list) || !list->child)
        return FAIL(error, "has no list of times");
    JSON_EACH (time, list) {
        if (!cJSON_IsNumber(time) || !(time->valuedouble >= 1e-6 && time->valuedouble <= 1e11))
            return FAIL(error, "has a time that is not from 0.000001 to 10^11 s");
        if (!ARRAY_RESERVE(pool->times, pool->time_capacity, pool->time_count + 1))
            return FAIL_MEMORY(error);
        pool->times[pool->time_count++] = time->valuedouble;
    }
    return 0;
}

static double take_median(Pool *pool)
{
    double median = gsl_stats_median(pool->times, 1, pool->time_count);
    pool->time_count = 0;
    return median;
}

/* From a second up it is rounded to the millisecond, as a table that is made from the pool is. */
static Time as_time(double seconds)
{
    char digits[32];
    (void)snprintf(digits, sizeof digits, "%.*f", seconds < 1 ? 6 : 3, seconds);
    return llround(strtod(digits, NULL) * SECOND);
}

/* Each experiment has a list. Beside itself, a program has the mean of their medians; beside
 * another, the median of all. */
static int read_shared(Pool *pool, const cJSON *lists, bool beside_itself, Time *time, Error *error)
{
    double sum = 0;
    int count = 0;
    if (!cJSON_IsArray(lists) || !lists->child)
        return FAIL(error, "has no list of times");
    JSON_EACH (list, lists) {
        if (add_times(pool, list, error) < 0)
            return -1;
        if (beside_itself || !list->next) {
            sum += take_median(pool);
            count++;
        }
    }
    *time = as_time(sum / count);
    return 0;
}

static int fail_in_load(const char *name, const char *partner, Error *error)
{
    Error reason = *error;
    return FAIL(error, "the load '%s'%s%s%s %s", span_excerpt(span_of(name)).text,
                *partner ? " beside '" : "", span_excerpt(span_of(partner)).text,
                *partner ? "'" : "", reason.text);
}

/* A name is app.class.ranks; the class or both of the last may be missing. */
static int name_side(Pool *pool, Span name, PairSide *side, Error *error)
{
    char ending[16];
    size_t size = (size_t)snprintf(ending, sizeof ending, ".%d", side->ranks);
    if (name.size > size && span_is(span_after(name, name.size - size), ending))
        name.size -= size;
    Span app = span_take_until(&name, '.');
    return app.size ? pair_rows_name(pool->rows, side, app, name, error)
                    : FAIL(error, "has no program's name in load_name");
}

static int list_load(Pool *pool, const cJSON *load, Error *error)
{
    size_t count = pool->names.count;
    Span name = span_of(json_text(load, "load_name"));
    double ranks = json_number(load, "num_of_processes");
    if (count == PAIR_CASE_LIMIT)
        return FAIL(error, "is past the limit of %d", PAIR_CASE_LIMIT);
    if (!(ranks >= 1 && ranks <= CORE_LIMIT) || ranks != floor(ranks))
        return FAIL(error, "has no num_of_processes from 1 to %d", CORE_LIMIT);
    uint32_t number = names_add(&pool->names, name);
    if (number != count)
        return number == NAME_NONE ? FAIL_MEMORY(error) : FAIL(error, "is there twice");
    pool->sides[count].ranks = (int32_t)ranks;
    return name_side(pool, name, &pool->sides[count], error);
}

static int parse_loads(Pool *pool, const cJSON *given, Error *error)
{
    if (!cJSON_IsArray(given) || !given->child)
        return FAIL(error, "has no loads; expected a pool file of ELiSE, or a table as CSV");
    JSON_EACH (item, given) {
        cJSON *load =
            cJSON_IsString(item) ? cJSON_Parse(item->valuestring) : cJSON_Duplicate(item, true);
        if (!json_put(pool->loads, NULL, load) || !cJSON_IsObject(load))
            return FAIL(error, "load %zu is not an object of JSON", pool->names.count + 1);
        if (list_load(pool, load, error) < 0)
            return fail_in_load(json_text(load, "load_name"), "", error);
    }
    return 0;
}

static int add_pair(Pool *pool, PairRow row, size_t own, const cJSON *lists, Error *error)
{
    uint32_t partner = names_find(&pool->names, span_of(lists->string));
    if (partner == NAME_NONE)
        return FAIL(error, "is timed in one direction only: the pool has no such partner");
    row.partner = pool->sides[partner];
    return read_shared(pool, lists, partner == own, &row.shared, error) < 0
               ? -1
               : pair_rows_add(pool->rows, &row, error);
}

static int add_rows(Pool *pool, const cJSON *load, size_t own, Error *error)
{
    const char *name = json_text(load, "load_name");
    const cJSON *partners = member(load, "coscheduled_timelogs");
    PairRow row = {.own = pool->sides[own], .partner = {"", "", 0}};
    if (add_times(pool, member(load, "compact_timelogs"), error) < 0)
        return fail_in_load(name, "", error);
    row.compact = as_time(take_median(pool));
    if (!cJSON_IsObject(partners) || !partners->child)
        return pair_rows_add(pool->rows, &row, error);
    JSON_EACH (lists, partners)
        if (add_pair(pool, row, own, lists, error) < 0)
            return fail_in_load(name, lists->string, error);
    return 0;
}

static int read_pool(Pool *pool, const cJSON *root, Error *error)
{
    size_t own = 0;
    if (!pool->loads)
        return FAIL_MEMORY(error);
    if (parse_loads(pool, member(root, "loads"), error) < 0)
        return -1;
    JSON_EACH (load, pool->loads)
        if (add_rows(pool, load, own++, error) < 0)
            return -1;
    return 0;
}

/* Not by lines: a pool is one line, of any length. */
static int read_text(Input *input, Text *text, Error *error)
{
    int got;
    while ((got = input_fill(input, error)) > 0) {
        text_add_span(text, input->block);
        input->block.size = 0;
        if (text->size > POOL_SIZE_LIMIT)
            return FAIL_AT(error, input->name, 0, "the file is larger than the limit of %d MiB",
                           POOL_SIZE_LIMIT >> 20);
    }
    return got < 0 ? -1 : text_check(text, error);
}

static cJSON *parse_file(Input *input, Error *error)
{
    Text text = {0};
    cJSON *root = NULL;
    if (read_text(input, &text, error) == 0) {
        const char *start = text_string(&text);
        const char *end = start;
        if (!(root = cJSON_ParseWithOpts(start, &end, true)))
            (void)FAIL_AT(error, input->name,
                          1 + span_count((Span){start, (size_t)(end - start)}, '\n'),
                          "the JSON is broken or cut short at byte %zu", (size_t)(end - start) + 1);
    }
    text_free(&text);
    return root;
}

int pair_rows_read_pool(PairRows *rows, Input *input, Error *error)
{
    cJSON *root = parse_file(input, error);
    if (!root)
        return -1;
    Pool pool = {.rows = rows, .loads = cJSON_CreateArray()};
    int status = read_pool(&pool, root, error) < 0 ? FAIL_HERE(error, input->name, 0) : 0;
    cJSON_Delete(root);
    cJSON_Delete(pool.loads);
    names_free(&pool.names);
    free(pool.times);
    return status;
}
