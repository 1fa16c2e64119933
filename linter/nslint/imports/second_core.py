"""Work something out in a copy of this process, while this one goes on."""

from __future__ import annotations

import marshal
import os
import signal
import sys
import threading
import weakref
from collections.abc import Callable
from typing import Generic, TypeVar, cast

Result = TypeVar("Result")


def on_second_core(work: Callable[[], Result]) -> Callable[[], Result]:
    """Start `work`, and return what waits for its result, which must consist of strings, lists and dictionaries.

    Only a fork is cheap enough, and it is safe only on Linux with one thread. Elsewhere the work is done on demand.
    """
    if sys.platform != "linux" or threading.active_count() > 1 or len(os.sched_getaffinity(0)) < 2:
        return work
    try:
        return _Fork(work).result
    except OSError:
        return work


class _Fork(Generic[Result]):
    def __init__(self, work: Callable[[], Result]) -> None:
        self._work = work
        self._reading, writing = os.pipe()
        child = os.fork()
        if child == 0:
            try:
                os.close(self._reading)
                with open(writing, "wb") as pipe:
                    pipe.write(marshal.dumps(work()))  # type: ignore[arg-type]
            finally:
                os._exit(0)  # whatever happened: the copy must not return into the caller's code
        os.close(writing)
        self._end = weakref.finalize(self, _end, child, self._reading)

    def result(self) -> Result:
        with open(self._reading, "rb", closefd=False) as pipe:
            answer = pipe.read()
        self._end()
        try:
            return cast(Result, marshal.loads(answer))
        except EOFError:  # the copy failed; done here, the work raises its error where it can be reported
            return self._work()


def _end(child: int, pipe: int) -> None:
    os.close(pipe)
    try:
        if os.waitpid(child, os.WNOHANG)[0] == 0:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
    except ChildProcessError:  # a program that embeds nslint may reap its children itself
        pass
