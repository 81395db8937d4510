#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)
#define SMALL_PAGE ((size_t)4 << 10)

/* AddressSanitizer only sees overruns of what malloc gave. */
#ifdef __SANITIZE_ADDRESS__
#define MAPPED_FROM SIZE_MAX
#else
#define MAPPED_FROM (HUGE_PAGE / 8)
#endif

/* Stands before each bulk array, and fills a cache line so that the array starts on one. */
typedef struct {
    size_t bytes; /* with this header */
    size_t unused[7];
} Header;

static bool reserve(void *array, size_t *capacity, size_t count, size_t item_size,
                    void *(*resize)(void *, size_t, size_t))
{
    size_t wanted = MAX(MAX(count, *capacity * 2), 16);
    void *items;
    memcpy(&items, array, sizeof items);
    items = resize(items, wanted, item_size);
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = wanted;
    return true;
}

bool array_reserve(void *array, size_t *capacity, size_t count, size_t item_size)
{
    return reserve(array, capacity, count, item_size, reallocarray);
}

bool bulk_reserve(void *array, size_t *capacity, size_t count, size_t item_size)
{
    return reserve(array, capacity, count, item_size, bulk_resize);
}

static size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

/* The kernel gives huge pages only to aligned ranges, so map too much and trim. */
static Header *map_aligned(size_t bytes)
{
    size_t padded = bytes + HUGE_PAGE - SMALL_PAGE;
    char *raw = mmap(NULL, padded, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (raw == MAP_FAILED)
        return NULL;
    size_t before = round_up((uintptr_t)raw, HUGE_PAGE) - (uintptr_t)raw;
    if (before)
        munmap(raw, before);
    if (before + bytes < padded)
        munmap(raw + before + bytes, padded - before - bytes);
    madvise(raw + before, bytes, MADV_HUGEPAGE);
    return (Header *)(void *)(raw + before);
}

static Header *resize_mapped(Header *old, size_t bytes)
{
    if (old && old->bytes == bytes)
        return old;
    Header *header = map_aligned(bytes);
    if (!header || !old)
        return header;
    if (old->bytes >= MAPPED_FROM &&
        mremap(old, old->bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, header) != MAP_FAILED)
        return header;
    memcpy(header, old, old->bytes);
    bulk_free(old + 1);
    return header;
}

void *bulk_resize(void *array, size_t count, size_t item_size)
{
    if (count > SIZE_MAX / 2 / item_size)
        return NULL;
    Header *old = array ? (Header *)array - 1 : NULL;
    size_t bytes = MAX(count * item_size + sizeof(Header), old ? old->bytes : sizeof(Header));
    bool mapped = bytes >= MAPPED_FROM;
    if (mapped) /* a short tail is not worth the memory of a whole huge page */
        bytes = round_up(bytes, bytes % HUGE_PAGE < MAPPED_FROM ? SMALL_PAGE : HUGE_PAGE);
    Header *header = mapped ? resize_mapped(old, bytes) : realloc(old, bytes);
    if (!header)
        return NULL;
    header->bytes = bytes;
    return header + 1;
}

void bulk_free(void *array)
{
    if (!array)
        return;
    Header *header = (Header *)array - 1;
    if (header->bytes >= MAPPED_FROM)
        munmap(header, header->bytes);
    else
        free(header);
}
