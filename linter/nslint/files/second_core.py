"""Start on a list of tasks in a copy of this process, while this one goes on. It joins in when it needs the results."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from types import MappingProxyType
from typing import Any, TypeVar

Result = TypeVar("Result")

_pools: ExitStack | None = None  # None unless forking is allowed
_inherited_work: Callable[[], dict[str, Any]]  # set only in the copy


@contextmanager
def second_core_allowed() -> Iterator[None]:
    """Only the `nslint` command says so. A program that calls the API may have threads, or may not want children."""
    global _pools
    with ExitStack() as _pools:
        try:
            yield
        finally:
            _pools = None


def start_on_second_core(work: Callable[[str], Result], tasks: Sequence[str]) -> Callable[[], dict[str, Result]] | None:
    """What returns the results by task. They pass between the processes as pickles.

    Only a fork is cheap enough, and it is safe only on Linux. Elsewhere this returns None.
    """
    if _pools is None or sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        return None
    import copyreg
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    copyreg.pickle(MappingProxyType, lambda mapping: (_read_only, (dict(mapping),)))
    context = multiprocessing.get_context("fork")

    def work_off(in_turn: Iterable[str]) -> dict[str, Result]:
        """The copy starts at the front and this process at the back, so they have met when the tickets run out."""
        return {task: work(task) for task in takewhile(lambda _: tickets.acquire(block=False), in_turn)}

    def stop_copy() -> None:
        while tickets.acquire(block=False):
            pass
        pool.shutdown()

    try:
        tickets = context.Semaphore(len(tasks))
        pool = ProcessPoolExecutor(1, context, _prepare_copy, (lambda: work_off(tasks),))
        _pools.callback(stop_copy)
        of_copy = pool.submit(_work_in_copy)
    except (OSError, ImportError, NotImplementedError, BrokenExecutor):  # a sandbox may lack semaphores or processes
        return None

    def results() -> dict[str, Result]:
        done = work_off(reversed(tasks))
        with suppress(Exception):  # its tasks are done again below, where an error can be reported
            done |= of_copy.result()
        pool.shutdown()
        return {task: done[task] if task in done else work(task) for task in tasks}

    return results


def _prepare_copy(work: Callable[[], dict[str, Any]]) -> None:
    import signal
    from threading import Thread

    global _inherited_work
    _inherited_work = work
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends the copy without a traceback
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A copy that outlived a killed nslint would keep the pipe of its output open."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work_in_copy() -> dict[str, Any]:
    return _inherited_work()


def _read_only(values: dict[Any, Any]) -> MappingProxyType[Any, Any]:
    return MappingProxyType(values)
