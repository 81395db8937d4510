#include "deploy/audit/correction.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_dropped(const AuditRow *row)
{
    return strcmp(finding_verdict(row->finding), "drop") == 0;
}

/* An estimate that neither decides nor contradicts anything is mostly noise. */
static bool is_telling(const AuditRow *row)
{
    const Effect *effect = &row->effect;
    return !isnan(effect->speedup) && (row->finding == KEEP_GAINS || effect->high < row->promised ||
                                       (effect->low > row->promised && row->finding != WATCH_LOAD));
}

static const AuditRow *app_of(const Audit *audit, const Curve *curve)
{
    Span name = span_of(audit->profile->apps.spellings[curve->app]);
    uint32_t app = names_find(&audit->experiment->apps, name);
    for (size_t i = 0; i < audit->app_count; i++)
        if (audit->apps[i].app == app)
            return &audit->apps[i];
    return NULL;
}

/* The row of the jobs that had just this curve's ranks and these nodes; or NULL. */
static const AuditRow *width_of(const Audit *audit, const Curve *curve, int32_t nodes)
{
    for (const AuditRow *row = audit->widths; row < audit->widths + audit->width_count; row++)
        if (row->curve.curve == curve && row->curve.measured && row->nodes == nodes)
            return row;
    return NULL;
}

/* The app's gain, as a share of what was promised, carries over to the widths that do not speak
 * for themselves. It never raises one. */
static double carried_over(const AuditRow *app, double promised)
{
    double real = app->effect.speedup;
    if (!is_telling(app) || !(real < app->promised) || promised <= 1)
        return promised;
    return real <= 1 ? 1 : 1 + (promised - 1) * (real - 1) / (app->promised - 1);
}

static double corrected(const Audit *audit, const AuditRow *app, const Curve *curve, size_t point)
{
    double promised = curve->timings[0].seconds / curve->timings[point].seconds;
    const AuditRow *width = width_of(audit, curve, curve->timings[point].nodes);
    bool speaks = width && is_telling(width);
    double speedup = speaks ? width->effect.speedup : carried_over(app, promised);
    if (is_dropped(app) || (width && is_dropped(width)))
        return MIN(speedup, 1);
    /* A range's widths were not drawn, so they raise nothing. */
    return speaks && width->ranged ? MIN(speedup, promised) : speedup;
}

int audit_add_profile(Text *out, const Audit *audit, Error *error)
{
    Profile profile = *audit->profile;
    size_t count = 0;
    for (size_t i = 0; i < profile.curve_count; i++)
        count += profile.curves[i].timing_count;
    profile.curves = calloc(profile.curve_count + 1, sizeof(Curve));
    profile.timings = calloc(count + 1, sizeof(Timing));
    bool whole = profile.curves && profile.timings;
    Timing *timings = profile.timings;
    for (size_t i = 0; whole && i < profile.curve_count; i++) {
        const Curve *curve = &audit->profile->curves[i];
        const AuditRow *app = app_of(audit, curve);
        profile.curves[i] = *curve;
        profile.curves[i].timings =
            memcpy(timings, curve->timings, curve->timing_count * sizeof *timings);
        for (size_t point = 1; app && point < curve->timing_count; point++)
            timings[point].seconds = timings[0].seconds / corrected(audit, app, curve, point);
        timings += curve->timing_count;
    }
    if (whole)
        profile_add_csv(out, &profile);
    free(profile.curves);
    free(profile.timings);
    return whole ? 0 : FAIL_MEMORY(error);
}
