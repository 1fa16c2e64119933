"""Distributions that another build system lists as JSON. They are used by putting their source roots on the path."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from nslint.files.tree import Tree
from nslint.model.distribution import Distribution, Metadata
from nslint.model.errors import FileError, NslintError
from nslint.model.installs import Install
from nslint.model.paths import ROOT, ancestors, is_within, join, leaves_tree, relative
from nslint.model.settings import Settings
from nslint.repository import Repository

_KEYS = ("name", "source_roots", "path", "requires", "files")
_SHAPE = '{"distributions": [{"name": "acme-core", "source_roots": ["core/src"]}]}'


class _InventoryItem(NamedTuple):
    name: str
    path: str
    roots: tuple[str, ...]
    requires: tuple[str, ...]
    files: tuple[str, ...] | None


def read_inventory(text: str, source: str, tree: Tree, settings: Settings) -> Repository:
    entries = _read_entries(_listed_distributions(text, source), source, tree)
    roots = {root for entry in entries for root in entry.roots}
    distributions = tuple(
        Distribution(
            path=entry.path,
            backend="inventory",
            project_file=source,
            metadata=Metadata(entry.name, requires=entry.requires),
            files=dict(_files(entry, tree, roots)),
            installs={"path": Install(python_path=entry.roots)},
            source_roots=entry.roots,
        )
        for entry in entries
    )
    return Repository(tree, distributions, settings.target_python, is_python_given=settings.is_python_given)


def _listed_distributions(text: str, source: str) -> list[Any]:
    try:
        document = json.loads(text.removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        raise FileError(source, f"the inventory is not valid JSON: {error.msg}", error.lineno) from None
    except (ValueError, RecursionError):
        raise FileError(source, "the inventory is not valid JSON: a value is too deeply nested or too long") from None
    listed = document.get("distributions") if isinstance(document, dict) else None
    if not isinstance(listed, list) or not listed:
        raise FileError(source, 'the inventory has no list of "distributions"', hint=f"It should look like {_SHAPE}")
    return listed


def _read_entries(listed: list[Any], source: str, tree: Tree) -> list[_InventoryItem]:
    """Return the entries, sorted by their paths."""
    entries: dict[str, _InventoryItem] = {}
    for index, values in enumerate(listed):
        try:
            entry = _read_entry(values, tree)
            if entries.setdefault(entry.path, entry) is not entry:
                raise ValueError(f'an earlier entry goes by {entry.path!r} too: give each its own "path"')
        except ValueError as error:
            name = values.get("name") if isinstance(values, dict) else None
            raise NslintError(f"{source}: distributions[{index}]{f' ({name})' if name else ''}: {error}") from None
    return [entries[path] for path in sorted(entries)]


def _read_entry(values: Any, tree: Tree) -> _InventoryItem:
    if not isinstance(values, dict):
        raise ValueError("it must be an object")
    if unknown := sorted(values.keys() - _KEYS):
        raise ValueError(f"the key {unknown[0]!r} is unknown; the keys are {', '.join(_KEYS)}")
    name, path = values.get("name"), values.get("path")
    if not isinstance(name, str) or not name.strip():
        raise ValueError('"name" must be a string that is not empty')
    if not isinstance(path, str | None):
        raise ValueError('"path" must be a string')
    roots = _read_roots(values, tree)
    files = _read_files(values, tree, roots)
    if path and not leaves_tree(path):  # a label such as //libs/core:lib stays as it is
        path = _paths([path])[0]
    return _InventoryItem(name, path or name, roots, _strings(values, "requires") or (), files)


def _read_roots(values: dict[str, Any], tree: Tree) -> tuple[str, ...]:
    roots = _paths(_strings(values, "source_roots") or ())
    if not roots:
        raise ValueError('"source_roots" must list at least one folder')
    for root in roots:
        if not tree.is_dir(root):
            raise ValueError(f"the source root {root!r} is not a folder with files in it, or git ignores it")
    return roots


def _read_files(values: dict[str, Any], tree: Tree, roots: tuple[str, ...]) -> tuple[str, ...] | None:
    listed = _strings(values, "files")
    if listed is None:
        return None
    files = _paths(listed)
    for file in files:
        if not tree.is_file(file):
            raise ValueError(f"the file {file!r} does not exist, or git ignores it")
        if not any(is_within(file, root) for root in roots):
            raise ValueError(f"the file {file!r} is in none of its source roots")
    return files


def _strings(values: dict[str, Any], key: str) -> tuple[str, ...] | None:
    items = values.get(key)
    if items is not None and not (isinstance(items, list) and all(isinstance(item, str) for item in items)):
        raise ValueError(f'"{key}" must be a list of strings')
    return None if items is None else tuple(items)


def _paths(texts: Iterable[str]) -> tuple[str, ...]:
    paths = tuple(dict.fromkeys(join(ROOT, text.replace("\\", "/")) for text in texts))
    if outside := next(filter(leaves_tree, paths), None):
        raise ValueError(f"{outside!r} must be relative to the checked folder, and inside it")
    return paths


def _files(entry: _InventoryItem, tree: Tree, all_roots: set[str]) -> Iterator[tuple[str, str]]:
    """Yield (import path, file) for each file of an entry. A file belongs to the nearest source root above it.

    Of two files with one import path, that of the earlier root comes last, and so counts.
    """
    for root in reversed(entry.roots):
        roots = all_roots if entry.files is None else set(entry.roots)
        for file in tree.walk(root) if entry.files is None else entry.files:
            nearest_root = next((folder for folder in ancestors(file) if folder in roots), ROOT)
            if nearest_root == root:
                yield relative(file, root), file
