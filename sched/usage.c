#include "sched/usage.h"

#include <math.h>
#include <stdlib.h>

bool usages_init(Usages *usages, size_t user_count, Time half_life)
{
    *usages = (Usages){malloc((user_count + 1) * sizeof(Usage)), user_count, half_life, 0};
    for (size_t user = 0; usages->of_user && user <= user_count; user++)
        usages->of_user[user] = (Usage){.key = -INFINITY};
    return usages->of_user;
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
    return (float)exp2(usage_of(usages, user)->key - half_lives(usages) * (1 + 1e-14) - 1e-9);
}

double usage_fresh_key(const Usages *usages, uint32_t user)
{
    return log2(mean_now(usages, usage_of(usages, user))) + half_lives(usages);
}
