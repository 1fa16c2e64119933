"""The repository as it would be after some edits."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import NamedTuple

from nslint.discovery import reread
from nslint.files.changed import ChangedTree
from nslint.fixes.aliases import Aliases
from nslint.fixes.disk import Checkout
from nslint.fixes.editors import edited, sketched
from nslint.fixes.edits import Edit, EditAction
from nslint.model.errors import FileError
from nslint.model.paths import ancestors, basename, parent, prefix
from nslint.model.settings import Settings
from nslint.repository import Repository

ChangedFiles = Mapping[str, bytes | None]  # by path, a file's new contents; None where it is deleted
Guard = Callable[[str], None]  # raises FileError for a file that must not be changed


class Simulation(NamedTuple):
    repository: Repository
    changes: ChangedFiles  # what to write: each entry on the disk, once
    contents: ChangedFiles  # the same, under every path that links give an entry
    touched: Mapping[str, ChangedFiles]  # by distribution, the changes that its build can see
    deletions: frozenset[str] = frozenset()  # the paths that the edits name for deleting


class Simulator:
    def __init__(
        self, repository: Repository, settings: Settings, checkout: Checkout, guard: Guard, *, is_for_writing: bool
    ) -> None:
        """With `is_for_writing`, edits give the exact text to write. Without it, Python files are only sketched."""
        self._editor = edited if is_for_writing else sketched
        self._repository = repository
        self._settings = settings
        self._tree = repository.tree
        self._checkout = checkout
        self._guard = guard
        self._aliases = Aliases(self._tree)
        self._distributions = {distribution.path: distribution for distribution in repository.distributions}
        self._entries: dict[Edit, str] = {}
        self._edited: dict[tuple[Edit, bytes], bytes] = {}  # a monorepo has many copies of one file
        self._latest = Simulation(repository, {}, {}, {})

    def entry(self, edit: Edit) -> str:
        """What the edit changes on the disk. FileError where it cannot be made."""
        if edit not in self._entries:
            entry = self._aliases.entry_changed_by(edit)
            if reason := self._tree.unlisted.get(entry):
                raise FileError(entry, reason)
            self._guard(entry)
            self._checkout.ensure_changeable(entry)
            adds_code = edit.action in (EditAction.EXTEND, EditAction.WRITE)
            if adds_code and (module := self._shipped_as_plain_module(entry)):
                raise FileError(edit.path, f"a link makes it the module {module} too, which has no __path__")
            self._applied(edit, None)
            self._entries[edit] = entry
        return self._entries[edit]

    def dangling_link(self, edit: Edit, simulation: Simulation) -> str | None:
        """A link that stays, and would lead nowhere after this edit."""
        if edit.action is not EditAction.DELETE:
            return None
        entry = self.entry(edit)
        for link in self._aliases.links_to_same_file(edit.path):
            if link in simulation.changes:
                continue
            if entry not in self._tree.links or self._checkout.leads_through(link, entry):
                return link
        return None

    def _shipped_as_plain_module(self, entry: str) -> str | None:
        """Another name of an `__init__.py`, under which a wheel holds it as a module that is no package."""
        for name in self._aliases.names(entry):
            if name.endswith(".py") and basename(name) != "__init__.py":
                wheels = (self._distributions[folder].files for folder in self._concerned(name))
                if any(name in files.values() for files in wheels):
                    return name
        return None

    def distributions_seeing(self, edit: Edit) -> set[str]:
        return {folder for path in self._aliases.names(self.entry(edit)) for folder in self._concerned(path)}

    def simulate(self, edits: Collection[Edit]) -> Simulation:
        changes: dict[str, bytes | None] = {}
        # Edits of one file build on each other, but each kind is made once: links can lead several to one file.
        by_kind = {(edit.action, self.entry(edit)): edit for edit in edits}
        for (_, entry), edit in sorted(by_kind.items()):
            changes[entry] = self._applied(edit, changes.get(entry))
        contents = {path: content for entry, content in changes.items() for path in self._aliases.names(entry)}
        touched: dict[str, dict[str, bytes | None]] = {}
        for path, content in contents.items():
            for folder in self._concerned(path):
                touched.setdefault(folder, {})[path] = content
        deletions = frozenset(edit.path for edit in edits if edit.action is EditAction.DELETE)
        self._latest = Simulation(self._reread(contents, touched), changes, contents, touched, deletions)
        return self._latest

    def _reread(self, contents: ChangedFiles, touched: Mapping[str, ChangedFiles]) -> Repository:
        """Return the changed repository. Only a distribution that sees other changes than last time is read again."""
        latest = self._latest
        stale = {folder for folder in {*touched, *latest.touched} if touched.get(folder) != latest.touched.get(folder)}
        distributions = [member for member in latest.repository.distributions if member.path not in stale]
        distributions += (member for member in self._repository.distributions if member.path in stale)
        repository = latest.repository._replace(distributions=tuple(distributions))
        return reread(repository, ChangedTree(self._tree, contents), stale, self._settings)

    def _applied(self, edit: Edit, source: bytes | None) -> bytes | None:
        """Return a file's contents after an edit. `source` is what earlier edits have made of it, if there were any."""
        if edit.action is EditAction.DELETE:
            return None
        if source is None:
            source = b"" if edit.action is EditAction.WRITE else self._tree.read(edit.path)
        key = edit._replace(path=basename(edit.path)), source
        if key not in self._edited:
            self._edited[key] = self._editor(edit, source)
        return self._edited[key]

    def _concerned(self, path: str) -> list[str]:
        """The distributions whose wheels can depend on a file. Any outer project can pick up a new one."""
        around = [folder for folder in ancestors(path) if folder in self._distributions]
        owners = around[:1] if self._tree.is_file(path) else around
        return [*owners, *self._borrowers.get(parent(path), ())]

    @cached_property
    def _borrowers(self) -> dict[str, set[str]]:
        """Folder -> the distributions that ship files from below it, and may not be the nearest project around them."""
        outer = {folder for inner in self._distributions for folder in ancestors(inner)}
        borrowers: dict[str, set[str]] = {}
        for member in self._repository.distributions:
            own = prefix(member.path)
            sources = (source for source in member.files.values() if member.path in outer or not source.startswith(own))
            for home in set(map(parent, sources)):
                for folder in (home, *ancestors(home)):
                    borrowers.setdefault(folder, set()).add(member.path)
        return borrowers
