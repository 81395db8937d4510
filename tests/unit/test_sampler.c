/* /proc and /sys trees written by hand and replayed on a stand-in clock, and live processes. */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "monitor/process_reader.h"
#include "monitor/sampler.h"
#include "monitor/system_calls.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

typedef struct {
    char root[64];
    double now, tick_lag;
    SystemCalls calls;
    Sampler *sampler;
    const double *values;
} Rig;

static double fake_seconds(void *context, clockid_t clock)
{
    const Rig *rig = context;
    return rig->now - (clock == CLOCK_MONOTONIC_COARSE ? rig->tick_lag : 0);
}

static int forbid_event(void *context, const struct perf_event_attr *attributes, pid_t pid, int cpu)
{
    (void)context, (void)attributes, (void)pid, (void)cpu;
    return -EACCES;
}

static void prepare(Rig *rig)
{
    *rig = (Rig){.root = "/tmp/fragsim [root] XXXXXX",
                 .calls = {.context = rig, .seconds = fake_seconds, .open_event = forbid_event}};
    REQUIRE(mkdtemp(rig->root));
}

static void start(Rig *rig, bool with_node)
{
    Error error;
    SamplerSettings settings = {
        .pid = 10, .with_node = with_node, .root = rig->root, .calls = &rig->calls};
    rig->sampler = sampler_create(&settings, &error);
    REQUIRE(rig->sampler);
}

static void stop(Rig *rig)
{
    sampler_destroy(rig->sampler);
    scratch_remove(rig->root);
}

static void put(const Rig *rig, const char *name, const char *content)
{
    scratch_put(rig->root, name, span_of(content));
}

typedef struct {
    int pid, parent, ticks, reaped_ticks;
    long resident_mib, read_mib;
    const char *children;
    bool is_gone;
} Process;

static void put_process(const Rig *rig, Process process)
{
    char name[64], text[512];
    snprintf(name, sizeof name, "proc/%d/stat", process.pid);
    snprintf(text, sizeof text,
             "%d (a) R (b\nc) %c %d 77 1 0 -1 0 0 0 0 0 %d 5 %d 0 20 0 1 0 1250 %ld %ld "
             "18446744073709551615 0 0 0 0 0 0 0 0 0 0 0 0 17 3 0 0 0 0 0\n",
             process.pid, process.resident_mib ? 'R' : 'Z', process.parent, process.ticks - 5,
             process.reaped_ticks, process.resident_mib << 22,
             (process.resident_mib << 20) / sysconf(_SC_PAGESIZE));
    put(rig, name, process.is_gone ? "" : text);
    snprintf(name, sizeof name, "proc/%d/io", process.pid);
    snprintf(text, sizeof text, "rchar: %ld\nwchar: %ld\n", process.read_mib << 20,
             process.read_mib << 19);
    put(rig, name, text);
    snprintf(name, sizeof name, "proc/%d/task/%d/children", process.pid, process.pid);
    put(rig, name, process.children ? process.children : "");
}

/* Pid, parent, ticks of 10 ms, ticks of reaped children, resident MiB, MiB read, children. */
#define PUT(rig, ...) put_process(rig, (Process){__VA_ARGS__, .is_gone = false})
#define END(rig, id) put_process(rig, (Process){.pid = (id), .is_gone = true})

static void pass(Rig *rig, double seconds)
{
    rig->now += seconds;
    rig->values = sampler_take(rig->sampler);
}

static size_t place(const Rig *rig, const char *name)
{
    size_t count, index = 0;
    const SampleMetric *metrics = sampler_metrics(rig->sampler, &count);
    while (index < count && strcmp(metrics[index].name, name) != 0)
        index++;
    REQUIRE(index < count);
    return index;
}

static const char *absence(const Rig *rig, const char *name)
{
    size_t count;
    const char *reason = sampler_metrics(rig->sampler, &count)[place(rig, name)].absent;
    return reason ? reason : "";
}

#define VALUE(rig, name) ((rig).values[place(&(rig), name)])
#define assert_value(rig, name, expected) assert_near(VALUE(rig, name), expected, 1e-9)
#define assert_unknown(rig, name) assert_true(isnan(VALUE(rig, name)))

TEST(the_reader_gives_a_processes_facts)
{
    Rig rig;
    prepare(&rig);
    PUT(&rig, 10, 1, 250, 0, 8, 0, NULL);
    put(&rig, "proc/10/status", "Name:\tUid: 5\nUid:\t1001\t0\t0\t0\n");
    ProcessReader reader;
    Error error;
    REQUIRE(process_reader_open(&reader, rig.root, 10, &error) == 0);
    assert_string_equal(reader.facts.program, "a) R (b\nc");
    assert_true(reader.facts.uid == 1001 && reader.facts.group == 77 && reader.facts.last_cpu == 3);
    assert_near(reader.facts.start_seconds, 12.5, 0);
    assert_near(reader.facts.cpu_seconds, 2.5, 0);
    put(&rig, "proc/10/stat", "10 (a) R 1 77 1");
    assert_false(process_reader_update(&reader));
    process_reader_close(&reader);
    stop(&rig);
}

