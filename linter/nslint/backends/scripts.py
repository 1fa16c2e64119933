"""Build scripts are never run, only read to see whether they could change the wheel's importable files.

Most fetch a certificate, bundle a front end or fill in metadata, and are no reason for doubt.
"""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Collection, Iterator
from itertools import compress
from typing import NamedTuple

from nslint.backends.project import Project
from nslint.backends.settings import stating_hint
from nslint.model.distribution import Doubt
from nslint.model.errors import FileError
from nslint.model.names import MODULE_SUFFIXES, lineage, top_name
from nslint.pysource.parsing import parse_python

# Libraries that write no files by themselves.
_HARMLESS_LIBRARIES = frozenset(
    {"hatchling", "pdm.backend", "packaging", "certifi", "httpx", "requests"}
    | {"toml", "tomli", "tomli_w", "tomlkit", "tomllib", "yaml"}
)
_HARMLESS_PROGRAMS = frozenset({"bun", "jlpm", "msgfmt", "node", "npm", "npx", "pnpm", "yarn"})
_OTHER_PLUGINS = ("BuilderInterface", "MetadataHookInterface")  # they share the file, and take no part in a wheel
_CALLED_BY_BUILD = re.compile(
    r"build|pdm_build|get_build_hook|hatch_register_|get_requires_for|prepare_metadata_for|__getattr__"
)
_RUNS_PROGRAM = re.compile(r"subprocess\.(?:run|call|check_\w+|Popen|get\w+)|os\.(?:system|popen|(?:spawn|exec)\w+)")
_RETURNS_OUTPUT = re.compile(r"subprocess\.(?:check_output|get\w+)|os\.popen")
# A command with one of these words asks, tests, installs, cleans or publishes, and makes no module of the project.
_MAKES_NO_MODULE = _HARMLESS_PROGRAMS | {"git", "hg", "svn", "rm", "pip", "twine", "setup.py", "pytest", "pandoc"}
_COMMANDS_OF_BUILD = re.compile(r"build|egg_info|sdist")
_RUNS_CODE = re.compile(
    r"exec|eval|__import__|runpy\..+|importlib\.(?:import_module|util\..+)|(?:py_)?compile(?:all)?\..+"
)
_CHANGES_FOLDERS = frozenset({"copytree", "rmtree", "extractall", "unpack_archive", "symlink", "symlink_to", "move"})
_CHANGES_FILE = frozenset(
    {"write", "writelines", "write_text", "write_bytes", "writestr", "dump", "urlretrieve"}
    | {"copy2", "copyfile", "copyfileobj", "rename", "touch", "unlink"}
)
_CHANGES_FILE_BY_FULL_NAME = frozenset({"shutil.copy", "os.remove", "os.replace"})
_SELECTS_FILES = frozenset({"force_include", "force_include_editable", "artifacts", "pdm_build_update_files"})
_CHANGES_SELECTION = frozenset({"build_config", "target_config"})
_FILE_NAME = re.compile(r"[\w./*-]*[\w*]\.[a-z]\w{0,4}")
_LEGAL_FILE = re.compile(r"(?:[\w.]*/)*(?:LICEN[CS]E|COPYING|NOTICE|README)")
_STREAMS = ("sys.stdout.", "sys.stderr.")


class ScriptReading(NamedTuple):
    doubts: list[Doubt]  # at most one, at the first thing in the script that could add or remove a module
    may_add_requirements: bool = False


def read_script(project: Project, path: str, harmless: Collection[str] = ()) -> ScriptReading:
    try:
        module = parse_python(project.tree.read(path), path)
    except FileError as error:
        return ScriptReading([Doubt(error.path, error.line, error.reason, stating_hint(project.folder))])
    doubts = [
        Doubt(
            path,
            line,
            f"this build script {effect}, which can change the wheel's modules",
            stating_hint(project.folder),
            helper=project.tree.real_path(path),
        )
        for line, effect in effects(module, harmless)[:1]
    ]
    return ScriptReading(doubts, _may_add_requirements(module))


def _may_add_requirements(module: ast.Module) -> bool:
    """Whether a hook touches `build_data["dependencies"]`, from which hatchling takes further requirements."""
    nodes = _reachable(module)
    lookups = [(node.value, [node.slice]) for node in nodes if isinstance(node, ast.Subscript)]
    lookups += ((node.func, node.args) for node in nodes if isinstance(node, ast.Call))
    return any("build_data" in _dotted(owner) and "dependencies" in map(_text, keys) for owner, keys in lookups)


def effects(module: ast.Module, harmless: Collection[str]) -> list[tuple[int, str]]:
    """What in the code could add or remove a module, by line. Calls into the `harmless` modules do not."""
    return sorted(_effects(module, _HARMLESS_LIBRARIES.union(harmless)))


def generating_commands(module: ast.Module) -> Iterator[list[str]]:
    """The literal words of each command that a `setup.py` starts during a build, and that could write a module."""
    is_of_build = (
        not isinstance(node, ast.ClassDef) or any(_COMMANDS_OF_BUILD.search(_dotted(base)) for base in node.bases)
        for node in module.body
    )
    nodes = _reachable(ast.Module(list(compress(module.body, is_of_build)), []))
    script = _BuildScript(nodes, _HARMLESS_LIBRARIES)
    for_effect = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        name = script.full_name(call.func)
        if _RUNS_PROGRAM.fullmatch(name) and (call in for_effect or not _RETURNS_OUTPUT.fullmatch(name)):
            words = [word for node in ast.walk(call) for word in (_text(node) or "").split()]
            if _MAKES_NO_MODULE.isdisjoint(words):
                yield words


