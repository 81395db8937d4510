#include "base/os/parallel.h"
#include "tests/support/testing.h"

enum { TASKS = 5000 };

static int count_call(void *calls, size_t index, size_t worker, Error *error)
{
    ((int *)calls)[index]++;
    return worker < 4 ? 0 : FAIL(error, "worker %zu", worker);
}

static int fail_late(void *context, size_t index, size_t worker, Error *error)
{
    (void)context;
    (void)worker;
    return index < 1234 ? 0 : FAIL(error, "task %zu", index);
}

TEST(every_task_runs_once)
{
    int calls[TASKS] = {0};
    Error error;
    assert_int_equal(parallel_for(TASKS, 4, count_call, calls, &error), 0);
    for (size_t i = 0; i < TASKS; i++)
        assert_int_equal(calls[i], 1);
}

TEST(the_error_is_that_of_the_first_task_to_fail)
{
    for (size_t threads = 1; threads <= 8; threads++) {
        Error error;
        assert_int_equal(parallel_for(TASKS, threads, fail_late, NULL, &error), -1);
        assert_string_equal(error.text, "task 1234");
    }
}

RUN_TESTS(CASE(every_task_runs_once), CASE(the_error_is_that_of_the_first_task_to_fail))
