#include "study/advice/search.h"

#include <math.h>

#include "base/os/parallel.h"
#include "study/advice/harm.h"

/* Ranking a few rules takes fewer jobs than proving that one gains. */
enum { SEARCHED_PART = 3 };
enum { WANTS_OF_A_LOOK = 3 };
/* A simpler rule is about as good if it has this share of the best one's gain. */
#define ABOUT_AS_GOOD 0.85
/* A milder rule has the extra nodes take at most this share of what the first pick's do. */
#define MILDER 0.6
/* A bolder one gains so many times as much as the first pick. */
#define BOLDER 1.5

/* What a look asks of a rule. Unless it says otherwise, they are ranked by their speed-up. */
typedef enum {
    WANT_HEDGED, /* harmless; ranked by both speed-ups, since the profile may promise too much */
    WANT_ROBUST, /* harmless; ranked by the speed-up with half the gain */
    WANT_BOLDER, /* far better than the first pick, since harm on so few jobs may be chance */
    WANT_MILDER, /* harmless, and with fewer extra nodes than the first pick */
    WANT_HARMLESS,
    WANT_GAIN,
    WANT_WIDENING /* whether or not it gains */
} Want;

typedef struct {
    const RuleTrial *tried;
    size_t count;
    const RuleTrial *picks[MOST_LOOKS];
    size_t picked;
} Picking;

static double gain_of(const RuleTrial *rule, Want want)
{
    if (want == WANT_HEDGED)
        return sqrt(rule->speedup * rule->half_speedup) - 1;
    return (want == WANT_ROBUST ? rule->half_speedup : rule->speedup) - 1;
}

static bool qualifies(const Picking *picking, const RuleTrial *rule, Want want)
{
    for (size_t i = 0; i < picking->picked; i++)
        if (rule->speedup == picking->picks[i]->speedup &&
            rule->widened == picking->picks[i]->widened)
            return false;
    if (want == WANT_WIDENING)
        return rule->widened && !isnan(rule->speedup);
    if (want == WANT_BOLDER)
        return !rule->is_harmless &&
               gain_of(rule, want) > BOLDER * gain_of(picking->picks[0], want);
    if (!(gain_of(rule, want) > 0) || (want != WANT_GAIN && !rule->is_harmless))
        return false;
    return want != WANT_MILDER || rule->extra_share <= MILDER * picking->picks[0]->extra_share;
}

/* The simplest of those that are about as good as the best; NULL if none qualifies. */
static const RuleTrial *find(const Picking *picking, Want want)
{
    const RuleTrial *best = NULL;
    for (const RuleTrial *rule = picking->tried; rule < picking->tried + picking->count; rule++)
        if (qualifies(picking, rule, want) && (!best || gain_of(rule, want) > gain_of(best, want)))
            best = rule;
    for (const RuleTrial *rule = picking->tried; best && rule < best; rule++)
        if (qualifies(picking, rule, want) &&
            gain_of(rule, want) >= ABOUT_AS_GOOD * gain_of(best, want))
            return rule;
    return best;
}

size_t search_pick(Candidate picks[MOST_LOOKS], const RuleTrial *tried, size_t count)
{
    /* Rules that are much alike would fail alike, so a later look asks for something else, not
     * merely for the next in gain. Each takes the first of its wants that some rule meets. */
    static const Want wants[MOST_LOOKS][WANTS_OF_A_LOOK] = {{WANT_HEDGED, WANT_HARMLESS, WANT_GAIN},
                                                            {WANT_ROBUST, WANT_HARMLESS, WANT_GAIN},
                                                            {WANT_BOLDER, WANT_MILDER, WANT_GAIN}};
    Picking picking = {tried, .count = count};
    while (picking.picked < MOST_LOOKS) {
        const RuleTrial *rule = NULL;
        for (size_t i = 0; !rule && i < WANTS_OF_A_LOOK; i++)
            rule = find(&picking, wants[picking.picked][i]);
        if (!rule)
            break;
        picks[picking.picked] = rule->candidate;
        picking.picks[picking.picked++] = rule;
    }
    if (picking.picked)
        return picking.picked;
    const RuleTrial *least_bad = find(&picking, WANT_WIDENING);
    picks[0] = (least_bad ? least_bad : tried)->candidate;
    return 1;
}

Time search_end(const Workload *log)
{
    return log->jobs[log->count / SEARCHED_PART].submit;
}

typedef struct {
    const Question *question;
    ReplayInputs inputs;
    Replay baseline;
    RuleTrial *tried;
    size_t count;
} FirstPart;

static int measure(RuleTrial *rule, const FirstPart *search, ReplaySettings setting, Error *error)
{
    Replay replay = {0};
    int status = replay_run(&replay, search->inputs, setting, rule->candidate.machine, error);
    if (status == 0 && replay.metrics.jobs) {
        rule->speedup = (double)search->baseline.metrics.mean_turnaround /
                        (double)replay.metrics.mean_turnaround;
        rule->widened = replay.metrics.fragmented;
        rule->ended_on = replay.final_rule;
        rule->extra_share = replay.metrics.artificial_fragmentation;
        status = harm_between(&search->baseline, &replay, search->question->tolerance, error);
        rule->is_harmless = status == 0;
    }
    replay_free(&replay);
    return MIN(status, 0);
}

/* The last rules take longest, so they start first. */
static int try_rule(void *context, size_t index, size_t worker, Error *error)
{
    const FirstPart *search = context;
    const Question *question = search->question;
    RuleTrial *rule = &search->tried[search->count - 1 - index];
    RuleTrial halved = *rule;
    ReplaySettings setting = rule->candidate.setting;
    if (!worker && question->progress)
        question->progress(question->context, index, search->count);
    if (measure(rule, search, setting, error) < 0)
        return -1;
    setting.speedup_scale /= 2;
    if (rule->speedup > 1 && rule->is_harmless && measure(&halved, search, setting, error) < 0)
        return -1;
    rule->half_speedup = halved.speedup;
    return 0;
}

int search_try(RuleTrial *tried, size_t count, const Question *question, Error *error)
{
    const Workload *log = question->inputs.workload;
    Workload part = *log;
    FirstPart search = {question, question->inputs, .tried = tried, .count = count};
    for (size_t i = 0; i < count; i++)
        tried[i] = (RuleTrial){tried[i].candidate, .speedup = NAN};
    for (part.count = 0;
         part.count < log->count && log->jobs[part.count].submit < question->judged_from;)
        part.count++;
    if (!part.count)
        return 0;
    part.holds = (Holds){0};
    search.inputs.workload = &part;
    bool done = holds_slice(&part.holds, &log->holds, 0, part.count, error) == 0 &&
                replay_run(&search.baseline, search.inputs, tried->candidate.baseline,
                           tried->candidate.machine, error) == 0 &&
                parallel_for(count, question->threads, try_rule, &search, error) == 0;
    replay_free(&search.baseline);
    holds_free(&part.holds);
    return done ? 0 : -1;
}
