"""The everyday mistakes that can be planted in a checkout, each only where it certainly breaks an import.

The places are found with `ast` alone. Of nslint, this uses only the list of the files that each wheel holds.
"""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

import tomli
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import nslint

Changes = dict[str, str | None]  # a file's new text, or None to delete it

_NOT_FOR_USERS = re.compile(r"\b(tests?|examples?|samples?|docs?|scripts|benchmarks?|conftest|setup|__main__)\b")
_MODULE = re.compile(r"[\w/]+\.py")
_NEWER_SYNTAX = "\ntype Planted[T = int] = list[T]\n"


class Module(NamedTuple):
    name: str
    source: str
    distribution: nslint.DistributionInfo

    @property
    def is_package(self) -> bool:
        return self.source.endswith("__init__.py")

    @property
    def package(self) -> str:
        return self.name if self.is_package else self.name.rpartition(".")[0]


class Link(NamedTuple):
    """An unconditional `from TARGET import ...` in a module that runs when its package is imported."""

    importer: Module
    statement: ast.ImportFrom
    target: Module


class Checkout:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.distributions = [found for found in nslint.list_distributions(root) if not found.set_aside]
        self.text = cache(lambda source: (root / source).read_text(encoding="utf-8"))
        self.statements = cache(self._statements)
        self.shipped = [
            Module(path.removesuffix(".py").removesuffix("/__init__").replace("/", "."), source, distribution)
            for distribution in self.distributions
            for path, source in sorted(distribution.files.items())
            if _MODULE.fullmatch(path) and not _NOT_FOR_USERS.search(path) and (root / source).is_file()
        ]
        copies = Counter(module.name for module in self.shipped)
        self.modules = {module.name: module for module in self.shipped if copies[module.name] == 1}
        self.packages = [module for module in self.modules.values() if self._is_outermost_package(module)]
        self.links = list(self._links())

    def _statements(self, source: str) -> list[ast.stmt]:
        try:
            return ast.parse(self.text(source)).body
        except (SyntaxError, ValueError):
            return []

    def _is_outermost_package(self, module: Module) -> bool:
        above = self.modules.get(module.name.rpartition(".")[0])
        return module.is_package and (above is None or above.distribution is not module.distribution)

    def _links(self) -> Iterator[Link]:
        pending, seen = list(self.packages), {package.name for package in self.packages}
        for importer in pending:
            for statement in self.statements(importer.source):
                if isinstance(statement, ast.ImportFrom) and statement.level <= importer.package.count(".") + 1:
                    name = resolve_name("." * statement.level + (statement.module or ""), importer.package)
                    target = self.modules.get(name)
                    if target and target is not importer:
                        yield Link(importer, statement, target)
                        if name not in seen and target.distribution is importer.distribution:
                            seen.add(name)
                            pending.append(target)

    def count_own_imports(self) -> int:
        """The modules and names of the repository's own code that top-level statements of shipped modules import."""
        own = {module.name.partition(".")[0] for module in self.shipped}
        count = 0
        for statement in (statement for module in self.shipped for statement in self.statements(module.source)):
            if isinstance(statement, ast.Import):
                count += sum(alias.name.partition(".")[0] in own for alias in statement.names)
            elif isinstance(statement, ast.ImportFrom):
                count += len(statement.names) if statement.level or statement.module.partition(".")[0] in own else 0
        return count

    def links_to(self, *, sibling: bool) -> list[Link]:
        return [link for link in self.links if (link.target.distribution is not link.importer.distribution) == sibling]

    def definitions(self, module: Module) -> dict[str, int]:
        """The lines of a module's functions and classes. None where it may come by a name in another way."""
        if re.search(r"^def __getattr__|import \*|globals\(\)|sys\.modules", self.text(module.source), re.MULTILINE):
            return {}
        kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
        return {node.name: node.lineno for node in self.statements(module.source) if isinstance(node, kinds)}

    def renamed(self, module: Module, name: str) -> Changes:
        return {module.source: re.sub(rf"\b{name}\b", f"{name}_renamed", self.text(module.source))}

    def with_first_statement(self, module: Module, statement: str) -> Changes:
        """The statement goes after the docstring and the `__future__` imports."""
        opening = [
            node.end_lineno
            for index, node in enumerate(self.statements(module.source))
            if getattr(node, "module", None) == "__future__" or (index == 0 and isinstance(node, ast.Expr))
        ]
        lines = self.text(module.source).split("\n")
        lines.insert(max(opening, default=0), statement)
        return {module.source: "\n".join(lines)}

    def commands(self) -> Iterator[tuple[Module, str]]:
        """The module and the attribute of each entry point in a `[project]` table."""
        for distribution in self.distributions:
            path = self.root / distribution.path / "pyproject.toml"
            project = tomli.loads(path.read_text(encoding="utf-8")).get("project", {}) if path.is_file() else {}
            for group in (project.get("scripts", {}), *project.get("entry-points", {}).values()):
                for reference in group.values():
                    module, _, attribute = reference.partition(":")
                    if module in self.modules and self.modules[module].distribution is distribution:
                        yield self.modules[module], attribute

    def required_by(self, distribution: nslint.DistributionInfo) -> set[str]:
        """Every name that a distribution may bring, under any marker."""
        by_name = {canonicalize_name(member.name): member for member in self.distributions}
        names = [canonicalize_name(distribution.name)]
        for member in (by_name[name] for name in names if name in by_name):
            names += sorted({canonicalize_name(Requirement(text).name) for text in member.requires} - set(names))
        return set(names)


