"""What a project's source folders hold besides the files of its wheel."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.names import lineage
from nslint.model.paths import ancestors, is_within, join, parent
from nslint.model.support import is_support


class SourceFolders:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._tree = evidence.tree

    def places(self, distribution: Distribution, name: str) -> Iterator[str]:
        """Where the source of a module would lie, as a path without a suffix."""
        parts = name.split(".")
        packages = self._evidence.import_scan.shipped.packages(distribution.path)
        for package in reversed(lineage(name)[:-1]):
            if source := next(iter(packages.get(package, {}).values()), None):
                yield join(parent(source), *parts[package.count(".") + 1 :])
                break
        yield from (join(root, *parts) for root in distribution.source_roots)
        if is_support(parts[0]) and distribution.path not in distribution.source_roots:
            yield join(distribution.path, *parts)  # a test run imports `tests.helpers` from there

    def unshipped_source(self, distribution: Distribution, name: str) -> str | None:
        """The file or folder that an editable install would import, for a name that the wheel lacks."""
        for place in self.places(distribution, name):
            if self._belongs_to_another(distribution, place):
                continue
            for file in (f"{place}/__init__.py", f"{place}.py"):
                if self._tree.is_file(file):
                    return file
            # A top-level folder such as `docker/` gives way to any installed package of its name.
            if "." in name and any(path.endswith(".py") for path in self._tree.walk(place)):
                return place
        return self._shared_source(distribution, name)

    def _shared_source(self, distribution: Distribution, name: str) -> str | None:
        """A file that other projects ship from outside their folders, as the projects of a Polylith workspace do."""
        shipped = self._evidence.import_scan.shipped
        modules = [module for holder in shipped.holders(name) if (module := shipped.module(holder, name))]
        if not modules or any(is_within(module.source, module.distribution) for module in modules):
            return None
        borrows_too = any(not is_within(source, distribution.path) for source in distribution.files.values())
        return modules[0].source if borrows_too else None

    def _belongs_to_another(self, distribution: Distribution, place: str) -> bool:
        project = next((folder for folder in (place, *ancestors(place)) if folder in self._projects), None)
        return project is not None and not is_within(distribution.path, project)

    @cached_property
    def _projects(self) -> set[str]:
        return {each.path for each in self._evidence.repository.distributions}
