"""Which Python a shell would start."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Literal, NamedTuple

from nslint.files.disk import read_file
from nslint.model.errors import NslintError

_ACTIVATED: tuple[Literal["VIRTUAL_ENV", "CONDA_PREFIX"], ...] = ("VIRTUAL_ENV", "CONDA_PREFIX")


class Choice(NamedTuple):
    paths: Sequence[Path]  # as `--venv` takes them
    chosen_by: Literal["--venv", "VIRTUAL_ENV", "CONDA_PREFIX", ".venv", "PATH"]
    program: str | None = None  # the name that starts it, where it was found on PATH


def choose_environment(given: Sequence[Path], variables: Mapping[str, str]) -> Choice:
    if given:
        return Choice(given, "--venv")
    for name in _ACTIVATED:
        if folder := variables.get(name):
            if not os.path.isdir(folder):
                raise NslintError(
                    f"{name} names {folder}, which is not there: the active environment was moved or deleted",
                    "Activate another, or pass --venv.",
                )
            return Choice([Path(folder)], name)
    if venv := nearest_venv():
        return Choice([venv], ".venv")
    return _python_on_path(_search_path(variables), variables)


def has_project_environment(variables: Mapping[str, str]) -> bool:
    """Whether the choice would fall on something more particular than the `python` on PATH."""
    return any(map(variables.get, _ACTIVATED)) or nearest_venv() is not None


def other_environments(variables: Mapping[str, str]) -> Iterator[Path]:
    """Where a user may have installed something, and then started another Python."""
    yield from filter(None, [nearest_venv()])
    yield from (config.parent for config in sorted(Path().glob("*/pyvenv.cfg")))
    yield from (Path(variables[name]) for name in _ACTIVATED if variables.get(name))
    with suppress(NslintError):
        yield from _python_on_path(_search_path(variables), variables).paths


def nearest_venv() -> Path | None:
    """The `.venv` in the working directory or above it."""
    candidates = (folder / ".venv" for folder in _here_and_above())
    marks = ("pyvenv.cfg", "conda-meta")
    return next((venv for venv in candidates if any(os.path.exists(venv / mark) for mark in marks)), None)


def _here_and_above() -> list[Path]:
    return [Path.cwd(), *Path.cwd().parents]


def _search_path(variables: Mapping[str, str]) -> list[str]:
    folders = variables.get("PATH", os.defpath).split(os.pathsep)
    # `uvx nslint` puts the environment that it made for nslint first. The user's shell does not have it.
    is_from_uvx = "UV" in variables and Path(folders[0]) == Path(sys.executable).parent
    return folders[1:] if is_from_uvx else folders


def _python_on_path(folders: Sequence[str], variables: Mapping[str, str]) -> Choice:
    for program in ("python", "python3"):
        for folder in folders:
            found = shutil.which(program, path=folder)
            if found and (python := _started_by(Path(found), variables)):
                return Choice([python], "PATH", program)
    raise NslintError("no environment is active, there is no .venv, and no python is on PATH", "Pass --venv.")


def _started_by(program: Path, variables: Mapping[str, str]) -> Path | None:
    """pyenv's `python` is a script that picks a version. None where it passes on to the rest of PATH."""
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
    """`3.12` stands for the latest 3.12.x."""
    if os.path.isdir(versions / wanted):
        return versions / wanted
    names = [
        name for name in os.listdir(versions) if name.startswith(f"{wanted}.") and name.replace(".", "").isdecimal()
    ]
    latest = max(names, key=lambda name: [int(part or 0) for part in name.split(".")], default=None)
    return versions / latest if latest else None
