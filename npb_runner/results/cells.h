/* For writing a calibration's tables. A comma follows each cell; fields_end_row ends the row. */
#ifndef FRAGSIM_NPB_RUNNER_RESULTS_CELLS_H
#define FRAGSIM_NPB_RUNNER_RESULTS_CELLS_H

#include <math.h>

#include "base/folders/folder.h"
#include "base/io/csv.h"

typedef struct {
    const char *name, *header;
} TableHead;

/* Adds each table to the folder, and gives the texts to go on with. */
static inline int open_tables(Folder *folder, const TableHead *heads, size_t count, Text **out,
                              Error *error)
{
    for (size_t i = 0; i < count; i++) {
        Output *output = folder_add(folder, heads[i].name, error);
        if (!output)
            return -1;
        text_add(out[i] = output_text(output), heads[i].header);
    }
    return 0;
}

static inline void add_texts(Text *out, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        csv_add_text(out, texts[i]);
        text_add_char(out, ',');
    }
}

#define ADD_TEXTS(out, ...) \
    add_texts(out, (const char *const[]){__VA_ARGS__}, \
              sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))

static inline void add_number(Text *out, double value)
{
    if (isfinite(value))
        text_add_real(out, value);
    text_add_char(out, ',');
}

#endif
