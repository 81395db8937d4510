/* Finds what programs really gain, from what a site sees of the jobs that have ended.
 *
 * A job's time at N is never seen once it is widened. So it is compared with a like job that
 * arrived next to it and stayed at N. Single pairs differ wildly, but as often up as down, so their
 * median tells how much of the profile's gain is real. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_LEARNER_H
#define FRAGSIM_POLICIES_FRAGMENT_LEARNER_H

#include "policies/fragment/evidence.h"
#include "policies/fragment/mode.h"

typedef struct {
    RequestId widened, unwidened;
} LikeJobs;

enum { LEARNER_SLOTS = 4096 };

typedef struct {
    Evidence all;
    Evidence *apps; /* by the profile's app */
    size_t app_count;
    LikeJobs *pending; /* of which one has not ended */
    size_t pending_count, pending_capacity;
    RequestId next_look;
    /* The last unpaired job of each kind, by a hash of it: of one app, size and limit, and failing
     * that of one app and size. */
    RequestId last[2][LEARNER_SLOTS];
} Learner;

/* False when memory ran out, here and below. Call learner_free in any case. */
bool learner_init(Learner *learner, const Widening *widening);
void learner_free(Learner *learner);

/* Now and then, reads the jobs that have ended and corrects the speed-ups of the widening's
 * candidates. `first` is the next request to arrive. */
bool learner_look(Learner *learner, Widening *widening, const Scheduler *scheduler,
                  RequestId first);
/* For each job that may be widened, once its width is settled. */
bool learner_note(Learner *learner, const Widening *widening, RequestId request);

/* True for the few jobs, drawn at random, that go against the rule so that there are pairs. */
bool learner_draws(const Learner *learner, const Widening *widening, RequestId request);

/* The choice for such a job if the rule would leave it at N. An app that is doubted would never be
 * tried again, so it gets its most efficient width by the profile within a quarter of the machine.
 */
size_t learner_probe(const Candidates *candidates, int32_t machine);

/* A job at N. Its run time is worked back from what was seen and what is believed, or is its
 * estimate if it has not ended. */
SimJob learner_recall(const Widening *widening, const Scheduler *scheduler, RequestId request);

#endif