TEST(a_process_is_followed_to_its_end)
{
    Rig rig;
    prepare(&rig);
    PUT(&rig, 10, 1, 100, 0, 8, 50, NULL);
    start(&rig, false);
    PUT(&rig, 10, 1, 580, 0, 64, 70, NULL);
    pass(&rig, 2);
    assert_value(rig, "xtask", 3);
    assert_value(rig, "occupancy", 0.8);
    assert_value(rig, "resident_mib", 64);
    assert_value(rig, "read_mib_s", 10);
    assert_value(rig, "write_mib_s", 5);
    rig.tick_lag = 0.01;
    pass(&rig, 1);
    assert_value(rig, "occupancy", 0);
    rig.tick_lag = 0; /* so these 50 ms hold 6 scheduler ticks */
    PUT(&rig, 10, 1, 586, 0, 64, 70, NULL);
    pass(&rig, 0.05);
    assert_value(rig, "xtask", 1);
    assert_value(rig, "occupancy", 1);
    PUT(&rig, 10, 1, 611, 0, 0, 70, NULL); /* a zombie */
    pass(&rig, 1);
    assert_value(rig, "occupancy", 0.25);
    assert_unknown(rig, "resident_mib");
    END(&rig, 10);
    pass(&rig, 1);
    assert_unknown(rig, "occupancy");
    assert_unknown(rig, "read_mib_s");
    stop(&rig);
}

TEST(descendants_count_once_also_when_they_end)
{
    Rig rig;
    prepare(&rig);
    PUT(&rig, 10, 1, 10, 0, 2, 0, NULL);
    start(&rig, false);
    PUT(&rig, 10, 1, 10, 0, 2, 0, "11 99 ");
    PUT(&rig, 11, 10, 10, 0, 3, 0, "12 13 ");
    PUT(&rig, 12, 11, 60, 0, 100, 40, NULL);
    PUT(&rig, 13, 11, 20, 0, 5, 0, NULL);
    pass(&rig, 1);
    assert_value(rig, "occupancy", 0.9);
    assert_value(rig, "resident_mib", 110);
    assert_value(rig, "read_mib_s", 40);
    END(&rig, 12); /* after 30 more ticks and 6 more MiB */
    END(&rig, 11);
    PUT(&rig, 10, 1, 10, 100, 2, 46, NULL);
    PUT(&rig, 13, 1, 30, 0, 5, 0, NULL); /* an orphan */
    pass(&rig, 1);
    assert_value(rig, "occupancy", 0.4);
    assert_value(rig, "resident_mib", 7);
    assert_value(rig, "read_mib_s", 6);
    END(&rig, 13);
    pass(&rig, 0.05);
    assert_unknown(rig, "occupancy"); /* ticks are too coarse for so short an interval */
    assert_value(rig, "read_mib_s", 0);
    stop(&rig);
}

