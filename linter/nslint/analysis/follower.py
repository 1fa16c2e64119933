"""Follow an import through what its module does as it runs, to the first thing that fails."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from nslint.analysis.runtime_modules import UnseenModules
from nslint.importsystem.interpreter import Module
from nslint.installed.shell import Shell
from nslint.installed.shell_installs import Installs
from nslint.model.diagnoses import ImportLine
from nslint.model.errors import FileError
from nslint.model.names import lineage, parent_name, top_name
from nslint.pysource.actions import Action, Raise, Try, VersionLookup, read_actions
from nslint.pysource.bindings import Bindings
from nslint.pysource.conditions import Conditions
from nslint.pysource.statements import Import, quick_imports, read_imports

FailureKind = Literal[
    "absent",  # there is no such module
    "no-name",  # `from A import b` finds neither a name nor a module b
    "no-pkg-resources",  # the module declares a namespace with it
    "no-metadata",  # the module asks for the version of a distribution that is not installed
    "raises",  # the module has a `raise` that runs
    "relative",  # the statement climbs out of its package
    "unreadable",  # the module's file cannot be read or parsed
]
_ERRORS: dict[FailureKind, str] = {
    "absent": "ModuleNotFoundError",
    "no-name": "ImportError",
    "no-pkg-resources": "ModuleNotFoundError",
    "no-metadata": "PackageNotFoundError",
    "relative": "ImportError",
    "unreadable": "SyntaxError",
}


class Frame(NamedTuple):
    """A module that is being imported, and the statement that it has got to."""

    importer: str
    path: str
    statement: Import
    imported: str


class FailedImport(NamedTuple):
    kind: FailureKind
    module: str  # in full, though one of its parents may be what is absent
    frames: tuple[Frame, ...]  # from the user's module to the statement that imports this one
    unless: str | None = None  # a file whose code may yet provide the module
    action: Raise | VersionLookup | None = None  # what fails inside the module


class _Stopped(Exception):
    """The exception that the real import would raise."""

    def __init__(self, failure: FailedImport, error: str) -> None:
        self.failure = failure
        self.error = error  # the name of its class


class ImportRun:
    """One `import` statement."""

    def __init__(self, shell: Shell, installs: Installs) -> None:
        self._shell = shell
        self._python = shell.python
        self._installs = installs
        self._conditions = Conditions(shell.stack.release, shell.layout.is_windows)
        self._frames: list[Frame] = []
        self.loaded: dict[str, Frame | None] = {}  # each module, and the statement that first imported it
        self._failed: dict[str, _Stopped] = {}  # the modules that were found, and failed as they ran
        self._unseen = UnseenModules(shell, installs, self.loaded)
        self._bindings: dict[str, Bindings] = {}
        self.assumed: list[Frame] = []  # the `from` imports of a name that the module's text does not show

    def failure_of(self, name: str) -> FailedImport | None:
        try:
            self._import(name)
        except _Stopped as stopped:
            return stopped.failure
        return None

    def line_of(self, frame: Frame) -> ImportLine:
        """Most statements are only skimmed. Their line takes a parse, and is worked out where it is needed."""
        return ImportLine(frame.path, frame.statement.line or self._parsed_line(frame), frame.imported)

    def _parsed_line(self, frame: Frame) -> int:
        try:
            statements = read_imports(self._shell.sources.read(frame.path) or b"", frame.path)
        except FileError:  # the file is not valid for the Python that runs nslint
            statements = []
        lines = (each.line for each in statements if each._replace(line=0) == frame.statement)
        return next(lines, 0) or self._shell.tree.line_of(frame.path, frame.imported.rpartition(".")[2])

    def _import(self, name: str) -> Module | None:
        """None for a module that imports, but whose source is not in sight."""
        for part in lineage(name):
            module = self._python.import_module(part)
            if part in self.loaded:
                continue
            if module.result == "stdlib" or self._shell.standard_library.is_built_in(part):
                self._import_built_in(part, name)
                return None
            if module.result == "raises":
                raise self._stop("no-pkg-resources", part)
            if module.result == "missing":
                self._import_unseen(part, name)
                return None
            self._load(module)
        return module

    def _import_built_in(self, top: str, name: str) -> None:
        library = self._shell.standard_library
        if library.why_absent(top):
            raise self._stop("absent", name)
        if name in (top, "os.path") or top in ("pyexpat", "encodings"):
            return
        if library.is_built_in(top):
            raise self._stop("absent", name)
        if not self._frames:
            raise self._stop("absent", name, "the standard library, whose folder was not found,")

    def _import_unseen(self, missing: str, name: str) -> None:
        importer = self._python.import_module(self._frames[-1].importer) if self._frames else None
        if self._shell.standard_library.why_absent(missing) or not self._unseen.is_provided(missing, importer):
            raise self._stop("absent", name, next(iter(self._unseen.possible_providers(missing, importer)), None))

    def _load(self, module: Module) -> None:
        if earlier := self._failed.get(module.name):
            raise _Stopped(earlier.failure._replace(frames=(*self._frames, *earlier.failure.frames)), earlier.error)
        depth = len(self._frames)
        self.loaded[module.name] = self._frames[-1] if self._frames else None
        try:
            self._run(module, self._actions_of(module))
        except _Stopped as stopped:
            del self.loaded[module.name]
            inside = stopped.failure._replace(frames=stopped.failure.frames[depth:])
            self._failed[module.name] = _Stopped(inside, stopped.error)
            raise

    def _actions_of(self, module: Module) -> Iterable[Action]:
        shell, path = self._shell, module.origin
        if path is None or not path.endswith(".py"):
            return ()
        is_standard = shell.standard_library.holds(path)
        try:
            source = shell.sources.read(path) or shell.tree.read(path)
            if is_standard and self._frames:
                return quick_imports(source, path)  # its conditions fit its own Python, and reading them takes long
            return read_actions(source, path, self._conditions)
        except FileError:
            if is_standard:
                return ()  # its syntax is newer than that of the Python that runs nslint
            raise self._stop("unreadable", module.name) from None

    def _run(self, module: Module, actions: Iterable[Action], handling: _Stopped | None = None) -> None:
        """`handling` is the exception whose `except` clause these actions stand in."""
        for action in actions:
            if isinstance(action, Import):
                self._run_import(module, action)
            elif isinstance(action, Try):
                self._run_try(module, action)
            elif isinstance(action, VersionLookup):
                if not self._installs.has_metadata(action.distribution or module.name):
                    failure = FailedImport("no-metadata", module.name, tuple(self._frames), action=action)
                    raise _Stopped(failure, _ERRORS["no-metadata"])
            elif handling:  # whatever the clause raises, the cause is what it caught
                raise _Stopped(handling.failure, action.error or handling.error)
            else:
                failure = FailedImport("raises", module.name, tuple(self._frames), action=action)
                raise _Stopped(failure, action.error or "RuntimeError")

    def _run_import(self, module: Module, statement: Import) -> None:
        assert module.origin is not None
        name = statement.absolute(module.name if module.result == "package" else parent_name(module.name))
        written = "." * statement.level + statement.module
        self._frames.append(Frame(module.name, module.origin, statement, name or written))
        try:
            if name is None:
                raise self._stop("relative", module.name)
            imported = self._import(name)
            for taken in statement.names:
                if imported:
                    self._take(imported, taken)
                else:
                    self._assume(name, taken)
        finally:
            self._frames.pop()

    def _run_try(self, module: Module, statement: Try) -> None:
        assumed = len(self.assumed)
        try:
            self._run(module, statement.body)
        except _Stopped as stopped:
            if stopped.failure.kind == "unreadable" and self._shell.is_newer_than_own_python:
                return  # the environment's Python may well read the file
            for handler in statement.handlers:
                is_caught = handler.catches(stopped.error)
                if is_caught:
                    self._handle(module, handler.body, stopped)
                if is_caught is not False:
                    return
            raise
        if all(frame.importer != module.name for frame in self.assumed[assumed:]):  # or the `else` may not run
            self._run(module, statement.if_no_error)

    def _handle(self, module: Module, actions: Iterable[Action], caught: _Stopped) -> None:
        try:
            self._run(module, actions, caught)
        except _Stopped as stopped:
            # Where the first failure is in doubt, so is whether the clause runs at all.
            raise (_Stopped(caught.failure, stopped.error) if caught.failure.unless else stopped) from None

    def _take(self, module: Module, name: str) -> None:
        """`from MODULE import NAME`."""
        if name == "*":
            return
        below = f"{module.name}.{name}"
        is_module = module.has_submodules and self._python.import_module(below).result != "missing"
        if is_module or module.result == "namespace":
            self._frames[-1] = self._frames[-1]._replace(imported=below)
            self._import(below)
        elif not self._may_define(module, name):
            self._frames[-1] = self._frames[-1]._replace(imported=below)
            raise self._stop("no-name", below)
        elif not self._shell.is_installed(self._frames[-1].path) and not self._bindings_of(module).spells(name):
            self._assume(module.name, name)

    def _assume(self, module: str, name: str) -> None:
        self.assumed.append(self._frames[-1]._replace(imported=f"{module}.{name}"))

    def _bindings_of(self, module: Module) -> Bindings:
        path = module.origin or ""
        if path not in self._bindings:
            self._bindings[path] = Bindings((self._shell.sources.read(path) if path else None) or b"")
        return self._bindings[path]

    def _may_define(self, module: Module, name: str) -> bool:
        shell, current, path = self._shell, self._frames[-1], module.origin
        source = shell.sources.read(path) if path else None
        if path is None or source is None:
            return True
        # The files of one release fit each other, though one may be gone.
        is_installed = shell.is_installed(path)
        if is_installed and module.result == "module" and top_name(module.name) == top_name(current.importer):
            return True
        bindings = self._bindings_of(module)
        # In a circle of imports, a module has only what stands above its current statement. Released code is not held
        # to that: an import that is not followed, as in a function, may have set another order.
        frame = next((each for each in self._frames if each.importer == module.name), None)
        if frame and (frame is current or not is_installed):
            bindings = bindings.before(self.line_of(frame).line)
        return bindings.may_include(name) or self._unseen.makes_submodules(module)

    def _stop(self, kind: FailureKind, module: str, unless: str | None = None) -> _Stopped:
        return _Stopped(FailedImport(kind, module, tuple(self._frames), unless), _ERRORS[kind])
