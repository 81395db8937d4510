#include "analysis/inspection.h"

#include <math.h>
#include <stdlib.h>

#include "base/io/csv.h"
#include "resources/machine.h"

enum { MOST_LEADERS = 10, MOST_BINS = 100 };

#define FACT(member, kind, label) FIELD(Inspection, member, kind, label)
#define LEFT_OUT(key, member, label) \
    { \
        key, label, FIELD_COUNT, offsetof(Inspection, left_out.member) \
    }

const Field inspection_fields[] = {
    FACT(format, FIELD_TEXT, "format"),
    FACT(files, FIELD_COUNT, "files"),
    FACT(jobs, FIELD_COUNT, "usable jobs"),
    FACT(rejected, FIELD_COUNT, "  wider than the machine"),
    FACT(overruns, FIELD_COUNT, "  outrun their estimate"),
    FACT(estimated_jobs, FIELD_COUNT, "  estimate other than run time"),
    FACT(gpu_jobs, FIELD_COUNT, "  with GPUs"),
    FACT(skipped, FIELD_COUNT, "skipped"),
    LEFT_OUT("skipped_no_runtime", no_runtime, "  no run time"),
    LEFT_OUT("skipped_no_cores", no_cores, "  no cores"),
    LEFT_OUT("skipped_negative_submit", negative_submit, "  negative or unknown submit time"),
    LEFT_OUT("skipped_bad_lines", bad_lines, "  unreadable line"),
    LEFT_OUT("steps", steps, "  steps, not counted"),
    LEFT_OUT("partial_runs", partial_runs, "  partial runs, not counted"),
    LEFT_OUT("filtered", filtered, "  left out by filters, not counted"),
    LEFT_OUT("duplicates", duplicates, "  duplicates, not counted"),
    FACT(users, FIELD_COUNT, "users"),
    FACT(first_submit, FIELD_TIME, "first submit"),
    FACT(last_submit, FIELD_TIME, "last submit"),
    FACT(mean_runtime, FIELD_TIME, "mean run time"),
    FACT(max_runtime, FIELD_TIME, "longest run time"),
    FACT(mean_recorded_wait, FIELD_TIME, "mean recorded wait"),
    FACT(max_cores, FIELD_COUNT, "most cores in a job"),
    FACT(core_seconds, FIELD_REAL, "core-seconds"),
    FACT(cores_per_node, FIELD_REAL, "cores a node, inferred"),
    FACT(processors, FIELD_COUNT, "processors"),
    FACT(processors_source, FIELD_TEXT, "  from"),
    FACT(offered_load, FIELD_REAL, "offered load"),
    {0},
};

static Wide core_time(const Job *job)
{
    return (Wide)job->runtime * job->cores;
}

static void add_up(Inspection *facts, const Workload *workload)
{
    Wide used = 0;
    Wide runtime = 0;
    Wide wait = 0;
    size_t waits = 0;
    for (size_t i = 0; i < workload->count; i++) {
        const Job *job = &workload->jobs[i];
        const JobExtra *extra = workload_extra(workload, i);
        Time waited = workload_detail(workload, i).wait;
        used += core_time(job);
        runtime += job->runtime;
        wait += MAX(waited, 0);
        waits += waited != TIME_NONE;
        facts->rejected += job->cores > facts->processors;
        facts->overruns += job->runtime > job->estimate;
        facts->estimated_jobs += job->runtime != job->estimate;
        facts->gpu_jobs += extra && extra->sizes.gpus > 0;
        facts->max_cores = MAX(facts->max_cores, job->cores);
        facts->max_runtime = MAX(facts->max_runtime, job->runtime);
    }
    facts->core_seconds = (double)used / SECOND;
    facts->mean_runtime = time_mean(runtime, workload->count);
    facts->mean_recorded_wait = waits ? time_mean(wait, waits) : TIME_NONE;
}

static int64_t count_users(const Workload *workload)
{
    bool *seen = calloc(workload->users.count + 1, sizeof *seen);
    int64_t count = 0;
    for (size_t i = 0; seen && i < workload->count; i++) {
        uint32_t user = workload_detail(workload, i).user;
        count += user != NAME_NONE && !seen[user];
        seen[MIN(user, workload->users.count)] = true;
    }
    free(seen);
    return seen ? count : -1;
}

int inspect_workload(Inspection *inspection, const Workload *workload, int64_t processors,
                     Error *error)
{
    const LeftOut *out = &workload->left_out;
    SizeSource source = SIZE_FROM_OPTION;
    if (!processors && (processors = machine_processors(workload, &source, error)) < 0)
        return -1;
    *inspection = (Inspection){
        workload->format,
        machine_source_name(source),
        .jobs = (int64_t)workload->count,
        .skipped = out->no_runtime + out->no_cores + out->negative_submit + out->bad_lines,
        .left_out = *out,
        .cores_per_node = workload->cores_per_node ? (double)workload->cores_per_node : NAN,
        .processors = processors,
        .users = count_users(workload),
        .first_submit = workload->jobs[0].submit,
        .last_submit = workload->jobs[workload->count - 1].submit};
    add_up(inspection, workload);
    double span = (double)(inspection->last_submit - inspection->first_submit) / SECOND;
    inspection->offered_load =
        span > 0 ? inspection->core_seconds / span / (double)processors : NAN;
    return inspection->users < 0 ? FAIL_MEMORY(error) : 0;
}

