/* Each wait here begins only once rank 0 is within the call that it holds up, so each has a least
 * length however the ranks are stalled:
 *   rank 0: 0.3 s in MPI, 0.2 s in a write, and 0.1 s asleep;
 *   rank 1: 0.3 s asleep, and no I/O. */
#include <mpi.h>
#include <time.h>
#include <unistd.h>

enum { MORE_THAN_A_PIPE_HOLDS = 4 << 20 };

static void nap(long milliseconds)
{
    nanosleep(&(struct timespec){0, milliseconds * 1000000}, NULL);
}

static int write_to_slow_reader(void)
{
    static char bytes[MORE_THAN_A_PIPE_HOLDS];
    int ends[2];
    if (pipe(ends) < 0)
        return 1;
    if (fork() == 0) {
        close(ends[1]);
        if (read(ends[0], bytes, 1) == 1)
            nap(200);
        while (read(ends[0], bytes, sizeof bytes) > 0)
            continue;
        _exit(0);
    }
    return write(ends[1], bytes, sizeof bytes) != sizeof bytes || close(ends[1]) < 0;
}

int main(int argc, char **argv)
{
    int rank;
    int question = 20;
    int answer = 0;
    int failed = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        MPI_Sendrecv(&question, 1, MPI_INT, 1, 0, &answer, 1, MPI_INT, 1, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        failed = answer != 21 || write_to_slow_reader();
        nap(100);
    } else {
        MPI_Recv(&answer, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        nap(300);
        answer++;
        MPI_Send(&answer, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return failed;
}
