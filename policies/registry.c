#include "policies/registry.h"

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
    return policies[index];
}

const char *policy_name(size_t index)
{
    return index < COUNT_OF(policies) ? policies[index]->name : NULL;
}

static const Order *const orders[] = {
#define POLICY(name)
#define ORDER(name) &order_##name,
#define MODE(name)
#include "policies/list.h"
};

const Order *order_at(size_t index)
{
    return orders[index];
}

const char *order_name(size_t index)
{
    return index < COUNT_OF(orders) ? orders[index]->name : NULL;
}

static const Mode *const modes[] = {
#define POLICY(name)
#define ORDER(name)
#define MODE(name) &mode_##name,
#include "policies/list.h"
};

const Mode *mode_at(size_t index)
{
    return modes[index];
}

const char *mode_name(size_t index)
{
    return index < COUNT_OF(modes) ? modes[index]->name : NULL;
}
