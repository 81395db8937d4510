#include "study/operation/fleet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/folders/manifest.h"
#include "base/options/yaml_options.h"
#include "base/os/path.h"

enum { FORMAT_VERSION = 1 };

#define AT(member) offsetof(OperationSettings, member)

static const Option machine_keys[] = {
    {"name", OPTION_TEXT, AT(name), .operand = "a name"},
    {"log", OPTION_LIST, AT(sources.logs), .operand = "a file"},
    {"cluster", OPTION_TEXT, AT(cluster), .operand = "a file"},
    {"events", OPTION_TEXT, AT(events), .operand = "a file"},
    {"nodes", OPTION_INTEGER, AT(nodes), .least = 1, .most = NODE_LIMIT},
    {"cores-per-node", OPTION_INTEGER, AT(cores_per_node), .least = 1,
     .most = CORES_PER_NODE_LIMIT},
    {"timezone", OPTION_TEXT, AT(sources.read.timezone), .operand = "a time zone"},
    {"partition", OPTION_LIST, AT(sources.read.partitions), .operand = "a name"},
    {0},
};

/* What the released tables and manifests call a fleet. */
#define STORED_NAME "park"

/* The fleet file while it is read. */
typedef struct {
    const char *path;
    const OperationSettings *common;
    OperationNotes *notes;
    Words located;
} Reader;

void fleet_free(Fleet *fleet)
{
    for (size_t i = 0; i < fleet->count; i++)
        operation_free(&fleet->machines[i]);
    operation_free(&fleet->total);
    fleet->count = 0;
}

const Operation *fleet_column(const Fleet *fleet, size_t index)
{
    if (index < fleet->count)
        return &fleet->machines[index];
    return index == fleet->count && fleet->is_fleet ? &fleet->total : NULL;
}

static int locate(Reader *reader, const char **file, size_t line, Error *error)
{
    Path path;
    if (!*file)
        return 0;
    if (path_beside(&path, reader->path, *file, error) < 0)
        return FAIL_HERE(error, reader->path, line);
    if (!path_exists(path.text))
        return FAIL_AT(error, reader->path, line,
                       "there is no file %s; files are found from the fleet file's folder",
                       path.text);
    words_add(&reader->located, path.text);
    if (words_check(&reader->located, error) < 0)
        return -1;
    *file = reader->located.items[reader->located.count - 1];
    return 0;
}

static int read_item(Reader *reader, OperationSettings *own, const Node *item, Error *error)
{
    if (options_set_from_section(machine_keys, own, NULL, item,
                                 "a machine such as {log: a.swf, cluster: a.yaml}", reader->path,
                                 error) < 0)
        return -1;
    if (!own->sources.logs.count)
        return FAIL_AT(error, reader->path, item->line, "the machine lacks its log");
    if (own->cluster && (own->nodes || own->cores_per_node))
        return FAIL_AT(error, reader->path, item->line,
                       "the cluster file gives the machine, so leave out nodes and cores_per_node");
    for (size_t i = 0; i < own->sources.logs.count; i++)
        if (locate(reader, &own->sources.logs.items[i], item->line, error) < 0)
            return -1;
    return locate(reader, &own->cluster, item->line, error) < 0
               ? -1
               : locate(reader, &own->events, item->line, error);
}

static int measure_item(Reader *reader, Fleet *fleet, const Node *item, Error *error)
{
    OperationSettings own = *reader->common;
    Operation *machine = &fleet->machines[fleet->count++];
    own.sources.logs = own.sources.read.partitions = (StringList){0};
    int status = read_item(reader, &own, item, error);
    OperationSettings used = own;
    if (!own.sources.read.partitions.count)
        used.sources.read.partitions = reader->common->sources.read.partitions;
    if (status == 0)
        status = operation_measure(machine, &used, reader->notes, error);
    options_release(machine_keys, &own);
    for (const Operation *other = fleet->machines; status == 0 && other < machine; other++)
        if (strcmp(other->name.text, machine->name.text) == 0)
            return FAIL_AT(error, reader->path, item->line,
                           "two machines are called '%s'; give this one a name",
                           machine->name.text);
    return status;
}

