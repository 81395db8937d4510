#include "base/os/cpu.h"
#include "tests/support/testing.h"
#include "workloads/finish.h"
#include "workloads/formats/format.h"
#include "workloads/formats/swf/columns.h"
#include "workloads/formats/swf/vector.h"

#define REST " -1 -1 -1 -1 -1 -1 -1\n" /* fields 12 to 18 */

TEST(fields_are_taken_as_the_manual_says)
{
    Workload workload;
    Error error;
    REQUIRE(workload_from_text(
                &workload,
                "; MaxNodes: 4 (of 8)\n;MaxProcs: 32\n"
                "1 20 5 100 8 -1 -1 16 200 -1 1" REST
                "007 10 5 1.5e2 8 0.25 -1 -1 -1 -1 0 ann staff a.out q -1 -1 -1 {1,2} extra\r\n\n"
                "3 30 5 0 8 -1 -1 8 1 -1 1" REST "4 30 5 9 -1 -1 -1 0 1 -1 1" REST
                "5 -1 5 9 1 -1 -1 1 1 -1 1" REST,
                false, &error) == 0);
    IdBuffer buffer;
    assert_int_equal(workload.count, 2);
    assert_int_equal(workload.stated_processors, 32);
    assert_int_equal(workload.stated_nodes, 4);
    assert_string_equal(workload_id_text(&workload, workload.jobs[0].id, &buffer), "007");
    assert_int_equal(workload.jobs[0].cores, 8);
    assert_int_equal(workload.jobs[0].estimate, 150 * SECOND);
    assert_int_equal(workload.jobs[1].cores, 16);
    assert_int_equal(workload.jobs[1].estimate, 200 * SECOND);
    assert_memory_equal(&workload.left_out, (&(LeftOut){1, 1, 1, 0, .partial_runs = 0}),
                        sizeof(LeftOut));
    workload_free(&workload);
}

TEST(parts_are_left_out_only_beside_a_summary_line)
{
    Workload workload;
    Error error;
    REQUIRE(workload_from_text(&workload,
                               "1 0 0 10 1 -1 -1 1 -1 -1 2" REST "1 0 0 30 1 -1 -1 1 -1 -1 1" REST
                               "1 0 0 20 1 -1 -1 1 -1 -1 3" REST
                               "2 1 0 40 1 -1 -1 1 -1 -1 2" REST /* no summary: an exit code */
                               "3 2 0 -1 1 -1 -1 1 -1 -1 5" REST "3 2 0 50 1 -1 -1 1 -1 -1 4" REST,
                               false, &error) == 0);
    assert_int_equal(workload.count, 2);
    assert_int_equal(workload.jobs[0].runtime, 30 * SECOND);
    assert_int_equal(workload.jobs[1].runtime, 40 * SECOND);
    assert_int_equal(workload.left_out.partial_runs, 3);
    assert_int_equal(workload.left_out.no_runtime, 1);
    workload_free(&workload);
}

static void add_field(Text *log, Random *random, size_t field, int oddness)
{
    static const char *const odd[] = {"0",
                                      "-0",
                                      "007",
                                      "-1",
                                      "-2",
                                      "-10",
                                      "1-1",
                                      "--1",
                                      "-",
                                      ".",
                                      "1.",
                                      ".5",
                                      "2.0",
                                      "1.2.3",
                                      "1e3",
                                      "+4",
                                      "abc",
                                      "2",
                                      "3",
                                      "4",
                                      "9999999",
                                      "10000000",
                                      "2147483647",
                                      "2147483648",
                                      "100000000000",
                                      "100000000001",
                                      "999999999999999",
                                      "1000000000000000",
                                      "\xC3\xA9",
                                      ";",
                                      "\v",
                                      "4\r"};
    if (random_between(random, 0, 999) < oddness)
        text_add(log, odd[random_between(random, 0, COUNT_OF(odd) - 1)]);
    else if (field == 10)
        text_add_integer(log, random_between(random, -1, 1));
    else if (field > 1 && random_chance(random, 30))
        text_add(log, "-1");
    else
        text_add_integer(log, random_between(random, 1, field < 2 ? 99999999 : 9999));
}

static void make_log(Text *log, Random *random, size_t lines)
{
    int oddness = (int)random_between(random, 0, 30);
    const char *ending = random_chance(random, 20) ? "\r\n" : "\n";
    text_add(log, random_chance(random, 70) ? "; MaxProcs: 64\n" : "; no size\n");
    for (size_t line = 0; line < lines; line++, text_add(log, ending)) {
        size_t fields = random_chance(random, 3) ? (size_t)random_between(random, 0, 24) : 18;
        int most_blanks = random_chance(random, 20) ? 5 : 1;
        for (size_t field = 0; field < fields; field++) {
            for (int64_t blanks = random_between(random, field > 0, most_blanks); blanks; blanks--)
                text_add_char(log, random_chance(random, 5) ? '\t' : ' ');
            add_field(log, random, field, oddness);
        }
    }
}

/* Now and then a field overflows its column, or one byte is changed for any that may matter. */
static void make_log_in_columns(Text *log, Random *random, size_t lines)
{
    static const char bytes[] = " \t\r\n-.0123459/:;=\xB0";
    int oddness = (int)random_between(random, 0, 12);
    const char *ending = random_chance(random, 20)   ? "\r\n"
                         : random_chance(random, 20) ? " \n"
                                                     : "\n";
    int widths[18];
    Text field = {0};
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        widths[i] = (int)random_between(random, i < 2 ? 8 : 4,
                                        random_chance(random, 10) ? 18 : 4 + 5 * (i < 2));
    text_add(log, "; MaxProcs: 64\n");
    for (size_t line = 0; line < lines; line++) {
        size_t start = log->size;
        for (size_t i = 0; i < COUNT_OF(widths); i++, text_clear(&field)) {
            add_field(&field, random, i, oddness);
            text_format(log, "%s%*s", i ? " " : "", widths[i], field.data);
        }
        text_add(log, ending);
        if (random_chance(random, oddness))
            log->data[random_between(random, (int64_t)start, (int64_t)log->size - 1)] =
                bytes[random_between(random, 0, sizeof bytes - 2)];
    }
    text_free(&field);
}

