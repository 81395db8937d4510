#include "tests/support/slurm_reference.h"

#include "tests/support/testing.h"

enum { HORIZON = 512, NOT_STARTED = -1 };

typedef struct {
    int job, partition, tier;
    long priority;
} Line;

typedef struct {
    SlurmCase *site;
    int now;
    Line lines[SLURM_JOBS * SLURM_PARTITIONS];
    int line_count;
    double usages[SLURM_USERS];       /* at the last period */
    int taken[SLURM_GROUPS][HORIZON]; /* by second from now */
} Reference;

static double usage_of(const SlurmCase *site, int user, int time)
{
    double usage = 0;
    for (const SlurmJob *job = site->jobs; job < site->jobs + SLURM_JOBS; job++) {
        int end = MIN(job->start + job->runtime, time);
        if (job->user == user && job->start != NOT_STARTED && job->start < time)
            usage += job->nodes * (exp2((double)(end - time) / site->half_life) -
                                   exp2((double)(job->start - time) / site->half_life));
    }
    return usage;
}

static bool is_clearly_less(double a, double b)
{
    return a < b * (1 - 1e-9);
}

static double fair_share(const SlurmCase *site, const double *usages, int user)
{
    double of_user[SLURM_USERS];
    double of_account[SLURM_ACCOUNTS] = {0};
    int own = user % SLURM_ACCOUNTS;
    int ahead = 0;
    for (int i = 0; i < SLURM_USERS; i++) {
        of_user[i] = usages[i] / site->user_shares[i];
        of_account[i % SLURM_ACCOUNTS] += usages[i] / site->account_shares[i % SLURM_ACCOUNTS];
    }
    for (int i = 0; i < SLURM_USERS; i++)
        ahead += i % SLURM_ACCOUNTS == own
                     ? is_clearly_less(of_user[i], of_user[user])
                     : is_clearly_less(of_account[i % SLURM_ACCOUNTS], of_account[own]);
    return (double)(SLURM_USERS - ahead) / SLURM_USERS;
}

static long priority_of(const Reference *state, const SlurmJob *job, int partition)
{
    const SlurmCase *site = state->site;
    int time = state->now / site->period * site->period;
    int top_partition = site->partition_priority[0];
    if (site->partition_count > 1)
        top_partition = MAX(top_partition, site->partition_priority[1]);
    double sum = (double)job->nodes / (site->nodes[0] + site->nodes[1]) * site->size;
    sum += (double)site->partition_priority[partition] / top_partition * site->partition;
    sum += (double)site->qos_priority[job->qos] /
           MAX(site->qos_priority[0], site->qos_priority[1]) * site->qos;
    sum += fair_share(site, state->usages, job->user) * site->fairshare;
    sum += fmin(fmax(time - job->submit, 0) / site->max_age, 1) * site->age;
    return MAX((long)sum, 1);
}

static int by_priority(const void *first, const void *second)
{
    const Line *a = first;
    const Line *b = second;
    if (a->tier != b->tier)
        return b->tier - a->tier;
    if (a->priority != b->priority)
        return a->priority > b->priority ? -1 : 1;
    return a->job != b->job ? a->job - b->job : a->partition - b->partition;
}

static bool runs(const SlurmJob *job, int now)
{
    return job->start != NOT_STARTED && job->start + job->runtime > now;
}

static bool is_at_limit(const Reference *state, const SlurmJob *job)
{
    int running = 0;
    for (const SlurmJob *other = state->site->jobs; other < state->site->jobs + SLURM_JOBS; other++)
        running += runs(other, state->now) && other->user == job->user && other->qos == job->qos;
    return running >= state->site->jobs_per_user[job->qos];
}

static void take(Reference *state, const int *nodes, int from, int length)
{
    REQUIRE(from + length <= HORIZON);
    for (int group = 0; group < SLURM_GROUPS; group++)
        for (int second = from; second < from + length; second++)
            state->taken[group][second] += nodes[group];
}

