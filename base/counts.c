#include "base/counts.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"

enum { MOST_COUNTS = 1 << 16, LARGEST = 16000000 };

static bool parse_range(Span item, int32_t least, int64_t *first, int64_t *last)
{
    bool is_range = memchr(item.at, '-', item.size);
    Span from = span_trim(span_take_until(&item, '-'));
    return number_parse_integer(from, first) == NUMBER_OK &&
           number_parse_integer(is_range ? span_trim(item) : from, last) == NUMBER_OK &&
           least <= *first && *first <= *last && *last <= LARGEST;
}

int counts_parse(Counts *counts, const char *text, int32_t least, const char *what, Error *error)
{
    for (const char *at = text; *at;) {
        Span item = {at, strcspn(at, ",+")};
        int64_t first;
        int64_t last;
        at += item.size + (at[item.size] != '\0');
        if (!parse_range(item, least, &first, &last))
            return FAIL(error, "%s has '%s'; expected whole numbers from %d to %d, such as 1,2,4-6",
                        what, span_excerpt(item).text, least, LARGEST);
        if (counts->count + (size_t)(last - first) >= MOST_COUNTS)
            return FAIL(error, "%s has more than the limit of %d numbers", what, MOST_COUNTS);
        if (!ARRAY_RESERVE(counts->items, counts->capacity,
                           counts->count + (size_t)(last - first) + 1))
            return FAIL_MEMORY(error);
        while (first <= last)
            counts->items[counts->count++] = (int32_t)first++;
    }
    return 0;
}

static int by_value(const void *a, const void *b)
{
    return COMPARE(*(const int32_t *)a, *(const int32_t *)b);
}

int counts_parse_set(Counts *counts, const StringList *texts, const char *preset, int32_t least,
                     const char *what, Error *error)
{
    for (size_t i = 0; i < MAX(texts->count, 1); i++)
        if (counts_parse(counts, texts->count ? texts->items[i] : preset, least, what, error) < 0)
            return -1;
    size_t kept = 0;
    qsort(counts->items, counts->count, sizeof *counts->items, by_value);
    for (size_t i = 0; i < counts->count; i++)
        if (!kept || counts->items[i] != counts->items[kept - 1])
            counts->items[kept++] = counts->items[i];
    counts->count = kept;
    return 0;
}
