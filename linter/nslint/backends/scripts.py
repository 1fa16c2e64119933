"""Build scripts are never run."""

from __future__ import annotations

from nslint.backends.settings import STATE_BY_HAND
from nslint.files.tree import Tree
from nslint.model.distribution import Doubt


def script_doubts(tree: Tree, path: str) -> list[Doubt]:
    return [Doubt(path, 1, "this script runs during the build and can change the wheel's modules", STATE_BY_HAND)]
