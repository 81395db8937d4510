/* The agent's samples from a /proc written by hand, on stand-in clocks and counters. */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "monitor/agent/collector.h"
#include "monitor/system_calls.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define BYTES(literal) ((Span){literal, sizeof(literal) - 1})

enum { EVENTS = 64 };

typedef struct {
    int cpu;
    uint64_t each_second, count;
} FakeEvent;

typedef struct {
    char root[32];
    double now, wall; /* since boot, and at boot */
    FakeEvent events[EVENTS];
    int opened;
    SystemCalls calls;
    CollectorSettings settings;
    Collector *collector;
    const SampleBatch *batch;
    Text notes;
} Rig;

static double fake_seconds(void *context, clockid_t clock)
{
    const Rig *rig = context;
    return rig->now + (clock == CLOCK_REALTIME ? rig->wall : 0);
}

/* Core 0 runs 3e9 cycles and 1e9 instructions a second, and core 1 half the cycles. */
static int fake_open(void *context, const struct perf_event_attr *attributes, pid_t pid, int cpu)
{
    Rig *rig = context;
    bool is_hardware = attributes->type == PERF_TYPE_HARDWARE;
    bool is_cycles = is_hardware && attributes->config == PERF_COUNT_HW_CPU_CYCLES;
    bool is_clock =
        attributes->type == PERF_TYPE_SOFTWARE && attributes->config == PERF_COUNT_SW_TASK_CLOCK;
    REQUIRE(pid == -1 && rig->opened < EVENTS);
    if (!is_cycles && !is_clock &&
        !(is_hardware && attributes->config == PERF_COUNT_HW_INSTRUCTIONS))
        return -ENOENT;
    rig->events[rig->opened] = (FakeEvent){cpu, is_cycles ? 3000000000U >> cpu : 1000000000U, 0};
    return rig->opened++;
}

static bool fake_switch(void *context, int event, bool on)
{
    (void)context, (void)event, (void)on;
    return true;
}

static bool fake_read(void *context, int event, EventReading *reading)
{
    *reading = (EventReading){.count = ((Rig *)context)->events[event].count};
    return true;
}

static void fake_close(void *context, int event)
{
    (void)context, (void)event;
}

static void prepare(Rig *rig)
{
    *rig = (Rig){.root = "/tmp/fragsim-XXXXXX", .now = 100, .wall = 1e9};
    REQUIRE(mkdtemp(rig->root));
    rig->calls = (SystemCalls){rig, fake_seconds, fake_open, fake_switch, fake_read, fake_close};
    rig->settings =
        (CollectorSettings){"n1", SECOND, .no_gpus = true, .root = rig->root, .calls = &rig->calls};
    scratch_put(rig->root, "proc/meminfo", span_of("MemTotal: 4096 kB\nMemAvailable: 1024 kB\n"));
    scratch_put(rig->root, "sys/devices/system/cpu/online", span_of("0-1\n"));
}

static void start(Rig *rig)
{
    Error error;
    REQUIRE((rig->collector = collector_create(&rig->settings, &error)));
}

static void stop(Rig *rig)
{
    collector_destroy(rig->collector);
    text_free(&rig->notes);
    scratch_remove(rig->root);
}

static void put_of(const Rig *rig, int pid, const char *file, Span content)
{
    char name[64];
    snprintf(name, sizeof name, "proc/%d/%s", pid, file);
    scratch_put(rig->root, name, content);
}

typedef struct {
    int pid;
    const char *name;
    int start, ticks; /* seconds after boot, and CPU time in hundredths */
    int cpu, uid, reaped_faults;
    long read_mib;
} Process;

