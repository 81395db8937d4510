/* A plain EASY scheduler that shares no code with fragsim. It follows fragsim's rules, except where
 * it is told to follow one of those of predictsim, the simulator of Gaussier et al. (SC15).
 *
 * Usage: published CORES [WORD]... <log.swf      Prints the jobs and their mean bounded slowdown.
 *
 *   sjf, exact, history, increments, doubling    as fragsim's options
 *   events    A pass follows each event, the arrivals of an instant before its ends.
 *   quiet     No pass follows the correction of a prediction.
 *   seconds   A prediction is rounded down to whole seconds.
 *   filter    The log is filtered as predictsim's is.
 *
 * Times are doubles: they hold halves of seconds exactly. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_JOBS = 500000, MOST_USERS = 10000, SWF_FIELDS = 12 };

typedef struct {
    double submit, runtime, limit, start, estimate, first_estimate;
    long cores, user;
    size_t corrections;
} Job;

typedef struct {
    double time;
    Job *job;
} Entry;

/* By time; equal times in the order in which they were added. */
typedef struct {
    Entry items[MOST_JOBS];
    size_t count;
} List;

typedef struct {
    bool sjf, exact, history, increments, doubling, events, quiet, seconds, filter;
    long cores, free;
    double now;
    Job jobs[MOST_JOBS];
    size_t count, arrived;
    List queue, candidates;
    List ends, expected; /* the running jobs, by their true ends and by their estimates */
    double last[MOST_USERS][2];
} Replay;

