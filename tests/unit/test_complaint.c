/* The launchers' lines are modelled on those of srun and of Open MPI's mpirun. */
#include "npb_runner/launch/complaint.h"
#include "tests/support/testing.h"

#define RULE "--------------------------------------------------------------------------\n"

static void expect(const char *output, const char *line, bool is_cause)
{
    Text found = {0};
    Complaint complaint = complaint_find(span_of(output));
    text_add_span(&found, complaint.line);
    assert_string_equal(text_string(&found), line);
    assert_int_equal(complaint.is_cause, is_cause);
    text_free(&found);
}

TEST(a_warning_is_never_the_cause)
{
    expect("srun: Warning: can't honor --ntasks-per-node set to 1\n"
           "srun: error: Unable to create step for job 7: More processors requested\n",
           "srun: error: Unable to create step for job 7: More processors requested", true);
    expect("Warning: Permanently added 'n2' to the list of known hosts.\n"
           "ERROR: ld.so: object 'a.so' from LD_PRELOAD cannot be preloaded: ignored.\n"
           "[17.2] [n1:9:0] ucp_context.c:1 UCX  WARN  network device is not available\n",
           "", false);
    expect(RULE "WARNING: There was an error initializing an OpenFabrics device.\n\n"
                "  Open MPI failed to open it.\n" RULE "sh: 1: ./solver: not found\n",
           "sh: 1: ./solver: not found", true);
}

TEST(nor_is_what_a_launcher_says_of_any_failed_rank)
{
    expect("no deck\nsrun: error: n1: task 0: Exited with exit code 3\n"
           "srun: launch/slurm: _step_signal: Terminating StepId=4.0\n"
           "slurmstepd-n1: error: *** STEP 4.0 ON n1 CANCELLED AT 2025-01-01T00:00:00 ***\n"
           "srun: error: n2: task 1: Terminated\nsrun: error: n3: tasks 2-3: Killed\n",
           "no deck", false);
    expect("no deck\n" RULE "Primary job  terminated normally, but 1 process returned\n"
           "a non-zero exit code. Per user-direction, the job has been aborted.\n" RULE RULE
           "mpirun detected that one or more processes exited with non-zero status, thus causing\n"
           "the job to be terminated.\n\n  Exit code:    3\n" RULE,
           "no deck", false);
}

TEST(a_reason_for_ending_the_ranks_is_one)
{
    expect("slurmstepd: error: *** STEP 4.0 ON n1 CANCELLED AT 1 DUE TO TIME LIMIT ***\n",
           "slurmstepd: error: *** STEP 4.0 ON n1 CANCELLED AT 1 DUE TO TIME LIMIT ***", true);
}

TEST(a_programs_ordinary_output_is_only_quoted)
{
    expect("starting\n" RULE "L2 error = 1e-5\n" RULE, "L2 error = 1e-5", false);
    expect("------------\nWarning: odd grid\ncannot open in.dat\n" RULE, "cannot open in.dat",
           true);
    expect("", "", false);
}

TEST(our_own_message_comes_first)
{
    expect("open failed\nfragsim-rank: the core list is too short\nmore\n",
           "fragsim-rank: the core list is too short", true);
}

RUN_TESTS(CASE(a_warning_is_never_the_cause), CASE(nor_is_what_a_launcher_says_of_any_failed_rank),
          CASE(a_reason_for_ending_the_ranks_is_one),
          CASE(a_programs_ordinary_output_is_only_quoted), CASE(our_own_message_comes_first))
