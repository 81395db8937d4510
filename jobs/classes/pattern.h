/* The regular expressions of a class: POSIX extended ones, with \d, \s and \w. */
#ifndef FRAGSIM_JOBS_CLASSES_PATTERN_H
#define FRAGSIM_JOBS_CLASSES_PATTERN_H

#include <regex.h>

#include "base/text.h"

enum { PATTERN_GROUPS = 3, PATTERN_LINE_LIMIT = 4096 };

/* Call regfree unless it fails. It refuses what would take the C library very long. */
int pattern_compile(regex_t *pattern, const char *text, Error *error);
/* Looks at the line's first PATTERN_LINE_LIMIT bytes. groups[0] is the whole match; a group that
 * took no part is empty. */
bool pattern_match(const regex_t *pattern, Span line, Span groups[PATTERN_GROUPS]);
/* The first group, or the whole match if the pattern has none. */
static inline Span pattern_value(const regex_t *pattern, const Span groups[PATTERN_GROUPS])
{
    return groups[pattern->re_nsub > 0];
}

#endif
