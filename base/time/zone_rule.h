/* The yearly rule that ends a zone file, in the syntax of POSIX's TZ with the extensions of
 * RFC 8536: "CET-1CEST,M3.5.0,M10.5.0/3". All is in seconds, and offsets are east of UTC. */
#ifndef FRAGSIM_BASE_TIME_ZONE_RULE_H
#define FRAGSIM_BASE_TIME_ZONE_RULE_H

#include "base/span.h"

typedef struct {
    char kind; /* M: a weekday of a month; J: a day from 1, never 29 February; 0: a day from 0 */
    int64_t month, week, day;
    int64_t time;   /* of that day, by the clock before the change */
    int64_t offset; /* after it */
} ZoneChange;

typedef struct {
    ZoneChange changes[2]; /* to summer time, and back */
} ZoneRule;

/* False unless it is a rule with summer time. */
bool zone_rule_parse(Span text, ZoneRule *rule);
/* The instant of one of the two changes in a year. */
int64_t zone_rule_instant(const ZoneRule *rule, size_t change, int year);

#endif
