#include "resources/counts/calendar.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Any two neighbouring blocks hold more than HALF steps together, which bounds their number. */
enum { BLOCK_STEPS = 64, HALF = BLOCK_STEPS / 2 };

/* A step lasts until the next, and its level differs from that of the one before. */
typedef struct {
    Time at[BLOCK_STEPS];
    int32_t level[BLOCK_STEPS];
} Steps;

typedef struct {
    Time from; /* of its first step */
    Steps *steps;
    int32_t shift;       /* free nodes are a step's level plus this */
    int32_t least, most; /* of the levels, unless it is stale */
    int16_t count;
    bool stale;
} Block;

typedef struct {
    Block *block;
    int step;
} Cursor;

struct Calendar {
    Block *end;     /* after the last block */
    Block *touched; /* blocks from `end` up to here are spare, and have their steps */
    Steps *pool;
    /* Where the last search gave up, which is often the next one's hint; TIME_NONE after a change.
     */
    Time gave_up_at;
    Cursor before_that;
    Block blocks[];
};

Calendar *calendar_create(int32_t nodes, size_t most_bookings)
{
    size_t most_blocks = 2 * (2 * most_bookings + 4) / HALF + 2;
    Calendar *calendar = malloc(sizeof *calendar + most_blocks * sizeof(Block));
    Steps *pool = malloc(most_blocks * sizeof *pool);
    if (!calendar || !pool) {
        free(calendar);
        free(pool);
        return NULL;
    }
    calendar->end = calendar->touched = calendar->blocks + 1;
    calendar->pool = pool;
    calendar->gave_up_at = TIME_NONE;
    calendar->blocks[0] = (Block){.steps = pool, .shift = nodes, .count = 1};
    pool->at[0] = pool->level[0] = 0;
    return calendar;
}

void calendar_destroy(Calendar *calendar)
{
    if (calendar)
        free(calendar->pool);
    free(calendar);
}

static Time time_at(Cursor cursor)
{
    return cursor.block->steps->at[cursor.step];
}

static int32_t free_at(Cursor cursor)
{
    return cursor.block->steps->level[cursor.step] + cursor.block->shift;
}

static bool is_first(const Calendar *calendar, Cursor cursor)
{
    return !cursor.step && cursor.block == calendar->blocks;
}

static Cursor step_before(Cursor cursor)
{
    return cursor.step ? (Cursor){cursor.block, cursor.step - 1}
                       : (Cursor){cursor.block - 1, cursor.block[-1].count - 1};
}

/* The step that holds a time. Halves without a branch on the times. */
static inline Cursor locate(Calendar *calendar, Time time)
{
    Block *block = calendar->blocks;
    if (time <= block->from)
        return (Cursor){block, 0};
    for (size_t left = (size_t)(calendar->end - block); left > 1; left -= left / 2)
        block += left / 2 & -(size_t)(block[left / 2].from <= time);
    const Time *at = block->steps->at;
    for (size_t left = (size_t)block->count; left > 1; left -= left / 2)
        at += left / 2 & -(size_t)(at[left / 2] <= time);
    return (Cursor){block, (int)(at - block->steps->at)};
}

static void move_steps(Steps *to, int to_step, const Steps *from, int from_step, int count)
{
    memmove(to->at + to_step, from->at + from_step, (size_t)count * sizeof(Time));
    memmove(to->level + to_step, from->level + from_step, (size_t)count * sizeof(int32_t));
}

static void split(Calendar *calendar, Block *block)
{
    Block *end = calendar->end++;
    if (end == calendar->touched)
        end->steps = calendar->pool + (calendar->touched++ - calendar->blocks);
    Steps *upper = end->steps;
    memmove(block + 1, block, (size_t)(end - block) * sizeof *block);
    move_steps(upper, 0, block->steps, HALF, block->count - HALF);
    block[1].steps = upper;
    block[1].from = upper->at[0];
    block[1].count = (int16_t)(block->count - HALF);
    block->count = HALF;
}

static void drop_block(Calendar *calendar, Block *block)
{
    Steps *spare = block->steps;
    memmove(block, block + 1, (size_t)(--calendar->end - block) * sizeof *block);
    calendar->end->steps = spare;
}

static void join_if_small(Calendar *calendar, Block *block)
{
    if (block + 1 >= calendar->end || (block[0].count + block[1].count > HALF && block[1].count))
        return;
    move_steps(block->steps, block->count, block[1].steps, 0, block[1].count);
    for (int i = 0; i < block[1].count; i++)
        block->steps->level[block->count + i] += block[1].shift - block->shift;
    block->count = (int16_t)(block->count + block[1].count);
    block->stale = true;
    drop_block(calendar, block + 1);
}

