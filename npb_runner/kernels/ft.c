/* FT: solves the heat equation in a periodic box by Fourier transforms. The random start is
 * transformed once. Each time step damps that spectrum and transforms it back.
 *
 * The ranks form a grid of `slabs` by `strips`. A rank holds whole lines of the axis that is being
 * transformed, and a part of the other two:
 *
 *     transforming x:   y in strips   z in slabs
 *     transforming y:   x in strips   z in slabs
 *     transforming z:   x in strips   y in slabs
 *
 * There is one strip until the ranks outnumber the planes, and so only one exchange a transform. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "npb_runner/kernels/ft_problems.h"
#include "npb_runner/kernels/random.h"

enum { SEED = 314159265, CHECKSUM_POINTS = 1024 };
enum { ALONG_X, ALONG_Y, ALONG_Z, AXES };
#define DIFFUSIVITY 1e-6

/* The ranks that exchange data between two axes' transforms. */
typedef struct {
    MPI_Comm ranks;
    size_t count, own;
} Team;

typedef struct {
    Lines lines[AXES];
    Weights damping;
    const FtProblem *problem;
    Team strips, slabs;
    size_t points;          /* of this rank */
    Complex *memory;        /* holds the three arrays */
    Complex *spectrum;      /* of the start */
    Complex *field, *spare; /* each pass reads one and writes the other, and they swap names */
    Work work;
} Solver;

static Team team_join(size_t team, size_t own, size_t count)
{
    Team joined = {.count = count, .own = own};
    MPI_Comm_split(MPI_COMM_WORLD, (int)team, (int)own, &joined.ranks);
    return joined;
}

static void form_teams(Solver *solver, const World *world)
{
    const FtProblem *problem = solver->problem;
    size_t ranks = (size_t)world->size, rank = (size_t)world->rank;
    size_t most_slabs = MIN(problem->ny, problem->nz);
    size_t most_ranks = most_slabs * MIN(problem->nx, problem->ny) / LANES;
    if (ranks > most_ranks)
        world_fail(world, EXIT_USAGE, "this class of ft can use at most %zu ranks, not %d",
                   most_ranks, world->size);
    size_t slabs = MIN(ranks, most_slabs), strips = ranks / slabs;
    solver->strips = team_join(rank / strips, rank % strips, strips);
    solver->slabs = team_join(rank % strips, rank / strips, slabs);
    solver->points = problem->nx * problem->ny * problem->nz / ranks;
}

static void set_lines(Lines *lines, size_t length, size_t across, size_t planes,
                      const Strides strides[2])
{
    lines->length = length;
    lines->bundles = across / LANES;
    lines->planes = planes;
    lines->strides[FORWARD] = strides[FORWARD];
    lines->strides[INVERSE] = strides[INVERSE];
    lines_prepare(lines);
}

/* The field, and each message, is ordered by z, then y, then x. The spectrum is ordered by bundles,
 * as it is read. Each Strides is: piece length; point, piece, lane, bundle, plane. */
static void plan_lines(Solver *solver)
{
    size_t nx = solver->problem->nx, ny = solver->problem->ny, nz = solver->problem->nz;
    size_t strips = solver->strips.count, slabs = solver->slabs.count;
    size_t x = nx / strips, strip_y = ny / strips, slab_y = ny / slabs, z = nz / slabs;
    size_t to_strip = solver->points / strips, to_slab = solver->points / slabs;
    const Strides along_x[] = {{nx, 1, 0, nx, LANES * nx, strip_y * nx},
                               {x, 1, to_strip, x, LANES * x, strip_y * x}};
    const Strides along_y[] = {{strip_y, x, to_strip, 1, LANES, strip_y * x},
                               {slab_y, x, to_slab, 1, LANES, slab_y * x}};
    const Strides along_z[] = {{z, slab_y * x, to_slab, 1, LANES, x},
                               {nz, LANES, 0, 1, LANES * nz, x * nz}};
    set_lines(&solver->lines[ALONG_X], nx, strip_y, z, along_x);
    set_lines(&solver->lines[ALONG_Y], ny, x, z, along_y);
    set_lines(&solver->lines[ALONG_Z], nz, x, slab_y, along_z);
}

static Solver *solver_create(const World *world, const FtProblem *problem)
{
    Solver *solver = world_allocate(world, 1, sizeof *solver);
    solver->problem = problem;
    form_teams(solver, world);
    /* One allocation, so that a class too large is refused before any memory is touched. */
    solver->memory = world_allocate(world, 3 * solver->points, sizeof(Complex));
    solver->spectrum = solver->memory;
    solver->field = solver->spectrum + solver->points;
    solver->spare = solver->field + solver->points;
    return solver;
}

static void solver_destroy(Solver *solver)
{
    MPI_Comm_free(&solver->strips.ranks);
    MPI_Comm_free(&solver->slabs.ranks);
    free(solver->memory);
    free(solver);
}

static void swap_arrays(Solver *solver)
{
    Complex *written = solver->spare;
    solver->spare = solver->field;
    solver->field = written;
}

static void transform(Solver *solver, size_t axis, Direction direction)
{
    lines_transform(&solver->lines[axis], direction, NULL, solver->field, solver->spare,
                    &solver->work);
    swap_arrays(solver);
}

