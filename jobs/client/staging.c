#include "jobs/client/staging.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/os/child.h"
#include "jobs/classes/pattern.h"
#include "jobs/home.h"
#include "jobs/tree.h"

enum { MOST_DEPTH = 32 };

typedef struct {
    Staging *staging;
    const char *folder; /* the target of it all */
    const char *main;   /* the first input */
    regex_t include;
} Gathering;

void staging_free(Staging *staging)
{
    words_free(&staging->sources);
    words_free(&staging->targets);
    names_free(&staging->known);
    text_free(&staging->tops);
}

static int add_content(uint32_t *sum, const char *path, Error *error)
{
    unsigned char chunk[64 << 10];
    ssize_t got = -1;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    while (file >= 0 && (got = read(file, chunk, sizeof chunk)) > 0)
        *sum = (uint32_t)crc32(*sum, chunk, (uInt)got);
    int status = got < 0 ? FAIL_SYSTEM(error, path, "read") : 0;
    if (file >= 0)
        close(file);
    return status;
}

/* 1 if it is new, 0 if it is there already. */
static int add_entry(Staging *staging, const char *source, const char *target, Error *error)
{
    staging->known.tells_case_apart = true;
    uint32_t number = names_add(&staging->known, span_of(target));
    if (number == NAME_NONE)
        return FAIL_MEMORY(error);
    if (number < staging->sources.count)
        return strcmp(staging->sources.items[number], source) == 0
                   ? 0
                   : FAIL(error, "two inputs would both become %s; rename one", target);
    words_add(&staging->sources, source);
    words_add(&staging->targets, target);
    staging->sum = (uint32_t)crc32_z(staging->sum, (const Bytef *)target, strlen(target) + 1);
    if (staging->sources.failed || staging->targets.failed)
        return FAIL_MEMORY(error);
    return *source && add_content(&staging->sum, source, error) < 0 ? -1 : 1;
}

static int add_tree(Staging *staging, const char *path, const char *target, int depth,
                    Error *error);

static int add_children(Staging *staging, const char *path, const char *target, int depth,
                        Error *error)
{
    struct dirent **entries;
    int status = 0;
    int count = scandir(path, &entries, tree_is_child, alphasort);
    if (count < 0)
        return FAIL_SYSTEM(error, path, "read");
    for (int i = 0; i < count; i++) {
        Path from;
        Path to;
        if (status == 0 && (path_format(&from, error, "%s/%s", path, entries[i]->d_name) < 0 ||
                            path_format(&to, error, "%s/%s", target, entries[i]->d_name) < 0 ||
                            add_tree(staging, from.text, to.text, depth + 1, error) < 0))
            status = -1;
        free(entries[i]);
    }
    free(entries);
    return status;
}

/* Links are followed here, so none arrives that could lead out of the root. As add_entry for a
 * file; 0 for a folder. */
static int add_tree(Staging *staging, const char *path, const char *target, int depth, Error *error)
{
    struct stat about;
    Path real;
    if (stat(path, &about) < 0 || !realpath(path, real.text))
        return FAIL_SYSTEM(error, path, "read");
    if (S_ISREG(about.st_mode))
        return add_entry(staging, real.text, target, error);
    if (!S_ISDIR(about.st_mode))
        return FAIL_AT(error, path, 0, "expected a file or a folder");
    if (depth > MOST_DEPTH)
        return FAIL(error, "%s is more than %d folders deep; does a link lead round in a circle?",
                    span_excerpt(span_of(path)).text, MOST_DEPTH);
    return add_entry(staging, "", target, error) < 0
               ? -1
               : add_children(staging, path, target, depth, error);
}

static int add_named(const Gathering *gathering, const char *path, const char *name, Error *error)
{
    Text *tops = &gathering->staging->tops;
    Span top = {name, strcspn(name, "/")};
    Path target;
    bool is_listed = false;
    for (size_t at = 0; at < tops->size; at += strlen(tops->data + at) + 1)
        is_listed |=
            strlen(tops->data + at) == top.size && memcmp(tops->data + at, name, top.size) == 0;
    if (!is_listed) {
        text_add_span(tops, top);
        text_add_char(tops, '\0');
    }
    if (span_is(top, OUTPUT_FILE) || span_is(top, CHECKPOINT_MARK))
        return FAIL_AT(error, path, 0, "fragsim keeps that name for itself; rename it");
    return path_format(&target, error, "%s/%s", gathering->folder, name) < 0
               ? -1
               : add_tree(gathering->staging, path, target.text, 0, error);
}

static int add_includes(const Gathering *gathering, const char *name, int depth, Error *error);

/* The job runs beside its main input, so a path counts from there, or else from the including file.
 */
