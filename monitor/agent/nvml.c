#include "monitor/agent/nvml.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "monitor/kernel_file.h"

#define LIBRARY "libnvidia-ml.so.1"

/* The part of NVML's binary interface that is used. Its versioned names never change. */

enum { NVML_SUCCESS = 0, NVML_NOT_FOUND = 6, NVML_INSUFFICIENT_SIZE = 7 };
enum { SENSOR_DIE = 0, CLOCK_OF_GRAPHICS = 0, CLOCK_OF_MEMORY = 2 };

typedef struct {
    unsigned gpu_percent, memory_percent;
} Utilization;

typedef struct {
    unsigned long long total, free, used; /* `used` includes what the driver reserves */
} Memory;

/* From driver 510 on. Here `used` is what nvidia-smi shows. */
typedef struct {
    unsigned version;
    unsigned long long total, reserved, free, used;
} MemoryV2;

#define MEMORY_V2 ((unsigned)sizeof(MemoryV2) | 2U << 24)

typedef struct {
    unsigned pid;
    unsigned long long used_bytes; /* all ones if unknown */
    unsigned gpu_instance, compute_instance;
} RunningProcess;

typedef struct {
    unsigned pid;
    unsigned long long microseconds;
    unsigned sm_percent, memory_percent, encoder_percent, decoder_percent;
} ProcessUse;

typedef struct {
    int (*start)(void);
    int (*stop)(void);
    const char *(*explain)(int result);
    int (*count)(unsigned *count);
    int (*device)(unsigned index, void **device);
    int (*utilization)(void *device, Utilization *utilization);
    int (*memory)(void *device, Memory *memory);
    int (*memory_v2)(void *device, MemoryV2 *memory);
    int (*power)(void *device, unsigned *milliwatts);
    int (*temperature)(void *device, int sensor, unsigned *celsius);
    int (*clock)(void *device, int clock, unsigned *megahertz);
    int (*processes)(void *device, unsigned *count, RunningProcess *processes);
    int (*process_use)(void *device, ProcessUse *uses, unsigned *count, unsigned long long since);
} Functions;

static const struct {
    const char *name;
    size_t offset;
    bool is_optional;
} SYMBOLS[] = {
    {"nvmlInit_v2", offsetof(Functions, start), false},
    {"nvmlShutdown", offsetof(Functions, stop), false},
    {"nvmlErrorString", offsetof(Functions, explain), false},
    {"nvmlDeviceGetCount_v2", offsetof(Functions, count), false},
    {"nvmlDeviceGetHandleByIndex_v2", offsetof(Functions, device), false},
    {"nvmlDeviceGetUtilizationRates", offsetof(Functions, utilization), true},
    {"nvmlDeviceGetMemoryInfo", offsetof(Functions, memory), true},
    {"nvmlDeviceGetMemoryInfo_v2", offsetof(Functions, memory_v2), true},
    {"nvmlDeviceGetPowerUsage", offsetof(Functions, power), true},
    {"nvmlDeviceGetTemperature", offsetof(Functions, temperature), true},
    {"nvmlDeviceGetClockInfo", offsetof(Functions, clock), true},
    {"nvmlDeviceGetComputeRunningProcesses_v2", offsetof(Functions, processes), true},
    {"nvmlDeviceGetComputeRunningProcesses_v3", offsetof(Functions, processes), true},
    {"nvmlDeviceGetProcessUtilization", offsetof(Functions, process_use), true},
};

enum { LEAST_LIST = 128, LIST_LIMIT = 1 << 16 };

struct Nvml {
    void *library;
    Functions call;
    bool is_started;
    unsigned count;
    unsigned long long last_use[GPU_LIMIT]; /* the time of the newest that was read */
    RunningProcess *processes;
    ProcessUse *uses;
    size_t process_capacity, use_capacity;
};

static void take_device(const Functions *call, void *device, GpuValues *values)
{
    Utilization use;
    Memory memory;
    MemoryV2 memory_v2 = {.version = MEMORY_V2};
    unsigned number;
    if (call->utilization && call->utilization(device, &use) == NVML_SUCCESS) {
        *gpu_value(values, METRIC_GPU_UTILIZATION) = use.gpu_percent / 100.0;
        *gpu_value(values, METRIC_GPU_MEMORY_UTILIZATION) = use.memory_percent / 100.0;
    }
    if (call->memory_v2 && call->memory_v2(device, &memory_v2) == NVML_SUCCESS)
        *gpu_value(values, METRIC_GPU_MEMORY) = (double)memory_v2.used / MIB;
    else if (call->memory && call->memory(device, &memory) == NVML_SUCCESS)
        *gpu_value(values, METRIC_GPU_MEMORY) = (double)memory.used / MIB;
    if (call->power && call->power(device, &number) == NVML_SUCCESS)
        *gpu_value(values, METRIC_GPU_POWER) = number / 1000.0;
    if (call->temperature && call->temperature(device, SENSOR_DIE, &number) == NVML_SUCCESS)
        *gpu_value(values, METRIC_GPU_TEMPERATURE) = number;
    if (call->clock && call->clock(device, CLOCK_OF_GRAPHICS, &number) == NVML_SUCCESS)
        *gpu_value(values, METRIC_GPU_CLOCK) = number;
    if (call->clock && call->clock(device, CLOCK_OF_MEMORY, &number) == NVML_SUCCESS)
        *gpu_value(values, METRIC_GPU_MEMORY_CLOCK) = number;
}

