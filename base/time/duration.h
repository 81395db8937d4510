/* Times as people write them. Each parser refuses more than TIME_LIMIT. */
#ifndef FRAGSIM_BASE_TIME_DURATION_H
#define FRAGSIM_BASE_TIME_DURATION_H

#include "base/error.h"
#include "base/number.h"

/* `90` or `1.5e3` */
NumberStatus seconds_parse(Span text, Time *time);
/* Seconds, `[D-]HH:MM:SS[.fff]`, amounts with units (`90m`, `1h 30min`, `PT1H`), or days and a
 * clock
 * (`0 days 01:00:00`). */
NumberStatus duration_parse(Span text, Time *time);
/* Exactly the eight bytes `HH:MM:SS`, quickly. */
bool clock_parse_plain(const char *text, Time *time);
/* As duration_parse, or a date and time that can be read in only one way, which is UTC unless it
 * names an offset, and counts from 1970. */
NumberStatus instant_parse(Span text, Time *time);

/* The same, and it says whether that was a date with no offset. */
NumberStatus instant_parse_wall(Span text, Time *time, bool *is_wall);
/* Exactly YYYY-MM-DDTHH:MM:SS in this century, of which a log has millions, quickly. Anything odd
 * is left to instant_parse. */
bool date_parse_plain(Span text, Time *time);
/* For a text that instant_parse refuses: says what was expected, or why the date is ambiguous. */
int fail_instant(Span text, const char *name, const char *expected, Error *error);
/* Nothing, `Z`, `UTC`, `+HH`, `+HHMM` or `+HH:MM`; the first three leave `offset` as it is. */
bool offset_parse(Span text, Time *offset);

typedef struct {
    const char *symbol, *name;
    double seconds;
} TimeUnit;

/* The unit in which this many seconds read best. */
const TimeUnit *time_unit_for(double seconds);

#endif
