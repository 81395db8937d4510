#include "npb_runner/mpi_timer/world_size.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define MPICH_COMM_WORLD 0x44000000 /* fixed by the ABI that MPICH's descendants share */

static bool defines(const Dl_info *library, const char *name)
{
    Dl_info about;
    void *symbol = dlsym(RTLD_DEFAULT, name);
    return symbol && dladdr(symbol, &about) && about.dli_fbase == library->dli_fbase;
}

/* A wrong handle would abort the program, so it must be of the very library that gets it. The
 * libraries of MPI 5's standard ABI have handles of their own. */
static uintptr_t world_of(const Dl_info *library)
{
    if (strstr(library->dli_fname, "mpi_abi"))
        return 0;
    if (defines(library, "ompi_mpi_finalize"))
        return (uintptr_t)dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world");
    return defines(library, "MPIR_Dup_fn") ? MPICH_COMM_WORLD : 0;
}

int world_size(void)
{
    Dl_info library;
    int (*comm_size)(uintptr_t, int *);
    int size = 0;
    void *found = dlsym(RTLD_DEFAULT, "PMPI_Comm_size");
    uintptr_t world = found && dladdr(found, &library) ? world_of(&library) : 0;
    memcpy(&comm_size, &found, sizeof comm_size);
    return world && comm_size(world, &size) == 0 ? size : 0;
}
