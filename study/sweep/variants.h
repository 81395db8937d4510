/* The different replays of a study, numbered as they are first met. */
#ifndef FRAGSIM_STUDY_SWEEP_VARIANTS_H
#define FRAGSIM_STUDY_SWEEP_VARIANTS_H

#include "study/replay/settings.h"

typedef struct {
    ReplaySettings settings; /* simplified */
    size_t first_run;        /* its repeats have the run numbers up to the next one's */
} Variant;

/* Start from {0}. */
typedef struct {
    Variant *items;
    size_t count, capacity;
    size_t runs;
    uint32_t *slots; /* open addressing; a variant's number plus 1 */
    size_t slot_count;
} Variants;

#define NO_VARIANT UINT32_MAX

void variants_free(Variants *variants);
/* Its number, or NO_VARIANT when memory ran out. */
uint32_t variants_add(Variants *variants, const ReplaySettings *settings, size_t repeats);

/* A variant that draws nothing has the runs of one seed, which serve every seed. */
size_t variants_run(const Variants *variants, uint32_t variant, size_t repeat);
const Variant *variants_of_run(const Variants *variants, size_t run);

#endif
