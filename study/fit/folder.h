/* A fit's result folder: the model, and the tables of its report. */
#ifndef FRAGSIM_STUDY_FIT_FOLDER_H
#define FRAGSIM_STUDY_FIT_FOLDER_H

#include "study/fit/verdict.h"

/* Writes the files and commits them. `guarded` is the folder's path, or NULL if edited files there
 * may be replaced. */
int fit_fill_folder(Folder *folder, const char *guarded, const Fit *fit, const Verdict *verdict,
                    Error *error);

#endif
