#include "policies/fragment/pairing/audit.h"

#include <stdlib.h>

#include "base/memory.h"

/* It looks again when so many more jobs have ended, or a sixteenth more. */
enum { LEAST_ENDS_A_LOOK = 4, LOOKS_A_DOUBLING = 16 };

/* A kill only bounds the speed from above, so trust goes a little lower than that. */
#define BELOW_A_KILL 0.98
/* Kills in so many cases, and of one halved job in so many, disprove the whole table. */
enum { DAMNING_CASES = 3, DAMNING_ODDS = 50 };

bool audit_init(Audit *audit, const Schedule *schedule)
{
    audit->all = evidence_none();
    for (size_t own = 0; own < PAIR_CASE_LIMIT; own++) {
        audit->cases[own] = evidence_none();
        audit->most_trust[own] = 1;
    }
    for (size_t slot = 0; slot < AUDIT_SLOTS; slot++)
        audit->last[0][slot] = audit->last[1][slot] = NO_REQUEST;
    return (audit->is_compared = calloc(schedule->count + 1, sizeof(bool)));
}

void audit_free(Audit *audit)
{
    for (size_t own = 0; own < PAIR_CASE_LIMIT; own++)
        free(audit->cases[own].shares);
    free(audit->all.shares);
    free(audit->pending);
    free(audit->is_compared);
}

/* A program that was drawn at random says nothing of a job's length. */
static uint64_t likeness(const Outlook *outlook, const Schedule *schedule, RequestId request,
                         bool with_limit)
{
    const Job *job = schedule_job(schedule, request);
    uint64_t own =
        schedule->workload->names_apps ? outlook_case(outlook, schedule->requests[request]) : 0;
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    return ((own << 32 | (uint32_t)job->cores) * odd + (with_limit ? (uint64_t)job->estimate : 0)) *
           odd;
}

bool audit_note(Audit *audit, const Outlook *outlook, const Schedule *schedule, RequestId request)
{
    Comparison comparison = {request, .like = NO_REQUEST};
    if (outlook_case(outlook, schedule->requests[request]) == CASE_NONE)
        return true;
    for (int with_limit = 0; with_limit < 2; with_limit++) {
        uint64_t hash = likeness(outlook, schedule, request, with_limit);
        RequestId *last = &audit->last[with_limit][(hash >> 40) % AUDIT_SLOTS];
        if (*last != NO_REQUEST && likeness(outlook, schedule, *last, with_limit) == hash)
            comparison.like = *last;
        *last = request;
    }
    if (!ARRAY_RESERVE(audit->pending, audit->pending_capacity, audit->pending_count + 1))
        return false;
    audit->pending[audit->pending_count++] = comparison;
    return true;
}

static bool has_ended(const Simulation *simulation, RequestId request)
{
    return scheduler_job_state(&simulation->scheduler, request) == JOB_DONE;
}

/* The times of a job that was interrupted hold work that it lost. */
static bool ran_once(const Simulation *simulation, RequestId request)
{
    return !simulation->progress || !simulation->progress[request].held;
}

/* The share of its limit that a job seems to have needed compact, by the table. */
static double limit_used(const Schedule *schedule, RequestId request)
{
    Time limit = schedule_base_limit(schedule, request);
    return (schedule->requests[request].halved
                ? schedule->halved[request].promised
                : (double)MIN(schedule_job(schedule, request)->runtime, limit)) /
           (double)limit;
}

/* No job is in two comparisons, so that they are independent. */
static bool compare(Audit *audit, const Outlook *outlook, const Simulation *simulation,
                    Comparison two)
{
    const Schedule *schedule = simulation->schedule;
    const Request *requests = schedule->requests;
    if (requests[two.job].halved == requests[two.like].halved || audit->is_compared[two.job] ||
        audit->is_compared[two.like] || !ran_once(simulation, two.job) ||
        !ran_once(simulation, two.like))
        return true;
    audit->is_compared[two.job] = audit->is_compared[two.like] = true;
    RequestId halved = requests[two.job].halved ? two.job : two.like;
    RequestId compact = requests[two.job].halved ? two.like : two.job;
    double share = limit_used(schedule, compact) / limit_used(schedule, halved);
    return evidence_add(&audit->all, share) &&
           evidence_add(&audit->cases[outlook_case(outlook, requests[halved])], share);
}

static void heed_end(Audit *audit, const Outlook *outlook, const Simulation *simulation,
                     RequestId request)
{
    const Schedule *schedule = simulation->schedule;
    double *most = &audit->most_trust[outlook_case(outlook, schedule->requests[request])];
    if (!schedule->requests[request].halved || !ran_once(simulation, request))
        return;
    audit->halved++;
    if (!schedule->halved[request].killed_at)
        return;
    audit->killed++;
    audit->killed_cases += *most == 1;
    *most = MIN(*most, BELOW_A_KILL / limit_used(schedule, request));
}

static bool revise_trust(Audit *audit, Outlook *outlook)
{
    bool has_changed = false;
    bool is_disproved =
        audit->killed_cases >= DAMNING_CASES && audit->killed * DAMNING_ODDS >= audit->halved;
    evidence_revise(&audit->all, 1);
    for (size_t own = 0; own < outlook->table->case_count; own++) {
        evidence_revise(&audit->cases[own], audit->all.belief);
        if (is_disproved)
            audit->most_trust[own] = 0;
        double trust = MIN(audit->cases[own].belief, audit->most_trust[own]);
        has_changed |= trust != outlook->cases[own].trust;
        outlook->cases[own].trust = trust;
    }
    return has_changed;
}

bool audit_look(Audit *audit, Outlook *outlook, const Simulation *simulation, bool *has_changed)
{
    size_t kept = 0;
    *has_changed = false;
    if (simulation->finished < audit->next_look)
        return true;
    for (size_t i = 0; i < audit->pending_count; i++) {
        Comparison two = audit->pending[i];
        bool is_over = has_ended(simulation, two.job);
        if (is_over && !two.is_heeded)
            heed_end(audit, outlook, simulation, two.job);
        two.is_heeded = is_over;
        if (!is_over || (two.like != NO_REQUEST && !has_ended(simulation, two.like)))
            audit->pending[kept++] = two;
        else if (two.like != NO_REQUEST && !compare(audit, outlook, simulation, two))
            return false;
    }
    audit->pending_count = kept;
    audit->next_look =
        simulation->finished + MAX(simulation->finished / LOOKS_A_DOUBLING, LEAST_ENDS_A_LOOK);
    *has_changed = revise_trust(audit, outlook);
    return true;
}

SimJob audit_recall(const Outlook *outlook, const Simulation *simulation, RequestId request)
{
    const Schedule *schedule = simulation->schedule;
    SimJob job = schedule_base_job(schedule, request);
    job.runtime = job.request.estimate;
    if (!has_ended(simulation, request))
        return job;
    double ran = limit_used(schedule, request) * (double)schedule_base_limit(schedule, request);
    if (schedule->requests[request].halved)
        ran *= outlook->cases[outlook_case(outlook, job.request)].trust;
    job.runtime = MAX(llround(MIN(ran, (double)job.runtime)), 1);
    return job;
}
