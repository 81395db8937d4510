#!/usr/bin/env bats
# The MPI timing library. A stall can lengthen any part of a rank's time, so these assert least times,
# which the programs make certain. Computation is what is left, so a part counted twice shortens it.
load helpers
load mpich

PROGRAMS=$ROOT/tests/data/mpi
OPEN_MPI=(mpirun --allow-run-as-root --oversubscribe)
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader

# time_ranks MPIRUN...: runs ./program on two ranks, and leaves each one's microseconds in times.RANK.
time_ranks() {
    rm -f times.*
    # shellcheck disable=SC2016 # each rank's shell expands it
    TMPDIR=$PWD "$@" -n 2 sh -c 'FRAGSIM_MPI_TIMES=times.${PMI_RANK:-$OMPI_COMM_WORLD_RANK} LD_PRELOAD=$0 exec ./program' \
        "$BUILD/libfragsim-mpi-timer.so" </dev/null
}

# spent RANK CONDITION
spent() {
    jq -e ".world_size == 2 and $2" "times.$1" || { cat "times.$1" && false; }
}

# splits_c COMPILER MPIRUN...
splits_c() {
    "$1" -o program "$PROGRAMS/late.c"
    time_ranks "${@:2}"
    spent 0 '.mpi >= 300000 and .io >= 200000 and .compute >= 100000'
    spent 1 '.compute >= 300000 and .io == 0'
}

# splits_fortran COMPILER MPIRUN...
splits_fortran() {
    "$1" --version >/dev/null 2>&1 || missing "no Fortran compiler"
    for module in mpi mpi_f08; do
        "$1" -DMODULE="$module" -o program "$PROGRAMS/late.F90"
        time_ranks "${@:2}"
        spent 0 '.mpi >= 300000 and .io == 0 and .compute >= 0'
        spent 1 '.compute >= 300000 and .io == 0'
    done
}

@test "a C program's waits go to MPI, to I/O and to computation" {
    needs_mpi
    splits_c mpicc "${OPEN_MPI[@]}"
}

@test "a Fortran program is seen through both of MPI's modules" {
    needs_mpi
    splits_fortran mpifort "${OPEN_MPI[@]}"
}

@test "so is a C program with MPICH" {
    needs_mpich
    splits_c mpicc.mpich mpirun.mpich
}

@test "and a Fortran program with MPICH, also one that leaves out the optional arguments" {
    needs_mpich
    splits_fortran mpifort.mpich mpirun.mpich
    mpifort.mpich -o program "$PROGRAMS/f08.f90"
    run -0 time_ranks mpirun.mpich
    same "$(grep -c '^ done$' <<<"$output")" 2
    spent 0 '.io == 0'
}

@test "a program without MPI runs as it would, and leaves no times" {
    same "$(echo text | FRAGSIM_MPI_TIMES=times LD_PRELOAD=$BUILD/libfragsim-mpi-timer.so cat)" text
    [ ! -e times ]
}
