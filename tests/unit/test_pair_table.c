#include "profiles/pair_output.h"
#include "profiles/pairs.h"
#include "tests/support/testing.h"
#include "workloads/job_cases.h"

#define HEADER \
    "app,class,ranks,partner,partner_class,partner_ranks,cores_per_node,seconds_compact,seconds_" \
    "shared\n"

enum { PROGRAMS = 3, SIZES = 5, CASES = PROGRAMS * SIZES };

static PairTable table_of(const char *text)
{
    Input input;
    PairTable table;
    Error error;
    REQUIRE(input_open_text(&input, "input", text, &error) == 0);
    if (pair_table_parse(&table, &input, &error) < 0)
        fail_msg("%s", error.text);
    input_close(&input);
    return table;
}

/* The cases are in the table's order, and each speed is 1000 over its seconds, or 0. */
typedef struct {
    int ranks[CASES];
    int seconds[CASES][CASES];
} Drawn;

static void add_row(Text *text, const Drawn *drawn, int a, int b)
{
    text_format(text, "p%d,,%d,p%d,,%d,4,1000,%d\n", a / SIZES, drawn->ranks[a], b / SIZES,
                drawn->ranks[b], drawn->seconds[a][b]);
}

static PairTable draw_table(Random *random, Drawn *drawn)
{
    Text text = {0};
    text_add(&text, HEADER);
    for (int a = 0; a < CASES; a++) {
        drawn->ranks[a] =
            (a % SIZES ? drawn->ranks[a - 1] : 0) + (int)random_between(random, 1, 99);
        text_format(&text, "p%d,,%d,,,,4,1000,\n", a / SIZES, drawn->ranks[a]);
        for (int b = 0; b <= a; b++) {
            if (!random_chance(random, 12))
                continue;
            drawn->seconds[a][b] = 600 + a * CASES + b;
            drawn->seconds[b][a] = 600 + b * CASES + a;
            add_row(&text, drawn, a, b);
            add_row(&text, drawn, b, a);
        }
    }
    PairTable table = table_of(text_string(&text));
    text_free(&text);
    return table;
}

static double distance(const Drawn *drawn, int a, int b, int from_a, int from_b)
{
    return fabs(log((double)drawn->ranks[a] / drawn->ranks[from_a])) +
           fabs(log((double)drawn->ranks[b] / drawn->ranks[from_b]));
}

/* Of the measured pairs of the two programs, the nearest; with a table, the nearest of those whose
 * speeds it has given to these two cases. */
static double least_distance(const Drawn *drawn, int a, int b, const PairTable *table)
{
    double least = INFINITY;
    for (int x = a - a % SIZES; x < a - a % SIZES + SIZES; x++)
        for (int y = b - b % SIZES; y < b - b % SIZES + SIZES; y++)
            if (drawn->seconds[x][y] &&
                (!table ||
                 (pair_speed(table, (uint32_t)a, (uint32_t)b) == 1000.0 / drawn->seconds[x][y] &&
                  (a == b ||
                   pair_speed(table, (uint32_t)b, (uint32_t)a) == 1000.0 / drawn->seconds[y][x]))))
                least = MIN(least, distance(drawn, a, b, x, y));
    return least;
}

static bool has_partner(const Drawn *drawn, int a)
{
    bool found = false;
    for (int b = 0; b < CASES; b++)
        found |= drawn->seconds[a][b] > 0;
    return found;
}

