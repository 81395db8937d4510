#include <unistd.h>

#include "base/io/json.h"
#include "tests/support/testing.h"
#include "workloads/formats/batsim/write.h"
#include "workloads/read.h"

#define ENDED "01/02/2024 03:04:05;E;1.s;ctime=1 start=3 end=9 "

static Workload read_and_unlink(const Path *path)
{
    Workload workload = {.keeps_extras = true};
    StringList paths = {(const char *[]){path->text}, 1, 1};
    ReadFiles files = {0};
    Error error;
    int status = workload_read(&workload, &paths, &(ReadSettings){0}, &files, &error);
    read_files_free(&files);
    unlink(path->text);
    assert_string_equal(status < 0 ? error.text : "", "");
    return workload;
}

static Workload read_text(const char *text)
{
    Path path = temporary_file(span_of(text));
    return read_and_unlink(&path);
}

static void check_sizes(const Workload *workload, size_t job, int nodes, int gpus, double gib)
{
    const JobExtra *extra = workload_extra(workload, job);
    REQUIRE(extra);
    assert_int_equal(extra->sizes.nodes, nodes);
    assert_int_equal(extra->sizes.gpus, gpus);
    assert_near(extra->sizes.memory_gib, gib, 1e-12);
}

TEST(pbs_gives_tags_and_sizes)
{
    Workload workload = read_text(
        ENDED "user=ann account=\"a user=b\" jobname='x y' queue=q exec_host=a/0*0+b/0*2+a/1*2 "
              "exec_vnode=(a[0]:ncpus=2:ngpus=1)+(b:ncpus=2)+(a:ngpus=2:ncpus=2) "
              "Resource_List.mem=1536MB\n" //
        ENDED "jobname=\"open project=p Resource_List.nodes=2:ppn=4:gpus=1+n7 "
              "Resource_List.pmem=1gb\n" //
        ENDED "project=_pbs_project_default exec_host=a/0 exec_gpus=a-gpu/0+a-gpu/1\n");
    assert_string_equal(workload.format, "pbs");
    assert_string_equal(workload_tag(&workload, 0, TAG_USER), "ann");
    assert_string_equal(workload_tag(&workload, 0, TAG_ACCOUNT), "a user=b");
    assert_string_equal(workload_tag(&workload, 0, TAG_NAME), "x y");
    assert_string_equal(workload_tag(&workload, 0, TAG_PARTITION), "q");
    assert_string_equal(workload_tag(&workload, 1, TAG_ACCOUNT), "p");
    assert_string_equal(workload_tag(&workload, 2, TAG_ACCOUNT), "");
    assert_int_equal(workload_detail(&workload, 0).wait, 2 * SECOND);
    check_sizes(&workload, 0, 2, 3, 1.5);
    check_sizes(&workload, 1, 3, 2, 9);
    check_sizes(&workload, 2, 1, 2, 0);
    workload_free(&workload);
}

TEST(sacct_json_gives_tags_sizes_and_steps)
{
    Workload workload = read_text(
        "{\"jobs\":[{\"job_id\":1,\"association\":{\"user\":\"ann\"},\"account\":\"lab\","
        "\"name\":\"steps\",\"steps\":[{\"steps\":[1,2]},{\"name\":\"]}\\\"\"}],"
        "\"time\":{\"submission\":5,\"start\":7,\"elapsed\":1},\"tres\":{\"allocated\":["
        "{\"type\":\"cpu\",\"count\":4},{\"type\":\"node\",\"count\":2},"
        "{\"type\":\"mem\",\"count\":512},{\"type\":\"gres\",\"name\":\"gpumem\",\"count\":9},"
        "{\"type\":\"gres\",\"name\":\"gpu:t4\",\"count\":3},"
        "{\"type\":\"gres\",\"name\":\"gpu\",\"count\":3}]}}]}");
    assert_string_equal(workload.format, "sacct");
    assert_int_equal(workload.left_out.steps, 2);
    assert_string_equal(workload_tag(&workload, 0, TAG_USER), "ann");
    assert_string_equal(workload_tag(&workload, 0, TAG_ACCOUNT), "lab");
    assert_int_equal(workload_detail(&workload, 0).wait, 2 * SECOND);
    check_sizes(&workload, 0, 2, 3, 0.5);
    workload_free(&workload);
}

