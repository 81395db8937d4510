#include "profiles/pair_output.h"

#include <math.h>
#include <string.h>

#include "base/align.h"
#include "profiles/pair_rows.h"

typedef struct {
    int64_t measured, transferred, slower;
    double least, most;
    uint32_t worst, best; /* partners */
} Tally;

static PairSide side_of(const PairTable *table, uint32_t of_case)
{
    const PairCase *named = &table->cases[of_case];
    const char *app = table->apps.spellings[named->app];
    const char *rest = table->programs.spellings[named->program] + strlen(app);
    return (PairSide){app, *rest ? rest + 1 : rest, named->ranks};
}

static void tally_case(Tally *tally, const PairTable *table, uint32_t own)
{
    for (uint32_t partner = 0; partner < table->case_count; partner++) {
        PairSpeed pair = pair_of(table, own, partner);
        tally->transferred += pair.transferred;
        if (pair.speed == 0 || pair.transferred)
            continue;
        tally->slower += pair.speed < 1;
        if (!tally->measured++ || pair.speed < tally->least) {
            tally->least = pair.speed;
            tally->worst = partner;
        }
        if (pair.speed > tally->most) {
            tally->most = pair.speed;
            tally->best = partner;
        }
    }
}

static void add_headline(Text *out, const PairTable *table)
{
    Tally all = {0};
    int64_t cases = (int64_t)table->case_count;
    for (uint32_t own = 0; own < table->case_count; own++)
        tally_case(&all, table, own);
    text_format(out, "%lld measured pair%s of %lld case%s", (long long)all.measured,
                plural(all.measured), (long long)cases, plural(cases));
    if (table->cores_per_node)
        text_format(out, " at %d cores a node", table->cores_per_node);
    if (all.measured)
        text_format(out, ": speeds from %.2f to %.2f, and %lld below 1", all.least, all.most,
                    (long long)all.slower);
    text_format(out, ".\nTransferred from other rank counts: %lld. Never sharing: %lld.\n\n",
                (long long)all.transferred,
                (long long)(cases * cases - all.measured - all.transferred));
}

static void add_name(Text *out, const PairTable *table, uint32_t of_case)
{
    Text name = {0};
    pair_case_add_name(&name, table, of_case);
    text_add_printable(out, text_span(&name));
    out->failed |= name.failed;
    text_free(&name);
}

static void add_case_row(Text *rows, const PairTable *table, uint32_t own)
{
    Tally tally = {0};
    tally_case(&tally, table, own);
    add_name(rows, table, own);
    text_add_char(rows, '\t');
    text_add_duration(rows, (double)table->cases[own].compact / SECOND);
    text_format(rows, "\t%lld\t%lld\t", (long long)tally.measured, (long long)tally.slower);
    if (!tally.measured) {
        text_add(rows, "-\t-\t-\t-\n");
        return;
    }
    text_format(rows, "%.2f\t", tally.least);
    add_name(rows, table, tally.worst);
    text_format(rows, "\t%.2f\t", tally.most);
    add_name(rows, table, tally.best);
    text_add_char(rows, '\n');
}

void pair_table_add_summary(Text *out, const PairTable *table)
{
    Text rows = {0};
    add_headline(out, table);
    text_add(&rows, "case\tcompact\tpartners\tbelow 1\tworst\tbeside\tbest\tbeside\n");
    for (uint32_t own = 0; own < table->case_count; own++)
        add_case_row(&rows, table, own);
    align_columns(out, &rows);
    text_free(&rows);
    text_add(out, "\nA speed is the time alone on full nodes over the time on half nodes beside "
                  "the partner.\n");
}

static cJSON *pair_json(const PairTable *table, uint32_t own, uint32_t partner)
{
    PairSide first = side_of(table, own);
    PairSide second = side_of(table, partner);
    PairSpeed pair = pair_of(table, own, partner);
    cJSON *row = cJSON_CreateObject();
    return json_if_whole(
        row,
        json_put_text(row, "app", first.app) && json_put_text(row, "class", first.class) &&
            json_put_real(row, "ranks", first.ranks) && json_put_text(row, "partner", second.app) &&
            json_put_text(row, "partner_class", second.class) &&
            json_put_real(row, "partner_ranks", second.ranks) &&
            json_put_real(row, "seconds_compact", (double)table->cases[own].compact / SECOND) &&
            json_put_real(row, "speed", pair.speed) &&
            cJSON_AddBoolToObject(row, "transferred", pair.transferred));
}

cJSON *pair_table_json(const PairTable *table)
{
    cJSON *rows = cJSON_CreateArray();
    bool whole = true;
    for (uint32_t own = 0; own < table->case_count; own++)
        for (uint32_t partner = 0; whole && partner < table->case_count; partner++)
            whole = pair_speed(table, own, partner) == 0 ||
                    json_put(rows, NULL, pair_json(table, own, partner));
    return json_if_whole(rows, whole);
}

void pair_table_add_csv(Text *out, const PairTable *table, int32_t cores_per_node)
{
    pair_csv_add_header(out);
    for (uint32_t own = 0; own < table->case_count; own++) {
        PairRow row = {side_of(table, own),
                       {"", "", 0},
                       table->cores_per_node ? table->cores_per_node : cores_per_node,
                       table->cases[own].compact,
                       .emulated = table->emulated};
        if (table->cases[own].best_speed == 0)
            pair_csv_add_row(out, &row);
        for (uint32_t partner = 0; partner < table->case_count; partner++) {
            PairSpeed pair = pair_of(table, own, partner);
            if (pair.speed == 0 || pair.transferred)
                continue;
            row.partner = side_of(table, partner);
            row.shared = MAX(llround((double)row.compact / pair.speed), 1);
            pair_csv_add_row(out, &row);
        }
    }
}