static int add_include(const Gathering *gathering, const char *includer, Span found, int depth,
                       Error *error)
{
    Path given;
    Path name;
    Path path;
    while (span_take(&found, "./"))
        continue;
    if (path_format(&given, error, "%.*s", (int)found.size, found.at) < 0)
        return -1;
    if (!path_stays_inside(given.text))
        return FAIL(error,
                    "it includes '%s', which would be outside the job's folder; move that "
                    "beside the main input or below it",
                    span_excerpt(found).text);
    if (depth > MOST_DEPTH)
        return FAIL(error, "files include each other more than %d deep", MOST_DEPTH);
    if (path_beside(&path, gathering->main, given.text, error) < 0 ||
        path_beside(&name, path_exists(path.text) ? "" : includer, given.text, error) < 0 ||
        path_beside(&path, gathering->main, name.text, error) < 0)
        return -1;
    int is_new = add_named(gathering, path.text, name.text, error);
    return is_new > 0 ? add_includes(gathering, name.text, depth + 1, error) : is_new;
}

static int add_includes(const Gathering *gathering, const char *name, int depth, Error *error)
{
    Span groups[PATTERN_GROUPS];
    Path path;
    char *line = NULL;
    size_t capacity = 0;
    int status = path_beside(&path, gathering->main, name, error);
    FILE *file = status < 0 ? NULL : fopen(path.text, "re");
    if (!file)
        return status < 0 ? -1 : FAIL_SYSTEM(error, path.text, "read");
    ssize_t size;
    /* A zero shows that it is no text. */
    for (size_t number = 1; status == 0 && (size = getline(&line, &capacity, file)) > 0 &&
                            !memchr(line, '\0', (size_t)size);
         number++)
        if (pattern_match(&gathering->include, (Span){line, strcspn(line, "\r\n")}, groups) &&
            groups[1].size && add_include(gathering, name, groups[1], depth, error) < 0)
            status = FAIL_HERE(error, path.text, number);
    free(line);
    fclose(file);
    return status;
}

/* `data/` is called data, and `.` as its parent calls it. */
static int add_input(const Gathering *gathering, const char *path, Error *error)
{
    Path name;
    size_t size = strlen(path);
    while (size > 1 && path[size - 1] == '/')
        size--;
    if (path_format(&name, error, "%.*s", (int)size, path) < 0)
        return -1;
    Span base = span_of(path_base(name.text));
    if (!base.size || span_is(base, ".") || span_is(base, ".."))
        return FAIL_AT(error, path, 0, "has no name of its own; give the files in it");
    return add_named(gathering, path, base.at, error);
}

int staging_add(Staging *staging, const char *folder, const StringList *paths, const char *include,
                Error *error)
{
    struct stat about;
    Gathering gathering = {staging, folder, .main = paths->count ? paths->items[0] : ""};
    text_clear(&staging->tops);
    for (size_t i = 0; i < paths->count; i++)
        if (add_input(&gathering, paths->items[i], error) < 0)
            return -1;
    if (!include || stat(gathering.main, &about) < 0 || !S_ISREG(about.st_mode))
        return text_check(&staging->tops, error);
    if (pattern_compile(&gathering.include, include, error) < 0)
        return -1;
    int status = add_includes(&gathering, path_base(gathering.main), 0, error);
    regfree(&gathering.include);
    return status < 0 ? -1 : text_check(&staging->tops, error);
}

static int make_links(const Staging *staging, const char *tree, Error *error)
{
    for (size_t i = 0; i < staging->targets.count; i++) {
        const char *source = staging->sources.items[i];
        Path path;
        Path folder;
        if (path_format(&path, error, "%s/%s%s", tree, staging->targets.items[i],
                        *source ? "" : "/") < 0 ||
            path_beside(&folder, path.text, "", error) < 0 ||
            path_make_folders(folder.text, error) < 0)
            return -1;
        if (*source && symlink(source, path.text) < 0)
            return FAIL_SYSTEM(error, path.text, "link");
    }
    return 0;
}

/* A tree of links in the shape of the target lets one rsync take them all, and keeps every name off
 * its command line. */
int64_t staging_send(const Staging *staging, const Link *link, const char *to, const char *home,
                     Error *error)
{
    const char *parent = getenv("TMPDIR");
    Path tree;
    int64_t count = -1;
    if (!staging->targets.count)
        return 0;
    if (path_format(&tree, error, "%s/fragsim-XXXXXX", parent && *parent ? parent : "/tmp") < 0)
        return -1;
    interrupts_hold();
    if (mkdtemp(tree.text)) {
        if (make_links(staging, tree.text, error) == 0)
            count = link_upload(link, tree.text, to, home, error);
        tree_remove(tree.text);
    } else {
        error_from_errno(error, tree.text, "create the folder");
    }
    interrupts_release();
    return interrupted() ? FAIL(error, "interrupted; nothing was submitted") : count;
}
