/* What one check comes to, and the words in which findings are told. */
#ifndef FRAGSIM_STUDY_ADVICE_CHECKED_H
#define FRAGSIM_STUDY_ADVICE_CHECKED_H

#include "study/replay/replay.h"

typedef enum { CHECK_NOT_MADE, CHECK_PASSED, CHECK_FAILED } CheckResult;

typedef struct {
    CheckResult result;
    char detail[320]; /* one plain sentence */
} Checked;

Checked checked_as(CheckResult result, const char *format, ...) PRINTF_LIKE(2, 3);

static inline CheckResult passed_if(bool condition)
{
    return condition ? CHECK_PASSED : CHECK_FAILED;
}

/* A few words, to go into a sentence. */
typedef struct {
    char text[48];
} Phrase;

/* "mean turnaround" */
const char *metric_phrase(Metric metric);
/* A value of the metric: "3.20 h", or a slowdown's "4.1". */
Phrase value_phrase(double value, Metric metric);
/* What a speed-up does to a time: "12% shorter", "3.5 times as long", "unchanged". */
Phrase change_phrase(double speedup);
/* "1,234 jobs" */
Phrase jobs_phrase(int64_t count);

#endif
