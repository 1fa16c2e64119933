"""A tree as it would be with some files written or deleted."""

from __future__ import annotations

from collections.abc import Mapping

from nslint.files.tree import ListedTree, Listing, Tree
from nslint.model.paths import ROOT, ancestors


class ChangedTree(ListedTree):
    def __init__(self, base: Tree, changes: Mapping[str, bytes | None]) -> None:
        """A file whose value is None is deleted."""

        def read(path: str) -> bytes:
            content = changes.get(path)
            return base.read(path) if content is None else content

        kept = [path for path in base.walk(ROOT) if path not in changes]
        written = [path for path, content in changes.items() if content is not None]
        super().__init__(kept + written, read, links=base.links, unlisted=base.unlisted, from_git=base.from_git)
        self.base = base
        self.root_on_disk = base.root_on_disk
        self.changed_folders = {folder for path in changes for folder in ancestors(path)}

    def listdir(self, folder: str) -> Listing:
        return super().listdir(folder) if folder in self.changed_folders else self.base.listdir(folder)
