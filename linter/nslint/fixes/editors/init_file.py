"""Add `extend_path` to an `__init__.py`, in place of `declare_namespace` if that is there."""

from __future__ import annotations

import ast

from nslint.fixes.editors.python_text import PythonText
from nslint.fixes.edits import EXTEND_PATH, Edit
from nslint.model.errors import FileError
from nslint.pysource.parsing import parse_python

_LIBRARY = "pkg_resources"
_GUARDED = f"try:\n    {EXTEND_PATH}\nexcept NameError:  # the build also runs this file outside its package\n    pass"


def extend_path(edit: Edit, source: bytes) -> bytes:
    file = PythonText(source, edit.path)
    call = _GUARDED if edit.is_executed else EXTEND_PATH
    header = _header(file.module)
    rest = file.module.body[len(header) :]
    replaced = _pkg_resources_statements(file.module, edit.path)
    for statement in replaced:
        if statement is rest[0]:
            file.replace(file.start(statement), file.end(statement), call)
        else:
            file.remove(file.start(statement), file.end(statement), b";")
    if not rest or rest[0] not in replaced:
        _insert(file, call, header, rest)
    result = file.result()
    intended = [*header, *ast.parse(call).body, *(statement for statement in rest if statement not in replaced)]
    try:
        if list(map(ast.dump, parse_python(result, edit.path).body)) == list(map(ast.dump, intended)):
            return result
    except RecursionError:
        pass
    raise file.refusal()


def _header(module: ast.Module) -> list[ast.stmt]:
    """The docstring and the `__future__` imports. The call follows them at once, so that every import benefits."""
    count = int(ast.get_docstring(module, clean=False) is not None)
    while count < len(module.body) and _imports_from(module.body[count], "__future__"):
        count += 1
    return module.body[:count]


def _insert(file: PythonText, call: str, header: list[ast.stmt], rest: list[ast.stmt]) -> None:
    if header and rest and rest[0].lineno == header[-1].end_lineno:
        file.insert(file.start(rest[0]), f"{call}; ")
    elif header:
        file.insert(file.end_of_line(file.end(header[-1])), f"\n\n{call}")
    elif rest:
        first = next(iter(getattr(rest[0], "decorator_list", ())), rest[0])
        file.insert(file.start_of_line(file.start(first)), f"{call}\n")
    else:
        is_at_line_start = not file.text or file.text.endswith((b"\n", b"\r"))
        file.insert(len(file.text), f"{call}\n" if is_at_line_start else f"\n{call}\n")


def _pkg_resources_statements(module: ast.Module, path: str) -> list[ast.stmt]:
    """The calls of `declare_namespace`, and the imports that serve only them."""
    if not any(map(_declares_namespace, module.body)):
        return []
    replaced = [each for each in module.body if _declares_namespace(each) or _library_names(each)]
    names = {_LIBRARY}.union(*map(_library_names, replaced))
    for statement in module.body:
        if statement not in replaced and any(_mentions(node, names) for node in ast.walk(statement)):
            raise FileError(path, f"the file uses {_LIBRARY} for more than the namespace", statement.lineno)
    return replaced


def _imports_from(statement: ast.AST, module: str) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == module and not statement.level


def _declares_namespace(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2] == "declare_namespace"


def _library_names(statement: ast.stmt) -> set[str]:
    """What a statement binds, if it imports nothing but the library or its `declare_namespace`."""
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
