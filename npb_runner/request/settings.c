#include "npb_runner/request/settings.h"

#include "workloads/draws.h"

#define AT(member) offsetof(CalibrationSettings, member)

static const char *launcher_name(size_t index)
{
    static const char *const names[LAUNCHER_CHOICES] = {"auto", "local", "mpirun", "slurm"};
    return index < LAUNCHER_CHOICES ? names[index] : NULL;
}

const Option calibration_subject_options[] = {
    {"kernels", OPTION_LIST, AT(kernels), "LIST",
     .help = "of ep, cg, mg, ft and is, which are built in, and bt, sp and lu, which need --npb; "
             "or all (default: ep,cg,mg, or all with --npb)"},
    {"class", OPTION_LIST, AT(classes), "LIST",
     .help = "problem sizes: S, W, A, B, C, D (default: W)"},
    {"command", OPTION_TEXT, AT(command), "COMMAND",
     .help = "time this MPI program instead; each rank runs it through the shell"},
    {"app", OPTION_TEXT, AT(app), "NAME", .help = "the command's name in the profile"},
    {"time-pattern", OPTION_TEXT, AT(time_pattern), "REGEX",
     .help = "its first group finds the seconds in the command's output (default: wall time)"},
    {"ranks", OPTION_LIST, AT(ranks), "LIST", .help = "rank counts (default: 2)"},
    {"threads-per-rank", OPTION_INTEGER, AT(threads_per_rank), "T",
     "bind each rank of the command to so many cores, and set OMP_NUM_THREADS (default: one core)",
     .least = 1, .most = CORES_PER_NODE_LIMIT},
    {"extra-nodes", OPTION_LIST, AT(extra_nodes), "LIST",
     .help = "nodes to add to the fewest that hold the ranks, such as 0-5; 0 always runs (default: "
             "0,1)"},
    {"cores-per-node", OPTION_INTEGER, AT(cores_per_node), "P",
     "cores in a node (default: Slurm's, the hostfile's slots, or locally the most ranks)",
     .least = 1, .most = CORES_PER_NODE_LIMIT},
    {"placement", OPTION_LIST, AT(placement), "LIST",
     .help = "of compact and spread, block and cyclic, or all; or a core list such as 0,2,4-7; may "
             "be repeated (default: spread,block)"},
    {"partition", OPTION_TEXT, AT(partition), "NAME", .help = "Slurm's partition"},
    {"launch-option", OPTION_LIST, AT(launch_options), "WORD",
     .help =
         "add a word to each srun or mpirun, as in --launch-option=--mpi=pmi2; may be repeated"},
    {"no-mpi-timer", OPTION_FLAG, AT(no_mpi_timer),
     .help = "do not preload the MPI timing library"},
    {0},
};

const Option calibration_pair_options[] = {
    {"pairs", OPTION_FLAG, AT(pairs),
     .help =
         "time each two programs on the two halves of every socket, and write a table of pairs"},
    {"partner", OPTION_LIST, AT(partners), "NAME=COMMAND",
     .help = "a further MPI program for --pairs; may be repeated"},
    {0},
};

