#include "deploy/audit/tables.h"

#include <stdlib.h>

#include "base/field.h"
#include "base/io/csv.h"

/* A row with what follows from it. */
typedef struct {
    AuditRow row;
    const char *app, *verdict, *reason;
    double charge_ratio, charge_ratio_low, charge_ratio_high;
} Line;

/* clang-format off */
#define OF_ROW(key, member, kind) {key, NULL, kind, offsetof(Line, row.member)}
#define OF_ARMS(key, member, kind) \
    OF_ROW("widened_" key, widened.member, kind), OF_ROW("control_" key, control.member, kind)
/* clang-format on */

static const Field name_fields[] = {FIELD(Line, app, FIELD_TEXT, NULL), {0}};

static const Field size_fields[] = {
    FIELD(Line, app, FIELD_TEXT, NULL),      OF_ROW("ranks", ranks, FIELD_COUNT),
    OF_ROW("threads", threads, FIELD_COUNT), OF_ROW("base_nodes", base_nodes, FIELD_COUNT),
    OF_ROW("nodes", nodes, FIELD_COUNT),     {0},
};

static const Field result_fields[] = {
    FIELD(Line, verdict, FIELD_TEXT, NULL),
    FIELD(Line, reason, FIELD_TEXT, NULL),
    OF_ROW("speedup", effect.speedup, FIELD_REAL),
    OF_ROW("speedup_low", effect.low, FIELD_REAL),
    OF_ROW("speedup_high", effect.high, FIELD_REAL),
    OF_ROW("profile_speedup", promised, FIELD_REAL),
    OF_ROW("widened_compared", effect.widened, FIELD_COUNT),
    OF_ROW("control_compared", effect.controls, FIELD_COUNT),
    OF_ARMS("jobs", jobs, FIELD_COUNT),
    OF_ARMS("completed", endings[ENDED_COMPLETE], FIELD_COUNT),
    OF_ARMS("at_limit", endings[ENDED_AT_LIMIT], FIELD_COUNT),
    OF_ARMS("failed", endings[ENDED_FAILED], FIELD_COUNT),
    OF_ARMS("cancelled", endings[ENDED_CANCELLED], FIELD_COUNT),
    OF_ARMS("interrupted", endings[ENDED_INTERRUPTED], FIELD_COUNT),
    OF_ARMS("unfinished", endings[ENDED_NOT_YET], FIELD_COUNT),
    OF_ARMS("core_hours", core_hours, FIELD_REAL),
    FIELD(Line, charge_ratio, FIELD_REAL, NULL),
    FIELD(Line, charge_ratio_low, FIELD_REAL, NULL),
    FIELD(Line, charge_ratio_high, FIELD_REAL, NULL),
    OF_ROW("failure_p", failure_p, FIELD_REAL),
    OF_ROW("limit_p", limit_p, FIELD_REAL),
    OF_ROW("changed_jobs", changed, FIELD_COUNT),
    OF_ROW("range_jobs", ranged, FIELD_COUNT),
    {0},
};

static const Field app_fields[] = {
    OF_ROW("range_narrow_jobs", narrow, FIELD_COUNT),
    OF_ROW("range_speedup", drawn.speedup, FIELD_REAL),
    OF_ROW("range_speedup_low", drawn.low, FIELD_REAL),
    OF_ROW("range_speedup_high", drawn.high, FIELD_REAL),
    OF_ROW("shadow_jobs", shadowed, FIELD_COUNT),
    OF_ROW("left_alone_jobs", left_alone, FIELD_COUNT),
    {0},
};

/* The columns of a table, up to NULL. */
static const Field *const app_columns[] = {name_fields, result_fields, app_fields, NULL};
static const Field *const width_columns[] = {size_fields, result_fields, NULL};

