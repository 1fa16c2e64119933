"""Which Python a shell would start."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from nslint.files.disk import read_file
from nslint.model.errors import NslintError

_ACTIVATED: tuple[Literal["VIRTUAL_ENV", "CONDA_PREFIX"], ...] = ("VIRTUAL_ENV", "CONDA_PREFIX")


class Choice(NamedTuple):
    paths: Sequence[Path]  # as `--venv` takes them
    chosen_by: Literal["--venv", "VIRTUAL_ENV", "CONDA_PREFIX", ".venv", "PATH"]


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
    return Choice([_python_on_path(variables.get("PATH", os.defpath), variables)], "PATH")


def has_project_environment(variables: Mapping[str, str]) -> bool:
    """Whether the choice would fall on something more particular than the `python` on PATH."""
    return any(map(variables.get, _ACTIVATED)) or nearest_venv() is not None


def nearest_venv() -> Path | None:
    """The `.venv` in the working directory or above it."""
    candidates = (folder / ".venv" for folder in _here_and_above())
    marks = ("pyvenv.cfg", "conda-meta")
    return next((venv for venv in candidates if any(os.path.exists(venv / mark) for mark in marks)), None)


def _here_and_above() -> list[Path]:
    return [Path.cwd(), *Path.cwd().parents]


def _python_on_path(search_path: str, variables: Mapping[str, str]) -> Path:
    found = shutil.which("python", path=search_path) or shutil.which("python3", path=search_path)
    if found is None:
        raise NslintError("no environment is active, there is no .venv, and no python is on PATH", "Pass --venv.")
    folder = Path(found).parent
    if folder.name != "shims" or not (folder.parent / "versions").is_dir():
        return Path(found)
    # pyenv's `python` is a script that picks a version, or else passes on to the rest of PATH.
    for version in _pyenv_versions(folder.parent, variables):
        if version == "system":
            break
        if installed := _pyenv_installation(folder.parent / "versions", version):
            return installed
    others = [entry for entry in search_path.split(os.pathsep) if Path(entry) != folder]
    return _python_on_path(os.pathsep.join(others), variables)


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
