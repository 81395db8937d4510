#include "base/folders/folder_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

void folder_lock_close(FolderLock *lock)
{
    folder_lock_end_turn(lock);
    if (lock->is_open)
        close(lock->fd);
    *lock = (FolderLock){0};
}

bool folder_lock_take_turn(FolderLock *lock, const char *path)
{
    struct stat folder;
    if (!lock->is_open && (lock->fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return errno != ENOENT;
    lock->is_open = lock->has_turn = true;
    while (flock(lock->fd, LOCK_EX) < 0 && errno == EINTR)
        continue;
    if (fstat(lock->fd, &folder) < 0 || folder.st_nlink)
        return true;
    folder_lock_close(lock);
    return false;
}

void folder_lock_end_turn(FolderLock *lock)
{
    if (lock->has_turn)
        flock(lock->fd, LOCK_UN);
    lock->has_turn = false;
}

/* A record lock, which does not meet the flock of the turn. A folder cannot be opened for writing,
 * so it takes only shared ones; but one may ask what would stand in an exclusive one's way. */
void folder_lock_occupy(FolderLock *lock)
{
    if (lock->is_open)
        fcntl(lock->fd, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK});
}

bool folder_lock_is_occupied(const FolderLock *lock)
{
    struct flock other = {.l_type = F_WRLCK};
    return lock->is_open && fcntl(lock->fd, F_OFD_GETLK, &other) == 0 && other.l_type != F_UNLCK;
}
