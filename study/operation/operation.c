#include "study/operation/operation.h"

#include <stdio.h>
#include <stdlib.h>

#include "analysis/bins.h"
#include "base/folders/manifest.h"
#include "base/os/path.h"
#include "workloads/peak.h"

/* A machine while it is measured. */
typedef struct {
    const OperationSettings *settings;
    Sources sources;
    Zone *zone;
    NodeGroup group;
    Cluster cluster;
    const Events *events;
    Period period;
} Books;

void operation_free(Operation *operation)
{
    for (size_t i = 0; operation->apps && i <= operation->month_count; i++)
        app_uses_free(&operation->apps[i]);
    free(operation->apps);
    free(operation->months);
    free(operation->bins);
    *operation = (Operation){0};
}

Excerpt operation_month_name(const Operation *operation, size_t month)
{
    Excerpt name;
    long long count = operation->first_month + (long long)month;
    snprintf(name.text, sizeof name.text, "%04lld-%02lld", 1970 + count / 12, count % 12 + 1);
    return name;
}

static LogClock clock_of(const Books *books)
{
    return (LogClock){books->zone, books->sources.workload.epoch};
}

static int read_files(Books *books, OperationNotes *notes, Error *error)
{
    const OperationSettings *settings = books->settings;
    SourceSettings whole_log = settings->sources;
    SiteFiles *files = &books->sources.site;
    const char *names[] = {settings->cluster, settings->events};
    whole_log.read.from = whole_log.read.to = NULL;
    books->sources.workload.keeps_waits = books->sources.workload.keeps_sizes = true;
    books->sources.workload.keeps_extras = settings->by_app;
    books->sources.workload.given_cores_per_node = (int32_t)settings->cores_per_node;
    for (SiteFileKind kind = 0; kind < COUNT_OF(names); kind++)
        if (site_files_add(files, kind, &names[kind], names[kind], error) < 0)
            return -1;
    int status = sources_read(&books->sources, &whole_log, notes->manifest, error);
    options_release(profile_options, &whole_log.profile);
    if (status < 0 || read_settings_zone(&settings->sources.read, &books->zone, error) < 0)
        return -1;
    books->events = site_files_events(files, settings->events);
    return 0;
}

/* Events count nodes, so the header's are better than nodes of one core. */
static int64_t cores_per_node_of(const Workload *log)
{
    if (log->stated_nodes && log->stated_processors % log->stated_nodes == 0 &&
        log->stated_processors)
        return MIN(log->stated_processors / log->stated_nodes, CORES_PER_NODE_LIMIT);
    return MAX(log->cores_per_node, 1);
}

static int find_machine(Books *books, Operation *operation, Error *error)
{
    const OperationSettings *settings = books->settings;
    const Workload *log = &books->sources.workload;
    const Cluster *cluster = site_files_cluster(&books->sources.site, settings->cluster, NULL);
    Machine machine = {.source = SIZE_FROM_CLUSTER};
    if (!cluster &&
        machine_for(&machine, log, settings->nodes,
                    settings->cores_per_node ? settings->cores_per_node : cores_per_node_of(log),
                    error) < 0)
        return -1;
    books->cluster =
        cluster ? *cluster : cluster_uniform(&books->group, machine.nodes, machine.cores_per_node);
    operation->name =
        cluster ? cluster->name : span_excerpt(path_stem(settings->sources.logs.items[0]));
    if (settings->name)
        operation->name = span_excerpt(span_of(settings->name));
    operation->epoch = log->epoch;
    operation->nodes = books->cluster.nodes;
    operation->size_source = machine_source_phrase(machine.source);
    return 0;
}

static int find_period(Books *books, Error *error)
{
    const ReadSettings *read = &books->settings->sources.read;
    const Workload *log = &books->sources.workload;
    Period whole = {log->jobs[0].submit, workload_last_recorded_end(log)};
    Period *period = &books->period;
    if (period_parse(period, read->from, read->to, clock_of(books), error) < 0)
        return -1;
    *period = (Period){read->from ? period->from : whole.from, read->to ? period->to : whole.to};
    if (period->from < whole.to && period->to > whole.from)
        return 0;
    return FAIL_AT(error, input_name(books->settings->sources.logs.items[0]), 0,
                   "--from and --to leave nothing of the log, which runs from %s to %s",
                   log_clock_text(clock_of(books), whole.from).text,
                   log_clock_text(clock_of(books), whole.to).text);
}

static int measure(const Books *books, const Time *edges, size_t count, Indicators *indicators,
                   Error *error)
{
    const Workload *log = &books->sources.workload;
    Ledger ledger;
    if (ledger_open(&ledger, &books->cluster, edges, count, error) < 0)
        return -1;
    for (size_t i = 0; i < log->count; i++) {
        const Job *job = &log->jobs[i];
        const JobExtra *extra = workload_extra(log, i);
        Time start = workload_recorded_start(log, i);
        ledger_add(&ledger, &(Stay){start, start + job->runtime, job->cores,
                                    extra ? &extra->sizes : NULL, job->cores == 1});
    }
    return ledger_close(&ledger, books->events, books->cluster.checkpoint_interval, indicators,
                        error);
}

static int measure_months(const Books *books, Operation *operation, Error *error)
{
    Period period = books->period;
    operation->first_month = MAX(log_clock_month(clock_of(books), period.from), 0);
    size_t count = operation->month_count =
        (size_t)MAX(log_clock_month(clock_of(books), period.to - 1) - operation->first_month, 0) +
        1;
    Time *edges = calloc(count + 1, sizeof *edges);
    operation->months = calloc(count, sizeof(Indicators));
    for (size_t i = 0; edges && i <= count; i++)
        edges[i] = !i           ? period.from
                   : i == count ? period.to
                                : log_clock_month_start(clock_of(books),
                                                        operation->first_month + (int64_t)i);
    int status = edges && operation->months ? measure(books, edges, count, operation->months, error)
                                            : FAIL_MEMORY(error);
    free(edges);
    return status;
}