static int measure_root(Reader *reader, Fleet *fleet, const Node *root, Error *error)
{
    static const char *const keys[] = {"machines", "format_version", NULL};
    const Node *list = root->kind == NODE_MAP ? node_member(root, "machines") : root;
    if (yaml_check_version(root, FORMAT_VERSION, reader->path, error) < 0 ||
        (list && list != root &&
         options_set_from_section(&(Option){0}, NULL, keys, root, "", reader->path, error) < 0))
        return -1;
    if (!list || list->kind != NODE_LIST || !list->count || list->count > MOST_MACHINES)
        return FAIL_AT(
            error, reader->path, root->line,
            "expected a list of 1 to %d machines, such as '- {log: a.swf, cluster: a.yaml}'",
            MOST_MACHINES);
    for (const Node *item = list->first; item; item = item->next)
        if (measure_item(reader, fleet, item, error) < 0)
            return -1;
    return 0;
}

static void weigh_machines(Fleet *fleet, Text *warnings)
{
    const Operation *unrated = NULL;
    double sum = 0;
    for (size_t i = fleet->count; i--;)
        unrated = fleet->machines[i].whole.peak_tflops > 0 ? unrated : &fleet->machines[i];
    if (unrated)
        text_format(warnings,
                    "%s has no peak, for lack of a cluster file with ghz, so the machines are "
                    "weighted by their cores\n",
                    unrated->name.text);
    for (size_t i = 0; i < fleet->count; i++)
        sum += fleet->weights[i] =
            unrated ? (double)fleet->machines[i].whole.cores : fleet->machines[i].whole.peak_tflops;
    for (size_t i = 0; i < fleet->count; i++)
        fleet->weights[i] /= sum;
}

/* Of the machines that have that month, or with a month of -1 of each one's whole period. Their
 * clocks may differ, so the period is given from 1970. A month that none has is all 0. */
static Indicators total_of(const Fleet *fleet, int64_t month)
{
    Indicators parts[MOST_MACHINES];
    double weights[MOST_MACHINES];
    size_t count = 0;
    for (size_t i = 0; i < fleet->count; i++) {
        const Operation *machine = &fleet->machines[i];
        size_t at = (size_t)(month - machine->first_month);
        if (month >= 0 && at >= machine->month_count)
            continue;
        parts[count] = month < 0 ? machine->whole : machine->months[at];
        parts[count].from += machine->epoch;
        parts[count].to += machine->epoch;
        weights[count++] = fleet->weights[i];
    }
    return count ? indicators_of_fleet(parts, weights, count) : (Indicators){0};
}

static int total_up(Fleet *fleet, Error *error)
{
    Operation *total = &fleet->total;
    int64_t end = 0;
    *total = (Operation){span_excerpt(span_of(STORED_NAME)), .whole = total_of(fleet, -1),
                         .first_month = fleet->machines->first_month};
    for (const Operation *machine = fleet->machines; machine < fleet->machines + fleet->count;
         machine++) {
        total->first_month = MIN(total->first_month, machine->first_month);
        end = MAX(end, machine->first_month + (int64_t)machine->month_count);
    }
    if (!(total->months = calloc((size_t)(end - total->first_month) + 1, sizeof(Indicators))))
        return FAIL_MEMORY(error);
    for (int64_t month = total->first_month; month < end; month++)
        total->months[total->month_count++] = total_of(fleet, month);
    return 0;
}

int fleet_measure(Fleet *fleet, const char *path, const OperationSettings *settings,
                  OperationNotes *notes, Error *error)
{
    Reader reader = {input_name(path), settings, notes, {0}};
    Digest digest = {0};
    YamlTree *tree = yaml_tree_read(path, &digest, error);
    int status = tree ? measure_root(&reader, fleet, yaml_tree_root(tree), error) : -1;
    yaml_tree_destroy(tree);
    words_free(&reader.located);
    if (status < 0)
        return -1;
    words_add(&notes->paths, path);
    if (notes->manifest && !manifest_add_input(notes->manifest, STORED_NAME, path, digest))
        return FAIL_MEMORY(error);
    fleet->is_fleet = true;
    weigh_machines(fleet, &notes->warnings);
    return total_up(fleet, error);
}
