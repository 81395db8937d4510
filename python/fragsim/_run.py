"""A whole replay under a built-in policy."""
from __future__ import annotations

from typing import Callable

from . import _library as lib
from ._handle import Error, Handle
from ._result import Result
from ._state import Job, KnownQueue, State
from ._workload import Source, prepare

WidthRule = Callable[[State, Job], "int | None"]


def run(workload: Source, /, *, width_rule: WidthRule | str | None = None,
        **options: object) -> Result:
    """Replays a workload as `fragsim run` does, with its options: `cores_per_node=8`.

    `width_rule` is a formula, or a function of the state and an arriving job. That gives the one
    of the job's `widths` for which it will ask, or None for the nodes that it needs.
    """
    if callable(width_rule):
        handle = prepare(workload, options)
        _run_with_rule(handle, width_rule)
    else:
        handle = prepare(workload, {**options, "width_rule": width_rule})
        handle.check(handle.call(lib.run))
    return Result(handle)


def _run_with_rule(handle: Handle, rule: WidthRule) -> None:
    raised: list[BaseException] = []

    def ask(context: object, decision: int, position: int) -> int:
        try:
            return _ask(rule, State(handle, decision, KnownQueue()), position)
        except BaseException as exception:  # it cannot pass through C, which fails in its place
            raised.append(exception)
            return lib.ERROR

    def set_and_run(pointer: int) -> int:
        callback = lib.WidthRule(ask)  # lives as long as the run, even one that Ctrl-C left behind
        return int(lib.set_width_rule(pointer, callback, None) or lib.run(pointer))

    status = handle.call(set_and_run)
    if raised:
        raise raised.pop()
    handle.check(status)


def _ask(rule: WidthRule, state: State, position: int) -> int:
    try:
        job = state.job(position)
        nodes = rule(state, job)
    finally:
        state._close()
    if nodes is not None and nodes not in job.widths:
        raise Error(f"the width rule gave {nodes!r} for job {job.id}, whose widths are "
                    + ", ".join(map(str, job.widths)))
    return int(nodes or 0)
