/* Arrays that grow, and the large arrays that hold something for every job. */
#ifndef FRAGSIM_BASE_MEMORY_H
#define FRAGSIM_BASE_MEMORY_H

#include "base/types.h"

/* Makes room for `count` items in a malloc'd array, doubling it. `array` is the address of the
 * array's pointer. False when memory ran out; the array is then unchanged. */
bool array_reserve(void *array, size_t *capacity, size_t count, size_t item_size);

#define ARRAY_RESERVE(array, capacity, count) \
    ((count) <= (capacity) || array_reserve(&(array), &(capacity), count, sizeof *(array)))

/* Like realloc, for arrays that may be large: those come straight from the kernel in huge pages,
 * because faulting in small pages would take longer than replaying the jobs that they hold.
 * The contents of new items are undefined. Release with bulk_free. */
void *bulk_resize(void *array, size_t count, size_t item_size);
void bulk_free(void *array);

/* As array_reserve, for such an array. */
bool bulk_reserve(void *array, size_t *capacity, size_t count, size_t item_size);
#define BULK_RESERVE(array, capacity, count) \
    ((count) <= (capacity) || bulk_reserve(&(array), &(capacity), count, sizeof *(array)))
#define BULK_NEW(type, count) ((type *)bulk_resize(NULL, count, sizeof(type)))

#endif
