"""A tree in which other trees stand at given paths, as archives do at their own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from nslint.files.tree import Listing, Tree
from nslint.model.errors import FileError
from nslint.model.paths import ROOT, is_within, join, parent, prefix, relative


class MountedTree(Tree):
    """A mount does not show in the listing of the folder above it, so it adds no package to the base."""

    def __init__(self, base: Tree, mounts: Mapping[str, Tree]) -> None:
        self._base = base
        self._mounts = mounts
        self.links = base.links
        self.unlisted = base.unlisted
        self.from_git = base.from_git

    def _route(self, path: str) -> tuple[Tree, str, str]:
        """The tree that holds a path, where that tree stands, and the path within it."""
        mount = path
        while mount != ROOT and mount not in self._mounts:
            mount = parent(mount)
        return self._mounts.get(mount, self._base), mount, relative(path, mount)

    def listdir(self, folder: str) -> Listing:
        tree, _, inner = self._route(folder)
        return tree.listdir(inner)

    def walk(self, folder: str) -> Sequence[str]:
        tree, mount, inner = self._route(folder)
        found = [prefix(mount) + path for path in tree.walk(inner)]
        for place, mounted in self._mounts.items():
            if place != folder and is_within(place, folder):
                found += [f"{place}/{path}" for path in mounted.walk(ROOT)]
        return sorted(found)

    def is_file(self, path: str) -> bool:
        tree, _, inner = self._route(path)
        return tree.is_file(inner)

    def is_dir(self, path: str) -> bool:
        tree, _, inner = self._route(path)
        return tree.is_dir(inner)

    def read(self, path: str) -> bytes:
        tree, mount, inner = self._route(path)
        try:
            return tree.read(inner)
        except FileError as error:
            raise FileError(join(mount, error.path), error.reason, error.line, error.hint) from None