static void exchange(Solver *solver, const Team *team)
{
    if (team->count == 1)
        return;
    int each = (int)(solver->points / team->count); /* at most 2^29: class D on two ranks */
    MPI_Alltoall(solver->field, each, MPI_C_DOUBLE_COMPLEX, solver->spare, each,
                 MPI_C_DOUBLE_COMPLEX, team->ranks);
    swap_arrays(solver);
}

/* The whole grid, in the field's order, takes two draws a point from one stream. */
static void draw_field(Solver *solver)
{
    size_t planes = solver->lines[ALONG_X].planes, strip = solver->points / planes;
    for (size_t plane = 0; plane < planes; plane++) {
        size_t z = solver->slabs.own * planes + plane;
        Random random =
            random_at(SEED, 2 * strip * (z * solver->strips.count + solver->strips.own));
        for (size_t i = plane * strip; i < (plane + 1) * strip; i++) {
            solver->field[i].re = random_next(&random);
            solver->field[i].im = random_next(&random);
        }
    }
    work_add(&solver->work, solver->points, 2, 2);
}

static void find_spectrum(Solver *solver)
{
    transform(solver, ALONG_X, FORWARD);
    exchange(solver, &solver->strips);
    transform(solver, ALONG_Y, FORWARD);
    exchange(solver, &solver->slabs);
    lines_transform(&solver->lines[ALONG_Z], FORWARD, NULL, solver->field, solver->spectrum,
                    &solver->work);
}

/* exp(-4 a pi^2 k^2 t) for the waves k of one axis that a member of the team holds. A factor too
 * small to matter is 0, since a product of three could be subnormal, and those are slow. */
static void set_damping(double *factors, size_t edge, const Team *team, size_t time)
{
    size_t count = edge / team->count;
    for (size_t i = 0; i < count; i++) {
        size_t index = team->own * count + i;
        double wave = (double)MIN(index, edge - index);
        double factor = exp(-4 * DIFFUSIVITY * M_PI * M_PI * wave * wave * (double)time);
        factors[i] = factor < 1e-90 ? 0 : factor;
    }
}

static void find_field(Solver *solver, size_t time)
{
    const Team alone = {.count = 1};
    set_damping(solver->damping.lines, solver->problem->nx, &solver->strips, time);
    set_damping(solver->damping.planes, solver->problem->ny, &solver->slabs, time);
    set_damping(solver->damping.points, solver->problem->nz, &alone, time);
    lines_transform(&solver->lines[ALONG_Z], INVERSE, &solver->damping, solver->spectrum,
                    solver->field, &solver->work);
    exchange(solver, &solver->slabs);
    transform(solver, ALONG_Y, INVERSE);
    exchange(solver, &solver->strips);
    transform(solver, ALONG_X, INVERSE);
}

/* The sum of the field at the points (j, 3j, 5j). Only here is the inverse transform scaled. */
static Complex checksum(const Solver *solver)
{
    size_t nx = solver->problem->nx, ny = solver->problem->ny, nz = solver->problem->nz;
    size_t rows = ny / solver->strips.count, planes = nz / solver->slabs.count;
    Complex sum = {0, 0};
    for (size_t j = 1; j <= CHECKSUM_POINTS; j++) {
        size_t x = j % nx, y = 3 * j % ny, z = 5 * j % nz;
        if (y / rows != solver->strips.own || z / planes != solver->slabs.own)
            continue;
        Complex value = solver->field[(z % planes * rows + y % rows) * nx + x];
        sum.re += value.re / (double)(nx * ny * nz);
        sum.im += value.im / (double)(nx * ny * nz);
    }
    MPI_Allreduce(MPI_IN_PLACE, &sum, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

static void solve(Solver *solver, size_t steps, Complex *checksums)
{
    plan_lines(solver);
    draw_field(solver);
    find_spectrum(solver);
    for (size_t time = 1; time <= steps; time++) {
        find_field(solver, time);
        checksums[time - 1] = checksum(solver);
    }
}

static bool agree(Complex computed, Complex published)
{
    return hypot(computed.re - published.re, computed.im - published.im) <=
           1e-12 * hypot(published.re, published.im);
}

Outcome ft_run(const World *world, Class size_class)
{
    const FtProblem *problem = &FT_PROBLEMS[size_class];
    Complex checksums[FT_STEPS_MAX] = {{0}};
    Solver *solver = solver_create(world, problem);
    solve(solver, 0, checksums); /* untimed, to open MPI's connections */
    solver->work = (Work){0};

    double start = world_timer_start();
    solve(solver, problem->steps, checksums);
    Outcome outcome = {.seconds = world_timer_stop(start),
                       .work = solver->work,
                       .working_set = (double)(3 * solver->points * sizeof(Complex)),
                       .checks = {{"Steps verified", 0, (double)problem->steps}}};

    for (size_t i = 0; i < problem->steps; i++) {
        outcome.checks[0].computed += agree(checksums[i], problem->checksums[i]);
        if (world->rank == 0)
            printf(" Checksum %-7zu= %.12e %.12e\n", i + 1, checksums[i].re, checksums[i].im);
    }
    solver_destroy(solver);
    return outcome;
}
