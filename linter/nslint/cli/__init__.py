"""The `nslint` command."""

from __future__ import annotations

import gc
import sys
from collections.abc import Sequence

from nslint.cli.parser import build_parser
from nslint.model.errors import NslintError
from nslint.reports.escaping import printable

INTERRUPTED = 130  # what a shell reports for a process that SIGINT ended


def main(arguments: Sequence[str] | None = None) -> int:
    # A run builds many small objects and drops few. Looking for cycles among them would cost a fifth of its time.
    gc.disable()
    words = sys.argv[1:] if arguments is None else list(arguments)
    options = build_parser(words).parse_args(words)
    try:
        status: int = options.run(options)
        return status
    except NslintError as error:
        lines = [printable(line) for line in str(error).split("\n")]
        print("nslint: error:", "\n".join(lines), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        gc.enable()
