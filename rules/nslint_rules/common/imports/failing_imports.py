"""The imports that always run in shipped modules and fail after a clean install, and what loads each."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from weakref import WeakKeyDictionary

from nslint.analysis.loading import Start, is_command
from nslint.analysis.shipped import ShippedModule
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.failures import Failure
from nslint.model.support import is_support
from nslint.pysource.statements import Import, read_imports
from nslint_rules.common.depth import Depths
from nslint_rules.common.imports.absences import Absences
from nslint_rules.common.imports.causes import Absence, Cause
from nslint_rules.common.imports.misnamed import is_made_by_protoc, name_of_path
from nslint_rules.common.projects import Projects

_TOOL_FOLDERS = frozenset({"tools", "tooling", "devtools", "dev", "eng", "ci", "scripts"})
_RETIRED = re.compile(r"(?:^|[-_./])(?:archived?|attic|deprecated)/", re.IGNORECASE)  # a folder above the project's own


class FailingImport(NamedTuple):
    importer: ShippedModule
    statement: Import  # with its line once it is `confirmed`
    absence: Absence
    start: Start | None = None  # the package or entry point that fails with it; None if nothing loads the importer

    @property
    def line(self) -> int:
        return self.statement.line

    @property
    def failure(self) -> Failure:
        start = self.start or Start(self.importer.distribution, self.importer.name)
        return Failure(
            kind="entry-point" if start.entry_point else "import",
            distribution=start.distribution,
            module=start.module,
            missing=self.absence.missing,
        )


_OF_RUN: WeakKeyDictionary[Evidence, list[FailingImport]] = WeakKeyDictionary()


def failing_imports(evidence: Evidence) -> Sequence[FailingImport]:
    """Those that something loads come first. Several rules share them, so they are worked out once a run.

    Their files were only skimmed. A rule reports what is `confirmed`.
    """
    if evidence not in _OF_RUN:
        _OF_RUN[evidence] = sorted(_Search(evidence).failing_imports(), key=_prominence)
    return _OF_RUN[evidence]


def _prominence(failing: FailingImport) -> tuple[bool, bool, str]:
    start = failing.start
    return start is None, bool(start and start.entry_point), failing.importer.source


def confirmed(evidence: Evidence, imports: Iterable[FailingImport]) -> Iterator[FailingImport]:
    """Those that Python's parser finds too, each with its line. A file is parsed only when its turn comes."""
    for module, in_module in groupby(imports, lambda failing: failing.importer):
        try:
            statements = read_imports(evidence.tree.read_once(module.source), module.source)
        except FileError:
            continue
        parsed = {each._replace(line=0): each for each in reversed(statements)}
        for failing in in_module:
            if statement := parsed.get(failing.statement._replace(line=0)):
                yield failing._replace(statement=statement)


def is_meant_for_import(module: str) -> bool:
    """Tests and samples are not, and no import statement can name a folder such as `lambda`."""
    return not any(is_support(part) or keyword.iskeyword(part) for part in module.split("."))


def stops_release(evidence: Evidence, failing: FailingImport) -> bool:
    """Whether a package or an entry point fails, in a distribution that is no sample, no tool and not retired."""
    if failing.start is None or failing.start.distribution in evidence.repository.samples:
        return False
    folder = failing.start.distribution
    is_retired = not evidence.is_installed_environment and _RETIRED.search(folder) and not evidence.is_required(folder)
    return not is_retired and not is_repository_tool(evidence, folder)


def is_repository_tool(evidence: Evidence, folder: str) -> bool:
    """Such a tool is installed editable, beside all that it needs, and is not published."""
    if folder.partition("/")[0] not in _TOOL_FOLDERS or evidence.distributions[folder].is_installed:
        return False
    if any(name in evidence.shared_levels for name in evidence.top_level_names.get(folder, ())):
        return False
    others = (each for each in evidence.distributions if each.partition("/")[0] not in _TOOL_FOLDERS)
    dependents = [evidence.requires(each, folder) for each in others]
    return bool(dependents) and not any(dependents)


