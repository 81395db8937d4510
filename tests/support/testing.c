#include "tests/support/testing.h"

#include <unistd.h>

#include "profiles/builtin.h"
#include "workloads/read.h"

void check_near(double actual, double expected, double tolerance, const char *file, int line)
{
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%.17g is not within %g of %.17g\n", actual, tolerance, expected);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text, part);
    _fail(file, line);
}

int64_t random_between(Random *random, int64_t least, int64_t most)
{
    uint64_t bits = 0;
    for (int half = 0; half < 2; half++) {
        random->state =
            random->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        bits = bits << 32 | random->state >> 32;
    }
    return least + (int64_t)(bits % (uint64_t)(most - least + 1));
}

bool random_chance(Random *random, int percent)
{
    return random_between(random, 0, 99) < percent;
}

Path temporary_file(Span content)
{
    Path path;
    Error error;
    const char *folder = getenv("TMPDIR");
    REQUIRE(path_format(&path, &error, "%s/fragsim-XXXXXX-input", folder ? folder : "/tmp") == 0);
    int fd = mkstemps(path.text, sizeof "-input" - 1);
    REQUIRE(fd >= 0);
    REQUIRE(write(fd, content.at, content.size) == (ssize_t)content.size);
    close(fd);
    return path;
}

int workload_from_text(Workload *workload, const char *text, bool skip_bad_lines, Error *error)
{
    Path path = temporary_file(span_of(text));
    StringList paths = {(const char *[]){path.text}, 1, 1};
    *workload = (Workload){0};
    ReadFiles files = {0};
    int status = workload_read(workload, &paths, &(ReadSettings){.skip_bad_lines = skip_bad_lines},
                               &files, error);
    read_files_free(&files);
    unlink(path.text);
    return status;
}

int profile_from_text(Profile *profile, const char *text, const char *selection, Error *error)
{
    Path path = temporary_file(span_of(text ? text : ""));
    ProfileSettings settings = {
        .sources = {(const char *[]){text ? path.text : BUILTIN_PROFILE}, 1, 1},
        .select = {&selection, selection != NULL, 1}};
    int status = profile_read(profile, &settings, error);
    unlink(path.text);
    return status;
}
