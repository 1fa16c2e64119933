from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from nslint.evidence import Evidence
from nslint.files.uv_lock import UvLocks
from nslint.imports.clean_install import CleanInstall
from nslint.imports.scan import is_built, is_from_index
from nslint.model.distribution import Distribution
from nslint.model.findings import Finding, Instance
from nslint.model.installs import Step
from nslint.model.names import normalise, top_name
from nslint.model.paths import ancestors, basename
from nslint.model.wording import counted
from nslint.rule import Rule
from nslint_rules.common.absences import Cause
from nslint_rules.common.failing_imports import FailingImport, consequence, failing_imports, stops_release


def check(evidence: Evidence) -> Iterator[Finding]:
    by_importer: dict[str, dict[str, list[FailingImport]]] = {}
    for failing in failing_imports(evidence):
        if failing.absence.cause is Cause.SIBLING and failing.absence.owner:
            by_sibling = by_importer.setdefault(failing.importer.distribution, {})
            by_sibling.setdefault(failing.absence.owner.path, []).append(failing)
    locks = UvLocks(evidence.tree)
    for importer, by_sibling in by_importer.items():
        for sibling, imports in by_sibling.items():
            pair = _Pair(evidence, evidence.distributions[importer], evidence.distributions[sibling], locks)
            if undeclared := pair.undeclared(imports):
                others = [each for each in by_sibling if each != sibling and by_sibling[each][0].start]
                yield pair.finding(undeclared, others)


