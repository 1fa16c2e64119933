from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatch
from typing import NamedTuple

from nslint.analysis.scan import is_from_index
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.failures import Failure
from nslint.model.findings import Finding, Instance
from nslint.model.installs import Step
from nslint.model.names import normalise, required_name, top_name
from nslint.model.paths import ancestors, basename, join
from nslint.model.wording import counted, listed
from nslint.requirements.uv_lock import UvLocks
from nslint.rule import Rule
from nslint_rules.common.applications import sign_of_application
from nslint_rules.common.imports.causes import Cause
from nslint_rules.common.imports.contents import Contents
from nslint_rules.common.imports.declaring import how_to_require
from nslint_rules.common.imports.failing_imports import (
    FailingImport,
    confirmed,
    consequence,
    failing_imports,
    stops_release,
)
from nslint_rules.common.projects import Projects

_ASK_VERIFY = "`nslint verify` tries it."


class _Undeclared(NamedTuple):
    sibling: Distribution
    first: FailingImport  # the import to show
    imports: int
    is_cycle: bool  # the sibling requires the importer


def check(evidence: Evidence) -> Iterator[Finding]:
    by_importer: dict[str, dict[str, list[FailingImport]]] = {}
    for failing in failing_imports(evidence):
        if failing.absence.cause is Cause.SIBLING and failing.absence.owner:
            by_sibling = by_importer.setdefault(failing.importer.distribution, {})
            by_sibling.setdefault(failing.absence.owner.path, []).append(failing)
    locks = UvLocks(evidence.tree)
    for folder, by_sibling in by_importer.items():
        importer = evidence.distributions[folder]
        if not importer.metadata.is_private and not is_from_index(importer, evidence.tree):
            yield from _Importer(evidence, importer, locks).findings(by_sibling)


