/* The indicators as JSON, CSV and text. */
#include <math.h>

#include "analysis/indicators.h"
#include "base/io/csv.h"
#include "base/io/json.h"

#define INDICATOR(member, kind, label) FIELD(Indicators, member, kind, label)
#define DOWN(key, kind, label) \
    { \
        key, label, FIELD_SHARE, offsetof(Indicators, down[kind]) \
    }
#define BIN(number, label) \
    { \
        "size_spectrum_" #number, label, FIELD_SHARE, \
            offsetof(Indicators, size_spectrum[(number)-1]) \
    }

static const Field indicator_fields[] = {
    INDICATOR(from, FIELD_TIME, NULL),
    INDICATOR(to, FIELD_TIME, NULL),
    INDICATOR(cores, FIELD_COUNT, NULL),
    INDICATOR(availability, FIELD_SHARE, "availability"),
    DOWN("life_support", EVENT_LIFE_SUPPORT, "  lost to power and cooling"),
    DOWN("closed", EVENT_CLOSED, "  closed"),
    DOWN("maintenance", EVENT_MAINTENANCE, "  in maintenance"),
    DOWN("repair", EVENT_REPAIR, "  under repair"),
    INDICATOR(load, FIELD_SHARE, "load"),
    INDICATOR(compute_load, FIELD_SHARE, "  computing"),
    INDICATOR(overhead_load, FIELD_SHARE, "  in MPI and I/O"),
    INDICATOR(overhead_coverage, FIELD_SHARE, "    measured on, of the load"),
    INDICATOR(idle, FIELD_SHARE, "idle"),
    INDICATOR(peak_tflops, FIELD_REAL, "peak (Tflop/s)"),
    INDICATOR(tflops_load, FIELD_REAL, "  times the load"),
    INDICATOR(hybrid_load, FIELD_SHARE, "hybrid load"),
    INDICATOR(failures, FIELD_COUNT, "failures"),
    INDICATOR(reliability, FIELD_SHARE, "reliability"),
    INDICATOR(unproductive_loss, FIELD_SHARE, "  work lost, by the formula"),
    INDICATOR(lost_work, FIELD_SHARE, "  work really lost"),
    INDICATOR(checkpoint_time, FIELD_SHARE, "  spent on checkpoints"),
    INDICATOR(mean_job_size, FIELD_SHARE, "mean job size"),
    {0},
};

enum { TENSOR_PEAK, CORE_HOURS, USEFUL_HOURS };

/* In a table these come last, so that the columns before them keep their places. */
static const Field total_fields[] = {
    [TENSOR_PEAK] = INDICATOR(tensor_peak_tflops, FIELD_REAL, "peak with tensor cores (Tflop/s)"),
    [CORE_HOURS] = INDICATOR(core_hours, FIELD_REAL, "core hours"),
    [USEFUL_HOURS] = INDICATOR(useful_core_hours, FIELD_REAL, "useful core hours"),
    {0},
};

static const Field spectrum_fields[] = {
    BIN(1, "  load from jobs up to 1/128"),
    BIN(2, "    up to 1/64"),
    BIN(3, "    up to 1/32"),
    BIN(4, "    up to 1/16"),
    BIN(5, "    up to 1/8"),
    BIN(6, "    up to 1/4"),
    BIN(7, "    up to 1/2"),
    BIN(8, "    up to 3/4"),
    BIN(9, "    up to the whole machine"),
    {0},
};

bool indicators_add_json(cJSON *object, const Indicators *indicators)
{
    bool whole = fields_add_json(object, indicator_fields, indicators) &&
                 fields_add_json(object, total_fields, indicators);
    cJSON *spectrum = cJSON_AddArrayToObject(object, "size_spectrum");
    for (size_t i = 0; whole && i < SPECTRUM_BINS; i++)
        whole = json_put_real(spectrum, NULL, indicators->size_spectrum[i]);
    return whole && cJSON_AddBoolToObject(object, "downtime_known", indicators->downtime_known);
}

void indicators_add_keys(Text *out)
{
    text_add(out, "name,period,");
    fields_add_keys(out, indicator_fields, "");
    fields_add_keys(out, spectrum_fields, "");
    text_add(out, "downtime_known,");
    fields_add_keys(out, total_fields, "");
    fields_end_row(out);
}

void indicators_add_row(Text *out, const char *name, const char *period,
                        const Indicators *indicators)
{
    csv_add_text(out, name);
    text_format(out, ",%s,", period);
    fields_add_cells(out, indicator_fields, indicators);
    fields_add_cells(out, spectrum_fields, indicators);
    text_format(out, "%d,", indicators->downtime_known);
    fields_add_cells(out, total_fields, indicators);
    fields_end_row(out);
}

/* Details go if they are 0 too. */
static bool is_worth_a_line(const Field *field, const Indicators *indicators)
{
    const double *value = (const void *)((const char *)indicators + field->offset);
    if (field->label[0] == ' ' && value != &indicators->lost_work)
        return !field_is_blank(field, indicators);
    if (value == &indicators->lost_work && !indicators->failures)
        return *value > 0;
    return field->kind == FIELD_COUNT || !isnan(*value);
}

static void add_line(Text *rows, const Field *field, const Indicators *const *columns, size_t count,
                     bool is_shown)
{
    for (size_t i = 0; field->label && i < count; i++)
        is_shown |= is_worth_a_line(field, columns[i]);
    if (!is_shown)
        return;
    text_add(rows, field->label);
    for (size_t i = 0; i < count; i++) {
        text_add_char(rows, '\t');
        field_add_readable(rows, field, columns[i]);
    }
    text_add_char(rows, '\n');
}

void indicators_add_lines(Text *rows, const Indicators *const *columns, size_t count)
{
    for (const Field *field = indicator_fields; field->key; field++) {
        if (field->offset == offsetof(Indicators, hybrid_load))
            add_line(rows, &total_fields[TENSOR_PEAK], columns, count, false);
        if (field->offset == offsetof(Indicators, mean_job_size)) {
            add_line(rows, &total_fields[CORE_HOURS], columns, count, false);
            add_line(rows, &total_fields[USEFUL_HOURS], columns, count, false);
        }
        add_line(rows, field, columns, count, false);
    }
    for (const Field *field = spectrum_fields; field->key; field++)
        add_line(rows, field, columns, count, !isnan(columns[0]->mean_job_size));
}
