#include "study/advice/checked.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

Checked checked_as(CheckResult result, const char *format, ...)
{
    Checked finding = {.result = result};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding.detail, sizeof finding.detail, format, arguments);
    va_end(arguments);
    return finding;
}

const char *metric_phrase(Metric metric)
{
    static const char *const phrases[METRIC_COUNT] = {"makespan", "mean turnaround", "mean wait",
                                                      "mean bounded slowdown"};
    return phrases[metric];
}

static Phrase phrase_take(Text *text)
{
    Phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%s", text_string(text));
    text_free(text);
    return phrase;
}

Phrase value_phrase(double value, Metric metric)
{
    Text text = {0};
    if (metric == METRIC_SLOWDOWN)
        text_format(&text, "%.1f", value);
    else
        text_add_duration(&text, value);
    return phrase_take(&text);
}

Phrase change_phrase(double speedup)
{
    Text text = {0};
    double percent = speedup > 0 ? 100 * fabs(1 / speedup - 1) : INFINITY;
    if (isnan(speedup) || speedup == 1)
        text_add(&text, isnan(speedup) ? "unknown" : "unchanged");
    else if (speedup == 0)
        text_add(&text, "no longer zero");
    else if (speedup <= 0.5)
        text_format(&text, "%.1f times as long", 1 / speedup);
    else if (percent < 0.05)
        text_add(&text, speedup > 1 ? "barely shorter" : "barely longer");
    else
        text_format(&text, "%.*f%% %s", percent<9.95, percent, speedup> 1 ? "shorter" : "longer");
    return phrase_take(&text);
}

Phrase jobs_phrase(int64_t count)
{
    Text text = {0};
    text_add_grouped(&text, count);
    text_format(&text, " job%s", plural(count));
    return phrase_take(&text);
}
