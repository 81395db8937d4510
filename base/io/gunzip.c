#include "base/io/gunzip.h"

#ifdef HAVE_LIBDEFLATE

#include <libdeflate.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

enum { LARGEST = 128 << 20, SMALLEST_MEMBER = 18 };

/* A member ends with its unpacked size, lowest byte first. */
static size_t stated_size(const unsigned char *end)
{
    return end[-4] | (size_t)end[-3] << 8 | (size_t)end[-2] << 16 | (size_t)end[-1] << 24;
}

static char *unpack(const unsigned char *packed, size_t packed_size, size_t *size)
{
    *size = stated_size(packed + packed_size);
    if (*size > LARGEST)
        return NULL;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    char *text = BULK_NEW(char, *size);
    size_t used = 0;
    bool whole = inflater && text &&
                 libdeflate_gzip_decompress_ex(inflater, packed, packed_size, text, *size, &used,
                                               NULL) == LIBDEFLATE_SUCCESS &&
                 used == packed_size;
    libdeflate_free_decompressor(inflater);
    if (whole)
        return text;
    bulk_free(text);
    return NULL;
}

char *gunzip_whole(int fd, size_t *size)
{
    struct stat file;
    if (fstat(fd, &file) < 0 || !S_ISREG(file.st_mode) || file.st_size < SMALLEST_MEMBER ||
        file.st_size > LARGEST)
        return NULL;
    size_t packed_size = (size_t)file.st_size;
    unsigned char *packed = BULK_NEW(unsigned char, packed_size);
    char *text = NULL;
    if (packed && pread(fd, packed, packed_size, 0) == file.st_size)
        text = unpack(packed, packed_size, size);
    bulk_free(packed);
    return text;
}

#else

char *gunzip_whole(int fd, size_t *size)
{
    (void)fd;
    *size = 0;
    return NULL;
}

#endif
