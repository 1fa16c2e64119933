"""What a module's code may supply that no file stands for."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cached_property

from nslint.model.errors import FileError
from nslint.pysource.parsing import parse_python
from nslint.pysource.statements import Import

_BINDS_ANY_NAME = re.compile(
    rb"import[ \t]*\*|__getattr__|\b(?:globals|locals|vars|setattr|exec)\(|sys\.modules|__dict__|__name__\s*,|lazy\w*\("
)
_INSTALLS_ANY_MODULE = re.compile(rb"\bmeta_path\b|sys\.modules\.(?:setdefault|update)")
_KEY_IN_SYS_MODULES = re.compile(rb"sys\.modules\[([^\n]*?)\]\s*=[^=]")
_LITERAL_ENDING = re.compile(rb"""[."']\w+["']\s*\Z""")
_CHANGES_SYS_PATH = re.compile(rb"sys\.path(?:\.(?:insert|append|extend)\(|(?:\[[^\]\n]*\])?\s*\+?=[^=])")
_PASSES_OWN_NAME = re.compile(rb"(?<!getLogger\()__name__")


class Bindings:
    """The attributes that running a module leaves. `source` is None for a compiled one."""

    def __init__(self, source: bytes | None, package: str) -> None:
        self._source = source
        self._package = package

    @cached_property
    def are_dynamic(self) -> bool:
        """Whether it may have attributes that its text does not show."""
        return self._source is None or bool(_BINDS_ANY_NAME.search(self._source))

    def include(self, name: str) -> bool:
        """A file that cannot be parsed is taken to bind every name that it mentions."""
        if self._source is None or name.encode() not in self._source:
            return False
        return self._names is None or name in self._names

    @cached_property
    def _names(self) -> set[str] | None:
        try:
            return set(self._bound_in(parse_python(self._source or b"", self._package)))
        except (FileError, RecursionError):
            return None

    def _bound_in(self, node: ast.AST) -> Iterator[str]:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield node.name
            if b"global " in (self._source or b""):
                yield from (name for each in ast.walk(node) if isinstance(each, ast.Global) for name in each.names)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.Import):
            yield from (alias.asname or alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            # `from . import name` is the very import in question, and defines nothing by itself.
            is_from_itself = Import(node.module or "", level=node.level).absolute(self._package) == self._package
            bound = {alias.asname or alias.name: alias.name for alias in node.names}
            yield from (name for name, imported in bound.items() if not is_from_itself or name != imported)
        else:
            for child in ast.iter_child_nodes(node):
                yield from self._bound_in(child)


def may_provide_module(source: bytes | None, module: str) -> bool:
    """Whether the code of a package may put a module below it into `sys.modules`, by itself or through a helper."""
    if source is None:
        return False
    last = module.rpartition(".")[2].encode()
    if b"sys.modules" in source or b"meta_path" in source:
        keys = _KEY_IN_SYS_MODULES.findall(source)
        if _INSTALLS_ANY_MODULE.search(source) or any(last in key or not _LITERAL_ENDING.search(key) for key in keys):
            return True
    # A table of moved modules, handed to a helper together with the package's name.
    is_key = last in source and re.search(rb"""["']%b["']\s*:""" % re.escape(last), source)
    return bool(is_key and _PASSES_OWN_NAME.search(source))


def extends_sys_path(source: bytes | None) -> bool:
    return source is not None and b"sys.path" in source and bool(_CHANGES_SYS_PATH.search(source))


def registers_module(source: bytes | None, module: str) -> bool:
    """Whether code puts something into `sys.modules`, and spells out this module's name: a stub, or a vendored copy."""
    if source is None or b"sys.modules" not in source:
        return False
    is_named = any(f"{quote}{module}{quote}".encode() in source for quote in "'\"")
    return is_named and bool(_INSTALLS_ANY_MODULE.search(source) or _KEY_IN_SYS_MODULES.search(source))
