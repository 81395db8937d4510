/* What a site believes of its pairs: the table, less what ended jobs have disproved.
 *
 * A program that gains beside anyone would look like everyone's best partner. So each case has a
 * price, which is what it brings to its usual pair, and a pair is judged by what it adds to that.
 */
#ifndef FRAGSIM_POLICIES_FRAGMENT_PAIRING_OUTLOOK_H
#define FRAGSIM_POLICIES_FRAGMENT_PAIRING_OUTLOOK_H

#include "policies/fragment/coscheduling.h"

typedef struct {
    double trust;        /* the share of the table's speeds that is believed, up to 1 */
    double demand;       /* the node time that its jobs have asked for */
    double price;        /* a speed */
    double lowest_alone; /* by the table, among its kinds */
} CaseOutlook;

typedef struct {
    const Coscheduling *mode;
    const PairTable *table;
    double least_speed; /* by --max-slowdown */
    CaseOutlook cases[PAIR_CASE_LIMIT];
} Outlook;

void outlook_init(Outlook *outlook, const Coscheduling *mode, double max_slowdown);
/* Adds a job, as it is compact, to the demand. */
void outlook_note_job(Outlook *outlook, Request request);
/* After the demand or the trust has changed. */
void outlook_set_prices(Outlook *outlook);

/* As Speeds has it; the context is an Outlook. */
double outlook_speed(void *context, uint32_t kind, uint32_t partner);

/* CASE_NONE for a job that only runs compact. */
static inline uint32_t outlook_case(const Outlook *outlook, Request request)
{
    uint32_t kind = outlook->mode->halving.kind_of[request.job];
    return kind == NO_KIND ? CASE_NONE : outlook->mode->facts[kind].of_case;
}

static inline double outlook_pair_speed(const Outlook *outlook, uint32_t own, uint32_t partner)
{
    return outlook->cases[own].trust * pair_speed(outlook->table, own, partner);
}

/* A job on halves may be left alone at any time. */
static inline bool outlook_may_halve(const Outlook *outlook, uint32_t own)
{
    return outlook->cases[own].trust * outlook->cases[own].lowest_alone >= outlook->least_speed;
}

/* Whether neither is believed to be slowed too much. */
static inline bool outlook_allows(const Outlook *outlook, uint32_t own, uint32_t partner)
{
    return outlook_pair_speed(outlook, own, partner) >= outlook->least_speed &&
           outlook_pair_speed(outlook, partner, own) >= outlook->least_speed &&
           outlook_may_halve(outlook, own) && outlook_may_halve(outlook, partner);
}

/* The sum of the two speeds, less the two prices: 0 for a usual pair. */
static inline double outlook_merit(const Outlook *outlook, uint32_t own, uint32_t partner)
{
    return (outlook_pair_speed(outlook, own, partner) - outlook->cases[own].price) +
           (outlook_pair_speed(outlook, partner, own) - outlook->cases[partner].price);
}

#endif
