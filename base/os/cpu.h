/* What the processor offers, found at run time so that one binary serves every node. */
#ifndef FRAGSIM_BASE_OS_CPU_H
#define FRAGSIM_BASE_OS_CPU_H

#include "base/types.h"

#ifdef __x86_64__
#define HAVE_AVX2_PATHS 1
/* Marks a function that may run only when cpu_has_vectors() is true. */
#define AVX2_FUNCTION __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))
#else
#define HAVE_AVX2_PATHS 0
#endif

/* True if the vector paths can run and FRAGSIM_PORTABLE=1 does not forbid them. */
bool cpu_has_vectors(void);
/* The processors that this process may run on. */
size_t cpu_allowed_count(void);

#endif
