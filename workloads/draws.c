#include "workloads/draws.h"

#include <math.h>
#include <stdlib.h>

/* Jobs are picked in blocks: a block's jobs get the ranks 0 to 99 in a random order, and a share
 * of s percent picks the ranks below s. So every 100 jobs of a log hold exactly their share, and
 * a mix of 100 that was saved to a file keeps its picks. */
enum { BLOCK = 100 };

/* The finaliser of SplitMix64 (Steele, Lea and Flood, 2014). */
static uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

uint64_t draw_bits(int64_t seed, DrawStream stream, uint64_t position)
{
    uint64_t origin = scramble((uint64_t)seed << 8 | stream);
    return scramble(origin + (position + 1) * UINT64_C(0x9E3779B97F4A7C15));
}

double draw_fraction(int64_t seed, DrawStream stream, uint64_t position)
{
    return ldexp((double)(draw_bits(seed, stream, position) >> 11), -53);
}

uint32_t draw_below(int64_t seed, DrawStream stream, uint64_t position, uint32_t count)
{
    return (uint32_t)((Wide)draw_bits(seed, stream, position) * count >> 64);
}

/* The first job of a block needs no draw for the shuffle, which leaves its draw for block_quota. */
static void shuffle_ranks(int64_t seed, size_t first, uint32_t size, uint8_t *ranks)
{
    ranks[0] = 0;
    for (uint32_t i = 1; i < size; i++) {
        uint32_t other = draw_below(seed, DRAW_PICK, first + i, i + 1);
        ranks[i] = other < i ? ranks[other] : 0;
        ranks[other] = (uint8_t)i;
    }
}

/* A fraction of a percent picks one job more in that fraction of the blocks. */
static double block_quota(int64_t seed, size_t first, double share)
{
    return share - draw_fraction(seed, DRAW_PICK, first);
}

static void pick_in_log(size_t count, double share, int64_t seed, bool *picked)
{
    uint8_t ranks[BLOCK];
    for (size_t first = 0; first < count; first += BLOCK) {
        double quota = block_quota(seed, first, share);
        shuffle_ranks(seed, first, BLOCK, ranks);
        for (size_t i = 0; i < MIN(BLOCK, count - first); i++)
            picked[first + i] = ranks[i] < quota;
    }
}

/* Picks an exact count, spread evenly over the blocks. No quota falls as it rises, so a higher
 * count only adds picks, and whole blocks at a whole percentage get what they would in a log. */
static void pick_in_mix(size_t count, double share, int64_t seed, bool *picked)
{
    size_t wanted = (size_t)floor((double)count * share / 100 + 0.5);
    size_t whole_blocks = count / BLOCK;
    size_t in_rest = count % BLOCK * wanted / count;
    size_t in_whole = wanted - in_rest;
    uint8_t ranks[BLOCK];
    for (size_t block = 0, first = 0; first < count; block++, first += BLOCK) {
        uint32_t size = (uint32_t)MIN(BLOCK, count - first);
        size_t quota = block < whole_blocks
                           ? in_whole / whole_blocks + (block < in_whole % whole_blocks)
                           : in_rest;
        shuffle_ranks(seed, first, size, ranks);
        for (size_t i = 0; i < size; i++)
            picked[first + i] = ranks[i] < quota;
    }
}

void pick_jobs(const Workload *workload, double share, int64_t seed, bool *picked)
{
    (workload->is_mix ? pick_in_mix : pick_in_log)(workload->count, share, seed, picked);
    for (size_t i = 0; workload->marks_fragments && i < workload->count; i++) {
        FragmentMark mark = workload_detail(workload, i).fragment;
        if (mark != FRAGMENT_BY_SHARE)
            picked[i] = mark == FRAGMENT_YES;
    }
    for (size_t i = 0; workload->requests.gpus && i < workload->count; i++)
        picked[i] = picked[i] && !workload_has_gpus(workload, i);
}

int mark_picked_jobs(Workload *workload, double share, int64_t seed, Error *error)
{
    bool *picked = calloc(workload->count, sizeof *picked);
    if (!picked)
        return FAIL_MEMORY(error);
    pick_jobs(workload, share, seed, picked);
    for (size_t i = 0; i < workload->count; i++)
        workload->details[i].fragment = picked[i] ? FRAGMENT_YES : FRAGMENT_NO;
    workload->marks_fragments = true;
    free(picked);
    return 0;
}
