#!/usr/bin/env bats
# The MPI timing library. The programs sleep, so each part has a least time on any machine.
load helpers

# time_ranks PROGRAM: leaves each rank's microseconds in times.RANK.
time_ranks() {
    # shellcheck disable=SC2016 # each rank's shell expands it
    mpirun --allow-run-as-root --oversubscribe -n 2 sh -c \
        'FRAGSIM_MPI_TIMES=times.$OMPI_COMM_WORLD_RANK LD_PRELOAD=$0 exec $1' "$BUILD/libfragsim-mpi-timer.so" "$1"
}

# spends PROGRAM FILTER-0 FILTER-1: a rank that other work stalls books the stall wherever it is, so one of five tries must do.
spends() {
    for _ in {1..5}; do
        rm -f times.*
        time_ranks "$1"
        cat times.*
        jq -e "$2" times.0 && jq -e "$3" times.1 && return
    done
    false
}

@test "a C program's waits go to MPI, to I/O and to computation" {
    needs_mpi
    mpicc -o late "$ROOT/tests/data/mpi/late.c"
    spends ./late '.mpi > .compute and .io > .compute' '.compute >= 400000 and .compute > .mpi and .io < .compute'
}

@test "a Fortran program is seen through both of MPI's modules" {
    needs_mpi
    mpifort --version >/dev/null 2>&1 || missing "no Fortran compiler"
    for module in mpi mpi_f08; do
        mpifort -DMODULE="$module" -o late "$ROOT/tests/data/mpi/late.F90"
        spends ./late '.mpi > .compute' '.compute >= 1000000 and .compute > .mpi'
    done
}

@test "a program without MPI runs as it would, and leaves no times" {
    same "$(echo text | FRAGSIM_MPI_TIMES=times LD_PRELOAD=$BUILD/libfragsim-mpi-timer.so cat)" text
    [ ! -e times ]
}