static Line line_of(const Audit *audit, const AuditRow *row)
{
    const Effect *effect = &row->effect;
    return (Line){*row,
                  audit->experiment->apps.spellings[row->app],
                  finding_verdict(row->finding),
                  finding_reason(row->finding),
                  effect->core_ratio / effect->speedup,
                  effect->core_ratio / effect->high,
                  effect->core_ratio / effect->low};
}

static void add_csv(Text *out, const Audit *audit, const AuditRow *rows, size_t count,
                    const Field *const *columns)
{
    for (const Field *const *fields = columns; *fields; fields++)
        fields_add_keys(out, *fields, "");
    fields_end_row(out);
    for (size_t i = 0; i < count; i++) {
        Line line = line_of(audit, &rows[i]);
        for (const Field *const *fields = columns; *fields; fields++)
            fields_add_cells(out, *fields, &line);
        fields_end_row(out);
    }
}

void audit_add_apps_csv(Text *out, const Audit *audit)
{
    add_csv(out, audit, audit->apps, audit->app_count, app_columns);
}

void audit_add_widths_csv(Text *out, const Audit *audit)
{
    add_csv(out, audit, audit->widths, audit->width_count, width_columns);
}

/* The jobs that were left alone for each of the experiment's reasons; NULL when memory ran out. */
static int64_t *count_left(const Experiment *experiment)
{
    int64_t *counts = calloc(experiment->reasons.count + 1, sizeof *counts);
    for (size_t i = 0; counts && i < experiment->run_count; i++) {
        const MarkedSubmission *submission =
            &experiment->submissions[experiment->runs[i].submission];
        counts[submission->why] +=
            submission->did == DID_LEAVE && experiment->runs[i].earlier == NAME_NONE;
    }
    return counts;
}

void audit_add_left_csv(Text *out, const Audit *audit)
{
    int64_t *counts = count_left(audit->experiment);
    out->failed |= !counts;
    text_add(out, "why,jobs\n");
    for (size_t i = 0; counts && i < audit->experiment->reasons.count; i++)
        if (counts[i]) {
            csv_add_text(out, audit->experiment->reasons.spellings[i]);
            text_format(out, ",%lld\n", (long long)counts[i]);
        }
    free(counts);
}

static cJSON *left_json(const Experiment *experiment)
{
    int64_t *counts = count_left(experiment);
    cJSON *list = cJSON_CreateArray();
    bool whole = counts;
    for (size_t i = 0; whole && i < experiment->reasons.count; i++) {
        cJSON *object = counts[i] ? cJSON_CreateObject() : NULL;
        whole = !counts[i] || (json_put(list, NULL, object) &&
                               json_put_text(object, "why", experiment->reasons.spellings[i]) &&
                               json_put_real(object, "jobs", (double)counts[i]));
    }
    free(counts);
    return json_if_whole(list, whole);
}

static cJSON *rows_json(const Audit *audit, const AuditRow *rows, size_t count,
                        const Field *const *columns)
{
    cJSON *list = cJSON_CreateArray();
    bool whole = true;
    for (size_t i = 0; whole && i < count; i++) {
        Line line = line_of(audit, &rows[i]);
        cJSON *object = cJSON_CreateObject();
        whole = json_put(list, NULL, object);
        for (const Field *const *fields = columns; whole && *fields; fields++)
            whole = fields_add_json(object, *fields, &line);
    }
    return json_if_whole(list, whole);
}

cJSON *audit_json(const Audit *audit)
{
    cJSON *json = cJSON_CreateObject();
    return json_if_whole(
        json,
        json_put_real(json, "least_speedup", audit->least_speedup) &&
            json_put_real(json, "unmarked_jobs", (double)audit->experiment->unmarked) &&
            json_put(json, "apps", rows_json(audit, audit->apps, audit->app_count, app_columns)) &&
            json_put(json, "widths",
                     rows_json(audit, audit->widths, audit->width_count, width_columns)) &&
            json_put(json, "left_alone", left_json(audit->experiment)));
}