/* Restores the bounds on a block's size. The blocks before its left neighbour stay in place. */
static inline void tidy(Calendar *calendar, Block *block)
{
    if (block->count > BLOCK_STEPS - 2) {
        split(calendar, block);
    } else if (block->count < HALF && calendar->end > calendar->blocks + 1) {
        if (block->count)
            join_if_small(calendar, block);
        if (block > calendar->blocks)
            join_if_small(calendar, block - 1);
    }
}

void calendar_advance(Calendar *calendar, Time now)
{
    Block *first = calendar->blocks;
    calendar->gave_up_at = TIME_NONE;
    while (first + 1 < calendar->end && first[1].from <= now)
        drop_block(calendar, first);
    int past = 0;
    while (past + 1 < first->count && first->steps->at[past + 1] <= now)
        past++;
    first->steps->at[past] = first->from = now;
    if (!past)
        return;
    first->count = (int16_t)(first->count - past);
    first->stale = true;
    move_steps(first->steps, 0, first->steps, past, first->count);
}

/* Makes a step start at a time within the cursor's step. */
static inline Cursor cut(Cursor cursor, Time time)
{
    Block *block = cursor.block;
    if (time_at(cursor) == time)
        return cursor;
    move_steps(block->steps, cursor.step + 1, block->steps, cursor.step,
               block->count++ - cursor.step);
    block->steps->at[++cursor.step] = time;
    return cursor;
}

/* Drops a step that no longer changes the level. */
static inline void uncut(const Calendar *calendar, Cursor cursor)
{
    Block *block = cursor.block;
    if (is_first(calendar, cursor) || free_at(step_before(cursor)) != free_at(cursor))
        return;
    move_steps(block->steps, cursor.step, block->steps, cursor.step + 1,
               --block->count - cursor.step);
    block->from = block->steps->at[0];
}

/* Raises the steps from the cursor on that start before `until`, and gives the one that holds it.
 */
static inline Cursor raise_steps(Cursor cursor, Time until, int32_t nodes)
{
    Steps *steps = cursor.block->steps;
    cursor.block->stale = true;
    for (; cursor.step < cursor.block->count && steps->at[cursor.step] < until; cursor.step++)
        steps->level[cursor.step] += nodes;
    if (cursor.step < cursor.block->count && steps->at[cursor.step] == until)
        return cursor;
    cursor.step--;
    return cursor;
}

void calendar_release(Calendar *calendar, Time from, Time until, int32_t nodes)
{
    from = MAX(from, calendar->blocks->from);
    if (from >= until)
        return;
    calendar->gave_up_at = TIME_NONE;
    Cursor first = cut(locate(calendar, from), from);
    Cursor last = raise_steps(first, until, nodes);
    Block *block = first.block + 1;
    for (; block + 1 < calendar->end && block[1].from <= until; block++)
        block->shift += nodes;
    if (block < calendar->end && block->from <= until)
        last = raise_steps((Cursor){block, 0}, until, nodes);
    if (time_at(last) == until) {
        uncut(calendar, last);
    } else {
        last = cut(last, until);
        last.block->steps->level[last.step] -= nodes;
    }
    uncut(calendar, first);
    if (last.block != first.block)
        tidy(calendar, last.block);
    tidy(calendar, first.block);
}

static void refresh(Block *block)
{
    int32_t least = INT32_MAX;
    int32_t most = INT32_MIN;
    for (int i = 0; i < block->count; i++) {
        least = MIN(least, block->steps->level[i]);
        most = MAX(most, block->steps->level[i]);
    }
    block->least = least;
    block->most = most;
    block->stale = false;
}

/* True if the block lies before `until`, and has no step of the kind that is sought. */
static inline bool can_skip(const Calendar *calendar, Block *block, int32_t nodes, bool enough,
                            Time until)
{
    if (block + 1 == calendar->end || block[1].from > until)
        return false;
    if (block->stale)
        refresh(block);
    return enough ? block->most + block->shift < nodes : block->least + block->shift >= nodes;
}

/* Moves on to the first step that has enough nodes, or that has not. If none starts before `until`,
 * it gives false and stops at the first that does not start before, or at the last. */
HOT_INLINE bool seek(const Calendar *calendar, Cursor *cursor, int32_t nodes, bool enough,
                     Time until)
{
    Block *block = cursor->block;
    for (int step = cursor->step;; step = 0) {
        const Steps *steps = block->steps;
        for (int32_t level = nodes - block->shift; step < block->count; step++)
            if ((steps->at[step] >= until) | ((steps->level[step] >= level) == enough)) {
                *cursor = (Cursor){block, step};
                return steps->at[step] < until;
            }
        if (block + 1 == calendar->end) {
            *cursor = (Cursor){block, step - 1};
            return false;
        }
        do
            block++;
        while (can_skip(calendar, block, nodes, enough, until));
    }
}

