"""The file system as a setup.py sees it: `os.path`, `pathlib`, `glob` and `open`, answered from the tree."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Callable
from typing import Any

from nslint.backends.file_walks import glob, has_wildcard
from nslint.backends.project import Project
from nslint.backends.setuptools.script.values import OpenFile, PathValue, ScriptBudget, Unknowable
from nslint.model.errors import FileError
from nslint.model.limits import MAX_SETUP_NAME_LENGTH
from nslint.model.names import normalise
from nslint.model.paths import is_within, join, leaves_tree, relative

# Where the tree seems to be. No real path holds a NUL, so a value made from the checkout's own name can be told.
CHECKOUT = "/\0"

_NO_FILE = "reads a file that is not in the repository, or cannot be read"
_PURE = ("join", "dirname", "basename", "normpath", "split", "splitext", "isabs")


class Folders:
    def __init__(self, project: Project, budget: ScriptBudget) -> None:
        self._tree = project.tree
        self._budget = budget
        self.current = join(CHECKOUT, project.folder)
        self.written: list[str] = []
        self.on_open: Callable[[str], None] = lambda file: None  # told the tree path of each file opened for reading
        self.functions: dict[str, Callable[..., Any]] = {
            **{f"os.path.{name}": getattr(posixpath, name) for name in _PURE},
            "os.path.abspath": self.absolute,
            "os.path.realpath": self.absolute,
            "os.path.relpath": lambda path, start=".": posixpath.relpath(self.absolute(path), self.absolute(start)),
            "os.path.exists": self._exists,
            "os.path.isdir": self._is_dir,
            "os.path.isfile": self._is_file,
            "os.fspath": os.fspath,
            "os.getcwd": lambda: self.current,
            "os.listdir": self._listdir,
            "os.walk": self._walk,
            "glob.glob": self._glob,
            "glob.iglob": self._glob,
            "pathlib.Path": lambda *parts: PathValue(posixpath.join("", *parts)),
            "pathlib.Path.cwd": lambda: PathValue(self.current),
            "open": self._open,
            "io.open": self._open,
            "codecs.open": self._open,
        }

    def absolute(self, path: Any) -> str:
        return join(self.current, os.fspath(path))

    def locate(self, path: Any) -> str:
        """The tree path of what the script names."""
        absolute = self.absolute(path)
        if not is_within(absolute, CHECKOUT) or leaves_tree(relative(absolute, CHECKOUT)):
            raise Unknowable(why="names a path outside the repository")
        return relative(absolute, CHECKOUT)

    def attribute(self, path: PathValue, name: str) -> Any:
        folder, base = posixpath.split(path.text)
        if name == "parents":
            self._budget.allow(path.text.count("/") * len(path.text))
            return [PathValue(path.text[:end] or "/") for end in range(len(folder), -1, -1) if path.text[end] == "/"]
        stem, suffix = posixpath.splitext(base)
        return {"parent": PathValue(folder), "name": base, "stem": stem, "suffix": suffix}[name]

    def method(self, owner: PathValue | OpenFile, name: str) -> Callable[..., Any]:
        methods: dict[str, Callable[..., Any]]
        if isinstance(owner, OpenFile):
            methods = {"read": lambda: self.read(owner), "readlines": lambda: self.lines(owner), "close": lambda: None}
            return methods[name]
        path = owner.text
        methods = {
            "resolve": lambda: PathValue(self.absolute(path)),
            "absolute": lambda: PathValue(posixpath.join(self.current, path)),
            "as_posix": lambda: path,
            "joinpath": lambda *parts: PathValue(posixpath.join(path, *parts)),
            "with_name": lambda base: PathValue(posixpath.join(posixpath.dirname(path), base)),
            "relative_to": lambda start: PathValue(posixpath.relpath(self.absolute(path), self.absolute(start))),
            "exists": lambda: self._exists(path),
            "is_dir": lambda: self._is_dir(path),
            "is_file": lambda: self._is_file(path),
            "iterdir": lambda: [PathValue(f"{path}/{entry}") for entry in self._listdir(path)],
            "glob": lambda pattern: [*map(PathValue, self._glob(f"{path}/{pattern}", True, like_shell=False))],
            "rglob": lambda pattern: [*map(PathValue, self._glob(f"{path}/**/{pattern}", True, like_shell=False))],
            "open": lambda *mode, **options: self._open(path, *mode, **options),
            "read_text": lambda *given, **options: self.read(self._open(path, "r", *given, **options)),
            "read_bytes": lambda: self.read(self._open(path, "rb")),
            "write_text": lambda *_, **__: self._open(path, "w"),
        }
        return methods[name]

    def read(self, file: OpenFile) -> str | bytes:
        try:
            data = self._tree.read(self.locate(file.name))
        except FileError:
            raise Unknowable(why=_NO_FILE) from None
        self._budget.spend(len(data) // 100)
        return data if file.binary else data.decode("utf-8-sig" if file.skips_bom else "utf-8").replace("\r\n", "\n")

    def lines(self, file: OpenFile) -> list[Any]:
        return list(self.read(file).splitlines(keepends=True))

    def note_opened(self, file: Any) -> None:
        self.on_open(self.locate(file))

    def _open(self, file: Any, mode: str = "r", *given: Any, **options: Any) -> OpenFile:
        if mode.strip("rtb"):
            self.written.append(self.locate(file))
            raise Unknowable
        self.note_opened(file)
        if not self._is_file(file):
            raise Unknowable(why=_NO_FILE)
        # The encoding has another place among the arguments of each function.
        skips_bom = any(normalise(str(value)) == "utf-8-sig" for value in (*given, *options.values()))
        return OpenFile(os.fspath(file), binary="b" in mode, skips_bom=skips_bom)

    def _is_dir(self, path: Any) -> bool:
        return self._tree.is_dir(self.locate(path))

    def _is_file(self, path: Any) -> bool:
        return self._tree.is_file(self.locate(path))

    def _exists(self, path: Any) -> bool:
        if posixpath.basename(self.absolute(path)) == ".git":  # never in the tree, though perhaps on the disk
            raise Unknowable
        return self._is_file(path) or self._is_dir(path)

    def _listdir(self, path: Any = ".") -> list[str]:
        if not self._is_dir(path):
            raise Unknowable
        files, folders = self._tree.listdir(self.locate(path))
        self._budget.allow_items(len(files) + len(folders))
        return sorted(files | folders)

    def _walk(self, top: Any, followlinks: bool = False) -> list[tuple[str, tuple[str, ...], list[str]]]:
        """The subfolders come as a tuple, so that a script that prunes them in place is not understood."""
        found = []
        pending = [os.fspath(top)] if self._is_dir(top) else []
        while pending:
            folder = pending.pop()
            files, folders = self._tree.listdir(self.locate(folder))
            self._budget.spend(1 + len(files) // 10)
            found.append((folder, tuple(sorted(folders)), sorted(files)))
            below = [posixpath.join(folder, name) for name in sorted(folders, reverse=True)]
            pending += [path for path in below if followlinks or self.locate(path) not in self._tree.links]
        return found

    def _glob(self, pattern: Any, recursive: bool = False, like_shell: bool = True) -> list[str]:
        parts = os.fspath(pattern).split("/")
        fixed = next((index for index, part in enumerate(parts) if has_wildcard(part)), len(parts) - 1)
        start = "/".join(parts[:fixed])
        base = self.locate(start)
        self._budget.spend(len(self._tree.walk(base)) * len(parts) // 10)
        rest = "/".join(parts[fixed:])
        if len(rest) > MAX_SETUP_NAME_LENGTH:
            raise Unknowable
        matches = glob(self._tree, base, rest if recursive else rest.replace("**", "*"), like_shell=like_shell)
        if not all(is_within(path, base) for path in matches):
            raise Unknowable
        return [posixpath.join(start, relative(path, base)) for path in matches]
