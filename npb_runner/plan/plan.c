#include "npb_runner/plan/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "npb_runner/request/benchmarks.h"
#include "workloads/workload.h"

void calibration_plan_free(Plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        words_free(&plan->series[i].command);
    free(plan->series);
    free(plan->ranks.items);
    free(plan->extra_nodes.items);
    words_free(&plan->left_out);
    words_free(&plan->partners);
    words_free(&plan->placements);
    if (plan->has_pattern)
        regfree(&plan->time_pattern);
    *plan = (Plan){0};
}

static int add_series(Plan *plan, Series series, Error *error)
{
    if (!ARRAY_RESERVE(plan->series, plan->capacity, plan->count + 1))
        return FAIL_MEMORY(error);
    plan->series[plan->count++] = series;
    return 0;
}

static const char *kernel_name(size_t index)
{
    if (index < BENCHMARK_COUNT)
        return benchmark_at(index)->name;
    return index == BENCHMARK_COUNT ? "all" : NULL;
}

static const char *class_name(size_t index)
{
    static const char *const names[] = {"S", "W", "A", "B", "C", "D", "E", "F", NULL};
    return names[index];
}

enum { ALL_KERNELS = 1 << BENCHMARK_COUNT, DEFAULT_CLASS = 1 << 1 };

/* A bit for each name in the lists, or `preset` if there is none; or -1. */
static int choose(const StringList *lists, NameAt names, int preset, const char *what, Error *error)
{
    int chosen = 0;
    for (size_t i = 0; i < lists->count; i++)
        for (Span rest = span_of(lists->items[i]); rest.size;) {
            int index = name_lookup(names, span_excerpt(span_take_item(&rest)).text, what, error);
            if (index < 0)
                return -1;
            chosen |= 1 << index;
        }
    return chosen ? chosen : preset;
}

/* A kernel that was asked for by name must run. Another is left out, for the error's reason. */
static int refuse_or_leave_out(Plan *plan, bool named, const Error *error)
{
    if (named)
        return -1;
    words_add(&plan->left_out, error->text);
    return 0;
}

static int add_class(Plan *plan, const Benchmark *benchmark, size_t class, int32_t ranks,
                     bool named, Error *error)
{
    bool built_in = !plan->settings->npb;
    const char *source = built_in ? SOURCE_BUILT_IN : SOURCE_NPB;
    if (!built_in || ranks <= benchmark->built_in[class])
        return add_series(
            plan, (Series){benchmark->name, source, {*class_name(class)}, .ranks = ranks}, error);
    error_write(error, "the built-in %s cannot use %d ranks in class %s; the most is %d",
                benchmark->name, ranks, class_name(class), benchmark->built_in[class]);
    return refuse_or_leave_out(plan, named, error);
}

static int add_kernel(Plan *plan, const Benchmark *benchmark, int classes, bool named, Error *error)
{
    if (!plan->settings->npb && !benchmark->built_in)
        return named ? FAIL(error,
                            "%s is not built in, as ep, cg, mg, ft and is are; build the official "
                            "NPB-MPI and give its bin folder with --npb",
                            benchmark->name)
                     : 0;
    for (size_t i = 0; i < plan->ranks.count; i++) {
        int32_t ranks = plan->ranks.items[i];
        if (benchmark_check_ranks(benchmark, ranks, error) < 0) {
            if (refuse_or_leave_out(plan, named, error) < 0)
                return -1;
            continue;
        }
        for (size_t class = 0; class_name(class); class ++)
            if (classes >> class & 1 && add_class(plan, benchmark, class, ranks, named, error) < 0)
                return -1;
    }
    return 0;
}

bool plan_is_default_kernel(const char *name)
{
    return strcmp(name, "ft") != 0 && strcmp(name, "is") != 0;
}

static bool is_default(const CalibrationSettings *settings, const Benchmark *benchmark)
{
    return settings->npb || plan_is_default_kernel(benchmark->name);
}

static int add_kernels(Plan *plan, Error *error)
{
    const CalibrationSettings *settings = plan->settings;
    int kernels = choose(&settings->kernels, kernel_name, 0, "kernel", error);
    int classes =
        kernels < 0 ? -1 : choose(&settings->classes, class_name, DEFAULT_CLASS, "class", error);
    if (classes < 0)
        return -1;
    if (!settings->npb && classes >> BUILT_IN_CLASSES)
        return FAIL(error, "the built-in kernels have classes S to D; E and F need --npb");
    for (size_t i = 0; i < BENCHMARK_COUNT; i++)
        if ((kernels ? kernels & (ALL_KERNELS | 1 << i) : is_default(settings, benchmark_at(i))) &&
            add_kernel(plan, benchmark_at(i), classes, kernels >> i & 1, error) < 0)
            return -1;
    return 0;
}

