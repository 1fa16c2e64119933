"""nslint's rules. Each is a module here that declares a `RULE`, and a Markdown page of the rule's name."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from nslint.rule import Rule

__all__: list[str] = []  # programs use `nslint`; this package is internal


def _declared_rules() -> list[Rule]:
    names = sorted(module.stem for module in Path(__file__).parent.glob("[a-z]*.py"))
    return [import_module(f"{__name__}.{name}").RULE for name in names]


RULES: Mapping[str, Rule] = {rule.name: rule for rule in _declared_rules()}
