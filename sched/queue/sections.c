#include "sched/queue/sections.h"

#include "base/memory.h"

_Static_assert(MOST_CLASSES <= 64, "each class needs a bit");

bool sections_insert(Sections *sections, QueueTree *tree, RequestId request)
{
    uint32_t number = sections->of_request[request];
    Section *section = &sections->items[number];
    if (!section->count) {
        if (!ARRAY_RESERVE(sections->occupied, sections->occupied_capacity,
                           sections->occupied_count + 1))
            return false;
        section->position = (uint32_t)sections->occupied_count;
        section->is_shown = sections->shows(sections->context, number);
        sections->occupied[sections->occupied_count++] = number;
    }
    queue_tree_insert_under(tree, &section->root, request);
    section->count++;
    sections->shown_jobs += section->is_shown;
    sections->is_summarised &= !section->is_shown;
    return true;
}

void sections_remove(Sections *sections, QueueTree *tree, RequestId request)
{
    Section *section = &sections->items[sections->of_request[request]];
    queue_tree_remove_under(tree, &section->root, request);
    sections->shown_jobs -= section->is_shown;
    sections->is_summarised &= !section->is_shown;
    if (--section->count)
        return;
    uint32_t last = sections->occupied[--sections->occupied_count];
    sections->occupied[section->position] = last;
    sections->items[last].position = section->position;
}

void sections_review(Sections *sections, uint64_t changed)
{
    for (size_t i = 0; i < sections->occupied_count; i++) {
        Section *section = &sections->items[sections->occupied[i]];
        if ((changed != EVERY_SECTION && !(section->signature & changed)) ||
            sections->shows(sections->context, sections->occupied[i]) == section->is_shown)
            continue;
        section->is_shown = !section->is_shown;
        if (section->is_shown)
            sections->shown_jobs += section->count;
        else
            sections->shown_jobs -= section->count;
        sections->is_summarised = false;
    }
}

const Sections *sections_summarise(Sections *sections, const QueueTree *tree)
{
    if (sections->is_summarised)
        return sections;
    sections->narrowest = INT32_MAX;
    sections->classes = 0;
    for (size_t i = 0; i < sections->occupied_count; i++) {
        const Section *section = &sections->items[sections->occupied[i]];
        if (!section->is_shown)
            continue;
        int32_t narrowest = queue_tree_narrowest_under(tree, section->root);
        sections->narrowest = MIN(sections->narrowest, narrowest);
        sections->classes |= UINT64_C(1) << section->class_id;
    }
    sections->is_summarised = true;
    return sections;
}

Finding sections_find(const Sections *sections, const QueueTree *tree, uint64_t classes,
                      const Search *search, Finding best)
{
    for (size_t i = 0; i < sections->occupied_count; i++) {
        const Section *section = &sections->items[sections->occupied[i]];
        if (!section->is_shown || !(classes >> section->class_id & 1) || section->tier < best.tier)
            continue;
        Priority found = queue_tree_find_under(
            tree, section->root, search, section->tier > best.tier ? LAST_OF_ALL : best.priority);
        if (found.request != NO_REQUEST)
            best = (Finding){section->tier, found};
    }
    return best;
}
