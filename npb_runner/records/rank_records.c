#include "npb_runner/records/rank_records.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/folders/journal.h"
#include "base/names.h"

static const char *const parts[] = {"mpi", "io", "compute"};
static const char *const part_seconds[] = {"mpi_seconds", "io_seconds", "compute_seconds"};
static const char *const part_shares[] = {"mpi_share", "io_share", "compute_share"};

static int take_record(void *record, Span line, Error *error)
{
    (void)error;
    cJSON_Delete(*(cJSON **)record);
    *(cJSON **)record = cJSON_Parse(line.at);
    return 0;
}

static int read_record(const char *folder, int32_t rank, cJSON **record, Error *error)
{
    Path path;
    return path_format(&path, error, "%s/%d.json", folder, rank) < 0
               ? -1
               : journal_read(path.text, take_record, record, error);
}

/* NFS remembers that a file was missing, until its folder is opened again. */
static void look_anew(const char *folder)
{
    DIR *opened = opendir(folder);
    if (opened)
        closedir(opened);
}

int rank_records_read(RankRecords *ranks, const char *folder, Error *error)
{
    ranks->records = calloc((size_t)ranks->layout.ranks, sizeof(cJSON *));
    if (!ranks->records)
        return FAIL_MEMORY(error);
    look_anew(folder);
    for (int32_t rank = 0; rank < ranks->layout.ranks; rank++)
        if (read_record(folder, rank, &ranks->records[rank], error) < 0)
            return -1;
    return 0;
}

int rank_records_read_stays(Layout layout, const char *folder, Stay *stays, Error *error)
{
    look_anew(folder);
    for (int32_t rank = 0; rank < layout.ranks; rank++) {
        Seat seat = layout_seat(layout, rank);
        cJSON *record = NULL;
        if (seat.slot)
            continue;
        int status = read_record(folder, rank, &record, error);
        stays[seat.node] = (Stay){fmin(json_number(record, "began"), INFINITY),
                                  fmin(json_number(record, "ended"), INFINITY)};
        cJSON_Delete(record);
        if (status < 0)
            return -1;
    }
    return 0;
}

void rank_records_free(RankRecords *ranks)
{
    for (int32_t rank = 0; ranks->records && rank < ranks->layout.ranks; rank++)
        cJSON_Delete(ranks->records[rank]);
    free(ranks->records);
    ranks->records = NULL;
}

bool rank_records_are_whole(const RankRecords *ranks)
{
    for (int32_t rank = 0; rank < ranks->layout.ranks; rank++)
        if (isnan(json_number(ranks->records[rank], "seconds")))
            return false;
    return true;
}

bool rank_records_ran_apart(const RankRecords *ranks)
{
    const cJSON *timer = cJSON_GetObjectItem(ranks->records[0], "microseconds");
    return ranks->layout.ranks > 1 && json_number(timer, "world_size") == 1;
}

double rank_records_seconds(const RankRecords *ranks)
{
    double longest = 0;
    for (int32_t rank = 0; rank < ranks->layout.ranks; rank++)
        longest = fmax(longest, json_number(ranks->records[rank], "seconds"));
    return longest;
}

static bool holds(const cJSON *numbers, double wanted)
{
    JSON_EACH (number, numbers)
        if (number->valuedouble == wanted)
            return true;
    return false;
}

static int check_core(const cJSON *record, int32_t rank, Error *why)
{
    JSON_EACH (cpu, cJSON_GetObjectItem(record, "cpus"))
        if (!holds(cJSON_GetObjectItem(record, "planned_cpus"), cpu->valuedouble))
            return FAIL(why,
                        "rank %d left its core for CPU %g; the program or its MPI binds by itself",
                        rank, cpu->valuedouble);
    return 0;
}

/* Nodes appear in the order of their numbers, whether ranks go by block or in a cycle. */
static int check_node(const RankRecords *ranks, Names *seen, int32_t rank, Error *why)
{
    const char *name = json_text(ranks->records[rank], "node");
    int32_t planned = layout_seat(ranks->layout, rank).node;
    if (ranks->names && strcmp(name, ranks->names->items[planned]) != 0)
        return FAIL(why, "rank %d ran on %s instead of %s", rank, name,
                    ranks->names->items[planned]);
    uint32_t node = names_add(seen, span_of(name));
    if (node != (uint32_t)planned)
        return FAIL(why,
                    "rank %d ran on %s, which is not the launch's node %d of %d; do two hosts name "
                    "one machine?",
                    rank, name, planned + 1, ranks->layout.nodes);
    return 0;
}

