"""The one reader of what a Python file imports and binds. It skims, and parses only to confirm or to give a line."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from nslint.files.tree import Tree
from nslint.model.errors import FileError
from nslint.model.names import is_at_or_below
from nslint.pysource.actions import Action, ActionReader, Import, Raise, imports_anywhere, imports_of
from nslint.pysource.bindings import (
    Bindings,
    bound_by_functions,
    decorator_names,
    names_called_for_effect,
    running_nodes,
    strings_handed_to_calls,
    way_to_bind_any_name,
)
from nslint.pysource.conditions import Conditions
from nslint.pysource.import_hooks import changes_imports
from nslint.pysource.listed_names import ListedNames, listed_names, skim_listed_names
from nslint.pysource.parsing import OWN_PYTHON, parse_python
from nslint.pysource.skim import Skimmer, code_lines, hides_an_import, knows_metadata, through_last_import

_LIBRARIES_FOR_DATA = (b"importlib", b"pkgutil", b"pkg_resources")
_FIRST_DEFINITION = re.compile(rb"\n(?:class |def |@)")
_FUNCTION_WITH_IMPORT = re.compile(rb"\ndef .*(?:\n(?:[ \t)#].*)?)*?\n[ \t]+(?:import|from) ")


class CodeReader:
    """Each file of a tree is skimmed at most once."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._skimmer = Skimmer()
        self._codes: dict[str, ModuleCode] = {}

    def code(self, path: str, *, is_script: bool = False) -> ModuleCode:
        """A script is source, whatever its name ends in."""
        code = self._codes.get(path)
        if code is None:
            code = self._codes[path] = ModuleCode(self._tree, path, self._skimmer, is_script)
        return code


class UnseenBindings(NamedTuple):
    """How a module may come by names that none of its actions binds."""

    by_functions: dict[str, bool]  # each with whether the module calls such a function as it is imported
    strings_for_helpers: set[str]
    way_to_bind_any: str | None
    helpers: set[str]
    decorators: set[str]


class ParsedCode:
    """What a parse of the whole file tells."""

    def __init__(self, source: bytes, path: str) -> None:
        module = parse_python(source, path)
        reader = ActionReader(knows_metadata=knows_metadata(source))
        try:
            self.actions = reader.read(module.body)
        except RecursionError:
            raise FileError(path, "the file is nested too deeply to be read") from None
        self.lines = reader.lines
        self._source = source
        self._path = path

    @cached_property
    def unseen_bindings(self) -> UnseenBindings:
        module = parse_python(self._source, self._path)  # a tree takes a hundred times the memory of its source
        return UnseenBindings(
            bound_by_functions(module),
            strings_handed_to_calls(module),
            way_to_bind_any_name(module),
            names_called_for_effect(module),
            decorator_names(module),
        )


