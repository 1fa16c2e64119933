"""Notice Bazel's Python targets. They are not read: macros and rules of the repository's own decide what they hold."""

from __future__ import annotations

from contextlib import suppress

from nslint.files.tree import Tree
from nslint.model.errors import FileError
from nslint.model.paths import ROOT, basename

BAZEL_NOT_READ = "Bazel's Python targets were not read. To check them, list their source roots for `--inventory`."

_ROOT_FILES = ("MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel", "WORKSPACE.bzlmod")
_BUILD_FILES = ("BUILD", "BUILD.bazel")
_RULES = (b"py_library", b"py_binary", b"py_wheel", b"py_package", b"rules_python")


def is_bazel_workspace(tree: Tree) -> bool:
    return not tree.listdir(ROOT).files.isdisjoint(_ROOT_FILES)


def has_python_targets(tree: Tree) -> bool:
    if not is_bazel_workspace(tree):
        return False
    for path in tree.walk(ROOT):
        if path.endswith(_BUILD_FILES) and basename(path) in _BUILD_FILES:
            with suppress(FileError):
                if any(rule in tree.read(path) for rule in _RULES):
                    return True
    return False
