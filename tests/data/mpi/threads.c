/* Each OpenMP thread of each rank prints the CPUs that it may use. It sends no message. */
#include <mpi.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma omp parallel
#pragma omp critical
    {
        cpu_set_t cpus;
        sched_getaffinity(0, sizeof cpus, &cpus);
        printf("rank %d thread %d of %d on", rank, omp_get_thread_num(), omp_get_num_threads());
        for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
            if (CPU_ISSET(cpu, &cpus))
                printf(" %zu", cpu);
        printf("\n");
    }
    return MPI_Finalize();
}
