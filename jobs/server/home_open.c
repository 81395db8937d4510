#include "jobs/server/home_open.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Others may write in the root, so a folder or a link of our name need not be ours. */
static int make_folders(const Home *home, Error *error)
{
    struct stat about;
    Path batch;
    if (path_make_folders(home->folder.text, error) < 0)
        return -1;
    if (lstat(home->folder.text, &about) == 0 && about.st_uid != getuid() && about.st_uid != 0)
        return FAIL_AT(error, home->folder.text, 0,
                       "belongs to another user; ask the administrator to remove it");
    return home_file(home, OWN_FOLDER "/batch", &batch, error) < 0
               ? -1
               : path_make_folders(batch.text, error);
}

/* Our children inherit the lock, so that it outlasts a kill -9 for as long as a submission that we
 * began may still arrive. On a file system without locks, work goes on without. */
int home_open(Home *home, Error *error)
{
    Path path;
    if (make_folders(home, error) < 0 || home_file(home, OWN_FOLDER "/lock", &path, error) < 0)
        return -1;
    int lock = open(path.text, O_RDWR | O_CREAT | O_NOFOLLOW, 0600);
    if (lock < 0)
        return FAIL_SYSTEM(error, path.text, "write");
    home->lock = lock;
    flock(lock, LOCK_EX);
    if (home_file(home, HISTORY_FILE, &path, error) < 0)
        return -1;
    return (home->store = store_open(path.text, true, error)) ? 0 : -1;
}

int home_visit(Home *home, Error *error)
{
    Path path;
    Path receipts;
    if (home_file(home, HISTORY_FILE, &path, error) < 0 ||
        home_file(home, RECEIPTS_FOLDER, &receipts, error) < 0)
        return -1;
    if (!path_exists(path.text))
        return access(receipts.text, W_OK) == 0 ? home_open(home, error) : 0;
    if (access(path.text, W_OK) == 0)
        return home_open(home, error);
    return (home->store = store_open(path.text, false, error)) ? 0 : -1;
}

/* The explicit unlock frees it even if a child that inherited it, such as a daemon that a batch
 * command started, lives on. */
void home_close(Home *home)
{
    store_close(home->store);
    if (home->lock) {
        flock(home->lock, LOCK_UN);
        close(home->lock);
    }
    home->store = NULL;
    home->lock = 0;
}
