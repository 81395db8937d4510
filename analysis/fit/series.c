#include "analysis/fit/series.h"

#include <stdlib.h>
#include <string.h>

/* Each job's link to the one that its user submitted before. */
typedef struct {
    uint32_t previous; /* NO_JOB unless it waited until that had ended */
    uint32_t head;     /* the first job of its series */
    bool has_witness;  /* in a head: one of its series could have run sooner */
} Link;

/* While the job before it had yet to end, there were nodes for it and no cap held it. */
static bool could_have_overlapped(const UserCaps *caps, size_t job, Time until)
{
    const RecordedJob *stay = &caps->recording->stays[job];
    const RecordedPlace *place = &caps->recording->places[stay->place];
    Time from = user_caps_released(caps, job);
    for (const Step *step = steps_before(&place->cores_used, until); until > from;
         until = (step--)->at)
        if (step->level <= place->cores - stay->cores)
            return true;
    return false;
}

static void link_jobs(Link *links, uint32_t *last_of_user, const UserCaps *caps)
{
    const Workload *workload = caps->recording->workload;
    const RecordedJob *stays = caps->recording->stays;
    for (uint32_t job = 0; job < workload->count; job++) {
        uint32_t user = workload_detail(workload, job).user;
        links[job] = (Link){NO_JOB, job, false};
        if (user == NAME_NONE)
            continue;
        uint32_t previous = last_of_user[user];
        last_of_user[user] = job;
        if (previous == NO_JOB || !stay_is_unexplained(&stays[job]) ||
            stays[previous].end <= stays[job].eligible || stays[previous].end > stays[job].start)
            continue;
        links[job] = (Link){previous, links[previous].head, false};
        links[links[job].head].has_witness |= could_have_overlapped(caps, job, stays[previous].end);
    }
}

InferredHold *series_infer(const UserCaps *caps, const InferredHold *holds, Error *error)
{
    const Workload *workload = caps->recording->workload;
    Link *links = calloc(workload->count, sizeof *links);
    uint32_t *last_of_user = malloc((workload->users.count + 1) * sizeof *last_of_user);
    InferredHold *result = links && last_of_user ? malloc(workload->count * sizeof *result) : NULL;
    if (result) {
        memset(last_of_user, 0xFF, (workload->users.count + 1) * sizeof *last_of_user);
        link_jobs(links, last_of_user, caps);
    }
    for (size_t job = 0; result && job < workload->count; job++) {
        const Link *head = &links[links[job].head];
        uint32_t previous = links[job].previous;
        bool is_chained = previous != NO_JOB && head->has_witness &&
                          caps->recording->stays[previous].end >= holds[job].until;
        result[job] = is_chained ? (InferredHold){caps->recording->stays[previous].end, previous}
                                 : holds[job];
    }
    free(links);
    free(last_of_user);
    return result ? result : ((void)FAIL_MEMORY(error), NULL);
}
