/* The rules of docs/sites.md for whole nodes, as plainly as they can be put. */
#include "tests/support/sites.h"

enum { KINDS = TEST_GROUPS + TEST_LICENCES, MOST_USES = 128 };

/* So many nodes of each group, and of each licence, for a time. */
typedef struct {
    Time from, until; /* equal if it is not in force */
    int32_t amounts[KINDS];
} Use;

typedef struct {
    const TestSite *site;
    const Schedule *schedule;
    Use uses[MOST_USES]; /* by request, and then maintenance */
    size_t count;
    Time *starts;
    Time now;
    bool any_gpus;
} World;

static int32_t least_free(const World *world, size_t kind, Time from, Time until)
{
    int32_t all = kind < TEST_GROUPS ? world->site->groups[kind].count
                                     : world->site->licences[kind - TEST_GROUPS];
    int32_t least = all;
    for (size_t i = 0; i <= world->count; i++) {
        Time at = i < world->count ? world->uses[i].from : from;
        int32_t left = all;
        if (at < from || at >= until)
            continue;
        for (const Use *use = world->uses; use < world->uses + world->count; use++)
            left -= use->from <= at && at < use->until ? use->amounts[kind] : 0;
        least = MIN(least, left);
    }
    return least;
}

/* Node by node, those without GPUs first, until the job is covered. */
static bool fits(const World *world, size_t request, Time at, Use *use)
{
    size_t job = world->schedule->requests[request].job;
    int32_t cores = schedule_job(world->schedule, request)->cores;
    JobSizes sizes = sizes_of(world->site, job);
    int32_t ranks = 0;
    int32_t gpus = 0;
    *use = (Use){at, at + world->schedule->requests[request].estimate, {0}};
    for (size_t i = 0; i < TEST_LICENCES; i++)
        if ((use->amounts[TEST_GROUPS + i] = licences_needed(world->site, job, i)) >
            least_free(world, TEST_GROUPS + i, at, use->until))
            return false;
    for (size_t turn = 0; turn < (size_t)2 * TEST_GROUPS; turn++) {
        size_t kind = turn % TEST_GROUPS;
        TestGroup group = world->site->groups[kind];
        int32_t holds = sizes.memory_gib > 0
                            ? MIN(group.cores, group.memory_gib * cores / (int32_t)sizes.memory_gib)
                            : group.cores;
        if ((world->any_gpus && group.gpus) != (turn >= TEST_GROUPS) || !holds ||
            (sizes.gpus && !group.gpus) || locked_needed(world->site, job, 0) > group.locked[0] ||
            locked_needed(world->site, job, 1) > group.locked[1])
            continue;
        for (int32_t left = least_free(world, kind, at, use->until);
             left > 0 && (ranks < cores || gpus < sizes.gpus); left--) {
            use->amounts[kind]++;
            ranks += holds;
            gpus += group.gpus;
        }
    }
    return ranks >= cores && gpus >= sizes.gpus;
}

static Use earliest(const World *world, size_t request)
{
    Use best = {TIME_NEVER, TIME_NEVER, {0}};
    for (size_t i = 0; i <= world->count; i++) {
        Time at = i < world->count ? world->uses[i].until : world->now;
        Use use;
        if (at >= world->now && at < best.from && fits(world, request, at, &use))
            best = use;
    }
    return best;
}

static bool waits(const World *world, size_t request)
{
    return world->starts[request] == TIME_NONE &&
           world->schedule->requests[request].submit <= world->now;
}

static void pass_with_depth(World *world, int64_t depth, bool backfills)
{
    for (size_t i = 0; i < world->schedule->count; i++)
        world->uses[i] = waits(world, i) ? (Use){0} : world->uses[i];
    for (size_t i = 0; i < world->schedule->count; i++) {
        Use use;
        if (!waits(world, i))
            continue;
        if (fits(world, i, world->now, &use)) {
            world->uses[i] = use;
            world->starts[i] = world->now;
        } else if (!backfills) {
            return;
        } else if (depth-- > 0) {
            world->uses[i] = earliest(world, i);
        }
    }
}

/* A job keeps its nodes unless it can start earlier. */
static void pass_conservative(World *world, bool compresses)
{
    for (size_t i = 0; i < world->schedule->count; i++) {
        Use before = world->uses[i];
        if (!waits(world, i) || (before.until && !compresses))
            continue;
        world->uses[i] = (Use){0};
        Use after = earliest(world, i);
        world->uses[i] = before.until && after.from >= before.from ? before : after;
    }
    for (size_t i = 0; i < world->schedule->count; i++)
        if (waits(world, i) && world->uses[i].from == world->now)
            world->starts[i] = world->now;
}

/* The tests' events lie on a grid of ten seconds. */
static void add_maintenance(World *world)
{
    const Events *events = world->site->sources.site.events;
    int32_t machine = world->site->nodes;
    for (Time at = 0; at < 1300 * SECOND; at += 10 * SECOND) {
        Use use = {at, at + 10 * SECOND, {0}};
        int32_t down = 0;
        bool changes = false;
        for (size_t i = 0; i < events->count; i++) {
            Event event = events->items[i];
            down += event.start <= at && at < event.end ? event.nodes : 0;
            changes |=
                event.nodes && event.start < event.end && (event.start == at || event.end == at);
        }
        down = MIN(down, machine);
        for (int32_t kind = 0, first = 0; kind < TEST_GROUPS;
             first += world->site->groups[kind++].count)
            use.amounts[kind] =
                down * (first + world->site->groups[kind].count) / machine - down * first / machine;
        if (down && changes)
            world->uses[world->count++] = use;
        else if (down)
            world->uses[world->count - 1].until = use.until;
    }
}

static Time later(Time next, Time now, Time time)
{
    return time > now ? MIN(next, time) : next;
}

static Time next_instant(const World *world, bool wakes)
{
    Time next = TIME_NEVER;
    for (size_t i = 0; i < world->count; i++) {
        bool is_job = i < world->schedule->count;
        if (is_job && world->starts[i] != TIME_NONE)
            next = later(next, world->now, world->starts[i] + world->schedule->runtimes[i]);
        next = later(next, world->now,
                     is_job ? world->schedule->requests[i].submit : world->uses[i].until);
        next = !is_job || wakes ? later(next, world->now, world->uses[i].from) : next;
    }
    return next;
}

static bool end_jobs(World *world)
{
    bool any = false;
    for (size_t i = 0; i < world->schedule->count; i++)
        if (world->starts[i] != TIME_NONE &&
            world->starts[i] + world->schedule->runtimes[i] == world->now) {
            world->uses[i] = (Use){0};
            any = true;
        }
    return any;
}

Time *site_reference_starts(const TestSite *site, const Schedule *schedule)
{
    const Policy *policy = policy_at((size_t)site->settings.policy);
    World world = {site, schedule, .count = schedule->count,
                   calloc(schedule->count + 1, sizeof(Time)), .now = -1};
    REQUIRE(world.starts);
    for (size_t job = 0; job < schedule->workload->count; job++)
        world.any_gpus |= sizes_of(site, job).gpus > 0;
    for (size_t i = 0; i < schedule->count; i++)
        world.starts[i] = TIME_NONE;
    add_maintenance(&world);
    while ((world.now = next_instant(&world, policy == &policy_conservative)) != TIME_NEVER) {
        bool any_ended = end_jobs(&world);
        if (policy == &policy_conservative)
            pass_conservative(&world, any_ended);
        else
            pass_with_depth(&world, policy == &policy_easy ? site->settings.reservations : 0,
                            policy != &policy_fcfs);
    }
    return world.starts;
}
