/* One candidate, put through the checks. */
#ifndef FRAGSIM_STUDY_ADVICE_CHECKS_H
#define FRAGSIM_STUDY_ADVICE_CHECKS_H

#include "study/advice/harm.h"

typedef enum {
    CHECK_MODEL,
    CHECK_STABLE,
    CHECK_WHOLE_LOG,
    CHECK_OTHERS,
    CHECK_HALF_GAIN,
    CHECK_TIMEOUTS,
    CHECK_BROAD,
    CHECK_MEASURED,
    CHECK_COUNT
} CheckName;

const char *check_name(CheckName check);

/* Start from {candidate, significance}. */
typedef struct {
    Candidate candidate;
    double significance; /* that a gain must reach */
    Metric metric;
    Contrast contrast;
    Harm harm;
    double offered_load; /* NAN for a batch */
    bool gains, half_gain_kills;
    Checked findings[CHECK_COUNT];
    bool is_complete; /* no further replay would add to the findings */
} Evidence;

/* Makes the checks that need only the setting and its baseline. The arms must outlive the
 * evidence. Call evidence_free whether or not it fails. */
int evidence_begin(Evidence *evidence, Arms *arms, Error *error);
/* Makes the others. */
int evidence_complete(Evidence *evidence, Arms *arms, Error *error);
void evidence_free(Evidence *evidence);
/* As checks.csv has them. */
void evidence_add_checks(Text *out, const Evidence *evidence);

static inline const Comparison *evidence_comparison(const Evidence *evidence)
{
    return &evidence->contrast.measures[evidence->metric].comparison;
}

static inline bool evidence_fails(const Evidence *evidence, CheckName check)
{
    return evidence->findings[check].result == CHECK_FAILED;
}

#endif
