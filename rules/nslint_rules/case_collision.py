from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product

from nslint.evidence import Evidence
from nslint.model.findings import Finding, Instance
from nslint.model.names import MODULE_SUFFIXES
from nslint.model.paths import ROOT, parent
from nslint.rule import Rule

_Holders = dict[str, str]  # distribution -> a source file at or below one path of the wheel
_Spellings = dict[str, _Holders]  # by path in the wheel; the paths differ only in letter case


def check(evidence: Evidence) -> Iterator[Finding]:
    if evidence.is_installed_environment:
        return  # its file system has either kept the two apart, or made one of them already
    for spellings in _spelled_in_several_ways(evidence):
        for one, other in combinations(sorted(spellings), 2):
            if parent(one) != parent(other):
                continue  # the folders above differ too, and they are the finding
            for owner, other_owner in product(spellings[one], spellings[other]):
                if evidence.can_be_installed_together(owner, other_owner):
                    yield _finding(evidence, spellings, one, other, owner, other_owner)
                    break


def _finding(evidence: Evidence, spellings: _Spellings, one: str, other: str, owner: str, other_owner: str) -> Finding:
    return Finding(
        rule=RULE.name,
        severity="warning",
        path=spellings[one][owner],
        message=f"{one} and {other} differ only in letter case",
        level=_import_name(one),
        distribution=owner,
        notes=(
            f"The other comes from {evidence.shown(spellings[other][other_owner])}.",
            "On macOS and Windows they install as one, and only the spelling that came first imports.",
        ),
        remedy="spell them alike if they are meant to be one name; otherwise rename one",
        instances=tuple(
            Instance(source, _import_name(path), folder)
            for path in (one, other)
            for folder, source in spellings[path].items()
        ),
    )


def _import_name(wheel_path: str) -> str:
    return wheel_path.partition(".")[0].replace("/", ".")


def _spelled_in_several_ways(evidence: Evidence) -> list[_Spellings]:
    modules = {
        folder: [path for path in distribution.files if path.endswith(MODULE_SUFFIXES)]
        for folder, distribution in evidence.distributions.items()
    }
    with_capitals = [path for paths in modules.values() for path in paths if not path.islower()]
    suspects = {step.lower() for path in with_capitals for step in _path_and_folders(path)}
    if not suspects:
        return []
    by_lower_case: dict[str, _Spellings] = {}
    for folder, paths in modules.items():
        for path, source in _with_folders(paths, evidence.distributions[folder].files).items():
            if path.lower() in suspects:
                by_lower_case.setdefault(path.lower(), {}).setdefault(path, {})[folder] = source
    return [spellings for _, spellings in sorted(by_lower_case.items()) if len(spellings) > 1]


def _path_and_folders(path: str) -> Iterator[str]:
    while path != ROOT:
        yield path
        path = parent(path)


def _with_folders(paths: Sequence[str], sources: Mapping[str, str]) -> dict[str, str]:
    """Each path and each folder above one, with a source file that lies there."""
    found: dict[str, str] = {}
    for path in paths:
        for step in _path_and_folders(path):
            if step in found:
                break
            found[step] = sources[path]
    return found


RULE = Rule("case-collision", "Shipped names differ only in letter case, and so collide on macOS and Windows", check)
