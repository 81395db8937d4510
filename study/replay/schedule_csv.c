#include "study/replay/schedule_csv.h"

#include <stdlib.h>
#include <string.h>

#include "base/digits.h"
#include "base/io/csv.h"
#include "study/replay/partners.h"
#include "workloads/assignment.h"
#include "workloads/job_cases.h"

static const char header[] =
    "job_id,workload_name,submission_time,requested_number_of_resources,requested_time,success,"
    "starting_time,execution_time,finish_time,waiting_time,turnaround_time,stretch,"
    "allocated_resources,cores,nodes,extra_nodes,app,restarts,partition,account,user";

/* The end of a row, from the comma before its partition. */
typedef struct {
    char text[15];
    uint8_t size; /* 0 if it is not known, or too long */
} Ending;

typedef struct {
    const Pair *pair;
    const Schedule *stays;
    const NodeIds *ids;
    Text workload_name;     /* as a cell, with its comma */
    Assignment assignment;  /* only if apps were randomly assigned */
    const PairTable *pairs; /* the same for programs, with each job's case: */
    uint32_t *cases;
    Ending *endings;   /* by user, and one for none; NULL unless the user decides all three names */
    Partners partners; /* only under co-scheduling */
} Writer;

/* Rows are most of the work of a replay that writes them, so their numbers go straight into room
 * that was made for the whole row: so much for a range of nodes, and for all its other numbers. */
enum { RANGE_ROOM = 2 * sizeof "2147483647", NUMBERS_ROOM = 16 * DIGITS_ROOM + sizeof(Ending) };

enum { ROWS_AT_ONCE = 16 };

HOT_INLINE char *put_time(char *at, Time time)
{
    *at = ',';
    return digits_put_time(at + 1, time);
}

HOT_INLINE char *put_count(char *at, int64_t count)
{
    *at = ',';
    return digits_put_count(at + 1, count);
}

HOT_INLINE char *put_short(char *at, uint64_t count)
{
    *at = ',';
    return digits_put_short(at + 1, (uint32_t)count);
}

/* For a count that is nearly always a single digit. */
HOT_INLINE char *put_small(char *at, int64_t count)
{
    if ((uint64_t)count > 9)
        return put_count(at, count);
    at[0] = ',';
    at[1] = (char)('0' + count);
    return at + 2;
}

/* A range's last node is written in any case, and kept only if it is not the first. */
HOT_INLINE char *put_node_ids(char *at, const NodeIds *ids, size_t stay)
{
    size_t count;
    const NodeRange *ranges = node_ids_of(ids, stay, &count);
    bool are_short = ids->machine <= 10000;
    for (size_t i = 0; i < count; i++) {
        int32_t first = ranges[i].first;
        *at++ = i ? ' ' : ',';
        while (i + 1 < count && ranges[i + 1].first == ranges[i].end)
            i++;
        int32_t last = ranges[i].end - 1;
        at = are_short ? digits_put_count(at, first) : digits_put_integer(at, first);
        *at = '-';
        char *end = are_short ? digits_put_count(at + 1, last) : digits_put_integer(at + 1, last);
        at += (end - at) & -(last > first);
    }
    return at;
}

/* Starts a row with its job's id, and makes room for its numbers and `more`. NULL when memory ran
 * out. */
HOT_INLINE char *start_row(Text *out, const Workload *workload, JobId id, size_t ranges,
                           size_t more)
{
    IdBuffer buffer;
    if (id & JOB_ID_TEXT)
        csv_add_text(out, workload_id_text(workload, id, &buffer));
    char *at = text_make_room(out, NUMBERS_ROOM + RANGE_ROOM * ranges + more);
    return !at || id & JOB_ID_TEXT ? at : digits_put_integer(at, id);
}

/* A copy of a fixed size needs no call. The name has room behind it, as the row has. */
HOT_INLINE char *put_name(char *at, const Text *name)
{
    if (name->size > DIGITS_ROOM)
        return mempcpy(at, name->data, name->size);
    memcpy(at, name->data, DIGITS_ROOM);
    return at + name->size;
}

