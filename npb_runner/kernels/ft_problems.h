/* FT's grids, and the checksums that NASA publishes for them. */
#ifndef FRAGSIM_KERNELS_FT_PROBLEMS_H
#define FRAGSIM_KERNELS_FT_PROBLEMS_H

#include "npb_runner/kernels/ft_lines.h"

enum { FT_STEPS_MAX = 25 };

typedef struct {
    size_t nx, ny, nz;
    size_t steps;
    const Complex *checksums; /* one for each step */
} FtProblem;

extern const FtProblem FT_PROBLEMS[CLASS_COUNT];

#endif
