/* The accounting logs of PBS Pro and TORQUE: `DATE TIME;TYPE;ID;KEY=VALUE KEY=VALUE ...`. */
#include <ctype.h>
#include <string.h>

#include "base/io/preamble.h"
#include "base/time/duration.h"
#include "workloads/formats/format.h"
#include "workloads/formats/pbs/resources.h"

typedef enum {
    USER,
    ACCOUNT,
    PROJECT,
    QUEUE,
    JOB_NAME,
    CREATED,
    QUEUED,
    ELIGIBLE,
    START,
    END,
    ELAPSED,
    LIMIT,
    HOSTS,
    VNODES,
    GPU_SLOTS,
    SLOTS,
    NODE_COUNT,
    NODES,
    SELECT,
    NCPUS,
    PROCS,
    NODECT,
    NGPUS,
    GPUS,
    GPU,
    MEMORY,
    MEMORY_PER_CORE,
    KEY_COUNT
} Key;

#define KEY(text) \
    { \
        text, sizeof(text) - 1 \
    }
static const Span keys[KEY_COUNT] = {
    [USER] = KEY("user"),
    [ACCOUNT] = KEY("account"),
    [PROJECT] = KEY("project"),
    [QUEUE] = KEY("queue"),
    [JOB_NAME] = KEY("jobname"),
    [CREATED] = KEY("ctime"),
    [QUEUED] = KEY("qtime"),
    [ELIGIBLE] = KEY("etime"),
    [START] = KEY("start"),
    [END] = KEY("end"),
    [ELAPSED] = KEY("resources_used.walltime"),
    [LIMIT] = KEY("Resource_List.walltime"),
    [HOSTS] = KEY("exec_host"),
    [VNODES] = KEY("exec_vnode"),
    [GPU_SLOTS] = KEY("exec_gpus"),
    [SLOTS] = KEY("total_execution_slots"),
    [NODE_COUNT] = KEY("unique_node_count"),
    [NODES] = KEY("Resource_List.nodes"),
    [SELECT] = KEY("Resource_List.select"),
    [NCPUS] = KEY("Resource_List.ncpus"),
    [PROCS] = KEY("Resource_List.procs"),
    [NODECT] = KEY("Resource_List.nodect"),
    [NGPUS] = KEY("Resource_List.ngpus"),
    [GPUS] = KEY("Resource_List.gpus"),
    [GPU] = KEY("Resource_List.gpu"),
    [MEMORY] = KEY("Resource_List.mem"),
    [MEMORY_PER_CORE] = KEY("Resource_List.pmem"),
};

/* Whatever grep put before the stamp does not matter. */
static bool ends_with_stamp(Span text)
{
    static const char shape[] = "00/00/0000 00:00:00";
    size_t size = sizeof shape - 1;
    if (text.size < size)
        return false;
    const char *stamp = text.at + text.size - size;
    for (size_t i = 0; i < size; i++)
        if (shape[i] == '0' ? !is_digit(stamp[i]) : stamp[i] != shape[i])
            return false;
    return true;
}

/* Takes the stamp and the record's type; 0 if the line does not start so. */
static char take_type(Span *line)
{
    if (!ends_with_stamp(span_take_until(line, ';')) || line->size < 2 || line->at[1] != ';')
        return 0;
    return *span_take_until(line, ';').at;
}

static bool is_record(Span line)
{
    return take_type(&line);
}

/* A log that was cut by size starts in the middle of a record, which is a bad line. */
static bool may_be_record(Span line)
{
    Span rest = line;
    return is_record(line) ||
           (!line_is_remark(line) && isalnum((unsigned char)*line.at) &&
            (span_count(span_take_until(&rest, ' '), '=') || span_count(line, '=') > 2));
}

static bool recognises(Span start)
{
    return preamble_end(start, is_record).size;
}

/* A quote that is not closed at the end of a word is an ordinary character. */
static Span take_value(Span *rest)
{
    if (rest->size && (*rest->at == '"' || *rest->at == '\'')) {
        Span after = span_after(*rest, 1);
        Span quoted = span_take_until(&after, *rest->at);
        if (quoted.size + 1 < rest->size && (!after.size || *after.at == ' ')) {
            *rest = after;
            return quoted;
        }
    }
    return span_take_until(rest, ' ');
}

