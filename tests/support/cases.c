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
