#include "npb_runner/launch/company.h"

#include <math.h>

static Company company_on_node(const Presence *run, int32_t node, const Presence *all, size_t count)
{
    Stay own = run->stays[node - run->first];
    double length = own.ended - own.began;
    double together = 0;
    double arrival = INFINITY;
    if (!isfinite(length) || length <= 0)
        return (Company){0};
    for (const Presence *other = all; other < all + count; other++) {
        if (other->half == run->half || node < other->first || node >= other->first + other->nodes)
            continue;
        Stay stay = other->stays[node - other->first];
        together += fmax(0, fmin(own.ended, stay.ended) - fmax(own.began, stay.began));
        arrival = fmin(arrival, stay.began);
    }
    return (Company){together / length, arrival - own.began <= (1 - WHOLE_SHARE) * length};
}

Company company_of(const Presence *run, const Presence *all, size_t count)
{
    Company worst = {1, true};
    for (int32_t node = run->first; node < run->first + run->nodes; node++) {
        Company company = company_on_node(run, node, all, count);
        worst.share = fmin(worst.share, company.share);
        worst.from_start &= company.from_start;
    }
    return worst;
}
