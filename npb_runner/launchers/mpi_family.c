#include "npb_runner/launchers/mpi_family.h"

#include <string.h>
#include <unistd.h>

#include "base/os/process.h"

static void add_open_mpi_options(int32_t ranks, const char *hostfile, Words *command)
{
    WORDS_ADD(command, "--oversubscribe", "--bind-to", "none", "-n");
    words_format(command, "%d", ranks);
    if (geteuid() == 0)
        words_add(command, "--allow-run-as-root");
    if (hostfile) {
        WORDS_ADD(command, "--map-by", "seq", "--hostfile", hostfile);
    } else {
        words_add(command, "--host");
        words_format(command, "localhost:%d", ranks);
    }
}

static void add_open_mpi_environment(Words *environment)
{
    (void)environment; /* --bind-to outranks it */
}

const MpiFamily family_open_mpi = {"--mpi=pmix", "OMPI_COMM_WORLD_RANK", add_open_mpi_options,
                                   add_open_mpi_environment, layout_add_host_of_each_rank};

/* Only options that the vendors' Hydras have too. */
static void add_hydra_options(int32_t ranks, const char *hostfile, Words *command)
{
    WORDS_ADD(command, hostfile ? "-machinefile" : "-hosts", hostfile ? hostfile : "localhost",
              "-n");
    words_format(command, "%d", ranks);
}

/* Hydra binds only if it is told to. Intel MPI and MVAPICH do unless they are told not to. */
static void add_hydra_environment(Words *environment)
{
    WORDS_ADD(environment, "HYDRA_BINDING", "HYDRA_MAPPING", "HYDRA_MEMBIND", "HYDRA_HOST_FILE",
              "I_MPI_PIN", "I_MPI_PIN=off", "MV2_ENABLE_AFFINITY", "MV2_ENABLE_AFFINITY=0",
              "MVP_ENABLE_AFFINITY", "MVP_ENABLE_AFFINITY=0");
}

/* Hydra takes a host that stands on two lines for two nodes, whose ranks would then talk over the
 * network. It starts again at the top while ranks are left, and that makes a cycle. */
static void add_hydra_hosts(Text *lines, const Words *hosts, Layout layout)
{
    for (int32_t rank = 0, node = 0; node < layout.nodes; node++) {
        int32_t in_a_row =
            placement_is_cyclic(layout.placement) ? 1 : layout_seat(layout, rank).neighbours;
        text_format(lines, "%s:%d\n", hosts->items[node], in_a_row);
        rank += in_a_row;
    }
}

const MpiFamily family_mpich = {"--mpi=pmi2", "PMI_RANK", add_hydra_options, add_hydra_environment,
                                add_hydra_hosts};

const MpiFamily *mpi_family_of(const char *mpirun)
{
    Text version = {0};
    Error unused;
    process_capture((const char *[]){mpirun, "--version", NULL}, &version, &unused);
    bool is_hydra =
        strstr(text_string(&version), "HYDRA") || strstr(text_string(&version), "Intel(R) MPI");
    text_free(&version);
    return is_hydra ? &family_mpich : &family_open_mpi;
}
