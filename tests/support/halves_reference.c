#include "tests/support/halves_reference.h"

#include <unistd.h>

void random_pairs(TestPairs *pairs, PairTable *table, Random *random, int32_t cores_per_node)
{
    static const double speeds[] = {0.5, 0.75, 1, 1, 1.25, 1.25, 1.5, 2};
    int chance = random_chance(random, 50) ? 100 : 60;
    Text text = {0};
    Error error;
    *pairs = (TestPairs){0};
    text_add(&text, "app,ranks,partner,partner_ranks,cores_per_node,seconds_compact,"
                    "seconds_shared\n");
    for (int a = 0; a < PROGRAMS; a++)
        for (int b = 0; b <= a; b++)
            if (!a || random_chance(random, chance)) {
                pairs->beside[a][b] = speeds[random_between(random, 0, COUNT_OF(speeds) - 1)];
                pairs->beside[b][a] = speeds[random_between(random, 0, COUNT_OF(speeds) - 1)];
            }
    for (int a = 0; a < PROGRAMS; a++)
        for (int b = 0; b < PROGRAMS; b++)
            if (pairs->beside[a][b] > 0)
                text_format(&text, "p%d,4,p%d,4,%d,600,%g\n", a, b, cores_per_node,
                            600 / pairs->beside[a][b]);
    Path path = temporary_file(text_span(&text));
    if (pair_table_read(table, path.text, &error) < 0)
        fail_msg("%s", error.text);
    table->file = "pairs";
    unlink(path.text);
    text_free(&text);
}

double best_pair(const TestPairs *pairs, int32_t program)
{
    double best = 0;
    for (int partner = 0; partner < PROGRAMS; partner++)
        best = fmax(best, pairs->beside[program][partner]);
    return best;
}

int32_t program_of(const Schedule *schedule, size_t request)
{
    const Workload *workload = schedule->workload;
    uint32_t app = workload_detail(workload, schedule->requests[request].job).app;
    return workload->apps.spellings[app][1] - '0';
}

enum { NOBODY = -1, MOST_BOOKED = 4 * (MOST_HALVED_NODES + 1) };

typedef struct {
    Time submit, limit, halved_limit, until;
    int32_t program, nodes, halved_nodes; /* the last is 0 if it only runs compact */
    double left;
} PlainJob;

typedef struct {
    int32_t jobs[2]; /* a compact one is in both */
    Time claimed;    /* for this time, or TIME_NEVER */
} PlainNode;

typedef struct {
    Time from, until;
    int32_t nodes;
} Booked;

typedef struct {
    HalvesRules rules;
    PlainJob *jobs;
    HalvesResult *results;
    int32_t job_count, node_count, booked_count;
    PlainNode nodes[MOST_HALVED_NODES];
    Booked booked[MOST_BOOKED];
    Time now;
} Plain;

/* Some nodes, on each of which a job would have a partner. */
typedef struct {
    int32_t nodes[MOST_HALVED_NODES], count;
} Choice;

static Time until_of(const Plain *plain, int32_t job)
{
    return job == NOBODY ? 0 : plain->jobs[job].until;
}

/* Of a node's two halves, the job on the one that is held longer, or on the other. */
static int32_t job_on(const Plain *plain, int32_t node, bool longer)
{
    const int32_t *jobs = plain->nodes[node].jobs;
    return jobs[(until_of(plain, jobs[1]) > until_of(plain, jobs[0])) == longer];
}

static Time held_until(const Plain *plain, int32_t node)
{
    return until_of(plain, job_on(plain, node, true));
}

static int32_t idle_at(const Plain *plain, Time time)
{
    int32_t idle = 0;
    for (int32_t node = 0; node < plain->node_count; node++)
        idle += held_until(plain, node) <= time;
    for (const Booked *at = plain->booked; at < plain->booked + plain->booked_count; at++)
        idle -= at->from <= time && time < at->until ? at->nodes : 0;
    return idle;
}

static Time next_change(const Plain *plain, Time after)
{
    Time next = TIME_NEVER;
    for (int32_t i = 0; i < 2 * plain->node_count; i++)
        if (until_of(plain, plain->nodes[i / 2].jobs[i % 2]) > after)
            next = MIN(next, until_of(plain, plain->nodes[i / 2].jobs[i % 2]));
    for (const Booked *at = plain->booked; at < plain->booked + plain->booked_count; at++)
        if (at->until > after)
            next = MIN(next, at->from > after ? at->from : at->until);
    return next;
}

