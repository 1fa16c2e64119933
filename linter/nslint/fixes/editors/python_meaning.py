"""What a Python file has to mean after an edit, worked out with `ast`.

A plain check simulates this meaning. `--fix` writes the edit with libcst, and holds the result to this meaning.
"""

from __future__ import annotations

import ast
import tokenize
from collections.abc import Sequence
from typing import NamedTuple

from nslint.fixes.edits import EXTEND_PATH, Edit, EditAction
from nslint.model.errors import FileError
from nslint.pysource.parsing import parse_python

REGULAR_FINDER = "find_packages"
NAMESPACE_FINDER = "find_namespace_packages"
FINDER_PARAMETERS = ("where", "exclude", "include")  # of both finders, in order
NAMESPACE_SETTING = "namespace_packages"

_NAME_FIELDS: dict[type, str] = {ast.alias: "name", ast.Name: "id", ast.Attribute: "attr"}
_LIBRARY = "pkg_resources"
_GUARDED = f"try:\n    {EXTEND_PATH}\nexcept NameError:  # the build also runs this file outside its package\n    pass"


class ExtendPathEdit(NamedTuple):
    """How an `__init__.py` gets its `extend_path`. The numbers count the file's top-level statements from 0."""

    call: str
    position: int  # the call goes before this statement
    removed: frozenset[int]  # `declare_namespace`, and the imports that serve only it


def refusal(path: str) -> FileError:
    return FileError(path, "the file is written in a way that nslint cannot edit safely")


def encoding_of(source: bytes, path: str) -> str:
    """Return a file's encoding. Raise FileError if some bytes are not in it, since libcst cannot keep those."""
    try:
        encoding, _ = tokenize.detect_encoding(iter(source.splitlines(keepends=True)).__next__)
        source.decode(encoding)
    except (SyntaxError, UnicodeError):
        raise refusal(path) from None
    return encoding


def intended_module(edit: Edit, source: bytes) -> ast.Module | None:
    """The syntax tree after the edit; None for a setup.py that has nothing to change."""
    if edit.action is EditAction.EXTEND:
        module = parse_python(source, edit.path)
        call, position, removed = plan_extension(edit, module)
        module.body = [statement for number, statement in enumerate(module.body) if number not in removed]
        module.body[position:position] = ast.parse(call).body
        return module
    is_switch = edit.action is EditAction.FIND_NAMESPACES
    if (REGULAR_FINDER if is_switch else NAMESPACE_SETTING).encode() not in source:
        return None
    module = parse_python(source, edit.path)
    is_changed = _find_namespaces(module, edit) if is_switch else _drop_namespace_packages(module)
    return module if is_changed else None


def sketch_python(edit: Edit, source: bytes) -> bytes:
    """Source that does what the edited file will do. Its layout is not meant for people."""
    module = intended_module(edit, source)
    if module is None:
        return source
    encoding_of(source, edit.path)  # so that a check promises no edit that --fix would refuse
    if edit.action is EditAction.EXTEND and (sketch := _sketch_extension(edit, source)):
        return sketch
    try:
        return ast.unparse(module).encode()
    except (RecursionError, ValueError):
        raise refusal(edit.path) from None


def _sketch_extension(edit: Edit, source: bytes) -> bytes | None:
    """Add `extend_path` and keep the other lines as they are spelt, since a setup.py may search them.

    Return None if a line would stay only in part.
    """
    module = parse_python(source, edit.path)
    extension = plan_extension(edit, module)
    removed_lines: set[int] = set()
    kept_lines: set[int] = set()
    for number, statement in enumerate(module.body):
        lines = removed_lines if number in extension.removed else kept_lines
        lines.update(range(statement.lineno, (statement.end_lineno or statement.lineno) + 1))
    if removed_lines & kept_lines:
        return None
    kept = [line for number, line in enumerate(source.splitlines(), 1) if number not in removed_lines]
    return b"\n".join([*kept, extension.call.encode()])


def plan_extension(edit: Edit, module: ast.Module) -> ExtendPathEdit:
    """Plan where `extend_path` goes: right after the docstring and `__future__`, so that every import benefits."""
    statements = module.body
    position = 0 if ast.get_docstring(module, clean=False) is None else 1
    while position < len(statements) and _imports_from(statements[position], "__future__"):
        position += 1
    is_within_line = 0 < position < len(statements) and statements[position].col_offset > 0
    if edit.is_executed and is_within_line:
        raise refusal(edit.path)  # `try` cannot follow a semicolon
    call = _GUARDED if edit.is_executed else EXTEND_PATH
    return ExtendPathEdit(call, position, _pkg_resources_statements(statements, edit.path))


