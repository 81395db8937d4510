/* fragsim-rank; npb_runner/launchers/rank_call.h says how it is called. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/io/input.h"
#include "base/io/output.h"
#include "base/number.h"
#include "base/os/clock.h"
#include "base/os/path.h"
#include "monitor/sampler.h"
#include "npb_runner/rank/binding.h"
#include "npb_runner/rank/watch.h"

enum { SMALL_FILE = 1 << 20 };

typedef struct {
    RankCall call;
    char **command;
    hwloc_topology_t topology;
    int64_t number;
    Seat seat;
    hwloc_bitmap_t cpus;
    cJSON *record;
} Rank;

static int read_arguments(Rank *rank, char **arguments, Error *error)
{
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++) {
        Span rest = span_of(*arguments);
        Suggestion name = {.typed = span_take_until(&rest, '=')};
        const Option *option = option_find(rank_options, &name);
        if (!option)
            return FAIL(error, "this program is for 'fragsim calibrate' to call");
        if (option_set(option, &rank->call, rest.at, option->name, error) < 0)
            return -1;
    }
    rank->command = *arguments && arguments[1] ? arguments + 1 : NULL;
    return 0;
}

/* An emulated node lies within the processors that the user left us, as by taskset. */
static int load_topology(Rank *rank, Error *error)
{
    bool within_ours = rank->call.emulated && !getenv("HWLOC_SYNTHETIC");
    if (hwloc_topology_init(&rank->topology) < 0)
        return FAIL_MEMORY(error);
    if ((within_ours && hwloc_topology_set_flags(rank->topology,
                                                 HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM |
                                                     HWLOC_TOPOLOGY_FLAG_RESTRICT_TO_CPUBINDING)) ||
        hwloc_topology_load(rank->topology) < 0)
        return FAIL_SYSTEM(error, "hwloc", "read this machine's topology");
    return 0;
}

/* It tries the counter groups too, so that a bad file is refused before any launch. */
static int describe_node(Rank *rank, Error *error)
{
    Sampler *sampler =
        sampler_create(&(SamplerSettings){getpid(), false, .groups = rank->call.counters}, error);
    if (!sampler)
        return -1;
    sampler_destroy(sampler);
    if (!rank->call.emulated)
        return 0;
    const char *kind = binding_emulate(rank->topology, (int32_t)rank->call.emulated, 0, error);
    if (kind)
        printf("%d %s", binding_core_count(rank->topology), kind);
    return kind ? 0 : -1;
}

static int find_seat(Rank *rank, Error *error)
{
    const RankCall *call = &rank->call;
    const char *variable = call->slurm ? "SLURM_PROCID" : call->number;
    if (!variable)
        return FAIL(error, "this program is for 'fragsim calibrate' to call");
    const char *number = getenv(variable);
    if (!(call->folder || call->bind) || !call->placement || !call->nodes ||
        call->nodes > call->ranks || !number ||
        number_parse_integer(span_of(number), &rank->number) != NUMBER_OK || rank->number < 0 ||
        rank->number >= call->ranks)
        return FAIL(error,
                    "%s names no rank of this launch; the launchers are srun and the mpirun "
                    "of Open MPI or of MPICH",
                    variable);
    rank->seat = layout_seat((Layout){(int32_t)call->ranks, (int32_t)call->nodes, call->placement},
                             (int32_t)rank->number);
    return 0;
}

/* A node of one core, as an emulated one may be, has no halves. */
static int take_half(Rank *rank, Error *error)
{
    if (binding_core_count(rank->topology) > 1)
        return binding_halve(rank->topology, (int32_t)rank->call.half, error);
    return cJSON_AddTrueToObject(rank->record, "on_partners_core") ? 0 : FAIL_MEMORY(error);
}

static int find_cpus(Rank *rank, Error *error)
{
    rank->cpus = binding_cpus(rank->topology, rank->call.placement, rank->seat,
                              (int32_t)MAX(rank->call.threads, 1), error);
    return rank->cpus ? 0 : -1;
}

/* It is set here, beside the rank, since not every launcher hands variables on to other nodes. */
static int set_threads(Rank *rank, Error *error)
{
    char count[24];
    if (!rank->call.threads)
        return 0;
    snprintf(count, sizeof count, "%lld", (long long)rank->call.threads);
    bool has_cores = binding_core_count(rank->topology) >= rank->call.threads;
    return setenv("OMP_NUM_THREADS", count, true) == 0 &&
                   (has_cores || cJSON_AddTrueToObject(rank->record, "threads_share_cores"))
               ? 0
               : FAIL_MEMORY(error);
}

static int bind_to_cores(Rank *rank, Error *error)
{
    const RankCall *call = &rank->call;
    if (call->emulated && !binding_emulate(rank->topology, (int32_t)call->emulated,
                                           (int32_t)call->first + rank->seat.node, error))
        return -1;
    if (call->half && take_half(rank, error) < 0)
        return -1;
    if (find_cpus(rank, error) < 0 || set_threads(rank, error) < 0)
        return -1;
    if (hwloc_set_cpubind(rank->topology, rank->cpus, 0) < 0)
        return FAIL_SYSTEM(error, "hwloc", "bind the rank to its core");
    cJSON *cpus = cJSON_AddArrayToObject(rank->record, "planned_cpus");
    for (int cpu = -1; (cpu = hwloc_bitmap_next(rank->cpus, cpu)) >= 0;)
        if (!json_put_real(cpus, NULL, cpu))
            return FAIL_MEMORY(error);
    return 0;
}

