"""The commands. Each is a module with `add_arguments(parser)` and `run(options)`, which returns the exit status."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import nslint
from nslint.reports.escaping import printable

_COMMANDS = {
    "check": "find the imports, entry points and builds that fail once the packages are installed",
    "why": "say whether a module imports in this shell, and if not, why and what to type",
    "explain": "show step by step how Python would import a module",
    "list": "list the distributions and what each ships",
    "tree": "draw the shared namespaces",
    "rule": "list the rules, or explain one",
    "config": "show each setting and where it comes from",
    "init": "write a configuration from what most distributions already do",
    "verify": "confirm findings with real installs (runs the repository's code)",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # it may quote a file's name, from a shell's `*`


def build_parser(words: Sequence[str]) -> ArgumentParser:
    """Build the parser. Only the command that `words` name is imported, which keeps start-up quick."""
    parser = _Parser(
        prog="nslint",
        description="A linter for Python namespace packages. Start with `nslint check` in a repository's root.",
        epilog="Exit status: 0 no errors, 1 errors, 2 nslint could not do its job.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"nslint {nslint.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    chosen = {name: _COMMANDS[name] for name in words[:1] if name in _COMMANDS}
    for name, summary in (chosen or _COMMANDS).items():
        description = summary[0].upper() + summary[1:] + "."
        command = commands.add_parser(name, help=summary, description=description, allow_abbrev=False)
        if chosen:
            module = import_module(f"nslint.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
