#include "workloads/formats/batsim/profiles.h"

#include <stdlib.h>

#include "base/memory.h"
#include "workloads/formats/format.h"
#include "workloads/formats/json/fields.h"

enum { NESTING_LIMIT = 64, CAPITAL_MARK = '^' };

typedef enum { UNDEFINED, TIMED, SEQUENCE, BEING_SUMMED, BROKEN } State;

struct BatsimProfile {
    State state;
    Time time; /* when TIMED, or TIME_NONE; while BEING_SUMMED, the sum so far */
    int64_t repeat;
    size_t next_part, end_of_parts;
    size_t line; /* of its definition, else of its first mention */
};

void batsim_profiles_free(BatsimProfiles *profiles)
{
    names_free(&profiles->keys);
    text_free(&profiles->key);
    free(profiles->items);
    free(profiles->parts);
}

/* Names are blind to letter case and Batsim is not, so a key has a mark before each capital. */
static void make_key(Text *key, Span name)
{
    text_clear(key);
    for (size_t i = 0; i < name.size; i++) {
        if ((name.at[i] >= 'A' && name.at[i] <= 'Z') || name.at[i] == CAPITAL_MARK)
            text_add_char(key, CAPITAL_MARK);
        text_add_char(key, name.at[i]);
    }
}

static Excerpt name_of(const BatsimProfiles *profiles, uint32_t number)
{
    char name[2 * sizeof(Excerpt)] = "";
    size_t size = 0;
    for (const char *at = profiles->keys.spellings[number]; *at && size < sizeof name; at++) {
        at += *at == CAPITAL_MARK;
        name[size++] = *at;
    }
    return span_excerpt((Span){name, size});
}

uint32_t batsim_profiles_number(BatsimProfiles *profiles, Span name, size_t line)
{
    size_t count = profiles->keys.count;
    make_key(&profiles->key, name);
    if (profiles->key.failed || !ARRAY_RESERVE(profiles->items, profiles->capacity, count + 1))
        return NAME_NONE;
    profiles->items[count] = (BatsimProfile){.state = UNDEFINED, .line = line};
    return names_add(&profiles->keys, text_span(&profiles->key));
}

static int read_sequence(BatsimProfiles *profiles, const cJSON *definition, BatsimProfile *profile,
                         Error *error)
{
    const cJSON *parts = json_member(definition, "seq");
    const cJSON *repeat = json_member(definition, "repeat");
    repeat = repeat ? repeat : json_member(definition, "nb"); /* before Batsim 2 */
    if (repeat && (number_parse_integer(json_span(repeat), &profile->repeat) != NUMBER_OK ||
                   profile->repeat < 0))
        return fail_field(json_span(repeat), repeat->string, "a count", error);
    if (!cJSON_IsArray(parts))
        return fail_field(json_span(parts), "seq", "an array of profiles' names", error);
    profile->state = SEQUENCE;
    profile->next_part = profiles->part_count;
    JSON_EACH (part, parts) {
        uint32_t number = batsim_profiles_number(profiles, json_span(part), profile->line);
        if (number == NAME_NONE ||
            !ARRAY_RESERVE(profiles->parts, profiles->part_capacity, profiles->part_count + 1))
            return FAIL_MEMORY(error);
        profiles->parts[profiles->part_count++] = number;
    }
    profile->end_of_parts = profiles->part_count;
    return 0;
}

static int read_delay(const cJSON *definition, BatsimProfile *profile, Error *error)
{
    const cJSON *delay = json_member(definition, "delay");
    if (!delay)
        return FAIL(error, "the delay profile has no \"delay\"; expected its seconds");
    if (json_seconds(delay, "delay", &profile->time, error) < 0)
        return -1;
    profile->time = MAX(profile->time, 0);
    return 0;
}