static int measure_apps(const Books *books, Operation *operation, Error *error)
{
    if (!(operation->apps = calloc(1 + operation->month_count, sizeof(AppUses))))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i <= operation->month_count; i++) {
        const Indicators *period = i ? &operation->months[i - 1] : &operation->whole;
        if (app_uses_find(&operation->apps[i], &books->sources.workload, period->from, period->to,
                          error) < 0)
            return -1;
    }
    return 0;
}

static int measure_bins(const Books *books, Operation *operation, Error *error)
{
    Time edges[OPERATION_BINS + 1];
    Time span = books->period.to - books->period.from;
    Bins bins = {books->period.from, span, (size_t)MIN(span, OPERATION_BINS)};
    if (!(operation->bins = calloc(operation->bin_count = bins.count, sizeof(Indicators))))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i <= bins.count; i++)
        edges[i] = bins_edge(bins, i);
    return measure(books, edges, bins.count, operation->bins, error);
}

static int warn_of_overuse(const Books *books, const char *name, Text *warnings, Error *error)
{
    Overuse overuse;
    if (workload_find_overuse(&books->sources.workload, books->cluster.cores, books->period.from,
                              books->period.to, &overuse, error) < 0)
        return -1;
    if (!overuse.total)
        return 0;
    text_format(warnings, "%s: the log shows more cores in use than the machine's %lld for ", name,
                (long long)books->cluster.cores);
    text_add_duration(warnings, (double)overuse.total / SECOND);
    text_format(warnings, " in all: first at %s, and most, %lld, at %s\n",
                log_clock_text(clock_of(books), overuse.first).text, (long long)overuse.peak,
                log_clock_text(clock_of(books), overuse.peak_at).text);
    return 0;
}

static void warn_of_uncovered(const Books *books, const char *name, Text *warnings)
{
    const Workload *log = &books->sources.workload;
    Period period = books->period;
    Period whole = {log->jobs[0].submit, workload_last_recorded_end(log)};
    Time uncovered = MAX(whole.from - period.from, 0) + MAX(period.to - whole.to, 0);
    if (uncovered > (period.to - period.from) / 100)
        text_format(warnings,
                    "%s: the log runs only from %s to %s; the rest of the period counts as idle\n",
                    name, log_clock_text(clock_of(books), whole.from).text,
                    log_clock_text(clock_of(books), whole.to).text);
}

static int add_warnings(const Books *books, const Operation *operation, Text *warnings,
                        Error *error)
{
    const Workload *log = &books->sources.workload;
    const char *name = operation->name.text;
    int64_t unknown = 0;
    for (size_t job = 0; job < log->count; job++)
        unknown += workload_detail(log, job).wait == TIME_NONE;
    text_add_span(warnings, text_span(&log->warnings));
    if (log->left_out.bad_lines)
        text_format(warnings, "%s: skipped %lld line%s that could not be read\n", name,
                    (long long)log->left_out.bad_lines, plural(log->left_out.bad_lines));
    if (unknown)
        text_format(warnings,
                    "%s: %lld of %zu jobs have no recorded wait, and count as starting when they "
                    "were submitted\n",
                    name, (long long)unknown, log->count);
    if (books->settings->by_month && !log_clock_tells_dates(clock_of(books), books->period.from))
        text_format(warnings,
                    "%s: the log gives no dates, so its months are counted from January 1970\n",
                    name);
    if (books->events)
        events_warn_if_apart(warnings, books->events, books->settings->events, books->period,
                             log->epoch);
    if (operation->whole.idle < -1e-9 && operation->whole.load <= 1)
        text_format(warnings,
                    "%s: idle is negative, so jobs ran on nodes that the events count as down\n",
                    name);
    warn_of_uncovered(books, name, warnings);
    return warn_of_overuse(books, name, warnings, error);
}

static int note_inputs(const Books *books, OperationNotes *notes, Error *error)
{
    const ReadFiles *files = &books->sources.files;
    bool whole = site_files_describe(&books->sources.site, notes->manifest);
    for (size_t i = 0; whole && i < files->paths.count; i++) {
        words_add(&notes->paths, files->paths.items[i]);
        whole = manifest_add_input(notes->manifest, "workload", files->paths.items[i],
                                   files->digests[i]);
    }
    for (const Words *paths = books->sources.site.paths;
         paths < books->sources.site.paths + SITE_FILE_KINDS; paths++)
        if (paths->count)
            words_add_all(&notes->paths, words_list(paths));
    return whole ? words_check(&notes->paths, error) : FAIL_MEMORY(error);
}

int operation_measure(Operation *operation, const OperationSettings *settings,
                      OperationNotes *notes, Error *error)
{
    Books books = {.settings = settings};
    bool done = read_files(&books, notes, error) == 0 &&
                find_machine(&books, operation, error) == 0 && find_period(&books, error) == 0 &&
                measure(&books, (Time[]){books.period.from, books.period.to}, 1, &operation->whole,
                        error) == 0 &&
                (!settings->by_month || measure_months(&books, operation, error) == 0) &&
                (!settings->by_app || measure_apps(&books, operation, error) == 0) &&
                (!notes->manifest || (measure_bins(&books, operation, error) == 0 &&
                                      note_inputs(&books, notes, error) == 0)) &&
                add_warnings(&books, operation, &notes->warnings, error) == 0;
    zone_destroy(books.zone);
    sources_free(&books.sources);
    return done ? 0 : -1;
}
