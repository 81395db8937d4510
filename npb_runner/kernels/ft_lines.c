#include "npb_runner/kernels/ft_lines.h"

#include <math.h>

#include "npb_runner/kernels/vectors.h"

static size_t bits_reversed(size_t index, size_t length)
{
    size_t reversed = 0;
    for (; length > 1; length /= 2, index /= 2)
        reversed = 2 * reversed + index % 2;
    return reversed;
}

void lines_prepare(Lines *lines)
{
    size_t length = lines->length;
    for (size_t i = 0; i < length; i++) {
        double angle = -2 * M_PI * (double)i / (double)length;
        lines->roots[i] = (Complex){cos(angle), sin(angle)};
        /* The inverse transform is the forward one, read backwards. */
        lines->places[FORWARD][i] = (uint16_t)bits_reversed(i, length);
        lines->places[INVERSE][i] = (uint16_t)bits_reversed(i ? length - i : 0, length);
        for (Direction direction = FORWARD; direction <= INVERSE; direction++) {
            const Strides *by = &lines->strides[direction];
            lines->offsets[direction][i] =
                i / by->piece_length * by->piece + i % by->piece_length * by->point;
        }
    }
}

static inline void put_rotated(Points *points, size_t lane, double re, double im, Complex root)
{
    points->re[lane] = re * root.re - im * root.im;
    points->im[lane] = re * root.im + im * root.re;
}

/* Two levels of decimation in frequency at once: 34 operations in each lane. */
static inline void butterfly(Points *restrict a, Points *restrict b, Points *restrict c,
                             Points *restrict d, const Complex roots[3])
{
    for (size_t lane = 0; lane < LANES; lane++) {
        Complex even_sum = {a->re[lane] + c->re[lane], a->im[lane] + c->im[lane]};
        Complex even_gap = {a->re[lane] - c->re[lane], a->im[lane] - c->im[lane]};
        Complex odd_sum = {b->re[lane] + d->re[lane], b->im[lane] + d->im[lane]};
        Complex odd_gap = {b->re[lane] - d->re[lane], b->im[lane] - d->im[lane]};
        a->re[lane] = even_sum.re + odd_sum.re;
        a->im[lane] = even_sum.im + odd_sum.im;
        put_rotated(b, lane, even_sum.re - odd_sum.re, even_sum.im - odd_sum.im, roots[1]);
        put_rotated(c, lane, even_gap.re + odd_gap.im, even_gap.im - odd_gap.re, roots[0]);
        put_rotated(d, lane, even_gap.re - odd_gap.im, even_gap.im + odd_gap.re, roots[2]);
    }
}

/* The level that is left if their number is odd: 4 operations in each lane. */
static inline void last_butterfly(Points *restrict a, Points *restrict b)
{
    for (size_t lane = 0; lane < LANES; lane++) {
        Complex gap = {a->re[lane] - b->re[lane], a->im[lane] - b->im[lane]};
        a->re[lane] += b->re[lane];
        a->im[lane] += b->im[lane];
        b->re[lane] = gap.re;
        b->im[lane] = gap.im;
    }
}

/* In place, which leaves the results in bit-reversed order. */
WIDE_VECTORS static void transform_scratch(Lines *lines)
{
    Points *end = lines->scratch + lines->length;
    size_t span = lines->length;
    for (size_t turn = 1; span >= 4; span /= 4, turn *= 4)
        for (size_t i = 0, quarter = span / 4; i < quarter; i++) {
            const Complex roots[] = {lines->roots[i * turn], lines->roots[2 * i * turn],
                                     lines->roots[3 * i * turn]};
            for (size_t first = i; first < lines->length; first += span) {
                Points *at = lines->scratch + first;
                butterfly(at, at + quarter, at + 2 * quarter, at + 3 * quarter, roots);
            }
        }
    for (Points *at = lines->scratch; span == 2 && at < end; at += 2)
        last_butterfly(at, at + 1);
}

static double operations_per_point(size_t length)
{
    int levels = __builtin_ctzl(length), double_levels = levels / 2;
    return double_levels * 34.0 / 4 + levels % 2 * 4.0 / 2;
}

static inline void load(Points *restrict points, const Complex *restrict from, size_t stride)
{
    for (size_t lane = 0; lane < LANES; lane++) {
        points->re[lane] = from[lane * stride].re;
        points->im[lane] = from[lane * stride].im;
    }
}

static inline void store(const Points *restrict points, Complex *restrict to, size_t stride)
{
    for (size_t lane = 0; lane < LANES; lane++)
        to[lane * stride] = (Complex){points->re[lane], points->im[lane]};
}

/* Here and in `scatter`, the constant stride lets the compiler move whole vectors. */
WIDE_VECTORS static void gather(Lines *lines, Direction direction, const Complex *bundle)
{
    size_t stride = lines->strides[direction].lane;
    for (size_t i = 0; i < lines->length; i++) {
        const Complex *from = bundle + lines->offsets[direction][i];
        if (stride == 1)
            load(&lines->scratch[i], from, 1);
        else
            load(&lines->scratch[i], from, stride);
    }
}

WIDE_VECTORS static void scatter(const Lines *lines, Direction direction, Complex *bundle)
{
    size_t stride = lines->strides[!direction].lane;
    for (size_t i = 0; i < lines->length; i++) {
        const Points *points = &lines->scratch[lines->places[direction][i]];
        Complex *to = bundle + lines->offsets[!direction][i];
        if (stride == 1)
            store(points, to, 1);
        else
            store(points, to, stride);
    }
}

/* Three operations for each element. */
WIDE_VECTORS static void weigh_scratch(Lines *lines, const Weights *weights, size_t plane,
                                       size_t bundle)
{
    double of_line[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        of_line[lane] = weights->planes[plane] * weights->lines[bundle * LANES + lane];
    for (size_t i = 0; i < lines->length; i++) {
        double of_point = weights->points[i];
        for (size_t lane = 0; lane < LANES; lane++) {
            lines->scratch[i].re[lane] *= of_line[lane] * of_point;
            lines->scratch[i].im[lane] *= of_line[lane] * of_point;
        }
    }
}

void lines_transform(Lines *lines, Direction direction, const Weights *weights, const Complex *in,
                     Complex *out, Work *work)
{
    const Strides *from = &lines->strides[direction], *to = &lines->strides[!direction];
    for (size_t plane = 0; plane < lines->planes; plane++)
        for (size_t bundle = 0; bundle < lines->bundles; bundle++) {
            gather(lines, direction, in + plane * from->plane + bundle * from->bundle);
            if (weights)
                weigh_scratch(lines, weights, plane, bundle);
            transform_scratch(lines);
            scatter(lines, direction, out + plane * to->plane + bundle * to->bundle);
        }
    work_add(work, lines->planes * lines->bundles * LANES * lines->length,
             operations_per_point(lines->length) + (weights ? 3 : 0), 4);
}