static void begin_run(Reference *state)
{
    const SlurmCase *site = state->site;
    memset(state->taken, 0, sizeof state->taken);
    state->line_count = 0;
    for (int i = 0; i < SLURM_JOBS; i++) {
        const SlurmJob *job = &site->jobs[i];
        if (runs(job, state->now))
            take(state, job->held, 0, job->start + job->limit - state->now);
        if (job->start != NOT_STARTED || job->submit > state->now || is_at_limit(state, job))
            continue;
        for (int partition = 0; partition < SLURM_PARTITIONS; partition++)
            if (job->partitions >> partition & 1)
                state->lines[state->line_count++] =
                    (Line){i, partition, site->tier[partition],
                           .priority = priority_of(state, job, partition)};
    }
    qsort(state->lines, (size_t)state->line_count, sizeof(Line), by_priority);
}

/* A job takes what it can of the first group, and then of the second. */
static bool find_nodes(const Reference *state, Line line, int from, int length, int *nodes)
{
    const SlurmJob *job = &state->site->jobs[line.job];
    int lacking = MAX(job->nodes, job->most);
    REQUIRE(from + length <= HORIZON);
    for (int group = 0; group < SLURM_GROUPS; group++) {
        nodes[group] = group < line.partition ? 0 : lacking;
        for (int second = from; nodes[group] > 0 && second < from + length; second++)
            nodes[group] =
                MIN(nodes[group], state->site->nodes[group] - state->taken[group][second]);
        nodes[group] = MAX(nodes[group], 0);
        lacking -= nodes[group];
    }
    return nodes[0] + nodes[1] >= job->nodes;
}

static bool try_start(Reference *state, Line line, int length)
{
    SlurmJob *job = &state->site->jobs[line.job];
    if (!find_nodes(state, line, 0, length, job->held))
        return false;
    job->start = state->now;
    job->nodes = job->held[0] + job->held[1];
    take(state, job->held, 0, job->limit);
    return true;
}

static bool is_open(const Reference *state, Line line)
{
    const SlurmJob *job = &state->site->jobs[line.job];
    return job->start == NOT_STARTED && !is_at_limit(state, job);
}

static void run_main(Reference *state, int depth)
{
    const int *all = state->site->nodes;
    begin_run(state);
    for (int i = 0; i < state->line_count && depth; i++) {
        Line line = state->lines[i];
        if (!is_open(state, line))
            continue;
        depth--;
        if (!try_start(state, line, state->site->jobs[line.job].limit))
            take(state, (int[]){line.partition ? 0 : all[0], all[1]}, 0, 1);
    }
}

static void run_backfill(Reference *state)
{
    const SlurmCase *site = state->site;
    int step = site->bf_resolution;
    bool has_reserved = false;
    begin_run(state);
    for (int i = 0, tested = 0; i < state->line_count && tested < site->bf_max_job_test; i++) {
        Line line = state->lines[i];
        int limit = site->jobs[line.job].limit;
        int rounded = (state->now + limit) / step * step + step - state->now;
        int nodes[SLURM_GROUPS];
        int from = 0;
        tested += is_open(state, line);
        if (!is_open(state, line) || try_start(state, line, has_reserved ? rounded : limit))
            continue;
        while (from <= site->bf_window && !find_nodes(state, line, from, limit + step, nodes))
            from++;
        if (from <= site->bf_window)
            take(state, nodes, from, limit + step);
        has_reserved |= from <= site->bf_window;
    }
}

void slurm_reference(SlurmCase *site)
{
    Reference *state = calloc(1, sizeof *state);
    REQUIRE(state);
    state->site = site;
    if (site->partition_count == 1) { /* nothing tells the groups apart */
        site->nodes[1] += site->nodes[0];
        site->nodes[0] = 0;
    }
    for (int i = 0; i < SLURM_JOBS; i++)
        site->jobs[i].start = NOT_STARTED;
    for (bool waits = true; waits; state->now++) {
        bool has_event = false;
        bool is_periodic = state->now % site->sched_interval == 0;
        waits = false;
        for (const SlurmJob *job = site->jobs; job < site->jobs + SLURM_JOBS; job++) {
            waits |= job->start == NOT_STARTED;
            has_event |= job->submit == state->now ||
                         (job->start != NOT_STARTED && job->start + job->runtime == state->now);
        }
        for (int user = 0; state->now % site->period == 0 && user < SLURM_USERS; user++)
            state->usages[user] = usage_of(site, user, state->now);
        if (has_event || is_periodic)
            run_main(state, is_periodic ? SLURM_JOBS * SLURM_PARTITIONS : site->depth);
        if (state->now % site->bf_interval == 0)
            run_backfill(state);
    }
    free(state);
}
