/* The policies, orders and modes of list.h. */
#ifndef FRAGSIM_POLICIES_REGISTRY_H
#define FRAGSIM_POLICIES_REGISTRY_H

#include "policies/fragment/mode.h"

#define POLICY(name) extern const Policy policy_##name;
#define ORDER(name) extern const Order order_##name;
#define MODE(name) extern const Mode mode_##name;
#include "policies/list.h"

enum { MODE_OFF }; /* its index */

/* By index, or by the value of a plug-in's AddedChoice. The names end with NULL. */
const Policy *policy_at(size_t index);
const char *policy_name(size_t index);
const Order *order_at(size_t index);
const char *order_name(size_t index);
const Mode *mode_at(size_t index);
const char *mode_name(size_t index);

#endif
