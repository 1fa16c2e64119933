"""`why`: join the shell's Python with the repository around the working directory."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from nslint.api.find_root import enclosing_repository
from nslint.backends.project import PROJECT_FILES
from nslint.diagnosis.members import Members, RepositoryAtHand
from nslint.diagnosis.module_of_file import module_of_file
from nslint.diagnosis.read_question import FORMS, Asked, read_question
from nslint.diagnosis.verdict import diagnose
from nslint.installed.find_python import choose_environment
from nslint.installed.shell import Invocation, Shell
from nslint.installed.shell_installs import ShellInstalls
from nslint.model.diagnoses import Diagnosis
from nslint.model.errors import NslintError
from nslint.model.log import log_decision
from nslint.pysource.actions import Import
from nslint.repository import Repository

# Outside a checkout, how far below a folder a project must lie for the folder to be read as a repository.
_PROJECT_DEPTH = 3
_FOLDERS_LOOKED_AT = 200


def run_why(
    text: str | None, venvs: Sequence[Path] = (), script: Path | None = None, *, is_output: bool = False
) -> Diagnosis:
    """Answer a question. `is_output` says that the text is a program's output, where one word need be no name."""
    if script is not None and not script.is_file():
        raise NslintError(f"{script}: there is no such file")
    asked = Asked() if text is None and script else read_question(text or "")
    if script is None and asked.shown and asked.shown.script and os.path.isfile(asked.shown.script):
        script = asked.shown.script
    diagnosis = diagnose_in(start_shell(venvs, script), asked)
    if text:
        _refuse_what_is_no_name(text, diagnosis, is_output=is_output)
    return diagnosis


def _refuse_what_is_no_name(text: str, diagnosis: Diagnosis, *, is_output: bool) -> None:
    """Raise where a word was taken for a module that nothing has, and is more likely output or a mistyped file."""
    if not diagnosis.cause or diagnosis.cause.kind not in ("not-found", "misspelling") or diagnosis.chain:
        return
    if is_output and len(text.split()) == 1:
        raise NslintError(f"this text shows no import: {text.strip()!r}", "If it is a name, give it in place of `-`.")
    is_file_name = diagnosis.module == text and text.endswith(".py")
    if is_file_name and diagnosis.trace.modules[0].steps[0].result == "missing":
        raise NslintError(f"{text}: there is no such file")


def start_shell(venvs: Sequence[Path], script: Path | None = None, *, is_isolated: bool = False) -> Shell:
    choice = choose_environment(venvs, os.environ)
    log_decision("environment", f"{', '.join(map(str, choice.paths))}, chosen by {choice.chosen_by}")
    shell = Shell(choice, Invocation(os.environ, script, sys.version_info[:2], is_isolated))
    log_decision("environment", f"its packages are in {', '.join(site.path for site in shell.stack.sites)}")
    return shell


def diagnose_in(shell: Shell, asked: Asked) -> Diagnosis:
    problems: list[str] = []
    installs = ShellInstalls(shell)
    members = Members(shell, installs, partial(_read_checkout, shell, problems))
    if asked.file and not os.path.exists(asked.file):
        raise NslintError(f"{asked.file}: the traceback shows this file, which is not here", "Give its import name.")
    if asked.file:
        module = module_of_file(shell, members, shell.tree.path(str(asked.file)))
        if module is None and asked.file.is_file():
            return diagnose_in(Shell(shell.choice, shell.invocation._replace(script=asked.file)), Asked())
        if module is None:
            raise NslintError(f"{asked.file}: no import name leads to this folder")
        asked = asked._replace(statements=(Import(module),))
    if not asked.statements and shell.script is None:
        raise NslintError("the traceback's script is not here, and it shows no import name", FORMS)
    diagnosis = diagnose(shell, installs, members, asked)
    return replace(diagnosis, notes=(*diagnosis.notes, *problems))


def _read_checkout(shell: Shell, problems: list[str]) -> RepositoryAtHand | None:
    """Read the repository at hand. A failure only adds to `problems`: the environment can be judged alone."""
    root = _repository_root(shell)
    if root is None:
        return None
    # These are slow to import, and most answers need no repository.
    from nslint.api.load_repository import load
    from nslint.api.target import Target
    from nslint.discovery import NoDistributionError

    try:
        return RepositoryAtHand(root, load(Target(root)).repository)
    except NoDistributionError as error:
        return RepositoryAtHand(root, Repository(shell.tree, (), shell.stack.release[:2], pyprojects=error.pyprojects))
    except NslintError as error:
        problems.append(f"The repository at {root} could not be read: {error.lines[0]}")
        return None


def _repository_root(shell: Shell) -> Path | None:
    starts = [Path.cwd()]
    if shell.script:
        starts.append(Path(shell.script).absolute().parent)
    found = list(map(enclosing_repository, starts))
    if marked := next((enclosing.root for enclosing in found if enclosing.is_marked), None):
        return marked
    # With neither a checkout nor a workspace, the folder of a .venv above is the best sign of the root.
    beside_venv = Path(shell.layout.folder).absolute().parent
    roots = [enclosing.root for enclosing in found]
    if Path(shell.layout.folder).name == ".venv" and Path.cwd().is_relative_to(beside_venv):
        roots.insert(0, beside_venv)
    return next(filter(_looks_like_a_repository, roots), None)


def _looks_like_a_repository(folder: Path) -> bool:
    """Whether a project lies near the top of a folder. `why` must not read a home folder or a whole disk."""
    if folder in (folder.parent, Path(os.path.realpath(os.path.expanduser("~")))):
        return False
    places = islice(_folders_by_depth(folder), _FOLDERS_LOOKED_AT)
    return any(os.path.isfile(place / name) for place in places for name in PROJECT_FILES)


def _folders_by_depth(top: Path) -> Iterator[Path]:
    for depth in range(_PROJECT_DEPTH + 1):
        yield from top.glob("/".join(["[!.]*"] * depth) + "/") if depth else [top]