/* Back to the first of a run of steps with enough nodes, if the cursor is in one. */
static inline Cursor rewind_run(const Calendar *calendar, Cursor cursor, int32_t nodes)
{
    if (free_at(cursor) < nodes)
        return cursor;
    while (!is_first(calendar, cursor) && free_at(step_before(cursor)) >= nodes)
        cursor = step_before(cursor);
    return cursor;
}

Time calendar_earliest(Calendar *calendar, Need need, Time hint, Time latest)
{
    bool goes_on = (hint == calendar->gave_up_at) & (hint <= latest);
    Cursor cursor = rewind_run(
        calendar, goes_on ? calendar->before_that : locate(calendar, MIN(hint, latest - 1)),
        need.nodes);
    while (seek(calendar, &cursor, need.nodes, true, latest)) {
        Time start = time_at(cursor);
        if (!seek(calendar, &cursor, need.nodes, false, MIN(start + need.length, latest)))
            return start;
    }
    calendar->gave_up_at = latest;
    calendar->before_that =
        time_at(cursor) < latest || is_first(calendar, cursor) ? cursor : step_before(cursor);
    return latest;
}

Time calendar_next_start(Calendar *calendar, Need need, Time from, Time latest)
{
    Cursor cursor = locate(calendar, from);
    while (seek(calendar, &cursor, need.nodes, true, latest)) {
        Time start = MAX(time_at(cursor), from);
        if (!seek(calendar, &cursor, need.nodes, false, MIN(start + need.length, latest)))
            return start;
    }
    return latest;
}

Time calendar_shortfall(Calendar *calendar, int32_t nodes, int32_t *left)
{
    Cursor cursor = {calendar->blocks, 0};
    if (!seek(calendar, &cursor, nodes, false, TIME_NEVER))
        return TIME_NEVER;
    *left = free_at(cursor);
    return time_at(cursor);
}

Time calendar_slack(Calendar *calendar, int32_t nodes)
{
    int32_t left;
    Time until = calendar_shortfall(calendar, nodes, &left);
    return until == TIME_NEVER ? until : until - calendar->blocks->from;
}

size_t calendar_gaps(Calendar *calendar, int32_t narrowest, Gap *gaps)
{
    Cursor cursor = {calendar->blocks, 0};
    size_t count = 0;
    for (int32_t nodes; (nodes = free_at(cursor)) >= narrowest;) {
        if (!seek(calendar, &cursor, nodes, false, TIME_NEVER)) {
            gaps[count++] = (Gap){nodes, nodes, 0};
            break;
        }
        gaps[count++] = (Gap){nodes, 0, time_at(cursor) - calendar->blocks->from};
    }
    return count;
}

bool calendar_has_now(Calendar *calendar, Need need)
{
    return !seek(calendar, &(Cursor){calendar->blocks, 0}, need.nodes, false,
                 calendar->blocks->from + need.length);
}

static Time end_of_step(const Calendar *calendar, Cursor cursor)
{
    if (cursor.step + 1 < cursor.block->count)
        return cursor.block->steps->at[cursor.step + 1];
    return cursor.block + 1 < calendar->end ? cursor.block[1].from : TIME_NEVER;
}

/* It goes backwards, so the first of the lowest steps that it meets is the last. */
Trough calendar_trough(Calendar *calendar, Time from, Time until, int32_t bottom)
{
    Cursor lowest = locate(calendar, until - 1);
    int32_t least = free_at(lowest);
    for (Cursor at = lowest; least > bottom; at = (Cursor){at.block - 1, at.block[-1].count - 1}) {
        const Steps *steps = at.block->steps;
        bool is_last = at.block->from <= from || at.block == calendar->blocks;
        int32_t level = least - at.block->shift;
        for (; at.step >= 0 && (at.block->stale || at.block->least < level); at.step--) {
            if (steps->level[at.step] < level) {
                level = steps->level[at.step];
                lowest = at;
            }
            if (steps->at[at.step] <= from || level + at.block->shift <= bottom)
                break;
        }
        least = level + at.block->shift;
        if (is_last)
            break;
    }
    return (Trough){least, end_of_step(calendar, lowest)};
}

/* The last shortfall within a start's reach blocks every start up to it too. Past a few of them, it
 * is only known that each further start lacks something. */
Blockage calendar_blockage(Calendar *calendar, Need need, Time from)
{
    enum { MOST_SHORTFALLS = 4 };
    Blockage blockage = {TIME_NEVER, need.nodes};
    Time start = calendar->blocks->from;
    for (int left = MOST_SHORTFALLS; left && start < from; left--) {
        start = MIN(start + need.length, from);
        Cursor cursor = locate(calendar, start - 1);
        for (; free_at(cursor) >= need.nodes; cursor = step_before(cursor))
            start = time_at(cursor);
        blockage.first = MIN(blockage.first, start - 1);
        blockage.lacking = MIN(blockage.lacking, need.nodes - free_at(cursor));
    }
    blockage.lacking = start < from ? 1 : blockage.lacking;
    return blockage;
}
