"""Spell an import statement anew, for a module that has another name, so that it binds what it bound before."""

from __future__ import annotations

import ast
import keyword
from contextlib import suppress
from importlib.util import resolve_name
from typing import NamedTuple

from nslint.evidence import Evidence
from nslint.model.errors import FileError
from nslint.model.names import is_at_or_below, lineage, parent_name
from nslint.pysource.parsing import parse_python


class Renaming(NamedTuple):
    written: str  # the absolute name that the statement asks for
    missing: str  # the outermost part of it that does not exist
    real: str  # the name under which the module is shipped

    def applied_to(self, name: str) -> str:
        return self.real + name.removeprefix(self.written)


def how_to_import(evidence: Evidence, path: str, line: int, package: str, renaming: Renaming) -> str:
    """Advice for the statement at this line of a file, which belongs to `package`."""
    with suppress(FileError, SyntaxError, ImportError):
        for node in ast.walk(parse_python(evidence.tree.read(path), path)):
            if not isinstance(node, (ast.Import, ast.ImportFrom)) or not node.lineno <= line <= (node.end_lineno or 0):
                continue
            corrected = (
                _from_import(node, package, renaming)
                if isinstance(node, ast.ImportFrom)
                else _import(node, package, renaming)
            )
            if corrected:
                return corrected
    if any(map(keyword.iskeyword, renaming.real.split("."))):
        return f'get the module with `importlib.import_module("{renaming.real}")`, as its name holds a keyword'
    return f"import {renaming.real} in place of {renaming.written}"


def _from_import(statement: ast.ImportFrom, package: str, renaming: Renaming) -> str | None:
    written = "." * statement.level + (statement.module or "")
    module = resolve_name(written, package)
    if is_at_or_below(module, renaming.written):
        return _advice(_from(renaming.applied_to(module), statement.names, package))
    moved = [alias for alias in statement.names if f"{module}.{alias.name}" == renaming.written]
    if not moved:
        return None
    others = [alias for alias in statement.names if alias not in moved]
    statements = [_module_as(renaming.real, alias.asname or alias.name, package) for alias in moved]
    if others and is_at_or_below(module, renaming.missing):  # their package has the wrong name too
        statements.append(_from(parent_name(renaming.real), others, package))
    elif others:
        statements.insert(0, f"from {written} import {_names(others)}")
    return _advice(*statements)


def _import(statement: ast.Import, package: str, renaming: Renaming) -> str | None:
    alias = next((alias for alias in statement.names if is_at_or_below(alias.name, renaming.written)), None)
    if alias is None:
        return None
    real = renaming.applied_to(alias.name)
    statements = [f"import {_names([other])}" for other in statement.names if other is not alias]
    if alias.asname or "." not in alias.name:
        return _advice(*statements, _module_as(real, alias.asname or alias.name, package))
    return f"{_advice(*statements, f'import {real}')}, and put {real} for {alias.name} in the code"


def _module_as(module: str, variable: str, package: str) -> str:
    above, _, last = module.rpartition(".")
    alias = ast.alias(last, None if last == variable else variable)
    return _from(above, [alias], package) if above else f"import {_names([alias])}"


def _from(module: str, aliases: list[ast.alias], package: str) -> str:
    """Spell a `from` import. It is relative where a name holds a keyword, as `acme.lambda` does."""
    if not module:
        return f"import {_names(aliases)}"
    if any(map(keyword.iskeyword, module.split("."))):
        for dots, start in enumerate(reversed(lineage(package)), 1):
            if is_at_or_below(module, start):
                module = "." * dots + module[len(start) + 1 :]
                break
    return f"from {module} import {_names(aliases)}"


def _names(aliases: list[ast.alias]) -> str:
    return ", ".join(map(ast.unparse, aliases))


def _advice(*statements: str) -> str:
    """Word the advice to write these statements. Raise SyntaxError where Python would not accept them."""
    code = "; ".join(statements)
    ast.parse(code)
    return f"write `{code}`"
