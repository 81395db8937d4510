/* Each user's recent usage, for fair share. */
#ifndef FRAGSIM_SCHED_USAGE_H
#define FRAGSIM_SCHED_USAGE_H

#include "base/types.h"

/* The nodes that a user has held, as a mean over the past in which a moment's weight halves with
 * each half-life. Running jobs count as they run. */
typedef struct {
    double mean;
    Time at;
    int32_t held;
    /* The last answer, which is asked for many times an instant: */
    float seen;
    Time seen_at;
    Time keyed_at;
} Usage;

typedef struct {
    Usage *of_user; /* and then one for the jobs of none */
    double *keys;   /* beside them, and apart so that they stay in the cache; see usage_floor */
    size_t user_count;
    Time half_life;
    Time now; /* the caller keeps it */
} Usages;

/* False when memory ran out; call usages_free either way. */
bool usages_init(Usages *usages, size_t user_count, Time half_life);
void usages_free(Usages *usages);

static inline Usage *usage_of(const Usages *usages, uint32_t user)
{
    return &usages->of_user[MIN(user, usages->user_count)];
}

static inline double usage_key(const Usages *usages, uint32_t user)
{
    return usages->keys[MIN(user, usages->user_count)];
}

/* The user takes nodes, or with a negative count gives them back. */
void usage_change(Usages *usages, uint32_t user, int32_t nodes);
/* To seven digits, so that histories that are equal on paper tie. */
double usage_now(const Usages *usages, uint32_t user);

/* All usages decay alike, and none falls faster than that. So a usage as of some time, with the
 * decay since time 0 taken out, is a key that bounds it from below for ever after, and the keys of
 * two users keep their order. A queue can therefore sort users by keys that are long out of date.
 */
double usage_floor(const Usages *usages, uint32_t user);
/* Makes the floor tight now. It stays so until the user holds nodes again. */
void usage_renew_key(Usages *usages, uint32_t user);

static inline bool usage_key_is_old(const Usages *usages, uint32_t user)
{
    const Usage *usage = usage_of(usages, user);
    return usage->keyed_at < (usage->held ? usages->now : usage->at);
}

#endif
