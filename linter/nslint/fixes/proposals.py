"""The fixes worth trying for a task, best first. Only the simulation says whether one works."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from nslint.fixes.checked_repository import CheckedRepository
from nslint.fixes.disk import Checkout
from nslint.fixes.edits import EXTEND_PATH, Edit, EditAction, Fix
from nslint.fixes.native_namespaces import declared_by_setuptools, go_native
from nslint.fixes.package_search import find_namespace_packages
from nslint.fixes.readers.dependence import Readers
from nslint.fixes.tasks import Task
from nslint.model.distribution import Distribution
from nslint.model.faults import FaultKind
from nslint.model.names import is_at_or_below, lineage, top_name
from nslint.model.paths import basename, parent
from nslint.model.support import is_support
from nslint.rule import Repair


class Proposals:
    def __init__(self, before: CheckedRepository, tasks: Sequence[Task], readers: Readers, checkout: Checkout) -> None:
        self._before = before
        self._evidence = before.evidence
        self._readers = readers
        self._checkout = checkout
        self._incomplete = {task.distribution for task in tasks if task.repair is Repair.SHIP_PACKAGES}
        self._namespace_searches: dict[str, Fix] = {}
        self._styles: dict[str, Counter[str]] = {}

    def for_task(self, task: Task) -> Iterator[Fix]:
        owner = self._evidence.distributions.get(task.distribution)
        if owner is None:
            return
        if task.repair is Repair.SHIP_PACKAGES:
            yield from filter(None, [self._namespace_search(owner)])
        elif task.repair is Repair.ADD_INIT:
            yield (Edit(EditAction.WRITE, task.path),)
        elif self._is_accidental(task):
            return
        elif task.level in declared_by_setuptools(owner):
            # setuptools then refuses to build unless the file calls `declare_namespace`, so the two go together.
            yield from self._with_namespace_search(go_native(self._evidence, owner), owner)
        elif basename(task.path) == "__init__.py" and self._is_about_sharing(task):
            for edit in self._edits_of_init(task.path, task.level, owner):
                yield from self._with_companions(edit, task, owner)

    def _is_accidental(self, task: Task) -> bool:
        """Whether two applications, or two folders of tests, have one name by accident, and are not to be merged."""
        if any(fault.kind is FaultKind.ACCIDENTAL_NAME for fault in self._evidence.faults_in(task.path)):
            return True
        return self._is_for_tests(task.level)

    def _is_for_tests(self, level: str) -> bool:
        looks_so = is_support(top_name(level)) or "tests" in level.split(".")
        return looks_so and level not in self._evidence.settings.namespaces

    def _is_about_sharing(self, task: Task) -> bool:
        faults = self._evidence.faults_in(task.path)
        if not faults:
            return task.repair is Repair.MATCH_STYLE
        return bool(task.finding.hidden or task.finding.skipped) and any(fault.level == task.level for fault in faults)

    def _edits_of_init(self, path: str, level: str, owner: Distribution) -> list[Edit]:
        """Return the edits that could make one `__init__.py` share its level, best first."""
        declared = self._evidence.settings.namespaces.get(level)
        style, template = (declared.style, declared.template) if declared else (None, None)
        if not self._evidence.tree.is_file(path):
            return [Edit(EditAction.WRITE, path, template or EXTEND_PATH + "\n")] if style == "pkgutil" else []
        extend = self._extension(path, owner, template)
        delete = self._deletion(path, is_declared_native=style == "native")
        if style:
            return extend if style == "pkgutil" else delete or extend
        return self._in_style_of_neighbours(level, extend, delete)

    def _in_style_of_neighbours(self, level: str, extend: list[Edit], delete: list[Edit]) -> list[Edit]:
        """Order the two kinds of edit, so that the style which most portions of a level have comes first."""
        styles = self._styles_at(level)
        pkgutil, native = styles["pkgutil"], styles["native"]
        if native:
            return extend + delete if pkgutil >= native else delete + extend
        known = self._evidence.namespaces.get(level)
        if pkgutil or (known and known.style == "pkgutil"):
            return extend + delete if styles["host"] else extend
        return delete + extend

    def _extension(self, path: str, owner: Distribution, template: str | None) -> list[Edit]:
        effect, faults = self._evidence.code(path).effect, self._evidence.faults_in(path)
        shuts_others_out = effect == "plain" and (not faults or any(fault.shuts_portions_out for fault in faults))
        if not shuts_others_out and effect != "raises":
            return []
        is_executed = self._readers.is_executed_by_build(path, owner)
        if template and not is_executed and self._evidence.read(path) == b"":
            return [Edit(EditAction.WRITE, path, template)]
        return [Edit(EditAction.EXTEND, path, is_executed=is_executed)]

    def _deletion(self, path: str, *, is_declared_native: bool) -> list[Edit]:
        """Propose deleting a file that is empty, or that only sets up a namespace which is configured as native."""
        files, folders = self._evidence.tree.listdir(parent(path))
        if len(files) + len(folders) == 1:
            return []  # git would drop the folder with it
        code = self._evidence.code(path)
        is_stub = code.substance == "boilerplate" and code.effect in ("extends", "raises")
        if code.substance == "empty" or (is_stub and is_declared_native):
            return [Edit(EditAction.DELETE, path)]
        return []

    def _styles_at(self, name: str) -> Counter[str]:
        """How many distributions fill a level in each style. Its host counts as `host`, whatever its style."""
        if name not in self._styles:
            level = self._evidence.level(name)
            host, portions = (level.host, level.portions) if level else (None, ())
            self._styles[name] = Counter(
                "host" if portion.distribution == host else portion.kind for portion in portions
            )
        return self._styles[name]

    def _with_companions(self, edit: Edit, task: Task, owner: Distribution) -> Iterator[Fix]:
        """Yield the edit alone, and together with edits of the `__init__.py` files that its own file masks."""
        others = self._edits_of_masked_files(task, owner)
        fixes = [(edit,), (edit, *others)] if others else [(edit,)]
        # Empty files would be the next findings, and taking them along at once saves a search.
        if all(other.action is EditAction.DELETE for other in others):
            fixes.reverse()
        for fix in fixes:
            deletes = any(step.action is EditAction.DELETE for step in fix)
            yield from self._with_namespace_search(fix, owner) if deletes else [fix]

    def _with_namespace_search(self, fix: Fix, owner: Distribution) -> Iterator[Fix]:
        if fix:
            yield fix
            if search := self._namespace_search(owner):
                yield (*fix, *search)

    def _edits_of_masked_files(self, task: Task, owner: Distribution) -> list[Edit]:
        return [
            edit
            for level, path in self._unreported_inits.get(owner.path, {}).items()
            if is_at_or_below(level, task.level) or is_at_or_below(task.level, level)
            for edit in self._edits_of_init(path, level, owner)[:1]
        ]

    @cached_property
    def _unreported_inits(self) -> dict[str, dict[str, str]]:
        """By distribution and shared level, the `__init__.py` files that shut others out and have no finding."""
        reported = {finding.path for finding in self._before.findings} | {fault.path for fault in self._evidence.faults}
        inits: dict[str, dict[str, str]] = {}
        # A host's package that is only an `__init__.py` counts too, where a hidden module lies below it.
        hidden = (claim.module for fault in self._evidence.faults for claim in fault.hidden)
        above_hidden = {name for module in hidden for name in lineage(module)[:-1]}
        for name in sorted(above_hidden.union(self._evidence.shared_levels)):
            level = self._evidence.level(name)
            if level is None or len(level.portions) < 2 or self._is_for_tests(name):
                continue
            for portion in level.portions:
                if portion.kind in ("regular", "pkg_resources") and portion.path not in reported:
                    inits.setdefault(portion.distribution, {})[name] = portion.path
        return inits

    def _namespace_search(self, owner: Distribution) -> Fix:
        if owner.path not in self._namespace_searches:
            completing = owner.path in self._incomplete
            fix = find_namespace_packages(self._evidence, self._checkout, owner, completing=completing)
            self._namespace_searches[owner.path] = fix
        return self._namespace_searches[owner.path]
