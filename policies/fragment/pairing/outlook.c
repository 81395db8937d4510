#include "policies/fragment/pairing/outlook.h"

/* Each round halves a price's distance from where it settles. */
enum { PRICE_ROUNDS = 12 };

/* A speed that is on the bound on paper may be below it by this share in floating point. */
#define ROUNDING 1e-15

void outlook_init(Outlook *outlook, const Coscheduling *mode, double max_slowdown)
{
    outlook->mode = mode;
    outlook->table = mode->table;
    outlook->least_speed = (1 - ROUNDING) / (1 + max_slowdown);
    for (size_t own = 0; own < outlook->table->case_count; own++)
        outlook->cases[own] = (CaseOutlook){1, .price = 1, .lowest_alone = INFINITY};
    for (size_t kind = 0; kind < mode->halving.kind_count; kind++) {
        double *lowest = &outlook->cases[mode->facts[kind].of_case].lowest_alone;
        if (mode->facts[kind].alone >= outlook->least_speed)
            *lowest = MIN(*lowest, mode->facts[kind].alone);
    }
}

void outlook_note_job(Outlook *outlook, Request request)
{
    uint32_t own = outlook_case(outlook, request);
    if (own != CASE_NONE)
        outlook->cases[own].demand += (double)request.estimate * request.nodes;
}

static double mean_merit(const Outlook *outlook, uint32_t own)
{
    double sum = 0;
    double demand = 0;
    for (uint32_t partner = 0; partner < outlook->table->case_count; partner++) {
        double weight = outlook->cases[partner].demand;
        if (weight > 0 && outlook_allows(outlook, own, partner)) {
            sum += weight * outlook_merit(outlook, own, partner);
            demand += weight;
        }
    }
    return demand > 0 ? sum / demand : 0;
}

void outlook_set_prices(Outlook *outlook)
{
    for (int round = 0; round < PRICE_ROUNDS; round++)
        for (uint32_t own = 0; own < outlook->table->case_count; own++)
            outlook->cases[own].price += mean_merit(outlook, own) / 2;
}

double outlook_speed(void *context, uint32_t kind, uint32_t partner)
{
    const Outlook *outlook = context;
    const Coscheduling *mode = outlook->mode;
    uint32_t own = mode->facts[kind].of_case;
    return partner == NO_KIND ? outlook->cases[own].trust * mode->facts[kind].alone
                              : outlook_pair_speed(outlook, own, mode->facts[partner].of_case);
}
