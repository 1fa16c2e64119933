"""Start on a list of tasks in a copy of this process, while this one goes on. It joins in when it needs the results."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from types import MappingProxyType
from typing import Any, TypeVar

Result = TypeVar("Result")

_BATCHES = 48  # enough for both processes to finish together
_pools: ExitStack | None = None  # None unless forking is allowed
_inherited_work: Callable[[str], Any]  # set only in the copy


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
    batches = [tasks[first::_BATCHES] for first in range(min(_BATCHES, len(tasks)))]
    try:
        pool = ProcessPoolExecutor(1, multiprocessing.get_context("fork"), _prepare_copy, (work,))
        _pools.callback(pool.shutdown, cancel_futures=True)
        futures = [pool.submit(_work_off, batch) for batch in batches]
    except (OSError, NotImplementedError, BrokenExecutor):  # a sandbox may have no semaphores or no processes to spare
        return None

    def results() -> dict[str, Result]:
        done: dict[str, Result] = {}
        for batch, future in zip(reversed(batches), reversed(futures), strict=True):
            if future.cancel():
                done |= {task: work(task) for task in batch}
            else:
                with suppress(Exception):  # its tasks are done again below, where an error can be reported
                    done |= future.result()
        pool.shutdown()
        return {task: done[task] if task in done else work(task) for task in tasks}

    return results


def _prepare_copy(work: Callable[[str], Any]) -> None:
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


def _work_off(batch: Sequence[str]) -> dict[str, Any]:
    return {task: _inherited_work(task) for task in batch}


def _read_only(values: dict[Any, Any]) -> MappingProxyType[Any, Any]:
    return MappingProxyType(values)