/* Each has 8 MiB resident, and is in the group 77. */
static void put_process(const Rig *rig, Process process)
{
    char text[512];
    snprintf(text, sizeof text,
             "%d (%s) R 1 77 1 0 -1 0 0 %d 0 0 %d 0 0 0 20 0 1 0 %d 99999 %ld "
             "18446744073709551615 0 0 0 0 0 0 0 0 0 0 0 0 17 %d 0 0 0 0 0\n",
             process.pid, process.name, process.reaped_faults, process.ticks, 100 * process.start,
             (8 << 20) / sysconf(_SC_PAGESIZE), process.cpu);
    put_of(rig, process.pid, "stat", span_of(text));
    snprintf(text, sizeof text, "rchar: %ld\nwchar: 0\n", process.read_mib << 20);
    put_of(rig, process.pid, "io", span_of(text));
    snprintf(text, sizeof text, "Name:\tx\nUid:\t%d\t0\t0\t0\n", process.uid);
    put_of(rig, process.pid, "status", span_of(text));
}

#define PUT(rig, ...) put_process(rig, (Process){.pid = __VA_ARGS__})

/* Files that are open read nothing from then on, as the kernel's do. */
static void end_process(const Rig *rig, int pid)
{
    char folder[64];
    put_of(rig, pid, "stat", span_of(""));
    snprintf(folder, sizeof folder, "%s/proc/%d", rig->root, pid);
    scratch_remove(folder);
}

static void pass(Rig *rig, uint64_t seconds)
{
    Error error;
    rig->now += (double)seconds;
    for (int i = 0; i < rig->opened; i++)
        rig->events[i].count += seconds * rig->events[i].each_second;
    REQUIRE((rig->batch = collector_take(rig->collector, &rig->notes, &error)));
}

static const Sample *find(const Rig *rig, int pid)
{
    for (size_t i = 0; i < rig->batch->count; i++)
        if (sample_value(&rig->batch->samples[i], METRIC_PID) == pid)
            return &rig->batch->samples[i];
    return NULL;
}

static double value(const Rig *rig, int pid, const char *metric)
{
    const Sample *sample = find(rig, pid);
    REQUIRE(sample);
    return sample_value(sample, catalog_find(collector_metrics(rig->collector), metric));
}

static const char *tag(const Rig *rig, int pid, SampleTag which)
{
    const Sample *sample = find(rig, pid);
    REQUIRE(sample);
    return sample->tags[which] ? sample->tags[which] : "";
}

