"""The options that a setup.py passes to `setup()`."""

from __future__ import annotations

import ast
import re
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from nslint.backends.project import Project
from nslint.backends.setuptools.options import SetupOption, SetupOptions
from nslint.backends.setuptools.places import LinePlace
from nslint.backends.setuptools.script.values import OutOfSteps, ScriptBudget, Unknowable, UnknownValue
from nslint.model.distribution import Doubt
from nslint.model.errors import FileError
from nslint.model.limits import MAX_SETUP_STEPS
from nslint.pysource.parsing import parse_python

if TYPE_CHECKING:
    from nslint.backends.setuptools.script.calls import SetupCall

_WANTED = frozenset(
    {"name", "version", "install_requires", "extras_require", "entry_points", "setup_requires", "classifiers"}
    | {"packages", "py_modules", "package_dir", "namespace_packages", "ext_modules", "ext_package"}
    | {"package_data", "exclude_package_data", "include_package_data", "data_files"}
    | {"cmdclass", "distclass", "pbr", "rust_extensions", "cffi_modules", "use_scm_version", "python_requires"}
    | {"scripts", "license_files", "license_file", "use_2to3"}
)
_MAKES_FILES = rb"subprocess|os\.system|makedirs|mkdir|shutil|protoc|cmdclass"
_BUILD_TOOLS = ("setuptools", "distutils", "skbuild")

_parse = lru_cache(maxsize=1)(parse_python)  # a script is read right after it is recognised


def is_setup_script(project: Project) -> bool:
    """Whether the folder's setup.py builds a distribution, and is not a module or script that has that name."""
    path = project.path("setup.py")
    if not project.tree.is_file(path):
        return False
    source = b""
    try:
        source = project.tree.read(path)
        return _calls_setup(_parse(source, path))
    except FileError:
        return not source or any(tool.encode() in source for tool in _BUILD_TOOLS)  # reading it says what is wrong


def _calls_setup(module: ast.Module) -> bool:
    names_of_setup, called, imports_build_tool = {"setup"}, set(), False
    pending: list[ast.AST] = [module]
    while pending:
        node = pending.pop()
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            modules = [node.module or ""] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
            imports_build_tool |= any(name.partition(".")[0] in _BUILD_TOOLS for name in modules)
            names_of_setup.update(alias.asname for alias in node.names if alias.name == "setup" and alias.asname)
        elif isinstance(node, ast.Call):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            called.add(name)
            if name == "setup" and {"name", "version"} <= {keyword.arg for keyword in node.keywords}:
                return True  # perhaps through a wrapper
        else:
            # The imports are at the top and the call at the bottom, so both ends come before what is between.
            children = list(ast.iter_child_nodes(node))
            pending += children[-2::-1] + children[-1:]
        if imports_build_tool and not called.isdisjoint(names_of_setup):
            return True
    return False


def may_make_files(project: Project) -> bool:
    """Whether setup.py names anything that could make a folder of modules, as a call of `protoc` does."""
    path = project.path("setup.py")
    return project.tree.is_file(path) and bool(re.search(_MAKES_FILES, project.tree.read(path)))


def read_setup_py(project: Project, options: SetupOptions) -> None:
    path = project.path("setup.py")
    if not project.tree.is_file(path):
        return
    from nslint.backends.setuptools.script.statements import Statements  # large, and many projects have no setup.py

    script = Statements(project, _WANTED)
    try:
        left = script.run(_parse(project.tree.read(path), path).body, script.module)
    except OutOfSteps:
        reason = f"working out what it passes to setup() takes more than {MAX_SETUP_STEPS:,} steps"
        raise FileError(path, reason, hint=options.hint) from None
    if not script.setup_calls:
        if left and left.kind == "raise":
            raise FileError(path, "it raises an exception before it calls setup()", left.value.node.lineno)
        helper = script.surprise.origin if script.surprise else ""
        raise FileError(path, "no call of setup() can be reached without running it", hint=options.hint, helper=helper)
    call = _agreed(script.setup_calls)
    options.searches += script.library.searches
    options.written += script.library.folders.written
    if not script.rearrangements:
        options.script_inputs += (needed for needed in script.inputs if needed.file not in options.written)
    for unknown in script.rearrangements[:1]:
        options.doubts.append(
            Doubt(path, unknown.node.lineno, f"the files depend on {unknown.describe()}", options.hint)
        )
    for key, (value, line) in call.arguments.items():
        if key in _WANTED:
            options.given[key] = SetupOption(value, LinePlace(path, line))
    if call.rest:
        options.rest = SetupOption(call.rest, LinePlace(path, call.line))


def _agreed(calls: list[SetupCall]) -> SetupCall:
    """What holds whichever of several calls is the one that runs."""
    last = calls[-1]
    arguments = dict(last.arguments)
    either = UnknownValue(ast.Name("setup(...)", lineno=last.line), why="is called in several ways")
    for call in calls[:-1]:
        for key in _WANTED & {*arguments, *call.arguments}:
            if not _equal(*(given.get(key, (None,))[0] for given in (arguments, call.arguments))):
                arguments[key] = either, last.line
    return last._replace(arguments=arguments, rest=next((call.rest for call in calls if call.rest), None))


def _equal(first: Any, second: Any) -> bool:
    try:
        ScriptBudget().weigh(first, second)
        return bool(first == second)
    except (Unknowable, RecursionError):
        return first is second
