"""fragsim.run and its workloads, against the command and hand calculations."""
from __future__ import annotations

import ctypes
import datetime
import gc
import json
import os
import signal
import sys
import threading
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import fragsim
from support import (EXAMPLES, IS_SANITIZED, SMALL, command, command_column, four_jobs,
                     is_installed, starts, too_slow_to_sanitize)


def slow_workload() -> fragsim.Workload:
    """Conservative backfilling replans a growing queue at each end, which would take hours."""
    jobs = range(30_000)
    return fragsim.Workload({"job_id": jobs, "submit": range(0, 100 * len(jobs), 100),
                             "cores": [1 + job * 7 % 61 for job in jobs],
                             "runtime": [1 + job * 13 % 997 for job in jobs],
                             "estimate": [1000 + job * 17 % 5003 for job in jobs]},
                            nodes=64, policy="conservative")


class Run(unittest.TestCase):
    def test_the_summary_and_the_schedule_are_the_commands(self) -> None:
        result = fragsim.run(SMALL, cores_per_node=8, fragment="adaptive")
        options = (SMALL, "--cores-per-node", 8, "--fragment", "adaptive")
        self.assertEqual(result.summary, json.loads(command(*options, "--fairness", "--json")))
        schedule = result.to_dict()
        self.assertEqual(",".join(schedule), command(*options, "--jobs", "-").split("\n")[0])
        for name in "job_id", "starting_time", "nodes":
            self.assertEqual(schedule[name], command_column(name, *options))
        self.assertIs(type(schedule["nodes"][0]), int)

    def test_options_take_pythons_own_values(self) -> None:
        result = fragsim.run([EXAMPLES / "jobs.csv"], nodes=16.0, cores_per_node=48, from_=30,
                             profile=["mvs10p", EXAMPLES / "centre/profile.csv"],
                             skip_bad_lines=True, mtbf=datetime.timedelta(days=2), load=None)
        self.assertEqual(result.summary, json.loads(command(
            EXAMPLES / "jobs.csv", "--nodes=16", "--cores-per-node=48", "--from=30", "--mtbf=2d",
            "--profile=mvs10p", "--profile", EXAMPLES / "centre/profile.csv", "--skip-bad-lines",
            "--fairness", "--json")))

    def test_a_workload_serves_many_runs_and_keeps_none_of_their_options(self) -> None:
        workload = fragsim.Workload(four_jobs(), nodes=4)
        self.assertEqual(starts(fragsim.run(workload, policy="fcfs")), [0, 100, 150, 150])
        self.assertEqual(starts(fragsim.run(workload)), [0, 100, 2, 150])

    def test_ids_that_a_double_cannot_hold_stay_whole(self) -> None:
        ids: list[object] = [2 ** 60 + job for job in range(4)]
        schedule = fragsim.run({**four_jobs(), "job_id": ids}, nodes=4).to_dict()
        self.assertEqual(list(map(int, schedule["job_id"])), ids)

    def test_errors_have_fragsims_message(self) -> None:
        cases: list[tuple[Any, dict[str, Any], str]] = [
            ("absent.swf", {}, "absent.swf: cannot"), (SMALL, {"policy": "eazy"}, "easy"),
            (SMALL, {"nodez": 4}, "nodez"), (SMALL, {"nodes": -1}, "nodes"),
            (f"{SMALL}\0.gz", {}, "null character"), ([], {}, "workload|file"),
            ({**four_jobs(), "cores": [1]}, {}, "cores has 1 cells, but job_id has 4"),
            ({**four_jobs(), "runtime": [1, 2, "soon", 4]}, {"nodes": 4}, "runtime.*soon"),
            ({"job_id": [1], "submit": [0], "cores": [1]}, {"nodes": 4}, "runtime")]
        for workload, options, message in cases:
            with self.assertRaisesRegex(fragsim.Error, message):
                fragsim.run(workload, **options)
        with self.assertRaisesRegex(TypeError, "a workload is a path"):
            fragsim.run(5)  # type: ignore[arg-type]
        with self.assertRaisesRegex(TypeError, "order cannot be a function.*Simulation"):
            fragsim.run(SMALL, order=len)

    def test_jobs_that_are_left_out_are_warned_of_once_from_the_callers_line(self) -> None:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            self.assertEqual(fragsim.run(four_jobs(), nodes=2).summary["rejected"], 1)
        self.assertEqual([(each.category, each.filename) for each in caught],
                         [(fragsim.InputWarning, __file__)])

    def test_the_standard_library_is_enough(self) -> None:
        script = "import fragsim, sys; sys.exit(fragsim.run(sys.argv[1]).summary['jobs'] != 1000)"
        python = sys.executable
        self.assertEqual(os.spawnl(os.P_WAIT, python, python, "-S", "-c", script, SMALL), 0)


