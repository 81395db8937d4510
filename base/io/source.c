#include "base/io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/io/gunzip.h"
#include "base/memory.h"

enum { GZIP_MAGIC_SIZE = 2, GZIP_WINDOW_BITS = 15 + 16 };

struct Source {
    int fd;         /* -1 when `ready` is all that there is */
    Span ready;     /* bytes to give before reading more */
    char *unpacked; /* the whole file, if gunzip_whole could do it */
    bool is_streamed, inflating, inside_member;
    z_stream stream;
    char packed[1 << 16];
};

static ssize_t read_some(int fd, char *buffer, size_t capacity, Error *error)
{
    ssize_t got;
    while ((got = read(fd, buffer, capacity)) < 0)
        if (errno != EINTR)
            return FAIL(error, "cannot read: %s", strerror(errno));
    return got;
}

static int start_gzip(Source *source, Error *error)
{
    size_t size;
    /* Standard input may be a file that someone has begun to read. */
    if (source->fd != STDIN_FILENO && !source->is_streamed &&
        (source->unpacked = gunzip_whole(source->fd, &size))) {
        source->ready = (Span){source->unpacked, size};
        close(source->fd);
        source->fd = -1;
        return 0;
    }
    source->stream.next_in = (Bytef *)source->packed;
    source->stream.avail_in = (uInt)source->ready.size;
    source->ready.size = 0;
    source->inflating = inflateInit2(&source->stream, GZIP_WINDOW_BITS) == Z_OK;
    return source->inflating ? 0 : FAIL_MEMORY(error);
}

static int recognise(Source *source, Error *error)
{
    size_t size = 0;
    ssize_t got = 1;
    for (; size < GZIP_MAGIC_SIZE && got > 0; size += (size_t)got)
        if ((got = read_some(source->fd, source->packed + size, GZIP_MAGIC_SIZE - size, error)) < 0)
            return -1;
    source->ready = (Span){source->packed, size};
    return span_is(source->ready, "\x1f\x8b") ? start_gzip(source, error) : 0;
}

Source *source_from_text(Span text, Error *error)
{
    Source *source = calloc(1, sizeof *source);
    if (!source) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    source->fd = -1;
    source->ready = text;
    return source;
}

static Source *open_path(const char *path, bool is_streamed, Error *error)
{
    Source *source = source_from_text(span_of(""), error);
    if (!source)
        return NULL;
    source->is_streamed = is_streamed;
    source->fd = strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (source->fd < 0)
        error_write(error, "cannot open: %s", strerror(errno));
    else if (recognise(source, error) == 0)
        return source;
    source_close(source);
    return NULL;
}

Source *source_open(const char *path, Error *error)
{
    return open_path(path, false, error);
}

Source *source_open_streamed(const char *path, Error *error)
{
    return open_path(path, true, error);
}

void source_close(Source *source)
{
    if (!source)
        return;
    if (source->inflating)
        inflateEnd(&source->stream);
    if (source->fd > STDIN_FILENO)
        close(source->fd);
    bulk_free(source->unpacked);
    free(source);
}

/* Gives zlib more input: 1, 0 at a clean end, or -1. */
static int feed(Source *source, Error *error)
{
    ssize_t got = read_some(source->fd, source->packed, sizeof source->packed, error);
    if (got == 0 && source->inside_member)
        return FAIL(error, "the gzip stream is cut short here; copy or download the file again");
    source->stream.next_in = (Bytef *)source->packed;
    source->stream.avail_in = (uInt)MAX(got, 0);
    return got < 0 ? -1 : got > 0;
}

static ssize_t read_inflated(Source *source, char *buffer, size_t capacity, Error *error)
{
    z_stream *stream = &source->stream;
    stream->next_out = (Bytef *)buffer;
    stream->avail_out = (uInt)capacity;
    while (stream->avail_out == capacity) {
        int status =
            stream->avail_in || source->inside_member ? inflate(stream, Z_NO_FLUSH) : Z_BUF_ERROR;
        if (status == Z_BUF_ERROR) {
            int fed = feed(source, error);
            if (fed <= 0)
                return fed;
        } else if (status == Z_OK) {
            source->inside_member = true;
        } else if (status == Z_STREAM_END) {
            source->inside_member = false; /* `cat a.gz b.gz` is one file */
            inflateReset(stream);
        } else {
            return FAIL(error, "the gzip stream is damaged (%s); copy or download the file again",
                        stream->msg ? stream->msg : zError(status));
        }
    }
    return (ssize_t)(capacity - stream->avail_out);
}

ssize_t source_read(Source *source, char *buffer, size_t capacity, Error *error)
{
    if (source->ready.size) {
        size_t size = MIN(capacity, source->ready.size);
        memcpy(buffer, source->ready.at, size);
        source->ready = span_after(source->ready, size);
        return (ssize_t)size;
    }
    if (source->inflating)
        return read_inflated(source, buffer, capacity, error);
    return source->fd < 0 ? 0 : read_some(source->fd, buffer, capacity, error);
}
