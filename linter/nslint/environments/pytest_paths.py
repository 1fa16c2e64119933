"""The folders that pytest puts at the front of `sys.path`."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase

from nslint.files.toml import read_toml
from nslint.files.tree import Tree
from nslint.model.errors import FileError
from nslint.model.paths import ROOT, ancestors, basename, is_within, join, matches_glob, parent, prefix

_Options = Mapping[str, object]

_ALWAYS_COUNT = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini")  # even without a pytest section
_SETTINGS_FILES = (*_ALWAYS_COUNT, "pyproject.toml", "tox.ini", "setup.cfg")
_DEFAULTS = {
    "python_files": "test_*.py *_test.py",
    "norecursedirs": "*.egg .* _darcs build CVS dist node_modules venv {arch}",
}
_OTHER_KEYS = ("pythonpath", "testpaths", "addopts")
_LEAVES_FRONT_ALONE = re.compile(r"--import-mode[= ](?:importlib|append)")


def pytest_paths(tree: Tree, folder: str) -> list[str]:
    """As they stand once a plain `pytest`, run in `folder`, has collected every test."""
    path, options = _settings(tree, folder)
    rootdir = parent(path)
    words = {key: _words({**_DEFAULTS, **options}.get(key, ""), path) for key in (*_DEFAULTS, *_OTHER_KEYS)}
    configured = [join(rootdir, entry) for entry in words["pythonpath"]]
    if _LEAVES_FRONT_ALONE.search(" ".join(words["addopts"])):
        return configured
    starts = (_test_paths(tree, rootdir, words["testpaths"]) if folder == rootdir else []) or [folder]
    early = [prefix(place) + "conftest.py" for start in starts for place in _early_folders(tree, start, rootdir)]
    collected = [
        file for start in starts for file in _collected(tree, start, words["python_files"], words["norecursedirs"])
    ]
    imported = dict.fromkeys([*filter(tree.is_file, early), *collected])
    return list(dict.fromkeys([*(_import_root(tree, file) for file in reversed(imported)), *configured]))


def _early_folders(tree: Tree, start: str, rootdir: str) -> list[str]:
    """Those whose conftest.py is imported before collection starts."""
    above = [place for place in ancestors(start) if is_within(place, rootdir)]
    below = [prefix(start) + name for name in sorted(tree.listdir(start).folders) if name.startswith("test")]
    return [*reversed(above), start, *below]


def _settings(tree: Tree, folder: str) -> tuple[str, _Options]:
    for place in (folder, *ancestors(folder)):
        for path in filter(tree.is_file, (prefix(place) + name for name in _SETTINGS_FILES)):
            options = _options_in(tree, path)
            if options is not None or basename(path) in _ALWAYS_COUNT:
                return path, options or {}
    return prefix(folder) + _SETTINGS_FILES[0], {}


def _options_in(tree: Tree, path: str) -> _Options | None:
    if path.endswith(".toml"):
        table = read_toml(tree, path)
        options = table.peek(dict, *(("tool", "pytest") if basename(path) == "pyproject.toml" else ("pytest",)))
        return (table.peek(dict, "tool", "pytest", "ini_options") or options) if options else None
    import configparser  # slow to import

    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#", ";"))
    try:
        parser.read_file(tree.text(path).splitlines())
    except configparser.Error as error:
        raise FileError(path, "the file is not valid INI", getattr(error, "lineno", 1)) from None
    section = "tool:pytest" if path.endswith(".cfg") else "pytest"
    return parser[section] if parser.has_section(section) else None


def _words(value: object, path: str) -> list[str]:
    try:
        return list(map(str, value)) if isinstance(value, list) else shlex.split(str(value))
    except ValueError as error:
        raise FileError(path, f"pytest cannot split {value!r}: {str(error).lower()}") from None


def _test_paths(tree: Tree, rootdir: str, globs: list[str]) -> list[str]:
    if not globs:
        return []
    folders = sorted({place for path in tree.walk(rootdir) for place in ancestors(path)})
    patterns = [join(rootdir, glob).split("/") for glob in globs]
    return [folder for pattern in patterns for folder in folders if matches_glob(pattern, folder.split("/"))]


def _collected(tree: Tree, folder: str, test_files: list[str], skipped: list[str]) -> Iterator[str]:
    """In pytest's order: a folder's conftest.py, then its files and folders together, by name."""
    files, folders = tree.listdir(folder)
    if "conftest.py" in files:
        yield prefix(folder) + "conftest.py"
    for name in sorted(files | folders):
        if name in files and name.endswith(".py") and any(fnmatchcase(name, glob) for glob in test_files):
            yield prefix(folder) + name
        elif name in folders and not any(fnmatchcase(name, glob) for glob in skipped):
            yield from _collected(tree, prefix(folder) + name, test_files, skipped)


def _import_root(tree: Tree, file: str) -> str:
    """The first folder upwards that is no package."""
    places = ancestors(file)
    return next((p for p in places if not (basename(p).isidentifier() and tree.is_file(f"{p}/__init__.py"))), ROOT)
