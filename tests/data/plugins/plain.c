/* Built-in rules once more, by the lists alone: EASY on counted nodes, `saf`, and the widest width.
 */
#include <fragsim/plugin.h>

static int64_t free_at(FragsimDecision *decision, int64_t time, int64_t *next_end)
{
    const int64_t *running;
    int64_t nodes = fragsim_free_nodes(decision);
    *next_end = INT64_MAX;
    for (int64_t i = fragsim_running(decision, &running); i-- > 0;) {
        FragsimJob job;
        fragsim_job(decision, running[i], &job);
        int64_t end = job.start + job.estimate;
        nodes += end <= time ? job.nodes : 0;
        *next_end = end > time && end < *next_end ? end : *next_end;
    }
    return nodes;
}

static int decide(FragsimDecision *decision, void *state)
{
    const int64_t *waiting;
    int64_t now = fragsim_now(decision);
    int64_t shadow = now;
    int64_t spare = -1;
    (void)state;
    for (int64_t i = 0, count = fragsim_waiting(decision, &waiting); i < count; i++) {
        FragsimJob job;
        fragsim_job(decision, waiting[i], &job);
        int is_short = spare < 0 || now + job.estimate <= shadow;
        if (job.nodes <= fragsim_free_nodes(decision) && (is_short || job.nodes <= spare)) {
            fragsim_start(decision, waiting[i], 0);
            spare -= is_short ? 0 : job.nodes;
            continue;
        }
        for (int64_t next = now; spare < 0;) {
            shadow = next;
            spare = free_at(decision, shadow, &next) - job.nodes;
        }
    }
    return 0;
}

static double rank(const FragsimJob *job, int64_t now)
{
    (void)now;
    return (double)job->nodes * (double)job->estimate;
}

static int64_t width(FragsimDecision *decision, int64_t job, void *state)
{
    const FragsimWidth *widths;
    int64_t count = fragsim_widths(decision, job, &widths);
    (void)state;
    return widths[count - 1].nodes;
}

const FragsimPlugin fragsim_plugin = {FRAGSIM_PLUGIN_ABI,         "plain", decide, rank, width,
                                      .flags = FRAGSIM_FIXED_RANK};
