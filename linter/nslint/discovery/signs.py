"""The files in a project's folder that show how it reaches those who run it. Each function names the one it finds."""

from __future__ import annotations

import fnmatch
import re
from functools import cache

from nslint.discovery.bazel import is_bazel_workspace
from nslint.files.tree import Tree
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.names import normalise
from nslint.model.paths import ROOT, join

# An application has one of these, but so may a library, for a demo or for its tests.
_START_SCRIPTS = (
    *("main.py", "app.py", "run.py", "server.py", "manage.py"),
    *("handler.py", "lambda_function.py", "streamlit_app.py"),
)
# The system that reads one of these takes the requirements from it, and not from the wheel's metadata.
_FOREIGN_MANIFESTS = ("package.xml", "__manifest__.py", "galaxy.yml", "addon.xml")
_REQUIREMENTS_FILES = ("requirements.txt", "requirements.in", "pipfile", "environment.y*ml")
_LIST_AMONG_SOURCES = "src/requirements.txt"
_MANIFESTS = (
    *(*_FOREIGN_MANIFESTS, *_REQUIREMENTS_FILES),
    *("*requirements*.txt", "*requirements*.in", "*.spec", "meta.yaml", "pixi.toml"),
)
# The system that reads one of these takes the files from the folder, and makes no wheel of the project file.
_BUILD_FILES = ("build.bazel", "build.gn", "buck")
_LOCK_FILES = ("uv.lock", "poetry.lock", "pdm.lock")
_DEBIAN_CONTROL = "debian/control"
_CHANGELOGS = ("changelog*", "changes*", "history*", "news*")

_PLACES_OF_COMMANDS = ("*makefile", "*justfile", "*dockerfile*", "*.md", "*.rst", "*.sh", "*.toml", "*.y*ml", "tox.ini")
_OFFER = re.compile(
    r"(?:\b(?:pip[3x]?|uv tool) install|\b(?:uv|poetry|pdm) add|\buvx)\b([^\n`#&;|]*)"
    r"|(?:\bpypi\.[\w.]+/(?:project|pypi)|/pypi/v)/([\w.-]+?)(?:\.svg|(?![\w.-]))"
)
_OPTION_WITH_VALUE = re.compile(r"\s(?:-[ercpG]|--(?:editable|package|project|directory|group|optional|python))\s+\S+")
# Not a path, nor an option.
_NAMED_ARGUMENT = re.compile(r"\s[\"']?(\w[\w.-]*)(?![\w./:+-])")
_COMMENT = re.compile(r"<!--.*?-->|(?:^|\s)#[^\n]*", re.DOTALL)
_PIN = re.compile(r"(?:==|~=|<=?) *\d")
WORD = re.compile(r"[\w.][\w./-]*")
_SYSTEM_PREFIX = re.compile(r"^python3?-")


def start_script(tree: Tree, folder: str) -> str | None:
    return min(files_like(tree, folder, _START_SCRIPTS), default=None)


def foreign_manifest(tree: Tree, folder: str) -> str | None:
    return min(files_like(tree, folder, _FOREIGN_MANIFESTS), default=None)


def requirements_file(tree: Tree, folder: str) -> str | None:
    return min((*files_like(tree, folder, _REQUIREMENTS_FILES), *_lists_in_folder(tree, folder)), default=None)


def lock_file(tree: Tree, folder: str) -> str | None:
    return min(files_like(tree, folder, _LOCK_FILES), default=None)


def system_package_file(tree: Tree, folder: str) -> str | None:
    if tree.is_file(join(folder, _DEBIAN_CONTROL)):
        return _DEBIAN_CONTROL
    return min(files_like(tree, folder, ("*.spec",)), default=None)


def build_file(tree: Tree, folder: str) -> str | None:
    is_of_bazel = tree.is_file(join(folder, "BUILD")) and is_bazel_workspace(tree)  # Pants has that name too
    return "BUILD" if is_of_bazel else min(files_like(tree, folder, _BUILD_FILES), default=None)


def release_sign(tree: Tree, distribution: Distribution) -> str | None:
    """A clause on what shows that a project is published. Tags would do too, but a shallow clone lacks them."""
    if distribution.metadata.is_private:
        return None
    if distribution.metadata.classifiers:
        return "it has classifiers for a package index"
    return "it has a changelog of its own" if has_changelog(tree, distribution.path) else None


def has_changelog(tree: Tree, folder: str) -> bool:
    """The changelog at the root is the repository's, whatever that holds."""
    return folder != ROOT and bool(files_like(tree, folder, _CHANGELOGS))


def names_offered_in_readme(tree: Tree, folder: str) -> set[str]:
    """The normalised names that a folder's readme tells its readers to install from an index, or links to there."""
    texts = (_text_of(tree, join(folder, file)) for file in files_like(tree, folder, ("readme*",)))
    offers = (offer for text in texts for offer in _OFFER.findall(text))
    arguments = (_OPTION_WITH_VALUE.sub("", " ".join(offer)) for offer in offers)
    return {normalise(name) for text in arguments for name in _NAMED_ARGUMENT.findall(text)}


def uses_option(tree: Tree, root: str, option: str) -> bool:
    """Whether a workflow, or a script or a page in this folder, gives a command this option."""
    paths = [join(root, file) for file in files_like(tree, root, _PLACES_OF_COMMANDS)]
    paths += tree.walk(".github/workflows")
    mentioning = (path for path in paths if option in _text_of(tree, path))
    return any(option in without_comments(tree, path) for path in mentioning)


def words_in_manifests(tree: Tree, folder: str, *, with_pins: bool = True) -> set[str]:
    """The names and paths in the files beside a project file from which some installer takes requirements."""
    files = [*files_like(tree, folder, _MANIFESTS), *_lists_in_folder(tree, folder), _DEBIAN_CONTROL]
    lines = (line for file in files for line in without_comments(tree, join(folder, file)).splitlines())
    words = {word for line in lines if with_pins or not _PIN.search(line) for word in WORD.findall(line)}
    return words | {_SYSTEM_PREFIX.sub("", word) for word in words}


def _lists_in_folder(tree: Tree, folder: str) -> list[str]:
    lists = [f"requirements/{file}" for file in files_like(tree, join(folder, "requirements"), ("*.txt", "*.in"))]
    return [*lists, _LIST_AMONG_SOURCES] if tree.is_file(join(folder, _LIST_AMONG_SOURCES)) else lists


def files_like(tree: Tree, folder: str, patterns: tuple[str, ...]) -> list[str]:
    return list(filter(as_one_expression(patterns).match, tree.listdir(folder).files))


@cache
def as_one_expression(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)), re.IGNORECASE)


def without_comments(tree: Tree, path: str) -> str:
    return uncommented(bytes_of(tree, path))


def uncommented(source: bytes) -> str:
    return _COMMENT.sub("", _decoded(source))


def bytes_of(tree: Tree, path: str) -> bytes:
    try:
        return tree.read(path) if tree.is_file(path) else b""
    except FileError:
        return b""  # a file that cannot be read is no sign of anything


def _text_of(tree: Tree, path: str) -> str:
    return _decoded(bytes_of(tree, path))


def _decoded(source: bytes) -> str:
    """All signs are in ASCII, so the encoding of the rest does not matter."""
    return source.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
