"""The shared levels as a forest, marked with what the findings say of each portion."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nslint.model.errors import NslintError
from nslint.model.findings import Finding, Report
from nslint.model.levels import Level, Portion
from nslint.model.names import lineage, parent_name
from nslint.model.spelling import suggestion
from nslint.model.wording import counted

_KINDS = {
    "native": "native",
    "pkgutil": "pkgutil",
    "pkg_resources": "pkg_resources",
    "regular": "plain __init__.py",
    "module": "single file",
}


class MarkedPortion(NamedTuple):
    portion: Portion
    host: bool
    odd: bool  # not in its level's style
    findings: Sequence[Finding]  # those that blame its file
    hidden: Sequence[str]
    names: Sequence[str]  # what it ships directly below the level, less the levels that are drawn there

    @property
    def stands_out(self) -> bool:
        return self.host or self.odd or bool(self.findings)

    @property
    def belongs_here(self) -> bool:
        """A portion that only leads down to the next level is drawn there."""
        return self.stands_out or bool(self.names or self.hidden)

    @property
    def traits(self) -> list[str]:
        return ["host"] * self.host + [_KINDS[self.portion.kind]] * self.odd


class Node(NamedTuple):
    level: Level
    portions: Sequence[MarkedPortion]  # those that stand out first
    children: list[Node]

    @property
    def hidden(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.portions for name in each.hidden))

    @property
    def severities(self) -> list[tuple[str, int]]:
        """How many findings of each severity blame a portion, here or below."""
        blaming = (finding for node in self.walk() for each in node.portions for finding in each.findings)
        return sorted(Counter(finding.severity for finding in blaming).items())

    @property
    def description(self) -> str:
        kinds = Counter(portion.kind for portion in self.level.portions).most_common()
        styles = ", ".join(f"{count:,} {_KINDS[kind]}" for kind, count in kinds) if kinds[1:] else _KINDS[kinds[0][0]]
        return f"{counted(len(self.portions), 'distribution')}: {styles}"

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()


def namespace_map(levels: Sequence[Level], report: Report, name: str | None = None) -> list[Node]:
    """The outermost levels, or only the one named."""
    known = {level.name for level in levels}
    if name is not None and name not in known:
        hint = suggestion(name, known) or "; `nslint tree` draws those that are"
        raise NslintError(f"{name} is not an import name that several distributions fill{hint}")
    hidden = _hidden_by_portion(levels, report)
    blaming: dict[str, list[Finding]] = {}
    for finding in report.findings:
        blaming.setdefault(finding.path, []).append(finding)

    nodes: dict[str, Node] = {}
    roots: list[Node] = []
    for level in sorted(levels, key=lambda level: level.name):
        portions = [
            MarkedPortion(
                portion,
                host=portion.distribution == level.host,
                odd=portion.kind != level.style,
                findings=blaming.get(portion.path, ()),
                hidden=sorted(hidden.get((level.name, portion.distribution), ())),
                names=[each for each in portion.names if each not in known],
            )
            for portion in level.portions
        ]
        portions.sort(key=lambda each: (not each.findings, not each.host, not each.odd, each.names))
        node = nodes[level.name] = Node(level, portions, [])
        above = next((nodes[each] for each in reversed(lineage(parent_name(level.name))) if each in nodes), None)
        (above.children if above else roots).append(node)
    return roots if name is None else [nodes[name]]


def _hidden_by_portion(levels: Sequence[Level], report: Report) -> dict[tuple[str, str], set[str]]:
    """A hidden module is drawn once, at the deepest level above it that its distribution fills."""
    filled = {(level.name, portion.distribution) for level in levels for portion in level.portions}
    hidden: dict[tuple[str, str], set[str]] = {}
    for claim in (claim for finding in report.findings for claim in finding.hidden):
        places = ((name, claim.distribution) for name in reversed(lineage(claim.module)))
        if place := next(filter(filled.__contains__, places), None):
            hidden.setdefault(place, set()).add(claim.module)
    return hidden
