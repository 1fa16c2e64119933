from __future__ import annotations

from collections.abc import Iterator

from nslint.evidence import Evidence
from nslint.model.findings import Finding
from nslint.model.names import module_name
from nslint.model.support import is_support
from nslint.model.wording import counted, listed
from nslint.repository import Leftover
from nslint.rule import Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for leftover in evidence.repository.leftovers:
        is_error, message, why, remedy = _describe(evidence, leftover)
        yield Finding(
            rule=RULE.name,
            severity="error" if is_error else "warning",
            path=leftover.path,
            message=message,
            distribution=leftover.distribution,
            notes=(why,),
            remedy=remedy,
        )


def _describe(evidence: Evidence, leftover: Leftover) -> tuple[bool, str, str, str]:
    """(whether it is an error, message, note, remedy)"""
    by_path, files = evidence.distributions, leftover.files
    owner = by_path.get(leftover.distribution)
    name = owner.name if owner else leftover.distribution
    if leftover.kind == "stale-editable":
        why = f"It was moved or deleted after the install: {listed(files)}."
        return True, f"the editable install of {name} points at what is gone", why, f"reinstall or uninstall {name}"
    if leftover.kind == "cache-only":
        hides = owner is not None and "editable" in owner.installs
        effect = f"hides the editable install of {name}" if hides else "imports as an empty package"
        why = "An uninstall left it behind. Python takes any folder for a namespace package."
        return hides, f"this folder holds only __pycache__, and {effect}", why, "delete the folder"
    # Many wheels ship a top-level `tests` or `docs` by accident, and nobody imports those.
    matters = not all(any(map(is_support, (module_name(file) or "").split("."))) for file in files)
    modules = counted(len(files), "module")
    if leftover.kind == "deleted":
        why = f"Its RECORD lists {listed(files)}. Uninstalling another distribution with the same files deletes them."
        return matters, f"{name} has lost {modules}", why, f"reinstall {name}"
    others = listed([by_path[other].name if other in by_path else other for other in leftover.others])
    why = f"Both ship {listed(files)}, and the last install won."
    return matters, f"{others} overwrote {modules} of {name}", why, "uninstall both, then install only one"


RULE = Rule("broken-install", "Installing or uninstalling damaged an environment", check)
