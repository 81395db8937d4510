/* Conveniences over cJSON. A NULL value stands for memory that ran out. */
#ifndef FRAGSIM_BASE_IO_JSON_H
#define FRAGSIM_BASE_IO_JSON_H

#include <cjson/cJSON.h>

#include "base/text.h"

/* Frees the text. A number keeps its digits: cJSON's own are doubles, which cannot hold every
 * time to the microsecond. */
cJSON *json_from_text(Text *text, bool is_number);
/* Replaces a value by what reading it back would give, so that it compares with one from a file. */
cJSON *json_settle(cJSON *value);

/* Adds to an object, or with a NULL key to an array. On failure the value is deleted. */
bool json_put(cJSON *parent, const char *key, cJSON *value);
/* Gives the value if it was built whole; else deletes it and gives NULL. */
cJSON *json_if_whole(cJSON *value, bool whole);
/* A member's text; "" if it has none. */
const char *json_text(const cJSON *object, const char *key);

/* A member's number; NAN if it has none. */
double json_number(const cJSON *object, const char *key);
/* Adds a number, or null for one that is not finite. False when memory ran out. */
bool json_put_real(cJSON *parent, const char *key, double value);
/* Adds text with ? for what cannot be shown, or null for NULL. */
bool json_put_text(cJSON *parent, const char *key, const char *text);

#define JSON_EACH(item, parent) \
    for (const cJSON *(item) = cJSON_GetArrayItem(parent, 0); (item); (item) = (item)->next)

/* Prints a value on one line. */
void json_add_line(Text *out, const cJSON *value);
/* Prints a value and a newline, and deletes it. */
void json_add_and_delete(Text *out, cJSON *value);

#endif