def _effects(module: ast.Module, harmless: frozenset[str]) -> Iterator[tuple[int, str]]:
    nodes = _reachable(module)
    script = _BuildScript(nodes, harmless)
    for node in nodes:
        if not isinstance(node, (ast.expr, ast.stmt)):
            continue
        word = _text(node) or getattr(node, "attr", None) or getattr(node, "name", None)
        if word in _CHANGES_SELECTION or (word in _SELECTS_FILES and not script.handles_only_data):
            yield node.lineno, f"uses {word}"
        for base in getattr(node, "bases", ()):
            if script.is_foreign(base):
                yield node.lineno, f"builds on {script.full_name(base)}"
        if isinstance(node, ast.Call) and not script.is_safe(node):
            yield node.lineno, f"calls {script.full_name(node.func).lstrip('.')}()"


class _BuildScript:
    """What a script as a whole shows of its purpose, and so of what each of its calls may do."""

    def __init__(self, nodes: list[ast.AST], harmless: frozenset[str]) -> None:
        self._harmless = harmless
        self._imports = _imports(nodes)
        texts = [text for node in nodes if (text := _text(node))]
        names_module = any(text.endswith((*MODULE_SUFFIXES, ".pth", ".dylib", ".dll")) for text in texts)
        first_words = {text.partition(" ")[0] for text in texts}
        self._builds_assets = not names_module and not first_words.isdisjoint(_HARMLESS_PROGRAMS)
        # Single files that it writes or selects are taken for data if it names some, and no module.
        names_only_data = not names_module and any(map(_FILE_NAME.fullmatch, texts))
        self.handles_only_data = names_only_data or self._builds_assets
        self._copies_licence = not names_module and any(map(_LEGAL_FILE.fullmatch, texts))

    def full_name(self, node: ast.expr) -> str:
        head, dot, rest = _dotted(node).partition(".")
        return self._imports.get(head, head) + dot + rest

    def is_foreign(self, node: ast.expr) -> bool:
        """Whether a name comes from a module of which nothing is known."""
        name = self.full_name(node)
        is_standard = top_name(name) in sys.stdlib_module_names and top_name(name) != "distutils"
        is_imported = top_name(_dotted(node)) in self._imports
        return is_imported and not is_standard and self._harmless.isdisjoint(lineage(name))

    def is_safe(self, call: ast.Call) -> bool:
        """Whether a call cannot add or remove a module."""
        name = self.full_name(call.func)
        last_part = name.rpartition(".")[2]
        if _RUNS_PROGRAM.fullmatch(name):
            return _runs_harmless_program(call, self._builds_assets)
        if last_part in _CHANGES_FOLDERS:
            return self._builds_assets
        if last_part in _CHANGES_FILE or name in _CHANGES_FILE_BY_FULL_NAME:
            return self.handles_only_data or self._copies_licence or name.startswith(_STREAMS)
        return not _RUNS_CODE.fullmatch(name) and not self.is_foreign(call.func)


def _runs_harmless_program(call: ast.Call, builds_assets: bool) -> bool:
    command = call.args[0] if call.args else None
    first = command.elts[0] if isinstance(command, (ast.List, ast.Tuple)) and command.elts else command
    program = _text(first)
    if program is None:  # often `shutil.which("npm")`, kept in a variable
        return builds_assets and not isinstance(first, ast.Attribute)
    return program.partition(" ")[0] in _HARMLESS_PROGRAMS


def _reachable(module: ast.Module) -> list[ast.AST]:
    """The nodes that a build can run: all but other plugins, and the functions that no such node names."""
    functions = [node for node in module.body if isinstance(node, ast.FunctionDef)]
    helpers = {node.name: node for node in functions if not _CALLED_BY_BUILD.match(node.name)}
    pending: list[ast.AST] = [node for node in module.body if getattr(node, "name", None) not in helpers]
    nodes = []
    while pending:
        node = pending.pop()
        if isinstance(node, ast.ClassDef) and any(_dotted(base).endswith(_OTHER_PLUGINS) for base in node.bases):
            continue
        if isinstance(node, ast.Expr) and _text(node.value):
            continue
        if (name := getattr(node, "id", None) or getattr(node, "attr", None)) in helpers:
            pending.append(helpers.pop(name))
        nodes.append(node)
        pending += ast.iter_child_nodes(node)
    return nodes


def _imports(nodes: list[ast.AST]) -> dict[str, str]:
    """Each imported name, with the full name that it stands for."""
    names = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                names[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom):
            origin = "." * node.level + (node.module or "")
            names.update((alias.asname or alias.name, f"{origin}.{alias.name}") for alias in node.names)
    return names


def _dotted(node: ast.expr) -> str:
    """Spell out an expression's dotted name: `a.b.c` for that, and `.c` for `f().c`."""
    names = []
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        if isinstance(node, ast.Attribute):
            names.append(node.attr)
        node = node.value
    return ".".join([getattr(node, "id", ""), *reversed(names)])


def _text(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None
