"""Policies written in Python, against the built-in ones and hand calculations."""
from __future__ import annotations

import copy
import pickle
import unittest
import warnings
from typing import Callable

import fragsim
from support import (EXAMPLES, SHARED, SMALL, command_column, easy, fcfs, four_jobs, starts,
                     too_slow_to_sanitize)


def finish(sim: fragsim.Simulation, policy: Callable[[fragsim.State], None]) -> list[float]:
    for state in sim:
        policy(state)
    return starts(sim.result())


def easy_by_reserving(state: fragsim.State) -> None:
    is_reserved = False
    for job in state.queue:
        if state.fits(job):
            state.start(job)
        elif not is_reserved:
            state.reserve(job)
            is_reserved = True


def go_to(sim: fragsim.Simulation, time: float) -> fragsim.State:
    """Under FCFS."""
    for state in sim:
        if state.now >= time:
            return state
        fcfs(state)
    raise AssertionError(f"no job waits at {time}")


class Policies(unittest.TestCase):
    def test_fcfs_and_easy_equal_the_built_in_ones(self) -> None:
        for name, policy in ("fcfs", fcfs), ("easy", easy), ("easy", easy_by_reserving):
            self.assertEqual(finish(fragsim.Simulation(SMALL, head=300), policy),
                             command_column("starting_time", SMALL, "--head=300", "--policy", name))

    @too_slow_to_sanitize
    @unittest.skipUnless((SHARED / "data").is_dir(), "no real data in ../shared")
    def test_easy_equals_the_built_in_one_on_the_kth_log(self) -> None:
        log = SHARED / "data/swf/KTH-SP2-1996-2.1-cln.swf.gz"
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", fragsim.InputWarning)
            ours = finish(fragsim.Simulation(log), easy)
        self.assertGreater(len(ours), 28_000)
        self.assertTrue(ours == command_column("starting_time", log))

    def test_the_queue_stays_true_with_failures_and_estimates_from_history(self) -> None:
        def check_and_schedule(state: fragsim.State) -> None:
            self.assertEqual(state.queue, tuple(state.job(job.position) for job in state.queue))
            easy_by_reserving(state)

        sim = fragsim.Simulation(SMALL, head=150, mtbf="30d", estimates="history",
                                 checkpoint_interval="10m")
        finish(sim, check_and_schedule)
        self.assertGreater(sim.result().summary["struck"], 0)


class States(unittest.TestCase):
    def setUp(self) -> None:
        self.sim = fragsim.Simulation(four_jobs(), nodes=4)

    def test_a_state_shows_the_queue_and_the_machine_but_no_end_before_it_comes(self) -> None:
        state = go_to(self.sim, 3)
        self.assertEqual((state.now, state.nodes, state.free_nodes), (3, 4, 2))
        self.assertEqual([job[:6] for job in state.queue], [
            ("b", 4, 4, 60, 1, "bob"), ("c", 1, 1, 30, 2, "ann"), ("d", 1, 1, 500, 3, None)])
        self.assertEqual([(job.id, job.start, job.end) for job in state.running], [("a", 0, None)])
        self.assertEqual(go_to(self.sim, 100).job(0).end, 100)

    def test_a_job_runs_at_the_width_that_it_is_given(self) -> None:
        job_table = {"job_id": [7], "submit": [0], "cores": [64], "runtime": [1010],
                     "estimate": [2000], "app": ["solver"]}
        sim = fragsim.Simulation(job_table, nodes=4, cores_per_node=32, select="class=C",
                                 profile=EXAMPLES / "profile.csv")
        for state in sim:
            job, = state.queue
            self.assertEqual((job.id, job.widths), (7, (2, 3, 4)))
            self.assertAlmostEqual(job.speedups[1], 303 / 187)
            state.start(job, nodes=3)
            self.assertEqual((state.free_nodes, state.queue), (1, ()))
        self.assertAlmostEqual(sim.result().summary["makespan"], 1870 / 3, places=4)

    def test_a_wrong_start_is_an_error_and_changes_nothing(self) -> None:
        state = go_to(self.sim, 3)
        (a,), (b, c, _) = state.running, state.queue
        for job, nodes, message in [(a, None, "already started"), (b, None, "does not fit"),
                                    (c, 3, "3"), (c, 0, "0 nodes"), (c, 2 ** 64 + 1, "range")]:
            with self.assertRaisesRegex(fragsim.Error, message):
                state.start(job, nodes)
        with self.assertRaisesRegex(fragsim.Error, "ended"):
            self.sim.result()
        self.assertEqual(finish(self.sim, fcfs), [0, 100, 150, 150])
        with self.assertRaisesRegex(fragsim.Error, "this state is over"):
            state.start(c)

    def test_leaving_jobs_waiting_for_ever_is_an_error_that_can_be_mended(self) -> None:
        with self.assertRaisesRegex(fragsim.Error, "wait"):
            finish(self.sim, lambda state: None)
        self.assertEqual(finish(self.sim, fcfs), [3, 103, 153, 153])

    def test_a_policy_may_ask_to_be_woken(self) -> None:
        def after_ten_seconds(state: fragsim.State) -> None:
            state.wake(10.5) if state.now < 10.5 else fcfs(state)

        self.assertEqual(finish(self.sim, after_ten_seconds), [10.5, 110.5, 160.5, 160.5])

    def test_clones_go_their_own_ways_from_the_same_instant(self) -> None:
        go_to(self.sim, 2)
        twin, triplet = self.sim.clone(), copy.deepcopy(self.sim)
        self.assertEqual(finish(self.sim, fcfs), [0, 100, 150, 150])
        del self.sim
        self.assertEqual(finish(twin, easy), [0, 100, 2, 150])
        self.assertEqual(finish(triplet, fcfs), [0, 100, 150, 150])
        with self.assertRaisesRegex(TypeError, "cannot be pickled"):
            pickle.dumps(twin)

    def test_a_state_keeps_its_simulation_alive(self) -> None:
        state = go_to(self.sim, 3)
        del self.sim
        self.assertEqual([job.id for job in state.running], ["a"])
