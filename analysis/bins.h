/* Equal bins over a range, for pictures whose size must not grow with the log. */
#ifndef FRAGSIM_ANALYSIS_BINS_H
#define FRAGSIM_ANALYSIS_BINS_H

#include "base/types.h"

typedef struct {
    int64_t origin, span;
    size_t count;
} Bins;

/* An interval, measured in bins from the origin. */
typedef struct {
    double from, to;
} Stretch;

static inline int64_t bins_edge(Bins bins, size_t index)
{
    return bins.origin + (int64_t)((Wide)bins.span * index / bins.count);
}

static inline Stretch bins_stretch(Bins bins, int64_t from, int64_t to)
{
    double scale = (double)bins.count / (double)bins.span;
    double end = (double)(to - bins.origin) * scale;
    return (Stretch){(double)(from - bins.origin) * scale, MIN(end, (double)bins.count)};
}

/* The share of a bin that a stretch covers. Bins run from `(size_t)from` while below `to`. */
static inline double stretch_covers(Stretch stretch, size_t bin)
{
    return MIN(stretch.to, (double)bin + 1) - MAX(stretch.from, (double)bin);
}

#endif
