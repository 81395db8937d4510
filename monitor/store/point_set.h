/* Puts samples together again from a store that keeps a series for each metric. */
#ifndef FRAGSIM_MONITOR_STORE_POINT_SET_H
#define FRAGSIM_MONITOR_STORE_POINT_SET_H

#include "monitor/store/query.h"

typedef struct {
    int64_t milliseconds;
    uint32_t subject, metric;
    double value;
} Point;

/* Start from {0}. */
typedef struct {
    Names subjects; /* a kind and its tags, with a newline after each */
    Point *points;
    size_t count, capacity;
} PointSet;

void point_set_free(PointSet *set);

/* A number for the sample's kind and tags; NAME_NONE when memory ran out. */
uint32_t point_set_subject(PointSet *set, const Sample *sample);
bool point_set_add(PointSet *set, Point point);
/* Gives the query each sample. Of points that repeat, one counts. */
int point_set_deliver(PointSet *set, const SampleQuery *query, Error *error);

#endif
