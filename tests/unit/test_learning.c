/* How `adaptive` learns: from what ended jobs have shown and nothing else, and for each app. */
#include <unistd.h>

#include "tests/support/cases.h"
#include "workloads/read.h"

enum { JOBS = 1600, NODES = 48, CORES_PER_NODE = 8 };
/* The app `c` first comes with this job, when the learner and the tuner have a past. */
enum { FIRST_OF_C = 1100 };

#define CURVE(app, on_two, on_three) \
    app ",8,8,1,100\n" app ",8,8,2," #on_two "\n" app ",8,8,3," #on_three "\n"
#define PROFILE(curves) "app,ranks,cores_per_node,nodes,seconds\n" curves
#define GAINS(app) CURVE(app, 40, 32)
#define GAINS_NOTHING(app) CURVE(app, 100, 100)
#define BELIEVED PROFILE(GAINS("a") GAINS("b") GAINS("c"))

typedef struct {
    Profile believed;
    Workload workload;
    ReplaySettings settings;
} Case;

/* Jobs come in few kinds, so that the learner finds pairs. Where they use most of their limits, the
 * planner works too. None reaches its limit at N. */
static void make_jobs(Workload *workload, Random *random, int count)
{
    Text csv = {0};
    Error error;
    int64_t submit = 0;
    int64_t least_percent = random_chance(random, 50) ? 85 : 40;
    int64_t longest_gap = random_between(random, 110, 260);
    text_add(&csv, "job_id,submit,cores,runtime,estimate,app,user\n");
    for (int i = 0; i < count; i++) {
        int app = i >= FIRST_OF_C && random_chance(random, 10) ? 'c' : 'a' + i % 2;
        int64_t limit = app == 'c' ? 9000 : 600 << random_between(random, 0, 2);
        int64_t runtime = limit * (least_percent + random_between(random, 0, 14)) / 100;
        int64_t cores = CORES_PER_NODE << random_between(random, 0, 2);
        submit += random_chance(random, 20) ? 0 : random_between(random, 0, longest_gap);
        text_format(&csv, "%d,%d,%d,%d,%d,%c,u%d\n", i, (int)submit, (int)cores, (int)runtime,
                    (int)limit, app, i % 5);
    }
    Path path = temporary_file(text_span(&csv));
    ReadFiles files = {0};
    *workload = (Workload){.keeps_users = true};
    REQUIRE(workload_read(workload, &(StringList){(const char *[]){path.text}, 1, 1},
                          &(ReadSettings){0}, &files, &error) == 0);
    read_files_free(&files);
    unlink(path.text);
    text_free(&csv);
}

static void set_up(Case *each, Random *random, int jobs)
{
    Error error;
    REQUIRE(profile_from_text(&each->believed, BELIEVED, NULL, &error) == 0);
    make_jobs(&each->workload, random, jobs);
    each->settings = replay_settings_preset();
    each->settings.seed = random_between(random, 1, 1000);
    set_option(&each->settings, "fragment", "adaptive");
}

/* Exact estimates tell every run time in advance, so they are left out. */
static void vary_site(ReplaySettings *settings, Random *random)
{
    static const char *const policies[] = {"easy", "easy", "fcfs", "first-fit", "conservative"};
    const char *policy = policies[random_between(random, 0, COUNT_OF(policies) - 1)];
    set_option(settings, "policy", policy);
    if (strcmp(policy, "conservative") != 0 && random_chance(random, 30))
        set_option(settings, "estimates", "history");
    settings->limit_rule = random_chance(random, 50) ? LIMIT_KEPT : LIMIT_SCALED;
}

static void tear_down(Case *each)
{
    workload_free(&each->workload);
    profile_free(&each->believed);
}

