#include "sched/usage.h"

#include <math.h>
#include <stdlib.h>

bool usages_init(Usages *usages, size_t user_count, Time half_life)
{
    *usages = (Usages){calloc(user_count + 1, sizeof(Usage)),
                       malloc((user_count + 1) * sizeof(double)), user_count, half_life, 0};
    for (size_t user = 0; usages->keys && user <= user_count; user++)
        usages->keys[user] = -INFINITY;
    return usages->of_user && usages->keys;
}

void usages_free(Usages *usages)
{
    free(usages->of_user);
    free(usages->keys);
}

static double mean_now(const Usages *usages, const Usage *usage)
{
    double exponent = -M_LN2 * (double)(usages->now - usage->at) / (double)usages->half_life;
    return usage->mean * exp(exponent) - (usage->held ? usage->held * expm1(exponent) : 0);
}

void usage_change(Usages *usages, uint32_t user, int32_t nodes)
{
    Usage *usage = usage_of(usages, user);
    if (usages->now > usage->at)
        usage->mean = mean_now(usages, usage);
    usage->at = usages->now;
    usage->held += nodes;
}

double usage_now(const Usages *usages, uint32_t user)
{
    Usage *usage = usage_of(usages, user);
    if (usage->seen_at != usages->now)
        usage->seen = (float)mean_now(usages, usage);
    usage->seen_at = usages->now;
    return usage->seen;
}

static double half_lives(const Usages *usages)
{
    return (double)usages->now / (double)usages->half_life;
}

/* The margins outweigh the rounding in a key and in a usage. Rounding to a float then keeps the
 * order, and mostly gives a tight floor the usage's own value, so that ties need no search. */
double usage_floor(const Usages *usages, uint32_t user)
{
    double key = usage_key(usages, user);
    return isinf(key) ? 0 : (float)exp2(key - half_lives(usages) * (1 + 1e-14) - 1e-9);
}

void usage_renew_key(Usages *usages, uint32_t user)
{
    Usage *usage = usage_of(usages, user);
    usages->keys[usage - usages->of_user] = log2(mean_now(usages, usage)) + half_lives(usages);
    usage->keyed_at = usages->now;
}
