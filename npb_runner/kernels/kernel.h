/* The five benchmarks, and what a run of one yields. */
#ifndef FRAGSIM_KERNELS_KERNEL_H
#define FRAGSIM_KERNELS_KERNEL_H

#include "npb_runner/kernels/world.h"

#define CLASS_LETTERS "SWABCD"
typedef enum { CLASS_S, CLASS_W, CLASS_A, CLASS_B, CLASS_C, CLASS_D, CLASS_COUNT } Class;

/* One rank's, in the timed region; docs/kernels.md has the model. */
typedef struct {
    double operations, bytes;
} Work;

typedef struct {
    const char *name; /* NULL if unused */
    double computed, published;
} Check;

typedef struct {
    double seconds;
    Work work;
    double working_set; /* this rank's bytes */
    Check checks[2];
    double tolerance; /* relative */
} Outcome;

/* Adds a sweep that does so many operations, and moves so many doubles, for each element. */
static inline void work_add(Work *work, size_t elements, double operations, double doubles)
{
    work->operations += (double)elements * operations;
    work->bytes += (double)elements * doubles * sizeof(double);
}

Outcome ep_run(const World *world, Class size_class);
/* These need a power of two of ranks. */
Outcome mg_run(const World *world, Class size_class);
Outcome cg_run(const World *world, Class size_class);
Outcome ft_run(const World *world, Class size_class);
Outcome is_run(const World *world, Class size_class);

#endif
