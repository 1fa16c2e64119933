"""Build scripts are never run, only read to see whether they could change the wheel's importable files.

Most fetch a certificate, bundle a front end or fill in metadata, and are no reason for doubt.
"""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Collection, Iterator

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
_STREAMS = ("sys.stdout.", "sys.stderr.")


def script_doubts(project: Project, path: str, harmless: Collection[str] = ()) -> list[Doubt]:
    """At most one doubt, at the first thing in the script that could add or remove a module."""
    try:
        module = parse_python(project.tree.read(path), path)
    except FileError as error:
        return [Doubt(error.path, error.line, error.reason, stating_hint(project.folder))]
    return [
        Doubt(
            path,
            line,
            f"this build script {effect}, which can change the wheel's modules",
            stating_hint(project.folder),
            helper=project.tree.real_path(path),
        )
        for line, effect in effects(module, harmless)[:1]
    ]


def effects(module: ast.Module, harmless: Collection[str]) -> list[tuple[int, str]]:
    """What in the code could add or remove a module, by line. Calls into the `harmless` modules do not."""
    return sorted(_effects(module, _HARMLESS_LIBRARIES.union(harmless)))


def _effects(module: ast.Module, harmless: frozenset[str]) -> Iterator[tuple[int, str]]:
    nodes = _reachable(module)
    imports = _imports(nodes)
    texts = [text for node in nodes if (text := _text(node))]
    # Single files that it writes or selects are taken for data if it names some, and no module.
    names_module = any(text.endswith((*MODULE_SUFFIXES, ".pth", ".dylib", ".dll")) for text in texts)
    only_data = not names_module and any(map(_FILE_NAME.fullmatch, texts))
    builds_assets = not names_module and not _HARMLESS_PROGRAMS.isdisjoint(text.partition(" ")[0] for text in texts)

    def is_foreign(node: ast.expr) -> bool:
        """Whether the name comes from a module of which nothing is known."""
        name = _full_name(node, imports)
        is_standard = top_name(name) in sys.stdlib_module_names and top_name(name) != "distutils"
        return top_name(_dotted(node)) in imports and not is_standard and harmless.isdisjoint(lineage(name))

    for node in nodes:
        if not isinstance(node, (ast.expr, ast.stmt)):
            continue
        word = _text(node) or getattr(node, "attr", None) or getattr(node, "name", None)
        if word in _CHANGES_SELECTION or (word in _SELECTS_FILES and not (only_data or builds_assets)):
            yield node.lineno, f"uses {word}"
        for base in getattr(node, "bases", ()):
            if is_foreign(base):
                yield node.lineno, f"builds on {_full_name(base, imports)}"
        if not isinstance(node, ast.Call):
            continue
        name = _full_name(node.func, imports)
        last = name.rpartition(".")[2]
        if _RUNS_PROGRAM.fullmatch(name):
            is_safe = _runs_harmless_program(node, builds_assets)
        elif last in _CHANGES_FOLDERS:
            is_safe = builds_assets
        elif last in _CHANGES_FILE or name in _CHANGES_FILE_BY_FULL_NAME:
            is_safe = only_data or builds_assets or name.startswith(_STREAMS)
        else:
            is_safe = not _RUNS_CODE.fullmatch(name) and not is_foreign(node.func)
        if not is_safe:
            yield node.lineno, f"calls {name.lstrip('.')}()"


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


def _full_name(node: ast.expr, imports: dict[str, str]) -> str:
    head, dot, rest = _dotted(node).partition(".")
    return imports.get(head, head) + dot + rest


def _dotted(node: ast.expr) -> str:
    """`a.b.c` for that expression; `.c` for `f().c`."""
    names = []
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        if isinstance(node, ast.Attribute):
            names.append(node.attr)
        node = node.value
    return ".".join([getattr(node, "id", ""), *reversed(names)])


def _text(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None
