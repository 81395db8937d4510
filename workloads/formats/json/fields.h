/* The members of a record from json_stream_read, whose numbers are strings. Errors name the member
 * and leave file and line to the caller. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_JSON_FIELDS_H
#define FRAGSIM_WORKLOADS_FORMATS_JSON_FIELDS_H

#include "base/io/json.h"

/* NULL if it is missing or null, or if there is no such object. */
const cJSON *json_member(const cJSON *object, const char *key);
/* A text or a number's digits; for other values, a sign of their kind. Empty for NULL. */
Span json_span(const cJSON *value);
/* A member's text or digits; empty if it has neither. */
Span json_word(const cJSON *object, const char *key);
/* 0 for NULL. */
int json_seconds(const cJSON *value, const char *name, Time *time, Error *error);

#endif
