#include "jobs/server/incoming.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "jobs/tree.h"

/* Longer than any copy takes. Only a client that was killed or cut off leaves a folder behind. */
enum { ABANDONED_SECONDS = 7 * 86400 };

static void remove_abandoned(const char *parent)
{
    DIR *folders = opendir(parent);
    for (const struct dirent *entry; folders && (entry = readdir(folders));) {
        struct stat about;
        Path path;
        Error unused;
        if (tree_is_child(entry) &&
            path_format(&path, &unused, "%s/%s", parent, entry->d_name) == 0 &&
            lstat(path.text, &about) == 0 && time(NULL) - about.st_mtime > ABANDONED_SECONDS)
            tree_remove(path.text);
    }
    if (folders)
        closedir(folders);
}

int incoming_reserve(const Home *home, Path *folder, Error *error)
{
    unsigned long long number;
    Path parent;
    if (home_file(home, INCOMING_FOLDER, &parent, error) < 0 ||
        path_make_folders(parent.text, error) < 0)
        return -1;
    remove_abandoned(parent.text);
    if (getrandom(&number, sizeof number, 0) < 0)
        return FAIL_SYSTEM(error, "getrandom", "draw a name");
    return path_format(folder, error, "%s/%016llx", parent.text, number);
}

int incoming_find(const Home *home, const char *path, Path *folder, Error *error)
{
    const char *name = path_base(path);
    if (path_format(folder, error, "%s/" INCOMING_FOLDER "/%s", home->folder.text, name) < 0)
        return -1;
    if (*name && !name[strspn(name, "0123456789abcdef")] && strcmp(folder->text, path) == 0)
        return 0;
    *folder->text = '\0';
    return FAIL(error, "the request names no folder of staged inputs");
}

static int move(const char *from, const char *to, Error *error);

static int move_children(const char *from, const char *to, Error *error)
{
    struct dirent **entries;
    int status = 0;
    int count = scandir(from, &entries, tree_is_child, NULL);
    if (count < 0)
        return FAIL_SYSTEM(error, from, "read");
    for (int i = 0; i < count; i++) {
        Path source;
        Path target;
        if (status == 0 && (path_format(&source, error, "%s/%s", from, entries[i]->d_name) < 0 ||
                            path_format(&target, error, "%s/%s", to, entries[i]->d_name) < 0 ||
                            move(source.text, target.text, error) < 0))
            status = -1;
        free(entries[i]);
    }
    free(entries);
    return status;
}

/* A link that an earlier job left is replaced, never followed: it could lead out of the root. A
 * folder gives way to a file only if it is empty. */
static int move(const char *from, const char *to, Error *error)
{
    struct stat source;
    struct stat target;
    if (lstat(from, &source) < 0)
        return errno == ENOENT ? 0 : FAIL_SYSTEM(error, from, "read");
    bool is_taken = lstat(to, &target) == 0;
    if (is_taken && S_ISDIR(source.st_mode) && S_ISDIR(target.st_mode))
        return move_children(from, to, error);
    if (is_taken && (S_ISDIR(source.st_mode) || S_ISDIR(target.st_mode)) && remove(to) < 0)
        return FAIL_SYSTEM(error, to, "replace");
    return rename(from, to) < 0 ? FAIL_SYSTEM(error, to, "write") : 0;
}

int incoming_deliver(const Home *home, const char *folder, const char *target, Error *error)
{
    Path from;
    Path to;
    if (path_format(&from, error, "%s/%s", folder, target) < 0 ||
        home_file(home, target, &to, error) < 0 || path_make_folders(to.text, error) < 0)
        return -1;
    return move(from.text, to.text, error);
}
