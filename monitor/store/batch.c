#include "monitor/store/batch.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

void sample_batch_free(SampleBatch *batch)
{
    free(batch->samples);
    free(batch->readings);
    *batch = (SampleBatch){0};
}

void sample_batch_begin(SampleBatch *batch, int64_t milliseconds)
{
    batch->milliseconds = milliseconds;
    batch->count = batch->reading_count = 0;
    batch->failed = false;
}

void sample_batch_add(SampleBatch *batch, SampleKind kind, const char *const tags[SAMPLE_TAGS])
{
    batch->failed |= !ARRAY_RESERVE(batch->samples, batch->capacity, batch->count + 1);
    if (batch->failed)
        return;
    Sample *sample = &batch->samples[batch->count++];
    *sample = (Sample){.kind = kind, .milliseconds = batch->milliseconds};
    for (size_t tag = 0; tag < SAMPLE_TAGS; tag++)
        sample->tags[tag] = tags[tag] && *tags[tag] ? tags[tag] : NULL;
}

void sample_batch_put(SampleBatch *batch, size_t metric, double value)
{
    if (!isfinite(value))
        return;
    batch->failed |=
        !ARRAY_RESERVE(batch->readings, batch->reading_capacity, batch->reading_count + 1);
    if (batch->failed)
        return;
    batch->readings[batch->reading_count++] = (MetricValue){(uint32_t)metric, sample_round(value)};
    batch->samples[batch->count - 1].count++;
}

void sample_batch_put_all(SampleBatch *batch, size_t first, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sample_batch_put(batch, first + i, values[i]);
}

int sample_batch_end(SampleBatch *batch, Error *error)
{
    size_t kept = 0;
    size_t first = 0;
    for (size_t i = 0; i < batch->count; i++) {
        if (!batch->samples[i].count)
            continue;
        batch->samples[i].readings = batch->readings + first;
        first += batch->samples[i].count;
        batch->samples[kept++] = batch->samples[i];
    }
    batch->count = kept;
    return batch->failed ? FAIL_MEMORY(error) : 0;
}
