#include "npb_runner/launchers/rank_call.h"

#include "base/nodes.h"

#define AT(member) offsetof(RankCall, member)

const Option rank_options[] = {
    {"folder", OPTION_TEXT, AT(folder), .operand = "DIR"},
    {"placement", OPTION_TEXT, AT(placement), .operand = "NAME"},
    {"timer", OPTION_TEXT, AT(timer), .operand = "FILE"},
    {"ranks", OPTION_INTEGER, AT(ranks), .least = 1, .most = INT32_MAX},
    {"nodes", OPTION_INTEGER, AT(nodes), .least = 1, .most = INT32_MAX},
    {"threads", OPTION_INTEGER, AT(threads), .most = CORES_PER_NODE_LIMIT},
    {"emulated", OPTION_INTEGER, AT(emulated), .most = INT32_MAX},
    {"first", OPTION_INTEGER, AT(first), .most = NODE_LIMIT},
    {"half", OPTION_INTEGER, AT(half), .most = 2},
    {"bind", OPTION_INTEGER, AT(bind), .most = INT32_MAX},
    {"slurm", OPTION_FLAG, AT(slurm), .operand = NULL},
    {"number", OPTION_TEXT, AT(number), .operand = "VARIABLE"},
    {"interval", OPTION_DURATION, AT(interval), .operand = "TIME"},
    {"counters", OPTION_LIST, AT(counters), .operand = "FILE"},
    {0},
};
