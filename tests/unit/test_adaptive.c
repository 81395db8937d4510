/* What `adaptive` promises: it never loses on a batch, and it cannot see the future. */
#include "base/os/cpu.h"
#include "tests/support/cases.h"
#include "tests/support/reference.h"

typedef struct {
    Profile profile;
    Workload workload;
    Machine machine;
    ReplaySettings settings;
} Case;

static void set_up(Case *each, uint64_t seed, size_t most_jobs)
{
    Error error;
    Random random = {seed + 77};
    REQUIRE(profile_from_text(&each->profile, NULL, NULL, &error) == 0);
    each->machine = random_workload(&each->workload, seed, most_jobs);
    each->settings = replay_settings_preset();
    each->settings.policy = (int64_t)(seed % 4);
    each->settings.seed = (int64_t)seed;
    each->settings.objective = random_between(&random, OBJECTIVE_MAKESPAN, OBJECTIVE_TURNAROUND);
    set_option(&each->settings, "fragment", "adaptive");
    vary_options(&each->settings, &random);
}

static void tear_down(Case *each)
{
    workload_free(&each->workload);
    profile_free(&each->profile);
}

static Replay replay_of(const Case *each, const Workload *workload)
{
    return replayed((ReplayInputs){workload, &each->profile, .vectors = cpu_has_vectors()},
                    each->settings, each->machine);
}

static Time objective_under(Case *each, const char *mode)
{
    set_option(&each->settings, "fragment", mode);
    Replay replay = replay_of(each, &each->workload);
    replay_free(&replay);
    return each->settings.objective == OBJECTIVE_MAKESPAN ? replay.metrics.makespan
                                                          : replay.metrics.mean_turnaround;
}

TEST(on_a_batch_with_exact_estimates_it_is_never_slower_than_off_or_always)
{
    size_t gains = 0;
    for (uint64_t seed = 0; seed < SEEDS(160); seed++) {
        Case each;
        set_up(&each, seed, 24);
        each.settings.estimates = ESTIMATES_EXACT;
        for (size_t i = 0; i < each.workload.count; i++)
            each.workload.jobs[i].submit = 5 * SECOND;
        Time adaptive = objective_under(&each, "adaptive");
        Time off = objective_under(&each, "off");
        Time always = objective_under(&each, "always");
        assert_true(adaptive <= MIN(off, always));
        gains += adaptive < MIN(off, always);
        tear_down(&each);
    }
    assert_true(gains > SEEDS(20));
}

/* Gives the jobs that had extra nodes before the cut. */
static size_t assert_same_before(Replay other, const Replay *whole, Time cut)
{
    size_t widened = 0;
    for (size_t i = 0; i < other.schedule.count; i++) {
        assert_int_equal(MIN(other.schedule.starts[i], cut), MIN(whole->schedule.starts[i], cut));
        if (whole->schedule.starts[i] >= cut)
            continue;
        assert_int_equal(other.schedule.requests[i].nodes, whole->schedule.requests[i].nodes);
        widened += whole->schedule.requests[i].curve != CURVE_NONE;
    }
    replay_free(&other);
    return widened;
}

/* Every job that has not ended by the cut turns out to run to its limit. */
static void prolong_unended(Workload *workload, const Schedule *schedule, Time cut)
{
    for (size_t i = 0; i < schedule->count; i++) {
        Job *job = &workload->jobs[schedule->requests[i].job];
        if (schedule_finish(schedule, i) >= cut)
            job->runtime = MAX(job->runtime, job->estimate);
    }
}

TEST(neither_later_jobs_nor_unknown_run_times_change_a_start_or_a_width)
{
    size_t widened = 0;
    for (uint64_t seed = 0; seed < SEEDS(48); seed++) {
        Case each;
        set_up(&each, seed, seed % 4 == 2 ? 250 : 900);
        each.settings.order = seed % 3 ? 0 : each.settings.order;
        each.settings.reservations = MIN(each.settings.reservations, 3);
        Replay whole = replay_of(&each, &each.workload);
        Workload head = each.workload;
        head.count = seed % 8 == 7 ? 1 : head.count * 3 / 4;
        Time cut = each.workload.jobs[head.count].submit;
        widened += assert_same_before(replay_of(&each, &head), &whole, cut);
        prolong_unended(&each.workload, &whole.schedule, cut);
        if (each.settings.estimates != ESTIMATES_EXACT)
            assert_same_before(replay_of(&each, &each.workload), &whole, cut);
        replay_free(&whole);
        tear_down(&each);
    }
    assert_true(widened > 200);
}

RUN_TESTS(CASE(on_a_batch_with_exact_estimates_it_is_never_slower_than_off_or_always),
          CASE(neither_later_jobs_nor_unknown_run_times_change_a_start_or_a_width))
