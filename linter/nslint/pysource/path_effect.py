"""What a module's source does to `__path__`, and whether anything is lost if it does not run."""

from __future__ import annotations

import ast
from typing import Literal, NamedTuple

from nslint.pysource.actions import Handler, caught_by
from nslint.pysource.bindings import running_nodes
from nslint.pysource.path_helpers import ImportedCall, calls_own_helper, changes_list, imported_calls, sets_path

# `raises`: it needs `pkg_resources`, which is gone. `unknown`: it changes `__path__` in a way of its own.
PathEffect = Literal["plain", "extends", "raises", "unknown"]
# `boilerplate`: imports and statements that only set up a namespace. `metadata`: only the likes of `__version__`.
Substance = Literal["empty", "boilerplate", "metadata", "code"]

_NAMESPACE_LIBRARIES = {"__future__", "pkgutil", "pkg_resources", "typing", "collections.abc"}
_METADATA_LIBRARIES = {"importlib", "importlib_metadata"}
_VERSION_MODULES = {"version", "_version", "__version__", "__about__"}
_MODULE_HOOKS = {"__getattr__", "__dir__"}  # they make an API, as a function would
_SUBSTANCES: tuple[Substance, ...] = ("empty", "boilerplate", "metadata", "code")


class _PkgResourcesMissing(Exception):
    pass


