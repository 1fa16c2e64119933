"""Set aside the projects that are never installed beside the others: templates, samples, copies and applications."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from nslint.discovery.pants import PANTS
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

_SAMPLE = r"(?:examples?|samples?|demos?|fixtures?|templates|tests?|testdata)"
_SAMPLE_FOLDER = re.compile(rf"(?:^|/)({_SAMPLE}$|(?:[^/]*[-_. ])?{_SAMPLE}(?:[-_. ][^/]*)?(?=/))", re.IGNORECASE)
_BUILD_FOLDER = re.compile(r"(?:^|/)(build/(?:lib(?:\.[^/]+)?|bdist\.[^/]+|__editable__[^/]+)|site-packages)/")
_PLACEHOLDER = re.compile(r"[{}<>$%@]")
_TEMPLATE_TAG = re.compile(rb"\{\{ *[\w.]+ *[|}]|\{%-? *(?:if|for|set|raw)\b|= *\$\{?\w")

_NOTHING_TO_BUILD = "it looks like an application: it names no build system, and setuptools finds no package in it"


class Sorting(NamedTuple):
    distributions: tuple[Distribution, ...]  # each with its `set_aside`, and without those that are none after all
    applications: frozenset[str]  # set aside only because they have nothing to build
    samples: Mapping[str, str]  # with the reason: those that are set aside, or kept only as the root workspace's


def sort_out(
    found: Mapping[str, Distribution],
    pyprojects: Mapping[str, Table],
    workspaces: Sequence[Workspace],
    never_built: Collection[str],
    tree: Tree,
    settings: Settings,
) -> Sorting:
    """A certain reason sets a project aside for good. A guess gives way where the repository uses the project."""
    certain = dict.fromkeys(matching_folders(settings.exclude, found), "the exclude setting names it")
    included = {*matching_folders(settings.include, found), *settings.stated}
    judged = [folder for folder in found if folder not in certain and folder not in included and len(found) > 1]
    templates = {folder: reason for folder in judged if (reason := _as_template(found[folder], tree))}
    certain |= templates
    judged = [folder for folder in judged if folder not in certain]
    nesting = _Nesting(found)
    samples = {folder: reason for folder in judged if (reason := _as_sample(found[folder], found, nesting, tree))}
    applications = {folder for folder in judged if _is_application(folder, found, pyprojects, tree)}
    guesses = dict.fromkeys(sorted(applications), _NOTHING_TO_BUILD) | samples
    unused = _unused(guesses, certain, found, pyprojects)
    members = {folder for each in workspaces if each.root == ROOT for folder in each.folders}
    installed = {
        folder for folder in members & unused.keys() if folder not in applications and folder not in never_built
    }
    if installed:  # they come back, with what they require
        unused = _unused({each: unused[each] for each in unused if each not in installed}, certain, found, pyprojects)
    reasons = certain | unused
    distributions = tuple(
        replace(distribution, set_aside=reasons[folder]) if folder in reasons else distribution
        for folder, distribution in found.items()
        if not (folder in unused and nesting.is_shipped_package(folder))
    )
    idle_applications = frozenset(applications & unused.keys() - samples.keys())
    all_samples = templates | {folder: samples[folder] for folder in samples.keys() & {*unused, *installed}}
    return Sorting(distributions, idle_applications, all_samples)


def matching_folders(patterns: Sequence[str], folders: Iterable[str]) -> list[str]:
    """The folders that gitignore-style patterns name. Only `.` names the root."""
    if not patterns:
        return []
    from pathspec import GitIgnoreSpec  # slow to import

    spec = GitIgnoreSpec.from_lines(pattern.removeprefix("./") for pattern in patterns)
    return [folder for folder in folders if (ROOT in patterns if folder == ROOT else spec.match_file(folder + "/"))]


def _as_template(distribution: Distribution, tree: Tree) -> str | None:
    if _PLACEHOLDER.search(distribution.name) or "{{" in distribution.path:
        return "it is a template: its name is a placeholder"
    if _fails_at_placeholder(distribution, tree):
        return "it is a template: its project file cannot be read until a placeholder is filled in"
    return None


def _as_sample(distribution: Distribution, found: Iterable[str], nesting: _Nesting, tree: Tree) -> str | None:
    if distribution.backend == PANTS:
        # Below a source root, folders are import names. And Pants puts a root of tests on `sys.path` like any other.
        root = distribution.source_roots[0]
        return _by_folder("/".join(part for part in root.split("/") if part not in ("test", "tests")))
    folder = distribution.path
    return _by_folder(folder) or _holder_of_samples(distribution, found) or nesting.reason(folder, tree)


def _fails_at_placeholder(distribution: Distribution, tree: Tree) -> bool:
    if distribution.installs or not distribution.doubts:
        return False
    doubt = distribution.doubts[0]
    try:
        return any(map(_TEMPLATE_TAG.search, tree.read(doubt.path).splitlines()[doubt.line - 1 : doubt.line]))
    except FileError:
        return False


def _by_folder(folder: str) -> str | None:
    if match := _SAMPLE_FOLDER.search(folder):
        return f"the folder name {match[1]!r} suggests a sample or a test"
    if match := _BUILD_FOLDER.search(folder + "/"):
        return f"it is a copy that a build or an install left in {match[1]}"
    return None


def _holder_of_samples(distribution: Distribution, found: Iterable[str]) -> str | None:
    """The root of a sample monorepo. Its name alone would not do: `acme-test-utils` is a library."""
    inside = prefix(distribution.path)
    reason = None if distribution.installs else _by_folder(inside)
    return reason if reason and any(other.startswith(inside) for other in found) else None


def _is_application(
    folder: str, found: Mapping[str, Distribution], pyprojects: Mapping[str, Table], tree: Tree
) -> bool:
    """uv never builds a bare `[project]` for its own sake. pip would try setuptools, which may find nothing of it."""
    pyproject = pyprojects.get(folder)
    if not pyproject or not declared_name(pyproject) or asks_to_be_built(tree, folder, pyproject):
        return False
    owners = (next(filter(found.__contains__, ancestors(source)), None) for source in found[folder].files.values())
    return folder not in owners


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


def _unused(
    guesses: Mapping[str, str],
    certain: Collection[str],
    found: Mapping[str, Distribution],
    pyprojects: Mapping[str, Table],
) -> dict[str, str]:
    """The guesses that stand: no kept project requires that project or points at its folder, however indirectly."""
    unused = dict(guesses)
    pending = [folder for folder in found if folder not in unused and folder not in certain]
    kept_names = {normalise(found[folder].name) for folder in pending}
    by_name: dict[str, list[str]] = {}
    for folder in unused:
        if (name := normalise(found[folder].name)) not in kept_names:
            by_name.setdefault(name, []).append(folder)
    pending.append(ROOT)
    seen: set[str] = set()
    while pending and unused:
        folder = pending.pop()
        named = [join(folder, path) for path in paths_in(pyprojects[folder])] if folder in pyprojects else []
        requirements = set(found[folder].metadata.requires if folder in found else ()) - seen
        seen |= requirements
        named += [other for requirement in requirements for other in by_name.get(required_name(requirement), ())]
        pending += [other for other in named if other != folder and unused.pop(other, "")]
    return unused
