#include "profiles/pairs.h"

#include "profiles/pair_cases.h"
#include "profiles/pair_pool.h"
#include "profiles/pair_transfer.h"

const Option pair_options[] = {
    {"pairs", OPTION_TEXT, offsetof(PairSettings, file), "FILE",
     .help = "how fast programs run beside each other on a node, as CSV or as a pool file of the "
             "simulator ELiSE"},
    {0},
};

static int read_rows(PairRows *rows, Input *input, Error *error)
{
    input->takes_json = true;
    if (input_fill(input, error) < 0)
        return -1;
    return input->is_json ? pair_rows_read_pool(rows, input, error)
                          : pair_rows_read_csv(rows, input, error);
}

int pair_table_parse(PairTable *table, Input *input, Error *error)
{
    PairRows rows = {0};
    *table = (PairTable){.file = input->name};
    input->digest = &table->digest;
    bool done = read_rows(&rows, input, error) == 0 && pair_cases_gather(table, &rows, error) == 0;
    if (done)
        pair_table_transfer(table);
    pair_rows_free(&rows);
    return done ? 0 : -1;
}

int pair_table_read(PairTable *table, const char *path, Error *error)
{
    Input input;
    *table = (PairTable){0};
    if (input_open(&input, path, error) < 0)
        return -1;
    int status = pair_table_parse(table, &input, error);
    input_close(&input);
    return status;
}
