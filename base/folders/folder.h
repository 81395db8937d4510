/* A result folder. Its files are written unseen and appear together, so that a failure leaves
 * what was there before. From the first file that it adds or claims until folder_begin or
 * folder_commit, a process has the folder to itself, and others wait. */
#ifndef FRAGSIM_BASE_FOLDERS_FOLDER_H
#define FRAGSIM_BASE_FOLDERS_FOLDER_H

#include "base/folders/manifest.h"
#include "base/io/output.h"
#include "base/options/option.h"

/* What is drawn from a folder's tables, and goes when they are replaced. */
#define REPORT_FILE "report.html"
#define FIGURES_FOLDER "figures"
#define FIGURES_INDEX "index.txt" /* the files there that are ours, one a line */

typedef struct Folder Folder;

/* Takes the manifest, even on failure. Unless forced, it refuses a folder that holds the results
 * of a different study. */
Folder *folder_create(const char *path, cJSON *manifest, bool force, Error *error);
void folder_destroy(Folder *folder);

/* Names files that even a forced folder must not replace or remove. The names must outlive it. */
void folder_protect(Folder *folder, const StringList *inputs);

/* A new file, which the folder owns. Unless forced, it refuses to replace
 * a file that no earlier result wrote. */
Output *folder_add(Folder *folder, const char *name, Error *error);
/* The same with the text of a small file. */
int folder_add_copy(Folder *folder, const char *name, const char *source, Error *error);
int folder_commit(Folder *folder, Error *error);

/* For long work that keeps what it has finished: */

/* Refuses at once what folder_add would refuse at the end. */
int folder_may_write(const Folder *folder, const char *name, Error *error);
/* Refuses a folder in which another process is at such work, even on the same study. */
int folder_lock(Folder *folder, Error *error);
/* Lists a file, or a folder of files, that the caller writes there itself. */
int folder_claim(Folder *folder, const char *name, Error *error);
/* Removes a different study's results and writes the manifest, so that what is claimed and found
 * there later is known to be of this study. Until folder_destroy, no other study is let in. */
int folder_begin(Folder *folder, Error *error);

#endif
