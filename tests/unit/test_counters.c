/* The hardware path, with a stand-in for the kernel. Counts are made up unless a source is named.
 */
#include <errno.h>
#include <perfmon/pfmlib_perf_event.h>
#include <unistd.h>

#include "base/os/process.h"
#include "monitor/counters.h"
#include "tests/support/testing.h"

#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name
#define SOFTWARE(name) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name
#define RAW(code) PERF_TYPE_RAW, code
#define LLC_LOADS PERF_TYPE_HW_CACHE, 0x2

/* An event that the stand-in has, and its count in each interval. A count of 0 ends a list. */
typedef struct {
    uint32_t type;
    uint64_t config, count;
} Offer;

typedef struct {
    const Offer *offer; /* NULL once closed */
    bool is_on;
    EventReading reading;
} FakeEvent;

typedef struct {
    const Offer *offers;
    int refusal, kernel_refusal; /* errno for any event, and for one that counts the kernel */
    FakeEvent events[64];
    int opened;
    SystemCalls calls;
    Names names; /* numbers the metrics */
    CounterGroups groups;
    Counters *counters;
    double values[32];
} Rig;

static int fake_open(void *context, const struct perf_event_attr *attributes, pid_t pid, int cpu)
{
    Rig *rig = context;
    assert_true(pid == 7 && cpu == -1 && attributes->disabled && attributes->inherit);
    if (rig->refusal || (rig->kernel_refusal && !attributes->exclude_kernel))
        return -(rig->refusal + rig->kernel_refusal);
    for (const Offer *offer = rig->offers; offer->count; offer++)
        if (offer->type == attributes->type && offer->config == attributes->config) {
            rig->events[rig->opened].offer = offer;
            return rig->opened++;
        }
    return -ENOENT;
}

static bool fake_switch(void *context, int event, bool on)
{
    ((Rig *)context)->events[event].is_on = on;
    return true;
}

static bool fake_read(void *context, int event, EventReading *reading)
{
    *reading = ((Rig *)context)->events[event].reading;
    return true;
}

static void fake_close(void *context, int event)
{
    ((Rig *)context)->events[event].offer = NULL;
}

static void start(Rig *rig, const char *file)
{
    Error error;
    StringList files = {&file, file != NULL, 0};
    if (counter_groups_read(&rig->groups, &files, &rig->names, &error) < 0)
        fail_msg("%s", error.text);
    rig->calls = (SystemCalls){rig, NULL, fake_open, fake_switch, fake_read, fake_close};
    rig->counters = counters_create(&rig->groups, &(EventTarget){7, -1, "/none", &rig->calls});
}

static void stop(Rig *rig)
{
    counters_destroy(rig->counters);
    counter_groups_free(&rig->groups);
    names_free(&rig->names);
    for (int i = 0; i < rig->opened; i++)
        assert_null(rig->events[i].offer);
}

/* An interval in which events are enabled for `enabled` quarters of the time, and the hardware
 * ones have a counter for `running` quarters. */
static void pass(Rig *rig, double seconds, uint64_t enabled, uint64_t running)
{
    for (FakeEvent *event = rig->events; event < rig->events + rig->opened; event++) {
        if (!event->offer || !event->is_on)
            continue;
        uint64_t quarters = event->offer->type == PERF_TYPE_SOFTWARE ? enabled : running;
        event->reading.count += event->offer->count * quarters / 4;
        event->reading.enabled_ns += enabled * 1000;
        event->reading.running_ns += quarters * 1000;
    }
    counters_take(rig->counters, seconds, rig->values);
}

static double value(const Rig *rig, const char *name)
{
    return rig->values[names_find(&rig->names, span_of(name))];
}

static const char *absence(const Rig *rig, const char *name)
{
    const char *why = counters_metric(rig->counters, names_find(&rig->names, span_of(name))).absent;
    return why ? why : "";
}

/* Counts, and the figures that perf stat printed from them, as quoted in
 * https://github.com/netdata/kernel-collector/issues/247 */
TEST(recorded_counts_give_what_perf_stat_printed)
{
    Rig rig = {.offers = (Offer[]){{SOFTWARE(TASK_CLOCK), 1920159821},
                                   {HARDWARE(CPU_CYCLES), 5649595479},
                                   {HARDWARE(STALLED_CYCLES_BACKEND), 1171884577},
                                   {HARDWARE(INSTRUCTIONS), 8625207199},
                                   {0}}};
    start(&rig, NULL);
    pass(&rig, 2, 4, 4);
    assert_near(1 / value(&rig, "cpi"), 1.53, 0.005);
    assert_near(value(&rig, "counted_ghz"), 2.942, 0.0005);
    assert_near(value(&rig, "stalled_share"), 0.2074, 0.00005);
    assert_near(value(&rig, "used_share"), 0.7926, 0.00005);
    assert_contains(absence(&rig, "l3_gb_s"), "the kernel cannot count '");
    stop(&rig);
}

