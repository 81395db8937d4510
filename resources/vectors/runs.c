#include "resources/vectors/runs.h"

/* Gives their number, or 0 if together they are too small. First fit needs only the first. */
static size_t list_runs(NodeRuns runs, int32_t wanted)
{
    const Pools *pools = runs.pools;
    size_t count = 0;
    int64_t found = 0;
    for (const Pool *pool = pools->pools; pool < pools->pools + pools->count; pool++)
        for (int32_t node = pool->nodes.first, end;
             node < pool->nodes.end && pool_serves(pool, runs.partition); node = end) {
            int64_t left = runs.cores[node];
            bool stops = left > 0 && pools->choice == PLACE_FIRST_FIT;
            end = own_run_end(runs.cores, node,
                              stops ? (int32_t)MIN(node + wanted - found, pool->nodes.end)
                                    : pool->nodes.end);
            if (left <= 0)
                continue;
            double rank = -(double)left / (pools->choice == PLACE_BEST_FIT ? 1 : pool->cores);
            runs.items[count++] = (NodeRun){rank, {node, end}, (int32_t)left};
            if ((found += left * (end - node)) >= wanted && stops)
                return count;
        }
    return found >= wanted ? count : 0;
}

/* For best fit: the first with the fewest cores that are enough, or NULL. */
static const NodeRun *tightest(const NodeRun *runs, size_t count, int32_t wanted)
{
    const NodeRun *best = NULL;
    for (const NodeRun *run = runs; run < runs + count; run++)
        if (range_size(run->nodes) && run->cores >= wanted && (!best || run->cores < best->cores))
            best = run;
    return best;
}

/* Among the runs that have nodes left. */
static double best_rank(const NodeRun *runs, size_t count)
{
    double rank = 0;
    for (const NodeRun *run = runs; run < runs + count; run++)
        if (range_size(run->nodes))
            rank = MIN(rank, run->rank);
    return rank;
}

/* A node has few levels, so a pass for each of them costs less than sorting the runs. */
size_t runs_place(NodeRuns runs, int32_t cores, Piece *pieces)
{
    NodeChoice choice = runs.pools->choice;
    size_t count = list_runs(runs, cores);
    size_t taken = 0;
    while (count) {
        double rank = choice == PLACE_FIRST_FIT ? 0 : best_rank(runs.items, count);
        for (NodeRun *run = runs.items; run < runs.items + count; run++) {
            if (!range_size(run->nodes) || run->rank > rank)
                continue;
            /* The last node is taken by itself, since best fit picks it anew. */
            int32_t full = MIN(range_size(run->nodes), (cores - 1) / run->cores);
            if (full)
                pieces[taken++] =
                    (Piece){{run->nodes.first, run->nodes.first + full}, .cores = run->cores};
            run->nodes.first += full;
            cores -= full * run->cores;
            if (!range_size(run->nodes))
                continue;
            int32_t last =
                (choice == PLACE_BEST_FIT ? tightest(runs.items, count, cores) : run)->nodes.first;
            pieces[taken] = (Piece){{last, last + 1}, .cores = cores};
            return taken + 1;
        }
    }
    return 0;
}
