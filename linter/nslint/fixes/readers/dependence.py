"""Refuse an edit of an `__init__.py` that one of its readers would not survive."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from nslint.evidence import Evidence
from nslint.fixes.disk import Checkout
from nslint.fixes.edits import Action, Edit
from nslint.fixes.readers.builds import BuildReader, BuildReaders
from nslint.fixes.readers.code import (
    PackageListing,
    package_listings,
    packages_needing_a_file,
    relative_import_under_pytest,
)
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.names import module_name
from nslint.model.paths import is_within, parent, relative


class _User(NamedTuple):
    """Code that locates a package through its `__init__.py`."""

    distribution: str
    path: str


class Readers:
    def __init__(self, evidence: Evidence, checkout: Checkout) -> None:
        self._evidence = evidence
        self._tree = evidence.tree
        self._checkout = checkout
        self._builds = BuildReaders(evidence.repository)
        self._build_readers: dict[str, list[BuildReader]] = {}
        self._users: dict[str, list[_User]] = {}  # by package
        self._listings: dict[str, dict[str, list[PackageListing]]] = {}  # by distribution and source file
        self._scanned_files: set[_User] = set()
        self._scanned_owners: set[str] = set()
        self._scanned_wheels: set[str] = set()

    def is_executed_by_build(self, path: str, owner: Distribution) -> bool:
        return any(reader.reading.executes for reader in self._readers_in_build(path, owner))

    def ensure_they_survive(self, edit: Edit, owner: Distribution) -> None:
        """FileError, which names the reader, where one would not."""
        if edit.action is Action.DELETE:
            reason = self._need_for(edit.path, owner)
        elif edit.action is Action.EXTEND:
            readers = self._readers_in_build(edit.path, owner)
            fragile = [each.path for each in readers if not each.reading.tolerates_new_line]
            reason = f"{fragile[0]} reads this file, and a new line in it could break the build" if fragile else None
        elif edit.action is Action.WRITE and not self._tree.is_file(edit.path):
            reason = self._exposes_ignored_package(edit.path, owner)
        else:
            reason = None
        if reason:
            raise FileError(edit.path, reason)

    def _readers_in_build(self, path: str, owner: Distribution) -> list[BuildReader]:
        if path not in self._build_readers:
            self._build_readers[path] = self._builds.of(path, owner)
        return self._build_readers[path]

    def _need_for(self, path: str, owner: Distribution) -> str | None:
        if readers := self._readers_in_build(path, owner):
            return f"{readers[0].path} reads this file, or names it"
        self._scan_all_that_can_use(owner)
        for name in _import_names(path, owner):
            for user in self._users.get(name, ()):
                if self._evidence.requires(user.distribution, owner.path):
                    return f"{user.path} finds the folder or the docstring of {name} through this file"
            if lister := self._module_that_lists(name, owner):
                return f"{lister} looks for packages with pkgutil, which would not find {name} without this file"
        if module := relative_import_under_pytest(self._tree, parent(path)):
            return f"pytest needs this file for a relative import in {module}"
        return None

    def _module_that_lists(self, name: str, owner: Distribution) -> str | None:
        """It is the owner's, or the host's that the owner plugs into."""
        for folder in (owner.path, *self._evidence.direct_requirements(owner.path)) if "." in name else ():
            if folder not in self._listings:
                files = self._evidence.distributions[folder].files
                found = ((source, package_listings(self._tree, source, path)) for path, source in files.items())
                self._listings[folder] = {source: listings for source, listings in found if listings}
            for source, listings in self._listings[folder].items():
                if any(listing.finds(name) for listing in listings):
                    return source
        return None

    def _exposes_ignored_package(self, path: str, owner: Distribution) -> str | None:
        """`find_packages()` would go on from the new package to those below it."""
        for folder in self._checkout.subfolders(parent(path)) if owner.backend == "setuptools" else ():
            if not self._tree.is_dir(folder) and self._checkout.has_file(f"{folder}/__init__.py"):
                return f"with this file the wheel could take in {folder}, which git ignores"
        return None

    def _scan_all_that_can_use(self, owner: Distribution) -> None:
        """Read the owner's code and tests, and the wheels that require it. No file is read twice."""
        if owner.path in self._scanned_owners:
            return
        self._scanned_owners.add(owner.path)
        pending = [owner.path]
        while pending:
            if (folder := pending.pop()) not in self._scanned_wheels:
                self._scanned_wheels.add(folder)
                pending += self._dependents.get(folder, ())
                for wheel_path, source in self._evidence.distributions[folder].files.items():
                    self._scan(_User(folder, source), wheel_path)
        for path in self._tree.walk(owner.path):
            self._scan(_User(owner.path, path), "")

    def _scan(self, user: _User, wheel_path: str) -> None:
        if user.path.endswith(".py") and user not in self._scanned_files:
            self._scanned_files.add(user)
            for name in packages_needing_a_file(self._tree, user.path, wheel_path):
                self._users.setdefault(name, []).append(user)

    @cached_property
    def _dependents(self) -> dict[str, list[str]]:
        dependents: dict[str, list[str]] = {}
        for folder in self._evidence.distributions:
            for required in self._evidence.direct_requirements(folder):
                dependents.setdefault(required, []).append(folder)
        return dependents


def _import_names(path: str, owner: Distribution) -> list[str]:
    """The names that a source file has in its wheel, or in an editable install."""
    paths = {wheel_path for wheel_path, source in owner.files.items() if source == path}
    paths.update(relative(path, root) for root in owner.source_roots if is_within(path, root))
    return sorted(filter(None, map(module_name, paths)))