class _Importer:
    """A distribution that imports siblings which its requirements do not bring."""

    def __init__(self, evidence: Evidence, importer: Distribution, locks: UvLocks) -> None:
        self._evidence = evidence
        self._scan = evidence.import_scan
        self._brings = self._scan.requirements.brings
        self._importer = importer
        self._locks = locks
        self._contents = Contents(evidence, importer.path)

    def findings(self, by_sibling: Mapping[str, Sequence[FailingImport]]) -> Iterator[Finding]:
        undeclared = []
        for folder, imports in by_sibling.items():
            sibling = self._evidence.distributions[folder]
            unexcused = self._unexcused(sibling, imports)
            if first := next(confirmed(self._evidence, unexcused), None):
                undeclared.append(
                    _Undeclared(sibling, first, len(unexcused), self._brings(folder, self._importer.path))
                )
        covered = [each for each in undeclared if any(self._covers(other, each) for other in undeclared)]
        for each in undeclared:
            if each not in covered:
                yield self._finding(each, [other for other in covered if self._covers(each, other)], undeclared)

    # Which imports count

    def _unexcused(self, sibling: Distribution, imports: Sequence[FailingImport]) -> Sequence[FailingImport]:
        if is_from_index(sibling, self._evidence.tree) and not self._shares_top_name(imports[0]):
            return ()  # an installed environment also holds unrelated distributions
        names = {normalise(each.name) for each in self._contents.install.members.values()}
        if normalise(sibling.name) in names or self._lock_brings(sibling):
            return ()
        with_extras = self._contents.with_extras
        if with_extras.is_known and sibling.path not in with_extras.members and not self._under_marker(sibling):
            return imports
        # An extra or a marker is there for optional modules and commands. It does not excuse the package itself.
        main = self._scan.loading.main_package(self._importer)
        return [each for each in imports if each.start and not each.start.entry_point and each.start.module == main]

    def _shares_top_name(self, failing: FailingImport) -> bool:
        return self._scan.shipped.holds(self._importer.path, top_name(failing.absence.name))

    def _under_marker(self, sibling: Distribution) -> str | None:
        """A requirement on the sibling that does not hold for this platform and Python."""
        stated = (text for each in self._contents.install.members.values() for text in each.metadata.requires)
        return next((text for text in stated if required_name(text) == normalise(sibling.name)), None)

    def _lock_brings(self, sibling: Distribution) -> bool:
        """Through an outside requirement. For the rest the project files are the truth: a lock may be stale."""
        name, install = normalise(sibling.name), self._contents.install
        if not install.outside or name not in (self._locks.brought_by(self._importer.path) or ()):
            return False
        folders = (self._importer.path, *ancestors(self._importer.path))
        locks = filter(None, map(self._locks.in_folder, folders))
        return any(not install.outside_names.isdisjoint(lock.leading_to([name])) for lock in locks)

    def _covers(self, upper: _Undeclared, lower: _Undeclared) -> bool:
        """Whether one finding does for both: requiring the first cures the second, which may well be no fault.

        What other siblings build on, outside requirements often bring as well.
        """
        if upper is lower or upper.is_cycle or (lower.first.start and not upper.first.start) or self._is_all_in_sight:
            return False
        above, below = upper.sibling.path, lower.sibling.path
        return self._brings(above, below) and not self._brings(below, above)

    @property
    def _is_all_in_sight(self) -> bool:
        """Whether it is known what the requirements from outside the repository bring."""
        if self._importer.is_installed or not self._contents.install.outside:
            return True
        return self._locks.brought_by(self._importer.path) is not None

    # The finding

    def _finding(self, undeclared: _Undeclared, covered: list[_Undeclared], every: list[_Undeclared]) -> Finding:
        importer, (sibling, first, count, is_cycle) = self._importer, undeclared
        doubt = self._doubt(undeclared)
        notes = [consequence(self._evidence, first), self._condition(sibling)]
        if is_cycle:
            notes.append(f"{sibling.name} requires {importer.name}, so requiring it in turn would make a cycle.")
        if doubt:
            notes.append(doubt)
        if count > 1:
            notes.append(f"{counted(count - 1, 'more import')} of {sibling.name} would fail likewise.")
        if covered:
            names = listed([each.sibling.name for each in covered], None)
            notes.append(f"It also imports {names} without a requirement. Requiring {sibling.name} cures that too.")
        return Finding(
            rule=RULE.name,
            severity="error" if stops_release(self._evidence, first) and not is_cycle and not doubt else "warning",
            path=first.importer.source,
            line=first.line,
            message=f"{importer.name} imports {first.absence.name}, but does not require {sibling.name}",
            level=first.absence.missing,
            subject=sibling.name,
            distribution=importer.path,
            notes=tuple(filter(None, notes)),
            remedy="import it inside the function that needs it, or move the shared code"
            if is_cycle
            else how_to_require(self._evidence, importer, sibling),
            instances=tuple(
                Instance(importer.project_file, each.sibling.name, importer.path) for each in (undeclared, *covered)
            ),
            failure=self._failure(undeclared, every),
        )

    def _condition(self, sibling: Distribution) -> str:
        """A sentence on a requirement that brings the sibling, but not always."""
        if requirement := self._under_marker(sibling):
            return f"The requirement `{requirement}` does not hold for this platform and Python."
        if sibling.path in self._contents.with_extras.members:
            return f"Only an extra brings {sibling.name}."
        return ""

    def _doubt(self, undeclared: _Undeclared) -> str:
        """What may bring the module all the same, where no lock tells."""
        sibling, name, install = undeclared.sibling, undeclared.first.absence.name, self._contents.install
        if self._importer.is_installed or self._locks.brought_by(self._importer.path) is not None:
            return ""
        if file := self._requirements_file_with(sibling):
            return f"{file} names it, so this matters only where the wheel is installed by itself."
        if other := next((each for each in install.members.values() if install.fit(each.path) == "differs"), None):
            release = f"another release of {other.name} than this one"
            return f"It requires {release}, which may bring {sibling.name}. {_ASK_VERIFY}"
        if relative := self._contents.outside_relative(name):
            return f"Its requirement {relative} is not in this repository, and may bring {sibling.name}. {_ASK_VERIFY}"
        is_named_alike = normalise(top_name(name)).partition("-")[0] in normalise(sibling.name).split("-")
        if install.outside and not is_named_alike and not self._shares_top_name(undeclared.first):
            return f"A requirement from outside this repository may have a module {top_name(name)} too. {_ASK_VERIFY}"
        return ""

    def _requirements_file_with(self, sibling: Distribution) -> str | None:
        """For an application that is run from its folder: its own requirements file, if that installs the sibling."""
        tree, folder = self._evidence.tree, self._importer.path
        if not sign_of_application(self._evidence, Projects(self._evidence), self._importer):
            return None
        words = "|".join(re.escape(normalise(each)) for each in (sibling.name, basename(sibling.path)))
        files = (
            join(folder, name) for name in sorted(tree.listdir(folder).files) if fnmatch(name, "requirements*.txt")
        )
        texts = {file: normalise(tree.read(file).decode(errors="replace")) for file in files}
        return next((file for file in texts if re.search(rf"(?<![\w-])(?:{words})(?![\w-])", texts[file])), None)

    def _failure(self, undeclared: _Undeclared, every: list[_Undeclared]) -> Failure:
        """With the other siblings that the same import needs, so that it fails for this one."""
        failure, start = undeclared.first.failure, undeclared.first.start
        others = [
            Step("wheel", each.sibling.path)
            for each in every
            if (each.first.start or each.first.importer) == (start or undeclared.first.importer)
            and not self._brings(each.sibling.path, undeclared.sibling.path)
        ]
        if others or self._importer.is_installed:
            return replace(failure, install=(*others, Step("wheel", failure.distribution)))
        return failure


RULE = Rule(
    "undeclared-sibling",
    "A distribution imports a sibling that its requirements do not bring",
    check,
    reads_imports=True,
)
