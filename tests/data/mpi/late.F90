! Rank 1 sleeps for 0.3 s between rank 0's question and the answer, which are one call for rank 0.
! MODULE is mpi or mpi_f08.
program late
    use MODULE
    use iso_c_binding
    implicit none
    interface
        integer(c_int) function usleep(microseconds) bind(c)
            import
            integer(c_int), value :: microseconds
        end function
    end interface
    integer :: rank, answer, code
    call mpi_init(code)
    call mpi_comm_rank(mpi_comm_world, rank, code)
    if (rank == 0) then
        call mpi_sendrecv(20, 1, mpi_integer, 1, 0, answer, 1, mpi_integer, 1, 0, mpi_comm_world, &
                          mpi_status_ignore, code)
    else
        call mpi_recv(answer, 1, mpi_integer, 0, 0, mpi_comm_world, mpi_status_ignore, code)
        answer = answer + 1 + usleep(300000)
        call mpi_send(answer, 1, mpi_integer, 0, 0, mpi_comm_world, code)
    end if
    call mpi_barrier(mpi_comm_world, code)
    call mpi_finalize(code)
    if (answer /= 21) stop 1
end program
