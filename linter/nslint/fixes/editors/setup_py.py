"""Edit a setup.py: switch `find_packages()` to namespace packages, or drop `namespace_packages`."""

from __future__ import annotations

import ast
import json
from collections.abc import Sequence

from nslint.fixes.editors.python_text import Node, PythonText
from nslint.fixes.edits import Action, Edit
from nslint.model.errors import FileError

_REGULAR_FINDER = "find_packages"
_NAMESPACE_FINDER = "find_namespace_packages"
_PARAMETERS = ("where", "exclude", "include")  # of both, in order
_SETTING = "namespace_packages"


def edit_setup_py(edit: Edit, source: bytes) -> bytes:
    is_switch = edit.action is Action.FIND_NAMESPACES
    if (_REGULAR_FINDER if is_switch else _SETTING).encode() not in source:
        return source
    file = PythonText(source, edit.path)
    if is_switch:
        _find_namespaces(file, edit)
    else:
        _drop_namespace_packages(file)
    return file.result()


def _drop_namespace_packages(file: PythonText) -> None:
    for node in ast.walk(file.module):
        if isinstance(node, ast.keyword) and node.arg == _SETTING:
            file.remove(file.start(node), file.end(node), b",")
        elif isinstance(node, ast.Dict):  # for `setup(**options)`
            for key, value in zip(node.keys, node.values, strict=True):
                if isinstance(key, ast.Constant) and key.value == _SETTING:
                    file.remove(file.start(key), file.end(value), b",")


def _find_namespaces(file: PythonText, edit: Edit) -> None:
    nodes = list(ast.walk(file.module))
    if any(isinstance(node, ast.FunctionDef) and node.name == _REGULAR_FINDER for node in nodes):
        raise FileError(file.path, f"the script has a {_REGULAR_FINDER}() of its own")
    imports = [node for node in nodes if isinstance(node, ast.alias) and node.name == _REGULAR_FINDER]
    names = {_REGULAR_FINDER, *(alias.asname for alias in imports if alias.asname)}
    calls = [node for node in nodes if isinstance(node, ast.Call) and _last_name(node.func) in names]
    if not calls:
        return
    starts = [file.start(alias) for alias in imports]
    uses = (node for node in nodes if isinstance(node, ast.expr) and _last_name(node) == _REGULAR_FINDER)
    starts += (file.end(use) - len(_REGULAR_FINDER) for use in uses)
    for start in starts:
        file.replace(start, start + len(_REGULAR_FINDER), _NAMESPACE_FINDER)
    for call in calls:
        _add_patterns(file, call, edit)


def _last_name(node: ast.expr) -> str | None:
    """`x` for both `x` and `anything.x`."""
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else None


def _add_patterns(file: PythonText, call: ast.Call, edit: Edit) -> None:
    given: dict[str | None, ast.expr] = dict(zip(_PARAMETERS, call.args, strict=False))
    given |= {keyword.arg: keyword.value for keyword in call.keywords}
    wanted = {"include": edit.include, "exclude": edit.exclude}
    added = [f"{name}=[{_quoted(patterns)}]" for name, patterns in wanted.items() if patterns and name not in given]
    if edit.exclude and (earlier := given.get("exclude")):
        if isinstance(earlier, (ast.List, ast.Tuple)):
            _append(file, earlier, earlier.elts, _quoted(edit.exclude))
        else:
            file.replace(
                file.start(earlier), file.end(earlier), f"[*{_operand(file, earlier)}, {_quoted(edit.exclude)}]"
            )
    if added:
        _append(file, call, [*call.args, *call.keywords], ", ".join(added))


def _operand(file: PythonText, node: ast.expr) -> str:
    text = file.text[file.start(node) : file.end(node)].decode().replace(file.line_end, "\n")
    return f"({text})" if isinstance(node, (ast.IfExp, ast.BoolOp)) else text


def _append(file: PythonText, brackets: ast.expr, items: Sequence[Node], text: str) -> None:
    """After the last item, so that a trailing comma and its comment stay at the end."""
    closing = file.end(brackets) - 1
    if items:
        file.insert(file.skip(rb"(\s*\))*", max(map(file.end, items)), closing), f", {text}")
    else:
        file.insert(closing, text)


def _quoted(patterns: Sequence[str]) -> str:
    return ", ".join(json.dumps(pattern, ensure_ascii=False) for pattern in patterns)
