"""The plain `install()` commands of CMakeLists.txt. One that cannot be followed and may add a module is a doubt."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from nslint.backends.project import Project
from nslint.backends.refusals import refusal
from nslint.backends.settings import could_hold_modules, path_in_tree, stating_hint
from nslint.files.toml import Table
from nslint.model.distribution import Doubt
from nslint.model.limits import MAX_BUILD_FILE_VALUE, MAX_FOLDER_DEPTH
from nslint.model.paths import basename, is_within, join, leaves_tree, relative

_TOKEN = re.compile(r'#\[(=*)\[.*?(?:\]\1\]|\Z)|#[^\n]*|"(?:\\.|[^"\\])*"?|[()]|[^\s()#"]+', re.DOTALL)
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_BLOCKS = ("if", "foreach", "while", "function", "macro")
_MAKES_MODULE = re.compile(r"(?:pybind11|nanobind)_add_module|python[23]?_add_library")
_MAKES_OTHER = ("add_library", "add_executable")
_TREE = "/tree"  # stands for the tree's root in the absolute paths that CMake's variables hold
_WHEEL = "/wheel"
_ELSEWHERE = ("DATA", "HEADERS", "METADATA", "NULL", "SCRIPTS")

_InstalledFiles = dict[str, str | None]  # a path below the destination -> its source file, or None for what is compiled


class _Command(NamedTuple):
    line: int
    name: str
    words: list[str]


def cmake_installs(project: Project, table: Table, name: str, root: str) -> tuple[dict[str, str], list[Doubt]]:
    """Return what CMake installs, by path in the wheel, and any doubt. A compiled module's source is in `root`."""
    cmake = table.table("cmake")
    folder = path_in_tree(project, cmake, "source-dir", cmake.string("source-dir") or ".")
    if not project.tree.is_file(join(folder, "CMakeLists.txt")):
        complaint = "holds no CMakeLists.txt, so scikit-build-core does not build"
        hint = "name the folder that holds it there, or set wheel.cmake = false"
        raise refusal(cmake, "source-dir", complaint, hint, missing=join(folder, "CMakeLists.txt"))
    variables = {f"SKBUILD_{kind}_DIR": "/elsewhere" for kind in _ELSEWHERE}
    variables |= {"SKBUILD_PLATLIB_DIR": _WHEEL, "SKBUILD_PURELIB_DIR": _WHEEL}
    variables |= {"SKBUILD_PROJECT_NAME": name.replace("-", "_").replace(".", "_")}
    variables |= {"CMAKE_SOURCE_DIR": join(_TREE, folder), "PROJECT_SOURCE_DIR": join(_TREE, folder)}
    install_dir = _expand(table.table("wheel").string("install-dir") or ".", variables)
    reader = _CMakeReader(project, join(_WHEEL, install_dir), root)
    reader.read(folder, variables, is_certain=not table.table("install").strings("components"))
    return reader.files, reader.doubts[:1]