/* Pretend nodes have names of their own, but one kernel. */
static int note_node(Rank *rank, Error *error)
{
    char host[256] = "";
    Text boot = {0};
    Error unused;
    const char *slurm_name = rank->call.slurm ? getenv("SLURMD_NODENAME") : NULL;
    gethostname(host, sizeof host - 1);
    input_read_file("/proc/sys/kernel/random/boot_id", &boot, SMALL_FILE, &unused);
    bool whole = json_put_text(rank->record, "node", slurm_name ? slurm_name : host) &&
                 json_put_text(rank->record, "kernel", boot.size ? text_string(&boot) : host);
    text_free(&boot);
    return whole ? 0 : FAIL_MEMORY(error);
}

static int name_file(const Rank *rank, const char *extension, Path *path, Error *error)
{
    return path_format(path, error, "%s/%lld.%s", rank->call.folder, (long long)rank->number,
                       extension);
}

static int append_to_variable(const char *name, const char *item, Error *error)
{
    const char *before = getenv(name);
    Text list = {0};
    text_format(&list, "%s%s%s", before ? before : "", before && *before ? ":" : "", item);
    int status = list.failed || setenv(name, list.data, true) < 0 ? FAIL_MEMORY(error) : 0;
    text_free(&list);
    return status;
}

/* LD_PRELOAD cannot hold a path with a blank, so such a library is found along another list. */
static int preload_timer(const Rank *rank, Error *error)
{
    const char *timer = rank->call.timer;
    Path times;
    Path folder;
    if (!timer)
        return 0;
    if (name_file(rank, "times", &times, error) < 0 || path_beside(&folder, timer, "", error) < 0)
        return -1;
    if (setenv(TIMER_VARIABLE, times.text, true) < 0)
        return FAIL_MEMORY(error);
    if (!strchr(timer, ' '))
        return append_to_variable("LD_PRELOAD", timer, error);
    return append_to_variable("LD_LIBRARY_PATH", folder.text, error) < 0
               ? -1
               : append_to_variable("LD_PRELOAD", path_base(timer), error);
}

/* The library writes nothing for a program that never finalizes MPI. */
static void note_times(const Rank *rank)
{
    Path path;
    Text text = {0};
    Error unused;
    if (name_file(rank, "times", &path, &unused) == 0 &&
        input_read_file(path.text, &text, SMALL_FILE, &unused) == 0)
        json_put(rank->record, "microseconds", cJSON_Parse(text_string(&text)));
    text_free(&text);
}

static int write_record(const Rank *rank, Error *error)
{
    Path path;
    Text text = {0};
    json_add_line(&text, rank->record);
    int status =
        name_file(rank, "json", &path, error) < 0 ? -1 : output_write_file(path.text, &text, error);
    text_free(&text);
    if (status < 0)
        error_append(error, "; every node must see the --out folder");
    return status;
}

/* By the node's own clock, which a partner's ranks there read too. */
static int note_time(const Rank *rank, const char *key, Error *error)
{
    return json_put_real(rank->record, key, seconds_now()) ? 0 : FAIL_MEMORY(error);
}

static int run_rank(Rank *rank, Error *error)
{
    rank->record = cJSON_CreateObject();
    /* The record is written first too, so that a rank that is killed has said where it was. */
    if (find_seat(rank, error) < 0 || note_node(rank, error) < 0 ||
        bind_to_cores(rank, error) < 0 || note_time(rank, "began", error) < 0 ||
        write_record(rank, error) < 0 || preload_timer(rank, error) < 0)
        return -1;
    int code = watch_rank(&rank->call, rank->seat.slot == 0, rank->command, rank->record, error);
    if (code < 0 || note_time(rank, "ended", error) < 0)
        return -1;
    note_times(rank);
    return write_record(rank, error) < 0 ? -1 : code;
}

static int bind_other(Rank *rank, Error *error)
{
    if (find_seat(rank, error) < 0 || find_cpus(rank, error) < 0)
        return -1;
    if (hwloc_set_proc_cpubind(rank->topology, (pid_t)rank->call.bind, rank->cpus, 0) < 0)
        return FAIL_SYSTEM(error, "hwloc", "bind the rank to its core");
    return 0;
}

static int serve(Rank *rank, Error *error)
{
    if (rank->command)
        return run_rank(rank, error);
    return rank->call.bind ? bind_other(rank, error) : describe_node(rank, error);
}

int main(int argc, char **argv)
{
    Rank rank = {0};
    Error error;
    int code =
        argc < 1 || read_arguments(&rank, argv + 1, &error) < 0 || load_topology(&rank, &error) < 0
            ? -1
            : serve(&rank, &error);
    if (code < 0)
        fprintf(stderr, "%s%s\n", rank.command ? RANK_PROGRAM ": " : "", error.text);
    if (rank.topology)
        hwloc_topology_destroy(rank.topology);
    hwloc_bitmap_free(rank.cpus);
    cJSON_Delete(rank.record);
    options_release(rank_options, &rank.call);
    return code < 0 ? 1 : code;
}
