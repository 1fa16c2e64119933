"""The repository as it would be after some edits."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from nslint.discovery import reread
from nslint.files.changed import ChangedTree
from nslint.fixes.aliases import Aliases
from nslint.fixes.edits import Edit, Editor
from nslint.fixes.state import State
from nslint.model.errors import FileError
from nslint.model.paths import ancestors, basename, parent, prefix
from nslint.repository import Repository

Changes = Mapping[str, bytes | None]  # a file's new contents; None where it is deleted
Guard = Callable[[str], None]  # raises FileError for a file that must not be changed


class Outcome(NamedTuple):
    repository: Repository
    changes: Changes  # by entry on the disk
    by_name: Changes  # under every name that links give an entry
    # For the folder of each distribution that was read again, the changes that it sees: name -> entry.
    touched: Mapping[str, Mapping[str, str]]


class Simulator:
    def __init__(self, state: State, editor: Editor, guard: Guard = lambda path: None) -> None:
        self._state = state
        self._tree = state.repository.tree
        self._editor = editor
        self._guard = guard
        self._aliases = Aliases(self._tree)
        self._folders = {each.path for each in state.repository.distributions}
        self._changes: dict[Edit, Changes] = {}
        self._edited: dict[tuple[Edit, bytes], bytes] = {}  # a monorepo has many copies of one file

    def changes(self, edit: Edit) -> Changes:
        """FileError where the edit cannot be made."""
        if edit not in self._changes:
            changes: dict[str, bytes | None]
            if edit.action == "delete":
                changes = dict.fromkeys(self._aliases.entries(edit.path))
            else:
                changes = {self._tree.real_path(edit.path): self._contents(edit)}
            for entry in changes:
                if reason := self._tree.unlisted.get(entry):
                    raise FileError(entry, reason)
                self._guard(entry)
            self._changes[edit] = changes
        return self._changes[edit]

    def after(self, edits: Iterable[Edit]) -> Outcome:
        # Where edits of one file under two names disagree, the deletion comes last and wins.
        ordered = sorted(edits, key=lambda edit: edit.action == "delete")
        changes = {entry: content for edit in ordered for entry, content in self.changes(edit).items()}
        by_name: dict[str, bytes | None] = {}
        touched: dict[str, dict[str, str]] = {}
        for entry, content in changes.items():
            for name in self._aliases.names(entry):
                by_name[name] = content
                for folder in self._concerned(name):
                    touched.setdefault(folder, {})[name] = entry
        repository = reread(self._state.repository, ChangedTree(self._tree, by_name), touched, self._state.settings)
        return Outcome(repository, changes, by_name, touched)

    def _concerned(self, name: str) -> list[str]:
        """The distributions whose wheels can depend on a file. An outer project can pick up a new one."""
        around = [folder for folder in ancestors(name) if folder in self._folders]
        return [*around[: 1 if self._tree.is_file(name) else None], *self._borrowers.get(parent(name), ())]

    def _contents(self, edit: Edit) -> bytes:
        if edit.action == "write":
            return edit.text.encode()
        key = edit._replace(path=basename(edit.path)), self._tree.read(edit.path)
        if key not in self._edited:
            self._edited[key] = self._editor(edit, key[1])
        return self._edited[key]

    @cached_property
    def _borrowers(self) -> dict[str, set[str]]:
        """Folder -> those that ship files from below it, and may not be the nearest project around these."""
        outer = {folder for inner in self._folders for folder in ancestors(inner)}
        borrowers: dict[str, set[str]] = {}
        for each in self._state.repository.distributions:
            own = prefix(each.path)
            sources = (source for source in each.files.values() if each.path in outer or not source.startswith(own))
            for home in set(map(parent, sources)):
                for folder in (home, *ancestors(home)):
                    borrowers.setdefault(folder, set()).add(each.path)
        return borrowers