def deleted_module(checkout: Checkout) -> Iterator[Changes]:
    return ({link.target.source: None} for link in checkout.links_to(sibling=False) if not link.target.is_package)


def deleted_module_and_newer_syntax(checkout: Checkout) -> Iterator[Changes]:
    for importer, _, target in checkout.links_to(sibling=False):
        if not target.is_package:
            yield {target.source: None, importer.source: checkout.text(importer.source) + _NEWER_SYNTAX}


def module_renamed_in_sibling(checkout: Checkout) -> Iterator[Changes]:
    """The sibling is consistent with itself, as after a refactoring: only the importer has the old name."""
    for importer, _, target in checkout.links_to(sibling=True):
        if not target.is_package:
            yield checkout.with_first_statement(importer, f"import {target.name}_before")


def renamed_name(checkout: Checkout) -> Iterator[Changes]:
    for _, statement, target in checkout.links_to(sibling=False):
        if statement.names[0].name in checkout.definitions(target):
            yield checkout.renamed(target, statement.names[0].name)


def name_renamed_in_sibling(checkout: Checkout) -> Iterator[Changes]:
    for importer, statement, target in checkout.links_to(sibling=True):
        if statement.names[0].name in checkout.definitions(target):
            yield checkout.with_first_statement(importer, f"from {target.name} import {statement.names[0].name}Before")


def misspelt_after_semicolon(checkout: Checkout) -> Iterator[Changes]:
    for importer, _, target in checkout.links_to(sibling=False):
        if not target.is_package:
            yield checkout.with_first_statement(importer, f"import os; import {target.name}_s")


def misspelt_under_with(checkout: Checkout) -> Iterator[Changes]:
    for importer, _, target in checkout.links_to(sibling=False):
        if not target.is_package:
            block = f"import warnings\nwith warnings.catch_warnings():\n    import {target.name}_s"
            yield checkout.with_first_statement(importer, block)


def undeclared_sibling(checkout: Checkout) -> Iterator[Changes]:
    shared = {package.name.rpartition(".")[0] for package in checkout.packages}  # these import as namespaces
    candidates = [package for package in checkout.packages if package.name not in shared]
    for importer in checkout.packages:
        if importer.distribution.requires_known:
            required = checkout.required_by(importer.distribution)
            others = [other for other in candidates if canonicalize_name(other.distribution.name) not in required]
            for other in others[:: len(others) // 3 + 1]:
                yield checkout.with_first_statement(importer, f"import {other.name}")


def cycle(checkout: Checkout) -> Iterator[Changes]:
    """Each of two modules takes a name from the other before it defines its own, so both orders fail."""
    for importer, statement, target in checkout.links_to(sibling=False):
        later = [name for name, line in checkout.definitions(importer).items() if line > statement.lineno]
        if later and statement.names[0].name in checkout.definitions(target):
            yield checkout.with_first_statement(target, f"from {importer.name} import {later[-1]}")


def renamed_entry_point(checkout: Checkout) -> Iterator[Changes]:
    for module, attribute in checkout.commands():
        if attribute in checkout.definitions(module):
            yield checkout.renamed(module, attribute)


def deleted_entry_point(checkout: Checkout) -> Iterator[Changes]:
    return ({module.source: None} for module, _ in checkout.commands() if not module.is_package)


MISTAKES = (
    deleted_module,
    deleted_module_and_newer_syntax,
    module_renamed_in_sibling,
    renamed_name,
    name_renamed_in_sibling,
    misspelt_after_semicolon,
    misspelt_under_with,
    undeclared_sibling,
    cycle,
    renamed_entry_point,
    deleted_entry_point,
)
