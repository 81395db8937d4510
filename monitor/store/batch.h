/* The samples of one interval. Start from {0}. Like a Text, it notes when memory runs out. */
#ifndef FRAGSIM_MONITOR_STORE_BATCH_H
#define FRAGSIM_MONITOR_STORE_BATCH_H

#include "monitor/store/sample.h"

typedef struct {
    int64_t milliseconds;
    Sample *samples;
    size_t count, capacity;
    MetricValue *readings;
    size_t reading_count, reading_capacity;
    bool failed;
} SampleBatch;

void sample_batch_free(SampleBatch *batch);

/* Empties it for the interval that ends then. */
void sample_batch_begin(SampleBatch *batch, int64_t milliseconds);
/* Starts a sample. The tags' text is borrowed; an empty one counts as none. */
void sample_batch_add(SampleBatch *batch, SampleKind kind, const char *const tags[SAMPLE_TAGS]);
/* Rounds a value and adds it to the last sample, unless it is not finite. */
void sample_batch_put(SampleBatch *batch, size_t metric, double value);
/* The same for the metrics from `first` on. */
void sample_batch_put_all(SampleBatch *batch, size_t first, const double *values, size_t count);
/* Drops the samples without a value, and makes the others ready to be read. */
int sample_batch_end(SampleBatch *batch, Error *error);

#endif
