"""The fixes worth trying for a finding, best first. Only the simulation says whether one works."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from nslint.fixes.edits import EXTEND_PATH, Edit, Fix
from nslint.fixes.state import State
from nslint.fixes.switch import switch_to_namespaces
from nslint.model.faults import FaultKind
from nslint.model.findings import Finding
from nslint.model.installs import NamespaceLine
from nslint.model.names import lineage, top_name
from nslint.model.paths import basename, parent
from nslint.model.support import is_support
from nslint.rule import Repair


class Proposals:
    def __init__(self, state: State, shown: Sequence[Finding]) -> None:
        self._state = state
        self._tree = state.repository.tree
        self._evidence = state.evidence
        self._incomplete = {finding.distribution for finding in shown if state.repair(finding) is Repair.SHIP_PACKAGES}
        self._switches: dict[str, Fix] = {}
        self._kinds: dict[str, Counter[str]] = {}

    def __call__(self, finding: Finding) -> Iterator[Fix]:
        repair = self._state.repair(finding)
        if repair is Repair.SHIP_PACKAGES:
            yield from filter(None, [self._switch(finding.distribution)])
        elif repair is Repair.ADD_INIT:
            yield (Edit("write", finding.path),)
        elif repair and basename(finding.path) == "__init__.py" and self._is_about_sharing(finding):
            for edit in self._edits(finding.path, finding.level):
                yield from self._with_companions(edit, finding)

    def _is_about_sharing(self, finding: Finding) -> bool:
        """Two applications, or two folders of tests, have one name by accident: they are not to be merged."""
        fault = self._state.faults.get(finding.path)
        if fault is None:
            return self._state.repair(finding) is Repair.MATCH_STYLE and not self._is_pinned(finding)
        is_accident = fault.kind is FaultKind.ACCIDENTAL_NAME or is_support(top_name(fault.level))
        speaks_for_fault = bool(finding.hidden or finding.skipped) and finding.level == fault.level
        return speaks_for_fault and not is_accident and not self._is_pinned(finding)

    def _is_pinned(self, finding: Finding) -> bool:
        """With `namespace_packages`, setuptools refuses to build unless the file calls `declare_namespace`."""
        owner = self._evidence.distributions.get(finding.distribution)
        wheel = owner.installs.get("wheel") if owner else None
        lines = wheel.lines if wheel else ()
        return any(isinstance(line, NamespaceLine) and line.name == finding.level for line in lines)

    def _edits(self, path: str, level: str) -> list[Edit]:
        configured = self._state.settings.namespaces.get(level)
        template = configured.template if configured else None
        if not self._tree.is_file(path):
            is_missing_stub = configured is not None and configured.style == "pkgutil"
            return [Edit("write", path, template or EXTEND_PATH + "\n")] if is_missing_stub else []
        code, fault = self._evidence.code(path), self._state.faults.get(path)
        extend = []
        if code.effect in ("plain", "raises") and (
            fault is None or fault.shuts_portions_out or code.effect == "raises"
        ):
            is_blank = self._evidence.read(path) == b""
            extend = [Edit("write", path, template) if template and is_blank else Edit("extend", path)]
        # A stub that only sets up the namespace goes only where the configuration says that there are to be none.
        is_unwanted_stub = configured and configured.style == "native" and code.effect in ("extends", "raises")
        holds_no_code = code.substance == "empty" or (code.substance == "boilerplate" and is_unwanted_stub)
        delete = [Edit("delete", path)] if holds_no_code and len(self._tree.walk(parent(path))) > 1 else []
        if configured:
            return extend if configured.style == "pkgutil" else delete or extend
        kinds = self._guest_kinds(level)
        known = self._state.namespaces.get(level)
        if kinds["pkgutil"] > kinds["native"] or (known and known.style == "pkgutil" and not kinds["native"]):
            return extend + delete * bool(kinds["host"] or kinds["native"])
        return extend + delete if kinds["pkgutil"] == kinds["native"] > 0 else delete + extend

    def _guest_kinds(self, name: str) -> Counter[str]:
        """How many portions of each kind a level has. Its host counts as `host`, whatever its kind."""
        if name not in self._kinds:
            level = self._evidence.level(name)
            host, portions = (level.host, level.portions) if level else (None, ())
            self._kinds[name] = Counter("host" if each.distribution == host else each.kind for each in portions)
        return self._kinds[name]

    def _with_companions(self, edit: Edit, finding: Finding) -> Iterator[Fix]:
        yield (edit,)
        switch = self._switch(finding.distribution) if edit.action == "delete" else ()
        if switch:
            yield (edit, *switch)
        if others := self._at_other_levels(finding):
            yield (edit, *others, *switch)

    def _at_other_levels(self, finding: Finding) -> list[Edit]:
        """The distribution's further plain files on the way to the victims, which this one has kept out of sight."""
        names = {name for claim in finding.hidden for name in lineage(claim.module)[:-1]} - {finding.level}
        portions = {name: self._evidence.portion(name, finding.distribution) for name in sorted(names)}
        return [
            edit
            for name, portion in portions.items()
            if portion and portion.kind in ("regular", "pkg_resources") and portion.path not in self._reported
            for edit in self._edits(portion.path, name)[:1]
        ]

    @cached_property
    def _reported(self) -> set[str]:
        return {finding.path for finding in self._state.findings}

    def _switch(self, folder: str) -> Fix:
        if folder not in self._switches:
            owner = self._evidence.distributions.get(folder)
            completing = folder in self._incomplete
            self._switches[folder] = switch_to_namespaces(self._state, owner, completing=completing) if owner else ()
        return self._switches[folder]
