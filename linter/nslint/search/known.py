"""The widely used shared namespaces, which a lone plugin is checked against with no configuration."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cache

import tomli

from nslint.model.settings import Namespace


@cache
def known_namespaces() -> Mapping[str, Namespace]:
    with open(os.path.join(os.path.dirname(__file__), "known_namespaces.toml"), "rb") as file:
        levels = tomli.load(file)
    return {name: Namespace(level["style"], host=level.get("host")) for name, level in levels.items()}