static Replay replay_with_truth(const Case *each, const char *truth)
{
    Path path = temporary_file(span_of(truth));
    ReplaySettings settings = each->settings;
    Profile believed = each->believed;
    SiteFiles files = {0};
    Error error;
    settings.true_profile = path.text;
    REQUIRE(site_files_add(&files, FILE_TRUE_PROFILE, &settings.true_profile, path.text, &error) ==
            0);
    REQUIRE(site_files_read_true_profiles(&files, &believed, (StringList){0}, &error) == 0);
    Replay replay = replayed((ReplayInputs){&each->workload, &believed, .files = &files}, settings,
                             (Machine){NODES, CORES_PER_NODE, SIZE_FROM_OPTION});
    site_files_free(&files);
    unlink(path.text);
    return replay;
}

/* The first instant at which a job starts or ends in one schedule and not in the other. */
static Time first_difference(const Schedule *one, const Schedule *other)
{
    Time first = TIME_NEVER;
    for (size_t i = 0; i < one->count; i++) {
        if (one->starts[i] != other->starts[i])
            first = MIN(first, MIN(one->starts[i], other->starts[i]));
        if (schedule_finish(one, i) != schedule_finish(other, i))
            first = MIN(first, MIN(schedule_finish(one, i), schedule_finish(other, i)));
    }
    return first;
}

/* Gives the number of widened jobs among those from `first` on that arrive before `until`. */
static size_t assert_same_widths(const Schedule *one, const Schedule *other, size_t first,
                                 Time until)
{
    size_t widened = 0;
    for (size_t i = 0; i < one->count && one->requests[i].submit < until; i++) {
        assert_int_equal(one->requests[i].nodes, other->requests[i].nodes);
        widened += i >= first && schedule_extra_nodes(one, i);
    }
    return widened;
}

/* A wrong width shows at the job's start at the earliest, which may be the instant of its arrival.
 * So the jobs of that instant are compared too, unless one ends then in only one schedule. */
static Time alike_until(const Schedule *one, const Schedule *other)
{
    Time first = first_difference(one, other);
    for (size_t i = 0; i < one->count; i++)
        if ((schedule_finish(one, i) == first) != (schedule_finish(other, i) == first))
            return first;
    return first == TIME_NEVER ? first : first + 1;
}

TEST(a_true_curve_changes_no_width_before_a_job_has_shown_it)
{
    static const char *const truths[] = {PROFILE(GAINS("a") GAINS("b") GAINS_NOTHING("c")),
                                         PROFILE(GAINS("a") GAINS("b") CURVE("c", 30, 20)),
                                         PROFILE(GAINS("a") GAINS("b") CURVE("c", 150, 300))};
    size_t widened = 0;
    for (uint64_t seed = 0; seed < SEEDS(12); seed++) {
        Random random = {seed};
        Case each;
        set_up(&each, &random, JOBS);
        vary_site(&each.settings, &random);
        each.settings.speedup_scale = random_chance(&random, 50) ? 1 : 0.8;
        Replay one = replay_with_truth(&each, BELIEVED);
        Replay other = replay_with_truth(&each, truths[seed % COUNT_OF(truths)]);
        widened += assert_same_widths(&one.schedule, &other.schedule, FIRST_OF_C,
                                      alike_until(&one.schedule, &other.schedule));
        replay_free(&one);
        replay_free(&other);
        tear_down(&each);
    }
    assert_true(widened > SEEDS(12) * 10);
}

/* Jobs that have not ended by the cut take longer, and those that come after it are others. */
static void change_the_unseen(Workload *workload, const Schedule *schedule, Time cut,
                              Random *random)
{
    for (size_t i = 0; i < schedule->count; i++) {
        Job *job = &workload->jobs[schedule->requests[i].job];
        if (job->submit > cut) {
            job->submit += SECOND;
            job->cores = CORES_PER_NODE << random_between(random, 0, 2);
            job->estimate *= 2;
        }
        if (schedule_finish(schedule, i) > cut)
            job->runtime = random_between(random, job->runtime, job->estimate);
    }
}

/* A job that will outrun its limit is booked for its true run time, which moves other jobs' starts.
 * So the scales here kill nobody. */
