"""What Python code asks of packages: which it imports, and which it needs to have an `__init__.py`."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

from nslint.files.python import parse_python
from nslint.files.tree import Tree
from nslint.model.errors import FileError
from nslint.model.names import module_name, parent_name, top_name
from nslint.model.paths import basename, relative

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
    *(b".__file__", b"import __file__", b".__doc__", b"import __doc__", b"__path__["),
    *(b"importlib.resources", b"importlib_resources", b"import resources", b"pkg_resources", b"pkgutil"),
    *(b").origin", b"spec.origin", b"getfile", b"getsource", b"getabsfile", b"PackageLoader"),
)


def packages_needing_a_file(tree: Tree, path: str, wheel_path: str) -> set[str]:
    """The packages that this module locates through their `__init__.py`: `acme.__file__` and the like."""
    if not (nodes := _nodes(tree, path, _SIGNS)):
        return set()
    names = _ImportedNames(nodes, _package_of(path, module_name(wheel_path) or ""))
    needed = {names.meaning(subject) for node in nodes if (subject := _located_by_file(node))}
    needed.update(parent_name(name) for name in names.imported if name.endswith((".__file__", ".__doc__")))
    return needed - {""}


def imported_names(tree: Tree, path: str, module: str, words: Iterable[str]) -> list[str]:
    """All that a module may import, also in a function or by a literal name. Empty if it has none of the words."""
    nodes = _nodes(tree, path, [word.encode(errors="replace") for word in words])
    names = _ImportedNames(nodes, _package_of(path, module))
    calls = (node for node in nodes if isinstance(node, ast.Call) and node.args)
    return [*names.imported, *(names.meaning(call) for call in calls if _last_name(call.func) == "import_module")]


def climbing_test(tree: Tree, folder: str) -> str | None:
    """A test whose relative import reaches this folder. pytest names a test's package by the `__init__.py` files."""
    for path in filter(is_test_file, tree.walk(folder)):
        depth = relative(path, folder).count("/")
        nodes = _nodes(tree, path, [b"from " + b"." * (depth + 1)])
        if any(isinstance(node, ast.ImportFrom) and node.level > depth for node in nodes):
            return path
    return None


def is_test_file(path: str) -> bool:
    name = basename(path)
    return name.endswith(".py") and (name.startswith("test_") or name.endswith("_test.py") or name == "conftest.py")


class _ImportedNames:
    """The absolute names that a module imports, and what its variables stand for."""

    def __init__(self, nodes: Iterable[ast.AST], package: str) -> None:
        self.imported: list[str] = []
        self._variables = {"__package__": package}
        for statement in nodes:
            for variable, meaning, imported in _bindings(statement, package):
                self._variables[variable] = meaning
                self.imported.append(imported)

    def meaning(self, node: ast.expr) -> str:
        """The import name in `acme.tax`, `"acme.tax"`, `import_module("acme.tax")` or `sys.modules["acme.tax"]`."""
        attributes: list[str] = []
        while True:
            if isinstance(node, ast.Attribute):
                attributes.insert(0, node.attr)
                node = node.value
            elif isinstance(node, ast.Call) and node.args:
                node = node.args[0]
            elif isinstance(node, ast.Subscript):
                node = node.slice
            else:
                break
        start = node.value if isinstance(node, ast.Constant) else self._variables.get(_last_name(node))
        return ".".join([start, *attributes]).removesuffix(".__spec__") if isinstance(start, str) else ""


def _bindings(statement: ast.AST, package: str) -> Iterator[tuple[str, str, str]]:
    """For each name of an import statement: its variable, what that stands for, and the whole name that is imported."""
    if isinstance(statement, ast.Import):
        for alias in statement.names:
            yield alias.asname or top_name(alias.name), alias.name if alias.asname else top_name(alias.name), alias.name
    elif isinstance(statement, ast.ImportFrom):
        parts = package.split(".")
        above = parts[: max(len(parts) - statement.level + 1, 0)] if statement.level else []
        for alias in statement.names:
            name = ".".join(filter(None, (*above, statement.module, alias.name)))
            yield alias.asname or alias.name, name, name


def _located_by_file(node: ast.AST) -> ast.expr | None:
    """The package that this expression locates through its file, if it is such an expression."""
    if isinstance(node, ast.Attribute) and node.attr in _FILE_ATTRIBUTES:
        return node.value
    if isinstance(node, ast.Subscript) and isinstance(node.value, ast.Attribute) and node.value.attr == "__path__":
        return node.value.value
    if isinstance(node, ast.Call) and _last_name(node.func) in _FILE_FUNCTIONS:
        return next(iter([*node.args, *(keyword.value for keyword in node.keywords)]), None)
    return None


def _last_name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _package_of(path: str, module: str) -> str:
    return module if basename(path) == "__init__.py" else parent_name(module)


def _nodes(tree: Tree, path: str, signs: Iterable[bytes]) -> list[ast.AST]:
    try:
        source = tree.read(path) if path.endswith(".py") else b""
        return list(ast.walk(parse_python(source, path))) if any(sign in source for sign in signs) else []
    except FileError:
        return []
