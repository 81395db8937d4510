/* The nodes of the jobs that run on halves. The resources go on counting whole nodes: one is held
 * until the later of its two jobs' limits, so a reservation holds whichever of them ends first.
 *
 * Nodes of one pool with the same jobs on them are kept as one group, however many they are. */
#ifndef FRAGSIM_RESOURCES_HALVES_H
#define FRAGSIM_RESOURCES_HALVES_H

#include "resources/resources.h"

/* A reservation counts on the other halves of some nodes. */
typedef struct {
    Time at; /* 0 if none does */
    RequestId request;
} HalfClaim;

/* The nodes of one pool on which a job has no partner. */
typedef struct {
    RequestId resident;
    uint32_t kind, pool;
    int32_t nodes;
    Time until; /* the resident's estimated end */
    Allocation *allocation;
    HalfClaim claim;
} Host;

/* Those that two jobs share. It is in a list of each. */
typedef struct {
    RequestId jobs[2];
    uint32_t next[2]; /* from 1; 0 ends the list */
    uint32_t pool;
    int32_t nodes; /* 0 if it is spare */
    Time until;
    Allocation *allocation;
    HalfClaim claim;
} Couple;

typedef struct {
    Time until; /* 0 unless it runs on halves */
    uint32_t kind, first_couple;
} Tenant;

typedef struct {
    Resources *resources;
    Tenant *tenants; /* by request */
    Host *hosts;     /* the one that stays longest first, and among equals the earlier request */
    size_t host_count, host_capacity;
    Couple *couples; /* from 1 */
    size_t couple_count, couple_capacity;
    uint32_t spare_couple;
    bool failed; /* memory ran out */
} Halves;

/* False when memory ran out; call halves_free either way. */
bool halves_init(Halves *halves, Resources *resources, size_t request_count);
void halves_free(Halves *halves);

/* A job starts. It then gets its nodes by the two functions below. */
static inline void halves_enter(Halves *halves, RequestId request, uint32_t kind, Time until)
{
    halves->tenants[request] = (Tenant){until, kind, 0};
}

/* Gives it so many of the free halves of a host, of which it may pass a copy. */
void halves_join(Halves *halves, RequestId request, const Host *host, int32_t nodes);
/* Gives it one half of so many idle nodes. */
void halves_open(Halves *halves, RequestId request, uint32_t pool, int32_t nodes);
void halves_leave(Halves *halves, RequestId request);
/* Gives it another estimated end, whatever that disturbs. */
void halves_retime(Halves *halves, RequestId request, Time until);

/* Makes the hosts' nodes seem idle up to any claim on them, and with a sign of -1 takes that back.
 * A job fits beside them if and only if it then fits on whole nodes. By vector, each must be a
 * whole host. */
void halves_lend(Halves *halves, const Host *hosts, size_t count, int sign);

static inline bool halves_has(const Halves *halves, RequestId request)
{
    return halves->tenants[request].until;
}

/* A job's couples: the first, and the one after another; or NULL. */
static inline const Couple *halves_first_couple(const Halves *halves, RequestId request)
{
    uint32_t first = halves->tenants[request].first_couple;
    return first ? &halves->couples[first] : NULL;
}

static inline const Couple *halves_next_couple(const Halves *halves, RequestId request,
                                               const Couple *couple)
{
    uint32_t next = couple->next[couple->jobs[1] == request];
    return next ? &halves->couples[next] : NULL;
}

#define EACH_COUPLE(couple, halves, request) \
    for (const Couple *(couple) = halves_first_couple(halves, request); (couple); \
         (couple) = halves_next_couple(halves, request, couple))

static inline RequestId couple_partner(const Couple *couple, RequestId request)
{
    return couple->jobs[couple->jobs[0] == request];
}

#endif
