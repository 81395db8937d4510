/* fragsim-kernels: the built-in EP, MG, CG, FT and IS benchmarks and the Roofline ceilings. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "npb_runner/kernels/ceilings.h"
#include "npb_runner/kernels/kernel.h"

#define USAGE "usage: fragsim-kernels ep|mg|cg|ft|is S|W|A|B|C|D, or fragsim-kernels ceilings"

typedef struct {
    const char *name, *title;
    bool needs_power_of_two;
    Outcome (*run)(const World *world, Class size_class);
} Kernel;

static const Kernel KERNELS[] = {
    {"ep", "EP", false, ep_run}, {"mg", "MG", true, mg_run}, {"cg", "CG", true, cg_run},
    {"ft", "FT", true, ft_run},  {"is", "IS", true, is_run},
};

#ifdef __SANITIZE_ADDRESS__
/* Open MPI leaks, and calibration preloads a library ahead of the sanitizer's own. */
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "detect_leaks=0:verify_asan_link_order=0";
}
#endif

static const Kernel *find_kernel(const World *world, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(KERNELS); i++)
        if (strcmp(name, KERNELS[i].name) == 0)
            return &KERNELS[i];
    world_fail(world, EXIT_USAGE, "no kernel '%.40s'; " USAGE, name);
}

static Class find_class(const World *world, const char *name)
{
    for (Class size_class = CLASS_S; size_class < CLASS_COUNT; size_class++)
        if (name[0] == CLASS_LETTERS[size_class] && name[1] == '\0')
            return size_class;
    world_fail(world, EXIT_USAGE, "no class '%.40s'; " USAGE, name);
}

static bool verify(const World *world, const Outcome *outcome)
{
    bool verified = true;
    for (size_t i = 0; i < COUNT_OF(outcome->checks) && outcome->checks[i].name; i++) {
        const Check *check = &outcome->checks[i];
        double error = fabs(check->computed / check->published - 1);
        verified = verified && error <= outcome->tolerance; /* false for NaN too */
        if (world->rank == 0)
            printf(" %-16s= %.15e\n", check->name, check->computed);
    }
    return world_max(!verified) == 0;
}

static int run_kernel(const World *world, const Kernel *kernel, Class size_class)
{
    if (kernel->needs_power_of_two && (world->size & (world->size - 1)) != 0)
        world_fail(world, EXIT_USAGE, "%s needs a power of two of ranks, not %d", kernel->name,
                   world->size);
    Outcome outcome = kernel->run(world, size_class);
    bool verified = verify(world, &outcome);
    double operations = world_sum(outcome.work.operations);
    double bytes = world_sum(outcome.work.bytes);
    double working_set = world_sum(outcome.working_set);
    if (world->rank == 0) {
        printf("\n %s Benchmark Completed.\n", kernel->title);
        printf(" Class           = %c\n", CLASS_LETTERS[size_class]);
        printf(" Time in seconds = %.6f\n", outcome.seconds);
        printf(" Total processes = %d\n", world->size);
        printf(" Active processes= %d\n", world->size);
        printf(" Operations      = %.6e\n", operations);
        printf(" Bytes moved     = %.6e\n", bytes);
        printf(" Working set     = %.6e\n", working_set);
        printf(" Verification    = %s\n", verified ? "SUCCESSFUL" : "UNSUCCESSFUL");
        printf(" Version         = fragsim built-in\n");
    }
    return verified ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    World world = world_start(&argc, &argv);
    int status = EXIT_SUCCESS;
    bool ceilings = argc > 1 && strcmp(argv[1], "ceilings") == 0;
    if (argc != (ceilings ? 2 : 3))
        world_fail(&world, EXIT_USAGE, USAGE);
    if (ceilings) {
        ceilings_run(&world);
    } else {
        const Kernel *kernel = find_kernel(&world, argv[1]);
        status = run_kernel(&world, kernel, find_class(&world, argv[2]));
    }
    world_finish(&world);
    return status;
}
