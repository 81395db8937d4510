#include "profiles/pair_table.h"

#include <stdlib.h>

#include "profiles/widths.h"

void pair_table_free(PairTable *table)
{
    names_free(&table->programs);
    names_free(&table->apps);
    free(table->cases);
    free(table->pairs);
    text_free(&table->warnings);
    *table = (PairTable){0};
}

int pair_table_check_nodes(const PairTable *table, int64_t cores_per_node, Error *error)
{
    if (!table->cores_per_node && cores_per_node == 1)
        return FAIL_AT(
            error, table->file, 0,
            "a pool file does not say how many cores a node has, and a node of 1 core has "
            "no halves; give --cores-per-node");
    if (!table->cores_per_node || table->cores_per_node == cores_per_node)
        return 0;
    return FAIL_AT(error, table->file, 0,
                   "the pairs were measured at %d cores a node, but this machine has %lld; use "
                   "%d cores per node, or measure the pairs on this machine",
                   table->cores_per_node, (long long)cores_per_node, table->cores_per_node);
}

uint32_t pair_table_find(const PairTable *table, Span program, int32_t ranks)
{
    uint32_t exact = names_find(&table->programs, program);
    uint32_t app = exact == NAME_NONE ? names_find(&table->apps, program) : NAME_NONE;
    uint32_t best = CASE_NONE;
    for (uint32_t i = 0; i < table->case_count; i++) {
        const PairCase *other = &table->cases[i];
        if ((other->program == exact || other->app == app) &&
            (best == CASE_NONE || ranks_are_nearer(other->ranks, table->cases[best].ranks, ranks)))
            best = i;
    }
    return best;
}

void pair_case_add_name(Text *out, const PairTable *table, uint32_t of_case)
{
    const PairCase *named = &table->cases[of_case];
    text_format(out, "%s.%d", table->programs.spellings[named->program], named->ranks);
}
