#include "monitor/agent/agent.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>
#include <zlib.h>

#include "base/os/child.h"
#include "base/os/clock.h"
#include "monitor/kernel_file.h"
#include "monitor/store/archive.h"
#include "monitor/store/database.h"
#include "monitor/store/push.h"

#define LOSS_NOTE_SECONDS 60.0 /* between notes of one sink's losses */

enum { MOST_SINKS = 3 };

typedef struct {
    Sink *sink;
    bool is_told_failing;
    int64_t told_dropped, told_lost;
    double next_note;
} Outlet;

struct Agent {
    AgentSettings settings;
    char host[256];
    Path spool;
    ServerUrl url;
    Collector *collector;
    Outlet outlets[MOST_SINKS];
    size_t outlet_count;
    Push *push; /* one of those, or NULL */
    int interrupts;
    double began;
    Time due; /* after that */
    AgentTotals totals;
};

#define TOTAL(member, kind, label) FIELD(AgentTotals, member, kind, label)

const Field agent_total_fields[] = {
    TOTAL(node, FIELD_TEXT, "Node"),
    TOTAL(intervals, FIELD_COUNT, "Intervals"),
    TOTAL(samples, FIELD_COUNT, "Samples"),
    TOTAL(dropped, FIELD_COUNT, "  old ones dropped for room"),
    TOTAL(lost, FIELD_COUNT, "  not stored"),
    TOTAL(cpu_time, FIELD_TIME, "The agent's CPU time"),
    TOTAL(db, FIELD_TEXT, "Database"),
    TOTAL(archive, FIELD_TEXT, "Archive"),
    TOTAL(push, FIELD_TEXT, "Server"),
    TOTAL(spool, FIELD_TEXT, "Spool"),
    {0},
};

static void tell_losses(Outlet *outlet, Text *notes)
{
    const Sink *sink = outlet->sink;
    int64_t dropped = sink->dropped - outlet->told_dropped;
    int64_t lost = sink->lost - outlet->told_lost;
    if (dropped)
        text_format(notes, "%s is full: dropped the oldest %lld sample%s\n", sink->name,
                    (long long)dropped, plural(dropped));
    if (lost)
        text_format(notes, "%s: %lld sample%s could not be stored\n", sink->name, (long long)lost,
                    plural(lost));
    if (dropped || lost)
        outlet->next_note = seconds_now() + LOSS_NOTE_SECONDS;
    outlet->told_dropped = sink->dropped;
    outlet->told_lost = sink->lost;
}

/* `error` is that of a write that failed, or NULL. */
static void tell_change(Outlet *outlet, const Error *error, Text *notes)
{
    if (error && !outlet->is_told_failing)
        text_format(notes, "%s\n", error->text);
    else if (outlet->is_told_failing && !outlet->sink->is_failing)
        text_format(notes, "%s can be written again\n", outlet->sink->name);
    outlet->is_told_failing = outlet->sink->is_failing;
}

static void store(Agent *agent, const SampleBatch *batch, Text *notes)
{
    for (Outlet *outlet = agent->outlets; outlet < agent->outlets + agent->outlet_count; outlet++) {
        Error error;
        int status = outlet->sink->kind->write(outlet->sink, batch, &error);
        tell_change(outlet, status < 0 ? &error : NULL, notes);
        if (seconds_now() >= outlet->next_note)
            tell_losses(outlet, notes);
    }
    agent->totals.intervals++;
    agent->totals.samples += (int64_t)batch->count;
}

/* False if it is interrupted. */
static bool wait_until(Agent *agent, double due, Text *notes)
{
    if (agent->push)
        push_work(agent->push, due - seconds_now(), agent->interrupts, notes);
    for (double left; !interrupted() && (left = due - seconds_now()) > 0;) {
        struct timespec timeout = timespec_of(left);
        ppoll(&(struct pollfd){agent->interrupts, POLLIN, 0}, 1, &timeout, NULL);
    }
    return !interrupted();
}

int agent_step(Agent *agent, Text *notes, Error *error)
{
    const AgentSettings *settings = &agent->settings;
    Time interval = settings->collector.interval;
    Time elapsed = (Time)((seconds_now() - agent->began) * SECOND);
    /* After a stall the missed intervals are one long one, and no sliver follows it. */
    agent->due += interval;
    if (agent->totals.intervals && agent->due < elapsed + interval / 2)
        agent->due = ((elapsed + interval / 2) / interval + 1) * interval;
    if ((settings->intervals && agent->totals.intervals == settings->intervals) ||
        (settings->duration && agent->due > settings->duration && agent->totals.intervals) ||
        !wait_until(agent, agent->began + (double)agent->due / SECOND, notes))
        return 0;
    const SampleBatch *batch = collector_take(agent->collector, notes, error);
    if (!batch)
        return -1;
    store(agent, batch, notes);
    return 1;
}

