/* The columns of a dump of Slurm's sacct. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_SACCT_COLUMNS_H
#define FRAGSIM_WORKLOADS_FORMATS_SACCT_COLUMNS_H

#include "base/error.h"
#include "base/span.h"

typedef enum {
    SACCT_ID,
    SACCT_RAW_ID,
    SACCT_SUBMIT,
    SACCT_START,
    SACCT_END,
    SACCT_ELAPSED,
    SACCT_RAW_ELAPSED,
    SACCT_SUSPENDED,
    SACCT_LIMIT,
    SACCT_RAW_LIMIT,
    SACCT_CPUS,
    SACCT_TRES,
    SACCT_ASKED_CPUS,
    SACCT_ASKED_TRES,
    SACCT_NODES,
    SACCT_ASKED_NODES,
    SACCT_TASKS,
    SACCT_ASKED_MEMORY,
    SACCT_GRES,
    SACCT_ASKED_GRES,
    SACCT_LICENCES,
    SACCT_USER,
    SACCT_UID,
    SACCT_ACCOUNT,
    SACCT_PARTITION,
    SACCT_NAME,
    SACCT_QOS,
    SACCT_ELIGIBLE,
    SACCT_NODE_LIST,
    SACCT_SUBMIT_LINE,
    SACCT_STATE,
    SACCT_ADMIN_COMMENT,
    SACCT_UNUSED
} SacctField;

/* What a cell looks like. sacct quotes nothing, so only this shows where free text with a
 * delimiter in it ends. */
typedef enum {
    CELL_WORD,
    CELL_FREE,
    CELL_LIST, /* a word that may hold commas */
    CELL_ID,
    CELL_INSTANT,
    CELL_DURATION,
    CELL_NUMBER,
    CELL_STATE,
    CELL_NONE /* after the last delimiter of sacct -p */
} CellKind;

enum { MOST_SACCT_COLUMNS = 255, NO_SACCT_COLUMN = MOST_SACCT_COLUMNS };

typedef struct {
    size_t count;
    uint8_t at[SACCT_UNUSED + 1]; /* each field's column, or NO_SACCT_COLUMN */
    uint8_t kinds[MOST_SACCT_COLUMNS];
    Excerpt near_miss; /* a heading that seems to be a misspelt one, or "" */
    size_t missed;     /* which one */
} SacctColumns;

#define SACCT_COMMAND \
    "sacct --allusers --allocations --duplicates --parsable2 --starttime 2024-01-01 --endtime " \
    "now " \
    "--format=JobID,JobIDRaw,User,Account,Partition,QOS,Submit,Eligible,Start,End,Elapsed," \
    "Timelimit,AdminComment,NNodes,NCPUS,AllocTRES,NodeList,State,JobName,SubmitLine"

void sacct_columns_init(SacctColumns *columns);
/* Names match in any letter case, with or without blanks, hyphens and underscores. One that
 * `may_be_cut` matches the longest that starts so. Gives 1 for a name that we know, 0 for another,
 * or -1. */
int sacct_columns_add(SacctColumns *columns, Span heading, bool may_be_cut, Error *error);
/* Refuses a dump from which no job can be made, with the command that would do. */
int sacct_columns_check(const SacctColumns *columns, Error *error);

static inline bool sacct_has(const SacctColumns *columns, SacctField field)
{
    return columns->at[field] != NO_SACCT_COLUMN;
}

bool sacct_has_cores(const SacctColumns *columns);

bool cell_is_of_kind(Span cell, CellKind kind);

#endif
