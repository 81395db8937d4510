/* A result's fields are declared once, in a table that gives its text, JSON and CSV forms. */
#ifndef FRAGSIM_BASE_FIELD_H
#define FRAGSIM_BASE_FIELD_H

#include "base/io/json.h"

typedef enum {
    FIELD_COUNT, /* int64_t */
    FIELD_TIME,  /* Time; TIME_NONE if unknown */
    FIELD_REAL,  /* double; NAN if unknown */
    FIELD_SHARE, /* the same, but people see a percentage */
    FIELD_TEXT   /* const char *; NULL if unknown */
} FieldKind;

typedef struct {
    const char *key;   /* in JSON and CSV; NULL ends a table */
    const char *label; /* for people; leading blanks indent it under the one before */
    FieldKind kind;
    size_t offset; /* in the record */
} Field;

/* A field whose key is its member's name. */
#define FIELD(type, member, kind, label) \
    { \
#member, label, kind, offsetof(type, member) \
    }

/* Each CSV cell is followed by a comma; fields_end_row turns the last into a newline. */
void fields_add_keys(Text *out, const Field *fields, const char *prefix);
void fields_add_cells(Text *out, const Field *fields, const void *record);
void fields_end_row(Text *out);

/* False when memory ran out, or `object` is NULL. */
bool fields_add_json(cJSON *object, const Field *fields, const void *record);

/* The value for people, rounded and with its unit; "-" if unknown. */
void field_add_readable(Text *out, const Field *field, const void *record);
/* True if the value is zero or unknown. */
bool field_is_blank(const Field *field, const void *record);

#endif
