"""Where a command's text goes."""

from __future__ import annotations

import os
import sys
from argparse import Namespace

import nslint
import nslint_rules
from nslint.api.loading import Loaded
from nslint.files.writing import write_atomically
from nslint.model.errors import NslintError
from nslint.reports import Context
from nslint.reports.color import wants_color


def color_of(options: Namespace) -> bool:
    return wants_color(options.color, None if options.output else sys.stdout, os.environ)


def context_of(options: Namespace, loaded: Loaded) -> Context:
    rules, color = nslint_rules.RULES, color_of(options)
    return Context(loaded.repository, rules, loaded.root, options.verbose, color, nslint.__version__)


def emit(options: Namespace, text: str, format: str = "text") -> None:
    """Write to `--output`, or else to standard output. Formats for programs are UTF-8 whatever the terminal's."""
    if options.output:
        write_atomically(options.output, text.encode(errors="backslashreplace"))
        return
    encoding = sys.stdout.encoding if format in ("text", "concise") else "utf-8"
    try:
        sys.stdout.buffer.write(text.encode(encoding, "backslashreplace"))
        sys.stdout.flush()
    except OSError as error:
        # Python flushes once more as it exits, and must find nothing to fail on.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` has all that it wants
            raise NslintError(f"the output cannot be written: {error.strerror}") from None
