/* easy_plugin.c is EASY backfilling as a plug-in. */
#include <fragsim/plugin.h>

static int decide(FragsimDecision *decision, void *state)
{
    int64_t job;
    (void)state;
    while ((job = fragsim_first(decision)) >= 0 && fragsim_fits(decision, job, 0))
        fragsim_start(decision, job, 0);
    if (job >= 0)
        fragsim_reserve(decision, job);
    while ((job = fragsim_first_to_fit(decision)) >= 0)
        fragsim_start(decision, job, 0);
    return 0;
}

const FragsimPlugin fragsim_plugin = {FRAGSIM_PLUGIN_ABI, "my-easy", .decide = decide};
