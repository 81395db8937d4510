/* The sinks on times that a test chooses, and pushing to a stand-in server on loopback. */
#include <netinet/in.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "monitor/store/archive.h"
#include "monitor/store/database.h"
#include "monitor/store/push.h"
#include "monitor/store/source.h"
#include "monitor/store/spool.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define DAY_MS INT64_C(86400000)
#define MARCH_FIRST INT64_C(1740787200000) /* of 2025 */

typedef struct {
    char root[32];
    Path path;
    MetricCatalog metrics;
    Error error;
    Text read; /* the values that came back, with a blank after each */
} Rig;

static void prepare(Rig *rig)
{
    *rig = (Rig){.root = "/tmp/fragsim-XXXXXX"};
    REQUIRE(mkdtemp(rig->root) && catalog_init(&rig->metrics, &(StringList){0}, &rig->error) == 0);
    REQUIRE(path_format(&rig->path, &rig->error, "%s/store", rig->root) == 0);
}

static void stop(Rig *rig)
{
    catalog_free(&rig->metrics);
    text_free(&rig->read);
    scratch_remove(rig->root);
}

static void write_one(Rig *rig, Sink *sink, int64_t milliseconds, size_t metric, double value)
{
    SampleBatch batch = {0};
    REQUIRE(sink);
    sample_batch_begin(&batch, milliseconds);
    sample_batch_add(&batch, SAMPLE_NODE, (const char *[SAMPLE_TAGS]){[SAMPLE_TAG_NODE] = "n1"});
    sample_batch_put(&batch, metric, value);
    if (sample_batch_end(&batch, &rig->error) < 0 ||
        sink->kind->write(sink, &batch, &rig->error) < 0)
        fail_msg("%s", rig->error.text);
    sample_batch_free(&batch);
}

static void end_sink(Rig *rig, Sink *sink)
{
    REQUIRE(!sink->kind->finish || sink->kind->finish(sink, &rig->error) == 0);
    sink->kind->destroy(sink);
}

static int note_value(void *text, const Sample *sample, Error *error)
{
    text_format(text, "%g ", sample->readings[0].value);
    return text_check(text, error);
}

/* Or the error. */
static const char *values_in(Rig *rig, const char *name)
{
    Path path;
    SampleQuery query = {&rig->metrics, 0, MILLISECONDS_LIMIT, .take = note_value,
                         .context = &rig->read};
    text_clear(&rig->read);
    REQUIRE(path_format(&path, &rig->error, "%s%s", rig->path.text, name) == 0);
    return samples_read(path.text, NULL, &query, &rig->error) < 0 ? rig->error.text
                                                                  : text_string(&rig->read);
}

TEST(the_database_expires_old_samples_but_not_on_a_clock_that_has_jumped)
{
    Rig rig;
    prepare(&rig);
    Sink *sink = database_sink_create(rig.path.text, &rig.metrics, 86400 * SECOND, &rig.error);
    write_one(&rig, sink, MARCH_FIRST, FIRST_NODE_METRIC, 1);
    write_one(&rig, sink, MARCH_FIRST + 2000, FIRST_NODE_METRIC + 1, 2);
    assert_string_equal(values_in(&rig, ""), "1 2 ");
    end_sink(&rig, sink);
    sink = database_sink_create(rig.path.text, &rig.metrics, 86400 * SECOND, &rig.error);
    write_one(&rig, sink, MARCH_FIRST + DAY_MS + 1000, FIRST_NODE_METRIC, 3);
    assert_string_equal(values_in(&rig, ""), "2 3 ");
    end_sink(&rig, sink);
    /* With a backlog, every batch takes a step of expiry. */
    sink = database_sink_create(rig.path.text, &rig.metrics, 86400 * SECOND, &rig.error);
    write_one(&rig, sink, MARCH_FIRST + 2 * DAY_MS, FIRST_NODE_METRIC, 4);
    write_one(&rig, sink, MARCH_FIRST + 900 * DAY_MS, FIRST_NODE_METRIC, 5);
    assert_string_equal(values_in(&rig, ""), "3 4 5 ");
    end_sink(&rig, sink);
    stop(&rig);
}

