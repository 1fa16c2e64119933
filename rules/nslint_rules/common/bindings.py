"""What a package's `__init__.py` may supply that no file stands for."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Literal

from nslint.files.python import parse_python
from nslint.imports.statements import Import
from nslint.model.errors import FileError

_BINDS_ANY_NAME = re.compile(
    rb"import[ \t]*\*|__getattr__|\b(?:globals|locals|vars|setattr|exec)\(|sys\.modules|__dict__|__name__\s*,|lazy"
)
_INSTALLS_MODULES = re.compile(rb"\bmeta_path\b|sys\.modules(?:\[[^\n]*\]\s*=[^=]|\.setdefault|\.update)")


def may_bind(source: bytes | None, package: str, name: str) -> Literal["yes", "perhaps", "no"]:
    """Whether running the `__init__.py` of a package leaves an attribute of this name. None is a compiled one."""
    if source is None:
        return "perhaps"
    if name.startswith("__") and name in ("__name__", "__path__", "__doc__", "__file__", "__package__", "__spec__"):
        return "yes"
    if name.encode() in source:
        try:
            if name in _bound_names(parse_python(source, package), package):
                return "yes"
        except FileError:
            return "perhaps"
    return "perhaps" if _BINDS_ANY_NAME.search(source) else "no"


def _bound_names(module: ast.Module, package: str) -> Iterator[str]:
    """Those inside functions count too, since `global` may export them."""
    for node in ast.walk(module):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.Import):
            yield from (alias.asname or alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            # `from . import name` is the very import in question, and defines nothing by itself.
            is_from_itself = Import(node.module or "", level=node.level).absolute(package) == package
            bound = {alias.asname or alias.name: alias.name for alias in node.names}
            yield from (name for name, imported in bound.items() if not is_from_itself or name != imported)


def may_provide_module(source: bytes | None, module: str) -> bool:
    """Whether the code of a package may put a module below it into `sys.modules`, by itself or through a helper."""
    if source is None:
        return False
    if _INSTALLS_MODULES.search(source):
        return True
    # A table of moved modules, handed to a helper together with the package's name.
    last = re.escape(module.rpartition(".")[2].encode())
    return b"__name__" in source and bool(re.search(rb"""["']%b["']\s*:""" % last, source))