/* Few ids, so that they repeat and meet the names that repeats are given. */
static void add_random_row(Text *table, Random *random)
{
    static const char *const words[] = {"1", "1_2", "1_3", "a", "A", "\"q\"\"\\\"", "\xC3\xA9\tx"};
    text_format(table, "%s,", words[random_between(random, 0, COUNT_OF(words) - 1)]);
    text_add_time(table, random_between(random, 0, TIME_LIMIT));
    text_format(table, ",%d,", (int)random_between(random, 1, 5000));
    text_add_time(table, random_between(random, 1, random_chance(random, 50) ? 3 : TIME_LIMIT));
    text_add_char(table, ',');
    text_add_time(table, random_between(random, 0, TIME_LIMIT));
    text_format(table, ",%s,%s,%d\n", words[random_between(random, 0, COUNT_OF(words) - 1)],
                random_chance(random, 50) ? "cg" : "", random_chance(random, 50));
}

static const char *app_of(const Workload *workload, size_t job)
{
    uint32_t app = workload_detail(workload, job).app;
    return app == NAME_NONE ? "" : workload->apps.spellings[app];
}

static void check_same_job(const Workload *a, const Workload *b, size_t job)
{
    IdBuffer buffers[2];
    assert_memory_equal(&a->jobs[job], &b->jobs[job], offsetof(Job, id));
    assert_string_equal(workload_id_text(a, a->jobs[job].id, &buffers[0]),
                        workload_id_text(b, b->jobs[job].id, &buffers[1]));
    assert_string_equal(workload_tag(a, job, TAG_USER), workload_tag(b, job, TAG_USER));
    assert_string_equal(app_of(a, job), app_of(b, job));
    assert_int_equal(workload_detail(a, job).fragment, workload_detail(b, job).fragment);
}

static void check_ids_differ(const Path *path, size_t count)
{
    Text text = {0};
    Names ids = {0};
    Error error;
    REQUIRE(input_read_file(path->text, &text, 16 << 20, &error) == 0);
    cJSON *document = cJSON_Parse(text_string(&text));
    JSON_EACH (job, cJSON_GetObjectItem(document, "jobs"))
        names_add(&ids, span_of(json_text(job, "id")));
    assert_int_equal(ids.count, count);
    cJSON_Delete(document);
    names_free(&ids);
    text_free(&text);
}

/* The larger ones span many of the input's blocks. */
TEST(batsim_reads_back_what_was_written)
{
    Random random = {7};
    for (size_t count = 1; count < 10000; count *= 3) {
        Text table = {0};
        Error error;
        text_add(&table, "job_id,submit,cores,runtime,estimate,user,app,fragment\n");
        for (size_t i = 0; i < count; i++)
            add_random_row(&table, &random);
        Workload written = read_text(text_string(&table));
        Path path = temporary_file(span_of(""));
        Output *output = output_create(path.text, &error);
        REQUIRE(output && batsim_write(&written, 5000, 5, output, &error) == 0 &&
                output_commit(output, &error) == 0);
        output_destroy(output);
        check_ids_differ(&path, count);
        Workload read = read_and_unlink(&path);
        REQUIRE(read.count == count && written.count == count);
        assert_true(read.stated_processors == 5000 && read.names_apps && read.marks_fragments);
        for (size_t job = 0; job < count; job++)
            check_same_job(&written, &read, job);
        workload_free(&read);
        workload_free(&written);
        text_free(&table);
    }
}

RUN_TESTS(CASE(pbs_gives_tags_and_sizes), CASE(sacct_json_gives_tags_sizes_and_steps),
          CASE(batsim_reads_back_what_was_written))