static bool has_room(const Plain *plain, Booked wanted, const Choice *choice)
{
    for (Time time = wanted.from; time < wanted.until; time = next_change(plain, time)) {
        int32_t needed = wanted.nodes;
        for (int32_t i = 0; i < choice->count; i++)
            needed -= held_until(plain, choice->nodes[i]) > time;
        if (needed > idle_at(plain, time))
            return false;
    }
    return true;
}

static bool goes_first(const Plain *plain, int32_t a, int32_t b)
{
    int32_t others[] = {job_on(plain, a, false), job_on(plain, b, false)};
    if (held_until(plain, a) != held_until(plain, b))
        return held_until(plain, a) > held_until(plain, b);
    if (job_on(plain, a, true) != job_on(plain, b, true))
        return job_on(plain, a, true) < job_on(plain, b, true);
    if (until_of(plain, others[0]) != until_of(plain, others[1]))
        return until_of(plain, others[0]) > until_of(plain, others[1]);
    return others[0] < others[1];
}

/* Among the nodes that have one job at the start, and are not claimed before `free_until`. */
static Choice choose_partners(const Plain *plain, int32_t job, Time start, Time free_until)
{
    Choice choice = {0};
    for (int32_t node = 0; node < plain->node_count; node++) {
        if (held_until(plain, node) <= start || plain->nodes[node].claimed < free_until ||
            until_of(plain, job_on(plain, node, false)) > start ||
            plain->rules.pairs->beside[plain->jobs[job].program]
                                      [plain->jobs[job_on(plain, node, true)].program] == 0)
            continue;
        int32_t at = choice.count++;
        for (; at && goes_first(plain, node, choice.nodes[at - 1]); at--)
            choice.nodes[at] = choice.nodes[at - 1];
        choice.nodes[at] = node;
    }
    choice.count = MIN(choice.count, plain->jobs[job].halved_nodes);
    return choice;
}

static bool try_start(Plain *plain, int32_t job, bool halved)
{
    PlainJob *own = &plain->jobs[job];
    Booked wanted = {plain->now, plain->now + (halved ? own->halved_limit : own->limit),
                     halved ? own->halved_nodes : own->nodes};
    Choice choice = halved ? choose_partners(plain, job, plain->now, wanted.until) : (Choice){0};
    if (!wanted.nodes || !has_room(plain, wanted, &choice))
        return false;
    own->until = wanted.until;
    plain->results[job] = (HalvesResult){plain->now, TIME_NEVER, halved};
    for (int32_t i = 0; i < choice.count; i++) {
        int32_t *jobs = plain->nodes[choice.nodes[i]].jobs;
        jobs[jobs[0] != NOBODY] = job;
    }
    for (int32_t node = 0, left = wanted.nodes - choice.count; left; node++)
        if (!held_until(plain, node)) {
            plain->nodes[node] = (PlainNode){{job, halved ? NOBODY : job}, TIME_NEVER};
            left--;
        }
    return true;
}

static bool asks_halves(const Plain *plain, int32_t job)
{
    return plain->jobs[job].halved_nodes && plain->rules.stretch == 0;
}

/* A claim on a node is one on all that have the same jobs. */
static void claim(Plain *plain, int32_t node, Time time)
{
    for (int32_t other = 0; other < plain->node_count; other++)
        if (job_on(plain, other, true) == job_on(plain, node, true) &&
            job_on(plain, other, false) == job_on(plain, node, false))
            plain->nodes[other].claimed = time;
}

static void reserve(Plain *plain, int32_t job)
{
    const PlainJob *own = &plain->jobs[job];
    bool halved = asks_halves(plain, job);
    for (Time start = plain->now;; start = next_change(plain, start)) {
        Booked wanted = {start, start + (halved ? own->halved_limit : own->limit),
                         halved ? own->halved_nodes : own->nodes};
        Choice choice = halved ? choose_partners(plain, job, start, TIME_NEVER) : (Choice){0};
        if (!has_room(plain, wanted, &choice))
            continue;
        for (int32_t i = 0; i < choice.count; i++) {
            claim(plain, choice.nodes[i], start);
            plain->booked[plain->booked_count++] =
                (Booked){held_until(plain, choice.nodes[i]), wanted.until, 1};
        }
        wanted.nodes -= choice.count;
        plain->booked[plain->booked_count++] = wanted;
        return;
    }
}

