"""The Gymnasium environment."""
from __future__ import annotations

import tempfile
import unittest
import warnings
from typing import TYPE_CHECKING, Any

import fragsim
from support import SMALL, command_column, four_jobs, is_installed, starts, too_slow_to_sanitize

HAS_GYMNASIUM = is_installed("gymnasium")
if TYPE_CHECKING or HAS_GYMNASIUM:
    import gymnasium
    from gymnasium.utils.env_checker import check_env

    from fragsim.gym import SchedulingEnv


def play(env: SchedulingEnv, choose: Any) -> list[float]:
    """The rewards of an episode in which `choose` is given each mask."""
    observation, info = env.reset(seed=1)
    rewards, has_ended = [], False
    while not has_ended:
        observation, reward, has_ended, _, info = env.step(choose(info["action_mask"]))
        assert observation in env.observation_space
        rewards.append(reward)
    return rewards


@too_slow_to_sanitize
@unittest.skipUnless(HAS_GYMNASIUM, "needs Gymnasium, which tools/gymnasium.sh installs")
class Environment(unittest.TestCase):
    def test_it_passes_gymnasiums_checker_without_a_warning(self) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            env = gymnasium.make("fragsim/Scheduling-v0", workload=SMALL, cores_per_node=8)
            check_env(env.unwrapped)

    def test_the_first_allowed_action_is_first_fit_or_with_one_slot_fcfs(self) -> None:
        for window, policy in (300, "first-fit"), (1, "fcfs"):
            env = SchedulingEnv(SMALL, window=window, head=300)
            play(env, lambda mask: mask.argmax())
            self.assertEqual(starts(env.result()), command_column(
                "starting_time", SMALL, "--head=300", "--policy", policy))

    def test_observations_and_rewards_follow_a_hand_calculation(self) -> None:
        env = SchedulingEnv(four_jobs(), nodes=4, window=2, widths=1)
        env.reset()
        observation, reward, _, _, info = env.step(0)  # a starts; at 2 s, c could pass b
        seconds = (observation["jobs"] * [3600, 3600, 1, 1]).round(3)
        self.assertEqual(seconds.tolist(), [[1, 60, 1, 1], [0, 30, 0.25, 1]])
        self.assertEqual(observation["machine"].tolist(), [0.5, 2, 1])
        self.assertEqual(info["action_mask"].tolist(), [0, 1, 1])
        self.assertAlmostEqual(reward * 3600, -3)

    def test_a_job_that_ends_while_none_waits_costs_only_its_own_time(self) -> None:
        jobs = {"job_id": [1, 2], "submit": [0, 7200], "cores": [1, 1], "runtime": [3600, 1800],
                "estimate": [7200, 7200]}
        self.assertEqual(play(SchedulingEnv(jobs, nodes=1), lambda mask: 0), [-1, -0.5])

    def test_random_actions_widen_jobs_and_the_rewards_sum_to_their_turnaround(self) -> None:
        env = SchedulingEnv(SMALL, cores_per_node=8, head=200)
        env.action_space.seed(1)
        rewards = play(env, env.action_space.sample)
        schedule = env.result().to_dict()
        self.assertGreater(sum(schedule["extra_nodes"]), 0)
        self.assertLessEqual(max(rewards), 0)
        self.assertAlmostEqual(sum(rewards), -sum(schedule["turnaround_time"]) / 3600, places=4)

    def test_jobs_that_failures_send_back_reappear_in_the_window(self) -> None:
        env = SchedulingEnv(SMALL, window=300, widths=1, head=300, mtbf="30d", seed=5)
        play(env, lambda mask: mask.argmax())
        self.assertGreater(env.result().summary["struck"], 0)
        self.assertEqual(starts(env.result()), command_column(
            "starting_time", SMALL, "--head=300", "--mtbf=30d", "--seed=5", "--policy=first-fit"))

    def test_a_job_is_offered_where_one_large_node_holds_it(self) -> None:
        jobs = {"job_id": [1, 2], "submit": [0, 1], "cores": [2, 4], "runtime": [50, 50],
                "estimate": [60, 60]}
        with tempfile.NamedTemporaryFile("w", suffix=".yaml") as cluster:
            cluster.write("nodes: [{count: 2, cpu: {cores: 1}}, {count: 1, cpu: {cores: 4}}]\n")
            cluster.flush()
            env = SchedulingEnv(jobs, cluster=cluster.name, widths=1)
        play(env, lambda mask: mask.argmax())
        self.assertEqual(starts(env.result()), [0, 1])

    def test_an_agent_that_only_waits_still_ends_its_episode(self) -> None:
        env = SchedulingEnv(lambda random: four_jobs(), nodes=4)
        play(env, lambda mask: env.wait_action)
        self.assertEqual(starts(env.result()), [3, 103, 153, 173])
        with self.assertRaises(gymnasium.error.ResetNeeded):
            env.step(0)
        env.reset()
        with self.assertRaisesRegex(fragsim.Error, "from 0 to 128"):
            env.step(129)
