#include "monitor/join/program_name.h"

#include <fnmatch.h>

bool program_is_launcher(const char *app)
{
    return fnmatch("@(sh|bash|dash|zsh|ksh|csh|tcsh|fish|srun|salloc|sbatch|slurmstepd*|"
                   "slurm_script|mpirun?(.*|_rsh)|mpiexec?(.*)|mpispawn|orterun|orted|prterun|prte|"
                   "prted|hydra_*|pmi_proxy|ssh|sshd*|starter?(-suid)|squashfuse*|fragsim-rank)",
                   app, FNM_EXTMATCH) == 0;
}

bool program_is_nameless(const char *name)
{
    return fnmatch("@(a.out|@(main|run|test|app|prog|program|script)?(.*)|"
                   "@(python|pypy|perl|ruby|lua)*([0-9.])|java|julia|node|R|Rscript)",
                   name, FNM_EXTMATCH) == 0;
}