static void make_pass(Plain *plain)
{
    int32_t reserved = 0;
    plain->booked_count = 0;
    for (int32_t node = 0; node < plain->node_count; node++)
        plain->nodes[node].claimed = TIME_NEVER;
    for (int32_t job = 0; job < plain->job_count && plain->jobs[job].submit <= plain->now; job++) {
        if (plain->jobs[job].until || try_start(plain, job, true) ||
            (!asks_halves(plain, job) && try_start(plain, job, false)))
            continue;
        if (plain->rules.depth < 0)
            return;
        if (reserved++ < plain->rules.depth)
            reserve(plain, job);
    }
}

static double speed_of(const Plain *plain, int32_t job)
{
    int32_t program = plain->jobs[job].program;
    double speed = plain->results[job].halved ? best_pair(plain->rules.pairs, program) : 1;
    for (int32_t i = 0; plain->results[job].halved && i < 2 * plain->node_count; i++) {
        int32_t other = plain->nodes[i / 2].jobs[1 - i % 2];
        if (plain->nodes[i / 2].jobs[i % 2] == job && other != NOBODY)
            speed = fmin(speed, plain->rules.pairs->beside[program][plain->jobs[other].program]);
    }
    return speed;
}

static bool is_running(const Plain *plain, int32_t job)
{
    return plain->jobs[job].until && plain->results[job].end > plain->now;
}

/* To the next end or arrival; false if there is none. */
static bool advance(Plain *plain)
{
    Time next = TIME_NEVER;
    for (int32_t job = 0; job < plain->job_count; job++)
        if (is_running(plain, job)) {
            plain->results[job].end =
                plain->now + MAX(llround(plain->jobs[job].left / speed_of(plain, job)), 1);
            next = MIN(next, plain->results[job].end);
        } else if (plain->jobs[job].submit > plain->now) {
            next = MIN(next, plain->jobs[job].submit);
        }
    for (int32_t job = 0; job < plain->job_count; job++)
        if (is_running(plain, job))
            plain->jobs[job].left -= (double)(next - plain->now) * speed_of(plain, job);
    plain->now = next;
    for (int32_t i = 0; i < 2 * plain->node_count; i++) {
        int32_t *job = &plain->nodes[i / 2].jobs[i % 2];
        if (*job != NOBODY && !is_running(plain, *job))
            *job = NOBODY;
    }
    return next != TIME_NEVER;
}

static PlainJob plain_job(const Schedule *schedule, size_t request, HalvesRules rules)
{
    const Job *job = schedule_job(schedule, request);
    int32_t size = schedule->machine.cores_per_node;
    PlainJob plain = {job->submit,
                      job->estimate,
                      .program = program_of(schedule, request),
                      .nodes = (job->cores + size - 1) / size,
                      .halved_nodes = (job->cores + size / 2 - 1) / (size / 2),
                      .left = (double)MIN(job->runtime, job->estimate)};
    double slowest = 1;
    for (int partner = 0; partner < PROGRAMS; partner++)
        if (rules.pairs->beside[plain.program][partner] > 0)
            slowest = fmin(slowest, rules.pairs->beside[plain.program][partner]);
    plain.halved_limit = llround(rules.stretch > 0 ? (double)plain.limit * rules.stretch
                                                   : (double)plain.limit / slowest);
    if (best_pair(rules.pairs, plain.program) == 0 || plain.halved_nodes > schedule->machine.nodes)
        plain.halved_nodes = 0;
    return plain;
}

HalvesResult *halves_reference(const Schedule *schedule, HalvesRules rules)
{
    Plain plain = {rules,
                   calloc(schedule->count + 1, sizeof(PlainJob)),
                   calloc(schedule->count + 1, sizeof(HalvesResult)),
                   (int32_t)schedule->count,
                   schedule->machine.nodes,
                   .now = -1};
    REQUIRE(plain.jobs && plain.results);
    for (size_t i = 0; i < schedule->count; i++)
        plain.jobs[i] = plain_job(schedule, i, rules);
    for (int32_t node = 0; node < plain.node_count; node++)
        plain.nodes[node] = (PlainNode){{NOBODY, NOBODY}, TIME_NEVER};
    while (advance(&plain))
        make_pass(&plain);
    free(plain.jobs);
    return plain.results;
}
