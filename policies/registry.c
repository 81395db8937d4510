#include "policies/registry.h"

#include "base/options/added_choices.h"

const Order order_arrival = {.name = "arrival"};
const Mode mode_off = {.name = "off"};

static const Policy *const policies[] = {
#define POLICY(name) &policy_##name,
#define ORDER(name)
#define MODE(name)
#include "policies/list.h"
};

const Policy *policy_at(size_t index)
{
    const AddedChoice *added = added_choice_of(index);
    return added ? added->meaning : policies[index];
}

const char *policy_name(size_t index)
{
    return index < COUNT_OF(policies) || added_choice_of(index) ? policy_at(index)->name : NULL;
}

static const Order *const orders[] = {
#define POLICY(name)
#define ORDER(name) &order_##name,
#define MODE(name)
#include "policies/list.h"
};

const Order *order_at(size_t index)
{
    const AddedChoice *added = added_choice_of(index);
    return added ? added->meaning : orders[index];
}

const char *order_name(size_t index)
{
    return index < COUNT_OF(orders) || added_choice_of(index) ? order_at(index)->name : NULL;
}

static const Mode *const modes[] = {
#define POLICY(name)
#define ORDER(name)
#define MODE(name) &mode_##name,
#include "policies/list.h"
};

const Mode *mode_at(size_t index)
{
    const AddedChoice *added = added_choice_of(index);
    return added ? added->meaning : modes[index];
}

const char *mode_name(size_t index)
{
    return index < COUNT_OF(modes) || added_choice_of(index) ? mode_at(index)->name : NULL;
}
