"""Start on a list of tasks in a copy of this process, while this one goes on. It joins in when it needs the results."""

from __future__ import annotations

import os
import pickle
import signal
import sys
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import MappingProxyType
from typing import Generic, TypeVar

Result = TypeVar("Result")

_BATCHES = 256  # each is named by one byte in a pipe, from which both processes take the next


def start_on_second_core(work: Callable[[str], Result], tasks: Sequence[str]) -> Callable[[], dict[str, Result]] | None:
    """What returns the results by task. They pass between the processes as pickles.

    Only a fork is cheap enough, and it is safe only on Linux with one thread. Elsewhere this returns None.
    """
    if sys.platform != "linux" or threading.active_count() > 1 or len(os.sched_getaffinity(0)) < 2:
        return None
    try:
        return _Fork(work, tasks).results
    except OSError:
        return None


class _Fork(Generic[Result]):
    def __init__(self, work: Callable[[str], Result], tasks: Sequence[str]) -> None:
        self._work = work
        self._tasks = tasks
        self._queue, filling = os.pipe()
        os.write(filling, bytes(range(_BATCHES)))
        os.close(filling)
        self._answer, answering = os.pipe()
        child = os.fork()
        if child == 0:
            try:
                os.close(self._answer)
                with open(answering, "wb") as pipe:
                    _Pickler(pipe).dump(self._work_off_queue())
            finally:
                os._exit(0)  # whatever happened: the copy must not return into the caller's code
        os.close(answering)
        self._end = weakref.finalize(self, _end, child, self._queue, self._answer)

    def _work_off_queue(self) -> dict[str, Result]:
        done: dict[str, Result] = {}
        while batch := os.read(self._queue, 1):
            done |= {task: self._work(task) for task in self._tasks[batch[0] :: _BATCHES]}
        return done

    def results(self) -> dict[str, Result]:
        done = self._work_off_queue()
        with open(self._answer, "rb", closefd=False) as pipe:
            answer = pipe.read()
        self._end()
        # Where the copy failed, its tasks are done here, so that an error is raised where it can be reported.
        with suppress(EOFError, pickle.UnpicklingError):
            done |= pickle.loads(answer)
        return {task: done[task] if task in done else self._work(task) for task in self._tasks}


class _Pickler(pickle.Pickler):
    dispatch_table = MappingProxyType({MappingProxyType: lambda mapping: (_read_only, (dict(mapping),))})


def _read_only(values: dict[object, object]) -> object:
    return MappingProxyType(values)


def _end(child: int, *pipes: int) -> None:
    for pipe in pipes:
        os.close(pipe)
    with suppress(ChildProcessError):  # a program that embeds nslint may reap its children itself
        if os.waitpid(child, os.WNOHANG)[0] == 0:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
