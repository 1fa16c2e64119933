"""The shared levels as a forest, marked with what the findings say of each portion."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nslint.model.errors import NslintError
from nslint.model.findings import Finding, Instance, Report
from nslint.model.levels import Level, Portion
from nslint.model.names import lineage
from nslint.model.paths import ancestors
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
    findings: Sequence[Finding]  # those that its distribution has here
    shared_findings: Sequence[Finding]  # those that stand elsewhere, and group it with others or break its import
    hidden: Sequence[str]
    culprits: Sequence[Finding]  # the findings of the files that hide those
    names: Sequence[str]  # what it ships directly below the level, less the levels that are drawn there

    @property
    def stands_out(self) -> bool:
        return self.host or self.odd or bool(self.findings)

    @property
    def belongs_here(self) -> bool:
        """A portion that only leads down to the next level is drawn there."""
        return self.stands_out or bool(self.names or self.hidden or self.shared_findings)

    @property
    def traits(self) -> list[str]:
        return [trait for trait, has_it in (("host", self.host), (_KINDS[self.portion.kind], self.odd)) if has_it]


class Node(NamedTuple):
    level: Level
    portions: Sequence[MarkedPortion]  # those that stand out first
    children: list[Node]

    @property
    def hidden(self) -> list[str]:
        return list(dict.fromkeys(name for marked in self.portions for name in marked.hidden))

    @property
    def severities(self) -> list[tuple[str, int]]:
        """How many findings of each severity stand here or below."""
        return _severities(finding for node in self.walk() for marked in node.portions for finding in marked.findings)

    @property
    def description(self) -> str:
        kinds = Counter(portion.kind for portion in self.level.portions).most_common()
        styles = [f"{count:,} {_KINDS[kind]}" if len(kinds) > 1 else _KINDS[kind] for kind, count in kinds]
        return f"{counted(len(self.portions), 'distribution')}: {', '.join(styles)}"

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()


class NamespaceMap(NamedTuple):
    roots: list[Node]
    elsewhere: dict[str, list[Finding]]  # by distribution: the findings that lie under no shared name

    @property
    def severities_elsewhere(self) -> list[tuple[str, int]]:
        return _severities(finding for findings in self.elsewhere.values() for finding in findings)


class _PortionKey(NamedTuple):
    level: str
    distribution: str


def namespace_map(levels: Sequence[Level], report: Report, name: str | None = None) -> NamespaceMap:
    """The outermost levels, or only the one named. Each finding stands in exactly one place."""
    known = {level.name for level in levels}
    if name is not None and name not in known:
        hint = suggestion(name, known) or "; `nslint tree` draws those that are"
        raise NslintError(f"{name} is not an import name that several distributions fill{hint}")
    marks = _Marks(levels, report.findings)
    nodes: dict[str, Node] = {}
    roots: list[Node] = []
    for level in sorted(levels, key=lambda level: level.name):
        portions = [marks.marked(portion, level) for portion in level.portions]
        portions.sort(key=lambda marked: (not marked.findings, not marked.host, not marked.odd, marked.names))
        node = nodes[level.name] = Node(level, portions, [])
        outer_nodes = [nodes[outer] for outer in lineage(level.name)[:-1] if outer in nodes]
        siblings = outer_nodes[-1].children if outer_nodes else roots
        siblings.append(node)
    return NamespaceMap(roots, marks.elsewhere) if name is None else NamespaceMap([nodes[name]], {})


def _severities(findings: Iterable[Finding]) -> list[tuple[str, int]]:
    return sorted(Counter(finding.severity for finding in findings).items())


class _Marks:
    """Where on the map each finding and each victim stands."""

    def __init__(self, levels: Sequence[Level], findings: Sequence[Finding]) -> None:
        self._level_names = {level.name for level in levels}
        self._filled: set[_PortionKey] = set()
        self._by_source: dict[tuple[str, str], _PortionKey] = {}  # by a portion's file or folder, and its distribution
        self._deepest: dict[str, _PortionKey] = {}  # by distribution
        for level in sorted(levels, key=lambda level: level.name.count(".")):
            for portion in level.portions:
                place = _PortionKey(level.name, portion.distribution)
                self._filled.add(place)
                self._by_source[portion.path.removesuffix("/__init__.py"), portion.distribution] = place
                self._deepest[portion.distribution] = place

        self.elsewhere: dict[str, list[Finding]] = {}
        self._findings: dict[_PortionKey, list[Finding]] = {}
        self._shared: dict[_PortionKey, list[Finding]] = {}
        self._hidden: dict[_PortionKey, set[str]] = {}
        self._culprits: dict[_PortionKey, dict[int, Finding]] = {}  # by identity: two findings may be equal
        self._unlisted: dict[str, list[Finding]] = {}  # by level: those whose victims stand under another finding
        for finding in findings:
            self._place_finding(finding)
            self._place_victims(finding)

    def marked(self, portion: Portion, level: Level) -> MarkedPortion:
        place = _PortionKey(level.name, portion.distribution)
        culprits = dict(self._culprits.get(place, {}))
        for name in {finding.level for finding in culprits.values()}:
            others = (
                unlisted for unlisted in self._unlisted.get(name, ()) if unlisted.distribution != portion.distribution
            )
            culprits |= {id(finding): finding for finding in others}
        return MarkedPortion(
            portion,
            host=portion.distribution == level.host,
            odd=portion.kind != level.style,
            findings=self._findings.get(place, ()),
            shared_findings=self._shared.get(place, ()),
            hidden=sorted(self._hidden.get(place, ())),
            culprits=list(culprits.values()),
            names=[below for below in portion.names if below not in self._level_names],
        )

    def _place_finding(self, finding: Finding) -> None:
        place = self._place_of(Instance(finding.path, finding.level, finding.distribution))
        if place:
            self._findings.setdefault(place, []).append(finding)
        else:
            self.elsewhere.setdefault(finding.distribution, []).append(finding)
        others = (
            self._holder(instance) if instance.distribution == finding.distribution else self._place_of(instance)
            for instance in finding.instances
        )
        failing = (
            self._under(broken.name, broken.distribution) for broken in finding.breaks if broken.kind == "module"
        )
        for other in dict.fromkeys((*others, *failing)):
            if other and other != place:
                self._shared.setdefault(other, []).append(finding)

    def _place_of(self, blamed: Instance) -> _PortionKey | None:
        """With the portion that holds the blamed file; else under the import name; else where the distribution ships.

        The file comes first, since the name may be another distribution's: one that the file imports.
        """
        folder = blamed.distribution
        return self._holder(blamed) or self._under(blamed.name, folder) or self._deepest.get(folder)

    def _holder(self, blamed: Instance) -> _PortionKey | None:
        places = (self._by_source.get((path, blamed.distribution)) for path in (blamed.path, *ancestors(blamed.path)))
        return next(filter(None, places), None)

    def _place_victims(self, finding: Finding) -> None:
        if finding.hidden_count > len(finding.hidden):
            self._unlisted.setdefault(finding.level, []).append(finding)
        for claim in finding.hidden:
            if place := self._under(claim.module, claim.distribution):
                self._hidden.setdefault(place, set()).add(claim.module)
                self._culprits.setdefault(place, {})[id(finding)] = finding

    def _under(self, name: str, distribution: str) -> _PortionKey | None:
        """The deepest level at or above an import name that a distribution fills."""
        places = (_PortionKey(level, distribution) for level in reversed(lineage(name)))
        return next(filter(self._filled.__contains__, places), None)
