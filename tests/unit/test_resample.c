#include "tests/support/testing.h"
#include "workloads/models/resample.h"

#define ONE_DAY (86400 * SECOND)
#define ONE_WEEK (7 * ONE_DAY)

enum { WEEKS = 20, USERS = 6, SEEDS = 400 };

/* User 0 submits on every day. User u of the others does so in weeks 3u and 3u + 1. Each job has
 * its place for an id, depends on its user's job before it, and is a task of its user's array. */
static Workload make_log(void)
{
    Workload log = {0};
    Error error;
    uint32_t last[USERS] = {0};
    for (uint32_t user = 0; user < USERS; user++)
        names_add(&log.users, span_of((char[]){(char)('a' + user), 0}));
    for (uint32_t day = 0; day < 7 * WEEKS; day++)
        for (uint32_t user = 0; user < USERS; user++) {
            JobDetail detail = JOB_DETAIL_NONE;
            Job job = {day * ONE_DAY + user * SECOND, SECOND, SECOND, 1, (JobId)log.count};
            detail.user = user;
            if (!user || day / 7 - 3 * user < 2)
                assert_int_equal(workload_add(&log, job, &detail, &error), 0);
        }
    assert_int_equal(holds_reserve(&log.holds, log.count, &error), 0);
    log.holds.array_count = USERS;
    for (uint32_t job = 0; job < log.count; job++) {
        uint32_t user = log.details[job].user;
        log.holds.jobs[job] = (JobHold){.array = user, .throttle = 1};
        if (last[user])
            holds_add_dependency(&log.holds, job, (Dependency){.job = last[user] - 1}, &error);
        last[user] = job + 1;
    }
    return log;
}

static void check_job(const Workload *drawn, size_t place, const Workload *log)
{
    Job job = drawn->jobs[place];
    const JobHold *hold = &drawn->holds.jobs[place];
    bool has_a_day_before = log->holds.jobs[job.id].dependency_count && job.submit >= ONE_DAY;
    assert_true(job.submit >= (place ? drawn->jobs[place - 1].submit : 0));
    assert_true(job.submit < WEEKS * ONE_WEEK);
    assert_int_equal((job.submit - log->jobs[job.id].submit) % ONE_WEEK, 0);
    assert_int_equal(drawn->details[place].user, log->details[job.id].user);
    assert_int_equal(hold->dependency_count, has_a_day_before);
    assert_true(hold->array < drawn->holds.array_count);
    if (!has_a_day_before)
        return;
    uint32_t before = drawn->holds.dependencies[hold->first_dependency].job;
    assert_int_equal(drawn->jobs[before].submit, job.submit - ONE_DAY);
    assert_int_equal(drawn->holds.jobs[before].array, hold->array);
}

/* A temporary user has 14 jobs, and about a Poisson number of copies with mean 1. So the mean of
 * the five users' jobs over the seeds has an error of about 14 sqrt(5 / 400) = 1.6. */
TEST(users_move_by_whole_weeks_and_keep_their_dependencies_and_the_load)
{
    Workload log = make_log();
    double temporary = 0;
    double starts_anew = 0;
    Error error;
    assert_int_equal(resample_check(&log, &error), 0);
    for (int64_t seed = 0; seed < SEEDS; seed++) {
        Workload drawn;
        size_t long_term = 0;
        assert_int_equal(resample_users(&drawn, &log, seed, &error), 0);
        for (size_t i = 0; i < drawn.count; i++) {
            check_job(&drawn, i, &log);
            long_term += drawn.details[i].user == 0;
        }
        assert_int_equal(long_term, 7 * WEEKS);
        temporary += (double)(drawn.count - long_term);
        starts_anew += drawn.jobs[0].id == 0;
        resample_free(&drawn);
    }
    assert_near(temporary / SEEDS, 70, 5);
    assert_near(starts_anew / SEEDS, 1.0 / WEEKS, 0.035);
    workload_free(&log);
}

RUN_TESTS(CASE(users_move_by_whole_weeks_and_keep_their_dependencies_and_the_load))
