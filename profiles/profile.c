#include "profiles/profile.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>
#include <strings.h>

#include "base/io/csv.h"
#include "base/nodes.h"
#include "profiles/builtin.h"
#include "profiles/rows.h"

enum { MOST_WARNINGS = 10 };

const Option profile_options[] = {
    {"profile", OPTION_LIST, offsetof(ProfileSettings, sources), "NAME|FILE",
     .help = "how fast each program runs on extra nodes; may be repeated (default: the "
             "built-in " BUILTIN_PROFILE ")"},
    {"select", OPTION_LIST, offsetof(ProfileSettings, select), "COLUMN=VALUE",
     .help = "keep the profile's rows of one class, placement or launcher; may be repeated"},
    {0},
};

void profile_free(Profile *profile)
{
    names_free(&profile->apps);
    free(profile->curves);
    free(profile->timings);
    free(profile->digests);
    text_free(&profile->warnings);
    *profile = (Profile){0};
}

static int by_curve(const ProfileRow *a, const ProfileRow *b)
{
    if (a->app != b->app)
        return strcasecmp(a->app, b->app);
    if (a->threads != b->threads)
        return COMPARE(a->threads, b->threads);
    return a->ranks != b->ranks ? COMPARE(a->ranks, b->ranks)
                                : COMPARE(a->cores_per_node, b->cores_per_node);
}

/* Down to the times, so that no mean depends on the order of the file's rows. */
static int by_curve_and_width(const void *first, const void *second)
{
    const ProfileRow *a = first;
    const ProfileRow *b = second;
    int order = by_curve(a, b);
    if (order)
        return order;
    if (a->nodes != b->nodes)
        return COMPARE(a->nodes, b->nodes);
    return a->seconds != b->seconds ? COMPARE(a->seconds, b->seconds) : COMPARE(a->line, b->line);
}

static Ranks row_ranks(const ProfileRow *row)
{
    return (Ranks){row->ranks, row->threads};
}

static void describe_curve(const ProfileRow *row, Error *error)
{
    (void)FAIL_AT(error, row->file, row->line, "%s with %s at %d cores a node",
                  span_excerpt(span_of(row->app)).text, ranks_in_words(row_ranks(row)).text,
                  row->cores_per_node);
}

static int check_curve(const ProfileRow *rows, size_t count, Error *error)
{
    for (size_t tag = 0; tag < TAG_COUNT; tag++)
        for (size_t i = 1; i < count; i++)
            if (rows[i].tags[tag] != rows[0].tags[tag]) {
                describe_curve(&rows[i], error);
                error_append(error,
                             " has rows that differ in %s and cannot be averaged; pick "
                             "with --select among",
                             profile_tag_name(tag));
                profile_rows_list_choices(rows, count, tag, error);
                return -1;
            }
    int32_t needed = ranks_nodes_needed(row_ranks(rows), rows[0].cores_per_node);
    if (rows[0].nodes == needed)
        return 0;
    describe_curve(&rows[0], error);
    error_append(error, " has no row at N = %d nodes; add the time without extra nodes", needed);
    return -1;
}

Timing timing_of(int32_t nodes, const double *seconds, size_t stride, size_t runs)
{
    return (Timing){nodes, (int64_t)runs, gsl_stats_mean(seconds, stride, runs),
                    runs > 1 ? gsl_stats_variance(seconds, stride, runs) : 0};
}

/* Averages the leading rows that have one width. */
static Timing average(const ProfileRow *rows, size_t count)
{
    size_t runs = 1;
    while (runs < count && rows[runs].nodes == rows[0].nodes)
        runs++;
    return timing_of(rows->nodes, &rows->seconds, sizeof *rows / sizeof rows->seconds, runs);
}

/* Such a curve shows in no table, and is often a row whose app or ranks was mistyped. */
static void warn_of_lone_width(Profile *profile, const ProfileRow *row)
{
    if (span_count(text_span(&profile->warnings), '\n') < MOST_WARNINGS)
        text_format(&profile->warnings,
                    "%s:%zu: '%s' with %s at %d cores a node has only a row at N = %d, so it "
                    "gives no speed-up; is the row mistyped?\n",
                    row->file, row->line, span_excerpt(span_of(row->app)).text,
                    ranks_in_words(row_ranks(row)).text, row->cores_per_node, row->nodes);
}