/* The local stores come first, since a server may take its time. */
const AgentTotals *agent_finish(Agent *agent, Text *notes)
{
    Outlet *end = agent->outlets + agent->outlet_count;
    for (Outlet *outlet = agent->outlets; outlet < end; outlet++) {
        Error error;
        if (outlet->sink->kind->finish && outlet->sink->kind->finish(outlet->sink, &error) < 0)
            tell_change(outlet, &error, notes);
    }
    if (agent->push)
        push_drain(agent->push, notes);
    for (Outlet *outlet = agent->outlets; outlet < end; outlet++) {
        tell_losses(outlet, notes);
        agent->totals.dropped += outlet->sink->dropped;
        agent->totals.lost += outlet->sink->lost;
    }
    agent->totals.cpu_time = (Time)(clock_seconds(CLOCK_PROCESS_CPUTIME_ID) * SECOND);
    return &agent->totals;
}

static int add_outlet(Agent *agent, Sink *sink)
{
    if (sink)
        agent->outlets[agent->outlet_count++].sink = sink;
    return sink ? 0 : -1;
}

/* Agents that share a folder, on one node or on many, each find their own spool again. */
static int name_spool(Agent *agent, Error *error)
{
    uLong sum = crc32(0, (const Bytef *)agent->url.write.text, (uInt)strlen(agent->url.write.text));
    if (agent->settings.spool)
        return 0;
    agent->settings.spool = agent->spool.text;
    return path_format(&agent->spool, error, "results/spool-%s-%08lx",
                       path_base(agent->settings.collector.node), sum);
}

static int open_push(Agent *agent, const MetricCatalog *metrics, Error *error)
{
    const AgentSettings *settings = &agent->settings;
    if (server_url_parse(&agent->url, settings->push, error) < 0 || name_spool(agent, error) < 0)
        return -1;
    PushSettings push = {&agent->url, settings->token, settings->spool,
                         (int64_t)(settings->spool_mib * MIB),
                         (double)settings->push_interval / SECOND};
    agent->push = push_create(&push, metrics, error);
    return agent->push ? add_outlet(agent, push_sink(agent->push)) : -1;
}

static int open_sinks(Agent *agent, Error *error)
{
    AgentSettings *settings = &agent->settings;
    const MetricCatalog *metrics = collector_metrics(agent->collector);
    if (!settings->db && !settings->archive && !settings->push)
        settings->db = DEFAULT_DATABASE_FILE;
    if (settings->push && open_push(agent, metrics, error) < 0)
        return -1;
    if (settings->db &&
        add_outlet(agent, database_sink_create(settings->db, metrics, settings->keep, error)) < 0)
        return -1;
    if (!settings->archive)
        return 0;
    return add_outlet(
        agent, archive_sink_create(settings->archive, settings->collector.node, metrics, error));
}

/* It can be read once interrupted() is true. It never is, so that the signal stays pending. */
static int open_interrupts(void)
{
    sigset_t held;
    sigprocmask(SIG_BLOCK, NULL, &held);
    sigset_t signals;
    sigemptyset(&signals);
    for (const int *signal = (const int[]){SIGINT, SIGTERM, SIGHUP, 0}; *signal; signal++)
        if (sigismember(&held, *signal))
            sigaddset(&signals, *signal);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

static int start(Agent *agent, Text *notes, Error *error)
{
    AgentSettings *settings = &agent->settings;
    if ((agent->interrupts = open_interrupts()) < 0)
        return FAIL_SYSTEM(error, "signalfd", "open");
    if (!settings->collector.node) {
        gethostname(agent->host, sizeof agent->host - 1);
        agent->host[strcspn(agent->host, ".")] = '\0';
        settings->collector.node = *agent->host ? agent->host : "localhost";
    }
    if (!(agent->collector = collector_create(&settings->collector, error)))
        return -1;
    agent->began = seconds_now();
    if (open_sinks(agent, error) < 0)
        return -1;
    collector_add_absences(notes, agent->collector);
    agent->totals =
        (AgentTotals){settings->collector.node, .db = settings->db, .archive = settings->archive,
                      .push = settings->push, .spool = settings->spool};
    return 0;
}

Agent *agent_create(const AgentSettings *settings, Text *notes, Error *error)
{
    Agent *agent = calloc(1, sizeof *agent);
    if (agent)
        agent->settings = *settings;
    if ((agent ? start(agent, notes, error) : FAIL_MEMORY(error)) == 0)
        return agent;
    agent_destroy(agent);
    return NULL;
}

void agent_destroy(Agent *agent)
{
    if (!agent)
        return;
    for (size_t i = 0; i < agent->outlet_count; i++)
        agent->outlets[i].sink->kind->destroy(agent->outlets[i].sink);
    collector_destroy(agent->collector);
    if (agent->interrupts >= 0)
        close(agent->interrupts);
    free(agent);
}
