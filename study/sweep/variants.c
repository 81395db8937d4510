#include "study/sweep/variants.h"

#include <stdlib.h>

#include "base/memory.h"

void variants_free(Variants *variants)
{
    free(variants->items);
    free(variants->slots);
    *variants = (Variants){0};
}

static bool are_equal(const ReplaySettings *a, const ReplaySettings *b)
{
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++)
        if (replay_setting(a, i) != replay_setting(b, i))
            return false;
    return true;
}

static uint32_t *slot_for(const Variants *variants, const ReplaySettings *settings)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++) {
        hash = (hash ^ replay_setting(settings, i)) * UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 32;
    }
    for (;; hash++) {
        uint32_t *slot = &variants->slots[hash & (variants->slot_count - 1)];
        if (!*slot || are_equal(&variants->items[*slot - 1].settings, settings))
            return slot;
    }
}

static bool double_slots(Variants *variants)
{
    free(variants->slots);
    variants->slot_count = MAX(2 * variants->slot_count, 64);
    variants->slots = calloc(variants->slot_count, sizeof *variants->slots);
    for (uint32_t i = 0; variants->slots && i < variants->count; i++)
        *slot_for(variants, &variants->items[i].settings) = i + 1;
    return variants->slots;
}

uint32_t variants_add(Variants *variants, const ReplaySettings *settings, size_t repeats)
{
    if (!ARRAY_RESERVE(variants->items, variants->capacity, variants->count + 1) ||
        (2 * variants->count >= variants->slot_count && !double_slots(variants)))
        return NO_VARIANT;
    uint32_t *slot = slot_for(variants, settings);
    if (!*slot) {
        variants->items[variants->count++] = (Variant){*settings, variants->runs};
        variants->runs += repeats;
        *slot = (uint32_t)variants->count;
    }
    return *slot - 1;
}

size_t variants_run(const Variants *variants, uint32_t variant, size_t repeat)
{
    size_t first = variants->items[variant].first_run;
    size_t end =
        variant + 1 < variants->count ? variants->items[variant + 1].first_run : variants->runs;
    return first + repeat % (end - first);
}

const Variant *variants_of_run(const Variants *variants, size_t run)
{
    const Variant *variant = variants->items;
    for (size_t left = variants->count; left > 1; left -= left / 2)
        variant += variant[left / 2].first_run <= run ? left / 2 : 0;
    return variant;
}
