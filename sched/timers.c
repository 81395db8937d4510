#include "sched/timers.h"

#include "base/memory.h"

static bool is_earlier(Timer a, Timer b)
{
    return a.at < b.at || (a.at == b.at && a.request < b.request);
}

static void rise(Timer *heap, size_t hole, Timer timer)
{
    for (; hole && is_earlier(timer, heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = timer;
}

bool timers_push(Timers *timers, Timer timer)
{
    if (!ARRAY_RESERVE(timers->items, timers->capacity, timers->count + 1))
        return false;
    rise(timers->items, timers->count++, timer);
    return true;
}

RequestId timers_pop(Timers *timers)
{
    Timer *heap = timers->items;
    RequestId first = heap->request;
    size_t count = --timers->count;
    size_t hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        child += child + 1 < count && is_earlier(heap[child + 1], heap[child]);
        heap[hole] = heap[child];
    }
    rise(heap, hole, heap[count]);
    return first;
}
