/* yajl stops for good at a fault, but a broken record may cost only itself. This finds its end. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_JSON_BROKEN_H
#define FRAGSIM_WORKLOADS_FORMATS_JSON_BROKEN_H

#include "base/io/json.h"

/* Start from {0}, at the value's first byte. */
typedef struct {
    int depth;
    bool in_string, is_escaped, has_ended;
} BrokenValue;

Span json_after_blanks(Span text);
/* Passes the blanks and the separator (0 for none) that come before a value. Gives NULL if `rest`
 * is then at one; else, in words, what should stand there. */
const char *json_pass_separator(Span *rest, char separator, bool in_object);
/* How many bytes of this further piece belong to the value. Only brackets and quotes count. */
size_t json_broken_extend(BrokenValue *value, Span piece);
/* The value as a record, if its only faults are of the kinds that leave no doubt: a raw tab in a
 * name, or a number such as 007. The error of a NULL has no file and line. */
cJSON *json_broken_salvage(Span text, Error *error);

#endif
