#include "npb_runner/records/npb_output.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"

#define AT(member) offsetof(NpbSummary, member)

static const struct {
    const char *name;
    size_t offset;
    bool is_text;
} entries[] = {
    {"Class", AT(class), true},
    {"Version", AT(version), true},
    {"Verification", AT(verification), true},
    {"Time in seconds", AT(seconds), false},
    {"Total processes", AT(ranks), false},
    {"Compiled procs", AT(active_ranks), false},
    {"Active procs", AT(active_ranks), false},
    {"Active processes", AT(active_ranks), false},
    {"Operations", AT(operations), false},
    {"Bytes moved", AT(bytes), false},
    {"Working set", AT(working_set), false},
};

/* ` MG Benchmark Completed.`; IS leaves out the full stop. */
static const Benchmark *benchmark_completed(Span line)
{
    Span name = span_take_until(&line, ' ');
    line = span_trim(line);
    return span_take(&line, "Benchmark Completed") ? benchmark_named(name) : NULL;
}

/* An entry counts the first time, so that a summary that was cut short takes nothing from the
 * lines of the next run. */
static void read_entry(NpbSummary *summary, Span line)
{
    Span name = span_trim(span_take_until(&line, '='));
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        void *value = (char *)summary + entries[i].offset;
        if (!span_is(name, entries[i].name))
            continue;
        if (entries[i].is_text && !*((Excerpt *)value)->text)
            *(Excerpt *)value = span_excerpt(span_trim(line));
        else if (!entries[i].is_text && isnan(*(double *)value) &&
                 number_parse_real(span_trim(line), value) != NUMBER_OK)
            *(double *)value = NAN;
    }
}

int npb_summaries_find(NpbSummaries *summaries, Span output, Error *error)
{
    for (size_t number = 1; output.size; number++) {
        Span line = span_trim(span_take_until(&output, '\n'));
        const Benchmark *benchmark = benchmark_completed(line);
        if (!benchmark) {
            if (summaries->count)
                read_entry(&summaries->items[summaries->count - 1], line);
            continue;
        }
        if (!ARRAY_RESERVE(summaries->items, summaries->capacity, summaries->count + 1))
            return FAIL_MEMORY(error);
        summaries->items[summaries->count++] =
            (NpbSummary){benchmark, number, .seconds = NAN, NAN, NAN, NAN, NAN, NAN};
    }
    return 0;
}

bool npb_summary_is_built_in(const NpbSummary *summary)
{
    return strstr(summary->version.text, "built-in");
}

static bool is_verified(const NpbSummary *summary)
{
    return span_is(span_of(summary->verification.text), "SUCCESSFUL");
}

static const char *missing_entry(const NpbSummary *summary)
{
    if (!*summary->class.text)
        return "Class";
    if (!(summary->seconds >= 0 && summary->seconds * SECOND <= (double)TIME_LIMIT))
        return "Time in seconds";
    if (!(summary->ranks >= 1 && summary->ranks <= INT32_MAX))
        return "Total processes";
    return *summary->verification.text ? NULL : "Verification";
}

RunStatus npb_summary_judge(const NpbSummary *summary, Error *why)
{
    const char *name = summary->benchmark->name;
    bool idles_ranks = !isnan(summary->active_ranks) && summary->active_ranks != summary->ranks;
    if (missing_entry(summary)) {
        error_write(why,
                    "%s's summary has no readable '%s'; the output may be cut short, or not "
                    "NPB-MPI's",
                    name, missing_entry(summary));
        return RUN_FAILED;
    }
    if (!is_verified(summary) || idles_ranks) {
        error_write(why, "%s", name);
        if (!is_verified(summary))
            error_append(why, " did not verify (%s)%s", summary->verification.text,
                         idles_ranks ? ", and" : "");
        if (idles_ranks)
            error_append(why, " had %.0f active of %.0f ranks", summary->active_ranks,
                         summary->ranks);
        return RUN_UNVERIFIED;
    }
    if (summary->seconds > 0)
        return RUN_OK;
    error_write(why,
                "%s class %s printed a time of 0.00 s, too short to calibrate; use a larger class",
                name, summary->class.text);
    return RUN_TOO_SHORT;
}

bool npb_summary_describe(const NpbSummary *summary, cJSON *run)
{
    return json_put_real(run, "seconds", summary->seconds) &&
           cJSON_AddBoolToObject(run, "verified", is_verified(summary)) &&
           json_put_text(run, "version", summary->version.text) &&
           json_put_real(run, "operations", summary->operations) &&
           json_put_real(run, "bytes", summary->bytes) &&
           json_put_real(run, "working_set", summary->working_set);
}