class WidthRules(unittest.TestCase):
    def test_a_rule_in_python_equals_the_mode_that_it_copies(self) -> None:
        def most_efficient(state: fragsim.State, job: fragsim.Job) -> int:
            return max(zip(job.widths, job.speedups), key=lambda w: w[1] - w[0] / job.nodes)[0]

        widths = fragsim.run(SMALL, cores_per_node=8, width_rule=most_efficient).to_dict()
        options = (SMALL, "--cores-per-node", 8, "--fragment", "always")
        self.assertGreater(sum(widths["extra_nodes"]), 0)
        for name in "nodes", "starting_time":
            self.assertEqual(widths[name], command_column(name, *options))

    def test_a_rule_may_be_a_formula(self) -> None:
        result = fragsim.run(SMALL, cores_per_node=8, fragment="always", width_rule="width")
        self.assertEqual(starts(result), command_column(
            "starting_time", SMALL, "--cores-per-node=8", "--fragment=always",
            "--width-rule=width"))

    def test_a_rules_exception_or_wrong_answer_reaches_the_caller(self) -> None:
        with self.assertRaises(ZeroDivisionError):
            fragsim.run(SMALL, cores_per_node=8, width_rule=lambda state, job: job.nodes // 0)
        with self.assertRaisesRegex(fragsim.Error, "gave 999 for job 1, whose widths are 2"):
            fragsim.run(SMALL, cores_per_node=8, width_rule=lambda state, job: 999)
        with self.assertRaisesRegex(fragsim.Error, "only a policy"):
            fragsim.run(SMALL, cores_per_node=8, width_rule=lambda state, job: state.start(job))

    @unittest.skipIf(IS_SANITIZED, "a sanitizer has its own heap")
    def test_exceptions_leak_nothing_even_without_the_garbage_collector(self) -> None:
        def fail() -> None:
            try:
                fragsim.run(SMALL, cores_per_node=8, width_rule=lambda state, job: job.nodes // 0)
            except ZeroDivisionError:
                pass
            try:
                for state in fragsim.Simulation(SMALL):
                    state.start(state.queue[0], nodes=999)
            except fragsim.Error:
                pass

        heap = ctypes.CDLL(None).mallinfo2
        heap.restype = type("Heap", (ctypes.Structure,), {"_fields_": [
            (name, ctypes.c_size_t) for name in "a b c d mapped e f used g h".split()]})
        gc.disable()
        self.addCleanup(gc.enable)
        sizes = []
        for _ in range(40):
            fail()
            sizes.append(heap().used + heap().mapped)
        self.assertLess(sizes[-1] - sizes[9], 30_000)  # one workload is larger


class Threads(unittest.TestCase):
    def test_eight_threads_give_the_results_of_single_runs(self) -> None:
        workload = fragsim.Workload(SMALL, cores_per_node=8, fragment="idle")

        def replay(seed: int) -> list[float]:
            return starts(fragsim.run(workload, seed=seed))

        with ThreadPoolExecutor(8) as pool:
            self.assertEqual(list(pool.map(replay, range(8))), list(map(replay, range(8))))

    @too_slow_to_sanitize
    def test_other_threads_go_on_during_a_run_and_ctrl_c_ends_it(self) -> None:
        workload, others = slow_workload(), []

        def replay_and_interrupt() -> None:
            others.append(starts(fragsim.run(four_jobs(), nodes=4)))
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        with self.assertRaises(KeyboardInterrupt):
            threading.Timer(0.1, replay_and_interrupt).start()
            fragsim.run(workload)
        self.assertEqual(others, [[0, 100, 2, 150]])
        for thread in threading.enumerate():
            if thread is not threading.current_thread():
                thread.join(60)
                self.assertFalse(thread.is_alive())


@too_slow_to_sanitize
@unittest.skipUnless(is_installed("pandas") or os.environ.get("CI") == "true", "needs pandas")
class DataFrames(unittest.TestCase):
    def test_a_frame_may_have_dates_durations_categories_gaps_and_an_index(self) -> None:
        import pandas

        frame = pandas.DataFrame(four_jobs()).set_index("job_id")
        frame["submit"] = pandas.to_datetime(frame["submit"] + 86400, unit="s", utc=True)
        frame["submit"] = frame["submit"].dt.tz_convert("Europe/Berlin")
        frame["runtime"] = pandas.to_timedelta(frame["runtime"], unit="s")
        frame["estimate"] = pandas.array([100, 60, 30, None], dtype="Int64")
        frame["cores"] = frame["cores"].astype("uint8")
        frame["user"] = frame["user"].astype("category")
        frame["fragment"] = [True, False, True, False]
        schedule = fragsim.run(frame, nodes=4).to_pandas()
        self.assertEqual(list(schedule["starting_time"] - 86400), [0, 100, 2, 150])
        self.assertEqual(list(schedule["job_id"]), list("abcd"))
        self.assertEqual(list(map(str, schedule["allocated_resources"])), ["0-1", "0-3", "2", "0"])

    def test_numpys_columns_may_be_in_nanoseconds(self) -> None:
        import numpy

        table = {name: numpy.array(cells) for name, cells in four_jobs().items()}
        table["submit"] = (table["submit"] * 10 ** 9).astype("datetime64[ns]")
        table["runtime"] = (table["runtime"] * 10 ** 9).astype("timedelta64[ns]")
        self.assertEqual(starts(fragsim.run(table, nodes=numpy.int64(4))), [0, 100, 2, 150])

    def test_a_schedule_is_a_workload_again(self) -> None:
        result = fragsim.run(SMALL)
        self.assertEqual(starts(fragsim.run(result.to_pandas(), nodes=512)), starts(result))
