from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import combinations

from nslint.engine import Evidence
from nslint.model.findings import Finding
from nslint.model.names import MODULE_SUFFIXES
from nslint.model.paths import ROOT, parent

NAME = "case-collision"
SUMMARY = "Shipped names differ only in letter case, and so collide on macOS and Windows"

_Spellings = dict[str, dict[int, str]]  # path in the wheel -> distribution -> a source file at or below it


def check(evidence: Evidence) -> Iterator[Finding]:
    if evidence.repository.only_environment:
        return
    graph = evidence.survey.graph
    for spellings in _spelled_in_several_ways(evidence):
        for one, other in combinations(sorted(spellings), 2):
            pairs = ((a, b) for a in spellings[one] for b in spellings[other] if graph.can_meet(a, b))
            # Where the folders above differ too, they are the finding.
            if parent(one) == parent(other) and (pair := next(pairs, None)):
                yield Finding(
                    rule=NAME,
                    severity="warning",
                    path=spellings[one][pair[0]],
                    message=f"{one} and {other} differ only in letter case",
                    level=one.partition(".")[0].replace("/", "."),
                    distribution=graph.folders[pair[0]],
                    notes=(
                        f"The other comes from {spellings[other][pair[1]]}.",
                        "On macOS and Windows they install as one, and only the spelling that came first imports.",
                    ),
                    remedy="spell them alike if they are meant to be one name; otherwise rename one",
                )


def _spelled_in_several_ways(evidence: Evidence) -> list[_Spellings]:
    members = evidence.survey.graph.members
    modules = [[path for path in each.files if path.endswith(MODULE_SUFFIXES)] for each in members]
    capitalised = {step.lower() for paths in modules for path in paths if not path.islower() for step in _steps(path)}
    by_folded: dict[str, _Spellings] = {}
    for index, paths in enumerate(modules if capitalised else ()):
        for path, source in _with_folders(paths, members[index].files).items():
            if path.lower() in capitalised:
                by_folded.setdefault(path.lower(), {}).setdefault(path, {})[index] = source
    return [spellings for _, spellings in sorted(by_folded.items()) if len(spellings) > 1]


def _steps(path: str) -> Iterator[str]:
    while path != ROOT:
        yield path
        path = parent(path)


def _with_folders(paths: list[str], sources: Mapping[str, str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for path in paths:
        for step in _steps(path):
            if step in found:
                break
            found[step] = sources[path]
    return found
