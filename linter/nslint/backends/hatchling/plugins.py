"""Hook plugins that are distributions of the same repository, and so can be read like a custom hook."""

from __future__ import annotations

import ast
from weakref import WeakKeyDictionary

from nslint.backends.project import Project
from nslint.backends.scripts import effects
from nslint.files.toml import read_toml
from nslint.files.tree import Tree
from nslint.model.errors import FileError
from nslint.model.names import normalise, top_name
from nslint.model.paths import ROOT, basename, join, parent
from nslint.pysource.parsing import parse_python

# Every project of a repository asks. An entry goes when its tree does.
_PLUGINS_BY_TREE: WeakKeyDictionary[Tree, dict[str, set[object]]] = WeakKeyDictionary()


def is_harmless_plugin(project: Project, hook: str) -> bool:
    """Whether the project is built with a sibling that defines this hook and leaves the wheel's modules alone."""
    if project.tree not in _PLUGINS_BY_TREE:
        _PLUGINS_BY_TREE[project.tree] = _harmless_plugins(project.tree)
    plugins = _PLUGINS_BY_TREE[project.tree]
    return any(hook in hooks and project.build_requirement(name) for name, hooks in plugins.items())


def _harmless_plugins(tree: Tree) -> dict[str, set[object]]:
    """Each one's normalised name, with the names of its hooks."""
    plugins = {}
    for path in tree.walk(ROOT):
        try:
            if basename(path) == "pyproject.toml" and b"entry-points" in tree.read(path):
                table = read_toml(tree, path).table("project")
                packages = set(map(top_name, table.table("entry-points").string_table("hatch").values()))
                code = _code_of(tree, parent(path), packages)
                if code.body and not effects(code, packages | {""}):  # relative imports start with the empty name
                    plugins[normalise(table.string("name") or "")] = _hook_names(code)
        except FileError:
            continue  # that project reports its own fault, and its hooks stay a doubt
    return plugins


def _code_of(tree: Tree, folder: str, packages: set[str]) -> ast.Module:
    """All the plugin's modules as one."""
    places = [join(folder, root, package) for package in sorted(packages) for root in (".", "src")]
    paths = [path for place in places for path in (f"{place}.py", *tree.walk(place)) if path.endswith(".py")]
    modules = (parse_python(tree.read(path), path) for path in paths if tree.is_file(path))
    return ast.Module([statement for module in modules for statement in module.body], [])


def _hook_names(code: ast.Module) -> set[object]:
    return {
        getattr(node.value, "value", None)
        for node in ast.walk(code)
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", None) == "PLUGIN_NAME"
    }
