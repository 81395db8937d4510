/* The size of a sweep, worked out from its file before any value is made. */
#ifndef FRAGSIM_STUDY_SWEEP_STUDY_SIZE_H
#define FRAGSIM_STUDY_SWEEP_STUDY_SIZE_H

#include "base/io/yaml_tree.h"

/* Refuses a study of more than RUN_LIMIT runs. Other faults are left to its reader. */
int study_size_check(const Node *root, const char *file, Error *error);
/* The cells of a map of the options of `run`. */
double study_size_of_block(const Node *map);

#endif
