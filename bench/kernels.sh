#!/usr/bin/env bash
# usage: NPB=FOLDER [KERNELS="ft is"] [ROUNDS=3] kernels.sh BUILD
# The built-in kernels against the official ones (ep.A.x, mg.A.x and so on in FOLDER), by the time
# that each reports; docs/kernels.md has the method.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
build=${1:?usage: NPB=FOLDER kernels.sh BUILD}
rounds=${ROUNDS:-3}
target=1.5

if [ -z "${NPB:-}" ]; then
    echo "kernels: skipped; set NPB to a folder with the official ep.A.x, mg.A.x, cg.A.x, ft.A.x and is.A.x"
    exit 0
fi

# seconds RANKS PROGRAM...: the exit status of an official kernel does not show a wrong result.
seconds() {
    mpirun --oversubscribe -n "$@" </dev/null | awk '
        /Time in seconds/ { time = $NF }
        /Verification *= *SUCCESSFUL/ { verified = 1 }
        END { if (!verified) exit 1; print time }' ||
        { echo "kernels: ${*:2} did not verify" >&2 && false; }
}

least() {
    printf '%s\n' "$@" | sort -g | sed -n 1p
}

# row KERNEL RANKS: the two take turns, so that a change in the machine's load meets both.
row() {
    local official=() built_in=() round
    for ((round = 0; round < rounds; round++)); do
        official+=("$(seconds "$2" "$NPB/$1.A.x")")
        built_in+=("$(seconds "$2" "$build/fragsim-kernels" "$1" A)")
    done
    echo "$1 $2 $(least "${official[@]}") $(least "${built_in[@]}")" | awk -v target="$target" '{
        printf "%-6s %5d %10.2f %10.2f %6.2f%s\n", $1, $2, $3, $4, $4 / $3, ($4 / $3 > target ? "  MISSED" : "")
    }'
}

printf '%-6s %5s %10s %10s %6s\n' kernel ranks "official s" "built-in s" ratio
for kernel in ${KERNELS:-ep mg cg ft is}; do
    row "$kernel" 1
    row "$kernel" 2
done