TEST(occupancy_is_over_the_lifetime_and_over_the_interval)
{
    Rig rig;
    prepare(&rig);
    PUT(&rig, 10, "solver", 92, 1420, .cpu = 1, .read_mib = 1);
    PUT(&rig, 11, "asleep", 50, 7, .cpu = 0);
    start(&rig);
    PUT(&rig, 10, "solver", 92, 1500, .cpu = 1, .read_mib = 7);
    pass(&rig, 2);
    /* 15 s of CPU in a life of 10 s, and 0.8 s of it in the last 2 s. */
    static const struct {
        const char *metric;
        double expected;
    } cases[] = {{"runtime", 10},       {"xtask", 2},          {"occupancy", 0.75},
                 {"interval_xtask", 1}, {"cpu_seconds", 0.8},  {"interval_occupancy", 0.4},
                 {"cpu_share", 0.4},    {"resident_mib", 8},   {"read_mib_s", 3},
                 {"last_cpu", 1},       {"process_group", 77}, {"write_mib_s", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_near(value(&rig, 10, cases[i].metric), cases[i].expected, 0);
    assert_null(find(&rig, 11));
    assert_string_equal(tag(&rig, 10, SAMPLE_TAG_USER), "root");
    assert_near(sample_value(&rig.batch->samples[0], FIRST_NODE_METRIC + NODE_MEMORY), 3, 0);
    stop(&rig);
}

TEST(a_reused_pid_is_another_process_and_one_that_ends_gives_nothing)
{
    Rig rig;
    prepare(&rig);
    PUT(&rig, 10, "old", 1, 20, .read_mib = 1);
    PUT(&rig, 11, "ending", 1, 20, .cpu = 0);
    start(&rig);
    end_process(&rig, 10);
    PUT(&rig, 10, "new", 101, 50, .read_mib = 4);
    put_of(&rig, 11, "stat", span_of("11 (ending) R 1 77 1 0 -1 0 0 0 0 0 90"));
    PUT(&rig, 12, "overlooked", 5, 9000, .cpu = 0);
    pass(&rig, 2);
    assert_string_equal(tag(&rig, 10, SAMPLE_TAG_APP), "new");
    assert_near(value(&rig, 10, "cpu_seconds"), 0.5, 0);
    assert_near(value(&rig, 10, "interval_occupancy"), 0.5, 0);
    assert_near(value(&rig, 10, "read_mib_s"), 2, 0);
    assert_null(find(&rig, 11));
    assert_null(find(&rig, 12));
    stop(&rig);
}

static void stay_calm(Rig *rig, const char *loadavg)
{
    scratch_put(rig->root, "proc/loadavg", span_of(loadavg));
    for (int i = 0; i < 3; i++)
        pass(rig, 1);
}

TEST(a_process_that_starts_on_a_calm_node_is_found)
{
    Rig rig;
    prepare(&rig);
    scratch_put(rig.root, "proc/loadavg", span_of("0.00 0.00 0.00 1/9 9\n"));
    start(&rig);
    stay_calm(&rig, "0.00 0.00 0.00 1/9 9\n");
    scratch_put(rig.root, "proc/loadavg", span_of("0.00 0.00 0.00 2/11 11\n"));
    PUT(&rig, 10, "prompt", 103, 50, .cpu = 0);
    pass(&rig, 1);
    assert_near(value(&rig, 10, "cpu_seconds"), 0.5, 0);
    PUT(&rig, 11, "shown late", 104, 25, .cpu = 0);
    pass(&rig, 1);
    assert_near(value(&rig, 11, "cpu_seconds"), 0.25, 0);
    stay_calm(&rig, "0.00 0.00 0.00 2/11 11\n");
    for (int ticks = 10; ticks <= 110; ticks += 10) {
        PUT(&rig, 12, "unannounced", 108, ticks, .cpu = 0);
        pass(&rig, 1);
    }
    assert_near(value(&rig, 12, "cpu_seconds"), 0.1, 0);
    stop(&rig);
}

TEST(slots_are_kept_for_life_and_then_used_again)
{
    Rig rig;
    prepare(&rig);
    start(&rig);
    PUT(&rig, 10, "a", 100, 1, .cpu = 0);
    PUT(&rig, 11, "b", 100, 1, .cpu = 0);
    pass(&rig, 1);
    end_process(&rig, 10);
    PUT(&rig, 11, "b", 100, 2, .cpu = 0);
    PUT(&rig, 12, "c", 101, 1, .cpu = 0);
    pass(&rig, 1);
    assert_string_equal(tag(&rig, 11, SAMPLE_TAG_SLOT), "1");
    assert_string_equal(tag(&rig, 12, SAMPLE_TAG_SLOT), "0");
    stop(&rig);
}

TEST(io_that_wraps_or_is_a_reaped_childs_is_absent)
{
    Rig rig;
    prepare(&rig);
    PUT(&rig, 10, "wraps", 1, 1, .read_mib = 4095);
    PUT(&rig, 11, "parent", 1, 1, .read_mib = 1);
    start(&rig);
    PUT(&rig, 10, "wraps", 1, 2, .read_mib = 2);
    PUT(&rig, 11, "parent", 1, 2, .reaped_faults = 80, .read_mib = 900);
    pass(&rig, 1);
    assert_true(isnan(value(&rig, 10, "read_mib_s")) && isnan(value(&rig, 11, "read_mib_s")));
    PUT(&rig, 10, "wraps", 1, 3, .read_mib = 7);
    pass(&rig, 1);
    assert_near(value(&rig, 10, "read_mib_s"), 5, 0);
    stop(&rig);
}

TEST(a_jump_of_the_clock_moves_only_the_stamps)
{
    Rig rig;
    prepare(&rig);
    PUT(&rig, 10, "a", 99, 50, .cpu = 0);
    start(&rig);
    for (int step = 1; step <= 2; step++) {
        rig.wall += step == 1 ? 3600 : -7200;
        PUT(&rig, 10, "a", 99, 50 + 50 * step, .cpu = 0);
        pass(&rig, 1);
        assert_int_equal(rig.batch->milliseconds, step == 1 ? 1000003701000 : 999996502000);
        assert_near(value(&rig, 10, "cpu_share"), 0.5, 0);
        assert_near(value(&rig, 10, "runtime"), 1 + step, 0);
    }
    assert_contains(text_string(&rig.notes), "jumped ahead by 3600 s");
    assert_contains(text_string(&rig.notes), "jumped back by 7200 s");
    rig.wall -= 1;
    pass(&rig, 1);
    assert_int_equal(rig.batch->milliseconds, 999996502001);
    stop(&rig);
}

TEST(names_jobs_and_users)
{
    Rig rig;
    char link[64];
    prepare(&rig);
    rig.settings.min_uid = 1000;
    start(&rig);
    const char *const names[] = {"a) \"R\" (b\nc\\", "a_very_long_pro", "pt_main_thread",
                                 "kworker/0:1", "daemon"};
    for (int i = 0; i < 5; i++)
        PUT(&rig, 10 + i, names[i], 100, 1, .uid = i < 4 ? 987654 : 999);
    put_of(&rig, 10, "cgroup", span_of("4:cpuset:/slurm/uid_7/job_4242/step_0\n"));
    put_of(&rig, 10, "environ", BYTES("SLURM_JOB_ID=1\0"));
    put_of(&rig, 11, "cmdline", BYTES("./a_very_long_program --key secret\0"));
    put_of(&rig, 11, "cgroup",
           span_of("0::/system.slice/slurmstepd.scope/job_17/step_batch/user\n"));
    put_of(&rig, 12, "cmdline", BYTES("python\0-u\0/home/x/train.py\0secret\0"));
    put_of(&rig, 12, "environ", BYTES("OLD_SLURM_JOB_ID=5\0SLURM_JOB_ID=99\0"));
    put_of(&rig, 13, "cgroup", span_of("0::/ci/job_5/\n"));
    snprintf(link, sizeof link, "%s/proc/12/exe", rig.root);
    REQUIRE(symlink("/usr/bin/python3.11 (deleted)", link) == 0);
    pass(&rig, 1);
    const char *const expected[][3] = {{"a) \"R\" (b?c?", "", "4242"},
                                       {"a_very_long_program", "", "17"},
                                       {"python3.11", "train.py", "99"},
                                       {"kworker", "", ""}};
    for (int i = 0; i < 4; i++) {
        assert_string_equal(tag(&rig, 10 + i, SAMPLE_TAG_APP), expected[i][0]);
        assert_string_equal(tag(&rig, 10 + i, SAMPLE_TAG_SCRIPT), expected[i][1]);
        assert_string_equal(tag(&rig, 10 + i, SAMPLE_TAG_JOB), expected[i][2]);
    }
    assert_string_equal(tag(&rig, 10, SAMPLE_TAG_USER), "987654");
    assert_null(find(&rig, 14));
    PUT(&rig, 13, "execed", 100, 2, .uid = 987654);
    pass(&rig, 1);
    assert_string_equal(tag(&rig, 13, SAMPLE_TAG_APP), "execed");
    stop(&rig);
}

/* The folders and titles are those of Slurm 26.05's cgroup v2 guide. */
TEST(a_job_is_found_where_its_cgroup_is_a_sluid)
{
#define SCOPE "/system.slice/slurmstepd.scope/"
    Rig rig;
    prepare(&rig);
    start(&rig);
    for (int pid = 10; pid <= 14; pid++)
        PUT(&rig, pid, "solver", 100, 1);
    scratch_put(rig.root, "sys/fs/cgroup" SCOPE "s5K1KKYAYG5D00/step_0/slurm/cgroup.procs",
                span_of("8\n9\n"));
    put_of(&rig, 9, "cmdline", BYTES("slurmstepd: [3385.0]\0"));
    put_of(&rig, 10, "cgroup", span_of("0::" SCOPE "s5K1KKYAYG5D00/step_0/user/task_0\n"));
    put_of(&rig, 10, "environ", BYTES("SLURM_JOB_ID=1\0"));
    put_of(&rig, 11, "cgroup", span_of("1:name=x:/\n0::" SCOPE "s5K1KKYAYG5D00/step_0/user\n"));
    /* With no daemon to be seen: */
    put_of(&rig, 12, "cgroup", span_of("0::" SCOPE "s5K1KKYAYG5E00/step_batch/user/task_0\n"));
    put_of(&rig, 12, "environ", BYTES("SLURM_JOB_ID=3386\0"));
    put_of(&rig, 13, "cgroup", span_of("0::" SCOPE "s5K1KKYAYG5E00/step_batch/user/task_0\n"));
    put_of(&rig, 14, "cgroup", span_of("0::" SCOPE "system\n"));
    pass(&rig, 1);
    const char *const expected[] = {"3385", "3385", "3386", "s5K1KKYAYG5E00", ""};
    for (int i = 0; i < 5; i++)
        assert_string_equal(tag(&rig, 10 + i, SAMPLE_TAG_JOB), expected[i]);
    stop(&rig);
}

TEST(a_cores_counts_go_to_its_busiest_process)
{
    Rig rig;
    prepare(&rig);
    start(&rig);
    PUT(&rig, 10, "lesser", 100, 20, .cpu = 0);
    PUT(&rig, 11, "busiest", 100, 80, .cpu = 0);
    PUT(&rig, 12, "half", 100, 50, .cpu = 1);
    pass(&rig, 1);
    assert_true(isnan(value(&rig, 10, "cpi")));
    assert_near(value(&rig, 11, "cpi"), 3, 0);
    assert_near(value(&rig, 12, "cpi"), 1.5, 0);
    assert_near(value(&rig, 12, "counted_ghz"), 3, 0);
    assert_near(value(&rig, 12, "cpu_share"), 0.5, 0);
    PUT(&rig, 12, "half", 100, 51, .cpu = 1);
    pass(&rig, 1);
    assert_true(isnan(value(&rig, 12, "cpi")));
    stop(&rig);
}

TEST(more_processes_than_descriptors)
{
    Rig rig;
    struct rlimit files;
    prepare(&rig);
    REQUIRE(getrlimit(RLIMIT_NOFILE, &files) == 0);
    REQUIRE(setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, files.rlim_max}) == 0);
    for (int pid = 1; pid <= 60; pid++)
        PUT(&rig, pid, "many", 1, 100, .cpu = 0);
    start(&rig);
    for (int pid = 1; pid <= 60; pid++)
        PUT(&rig, pid, "many", 1, 100 + pid, .cpu = 0);
    pass(&rig, 1);
    REQUIRE(setrlimit(RLIMIT_NOFILE, &files) == 0);
    for (int pid = 1; pid <= 60; pid++)
        assert_near(value(&rig, pid, "cpu_seconds"), pid / 100.0, 1e-12);
    stop(&rig);
}

RUN_TESTS(CASE(occupancy_is_over_the_lifetime_and_over_the_interval),
          CASE(a_reused_pid_is_another_process_and_one_that_ends_gives_nothing),
          CASE(a_process_that_starts_on_a_calm_node_is_found),
          CASE(slots_are_kept_for_life_and_then_used_again),
          CASE(io_that_wraps_or_is_a_reaped_childs_is_absent),
          CASE(a_jump_of_the_clock_moves_only_the_stamps), CASE(names_jobs_and_users),
          CASE(a_job_is_found_where_its_cgroup_is_a_sluid),
          CASE(a_cores_counts_go_to_its_busiest_process), CASE(more_processes_than_descriptors))