/* Words with no `=` are passed over: TORQUE does not quote a name with blanks. */
static void find_values(Span rest, Span *values)
{
    for (Key key = 0; key < KEY_COUNT; key++)
        values[key] = span_of("");
    while (rest.size) {
        Span name = {rest.at, 0};
        while (name.size < rest.size && rest.at[name.size] != '=' && rest.at[name.size] != ' ')
            name.size++;
        rest = span_after(rest, name.size);
        if (span_take(&rest, " ") || !span_take(&rest, "="))
            continue;
        Span value = take_value(&rest);
        for (Key key = 0; key < KEY_COUNT; key++)
            if (keys[key].size == name.size && memcmp(keys[key].at, name.at, name.size) == 0)
                values[key] = value;
    }
}

/* 0 if the record has none. */
static int read_time(const Reading *reading, const Span *values, Key key, Time *time, Error *error)
{
    static const TimeSyntax duration = {pbs_duration_parse, "seconds or HH:MM:SS"};
    *time = 0;
    if (!values[key].size)
        return 0;
    return key == ELAPSED || key == LIMIT
               ? read_time_field(values[key], keys[key].at, &duration, time, error)
               : read_instant_field(reading, values[key], keys[key].at, TIME_NONE, time, error);
}

static int read_times(const Reading *reading, const Span *values, Record *job, Error *error)
{
    Key submit = values[CREATED].size ? CREATED : QUEUED;
    Time start;
    Time end;
    if (!values[submit].size)
        return FAIL(error, "the E record has neither ctime nor qtime; is it cut short?");
    if (read_time(reading, values, submit, &job->submit, error) < 0 ||
        read_time(reading, values, START, &start, error) < 0 ||
        read_time(reading, values, END, &end, error) < 0 ||
        read_time(reading, values, ELAPSED, &job->runtime, error) < 0 ||
        read_time(reading, values, LIMIT, &job->estimate, error) < 0)
        return -1;
    if (record_start(job, start) <= 0) /* it never ran */
        return 0;
    if (!values[ELAPSED].size)
        job->runtime = MAX(end - start, 0);
    if (start >= job->submit)
        job->wait = start - job->submit;
    return 0;
}

static int read_hold(const Reading *reading, const Span *values, Record *job, Error *error)
{
    Time eligible;
    if (!reading_wants_holds(reading))
        return 0;
    if (read_time(reading, values, ELIGIBLE, &eligible, error) < 0)
        return -1;
    reading_expect_delays(reading);
    record_set_eligible(job, eligible);
    return 0;
}

/* 0 unless it is a count: sites put all sorts of things in these. */
static int64_t count_in(const Span *values, Key key)
{
    int64_t count;
    return pbs_parse_count(values[key], &count) ? count : 0;
}

static int64_t either(int64_t first, int64_t second)
{
    return first ? first : second;
}

static int fail_value(const Span *values, Key key, const char *expected, Error *error)
{
    return fail_field(values[key], keys[key].at, expected, error);
}

/* The request stands in for what the record does not say of the allocation. */
static int add_request(const Span *values, PbsAmounts *got, Error *error)
{
    Key key = values[SELECT].size ? SELECT : NODES;
    PbsAmounts asked;
    if (!pbs_parse_request(values[key], &asked)) {
        if (!got->cores)
            return fail_value(values, key, "a request such as 2:ppn=8 or 2:ncpus=8", error);
        asked = (PbsAmounts){0};
    }
    /* TORQUE's queues give ncpus a default, which `nodes` leaves as it is. */
    int64_t total = MAX(count_in(values, NCPUS), count_in(values, PROCS));
    int64_t gpus =
        either(count_in(values, NGPUS), either(count_in(values, GPUS), count_in(values, GPU)));
    got->cores = either(got->cores, MAX(asked.cores, total));
    got->gpus = either(got->gpus, either(gpus, asked.gpus));
    got->nodes = either(got->nodes, either(count_in(values, NODECT), asked.nodes));
    return 0;
}

