/* The method's coefficients for each measured width with extra nodes. */
#ifndef FRAGSIM_PROFILES_COEFFICIENTS_H
#define FRAGSIM_PROFILES_COEFFICIENTS_H

#include "base/field.h"
#include "profiles/profile.h"

/* K_s, and its 95% interval, which is NAN unless the runs at both widths were repeated. */
typedef struct {
    double value, low, high;
} Speedup;

Speedup speedup_of(const Timing *base, const Timing *wide);

/* A row for each, in three forms. */
void coefficients_add_table(Text *out, const Profile *profile);
void coefficients_add_csv(Text *out, const Profile *profile);
cJSON *coefficients_json(const Profile *profile);

#endif
