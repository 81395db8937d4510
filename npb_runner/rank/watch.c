#include "npb_runner/rank/watch.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/child.h"
#include "base/os/clock.h"
#include "base/os/process.h"
#include "monitor/sampler.h"

/* Short runs need short intervals to show anything, and long ones must not fill the disk. */
#define FIRST_INTERVAL 0.05
#define LAST_INTERVAL 1.0
enum { SAMPLES_BEFORE_DOUBLING = 10 };

typedef struct {
    pid_t child;
    Sampler *sampler;
    size_t metric_count;
    cJSON *samples;
    double began;
    bool whole;
} Watch;

/* The program waits at a gate, so that the counters see it from its first instruction. */
static pid_t start_gated(char **command, int *gate, Error *error)
{
    int ends[2];
    char go;
    if (pipe2(ends, O_CLOEXEC) < 0)
        return FAIL_SYSTEM(error, command[0], "start");
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        process_allow_signals();
        close(ends[1]);
        if (read(ends[0], &go, 1) == 1 && execvp(command[0], command) < 0)
            perror(command[0]);
        _exit(127);
    }
    close(ends[0]);
    *gate = ends[1];
    return child < 0 ? FAIL_SYSTEM(error, command[0], "start") : child;
}

static void take_sample(Watch *watch)
{
    cJSON *row = cJSON_CreateArray();
    const double *values = sampler_take(watch->sampler);
    watch->whole &= json_put_real(row, NULL, seconds_now() - watch->began);
    for (size_t i = 0; i < watch->metric_count; i++)
        watch->whole &= json_put_real(row, NULL, values[i]);
    watch->whole &= json_put(watch->samples, NULL, row);
}

/* What the program started goes too, if the launcher gave us a process group of our own. */
static void end_if_interrupted(const Watch *watch)
{
    if (!interrupted())
        return;
    kill(watch->child, SIGKILL);
    if (getpgrp() == getpid())
        kill(0, SIGKILL);
}

static void sample_to_the_end(Watch *watch, Time fixed)
{
    double interval = fixed ? (double)fixed / SECOND : FIRST_INTERVAL;
    double due = watch->began + interval;
    for (size_t taken = 1; !child_has_ended(watch->child, due - seconds_now()); taken++) {
        end_if_interrupted(watch);
        take_sample(watch);
        if (!fixed && taken % SAMPLES_BEFORE_DOUBLING == 0)
            interval = MIN(2 * interval, LAST_INTERVAL);
        due += interval;
    }
}

static cJSON *metrics_json(const Sampler *sampler)
{
    size_t count;
    const SampleMetric *metrics = sampler_metrics(sampler, &count);
    cJSON *json = cJSON_CreateObject();
    bool whole = true;
    for (size_t i = 0; i < count; i++) {
        cJSON *metric = cJSON_AddObjectToObject(json, metrics[i].name);
        whole &= json_put_text(metric, "label", metrics[i].label) &&
                 json_put_text(metric, "absent", metrics[i].absent);
    }
    return json_if_whole(json, whole);
}

/* Where it was bound when it ended. An earlier look would mislead: MPI_Init has hwloc visit every
 * processor for a moment. */
static cJSON *cpus_json(pid_t ended)
{
    cpu_set_t cpus;
    if (sched_getaffinity(ended, sizeof cpus, &cpus) < 0)
        return cJSON_CreateNull();
    cJSON *json = cJSON_CreateArray();
    bool whole = true;
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
        whole &= !CPU_ISSET(cpu, &cpus) || json_put_real(json, NULL, (double)cpu);
    return json_if_whole(json, whole);
}

static double seconds_in(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static int follow(Watch *watch, const RankCall *call, cJSON *record, Error *error)
{
    int status = 0;
    struct rusage usage = {0};
    sampler_metrics(watch->sampler, &watch->metric_count);
    sample_to_the_end(watch, call->interval);
    double seconds = seconds_now() - watch->began;
    take_sample(watch);
    watch->whole &= json_put(record, "cpus", cpus_json(watch->child));
    wait4(watch->child, &status, 0, &usage);
    if (!watch->whole || !json_put(record, "metrics", metrics_json(watch->sampler)) ||
        !json_put_real(record, "seconds", seconds) ||
        !json_put_real(record, "cpu_seconds",
                       seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime)))
        return FAIL_MEMORY(error);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int watch_rank(const RankCall *call, bool with_node, char **command, cJSON *record, Error *error)
{
    int gate = -1;
    Watch watch = {.samples = cJSON_AddArrayToObject(record, "samples"), .whole = true};
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    interrupts_hold();
    if ((watch.child = start_gated(command, &gate, error)) < 0)
        return -1;
    double spent = clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
    watch.sampler =
        sampler_create(&(SamplerSettings){watch.child, with_node, .groups = call->counters}, error);
    double ready = clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
    watch.began = seconds_now();
    bool opened =
        watch.sampler && (write(gate, "", 1) == 1 || FAIL_SYSTEM(error, command[0], "start") == 0);
    close(gate);
    int code = opened ? follow(&watch, call, record, error) : -1;
    sampler_destroy(watch.sampler);
    json_put_real(record, "sampler_setup_seconds", ready - spent);
    json_put_real(record, "sampler_seconds", clock_seconds(CLOCK_PROCESS_CPUTIME_ID) - ready);
    return code;
}
