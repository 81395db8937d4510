#include "study/advice/breadth.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum { HANDFUL = 5 };

typedef struct {
    double before, gain;
} Gain;

/* The largest change first, whichever its sign: a reordered queue moves some jobs far each way. */
static int by_size(const void *a, const void *b)
{
    const Gain *x = a;
    const Gain *y = b;
    int order = COMPARE(fabs(y->gain), fabs(x->gain));
    order = order ? order : COMPARE(y->gain, x->gain);
    return order ? order : COMPARE(y->before, x->before);
}

static Gain sum_of(const Gain *gains, size_t count)
{
    Gain sum = {0};
    for (size_t i = 0; i < count; i++)
        sum = (Gain){sum.before + gains[i].before, sum.gain + gains[i].gain};
    return sum;
}

static double speedup_from(Gain sum)
{
    return speedup_between(sum.before, fmax(0, sum.before - sum.gain));
}

/* Long jobs hold much of any gain, as they do of the time. So the others must only keep half of
 * the gain in proportion to their own time. */
static Checked judge(const Gain *gains, size_t count, Metric metric)
{
    size_t few = MAX((count - 1) / 100, 1);
    Gain all = sum_of(gains, count);
    Gain rest = sum_of(gains + few, count - few);
    for (size_t top = 1; top <= MIN(few, HANDFUL); top++) {
        double share = sum_of(gains, top).gain / all.gain;
        if (share > 0.5)
            return finding_of(CHECK_FAILED, "Just %s of %s make%s %s of the gain.",
                              jobs_phrase((int64_t)top).text, jobs_phrase((int64_t)count).text,
                              top == 1 ? "s" : "", share < 1 ? "most" : "all");
    }
    bool is_broad = rest.gain >= all.gain / 2 ||
                    (rest.gain > 0 && rest.gain / rest.before >= all.gain / all.before / 2);
    return finding_of(
        passed_if(is_broad), "Without the %s that changed most, the %s is %s; with them it is %s.",
        jobs_phrase((int64_t)few).text, metric_phrase(metric),
        change_phrase(speedup_from(rest)).text, change_phrase(speedup_from(all)).text);
}

int breadth_find(Checked *finding, const Contrast *contrast, Metric metric, Error *error)
{
    Gain *gains = BULK_NEW(Gain, contrast->count + 1);
    if (!gains)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < contrast->count; i++) {
        const JobTimes *times = contrast->jobs[i].times;
        double before = job_times_value(times[BEFORE], metric);
        gains[i] = (Gain){before, before - job_times_value(times[AFTER], metric)};
    }
    qsort(gains, contrast->count, sizeof *gains, by_size);
    *finding = sum_of(gains, contrast->count).gain > 0
                   ? judge(gains, contrast->count, metric)
                   : finding_of(CHECK_FAILED, "Over all the jobs together, nothing is gained.");
    bulk_free(gains);
    return 0;
}