TEST(a_transfer_is_the_nearest_in_a_search_of_all_pairs)
{
    int transferred = 0;
    for (uint64_t seed = 1; seed <= SEEDS(200); seed++) {
        Drawn drawn = {0};
        PairTable table = draw_table(&(Random){seed}, &drawn);
        for (int a = 0; a < CASES; a++)
            for (int b = 0; b < CASES; b++) {
                double least = least_distance(&drawn, a, b, NULL);
                bool shares = isfinite(least) && has_partner(&drawn, a) && has_partner(&drawn, b);
                PairSpeed pair = pair_of(&table, (uint32_t)a, (uint32_t)b);
                assert_int_equal(pair.speed > 0, shares);
                assert_int_equal(pair.transferred, shares && !drawn.seconds[a][b]);
                if (shares)
                    assert_near(least_distance(&drawn, a, b, &table), least, 1e-12);
                transferred += pair.transferred;
            }
        pair_table_free(&table);
    }
    assert_true(transferred > 1000);
}

TEST(a_written_table_reads_back_the_same)
{
    Drawn drawn = {0};
    Text text = {0};
    PairTable table = draw_table(&(Random){7}, &drawn);
    pair_table_add_csv(&text, &table, 0);
    PairTable again = table_of(text_string(&text));
    REQUIRE(again.case_count == CASES);
    for (size_t i = 0; i < (size_t)CASES * CASES; i++) {
        assert_near(again.pairs[i].speed, table.pairs[i].speed, 0);
        assert_int_equal(again.pairs[i].transferred, table.pairs[i].transferred);
    }
    text_free(&text);
    pair_table_free(&table);
    pair_table_free(&again);
}

static const char classes[] = HEADER "bt,D,16,bt,D,16,4,10,9\n"
                                     "bt,D,64,bt,D,64,4,10,9\n"
                                     "bt,E,256,bt,E,256,4,10,9\n"
                                     "ep,D,16,,,,4,10,\n";

/* The case of each job of a job table. */
static uint32_t *cases_of(const char *jobs, int64_t seed)
{
    Workload workload = {0};
    Error error;
    PairTable table = table_of(classes);
    REQUIRE(workload_from_text(&workload, jobs, false, &error) == 0);
    uint32_t *cases = job_cases_find(&workload, &table, seed, &error);
    REQUIRE(cases);
    workload_free(&workload);
    pair_table_free(&table);
    return cases;
}

TEST(a_job_is_the_nearest_case_of_its_app_or_of_its_class)
{
    uint32_t *cases = cases_of("job_id,submit,runtime,cores,app\n"
                               "1,0,5,32,bt.D\n2,1,5,33,BT.d\n3,2,5,200,bt.D\n4,3,5,200,bt\n"
                               "5,4,5,1,bt.E\n6,5,5,16,bt.C\n7,6,5,16,ep\n8,7,5,16,\n",
                               1);
    const uint32_t expected[] = {0, 1, 1, 2, 2, CASE_NONE, CASE_NONE, CASE_NONE};
    assert_memory_equal(cases, expected, sizeof expected);
    free(cases);
}

TEST(jobs_that_name_no_program_get_each_with_equal_chance)
{
    enum { JOBS = 3000 };
    Text jobs = {0};
    int counts[4] = {0};
    text_add(&jobs, "job_id,submit,runtime,cores\n");
    for (int job = 0; job < JOBS; job++)
        text_format(&jobs, "%d,%d,5,64\n", job + 1, job);
    uint32_t *cases = cases_of(text_string(&jobs), 1);
    uint32_t *others = cases_of(text_string(&jobs), 2);
    for (int job = 0; job < JOBS; job++)
        counts[MIN(cases[job], 3)]++;
    assert_int_equal(counts[0], 0);
    for (int i = 1; i < 4; i++)
        assert_near(counts[i], JOBS / 3.0, 104); /* four standard deviations */
    assert_memory_not_equal(cases, others, JOBS * sizeof *cases);
    free(cases);
    free(others);
    text_free(&jobs);
}

RUN_TESTS(CASE(a_transfer_is_the_nearest_in_a_search_of_all_pairs),
          CASE(a_written_table_reads_back_the_same),
          CASE(a_job_is_the_nearest_case_of_its_app_or_of_its_class),
          CASE(jobs_that_name_no_program_get_each_with_equal_chance))
