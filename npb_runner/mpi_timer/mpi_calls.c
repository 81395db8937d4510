/* Stands in for MPI's calls, in C and in Fortran, and passes each on to the next function of the
 * same name. Their profiling twins would not do: each MPI names those of `use mpi_f08` its own way.
 *
 * Every argument of these calls is an integer or a pointer, and none has more than 14. On 64-bit
 * Linux such a call may be passed on as 14 words, whatever its prototype. So this file needs no
 * mpi.h, and serves whichever MPI the program was built with. */
#include "npb_runner/mpi_timer/timer.h"

typedef uintptr_t Word;

#define PARAMETERS \
    Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, \
        Word l, Word m, Word n

typedef int (*Call)(PARAMETERS);

#define PASS_ON(symbol, before, after) \
    EXPORTED int symbol(PARAMETERS); \
    int symbol(PARAMETERS) \
    { \
        static Function known; \
        Call call = (Call)timer_find(&known, #symbol, __builtin_return_address(0)); \
        before; \
        int result = call(a, b, c, d, e, f, g, h, i, j, k, l, m, n); \
        after; \
        return result; \
    }

/* C; Fortran with mpif.h or `use mpi`; Fortran with `use mpi_f08`. */
#define IN_EACH_LANGUAGE(Name, name, before, after) \
    PASS_ON(MPI_##Name, before, after) \
    PASS_ON(mpi_##name##_, before, after) \
    PASS_ON(mpi_##name##_f08_, before, after)

/* A call with a buffer has further names: where `use mpi_f08` passes array descriptors, as MPICH's
 * does, and for MPI 4's large counts. */
#define IN_EACH_FORM(Name, name, before, after) \
    IN_EACH_LANGUAGE(Name, name, before, after) \
    PASS_ON(mpi_##name##_f08ts_, before, after) \
    PASS_ON(MPI_##Name##_c, before, after)

#define TIMED(Name, name, kind) \
    IN_EACH_FORM(Name, name, int64_t entered = timer_enter(), timer_leave(entered, kind))
#define COMMUNICATION(Name, name) TIMED(Name, name, SPENT_IN_MPI)
#define FILE_ACCESS(Name, name) TIMED(Name, name, SPENT_IN_IO)

IN_EACH_LANGUAGE(Init, init, (void)0, timer_start())
IN_EACH_LANGUAGE(Init_thread, init_thread, (void)0, timer_start())
IN_EACH_LANGUAGE(Finalize, finalize, timer_stop(), (void)0)

COMMUNICATION(Send, send)
COMMUNICATION(Ssend, ssend)
COMMUNICATION(Bsend, bsend)
COMMUNICATION(Rsend, rsend)
COMMUNICATION(Recv, recv)
COMMUNICATION(Sendrecv, sendrecv)
COMMUNICATION(Sendrecv_replace, sendrecv_replace)
COMMUNICATION(Isend, isend)
COMMUNICATION(Issend, issend)
COMMUNICATION(Ibsend, ibsend)
COMMUNICATION(Irsend, irsend)
COMMUNICATION(Irecv, irecv)
COMMUNICATION(Mrecv, mrecv)
COMMUNICATION(Imrecv, imrecv)
COMMUNICATION(Probe, probe)
COMMUNICATION(Iprobe, iprobe)
COMMUNICATION(Mprobe, mprobe)
COMMUNICATION(Improbe, improbe)
COMMUNICATION(Start, start)
COMMUNICATION(Startall, startall)
COMMUNICATION(Wait, wait)
COMMUNICATION(Waitall, waitall)
COMMUNICATION(Waitany, waitany)
COMMUNICATION(Waitsome, waitsome)
COMMUNICATION(Test, test)
COMMUNICATION(Testall, testall)
COMMUNICATION(Testany, testany)
COMMUNICATION(Testsome, testsome)
COMMUNICATION(Barrier, barrier)
COMMUNICATION(Bcast, bcast)
COMMUNICATION(Reduce, reduce)
COMMUNICATION(Allreduce, allreduce)
COMMUNICATION(Reduce_scatter, reduce_scatter)
COMMUNICATION(Reduce_scatter_block, reduce_scatter_block)
COMMUNICATION(Scan, scan)
COMMUNICATION(Exscan, exscan)
COMMUNICATION(Gather, gather)
COMMUNICATION(Gatherv, gatherv)
COMMUNICATION(Scatter, scatter)
COMMUNICATION(Scatterv, scatterv)
COMMUNICATION(Allgather, allgather)
COMMUNICATION(Allgatherv, allgatherv)
COMMUNICATION(Alltoall, alltoall)
COMMUNICATION(Alltoallv, alltoallv)
COMMUNICATION(Alltoallw, alltoallw)
COMMUNICATION(Ibarrier, ibarrier)
COMMUNICATION(Ibcast, ibcast)
COMMUNICATION(Ireduce, ireduce)
COMMUNICATION(Iallreduce, iallreduce)
COMMUNICATION(Igather, igather)
COMMUNICATION(Iscatter, iscatter)
COMMUNICATION(Iallgather, iallgather)
COMMUNICATION(Ialltoall, ialltoall)
COMMUNICATION(Ialltoallv, ialltoallv)
COMMUNICATION(Neighbor_allgather, neighbor_allgather)
COMMUNICATION(Neighbor_allgatherv, neighbor_allgatherv)
COMMUNICATION(Neighbor_alltoall, neighbor_alltoall)
COMMUNICATION(Neighbor_alltoallv, neighbor_alltoallv)
COMMUNICATION(Neighbor_alltoallw, neighbor_alltoallw)
COMMUNICATION(Comm_dup, comm_dup)
COMMUNICATION(Comm_split, comm_split)
COMMUNICATION(Comm_split_type, comm_split_type)
COMMUNICATION(Comm_create, comm_create)
COMMUNICATION(Comm_free, comm_free)
COMMUNICATION(Cart_create, cart_create)
COMMUNICATION(Win_create, win_create)
COMMUNICATION(Win_allocate, win_allocate)
COMMUNICATION(Win_free, win_free)
COMMUNICATION(Win_fence, win_fence)
COMMUNICATION(Win_lock, win_lock)
COMMUNICATION(Win_unlock, win_unlock)
COMMUNICATION(Win_lock_all, win_lock_all)
COMMUNICATION(Win_unlock_all, win_unlock_all)
COMMUNICATION(Win_flush, win_flush)
COMMUNICATION(Win_flush_all, win_flush_all)
COMMUNICATION(Win_post, win_post)
COMMUNICATION(Win_start, win_start)
COMMUNICATION(Win_complete, win_complete)
COMMUNICATION(Win_wait, win_wait)
COMMUNICATION(Put, put)
COMMUNICATION(Get, get)
COMMUNICATION(Accumulate, accumulate)
COMMUNICATION(Get_accumulate, get_accumulate)
COMMUNICATION(Fetch_and_op, fetch_and_op)
COMMUNICATION(Compare_and_swap, compare_and_swap)

FILE_ACCESS(File_open, file_open)
FILE_ACCESS(File_close, file_close)
FILE_ACCESS(File_set_view, file_set_view)
FILE_ACCESS(File_sync, file_sync)
FILE_ACCESS(File_read, file_read)
FILE_ACCESS(File_write, file_write)
FILE_ACCESS(File_read_all, file_read_all)
FILE_ACCESS(File_write_all, file_write_all)
FILE_ACCESS(File_read_at, file_read_at)
FILE_ACCESS(File_write_at, file_write_at)
FILE_ACCESS(File_read_at_all, file_read_at_all)
FILE_ACCESS(File_write_at_all, file_write_at_all)
FILE_ACCESS(File_read_shared, file_read_shared)
FILE_ACCESS(File_write_shared, file_write_shared)
FILE_ACCESS(File_read_ordered, file_read_ordered)
FILE_ACCESS(File_write_ordered, file_write_ordered)
FILE_ACCESS(File_iread, file_iread)
FILE_ACCESS(File_iwrite, file_iwrite)
FILE_ACCESS(File_iread_at, file_iread_at)
FILE_ACCESS(File_iwrite_at, file_iwrite_at)
