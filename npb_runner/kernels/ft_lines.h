/* Fourier transforms of all the lines along one axis of a rank's part of the grid. */
#ifndef FRAGSIM_KERNELS_FT_LINES_H
#define FRAGSIM_KERNELS_FT_LINES_H

#include "npb_runner/kernels/kernel.h"

/* LANES neighbouring lines form a bundle, and are transformed together, one in each vector lane. */
enum { LANES = 8, FT_EDGE_MAX = 2048 };

typedef struct {
    double re, im;
} Complex;

/* The same point of each line of a bundle. */
typedef struct {
    _Alignas(64) double re[LANES];
    double im[LANES];
} Points;

/* Where an array keeps the lines; all are distances in elements. A line is cut into pieces, one
 * for each rank that it comes from or goes to, so that no message has to be packed. */
typedef struct {
    size_t piece_length;
    size_t point, piece, lane, bundle, plane;
} Strides;

typedef enum { FORWARD, INVERSE } Direction;

typedef struct {
    size_t length;          /* of a line; a power of two */
    size_t bundles, planes; /* a plane has that many bundles */
    Strides strides[2];     /* of the array that is read, by direction; the other is written */
    size_t offsets[2][FT_EDGE_MAX];  /* of each point in its line, by those strides */
    uint16_t places[2][FT_EDGE_MAX]; /* by direction, where the butterflies leave each result */
    Complex roots[FT_EDGE_MAX];
    Points scratch[FT_EDGE_MAX];
} Lines;

/* A factor for each element: the product of those of its point, its line and its plane. */
typedef struct {
    double points[FT_EDGE_MAX], lines[FT_EDGE_MAX], planes[FT_EDGE_MAX];
} Weights;

/* Fills in the tables, once the members before them are set. */
void lines_prepare(Lines *lines);

/* Neither direction divides by the length. The input is weighed first, unless `weights` is NULL. */
void lines_transform(Lines *lines, Direction direction, const Weights *weights, const Complex *in,
                     Complex *out, Work *work);

#endif