/* POSIX has no \d, which people write. */
static int compile_pattern(Plan *plan, const char *pattern, Error *error)
{
    Text posix = {0};
    bool in_brackets = false;
    for (const char *at = pattern; *at; at++) {
        size_t size = *at == '\\' && at[1] ? 2 : 1;
        if (size == 2 && at[1] == 'd')
            text_add(&posix, in_brackets ? "0-9" : "[0-9]");
        else
            text_add_span(&posix, (Span){at, size});
        in_brackets = *at == '[' || (in_brackets && *at != ']');
        at += size - 1;
    }
    plan->has_pattern =
        regcomp(&plan->time_pattern, text_string(&posix), REG_EXTENDED | REG_NEWLINE) == 0;
    text_free(&posix);
    if (plan->has_pattern && plan->time_pattern.re_nsub)
        return 0;
    return FAIL(error,
                "--time-pattern is '%s'; expected a regular expression with the seconds in "
                "its first group, such as 'Elapsed: ([0-9.]+)'",
                span_excerpt(span_of(pattern)).text);
}

static int add_command(Plan *plan, const char *app, const char *line, Error *error)
{
    for (size_t i = 0; i < plan->ranks.count; i++)
        if (add_series(plan,
                       (Series){app, SOURCE_COMMAND, .ranks = plan->ranks.items[i], .line = line},
                       error) < 0)
            return -1;
    return 0;
}

static int add_partner(Plan *plan, const char *value, Error *error)
{
    Span line = span_of(value);
    Span name = span_trim(span_take_until(&line, '='));
    if (!name.size || !span_trim(line).size)
        return FAIL(error,
                    "--partner is '%s'; expected NAME=COMMAND, as in 'solver=./solver in.dat'",
                    span_excerpt(span_of(value)).text);
    for (size_t i = 0; i < plan->count; i++)
        if (span_is(name, plan->series[i].app))
            return FAIL(error, "two programs are called '%s'; give --partner another name",
                        span_excerpt(name).text);
    words_format(&plan->partners, "%.*s", (int)name.size, name.at);
    return words_check(&plan->partners, error) < 0
               ? -1
               : add_command(plan, plan->partners.items[plan->partners.count - 1], line.at, error);
}

/* With partners alone, no kernel is implied. */
static int add_programs(Plan *plan, Error *error)
{
    const CalibrationSettings *s = plan->settings;
    bool has_kernels = !s->partners.count || s->kernels.count || s->classes.count || s->npb;
    int status = s->command    ? add_command(plan, s->app, s->command, error)
                 : has_kernels ? add_kernels(plan, error)
                               : 0;
    for (size_t i = 0; status == 0 && i < s->partners.count; i++)
        status = add_partner(plan, s->partners.items[i], error);
    return status;
}

int plan_programs(Plan *plan, const CalibrationSettings *settings, Error *error)
{
    plan->settings = settings;
    plan->threads = (int32_t)MAX(settings->threads_per_rank, 1);
    if (counts_parse_set(&plan->ranks, &settings->ranks, "2", 1, "--ranks", error) < 0 ||
        counts_parse(&plan->extra_nodes, "0", 0, "", error) < 0 ||
        counts_parse_set(&plan->extra_nodes, &settings->extra_nodes, settings->pairs ? "0" : "1", 0,
                         "--extra-nodes", error) < 0 ||
        placements_parse(&plan->placements, &settings->placement, (Ranks){1, plan->threads},
                         error) < 0 ||
        (settings->time_pattern && compile_pattern(plan, settings->time_pattern, error) < 0))
        return -1;
    return add_programs(plan, error);
}

static int32_t base_nodes(const Plan *plan, const Series *series)
{
    return ranks_nodes_needed((Ranks){series->ranks, plan->threads}, plan->cores_per_node);
}

static size_t width_count(const Plan *plan, const Series *series)
{
    int32_t most_extra = series->ranks - base_nodes(plan, series);
    size_t count = plan->extra_nodes.count;
    while (plan->extra_nodes.items[count - 1] > most_extra)
        count--;
    return count;
}

size_t plan_cell_count(const Plan *plan, const Series *series)
{
    return width_count(plan, series) * plan->placements.count;
}

