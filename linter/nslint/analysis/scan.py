"""Find, among all shipped modules, the few with an import that a clean install may not satisfy.

The scan errs on the side of suspicion: the rules parse and judge each module that it names.
"""

from __future__ import annotations

from bisect import insort
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from nslint.analysis.loading import Loading, Start
from nslint.analysis.shipped import INIT, ShippedModule, ShippedNames, module_in
from nslint.files.tree import Tree
from nslint.importsystem.stdlib import standard_library
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.paths import parent
from nslint.pysource.statements import Import, imports_in, quick_imports, skim
from nslint.repository import UNOWNED, Repository
from nslint.requirements.clean_install import Requirements

_MANY_FILES = 1000  # below this, starting a process costs what it saves
_NEVER_OPENED = (".py", ".pyi", ".pyc", "/py.typed")


class Suspects(NamedTuple):
    """The names of some modules of one distribution."""

    importers: list[str]
    data_readers: list[str]  # they may open a file that the wheel lacks
    unread: list[str]  # their imports could not be read


class ImportScan:
    """Nothing is read before it is asked for. `earlier` is the scan of much the same repository."""

    def __init__(self, repository: Repository, earlier: ImportScan | None = None) -> None:
        self._repository = repository
        self._earlier = earlier
        self._results: Callable[[], dict[str, Suspects]] | None = None

    def start(self) -> None:
        """Scan a large repository on another core, while the caller does other work."""
        is_large = sum(len(each.files) for each in self._repository.kept) > _MANY_FILES
        if is_large and self._earlier is None and self._repository.tree.is_on_disk:
            from nslint.files.second_core import start_on_second_core  # a small repository must start quickly

            largest_first = sorted(self.distributions, key=lambda folder: -len(self.distributions[folder].files))
            self._results = start_on_second_core(self._scan, largest_first)

    @cached_property
    def distributions(self) -> Mapping[str, Distribution]:
        """By folder, those that are installed or have a wheel."""
        unpublished = self._repository.unpublished
        with_wheels = (each for each in self._repository.kept if each.is_installed or "wheel" in each.installs)
        return {each.path: each for each in with_wheels if each.path not in unpublished}

    @cached_property
    def shipped(self) -> ShippedNames:
        return ShippedNames(self.distributions.values())

    @cached_property
    def requirements(self) -> Requirements:
        return Requirements(self._repository)

    @cached_property
    def loading(self) -> Loading:
        return Loading(self._repository.tree, self.shipped, self.requirements)

    @cached_property
    def suspects(self) -> Mapping[str, Suspects]:
        """By a distribution's folder."""
        scanned = self._results() if self._results else {each: self._scan(each) for each in self.distributions}
        suspects = {folder: scanned[folder] for folder in self.distributions}
        for module in self._loaded_by_dependencies():
            importers = suspects[module.distribution].importers
            if self._scanner.is_suspect(module, self.loading.imports(module)) and module.name not in importers:
                insort(importers, module.name)
        return suspects

    @cached_property
    def _scanner(self) -> _Scanner:
        is_environment = any(each.is_installed for each in self.distributions.values())
        return _Scanner(self._repository, self.shipped, self.requirements, is_environment)

    def _scan(self, folder: str) -> Suspects:
        distribution = self.distributions[folder]
        if self._earlier and self._earlier.distributions.get(folder) is distribution:
            suspects = self._earlier.suspects[folder]
        elif is_from_index(distribution, self._repository.tree):
            suspects = Suspects([], [], [])
        else:
            suspects = self._scanner.suspects(distribution)
        return Suspects(*(sorted(set(names)) for names in suspects))

    def _loaded_by_dependencies(self) -> Iterable[ShippedModule]:
        """In an installed environment, what the packages and entry points of those that came from an index load."""
        loaded: dict[ShippedModule, Start] = {}
        for distribution in self.distributions.values():
            if is_from_index(distribution, self._repository.tree) and distribution.name != UNOWNED:
                for start in self.loading.starts(distribution):
                    self.loading.follow(start, loaded, into_siblings=True)
        return loaded


def is_built(distribution: Distribution) -> bool:
    """Whether it was read from a wheel or an environment, and not predicted from its sources."""
    return distribution.is_installed or distribution.backend == "wheel"


def may_name_data(source: bytes) -> bool:
    """Whether a module may build a path from `__file__`, or ask `importlib.resources` or `pkgutil` for a file."""
    if b"__file__" in source or b"importlib" in source:
        return True
    return b"pkg" in source and (b"pkgutil" in source or b"pkg_resources" in source)  # one pass, for most files


def is_from_index(distribution: Distribution, tree: Tree) -> bool:
    """Whether an installed distribution is somebody else's. Of those, only the modules that get loaded are read.

    An installer leaves `direct_url.json` for what it took from a folder or a file.
    """
    if not distribution.is_installed or "editable" in distribution.installs:
        return False
    if not distribution.project_file.endswith("/RECORD") or "/python3/dist-packages/" in distribution.project_file:
        return True  # Debian's packages name no installer
    notes = tree.listdir(parent(distribution.project_file)).files
    return "INSTALLER" in notes and "direct_url.json" not in notes


