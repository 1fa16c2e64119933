"""Modules that the tree lacks and a release may have: the build makes them, or a step before it."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache

from nslint.analysis.source_folders import source_places
from nslint.analysis.wheels import Wheels, is_built
from nslint.backends.gitignore import ignore_patterns, matching
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.names import lineage
from nslint.model.paths import ancestors, join, prefix, relative
from nslint.pysource.parsing import parse_python

# Files from which a build makes the module of the same name.
_SOURCES_OF_MODULES = (".pyx", ".pyi", ".c", ".cc", ".cpp", ".rs", ".f90", ".py.in", ".py.j2", ".py.tmpl")
# Files that say how a release is prepared.
_RECIPES = ("Makefile", "justfile", "Justfile", "Taskfile.yml", "CMakeLists.txt", "noxfile.py", "tasks.py", "build.sh")
_TARGETS = {"CMakeLists.txt": rb"(?:\(|OUTPUT_NAME)\s*%b[\s)]", "Cargo.toml": rb"""\bname\s*=\s*["']%b["']"""}
# The backends that leave out what git ignores, each with the settings that let it in again.
_OVERRIDES_OF_GITIGNORE = {
    "hatchling": ("artifacts", "force-include", "ignore-vcs", "hooks"),
    "poetry": ("include", "build"),
}


def is_made_by_protoc(name: str) -> bool:
    return name.endswith(("_pb2", "_pb2_grpc"))


@lru_cache(maxsize=64)  # it is asked for each absent module
def _commands_of(source: bytes, script: str) -> list[list[str]]:
    from nslint.backends.scripts import generating_commands

    may_start_program = any(word in source for word in (b"subprocess", b"system", b"popen", b"spawn", b"exec"))
    return list(generating_commands(parse_python(source, script))) if may_start_program else []


@lru_cache(maxsize=64)
def _words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


class Generated:
    def __init__(self, wheels: Wheels) -> None:
        self._wheels = wheels
        self._tree = wheels.tree
        self._shown = wheels.settings.viewpoint.path

    def way_to_make(self, distribution: Distribution, name: str) -> str | None:
        """A clause on how a release may come by a module that the tree lacks, if the files show a way."""
        if distribution.doubts:
            return f"only a build can tell what {distribution.name} ships"
        if is_built(distribution):
            return None
        places = list(source_places(self._wheels, distribution, name))
        if self._has_compiler(distribution):
            return f"the build of {distribution.name} compiles modules, whose names are not known"
        if folder := next(filter(self._is_data_folder, places), None):
            return f"{self._shown(folder)} holds only data files, and is not known to be shipped"
        if folder := self._definitions_for_cmake(distribution, name):
            return f"CMake may generate it from {self._shown(folder)}"
        if self._tree.is_file(join(distribution.path, "PKG-INFO")):
            return None  # it is an sdist, so the steps before the build have run
        sources = (place + suffix for place in places for suffix in _SOURCES_OF_MODULES)
        if source := next(filter(self._tree.is_file, sources), None):
            return f"it may be generated from {self._shown(source)}"
        if proto_file := self._proto_file(name):
            return f"it may be generated from {proto_file}"
        if file := (
            self._ignoring_file(distribution, name)
            or self._recipe_with(distribution, name)
            or self._file_with_target(distribution, name)
        ):
            return f"{self._shown(file)} names it, so it may be generated"
        return self._way_of_build_script(distribution, name)

    def _proto_file(self, name: str) -> str | None:
        """The name of a file of the repository from which protoc makes this module."""
        stem, suffix, _ = name.rpartition(".")[2].partition("_pb2")
        return f"{stem}.proto" if suffix and f"{stem}.proto" in self._wheels.proto_files else None

    def excluding_gitignore(self, distribution: Distribution, name: str) -> str | None:
        """The `.gitignore` for whose sake the backend would leave a generated module out of the wheel."""
        overrides = _OVERRIDES_OF_GITIGNORE.get(distribution.backend)
        pyproject = self._wheels.repository.pyprojects.get(distribution.path)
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
        pyproject = self._wheels.repository.pyprojects.get(distribution.path)
        tool = pyproject.peek(dict, "tool") if pyproject else None
        poetry = pyproject.peek(dict, "tool", "poetry") if pyproject else None
        return "setuptools-rust" in (tool or ()) or "build" in (poetry or ())

    def _is_data_folder(self, place: str) -> bool:
        """Whether a folder holds only data. It imports as a package, and may be shipped unknown to nslint."""
        files = self._tree.walk(place)
        return bool(files) and not any(path.endswith(".py") for path in files)

    def _definitions_for_cmake(self, distribution: Distribution, name: str) -> str | None:
        """A folder of data beside a CMakeLists.txt that is named after an absent subpackage, as ROS's `msg/` is."""
        absent = (package for package in lineage(name)[1:2] if not self._wheels.shipped.holders(package))
        folders = (join(distribution.path, package.partition(".")[2]) for package in absent)
        has_cmake = self._tree.is_file(join(distribution.path, "CMakeLists.txt"))
        return next(filter(self._is_data_folder, folders), None) if has_cmake else None

    def _recipe_with(self, distribution: Distribution, name: str) -> str | None:
        """A Makefile or the like that names the module's file or folder, or that cannot be read."""
        ending = "/".join(name.split(".")[-2:]).encode()
        folders = (distribution.path, *ancestors(distribution.path)) if "." in name else ()
        for recipe in filter(self._tree.is_file, (join(folder, name) for folder in folders for name in _RECIPES)):
            try:
                if ending in self._tree.read(recipe):
                    return recipe
            except FileError:
                return recipe
        return None

    def _file_with_target(self, distribution: Distribution, name: str) -> str | None:
        """The project's own file for CMake or Cargo, if it has a target with the last part of a module's name."""
        target = re.escape(name.rpartition(".")[2].encode())
        for file, pattern in _TARGETS.items() if "." in name else ():
            with suppress(FileError):
                if re.search(pattern % target, self._tree.read(path := join(distribution.path, file))):
                    return path
        return None

    def _build_scripts(self, distribution: Distribution) -> list[str]:
        """`setup.py`, and the helpers beside it that it names."""
        folder = distribution.path
        files = self._tree.listdir(folder).files
        if "setup.py" not in files:
            return []
        words = _words_in(self._tree.text(join(folder, "setup.py")))
        helpers = sorted(file for file in files if file.endswith(".py") and file.removesuffix(".py") in words)
        return [join(folder, file) for file in ("setup.py", *helpers)]

    def _way_of_build_script(self, distribution: Distribution, name: str) -> str | None:
        """A script may have a module written if it names the file, or starts a program that could write it."""
        file_name = re.compile(rb"[\"'/ =]%b\.py\b" % re.escape(name.rpartition(".")[2].encode()))
        with suppress(FileError):
            for script in self._build_scripts(distribution):
                source = self._tree.read(script)
                if file_name.search(source):
                    return f"{self._shown(script)} names it, so it may be generated"
                commands = _commands_of(source, script)
                if any(self._could_write(distribution, words, name) for words in commands):
                    return f"{self._shown(script)} starts a program, which may generate it"
        return None

    def _could_write(self, distribution: Distribution, command: list[str], name: str) -> bool:
        if any(word.endswith("protoc") for word in command):
            return is_made_by_protoc(name)
        from nslint.backends.scripts import effects

        paths = (join(distribution.path, word) for word in command if word.endswith(".py"))
        script = next(filter(self._tree.is_file, paths), None)
        return script is None or bool(effects(parse_python(self._tree.read(script), script), ()))

    def _ignoring_file(self, distribution: Distribution, name: str) -> str | None:
        """The `.gitignore` that names the module, or its absent package, as it would a generated one."""
        places = (place for step in lineage(name)[-2:] for place in source_places(self._wheels, distribution, step))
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
