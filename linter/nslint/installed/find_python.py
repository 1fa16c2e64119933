"""Which Python a shell would start."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from nslint.files.disk import read_file
from nslint.model.diagnoses import ChosenBy
from nslint.model.errors import NslintError

_ACTIVATED: tuple[ChosenBy, ...] = ("VIRTUAL_ENV", "CONDA_PREFIX")
# `uvx` and pyenv's shims set one of these, and put nslint's own Python first on PATH. The user's shell lacks it.
_LAUNCHER_VARIABLES = ("UV", "PYENV_DIR")


class ChosenPython(NamedTuple):
    paths: Sequence[Path]  # as `--venv` takes them
    chosen_by: ChosenBy
    program: str | None = None  # the name that starts it, where it was found on PATH
    note: str | None = None  # how the variables of the shell disagree with the choice


def choose_environment(given: Sequence[Path], variables: Mapping[str, str]) -> ChosenPython:
    if given:
        return ChosenPython(given, "--venv")
    if active := _active_environments(variables):
        return _one_that_starts(active, variables)
    if choice := _project_environment(variables) or python_on_path(variables):
        return choice
    raise NslintError("no environment is active, there is no .venv, and no python is on PATH", "Pass --venv.")


def _active_environments(variables: Mapping[str, str]) -> list[ChosenPython]:
    active: list[ChosenPython] = []
    for name in filter(variables.get, _ACTIVATED):
        folder = Path(variables[name])
        if not active and not os.path.isdir(folder):
            raise NslintError(
                f"{name} names {folder}, which is not there: the active environment was moved or deleted",
                "Activate another, or pass --venv.",
            )
        if name == "VIRTUAL_ENV" or _has_python(folder):  # a conda environment may hold only other programs
            active.append(ChosenPython([folder], name))
    return active


def _has_python(conda_prefix: Path) -> bool:
    return any(conda_prefix.glob("lib/py*/site-packages")) or os.path.isdir(conda_prefix / "Lib/site-packages")


def _one_that_starts(active: Sequence[ChosenPython], variables: Mapping[str, str]) -> ChosenPython:
    """Choose the Python that really starts: what was put on PATH after an activation comes before it."""
    stated, on_path = active[0], python_on_path(variables)
    folder = stated.paths[0]
    if on_path is None or _is_program_of(on_path.paths[0], folder):
        return stated
    if not any(_is_program_of(Path(entry, "python"), folder) for entry in _search_path(variables)):
        # It was never activated: the variable was set by hand, to point tools at the environment.
        note = (
            f"{stated.chosen_by} names this environment, but `{on_path.program}` in this shell is {on_path.paths[0]}."
        )
        return stated._replace(note=note)
    started = next((other for other in active if _is_program_of(on_path.paths[0], other.paths[0])), on_path)
    return started._replace(note=f"{stated.chosen_by} names {folder}, but this Python stands before it on PATH.")


def _is_program_of(python: Path, environment: Path) -> bool:
    """Whether a Python belongs to an environment. `python` may be a whole folder, as pyenv's choice is.

    The link `bin/python` is not followed, since it leads to the base Python.
    """
    places = (python, python.parent, python.parent.parent)
    return any(os.path.realpath(place) == os.path.realpath(environment) for place in places)


def _project_environment(variables: Mapping[str, str]) -> ChosenPython | None:
    """Find the environment that the project's tool would use, though it is not active."""
    if stated := variables.get("UV_PROJECT_ENVIRONMENT"):  # relative to the root of the workspace
        folders = (folder / stated for folder in _here_and_above())
        if found := next((folder for folder in folders if any(folder.glob("[Ll]ib"))), None):
            return ChosenPython([found], "UV_PROJECT_ENVIRONMENT")
    venv = nearest_venv()
    return ChosenPython([venv], ".venv") if venv else None


def has_project_environment(variables: Mapping[str, str]) -> bool:
    """Whether `choose_environment` would find something more particular than the `python` on PATH."""
    return any(map(variables.get, _ACTIVATED)) or _project_environment(variables) is not None


def other_environments(variables: Mapping[str, str]) -> Iterator[Path]:
    """Yield the environments in which a user may have installed something, and then started another Python."""
    project, on_path = _project_environment(variables), python_on_path(variables)
    yield from project.paths if project else ()
    yield from (config.parent for config in sorted(Path().glob("*/pyvenv.cfg")))
    yield from (Path(variables[name]) for name in _ACTIVATED if variables.get(name))
    yield from on_path.paths if on_path else ()


def nearest_venv() -> Path | None:
    """The `.venv` in the working directory or above it."""
    candidates = (folder / ".venv" for folder in _here_and_above())
    marks = ("pyvenv.cfg", "conda-meta")
    return next((venv for venv in candidates if any(os.path.exists(venv / mark) for mark in marks)), None)


def find_program(name: str, variables: Mapping[str, str]) -> str | None:
    """What the user's shell would start by that name."""
    return shutil.which(name, path=os.pathsep.join(_search_path(variables)))


def python_on_path(variables: Mapping[str, str]) -> ChosenPython | None:
    for program in ("python", "python3"):
        for folder in _search_path(variables):
            found = shutil.which(program, path=folder)
            if found and (python := _started_by(Path(found), variables)):
                return ChosenPython([python], "PATH", program)
    return None


def _here_and_above() -> list[Path]:
    return [Path.cwd(), *Path.cwd().parents]


def _search_path(variables: Mapping[str, str]) -> list[str]:
    folders = variables.get("PATH", os.defpath).split(os.pathsep)
    own = Path(sys.executable)
    is_launched = any(name in variables for name in _LAUNCHER_VARIABLES) and Path(folders[0]) == own.parent
    # Under `uv run nslint`, nslint's own environment is the project's.
    is_active = any(_is_program_of(own, Path(variables[name])) for name in _ACTIVATED if variables.get(name))
    return folders[1:] if is_launched and not is_active else folders


def _started_by(program: Path, variables: Mapping[str, str]) -> Path | None:
    """Return the Python that a program starts: itself, or the version that a pyenv shim picks.

    Return None where the shim passes on to the rest of PATH.
    """
    root = program.parent.parent
    if program.parent.name != "shims" or not (root / "versions").is_dir():
        return program
    versions = takewhile(lambda version: version != "system", _pyenv_versions(root, variables))
    return next(filter(None, (_pyenv_installation(root / "versions", version) for version in versions)), None)


def _pyenv_versions(root: Path, variables: Mapping[str, str]) -> list[str]:
    if stated := variables.get("PYENV_VERSION"):
        return stated.split(":")
    for file in (*(folder / ".python-version" for folder in _here_and_above()), root / "version"):
        if os.path.isfile(file):
            lines = os.fsdecode(read_file(file, str(file))).splitlines()
            return [line.split()[0] for line in lines if line.strip() and not line.lstrip().startswith("#")]
    return []


def _pyenv_installation(versions: Path, wanted: str) -> Path | None:
    """Find the folder of a version that pyenv has installed. `3.12` stands for the latest 3.12.x."""
    if os.path.isdir(versions / wanted):
        return versions / wanted
    names = [
        name for name in os.listdir(versions) if name.startswith(f"{wanted}.") and name.replace(".", "").isdecimal()
    ]
    latest = max(names, key=lambda name: [int(part or 0) for part in name.split(".")], default=None)
    return versions / latest if latest else None