const Option calibration_method_options[] = {
    {"npb", OPTION_TEXT, AT(npb), "DIR",
     .help = "the official NPB-MPI's programs, as you built them"},
    {"import", OPTION_LIST, AT(imports), "NODES=FILE",
     .help = "take NPB's output of an earlier run on that many nodes; may be repeated"},
    {"launcher", OPTION_CHOICE, AT(launcher), "NAME", "what starts the ranks", .preset = "auto",
     .choices = launcher_name},
    {"mpirun", OPTION_TEXT, AT(mpirun), "NAME",
     .help = "the command on PATH that belongs to the program's MPI, such as mpirun.mpich "
             "(default: mpirun)"},
    {"hostfile", OPTION_TEXT, AT(hostfile), "FILE", .help = "mpirun's hosts, one a line"},
    {"account", OPTION_TEXT, AT(account), "NAME", .help = "Slurm's account"},
    {"allocation-time", OPTION_DURATION, AT(allocation_time), "TIME",
     .help = "how long to ask Slurm for (default: every launch's timeout, within the partition's "
             "limit)"},
    {"repeats", OPTION_INTEGER, AT(repeats), "N", "timed runs at each width", .preset = "5",
     .least = 1, .most = 10000},
    {"precision", OPTION_PERCENT, AT(precision), "PERCENT",
     "repeat further until every speed-up is known to plus or minus this", .least = 0.001,
     .most = 100},
    {"max-repeats", OPTION_INTEGER, AT(max_repeats), "N", "the most repeats that --precision makes",
     .preset = "30", .least = 2, .most = 10000},
    {"min-overlap", OPTION_PERCENT, AT(min_overlap), "PERCENT",
     "with --pairs, how much of a run its partner must fill, since restarts take time",
     .preset = "75", .least = 1, .most = 99},
    {"seed", OPTION_INTEGER, AT(seed), "N", "seed for the order of the runs", .preset = "1",
     .most = SEED_LIMIT},
    {"timeout", OPTION_DURATION, AT(timeout), "TIME", "the time limit of one launch",
     .preset = "30m"},
    {"interval", OPTION_DURATION, AT(interval), "TIME",
     .help = "between samples (default: 0.05 s, growing to 1 s)"},
    {"counters", OPTION_LIST, AT(counters), "FILE",
     .help = "further counter groups; may be repeated"},
    {"no-roofline", OPTION_FLAG, AT(no_roofline), .help = "do not measure the Roofline's ceilings"},
    {0},
};

#define LEAST_INTERVAL (SECOND / 100)

static const char *first_given(const char *const *names, const bool *given, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (given[i])
            return names[i];
    return NULL;
}

static int check_import(const CalibrationSettings *s, Error *error)
{
    static const char *const names[] = {"kernels",  "class",       "npb",       "command",
                                        "ranks",    "extra-nodes", "placement", "launcher",
                                        "hostfile", "partition",   "precision", "mpirun"};
    const bool given[] = {s->kernels.count,   s->classes.count, s->npb,
                          s->command,         s->ranks.count,   s->extra_nodes.count,
                          s->placement.count, s->launcher,      s->hostfile,
                          s->partition,       s->precision > 0, s->mpirun};
    const char *extra = first_given(names, given, COUNT_OF(names));
    if (extra)
        return FAIL(error, "--import launches nothing, so --%s has no meaning with it", extra);
    return s->cores_per_node
               ? 0
               : FAIL(error, "--import needs --cores-per-node, which NPB does not print");
}

static int check_program(const CalibrationSettings *s, Error *error)
{
    if (s->command && (s->kernels.count || s->classes.count || s->npb))
        return FAIL(error,
                    "--command replaces --kernels, --class and --npb; give one or the other");
    if (s->command && !s->app)
        return FAIL(error, "--command needs --app NAME, its name in the profile");
    if (!s->command && (s->app || (s->time_pattern && !s->partners.count)))
        return FAIL(error, "--%s belongs with --command", s->app ? "app" : "time-pattern");
    if (!s->command && s->threads_per_rank && !s->pairs)
        return FAIL(
            error, "--threads-per-rank belongs with --command; the kernels have one thread a rank");
    return 0;
}

static int check_pairs(const CalibrationSettings *s, Error *error)
{
    static const char *const names[] = {"import", "extra-nodes", "placement", "precision",
                                        "threads-per-rank"};
    const bool given[] = {s->imports.count, s->extra_nodes.count, s->placement.count,
                          s->precision > 0, s->threads_per_rank};
    const char *extra = first_given(names, given, COUNT_OF(names));
    if (!s->pairs)
        return s->partners.count ? FAIL(error, "--partner belongs with --pairs") : 0;
    return extra ? FAIL(error, "--%s is for speed-up curves, and does not go with --pairs", extra)
                 : 0;
}

int calibration_settings_check(const CalibrationSettings *settings, Error *error)
{
    if (check_pairs(settings, error) < 0 || check_program(settings, error) < 0)
        return -1;
    if (settings->imports.count)
        return check_import(settings, error);
    if (settings->timeout <= 0)
        return FAIL(error,
                    "--timeout is 0; expected the most that one launch may take, such as 10m");
    if (settings->interval && settings->interval < LEAST_INTERVAL)
        return FAIL(error, "--interval is too short; expected 0.01 s or more");
    return 0;
}
