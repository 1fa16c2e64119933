"""Set aside the projects that are never installed beside the others: templates, samples, copies and applications."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from nslint.discovery.projects import asks_to_be_built, declared_name
from nslint.discovery.references import paths_in
from nslint.discovery.workspaces import Workspace
from nslint.files.toml import Table
from nslint.files.tree import Tree
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.names import normalise, required_name
from nslint.model.paths import ROOT, ancestors, join, parent, prefix
from nslint.model.settings import Settings

NOTHING_TO_BUILD = "it names no build system, and setuptools would find no package of its own"

_SAMPLE = r"(?:examples?|samples?|demos?|fixtures?|templates|tests?|testdata)"
_SAMPLE_FOLDER = re.compile(rf"(?:^|/)({_SAMPLE}$|(?:[^/]*[-_. ])?{_SAMPLE}(?:[-_. ][^/]*)?(?=/))", re.IGNORECASE)
_BUILD_FOLDER = re.compile(r"(?:^|/)(build/(?:lib(?:\.[^/]+)?|bdist\.[^/]+|__editable__[^/]+)|site-packages)/")
_PLACEHOLDER = re.compile(r"[{}<>$%@]")
_TEMPLATE_TAG = re.compile(rb"\{\{ *[\w.]+ *[|}]|\{%-? *(?:if|for|set|raw)\b|= *\$\{?\w")


def set_aside(
    found: Mapping[str, Distribution],
    pyprojects: Mapping[str, Table],
    workspaces: Sequence[Workspace],
    tree: Tree,
    settings: Settings,
) -> tuple[Distribution, ...]:
    """The distributions in the order given, each with its `set_aside`, and without those that are none after all."""
    final = dict.fromkeys(_matching(settings.exclude, found), "the exclude setting names it")
    included = {*_matching(settings.include, found), *settings.stated}
    guessed = {}
    nesting = _Nesting(found)
    for folder, distribution in found.items():
        if folder in final or folder in included or len(found) == 1:
            continue
        if _PLACEHOLDER.search(distribution.name) or "{{" in folder:
            final[folder] = "its name is a placeholder"
        elif _is_template(distribution, tree):
            final[folder] = "its project file holds a placeholder, and cannot be read until that is filled in"
        elif (
            reason := _by_folder(folder)
            or _holder_of_samples(distribution, found)
            or nesting.reason(folder, tree)
            or _application(folder, found, pyprojects, tree)
        ):
            guessed[folder] = reason
    if guessed:
        members = [folder for each in workspaces if each.root == ROOT for folder in each.members.values()]
        buildable = [folder for folder in members if not _application(folder, found, pyprojects, tree)]
        guessed = _unnamed(guessed, final, buildable, found, pyprojects)
    reasons = final | guessed
    return tuple(
        replace(distribution, set_aside=reasons[folder]) if folder in reasons else distribution
        for folder, distribution in found.items()
        if not (folder in guessed and nesting.is_shipped_package(folder))
    )


def _matching(patterns: Sequence[str], folders: Iterable[str]) -> list[str]:
    if not patterns:
        return []
    from pathspec import GitIgnoreSpec  # slow to import

    spec = GitIgnoreSpec.from_lines(pattern.removeprefix("./") for pattern in patterns)
    return [each for each in folders if (ROOT in patterns if each == ROOT else spec.match_file(each + "/"))]


def _is_template(distribution: Distribution, tree: Tree) -> bool:
    if distribution.installs or not distribution.doubts:
        return False
    doubt = distribution.doubts[0]
    try:
        return any(map(_TEMPLATE_TAG.search, tree.read(doubt.path).splitlines()[doubt.line - 1 : doubt.line]))
    except FileError:
        return False


def _by_folder(folder: str) -> str | None:
    if match := _SAMPLE_FOLDER.search(folder):
        return f"the folder name {match[1]!r} marks it as a sample"
    if match := _BUILD_FOLDER.search(folder + "/"):
        return f"it is a copy in {match[1]}"
    return None


def _holder_of_samples(distribution: Distribution, found: Iterable[str]) -> str | None:
    """The root of a sample monorepo. Its name alone would not do: `acme-test-utils` is a library."""
    inside = prefix(distribution.path)
    reason = None if distribution.installs else _by_folder(inside)
    return reason if reason and any(other.startswith(inside) for other in found) else None


def _application(
    folder: str, found: Mapping[str, Distribution], pyprojects: Mapping[str, Table], tree: Tree
) -> str | None:
    """uv never builds a bare `[project]` for its own sake. pip would try setuptools, which may find nothing of it."""
    pyproject = pyprojects.get(folder)
    if (
        folder not in found
        or not pyproject
        or not declared_name(pyproject)
        or asks_to_be_built(tree, folder, pyproject)
    ):
        return None
    owners = (next(filter(found.__contains__, ancestors(source)), None) for source in found[folder].files.values())
    return None if folder in owners else NOTHING_TO_BUILD


class _Nesting:
    """Projects inside other projects."""

    def __init__(self, found: Mapping[str, Distribution]) -> None:
        self._found = found
        self._sources: dict[str, frozenset[str]] = {}

    def reason(self, folder: str, tree: Tree) -> str | None:
        outer = self._outer(folder)
        if outer is None:
            return None
        if normalise(outer.name) == normalise(self._found[folder].name) and tree.is_file(f"{folder}/PKG-INFO"):
            return f"it is an unpacked source distribution of {outer.name}"
        sources = self._shipped_by(outer)
        if any(f"{place}/__init__.py" in sources for place in (folder, parent(folder))) and not sources.isdisjoint(
            tree.walk(folder)
        ):
            return f"it lies inside a package that {outer.name} ships"
        return None

    def is_shipped_package(self, folder: str) -> bool:
        outer = self._outer(folder)
        return outer is not None and prefix(folder) + "__init__.py" in self._shipped_by(outer)

    def _outer(self, folder: str) -> Distribution | None:
        return next((self._found[place] for place in ancestors(folder) if place in self._found), None)

    def _shipped_by(self, distribution: Distribution) -> frozenset[str]:
        if distribution.path not in self._sources:
            self._sources[distribution.path] = frozenset(distribution.files.values())
        return self._sources[distribution.path]


def _unnamed(
    guessed: Mapping[str, str],
    final: Mapping[str, str],
    members: Sequence[str],
    found: Mapping[str, Distribution],
    pyprojects: Mapping[str, Table],
) -> dict[str, str]:
    """Those of `guessed` that neither the root workspace nor a kept project names, however indirectly."""
    members_set = frozenset(members)
    left = {folder: reason for folder, reason in guessed.items() if folder not in members_set}
    pending = [folder for folder in found if folder not in left and folder not in final]
    taken = {normalise(found[folder].name) for folder in pending}
    by_name: dict[str, list[str]] = {}
    for folder in left:
        if (name := normalise(found[folder].name)) not in taken:
            by_name.setdefault(name, []).append(folder)
    pending.append(ROOT)
    seen: set[str] = set()
    while pending and left:
        folder = pending.pop()
        named = [join(folder, path) for path in paths_in(pyprojects[folder])] if folder in pyprojects else []
        requirements = set(found[folder].metadata.requires if folder in found else ()) - seen
        seen |= requirements
        named += [other for requirement in requirements for other in by_name.get(required_name(requirement), ())]
        pending += [other for other in named if other != folder and left.pop(other, "")]
    return left
