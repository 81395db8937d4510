/* Choices that an option gains while the program runs, from plug-ins. The value of such a choice is
 * its own address, far beyond any index, so settings can be read with no table at hand. */
#ifndef FRAGSIM_BASE_OPTIONS_ADDED_CHOICES_H
#define FRAGSIM_BASE_OPTIONS_ADDED_CHOICES_H

#include "base/options/option.h"

typedef struct AddedChoice {
    const char *option, *name;
    const void *meaning;
    const struct AddedChoice *next;
} AddedChoice;

/* NULL if the value is an index. */
const AddedChoice *added_choice_of(size_t value);

/* Stores the choice of this name, if the list has one for the option. */
bool added_choice_set(const AddedChoice *list, const Option *option, void *settings,
                      const char *name);
/* For a name that was refused: adds the list's to the error. */
void added_choices_append(const AddedChoice *list, const Option *option, Error *error);

#endif
