"""The settings with which a plain `pytest`, started in some folder, collects its tests."""

from __future__ import annotations

import configparser
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, get_args

from nslint.files.toml import read_toml
from nslint.files.tree import Tree
from nslint.model.environments import ImportMode
from nslint.model.errors import FileError
from nslint.model.paths import ancestors, basename, join, parent, prefix

_ALWAYS_COUNT = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini")  # even without a pytest section
_SETTINGS_FILES = (*_ALWAYS_COUNT, "pyproject.toml", "tox.ini", "setup.cfg")
_DEFAULTS = {
    "python_files": "test_*.py *_test.py",
    "norecursedirs": "*.egg .* _darcs build CVS dist node_modules venv {arch}",
}
_TRUE = ("y", "yes", "t", "true", "on", "1")
# pytest's options that take no value, and the negative ones of plugins: a word after one of them is a path to collect.
_SWITCH = re.compile(
    r"-[qvxsl]+|-r\w+|--(?:no-|disable-|strict|setup-|sw-|stepwise|collect-|doctest-(?:modules|ignore|continue))[\w-]*"
    r"|--(?:verbose|quiet|showlocals|exitfirst|co|pyargs|keep-?duplicates|continue-on-collection-errors|runxfail)"
    r"|--(?:force-short-summary|xfail-tb|full-?trace|pdb|trace|trace-?config|cache-clear|cov-append|cov-branch)"
    r"|--(?:noconftest|sw|lf|last-failed|ff|failed-first|nf|new-first)"
)


class PytestSettings(NamedTuple):
    """All paths start at the repository's root."""

    folder: str  # where pytest is started
    import_mode: ImportMode
    considers_namespaces: bool
    reads_conftest: bool
    conftest_limit: str  # no conftest.py is read above this folder
    python_path: list[str]
    arguments: list[str]  # the paths in `addopts`
    test_paths: list[str]  # globs, which count only without arguments, and only in the rootdir
    python_files: list[str]
    skipped_folders: list[str]
    ignored: list[str]
    ignored_globs: list[str]


def read_settings(tree: Tree, folder: str) -> PytestSettings:
    path, in_file = _find_settings(tree, folder)
    addopts = _words(in_file.get("addopts", ""), path)
    overrides = (override.partition("=") for override in _values(addopts, "-o", "--override-ini"))
    options = {**_DEFAULTS, **in_file, **{key: value for key, _, value in overrides}}
    rootdir = parent(path)

    def words(key: str) -> list[str]:
        return _words(options.get(key, ""), path)

    def paths(flag: str) -> list[str]:
        return [join(folder, value) for value in _values(addopts, flag)]

    return PytestSettings(
        folder=folder,
        import_mode=_import_mode(addopts, path),
        considers_namespaces=str(options.get("consider_namespace_packages")).lower() in _TRUE,
        reads_conftest="--noconftest" not in addopts,
        conftest_limit=[rootdir, *paths("--confcutdir")][-1],
        python_path=[join(rootdir, entry) for entry in words("pythonpath")],
        arguments=list(_arguments(addopts, folder, tree)),
        test_paths=[join(rootdir, glob) for glob in words("testpaths")] if folder == rootdir else [],
        python_files=words("python_files"),
        skipped_folders=words("norecursedirs"),
        ignored=paths("--ignore"),
        ignored_globs=paths("--ignore-glob"),
    )


def _find_settings(tree: Tree, folder: str) -> tuple[str, Mapping[str, object]]:
    """The file whose folder is pytest's rootdir, and the options in it."""
    places = (folder, *ancestors(folder))
    for place in places:
        for path in filter(tree.is_file, (prefix(place) + name for name in _SETTINGS_FILES)):
            options = _options_in(tree, path)
            if options is not None or basename(path) in _ALWAYS_COUNT:
                return path, options or {}
    project_files = (prefix(place) + name for name in ("pyproject.toml", "setup.py") for place in places)
    return next(filter(tree.is_file, project_files), prefix(folder) + "pytest.ini"), {}


def _options_in(tree: Tree, path: str) -> Mapping[str, object] | None:
    if path.endswith(".toml"):
        table = read_toml(tree, path)
        options = table.peek(dict, *(("tool", "pytest") if basename(path) == "pyproject.toml" else ("pytest",)))
        return (table.peek(dict, "tool", "pytest", "ini_options") or options) if options else None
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


def _values(addopts: Sequence[str], *flags: str) -> Iterator[str]:
    """What a repeatable option is given, as `--flag value` or as `--flag=value`."""
    for previous, word in zip(["", *addopts], addopts, strict=False):
        flag, has_value, value = word.partition("=")
        if previous in flags:
            yield word
        elif has_value and flag in flags:
            yield value


def _import_mode(addopts: Sequence[str], path: str) -> ImportMode:
    given = ["prepend", *_values(addopts, "--import-mode")][-1]
    modes: tuple[ImportMode, ...] = get_args(ImportMode)
    for mode in modes:
        if mode == given:
            return mode
    raise FileError(path, f"pytest has no --import-mode {given!r}", hint=f"Choose one of {', '.join(modes)}.")


def _arguments(addopts: Sequence[str], folder: str, tree: Tree) -> Iterator[str]:
    for previous, word in zip(["", *addopts], addopts, strict=False):
        is_value = previous.startswith("-") and "=" not in previous and not _SWITCH.fullmatch(previous)
        path = join(folder, word.partition("::")[0])
        if not is_value and not word.startswith("-") and (tree.is_dir(path) or tree.is_file(path)):
            yield path
