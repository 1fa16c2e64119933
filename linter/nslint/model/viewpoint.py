"""The folder that the user checks, where that lies below the repository's root."""

from __future__ import annotations

import posixpath
from typing import NamedTuple

from nslint.model.paths import ROOT, is_within, join, leaves_tree


class Viewpoint(NamedTuple):
    """A check works with paths from the root, and shows them as seen from `folder`."""

    folder: str = ROOT
    archives: tuple[str, ...] = ()  # paths in these start at the working directory, and are shown as they are

    def path(self, tree_path: str) -> str:
        """A path from the root, as it is shown."""
        if self._leaves_alone(tree_path) or posixpath.isabs(tree_path) or tree_path[1:3] == ":/":
            return tree_path
        if leaves_tree(tree_path):
            return join(self.path(ROOT), tree_path)
        return posixpath.relpath("/" + tree_path, "/" + self.folder)

    def tree_path(self, shown: str) -> str:
        """The reverse of `path`."""
        return shown if self._leaves_alone(shown) else join(self.folder, shown)

    def _leaves_alone(self, path: str) -> bool:
        return self.folder == ROOT or not path or any(is_within(path, archive) for archive in self.archives)


AT_ROOT = Viewpoint()