class ModuleCode:
    """One file. A compiled or unreadable one has no actions."""

    def __init__(self, tree: Tree, path: str, skimmer: Skimmer, is_script: bool = False) -> None:
        self._tree = tree
        self.path = path
        self.is_source = (is_script or path.endswith(".py")) and tree.is_file(path)
        self.error: FileError | None = None  # why it cannot be read, or has turned out not to parse
        self.actions: Sequence[Action] = ()
        self.hook_text = b""  # its text, if it changes what can be imported
        self.may_name_data = False  # whether it may build a path from `__file__`, or ask a library for a file
        self._bindings: dict[tuple[Conditions, bool], Bindings] = {}
        self._listed: dict[str, ListedNames] = {}
        if self.is_source:
            self._skim(skimmer)
        if is_script and self.parsed:  # the skim passes over `if __name__ == "__main__"`
            self.actions = self.parsed.actions
        self.is_read = self.is_source and self.error is None

    def _skim(self, skimmer: Skimmer) -> None:
        code = self.text()
        imports = through_last_import(code)  # each search of the whole text costs a twentieth of the skim
        self.hook_text = code if changes_imports(code, imports) else b""
        self.may_name_data = b"__file__" in code or any(library in imports for library in _LIBRARIES_FOR_DATA)
        actions = None if hides_an_import(imports) else skimmer.actions(code)
        if actions is not None:
            self.actions = actions
        elif self.parsed:
            self.actions = self.parsed.actions

    def source(self) -> bytes:
        """Not kept: a large repository has hundreds of megabytes."""
        try:
            return self._tree.read_once(self.path) if self.is_source else b""
        except FileError as error:
            self.error = error
            return b""

    def text(self) -> bytes:
        """The source without its long strings."""
        return code_lines(self.source())

    @cached_property
    def kept_text(self) -> bytes:
        """The source without its long strings, kept for a file that is searched for each import that seems to fail."""
        return self.text()

    @cached_property
    def parsed(self) -> ParsedCode | None:
        try:
            return ParsedCode(self.source(), self.path)
        except FileError as error:
            self.error = error
            return None

    def bindings(self, conditions: Conditions, *, parsed: bool = False) -> Bindings:
        bindings = self._bindings.get((conditions, parsed))
        if bindings is None:
            actions = self.parsed.actions if parsed and self.parsed else self.actions
            bindings = self._bindings[conditions, parsed] = Bindings(actions, conditions)
        return bindings

    def listed_in(self, variable: str) -> ListedNames:
        """The strings of `__all__` or the like."""
        if variable not in self._listed:
            listed = skim_listed_names(self.text(), variable)
            try:
                self._listed[variable] = listed or listed_names(parse_python(self.source(), self.path), variable)
            except (FileError, RecursionError):
                self._listed[variable] = ListedNames()
        return self._listed[variable]

    def line_of(self, action: Action) -> int | None:
        """None for a statement that the skim took from a string."""
        if line := self._lines_of_head.get(action):
            return line
        if self.parsed is None:
            return self._tree.line_of(self.path, action.written) if isinstance(action, Import) else 1
        lines = self.parsed.lines
        if isinstance(action, Raise) and action not in lines:  # the skim has emptied a long string in it
            return next((line for other, line in lines.items() if other[:1] == action[:1]), None)
        return lines.get(action)

    @cached_property
    def _lines_of_head(self) -> dict[Action, int]:
        """Most imports stand above the first definition, and that part alone is quick to parse."""
        source, reader = self.source(), ActionReader(knows_metadata=False)
        if definition := _FIRST_DEFINITION.search(source):
            with suppress(FileError, RecursionError):  # the cut may lie in a string
                reader.read(parse_python(source[: definition.start()], self.path, OWN_PYTHON).body)
        return reader.lines

    def imports_anywhere(self) -> list[tuple[Import, int]]:
        """Every import with its line, also in functions and under conditions. FileError if the file does not parse."""
        return list(imports_anywhere(parse_python(self._tree.read_once(self.path), self.path)))

    @cached_property
    def imports_of_called_functions(self) -> list[Import]:
        """The imports in those of its functions that the module calls while it is imported."""
        if not _FUNCTION_WITH_IMPORT.search(self.text()):
            return []
        try:
            module = parse_python(self.source(), self.path)
        except FileError:
            return []
        called = {ast.unparse(node.func) for node in running_nodes(module) if isinstance(node, ast.Call)}
        functions = (node for node in module.body if isinstance(node, ast.FunctionDef) and node.name in called)
        return [statement for function in functions for statement, _ in imports_anywhere(function)]

    def imports_from(self, package: str) -> list[Import]:
        """Return the statements, anywhere in the file, that import a package or something below it.

        `.` stands for any relative import. Only a file with a line that may be such a statement is parsed.
        """
        if not re.search(rb"(?:from|import)\b.*" + re.escape(package.encode(errors="replace")), self.source()):
            return []
        try:
            statements = [statement for statement, _ in self.imports_anywhere()]
        except FileError:
            return []
        if package == ".":
            return [statement for statement in statements if statement.level]
        return [statement for statement in statements if is_at_or_below(statement.written, package)]

    def imports_in_functions(self) -> list[tuple[Import, int]]:
        """The imports that run whenever their function does, with their lines. Empty if the file does not parse."""
        try:
            nodes = ast.walk(parse_python(self.source(), self.path))
        except FileError:
            return []
        functions = (node for node in nodes if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)))
        statements = (statement for function in functions for statement in function.body)
        imports = (statement for statement in statements if isinstance(statement, (ast.Import, ast.ImportFrom)))
        return [(action, statement.lineno) for statement in imports for action in imports_of(statement)]