static const char *app_of(const Writer *writer, size_t job)
{
    const Assignment *assignment = &writer->assignment;
    const Workload *workload = writer->pair->replay.schedule.workload;
    if (writer->cases)
        return writer->cases[job] == CASE_NONE
                   ? ""
                   : writer->pairs->programs
                         .spellings[writer->pairs->cases[writer->cases[job]].program];
    if (assignment->profile)
        return assignment->picked[job]
                   ? assignment->profile->apps.spellings[assignment_app(assignment, job)]
                   : "";
    uint32_t app = workload_detail(workload, job).app;
    return app == NAME_NONE ? "" : workload->apps.spellings[app];
}

/* From `starting_time` to `stretch`. Most logs have only whole seconds, and not many digits of
 * them: one test of that serves all five times. */
static char *put_times(char *at, const Schedule *schedule, size_t i, Time start, Time finish)
{
    Time submit = schedule->requests[i].submit;
    double stretch = (double)(finish - submit) / (double)(finish - schedule->starts[i]);
    uint64_t from = (uint64_t)submit / SECOND;
    uint64_t begun = (uint64_t)start / SECOND;
    uint64_t to = (uint64_t)finish / SECOND;
    if (start == schedule->starts[i] && from <= begun && begun <= to && to < DIGITS_SHORT &&
        (from + begun + to) * SECOND == (uint64_t)(submit + start + finish)) {
        at = put_short(at, begun);
        at = put_short(at, to - begun);
        at = put_short(at, to);
        at = put_short(at, begun - from);
        at = put_short(at, to - from);
    } else {
        at = put_time(at, start);
        at = put_time(at, finish - start);
        at = put_time(at, finish);
        at = put_time(at, schedule->starts[i] - submit);
        at = put_time(at, finish - submit);
    }
    *at = ',';
    return digits_put_real(at + 1, stretch);
}

/* Gives the end of the text, with room for numbers behind it; NULL when memory ran out. */
static char *put_app(Text *out, char *at, const char *app)
{
    *at++ = ',';
    if (!*app)
        return at;
    text_end_at(out, at);
    csv_add_text(out, app);
    return text_make_room(out, NUMBERS_ROOM);
}

/* Ends the row. Where jobs have only users, as in SWF, each user's ending is worked out once. */
static void add_names(Text *out, char *at, const Writer *writer, size_t request)
{
    const Schedule *schedule = &writer->pair->replay.schedule;
    uint32_t user = schedule_user(schedule, request);
    Ending *known =
        writer->endings ? &writer->endings[MIN(user, schedule->workload->users.count)] : NULL;
    if (known && known->size) {
        memcpy(at, known, sizeof *known);
        text_end_at(out, at + known->size);
        return;
    }
    text_end_at(out, at);
    size_t from = out->size;
    for (BreakdownKind kind = 0; kind < BREAKDOWN_KINDS; kind++) {
        const char *name = breakdown_name_of(schedule, request, kind);
        text_add_char(out, ',');
        if (*name)
            csv_add_text(out, name);
    }
    text_add_char(out, '\n');
    if (known && !out->failed && out->size - from <= sizeof known->text)
        memcpy(known->text, out->data + from, known->size = (uint8_t)(out->size - from));
}

/* Of a job's last attempt, so that its times and nodes go together. */
static void add_row(Text *out, const Writer *writer, size_t i)
{
    const Pair *pair = writer->pair;
    const Schedule *schedule = &pair->replay.schedule;
    const Request request = schedule->requests[i];
    const Job *job = schedule_job(schedule, i);
    const Text *name = &writer->workload_name;
    size_t stay = pair->attempts.last ? pair->attempts.last[i] : i;
    const Attempt *attempt = pair->attempts.last ? &pair->replay.record.attempts[stay] : NULL;
    Time start = writer->stays->starts[stay];
    bool is_cut = schedule_is_killed_by_widening(schedule, i);
    Time finish =
        is_cut ? MAX(replay_kill_time(&pair->replay, i), start + 1) : schedule_finish(schedule, i);
    char *at =
        start_row(out, schedule->workload, job->id, writer->ids->spans[stay].count, name->size);
    if (!at)
        return;
    at = put_name(at, name);
    at = put_time(at, request.submit);
    at = put_count(
        at, workload_nodes_needed(schedule->workload, request.job, pair->machine.cores_per_node));
    at = put_time(at, is_cut ? schedule_limit_given(schedule, i) : request.estimate);
    at = put_small(at, !schedule_is_killed(schedule, i) & !is_cut &
                           !(attempt && attempt->is_interrupted));
    at = put_times(at, schedule, i, start, finish);
    at = put_node_ids(at, writer->ids, stay);
    at = put_count(at, job->cores);
    at = put_count(at, attempt ? attempt->nodes : request.nodes);
    at = put_small(at, schedule_extra_real_nodes(schedule, i));
    if ((at = put_app(out, at, app_of(writer, request.job))))
        add_names(out, put_small(at, attempt ? pair->attempts.restarts[i] : 0), writer, i);
    if (schedule->halved && !out->failed) {
        text_end_at(out, out->data + out->size - 1); /* over the end of the line */
        partners_add_cells(out, &writer->partners, (RequestId)i);
    }
}

