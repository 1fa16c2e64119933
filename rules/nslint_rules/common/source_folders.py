"""What a project's source folders hold besides the files of its wheel."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from nslint.backends.gitignore import ignore_patterns, matching
from nslint.evidence import Evidence
from nslint.imports.scan import is_built
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.names import lineage
from nslint.model.paths import ancestors, basename, is_within, join, parent, prefix, relative

# Files from which a build makes the module of the same name.
_SOURCES_OF_MODULES = (".pyx", ".pyi", ".c", ".cc", ".cpp", ".rs", ".f90", ".py.in", ".py.j2", ".py.tmpl")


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

    def may_generate(self, distribution: Distribution, name: str) -> bool:
        """Whether a module that the tree lacks may be there in a release: made by the build, or by a step before it."""
        if distribution.doubts:
            return True
        if is_built(distribution):
            return False
        places = [place for step in lineage(name)[-2:] for place in self.places(distribution, step)]
        exact = list(self.places(distribution, name))
        if any(self._tree.is_file(place + suffix) for place in exact for suffix in _SOURCES_OF_MODULES):
            return True
        if any(self._is_data_folder(place) for place in exact):
            return True
        absent = (place for place in places if not self._tree.is_dir(place) and not self._tree.is_file(f"{place}.py"))
        return any(map(self._is_ignored, absent)) or self._has_proto(distribution, name)

    def _is_data_folder(self, place: str) -> bool:
        """It imports as a package, though a backend's reader may not know that the wheel holds it."""
        files = self._tree.walk(place)
        return bool(files) and not any(path.endswith(".py") for path in files)

    def _has_proto(self, distribution: Distribution, name: str) -> bool:
        stem, suffix, _ = name.rpartition(".")[2].partition("_pb2")
        return bool(suffix) and any(basename(path) == f"{stem}.proto" for path in self._tree.walk(distribution.path))

    def _is_ignored(self, place: str) -> bool:
        """Whether git would ignore the module, as it does generated files."""
        for folder in ancestors(place):
            if self._tree.is_file(file := prefix(folder) + ".gitignore"):
                paths = [relative(place, folder) + ending for ending in (".py", "/__init__.py")]
                try:
                    if matching(ignore_patterns(self._tree, file), paths, file):
                        return True
                except FileError:
                    return True
        return False
