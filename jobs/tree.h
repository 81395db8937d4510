/* Folders with all that is below them. */
#ifndef FRAGSIM_JOBS_TREE_H
#define FRAGSIM_JOBS_TREE_H

#include <dirent.h>

/* For scandir: all but `.` and `..`. */
int tree_is_child(const struct dirent *entry);
/* Removes what it can. Links are not followed. */
void tree_remove(const char *path);

#endif
