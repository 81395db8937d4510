/* The rows of a pair table's file, before they are averaged. */
#ifndef FRAGSIM_PROFILES_PAIR_ROWS_H
#define FRAGSIM_PROFILES_PAIR_ROWS_H

#include "base/io/input.h"
#include "base/names.h"

typedef struct {
    const char *app, *class; /* the class may be "" */
    int32_t ranks;
} PairSide;

/* The time of one program beside another. */
typedef struct {
    PairSide own, partner; /* the partner's app is "" for a program that was only timed alone */
    int32_t cores_per_node;
    Time compact, shared;
    bool emulated;
    size_t line; /* 0 in a pool file */
} PairRow;

/* Start from {0}. Equal words, in any letter case, are the same pointer. */
typedef struct {
    PairRow *rows;
    size_t count, capacity;
    Names apps, classes;
} PairRows;

void pair_rows_free(PairRows *rows);
/* Names a side by words that last as long as the rows. */
int pair_rows_name(PairRows *rows, PairSide *side, Span app, Span class, Error *error);
int pair_rows_add(PairRows *rows, const PairRow *row, Error *error);
int pair_rows_read_csv(PairRows *rows, Input *input, Error *error);

/* For whoever writes a table. A pair needs a row for each of its two programs. */
void pair_csv_add_header(Text *out);
void pair_csv_add_row(Text *out, const PairRow *row);

#endif
