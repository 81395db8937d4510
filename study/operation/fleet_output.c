/* A fleet's indicators as JSON, CSV and text. A month without cores is one that no machine has. */
#include "base/align.h"
#include "base/io/csv.h"
#include "base/io/json.h"
#include "study/operation/fleet.h"

/* Period 0 is the whole, and the months follow. */
static bool add_apps_json(cJSON *object, const Operation *operation, size_t period)
{
    if (!operation->apps)
        return true;
    const AppUses *uses = &operation->apps[period];
    cJSON *apps = cJSON_AddArrayToObject(object, "apps");
    bool whole = apps;
    for (size_t i = 0; whole && i < uses->count; i++) {
        cJSON *app = cJSON_CreateObject();
        whole = json_put(apps, NULL,
                         json_if_whole(app, fields_add_json(app, app_use_fields, &uses->items[i])));
    }
    return whole;
}

static cJSON *month_json(const Operation *operation, size_t month)
{
    cJSON *json = cJSON_CreateObject();
    return json_if_whole(
        json, json_put_text(json, "period", operation_month_name(operation, month).text) &&
                  indicators_add_json(json, &operation->months[month]) &&
                  add_apps_json(json, operation, 1 + month));
}

static cJSON *operation_json(const Operation *operation)
{
    cJSON *json = cJSON_CreateObject();
    bool whole = json_put_text(json, "name", operation->name.text) &&
                 indicators_add_json(json, &operation->whole) && add_apps_json(json, operation, 0);
    cJSON *months = operation->month_count ? cJSON_AddArrayToObject(json, "months") : NULL;
    for (size_t i = 0; whole && i < operation->month_count; i++)
        whole = !operation->months[i].cores || json_put(months, NULL, month_json(operation, i));
    return json_if_whole(json, whole);
}

cJSON *fleet_json(const Fleet *fleet)
{
    if (!fleet->is_fleet)
        return operation_json(fleet->machines);
    cJSON *json = operation_json(&fleet->total);
    cJSON *machines = cJSON_AddArrayToObject(json, "machines");
    bool whole = true;
    for (size_t i = 0; whole && i < fleet->count; i++) {
        cJSON *machine = operation_json(&fleet->machines[i]);
        whole =
            json_put(machines, NULL,
                     json_if_whole(machine, json_put_real(machine, "weight", fleet->weights[i])));
    }
    return json_if_whole(json, whole);
}

void fleet_add_csv(Text *out, const Fleet *fleet)
{
    const Operation *own;
    indicators_add_keys(out);
    for (size_t i = 0; (own = fleet_column(fleet, i)); i++) {
        indicators_add_row(out, own->name.text, "all", &own->whole);
        for (size_t month = 0; month < own->month_count; month++)
            if (own->months[month].cores)
                indicators_add_row(out, own->name.text, operation_month_name(own, month).text,
                                   &own->months[month]);
    }
}

void fleet_add_apps_csv(Text *out, const Fleet *fleet)
{
    text_add(out, "name,period,");
    fields_add_keys(out, app_use_fields, "");
    fields_end_row(out);
    for (const Operation *own = fleet->machines; own < fleet->machines + fleet->count; own++)
        for (size_t period = 0; own->apps && period <= own->month_count; period++)
            for (size_t i = 0; i < own->apps[period].count; i++) {
                csv_add_text(out, own->name.text);
                text_format(out, ",%s,",
                            period ? operation_month_name(own, period - 1).text : "all");
                fields_add_cells(out, app_use_fields, &own->apps[period].items[i]);
                fields_end_row(out);
            }
}

void fleet_add_timeline(Text *out, const Fleet *fleet)
{
    static const Field fields[] = {{"start", NULL, FIELD_TIME, offsetof(Indicators, from)},
                                   {"end", NULL, FIELD_TIME, offsetof(Indicators, to)},
                                   FIELD(Indicators, load, FIELD_SHARE, NULL),
                                   FIELD(Indicators, availability, FIELD_SHARE, NULL),
                                   {0}};
    text_add(out, "name,");
    fields_add_keys(out, fields, "");
    fields_end_row(out);
    for (const Operation *own = fleet->machines; own < fleet->machines + fleet->count; own++)
        for (size_t i = 0; i < own->bin_count; i++) {
            csv_add_text(out, own->name.text);
            text_add_char(out, ',');
            fields_add_cells(out, fields, &own->bins[i]);
            fields_end_row(out);
        }
}

static void describe(Text *out, const Operation *machine)
{
    LogClock clock = {.epoch = machine->epoch};
    text_format(out, "%s: %lld core%s in %d node%s, %s\n  from %s to %s\n", machine->name.text,
                (long long)machine->whole.cores, plural(machine->whole.cores), machine->nodes,
                plural(machine->nodes), machine->size_source,
                log_clock_text(clock, machine->whole.from).text,
                log_clock_text(clock, machine->whole.to).text);
    if (!machine->whole.downtime_known)
        text_add(out, "  no downtime is known, since no events were given\n");
}

static void add_months(Text *out, const Operation *own)
{
    static const Field shown[] = {FIELD(Indicators, availability, FIELD_SHARE, "availability"),
                                  FIELD(Indicators, load, FIELD_SHARE, "load"),
                                  FIELD(Indicators, idle, FIELD_SHARE, "idle"),
                                  FIELD(Indicators, failures, FIELD_COUNT, "failures"),
                                  FIELD(Indicators, reliability, FIELD_SHARE, "reliability"),
                                  FIELD(Indicators, mean_job_size, FIELD_SHARE, "mean job size")};
    Text rows = {0};
    text_add(&rows, own->name.text);
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        text_format(&rows, "\t%s", shown[i].label);
    for (size_t month = 0; month < own->month_count; month++)
        for (size_t i = 0; own->months[month].cores && i < COUNT_OF(shown); i++) {
            text_format(&rows, "%s%s\t", i ? "" : "\n",
                        i ? "" : operation_month_name(own, month).text);
            field_add_readable(&rows, &shown[i], &own->months[month]);
        }
    text_add_char(&rows, '\n');
    text_add_char(out, '\n');
    align_columns(out, &rows);
    text_free(&rows);
}

void fleet_add_table(Text *out, const Fleet *fleet)
{
    const Indicators *columns[MOST_MACHINES + 1];
    Text rows = {0};
    size_t count = 0;
    for (const Operation *own; (own = fleet_column(fleet, count)); count++) {
        columns[count] = &own->whole;
        if (own != &fleet->total)
            describe(out, own);
        if (fleet->is_fleet)
            text_format(&rows, "\t%s", own->name.text);
    }
    for (size_t i = 0; fleet->is_fleet && i < fleet->count; i++)
        text_format(&rows, "%s\t%.3f%s", i ? "" : "\nweight", fleet->weights[i],
                    i + 1 < fleet->count ? "" : "\n");
    indicators_add_lines(&rows, columns, count);
    text_add_char(out, '\n');
    align_columns(out, &rows);
    text_free(&rows);
    for (size_t i = 0; i < count; i++)
        if (fleet_column(fleet, i)->month_count)
            add_months(out, fleet_column(fleet, i));
}
