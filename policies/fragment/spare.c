#include "policies/fragment/spare.h"

static double cost_of(const SpareNodes *spare, Width width)
{
    return (spare->machine + spare->price * width.nodes) / width.speedup;
}

size_t spare_pick(SpareNodes *spare, const Candidates *candidates, size_t choice)
{
    const Width *widths = candidates->widths;
    int32_t whole = spare->idle - spare->scattered;
    if (spare->price > 0 && widths[0].nodes <= spare->idle && whole < widths[choice].nodes)
        choice = 0;
    int32_t most = MIN(whole, spare->most_nodes);
    double least = cost_of(spare, widths[choice]);
    for (size_t other = 1;
         spare->price > 0 && other < candidates->count && widths[other].nodes <= most; other++) {
        double cost = cost_of(spare, widths[other]);
        if (cost < least) {
            least = cost;
            choice = other;
        }
    }
    if (!choice)
        spare_take(spare, widths[0].nodes);
    else if (widths[choice].nodes <= whole)
        spare->idle -= widths[choice].nodes;
    return choice;
}
