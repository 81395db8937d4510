#include "base/suggest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST = 48 };

static bool alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

size_t edit_distance(Span typed, const char *name)
{
    size_t rows = MIN(typed.size, LONGEST);
    size_t columns = strnlen(name, LONGEST);
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = MIN(best, cost[i - 1][j - 1] + !alike(typed.at[i - 1], name[j - 1]));
            if (i > 1 && j > 1 && alike(typed.at[i - 1], name[j - 2]) &&
                alike(typed.at[i - 2], name[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

void suggestion_consider(Suggestion *suggestion, const char *name)
{
    Span typed = suggestion->typed;
    /* `cores` means `cores-per-node`, however many letters it lacks. */
    bool begins_it = typed.size >= 3 && strncmp(name, typed.at, typed.size) == 0;
    size_t edits = begins_it ? 1 : edit_distance(typed, name);
    if (!suggestion->nearest || edits < suggestion->edits) {
        suggestion->nearest = name;
        suggestion->edits = edits;
    }
}

int name_lookup(NameAt names, const char *typed, const char *what, Error *error)
{
    Suggestion suggestion = {.typed = span_of(typed)};
    for (size_t i = 0; names(i); i++) {
        if (span_is(suggestion.typed, names(i)))
            return (int)i;
        suggestion_consider(&suggestion, names(i));
    }
    error_write(error, "unknown %s '%s'; ", what, span_excerpt(suggestion.typed).text);
    /* A name that shares no letter with what was typed is no guess at it. */
    if (suggestion.nearest &&
        suggestion.edits < MAX(MIN(suggestion.typed.size, LONGEST), strlen(suggestion.nearest)))
        error_append(error, "did you mean '%s'? The choices are", suggestion.nearest);
    else
        error_append(error, "the choices are");
    for (size_t i = 0; names(i); i++)
        error_append(error, "%s %s", i ? "," : "", names(i));
    return -1;
}
