"""An environment that a team really uses: one exact plan, and what else stands on `sys.path`."""

from __future__ import annotations

from typing import NamedTuple

from nslint.model.installs import Plan


class Environment(NamedTuple):
    name: str
    plan: Plan
    python_path: tuple[str, ...] = ()  # ahead of the standard library: working directory, pytest's folders, PYTHONPATH