/* A list that is too short is answered with the length that it needs, which may grow again. */
static size_t list_processes(Nvml *nvml, void *device)
{
    for (unsigned count = LEAST_LIST, tries = 0; nvml->call.processes && tries < 3; tries++) {
        if (count > LIST_LIMIT || !ARRAY_RESERVE(nvml->processes, nvml->process_capacity, count))
            return 0;
        count = (unsigned)nvml->process_capacity;
        int result = nvml->call.processes(device, &count, nvml->processes);
        if (result != NVML_INSUFFICIENT_SIZE)
            return result == NVML_SUCCESS ? MIN(count, nvml->process_capacity) : 0;
    }
    return 0;
}

/* False if the driver does not tell. It lists only the processes that used the GPU. */
static bool list_uses(Nvml *nvml, void *device, size_t gpu, size_t *listed)
{
    for (unsigned count = LEAST_LIST, tries = 0; nvml->call.process_use && tries < 3; tries++) {
        if (count > LIST_LIMIT || !ARRAY_RESERVE(nvml->uses, nvml->use_capacity, count))
            return false;
        count = (unsigned)nvml->use_capacity;
        int result = nvml->call.process_use(device, nvml->uses, &count, nvml->last_use[gpu]);
        if (result == NVML_INSUFFICIENT_SIZE)
            continue;
        *listed = result == NVML_SUCCESS ? MIN(count, nvml->use_capacity) : 0;
        for (size_t i = 0; i < *listed; i++)
            nvml->last_use[gpu] = MAX(nvml->last_use[gpu], nvml->uses[i].microseconds);
        return result == NVML_SUCCESS || result == NVML_NOT_FOUND;
    }
    return false;
}

static void take_own_use(GpuHolder *holder, const ProcessUse *uses, size_t count)
{
    double sm = 0;
    double memory = 0;
    double found = 0;
    for (size_t i = 0; i < count; i++)
        if ((pid_t)uses[i].pid == holder->pid) {
            sm += uses[i].sm_percent;
            memory += uses[i].memory_percent;
            found++;
        }
    *gpu_value(&holder->own, METRIC_GPU_UTILIZATION) = sm / 100 / fmax(found, 1);
    *gpu_value(&holder->own, METRIC_GPU_MEMORY_UTILIZATION) = memory / 100 / fmax(found, 1);
}

static void take_holders(Nvml *nvml, void *device, size_t gpu, GpuReadings *readings)
{
    size_t count = list_processes(nvml, device);
    size_t use_count = 0;
    bool tells_use = count && list_uses(nvml, device, gpu, &use_count);
    /* With no entry for a busy GPU, the driver has not sampled since the last call. */
    tells_use &= use_count || *gpu_value(&readings->gpus[gpu], METRIC_GPU_UTILIZATION) == 0;
    for (size_t i = 0; i < count; i++) {
        GpuHolder *holder = gpu_readings_add_holder(readings, gpu, (pid_t)nvml->processes[i].pid);
        if (holder && nvml->processes[i].used_bytes != ~0ULL)
            *gpu_value(&holder->own, METRIC_GPU_MEMORY) =
                (double)nvml->processes[i].used_bytes / MIB;
        if (holder && tells_use)
            take_own_use(holder, nvml->uses, use_count);
    }
}

void nvml_take(Nvml *nvml, GpuReadings *readings)
{
    for (unsigned gpu = 0; gpu < MIN(nvml->count, GPU_LIMIT); gpu++) {
        void *device;
        if (nvml->call.device(gpu, &device) != NVML_SUCCESS)
            continue;
        take_device(&nvml->call, device, gpu_readings_device(readings, gpu));
        take_holders(nvml, device, gpu, readings);
    }
}

/* The stub that comes with CUDA explains itself in a page that starts with an empty line. */
static int fail_start(const Nvml *nvml, int result, Error *error)
{
    const char *reason = nvml->call.explain(result);
    return FAIL(error, "NVML cannot start: %.*s%s(error %d)", (int)strcspn(reason, "\n"), reason,
                *reason == '\n' ? "" : " ", result);
}

static int load(Nvml *nvml, Error *error)
{
    if (!(nvml->library = dlopen(LIBRARY, RTLD_NOW)))
        return FAIL(error, "no NVIDIA driver: cannot load " LIBRARY);
    for (size_t i = 0; i < COUNT_OF(SYMBOLS); i++) {
        void *address = dlsym(nvml->library, SYMBOLS[i].name);
        if (address) /* ISO C has no cast from this to a function */
            memcpy((char *)&nvml->call + SYMBOLS[i].offset, &address, sizeof address);
        else if (!SYMBOLS[i].is_optional)
            return FAIL(error, LIBRARY " has no %s", SYMBOLS[i].name);
    }
    int result = nvml->call.start();
    nvml->is_started = result == NVML_SUCCESS;
    if (!nvml->is_started || (result = nvml->call.count(&nvml->count)) != NVML_SUCCESS)
        return fail_start(nvml, result, error);
    return nvml->count ? 0 : FAIL(error, "NVML sees no GPU");
}

Nvml *nvml_create(Error *error)
{
    Nvml *nvml = calloc(1, sizeof *nvml);
    if ((nvml ? load(nvml, error) : FAIL_MEMORY(error)) == 0)
        return nvml;
    nvml_destroy(nvml);
    return NULL;
}

void nvml_destroy(Nvml *nvml)
{
    if (!nvml)
        return;
    if (nvml->is_started)
        nvml->call.stop();
    if (nvml->library)
        dlclose(nvml->library);
    free(nvml->processes);
    free(nvml->uses);
    free(nvml);
}
