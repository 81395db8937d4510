#include "base/field.h"

#include <math.h>

#include "base/io/csv.h"

static const void *member(const Field *field, const void *record)
{
    return (const char *)record + field->offset;
}

static int64_t integer_of(const Field *field, const void *record)
{
    return *(const int64_t *)member(field, record);
}

static double real_of(const Field *field, const void *record)
{
    return *(const double *)member(field, record);
}

static const char *text_of(const Field *field, const void *record)
{
    return *(const char *const *)member(field, record);
}

static bool is_real(const Field *field)
{
    return field->kind == FIELD_REAL || field->kind == FIELD_SHARE;
}

static bool is_unknown(const Field *field, const void *record)
{
    if (field->kind == FIELD_TEXT)
        return !text_of(field, record);
    return is_real(field) ? !isfinite(real_of(field, record))
                          : integer_of(field, record) == TIME_NONE;
}

bool field_is_blank(const Field *field, const void *record)
{
    if (is_unknown(field, record))
        return true;
    return is_real(field) ? real_of(field, record) == 0
                          : field->kind != FIELD_TEXT && integer_of(field, record) == 0;
}

static void add_exact(Text *out, const Field *field, const void *record)
{
    if (field->kind == FIELD_COUNT)
        text_add_integer(out, integer_of(field, record));
    else if (field->kind == FIELD_TIME)
        text_add_time(out, integer_of(field, record));
    else if (field->kind == FIELD_TEXT)
        csv_add_text(out, text_of(field, record));
    else
        text_add_real(out, real_of(field, record));
}

void fields_add_keys(Text *out, const Field *fields, const char *prefix)
{
    for (; fields->key; fields++)
        text_format(out, "%s%s,", prefix, fields->key);
}

void fields_add_cells(Text *out, const Field *fields, const void *record)
{
    for (; fields->key; fields++) {
        if (!is_unknown(fields, record))
            add_exact(out, fields, record);
        text_add_char(out, ',');
    }
}

void fields_end_row(Text *out)
{
    if (out->size && !out->failed)
        out->data[out->size - 1] = '\n';
}

static bool add_json(cJSON *object, const Field *field, const void *record)
{
    if (is_unknown(field, record))
        return cJSON_AddNullToObject(object, field->key);
    Text value = {0};
    if (field->kind == FIELD_TEXT)
        text_add_printable(&value, span_of(text_of(field, record)));
    else
        add_exact(&value, field, record);
    return json_put(object, field->key, json_from_text(&value, field->kind != FIELD_TEXT));
}

bool fields_add_json(cJSON *object, const Field *fields, const void *record)
{
    for (; fields->key; fields++)
        if (!add_json(object, fields, record))
            return false;
    return true;
}

void field_add_readable(Text *out, const Field *field, const void *record)
{
    if (is_unknown(field, record))
        text_add(out, "-");
    else if (field->kind == FIELD_COUNT)
        text_add_grouped(out, integer_of(field, record));
    else if (field->kind == FIELD_TIME)
        text_format(out, "%.2f s", (double)integer_of(field, record) / SECOND);
    else if (field->kind == FIELD_REAL)
        text_format(out, "%.3f", real_of(field, record));
    else if (field->kind == FIELD_SHARE)
        text_format(out, "%.2f %%", 100 * real_of(field, record));
    else
        text_add(out, span_excerpt(span_of(text_of(field, record))).text);
}
