"""Where a command's text goes."""

from __future__ import annotations

import os
import sys
from argparse import Namespace

import nslint
import nslint_rules
from nslint.api.load_repository import Loaded
from nslint.cli.streams import encoded_for, write
from nslint.model.errors import NslintError
from nslint.model.findings import Report
from nslint.reports import Context, render
from nslint.reports.color import wants_color


def color_of(options: Namespace) -> bool:
    return wants_color(options.color, None if options.output else sys.stdout, os.environ)


def context_of(options: Namespace, loaded: Loaded) -> Context:
    return Context(
        loaded.repository,
        nslint_rules.RULES,
        loaded.root,
        options.verbose,
        color_of(options),
        nslint.__version__,
        viewpoint=loaded.viewpoint,
        members=loaded.part.members if loaded.part else None,
        rules_run=loaded.settings.rules,
        is_staged=loaded.target.staged,
    )


def show_report(options: Namespace, loaded: Loaded, report: Report) -> int:
    format = loaded.configuration.format
    emit(options, render(format, report, context_of(options, loaded)), format)
    return status_of(loaded, report)


def status_of(loaded: Loaded, report: Report) -> int:
    failing = report.findings if loaded.configuration.strict else report.errors
    if failing:
        return 1
    return 2 if report.untried else 0


def emit(options: Namespace, text: str, format: str = "text") -> None:
    """Write to `--output`, or else to standard output. Formats for programs are UTF-8 whatever the terminal's."""
    is_for_terminal = format in ("text", "concise") and not options.output
    emit_bytes(options, encoded_for(sys.stdout if is_for_terminal else None, text))


def emit_bytes(options: Namespace, data: bytes) -> None:
    if options.output:
        from nslint.files.atomic_write import write_atomically

        write_atomically(options.output, data)
        return
    try:
        write(sys.stdout, data)
    except OSError as error:
        raise NslintError(f"the output cannot be written: {error.strerror}") from None
