#include "monitor/store/spool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/os/path.h"
#include "base/os/process.h"
#include "base/os/write.h"

/* Starts each file; to a server it is a comment. */
#define HEADING "# fragsim spool format_version "

enum {
    SPOOL_VERSION = 1,
    NUMBER_DIGITS = 12,
    SEGMENT_BYTES = 256 << 10, /* well under the 1 MB that proxies take by default */
    LEAST_SEGMENTS = 8         /* in a full spool, so that making room drops little */
};

typedef struct {
    int64_t number, size;
} Segment;

struct Spool {
    Path path;
    DIR *folder;
    Segment *segments; /* the oldest first */
    size_t count, capacity;
    int64_t limit, size, next_number;
    int growing;   /* the last segment's file, or -1 */
    bool is_taken; /* the first segment */
};

typedef struct {
    char text[32];
} SegmentName;

static SegmentName name_of(int64_t number)
{
    SegmentName name;
    snprintf(name.text, sizeof name.text, "%0*lld.lp", NUMBER_DIGITS, (long long)number);
    return name;
}

static int open_segment(const Spool *spool, int64_t number, int flags)
{
    return openat(dirfd(spool->folder), name_of(number).text, flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

static int64_t count_lines(Span text)
{
    int64_t count = 0;
    for (; text.size; span_take_until(&text, '\n'))
        count += *text.at != '#';
    return count;
}

/* A crash may leave half a line, and one of the machine NULs. False with errno. */
static bool read_segment(const Spool *spool, size_t index, Text *lines)
{
    int file = open_segment(spool, spool->segments[index].number, O_RDONLY);
    text_clear(lines);
    if (file < 0)
        return errno == ENOENT;
    process_read_output(file, lines);
    close(file);
    const char *last = memrchr(text_string(lines), '\n', strlen(text_string(lines)));
    lines->size = last ? (size_t)(last + 1 - lines->data) : 0;
    errno = ENOMEM;
    return !lines->failed;
}

static int64_t lines_in(const Spool *spool, size_t index)
{
    Text lines = {0};
    int64_t count = read_segment(spool, index, &lines) ? count_lines(text_span(&lines)) : 0;
    text_free(&lines);
    return count;
}

int64_t spool_count_lines(const Spool *spool)
{
    int64_t count = 0;
    for (size_t i = 0; i < spool->count; i++)
        count += lines_in(spool, i);
    return count;
}

static void seal(Spool *spool)
{
    if (spool->growing >= 0)
        close(spool->growing);
    spool->growing = -1;
}

static void remove_segment(Spool *spool, size_t index)
{
    Segment *segment = &spool->segments[index];
    if (index + 1 == spool->count)
        seal(spool);
    unlinkat(dirfd(spool->folder), name_of(segment->number).text, 0);
    spool->size -= segment->size;
    memmove(segment, segment + 1, (--spool->count - index) * sizeof *segment);
}

static bool drop_oldest(Spool *spool, int64_t *dropped)
{
    size_t oldest = spool->is_taken;
    if (oldest == spool->count)
        return false;
    *dropped += lines_in(spool, oldest);
    remove_segment(spool, oldest);
    return true;
}

/* Fails with errno too. */
static int write_lines(Spool *spool, const Text *lines, Error *error)
{
    if (spool->growing < 0) {
        errno = ENOMEM;
        if (!ARRAY_RESERVE(spool->segments, spool->capacity, spool->count + 1))
            return FAIL_MEMORY(error);
        spool->growing = open_segment(spool, spool->next_number, O_WRONLY | O_CREAT | O_TRUNC);
        if (spool->growing < 0)
            return FAIL_SYSTEM(error, spool->path.text, "write");
        spool->segments[spool->count++] = (Segment){spool->next_number++, 0};
    }
    Segment *last = &spool->segments[spool->count - 1];
    int heading = last->size ? 0 : dprintf(spool->growing, HEADING "%d\n", SPOOL_VERSION);
    if (heading >= 0 && write_all(spool->growing, spool->path.text, lines, error) == 0) {
        last->size += heading + (int64_t)lines->size;
        spool->size += heading + (int64_t)lines->size;
        return 0;
    }
    int cause = errno;
    if (!last->size)
        remove_segment(spool, spool->count - 1);
    else if (ftruncate(spool->growing, last->size) < 0)
        cause = errno;
    seal(spool);
    errno = cause;
    return FAIL_SYSTEM(error, spool->path.text, "write");
}

int spool_append(Spool *spool, const Text *lines, int64_t *dropped, Error *error)
{
    int64_t size = (int64_t)(lines->size + sizeof HEADING + 1);
    if (text_check(lines, error) < 0)
        return -1;
    if (spool->growing >= 0 && spool->segments[spool->count - 1].size + size >
                                   MIN(SEGMENT_BYTES, spool->limit / LEAST_SEGMENTS))
        seal(spool);
    while (spool->size + size > spool->limit && drop_oldest(spool, dropped))
        continue;
    while (write_lines(spool, lines, error) < 0)
        if ((errno != ENOSPC && errno != EDQUOT) || !drop_oldest(spool, dropped))
            return -1;
    return 0;
}

int spool_take(Spool *spool, bool even_the_last, Text *lines, Error *error)
{
    while (spool->count > (spool->growing >= 0 && !even_the_last)) {
        if (spool->count == 1)
            seal(spool);
        if (!read_segment(spool, 0, lines))
            return FAIL_SYSTEM(error, spool->path.text, "read");
        spool->is_taken = count_lines(text_span(lines)) > 0;
        if (spool->is_taken)
            return 1;
        remove_segment(spool, 0);
    }
    return 0;
}

void spool_release(Spool *spool, bool is_delivered)
{
    if (spool->is_taken && is_delivered)
        remove_segment(spool, 0);
    spool->is_taken = false;
}

static int check_heading(Span start, Error *error)
{
    int64_t version;
    if (!memchr(start.at, '\n', start.size)) /* a crash came before its first line */
        return 0;
    if (!span_take(&start, HEADING) ||
        number_parse_integer(span_take_until(&start, '\n'), &version) != NUMBER_OK)
        return FAIL(error, "expected '" HEADING "%d'; is this folder a spool?", SPOOL_VERSION);
    if (version > SPOOL_VERSION)
        return FAIL(error, "format_version %lld is newer than this fragsim's %d; upgrade fragsim",
                    (long long)version, SPOOL_VERSION);
    return 0;
}

static int adopt(Spool *spool, int64_t number, Error *error)
{
    Path path;
    char start[1024];
    if (path_format(&path, error, "%s/%s", spool->path.text, name_of(number).text) < 0)
        return -1;
    int file = open_segment(spool, number, O_RDONLY);
    if (file < 0)
        return FAIL_SYSTEM(error, path.text, "read");
    ssize_t got = read(file, start, sizeof start);
    off_t size = lseek(file, 0, SEEK_END);
    close(file);
    if (check_heading((Span){start, strnlen(start, (size_t)MAX(got, 0))}, error) < 0)
        return FAIL_HERE(error, path.text, 1);
    if (!ARRAY_RESERVE(spool->segments, spool->capacity, spool->count + 1))
        return FAIL_MEMORY(error);
    spool->segments[spool->count++] = (Segment){number, size};
    spool->size += size;
    spool->next_number = MAX(spool->next_number, number + 1);
    return 0;
}

static int by_number(const void *a, const void *b)
{
    return COMPARE(((const Segment *)a)->number, ((const Segment *)b)->number);
}

static int take_over(Spool *spool, const char *folder, Error *error)
{
    if (path_format(&spool->path, error, "%s", folder) < 0 || path_make_folders(folder, error) < 0)
        return -1;
    if (access(folder, W_OK) < 0 || !(spool->folder = opendir(folder)))
        return FAIL_SYSTEM(error, folder, "write");
    if (flock(dirfd(spool->folder), LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK)
        return FAIL_AT(error, folder, 0,
                       "another agent uses this spool; stop it, or choose another --spool");
    for (const struct dirent *entry; (entry = readdir(spool->folder));)
        if (strspn(entry->d_name, "0123456789") == NUMBER_DIGITS &&
            strcmp(entry->d_name + NUMBER_DIGITS, ".lp") == 0 &&
            adopt(spool, strtoll(entry->d_name, NULL, 10), error) < 0)
            return -1;
    if (spool->count)
        qsort(spool->segments, spool->count, sizeof *spool->segments, by_number);
    return 0;
}

Spool *spool_open(const char *folder, int64_t limit_bytes, Error *error)
{
    Spool *spool = calloc(1, sizeof *spool);
    if (spool) {
        spool->limit = limit_bytes;
        spool->next_number = 1;
        spool->growing = -1;
    }
    if ((spool ? take_over(spool, folder, error) : FAIL_MEMORY(error)) == 0)
        return spool;
    spool_close(spool);
    return NULL;
}

void spool_close(Spool *spool)
{
    if (!spool)
        return;
    seal(spool);
    if (spool->folder)
        closedir(spool->folder);
    free(spool->segments);
    free(spool);
}
