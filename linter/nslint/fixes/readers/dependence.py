"""Refuse an edit of an `__init__.py` that one of its readers would not survive."""

from __future__ import annotations

from nslint.evidence import Evidence
from nslint.fixes.disk import Checkout
from nslint.fixes.edits import Edit, EditAction
from nslint.fixes.readers.builds import BuildReader, BuildReaders
from nslint.fixes.readers.code import relative_import_under_pytest
from nslint.fixes.readers.modules import ModuleReaders
from nslint.model.distribution import Distribution
from nslint.model.names import module_name
from nslint.model.paths import is_within, parent, relative


class Readers:
    def __init__(self, evidence: Evidence, checkout: Checkout, *, is_for_writing: bool) -> None:
        self._tree = evidence.tree
        self._checkout = checkout
        self._shown = evidence.shown
        self._builds = BuildReaders(evidence.repository)
        self._build_readers: dict[str, list[BuildReader]] = {}
        self._modules = ModuleReaders(evidence, is_for_writing=is_for_writing)

    def is_executed_by_build(self, path: str, owner: Distribution) -> bool:
        return any(reader.reading.executes for reader in self._readers_in_build(path, owner))

    def harm_from(self, edit: Edit, owner: Distribution) -> str | None:
        """Which reader would not survive the edit, and why; None if all would."""
        if edit.action is EditAction.DELETE:
            return self._need_for(edit.path, owner)
        if edit.action is EditAction.EXTEND:
            for reader in self._readers_in_build(edit.path, owner):
                if not reader.reading.tolerates_new_line:
                    return self._use_by(reader, "reads this file, and a new line in it could break the build")
        if edit.action is EditAction.WRITE and not self._tree.is_file(edit.path):
            return self._exposes_ignored_package(edit.path, owner)
        return None

    def _readers_in_build(self, path: str, owner: Distribution) -> list[BuildReader]:
        if path not in self._build_readers:
            self._build_readers[path] = self._builds.of(path, owner)
        return self._build_readers[path]

    def _need_for(self, path: str, owner: Distribution) -> str | None:
        if readers := self._readers_in_build(path, owner):
            return self._use_by(readers[0], "reads this file, or names it")
        for name in _import_names(path, owner):
            if reason := self._modules.need_for(name, owner):
                return reason
        if module := relative_import_under_pytest(self._tree, parent(path)):
            return f"pytest needs this file for a relative import in {self._shown(module)}"
        return None

    def _use_by(self, reader: BuildReader, use: str) -> str:
        file = self._shown(reader.path)
        return f"{file} {use}" if reader.is_readable else f"{file} cannot be read, and may need this file as it is"

    def _exposes_ignored_package(self, path: str, owner: Distribution) -> str | None:
        """Object to a new `__init__.py` from which `find_packages()` would go on to a package that git ignores."""
        if owner.backend != "setuptools":
            return None
        for folder in self._checkout.subfolders(parent(path)):
            if not self._tree.is_dir(folder) and self._checkout.has_file(f"{folder}/__init__.py"):
                return f"with this file the wheel could take in {self._shown(folder)}, which git ignores"
        return None


def _import_names(path: str, owner: Distribution) -> list[str]:
    """The names that a source file has in its wheel, or in an editable install."""
    paths = {wheel_path for wheel_path, source in owner.files.items() if source == path}
    paths.update(relative(path, root) for root in owner.source_roots if is_within(path, root))
    return sorted(filter(None, map(module_name, paths)))
