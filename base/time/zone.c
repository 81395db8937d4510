/* The C library knows one zone at a time, that of the whole process's TZ. So a zone's file is read
 * here; RFC 8536 defines it. */
#include "base/time/zone.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/path.h"
#include "base/time/duration.h"
#include "base/time/zone_rule.h"

enum { MOST_SPELLS = 512, FIRST_YEAR = 1970, END_YEAR = 2100 };
enum { FILE_LIMIT = 1 << 15, HEADER_SIZE = 44, TYPE_SIZE = 6 };

/* A stretch with one offset from UTC. */
typedef struct {
    Time from, offset;
} Spell;

struct Zone {
    size_t count;
    Spell spells[MOST_SPELLS];
};

/* A data block of a zone file: the changes of the clock, each to one of a few types of time. */
typedef struct {
    size_t changes, types, time_size;
    const char *instants, *type_of_change, *offsets;
} Block;

static int64_t big_endian(const char *bytes, size_t size)
{
    uint64_t value = *bytes & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | (unsigned char)bytes[i];
    return (int64_t)value;
}

static bool take_block(Span *file, size_t time_size, Block *block)
{
    enum { UT_MARKS, STANDARD_MARKS, LEAP_SECONDS, CHANGES, TYPES, LETTERS, COUNTS };
    const size_t sizes[COUNTS] = {1, 1, time_size + 4, time_size + 1, TYPE_SIZE, 1};
    size_t counts[COUNTS];
    uint64_t size = HEADER_SIZE;
    if (file->size < HEADER_SIZE || memcmp(file->at, "TZif", 4) != 0)
        return false;
    for (size_t i = 0; i < COUNTS; i++) {
        counts[i] = (uint32_t)big_endian(file->at + HEADER_SIZE - 4 * (COUNTS - i), 4);
        size += (uint64_t)counts[i] * sizes[i];
    }
    if (size > file->size || !counts[TYPES])
        return false;
    *block = (Block){counts[CHANGES], counts[TYPES], time_size, .instants = file->at + HEADER_SIZE};
    block->type_of_change = block->instants + block->changes * time_size;
    block->offsets = block->type_of_change + block->changes;
    *file = span_after(*file, (size_t)size);
    return true;
}

/* Changes come in order. What holds in 1970 is taken to have held for ever. */
static void add_change(Zone *zone, int64_t instant, int64_t offset)
{
    Spell *last = &zone->spells[zone->count - 1];
    if (instant <= 0 || (instant < TIME_LIMIT / SECOND && instant * SECOND == last->from))
        last->offset = offset * SECOND;
    else if (instant < TIME_LIMIT / SECOND && offset * SECOND != last->offset &&
             zone->count < MOST_SPELLS)
        zone->spells[zone->count++] = (Spell){instant * SECOND, offset * SECOND};
}

static void follow_rule(Zone *zone, const ZoneRule *rule, int64_t after)
{
    for (int year = FIRST_YEAR; year < END_YEAR; year++) {
        int64_t instants[] = {zone_rule_instant(rule, 0, year), zone_rule_instant(rule, 1, year)};
        bool is_southern = instants[1] < instants[0];
        for (size_t i = 0; i < COUNT_OF(instants); i++)
            if (instants[i ^ is_southern] > after)
                add_change(zone, instants[i ^ is_southern], rule->changes[i ^ is_southern].offset);
    }
}

/* Since version 2, the block with times of 32 bits is followed by one with 64, and by the rule for
 * the years after its last change. */
static bool parse_file(Zone *zone, Span file)
{
    Block block;
    ZoneRule rule;
    int64_t instant = 0;
    if (!take_block(&file, 4, &block) || (file.size && !take_block(&file, 8, &block)))
        return false;
    zone->spells[zone->count++] = (Spell){-2 * TIME_LIMIT, big_endian(block.offsets, 4) * SECOND};
    for (size_t i = 0; i < block.changes; i++) {
        size_t type = (unsigned char)block.type_of_change[i];
        if (type >= block.types)
            return false;
        instant = big_endian(block.instants + i * block.time_size, block.time_size);
        add_change(zone, instant, big_endian(block.offsets + type * TYPE_SIZE, 4));
    }
    if (span_take(&file, "\n") && zone_rule_parse(span_take_until(&file, '\n'), &rule))
        follow_rule(zone, &rule, instant);
    return true;
}

static bool read_file(Zone *zone, const char *path)
{
    char bytes[FILE_LIMIT];
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return parse_file(zone, (Span){bytes, size});
}

static int read_named(Zone *zone, const char *name, Error *error)
{
    const char *folder = getenv("TZDIR") ? getenv("TZDIR") : "/usr/share/zoneinfo";
    Path path;
    if (!strchr(name, '.') && path_format(&path, error, "%s/%s", folder, name) == 0 &&
        read_file(zone, path.text))
        return 0;
    return FAIL(error,
                "there is no time zone '%s' in %s; expected a name such as Europe/Berlin (from "
                "the package tzdata), or an offset such as +02:00",
                span_excerpt(span_of(name)).text, folder);
}

Zone *zone_create(const char *name, Error *error)
{
    Zone *zone = calloc(1, sizeof *zone);
    if (!zone) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    if (offset_parse(span_of(name), &zone->spells->offset)) {
        zone->spells[zone->count++].from = -2 * TIME_LIMIT;
    } else if (read_named(zone, name, error) < 0) {
        free(zone);
        return NULL;
    }
    return zone;
}

void zone_destroy(Zone *zone)
{
    free(zone);
}

Time zone_instant(const Zone *zone, Time wall, Time earliest)
{
    if (!zone)
        return wall;
    const Spell *spell = zone->spells; /* the last that has begun by its own clock */
    for (size_t left = zone->count; left > 1; left -= left / 2)
        spell += spell[left / 2].from + spell[left / 2].offset <= wall ? left / 2 : 0;
    Time before = spell > zone->spells ? wall - spell[-1].offset : TIME_NEVER;
    return before < spell->from && before >= earliest ? before : wall - spell->offset;
}
