"""Follow an import through the imports that its module always runs, to the first that fails."""

from __future__ import annotations

from typing import Literal, NamedTuple

from nslint.diagnosis.bindings import Bindings
from nslint.diagnosis.installs import Installs
from nslint.diagnosis.shell import Shell
from nslint.diagnosis.unseen import UnseenModules
from nslint.imports.interpreter import Module
from nslint.imports.statements import quick_imports, read_imports
from nslint.model.diagnoses import ImportLine
from nslint.model.errors import FileError
from nslint.model.names import lineage, parent_name, top_name

# `absent`: no such module. `no-name`: `from A import b` finds neither a name nor a module b.
# `raises`: the module needs pkg_resources. `relative`: the statement climbs out of its package.
# `unreadable`: the module's file cannot be read or parsed.
FailureKind = Literal["absent", "no-name", "raises", "relative", "unreadable"]


class Frame(NamedTuple):
    """A module that is being imported, and the statement that it has got to."""

    importer: str
    path: str
    position: int  # among the file's imports. Its line takes a parse, and is worked out only to be shown
    imported: str


class FailedImport(NamedTuple):
    kind: FailureKind
    module: str  # in full, though one of its parents may be what is absent
    chain: tuple[ImportLine, ...]
    unless: str | None = None  # a file whose code may yet provide the module


class _Stopped(Exception):
    def __init__(self, failure: FailedImport) -> None:
        self.failure = failure


class ImportRun:
    """One `import` statement."""

    def __init__(self, shell: Shell, installs: Installs) -> None:
        self._shell = shell
        self._python = shell.python
        self._frames: list[Frame] = []
        self.loaded: dict[str, Frame | None] = {}  # each module, and the statement that first imported it
        self._unseen = UnseenModules(shell, installs, self.loaded)
        self._bindings: dict[str, Bindings] = {}

    def failure_of(self, name: str) -> FailedImport | None:
        try:
            self._import(name)
        except _Stopped as stopped:
            return stopped.failure
        return None

    def line_of(self, frame: Frame) -> ImportLine:
        try:
            line = read_imports(self._shell.sources.read(frame.path) or b"", frame.path)[frame.position].line
        except (FileError, IndexError):  # the file is not valid for this Python, or raises before that statement
            line = self._shell.tree.line_of(frame.path, frame.imported.rpartition(".")[2])
        return ImportLine(frame.path, line, frame.imported)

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
                raise self._stop("raises", part)
            if module.result == "missing":
                self._import_unseen(part, name)
                return None
            self.loaded[part] = self._frames[-1] if self._frames else None
            self._run(module)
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
        if not self._unseen.is_provided(missing, importer):
            raise self._stop("absent", name, next(iter(self._unseen.possible_providers(missing, importer)), None))

    def _run(self, module: Module) -> None:
        if module.origin is None or not module.origin.endswith(".py"):
            return
        try:
            source = self._shell.sources.read(module.origin) or self._shell.tree.read(module.origin)
            statements = quick_imports(source, module.origin)
        except FileError:
            if self._shell.standard_library.holds(module.origin):
                return  # its syntax is newer than that of the Python that runs nslint
            raise self._stop("unreadable", module.name) from None
        package = module.name if module.result == "package" else parent_name(module.name)
        for position, statement in enumerate(statements):
            name = statement.absolute(package)
            written = "." * statement.level + statement.module
            self._frames.append(Frame(module.name, module.origin, position, name or written))
            if name is None:
                raise self._stop("relative", module.name)
            if imported := self._import(name):
                for taken in statement.names:
                    self._take(imported, taken)
            self._frames.pop()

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

    def _may_define(self, module: Module, name: str) -> bool:
        shell, current, path = self._shell, self._frames[-1], module.origin
        source = shell.sources.read(path) if path else None
        if path is None or source is None:
            return True
        # The files of one release fit each other, though one may be gone.
        is_installed = shell.is_installed(path)
        if is_installed and module.result == "module" and top_name(module.name) == top_name(current.importer):
            return True
        bindings = self._bindings.setdefault(path, Bindings(source))
        # In a circle of imports, a module has only what stands above its current statement. Released code is not held
        # to that: an import under `try` or `if`, which is not followed, may have set another order.
        frame = next((each for each in self._frames if each.importer == module.name), None)
        if frame and (frame is current or not is_installed):
            bindings = bindings.before(self.line_of(frame).line)
        return bindings.may_include(name) or self._unseen.makes_submodules(module)

    def _stop(self, kind: FailureKind, module: str, unless: str | None = None) -> _Stopped:
        return _Stopped(FailedImport(kind, module, tuple(map(self.line_of, self._frames)), unless))