class _Pair:
    """A distribution, and a sibling that it imports and does not require."""

    def __init__(self, evidence: Evidence, importer: Distribution, sibling: Distribution, locks: UvLocks) -> None:
        self._evidence = evidence
        self._scan = evidence.import_scan
        self._importer = importer
        self._sibling = sibling
        self._locks = locks
        self._install = self._scan.requirements.clean_install([importer.path])

    def undeclared(self, imports: Sequence[FailingImport]) -> Sequence[FailingImport]:
        """The imports that nothing excuses."""
        if self._importer.metadata.is_private or not self._install.is_known or not self._are_siblings(imports[0]):
            return ()
        names = {normalise(each.name) for each in self._install.members.values()}
        if normalise(self._sibling.name) in names or self._lock_brings_sibling():
            return ()
        with_extras = self._scan.requirements.clean_install([self._importer.path], with_extras=True)
        if with_extras.is_known and self._sibling.path not in with_extras.members:
            return imports
        # An extra is there for optional modules and commands. It does not excuse the package itself.
        packages = self._scan.loading.packages(self._importer)
        main = [name for name in packages if normalise(name) == normalise(self._importer.name)] or packages
        return [each for each in imports if each.start and not each.start.entry_point and [each.start.module] == main]

    def _are_siblings(self, failing: FailingImport) -> bool:
        """An installed environment also holds unrelated distributions, whose faults are not the user's."""
        tree = self._evidence.tree
        if is_from_index(self._importer, tree):
            return False
        return not is_from_index(self._sibling, tree) or self._shares_top_name(failing)

    def _shares_top_name(self, failing: FailingImport) -> bool:
        return self._scan.shipped.holds(self._importer.path, top_name(failing.absence.name))

    def _lock_brings_sibling(self) -> bool:
        """Through an outside requirement. For the rest the project files are the truth: a lock may be stale."""
        name = normalise(self._sibling.name)
        if not self._install.outside or name not in (self._locks.brought_by(self._importer.path) or ()):
            return False
        folders = (self._importer.path, *ancestors(self._importer.path))
        locks = filter(None, map(self._locks.in_folder, folders))
        return any(not self._install.outside_names.isdisjoint(lock.leading_to([name])) for lock in locks)

    def finding(self, imports: Sequence[FailingImport], others: Sequence[str]) -> Finding:
        """`others` are the further siblings that the importer's packages load and that it does not require."""
        first, importer, sibling = imports[0], self._importer, self._sibling
        is_cycle = self._scan.requirements.brings(sibling.path, importer.path)
        doubt = self._doubt(first, others)
        notes = [consequence(self._evidence, first)]
        if is_cycle:
            notes.append(f"{sibling.name} requires {importer.name}, so requiring it in turn would make a cycle.")
        if doubt:
            notes.append(f"{doubt} `nslint verify` tries it.")
        if len(imports) > 1:
            notes.append(f"{counted(len(imports) - 1, 'more import')} of {sibling.name} would fail likewise.")
        failure = first.failure
        if importer.is_installed:
            failure = replace(failure, install=(Step("wheel", failure.distribution),))
        return Finding(
            rule=RULE.name,
            severity="error" if stops_release(self._evidence, first) and not is_cycle and not doubt else "warning",
            path=first.importer.source,
            line=first.line,
            message=f"{importer.name} imports {first.absence.name}, but does not require {sibling.name}",
            level=first.absence.name,
            distribution=importer.path,
            notes=tuple(notes),
            remedy="import it inside the function that needs it, or move the shared code"
            if is_cycle
            else self._remedy(),
            instances=(Instance(importer.project_file, sibling.name, importer.path),),
            failure=failure,
        )

    def _doubt(self, failing: FailingImport, others: Sequence[str]) -> str:
        """What may bring the module all the same, where no lock tells."""
        if self._locks.brought_by(self._importer.path) is not None or self._importer.is_installed:
            return ""
        if older := _other_release(self._install):
            return f"It requires another release of {older.name} than this one, which may bring {self._sibling.name}."
        top = normalise(top_name(failing.absence.name))
        if related := sorted(name for name in self._install.outside_names if f"-{top}-" in f"-{name}-"):
            return f"Its requirement {related[0]} is not in this repository, and may bring {self._sibling.name}."
        if not self._install.outside:
            return ""
        # What other siblings build on, outside packages often do as well.
        if above := next((each for each in others if self._scan.requirements.brings(each, self._sibling.path)), None):
            name = self._evidence.distributions[above].name
            return f"Requiring {name}, which it imports too, would bring it. So may an outside requirement."
        is_named_alike = top.partition("-")[0] in normalise(self._sibling.name).split("-")
        if not is_named_alike and not self._shares_top_name(failing):
            return f"A requirement from outside this repository may have a module {top_name(failing.absence.name)} too."
        return ""

    def _remedy(self) -> str:
        importer, name = self._importer, self._sibling.name
        if is_built(importer):
            return f'add "{name}" to the dependencies of {importer.name}, and build it again'
        pyproject = self._evidence.repository.pyprojects.get(importer.path)
        file = importer.project_file.removesuffix(basename(importer.project_file)) + "pyproject.toml"
        project = pyproject.table("project") if pyproject else None
        if project and project.string("name") and "dependencies" not in (project.strings("dynamic") or ()):
            return f'add "{name}" to project.dependencies in {file}{self._workspace_source()}'
        if importer.backend == "poetry":
            key = f'"{name}"' if "." in name else name
            return f'add `{key} = "*"` under [tool.poetry.dependencies] in {file}'
        setting = "dependencies" if importer.project_file == file else "install_requires"
        return f'add "{name}" to the {setting} of {importer.project_file}'

    def _workspace_source(self) -> str:
        """uv refuses a requirement on a member of the workspace that has no source."""
        pyprojects, name = self._evidence.repository.pyprojects, normalise(self._sibling.name)
        folders = (self._importer.path, *ancestors(self._importer.path))
        tables = [pyprojects[folder].table("tool").table("uv") for folder in folders if folder in pyprojects]
        pair = {self._importer.path, self._sibling.path}
        is_member = any(pair <= members for members in self._evidence.repository.workspaces)
        has_source = any(normalise(key) == name for table in tables for key in table.table("sources"))
        if is_member and any("workspace" in table for table in tables) and not has_source:
            return f", and `{name} = {{ workspace = true }}` under [tool.uv.sources]"
        return ""


def _other_release(install: CleanInstall) -> Distribution | None:
    return next((each for folder, each in install.members.items() if install.fit(folder) == "differs"), None)


RULE = Rule(
    "undeclared-sibling",
    "A distribution imports a sibling that its requirements do not bring",
    check,
    reads_imports=True,
)