class _CMakeReader:
    def __init__(self, project: Project, install_dir: str, root: str) -> None:
        self.files: dict[str, str] = {}
        self.doubts: list[Doubt] = []
        self._project = project
        self._install_dir = install_dir
        self._root = root
        self._seen: set[str] = set()
        self._is_module: dict[str, bool] = {}  # by target; a renamed one is forgotten

    def read(self, folder: str, variables: dict[str, str], is_certain: bool, depth: int = 0) -> None:
        path = join(folder, "CMakeLists.txt")
        self._seen.add(path)
        variables = variables | {f"CMAKE_CURRENT_{kind}_DIR": join(_TREE, folder) for kind in ("SOURCE", "LIST")}
        open_blocks = 0
        for line, name, raw_words in _commands(self._project.tree.text(path)):
            words = [word for raw in raw_words for word in _expand(raw, variables).split(";") if word]
            certain = is_certain and not open_blocks
            open_blocks += (name in _BLOCKS) - (name.startswith("end") and name[3:] in _BLOCKS)
            if not words:
                continue
            is_followed, helper = True, ""
            if name == "install":
                is_followed = self._install(folder, words, certain)
            elif name == "add_subdirectory":
                below = join(_TREE, folder, words[0]).removeprefix(f"{_TREE}/")
                file = join(below, "CMakeLists.txt")
                is_followed = self._project.tree.is_file(file) and depth < MAX_FOLDER_DEPTH
                if is_followed and file not in self._seen:
                    self.read(below, variables, certain, depth + 1)
            elif name == "include":  # CMake's own modules are named without a suffix
                is_followed = not words[0].endswith(".cmake")
                included = join(_TREE, folder, words[0]).removeprefix(f"{_TREE}/")
                helper = included if self._project.tree.is_file(included) else ""
            else:
                self._note(name, words, variables, certain)
            if not is_followed:
                reason = f"{name}({' '.join(raw_words[:2])} ...) may install modules that only CMake can work out"
                self.doubts.append(Doubt(path, line, reason, stating_hint(self._project.folder), helper=helper))

    def _note(self, name: str, words: list[str], variables: dict[str, str], certain: bool) -> None:
        value = ";".join(words[1:])
        if name == "project":
            variables["PROJECT_NAME"] = words[0]
        elif name == "set" and certain and "CACHE" not in words and len(value) < MAX_BUILD_FILE_VALUE:
            variables[words[0]] = value
        elif name in ("set", "unset", "list", "string", "file"):
            for word in words:
                variables.pop(word, None)
        elif _MAKES_MODULE.fullmatch(name) or name in _MAKES_OTHER:
            self._is_module[words[0]] = name not in _MAKES_OTHER or "MODULE" in words
        elif name in ("set_target_properties", "set_property") and any("OUTPUT_NAME" in word for word in words):
            for word in filter(self._is_module.get, words):
                del self._is_module[word]

    def _install(self, folder: str, words: list[str], certain: bool) -> bool:
        """Record what the command installs. False if it is not known, and could be a module."""
        kind = words[0]
        if "DESTINATION" not in words[:-1]:
            return kind in ("EXPORT", "FILES", "PROGRAMS", "DIRECTORY")  # with TYPE, which is never a Python folder
        place = join(self._install_dir, _destination(words))
        is_place_known = "$" not in place
        if kind == "EXPORT" or (is_place_known and not is_within(place, _WHEEL)):
            return True
        files: _InstalledFiles = {}
        for item in takewhile(lambda word: not _is_keyword(word), words[1:]):
            of_item = self._target(item) if kind == "TARGETS" else self._source_files(folder, item, words)
            if of_item is None:
                return False
            files |= of_item
        is_filtered = "PATTERN" in words or "REGEX" in words
        if not certain or not is_place_known or is_filtered:
            return not any(map(could_hold_modules, files))
        self._record(relative(place, _WHEEL), files)
        return True

    def _target(self, name: str) -> _InstalledFiles | None:
        """What installing a build target gives. None for a target that is not known."""
        if name not in self._is_module:
            return None
        return {f"{name}.so": None} if self._is_module[name] else {}

    def _source_files(self, folder: str, item: str, words: list[str]) -> _InstalledFiles | None:
        """What installing a file or a folder gives. None for one that is not there, and could be a module."""
        kind, tree = words[0], self._project.tree
        source = join(_TREE, folder, item).removeprefix(f"{_TREE}/")
        if kind in ("FILES", "PROGRAMS") and tree.is_file(source):
            return {_word_after("RENAME", words) or basename(source): source}
        if kind == "DIRECTORY" and tree.is_dir(source):
            own_folder = "" if item.endswith("/") else basename(source)
            return {join(own_folder, relative(path, source)): path for path in tree.walk(source)}
        return None if "$" in basename(item) or could_hold_modules(basename(item)) else {}

    def _record(self, destination: str, files: _InstalledFiles) -> None:
        for name, source in files.items():
            target = join(destination, name)
            if not leaves_tree(target):
                self.files[target] = source or join(self._root, target)


def _destination(words: list[str]) -> str:
    """A module is a LIBRARY, so the destination of that kind comes first. `$` stands for one that is not given."""
    start = words.index("LIBRARY") if "LIBRARY" in words[:-2] else 0
    return _word_after("DESTINATION", words[start:]) or "$"


def _word_after(keyword: str, words: list[str]) -> str | None:
    return words[words.index(keyword) + 1] if keyword in words[:-1] else None


def _is_keyword(word: str) -> bool:
    return word.isupper() and word.isidentifier()


def _expand(word: str, variables: dict[str, str]) -> str:
    """An unknown variable stays as it is written."""
    if word.count("${") * max(map(len, variables.values())) > 100 * MAX_BUILD_FILE_VALUE:
        return "$"
    return _VARIABLE.sub(lambda match: variables.get(match[1], match[0]), word)


def _commands(text: str) -> Iterator[_Command]:
    command, depth, line, position = _Command(1, "", []), 0, 1, 0
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in "()":
            depth = max(0, depth + (1 if token == "(" else -1))
            if not depth:
                yield command
        elif token.startswith("#"):
            continue
        elif depth:
            command.words.append(token.strip('"'))
        else:
            line += text.count("\n", position, match.start())
            position = match.start()
            command = _Command(line, token.lower(), [])
