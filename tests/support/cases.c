#include "tests/support/cases.h"

Replay replayed(ReplayInputs inputs, ReplaySettings settings, Machine machine)
{
    Replay replay = {0};
    Error error;
    if (replay_run(&replay, inputs, settings, machine, &error) < 0)
        fail_msg("%s", error.text);
    return replay;
}

void set_option(ReplaySettings *settings, const char *name, const char *value)
{
    Error error;
    const Option *option = option_find(replay_options, &(Suggestion){.typed = span_of(name)});
    REQUIRE(option && option_set(option, settings, value, name, &error) == 0);
}

void vary_options(ReplaySettings *settings, Random *random)
{
    ReplaySettings preset = replay_settings_preset();
    int64_t orders = 0;
    while (order_name((size_t)orders))
        orders++;
    settings->order = random_between(random, 0, orders - 1);
    settings->estimates = random_between(
        random, 0, policy_at((size_t)settings->policy) == &policy_conservative ? 1 : 2);
    settings->reservations =
        random_chance(random, 50) ? 1 : 1 + (1 << random_between(random, 0, 6));
    settings->backfill_order = random_chance(random, 30);
    settings->half_life = random_chance(random, 50) ? 200 * SECOND : preset.half_life;
    settings->overrun = random_chance(random, 25);
    settings->width = random_between(random, 0, 2);
    settings->min_efficiency = random_chance(random, 70) ? 0 : 0.04;
    settings->max_width = random_chance(random, 70) ? preset.max_width : -50;
    settings->correction = random_between(random, CORRECTION_LIMIT, CORRECTION_DOUBLING);
    replay_settings_simplify(settings, &preset);
}

Workload uniform_workload(uint64_t seed, size_t jobs, JobBounds most)
{
    Random random = {seed};
    Error error;
    Workload workload = {.keeps_users = true};
    for (Time submit = 0; workload.count < jobs; submit += random_between(&random, 0, most.gap)) {
        Job job = {submit * SECOND, random_between(&random, 1, most.runtime) * SECOND,
                   .cores = (int32_t)random_between(&random, 1, most.cores)};
        JobDetail detail = JOB_DETAIL_NONE;
        char user = (char)random_between(&random, 'a', 'a' + most.users - 1);
        job.estimate = job.runtime + random_between(&random, 0, most.runtime) * SECOND;
        REQUIRE(workload_name_user(&workload, (Span){&user, 1}, &detail));
        REQUIRE(workload_add(&workload, job, &detail, &error) == 0);
    }
    return workload;
}