static void put_node(const Rig *rig, int moment)
{
    const char *files[][3] = {
        {"proc/stat", "cpu  10 0 10 10 0 0 0 0 0 0\n", "cpu  100 10 25 55 15 3 2 20 50 0\n"},
        {"proc/meminfo", "MemTotal: 8192 kB\nMemFree: 1 kB\nMemAvailable: 2048 kB\n"},
        {"sys/class/net/eth0/device", ""},
        {"sys/class/net/eth0/statistics/rx_bytes", "0", "4194304"},
        {"sys/class/net/eth0/statistics/tx_bytes", "1048576", "3145728"},
        {"sys/class/net/bond0/type", "1"},
        {"sys/class/net/bond0/statistics/rx_bytes", "0", "4194304"},
        {"sys/class/infiniband/mlx5_0/ports/1/counters/port_rcv_data", "0", "1048576"},
        {"sys/class/infiniband/mlx5_0/ports/1/counters/port_xmit_data", "0", "3145728"},
        {"sys/devices/system/cpu/cpu0/cpufreq/scaling_cur_freq", "2000000"},
        {"sys/devices/system/cpu/cpu1/cpufreq/scaling_cur_freq", "1", "3000000"},
        {"sys/class/hwmon/hwmon0/name", "nvme\n"},
        {"sys/class/hwmon/hwmon0/temp1_input", "90000"},
        {"sys/class/hwmon/hwmon1/name", "coretemp\n"},
        {"sys/class/hwmon/hwmon1/temp1_input", "61500"},
        {"sys/class/powercap/intel-rapl:0/name", "package-0\n"},
        {"sys/class/powercap/intel-rapl:0/max_energy_range_uj", "1000000000"},
        {"sys/class/powercap/intel-rapl:0/energy_uj", "950000000", "150000000"},
        {"sys/class/powercap/intel-rapl:0:0/name", "core\n"},
        {"sys/class/powercap/intel-rapl:0:0/energy_uj", "0", "90000000"},
        {"sys/class/powercap/intel-rapl:0:1/name", "dram\n"},
        {"sys/class/powercap/intel-rapl:0:1/energy_uj", "0", "30000000"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        put(rig, files[i][0], moment && files[i][2] ? files[i][2] : files[i][1]);
}

TEST(a_node_is_replayed)
{
    Rig rig;
    prepare(&rig);
    put_node(&rig, 0);
    start(&rig, true);
    put_node(&rig, 1);
    pass(&rig, 2);
    assert_value(rig, "node_user", 0.5);
    assert_value(rig, "node_system", 0.1);
    assert_value(rig, "node_idle", 0.3);
    assert_value(rig, "node_memory_mib", 6);
    assert_value(rig, "network_mib_s", 3);
    assert_value(rig, "infiniband_mib_s", 8);
    assert_value(rig, "frequency_ghz", 2.5);
    assert_value(rig, "temperature_c", 61.5);
    assert_value(rig, "power_w", 115); /* 200 J across the wrap, and 30 J */
    put(&rig, "sys/class/net/eth0/statistics/rx_bytes", "5");
    pass(&rig, 0.05);
    assert_unknown(rig, "network_mib_s");
    assert_unknown(rig, "node_idle");
    assert_unknown(rig, "frequency_ghz");
    assert_value(rig, "infiniband_mib_s", 0);
    stop(&rig);
}

TEST(what_is_missing_has_a_reason_unless_it_is_not_asked_for)
{
    for (int with_node = 0; with_node < 2; with_node++) {
        Rig rig;
        prepare(&rig);
        put(&rig, "proc/sys/kernel/perf_event_paranoid", "4\n");
        start(&rig, with_node);
        pass(&rig, 1);
        size_t count;
        const SampleMetric *metrics = sampler_metrics(rig.sampler, &count);
        assert_int_equal(count, 5 + 9 + 12);
        for (size_t i = 0; i < count; i++) {
            assert_true(isnan(rig.values[i]));
            assert_int_equal(metrics[i].absent != NULL, with_node || !metrics[i].of_node);
        }
        assert_contains(absence(&rig, "cpi"), "perf_event_paranoid is 4; this needs 2 or less");
        assert_contains(absence(&rig, "migrations_s"), "needs 1 or less");
        stop(&rig);
    }
}

enum { PAGES = 4000 };

/* When the gate closes, a child of this process touches fresh pages and writes 1 MiB. */
static void run_worker(int gate)
{
    char byte;
    if (read(gate, &byte, 1) != 0 || fork() != 0)
        _exit(wait(NULL) < 0);
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *at = mmap(NULL, PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(at, PAGES * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < PAGES; i++)
        at[i * page] = 1;
    FILE *sink = fopen("/dev/null", "w");
    _exit(!sink || write(fileno(sink), at, 1 << 20) < 0);
}

static bool kernel_counts_page_faults(void)
{
    struct perf_event_attr faults = {.type = PERF_TYPE_SOFTWARE,
                                     .size = sizeof faults,
                                     .config = PERF_COUNT_SW_PAGE_FAULTS,
                                     .exclude_kernel = 1};
    long event = syscall(SYS_perf_event_open, &faults, 0, -1, -1, 0);
    return event >= 0 && close((int)event) == 0;
}

TEST(a_live_descendant_shows_its_page_faults_and_writes)
{
    int gate[2];
    REQUIRE(pipe(gate) == 0);
    pid_t pid = fork();
    REQUIRE(pid >= 0);
    if (pid == 0) {
        close(gate[1]);
        run_worker(gate[0]);
    }
    Rig rig = {.calls = *system_calls_real()};
    rig.calls.context = &rig;
    rig.calls.seconds = fake_seconds; /* over one second, rates are counts */
    Error error;
    rig.sampler = sampler_create(&(SamplerSettings){.pid = pid, .calls = &rig.calls}, &error);
    close(gate[0]);
    close(gate[1]);
    siginfo_t ending;
    REQUIRE(rig.sampler && waitid(P_PID, (id_t)pid, &ending, WEXITED | WNOWAIT) == 0);
    pass(&rig, 1);
    waitpid(pid, NULL, 0);
    bool can_count = kernel_counts_page_faults();
    if (access("/proc/self/io", R_OK) == 0)
        assert_value(rig, "write_mib_s", 1);
    assert_unknown(rig, "resident_mib");
    assert_true(VALUE(rig, "occupancy") > 0);
    if (can_count) /* forking adds some, and a sanitizer one for every eight pages */
        assert_in_range(VALUE(rig, "page_faults_s"), PAGES, PAGES * 5 / 4);
    pass(&rig, 1);
    assert_unknown(rig, "occupancy");
    sampler_destroy(rig.sampler);
    if (!can_count)
        skip();
}

RUN_TESTS(CASE(the_reader_gives_a_processes_facts), CASE(a_process_is_followed_to_its_end),
          CASE(descendants_count_once_also_when_they_end), CASE(a_node_is_replayed),
          CASE(what_is_missing_has_a_reason_unless_it_is_not_asked_for),
          CASE(a_live_descendant_shows_its_page_faults_and_writes))
