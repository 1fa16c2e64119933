"""The install that an import is asked about. `check`, `check --venv` and `why` differ in this, and in their words."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

from nslint.analysis.problems import Absence, Cause, Problem, Unknown
from nslint.importsystem.interpreter import Interpreter, Module
from nslint.importsystem.sources import Sources
from nslint.model.names import parent_name, top_name
from nslint.model.viewpoint import AT_ROOT
from nslint.pysource.conditions import Conditions
from nslint.pysource.module_code import CodeReader, ModuleCode


class FoundModule:
    """A module that Python finds. There is one for each name in an installation, so it can serve as a key."""

    def __init__(self, module: Module, installation: Installation) -> None:
        self.name = module.name
        self.module = module
        self.installation = installation  # in which its own imports are looked up
        self.package = module.name if module.has_submodules else parent_name(module.name)
        self.distribution = module.entry.owners[0] if module.entry and module.entry.owners else ""

    @cached_property
    def code(self) -> ModuleCode | None:
        """None for a folder without `__init__.py`, and for a module that is built into Python."""
        return self.installation.reader.code(self.module.origin) if self.module.origin else None

    @property
    def shown_file(self) -> str:
        """The module's file, as a sentence names it."""
        return self.installation.viewpoint.path(self.module.origin or "")


class Route(NamedTuple):
    """The way to a module through the packages above it."""

    files: tuple[FoundModule, ...]  # the modules with a file on the way, outermost first
    target: FoundModule | None = None  # None if it is not found, or is the standard library's and out of sight
    stop: Module | None = None  # the part of the name that is not found
    doubt: Unknown | None = None  # why the target may not be installed


NO_ROUTE = Route(())  # to a module of the standard library, where that is out of sight


class Installation(ABC):
    """A Python with its packages."""

    viewpoint = AT_ROOT  # from where sentences name paths
    sees_standard_library = False
    is_followed = True  # whether the imports of its own modules are
    has_lazy_imports = False  # `__lazy_modules__` counts, as it does from Python 3.15 on

    def __init__(self, sources: Sources, reader: CodeReader, conditions: Conditions) -> None:
        self.sources = sources
        self.reader = reader
        self.conditions = conditions
        self._routes: dict[str, Route] = {}
        self._found: dict[tuple[str, str | None], FoundModule] = {}

    def route(self, name: str) -> Route:
        route = self._routes.get(name)
        if route is None:
            route = self._routes[name] = self._find_route(name)
        return route

    def _find_route(self, name: str) -> Route:
        above = self.route(parent_name(name)) if "." in name else NO_ROUTE
        if above.stop:
            return above
        module = self.find(name)
        if module.result in ("missing", "raises"):
            return Route(above.files, stop=module)
        if module.result == "stdlib" and not self.sees_standard_library:
            return NO_ROUTE
        home, origin = self.home_of(module), module.origin
        found = home._found.get((name, origin))
        if found is None:
            found = home._found[name, origin] = FoundModule(module, home)
        if origin is None:
            return Route(above.files, found)
        files = above.files
        if home.is_followed:
            # Two wheels may each ship a package's `__init__.py`. The module counts on that of its own install.
            own_packages = home.route(parent_name(name)).files if files and home is not self else ()
            files = (*files, *(package for package in own_packages if package not in files), found)
        return Route(files, found, None, self.doubt_about_presence(found))

    @abstractmethod
    def find(self, name: str) -> Module:
        """One step of an import, after its parents."""

    # What a subclass may know better

    def home_of(self, module: Module) -> Installation:
        """The installation in which a module's own imports are looked up."""
        return self

    def absence(
        self, name: str, missing: str, importer: FoundModule | None, names: tuple[str, ...] = ()
    ) -> Absence | Unknown | None:
        """Why `missing` is not found on the way to `name`. None if it is another's concern, as outside packages are."""
        return Absence(Cause.NOWHERE, name, missing)

    def doubt_about(self, found: FoundModule) -> Unknown | None:
        """Why the installed module may differ from the file at hand."""
        return None

    def doubt_about_presence(self, found: FoundModule) -> Unknown | None:
        """Why a file that was found may not be installed."""
        return None

    def optional_sibling_with(self, name: str, importer: FoundModule, names: tuple[str, ...]) -> Installation | None:
        """The installation of the sibling that an absent module would come from, if an extra were asked for."""
        return None

    def suffers(self, problem: Problem) -> bool:
        """Whether a failure that was found in another installation happens in this one too."""
        return True

    def has_metadata(self, distribution: str) -> bool | Unknown:
        """Whether `importlib.metadata` finds a distribution of this name."""
        return True

    def serves(self, hook: FoundModule, importer: FoundModule | None) -> bool:
        """Whether a module that changes `sys.path` may do so for the importer's sake."""
        return importer is not None and top_name(hook.name) == top_name(importer.name)


class SimulatedInstallation(Installation):
    """One with a search path, start-up files or finders, so that it takes the model of the interpreter."""

    def __init__(self, python: Interpreter, reader: CodeReader, conditions: Conditions) -> None:
        super().__init__(python.sources, reader, conditions)
        self.python = python

    def find(self, name: str) -> Module:
        top = self.python.import_module(top_name(name))
        return top._replace(name=name) if top.result == "stdlib" else self.python.import_module(name)
