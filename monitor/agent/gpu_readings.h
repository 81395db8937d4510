/* What NVML and DCGM tell of a node's GPUs over one interval. NAN is what they do not. */
#ifndef FRAGSIM_MONITOR_AGENT_GPU_READINGS_H
#define FRAGSIM_MONITOR_AGENT_GPU_READINGS_H

#include <sys/types.h>

#include "monitor/store/catalog.h"

enum { GPU_LIMIT = 64, GPU_METRICS = FIRST_NODE_METRIC - FIRST_OF_NVML };

typedef struct {
    double values[GPU_METRICS];
} GpuValues;

/* A process that holds a GPU, and its own part of it. */
typedef struct {
    pid_t pid;
    size_t gpu;
    GpuValues own;
} GpuHolder;

/* Start from {0}; free `holders`. */
typedef struct {
    GpuValues gpus[GPU_LIMIT];
    size_t count;
    GpuHolder *holders;
    size_t holder_count, holder_capacity;
} GpuReadings;

static inline double *gpu_value(GpuValues *values, size_t metric)
{
    return &values->values[metric - FIRST_OF_NVML];
}

void gpu_readings_clear(GpuReadings *readings);
/* The index is under GPU_LIMIT. */
GpuValues *gpu_readings_device(GpuReadings *readings, size_t gpu);
/* NULL when memory ran out. */
GpuHolder *gpu_readings_add_holder(GpuReadings *readings, size_t gpu, pid_t pid);

/* The number of GPUs that a process holds, and the means over them. A GPU that it has to itself
 * counts whole, and of a shared one only its own part. */
size_t gpu_readings_of_process(const GpuReadings *readings, pid_t pid, GpuValues *means);

#endif
