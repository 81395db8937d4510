#include "npb_runner/plan/programs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/os/process.h"
#include "npb_runner/launchers/rank_call.h"

static int find(const char *name, const char *packages, Path *path, Error *error)
{
    if (process_find_companion(name, path))
        return 0;
    *path->text = '\0';
    return FAIL(error,
                "%s is not beside fragsim; it is built where %s found. On Debian and "
                "Ubuntu, run 'make deps' and 'make'",
                name, packages);
}

int companions_find(Companions *companions, const Plan *plan, Error *error)
{
    const CalibrationSettings *settings = plan->settings;
    bool needs_kernels = plan->count && !plan->series->line && !settings->npb;
    *companions->timer.text = '\0';
    if ((find(KERNELS_PROGRAM, "MPI (libopenmpi-dev, openmpi-bin) is", &companions->kernels,
              error) < 0 &&
         needs_kernels) ||
        find(RANK_PROGRAM, "hwloc and libpfm4 (libhwloc-dev, libpfm4-dev) are", &companions->rank,
             error) < 0)
        return -1;
    return settings->no_mpi_timer
               ? 0
               : find(TIMER_LIBRARY, "a C compiler is", &companions->timer, error);
}

/* 3.3 compiles the rank count in; 3.4 does not. */
static int find_official(const char *folder, Series *series, Error *error)
{
    Path absolute;
    Path path;
    if (!realpath(folder, absolute.text))
        return FAIL_SYSTEM(error, folder, "open the folder");
    for (int attempt = 0; attempt < 4; attempt++) {
        char ending[16] = "x";
        if (attempt % 2)
            snprintf(ending, sizeof ending, "%d", series->ranks);
        if (path_format(&path, error, "%s%s/%s.%s.%s", absolute.text, attempt < 2 ? "" : "/bin",
                        series->app, series->class, ending) < 0)
            return -1;
        if (access(path.text, X_OK) == 0) {
            words_add(&series->command, path.text);
            return 0;
        }
    }
    return FAIL_AT(error, folder, 0,
                   "has neither %s.%s.x nor %s.%s.%d; build it with 'make %s CLASS=%s', "
                   "and in NPB 3.3 with NPROCS=%d",
                   series->app, series->class, series->app, series->class, series->ranks,
                   series->app, series->class, series->ranks);
}

int programs_find(Plan *plan, const Companions *companions, Error *error)
{
    const CalibrationSettings *settings = plan->settings;
    for (Series *series = plan->series; series < plan->series + plan->count; series++) {
        if (series->line)
            WORDS_ADD(&series->command, "/bin/sh", "-c", series->line);
        else if (!settings->npb)
            WORDS_ADD(&series->command, companions->kernels.text, series->app, series->class);
        else if (find_official(settings->npb, series, error) < 0)
            return -1;
        if (words_check(&series->command, error) < 0)
            return -1;
    }
    return 0;
}

static int digest_of(const char *path, Digest *digest, Error *error)
{
    unsigned char block[1 << 16];
    FILE *file = fopen(path, "re");
    if (!file)
        return FAIL_SYSTEM(error, path, "read");
    *digest = (Digest){0};
    for (size_t size; (size = fread(block, 1, sizeof block, file)); digest->bytes += size)
        digest->crc32 = (uint32_t)crc32(digest->crc32, block, (uInt)size);
    int status = ferror(file) ? FAIL_SYSTEM(error, path, "read") : 0;
    fclose(file);
    return status;
}

int programs_describe(const Plan *plan, cJSON *manifest, Error *error)
{
    const char *last = "";
    for (size_t i = 0; plan->settings->npb && i < plan->count; i++) {
        Digest digest;
        const char *path = plan->series[i].command.items[0];
        if (plan->series[i].line || strcmp(path, last) == 0)
            continue;
        if (digest_of(path, &digest, error) < 0)
            return -1;
        if (!manifest_add_input(manifest, "program", path, digest))
            return FAIL_MEMORY(error);
        last = path;
    }
    return 0;
}