static int read_with(Workload *workload, const Text *log, bool vectors, bool skip_bad_lines,
                     Error *error)
{
    Input input;
    *error = (Error){{0}};
    REQUIRE(input_open_text(&input, "log", log->data, error) == 0);
    int status = format_swf.read(&(Reading){&input, "input", workload,
                                            &(ReadSettings){.skip_bad_lines = skip_bad_lines},
                                            .job_limit = JOB_LIMIT, .vectors = vectors},
                                 error);
    input_close(&input);
    return status < 0 ? -1 : workload_finish(workload, error);
}

static void assert_same_jobs(const Workload *fast, const Workload *plain)
{
    assert_int_equal(fast->count, plain->count);
    assert_memory_equal(&fast->left_out, &plain->left_out, sizeof(LeftOut));
    for (size_t i = 0; i < plain->count; i++) {
        assert_memory_equal(&fast->jobs[i], &plain->jobs[i], sizeof(Job));
        assert_int_equal(workload_detail(fast, i).user, workload_detail(plain, i).user);
        if (!plain->stated_processors) /* only then are waits needed */
            assert_int_equal(MAX(workload_detail(fast, i).wait, 0),
                             MAX(workload_detail(plain, i).wait, 0));
    }
}

TEST(the_vector_parser_equals_the_portable_one)
{
    if (!cpu_has_vectors())
        skip();
    for (uint64_t seed = 0; seed < 1200; seed++) {
        Random random = {seed};
        Text log = {0};
        Workload fast = {.keeps_users = seed % 3 == 0};
        Workload plain = fast;
        Error fast_error;
        Error plain_error;
        size_t lines = seed % 50 ? 200 : 5000; /* the long ones span several blocks */
        (seed < 600 ? make_log : make_log_in_columns)(&log, &random, lines);
        int status = read_with(&plain, &log, false, seed % 3, &plain_error);
        assert_int_equal(read_with(&fast, &log, true, seed % 3, &fast_error), status);
        assert_string_equal(fast_error.text, plain_error.text);
        if (status == 0)
            assert_same_jobs(&fast, &plain);
        workload_free(&fast);
        workload_free(&plain);
        text_free(&log);
    }
}

/* Else the test above could pass with the fast path never taken. */
TEST(the_vector_parser_takes_ordinary_lines)
{
    Input input;
    Error error;
    Workload workload = {0};
    if (!cpu_has_vectors())
        skip();
    REQUIRE(input_open_text(
                &input, "log",
                "   9   430593     13  50866  256  25381.50  -1  256  64800    -1  1  95  -1  -1  "
                "4 -1 -1 -1\n"
                "123456789\t1709208000 0 7 4 -1 -1 -1 -1 -1 -1 1 1 1 1 1 1 1\r\n; a comment\n",
                &error) == 0);
    REQUIRE(input_fill(&input, &error) == 1 && workload_reserve(&workload, 3, &error) == 0);
    assert_int_equal(swf_vector_read(&input.block, &workload, 3), 2);
    assert_memory_equal(&workload.jobs[0],
                        (&(Job){430593 * SECOND, 50866 * SECOND, 64800 * SECOND, 256, 9}),
                        sizeof(Job));
    assert_memory_equal(&workload.jobs[1],
                        (&(Job){1709208000 * SECOND, 7 * SECOND, 0, 4, 123456789}), sizeof(Job));
    input_close(&input);
    workload_free(&workload);
}

TEST(lines_in_known_columns_are_taken_up_to_one_that_is_not)
{
#if HAVE_AVX2_PATHS
    static const size_t ends[] = {3, 14, 16, 22, 25, 28, 31, 34, 40, 43, 46};
    Input input;
    Error error;
    SwfColumns columns;
    Job jobs[3];
    if (!cpu_has_vectors())
        skip();
    REQUIRE(input_open_text(&input, "log",
                            "  9 1709208000 0 50866 32 -1 -1 16 64800 -1  1" REST
                            "107        430 0     7  4 .5 -1 -1    -1 -1 -1" REST
                            "108        430 0    7   4 -1 -1 -1    -1 -1 -1" REST,
                            &error) == 0);
    REQUIRE(input_fill(&input, &error) == 1);
    swf_columns_learn(&columns, (Span){input.block.at, input.block.size / 3}, ends);
    assert_int_equal(swf_columns_read(&columns, input.block, jobs, 3), 2);
    assert_memory_equal(&jobs[0],
                        (&(Job){1709208000 * SECOND, 50866 * SECOND, 64800 * SECOND, 16, 9}),
                        sizeof(Job));
    assert_memory_equal(&jobs[1], (&(Job){430 * SECOND, 7 * SECOND, 0, 4, 107}), sizeof(Job));
    input_close(&input);
#else
    skip();
#endif
}

RUN_TESTS(CASE(fields_are_taken_as_the_manual_says),
          CASE(parts_are_left_out_only_beside_a_summary_line),
          CASE(the_vector_parser_equals_the_portable_one),
          CASE(the_vector_parser_takes_ordinary_lines),
          CASE(lines_in_known_columns_are_taken_up_to_one_that_is_not))
