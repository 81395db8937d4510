/* cmocka, and what the unit tests share. */
#ifndef FRAGSIM_TESTS_TESTING_H
#define FRAGSIM_TESTS_TESTING_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/os/path.h"
#include "profiles/profile.h"
#include "workloads/workload.h"

#define TEST(name) static void name(void **state __attribute__((unused)))
#define RUN_TESTS(...) \
    int main(void) \
    { \
        const struct CMUnitTest tests[] = {__VA_ARGS__}; \
        return cmocka_run_group_tests(tests, NULL, NULL); \
    }
#define CASE cmocka_unit_test

/* cmocka's failures leave by longjmp; this tells the static analyser so. */
#define REQUIRE(condition) \
    do { \
        if (!(condition)) { \
            fail_msg("not true: %s", #condition); \
            abort(); \
        } \
    } while (0)

/* How many random cases to try: a sanitizer makes each take five times as long. */
#ifdef __SANITIZE_ADDRESS__
#define SEEDS(count) (((count) + 2) / 3)
#else
#define SEEDS(count) (count)
#endif

#define assert_near(actual, expected, tolerance) \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* A seeded generator of the tests' own, so that no case depends on the code under test. */
typedef struct {
    uint64_t state;
} Random;

int64_t random_between(Random *random, int64_t least, int64_t most);
bool random_chance(Random *random, int percent);

/* A file in the temporary folder, which the caller unlinks. */
Path temporary_file(Span content);

/* These read text as the commands read a file; the file is called "input" in errors. */
int workload_from_text(Workload *workload, const char *text, bool skip_bad_lines, Error *error);
/* NULL text gives the built-in profile. */
int profile_from_text(Profile *profile, const char *text, const char *selection, Error *error);

#endif
