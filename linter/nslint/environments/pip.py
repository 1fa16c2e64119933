"""What `pip install -r FILE` installs."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from nslint.discovery.references import local_path
from nslint.environments.needs import Need, need_by_name, setuptools_mode
from nslint.environments.plans import InstallerModel
from nslint.environments.requirements_file import RequirementsLine, read_lines, unset_variable
from nslint.model.errors import FileError
from nslint.model.installs import Mode, Plan
from nslint.model.names import required_name
from nslint.model.paths import ROOT, ancestors, basename, join, parent, relative

SUFFIXES = (".txt", ".in", ".pip")
_USUAL_NAME = re.compile(r"(?:^|/)(?:[^/]*requirements[^/]*|requirements/[^/]+)$", re.IGNORECASE)
_PATH = re.compile(r"[^\[;]*")
_NAME_AT = re.compile(r"[\w.\-\[\], ]+@\s*")
_PIP_OPTION = re.compile(r"(?:-[er]|--editable|--requirement)[\s=]")
_WORKING_DIRECTORY = "${PWD}"
_CHECKED_FOLDER = "/"  # the start of an absolute path
_CLIMB = re.compile(r"(?:\.\.(?:/|$))*")


class _LocalRequirement(NamedTuple):
    line: RequirementsLine
    path: str  # from the folder that its start leads to


class _RequirementsFile:
    """What one file has to do with the repository. Its outside packages, often hundreds, are dropped on reading."""

    def __init__(self) -> None:
        # By start, which leads from the working directory: `.`, `..`, `../..`. Then by the first name after it.
        self.paths: dict[str, dict[str, list[_LocalRequirement]]] = {}
        self.siblings: list[Need] = []
        self.includes: list[str] = []
        self.error: FileError | None = None


class _RequestedSet(NamedTuple):
    """Some of what a file asks for. The set keeps its hashes, so that many of these are compared quickly."""

    in_order: Sequence[Need]
    distinct: frozenset[Need]


class Pip:
    def __init__(self, installer: InstallerModel) -> None:
        self._installer = installer
        self._tree = installer.repository.tree
        self._files: dict[str, _RequirementsFile] = {}
        # Hundreds of files may include one list of every distribution, so it is resolved once and planned once.
        self._resolved: dict[tuple[str, str, str], _RequestedSet] = {}
        self._plans: dict[frozenset[Need], Plan] = {}

    def usual_files(self) -> list[str]:
        """The files whose names say that they hold requirements."""
        return list(filter(_USUAL_NAME.search, [path for path in self._tree.walk(ROOT) if path.endswith(SUFFIXES)]))

    def errors(self, paths: Iterable[str]) -> list[FileError]:
        """Why pip would refuse these files, or what they include."""
        return [error for path in self._with_included(paths) if (error := self._file(path).error)]

    def declaring(self, paths: list[str]) -> list[str]:
        """Return the files among `paths` that pip accepts, and that install a folder of the repository."""
        broken = self._including(paths, lambda file: file.error is not None)
        with_paths = self._including(paths, lambda file: bool(file.paths))
        return [path for path in paths if path in with_paths and path not in broken and self.installs_folder(path)]

    def installs_folder(self, path: str) -> bool:
        return any(asked.in_order for base in ancestors(path) for asked in self._local(path, base))

    def plan(self, path: str) -> Plan:
        """Return what a file installs. Files that ask for the same get the very same object."""
        # pip takes paths from the working directory, which no file states: it is where most of them make sense.
        by_base = (self._local(path, base) for base in ancestors(path))
        local = max(by_base, key=lambda parts: sum(len(asked.in_order) for asked in parts))
        siblings = [need for included in self._with_included([path]) for need in self._file(included).siblings]
        distinct = frozenset(siblings).union(*(asked.distinct for asked in local))
        if distinct not in self._plans:
            needs = [need for asked in local for need in asked.in_order]
            self._plans[distinct] = self._installer.plan([*needs, *siblings])
        return self._plans[distinct]

    def _local(self, path: str, base: str) -> list[_RequestedSet]:
        """The distributions that a file and what it includes name by their paths, if pip runs in `base`."""
        return [
            self._resolve(included, start, ROOT if start == _CHECKED_FOLDER else join(base, start))
            for included in self._with_included([path])
            for start in self._file(included).paths
        ]

    def _resolve(self, path: str, start: str, origin: str) -> _RequestedSet:
        """The distributions that a file's lines with one start name, where that start leads to `origin`."""
        if (path, start, origin) not in self._resolved:
            by_first_name = self._file(path).paths[start]
            first_names = by_first_name.keys() & self._ways_down.get(origin, {}).keys()
            lines = sorted(line for name in first_names for line in by_first_name[name])
            folders = ((line, join(origin, rest)) for line, rest in lines)
            needs = [self._need(line, folder) for line, folder in folders if folder in self._installer.by_path]
            self._resolved[path, start, origin] = _RequestedSet(needs, frozenset(needs))
        return self._resolved[path, start, origin]

    @cached_property
    def _ways_down(self) -> dict[str, dict[str, None]]:
        """For each folder, the names in it that lead to a distribution; `.` where it is one."""
        ways: dict[str, dict[str, None]] = {}
        for folder in self._installer.by_path:
            for above in (folder, *ancestors(folder)):
                ways.setdefault(above, {})[relative(folder, above).partition("/")[0]] = None
        return ways

    def _need(self, line: RequirementsLine, folder: str) -> Need:
        special = setuptools_mode(line.editable_mode)
        mode: Mode = special if special and special in self._installer.by_path[folder].installs else "editable"
        stated = need_by_name(line.target)
        need = self._installer.need_of(folder, mode if line.is_editable else "wheel", stated.extras)
        return need._replace(marker=stated.marker)

    def _with_included(self, paths: Iterable[str]) -> Iterator[str]:
        """Yield the files and all that they include, each once, so that a cycle ends."""
        pending = list(paths)[::-1]
        seen = set(pending)
        while pending:
            yield (path := pending.pop())
            included = [name for name in self._file(path).includes if name not in seen]
            seen.update(included)
            pending += included

    def _including(self, paths: list[str], is_wanted: Callable[[_RequirementsFile], bool]) -> set[str]:
        """The wanted files, and those that include one however indirectly."""
        included_by: dict[str, list[str]] = {}
        reached = list(self._with_included(paths))
        for path in reached:
            for included in self._file(path).includes:
                included_by.setdefault(included, []).append(path)
        pending = [path for path in reached if is_wanted(self._file(path))]
        found = set(pending)
        while pending:
            including = set(included_by.get(pending.pop(), ())) - found
            found |= including
            pending += including
        return found

    def _file(self, path: str) -> _RequirementsFile:
        if path not in self._files:
            file = self._files[path] = _RequirementsFile()
            try:
                for line in read_lines(self._tree.read(path)):
                    self._add(line, file, path)
            except FileError as error:
                file.error = error
        return self._files[path]

    def _add(self, line: RequirementsLine, file: _RequirementsFile, path: str) -> None:
        """Record one line. Other text may look like an option, so only a line plainly meant for pip gives FileError."""
        if line.complaint and (_PIP_OPTION.match(line.text) or line.text.startswith(("./", "../"))):
            raise FileError(path, f"pip cannot split this line: {line.complaint}", line.number)
        if line.included:
            file.includes += self._included(line, path)
        elif (place := _place(line)) is not None:
            self._add_path(line, place, file, path)
        elif required_name(line.target) in self._installer.siblings:
            file.siblings.append(need_by_name(line.target))

    def _add_path(self, line: RequirementsLine, place: str, file: _RequirementsFile, path: str) -> None:
        """Record a line that names a path, unless that cannot be a distribution's folder, as a built wheel cannot."""
        inside = self._from_root(place)
        normal = join(inside or place)
        could_be_ours = basename(normal) in self._folder_names
        if line.is_editable or could_be_ours:
            _refuse_unknown_name(place, line, path)
        if could_be_ours:
            climb = _CLIMB.findall(normal)[0]
            start, rest = _CHECKED_FOLDER if inside else join(climb), join(normal.removeprefix(climb))
            file.paths.setdefault(start, {}).setdefault(rest.partition("/")[0], []).append(
                _LocalRequirement(line, rest)
            )

    def _included(self, line: RequirementsLine, path: str) -> list[str]:
        name = line.included.removeprefix("file://").replace("\\", "/")
        if "://" in name:
            return []
        if name.startswith(_WORKING_DIRECTORY):
            candidates = [join(base, "." + name.removeprefix(_WORKING_DIRECTORY)) for base in ancestors(path)]
        else:
            candidates = [self._from_root(name) or join(parent(path), name)]
        if included := next(filter(self._tree.is_file, candidates), None):
            return [included]
        if not (_PIP_OPTION.match(line.text) or name.endswith(SUFFIXES)):
            return []
        _refuse_unknown_name(name, line, path)
        written = line.included if line.included in line.text else repr(line.text)
        raise FileError(path, f"it includes {written}, which is not a file of the repository", line.number)

    def _from_root(self, path: str) -> str | None:
        """Return an absolute path, such as a variable gives, from the checked folder. None for any other path."""
        root = self._tree.root_on_disk
        if root is None or not (location := Path(path)).is_absolute():
            return None
        location = Path(os.path.normpath(location))
        return location.relative_to(root).as_posix() if location.is_relative_to(root) else None

    @cached_property
    def _folder_names(self) -> set[str]:
        return {".", "..", *map(basename, self._installer.by_path)}


def _place(line: RequirementsLine) -> str | None:
    """The path that a line names. A bare word is a name to pip, unless it is editable."""
    target = line.target
    if not (line.is_editable or target.startswith(".") or any(mark in target for mark in "/\\@$:")):
        return None  # as for nearly every line
    if (path := local_path(target)) is not None:
        return path
    named = _NAME_AT.match(target)
    text = _PATH.findall(target[named.end() if named else 0 :])[0].strip().replace("\\", "/")
    text = text.removeprefix("file://").partition("#")[0]
    return text if "://" not in text and (line.is_editable or "/" in text or text.startswith(".")) else None


def _refuse_unknown_name(name: str, line: RequirementsLine, path: str) -> None:
    if variable := unset_variable(name):
        reason = f"this line needs the environment variable {variable}, which is not set"
        raise FileError(path, reason, line.number, "set it, or the environment that the file declares stays unchecked")
    if "\N{REPLACEMENT CHARACTER}" in name:
        raise FileError(path, "the path on this line is not UTF-8 text", line.number, "save the file as UTF-8")