class _Scanner:
    def __init__(
        self, repository: Repository, shipped: ShippedNames, requirements: Requirements, is_environment: bool
    ) -> None:
        self._tree = repository.tree
        self._standard = standard_library(repository.python)
        self._shipped = shipped
        self._requirements = requirements
        self._is_environment = is_environment
        self._holder = cache(self._find_holder)
        self._inits = cache(self._find_inits)

    def suspects(self, distribution: Distribution) -> Suspects:
        listings = [self._tree.listdir(root) for root in distribution.source_roots]
        beside = {name.removesuffix(".py") for files, folders in listings for name in files | folders}
        # `src.acme` and `tests.helpers` import from the checkout, and from no install.
        beside.update(
            self._tree.listdir(distribution.path).folders, *(root.split("/") for root in distribution.source_roots)
        )
        lacks_data = self._may_lack_data(distribution)
        found = Suspects([], [], [])
        for package, modules in self._shipped.packages(distribution.path).items():
            harmless: set[bytes] = set()  # the modules of a folder repeat one another's statements
            for stem, source in modules.items():
                module = module_in(distribution.path, package, stem, source)
                try:
                    content = self._tree.read_once(source) if source.endswith(".py") else b""
                    if lacks_data and may_name_data(content):
                        found.data_readers.append(module.name)
                    if self._has_suspect_import(module, content, beside, set() if stem == INIT else harmless):
                        found.importers.append(module.name)
                except FileError:
                    found.unread.append(module.name)
        return found

    def _may_lack_data(self, distribution: Distribution) -> bool:
        """Of a built wheel that cannot be told: its source folders are out of sight."""
        if is_built(distribution):
            return "wheel" in distribution.installs
        shipped = set(distribution.files.values())
        packages = self._shipped.packages(distribution.path)
        folders = {parent(source) for name in packages if name for source in islice(packages[name].values(), 1)}
        outermost = (folder for folder in folders if parent(folder) not in folders)
        files = (path for folder in outermost for path in self._tree.walk(folder))
        return any(path not in shipped and not path.endswith(_NEVER_OPENED) for path in files)

    def _has_suspect_import(
        self, module: ShippedModule, content: bytes, beside: Collection[str], harmless: set[bytes]
    ) -> bool:
        skimmed = skim(content)
        if not skimmed.is_exact:
            return self.is_suspect(module, quick_imports(content, module.source), beside)
        new = set(skimmed.statements) - harmless
        if self.is_suspect(module, [each for statement in new for each in imports_in(statement)], beside):
            return True
        harmless |= new
        return False

    def is_suspect(self, module: ShippedModule, imports: list[Import], beside: Collection[str] = ()) -> bool:
        """`beside` has the top-level names in the distribution's source folders, shipped or not."""
        neighbours = self._shipped.packages(module.distribution)[module.package]
        for statement in imports:
            base = statement.absolute(module.package) if statement.level else statement.module
            if base is None:
                return True  # its dots climb out of the top-level package
            if (top := base.partition(".")[0]) in self._standard:
                continue
            if self._shipped.holders(top):
                if not self._is_satisfied(module, base, statement.names):
                    return True
            elif self._is_environment or top in beside or top in neighbours or "_pb2" in f"{base}{statement.names}":
                return True
        return False

    def _is_satisfied(self, importer: ShippedModule, base: str, names: tuple[str, ...]) -> bool:
        holder = self._holder(importer.distribution, base)
        if holder is None:
            return False
        modules = self._shipped.packages(holder).get(base)
        if modules is None:  # a plain module, which may bind any name
            return True
        others = [name for name in names if name != "*" and not self._holder(importer.distribution, f"{base}.{name}")]
        if not others:
            return True
        source = modules.get(INIT) or self._init_in_sibling(importer.distribution, base)
        if source is None or importer.name == base:
            return False
        try:
            init = self._tree.read(source)
        except FileError:
            return True
        return all(name.encode() in init and not self._shipped.holders(f"{base}.{name}") for name in others)

    def _init_in_sibling(self, importer: str, package: str) -> str | None:
        """The `__init__.py` of a shared package, where the importer brings its host."""
        return next(
            (each.source for each in self._inits(package) if self._may_bring(importer, each.distribution)), None
        )

    def _find_inits(self, package: str) -> list[ShippedModule]:
        return [init for holder in self._shipped.holders(package) if (init := self._shipped.module(holder, package))]

    def _find_holder(self, importer: str, name: str) -> str | None:
        """A distribution that has this name in a clean install of the importer."""
        if self._shipped.holds(importer, name):
            return importer
        return next((each for each in self._shipped.holders(name) if self._may_bring(importer, each)), None)

    def _may_bring(self, importer: str, sibling: str) -> bool:
        """Where only a build knows the requirements, any sibling may be among them."""
        return not self._requirements.are_known(importer) or self._requirements.brings(importer, sibling)
