/* What a command's report fills in, and the tables that it reads for that. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_CONTENTS_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_CONTENTS_H

#include "base/folders/folder_lock.h"
#include "base/io/json.h"
#include "plots/reports/common/answer.h"

typedef struct {
    const char *folder;
    FolderLock lock; /* so that the tables are not replaced while they are read and drawn */
    cJSON *manifest;
    ProfileTraits profile;
    Answer answer;
    Gallery gallery;
    Text main_table; /* for the terminal too, as html_add_table takes it; or empty */
    Text tables;     /* HTML that follows the figures */
} Report;

/* Reads one of the folder's tables and checks its columns of numbers. One that the manifest does
 * not list comes back with no rows. Call table_free whether or not it fails. */
int report_read_table(const Report *report, const char *name, const char *const *numbers,
                      Table *table, Error *error);

#endif
