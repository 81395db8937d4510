#include "monitor/agent/gpu_readings.h"

#include <math.h>

#include "base/memory.h"

static void set_unknown(GpuValues *values)
{
    for (size_t i = 0; i < GPU_METRICS; i++)
        values->values[i] = NAN;
}

void gpu_readings_clear(GpuReadings *readings)
{
    readings->count = readings->holder_count = 0;
}

GpuValues *gpu_readings_device(GpuReadings *readings, size_t gpu)
{
    while (readings->count <= gpu)
        set_unknown(&readings->gpus[readings->count++]);
    return &readings->gpus[gpu];
}

GpuHolder *gpu_readings_add_holder(GpuReadings *readings, size_t gpu, pid_t pid)
{
    if (!ARRAY_RESERVE(readings->holders, readings->holder_capacity, readings->holder_count + 1))
        return NULL;
    GpuHolder *holder = &readings->holders[readings->holder_count++];
    *holder = (GpuHolder){.pid = pid, .gpu = gpu};
    set_unknown(&holder->own);
    return holder;
}

static bool is_alone(const GpuReadings *readings, const GpuHolder *holder)
{
    for (size_t i = 0; i < readings->holder_count; i++)
        if (readings->holders[i].gpu == holder->gpu && &readings->holders[i] != holder)
            return false;
    return true;
}

size_t gpu_readings_of_process(const GpuReadings *readings, pid_t pid, GpuValues *means)
{
    size_t held = 0;
    *means = (GpuValues){{0}};
    for (size_t i = 0; i < readings->holder_count; i++) {
        const GpuHolder *holder = &readings->holders[i];
        if (holder->pid != pid)
            continue;
        held++;
        bool alone = is_alone(readings, holder);
        for (size_t j = 0; j < GPU_METRICS; j++) {
            double whole = alone ? readings->gpus[holder->gpu].values[j] : NAN;
            means->values[j] += isnan(whole) ? holder->own.values[j] : whole;
        }
    }
    for (size_t j = 0; held && j < GPU_METRICS; j++)
        means->values[j] /= (double)held;
    return held;
}
