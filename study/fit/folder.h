/* A fit's result folder: the model, and the tables of its report. */
#ifndef FRAGSIM_STUDY_FIT_FOLDER_H
#define FRAGSIM_STUDY_FIT_FOLDER_H

#include "study/fit/verdict.h"

/* `guarded` is the folder's path, or NULL if edited files there may be replaced. */
int fit_add_files(Folder *folder, const char *guarded, const Fit *fit, const Verdict *verdict,
                  Error *error);
/* The same from a fitted folder, with its jobs as they were read. */
int fit_copy_files(Folder *folder, const Sources *sources, Error *error);

#endif
