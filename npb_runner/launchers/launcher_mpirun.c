/* The launchers that call mpirun: on a hostfile's nodes, and on this machine. */
#include <string.h>

#include "base/io/input.h"
#include "base/number.h"
#include "npb_runner/launchers/launcher.h"
#include "workloads/workload.h"

static Span take_word(Span *line)
{
    *line = span_trim(*line);
    Span word = {line->at, 0};
    while (word.size < line->size && !is_blank(word.at[word.size]))
        word.size++;
    *line = span_after(*line, word.size);
    return word;
}

/* `HOST`, `HOST slots=48` or `HOST:48`; gives the slots, 0 if there are none, or -1. */
static int64_t read_host(Span line, Span *host, Error *error)
{
    int64_t slots = 0;
    Span count = take_word(&line);
    *host = span_take_until(&count, ':');
    for (Span word; (word = take_word(&line)).size;)
        if (span_take(&word, "slots=") || span_take(&word, "cpu="))
            count = word;
    if (!host->size || *host->at == '-' || memchr(host->at, '=', host->size) ||
        (count.size && (number_parse_integer(count, &slots) != NUMBER_OK || slots < 1 ||
                        slots > CORES_PER_NODE_LIMIT)))
        return FAIL(error, "expected a host, such as 'node1' or 'node1 slots=48'");
    return slots;
}

/* A host that stands on several lines, as in PBS's node file, is one node. */
static int read_hosts(Site *site, Input *input, Names *hosts, Error *error)
{
    int status;
    for (Span line; (status = input_line(input, &line, error)) > 0;) {
        Span host;
        line = span_trim(span_take_until(&line, '#'));
        if (!line.size)
            continue;
        int64_t slots = read_host(line, &host, error);
        if (slots < 0)
            return FAIL_HERE(error, input->name, input->line);
        site->cores_per_node = !hosts->count || slots == site->cores_per_node ? slots : 0;
        if (names_add(hosts, host) == NAME_NONE)
            return FAIL_MEMORY(error);
    }
    return status == 0 && !hosts->count
               ? FAIL_AT(error, input->name, 1, "the hostfile names no host")
               : status;
}

static int survey_hosts(Site *site, Error *error)
{
    Input input;
    Names hosts = {0};
    if (input_open(&input, site->settings->hostfile, error) < 0)
        return -1;
    int status = read_hosts(site, &input, &hosts, error);
    for (size_t i = 0; i < hosts.count; i++)
        words_add(&site->hosts, hosts.spellings[i]);
    site->nodes = (int64_t)hosts.count;
    site->bound = "the hostfile";
    names_free(&hosts);
    input_close(&input);
    return status < 0 ? -1 : words_check(&site->hosts, error);
}

static void add_mpirun(const Site *site, int32_t ranks, const char *hostfile, Words *command,
                       Words *environment)
{
    words_add(command, site->mpirun);
    site->mpi->add_options(ranks, hostfile, command);
    site->mpi->add_environment(environment);
}

const Launcher launcher_mpirun = {"mpirun", false, survey_hosts, NULL, add_mpirun};

/* Whether it has enough cores is for fragsim-rank to say, once the widest launch is known. */
static int survey_machine(Site *site, Error *error)
{
    (void)error;
    site->nodes = NODE_LIMIT;
    site->bound = "a machine";
    return 0;
}

static void add_local_words(const Site *site, int32_t ranks, const char *hostfile, Words *command,
                            Words *environment)
{
    (void)hostfile;
    add_mpirun(site, ranks, NULL, command, environment);
    WORDS_ADD(environment, "SLURM_", "PBS_");
    /* Ranks may share a core, where one that spins as it waits would starve the other. */
    words_add(environment, "OMPI_MCA_mpi_yield_when_idle=1");
}

const Launcher launcher_local = {"local", true, survey_machine, NULL, add_local_words};
