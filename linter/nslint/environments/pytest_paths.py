"""What pytest's imports do to `sys.path` and `sys.modules`, in each of its three import modes."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from nslint.environments.pytest_collection import CollectedFile, collected_files
from nslint.environments.pytest_settings import PytestSettings, read_settings
from nslint.importsystem.interpreter import Interpreter
from nslint.importsystem.sources import Sources
from nslint.model.distribution import Distribution
from nslint.model.environments import CollectionClash, Environment, PytestRun
from nslint.model.names import top_name
from nslint.model.paths import ROOT, ancestors, basename, parent, prefix, relative
from nslint.repository import Repository

# Modules of the standard library that pytest has imported by the time it collects, and that people name folders after.
IMPORTED_BY_PYTEST = frozenset(
    {"argparse", "ast", "collections", "dataclasses", "datetime", "enum", "functools", "importlib", "inspect", "io"}
    | {"json", "logging", "os", "pathlib", "platform", "re", "shutil", "time", "traceback", "types", "typing"}
    | {"warnings"}
)


class _TestModule(NamedTuple):
    path: str
    root: str  # the folder from which `name` leads to it
    name: str
    is_certain: bool

    @property
    def top(self) -> str:
        return top_name(self.name)

    @property
    def top_file(self) -> str:
        """The file that gives its top-level name: the outermost `__init__.py`, or itself."""
        return f"{prefix(self.root)}{self.top}/__init__.py" if "." in self.name else self.path


def pytest_run(repository: Repository, environment: Environment, folder: str) -> PytestRun:
    """How things stand once a plain `pytest`, started in `folder` of this environment, has collected every test."""
    settings = read_settings(repository.tree, folder)
    session = _Session(repository, environment, settings)
    for file in collected_files(repository.tree, settings):
        session.import_file(file)
    return PytestRun(
        folder=folder,
        import_mode=settings.import_mode,
        given_path=environment.python_path,
        prepended=tuple(entry for entry in session.front if entry in session.inserted),
        appended=tuple(session.back),
        clashes=tuple(session.clashes.values()),
    )


class _Session:
    def __init__(self, repository: Repository, environment: Environment, settings: PytestSettings) -> None:
        self._repository = repository
        self._tree = repository.tree
        self._environment = environment
        self._settings = settings
        self.front = list(dict.fromkeys((*settings.python_path, *environment.python_path)))
        self.back: list[str] = []
        self.inserted = set(settings.python_path)
        self.clashes: dict[str, CollectionClash] = {}  # by the file that wants the name
        self._first: dict[str, _TestModule] = {}  # by name: the first file that was imported as it, or below it
        self._front_then: dict[str, list[str]] = {}  # by top-level name: `front` when that was imported
        self._interpreters: dict[tuple[str, ...], Interpreter] = {}

    def import_file(self, file: CollectedFile) -> None:
        module = self._named(file)
        if self._settings.import_mode == "importlib":
            self._import_by_location(module)
            return
        if self._settings.import_mode == "prepend":
            self.inserted.add(module.root)
            if self.front[:1] != [module.root]:
                self.front = [module.root, *(folder for folder in self.front if folder != module.root)]
        elif module.root not in self.back and module.root not in self._path_at_start:
            self.back.append(module.root)
        self._import_by_name(module)

    def _named(self, file: CollectedFile) -> _TestModule:
        """Name a test file as pytest does: from the first folder upwards that is no package."""
        root = next((folder for folder in ancestors(file.path) if not self._is_package(folder)), ROOT)
        if self._settings.considers_namespaces:
            candidates = (folder for folder in (root, *ancestors(root)) if self._could_be_searched(folder))
            root = next((folder for folder in candidates if self._leads_to(folder, file.path)), root)
        return _TestModule(file.path, root, _dotted(file.path, root), file.is_certain)

    def _import_by_name(self, module: _TestModule) -> None:
        if module.name == "conftest":  # pytest forgets the last module of this name
            self._first.pop(module.name, None)
        first = self._first.setdefault(module.top, module)
        front = self._front_then.setdefault(module.top, self.front)
        if module.top in IMPORTED_BY_PYTEST:
            self._add_clash(module, holder="", is_certain=module.is_certain)
        elif first is module:
            if self._settings.import_mode == "append" and (holder := self._found_earlier(module)) is not None:
                self._add_clash(module, holder, module.is_certain)
        elif first.root != module.root and not self._is_shared(first, module, front):
            self._add_clash(module, first.top_file, first.is_certain and module.is_certain)

    def _import_by_location(self, module: _TestModule) -> None:
        """Import a file in `importlib` mode. Only within packages can names clash, and the first serves for all."""
        if "." not in module.name:
            return
        first = self._first.setdefault(module.name, module)
        if first is not module:
            is_certain = first.is_certain and module.is_certain
            self.clashes[module.path] = CollectionClash(module.name, module.path, module.path, first.path, is_certain)
        elif not self._settings.considers_namespaces and (installed := self._installed_file(module)):
            clash = CollectionClash(module.top, module.top_file, "", installed, module.is_certain)
            self.clashes.setdefault(module.top_file, clash)

    def _add_clash(self, module: _TestModule, holder: str, is_certain: bool) -> None:
        path = module.top_file if self._tree.is_file(module.top_file) else module.path
        self.clashes.setdefault(path, CollectionClash(module.top, path, module.path, holder, is_certain))

    def _is_shared(self, first: _TestModule, module: _TestModule, front_then: list[str]) -> bool:
        """Whether the name is a namespace package, or one whose `__init__.py` adds this module's folder to it."""
        if "." not in first.name:
            return False
        if not self._tree.is_file(first.top_file):
            return self._origin(module.name, self.front) == module.path
        return self._sources.effect(first.top_file) != "plain" and self._origin(module.name, front_then) == module.path

    def _found_earlier(self, module: _TestModule) -> str | None:
        """The file that is found before one whose folder was appended; empty for one of the standard library."""
        found = self._interpreter(self.front).import_module(module.top)
        if found.result == "stdlib" or module.top == "test":  # CPython's own tests are no official part of it
            return ""
        if found.origin is not None:
            is_itself = found.origin == module.top_file or self._origin(module.name, self.front) == module.path
            return None if is_itself or found.extended else found.origin
        names = (f"{module.top}/__init__.py", f"{module.top}.py")
        earliest = next(
            filter(self._tree.is_file, (prefix(folder) + name for folder in self.back for name in names)), None
        )
        return None if earliest == module.top_file else earliest

    def _installed_file(self, module: _TestModule) -> str | None:
        """A shipped module that becomes unreachable, because a test package is imported under its top-level name."""
        shipped = self._shipped_by_top.get(module.top, ())
        if not shipped or module.top_file in shipped or self._sources.effect(module.top_file) != "plain":
            return None
        return next((path for path in shipped if not path.startswith(prefix(parent(module.top_file)))), None)

    def _is_package(self, folder: str) -> bool:
        return basename(folder).isidentifier() and self._tree.is_file(f"{folder}/__init__.py")

    def _could_be_searched(self, folder: str) -> bool:
        return folder in self.inserted or folder in self.back or folder in self._installed_roots

    def _leads_to(self, root: str, path: str) -> bool:
        return self._origin(_dotted(path, root), [*self.front, *self.back]) == path

    def _origin(self, name: str, front: list[str]) -> str | None:
        return self._interpreter(front).import_module(name).origin

    def _interpreter(self, front: list[str]) -> Interpreter:
        key = tuple(front)
        if key not in self._interpreters:
            environment = Environment(self._environment.name, self._environment.plan, key)
            by_path = {member.path: member for member in self._repository.distributions}
            self._interpreters[key] = Interpreter.of(self._sources, self._repository.python, environment, by_path)
        return self._interpreters[key]

    @cached_property
    def _sources(self) -> Sources:
        return Sources(self._tree, self._planned)

    @cached_property
    def _planned(self) -> list[Distribution]:
        folders = {step.distribution for step in self._environment.plan}
        return [member for member in self._repository.distributions if member.path in folders]

    @cached_property
    def _path_at_start(self) -> frozenset[str]:
        return frozenset(location.place for location in self._interpreter(self.front).startup.sys_path.items)

    @cached_property
    def _installed_roots(self) -> frozenset[str]:
        """The entries of `sys.path`, and the source roots that an editable install reaches by other means."""
        return self._path_at_start.union(*(member.source_roots for member in self._planned))

    @cached_property
    def _shipped_by_top(self) -> dict[str, list[str]]:
        sources: dict[str, list[str]] = {}
        for distribution in self._planned:
            for file, source in distribution.importable_files().items():
                sources.setdefault(file.partition("/")[0].partition(".")[0], []).append(source)
        return sources


def _dotted(path: str, root: str) -> str:
    return relative(path, root).removesuffix(".py").replace("/", ".")
