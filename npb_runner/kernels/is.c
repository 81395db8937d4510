/* IS: ranks random integer keys ten times, and changes two of them before each time. */
#include <stdio.h>

#include "npb_runner/kernels/is_ranking.h"
#include "npb_runner/kernels/random.h"

enum { SEED = 314159265, ROUNDS = 10, PROBES = 5, DRAWS_PER_KEY = 4 };

/* As NASA publishes it: in round r, the key at `index` has the position `position + drift * (r -
 * round)`. It drifts because each round makes one key very small and one very large. */
typedef struct {
    size_t index;
    int64_t position;
    int drift, round;
} Probe;

typedef struct {
    int log2_keys, log2_values;
    Probe probes[PROBES];
} Problem;

static const Problem PROBLEMS[CLASS_COUNT] = {
    {16,
     11,
     {{48427, 0, 1, 0},
      {17148, 18, 1, 0},
      {23627, 346, 1, 0},
      {62548, 64917, -1, 0},
      {4431, 65463, -1, 0}}},
    {20,
     16,
     {{357773, 1249, 1, 2},
      {934767, 11698, 1, 2},
      {875723, 1039987, -1, 0},
      {898999, 1043896, -1, 0},
      {404505, 1048018, -1, 0}}},
    {23,
     19,
     {{2112377, 104, 1, 1},
      {662041, 17523, 1, 1},
      {5336171, 123928, 1, 1},
      {3642833, 8288932, -1, 1},
      {4250760, 8388264, -1, 1}}},
    {25,
     21,
     {{41869, 33422937, -1, 0},
      {812306, 10244, 1, 0},
      {5102857, 59149, 1, 0},
      {18232239, 33135281, -1, 0},
      {26860214, 99, 1, 0}}},
    {27,
     23,
     {{44172927, 61147, 1, 0},
      {72999161, 882988, 1, 0},
      {74326391, 266290, 1, 0},
      {129606274, 133997595, -1, 0},
      {21736814, 133525895, -1, 0}}},
    {31,
     27,
     {{1317351170, 1, 1, 0},
      {995930646, 36538729, 1, 0},
      {1157283250, 1978098519, -1, 0},
      {1503301535, 2145192618, -1, 0},
      {1453734525, 2147425337, -1, 0}}},
};

/* Each key is the mean of four draws, scaled to the range of values. */
static void draw_keys(Ranking *ranking, const Problem *problem)
{
    Random random = random_at(SEED, DRAWS_PER_KEY * ranking->count * (size_t)ranking->world->rank);
    double scale = (double)(1 << problem->log2_values) / DRAWS_PER_KEY;
    for (size_t i = 0; i < ranking->count; i++) {
        double sum = 0;
        for (int draw = 0; draw < DRAWS_PER_KEY; draw++)
            sum += random_next(&random);
        ranking->keys[i] = (Key)(scale * sum);
    }
}

/* Each rank gives the positions of those probes whose values it was sent, and 0 for the others. */
static void run_round(Ranking *ranking, const Problem *problem, Key round, uint32_t *positions)
{
    size_t rank = (size_t)ranking->world->rank;
    Key probed[PROBES] = {0};
    if (rank == 0) {
        ranking->keys[round] = round;
        ranking->keys[round + ROUNDS] = (1U << problem->log2_values) - round;
    }
    for (size_t i = 0; i < PROBES; i++)
        if (problem->probes[i].index / ranking->count == rank)
            probed[i] = ranking->keys[problem->probes[i].index % ranking->count];
    MPI_Allreduce(MPI_IN_PLACE, probed, PROBES, MPI_UINT32_T, MPI_SUM, MPI_COMM_WORLD);
    ranking_update(ranking);
    for (size_t i = 0; i < PROBES; i++)
        positions[i] = ranking_position(ranking, probed[i]);
}

static int count_published(const Problem *problem, int round, const uint32_t *positions)
{
    int count = 0;
    for (size_t i = 0; i < PROBES; i++) {
        const Probe *probe = &problem->probes[i];
        count += positions[i] == probe->position + (int64_t)probe->drift * (round - probe->round);
    }
    return count;
}

static void print_positions(const uint32_t *positions)
{
    printf(" Last positions  =");
    for (size_t i = 0; i < PROBES; i++)
        printf(" %ju", (uintmax_t)positions[i]);
    printf("\n");
}

Outcome is_run(const World *world, Class size_class)
{
    const Problem *problem = &PROBLEMS[size_class];
    uint32_t positions[ROUNDS][PROBES];
    Ranking ranking = ranking_create(world, problem->log2_keys, problem->log2_values);
    draw_keys(&ranking, problem);
    run_round(&ranking, problem, 1, positions[0]); /* untimed, to open MPI's connections */
    ranking.work = (Work){0};

    double start = world_timer_start();
    for (Key round = 1; round <= ROUNDS; round++)
        run_round(&ranking, problem, round, positions[round - 1]);
    Outcome outcome = {.seconds = world_timer_stop(start),
                       .work = ranking.work,
                       .working_set = ranking_working_set(&ranking)};

    int verified = 0;
    MPI_Allreduce(MPI_IN_PLACE, positions, ROUNDS * PROBES, MPI_UINT32_T, MPI_SUM, MPI_COMM_WORLD);
    for (int round = 1; round <= ROUNDS; round++)
        verified += count_published(problem, round, positions[round - 1]);
    if (world->rank == 0)
        print_positions(positions[ROUNDS - 1]);
    outcome.checks[0] = (Check){"Probes verified", verified, ROUNDS * PROBES};
    outcome.checks[1] = (Check){"Keys in order", ranking_sort_and_check(&ranking),
                                (double)ranking.count * world->size};
    ranking_free(&ranking);
    return outcome;
}
