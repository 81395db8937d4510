#include "base/os/path.h"

#include <dirent.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int path_format(Path *path, Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(path->text, sizeof path->text, format, arguments);
    va_end(arguments);
    if (size >= PATH_MAX)
        return FAIL(error, "%s: the path is too long", span_excerpt(span_of(path->text)).text);
    return 0;
}

int path_beside(Path *path, const char *file, const char *name, Error *error)
{
    int folder_size = name[0] == '/' ? 0 : (int)(path_base(file) - file);
    return path_format(path, error, "%.*s%s", folder_size, file, name);
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

Span path_stem(const char *path)
{
    Span stem = span_of(strcmp(path, "-") == 0 ? "stdin" : path_base(path));
    if (stem.size > 3 && span_is(span_after(stem, stem.size - 3), ".gz"))
        stem.size -= 3;
    const char *dot = memrchr(stem.at, '.', stem.size);
    if (dot && dot > stem.at)
        stem.size = (size_t)(dot - stem.at);
    return stem;
}

bool path_is_folder(const char *path)
{
    struct stat about;
    return strcmp(path, "-") != 0 && stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

bool path_exists(const char *path)
{
    struct stat file;
    return lstat(path, &file) == 0;
}

bool path_is_among(const char *path, const char *const *others, size_t count)
{
    struct stat file;
    struct stat other;
    if (stat(path, &file) < 0 || !S_ISREG(file.st_mode))
        return false;
    for (size_t i = 0; i < count; i++)
        if (stat(others[i], &other) == 0 && other.st_dev == file.st_dev &&
            other.st_ino == file.st_ino)
            return true;
    return false;
}

bool path_same_content(const char *a, const char *b)
{
    FILE *files[] = {fopen(a, "re"), fopen(b, "re")};
    char chunks[2][1 << 14];
    bool same = files[0] && files[1];
    for (size_t size = sizeof *chunks; same && size == sizeof *chunks;) {
        size = fread(chunks[0], 1, sizeof *chunks, files[0]);
        same = size == fread(chunks[1], 1, sizeof *chunks, files[1]) &&
               memcmp(chunks[0], chunks[1], size) == 0 && !ferror(files[0]) && !ferror(files[1]);
    }
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (files[i])
            fclose(files[i]);
    return same;
}

static int make_folder(const char *path, Error *error)
{
    struct stat file;
    if (stat(path, &file) == 0)
        return S_ISDIR(file.st_mode) ? 0 : FAIL_AT(error, path, 0, "is a file; expected a folder");
    if (mkdir(path, 0777) < 0 && errno != EEXIST)
        return FAIL_SYSTEM(error, path, "create the folder");
    return 0;
}

int path_make_folders(const char *path, Error *error)
{
    Path parent;
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));)
        if (path_format(&parent, error, "%.*s", (int)(slash - path), path) < 0 ||
            make_folder(parent.text, error) < 0)
            return -1;
    return make_folder(path, error);
}

void path_remove(const char *path)
{
    struct stat file;
    DIR *folder = lstat(path, &file) == 0 && S_ISDIR(file.st_mode) ? opendir(path) : NULL;
    if (folder) {
        for (const struct dirent *entry; (entry = readdir(folder));)
            unlinkat(dirfd(folder), entry->d_name, 0);
        closedir(folder);
    }
    remove(path);
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strverscmp((*a)->d_name, (*b)->d_name);
}

int path_list_files(const char *path, bool (*keeps)(const char *name), Words *paths, Error *error)
{
    struct stat about;
    struct dirent **entries;
    size_t before = paths->count;
    if (!path_is_folder(path)) {
        words_add(paths, path);
        return 0;
    }
    int count = scandir(path, &entries, NULL, by_name);
    if (count < 0)
        return FAIL_SYSTEM(error, path, "read");
    for (int i = 0; i < count; i++) {
        Path file;
        if (keeps(entries[i]->d_name) &&
            path_format(&file, error, "%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/",
                        entries[i]->d_name) == 0 &&
            (stat(file.text, &about) < 0 || S_ISREG(about.st_mode)))
            words_add(paths, file.text);
        free(entries[i]);
    }
    free(entries);
    return paths->count > before
               ? 0
               : FAIL_AT(error, path, 0, "the folder holds no file; expected logs right in it");
}
