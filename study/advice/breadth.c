#include "study/advice/breadth.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum { HANDFUL = 5 };
#define MANY 0.05 /* of the jobs */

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

/* The jobs that gain this share of their own time, less those that lose as much. */
static double net_gainers(const Gain *gains, size_t count, double share)
{
    double net = 0;
    for (const Gain *job = gains; job < gains + count; job++)
        if (fabs(job->gain) >= share * fmax(job->before, job->before - job->gain))
            net += COMPARE(job->gain, 0);
    return net;
}

/* Long jobs hold much of any gain, as they do of the time. That is no fault where many other jobs
 * gain in proportion to their own length. */
static Checked judge(const Gain *gains, size_t count)
{
    size_t few = MAX((count - 1) / 100, 1);
    Gain all = sum_of(gains, count);
    Phrase total = jobs_phrase((int64_t)count);
    for (size_t top = 1; top <= MIN(few, HANDFUL); top++)
        if (sum_of(gains, top).gain > all.gain / 2)
            return checked_as(CHECK_FAILED, "Most of the gain comes from %zu of the %s.", top,
                              total.text);
    double share = sum_of(gains, few).gain / all.gain;
    double others = net_gainers(gains + few, count - few, all.gain / all.before / 2);
    if (share <= 0.5)
        return checked_as(CHECK_PASSED,
                          "The 1%% of the jobs that changed most account for %.0f%% of the gain.",
                          100 * fmax(share, 0));
    if (others >= MANY * (double)count)
        return checked_as(CHECK_PASSED,
                          "Long jobs account for most of the gain, but %.0f%% of the jobs gain in "
                          "proportion to their length.",
                          100 * others / (double)count);
    return checked_as(CHECK_FAILED, "Most of the gain comes from %zu of the %s.", few, total.text);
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
                   ? judge(gains, contrast->count)
                   : checked_as(CHECK_FAILED, "Over all the jobs together, nothing is gained.");
    bulk_free(gains);
    return 0;
}
