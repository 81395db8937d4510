#include "workloads/formats/table/columns.h"

#include <string.h>

#include "base/suggest.h"
#include "base/time/time_text.h"

/* The other names are those of Batsim's schedules and of the traces of Eagle, Helios, Acme, PM100,
 * F-DATA and Supercloud, and their kin. What was allocated comes before what was asked for. PM100's
 * `nodes` is a list, and `queue` is left out, since in Helios and Acme it is the wait. */
const CsvColumn table_columns[COLUMN_COUNT] = {
    {"job_id", CSV_REQUIRED, .other_names = "id_job,jid,job_number,id,job"},
    {"submit", CSV_REQUIRED,
     .other_names = "submission_time,submit_time,time_submit,submitted_time,submitted_at,submitted,"
                    "submit_date,subtime,arrival_time,arrival,adt"},
    {"cores", CSV_REQUIRED,
     .other_names = "requested_number_of_resources,num_cores_alloc,num_cpus_alloc,cores_alloc,"
                    "cpus_alloc,alloc_cpus,cnumat,cpus,ncpus,ncores,num_cores,num_cpus,cpu_num,"
                    "core_num,cpu_count,core_count,processors,num_processors,procs,nprocs,"
                    "num_cores_req,num_cpus_req,cores_req,cpus_req,req_cpus,processors_req,cnumr",
     .stand_in = "nodes"},
    {"runtime", CSV_REQUIRED,
     .other_names = "execution_time,duration,elapsed,elapsed_time,wallclock_used,walltime_used,"
                    "used_walltime",
     .stand_in = "end"},
    {"estimate", CSV_GUARDED,
     .other_names = "requested_time,time_limit,wallclock_req,walltime_req,req_walltime,"
                    "requested_walltime,walltime_limit,req_time,time_req,elpl,walltime"},
    {"app", .need = CSV_GUARDED},
    {"fragment", .need = CSV_GUARDED},
    {"wait", CSV_OPTIONAL, .other_names = "waiting_time,wait_time"},
    {"nodes", CSV_OPTIONAL,
     .other_names = "num_nodes_alloc,nodes,nodes_alloc,nnuma,nnodes,num_nodes,node_num,node_count,"
                    "num_nodes_req,nodes_req,nnumr"},
    {"gpus", CSV_OPTIONAL,
     .other_names =
         "num_gpus_alloc,gpus_alloc,ngpus,num_gpus,gpu_num,gpu_count,num_gpus_req,gpus_req"},
    {"memory_gib", CSV_OPTIONAL, .other_names = "mem_gib"},
    {"mpi_fraction", .need = CSV_OPTIONAL},
    {"io_fraction", .need = CSV_OPTIONAL},
    {"user", CSV_OPTIONAL, .other_names = "user_name,user_id,id_user,uid,usr"},
    {"account", CSV_OPTIONAL, .other_names = "project"},
    {"partition", CSV_OPTIONAL, .other_names = "queue_name,vc"},
    {"name", CSV_OPTIONAL, .other_names = "job_name,jnam"},
    {"executable", .need = CSV_OPTIONAL},
    {"resources", .need = CSV_OPTIONAL},
    {"qos", .need = CSV_SPARE},
    {"node_list", .need = CSV_SPARE},
    {"eligible", CSV_SPARE, .other_names = "eligible_time,time_eligible"},
    {"after", .need = CSV_SPARE},
    {"array", .need = CSV_SPARE},
    {"throttle", .need = CSV_SPARE},
    {"threads", CSV_SPARE, .other_names = "threads_per_rank,cpus_per_task,omp_num_threads"},
    {"ranks", CSV_SPARE, .other_names = "ntasks,num_tasks"},
    {"start", CSV_SPARE,
     .other_names = "start_time,time_start,starting_time,started_at,started,start_date,sdt"},
    {"end", CSV_SPARE,
     .other_names =
         "end_time,time_end,finish_time,ended_at,finished_at,ended,finished,end_date,edt"},
    {"unix_names", .need = CSV_SPARE},
    {"state", CSV_SPARE, .other_names = "job_state"}};

static const char *column_name(size_t index)
{
    return index < COLUMN_COUNT ? table_columns[index].name : NULL;
}

/* 0 if the heading does not end in one: it may hold a colon itself. */
static Time take_unit(Span *heading)
{
    static const struct {
        const char *symbol;
        Time size;
    } units[] = {{":ms", SECOND / 1000}, {":s", SECOND}, {":min", MINUTE}, {":h", HOUR}};
    const char *colon = memrchr(heading->at, ':', heading->size);
    size_t before = colon ? (size_t)(colon - heading->at) : heading->size;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_is(span_after(*heading, before), units[i].symbol)) {
            heading->size = before;
            return units[i].size;
        }
    return 0;
}

static bool holds_times(int column)
{
    return column == SUBMIT || column == RUNTIME || column == ESTIMATE || column == WAIT ||
           column == ELIGIBLE || column == START || column == END;
}

static int add_item(ColumnMap *map, Span item, Error *error)
{
    if (!memchr(item.at, '=', item.size))
        return FAIL(error,
                    "--column-map has '%s'; expected NAME=HEADING, such as estimate=limit:min",
                    span_excerpt(item).text);
    Excerpt name = span_excerpt(span_trim(span_take_until(&item, '=')));
    int column = name_lookup(column_name, name.text, "name in --column-map", error);
    if (column < 0)
        return -1;
    if (map->columns[column].heading.at)
        return FAIL(error, "--column-map names %s twice; keep one", name.text);
    if ((map->units[column] = take_unit(&item)) && !holds_times(column))
        return FAIL(error, "--column-map gives %s a unit, but it is no time", name.text);
    map->columns[column].heading = span_trim(item);
    return 0;
}

int column_map_parse(ColumnMap *map, const StringList *lists, Error *error)
{
    *map = (ColumnMap){.units = {0}};
    memcpy(map->columns, table_columns, sizeof table_columns);
    for (size_t i = 0; i < lists->count; i++)
        for (Span rest = span_of(lists->items[i]); rest.size;)
            if (add_item(map, span_take_item(&rest), error) < 0)
                return -1;
    return 0;
}
