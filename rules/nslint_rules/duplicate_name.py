from __future__ import annotations

from collections.abc import Iterator

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.failures import Failure
from nslint.model.findings import Finding
from nslint.model.installs import Step
from nslint.model.names import importable_names, module_name, normalise, underscored
from nslint.model.paths import basename, join
from nslint.rule import Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    copies: dict[str, Finding] = {}
    for members in evidence.repository.workspaces:
        namesakes: dict[str, list[Distribution]] = {}
        for folder in sorted(members & evidence.distributions.keys()):
            member = evidence.distributions[folder]
            namesakes.setdefault(normalise(member.name), []).append(member)
        for group in (group for group in namesakes.values() if len(group) > 1):
            original = max(group, key=_fits_its_name)
            copies |= {copy.path: _finding(evidence, copy, original) for copy in group if copy is not original}
    return iter(copies.values())


def _fits_its_name(member: Distribution) -> tuple[bool, bool]:
    """Rank namesakes. The original's package and folder fit the name, and the copy's were renamed."""
    name = underscored(member.name)
    modules = filter(None, map(module_name, member.files))
    return name in map(underscored, modules), f"_{name}".endswith(f"_{underscored(basename(member.path))}")


def _finding(evidence: Evidence, copy: Distribution, original: Distribution) -> Finding:
    path = join(copy.path, "pyproject.toml")
    copy_folder, original_folder = evidence.shown(copy.path), evidence.shown(original.path)
    return Finding(
        rule=RULE.name,
        severity="warning",
        path=path,
        line=evidence.tree.line_of(path, copy.name),
        message=f"{copy_folder} is named {copy.name}, like {original_folder} in the same workspace",
        distribution=copy.path,
        notes=("uv refuses a workspace with two members of one name, and installing either replaces the other.",),
        remedy="give it a project.name of its own",
        failure=_replacement(original, copy) or _replacement(copy, original),
    )


def _replacement(first: Distribution, second: Distribution) -> Failure | None:
    """A module of the first is gone once the second is installed. None while the two ship the same modules."""
    kept = importable_names(second.files)
    lost = sorted(name for path in first.files if (name := module_name(path)) and name not in kept)
    if not lost or "wheel" not in second.installs:
        return None
    install = (Step("wheel", first.path), Step("wheel", second.path))
    return Failure(kind="import", distribution=first.path, module=lost[0], missing=lost[0], install=install)


RULE = Rule("duplicate-name", "Two members of one workspace have the same project name", check)
