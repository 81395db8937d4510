#include "tests/support/reference.h"

static bool is_running(const Schedule *schedule, const Time *starts, size_t i, Time now)
{
    return starts[i] != TIME_NONE && starts[i] + schedule->runtimes[i] > now;
}

/* The nodes that a policy expects to be free at `then`. */
static int32_t expected_free(const Schedule *schedule, const Time *starts, Time now, Time then)
{
    int32_t nodes = schedule->machine.nodes;
    for (size_t i = 0; i < schedule->count; i++)
        if (is_running(schedule, starts, i, now) &&
            starts[i] + schedule->requests[i].estimate > then)
            nodes -= schedule->requests[i].nodes;
    return nodes;
}

Time reference_shadow(const Schedule *schedule, const Time *starts, Time now, int32_t nodes)
{
    /* Free nodes only rise with time, so bisect. */
    Time low = now;
    Time high = now;
    for (size_t i = 0; i < schedule->count; i++)
        if (is_running(schedule, starts, i, now))
            high = MAX(high, starts[i] + schedule->requests[i].estimate);
    while (low < high) {
        Time middle = low + (high - low) / 2;
        if (expected_free(schedule, starts, now, middle) >= nodes)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void pass(const Schedule *schedule, Time *starts, Time now, bool backfill)
{
    int32_t free_nodes = expected_free(schedule, starts, now, now);
    Time shadow = TIME_NONE;
    int32_t spare = 0;
    for (size_t i = 0; i < schedule->count && schedule->requests[i].submit <= now && free_nodes;
         i++) {
        const Request *job = &schedule->requests[i];
        if (starts[i] != TIME_NONE)
            continue;
        if (shadow == TIME_NONE && job->nodes > free_nodes) {
            if (!backfill)
                return;
            shadow = reference_shadow(schedule, starts, now, job->nodes);
            spare = expected_free(schedule, starts, now, shadow) - job->nodes;
        }
        bool in_time = shadow == TIME_NONE || now + job->estimate <= shadow;
        if (job->nodes > free_nodes || (!in_time && job->nodes > spare))
            continue;
        starts[i] = now;
        free_nodes -= job->nodes;
        spare -= in_time ? 0 : job->nodes;
    }
}

static Time next_event(const Schedule *schedule, const Time *starts, Time now)
{
    Time next = TIME_NEVER;
    for (size_t i = 0; i < schedule->count; i++) {
        const Request *job = &schedule->requests[i];
        Time event = starts[i] == TIME_NONE ? job->submit : starts[i] + schedule->runtimes[i];
        if (event > now)
            next = MIN(next, event);
    }
    return next;
}

Time *reference_starts(const Schedule *schedule, bool backfill)
{
    Time *starts = calloc(schedule->count + 1, sizeof *starts);
    REQUIRE(starts);
    for (size_t i = 0; i < schedule->count; i++)
        starts[i] = TIME_NONE;
    for (Time now = -1; (now = next_event(schedule, starts, now)) != TIME_NEVER;)
        pass(schedule, starts, now, backfill);
    return starts;
}

Machine random_workload(Workload *workload, uint64_t seed, size_t most_jobs)
{
    static const int32_t sizes[] = {1, 3, 16, 40, 150, 1000};
    static const int32_t cores_per_node[] = {1, 2, 8, 48};
    static const Time gaps[] = {0, 1, 5, 40};
    Random random = {seed};
    Error error;
    Machine machine = {sizes[random_between(&random, 0, 5)],
                       cores_per_node[random_between(&random, 0, 3)], SIZE_FROM_OPTION};
    int64_t all_cores = (int64_t)machine.nodes * machine.cores_per_node;
    int64_t usual_cores = 1 + ((all_cores - 1) >> random_between(&random, 0, 7));
    Time gap = gaps[random_between(&random, 0, 3)];
    /* A coarse clock makes many events coincide. */
    Time longest = random_chance(&random, 50) ? 8 : 300;
    Time tick = random_chance(&random, 50) ? SECOND : 7;
    Time submit = 0;
    *workload = (Workload){.keeps_users = true};
    for (int64_t left = random_between(&random, (int64_t)most_jobs / 2, (int64_t)most_jobs); left;
         left--) {
        Job job = {.submit = submit += tick * random_between(&random, 0, gap),
                   .runtime = tick * random_between(&random, 1, longest)};
        job.estimate = random_chance(&random, 30) ? job.runtime
                                                  : tick * random_between(&random, 1, 2 * longest);
        job.cores = (int32_t)random_between(
            &random, 1, random_chance(&random, 10) ? all_cores + 2 : usual_cores);
        JobDetail detail = JOB_DETAIL_NONE;
        char user = (char)random_between(&random, 'a', 'e'); /* e stands for none */
        REQUIRE(workload_name_user(workload, (Span){&user, user != 'e'}, &detail));
        REQUIRE(workload_add(workload, job, &detail, &error) == 0);
    }
    return machine;
}
