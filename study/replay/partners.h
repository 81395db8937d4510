/* Who ran beside whom, for the schedule and for --explain. */
#ifndef FRAGSIM_STUDY_REPLAY_PARTNERS_H
#define FRAGSIM_STUDY_REPLAY_PARTNERS_H

#include "policies/fragment/mode.h"

#define PARTNERS_KEYS ",halved,speed,partners"

/* Each job's meetings, by their starts. Start from {0}. */
typedef struct {
    const Schedule *schedule;
    size_t *first;     /* by request, and then the end */
    Meeting *meetings; /* each twice, with the job whose list it is in first */
} Partners;

/* For a replay that kept its nodes. Call partners_free whether or not it fails. */
int partners_init(Partners *partners, const Schedule *schedule, Error *error);
void partners_free(Partners *partners);

/* Ends a job's row with the cells of PARTNERS_KEYS. */
void partners_add_cells(Text *out, const Partners *partners, RequestId request);

/* Says why a job ran compact, or beside whom and how fast, in lines of which the last is open. */
void partners_explain(Text *out, const Widening *widening, RequestId request);

#endif
