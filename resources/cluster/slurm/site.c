#include "resources/cluster/slurm/site.h"

#include "base/time/time_text.h"
#include "workloads/formats/format.h"
#include "workloads/formats/sacct/values.h"

void slurm_ignore(SlurmSite *site, const char *owner, Span key, Span value)
{
    Text text = {0};
    text_format(&text, "%s%s%s%s%s", owner, *owner ? " " : "", span_excerpt(key).text,
                value.size ? "=" : "", span_excerpt(value).text);
    site->lacks_memory |= text.failed || names_add(&site->ignored, text_span(&text)) == NAME_NONE;
    text_free(&text);
}

bool slurm_list_has(Span list, const char *item)
{
    while (list.size)
        if (span_is(span_take_item(&list), item))
            return true;
    return false;
}

void slurm_ignore_unless(SlurmSite *site, const char *owner, const Printed *record, const char *key,
                         const char *usual)
{
    Span value = record ? span_trim(printed_value(record, key)) : span_of("");
    if (value.size && !slurm_list_has(span_of(usual), span_excerpt(value).text))
        slurm_ignore(site, owner, span_of(key), value);
}

static Span stated(const Printed *record, const char *key)
{
    Span value = record ? span_trim(printed_value(record, key)) : span_of("");
    return span_is(value, "UNLIMITED") ? span_of("") : value;
}

int slurm_read_number(SlurmSite *site, const Printed *record, const char *key, int64_t *number)
{
    Span text = stated(record, key);
    if (!text.size ||
        (number_parse_integer(text, number) == NUMBER_OK && *number >= 0 && *number <= UINT32_MAX))
        return 0;
    fail_field(text, key, "a whole number from 0 to 4,294,967,295", site->error);
    return FAIL_IN_PRINTED(site, record);
}

int slurm_read_time(SlurmSite *site, const Printed *record, const char *key, Time *time)
{
    Span text = stated(record, key);
    if (!text.size ||
        (slurm_read_duration(text, key, MINUTE, time, site->error) == 0 &&
         (*time >= 0 || fail_field(text, key, "a time such as 1-12:30:00", site->error) == 0)))
        return 0;
    return FAIL_IN_PRINTED(site, record);
}