static void archive_one(Rig *rig, int64_t milliseconds, double value)
{
    Sink *sink = archive_sink_create(rig->path.text, "n1", &rig->metrics, &rig->error);
    write_one(rig, sink, milliseconds, FIRST_NODE_METRIC, value);
    end_sink(rig, sink);
}

TEST(the_archive_has_a_file_a_day_and_mends_one_that_was_cut_short)
{
    Rig rig;
    Path second_day;
    struct stat file;
    prepare(&rig);
    Sink *sink = archive_sink_create(rig.path.text, "n1", &rig.metrics, &rig.error);
    for (int i = 1; i <= 3; i++)
        write_one(&rig, sink, MARCH_FIRST + DAY_MS - 3 + i, FIRST_NODE_METRIC, i);
    end_sink(&rig, sink);
    archive_one(&rig, MARCH_FIRST + DAY_MS + 1, 4);
    assert_string_equal(values_in(&rig, "/n1-2025-03-01.csv.gz"), "1 2 ");
    assert_string_equal(values_in(&rig, "/n1-2025-03-02.csv.gz"), "3 4 ");
    REQUIRE(path_format(&second_day, &rig.error, "%s/n1-2025-03-02.csv.gz", rig.path.text) == 0);
    REQUIRE(stat(second_day.text, &file) == 0 && truncate(second_day.text, file.st_size - 12) == 0);
    assert_contains(values_in(&rig, ""), "cut short");
    archive_one(&rig, MARCH_FIRST + DAY_MS + 2, 5);
    rig.metrics.absent[METRIC_GPUS] = "other columns";
    archive_one(&rig, MARCH_FIRST + DAY_MS + 3, 6);
    assert_string_equal(values_in(&rig, "/n1-2025-03-02.csv.gz"), "3 5 ");
    assert_string_equal(values_in(&rig, "/n1-2025-03-02.2.csv.gz"), "6 ");
    stop(&rig);
}

TEST(a_full_spool_drops_the_oldest_lines_and_counts_them)
{
    Rig rig;
    Text lines = {0};
    int64_t dropped = 0;
    prepare(&rig);
    Spool *spool = spool_open(rig.path.text, 2000, &rig.error);
    REQUIRE(spool && !spool_open(rig.path.text, 2000, &rig.error));
    assert_contains(rig.error.text, "another agent");
    for (int i = 0; i < 1000; i++) {
        text_clear(&lines);
        text_format(&lines, "%09d\n", i);
        REQUIRE(spool_append(spool, &lines, &dropped, &rig.error) == 0);
    }
    spool_close(spool);
    REQUIRE((spool = spool_open(rig.path.text, 2000, &rig.error)));
    assert_in_range(spool_count_lines(spool), 100, 200);
    int64_t next = dropped;
    for (; spool_take(spool, true, &lines, &rig.error) > 0; spool_release(spool, true))
        for (Span rest = text_span(&lines); rest.size;) {
            Span line = span_take_until(&rest, '\n');
            if (*line.at != '#')
                assert_int_equal(strtol(line.at, NULL, 10), next++);
        }
    assert_int_equal(next, 1000);
    spool_close(spool);
    text_free(&lines);
    stop(&rig);
}

typedef struct {
    int listener;
    Push *push;
    Text notes;
    char request[4096];
} Exchange;

