#include "base/options/added_choices.h"

#include <string.h>

enum { LEAST_ADDRESS = 4096 };

const AddedChoice *added_choice_of(size_t value)
{
    const void *address;
    memcpy(&address, &value, sizeof address);
    return value < LEAST_ADDRESS || (int64_t)value < 0 ? NULL : address;
}

bool added_choice_set(const AddedChoice *list, const Option *option, void *settings,
                      const char *name)
{
    for (; list; list = list->next)
        if (strcmp(list->option, option->name) == 0 && strcmp(list->name, name) == 0) {
            *(int64_t *)(void *)((char *)settings + option->offset) = (int64_t)(uintptr_t)list;
            return true;
        }
    return false;
}

void added_choices_append(const AddedChoice *list, const Option *option, Error *error)
{
    for (const char *lead = "; the plug-ins add"; list; list = list->next)
        if (strcmp(list->option, option->name) == 0) {
            error_append(error, "%s %s", lead, list->name);
            lead = ",";
        }
}
