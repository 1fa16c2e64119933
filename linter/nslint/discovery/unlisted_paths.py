"""What the tree could not list, where a wheel would hold it: unreadable folders, links that lead nowhere or outside."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from nslint.files.links import A_LINK, ABSENT_SUBMODULE
from nslint.files.tree import Tree
from nslint.model.distribution import Distribution, Doubt
from nslint.model.names import module_stem
from nslint.model.paths import ROOT, ancestors, basename, is_within, parent, relative
from nslint.model.support import is_support

_GENERAL_HINT = "make it readable inside the repository; until then what it holds is left out of the check"
_HINTS = {ABSENT_SUBMODULE: "run `git submodule update --init`; until then what it holds is left out of the check"}


def with_unlisted(found: Mapping[str, Distribution], tree: Tree) -> dict[str, Distribution]:
    """The distributions by folder, each with a doubt for what may be missing from its files."""
    result = dict(found)
    by_owner: dict[str, list[str]] = {}
    for path in sorted(filter(_could_be_imported, tree.unlisted)):
        if owner := next((folder for folder in ancestors(path) if folder in found), None):
            by_owner.setdefault(owner, []).append(path)
    for owner, paths in by_owner.items():
        distribution = found[owner]
        shipped = _shipped_folders(distribution)
        doubts = [
            Doubt(path, 1, tree.unlisted[path], _HINTS.get(tree.unlisted[path], _GENERAL_HINT))
            for path in paths
            if _may_be_shipped(path, tree.unlisted[path], distribution, shipped)
        ]
        result[owner] = replace(distribution, doubts=(*distribution.doubts, *doubts))
    return result


def unsearched(found: Mapping[str, Distribution], tree: Tree) -> Iterator[Doubt]:
    """Folders that could not be searched for projects.

    Links are left alone, as many tools leave some at the root. So are submodules, which CI leaves out by default.
    """
    blamed = {doubt.path for distribution in found.values() for doubt in distribution.doubts} if tree.unlisted else ()
    for path, reason in sorted(tree.unlisted.items()):
        is_in_project = any(folder in found and folder != ROOT for folder in ancestors(path))
        if not (reason.startswith((A_LINK, ABSENT_SUBMODULE)) or path in blamed or is_in_project):
            yield Doubt(path, 1, reason, "any project in it is left out of the check")


def _may_be_shipped(path: str, reason: str, distribution: Distribution, shipped_folders: set[str]) -> bool:
    is_in_package = not shipped_folders.isdisjoint(ancestors(path))
    if reason == ABSENT_SUBMODULE:  # CI leaves them out by default, and many are only test data
        return is_in_package and not any(map(is_support, relative(path, distribution.path).split("/")))
    return is_in_package or not distribution.files


def _could_be_imported(path: str) -> bool:
    name = basename(path)
    return (module_stem(name) or name).isidentifier() and not name.isupper() and name != "setup.py"


def _shipped_folders(distribution: Distribution) -> set[str]:
    """The folders of its packages, and its source roots. Its own folder holds much else, so it does not count."""
    roots = distribution.source_roots
    holding = {parent(source) for source in distribution.files.values()}
    above = {
        folder for place in holding for folder in ancestors(place) if any(is_within(folder, root) for root in roots)
    }
    return (holding | above) - {distribution.path}
