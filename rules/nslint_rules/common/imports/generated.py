"""Modules that the tree lacks and a release may have: the build makes them, or a step before it."""

from __future__ import annotations

from functools import cached_property

from nslint.analysis.scan import is_built
from nslint.backends.gitignore import ignore_patterns, matching
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.names import lineage
from nslint.model.paths import ROOT, ancestors, basename, join, prefix, relative
from nslint_rules.common.imports.source_folders import SourceFolders

# Files from which a build makes the module of the same name.
_SOURCES_OF_MODULES = (".pyx", ".pyi", ".c", ".cc", ".cpp", ".rs", ".f90", ".py.in", ".py.j2", ".py.tmpl")
# Files that say how a release is prepared.
_RECIPES = ("Makefile", "justfile", "Justfile", "Taskfile.yml", "CMakeLists.txt", "noxfile.py", "tasks.py", "build.sh")
# The backends that leave out what git ignores, each with the settings that let it in again.
_OVERRIDES_OF_GITIGNORE = {
    "hatchling": ("artifacts", "force-include", "ignore-vcs", "hooks"),
    "poetry": ("include", "build"),
}


class Generated:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._tree = evidence.tree
        self._folders = SourceFolders(evidence)

    def may_be(self, distribution: Distribution, name: str) -> bool:
        if distribution.doubts:
            return True
        if is_built(distribution):
            return False
        places = list(self._folders.places(distribution, name))
        if self._has_compiler(distribution) or any(map(self._is_data_folder, places)):
            return True
        if self._tree.is_file(join(distribution.path, "PKG-INFO")):
            return False  # it is an sdist, so the steps before the build have run
        return (
            any(self._tree.is_file(place + suffix) for place in places for suffix in _SOURCES_OF_MODULES)
            or self._ignoring_file(distribution, name) is not None
            or self.has_proto(name)
            or self._is_in_recipe(distribution, name)
        )

    def has_proto(self, name: str) -> bool:
        """Whether protoc makes a module of this name from a file of the repository."""
        stem, suffix, _ = name.rpartition(".")[2].partition("_pb2")
        return bool(suffix) and f"{stem}.proto" in self._proto_files

    def excluding_gitignore(self, distribution: Distribution, name: str) -> str | None:
        """The `.gitignore` for whose sake the backend would leave a generated module out of the wheel."""
        overrides = _OVERRIDES_OF_GITIGNORE.get(distribution.backend)
        pyproject = self._evidence.repository.pyprojects.get(distribution.path)
        if overrides is None or pyproject is None or distribution.doubts:
            return None
        if distribution.backend == "poetry":
            is_certain = self._tree.from_git and not any(key in pyproject.table("tool", "poetry") for key in overrides)
            return self._ignoring_file(distribution, name) if is_certain else None
        if any(key in pyproject.text for key in overrides) or self._tree.is_file(join(distribution.path, "hatch.toml")):
            return None
        # hatchling reads only the nearest file.
        files = (prefix(folder) + ".gitignore" for folder in ancestors(pyproject.path))
        nearest = next(filter(self._tree.is_file, files), None)
        return nearest if nearest == self._ignoring_file(distribution, name) else None

    def _has_compiler(self, distribution: Distribution) -> bool:
        """Whether the project file has a plugin or a script build extension modules, whose names are not predicted."""
        pyproject = self._evidence.repository.pyprojects.get(distribution.path)
        tool = pyproject.peek(dict, "tool") if pyproject else None
        poetry = pyproject.peek(dict, "tool", "poetry") if pyproject else None
        return "setuptools-rust" in (tool or ()) or "build" in (poetry or ())

    def _is_data_folder(self, place: str) -> bool:
        """It imports as a package, though a backend's reader may not know that the wheel holds it."""
        files = self._tree.walk(place)
        return bool(files) and not any(path.endswith(".py") for path in files)

    @cached_property
    def _proto_files(self) -> set[str]:
        return {basename(path) for path in self._tree.walk(ROOT) if path.endswith(".proto")}

    def _is_in_recipe(self, distribution: Distribution, name: str) -> bool:
        """Whether a Makefile or the like names the module's file or folder."""
        ending = "/".join(name.split(".")[-2:]).encode()
        folders = (distribution.path, *ancestors(distribution.path))
        recipes = filter(self._tree.is_file, (join(folder, recipe) for folder in folders for recipe in _RECIPES))
        try:
            return "." in name and any(ending in self._tree.read(recipe) for recipe in recipes)
        except FileError:
            return True

    def _ignoring_file(self, distribution: Distribution, name: str) -> str | None:
        """The `.gitignore` that names the module, or its absent package, as it would a generated one."""
        places = (place for step in lineage(name)[-2:] for place in self._folders.places(distribution, step))
        for place in places:
            if self._tree.is_dir(place) or self._tree.is_file(f"{place}.py"):
                continue
            for folder in ancestors(place):
                if self._ignores(prefix(folder) + ".gitignore", relative(place, folder)):
                    return prefix(folder) + ".gitignore"
        return None

    def _ignores(self, file: str, place: str) -> bool:
        try:
            patterns = ignore_patterns(self._tree, file) if self._tree.is_file(file) else []
            return bool(matching(patterns, [f"{place}.py", f"{place}/__init__.py"], file))
        except FileError:
            return True
