"""What `uv.lock` files say about dependencies.

A lock runs to megabytes, nearly all of it URLs and hashes. So the text is cut at each `[[package]]`, and only the
entries that are asked for are parsed. An entry that does not parse says nothing, as if there were no lock.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from nslint.files.toml import Table, parse_toml
from nslint.files.tree import Tree, decoded
from nslint.model.errors import FileError
from nslint.model.names import normalise, required_name
from nslint.model.paths import ROOT, ancestors, basename, join, parent, prefix
from nslint.model.requirements import extras_of

LOCK_FILE = "uv.lock"

_ENTRY_START = re.compile(rb'\n\[\[package\]\]\r?\nname = "([\w.-]+)"')
_LOCAL_SOURCE = re.compile(rb'\nsource = \{ (?:editable|directory|virtual) = "([^"\n]*)"')
_DEPENDENCY_NAME = re.compile(rb'\{ name = "([\w.-]+)"')
_DEPENDENCY = re.compile(r'\{ name = "([\w.-]+)"(?:.*? extra = \[(.*?)\])?')
_DOWNLOADS = re.compile(rb"\nsdist = \{.*|\nwheels = \[\r?(?:\n +\{.*)*\n\]")


class LockedPackage(NamedTuple):
    """Requirements are PEP 508 strings."""

    requires: tuple[str, ...]  # as resolved, with their markers and without versions
    extras: Mapping[str, tuple[str, ...]]  # an outside package has only those that something in the lock asks for
    declared: tuple[str, ...]  # for a local project, `requires` as its metadata has them, with versions


class UvLock:
    """One lock file."""

    def __init__(self, data: bytes, path: str) -> None:
        if b"\n<<<<<<<" in data:
            raise FileError(path, "the lock file has a merge conflict", hint="resolve it, or run `uv lock`")
        self._path = path
        self._entries: dict[str, list[bytes]] = {}  # by name: a lock may hold several versions of a package
        pieces = _ENTRY_START.split(data)
        for name, entry in zip(pieces[1::2], pieces[2::2], strict=True):
            self._entries.setdefault(name.decode(), []).append(entry)
        self._parsed: dict[bytes, LockedPackage | None] = {}

    @cached_property
    def _local_entries(self) -> dict[str, bytes]:
        return {
            join(parent(self._path), source[1].decode(errors="replace")): entry
            for entries in self._entries.values()
            for entry in entries
            if (source := _LOCAL_SOURCE.search(entry, 0, _source_line_end(entry)))
        }

    @property
    def folders(self) -> Collection[str]:
        """The folders of the local projects that it locks."""
        return self._local_entries.keys()

    def project(self, folder: str) -> LockedPackage | None:
        entry = self._local_entries.get(folder)
        return None if entry is None else self._parse(entry)

    def requirements(self, name: str, extra: str | None) -> list[str] | None:
        """What any locked version of a package requires, or what one of its extras adds. None if it is not locked."""
        packages = [self._parse(entry) for entry in self._entries.get(name, ())]
        if not packages or None in packages:
            return None
        lists = (
            package.requires if extra is None else package.extras.get(extra, ()) for package in packages if package
        )
        return [requirement for requirements in lists for requirement in requirements]

    def brought_by(self, requirements: Iterable[str]) -> frozenset[str] | None:
        """The names of these and of all that they require, on any platform. None if one is not locked."""
        pending = [(required_name(text), extra) for text in requirements for extra in ("", *extras_of(text))]
        seen = set(pending)
        while pending:
            name, extra = pending.pop()
            if name not in self._entries:
                return None
            further = {wanted for entry in self._entries[name] for wanted in _wanted_by(entry, extra)} - seen
            seen |= further
            pending += further
        return frozenset(name for name, _ in seen)

    def leading_to(self, names: Collection[str]) -> set[str]:
        """The locked packages that may require one of these, however indirectly."""
        pending = [name for name in self._required_by if name in names]
        found: set[str] = set()
        while pending:
            dependents = self._required_by.get(pending.pop(), set()) - found
            found |= dependents
            pending += dependents
        return found

    @cached_property
    def _required_by(self) -> dict[str, set[str]]:
        required_by: dict[str, set[str]] = {}
        for name, entries in self._entries.items():
            for entry in entries:
                for required in _DEPENDENCY_NAME.findall(entry):
                    required_by.setdefault(required.decode(), set()).add(name)
        return required_by

    def _parse(self, entry: bytes) -> LockedPackage | None:
        if entry not in self._parsed:
            try:
                text = decoded(b"[package]" + _DOWNLOADS.sub(b"", entry) + b"\n", self._path)
                self._parsed[entry] = _locked_package(parse_toml(text.rstrip("\r\n"), self._path).table("package"))
            except FileError:
                self._parsed[entry] = None
        return self._parsed[entry]


class UvLocks:
    """All the lock files of a tree. None is read before it is needed."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._locks: dict[str, UvLock | None] = {}
        self.errors: list[FileError] = []  # of those that were needed, and could not be read

    def in_folder(self, folder: str) -> UvLock | None:
        if folder not in self._locks:
            path = prefix(folder) + LOCK_FILE
            try:
                self._locks[folder] = UvLock(self._tree.read(path), path) if self._tree.is_file(path) else None
            except FileError as error:
                self._locks[folder] = None
                self.errors.append(error)
        return self._locks[folder]

    def project(self, folder: str) -> LockedPackage | None:
        """What the project in this folder requires, also from the lock of a project that depends on it by path."""
        lock = self._lock_of(folder) or self._any_lock_of.get(folder)
        return lock.project(folder) if lock else None

    def brought_by(self, folder: str, requirements: Iterable[str]) -> frozenset[str] | None:
        """The names of all that some outside requirements of a project bring. None where no lock tells."""
        lock = self._lock_of(folder)
        return lock.brought_by(requirements) if lock else None

    def _lock_of(self, folder: str) -> UvLock | None:
        """The project's own lock or its workspace's."""
        above = filter(None, map(self.in_folder, (folder, *ancestors(folder))))
        return next((lock for lock in above if folder in lock.folders), None)

    @cached_property
    def _any_lock_of(self) -> dict[str, UvLock]:
        paths = [path for path in self._tree.walk(ROOT) if path.endswith(LOCK_FILE) and basename(path) == LOCK_FILE]
        locks = filter(None, (self.in_folder(parent(path)) for path in paths))
        return {folder: lock for lock in locks for folder in lock.folders}


