#include <stdlib.h>
#include <string.h>

#include "base/io/input.h"
#include "base/io/output.h"
#include "base/os/path.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

/* Two outputs to one path are open at once. Gives the status of the later commit. */
static int overlap(const char *path, const char *first, const char *second, Error *error)
{
    Output *outputs[] = {output_create(path, error), output_create(path, error)};
    Text kept = {0};
    REQUIRE(outputs[0] && outputs[1]);
    text_add(output_text(outputs[0]), first);
    text_add(output_text(outputs[1]), second);
    assert_int_equal(output_commit(outputs[0], error), 0);
    int status = output_commit(outputs[1], error);
    output_destroy(outputs[0]);
    output_destroy(outputs[1]);
    assert_int_equal(input_read_file(path, &kept, 1 << 20, &(Error){{0}}), 0);
    assert_string_equal(text_string(&kept), first);
    text_free(&kept);
    return status;
}

TEST(a_file_that_another_wrote_meanwhile_is_kept)
{
    char folder[] = "/tmp/fragsim-output-XXXXXX";
    Path path;
    Error error;
    REQUIRE(mkdtemp(folder) && path_format(&path, &error, "%s/out", folder) == 0);
    assert_int_equal(overlap(path.text, "new\n", "other\n", &error), -1);
    assert_int_equal(overlap(path.text, "again\n", "again\nand more\n", &error), -1);
    assert_non_null(strstr(error.text, "another program wrote this file meanwhile"));
    assert_int_equal(overlap(path.text, "same\n", "same\n", &error), 0);
    scratch_remove(folder);
}

RUN_TESTS(CASE(a_file_that_another_wrote_meanwhile_is_kept))
