/* The check `others`: who is worse off after a change. */
#ifndef FRAGSIM_STUDY_ADVICE_HARM_H
#define FRAGSIM_STUDY_ADVICE_HARM_H

#include "study/advice/checked.h"
#include "study/advice/contrast.h"

typedef enum { PARTY_WIDENED, PARTY_WIDTH, PARTY_ACCOUNT, PARTY_KINDS } PartyKind;

/* A group of jobs that gains or pays. */
typedef struct {
    PartyKind kind;
    const char *name;
    PeriodSums sums[SIDES];
    Metric worst;   /* the one that is beyond the tolerance */
    bool is_beyond; /* the tolerance */
    bool is_harmed; /* and not by chance */
} Party;

/* Start from {0}. */
typedef struct {
    Party *parties; /* some may have no job */
    size_t count, capacity;
    bool loses_jobs; /* which are killed, or can no longer run */
    Checked finding;
} Harm;

/* The workload names the accounts, and may be NULL. Call harm_free whether or not it fails. */
int harm_find(Harm *harm, const Contrast *contrast, const Workload *workload, Metric metric,
              double tolerance, Error *error);
void harm_free(Harm *harm);

/* The same on two replays that still have their schedules: 1 if the check fails, 0, or -1. */
int harm_between(const Replay *before, const Replay *after, double tolerance, Error *error);

#endif
