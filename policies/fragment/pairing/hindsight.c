#include "policies/fragment/pairing/hindsight.h"

#include "policies/fragment/pairing/audit.h"

/* A chunk is as long as the past before it, within these bounds. Of a long past, one chunk in four
 * is enough. */
enum { LEAST_CHUNK = 128, MOST_CHUNK = 4096, LONG_PAST = 4 * MOST_CHUNK, RELEARNT = 1024 };

/* Among a few jobs any strategy may win by luck. So one that halves jobs otherwise than the usual
 * must gain this share, and so many jobs' worth more. */
#define MARGIN 0.005
#define MARGIN_JOBS 16.0

static bool replay_chunk(Hindsight *hindsight, Rehearsal *rehearsal, const Simulation *simulation,
                         RequestId first, size_t count)
{
    if (!rehearsal_prepare(rehearsal, NULL, count))
        return false;
    for (RequestId i = 0; i < count; i++)
        rehearsal->jobs[i] = audit_recall(rehearsal->outlook, simulation, first + i);
    for (size_t index = 0; index < STOCK_STRATEGIES; index++) {
        Strategy stock = strategy_stock(index);
        hindsight->costs[index] += rehearsal_cost(rehearsal, &stock, 0);
    }
    hindsight->replayed += count;
    return true;
}

bool hindsight_learn(Hindsight *hindsight, Rehearsal *rehearsal, const Simulation *simulation,
                     RequestId first)
{
    for (;;) {
        RequestId from = hindsight->learnt;
        RequestId count = MAX(MIN(from, MOST_CHUNK), LEAST_CHUNK);
        /* A chunk waits for a quarter as many arrivals, so that most of its jobs have ended. */
        if (from + count + count / 4 > first)
            return true;
        if ((from < LONG_PAST || from % LONG_PAST == 0) &&
            !replay_chunk(hindsight, rehearsal, simulation, from, count))
            return false;
        hindsight->learnt += count;
    }
}

bool hindsight_relearn(Hindsight *hindsight, Rehearsal *rehearsal, const Simulation *simulation)
{
    RequestId count = MIN(hindsight->learnt, RELEARNT);
    *hindsight = (Hindsight){.learnt = hindsight->learnt};
    return !count ||
           replay_chunk(hindsight, rehearsal, simulation, hindsight->learnt - count, count);
}

static double wary_cost(const Hindsight *hindsight, size_t index)
{
    return hindsight->costs[index] *
           (index > STRATEGY_USUAL ? 1 + MARGIN + MARGIN_JOBS / (double)hindsight->replayed : 1);
}

size_t hindsight_best(const Hindsight *hindsight)
{
    size_t best = STRATEGY_USUAL;
    for (size_t index = 0; hindsight->replayed && index < STOCK_STRATEGIES; index++)
        if (wary_cost(hindsight, index) < wary_cost(hindsight, best))
            best = index;
    return best;
}