static const Offer GENERIC[] = {{SOFTWARE(PAGE_FAULTS), 400}, {SOFTWARE(CONTEXT_SWITCHES), 8},
                                {HARDWARE(CPU_CYCLES), 6000}, {HARDWARE(INSTRUCTIONS), 4000},
                                {LLC_LOADS, 100000000},       {0}};

TEST(groups_take_turns_and_software_events_always_count)
{
    Rig rig = {.offers = GENERIC};
    start(&rig, NULL);
    for (int round = 0; round < 2; round++) { /* the absent flops group gets no turn */
        pass(&rig, 0.5, 4, 4);
        assert_near(value(&rig, "cpi"), 1.5, 1e-12);
        assert_true(isnan(value(&rig, "l3_gb_s")));
        assert_near(value(&rig, "page_faults_s"), 800, 0);
        pass(&rig, 2, 4, 4);
        assert_true(isnan(value(&rig, "cpi")));
        assert_near(value(&rig, "l3_gb_s"), 3.2, 1e-12);
        assert_near(value(&rig, "context_switches_s"), 4, 0);
    }
    stop(&rig);
}

TEST(counts_are_scaled_by_the_time_that_they_ran)
{
    Rig rig = {.offers = GENERIC + 4};
    start(&rig, NULL);
    pass(&rig, 1, 4, 1);
    assert_near(value(&rig, "l3_gb_s"), 6.4, 1e-12);
    pass(&rig, 1, 4, 0); /* others held every counter */
    assert_true(isnan(value(&rig, "l3_gb_s")));
    pass(&rig, 1, 2, 1); /* the process slept half the time */
    assert_near(value(&rig, "l3_gb_s"), 3.2, 1e-12);
    pass(&rig, 1, 0, 0);
    assert_near(value(&rig, "l3_gb_s"), 0, 0);
    stop(&rig);
}

TEST(without_rights_to_the_kernel_its_own_events_are_absent)
{
    Rig rig = {.offers = GENERIC, .kernel_refusal = EACCES};
    start(&rig, NULL);
    pass(&rig, 1, 4, 4);
    assert_near(value(&rig, "cpi"), 1.5, 1e-12);
    assert_near(value(&rig, "page_faults_s"), 400, 0);
    assert_true(isnan(value(&rig, "context_switches_s")));
    assert_contains(absence(&rig, "context_switches_s"), "forbidden");
    stop(&rig);
}

TEST(a_users_group_adds_the_metrics_that_the_machine_has)
{
    Rig rig = {.offers = (Offer[]){{SOFTWARE(PAGE_FAULTS_MAJ), 12}, {0}}};
    start(&rig, "tests/data/counters/branches.yaml");
    pass(&rig, 4, 4, 4);
    assert_near(value(&rig, "major_faults_s"), 3, 0);
    assert_contains(absence(&rig, "branch_miss_share"), "no hardware counters on this machine");
    stop(&rig);

    Path file = temporary_file(span_of("events: {a: NO_SUCH, b: 'context-switches:u'}\nmetrics:\n"
                                       "  x: {label: X, formula: a}\n  y: {label: Y, formula: b}"));
    rig = (Rig){.offers = GENERIC};
    start(&rig, file.text);
    unlink(file.text);
    assert_contains(absence(&rig, "x"), "libpfm4 knows no event 'NO_SUCH' on this processor");
    assert_contains(absence(&rig, "y"), "leaves out the kernel");
    stop(&rig);
}

#define EVENTS "events:\n  cycles: cycles\nmetrics:\n"

