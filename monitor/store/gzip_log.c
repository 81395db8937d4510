#include "monitor/store/gzip_log.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/os/write.h"

enum { GZIP_WINDOW_BITS = 15 + 16, LEVEL = 3, MEMORY_LEVEL = 8, CHUNK = 1 << 15 };

static void pack(Text *out, const Text *text)
{
    char chunk[CHUNK];
    z_stream stream = {.next_in = (Bytef *)text->data, .avail_in = (uInt)text->size};
    int status = deflateInit2(&stream, LEVEL, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                              Z_DEFAULT_STRATEGY);
    while (status == Z_OK) {
        stream.next_out = (Bytef *)chunk;
        stream.avail_out = sizeof chunk;
        status = deflate(&stream, Z_FINISH);
        text_add_span(out, (Span){chunk, sizeof chunk - stream.avail_out});
    }
    deflateEnd(&stream);
    out->failed |= text->failed || status != Z_STREAM_END;
}

int gzip_log_append(GzipLog *log, const Text *text, Error *error)
{
    Text packed = {0};
    pack(&packed, text);
    int status = write_all(log->file, log->path.text, &packed, error);
    if (status == 0 && fdatasync(log->file) < 0) /* where NFS reports a full disk */
        status = FAIL_SYSTEM(error, log->path.text, "write");
    if (status == 0)
        log->size += (off_t)packed.size;
    else if (ftruncate(log->file, log->size) < 0)
        gzip_log_close(log); /* opening it again mends it */
    text_free(&packed);
    return status;
}

/* Unpacks what the stream holds. False for damage, or text that does not start as `expected`. */
static bool check_chunk(z_stream *stream, Span *expected, off_t end, off_t *whole)
{
    char text[CHUNK];
    for (;;) {
        stream->next_out = (Bytef *)text;
        stream->avail_out = sizeof text;
        int status = inflate(stream, Z_NO_FLUSH);
        size_t compared = MIN(expected->size, sizeof text - stream->avail_out);
        if (memcmp(text, expected->at, compared) != 0)
            return false;
        *expected = span_after(*expected, compared);
        if (status == Z_STREAM_END) {
            *whole = end - stream->avail_in;
            inflateReset(stream);
        } else if (status != Z_OK) {
            return status == Z_BUF_ERROR;
        }
    }
}

/* Sets the size. False if the file is not one to add to. */
static bool measure(GzipLog *log, Span header)
{
    char packed[CHUNK];
    z_stream stream = {0};
    bool sound = inflateInit2(&stream, GZIP_WINDOW_BITS) == Z_OK;
    log->size = 0;
    for (off_t at = 0; sound;) {
        ssize_t got = pread(log->file, packed, sizeof packed, at);
        if (got == 0)
            break;
        at += got;
        stream.next_in = (Bytef *)packed;
        stream.avail_in = (uInt)got;
        sound = got > 0 && check_chunk(&stream, &header, at, &log->size);
    }
    inflateEnd(&stream);
    return sound && (!log->size || !header.size);
}

GzipLogStatus gzip_log_open(GzipLog *log, const Text *header, Error *error)
{
    const char *path = log->path.text;
    log->file = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (log->file < 0)
        return FAIL_SYSTEM(error, path, "write");
    GzipLogStatus status = GZIP_LOG_OPEN;
    if ((flock(log->file, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK) ||
        !measure(log, text_span(header))) {
        status = GZIP_LOG_FOREIGN;
    } else if (ftruncate(log->file, log->size) < 0) {
        status = FAIL_SYSTEM(error, path, "write");
    } else if (!log->size && gzip_log_append(log, header, error) < 0) {
        status = GZIP_LOG_FAILED;
        unlink(path);
    }
    if (status != GZIP_LOG_OPEN)
        gzip_log_close(log);
    return status;
}

bool gzip_log_is_in_place(const GzipLog *log)
{
    struct stat held;
    struct stat named;
    return log->file >= 0 && fstat(log->file, &held) == 0 && stat(log->path.text, &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

void gzip_log_close(GzipLog *log)
{
    if (log->file >= 0)
        close(log->file);
    log->file = -1;
}
