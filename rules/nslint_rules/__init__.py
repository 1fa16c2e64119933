"""nslint's rules. Each is a module here that declares a `RULE`, and a Markdown page of the rule's name."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from pkgutil import iter_modules

from nslint.rule import Rule

__all__: list[str] = []  # programs use `nslint`; this package is internal


def _declared_rules() -> list[Rule]:
    names = [module.name for module in iter_modules(__path__) if not module.ispkg]
    return [import_module(f"{__name__}.{name}").RULE for name in names]


RULES: Mapping[str, Rule] = {rule.name: rule for rule in _declared_rules()}
