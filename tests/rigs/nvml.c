/* Stands in for libnvidia-ml.so.1.
 * NVML_GPUS names a file as `nvidia-smi --query-gpu=... --format=csv,nounits` prints it, with a GPU
 * a row. A value that is N/A or has no column is not supported.
 * With memory.total and memory.free, what is neither free nor used is reserved. A driver_version
 * under 510 has only the first form of the memory query.
 * NVML_HOLDERS lists processes as GPU:PID:MIB:PERCENT, with blanks between. A percentage of -1
 * makes the GPU one that does not tell use by process.
 * With NVML_HEADER defined as the name of NVIDIA's header, the compiler checks these against it. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef NVML_HEADER
#include NVML_HEADER
#else
typedef int nvmlReturn_t, nvmlClockType_t, nvmlTemperatureSensors_t;
typedef struct nvmlDevice_st *nvmlDevice_t;
typedef struct {
    unsigned gpu, memory;
} nvmlUtilization_t;
typedef struct {
    unsigned long long total, free, used;
} nvmlMemory_t;
typedef struct {
    unsigned version;
    unsigned long long total, reserved, free, used;
} nvmlMemory_v2_t;
#define nvmlMemory_v2 0x02000028U
typedef struct {
    unsigned pid;
    unsigned long long usedGpuMemory;
    unsigned gpuInstanceId, computeInstanceId;
} nvmlProcessInfo_t;
typedef struct {
    unsigned pid;
    unsigned long long timeStamp;
    unsigned smUtil, memUtil, encUtil, decUtil;
} nvmlProcessUtilizationSample_t;
enum { NVML_CLOCK_GRAPHICS = 0, NVML_CLOCK_MEM = 2, NVML_TEMPERATURE_GPU = 0 };
enum {
    NVML_SUCCESS = 0,
    NVML_ERROR_NOT_SUPPORTED = 3,
    NVML_ERROR_NOT_FOUND = 6,
    NVML_ERROR_INSUFFICIENT_SIZE = 7,
    NVML_ERROR_DRIVER_NOT_LOADED = 9,
    NVML_ERROR_FUNCTION_NOT_FOUND = 13,
    NVML_ERROR_ARGUMENT_VERSION_MISMATCH = 25
};
#endif

enum { MOST_GPUS = 16, MOST_HOLDERS = 512, LINE = 4096 };

struct nvmlDevice_st {
    char row[LINE];
};

typedef struct {
    long gpu, pid, mib, percent;
} Holder;

static char header[LINE];
static struct nvmlDevice_st devices[MOST_GPUS];
static unsigned device_count;

nvmlReturn_t nvmlInit_v2(void)
{
    const char *path = getenv("NVML_GPUS");
    FILE *file = path ? fopen(path, "r") : NULL;
    if (!file)
        return NVML_ERROR_DRIVER_NOT_LOADED;
    if (fgets(header, LINE, file))
        while (device_count < MOST_GPUS && fgets(devices[device_count].row, LINE, file))
            device_count++;
    fclose(file);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlShutdown(void)
{
    return NVML_SUCCESS;
}

const char *nvmlErrorString(nvmlReturn_t result)
{
    return result == NVML_ERROR_DRIVER_NOT_LOADED ? "Driver Not Loaded" : "Unknown Error";
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = device_count;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device)
{
    *device = &devices[index];
    return NVML_SUCCESS;
}

static nvmlReturn_t look_up(nvmlDevice_t device, const char *column, double scale, unsigned *value)
{
    const char *heading = strstr(header, column);
    const char *cell = heading ? device->row : NULL;
    char *end;
    for (const char *at = header; cell && at < heading; at++)
        if (*at == ',' && (cell = strchr(cell, ',')))
            cell++;
    if (!cell)
        return NVML_ERROR_NOT_SUPPORTED;
    *value = (unsigned)(strtod(cell, &end) * scale + 0.5);
    return end == cell ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *use)
{
    look_up(device, "utilization.memory", 1, &use->memory);
    return look_up(device, "utilization.gpu", 1, &use->gpu);
}

static nvmlReturn_t read_memory(nvmlDevice_t device, nvmlMemory_v2_t *memory)
{
    unsigned total = 0;
    unsigned unused = 0;
    unsigned used = 0;
    nvmlReturn_t result = look_up(device, "memory.used", 1, &used);
    if (look_up(device, "memory.total", 1, &total) != NVML_SUCCESS ||
        look_up(device, "memory.free", 1, &unused) != NVML_SUCCESS)
        total = used;
    memory->total = (unsigned long long)total << 20;
    memory->free = (unsigned long long)unused << 20;
    memory->used = (unsigned long long)used << 20;
    memory->reserved = memory->total - memory->free - memory->used;
    return result;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory)
{
    nvmlMemory_v2_t parts;
    nvmlReturn_t result = read_memory(device, &parts);
    *memory = (nvmlMemory_t){parts.total, parts.free, parts.used + parts.reserved};
    return result;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory)
{
    unsigned driver;
    if (look_up(device, "driver_version", 1, &driver) == NVML_SUCCESS && driver < 510)
        return NVML_ERROR_FUNCTION_NOT_FOUND;
    return memory->version == nvmlMemory_v2 ? read_memory(device, memory)
                                            : NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *milliwatts)
{
    return look_up(device, "power.draw", 1000, milliwatts);
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor,
                                      unsigned *celsius)
{
    return look_up(device, sensor == NVML_TEMPERATURE_GPU ? "temperature.gpu" : "?", 1, celsius);
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock, unsigned *mhz)
{
    if (clock != NVML_CLOCK_GRAPHICS && clock != NVML_CLOCK_MEM)
        return NVML_ERROR_NOT_SUPPORTED;
    return look_up(device,
                   clock == NVML_CLOCK_MEM ? "clocks.current.memory" : "clocks.current.graphics", 1,
                   mhz);
}

static unsigned holders_of(nvmlDevice_t device, Holder *holders)
{
    unsigned count = 0;
    for (char *at = getenv("NVML_HOLDERS"); at && strchr(at, ':') && count < MOST_HOLDERS;) {
        Holder *holder = &holders[count];
        holder->gpu = strtol(at, &at, 10);
        holder->pid = strtol(at + 1, &at, 10);
        holder->mib = strtol(at + 1, &at, 10);
        holder->percent = strtol(at + 1, &at, 10);
        count += holder->gpu == device - devices;
    }
    return count;
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t device, unsigned *count,
                                                     nvmlProcessInfo_t *processes)
{
    Holder holders[MOST_HOLDERS] = {{0}};
    unsigned capacity = *count;
    if ((*count = holders_of(device, holders)) > capacity)
        return NVML_ERROR_INSUFFICIENT_SIZE;
    for (unsigned i = 0; i < *count; i++)
        processes[i] =
            (nvmlProcessInfo_t){.pid = (unsigned)holders[i].pid,
                                .usedGpuMemory = (unsigned long long)holders[i].mib << 20};
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetProcessUtilization(nvmlDevice_t device,
                                             nvmlProcessUtilizationSample_t *uses, unsigned *count,
                                             unsigned long long since)
{
    Holder holders[MOST_HOLDERS] = {{0}};
    unsigned capacity = *count;
    unsigned held = holders_of(device, holders);
    if ((*count = held) > capacity)
        return NVML_ERROR_INSUFFICIENT_SIZE;
    *count = 0;
    for (unsigned i = 0; i < held; i++) {
        if (holders[i].percent < 0)
            return NVML_ERROR_NOT_SUPPORTED;
        if (holders[i].percent)
            uses[(*count)++] =
                (nvmlProcessUtilizationSample_t){.pid = (unsigned)holders[i].pid,
                                                 .timeStamp = since + 1,
                                                 .smUtil = (unsigned)holders[i].percent};
    }
    return *count ? NVML_SUCCESS : NVML_ERROR_NOT_FOUND;
}
