#include "npb_runner/kernels/mg_stencil.h"

#include "npb_runner/kernels/vectors.h"

enum { ROW_MAX = MG_EDGE_MAX + 2, SLICE_OPERATIONS = 16 };

/* A stencil is three slices of 3 x 3 points across x. Each slice is weighed once, both as the
 * middle of a stencil and as its side, and then serves three points of the row. */
typedef struct {
    _Alignas(64) double middle[ROW_MAX];
    _Alignas(64) double side[ROW_MAX];
} Slices;

WIDE_VECTORS static void weigh_slices(const Grid *grid, const Stencil *stencil,
                                      const double *restrict row, Slices *restrict slices)
{
    const Stencil weight = *stencil;
    const ptrdiff_t y = (ptrdiff_t)grid->stride[Y], z = (ptrdiff_t)grid->stride[Z];
    for (ptrdiff_t x = 0; x < y; x++) {
        double straight = (row[x - y] + row[x + y]) + (row[x - z] + row[x + z]);
        double diagonal = (row[x - y - z] + row[x + y - z]) + (row[x - y + z] + row[x + y + z]);
        slices->middle[x] =
            weight.centre * row[x] + weight.face * straight + weight.edge * diagonal;
        slices->side[x] = weight.face * row[x] + weight.edge * straight + weight.corner * diagonal;
    }
}

static inline double join_slices(const Slices *slices, size_t x)
{
    return slices->middle[x] + (slices->side[x - 1] + slices->side[x + 1]);
}

WIDE_VECTORS static void add_slices(const Slices *restrict slices, size_t size, const double *base,
                                    double *out)
{
    for (size_t x = 1; x <= size; x++)
        out[x] = base[x] + join_slices(slices, x);
}

void stencil_apply(const Grid *grid, Stencil stencil, const double *in, const double *base,
                   double *out, Work *work)
{
    Slices slices;
    for (size_t z = 1; z <= grid->size[Z]; z++)
        for (size_t y = 1; y <= grid->size[Y]; y++) {
            size_t row = grid_at(grid, 0, y, z);
            weigh_slices(grid, &stencil, in + row, &slices);
            add_slices(&slices, grid->size[X], base + row, out + row);
        }
    work_add(work, grid_points(grid), SLICE_OPERATIONS + 3, 3);
}

/* Where the fine box begins in a coarse field: not at 0 if only the fine grid is split. */
static size_t coarse_offset(const Grid *fine, const Grid *coarse)
{
    return grid_at(coarse, fine->origin[X] / 2 - coarse->origin[X],
                   fine->origin[Y] / 2 - coarse->origin[Y],
                   fine->origin[Z] / 2 - coarse->origin[Z]);
}

void stencil_restrict(const Grid *fine, const double *in, const Grid *coarse, double *out,
                      Work *work)
{
    const Stencil weights = {1.0 / 2, 1.0 / 4, 1.0 / 8, 1.0 / 16};
    Slices slices = {0};
    out += coarse_offset(fine, coarse);
    for (size_t z = 1; z <= fine->size[Z] / 2; z++)
        for (size_t y = 1; y <= fine->size[Y] / 2; y++) {
            double *row = out + grid_at(coarse, 0, y, z);
            weigh_slices(fine, &weights, in + grid_at(fine, 0, 2 * y, 2 * z), &slices);
            for (size_t x = 1; x <= fine->size[X] / 2; x++)
                row[x] = join_slices(&slices, 2 * x);
        }
    work_add(work, grid_points(fine) / 8, 2 * SLICE_OPERATIONS + 2, 8 + 1);
}

/* Along an axis, fine point i is the mean of coarse points i / 2 and (i + 1) / 2, which are one
 * and the same if i is even. So every fine row comes from the mean of four coarse rows. */
WIDE_VECTORS static void interpolate_row(const double *const rows[4], size_t size,
                                         double *restrict mean, double *restrict out)
{
    for (size_t x = 0; x <= size; x++)
        mean[x] = 0.25 * ((rows[0][x] + rows[1][x]) + (rows[2][x] + rows[3][x]));
    for (size_t x = 1; x <= size; x++) {
        out[2 * x - 1] += 0.5 * (mean[x - 1] + mean[x]);
        out[2 * x] += mean[x];
    }
}

void stencil_interpolate(const Grid *coarse, const double *in, const Grid *fine, double *out,
                         Work *work)
{
    double mean[ROW_MAX];
    in += coarse_offset(fine, coarse);
    for (size_t z = 1; z <= fine->size[Z]; z++)
        for (size_t y = 1; y <= fine->size[Y]; y++) {
            const double *const rows[4] = {
                in + grid_at(coarse, 0, y / 2, z / 2),
                in + grid_at(coarse, 0, (y + 1) / 2, z / 2),
                in + grid_at(coarse, 0, y / 2, (z + 1) / 2),
                in + grid_at(coarse, 0, (y + 1) / 2, (z + 1) / 2),
            };
            interpolate_row(rows, fine->size[X] / 2, mean, out + grid_at(fine, 0, y, z));
        }
    work_add(work, grid_points(fine), 4, 2 + 1.0 / 8);
}

double stencil_sum_of_squares(const Grid *grid, const double *field, Work *work)
{
    double odd = 0, even = 0; /* two chains of additions overlap */
    for (size_t z = 1; z <= grid->size[Z]; z++)
        for (size_t y = 1; y <= grid->size[Y]; y++) {
            const double *row = field + grid_at(grid, 0, y, z);
            for (size_t x = 1; x < grid->size[X]; x += 2) {
                odd += row[x] * row[x];
                even += row[x + 1] * row[x + 1];
            }
        }
    work_add(work, grid_points(grid), 2, 1);
    return odd + even;
}
