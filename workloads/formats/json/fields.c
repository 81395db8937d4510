#include "workloads/formats/json/fields.h"

#include "base/time/duration.h"
#include "workloads/formats/format.h"

const cJSON *json_member(const cJSON *object, const char *key)
{
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNull(value) ? NULL : value;
}

Span json_span(const cJSON *value)
{
    if (!value || cJSON_IsString(value))
        return span_of(value ? value->valuestring : "");
    if (cJSON_IsBool(value))
        return span_of(cJSON_IsTrue(value) ? "true" : "false");
    if (cJSON_IsNull(value))
        return span_of("null");
    return span_of(cJSON_IsArray(value) ? "[...]" : "{...}");
}

Span json_word(const cJSON *object, const char *key)
{
    const cJSON *value = json_member(object, key);
    return json_span(cJSON_IsString(value) ? value : NULL);
}

int json_seconds(const cJSON *value, const char *name, Time *time, Error *error)
{
    static const TimeSyntax seconds = {instant_parse, "a number of seconds"};
    *time = 0;
    return value ? read_time_field(json_span(value), name, &seconds, time, error) : 0;
}
