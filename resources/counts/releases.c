#include "resources/counts/releases.h"

#include <stdlib.h>
#include <string.h>

/* Any two neighbouring blocks hold more than HALF steps together, which bounds their number. */
enum { BLOCK_STEPS = 64, HALF = BLOCK_STEPS / 2 };

typedef struct {
    Time at;
    int64_t nodes;
} Step;

typedef struct {
    Time until; /* it takes the steps up to this time that the blocks before it do not */
    int32_t nodes, count;
    Step *steps;
} Block;

struct Releases {
    size_t count;
    size_t touched; /* blocks from `count` up to here are spare, and have their steps */
    Step *pool;
    Block blocks[];
};

Releases *releases_create(size_t most_jobs)
{
    size_t most_blocks = 2 * most_jobs / HALF + 2;
    Releases *releases = malloc(sizeof *releases + most_blocks * sizeof(Block));
    Step *pool = malloc(most_blocks * BLOCK_STEPS * sizeof *pool);
    if (!releases || !pool) {
        free(releases);
        free(pool);
        return NULL;
    }
    releases->count = releases->touched = 1;
    releases->pool = pool;
    releases->blocks[0] = (Block){.until = TIME_NEVER, .steps = pool};
    return releases;
}

void releases_destroy(Releases *releases)
{
    if (releases)
        free(releases->pool);
    free(releases);
}

/* Halves without a branch on the times. */
static Block *block_for(Releases *releases, Time at)
{
    Block *block = releases->blocks;
    for (size_t left = releases->count; left > 1; left -= left / 2)
        block += left / 2 & -(size_t)(block[left / 2 - 1].until < at);
    return block;
}

/* The first step at or after a time; one past the last if there is none. */
static Step *step_for(const Block *block, Time at)
{
    Step *step = block->steps;
    for (size_t left = (size_t)block->count + 1; left > 1; left -= left / 2)
        step += left / 2 & -(size_t)(step[left / 2 - 1].at < at);
    return step;
}

static void split(Releases *releases, Block *block)
{
    Block *end = releases->blocks + releases->count;
    if (releases->count++ == releases->touched)
        end->steps = releases->pool + BLOCK_STEPS * releases->touched++;
    Block upper = {.until = block->until, .count = HALF, .steps = end->steps};
    memmove(block + 2, block + 1, (size_t)(end - block - 1) * sizeof *block);
    memcpy(upper.steps, block->steps + HALF, HALF * sizeof(Step));
    for (size_t i = 0; i < HALF; i++)
        upper.nodes += (int32_t)upper.steps[i].nodes;
    block->until = block->steps[HALF - 1].at;
    block->nodes -= upper.nodes;
    block->count = HALF;
    block[1] = upper;
}

static void join_if_small(Releases *releases, Block *block)
{
    Block *last = releases->blocks + releases->count - 1;
    if (block == last || block[0].count + block[1].count > HALF)
        return;
    Block upper = block[1];
    memcpy(block->steps + block->count, upper.steps, (size_t)upper.count * sizeof(Step));
    block->until = upper.until;
    block->nodes += upper.nodes;
    block->count += upper.count;
    memmove(block + 1, block + 2, (size_t)(last - block - 1) * sizeof *block);
    last->steps = upper.steps;
    releases->count--;
}

void releases_add(Releases *releases, Time at, int32_t nodes)
{
    Block *block = block_for(releases, at);
    Step *step = step_for(block, at);
    Step *end = block->steps + block->count;
    block->nodes += nodes;
    if (step < end && step->at == at) {
        step->nodes += nodes;
        return;
    }
    memmove(step + 1, step, (size_t)(end - step) * sizeof *step);
    *step = (Step){at, nodes};
    if (++block->count == BLOCK_STEPS)
        split(releases, block);
}

void releases_remove(Releases *releases, Time at, int32_t nodes)
{
    Block *block = block_for(releases, at);
    Step *step = step_for(block, at);
    block->nodes -= nodes;
    step->nodes -= nodes;
    if (step->nodes)
        return;
    block->count--;
    memmove(step, step + 1, (size_t)(block->steps + block->count - step) * sizeof *step);
    join_if_small(releases, block);
    if (block > releases->blocks)
        join_if_small(releases, block - 1);
}

Shadow releases_earliest(const Releases *releases, int32_t lacking)
{
    const Block *block = releases->blocks;
    for (; block->nodes < lacking; block++)
        lacking -= block->nodes;
    const Step *step = block->steps;
    for (; step->nodes < lacking; step++)
        lacking -= (int32_t)step->nodes;
    return (Shadow){step->at, (int32_t)step->nodes - lacking, lacking};
}
