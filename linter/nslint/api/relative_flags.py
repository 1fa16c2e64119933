"""Flags name paths from the checked folder. Where that lies below the root, they are rewritten to start at the root."""

from __future__ import annotations

import os

from nslint.config import Configuration
from nslint.config.layers import Layer
from nslint.environments import Environments
from nslint.files.tree import Tree
from nslint.model.errors import NslintError
from nslint.model.paths import ROOT, join


def with_patterns_from_root(configuration: Configuration, folder: str, tree: Tree) -> Configuration:
    if folder == ROOT:
        return configuration

    def from_root(key: str) -> tuple[str, ...]:
        patterns, layer, _ = configuration.values[key]
        return tuple(_pattern(pattern, folder, tree) if layer > Layer.FILE else pattern for pattern in patterns)

    settings = configuration.settings._replace(include=from_root("include"), exclude=from_root("exclude"))
    return configuration._replace(settings=settings, only=from_root("only"))


def environment_name(name: str, folder: str, declared: Environments) -> str:
    """Return the full name for `--env`: the checked folder's own environment if it has one, else the root's."""
    name = name.replace(os.sep, "/")
    tool, _, place = name.partition(":")
    for candidate in (join(folder, name), f"{tool}:{join(folder, place)}"):
        try:
            declared.named(candidate)
        except NslintError:
            continue
        return name if name in declared.configured else candidate
    return name


def _pattern(pattern: str, folder: str, tree: Tree) -> str:
    """Rewrite a pattern to start at the root. One without a slash matches at any depth, and stays as it is."""
    negation = "!" if pattern.startswith("!") else ""
    body = pattern.removeprefix("!").replace("\\", "/")
    if "/" not in body.rstrip("/") and body.rstrip("/") not in (".", ".."):
        return pattern
    first = body.lstrip("/").partition("/")[0]
    # One that can only mean a folder of the root is taken as it was meant.
    if first not in (".", "..") and tree.is_dir(first) and not tree.is_dir(join(folder, first)):
        return pattern
    return negation + join(folder, body.lstrip("/"))
