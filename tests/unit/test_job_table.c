#include "tests/support/testing.h"
#include "workloads/finish.h"
#include "workloads/formats/table/job_table.h"
#include "workloads/read.h"

static void read_table(Workload *workload, const char *table)
{
    Input input;
    Error error;
    ReadSettings settings = {0};
    Reading reading = {.input = &input,
                       .path = "table",
                       .workload = workload,
                       .settings = &settings,
                       .job_limit = JOB_LIMIT,
                       .needs_tags = workload->keeps_extras};
    REQUIRE(input_open_text(&input, "table", table, &error) == 0);
    REQUIRE(workload_read_input(&reading, &error) == 0);
    REQUIRE(workload_finish(workload, &error) == 0);
    input_close(&input);
}

static void assert_written(const Workload *workload, const char *expected)
{
    Error error;
    /* A short table stays in the output's text until it is committed. */
    Output *output = output_create("-", &error);
    REQUIRE(output && job_table_write(workload, output, &error) == 0);
    assert_string_equal(text_string(output_text(output)), expected);
    output_destroy(output);
}

TEST(every_column_survives_reading_and_writing)
{
    const char *table =
        "job_id,submit,cores,runtime,estimate,app,fragment,wait,nodes,gpus,memory_gib,"
        "mpi_fraction,io_fraction,user,account,partition,name,executable,resources\n"
        "\"' a \",0.000001,8,1.234,99999999999.999999,MG,1,0,2,4,1.125,0.25,0.5,ann,\"p;q\",gpu,"
        "\"'=1,\"\"x\"\"\ny\",\"a\tb\",cad+solver\n"
        "7,5,1,2,3,,0,,,,,,,,,,,,\n";
    Workload workload = {.keeps_extras = true};
    IdBuffer buffer;
    read_table(&workload, table);
    const JobExtra *extra = workload_extra(&workload, 0);
    REQUIRE(extra);
    assert_int_equal(extra->sizes.gpus, 4);
    assert_true(extra->sizes.mpi_fraction == 0.25 && extra->sizes.io_fraction == 0.5);
    assert_string_equal(workload_id_text(&workload, workload.jobs[0].id, &buffer), " a ");
    assert_string_equal(workload_tag(&workload, 0, TAG_NAME), "=1,\"x\"\ny");
    assert_string_equal(workload_tag(&workload, 0, TAG_RESOURCES), "cad+solver");
    assert_written(&workload, table);
    workload_free(&workload);
}

TEST(only_columns_that_some_job_has_are_written)
{
    Workload workload = {.keeps_users = true};
    read_table(&workload, "user,job_id,submit,cores,runtime,wait\n,1,0,1,5,\nann,2,0,1,6,\n");
    assert_written(&workload,
                   "job_id,submit,cores,runtime,estimate,user\n1,0,1,5,5,\n2,0,1,6,6,ann\n");
    workload_free(&workload);
}

TEST(dates_saved_as_day_numbers_get_a_warning)
{
    Workload workload = {0};
    read_table(&workload, "job_id,submit,cores,runtime\na,0,1,5\nb,45353.5,1,5\n");
    assert_int_equal(workload.warnings.size, 0);
    read_table(&workload, "job_id,submit,cores,runtime\na,45352.39,1,5\nb,45353.5,1,5\n");
    assert_contains(text_string(&workload.warnings), "looks like a spreadsheet's count of days");
    workload_free(&workload);
}

RUN_TESTS(CASE(dates_saved_as_day_numbers_get_a_warning),
          CASE(every_column_survives_reading_and_writing),
          CASE(only_columns_that_some_job_has_are_written))
