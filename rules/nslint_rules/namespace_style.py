from __future__ import annotations

from collections.abc import Iterator

from nslint.engine import Evidence
from nslint.model.findings import Finding
from nslint.model.levels import Portion
from nslint.model.names import normalise
from nslint.model.paths import join
from nslint.model.settings import Namespace
from nslint_rules.common.table import speaker

NAME = "namespace-style"
SUMMARY = "A portion departs from the style that the configuration declares for its level"


def check(evidence: Evidence) -> Iterator[Finding]:
    authored = {each.path: each for each in evidence.authored}
    for name, declared in evidence.settings.namespaces.items():
        level = evidence.survey.levels.get(name)
        for portion in level.portions if level else ():
            owner = authored.get(portion.distribution)
            if owner is None or normalise(owner.name) == normalise(declared.host or ""):
                continue
            # One finding a file: the rules that know its victims speak first.
            is_host = level is not None and level.host == owner.path
            is_stray = portion.kind == "regular" and "stray-init" in evidence.settings.rules and not is_host
            fault = evidence.faults.get(portion.path)
            if speaker(fault, evidence) in evidence.settings.rules if fault else is_stray:
                continue
            if departure := _departure(portion, declared, owner.project_file):
                path, complaint, remedy = departure
                yield Finding(
                    rule=NAME,
                    severity="error",
                    path=path,
                    message=f"{name} is declared {declared.style}-style, but {complaint}",
                    level=name,
                    distribution=owner.path,
                    remedy=remedy,
                )


def _departure(portion: Portion, declared: Namespace, project_file: str) -> tuple[str, str, str] | None:
    """(the file to change, what is wrong, remedy)"""
    if portion.kind == "module":
        return portion.path, "here it is a single file", "move its code into a module below the level"
    if declared.style == "native":
        if portion.kind == "native":
            return None
        return portion.path, "here it has an __init__.py", "move any code out of the file, and delete it"
    if portion.kind == "native":
        return join(portion.path, "__init__.py"), "this file is missing", "add it, with a call to pkgutil.extend_path"
    if portion.kind != "pkgutil":
        return portion.path, "this file does not call pkgutil.extend_path", "add the call"
    if declared.stub_shipped is True and not portion.shipped:
        return project_file, f"the wheel lacks {portion.path}", "add the level itself to the project's packages"
    if declared.stub_shipped is False and portion.shipped and portion.names:  # a mere holder of the stub may ship it
        return project_file, f"the wheel holds {portion.path}", "leave the level itself out of the project's packages"
    return None