static int add_curve(Profile *profile, const ProfileRow *rows, size_t count, Timing *timings,
                     Error *error)
{
    if (check_curve(rows, count, error) < 0)
        return -1;
    Curve *curve = &profile->curves[profile->curve_count++];
    *curve = (Curve){.app = names_add(&profile->apps, span_of(rows->app)),
                     .ranks = rows->ranks,
                     .cores_per_node = rows->cores_per_node,
                     .timings = timings,
                     .threads = rows->threads};
    profile->has_threads |= rows->threads > 1;
    for (size_t i = 0; i < count; i += (size_t)timings[curve->timing_count++].runs)
        timings[curve->timing_count] = average(rows + i, count - i);
    if (curve->timing_count == 1)
        warn_of_lone_width(profile, rows);
    for (size_t i = 0; i < count; i++) {
        profile->only_winners |= rows[i].builtin;
        profile->emulated |= rows[i].emulated;
    }
    return curve->app == NAME_NONE ? FAIL_MEMORY(error) : 0;
}

static int build_curves(Profile *profile, ProfileRow *rows, size_t count, Error *error)
{
    profile->curves = calloc(count + 1, sizeof *profile->curves);
    profile->timings = calloc(count + 1, sizeof *profile->timings);
    if (!profile->curves || !profile->timings)
        return FAIL_MEMORY(error);
    if (count)
        qsort(rows, count, sizeof *rows, by_curve_and_width);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_curve(&rows[first], &rows[end]) == 0)
            end++;
        if (add_curve(profile, rows + first, end - first, profile->timings + first, error) < 0)
            return -1;
    }
    return 0;
}

static int gather_rows(ProfileRows *rows, const ProfileSettings *settings, Digest *digests,
                       Error *error)
{
    for (size_t i = 0; i < settings->sources.count; i++)
        if (profile_rows_read(rows, settings->sources.items[i], &digests[i], error) < 0)
            return -1;
    for (size_t i = 0; i < settings->select.count; i++)
        if (profile_rows_select(rows, settings->select.items[i], error) < 0)
            return -1;
    return 0;
}

int profile_read(Profile *profile, ProfileSettings *settings, Error *error)
{
    ProfileRows rows = {0};
    *profile = (Profile){.digests = calloc(settings->sources.count + 1, sizeof(Digest))};
    if (!profile->digests ||
        (!settings->sources.count && !string_list_add(&settings->sources, BUILTIN_PROFILE)))
        return FAIL_MEMORY(error);
    int status = gather_rows(&rows, settings, profile->digests, error);
    if (status == 0)
        status = build_curves(profile, rows.rows, rows.count, error);
    profile_rows_free(&rows);
    return status;
}

bool profile_has_curve(const Profile *profile, uint32_t app, int32_t threads)
{
    if (!profile->has_threads)
        return threads == 1;
    size_t low = 0;
    for (size_t high = profile->curve_count; low < high;) {
        size_t middle = (low + high) / 2;
        const Curve *curve = &profile->curves[middle];
        if (curve->app == app && curve->threads == threads)
            return true;
        if (curve->app < app || (curve->app == app && curve->threads < threads))
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

void profile_add_csv(Text *out, const Profile *profile)
{
    text_add(out, "app,ranks,cores_per_node,nodes,seconds,emulated");
    text_add(out, profile->has_threads ? ",threads\n" : "\n");
    for (size_t i = 0; i < profile->curve_count; i++) {
        const Curve *curve = &profile->curves[i];
        for (size_t j = 0; j < curve->timing_count; j++) {
            csv_add_text(out, profile->apps.spellings[curve->app]);
            text_format(out, ",%d,%d,%d,%.17g,%d", curve->ranks, curve->cores_per_node,
                        curve->timings[j].nodes, curve->timings[j].seconds, profile->emulated);
            if (profile->has_threads)
                text_format(out, ",%d", curve->threads);
            text_add_char(out, '\n');
        }
    }
}
