#include "profiles/coefficients.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "base/align.h"

typedef struct {
    const char *app;
    int64_t ranks, threads, cores_per_node, base_nodes, nodes, runs;
    Time base_seconds, seconds;
    double node_ratio; /* K_f */
    double speedup;    /* K_s */
    double efficiency; /* E */
    double natural_fragmentation, artificial_fragmentation;
    /* 95% intervals; NAN unless the runs at both widths were repeated */
    double speedup_low, speedup_high, efficiency_low, efficiency_high;
} Coefficients;

/* Start from {0}. */
typedef struct {
    size_t curve, timing;
} CoefficientCursor;

#define COEFFICIENT(member, kind, label) FIELD(Coefficients, member, kind, label)

static const Field coefficient_fields[] = {
    COEFFICIENT(app, FIELD_TEXT, "app"),
    COEFFICIENT(ranks, FIELD_COUNT, "ranks"),
    COEFFICIENT(cores_per_node, FIELD_COUNT, "P"),
    COEFFICIENT(base_nodes, FIELD_COUNT, "N"),
    COEFFICIENT(nodes, FIELD_COUNT, "N+L"),
    COEFFICIENT(base_seconds, FIELD_TIME, "T(N)"),
    COEFFICIENT(seconds, FIELD_TIME, "T(N+L)"),
    COEFFICIENT(node_ratio, FIELD_REAL, "K_f"),
    COEFFICIENT(speedup, FIELD_REAL, "K_s"),
    COEFFICIENT(efficiency, FIELD_REAL, "E"),
    COEFFICIENT(natural_fragmentation, FIELD_SHARE, "natural"),
    COEFFICIENT(artificial_fragmentation, FIELD_SHARE, "artificial"),
    COEFFICIENT(runs, FIELD_COUNT, "runs"),
    COEFFICIENT(speedup_low, FIELD_REAL, "K_s low"),
    COEFFICIENT(speedup_high, FIELD_REAL, "K_s high"),
    COEFFICIENT(efficiency_low, FIELD_REAL, "E low"),
    COEFFICIENT(efficiency_high, FIELD_REAL, "E high"),
    COEFFICIENT(threads, FIELD_COUNT, "threads"),
    {0},
};

/* The variance of the logarithm of the mean, to first order. */
static double log_variance(const Timing *timing)
{
    return timing->variance / ((double)timing->runs * timing->seconds * timing->seconds);
}

/* Half the width of Welch's 95% interval for log K_s. */
static double log_margin(const Timing *base, const Timing *wide)
{
    if (base->runs < 2 || wide->runs < 2)
        return NAN;
    double a = log_variance(base);
    double b = log_variance(wide);
    if (a + b == 0)
        return 0;
    double freedom =
        (a + b) * (a + b) / (a * a / (double)(base->runs - 1) + b * b / (double)(wide->runs - 1));
    return gsl_cdf_tdist_Pinv(0.975, freedom) * sqrt(a + b);
}

Speedup speedup_of(const Timing *base, const Timing *wide)
{
    double speedup = base->seconds / wide->seconds;
    double margin = exp(log_margin(base, wide));
    return (Speedup){speedup, speedup / margin, speedup * margin};
}

static Coefficients compute(const Profile *profile, const Curve *curve, const Timing *wide)
{
    const Timing *base = curve->timings;
    double node_ratio = (double)wide->nodes / base->nodes;
    Speedup speedup = speedup_of(base, wide);
    return (Coefficients){
        .app = profile->apps.spellings[curve->app],
        .ranks = curve->ranks,
        .threads = curve->threads,
        .cores_per_node = curve->cores_per_node,
        .base_nodes = base->nodes,
        .nodes = wide->nodes,
        .runs = wide->runs,
        .base_seconds = llround(base->seconds * SECOND),
        .seconds = llround(wide->seconds * SECOND),
        .node_ratio = node_ratio,
        .speedup = speedup.value,
        .efficiency = speedup.value - node_ratio,
        .natural_fragmentation =
            1 - curve->ranks * curve->threads / ((double)base->nodes * curve->cores_per_node),
        .artificial_fragmentation = (double)(wide->nodes - base->nodes) / wide->nodes,
        .speedup_low = speedup.low,
        .speedup_high = speedup.high,
        .efficiency_low = speedup.low - node_ratio,
        .efficiency_high = speedup.high - node_ratio,
    };
}

/* Gives the next row, or false after the last. */
static bool coefficients_next(const Profile *profile, CoefficientCursor *cursor, Coefficients *row)
{
    for (; cursor->curve < profile->curve_count; cursor->curve++, cursor->timing = 0) {
        const Curve *curve = &profile->curves[cursor->curve];
        if (++cursor->timing < curve->timing_count) {
            *row = compute(profile, curve, &curve->timings[cursor->timing]);
            return true;
        }
    }
    return false;
}

void coefficients_add_csv(Text *out, const Profile *profile)
{
    CoefficientCursor cursor = {0};
    fields_add_keys(out, coefficient_fields, "");
    fields_end_row(out);
    for (Coefficients row; coefficients_next(profile, &cursor, &row);) {
        fields_add_cells(out, coefficient_fields, &row);
        fields_end_row(out);
    }
}

cJSON *coefficients_json(const Profile *profile)
{
    CoefficientCursor cursor = {0};
    cJSON *rows = cJSON_CreateArray();
    bool whole = true;
    for (Coefficients row; whole && coefficients_next(profile, &cursor, &row);) {
        cJSON *object = cJSON_CreateObject();
        whole = json_put(rows, NULL,
                         json_if_whole(object, fields_add_json(object, coefficient_fields, &row)));
    }
    return json_if_whole(rows, whole);
}

static bool has_repeats(const Profile *profile)
{
    CoefficientCursor cursor = {0};
    bool repeated = false;
    for (Coefficients row; coefficients_next(profile, &cursor, &row);)
        repeated |= row.runs > 1;
    return repeated;
}

/* The fields from `runs` on say nothing unless some run was repeated. The last, `threads`, is shown
 * beside the ranks, and only if some curve has several. */
static void list_shown_fields(const Profile *profile, Field *shown)
{
    const Field *threads = &coefficient_fields[COUNT_OF(coefficient_fields) - 2];
    bool repeated = has_repeats(profile);
    for (const Field *field = coefficient_fields;
         field < threads && (repeated || field->offset != offsetof(Coefficients, runs)); field++) {
        *shown++ = *field;
        if (field->offset == offsetof(Coefficients, ranks) && profile->has_threads)
            *shown++ = *threads;
    }
}

void coefficients_add_table(Text *out, const Profile *profile)
{
    CoefficientCursor cursor = {0};
    Field shown[COUNT_OF(coefficient_fields)] = {0};
    Text rows = {0};
    list_shown_fields(profile, shown);
    for (const Field *field = shown; field->key; field++)
        text_format(&rows, "%s\t", field->label);
    fields_end_row(&rows);
    for (Coefficients row; coefficients_next(profile, &cursor, &row); fields_end_row(&rows))
        for (const Field *field = shown; field->key; field++) {
            field_add_readable(&rows, field, &row);
            text_add_char(&rows, '\t');
        }
    align_columns(out, &rows);
    text_free(&rows);
}