class _PathEffectReader:
    """Follows a module's top-level statements as they would run without `pkg_resources`."""

    def __init__(self, module: ast.Module, declares: bool) -> None:
        self.effect: PathEffect = "plain"
        self._declares = declares
        self._extend_path = {"extend_path"} | {
            alias.asname
            for node in running_nodes(module)
            if isinstance(node, ast.ImportFrom) and node.module == "pkgutil"
            for alias in node.names
            if alias.name == "extend_path" and alias.asname
        }
        try:
            self._run(module.body)
        except _PkgResourcesMissing:
            self.effect = "raises"

    def _run(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            if isinstance(statement, ast.Try):
                self._run_try(statement)
            elif isinstance(statement, ast.With) and any(
                _called(item.context_expr) == "suppress" for item in statement.items
            ):
                self._attempt(statement.body)
            elif self._extends(statement):
                self.effect = "extends"
            elif any(map(_changes_path, running_nodes(statement))):
                self.effect = "unknown"
            elif self._declares and any(map(_imports_pkg_resources, running_nodes(statement))):
                if not isinstance(statement, ast.If):
                    raise _PkgResourcesMissing
                self.effect = "unknown"

    def _attempt(self, statements: list[ast.stmt]) -> bool:
        try:
            self._run(statements)
        except _PkgResourcesMissing:
            return False
        return True

    def _run_try(self, statement: ast.Try) -> None:
        if self._attempt(statement.body):
            self._run(statement.orelse)
        elif handler := next(filter(_catches_import_error, statement.handlers), None):
            self._run(handler.body)
        else:
            raise _PkgResourcesMissing
        self._run(statement.finalbody)

    def _extends(self, statement: ast.stmt) -> bool:
        if not isinstance(statement, (ast.Assign, ast.AnnAssign, ast.AugAssign)):
            return False
        call = statement.value
        if isinstance(call, ast.Call) and _called(call) == "list" and len(call.args) == 1:
            call = call.args[0]
        if not isinstance(call, ast.Call) or _called(call) not in self._extend_path:
            return False
        arguments = [_identifier(argument) for argument in (*call.args, *(named.value for named in call.keywords))]
        return any(map(_changes_path, running_nodes(statement))) and set(arguments) in (
            {"__path__", "__name__"},
            {"__path__", "__package__"},
        )


def _identifier(node: ast.AST) -> str:
    """`x` for both `x` and `anything.x`."""
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _called(node: ast.AST) -> str:
    return _identifier(node.func) if isinstance(node, ast.Call) else ""


def _changes_path(node: ast.AST) -> bool:
    """At the top level, `other.__path__` is another package's, unless `other` is looked up by `__name__`."""
    if not changes_list(node) and not sets_path(node):
        return False
    owners = (inner.value for inner in ast.walk(node) if isinstance(inner, ast.Attribute) and inner.attr == "__path__")
    owner = None if isinstance(node, ast.AugAssign) else next(owners, None)
    return owner is None or "__name__" in ast.unparse(owner)


def _imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [node.module] if node.module else [alias.name for alias in node.names]
    if isinstance(node, ast.Call) and _called(node) in ("__import__", "import_module"):
        return [str(argument.value) for argument in node.args[:1] if isinstance(argument, ast.Constant)]
    return []


def _imports_pkg_resources(node: ast.AST) -> bool:
    return "pkg_resources" in _imported(node)


def _catches_import_error(handler: ast.ExceptHandler) -> bool:
    return bool(Handler(caught_by(handler)).catches("ModuleNotFoundError"))


def _is_metadata(name: str) -> bool:
    """`__author__` and the like."""
    return name.startswith("__") and name.endswith("__") and name not in _MODULE_HOOKS


def _imports_only_metadata(statement: ast.Import | ast.ImportFrom) -> bool:
    modules = [module.split(".") for module in _imported(statement)]
    if all(parts[0] in _METADATA_LIBRARIES for parts in modules):
        return True
    is_versions = all(_VERSION_MODULES.intersection(parts) for parts in modules)
    return all(
        _is_metadata(alias.asname or alias.name)
        or (is_versions and ("version" in alias.name.lower() or alias.name == "*"))
        for alias in statement.names
    )


def substance(statement: ast.stmt) -> Substance:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return "empty"
        case ast.Try(body, handlers, otherwise, final):
            in_handlers = [inner for handler in handlers for inner in handler.body]
            return _greatest_substance([*body, *in_handlers, *otherwise, *final], "boilerplate")
        case ast.If(_, body, otherwise):
            return _greatest_substance([*body, *otherwise], "boilerplate")
        case ast.With(_, body):
            return _greatest_substance(body, "boilerplate")
        case ast.Import() | ast.ImportFrom():
            if _NAMESPACE_LIBRARIES.issuperset(_imported(statement)):
                return "boilerplate"
            return "metadata" if _imports_only_metadata(statement) else "code"
        case ast.Expr(value) if _called(value) in ("declare_namespace", "extend_path"):
            return "boilerplate"
        case ast.Delete():
            return "boilerplate"
        case ast.Assign() | ast.AnnAssign() | ast.AugAssign():
            return _substance_of_assignment(statement)
    return "code"


def _substance_of_assignment(statement: ast.Assign | ast.AnnAssign | ast.AugAssign) -> Substance:
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    names = {_identifier(target.value if isinstance(target, ast.Subscript) else target) for target in targets}
    exports_nothing = names == {"__all__"} and not getattr(statement.value, "elts", True)
    if names == {"__path__"} or exports_nothing:
        return "boilerplate"
    return "metadata" if all(_is_metadata(name) or name == "VERSION" for name in names) else "code"


def _greatest_substance(statements: list[ast.stmt], least: Substance) -> Substance:
    return _SUBSTANCES[max(map(_SUBSTANCES.index, (least, *map(substance, statements))))]


class Code(NamedTuple):
    effect: PathEffect
    substance: Substance
    declares_namespace: bool = False
    imported_calls: tuple[ImportedCall, ...] = ()  # where the effect is plain, one of these may yet change `__path__`

    @property
    def matters(self) -> bool:
        """Whether something is lost when it does not run."""
        return self.substance in ("metadata", "code")


def classify(module: ast.Module) -> Code:
    declares = any(_called(node) == "declare_namespace" for node in running_nodes(module))
    effect = _PathEffectReader(module, declares).effect
    if effect == "plain" and calls_own_helper(module):
        effect = "unknown"
    calls = tuple(imported_calls(module)) if effect == "plain" else ()
    return Code(effect, _greatest_substance(module.body, "empty"), declares, calls)
