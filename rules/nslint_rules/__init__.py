"""nslint's rules. Each is a module with a `check` function, and a Markdown page of the rule's name."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from nslint.engine import Check
from nslint_rules import (
    broken_entry_point,
    broken_install,
    case_collision,
    editable_differs,
    file_collision,
    import_names,
    missing_init,
    mixed_styles,
    module_shadows_namespace,
    namespace_style,
    order_dependent,
    pkg_resources,
    skipped_init_code,
    stdlib_shadow,
    stray_init,
    stray_top_level,
    undetermined,
    unshipped_portion,
)

__all__: list[str] = []  # programs use `nslint`; this package is internal


class Rule(NamedTuple):
    name: str
    summary: str
    check: Check
    opt_in: bool = False

    def page(self) -> str:
        return Path(__file__).with_name(f"{self.name}.md").read_text(encoding="utf-8")


def _rule(module: ModuleType, *, opt_in: bool = False) -> Rule:
    return Rule(module.NAME, module.SUMMARY, module.check, opt_in)


RULES: Mapping[str, Rule] = {
    rule.name: rule
    for rule in (
        _rule(stray_init),
        _rule(order_dependent),
        _rule(module_shadows_namespace),
        _rule(mixed_styles),
        _rule(file_collision),
        _rule(editable_differs),
        _rule(skipped_init_code),
        _rule(unshipped_portion),
        _rule(stray_top_level),
        _rule(pkg_resources),
        _rule(broken_entry_point),
        _rule(import_names),
        _rule(stdlib_shadow),
        _rule(case_collision),
        _rule(namespace_style),
        _rule(missing_init, opt_in=True),
        _rule(broken_install),
        _rule(undetermined),
        # Its findings come from applying the ignores to those of all the others.
        Rule("unused-ignore", "An ignore in the configuration matches no finding", lambda evidence: ()),
    )
}
