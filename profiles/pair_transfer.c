#include "profiles/pair_transfer.h"

#include "profiles/widths.h"

static double ratio(const PairCase *a, const PairCase *b)
{
    return (double)MAX(a->ranks, b->ranks) / MIN(a->ranks, b->ranks);
}

/* For each partner, the nearest case of `own`'s program that was measured beside it. */
static void find_stand_ins(const PairTable *table, uint32_t own, uint32_t *stand_ins)
{
    const PairCase *cases = table->cases;
    for (uint32_t partner = 0; partner < table->case_count; partner++)
        stand_ins[partner] = CASE_NONE;
    for (uint32_t other = 0; other < table->case_count; other++) {
        if (cases[other].program != cases[own].program)
            continue;
        for (uint32_t partner = 0; partner < table->case_count; partner++) {
            PairSpeed pair = pair_of(table, other, partner);
            uint32_t *best = &stand_ins[partner];
            if (pair.speed > 0 && !pair.transferred &&
                (*best == CASE_NONE ||
                 ranks_are_nearer(cases[other].ranks, cases[*best].ranks, cases[own].ranks)))
                *best = other;
        }
    }
}

/* Among equals, the earlier case stays, which has fewer ranks. */
static uint32_t nearest_partner(const PairTable *table, uint32_t own, uint32_t partner,
                                const uint32_t *stand_ins)
{
    const PairCase *cases = table->cases;
    uint32_t best = CASE_NONE;
    double least = 0;
    for (uint32_t other = 0; other < table->case_count; other++) {
        if (cases[other].program != cases[partner].program || stand_ins[other] == CASE_NONE)
            continue;
        double distance =
            ratio(&cases[stand_ins[other]], &cases[own]) * ratio(&cases[other], &cases[partner]);
        if (best == CASE_NONE || distance < least) {
            best = other;
            least = distance;
        }
    }
    return best;
}

/* Both directions come from one measured pair. A case beside itself takes the slower. */
static void transfer(PairTable *table, uint32_t own, uint32_t partner, const uint32_t *stand_ins)
{
    uint32_t nearest = nearest_partner(table, own, partner, stand_ins);
    if (nearest == CASE_NONE)
        return;
    double forth = pair_speed(table, stand_ins[nearest], nearest);
    double back = pair_speed(table, nearest, stand_ins[nearest]);
    if (own == partner)
        forth = back = MIN(forth, back);
    table->pairs[own * table->case_count + partner] = (PairSpeed){forth, true};
    table->pairs[partner * table->case_count + own] = (PairSpeed){back, true};
}

void pair_table_transfer(PairTable *table)
{
    uint32_t stand_ins[PAIR_CASE_LIMIT];
    for (uint32_t own = 0; own < table->case_count; own++) {
        find_stand_ins(table, own, stand_ins);
        for (uint32_t partner = own; partner < table->case_count; partner++)
            if (pair_speed(table, own, partner) == 0 && table->cases[own].best_speed > 0 &&
                table->cases[partner].best_speed > 0)
                transfer(table, own, partner, stand_ins);
    }
}
