/* Cells of a calibration's tables. Each is followed by a comma, which fields_end_row takes back. */
#ifndef FRAGSIM_NPB_RUNNER_RESULTS_CELLS_H
#define FRAGSIM_NPB_RUNNER_RESULTS_CELLS_H

#include <math.h>

#include "base/io/csv.h"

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