RunKey plan_cell(const Plan *plan, const Series *series, size_t cell)
{
    size_t placements = plan->placements.count;
    return (RunKey){series->app,
                    series->class,
                    series->source,
                    plan->launcher,
                    plan->placements.items[cell % placements],
                    series->ranks,
                    plan->cores_per_node,
                    base_nodes(plan, series) + plan->extra_nodes.items[cell / placements],
                    plan->threads};
}

RunKey plan_halved(const Plan *plan, const Series *series)
{
    RunKey key = plan_cell(plan, series, 0);
    key.nodes = nodes_needed(series->ranks, plan->cores_per_node / 2);
    return key;
}

int32_t plan_copies(const Plan *plan, const Series *series, const Series *partner)
{
    return nodes_needed(plan_halved(plan, partner).nodes, plan_halved(plan, series).nodes);
}

int64_t plan_most_repeats(const Plan *plan)
{
    const CalibrationSettings *settings = plan->settings;
    return settings->precision > 0 ? MAX(settings->repeats, settings->max_repeats)
                                   : settings->repeats;
}

static int check_widths(Plan *plan, const Site *site, Error *error)
{
    bool any_extra = plan->extra_nodes.count == 1;
    for (size_t i = 0; i < plan->ranks.count; i++) {
        Series series = {.ranks = plan->ranks.items[i]};
        size_t widths = width_count(plan, &series);
        any_extra |= widths > 1;
        if (widths < plan->extra_nodes.count)
            words_format(&plan->left_out,
                         "%d extra node%s and more for %d rank%s: a node would have none",
                         plan->extra_nodes.items[widths], plural(plan->extra_nodes.items[widths]),
                         series.ranks, plural(series.ranks));
    }
    if (!any_extra)
        return FAIL(error,
                    "at %d core%s a node, those extra nodes would get no rank; give more "
                    "--ranks or fewer --extra-nodes",
                    plan->cores_per_node, plural(plan->cores_per_node));
    if (plan->widest > site->nodes)
        return FAIL(error, "the widest launch needs %d nodes, but %s has %lld", plan->widest,
                    site->bound, (long long)site->nodes);
    return words_check(&plan->left_out, error);
}

static int fit_pairs(Plan *plan, const Site *site, Error *error)
{
    int64_t widest = 0;
    if (!site->cores_per_node)
        plan->cores_per_node = MAX(plan->cores_per_node, 2);
    if (plan->cores_per_node < 2)
        return FAIL(error, "a node of 1 core has no halves; --pairs needs 2 cores a node or more");
    for (const Series *one = plan->series; one < plan->series + plan->count; one++)
        for (const Series *other = plan->series; other < plan->series + plan->count; other++)
            widest =
                MAX(widest, (int64_t)plan_copies(plan, one, other) * plan_halved(plan, one).nodes);
    if (widest > site->nodes)
        return FAIL(error,
                    "the widest pair needs %lld nodes, at %d rank%s on each half, but %s has %lld",
                    (long long)widest, plan->cores_per_node / 2, plural(plan->cores_per_node / 2),
                    site->bound, (long long)site->nodes);
    plan->widest = (int32_t)widest;
    return words_check(&plan->left_out, error);
}

int plan_fit(Plan *plan, const Site *site, Error *error)
{
    int32_t fullest = 1;
    plan->launcher = site->launcher->name;
    int64_t most_cores = (int64_t)plan->ranks.items[plan->ranks.count - 1] * plan->threads;
    if (most_cores > CORE_LIMIT)
        return FAIL(error, "the ranks' threads take more cores than the limit of 2,147,483,647");
    plan->cores_per_node = (int32_t)(site->cores_per_node ? site->cores_per_node : most_cores);
    if (plan->threads > plan->cores_per_node)
        return FAIL(error,
                    "--threads-per-rank is %d, but a rank's threads must fit on a node's %d core%s",
                    plan->threads, plan->cores_per_node, plural(plan->cores_per_node));
    if (plan->settings->pairs)
        return fit_pairs(plan, site, error);
    for (const Series *series = plan->series; series < plan->series + plan->count; series++) {
        RunKey last = plan_cell(plan, series, plan_cell_count(plan, series) - 1);
        plan->widest = MAX(plan->widest, last.nodes);
        fullest = MAX(fullest, nodes_needed(series->ranks, plan_cell(plan, series, 0).nodes));
    }
    words_free(&plan->placements);
    if (placements_parse(&plan->placements, &plan->settings->placement,
                         (Ranks){fullest, plan->threads}, error) < 0)
        return -1;
    return check_widths(plan, site, error);
}
