#!/usr/bin/env bash
# usage: pretend-ssh.sh [OPTION]... HOST COMMAND...
# For mpirun to call in place of ssh. The command runs on this machine, which takes the host's name
# for it; a host called alias-of-NAME is NAME again.
set -eu
while [[ $1 == -* ]]; do shift; done
# As ssh does. Hydra's proxy would else inherit the socket that it connects to, and so wait for ever
# for an mpirun that was stopped as it started.
for path in "/proc/$$/fd/"*; do
    descriptor=${path##*/}
    ((descriptor < 3 || descriptor == 255)) || exec {descriptor}>&-
done
TMPDIR=$(mktemp -d -p "${BATS_TEST_TMPDIR:-${TMPDIR:-/tmp}}")
export TMPDIR
exec unshare --uts sh -c "hostname ${1#alias-of-} && ${*:2}"