TEST(a_bad_group_file_is_refused_with_its_line)
{
    const char *cases[][2] = {
        {"evnts: {}", ":1: unknown key 'evnts'; did you mean 'events'?"},
        {"events: {a: b}", ":1: the key 'metrics' is missing"},
        {"- a", ":1: expected the keys 'events' and 'metrics'"},
        {EVENTS, ":3: metrics must hold from 1 to 32"},
        {EVENTS "  x:\n    lable: X", ":5: unknown key 'lable'; did you mean 'label'?"},
        {EVENTS "  x:\n    label: X\n    formula: 1 +", ":6: the formula ends where"},
        {EVENTS "  x:\n    label: X\n    formula:\n    - 1\n    - cylces",
         ":8: unknown variable 'cylces'; did you mean 'cycles'?"},
        {EVENTS "  x: {label: X, formula: []}", ":4: a list here must have from 1 to 8"},
        {EVENTS "  x: {label: \"a\\nb\", formula: 1}", ":4: a label must be one line"},
        {EVENTS "  My-rate: {label: X, formula: 1}", ":4: 'My-rate' cannot name a metric"},
        {EVENTS "  cpi: {label: X, formula: 1}", ":4: there is already a metric 'cpi'"},
        {"events: {seconds: cycles}\nmetrics: {x: 1}", ":1: 'seconds' is the length"},
        {"events:\n  a: cycles, instructions\nmetrics: {x: 1}", ":2: put several names in"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Path file = temporary_file(span_of(cases[i][0]));
        Rig rig = {0};
        Error error;
        StringList files = {(const char *[]){file.text}, 1, 0};
        assert_int_equal(counter_groups_read(&rig.groups, &files, &rig.names, &error), -1);
        unlink(file.text);
        assert_contains(error.text, file.text);
        assert_contains(error.text, cases[i][1]);
        stop(&rig);
    }
}

/* The codes are umask << 8 | event. The counts give 2 Gflop, and 6.4 and 3.2 GB. */
#define INTEL(l2_fills) \
    {RAW(0x03c7), 400000000}, {RAW(0x04c7), 200000000}, {RAW(0x18c7), 100000000}, \
        {RAW(0x60c7), 50000000}, {RAW(0x80c7), 25000000}, {RAW(l2_fills), 100000000}, \
    { \
        RAW(0x412e), 50000000 \
    }
#define ZEN(flops, fills) \
    {RAW(flops), 2000000000}, {RAW(0x0200 | (fills)), 10000000}, {RAW(0x1f71), 40000000}, \
        {RAW(0x4800 | (fills)), 20000000}, \
    { \
        RAW(0x1f72), 30000000 \
    }

static const struct {
    const char *name;
    Offer offers[8];
} PROCESSORS[] = {{"skx", {INTEL(0x1ff1)}},
                  {"icx", {INTEL(0x1ff1)}},
                  {"spr", {INTEL(0x1f25)}},
                  {"amd64_fam17h_zen2", {ZEN(0x0f03, 0x43)}},
                  {"amd64_fam19h_zen3", {ZEN(0x0f03, 0x44)}},
                  {"amd64_fam19h_zen4", {ZEN(0x1f03, 0x44)}}};

static bool table_has(const char *table, const char *event)
{
    Path name;
    Error error;
    path_format(&name, &error, "%s::%s", table, event);
    pfm_pmu_encode_arg_t encoding = {.size = sizeof encoding};
    pfm_initialize();
    int status = pfm_get_os_event_encoding(name.text, PFM_PLM3, PFM_OS_NONE, &encoding);
    free(encoding.codes);
    return status == PFM_SUCCESS;
}

static void skip_without_the_newest_tables(void)
{
    if (!table_has("amd64_fam19h_zen4", "RETIRED_INSTRUCTIONS"))
        skip();
}

static int replay_processor(const char *name)
{
    size_t i = 0;
    while (i + 1 < COUNT_OF(PROCESSORS) && strcmp(PROCESSORS[i].name, name) != 0)
        i++;
    Rig rig = {.offers = PROCESSORS[i].offers};
    start(&rig, NULL);
    pass(&rig, 1, 4, 4);
    assert_near(value(&rig, "l3_gb_s"), 6.4, 1e-12);
    assert_near(value(&rig, "memory_gb_s"), 3.2, 1e-12);
    pass(&rig, 1, 4, 2);
    assert_near(value(&rig, "gflops"), 2, 1e-12);
    stop(&rig);
    return 0;
}

/* libpfm4 never forgets a processor that it has believed in, so each needs a new process. */
TEST(each_processor_has_its_own_events_for_the_same_metrics)
{
    skip_without_the_newest_tables();
    for (size_t i = 0; i < COUNT_OF(PROCESSORS); i++) {
        Error error;
        const char *command[] = {"/proc/self/exe", PROCESSORS[i].name, NULL};
        if (process_run(command, ".", STDOUT_FILENO, &error) < 0)
            fail_msg("%s: %s", PROCESSORS[i].name, error.text);
    }
}

TEST(every_built_in_name_is_in_one_of_libpfm4s_tables)
{
    skip_without_the_newest_tables();
    Rig rig = {.refusal = ENOSYS};
    start(&rig, NULL);
    const CounterGroup *end = rig.groups.items + rig.groups.count;
    for (const CounterGroup *group = rig.groups.items; group < end; group++)
        for (size_t i = 0; i < group->event_count; i++)
            for (size_t j = 0; j < group->events[i].name_count; j++) {
                const char *name = group->events[i].names[j];
                bool known = table_has("perf", name) || table_has("amd64_fam17h_zen1", name);
                for (size_t k = 0; k < COUNT_OF(PROCESSORS); k++)
                    known |= table_has(PROCESSORS[k].name, name);
                if (!known)
                    fail_msg("no table has %s", name);
            }
    stop(&rig);
}

int main(int count, char **arguments)
{
    if (count > 1) {
        setenv("LIBPFM_FORCE_PMU", arguments[1], 1);
        return replay_processor(arguments[1]);
    }
    setenv("LIBPFM_ENCODE_INACTIVE", "1", 1); /* lets TABLE::EVENT name any processor's event */
    const struct CMUnitTest tests[] = {CASE(recorded_counts_give_what_perf_stat_printed),
                                       CASE(groups_take_turns_and_software_events_always_count),
                                       CASE(counts_are_scaled_by_the_time_that_they_ran),
                                       CASE(without_rights_to_the_kernel_its_own_events_are_absent),
                                       CASE(a_users_group_adds_the_metrics_that_the_machine_has),
                                       CASE(a_bad_group_file_is_refused_with_its_line),
                                       CASE(each_processor_has_its_own_events_for_the_same_metrics),
                                       CASE(every_built_in_name_is_in_one_of_libpfm4s_tables)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
