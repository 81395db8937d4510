/* What a command's report fills in, and the tables that it reads for that. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_CONTENTS_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_CONTENTS_H

#include "base/folders/folder_lock.h"
#include "base/io/json.h"
#include "plots/reports/common/answer.h"

typedef enum {
    BLOCK_TEXT,  /* a paragraph a line */
    BLOCK_LIST,  /* an item a line */
    BLOCK_TABLE, /* as html_add_table takes it */
    BLOCK_PROSE, /* a table whose cells are words, and so are set to the left */
    BLOCK_LINES, /* to paste */
    BLOCK_FIGURE
} BlockKind;

/* A piece of the sections that follow the first screen. */
typedef struct {
    BlockKind kind;
    Label title; /* of the section that it starts, or empty */
    Text text;
    const Figure *figure;
} ReportBlock;

enum { MOST_REPORT_BLOCKS = 64 };

/* A table that is in no folder. One without a name ends a list. */
typedef struct {
    const char *name;
    Text csv;
} LooseTable;

/* The first screen is the answer's headline and sequel, the main table and the lead figure. Then
 * come the blocks, the rest of the answer, the other figures and, folded, the other tables. */
typedef struct {
    const char *folder;
    const LooseTable *loose; /* in place of a folder */
    FolderLock lock;         /* so that the tables are not replaced while they are read and drawn */
    cJSON *manifest;
    ProfileTraits profile;
    Answer answer;
    Text main_table;         /* for the terminal too, as html_add_table takes it; or empty */
    const Text *brief_table; /* a block's, which the terminal shows in its place; or NULL */
    const Figure *lead;      /* NULL for the gallery's first */
    ReportBlock blocks[MOST_REPORT_BLOCKS];
    size_t block_count;
    size_t brief_blocks;         /* the first so many go to a terminal too, each if it fits */
    size_t blocks_before_advice; /* 0 for all */
    Gallery gallery;
    Text tables; /* HTML */
} Report;

/* Adds a block, and gives its text to fill; one left empty is not shown. A title starts a section,
 * and "" goes on in the last one. */
Text *report_add(Report *report, BlockKind kind, const char *title);
/* The same for a figure of the gallery. NULL adds nothing. */
void report_add_figure(Report *report, const Figure *figure, const char *title);

/* Reads one of the folder's tables and checks its columns of numbers. One that the manifest does
 * not list comes back with no rows. Call table_free whether or not it fails. */
int report_read_table(const Report *report, const char *name, const char *const *numbers,
                      Table *table, Error *error);

#endif
