/* Does what the environment's TRICK says, right or wrong. */
#include <fragsim/plugin.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifndef ABI
#define ABI FRAGSIM_PLUGIN_ABI
#endif
#ifndef NAME
#define NAME "trick"
#endif
#ifndef FLAGS
#define FLAGS 0
#endif

static int is(const char *trick)
{
    const char *chosen = getenv("TRICK");
    return chosen && strcmp(chosen, trick) == 0;
}

static void go_wrong(FragsimDecision *decision, int64_t job)
{
    if (is("overfill"))
        while ((job = fragsim_first(decision)) >= 0)
            fragsim_start(decision, job, 0);
    if (is("twice") && fragsim_start(decision, job, 0) == 0)
        fragsim_start(decision, job, 0);
    if (is("future"))
        fragsim_job(decision, job + 1, &(FragsimJob){0});
    if (is("null"))
        fragsim_waiting(decision, NULL);
    if (is("odd-width"))
        fragsim_start(decision, job, 3);
    if (is("reserved") && fragsim_reserve(decision, job) >= 0)
        fragsim_start(decision, job, 0);
    if (is("past"))
        fragsim_wake(decision, 0);
}

/* It looks at every width, and takes the widest that fits only if told to. */
static int start(FragsimDecision *decision, int64_t job)
{
    const FragsimWidth *widths;
    int64_t nodes = 0;
    for (int64_t i = 0, count = fragsim_widths(decision, job, &widths); i < count; i++)
        if (fragsim_fits(decision, job, widths[i].nodes) == 1 && (!i || is("widen")))
            nodes = widths[i].nodes;
    return nodes && fragsim_start(decision, job, nodes) == 0;
}

/* Only a job that has ended shows its end. */
static int shows_an_end(FragsimDecision *decision)
{
    const int64_t *running;
    FragsimJob job = {.end = FRAGSIM_NONE};
    for (int64_t i = fragsim_running(decision, &running); i-- > 0 && job.end == FRAGSIM_NONE;)
        fragsim_job(decision, running[i], &job);
    return job.end != FRAGSIM_NONE;
}

/* EASY with three reservations, or one. */
static int decide(FragsimDecision *decision, void *state)
{
    void **block = state;
    int reservations = FLAGS || is("greedy") ? 3 : 1;
    int64_t job = fragsim_first(decision);
    if ((!*block && !(*block = malloc(1))) || is("give-up") || shows_an_end(decision))
        return -1;
    if (is("lazy"))
        return 0;
    if (is("late") && fragsim_now(decision) < 7 * FRAGSIM_SECOND)
        return fragsim_wake(decision, 7 * FRAGSIM_SECOND);
    go_wrong(decision, job);
    while (reservations && (job = fragsim_first(decision)) >= 0)
        if (!start(decision, job) && fragsim_reserve(decision, job) >= 0)
            reservations--;
        else if (*fragsim_decision_error(decision))
            return 0;
    while ((job = fragsim_first_to_fit(decision)) >= 0)
        start(decision, job);
    return 0;
}

static void release(void *state)
{
    free(*(void **)state);
}

/* As `wfp`. */
static double rank(const FragsimJob *job, int64_t now)
{
    double ratio = (double)(now - job->submit) / (double)job->estimate;
    return is("nan") ? NAN : -(ratio * ratio * ratio * (double)job->nodes);
}

static int64_t width(FragsimDecision *decision, int64_t job, void *state)
{
    (void)state;
    if (is("act"))
        fragsim_start(decision, job, 0);
    return is("too-wide") ? 1000 : 0;
}

const FragsimPlugin fragsim_plugin = {ABI,   NAME,  decide,         rank,
                                      width, FLAGS, sizeof(void *), release};
