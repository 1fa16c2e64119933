"""The module is on this machine, but not where this Python looks."""

from __future__ import annotations

import os
from collections.abc import Iterator

from nslint.diagnosis.causes.question import ImportQuestion, holds_python_directly, place_of
from nslint.diagnosis.installers import argument, command_line
from nslint.installed.find_python import other_environments
from nslint.installed.layout import find_layout
from nslint.installed.prefixes import prefixes_in
from nslint.installed.shell import Shell
from nslint.model.diagnoses import ImportCause
from nslint.model.errors import NslintError
from nslint.model.paths import ROOT


def in_another_environment(question: ImportQuestion) -> ImportCause | None:
    shell = question.shell
    searched = {site.path for site in shell.stack.sites}
    for folder, remedy in _other_sites(shell):
        if folder not in searched and (place := place_of(shell.tree, folder, question.module)):
            message = f"it is installed as {place}, where the Python of {shell.layout.folder} does not look"
            return ImportCause("other-environment", message, place, remedy)
    return None


def _other_sites(shell: Shell) -> Iterator[tuple[str, str]]:
    """Yield (folder of packages, remedy) for the other environments on this machine."""
    tree, install_here = shell.tree, "install it in this environment too"
    for path in other_environments(shell.invocation.variables):
        try:
            layout = find_layout(tree, tree.path(str(path)))
        except NslintError:
            continue  # it is not the environment that was asked about
        remedy = f"activate {layout.folder}, or {install_here}" if layout.kind == "venv" else install_here
        yield from ((site.path, remedy) for site in layout.sites)
    # The environment's own folder may keep the packages of the Python that it was first made with.
    prefixes = prefixes_in(tree, shell.layout.folder) if shell.layout.kind == "venv" else []
    for prefix in filter(None, (*prefixes, shell.layout.base)):
        yield from ((site, install_here) for site in prefix.site_folders(tree))


def in_a_folder_that_is_not_searched(question: ImportQuestion) -> ImportCause | None:
    tree = question.shell.tree
    for folder in _nearby_folders(question):
        place = place_of(tree, folder, question.module) if folder not in question.shell.roles else None
        if place and holds_python_directly(tree, place):
            return _not_on_path(question, folder, place)
    return None


def _not_on_path(question: ImportQuestion, folder: str, place: str) -> ImportCause:
    shell = question.shell
    shown = "the working directory" if folder == ROOT else folder
    message = f"{place} is there, but Python does not search {shown}"
    if shell.script:
        message += ". For a script, it searches the script's own folder"
    if question.importer and folder == shell.tree.path(question.importer, ".."):
        top, _, below = question.module.partition(".")
        relative = f"`from .{question.module} import NAME`" + ("" if below else f", or `from . import {top}`")
        return ImportCause("not-on-path", message, place, f"import it from the package that it lies in: {relative}")
    words = [argument(shell.script)] if shell.script else ["-c", f"import {question.module}"]
    folders = os.pathsep.join(filter(None, (shell.invocation.variables.get("PYTHONPATH"), folder)))
    command = f"PYTHONPATH={command_line(folders)} {command_line(question.commands.python, *words)}"
    remedy = f"put {shown} on PYTHONPATH, or install it as a project"
    return ImportCause("not-on-path", message, place, remedy, None if shell.layout.is_windows else command)


def _nearby_folders(question: ImportQuestion) -> list[str]:
    tree, script = question.shell.tree, question.shell.script
    folders = [tree.path(question.importer, "..")] if question.importer else []
    starts = [ROOT, tree.path(script, "..")] if script else [ROOT]
    for start in starts:
        folders += [tree.path(start, below) for below in (".", "src", "lib", "..", "../src", "../..")]
    return folders
