#include "monitor/store/push.h"

#include <stdlib.h>

#include "base/os/child.h"
#include "base/os/clock.h"
#include "monitor/store/line_protocol.h"
#include "monitor/store/parcel.h"
#include "monitor/store/server.h"
#include "monitor/store/spool.h"

#define DRAIN_PATIENCE 3.0 /* seconds for one request, once the agent is ending */

struct Push {
    Sink sink;
    const MetricCatalog *metrics;
    Server *server;
    Spool *spool;
    Text lines;
    Parcel parcel;
    bool has_bad_lines; /* the parcel */
    Error complaint;    /* of the last of them */
    double period, due;
    bool is_posting;
    bool is_resting;   /* after a failure, until the next sending is due */
    int64_t unspooled; /* samples in the parcel which are nowhere else */
    PostStatus last;   /* how the last parcel ended */
};

static void open_parcel(Push *push)
{
    parcel_open(&push->parcel);
    push->has_bad_lines = false;
}

/* A node whose disk others have filled is one that its operators need to see. */
static bool post_unspooled(Push *push, size_t count)
{
    if (parcel_is_open(&push->parcel) || push->lines.failed)
        return false;
    Text spare = push->parcel.lines;
    push->parcel.lines = push->lines;
    push->lines = spare;
    open_parcel(push);
    push->unspooled = (int64_t)count;
    return true;
}

static int write_batch(Sink *sink, const SampleBatch *batch, Error *error)
{
    Push *push = (Push *)sink;
    text_clear(&push->lines);
    for (size_t i = 0; i < batch->count; i++)
        line_protocol_add(&push->lines, &batch->samples[i], push->metrics);
    sink->is_failing = spool_append(push->spool, &push->lines, &sink->dropped, error) < 0;
    if (!sink->is_failing)
        return 0;
    if (!post_unspooled(push, batch->count))
        sink->lost += (int64_t)batch->count;
    text_free(&push->lines);
    return -1;
}

/* Only changes are told, so that a long outage is two lines in the log. */
static void tell(Push *push, PostStatus status, const Error *error, Text *notes)
{
    if (status == push->last)
        return;
    if (status == POST_FAILED)
        text_format(notes, "%s; samples %swait in %s\n", error->text,
                    push->unspooled ? "cannot " : "", push->sink.name);
    else if (status == POST_PARTLY_TAKEN)
        text_format(notes, "%s; the lines that it refuses are not sent again\n", error->text);
    else if (push->last == POST_FAILED)
        text_format(notes, "%s takes samples again\n", server_url(push->server)->base.text);
    push->last = status;
}

static void close_parcel(Push *push, bool is_delivered)
{
    spool_release(push->spool, is_delivered);
    parcel_close(&push->parcel);
    push->sink.lost += is_delivered ? 0 : push->unspooled;
    push->unspooled = 0;
}

static void end_post(Push *push, PostStatus status, const Error *error, Text *notes)
{
    Parcel *parcel = &push->parcel;
    push->is_posting = false;
    if (status == POST_FAILED) {
        tell(push, status, error, notes);
        /* A split parcel goes on later from where it is, or a shaky server would never get its end.
         */
        if (push->unspooled || !parcel_is_open(parcel) || !parcel_is_split(parcel))
            close_parcel(push, false);
        push->is_resting = true;
        return;
    }
    if (status != POST_REFUSED)
        parcel_piece_taken(parcel);
    if (status == POST_PARTLY_TAKEN ||
        (status == POST_REFUSED &&
         parcel_piece_refused(parcel, server_blamed_line(push->server)))) {
        push->has_bad_lines = true;
        push->complaint = *error;
    }
    if (parcel_is_open(parcel))
        return;
    tell(push, push->has_bad_lines ? POST_PARTLY_TAKEN : POST_TAKEN, &push->complaint, notes);
    close_parcel(push, true);
}

/* Full files go at once while the server takes them; the growing one goes when it is due. Gives 1
 * if there is a parcel to work on. */
static int find_parcel(Push *push, Error *error)
{
    bool is_due = seconds_now() >= push->due;
    bool is_open = parcel_is_open(&push->parcel);
    if (push->unspooled || (is_open && !push->is_resting))
        return 1;
    if (!is_due && push->is_resting)
        return 0;
    int found = is_open ? 1 : spool_take(push->spool, is_due, &push->parcel.lines, error);
    if (found && is_due)
        push->due = seconds_now() + push->period;
    if (found > 0 && !is_open)
        open_parcel(push);
    return found;
}

static bool begin_post(Push *push, Text *notes)
{
    Error error;
    int found = find_parcel(push, &error);
    if (!found)
        return false;
    push->is_resting = false;
    push->is_posting =
        found > 0 && server_post_begin(push->server, parcel_piece(&push->parcel), &error) == 0;
    if (!push->is_posting)
        end_post(push, POST_FAILED, &error, notes);
    return push->is_posting;
}

/* False if there is nothing more to do for now. */
static bool post_one(Push *push, double seconds, int wake, Text *notes)
{
    Error error;
    if (!push->is_posting && !begin_post(push, notes))
        return false;
    PostStatus status = server_post_continue(push->server, seconds, wake, &error);
    if (status != POST_PENDING)
        end_post(push, status, &error, notes);
    return status != POST_PENDING && status != POST_FAILED;
}

void push_work(Push *push, double seconds, int wake, Text *notes)
{
    double deadline = seconds_now() + seconds;
    while (post_one(push, deadline - seconds_now(), wake, notes) && seconds_now() < deadline)
        continue;
}

void push_drain(Push *push, Text *notes)
{
    double deadline = seconds_now() + DRAIN_PATIENCE;
    do
        push->due = 0;
    while (post_one(push, DRAIN_PATIENCE, -1, notes) &&
           (!interrupted() || seconds_now() < deadline));
    push->sink.lost += push->unspooled;
    int64_t waiting = spool_count_lines(push->spool);
    if (waiting)
        text_format(notes, "%s keeps %lld sample%s for the next run to send\n", push->sink.name,
                    (long long)waiting, plural(waiting));
}

static void destroy(Sink *sink)
{
    Push *push = (Push *)sink;
    server_destroy(push->server);
    spool_close(push->spool);
    text_free(&push->lines);
    text_free(&push->parcel.lines);
    free(push);
}

Push *push_create(const PushSettings *settings, const MetricCatalog *metrics, Error *error)
{
    static const SinkKind kind = {write_batch, NULL, destroy};
    Push *push = malloc(sizeof *push);
    if (!push) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    *push = (Push){.sink = {.kind = &kind, .name = settings->spool},
                   .metrics = metrics,
                   .period = settings->period,
                   .last = POST_TAKEN};
    if ((push->server = server_create(settings->url, settings->token, error)) &&
        (push->spool = spool_open(settings->spool, settings->spool_bytes, error)))
        return push;
    destroy(&push->sink);
    return NULL;
}

Sink *push_sink(Push *push)
{
    return &push->sink;
}