/* As the replay did, for a workload that names none. */
static int assign_apps(Writer *writer, const ReplaySettings *settings, ReplayInputs inputs,
                       Error *error)
{
    if (!replay_coschedules(settings))
        return assignment_init(&writer->assignment, inputs.workload, inputs.profile,
                               settings->share, settings->seed, error);
    writer->pairs = inputs.pairs;
    writer->cases = job_cases_find(inputs.workload, inputs.pairs, settings->seed, error);
    return writer->cases ? 0 : -1;
}

int schedule_csv_write(Output *output, const Pair *pair, ReplayInputs inputs,
                       const char *workload_name, Error *error)
{
    Writer writer = {pair, pair_stays(pair), .ids = pair_node_ids(pair)};
    const ReplaySettings *settings = &pair->replay.settings;
    text_add_char(&writer.workload_name, ',');
    csv_add_text(&writer.workload_name, workload_name);
    text_make_room(&writer.workload_name, DIGITS_ROOM);
    int status = text_check(&writer.workload_name, error);
    if (status == 0 && replay_fragments(settings) && !inputs.workload->names_apps)
        status = assign_apps(&writer, settings, inputs, error);
    const Schedule *schedule = &pair->replay.schedule;
    if (!schedule->workload->extra_count && !schedule->partitions)
        writer.endings = calloc(schedule->workload->users.count + 1, sizeof(Ending));
    Text *out = output_text(output);
    text_format(out, "%s%s\n", header, schedule->halved ? PARTNERS_KEYS : "");
    if (status == 0 && schedule->halved)
        status = partners_init(&writer.partners, schedule, error);
    for (size_t i = 0; status == 0 && i < schedule->count; i++) {
        add_row(out, &writer, i);
        if (i % ROWS_AT_ONCE == 0)
            status = output_drain(output, error);
    }
    assignment_free(&writer.assignment);
    text_free(&writer.workload_name);
    partners_free(&writer.partners);
    free(writer.cases);
    free(writer.endings);
    return status;
}

static void add_attempt(Text *out, const Pair *pair, size_t i)
{
    const Attempt *attempt = &pair->replay.record.attempts[i];
    const Schedule *stays = pair_stays(pair);
    const NodeIds *ids = pair_node_ids(pair);
    char *at = start_row(out, stays->workload, schedule_job(stays, i)->id, ids->spans[i].count, 0);
    if (!at)
        return;
    at = put_time(at, stays->requests[i].submit);
    at = put_time(at, attempt->start);
    at = put_time(at, attempt->end);
    at = put_node_ids(at, ids, i);
    at = put_count(at, attempt->cores);
    at = put_count(at, attempt->is_interrupted);
    at = put_time(at, attempt->lost);
    *at = '\n';
    text_end_at(out, at + 1);
}

int attempts_csv_write(Output *output, const Pair *pair, Error *error)
{
    const SiteRecord *record = &pair->replay.record;
    Text *out = output_text(output);
    text_add(out, "job_id,queued,start,end,allocated_resources,allocated_cores,struck,lost\n");
    for (size_t i = 0; i < record->attempt_count; i++) {
        add_attempt(out, pair, i);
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
        char *at = text_make_room(out, NUMBERS_ROOM);
        if (!at)
            return FAIL_MEMORY(error);
        at = put_time(digits_put_time(at, down->start), down->end);
        at = put_count(at, down->nodes.first);
        at = put_count(at, down->nodes.end - down->nodes.first);
        *at = '\n';
        text_end_at(out, at + 1);
        if (output_drain(output, error) < 0)
            return -1;
    }
    return 0;
}
