"""Links give one file several names in a tree. It is written once, and changes under all of them."""

from __future__ import annotations

from nslint.files.tree import Tree
from nslint.fixes.edits import Edit, EditAction
from nslint.model.paths import ancestors, basename, parent, prefix


class Aliases:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._links: dict[str, list[str]] = {}
        for link, target in tree.links.items():
            self._links.setdefault(target, []).append(link)

    def entry_changed_by(self, edit: Edit) -> str:
        """Return the entry on the disk that an edit changes: a link itself for a deletion, and else its target."""
        return self._entry(edit.path) if edit.action is EditAction.DELETE else self._tree.real_path(edit.path)

    def _entry(self, path: str) -> str:
        return prefix(self._tree.real_path(parent(path))) + basename(path)

    def links_to_same_file(self, path: str) -> list[str]:
        """The entries of the links that end where this path does."""
        return [self._entry(link) for link in self._links.get(self._tree.real_path(path), ())]

    def names(self, entry: str) -> list[str]:
        """All paths of the tree that lead to an entry on the disk."""
        places = (entry, *ancestors(entry)) if self._links else ()
        return [entry, *(link + entry[len(place) :] for place in places for link in self._links.get(place, ()))]