def consequence(evidence: Evidence, failing: FailingImport) -> str:
    """A sentence that says what fails, and when."""
    start = failing.start
    distribution = evidence.distributions[start.distribution if start else failing.importer.distribution]
    is_as_installed = evidence.is_installed_environment and failing.absence.cause is not Cause.SIBLING
    when = "In this environment" if is_as_installed else f"After a clean install of {distribution.name}"
    if start is None:
        return f"{when}, `import {failing.importer.name}` fails. The top package and entry points do not load it."
    if start.entry_point is None:
        return f"{when}, `import {start.module}` fails."
    kind = "command" if is_command(start.entry_point) else f"{start.entry_point.group} entry point"
    return f"{when}, the {kind} {start.entry_point.name} fails to load."


class _Search:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._scan = evidence.import_scan
        self._absences = Absences(evidence)
        self._loaded_by_dependents: dict[ShippedModule, Start] = {}
        self._followed: set[str] = set()

    def failing_imports(self) -> Iterator[FailingImport]:
        for folder, suspects in self._scan.suspects.items():
            modules = filter(None, (self._scan.shipped.module(folder, name) for name in suspects.importers))
            found = [failing for module in modules for failing in self._in_module(module)]
            distribution = self._scan.distributions[folder]
            if any(each.absence.cause is not Cause.SIBLING for each in found) and self._is_misplaced(distribution):
                found = [each for each in found if each.absence.cause is Cause.SIBLING]
            loaded = self._scan.loading.own_modules(distribution) if found else {}
            for failing in found:
                start = loaded.get(failing.importer) or self._start_in_dependent(failing)
                if start or is_meant_for_import(failing.importer.name):
                    yield failing._replace(start=start)

    def _is_misplaced(self, distribution: Distribution) -> bool:
        """A wheel with its code at the wrong depth lacks every module under its own name. That is one fault."""
        projects = Projects(self._evidence)
        return projects.has_known_wheel(distribution) and bool(Depths(self._evidence, projects).misplaced(distribution))

    def _in_module(self, module: ShippedModule) -> Iterator[FailingImport]:
        for statement in self._scan.loading.imports(module):
            for absence in self._absences_in(module, statement):
                yield FailingImport(module, statement, absence)

    def _absences_in(self, module: ShippedModule, statement: Import) -> list[Absence]:
        base, absences = statement.absolute(module.package), self._absences
        if base is None:
            written = "." * statement.level + statement.module
            return [Absence(Cause.ABOVE_TOP, written, written)]
        if absences.is_standard(base):
            return []
        contents = absences.contents(module.distribution)
        names = [name for name in statement.names if name != "*"]
        if contents.holders(base):
            return [absence for name in names if (absence := absences.of_name(module, base, name))]
        # In `from acme import core`, it is `acme.core` that tells which sibling is meant.
        inner = [f"{base}.{name}" for name in names]
        modules = [
            name
            for name in inner
            if is_made_by_protoc(name) or self._scan.shipped.holders(name) or name_of_path(contents, name)
        ]
        if closer := [absence for name in modules if (absence := absences.of_import(module, name))]:
            return closer
        if not self._evidence.is_installed_environment and any(map(absences.generated.has_proto, inner)):
            return []
        absence = absences.of_import(module, base, names)
        return [absence] if absence else []

    def _start_in_dependent(self, failing: FailingImport) -> Start | None:
        """The package or entry point of another distribution that loads the importer, and so fails."""
        owner = failing.importer.distribution
        if owner not in self._followed and self._evidence.is_required(owner):
            self._followed.add(owner)
            for folder, distribution in self._scan.distributions.items():
                if folder != owner and self._evidence.requires(folder, owner):
                    for each in self._scan.loading.starts(distribution):
                        self._scan.loading.follow(each, self._loaded_by_dependents, into_siblings=True)
        start = self._loaded_by_dependents.get(failing.importer)
        if start is None:
            return None
        install = self._absences.contents(start.distribution).install
        if owner not in install.members or install.fit(owner) != "meets":
            return None
        sibling = failing.absence.owner if failing.absence.cause is Cause.SIBLING else None
        return None if sibling and (sibling.path in install.members or not install.is_known) else start
