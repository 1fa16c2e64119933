from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from nslint.evidence import Evidence
from nslint.model.findings import Finding
from nslint.model.levels import Portion
from nslint.model.names import normalise
from nslint.model.paths import join
from nslint.model.settings import Namespace
from nslint.rule import Repair, Rule


class _Departure(NamedTuple):
    path: str  # the file to change
    complaint: str
    remedy: str


def check(evidence: Evidence) -> Iterator[Finding]:
    for name, declared in evidence.settings.namespaces.items():
        level = evidence.level(name)
        if level is None:
            continue
        for portion in level.portions:
            owner = evidence.distributions[portion.distribution]
            if owner.is_installed or normalise(owner.name) == normalise(declared.host or ""):
                continue
            if departure := _departure(evidence, name, portion, declared, owner.project_file):
                yield Finding(
                    rule=RULE.name,
                    severity="error",
                    path=departure.path,
                    message=f"{name} is declared {declared.style}-style, but {departure.complaint}",
                    level=name,
                    distribution=owner.path,
                    remedy=departure.remedy,
                )


def _departure(
    evidence: Evidence, name: str, portion: Portion, declared: Namespace, project_file: str
) -> _Departure | None:
    if portion.kind == "module":
        return _Departure(portion.path, "here it is a single file", f"move its code into a module below {name}")
    if declared.style == "pkgutil":
        return _departure_from_pkgutil(evidence, name, portion, declared, project_file)
    if portion.kind != "native":
        return _Departure(portion.path, "here it has an __init__.py", "move any code out of the file, and delete it")
    return None


def _departure_from_pkgutil(
    evidence: Evidence, name: str, portion: Portion, declared: Namespace, project_file: str
) -> _Departure | None:
    if portion.kind == "native":
        missing = join(portion.path, "__init__.py")
        return _Departure(missing, "this file is missing", "add it, with a call to pkgutil.extend_path")
    if portion.kind != "pkgutil":
        return _Departure(portion.path, "this file does not call pkgutil.extend_path", "add the call")
    if declared.stub_shipped is True and not portion.shipped:
        remedy = f"add {name} itself to the project's packages"
        return _Departure(project_file, f"the wheel lacks {evidence.shown(portion.path)}", remedy)
    # A distribution with nothing below the level exists only to ship this file.
    if declared.stub_shipped is False and portion.shipped and portion.names:
        remedy = f"leave {name} itself out of the project's packages"
        return _Departure(project_file, f"the wheel holds {evidence.shown(portion.path)}", remedy)
    return None


RULE = Rule(
    "namespace-style",
    "A distribution shares a package name in another way than the configuration declares",
    check,
    repair=Repair.MATCH_STYLE,
    gives_way=True,
)