def _wanted_by(entry: bytes, extra: str) -> Iterator[tuple[str, str]]:
    """The names and extras that a locked package, or one of its extras, requires. Parsing TOML would take too long."""
    if extra:
        entry = entry.partition(b"\n[package.optional-dependencies]")[2]
    start = b"\n%b = [" % (extra or "dependencies").encode()
    listed = entry.partition(b"\n[package.")[0].partition(start)[2].partition(b"\n]")[0]
    for name, extras in _DEPENDENCY.findall(listed.decode(errors="replace")):
        yield from ((name, wanted) for wanted in ("", *re.findall(r"[\w.-]+", extras)))


def _source_line_end(entry: bytes) -> int:
    return entry.find(b"}", entry.find(b"\nsource = "))


def _locked_package(package: Table) -> LockedPackage:
    requires = tuple(_requirements(package.tables("dependencies")))
    extras = package.table("optional-dependencies")
    # Some versions of uv leave the metadata of a dynamic project out.
    stated = package.table("metadata").tables("requires-dist")
    unconditional = [dependency for dependency in stated if "extra ==" not in (dependency.string("marker") or "")]
    return LockedPackage(
        requires=requires,
        extras={normalise(extra): tuple(_requirements(extras.tables(extra))) for extra in extras},
        declared=tuple(_requirements(unconditional)) if stated else requires,
    )


def _requirements(dependencies: Iterable[Table]) -> Iterator[str]:
    for dependency in dependencies:
        extras = dependency.strings("extra") or dependency.strings("extras")
        marker = dependency.string("marker")
        yield (
            (dependency.string("name") or "")
            + (f"[{','.join(extras)}]" if extras else "")
            + (dependency.string("specifier") or "")
            + (f"; {marker}" if marker else "")
        )
