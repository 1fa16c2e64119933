"""The names that a module's actions bind, and the code that can bind names which its text does not show."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from nslint.pysource.actions import Action, Bind, Delete, If, Import, Try
from nslint.pysource.conditions import Conditions

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


class Bindings:
    """A name counts as bound if any branch that may run binds it. A position is an index among the actions."""

    def __init__(self, actions: Sequence[Action], conditions: Conditions, failed: Import | None = None) -> None:
        """`failed` is a guarded import that is known to fail, and so binds nothing."""
        self._conditions = conditions
        self._failed = failed
        self.deleted: dict[str, range] = {}  # the positions of the actions during which a name was still there
        self.positions: dict[str, int] = {}  # where each name is first bound
        self.star_imports: list[tuple[Import, int]] = []
        for position, action in enumerate(actions):
            if type(action) is Bind:  # by far the commonest
                for name in action.binds:
                    self.positions.setdefault(name, position)
            elif type(action) is Delete:
                for name in action.names:
                    self.deleted[name] = range(self.positions.pop(name, position) + 1, position + 1)
            else:
                self._add(action, position)

    def _add(self, action: Action, position: int) -> None:
        if isinstance(action, Import) and action.binds == ("*",):
            self.star_imports.append((action, position))
        elif isinstance(action, (Import, Bind)):
            if action != self._failed:
                for name in action.binds:
                    self.positions.setdefault(name, position)
        else:
            for inner in self._inner_actions(action):
                self._add(inner, position)

    def _inner_actions(self, action: Action) -> Sequence[Action]:
        if isinstance(action, Try):
            in_handlers = (inner for handler in action.handlers for inner in handler.body)
            return (*action.body, *in_handlers, *action.if_no_error)
        if not isinstance(action, If):
            return ()
        holds = self._conditions.holds(action.test)
        if holds is None:
            return (*action.body, *action.otherwise)
        return action.body if holds else action.otherwise


def bound_by_functions(module: ast.Module) -> dict[str, bool]:
    """The names that a module's functions can bind in it, each with whether the module itself calls such a function."""
    called = {ast.unparse(node.func) for node in running_nodes(module) if isinstance(node, ast.Call)}
    bound: dict[str, bool] = {}
    for scope in ast.walk(module):
        if isinstance(scope, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            nodes = (node for statement in scope.body for node in running_nodes(statement))
            for name in (name for node in nodes if isinstance(node, ast.Global) for name in node.names):
                if any(_binds(node, name) for node in ast.walk(scope)):
                    bound[name] = bound.get(name) or scope.name in called or isinstance(scope, ast.ClassDef)
    return bound


def _binds(node: ast.AST, name: str) -> bool:
    if isinstance(node, ast.Name):
        return node.id == name and isinstance(node.ctx, ast.Store)
    return (getattr(node, "asname", None) or getattr(node, "name", None) or "").partition(".")[0] == name


def decorator_names(module: ast.Module) -> set[str]:
    """The first name of each decorator of a top-level definition: `tools`, for `@tools.export()`."""
    decorators = (decorator for statement in module.body for decorator in getattr(statement, "decorator_list", ()))
    return {ast.unparse(decorator).partition("(")[0].partition(".")[0] for decorator in decorators}


def way_to_bind_any_name(module: ast.Module) -> str | None:
    """The expression by which a module may bind names that stand nowhere in its text, if it has one."""
    only_read = {id(inner) for node in ast.walk(module) for inner in _only_read_by(node)}
    for node in ast.walk(module):
        if id(node) not in only_read and _is_own_namespace(node):
            return ast.unparse(node)
    classes = {statement.name for statement in module.body if isinstance(statement, ast.ClassDef)}
    for node in running_nodes(module):
        match node:
            case ast.Call(ast.Name("locals" | "vars"), []) if id(node) not in only_read:
                return ast.unparse(node)
            case ast.Call(ast.Name("exec")):
                return "exec()"
            case ast.Call(ast.Name("setattr"), [ast.Name(target), *_]) if target not in classes:
                return "setattr()"
    if call := next(filter(hands_over_own_name, _calls_for_effect(module)), None):
        return f"{ast.unparse(call.func)}(__name__)"
    for statement in module.body:
        if isinstance(statement, ast.ClassDef) and "global_enum" in "".join(map(ast.unparse, statement.decorator_list)):
            return "enum.global_enum"
    return None


def hands_over_own_name(call: ast.Call) -> bool:
    """Whether a function is told which module calls it. Where its result is dropped, it may be there to change that."""
    arguments = (*call.args, *(keyword.value for keyword in call.keywords))
    return any(isinstance(argument, ast.Name) and argument.id in ("__name__", "__package__") for argument in arguments)


def strings_handed_to_calls(module: ast.Module) -> set[str]:
    """The strings in a module's top-level calls whose result is dropped, such as a table of names for a helper."""
    constants = (
        node for call in _calls_for_effect(module) for node in ast.walk(call) if isinstance(node, ast.Constant)
    )
    return {constant.value for constant in constants if isinstance(constant.value, str)}


def names_called_for_effect(module: ast.Module) -> set[str]:
    """The first name of each top-level call whose result is dropped: `helpers`, for `helpers.fill()`."""
    return {ast.unparse(call.func).partition(".")[0] for call in _calls_for_effect(module)}


def _calls_for_effect(module: ast.Module) -> Iterator[ast.Call]:
    """The calls whose result is dropped: `fill()`, or `_ = fill()` unless `_` is called, as gettext's is."""
    for node in running_nodes(module):
        match node:
            case ast.Expr(ast.Call() as call):
                yield call
            case ast.Assign([ast.Name("_")], ast.Call() as call) if not _calls_underscore(module):
                yield call


def _calls_underscore(module: ast.Module) -> bool:
    return any(isinstance(node, ast.Call) and getattr(node.func, "id", "") == "_" for node in ast.walk(module))


def running_nodes(root: ast.AST) -> Iterator[ast.AST]:
    """The nodes that run in a module's own scope: not those of its functions and classes."""
    pending = [root]
    while pending:
        node = pending.pop()
        is_mere_annotation = isinstance(node, ast.AnnAssign) and node.value is None
        if not isinstance(node, (*_FUNCTIONS, ast.ClassDef)) and not is_mere_annotation:
            yield node
            pending += ast.iter_child_nodes(node)


def _is_own_namespace(node: ast.AST) -> bool:
    """Whether an expression gives the module's own variables, or the module itself."""
    match node:
        case ast.Call(ast.Name("globals"), []):
            return True
        case ast.Call(function, [ast.Name("__name__")]):
            return ast.unparse(function).endswith(("import_module", "modules.get", "__import__"))
        case ast.Subscript():
            return _is_own_module(node)
    return False


def _is_own_module(subscript: ast.Subscript) -> bool:
    """`sys.modules[__name__]`, or with any other key that is worked out."""
    is_literal = isinstance(subscript.slice, ast.Constant)
    is_of_modules = ast.unparse(subscript.value).endswith("sys.modules")
    return (is_of_modules and not is_literal) or ast.unparse(subscript) == "modules[__name__]"


def _only_read_by(node: ast.AST) -> Sequence[ast.AST]:
    """The operands that a node merely looks into."""
    match node:
        case ast.Subscript(container, _, ast.Load()):
            return [container]
        case ast.Attribute(container, "get" | "items" | "keys" | "values" | "copy"):
            return [container]
        case ast.Compare(_, _, containers):
            return containers
        case ast.Call(ast.Name("getattr" | "hasattr" | "dir" | "list" | "sorted" | "eval"), arguments):
            return arguments
    return ()
