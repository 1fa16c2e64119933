"""The checked files as the import system sees them. Each is listed, read and parsed at most once."""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from nslint.files.tree import ListedTree, Tree
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.names import MODULE_SUFFIXES, module_stem, top_name
from nslint.model.paths import ancestors, basename, join, parent, prefix
from nslint.pysource.parsing import parse_python
from nslint.pysource.path_effect import Code, PathEffect, classify
from nslint.pysource.path_helpers import ImportedCall, function_changes_path
from nslint.pysource.sameness import fingerprint, outline
from nslint.requirements.pkg_resources import keepers_of_pkg_resources

if TYPE_CHECKING:
    from nslint.importsystem.locations import Entry, Folder

# A top-level call from which a function can learn the package: by an argument, or from its caller's frame.
_MAY_CALL_HELPER = re.compile(rb"\n[\w.]+\(\s*(?:\w+=)?(?:\)|__name__|__package__|__spec__|globals\(|sys\.modules)")


class FolderContents(NamedTuple):
    """What `FileFinder` can find in one folder."""

    modules: Mapping[str, str]  # name -> the name of the file that it would load
    folders: frozenset[str]


def precedence(file_name: str) -> int:
    """Rank a file as `FileFinder` does: extension modules first, then source, then bytecode."""
    return 1 if file_name.endswith(".py") else 2 if file_name.endswith(".pyc") else 0


@lru_cache(maxsize=4096)  # most folders of a monorepo hold the same few names as others
def _modules_among(file_names: frozenset[str]) -> Mapping[str, str]:
    modules: dict[str, str] = {}
    for name in file_names:
        if name.endswith(MODULE_SUFFIXES) and (stem := module_stem(name)):
            rival = modules.get(stem)
            modules[stem] = name if rival is None else min(name, rival, key=lambda n: (precedence(n), -len(n), n))
    return modules


class ModuleIndex:
    """Folders of modules: the tree itself, or the files of one install, each standing for a source file."""

    def __init__(self, tree: Tree, origins: Mapping[str, str] | None = None, built: Iterable[str] = ()) -> None:
        self.tree = tree
        self._origins = origins
        self._contents: dict[str, FolderContents] = {}
        self.found: dict[tuple[Folder, str], Entry | None] = {}  # the search asks the same few folders very often
        self._built: dict[str, list[str]] = {}
        for path in built:
            self._built.setdefault(parent(path), []).append(basename(path))

    def contents(self, folder: str) -> FolderContents:
        contents = self._contents.get(folder)
        if contents is None:
            files, folders = self.tree.listdir(folder)
            if folder in self._built:
                files = files.union(self._built[folder])
            contents = self._contents[folder] = FolderContents(_modules_among(files), folders)
        return contents

    def module(self, folder: str, name: str) -> str | None:
        """The source file of the module `name` directly in `folder`."""
        file_name = self.contents(folder).modules.get(name)
        if file_name is None:
            return None
        path = prefix(folder) + file_name
        return path if self._origins is None else self._origins[path]


class Readings:
    """What depends only on a file's contents or on a wheel's list of files, and so can serve several trees."""

    def __init__(self) -> None:
        self.indexes: dict[int, ModuleIndex] = {}  # by the id of a list, which is not reused: the index keeps it alive
        self.codes: dict[bytes, Code] = {}
        self.outline = cache(outline)
        self.fingerprint = cache(fingerprint)


