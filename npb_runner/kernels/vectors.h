/* WIDE_VECTORS compiles a function for AVX2 as well, and picks the version as the program starts.
 * With two-wide vectors arithmetic would set the pace of kernels that are there to load the memory.
 */
#ifndef FRAGSIM_KERNELS_VECTORS_H
#define FRAGSIM_KERNELS_VECTORS_H

#include "base/types.h" /* a header of the C library defines __GLIBC__ */

#if defined(__x86_64__) && defined(__GLIBC__) && __has_attribute(target_clones) && \
    !defined(__SANITIZE_THREAD__)
#define WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDE_VECTORS
#endif

#endif
