#include "base/os/cpu.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool cpu_has_vectors(void)
{
    const char *portable = getenv("FRAGSIM_PORTABLE");
    if (portable && strcmp(portable, "1") == 0)
        return false;
#if HAVE_AVX2_PATHS
    /* Every processor with these two has BMI1, LZCNT and POPCNT too. */
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

size_t cpu_allowed_count(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return (size_t)MAX(online, 1);
}