def _pkg_resources_statements(statements: Sequence[ast.stmt], path: str) -> frozenset[int]:
    """The numbers of the calls of `declare_namespace`, and of the imports that serve only them."""
    if not any(map(_declares_namespace, statements)):
        return frozenset()
    names = {_LIBRARY}.union(*map(_library_names, statements))
    numbers = set()
    for number, statement in enumerate(statements):
        if _declares_namespace(statement) or _library_names(statement):
            numbers.add(number)
        elif any(_mentions(node, names) for node in ast.walk(statement)):
            raise FileError(path, f"the file uses {_LIBRARY} for more than the namespace", statement.lineno)
    return frozenset(numbers)


def _imports_from(statement: ast.AST, module: str) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == module and not statement.level


def _declares_namespace(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(call, ast.Call) and last_name(call.func) == "declare_namespace"


def _library_names(statement: ast.stmt) -> set[str]:
    """What a statement binds, if it imports nothing but pkg_resources or its `declare_namespace`."""
    if not isinstance(statement, (ast.Import, ast.ImportFrom)):
        return set()
    wanted = "declare_namespace" if _imports_from(statement, _LIBRARY) else _LIBRARY
    if any(alias.name != wanted for alias in statement.names):
        return set()
    return {alias.asname or alias.name for alias in statement.names}


def _mentions(node: ast.AST, names: set[str]) -> bool:
    if isinstance(node, ast.alias):
        return node.name.partition(".")[0] == _LIBRARY
    return _imports_from(node, _LIBRARY) or (isinstance(node, ast.Name) and node.id in names)


def _drop_namespace_packages(module: ast.Module) -> bool:
    """Remove the setting from calls, and from dictionaries for `setup(**options)`. True if there was one."""
    is_changed = False
    for node in ast.walk(module):
        if isinstance(node, ast.Call):
            for keyword in [keyword for keyword in node.keywords if keyword.arg == NAMESPACE_SETTING]:
                node.keywords.remove(keyword)
                is_changed = True
        elif isinstance(node, ast.Dict):
            for index, key in reversed(list(enumerate(node.keys))):
                if isinstance(key, ast.Constant) and key.value == NAMESPACE_SETTING:
                    del node.keys[index], node.values[index]
                    is_changed = True
    return is_changed


def finder_names(module: ast.Module) -> set[str]:
    """The names by which a script can call `find_packages`."""
    imports = (node for node in ast.walk(module) if isinstance(node, ast.alias) and node.name == REGULAR_FINDER)
    return {REGULAR_FINDER, *(alias.asname for alias in imports if alias.asname)}


def _find_namespaces(module: ast.Module, edit: Edit) -> bool:
    """Switch every call of `find_packages` to the namespace form. True if there was one."""
    nodes, names = list(ast.walk(module)), finder_names(module)
    if any(isinstance(node, ast.FunctionDef) and node.name == REGULAR_FINDER for node in nodes):
        raise FileError(edit.path, f"the script has a {REGULAR_FINDER}() of its own")
    calls = [node for node in nodes if isinstance(node, ast.Call) and last_name(node.func) in names]
    for call in calls:
        _add_patterns(call, edit)
    for node in nodes:
        field = _NAME_FIELDS.get(type(node))
        if field and getattr(node, field) == REGULAR_FINDER:
            setattr(node, field, NAMESPACE_FINDER)
    return bool(calls)


def _add_patterns(call: ast.Call, edit: Edit) -> None:
    given = {*FINDER_PARAMETERS[: len(call.args)], *(keyword.arg for keyword in call.keywords)}
    if edit.exclude:
        if len(call.args) > 1:
            call.args[1] = _extended(call.args[1], edit.exclude)
        for keyword in call.keywords:
            if keyword.arg == "exclude":
                keyword.value = _extended(keyword.value, edit.exclude)
    for name, patterns in (("include", edit.include), ("exclude", edit.exclude)):
        if patterns and name not in given:
            call.keywords.append(ast.keyword(name, _extended(ast.List([], ast.Load()), patterns)))


def _extended(sequence: ast.expr, patterns: Sequence[str]) -> ast.expr:
    if not isinstance(sequence, (ast.List, ast.Tuple)):
        sequence = ast.List([ast.Starred(sequence, ast.Load())], ast.Load())
    sequence.elts.extend(ast.Constant(pattern) for pattern in patterns)
    return sequence


def last_name(node: ast.expr) -> str:
    """Return `x` for both `x` and `anything.x`, and an empty string for any other expression."""
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""