/* exec_vnode comes first, for exec_host names only a chunk's first vnode, which may have no core.
 */
static int read_sizes(const Span *values, int64_t hosts, Record *job, Error *error)
{
    job->asked = pbs_ranks_asked(values[SELECT]);
    PbsAmounts got;
    PbsAmounts slots;
    if (!pbs_parse_vnodes(values[VNODES], &got))
        return fail_value(values, VNODES, "a list such as (n1:ncpus=4)+(n2:ncpus=4)", error);
    if (!pbs_parse_hosts(values[HOSTS], &slots))
        return fail_value(values, HOSTS, "a list such as n1/0+n1/1, n1/0-3,8 or n1/0*4", error);
    got.cores = either(got.cores, either(slots.cores, count_in(values, SLOTS)));
    got.nodes = either(hosts, count_in(values, NODE_COUNT));
    if (pbs_parse_hosts(values[GPU_SLOTS], &slots))
        got.gpus = either(got.gpus, slots.cores);
    if (add_request(values, &got, error) < 0)
        return -1;
    if (got.cores > CORE_LIMIT || got.gpus > CORE_LIMIT)
        return FAIL(error, "the job has more cores or GPUs than the limit of 2,147,483,647");
    if (got.nodes > NODE_LIMIT)
        return FAIL(error, "the job has more than the limit of 16 million nodes");
    job->cores = (int32_t)got.cores;
    job->sizes.nodes = (int32_t)got.nodes;
    job->sizes.gpus = (int32_t)got.gpus;
    job->sizes.memory_gib = values[MEMORY].size
                                ? pbs_gibibytes(values[MEMORY])
                                : pbs_gibibytes(values[MEMORY_PER_CORE]) * job->cores;
    return 0;
}

static void set_tags(const Span *values, Record *job)
{
    bool by_project = !values[ACCOUNT].size && !span_is(values[PROJECT], "_pbs_project_default");
    job->tags[TAG_USER] = values[USER];
    job->tags[TAG_ACCOUNT] = values[by_project ? PROJECT : ACCOUNT];
    job->tags[TAG_PARTITION] = values[QUEUE];
    job->tags[TAG_NAME] = values[JOB_NAME];
}

static int bad_line(const Reading *reading, Error *error)
{
    error_prepend(error, reading->input->name, reading->input->line);
    return reading_bad_line(reading, error);
}

static int read_job(const Reading *reading, Span id, Span attributes, Error *error)
{
    Span values[KEY_COUNT];
    Record job = RECORD_EMPTY;
    find_values(attributes, values);
    int64_t hosts = pbs_count_hosts(values[HOSTS]);
    if (hosts < 0)
        return FAIL_MEMORY(error);
    job.is_from_batch_system = true;
    if (read_times(reading, values, &job, error) < 0 ||
        read_hold(reading, values, &job, error) < 0 || read_sizes(values, hosts, &job, error) < 0)
        return bad_line(reading, error);
    job.id = id;
    set_tags(values, &job);
    return reading_add(reading, &job, error);
}

static int read_line(const Reading *reading, Span line, Error *error)
{
    Span rest = line;
    char type = take_type(&rest);
    if (!type) {
        fail_field(line, "the line", "a record such as 03/01/2024 09:30:00;E;17.server;user=...",
                   error);
        return bad_line(reading, error);
    }
    Span id = span_take_until(&rest, ';');
    if (memmem(id.at, id.size, "[]", 2)) /* an array as a whole; its subjobs have their records */
        return 0;
    reading->workload->left_out.partial_runs += type == 'R';
    return type == 'E' ? read_job(reading, id, rest, error) : 0;
}

static int read_pbs(const Reading *reading, Error *error)
{
    Span line;
    int got;
    if (recognises(reading->input->block))
        input_skip_to(reading->input, preamble_end(reading->input->block, may_be_record).at);
    while ((got = input_line(reading->input, &line, error)) > 0) {
        line = span_trim(line);
        if (line.size && read_line(reading, line, error) < 0)
            return -1;
    }
    return got;
}

const Format format_pbs = {"pbs", recognises, read_pbs};
