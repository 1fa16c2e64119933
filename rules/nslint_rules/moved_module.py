from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nslint.evidence import Evidence
from nslint.model.failures import Failure
from nslint.model.findings import Finding, Instance
from nslint.model.installs import Step
from nslint.model.names import module_name, outermost_of
from nslint.model.wording import listed
from nslint.rule import Rule

if TYPE_CHECKING:
    from nslint.releases.upgrades import MovedFiles


def check(evidence: Evidence) -> Iterator[Finding]:
    if evidence.releases:
        for moved in evidence.releases.moved_files:
            yield _finding(evidence, moved)


def _finding(evidence: Evidence, moved: MovedFiles) -> Finding:
    former, owner = moved.former.of, moved.owner
    files = {module_name(file) or "": file for file in moved.files}
    outermost = outermost_of(files)
    is_certain = evidence.requires(former.path, owner.path)
    when = f"`pip install -U {former.name}` installs" if is_certain else "Where pip installs"
    return Finding(
        rule=RULE.name,
        severity="error" if is_certain else "warning",
        path=owner.files[files[outermost[0]]],
        message=f"{listed(outermost)} moved from {former.name} to {owner.name}, and an upgrade with pip deletes it",
        level=outermost[0],
        subject=former.name,
        distribution=owner.path,
        notes=(
            f"{moved.former} ({moved.former.source}) ships the same files. {when} {owner.name} first, "
            f"{'and' if is_certain else 'it'} then removes that release, and with it the new files.",
            f"To whoever has upgraded, `pip install --force-reinstall --no-deps {owner.name}` brings them back.",
        ),
        remedy=f"give the code another import name in {owner.name}, and forward to it from {former.name}"
        if is_certain
        else f"have {owner.name} require a version of {former.name} above {moved.former.version}, and not the reverse",
        instances=tuple(Instance(owner.files[files[name]], name, owner.path) for name in outermost),
        failure=Failure(
            kind="upgrade",
            distribution=owner.path,
            missing=files[outermost[0]],
            install=(Step("wheel", owner.path), Step("wheel", former.path)),
            mix=moved.mix,
        ),
    )


RULE = Rule(
    "moved-module",
    "With --releases: a file changes its distribution, so that an upgrade with pip deletes it",
    check,
    reads_history=True,
)
