/* How processes share a result folder. Both locks are on the folder itself, so they leave no file
 * and end with their process. Some cluster file systems have no locks; work goes on without. */
#ifndef FRAGSIM_BASE_FOLDERS_FOLDER_LOCK_H
#define FRAGSIM_BASE_FOLDERS_FOLDER_LOCK_H

#include "base/types.h"

/* Start from {0}. */
typedef struct {
    int fd;
    bool is_open, has_turn;
} FolderLock;

void folder_lock_close(FolderLock *lock);

/* One process at a time has the turn, for as long as it takes to read or replace the files. This
 * waits for it. False if the folder is not there, or was removed meanwhile. */
bool folder_lock_take_turn(FolderLock *lock, const char *path);
void folder_lock_end_turn(FolderLock *lock);

/* Says, until the lock is closed, that long work goes on here. Several processes may say so. */
void folder_lock_occupy(FolderLock *lock);
/* True if another process says so. */
bool folder_lock_is_occupied(const FolderLock *lock);

#endif
