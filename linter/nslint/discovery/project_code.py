"""What the code in a project's folder shows about its role, whether or not the wheel holds that code."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from nslint.discovery.deployments import image_file
from nslint.importsystem.stdlib import in_any_standard_library
from nslint.model.distribution import Distribution
from nslint.model.names import normalise, required_name, top_name
from nslint.model.paths import ROOT, ancestors, basename, join
from nslint.model.settings import Settings
from nslint.model.support import SOURCE_FOLDERS, is_among_support, is_support
from nslint.pysource.actions import Import
from nslint.pysource.module_code import CodeReader
from nslint.repository import Repository
from nslint.requirements.import_names import names_that_may_provide


class ProjectCode:
    def __init__(self, repository: Repository, settings: Settings) -> None:
        self._repository = repository
        self._settings = settings
        self._tree = repository.tree

    def holds_projects(self, folder: str) -> bool:
        return folder in self._holders_of_projects

    def is_absent(self, distribution: Distribution) -> bool:
        """Whether a project is there for its requirements or for the projects inside it, and ships nothing else."""
        is_unread = any(not doubt.stops_build or doubt.is_malformed for doubt in distribution.doubts)
        if is_unread or not distribution.is_empty:
            return False
        folder, metadata = distribution.path, distribution.metadata
        if self.holds_projects(folder):
            name_parts = {*normalise(distribution.name).split("-"), normalise(distribution.name), *SOURCE_FOLDERS}
            return not any(normalise(name) in name_parts for name in self._top_level_names(folder))
        has_requirements = bool(metadata.requires or metadata.extras) or not metadata.requires_known
        return has_requirements and not any(self._top_level_names(folder))

    def shared_namespace(self, distribution: Distribution) -> str | None:
        """A top-level folder of its code that is declared to be shared, or that a sibling ships as well."""
        source_folders = (join(distribution.path, name) for name in SOURCE_FOLDERS)
        for root in dict.fromkeys((*distribution.source_roots, *source_folders, distribution.path)):
            for name in sorted(self._tree.listdir(root).folders):
                if self._is_namespace(distribution, join(root, name)):
                    return name
        return None

    def package_in_common(self, distribution: Distribution) -> str | None:
        """A regular top-level package of its wheel that a sibling ships too, apart from tests."""
        inits = (path.partition("/") for path in distribution.files)
        packages = (name for name, _, rest in inits if rest == "__init__.py" and not is_support(name))
        return min((name for name in packages if len(self._shippers_of_folder.get(name, ())) > 1), default=None)

    def shares_bare_folder(self, distribution: Distribution) -> bool:
        """Whether its wheel and a sibling's have a top-level folder in common, to which it adds no `__init__.py`."""
        names = {path.partition("/")[0] for path in distribution.files if path.endswith(".py")}
        own = (name for name in names if not is_support(name) and name not in self._settings.application_names)
        bare = (name for name in own if not name.endswith(".py") and f"{name}/__init__.py" not in distribution.files)
        return any(len(self._shippers_of_folder.get(name, ())) > 1 for name in bare)

    def unstated_imports(self, distribution: Distribution) -> list[str]:
        """If it lists no requirements, the outside packages that its modules always import, and no extra names."""
        metadata = distribution.metadata
        if distribution.is_installed or metadata.requires or not metadata.requires_known:
            return []
        reader = CodeReader(self._tree)
        sources = (source for path, source in distribution.files.items() if not is_among_support(path))
        actions = (action for source in sources for action in reader.code(source).actions)
        imported = {top_name(action.module) for action in actions if isinstance(action, Import) and not action.level}
        in_extras = {required_name(text) for texts in metadata.extras.values() for text in texts}
        own = {part for path in distribution.files for part in path.removesuffix(".py").split("/")}  # by a bare name
        outside = imported - in_any_standard_library() - self._names_in_repository - own
        return sorted(name for name in outside if in_extras.isdisjoint(names_that_may_provide(name)))

    def _is_namespace(self, distribution: Distribution, folder: str) -> bool:
        """Whether others share the name of this top-level source folder on purpose."""
        name = basename(folder)
        if name in self._settings.namespaces:
            return True
        if is_support(name) or name in self._settings.application_names or name in SOURCE_FOLDERS:
            return False
        if all(shipper == distribution.path for shipper in self._shippers_of_folder.get(name, ())):
            return False
        # Two services can each have a package `utils`. A namespace's folder has no code of its own.
        files = self._tree.listdir(folder).files
        has_modules = any(file.endswith(".py") and file != "__init__.py" for file in files)
        is_named_after_it = normalise(distribution.name).startswith(f"{normalise(name)}-")
        if has_modules and not (is_named_after_it and "__init__.py" not in files):
            return False
        if "__init__.py" in files and not is_named_after_it and image_file(self._tree, distribution.path):
            return False
        return any(path.endswith(".py") and path != f"{folder}/__init__.py" for path in self._tree.walk(folder))

    def _top_level_names(self, folder: str) -> Iterator[str]:
        """The folders and modules directly in a project's folder that have code of its own, apart from tests."""
        listing = self._tree.listdir(folder)
        modules = (file.removesuffix(".py") for file in listing.files if file.endswith(".py"))
        yield from (module for module in modules if not is_support(module))
        for name in listing.folders:
            paths = () if is_support(name) else self._tree.walk(join(folder, name))
            if any(path.endswith(".py") and self._project_of(path) == folder for path in paths):
                yield name

    def _project_of(self, path: str) -> str | None:
        return next((folder for folder in ancestors(path) if folder in self._project_folders), None)

    @cached_property
    def _names_in_repository(self) -> set[str]:
        """What a distribution ships at the top, or has in its folder. An import of that needs no outside package."""
        shipped = {path.partition("/")[0] for member in self._repository.kept for path in member.files}
        listings = (self._tree.listdir(member.path) for member in self._repository.kept)
        return {name.removesuffix(".py") for name in shipped.union(*(files | folders for files, folders in listings))}

    @cached_property
    def _project_folders(self) -> set[str]:
        described = (folder for folder, pyproject in self._repository.pyprojects.items() if "project" in pyproject)
        return {*(distribution.path for distribution in self._repository.distributions), *described}

    @cached_property
    def _holders_of_projects(self) -> set[str]:
        kept = (distribution.path for distribution in self._repository.kept if distribution.path != ROOT)
        return {above for folder in kept for above in ancestors(folder)}

    @cached_property
    def _shippers_of_folder(self) -> dict[str, list[str]]:
        """By the name of a top-level folder, the distributions whose wheels have Python files in it."""
        shippers: dict[str, list[str]] = {}
        for distribution in self._repository.kept:
            for name in {path.partition("/")[0] for path in distribution.files if path.endswith(".py")}:
                shippers.setdefault(name, []).append(distribution.path)
        return shippers
