#include "workloads/node_list.h"

#include <string.h>

#include "base/number.h"

enum { MOST_NAMES = 1 << 20, MOST_BRACKETS = 8, MOST_DIGITS = 18 };

/* `name` holds what comes before `rest`. False if that is no such list, or too long a one. */
static bool expand(Words *names, const char *name, Span rest, int depth)
{
    bool has_ranges = memchr(rest.at, '[', rest.size);
    Span stem = span_take_until(&rest, '[');
    if (!has_ranges) {
        words_format(names, "%s%.*s", name, (int)stem.size, stem.at);
        return names->count <= MOST_NAMES;
    }
    bool is_sound = depth < MOST_BRACKETS && memchr(rest.at, ']', rest.size);
    for (Span ranges = span_take_until(&rest, ']'); is_sound && ranges.size;) {
        Span to = span_take_item(&ranges);
        Span from = span_take_until(&to, '-');
        int64_t number = 0;
        int64_t last = 0;
        is_sound = from.size <= MOST_DIGITS && to.size <= MOST_DIGITS &&
                   number_parse_integer(from, &number) == NUMBER_OK &&
                   number_parse_integer(to.size ? to : from, &last) == NUMBER_OK &&
                   last - number < MOST_NAMES;
        for (; is_sound && number <= last; number++) {
            Text longer = {0};
            text_format(&longer, "%s%.*s%0*lld", name, (int)stem.size, stem.at, (int)from.size,
                        (long long)number);
            is_sound = !longer.failed && expand(names, text_string(&longer), rest, depth + 1);
            text_free(&longer);
        }
    }
    return is_sound;
}

int node_list_expand(Words *names, Span list, Error *error)
{
    bool is_inside = false;
    for (size_t first = 0, at = 0; at <= list.size; at++) {
        if (at < list.size && (is_inside || list.at[at] != ',')) {
            is_inside = list.at[at] == '[' || (is_inside && list.at[at] != ']');
            continue;
        }
        if (at > first && !expand(names, "", (Span){list.at + first, at - first}, 0))
            return FAIL(
                error, "the list of nodes '%s' cannot be read; expected a form such as c[01-04],m1",
                span_excerpt(list).text);
        first = at + 1;
    }
    return words_check(names, error);
}
