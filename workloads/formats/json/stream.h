/* Reads JSON of any size with yajl. A visitor walks its outer levels, and gets the values inside
 * them, the records, one at a time. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_JSON_STREAM_H
#define FRAGSIM_WORKLOADS_FORMATS_JSON_STREAM_H

#include "base/io/input.h"
#include "base/io/json.h"

typedef enum {
    JSON_FAIL = -1,
    JSON_ENTER, /* an object or an array, whose values are visited in their turn */
    JSON_TAKE,
    JSON_SKIP
} JsonChoice;

/* In each call the input's `line` is where the last value began. A key is the last one that was
 * read outside the records. */
typedef struct {
    /* A value begins inside `depth` brackets; `bracket` is its own, or 0 if it has none. */
    JsonChoice (*choose)(void *context, int depth, const char *key, char bracket, Error *error);
    /* Each number is a string, since a double cannot hold every time to the microsecond. The items
     * of the member "steps" are only counted, and each has the limit of 1 MiB to itself. A record
     * that is not JSON is NULL, with the reason in the error; the stream can go on after it. */
    int (*take)(void *context, Span key, const cJSON *record, int64_t steps, Error *error);
    /* The end of what was entered at this depth. */
    int (*leave)(void *context, int depth, Error *error);
} JsonVisitor;

/* Documents that were appended to one file are read one after another. */
int json_stream_read(Input *input, const JsonVisitor *visitor, void *context, Error *error);

#endif
