/* Finds how far the pair table can be trusted, from what a site sees of the jobs that have ended.
 *
 * The table and the record of a job's partners say how much work it should have done on halves.
 * That is compared with a like job that arrived next to it and ran compact. A job that its partners
 * drove past its limit disproves the table by itself. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_PAIRING_AUDIT_H
#define FRAGSIM_POLICIES_FRAGMENT_PAIRING_AUDIT_H

#include "policies/fragment/evidence.h"
#include "policies/fragment/pairing/outlook.h"

typedef struct {
    RequestId job, like; /* the second arrived earlier, or is NO_REQUEST */
    bool is_heeded;      /* the end of the first */
} Comparison;

enum { AUDIT_SLOTS = 4096 };

typedef struct {
    Evidence all, cases[PAIR_CASE_LIMIT];
    double most_trust[PAIR_CASE_LIMIT];  /* by the kills */
    size_t halved, killed, killed_cases; /* among the jobs that have ended */
    Comparison *pending;
    size_t pending_count, pending_capacity;
    bool *is_compared; /* by request */
    size_t next_look;  /* in jobs that have ended */
    /* The last job of each program, size and limit, and of each program and size, by a hash. */
    RequestId last[2][AUDIT_SLOTS];
} Audit;

/* False when memory ran out, here and below. Call audit_free in any case. */
bool audit_init(Audit *audit, const Schedule *schedule);
void audit_free(Audit *audit);

/* For each job as it arrives. */
bool audit_note(Audit *audit, const Outlook *outlook, const Schedule *schedule, RequestId request);
/* Now and then, reads the jobs that have ended, and says whether that changed the outlook's trust.
 */
bool audit_look(Audit *audit, Outlook *outlook, const Simulation *simulation, bool *has_changed);

/* A job compact, with the run time that its end showed, or its estimate before it has ended. */
SimJob audit_recall(const Outlook *outlook, const Simulation *simulation, RequestId request);

#endif
