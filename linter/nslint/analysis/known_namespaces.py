"""The widely used shared namespaces, which a lone plugin is checked against with no configuration."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cache

import tomli

from nslint.model.settings import Namespace, Settings
from nslint.repository import Repository


@cache
def known_namespaces() -> Mapping[str, Namespace]:
    with open(os.path.join(os.path.dirname(__file__), "known_namespaces.toml"), "rb") as file:
        levels = tomli.load(file)
    return {name: Namespace(level["style"], host=level.get("host")) for name, level in levels.items()}


def declared_namespaces(repository: Repository, settings: Settings) -> Mapping[str, Namespace]:
    """The levels that are shared whether or not a sibling is in sight: known, configured or in `import-namespaces`."""
    stated = {name for member in repository.kept for name in member.metadata.import_namespaces or ()}
    return {**dict.fromkeys(stated, Namespace("native")), **known_namespaces(), **settings.namespaces}
