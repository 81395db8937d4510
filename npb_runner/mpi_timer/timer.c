#include "npb_runner/mpi_timer/timer.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "npb_runner/mpi_timer/world_size.h"

enum { NOT_TIMED = -1 };

/* The program gives us no place of our own, so the state is the thread's. */
static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
    bool listening; /* it runs, and is in no call that is being timed */
    int64_t began, spent[SPENT_KINDS];
} timer;

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

void timer_start(void)
{
    timer.listening = true;
    timer.began = nanoseconds();
}

/* A name that ends in a slash is a folder, in which each rank gets a file of its own. */
static FILE *open_times(const char *path)
{
    char name[PATH_MAX];
    if (!*path || path[strlen(path) - 1] != '/')
        return fopen(path, "we");
    snprintf(name, sizeof name, "%srank-XXXXXX", path);
    int file = mkostemp(name, O_CLOEXEC);
    return file < 0 ? NULL : fdopen(file, "w");
}

void timer_stop(void)
{
    const char *path = getenv("FRAGSIM_MPI_TIMES");
    if (!timer.listening || !path)
        return;
    int64_t rest =
        nanoseconds() - timer.began - timer.spent[SPENT_IN_MPI] - timer.spent[SPENT_IN_IO];
    timer.listening = false;
    FILE *file = open_times(path);
    if (!file)
        return;
    fprintf(file, "{\"mpi\": %lld, \"io\": %lld, \"compute\": %lld, \"world_size\": %d}\n",
            (long long)timer.spent[SPENT_IN_MPI] / 1000, (long long)timer.spent[SPENT_IN_IO] / 1000,
            (long long)rest / 1000, world_size());
    fclose(file);
}

int64_t timer_enter(void)
{
    if (!timer.listening)
        return NOT_TIMED;
    timer.listening = false;
    return nanoseconds();
}

void timer_leave(int64_t entered, Spent kind)
{
    if (entered == NOT_TIMED)
        return;
    timer.spent[kind] += nanoseconds() - entered;
    timer.listening = true;
}

/* A library that an interpreter's module brought in is seen only from that module. */
static void *find_beside(void *caller, const char *name)
{
    Dl_info about;
    void *module = dladdr(caller, &about) ? dlopen(about.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    return module ? dlsym(module, name) : NULL;
}

Function timer_find(Function *known, const char *name, void *caller)
{
    Function function = __atomic_load_n(known, __ATOMIC_RELAXED);
    if (function)
        return function;
    int saved = errno;
    void *found = dlsym(RTLD_NEXT, name);
    if (!found && !(found = find_beside(caller, name))) {
        dprintf(2, "fragsim: the MPI timer finds no %s; calibrate with --no-mpi-timer\n", name);
        abort();
    }
    memcpy(&function, &found, sizeof function);
    __atomic_store_n(known, function, __ATOMIC_RELAXED);
    errno = saved;
    return function;
}