typedef struct {
    Wide core_time;
    int64_t jobs;
    uint32_t name;
} Tally;

static void count_job(Tally *tally, const Job *job)
{
    tally->jobs++;
    tally->core_time += core_time(job);
}

static void add_tally(Text *out, const Tally *tally)
{
    text_format(out, ",%lld,", (long long)tally->jobs);
    text_add_real(out, (double)tally->core_time / SECOND);
    text_add_char(out, '\n');
}

static int by_core_time(const void *first, const void *second)
{
    const Tally *a = first;
    const Tally *b = second;
    return a->core_time != b->core_time ? COMPARE(b->core_time, a->core_time)
                                        : COMPARE(a->name, b->name);
}

int inspection_add_leaders(Text *out, const Workload *workload, Error *error)
{
    static const char *const tags[] = {[TAG_USER] = "user",
                                       [TAG_ACCOUNT] = "account",
                                       [TAG_PARTITION] = "partition",
                                       [TAG_NAME] = "name",
                                       [TAG_EXECUTABLE] = "executable"};
    size_t count = workload->tags.count;
    Tally *tallies = malloc((count + 1) * sizeof *tallies);
    text_add(out, "tag,name,jobs,core_seconds\n");
    for (size_t tag = 0; tallies && tag < COUNT_OF(tags); tag++) {
        for (uint32_t i = 0; i <= count; i++)
            tallies[i] = (Tally){.name = i};
        for (size_t i = 0; i < workload->count; i++)
            count_job(&tallies[workload_extra(workload, i)
                                   ? MIN(workload_extra(workload, i)->tags[tag], count)
                                   : count],
                      &workload->jobs[i]);
        qsort(tallies, count, sizeof *tallies, by_core_time);
        for (size_t i = 0; i < MIN(count, MOST_LEADERS) && tallies[i].jobs; i++) {
            text_format(out, "%s,", tags[tag]);
            csv_add_text(out,
                         span_excerpt(span_of(workload->tags.spellings[tallies[i].name])).text);
            add_tally(out, &tallies[i]);
        }
    }
    int status = tallies ? 0 : FAIL_MEMORY(error);
    free(tallies);
    return status;
}

/* Bins of equal width from `from`, on a scale that may be logarithmic. */
typedef struct {
    const char *name;
    double (*value)(const Job *job); /* NAN leaves a job out */
    double from, step;
    bool doubles; /* the edges are powers of two, and a bin holds its upper one */
} Scale;

static double cores_of(const Job *job)
{
    return job->cores;
}

static double runtime_of(const Job *job)
{
    return fmax((double)job->runtime / SECOND, 1);
}

static double accuracy_of(const Job *job)
{
    return job->runtime == job->estimate ? NAN
                                         : fmin((double)job->runtime / (double)job->estimate, 1);
}

static double submit_of(const Job *job)
{
    return (double)job->submit / SECOND;
}

static double hour_of(const Job *job)
{
    return fmod(submit_of(job) / 3600, 24);
}

static double edge_of(const Scale *scale, size_t bin)
{
    return scale->doubles ? ldexp(0.5, (int)bin) : scale->from + scale->step * (double)bin;
}

static void add_histogram(Text *out, const Workload *workload, Scale scale)
{
    Tally bins[MOST_BINS] = {{0}};
    size_t count = 0;
    for (const Job *job = workload->jobs; job < workload->jobs + workload->count; job++) {
        double value = scale.value(job);
        if (isnan(value))
            continue;
        size_t bin = (size_t)fmin(scale.doubles ? ceil(log2(value))
                                                : (value - scale.from) / scale.step + 1e-9,
                                  MOST_BINS - 1);
        count_job(&bins[bin], job);
        count = MAX(count, bin + 1);
    }
    for (size_t bin = 0; bin < count; bin++) {
        text_format(out, "%s,%.15g,%.15g", scale.name, edge_of(&scale, bin),
                    edge_of(&scale, bin + 1));
        add_tally(out, &bins[bin]);
    }
}

void inspection_add_histograms(Text *out, const Workload *workload)
{
    double first = submit_of(workload->jobs);
    double span = submit_of(&workload->jobs[workload->count - 1]) - first;
    text_add(out, "histogram,from,to,jobs,core_seconds\n");
    add_histogram(out, workload, (Scale){"sizes", cores_of, .doubles = true});
    add_histogram(out, workload, (Scale){"runtimes", runtime_of, .doubles = true});
    add_histogram(out, workload, (Scale){"estimates", accuracy_of, .step = 0.05});
    add_histogram(out, workload,
                  (Scale){"arrivals", submit_of, first, .step = fmax(span / MOST_BINS, 1e-6)});
    add_histogram(out, workload, (Scale){"hours", hour_of, .step = 1});
}
