#include "study/replay/schedule_csv.h"

#include "base/io/csv.h"
#include "workloads/assignment.h"

static const char header[] =
    "job_id,workload_name,submission_time,requested_number_of_resources,requested_time,success,"
    "starting_time,execution_time,finish_time,waiting_time,turnaround_time,stretch,"
    "allocated_resources,cores,nodes,extra_nodes,app,restarts,partition,account,user\n";

typedef struct {
    const Pair *pair;
    const char *workload_name;
    Assignment assignment; /* only if apps were dealt */
} Writer;

static void add_time(Text *out, Time time)
{
    text_add_char(out, ',');
    text_add_time(out, time);
}

static void add_count(Text *out, int64_t count)
{
    text_add_char(out, ',');
    text_add_integer(out, count);
}

static void add_node_ids(Text *out, const NodeIds *ids, size_t stay)
{
    size_t count;
    const NodeRange *ranges = node_ids_of(ids, stay, &count);
    for (size_t i = 0; i < count; i++) {
        int32_t first = ranges[i].first;
        text_add_char(out, i ? ' ' : ',');
        text_add_integer(out, first);
        while (i + 1 < count && ranges[i + 1].first == ranges[i].end)
            i++;
        if (ranges[i].end - first > 1) {
            text_add_char(out, '-');
            text_add_integer(out, ranges[i].end - 1);
        }
    }
}

static void add_id(Text *out, const Schedule *schedule, size_t request)
{
    IdBuffer buffer;
    csv_add_text(
        out, workload_id_text(schedule->workload, schedule_job(schedule, request)->id, &buffer));
}

static const char *app_of(const Writer *writer, size_t job)
{
    const Assignment *dealt = &writer->assignment;
    const Workload *workload = writer->pair->replay.schedule.workload;
    if (dealt->profile)
        return dealt->picked[job] ? dealt->profile->apps.spellings[assignment_app(dealt, job)] : "";
    uint32_t app = workload_detail(workload, job).app;
    return app == NAME_NONE ? "" : workload->apps.spellings[app];
}

/* Of a job's last attempt, so that its times and nodes go together. */
static void add_row(Text *out, const Writer *writer, size_t i)
{
    const Pair *pair = writer->pair;
    const Schedule *schedule = &pair->replay.schedule;
    const Request *request = &schedule->requests[i];
    size_t stay = pair->attempts.last ? pair->attempts.last[i] : i;
    const Attempt *attempt = pair->attempts.last ? &pair->replay.record.attempts[stay] : NULL;
    Time start = pair_stays(pair)->starts[stay];
    Time finish = schedule_finish(schedule, i);
    int32_t cores = schedule_job(schedule, i)->cores;
    add_id(out, schedule, i);
    text_add_char(out, ',');
    csv_add_text(out, writer->workload_name);
    add_time(out, request->submit);
    add_count(out, nodes_needed(cores, pair->machine.cores_per_node));
    add_time(out, request->estimate);
    add_count(out, !schedule_is_killed(schedule, i) && !(attempt && attempt->is_interrupted));
    add_time(out, start);
    add_time(out, finish - start);
    add_time(out, finish);
    add_time(out, schedule->starts[i] - request->submit);
    add_time(out, finish - request->submit);
    text_add_char(out, ',');
    text_add_real(out, (double)(finish - request->submit) / (double)schedule->runtimes[i]);
    add_node_ids(out, pair_node_ids(pair), stay);
    add_count(out, cores);
    add_count(out, attempt ? attempt->nodes : request->nodes);
    add_count(out, schedule_extra_nodes(schedule, i));
    text_add_char(out, ',');
    csv_add_text(out, app_of(writer, request->job));
    add_count(out, attempt ? pair->attempts.restarts[i] : 0);
    for (BreakdownKind kind = 0; kind < BREAKDOWN_KINDS; kind++) {
        text_add_char(out, ',');
        csv_add_text(out, breakdown_name_of(schedule, i, kind));
    }
    text_add_char(out, '\n');
}

int schedule_csv_write(Output *output, const Pair *pair, ReplayInputs inputs,
                       const char *workload_name, Error *error)
{
    Writer writer = {.pair = pair, .workload_name = workload_name};
    const ReplaySettings *settings = &pair->replay.settings;
    int status = 0;
    if (replay_fragments(settings) && !inputs.workload->names_apps)
        status = assignment_init(&writer.assignment, inputs.workload, inputs.profile,
                                 settings->share, settings->seed, error);
    text_add(output_text(output), header);
    for (size_t i = 0; status == 0 && i < pair->replay.schedule.count; i++) {
        add_row(output_text(output), &writer, i);
        status = output_drain(output, error);
    }
    assignment_free(&writer.assignment);
    return status;
}

int attempts_csv_write(Output *output, const Pair *pair, Error *error)
{
    const SiteRecord *record = &pair->replay.record;
    Text *out = output_text(output);
    text_add(out, "job_id,queued,start,end,allocated_resources,allocated_cores,struck,lost\n");
    for (size_t i = 0; i < record->attempt_count; i++) {
        const Attempt *attempt = &record->attempts[i];
        add_id(out, pair_stays(pair), i);
        add_time(out, pair_stays(pair)->requests[i].submit);
        add_time(out, attempt->start);
        add_time(out, attempt->end);
        add_node_ids(out, pair_node_ids(pair), i);
        add_count(out, attempt->cores);
        add_count(out, attempt->is_interrupted);
        add_time(out, attempt->lost);
        text_add_char(out, '\n');
        if (output_drain(output, error) < 0)
            return -1;
    }
    return 0;
}

int outages_csv_write(Output *output, const SiteRecord *record, Error *error)
{
    Text *out = output_text(output);
    text_add(out, "start,end,first_node,nodes\n");
    for (size_t i = 0; i < record->down_count; i++) {
        const DownNodes *down = &record->down[i];
        text_add_time(out, down->start);
        add_time(out, down->end);
        add_count(out, down->nodes.first);
        add_count(out, down->nodes.end - down->nodes.first);
        text_add_char(out, '\n');
        if (output_drain(output, error) < 0)
            return -1;
    }
    return 0;
}