int rank_records_check_places(const RankRecords *ranks, Error *why)
{
    Names seen = {0};
    int status = 0;
    for (int32_t rank = 0; status == 0 && rank < ranks->layout.ranks; rank++)
        status = !ranks->emulated && check_node(ranks, &seen, rank, why) < 0
                     ? -1
                     : check_core(ranks->records[rank], rank, why);
    names_free(&seen);
    return status;
}

static double seconds_in_part(const cJSON *record, size_t part)
{
    return json_number(cJSON_GetObjectItem(record, "microseconds"), parts[part]) / SECOND;
}

static cJSON *binding_json(const RankRecords *ranks, int32_t rank)
{
    const cJSON *record = ranks->records[rank];
    const cJSON *cpus = cJSON_GetObjectItem(record, "cpus");
    cJSON *binding = cJSON_CreateObject();
    bool whole = json_put_real(binding, "rank", rank) &&
                 json_put_real(binding, "node", layout_seat(ranks->layout, rank).node) &&
                 json_put_text(binding, "host", record ? json_text(record, "node") : NULL) &&
                 json_put(binding, "cpus", cpus ? cJSON_Duplicate(cpus, true) : cJSON_CreateNull());
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        whole &= json_put_real(binding, part_seconds[part], seconds_in_part(record, part));
    return json_if_whole(binding, whole);
}

static double total(const RankRecords *ranks, const char *key)
{
    double sum = 0;
    for (int32_t rank = 0; rank < ranks->layout.ranks; rank++)
        sum += json_number(ranks->records[rank], key);
    return sum;
}

static bool add_shares(const RankRecords *ranks, cJSON *run)
{
    double sums[COUNT_OF(parts)] = {0};
    bool whole = true;
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        for (int32_t rank = 0; rank < ranks->layout.ranks; rank++)
            sums[part] += seconds_in_part(ranks->records[rank], part);
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        whole &= json_put_real(run, part_shares[part], sums[part] / (sums[0] + sums[1] + sums[2]));
    return whole && json_put_real(run, "cpu_seconds", total(ranks, "cpu_seconds")) &&
           json_put_real(run, "sampler_setup_seconds", total(ranks, "sampler_setup_seconds")) &&
           json_put_real(run, "sampler_seconds", total(ranks, "sampler_seconds"));
}

/* Of the ranks that said where they were. */
typedef struct {
    Names hosts, kernels, cpus;
    size_t cpus_given; /* counted for each rank that has it */
    bool lacks_cores, failed;
} Places;

static void note_place(Places *places, const cJSON *record)
{
    Text name = {0};
    JSON_EACH (cpu, cJSON_GetObjectItem(record, "planned_cpus")) {
        text_clear(&name);
        text_format(&name, "%s %g", json_text(record, "kernel"), cpu->valuedouble);
        places->cpus_given++;
        places->failed |= name.failed || names_add(&places->cpus, text_span(&name)) == NAME_NONE;
    }
    places->lacks_cores |= cJSON_HasObjectItem(record, "on_partners_core") ||
                           cJSON_HasObjectItem(record, "threads_share_cores");
    places->failed |=
        names_add(&places->hosts, span_of(json_text(record, "node"))) == NAME_NONE ||
        names_add(&places->kernels, span_of(json_text(record, "kernel"))) == NAME_NONE;
    text_free(&name);
}

static bool add_places(const RankRecords *ranks, cJSON *run)
{
    Places places = {0};
    cJSON *hosts = cJSON_AddArrayToObject(run, "hosts");
    for (int32_t rank = 0; rank < ranks->layout.ranks; rank++)
        if (ranks->records[rank])
            note_place(&places, ranks->records[rank]);
    for (size_t i = 0; i < places.hosts.count; i++)
        places.failed |= !json_put_text(hosts, NULL, places.hosts.spellings[i]);
    bool whole =
        !places.failed &&
        cJSON_AddBoolToObject(run, "emulated",
                              ranks->emulated || places.kernels.count < places.hosts.count) &&
        cJSON_AddBoolToObject(run, "shared_cores",
                              places.cpus.count < places.cpus_given || places.lacks_cores);
    names_free(&places.hosts);
    names_free(&places.kernels);
    names_free(&places.cpus);
    return whole;
}

int rank_records_describe(const RankRecords *ranks, cJSON *run, Error *error)
{
    bool whole = add_shares(ranks, run) && add_places(ranks, run);
    cJSON *bindings = cJSON_AddArrayToObject(run, "bindings");
    for (int32_t rank = 0; whole && rank < ranks->layout.ranks; rank++)
        whole = json_put(bindings, NULL, binding_json(ranks, rank));
    return whole ? 0 : FAIL_MEMORY(error);
}