TEST(neither_unended_nor_later_jobs_change_a_width)
{
    size_t widened = 0;
    for (uint64_t seed = 0; seed < SEEDS(12); seed++) {
        Random random = {seed + 100};
        Case each;
        set_up(&each, &random, JOBS);
        vary_site(&each.settings, &random);
        each.settings.speedup_scale =
            each.settings.limit_rule == LIMIT_KEPT ? (double)(seed % 3) * 0.4 : 1.5;
        Time cut = each.workload.jobs[random_between(&random, 50, JOBS - 50)].submit;
        Replay one = replay_with_truth(&each, BELIEVED);
        change_the_unseen(&each.workload, &one.schedule, cut, &random);
        Replay other = replay_with_truth(&each, BELIEVED);
        assert_in_range(first_difference(&one.schedule, &other.schedule), cut + 1, TIME_NEVER - 1);
        widened += assert_same_widths(&one.schedule, &other.schedule, 0, cut + 1);
        replay_free(&one);
        replay_free(&other);
        tear_down(&each);
    }
    assert_true(widened > SEEDS(12) * 100);
}

/* The second site's programs gain nothing, but its widened jobs are short enough at N to take just
 * as long as the first's. Nobody could tell the two apart. */
TEST(what_a_widened_job_would_have_taken_at_n_is_never_seen)
{
    size_t widened = 0;
    for (uint64_t seed = 0; seed < SEEDS(12); seed++) {
        Random random = {seed + 200};
        Case each;
        set_up(&each, &random, JOBS);
        vary_site(&each.settings, &random);
        each.settings.speedup_scale = 0.3 + 0.4 * (double)(seed % 4);
        Replay one = replay_with_truth(&each, BELIEVED);
        for (size_t i = 0; i < one.schedule.count; i++)
            each.workload.jobs[one.schedule.requests[i].job].runtime = one.schedule.runtimes[i];
        each.settings.speedup_scale = 0;
        Replay other = replay_with_truth(&each, BELIEVED);
        widened += assert_same_widths(&one.schedule, &other.schedule, 0, TIME_NEVER);
        assert_int_equal(first_difference(&one.schedule, &other.schedule), TIME_NEVER);
        replay_free(&one);
        replay_free(&other);
        tear_down(&each);
    }
    assert_true(widened > SEEDS(12) * 200);
}

/* Among the jobs of the last third. */
static double share_widened(const Schedule *schedule, const char *app)
{
    const Workload *workload = schedule->workload;
    uint32_t wanted = names_find(&workload->apps, span_of(app));
    double jobs = 0;
    double widened = 0;
    for (size_t i = schedule->count * 2 / 3; i < schedule->count; i++)
        if (workload_detail(workload, schedule->requests[i].job).app == wanted) {
            jobs++;
            widened += schedule_extra_nodes(schedule, i) > 0;
        }
    return widened / jobs;
}

/* One job in eight at most goes against the rule, so that the learner has pairs. */
TEST(it_backs_off_for_the_app_that_gains_nothing_and_keeps_widening_the_other)
{
    static const char *const truths[] = {PROFILE(GAINS_NOTHING("a") GAINS("b") GAINS("c")),
                                         PROFILE(GAINS("a") GAINS_NOTHING("b") GAINS("c"))};
    for (uint64_t seed = 0; seed < SEEDS(6); seed++) {
        Random random = {seed + 300};
        Case each;
        set_up(&each, &random, 3000);
        each.settings.limit_rule = seed / 2 % 2 ? LIMIT_KEPT : LIMIT_SCALED;
        Replay replay = replay_with_truth(&each, truths[seed % 2]);
        assert_true(share_widened(&replay.schedule, seed % 2 ? "b" : "a") < 0.15);
        assert_true(share_widened(&replay.schedule, seed % 2 ? "a" : "b") > 0.8);
        replay_free(&replay);
        tear_down(&each);
    }
}

RUN_TESTS(CASE(a_true_curve_changes_no_width_before_a_job_has_shown_it),
          CASE(neither_unended_nor_later_jobs_change_a_width),
          CASE(what_a_widened_job_would_have_taken_at_n_is_never_seen),
          CASE(it_backs_off_for_the_app_that_gains_nothing_and_keeps_widening_the_other))
