#include "jobs/history/everyone.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int by_submit(const void *first, const void *second)
{
    const Run *a = first;
    const Run *b = second;
    int order = a->submit != b->submit ? COMPARE(a->submit, b->submit) : strcmp(a->user, b->user);
    return order ? order : COMPARE(a->id, b->id);
}

static int load_user(const Home *home, const char *user, Runs *runs, Error *error)
{
    struct stat about;
    Path path;
    size_t before = runs->count;
    if (path_format(&path, error, "%s/%s/" HISTORY_FILE, home->root.text, user) < 0)
        return -1;
    if (stat(path.text, &about) < 0)
        return errno == EACCES ? FAIL_SYSTEM(error, path.text, "read") : 0;
    Store *store = S_ISREG(about.st_mode) ? store_open(path.text, false, error) : NULL;
    int status = store ? store_load(store, RUNS_ALL, NULL, runs, error) : -1;
    store_close(store);
    if (status < 0)
        runs->count = before;
    return S_ISREG(about.st_mode) ? status : 0;
}

static int is_user(const struct dirent *entry)
{
    return *entry->d_name != '.';
}

int everyone_load(const Home *home, Runs *runs, Text *warnings, Error *error)
{
    struct dirent **entries = NULL;
    Error why;
    if (home->store && store_load(home->store, RUNS_ALL, NULL, runs, error) < 0)
        return -1;
    int count = scandir(home->root.text, &entries, is_user, alphasort);
    for (int i = 0; i < count; i++) {
        if (strcmp(entries[i]->d_name, home->user) != 0 &&
            load_user(home, entries[i]->d_name, runs, &why) < 0)
            text_format(warnings, "a user's jobs are left out: %s\n", why.text);
        free(entries[i]);
    }
    free(entries);
    if (runs->count)
        qsort(runs->items, runs->count, sizeof(Run), by_submit);
    return runs_check(runs, error);
}