static void add(List *list, double time, Job *job)
{
    size_t at = list->count++;
    for (; at && list->items[at - 1].time > time; at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = (Entry){time, job};
}

/* False if it was not there. */
static bool drop(List *list, const Job *job)
{
    for (size_t at = 0; at < list->count; at++)
        if (list->items[at].job == job) {
            memmove(list->items + at, list->items + at + 1, (--list->count - at) * sizeof(Entry));
            return true;
        }
    return false;
}

static double first_time(const List *list)
{
    return list->count ? list->items[0].time : INFINITY;
}

static int by_time_and_arrival(const void *first, const void *second)
{
    const Entry *a = first;
    const Entry *b = second;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : (a->job > b->job) - (a->job < b->job);
}

static void take_job(Replay *replay, const double *field)
{
    Job job = {field[1], field[3], field[8], .cores = (long)(field[7] > 0 ? field[7] : field[4]),
               .user = (long)field[11]};
    bool is_part = field[10] >= 2 && field[10] <= 4;
    if (replay->filter ? job.limit <= 0 || field[4] > (double)replay->cores : is_part)
        return;
    job.limit = job.limit > 0 ? job.limit : job.runtime;
    job.runtime = fmin(job.runtime, job.limit);
    if (job.runtime > 0 && job.submit >= 0 && job.cores > 0 && job.cores <= replay->cores)
        replay->jobs[replay->count++] = job;
}

/* False if the log is too large, or not in order of arrival. */
static bool read_log(Replay *replay)
{
    double latest = 0;
    for (char line[4096]; fgets(line, sizeof line, stdin);) {
        double field[SWF_FIELDS];
        char *at = line;
        for (size_t i = 0; i < SWF_FIELDS; i++)
            field[i] = strtod(at, &at);
        if (at == line)
            continue;
        if (replay->count == MOST_JOBS || field[11] >= MOST_USERS || field[1] < latest)
            return false;
        latest = field[1];
        take_job(replay, field);
    }
    return true;
}

static void start(Replay *replay, Job *job)
{
    job->start = replay->now;
    replay->free -= job->cores;
    drop(&replay->queue, job);
    add(&replay->ends, replay->now + job->runtime, job);
    add(&replay->expected, replay->now + job->estimate, job);
}

static void backfill(Replay *replay)
{
    List *candidates = &replay->candidates;
    candidates->count = 0;
    for (size_t i = 1; i < replay->queue.count; i++) {
        Job *job = replay->queue.items[i].job;
        if (job->cores <= replay->free)
            candidates->items[candidates->count++] = (Entry){job->estimate, job};
    }
    if (!candidates->count)
        return;
    if (replay->sjf)
        qsort(candidates->items, candidates->count, sizeof(Entry), by_time_and_arrival);
    long spare = replay->free - replay->queue.items[0].job->cores;
    double reserved = replay->now;
    for (size_t i = 0; i < replay->expected.count; i++) {
        Entry end = replay->expected.items[i];
        if (spare >= 0 && end.time > reserved)
            break;
        spare += end.job->cores;
        reserved = end.time;
    }
    for (size_t i = 0; i < candidates->count; i++) {
        Job *job = candidates->items[i].job;
        bool is_long = replay->now + job->estimate > reserved;
        if (job->cores > replay->free || (is_long && job->cores > spare))
            continue;
        spare -= is_long ? job->cores : 0;
        start(replay, job);
    }
}

static void pass(Replay *replay)
{
    while (replay->queue.count && replay->queue.items[0].job->cores <= replay->free)
        start(replay, replay->queue.items[0].job);
    backfill(replay);
}

static double corrected(const Replay *replay, Job *job)
{
    static const double minutes[] = {1, 5, 15, 30, 60, 120, 300, 600, 1200, 3000, 6000};
    if (replay->increments && job->corrections < sizeof minutes / sizeof *minutes)
        return fmin(job->first_estimate + 60 * minutes[job->corrections++], job->limit);
    return replay->doubling ? fmin(2 * job->estimate, job->limit) : job->limit;
}

/* A job that ends as expected frees its cores before any event. True if one did not end. */
static bool take_expected_ends(Replay *replay)
{
    bool any_outlived = false;
    while (first_time(&replay->expected) == replay->now) {
        Job *job = replay->expected.items[0].job;
        drop(&replay->expected, job);
        if (job->estimate == job->runtime) {
            replay->free += job->cores;
            continue;
        }
        job->estimate = corrected(replay, job);
        add(&replay->expected, job->start + job->estimate, job);
        any_outlived = true;
    }
    return any_outlived;
}

static void take_arrivals(Replay *replay)
{
    while (replay->arrived < replay->count && replay->jobs[replay->arrived].submit == replay->now) {
        Job *job = &replay->jobs[replay->arrived++];
        job->estimate = replay->exact ? job->runtime : job->limit;
        if (replay->history && job->user >= 0 && replay->last[job->user][1] > 0) {
            double mean = (replay->last[job->user][0] + replay->last[job->user][1]) / 2;
            job->estimate = fmin(replay->seconds ? floor(mean) : mean, job->limit);
        }
        job->first_estimate = job->estimate;
        add(&replay->queue, job->submit, job);
        if (replay->events)
            pass(replay);
    }
}

/* Jobs that end together count in order of arrival; as single events, in that of their starts. */
static void take_ends(Replay *replay)
{
    size_t due = 0;
    while (due < replay->ends.count && replay->ends.items[due].time == replay->now)
        due++;
    if (!replay->events)
        qsort(replay->ends.items, due, sizeof(Entry), by_time_and_arrival);
    while (due--) {
        Job *job = replay->ends.items[0].job;
        drop(&replay->ends, job);
        if (job->estimate > job->runtime && drop(&replay->expected, job))
            replay->free += job->cores;
        if (job->user >= 0) {
            replay->last[job->user][1] = replay->last[job->user][0];
            replay->last[job->user][0] = job->runtime;
        }
        if (replay->events)
            pass(replay);
    }
}

static void run(Replay *replay)
{
    while (replay->arrived < replay->count || replay->ends.count) {
        double event =
            fmin(first_time(&replay->ends),
                 replay->arrived < replay->count ? replay->jobs[replay->arrived].submit : INFINITY);
        replay->now = fmin(event, first_time(&replay->expected));
        bool wants_pass = take_expected_ends(replay) && !replay->quiet;
        if (replay->events)
            take_arrivals(replay);
        take_ends(replay);
        take_arrivals(replay);
        if (event == replay->now ? !replay->events : wants_pass)
            pass(replay);
    }
}

static bool take_word(Replay *replay, const char *word)
{
    const struct {
        const char *word;
        bool *is_given;
    } words[] = {{"sjf", &replay->sjf},           {"exact", &replay->exact},
                 {"history", &replay->history},   {"increments", &replay->increments},
                 {"doubling", &replay->doubling}, {"events", &replay->events},
                 {"quiet", &replay->quiet},       {"seconds", &replay->seconds},
                 {"filter", &replay->filter}};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strcmp(word, words[i].word) == 0)
            return *words[i].is_given = true;
    return false;
}

int main(int argc, char **argv)
{
    Replay *replay = calloc(1, sizeof *replay);
    bool is_sound = replay && argc > 1;
    if (is_sound)
        replay->free = replay->cores = strtol(argv[1], NULL, 10);
    for (int i = 2; is_sound && i < argc; i++)
        is_sound = take_word(replay, argv[i]);
    if (!is_sound || !read_log(replay) || !replay->count) {
        fputs("usage: published CORES [WORD]... <log.swf, with jobs in order of arrival\n", stderr);
        free(replay);
        return 2;
    }
    run(replay);
    double sum = 0;
    for (const Job *job = replay->jobs; job < replay->jobs + replay->count; job++)
        sum += fmax(1, (job->start - job->submit + job->runtime) / fmax(job->runtime, 10));
    printf("%zu %.6f\n", replay->count, sum / (double)replay->count);
    free(replay);
    return 0;
}
