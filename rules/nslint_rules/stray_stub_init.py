from __future__ import annotations

from collections.abc import Iterator

from nslint.evidence import Evidence
from nslint.model.failures import Failure
from nslint.model.findings import Finding
from nslint.model.installs import Mode, Step
from nslint.model.levels import Level, Portion
from nslint.model.names import top_name
from nslint.model.paths import parent
from nslint.model.support import is_support
from nslint.rule import Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for level in evidence.shared_levels.values():
        if is_support(top_name(level.name)):
            continue
        for portion in level.portions:
            # Beside a plain `__init__.py` the stub changes nothing: that file already hides the siblings from Python.
            if portion.kind not in ("native", "pkgutil") or portion.distribution == level.host:
                continue
            folder = portion.path if portion.kind == "native" else parent(portion.path)
            stub = f"{folder}/__init__.pyi"
            if evidence.tree.is_file(stub) and (finding := _finding(evidence, level, portion, stub)):
                yield finding


def _finding(evidence: Evidence, level: Level, culprit: Portion, stub: str) -> Finding | None:
    owner = evidence.distributions[culprit.distribution]
    victim = None if owner.is_installed else _victim(evidence, level, culprit)
    if victim is None:
        return None
    module = next(name for name in victim.names if name not in culprit.names)
    # A shipped stub does its harm from site-packages, where type checkers see it whatever the backend.
    mode: Mode = "wheel" if stub in owner.files.values() else "editable"
    install = (Step(mode, owner.path), Step("editable", victim.distribution))
    return Finding(
        rule=RULE.name,
        severity="warning",
        path=stub,
        message=f"this stub hides {module}, and all else that others add to {level.name}, from pyright and ty",
        level=level.name,
        distribution=owner.path,
        notes=(
            f"Python ignores the file, but those type checkers take this folder for the whole of {level.name}. "
            "That shows wherever a sibling is installed editable.",
        ),
        remedy="delete the file; a stub belongs inside the distribution's own package",
        failure=Failure(kind="type-check", distribution=owner.path, module=module, install=install),
    )


def _victim(evidence: Evidence, level: Level, culprit: Portion) -> Portion | None:
    """A sibling that can be installed editable beside the culprit. Wheels merge into one folder, and lose nothing."""
    for sibling in level.portions:
        if (
            not set(sibling.names) <= set(culprit.names)
            and "editable" in evidence.distributions[sibling.distribution].installs
            and evidence.meet(culprit.distribution, sibling.distribution, level.name)
        ):
            return sibling
    return None


RULE = Rule(
    "stray-stub-init", "An __init__.pyi in a shared package hides the other distributions from type checkers", check
)
