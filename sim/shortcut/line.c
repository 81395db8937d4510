#include "sim/shortcut/line.h"

/* Closing up the front must gain so many places, which keeps its cost small for each job. */
enum { LEAST_GAIN = 16 };

/* A search may load places that were never set, but never lets them decide. */
void line_init(Line *line, const JobTable *table, bool simd)
{
    memset(line->taken, 0, sizeof line->taken);
    line->in_front = line->back = 0;
    line->requests = table->requests;
    queue_init(&line->rest, table, (QueueSettings){.simd = simd});
}

void line_free(Line *line)
{
    queue_free(&line->rest);
}

static void close_up(Line *line)
{
    size_t kept = 0;
    for (size_t word = 0; word * LINE_WORD < line->back; word++) {
        for (uint64_t taken = line->taken[word]; taken; taken &= taken - 1, kept++) {
            size_t place = word * LINE_WORD + (size_t)__builtin_ctzll(taken);
            line->nodes[kept] = line->nodes[place];
            line->estimates[kept] = line->estimates[place];
            line->waiting[kept] = line->waiting[place];
        }
        size_t here = line->in_front - MIN(line->in_front, word * LINE_WORD);
        line->taken[word] = here < LINE_WORD ? (UINT64_C(1) << here) - 1 : UINT64_MAX;
    }
    line->back = kept;
}

bool line_push_elsewhere(Line *line, RequestId request)
{
    if (line->back - line->in_front >= LEAST_GAIN + line->back / 16)
        close_up(line);
    if (line->rest.length || line->back == FRONT_ROOM)
        return queue_push(&line->rest, request);
    line_place(line, request);
    return true;
}

/* While the rest is long its index does the searching, and a short front is the least in its way.
 */
void line_refill(Line *line)
{
    Queue *rest = &line->rest;
    size_t count = rest->length <= FRONT_ROOM / 2 ? rest->length : LINE_WORD;
    for (line->back = 0; count; count--) {
        Place head = queue_head(rest);
        queue_remove(rest, head);
        line_place(line, head.request);
    }
}

RequestId line_take_from_rest(Line *line, Gap gap)
{
    if (!queue_may_fit(&line->rest, gap.nodes))
        return NO_REQUEST;
    Place found = queue_find(&line->rest, gap);
    if (found.request != NO_REQUEST)
        queue_remove(&line->rest, found);
    return found.request;
}

bool line_find_other(Line *line, Gap gap, RequestId passed_over, RequestId *found)
{
    size_t place = line_place_of(line, passed_over);
    if (place == FRONT_ROOM) {
        queue_remove(&line->rest, queue_place_of(&line->rest, passed_over));
        *found = line_first_to_fit(line, gap, false);
        return queue_push(&line->rest, passed_over);
    }
    line->taken[place / LINE_WORD] ^= UINT64_C(1) << place % LINE_WORD;
    *found = line_first_to_fit(line, gap, false);
    line->taken[place / LINE_WORD] ^= UINT64_C(1) << place % LINE_WORD;
    return true;
}
