"""What Python code asks of packages: which it imports, and which it needs to have an `__init__.py`.

Where a file that could matter cannot be parsed, the functions raise FileError.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nslint.files.tree import Tree
from nslint.fixes.editors.python_meaning import last_name
from nslint.model.errors import FileError
from nslint.model.names import lineage, module_name, parent_name, top_name
from nslint.model.paths import ancestors, basename, is_within, relative
from nslint.pysource.parsing import UNKNOWN_VALUE, parse_python

PYTHON_SUFFIXES = (".py", ".pyw", ".pyx")

# A package without `__init__.py` has None for these.
_FILE_ATTRIBUTES = ("__file__", "__doc__", "origin")
# Given such a package, these fail, or look in another distribution's folder.
_FILE_FUNCTIONS = frozenset(
    {"get_data", "getfile", "getsourcefile", "getabsfile", "getsource", "PackageLoader"}
    | {"files", "path", "contents", "read_text", "read_binary", "open_text", "open_binary"}
    | {"resource_filename", "resource_string", "resource_stream", "resource_listdir", "resource_exists"}
)
# A file with none of these is not worth parsing.
_SIGNS = (
    *(b".__file__", b"import __file__", b'"__file__"', b"'__file__'", b".__doc__", b"import __doc__"),
    *(b"__file__ as", b"__doc__ as", b"resources.files", b"resources.read_", b"resources.open_", b"resources.path"),
    *(b"__path__[", b".__init__ import", b".__init__\n", b".__init__\r"),
    *(b"importlib.resources", b"importlib_resources", b"import resources", b", resources", b"pkg_resources"),
    *(b"pkgutil", b"find_spec", b"spec__.origin", b"getfile", b"getsource", b"getabsfile", b"PackageLoader"),
)
# These functions of pkgutil skip a folder that has no `__init__.py`.
_LISTING_FUNCTIONS = ("iter_modules", "walk_packages")
# A line with the word `import`, and the further lines that a backslash or a bracket joins to it.
_MAY_IMPORT = re.compile(rb"^.*import(?:\\\s+|\([^)]*|.)*", re.MULTILINE)
_TYPE_ALIAS = re.compile(rb"\s*type\s+\w")
_MOST_MEANINGS = 20  # of one variable: each `x = x.y` would double them


class PackageListing(NamedTuple):
    """Code asks pkgutil for the packages below one."""

    package: str
    is_recursive: bool

    def finds(self, name: str) -> bool:
        return self.package in lineage(parent_name(name)) if self.is_recursive else self.package == parent_name(name)


def may_need_a_file(source: bytes) -> bool:
    """Whether a module is worth passing to `packages_needing_a_file`."""
    return any(sign in source for sign in _SIGNS)


def packages_needing_a_file(source: bytes, path: str, wheel_path: str) -> set[str]:
    """The packages that this module locates through their `__init__.py`: `acme.__file__` and the like."""
    nodes = _nodes(source, path, _SIGNS)
    names = _ModuleNames(nodes, path, module_name(wheel_path) or "")
    needed: set[str] = set()
    for node in nodes:
        if subject := _located_by_file(node, names):
            needed |= names.meanings(subject)
    for imported in names.imported:
        package, _, last = imported.rpartition(".")
        if last in ("__file__", "__doc__", "__init__") or package.endswith(".__init__"):
            needed.add(package.removesuffix(".__init__"))
    return needed - {""}


def package_listings(source: bytes, path: str, wheel_path: str) -> list[PackageListing]:
    """Return the packages whose contents a module asks pkgutil for."""
    nodes = _nodes(source, path, map(str.encode, _LISTING_FUNCTIONS))
    if not nodes:
        return []
    names = _ModuleNames(nodes, path, module_name(wheel_path) or "")
    listings = []
    for node in nodes:
        if isinstance(node, ast.Call) and names.function(node) in _LISTING_FUNCTIONS and _arguments(node):
            is_recursive = names.function(node) == "walk_packages"
            for name in names.meanings(_arguments(node)[0]):
                listings.append(PackageListing(name.removesuffix(".__path__"), is_recursive))
    return listings


def imported_names(tree: Tree, path: str, module: str, words: Iterable[str]) -> list[str]:
    """All that a module may import, also in a function or by a literal name. Empty if it has none of the words."""
    if not path.endswith(".py") or not tree.is_file(path):
        return []
    source, signs = tree.read(path), [word.encode(errors="replace") for word in words]
    try:
        nodes = _nodes(source, path, signs)
    except FileError:
        if any(sign in text for text in _MAY_IMPORT.findall(source) for sign in signs):
            raise
        return []
    names = _ModuleNames(nodes, path, module)
    calls = (node for node in nodes if isinstance(node, ast.Call) and names.function(node) == "import_module")
    return [*names.imported, *(name for call in calls for name in names.meanings(call))]


def relative_import_under_pytest(tree: Tree, folder: str) -> str | None:
    """A module whose relative import may reach this folder, where pytest names packages by the `__init__.py` files.

    It does so for a test inside the package, and for all that the test imports in turn.
    """
    paths = [path for path in tree.walk(folder) if path.endswith(".py")]
    tests = list(filter(is_test_file, paths))
    has_test_in_package = any(_is_in_package(tree, test, folder) for test in tests)
    for path in paths if has_test_in_package else tests:
        depth = relative(path, folder).count("/")
        try:
            nodes = _nodes(tree.read(path), path, [b"from " + b"." * (depth + 1)])
        except FileError:
            return path
        if any(isinstance(node, ast.ImportFrom) and node.level > depth for node in nodes):
            return path
    return None


def is_test_file(path: str) -> bool:
    name = basename(path)
    return name.endswith(".py") and (name.startswith("test_") or name.endswith("_test.py") or name == "conftest.py")


def _is_in_package(tree: Tree, path: str, folder: str) -> bool:
    return all(tree.is_file(f"{above}/__init__.py") for above in ancestors(path) if is_within(above, folder))


class _Binding(NamedTuple):
    """One name of an import statement."""

    variable: str
    meaning: str  # what the variable stands for
    imported: str  # the whole name that is imported


class _ModuleNames:
    """The absolute names that a module imports, and the names that its variables may stand for."""

    def __init__(self, nodes: Iterable[ast.AST], path: str, module: str) -> None:
        package = module if basename(path) == "__init__.py" else parent_name(module)
        self.imported: list[str] = []
        self._variables = {"__package__": {package}, "__name__": {module}, "__path__": {f"{package}.__path__"}}
        for node in nodes:
            for binding in _bindings(node, package):
                self._variables.setdefault(binding.variable, set()).add(binding.meaning)
                self.imported.append(binding.imported)
            if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
                self._assign(node.targets[0] if isinstance(node, ast.Assign) else node.target, node.value)

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Name) and len(self._variables.get(target.id, ())) < _MOST_MEANINGS:
            self._variables.setdefault(target.id, set()).update(self.meanings(value))

    def function(self, call: ast.Call) -> str:
        """The name of what is called, as its own module spells it."""
        imported = self._variables.get(call.func.id) if isinstance(call.func, ast.Name) else None
        return min(imported).rpartition(".")[2] if imported else last_name(call.func)

    def meanings(self, node: ast.expr) -> set[str]:
        """The import name in `acme.tax`, `"acme.tax"`, `import_module("acme.tax")` or `sys.modules["acme.tax"]`."""
        attributes: list[str] = []
        while not (split := _split_variable(node)):
            if isinstance(node, ast.Attribute):
                attributes.insert(0, node.attr)
                node = node.value
            elif isinstance(node, ast.Call) and node.args:
                node = node.args[0]
            elif isinstance(node, ast.Subscript):
                node = node.slice
            else:
                break
        if split:
            starts = {above for name in self._variables.get(split, ()) for above in lineage(name)}
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            starts = {node.value}
        else:
            starts = self._variables.get(last_name(node), set())
        return {".".join([start, *attributes]).removesuffix(".__spec__") for start in starts}


def _split_variable(node: ast.expr) -> str:
    """The variable in `__name__.split(".")[0]` and the like, which can give any package above its own."""
    call = node.value if isinstance(node, ast.Subscript) else None
    if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute):
        return last_name(call.func.value) if call.func.attr.endswith(("split", "partition")) else ""
    return ""


def _bindings(statement: ast.AST, package: str) -> Iterator[_Binding]:
    if isinstance(statement, ast.Import):
        for alias in statement.names:
            bound = alias.name if alias.asname else top_name(alias.name)
            yield _Binding(alias.asname or bound, bound, alias.name)
    elif isinstance(statement, ast.ImportFrom):
        parts = package.split(".")
        above = parts[: max(len(parts) - statement.level + 1, 0)] if statement.level else []
        for alias in statement.names:
            name = ".".join(filter(None, (*above, statement.module, alias.name)))
            yield _Binding(alias.asname or alias.name, name, name)


def _located_by_file(node: ast.AST, names: _ModuleNames) -> ast.expr | None:
    """The package that this expression locates through its file, if it is such an expression."""
    if isinstance(node, ast.Attribute) and node.attr in _FILE_ATTRIBUTES:
        return node.value
    if isinstance(node, ast.Subscript) and isinstance(node.value, ast.Attribute) and node.value.attr == "__path__":
        return node.value.value
    if not isinstance(node, ast.Call) or not (arguments := _arguments(node)):
        return None
    function = names.function(node)
    gets_file = function == "getattr" and any(
        getattr(argument, "value", None) in _FILE_ATTRIBUTES for argument in arguments
    )
    return arguments[0] if gets_file or function in _FILE_FUNCTIONS else None


def _arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def _nodes(source: bytes, path: str, signs: Iterable[bytes]) -> list[ast.AST]:
    """Return all syntax nodes of a module, or none if its text has none of the signs."""
    if not any(sign in source for sign in signs):
        return []
    nodes, lines = list(ast.walk(parse_python(source, path))), source.splitlines()
    for node in nodes:
        # A newer f-string or a lazy import could hide a use of a package. A type alias cannot.
        if isinstance(node, ast.Name) and node.id == UNKNOWN_VALUE and not _TYPE_ALIAS.match(lines[node.lineno - 1]):
            raise FileError(path, f"line {node.lineno} has syntax that is newer than the Python that runs nslint")
    return nodes
