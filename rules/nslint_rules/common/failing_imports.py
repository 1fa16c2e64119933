"""The imports that always run in shipped modules and fail after a clean install, and what loads each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from nslint.evidence import Evidence
from nslint.imports.loading import Start, is_command
from nslint.imports.shipped import ShippedModule
from nslint.imports.statements import Import, quick_imports, read_imports
from nslint.model.errors import FileError
from nslint.model.failures import Failure
from nslint.model.support import is_support
from nslint_rules.common.absences import Absence, Absences, Cause

_TOOL_FOLDERS = frozenset({"tools", "tooling", "devtools", "dev", "eng", "ci", "scripts"})


class FailingImport(NamedTuple):
    importer: ShippedModule
    line: int
    absence: Absence
    start: Start | None  # the package or entry point that fails with it; None if nothing loads the importer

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
    """Those that something loads come first. Several rules share them, so they are worked out once a run."""
    if evidence not in _OF_RUN:
        _OF_RUN[evidence] = sorted(_Search(evidence).failing_imports(), key=_prominence)
    return _OF_RUN[evidence]


def _prominence(failing: FailingImport) -> tuple[bool, bool, str, int]:
    start = failing.start
    return start is None, bool(start and start.entry_point), failing.importer.source, failing.line


def stops_release(evidence: Evidence, failing: FailingImport) -> bool:
    """Whether a package or an entry point fails, in a distribution that is not one of the repository's own tools."""
    return failing.start is not None and not is_repository_tool(evidence, failing.start.distribution)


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
        return f"{when}, `import {failing.importer.name}` fails. No package or entry point loads that module."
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
            loaded = self._scan.loading.own_modules(self._scan.distributions[folder]) if found else {}
            for failing in found:
                start = loaded.get(failing.importer) or self._start_in_dependent(failing)
                if start or not any(map(is_support, failing.importer.name.split("."))):
                    yield failing._replace(start=start)

    def _in_module(self, module: ShippedModule) -> Iterator[FailingImport]:
        try:
            source = self._evidence.tree.read_once(module.source)
            if not any(any(self._absences_in(module, each)) for each in quick_imports(source, module.source)):
                return
            statements = read_imports(source, module.source)
        except FileError:
            return
        for statement in statements:
            for absence in self._absences_in(module, statement):
                yield FailingImport(module, statement.line, absence, None)

    def _absences_in(self, module: ShippedModule, statement: Import) -> Iterator[Absence]:
        base = statement.absolute(module.package)
        if not base:
            return
        names = [name for name in statement.names if name != "*"]
        absence = self._absences.of_module(module.distribution, base, module)
        if absence is None and self._absences.is_present(module.distribution, base):
            yield from filter(None, (self._absences.of_name(module, base, name) for name in names))
            return
        # In `from acme import core`, it is `acme.core` that tells which sibling is meant.
        inner = (f"{base}.{name}" for name in names if self._may_be_module(base, name))
        closer = list(filter(None, (self._absences.of_module(module.distribution, name, module) for name in inner)))
        yield from closer or filter(None, [absence])

    def _may_be_module(self, package: str, name: str) -> bool:
        return name.endswith(("_pb2", "_pb2_grpc")) or bool(self._scan.shipped.holders(f"{package}.{name}"))

    def _start_in_dependent(self, failing: FailingImport) -> Start | None:
        """The package or entry point of another distribution that loads the importer, and so fails."""
        owner = failing.importer.distribution
        if owner not in self._followed and self._evidence.is_required(owner):
            self._followed.add(owner)
            for folder, distribution in self._scan.distributions.items():
                if folder != owner and self._evidence.requires(folder, owner):
                    for start in self._scan.loading.starts(distribution):
                        self._scan.loading.follow(start, self._loaded_by_dependents, into_siblings=True)
        start = self._loaded_by_dependents.get(failing.importer)
        if start is None:
            return None
        install = self._absences.clean_install(start.distribution)
        if owner not in install.members or install.fit(owner) != "meets":
            return None
        sibling = failing.absence.owner if failing.absence.cause is Cause.SIBLING else None
        return None if sibling and (sibling.path in install.members or not install.is_known) else start