/* Flops and bytes give no time without a platform, but the file's author may have noted one. */
static Time noted_time(const cJSON *definition)
{
    static const char *const keys[] = {"expected_execution_time", "runtime"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        Time time;
        if (number_parse_scaled(json_word(definition, keys[i]), SECOND, TIME_LIMIT, &time) ==
                NUMBER_OK &&
            time > 0)
            return time;
    }
    return TIME_NONE;
}

static int read_profile(BatsimProfiles *profiles, const cJSON *definition, BatsimProfile *profile,
                        Error *error)
{
    Span type = json_word(definition, "type");
    if (!type.size)
        return FAIL(error, "the profile has no \"type\"; expected one such as \"delay\"");
    if (span_is(type, "delay") || span_is(type, "DelayProfile"))
        return read_delay(definition, profile, error);
    if (span_is(type, "composed") || span_is(type, "sequence") ||
        span_is(type, "sequential_composition") || span_is(type, "SequentialCompositionProfile"))
        return read_sequence(profiles, definition, profile, error);
    profile->time = noted_time(definition);
    return 0;
}

int batsim_profiles_define(BatsimProfiles *profiles, Span name, const cJSON *definition,
                           size_t line, Error *error)
{
    BatsimProfile profile = {.state = TIMED, .repeat = 1, .line = line};
    uint32_t number = batsim_profiles_number(profiles, name, line);
    if (number == NAME_NONE)
        return FAIL_MEMORY(error);
    if (profiles->items[number].state != UNDEFINED)
        return FAIL(error, "the profile '%s' is defined on line %zu already",
                    span_excerpt(name).text, profiles->items[number].line);
    if (read_profile(profiles, definition, &profile, error) < 0)
        return -1;
    profiles->items[number] = profile;
    return 0;
}

/* The sequences that are being summed, the outermost first. */
typedef struct {
    uint32_t numbers[NESTING_LIMIT];
    size_t count;
} Trail;

/* Takes the last profile of the trail one step on. It gives what is wrong with it, or NULL. Each
 * profile is summed once, so sequences of sequences cannot multiply the work. */
static const char *sum_on(BatsimProfiles *profiles, Trail *trail)
{
    BatsimProfile *profile = &profiles->items[trail->numbers[trail->count - 1]];
    if (profile->state == UNDEFINED || profile->state == BROKEN)
        return "is not among the \"profiles\"";
    if (profile->state == TIMED) {
        trail->count--;
        return NULL;
    }
    profile->state = BEING_SUMMED;
    if (profile->next_part == profile->end_of_parts) {
        if (profile->time != TIME_NONE && (Wide)profile->time * profile->repeat > TIME_LIMIT)
            return "lasts longer than the limit of 10^11 s";
        profile->time *= profile->time == TIME_NONE ? 1 : profile->repeat;
        profile->state = TIMED;
        return NULL;
    }
    uint32_t number = profiles->parts[profile->next_part];
    const BatsimProfile *part = &profiles->items[number];
    if (part->state == BEING_SUMMED)
        return "is a part of itself";
    if (part->state != TIMED) {
        if (trail->count == NESTING_LIMIT)
            return "is nested deeper than the limit of 64 levels";
        trail->numbers[trail->count++] = number;
        return NULL;
    }
    profile->next_part++;
    profile->time = profile->time == TIME_NONE || part->time == TIME_NONE
                        ? TIME_NONE
                        : MIN(profile->time + part->time, TIME_LIMIT + 1);
    return NULL;
}

int batsim_profiles_time(BatsimProfiles *profiles, uint32_t number, const char *file, Time *time,
                         Error *error)
{
    Trail trail = {{number}, 1};
    const char *fault = NULL;
    while (trail.count && !fault)
        fault = sum_on(profiles, &trail);
    *time = profiles->items[number].time;
    if (!fault)
        return 0;
    for (size_t i = 0; i < trail.count; i++)
        profiles->items[trail.numbers[i]].state = BROKEN;
    number = trail.numbers[trail.count - 1];
    return FAIL_AT(error, file, profiles->items[number].line, "the profile '%s' %s",
                   name_of(profiles, number).text, fault);
}
