"""A distribution as its author sees it: the project's folder, who needs it, and the code that it is meant to ship."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from nslint.backends import backend_name
from nslint.backends.project import Project
from nslint.discovery.projects import asks_to_be_built
from nslint.discovery.references import locally_required
from nslint.evidence import Evidence
from nslint.files.toml import read_toml
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.names import module_name, normalise, outermost_of, top_name, underscored
from nslint.model.paths import ancestors, basename, is_within, join, parent, relative
from nslint.model.support import SOURCE_FOLDERS, is_support

_CHORES = frozenset({"tools", "ci", "bin", "tasks", "dev", "devtools", "migrations", "alembic", "utils", "pdm_build"})


class OwnCode(NamedTuple):
    """The modules in a project's folder that look meant for its wheel."""

    root: str  # the folder that holds their top-level names
    modules: Mapping[str, str]  # import name -> source file
    outermost: list[str]  # the packages and modules that no other of them holds, namespaces aside
    is_plainly_meant: bool  # a name or a source folder says so; otherwise it is merely the only code there is
    fills_namespace: bool
    is_named: bool = False  # the project's name, an entry point or a sibling names it


class Projects:
    """Questions about the project folders of one check."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._tree = evidence.tree

    def project(self, distribution: Distribution) -> Project | None:
        """Return the project that a backend builds the distribution from. None for a built wheel and the like."""
        repository = self._evidence.repository
        if (
            distribution.backend in ("wheel", "pants", "inventory", "polylith")
            or distribution.path in repository.unpublished
        ):
            return None
        folder = parent(distribution.project_file)  # in an sdist, that is not the distribution's own path
        try:
            pyproject = repository.pyprojects.get(folder) or read_toml(self._tree, join(folder, "pyproject.toml"))
            project = Project(self._tree, folder, pyproject, repository.python)
            return project if backend_name(project) else None
        except FileError:
            return None

    def has_known_wheel(self, distribution: Distribution) -> bool:
        """Whether its files are all known, and from its own settings: not from nslint's configuration."""
        is_stated = distribution.path in self._evidence.settings.stated
        return "wheel" in distribution.installs and not distribution.doubts and not is_stated

    def is_required(self, distribution: Distribution) -> bool:
        """Whether a sibling, or an application of the repository, cannot be installed without it."""
        return self._evidence.is_required(distribution.path) or normalise(distribution.name) in self._local_requirements

    def is_built(self, distribution: Distribution, project: Project) -> bool:
        """Whether anybody builds the project. An application may keep a project file only for its dependencies."""
        return asks_to_be_built(self._tree, project.folder, project.pyproject) or self.is_required(distribution)

    @cached_property
    def _local_requirements(self) -> set[str]:
        """What any pyproject.toml requires and takes from the repository, also one that describes no distribution."""
        return {name for table in self._evidence.repository.pyprojects.values() for name in locally_required(table)}

    def is_namespace(self, distribution: Distribution, name: str, folder: str) -> bool:
        """Whether others share this top-level name, which the distribution has as this source folder, on purpose."""
        evidence = self._evidence
        if name in evidence.settings.namespaces:
            return True
        if is_support(name) or name in (*evidence.settings.application_names, *SOURCE_FOLDERS):
            return False
        is_named = is_in_name(name, distribution)
        level = evidence.level(name) if name in evidence.outer_names else None
        others = (portion for portion in (level.portions if level else ()) if portion.distribution != distribution.path)
        if is_named:
            return any(others) or name in evidence.namespaces
        # Two services can each have a folder `utils`. A namespace's folder holds packages, and no modules of its own.
        has_modules = any(file.endswith(".py") and file != "__init__.py" for file in self._tree.listdir(folder).files)
        return not has_modules and any(portion.kind in ("native", "pkgutil", "pkg_resources") for portion in others)

    def own_code(self, distribution: Distribution, project: Project) -> OwnCode | None:
        """Find the code that looks meant for the wheel: by its name, by its source folder, or as the only package."""
        stated = [root for root in distribution.source_roots if is_within(root, project.folder)]
        roots = dict.fromkeys([*stated, *map(project.path, SOURCE_FOLDERS), project.folder])
        tops = {root: self._top_level_names(project, root) for root in roots}
        targets = entry_point_packages(distribution)

        def is_named(root: str, name: str) -> bool:
            is_own = is_in_name(name, distribution) or name in targets
            return is_own or self.is_namespace(distribution, name, join(root, name))

        for root in roots:
            if code := self._code_in(distribution, root, [name for name in tops[root] if is_named(root, name)]):
                return code._replace(is_named=True)
        for root in roots:
            if root != project.folder and (code := self._code_in(distribution, root, tops[root])):
                return code
        packages = [name for name in tops[project.folder] if self._tree.is_file(project.path(name, "__init__.py"))]
        code = self._code_in(distribution, project.folder, [name for name in packages if name not in _CHORES])
        return code and code._replace(is_plainly_meant=False)

    def _code_in(self, distribution: Distribution, root: str, top_names: Iterable[str]) -> OwnCode | None:
        """The modules under these top-level names of a folder, without tests and without those of nested projects."""
        modules = {
            name: path
            for top in top_names
            for path in (join(root, f"{top}.py"), *self._tree.walk(join(root, top)))
            if path.endswith(".py") and self._tree.is_file(path) and (name := module_name(relative(path, root)))
            if not any(map(is_support, name.split("."))) and self._owner(path) == parent(distribution.project_file)
        }
        if not modules:
            return None
        namespaces = {
            top for top in set(map(top_name, modules)) if self.is_namespace(distribution, top, join(root, top))
        }
        shared = namespaces.union(self._evidence.shared_levels, self._evidence.namespaces)
        outermost = outermost_of(modules.keys() - shared or modules)
        return OwnCode(root, modules, outermost, is_plainly_meant=True, fills_namespace=bool(namespaces))

    def _top_level_names(self, project: Project, root: str) -> list[str]:
        files, folders = self._tree.listdir(root)
        names = folders.union(file.removesuffix(".py") for file in files if file.endswith(".py"))
        skipped = ("__init__", "__main__", *(SOURCE_FOLDERS if root == project.folder else ()))
        return sorted(name for name in names if name.isidentifier() and not is_support(name) and name not in skipped)

    def _owner(self, path: str) -> str | None:
        return next(filter(self._project_folders.__contains__, ancestors(path)), None)

    @cached_property
    def _project_folders(self) -> set[str]:
        repository = self._evidence.repository
        folders = {parent(member.project_file) for member in repository.distributions}
        return folders.union(folder for folder, table in repository.pyprojects.items() if "project" in table)

    def own_folder_package(self, distribution: Distribution, project: Project) -> str | None:
        """The import name that the project's folder is meant to have, if it looks like the package itself."""
        if not self._tree.is_file(project.path("__init__.py")):
            return None
        code = self.own_code(distribution, project)
        if (code and code.is_plainly_meant) or not self._top_level_names(project, project.folder):
            return None
        return name_of_folder(distribution, project)

    def is_used_as_package(self, project: Project, package: str) -> bool:
        """Whether the code in a project's folder imports from that folder: relatively, or by a name that ends so."""
        files = list(self.python_files(project.folder))
        beside = [path for path in files if parent(path) == project.folder]
        names = (package, f"{basename(parent(project.folder))}.{package}")
        return self.any_imports(beside, ".") or any(self.any_imports(files, name) for name in names)

    def move_advice(self, project: Project, package: str) -> str:
        """Say how to make a package of a project whose own folder is meant to be one."""
        place = self._evidence.shown(project.path(f"src/{package}"))
        return f"move __init__.py and the code beside it into {place}/, and ship that package"

    def python_files(self, folder: str) -> Iterator[str]:
        """Yield the Python files of a project, without those of the projects inside it."""
        return (path for path in self._tree.walk(folder) if path.endswith(".py") and self._owner(path) == folder)

    def any_imports(self, paths: Iterable[str], name: str) -> bool:
        """Whether one of these files imports this name, or something below it. `.` stands for any relative import."""
        reader = self._evidence.imports.wheels.reader
        return any(reader.code(path).imports_from(name) for path in paths if path.endswith(".py"))


def is_in_name(import_name: str, distribution: Distribution) -> bool:
    """Whether an import name is part of a distribution's: `acme`, `tax`, `acme_tax` and `acmetax` of `acme-tax`."""
    name, part = underscored(distribution.name), import_name.lower()
    return f"_{part}_" in f"_{name}_" or part == name.replace("_", "")


def name_of_folder(distribution: Distribution, project: Project) -> str:
    """The import name of a project's own folder, if that is a package."""
    name = basename(project.folder)
    return name if name.isidentifier() and name not in SOURCE_FOLDERS else underscored(distribution.name)


def entry_point_packages(distribution: Distribution) -> set[str]:
    return {top_name(point.module) for point in distribution.metadata.entry_points}
