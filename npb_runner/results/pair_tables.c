#include "npb_runner/results/pair_tables.h"

#include "npb_runner/results/cells.h"

#define PAIR_COLUMNS "app,class,ranks,partner,partner_class,partner_ranks"

/* A compact run's partner is empty. */
static void add_pair(Text *out, const cJSON *run)
{
    RunKey key = run_key(run);
    RunKey partner = run_partner(run);
    ADD_TEXTS(out, key.app, key.class);
    add_number(out, key.ranks);
    ADD_TEXTS(out, partner.app, partner.class);
    add_number(out, partner.ranks ? (double)partner.ranks : NAN);
}

static void add_pair_row(Text *out, const PairResult *pair)
{
    add_pair(out, pair->runs[0]);
    add_number(out, pair->key.cores_per_node);
    add_number(out, pair->seconds_compact);
    add_number(out, pair->seconds_shared);
    text_add(out, pair->emulated ? "1\n" : "0\n");
}

static void add_counter_rows(Text *out, const cJSON *const *runs, size_t count)
{
    Result result = {.runs = runs, .timing.runs = (int64_t)count};
    JSON_EACH (counter, cJSON_GetObjectItem(runs[0], "counters")) {
        double mean = result_counter(&result, counter->string);
        add_pair(out, runs[0]);
        ADD_TEXTS(out, counter->string, json_text(counter, "label"));
        add_number(out, mean);
        ADD_TEXTS(out, isnan(mean) ? json_text(counter, "absent") : "");
        fields_end_row(out);
    }
}

static void add_failure_rows(Text *out, const cJSON *runs)
{
    JSON_EACH (run, runs) {
        if (!run_has_failed(run))
            continue;
        add_pair(out, run);
        add_number(out, json_number(run, "nodes"));
        ADD_TEXTS(out, json_text(run, "kind"), json_text(run, "status"), json_text(run, "reason"),
                  json_text(run, "log"));
        fields_end_row(out);
    }
}

enum { PAIRS, SUMMARY, COUNTERS, FAILURES, TABLE_COUNT };

static const TableHead tables[TABLE_COUNT] = {
    {"pairs.csv", PAIR_COLUMNS ",cores_per_node,seconds_compact,seconds_shared,emulated\n"},
    {"summary.csv", ""},
    {"counters.csv", PAIR_COLUMNS ",metric,label,mean,absent\n"},
    {"failures.csv", PAIR_COLUMNS ",nodes,kind,status,reason,log\n"},
};

int pair_tables_write(Folder *folder, const PairResults *pairs, const Results *compact,
                      const cJSON *runs, Error *error)
{
    Text *out[TABLE_COUNT];
    if (open_tables(folder, tables, TABLE_COUNT, out, error) < 0)
        return -1;
    fields_add_keys(out[SUMMARY], pair_result_fields, "");
    fields_end_row(out[SUMMARY]);
    for (const Result *alone = compact->items; alone < compact->items + compact->count; alone++)
        add_counter_rows(out[COUNTERS], alone->runs, (size_t)alone->timing.runs);
    for (const PairResult *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        add_pair_row(out[PAIRS], pair);
        fields_add_cells(out[SUMMARY], pair_result_fields, pair);
        fields_end_row(out[SUMMARY]);
        add_counter_rows(out[COUNTERS], pair->runs, pair->run_count);
    }
    add_failure_rows(out[FAILURES], runs);
    return 0;
}