static void open_exchange(Exchange *exchange, Rig *rig)
{
    ServerUrl url;
    char text[64];
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    *exchange = (Exchange){.listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0)};
    REQUIRE(exchange->listener >= 0 &&
            bind(exchange->listener, (struct sockaddr *)&address, sizeof address) == 0 &&
            getsockname(exchange->listener, (struct sockaddr *)&address,
                        &(socklen_t){sizeof address}) == 0 &&
            listen(exchange->listener, 1) == 0);
    snprintf(text, sizeof text, "http://127.0.0.1:%d", ntohs(address.sin_port));
    setenv("no_proxy", "127.0.0.1", true);
    REQUIRE(server_url_parse(&url, text, &rig->error) == 0);
    exchange->push = push_create(&(PushSettings){&url, "s3cret", rig->path.text, 1 << 20, 0},
                                 &rig->metrics, &rig->error);
    REQUIRE(exchange->push);
}

/* The server has no thread, so this ends only if pushing does not wait for it. */
static void answer(Exchange *exchange, const char *status, const char *body)
{
    int peer = -1;
    size_t size = 0;
    char byte;
    memset(exchange->request, 0, sizeof exchange->request);
    text_clear(&exchange->notes);
    for (int tries = 0;
         !strstr(exchange->request, "000000\n") && !strstr(exchange->request, "here\n"); tries++) {
        REQUIRE(tries < 10000);
        push_work(exchange->push, 0.002, -1, &exchange->notes);
        if (peer < 0)
            peer = accept4(exchange->listener, NULL, NULL, SOCK_NONBLOCK);
        ssize_t got =
            peer < 0 ? 0
                     : read(peer, exchange->request + size, sizeof exchange->request - size - 1);
        size += (size_t)MAX(got, 0);
    }
    dprintf(peer, "HTTP/1.1 %s\r\nConnection: close\r\nContent-Length: %zu\r\n\r\n%s", status,
            strlen(body), body);
    for (int tries = 0; read(peer, &byte, 1) != 0; tries++) {
        REQUIRE(tries < 10000);
        push_work(exchange->push, 0.002, -1, &exchange->notes);
    }
    close(peer);
}

TEST(lines_are_sent_again_unless_the_server_took_or_blamed_them)
{
    Rig rig;
    Exchange exchange;
    prepare(&rig);
    open_exchange(&exchange, &rig);
    Sink *sink = push_sink(exchange.push);
    write_one(&rig, sink, 1000, FIRST_NODE_METRIC, 1);
    answer(&exchange, "502 Bad Gateway", "no route for Token s3cret");
    assert_contains(exchange.request, "Authorization: Token s3cret\r\n");
    assert_contains(text_string(&exchange.notes), "answered 502; samples wait in");
    answer(&exchange, "400 Bad Request", "unsupported path requested");
    answer(&exchange, "400 Bad Request", "unsupported path requested");
    assert_contains(exchange.request, "\r\n\r\n# "); /* the comment that tells why */
    assert_string_equal(text_string(&exchange.notes), "");
    answer(&exchange, "200 OK", "");
    assert_contains(exchange.request, "\nfragsim_node,node=n1 node_user=1 1000000000\n");
    assert_contains(text_string(&exchange.notes), "takes samples again");
    write_one(&rig, sink, 2000, FIRST_NODE_METRIC, 2);
    answer(&exchange, "400 Bad Request", "partial write: field type conflict dropped=1");
    assert_contains(text_string(&exchange.notes), "dropped=1; the lines that it refuses are not");
    write_one(&rig, sink, 3000, FIRST_NODE_METRIC, 3);
    answer(&exchange, "200 OK", "");
    assert_contains(exchange.request, "\r\n\r\nfragsim_node,node=n1 node_user=3 ");
    end_sink(&rig, sink);
    close(exchange.listener);
    text_free(&exchange.notes);
    stop(&rig);
}

RUN_TESTS(CASE(the_database_expires_old_samples_but_not_on_a_clock_that_has_jumped),
          CASE(the_archive_has_a_file_a_day_and_mends_one_that_was_cut_short),
          CASE(a_full_spool_drops_the_oldest_lines_and_counts_them),
          CASE(lines_are_sent_again_unless_the_server_took_or_blamed_them))
