/* A pair table: how fast programs run on half of each node, with a partner on the other half. */
#ifndef FRAGSIM_PROFILES_PAIR_TABLE_H
#define FRAGSIM_PROFILES_PAIR_TABLE_H

#include "base/io/input.h"
#include "base/names.h"

#define CASE_NONE UINT32_MAX

enum {
    PAIR_CASE_LIMIT = 512,
    PAIR_SPEED_LIMIT = 100 /* and no speed is below its inverse */
};

/* One program with one rank count. */
typedef struct {
    uint32_t program; /* in `programs` */
    uint32_t app;     /* in `apps` */
    int32_t ranks;
    Time compact;      /* alone on the fewest whole nodes */
    double best_speed; /* in its best measured pair; 0 if it has no partner */
} PairCase;

/* A case beside a partner. If it may share with the partner, so may the partner with it. */
typedef struct {
    double speed;     /* compact time over shared time; 0 if the two never share */
    bool transferred; /* from the same two programs at other rank counts */
} PairSpeed;

typedef struct {
    Names programs;  /* `app.class`, or `app` where there is no class; in alphabetical order */
    Names apps;      /* the same without the class */
    PairCase *cases; /* by program and ranks */
    size_t case_count;
    PairSpeed *pairs;       /* a row for each case, a column for each partner */
    int32_t cores_per_node; /* 0 for a pool file, which does not say */
    bool emulated;          /* it holds rows timed on the pretend nodes of one machine */
    const char *file;       /* for messages */
    Digest digest;
    Text warnings; /* for the user, one a line */
} PairTable;

void pair_table_free(PairTable *table);
/* Fails if the table was measured on nodes of another size, or if neither side knows the size. */
int pair_table_check_nodes(const PairTable *table, int64_t cores_per_node, Error *error);

static inline PairSpeed pair_of(const PairTable *table, uint32_t of_case, uint32_t partner)
{
    return table->pairs[of_case * table->case_count + partner];
}

static inline double pair_speed(const PairTable *table, uint32_t of_case, uint32_t partner)
{
    return pair_of(table, of_case, partner).speed;
}

/* The case with the nearest rank count of a program, named as `app.class` or as `app`, which stands
 * for all its classes. CASE_NONE if the table lacks the program. */
uint32_t pair_table_find(const PairTable *table, Span program, int32_t ranks);
/* Such as bt.D.64. */
void pair_case_add_name(Text *out, const PairTable *table, uint32_t of_case);

#endif
