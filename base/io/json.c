#include "base/io/json.h"

#include <math.h>

cJSON *json_from_text(Text *text, bool is_number)
{
    cJSON *value = NULL;
    if (!text->failed)
        value =
            is_number ? cJSON_CreateRaw(text_string(text)) : cJSON_CreateString(text_string(text));
    text_free(text);
    return value;
}

cJSON *json_settle(cJSON *value)
{
    Text text = {0};
    json_add_and_delete(&text, value);
    value = cJSON_Parse(text_string(&text));
    text_free(&text);
    return value;
}

bool json_put(cJSON *parent, const char *key, cJSON *value)
{
    bool added =
        key ? cJSON_AddItemToObject(parent, key, value) : cJSON_AddItemToArray(parent, value);
    return json_if_whole(value, added);
}

cJSON *json_if_whole(cJSON *value, bool whole)
{
    if (whole)
        return value;
    cJSON_Delete(value);
    return NULL;
}

const char *json_text(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    return text ? text : "";
}

double json_number(const cJSON *object, const char *key)
{
    const cJSON *number = cJSON_GetObjectItem(object, key);
    return cJSON_IsNumber(number) ? number->valuedouble : NAN;
}

bool json_put_real(cJSON *parent, const char *key, double value)
{
    return json_put(parent, key, isfinite(value) ? cJSON_CreateNumber(value) : cJSON_CreateNull());
}

bool json_put_text(cJSON *parent, const char *key, const char *text)
{
    Text shown = {0};
    if (!text)
        return json_put(parent, key, cJSON_CreateNull());
    text_add_printable(&shown, span_of(text));
    return json_put(parent, key, json_from_text(&shown, false));
}

static void add_printed(Text *out, char *printed)
{
    if (printed) {
        text_add(out, printed);
        text_add_char(out, '\n');
    }
    out->failed |= !printed;
    cJSON_free(printed);
}

void json_add_line(Text *out, const cJSON *value)
{
    add_printed(out, cJSON_PrintUnformatted(value));
}

void json_add_and_delete(Text *out, cJSON *value)
{
    add_printed(out, cJSON_Print(value));
    cJSON_Delete(value);
}
