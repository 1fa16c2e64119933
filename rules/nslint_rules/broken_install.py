from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from nslint.evidence import Evidence
from nslint.model.findings import Finding
from nslint.model.names import module_name
from nslint.model.support import is_support
from nslint.model.wording import counted, listed
from nslint.repository import Leftover
from nslint.rule import Rule


class _Description(NamedTuple):
    is_error: bool
    message: str
    note: str
    remedy: str


def check(evidence: Evidence) -> Iterator[Finding]:
    for leftover in evidence.repository.leftovers:
        description = _describe(evidence, leftover)
        yield Finding(
            rule=RULE.name,
            severity="error" if description.is_error else "warning",
            path=leftover.path,
            message=description.message,
            distribution=leftover.distribution,
            notes=(description.note,),
            remedy=description.remedy,
        )


def _describe(evidence: Evidence, leftover: Leftover) -> _Description:
    name = _name_of(evidence, leftover.distribution)
    if leftover.kind == "stale-editable":
        message = f"the editable install of {name} points at what is gone"
        note = f"It was moved or deleted after the install: {listed(leftover.files)}."
        return _Description(True, message, note, f"reinstall or uninstall {name}")
    if leftover.kind == "cache-only":
        owner = evidence.distributions.get(leftover.distribution)
        hides = owner is not None and "editable" in owner.installs
        effect = f"hides the editable install of {name}" if hides else "imports as an empty package"
        note = "An uninstall left it behind. Python takes any folder for a package."
        return _Description(hides, f"this folder holds only __pycache__, and {effect}", note, "delete the folder")
    return _describe_lost_modules(evidence, leftover, name)


def _describe_lost_modules(evidence: Evidence, leftover: Leftover, name: str) -> _Description:
    files, modules = leftover.files, counted(len(leftover.files), "module")
    # Many wheels ship a top-level `tests` or `docs` by accident, and nobody imports those.
    matters = not all(any(map(is_support, (module_name(file) or "").split("."))) for file in files)
    if leftover.kind == "deleted":
        note = (
            f"Its RECORD lists {listed(files)}. Uninstalling another distribution with the same files deletes them, "
            "and `pip install --upgrade --target` replaces whole folders."
        )
        return _Description(matters, f"{name} has lost {modules}", note, f"reinstall {name}")
    others = listed([_name_of(evidence, other) for other in leftover.others])
    note = f"Both ship {listed(files)}, and the last install won."
    return _Description(
        matters, f"{others} overwrote {modules} of {name}", note, "uninstall both, then install only one"
    )


def _name_of(evidence: Evidence, folder: str) -> str:
    return evidence.distributions[folder].name if folder in evidence.distributions else folder


RULE = Rule("broken-install", "Installing or uninstalling damaged an environment", check)
