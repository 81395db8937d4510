# shellcheck shell=bash
# What the tests with MPICH share. Debian installs it beside Open MPI, under names that end in .mpich.

needs_mpich() {
    needs_mpi
    [ -x "$BUILD/tests/mpich/fragsim-kernels" ] || missing "built without MPICH; 'make deps' installs it"
    export UCX_TLS=self,sm # over UCX's TCP, MPICH 4.0 may hang in MPI_Finalize
}

# as_if_built_with_mpich: fragsim, its kernels and mpirun are as on a machine that has only MPICH.
as_if_built_with_mpich() {
    needs_mpich
    mkdir mpich
    cp "$BUILD"/{fragsim,fragsim-rank,libfragsim-mpi-timer.so,tests/mpich/fragsim-kernels} mpich
    printf '#!/bin/sh\nexec mpirun.mpich "$@"\n' >mpich/mpirun
    chmod +x mpich/mpirun
    PATH=$PWD/mpich:$PATH
}
