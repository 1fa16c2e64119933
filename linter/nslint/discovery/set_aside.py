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
from nslint.requirements.clean_install import allows

_SAMPLE = r"(?:examples?|samples?|demos?|fixtures?|templates|tests?|testdata)"
_SAMPLE_FOLDER = re.compile(rf"(?:^|/)({_SAMPLE}$|(?:[^/]*[-_. ])?{_SAMPLE}(?:[-_. ][^/]*)?(?=/))", re.IGNORECASE)
_RETIRED_FOLDER = re.compile(r"(?:^|[-_./])(archived?|attic|deprecated)/", re.IGNORECASE)
_TRIAL_FOLDER = re.compile(r"(?:^|/)(sandbox|playground|scratch|tutorials?)/", re.IGNORECASE)
_VENDOR_FOLDER = re.compile(r"(?:^|/)(_?vendor(?:ed)?|(?:third|3rd)[-_]?party)/", re.IGNORECASE)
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
    """Set projects aside. A certain reason does so for good; a guess gives way where the repository uses one."""
    excluded = dict.fromkeys(matching_folders(settings.exclude, found), "the exclude setting names it")
    settled = {*excluded, *matching_folders(settings.include, found), *settings.stated}
    judged = [folder for folder in found if folder not in settled] if len(found) > 1 else []

    nesting = _Nesting(found)
    templates, samples, applications = {}, {}, set()
    for folder in judged:
        if reason := _as_template(found[folder], tree):
            templates[folder] = reason
            continue
        if reason := _as_sample(found[folder], found, nesting, tree):
            samples[folder] = reason
        if _is_application(folder, found, pyprojects, tree):
            applications.add(folder)
    links = {folder: real for folder in judged if (real := tree.real_path(folder)) != folder and real in found}
    certain = excluded | templates | {folder: f"it is a link to {real}" for folder, real in links.items()}
    guesses = dict.fromkeys(sorted(applications), _NOTHING_TO_BUILD) | samples
    unused = _unused(guesses, certain, found, pyprojects)

    # The samples that the root's workspace installs come back, with what they require.
    installed = (_root_members(workspaces) & unused.keys()).difference(applications, never_built, [ROOT])
    if installed:
        guesses = {folder: reason for folder, reason in unused.items() if folder not in installed}
        unused = _unused(guesses, certain, found, pyprojects)

    reasons = certain | unused
    distributions = tuple(
        replace(distribution, set_aside=reasons[folder]) if folder in reasons else distribution
        for folder, distribution in found.items()
        if not (folder in unused and nesting.is_shipped_package(folder))
    )
    idle_applications = frozenset(applications & unused.keys() - samples.keys())
    all_samples = templates | {folder: samples[folder] for folder in samples.keys() & {*unused, *installed}}
    return Sorting(distributions, idle_applications, all_samples)


def _root_members(workspaces: Iterable[Workspace]) -> set[str]:
    return {folder for workspace in workspaces if workspace.root == ROOT for folder in workspace.folders}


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
    # Sandboxes and playgrounds are products too. Such a project has the word in its name, or fills a namespace.
    trial = _TRIAL_FOLDER.search(folder)
    if trial and trial[1].lower() not in distribution.name.lower() and not _fills_namespace(distribution):
        return f"the folder name {trial[1]!r} suggests an experiment"
    if nesting.is_copy_of_inner_projects(folder):
        return "its wheel is a mere copy of the folders of the projects inside it"
    return _by_folder(folder) or _holder_of_samples(distribution, found) or nesting.reason(folder, tree)


def _fills_namespace(distribution: Distribution) -> bool:
    """Whether it is named after a top-level folder of its wheel that has no `__init__.py`."""
    top = normalise(distribution.name).partition("-")[0]
    return f"{top}/__init__.py" not in distribution.files and any(
        path.startswith(f"{top}/") for path in distribution.files
    )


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
    if match := _RETIRED_FOLDER.search(folder):
        return f"the folder name {match[1]!r} suggests that it is no longer released"
    if match := _VENDOR_FOLDER.search(folder):
        return f"the folder name {match[1]!r} suggests a copy of somebody else's project"
    if match := _BUILD_FOLDER.search(folder + "/"):
        return f"it is a copy that a build or an install left in {match[1]}"
    return None


def _holder_of_samples(distribution: Distribution, found: Iterable[str]) -> str | None:
    """Say so if a project is the root of a sample monorepo. A name alone would not do: `acme-test-utils`."""
    inside = prefix(distribution.path)
    reason = None if distribution.installs else _by_folder(inside)
    return reason if reason and any(other.startswith(inside) for other in found) else None


def _is_application(
    folder: str, found: Mapping[str, Distribution], pyprojects: Mapping[str, Table], tree: Tree
) -> bool:
    """Whether a project has only a bare `[project]`, which uv never builds, and setuptools finds no code in it."""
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
        is_in_package = any(f"{place}/__init__.py" in sources for place in (folder, parent(folder)))
        if is_in_package and not sources.isdisjoint(tree.walk(folder)):
            return f"it lies inside a package that {outer.name} ships"
        return None

    def is_copy_of_inner_projects(self, folder: str) -> bool:
        """Whether a wheel has other projects' folders as they are, project files and all, and no code besides."""
        files = self._found[folder].files
        copied = {parent(source) for path, source in files.items() if path.endswith("/pyproject.toml")}
        copied = {inner for inner in copied - {folder} if inner in self._found and not self._found[inner].is_empty}
        modules = (source for source in files.values() if source.endswith(".py"))
        return bool(copied) and all(not copied.isdisjoint(ancestors(source)) for source in modules)

    def is_shipped_package(self, folder: str) -> bool:
        outer = self._outer(folder)
        return outer is not None and prefix(folder) + "__init__.py" in self._shipped_by(outer)

    def _outer(self, folder: str) -> Distribution | None:
        return next((self._found[place] for place in ancestors(folder) if place in self._found), None)

    def _shipped_by(self, distribution: Distribution) -> frozenset[str]:
        if distribution.path not in self._sources:
            self._sources[distribution.path] = frozenset(distribution.files.values())
        return self._sources[distribution.path]


def _may_be_meant(distribution: Distribution, requirement: str) -> bool:
    """A sample may by chance have the name of a published package, whose versions are others."""
    return not distribution.metadata.version or allows(requirement, distribution.metadata.version)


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
        for requirement in requirements:
            namesakes = by_name.get(required_name(requirement), ())
            named += [other for other in namesakes if _may_be_meant(found[other], requirement)]
        for other in named:
            if other != folder and other in unused:
                del unused[other]
                pending.append(other)
    return unused
