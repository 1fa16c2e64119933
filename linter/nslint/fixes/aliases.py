"""Links give one file several names in a tree. It is written once, and changes under all of them."""

from __future__ import annotations

from nslint.files.tree import Tree
from nslint.model.paths import ancestors, basename, parent, prefix


class Aliases:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._links: dict[str, list[str]] = {}
        for link, target in tree.links.items():
            self._links.setdefault(target, []).append(link)

    def entries(self, path: str) -> list[str]:
        """What deleting it removes from the disk: a link alone, or a file and the links that would dangle."""
        names = [path] if path in self._tree.links else [path, *self._links.get(self._tree.real_path(path), ())]
        return [prefix(self._tree.real_path(parent(name))) + basename(name) for name in names]

    def names(self, entry: str) -> list[str]:
        """All paths of the tree that lead to an entry on the disk."""
        places = (entry, *ancestors(entry)) if self._links else ()
        return [entry, *(link + entry[len(place) :] for place in places for link in self._links.get(place, ()))]
