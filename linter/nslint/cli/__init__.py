"""The `nslint` command."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress

from nslint.cli.parser import build_parser
from nslint.cli.streams import encoded_for, write
from nslint.model.errors import NslintError
from nslint.reports.escaping import printable

INTERRUPTED = 130  # what a shell reports for a process that SIGINT ended


def main(arguments: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else list(arguments)
    try:
        options = build_parser(words).parse_args(words)
        return _run(options)
    except NslintError as error:
        return _fail(*error.lines)
    except OSError as error:  # over a path that was given: its name is too long, or a folder above it is shut
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        return _fail("there is not enough memory")
    except KeyboardInterrupt:
        return INTERRUPTED


def _run(options: Namespace) -> int:
    run: Callable[[Namespace], int] = options.run
    if not getattr(options, "debug", False):
        return run(options)
    from nslint.cli.debug_log import logging_to_standard_error

    with logging_to_standard_error():
        return run(options)


def _fail(*lines: str) -> int:
    text = "nslint: error: " + "".join(printable(line) + "\n" for line in lines)
    with suppress(OSError):  # with nowhere to say why, the status must still tell this from a finding
        write(sys.stderr, encoded_for(sys.stderr, text))
    return 2