class Sources:
    def __init__(self, tree: Tree, distributions: Iterable[Distribution], readings: Readings | None = None) -> None:
        self.tree = tree
        self._distributions = list(distributions)
        # An editable install builds its extension modules and version files in place, where the tree lacks them.
        built = [
            source
            for distribution in self._distributions
            if "editable" in distribution.installs
            for source in distribution.files.values()
            if source.endswith(MODULE_SUFFIXES) and not tree.is_file(source)
        ]
        self.tree_index = ModuleIndex(tree, built=built)
        self._errors: dict[str, FileError] = {}
        self._readings = readings or Readings()
        self._bytes: dict[str, bytes | None] = {}
        self._effects: dict[str, PathEffect] = {}

    def index_of(self, files: Mapping[str, str]) -> ModuleIndex:
        index = self._readings.indexes.get(id(files))
        if index is None:
            index = self._readings.indexes[id(files)] = ModuleIndex(ListedTree(files, self.tree.read), files)
        return index

    def read(self, path: str) -> bytes | None:
        """A Python file's source; None for a compiled, generated or unreadable one."""
        if path not in self._bytes:
            self._bytes[path] = None
            if not path.endswith((".so", ".pyd", ".pyc")) and self.tree.is_file(path):
                try:
                    self._bytes[path] = self.tree.read(path)
                except FileError as error:
                    self._errors[path] = error
        return self._bytes[path]

    def effect(self, path: str) -> PathEffect:
        effect = self._effects.get(path)
        if effect is None:
            # Most packages show no sign of a change, and need no parsing.
            source = self.read(path)
            mentions = path in self._errors if source is None else _mentions_namespace(source)
            mentions = mentions or bool(source and _MAY_CALL_HELPER.search(source))
            effect = self._effects[path] = self.code(path).effect if mentions else "plain"
        return effect

    def code(self, path: str) -> Code:
        code = self._classify(path)
        # Where `pkg_resources` is there, `declare_namespace` collects the other portions as `extend_path` does.
        if code.effect == "raises" and path in self._files_with_pkg_resources:
            return code._replace(effect="extends")
        if any(self._may_change_path(path, call) for call in code.imported_calls):
            return code._replace(effect="unknown")
        return code

    def _may_change_path(self, init: str, call: ImportedCall) -> bool:
        """A function that is out of sight may, if it is handed `__path__` and is not of the standard library."""
        if not call.module.level and top_name(call.module.module) in sys.stdlib_module_names:
            return False
        file = self._file_with(init, call)
        source = self.read(file) if file else None
        if file is None or source is None:
            return call.is_given_path
        if not call.is_given_path and b"__path__" not in source:
            return False
        try:
            changes = function_changes_path(parse_python(source, file), call.function, is_given_path=call.is_given_path)
        except FileError:
            return True
        return call.is_given_path if changes is None else changes

    def _file_with(self, init: str, call: ImportedCall) -> str | None:
        """The source of the module from which `init` takes a function, if it is among the checked files."""
        place = call.module.module.replace(".", "/")
        endings = (join(place, "__init__.py"), f"{place}.py")
        if call.module.level:
            package = join(parent(init), *[".."] * (call.module.level - 1))
            return next(filter(self.tree.is_file, (join(package, ending) for ending in endings)), None)
        shipped = (member.files.get(ending) for member in self._distributions for ending in endings)
        # Without a list of distributions, as for `why`, a module of the same package is still found by its folder.
        roots = [parent(folder) for folder in ancestors(init) if basename(folder) == top_name(call.module.module)]
        beside = filter(self.tree.is_file, (join(root, ending) for root in roots for ending in endings))
        return next(filter(None, shipped), None) or next(beside, None)

    @cached_property
    def _files_with_pkg_resources(self) -> set[str]:
        """The source files that are never installed without `pkg_resources`, and the `__init__.py` files above them."""
        if any("pkg_resources/__init__.py" in member.files for member in self._distributions if member.is_installed):
            keepers = self._distributions
        else:
            keepers = keepers_of_pkg_resources(self.tree, self._distributions)
        files = {file for keeper in keepers for file in keeper.files.values()}
        folders = {folder for nearest in set(map(parent, files)) for folder in (nearest, *ancestors(nearest))}
        return files | {prefix(folder) + "__init__.py" for folder in folders}

    def _classify(self, path: str) -> Code:
        source = self.read(path)
        if source is None:
            return Code("unknown" if path in self._errors else "plain", "code")
        code = self._readings.codes.get(source)
        if code is None:
            try:
                code = self._readings.codes[source] = classify(parse_python(source, path))
            except (FileError, RecursionError) as error:
                self._errors[path] = error if isinstance(error, FileError) else FileError(path, "it nests too deeply")
                return Code("unknown" if _mentions_namespace(source) else "plain", "code")
        return code

    def read_error(self, path: str) -> FileError | None:
        """Why a Python file cannot be read or parsed, if it cannot."""
        self.code(path)
        return self._errors.get(path)

    def same_code(self, one: str, other: str) -> bool:
        return one == other or len(set(self.identities((one, other)).values())) == 1

    def identities(self, paths: Iterable[str]) -> dict[str, Hashable]:
        """Map each file to a value that is equal for files with the same code."""
        sources = {path: self.read(path) for path in paths}
        distinct = {source for source in sources.values() if source is not None}
        keys: dict[bytes, Hashable] = {source: source for source in distinct}
        if len(distinct) > 1:
            # A fingerprint takes parsing, so it is made only for sources whose cheap outlines are equal.
            outlines = Counter(map(self._readings.outline, distinct))
            for source in distinct:
                if outlines[self._readings.outline(source)] > 1:
                    keys[source] = self._readings.fingerprint(source)
        return {path: (path,) if source is None else keys[source] for path, source in sources.items()}


def _mentions_namespace(source: bytes) -> bool:
    return b"__path__" in source or b"declare_namespace" in source
