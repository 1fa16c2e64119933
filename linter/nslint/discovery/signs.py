"""The files in a project's folder that show how it reaches those who run it. Each function names the one it finds."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from nslint.discovery.bazel import is_bazel_workspace
from nslint.files.tree import Tree
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.names import normalise
from nslint.model.paths import ROOT, ancestors, basename, join, relative
from nslint.model.support import is_for_development

# With one of these, a platform or a server starts the code that lies beside it.
_DEPLOYMENT_FILES = (
    *("cdk.json", "pulumi.yaml", "samconfig.toml", "serverless.y*ml", "zappa_settings.json", "charmcraft.yaml"),
    *("procfile", "app.yaml", "host.json", "fly.toml", "vercel.json", "langgraph.json", "wsgi.py", "asgi.py"),
)
# An application has one of these, but so may a library, for a demo or for its tests.
_START_SCRIPTS = (
    *("main.py", "app.py", "run.py", "server.py", "manage.py"),
    *("handler.py", "lambda_function.py", "streamlit_app.py"),
)
_IMAGE_FILES = ("*dockerfile*", "containerfile")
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

# After a plain `pip install .`, an image may still run the sources that it has copied.
_INSTALLS_WHEEL = re.compile(r"--no-editable|pip3? install[^\n]*\*[\w.-]*whl")
_BUILDS_WHEEL = re.compile(r"(?:\b(?:uv|poetry|pdm|hatch|flit)|-m) build\b|\bpip3? wheel\b|\bsetup\.py \w")
_INSTALLS_PROJECT = re.compile(r"\b(?:uv|poetry|pdm) (?:sync|install)\b")
_SYNCS_MEMBER = re.compile(r"\buv sync\b[^\n&;|]*--package[ =]([\w.-]+)")
_PIP_ARGUMENTS = re.compile(r"pip3? install([^\n&;|]*)")
_COPIES_PROJECT_TO = re.compile(r"^\s*(?:COPY|ADD)\s+(?:--\S+\s+)*\./?\s+(\S+)", re.MULTILINE)
_NAMES_FOLDER = r"(?:^\s*(?:COPY|ADD|WORKDIR)\b[^\n]*[\s/]|_(?:PATH|DIR)=)"  # directly, or in a variable
_CONTINUED_LINE = re.compile(r"\\[ \t\r]*\n")
_USES_SOURCES = re.compile(r"PYTHONPATH|\b(?:uv|poetry|pdm) (?:sync|install)\b|pip3? install[^\n]* -e ")
_INSTALLS_MORE = re.compile(r"--all-packages|PYTHONPATH| -r | --requirement")
_STARTS = re.compile(r"^(?:CMD|ENTRYPOINT)\b(.*)", re.MULTILINE)
_OFFER = re.compile(
    r"(?:\b(?:pip[3x]?|uv tool) install|\b(?:uv|poetry|pdm) add|\buvx)\b([^\n`#&;|]*)"
    r"|(?:\bpypi\.[\w.]+/(?:project|pypi)|/pypi/v)/([\w.-]+?)(?:\.svg|(?![\w.-]))"
)
_OPTION_WITH_VALUE = re.compile(
    r"\s(?:-[ercptG]|--(?:editable|requirement|constraint|target|package|project|directory|group|optional|python))\s+\S+"
)
# Not a path, nor an option.
_NAMED_ARGUMENT = re.compile(r"\s[\"']?(\w[\w.-]*)(?![\w./:+-])")
_COMMENT = re.compile(r"<!--.*?-->|(?:^|\s)#[^\n]*", re.DOTALL)
_PIN = re.compile(r"(?:==|~=|<=?) *\d")
_WORD = re.compile(r"[\w.][\w./-]*")
_SYSTEM_PREFIX = re.compile(r"^python3?-")


def deployment_file(tree: Tree, folder: str) -> str | None:
    return min(files_like(tree, folder, _DEPLOYMENT_FILES), default=None)


def is_deployed_by(file: str) -> bool:
    """Whether a file of this name says how to build an image, or how a platform starts the code."""
    return bool(_as_one_expression(_IMAGE_FILES + _DEPLOYMENT_FILES).match(file)) and not is_for_development(file)


def start_script(tree: Tree, folder: str) -> str | None:
    return min(files_like(tree, folder, _START_SCRIPTS), default=None)


def image_file(tree: Tree, folder: str) -> str | None:
    return min(_image_files(tree, folder), default=None)


def image_from_above(tree: Tree, folder: str) -> str | None:
    """Return a Dockerfile in a folder above the project's that copies the project, or goes into it."""
    for above, path in _images_above(tree, folder):
        place = re.escape(relative(folder, above))
        if re.search(rf"{_NAMES_FOLDER}{place}/?(?:src/?)?(?:\s|$)", without_comments(tree, path), re.MULTILINE):
            return path
    return None


def image_of_member(tree: Tree, distribution: Distribution) -> str | None:
    """Return a Dockerfile in a folder above the project's that installs this one member of a uv workspace."""
    for _, path in _images_above(tree, distribution.path):
        if normalise(distribution.name) in map(normalise, _SYNCS_MEMBER.findall(_recipe(tree, path))):
            return path
    return None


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


class Image(NamedTuple):
    """How a project's Dockerfiles install and start it."""

    runs_wheel: bool
    runs_only_sources: bool  # nothing installs the project, unless editable
    has_only_project_requirements: bool  # no list or workspace brings more than the project file requires
    starts_something_else: bool  # it has a command to start, and names none of the project's entry points


def image_of(tree: Tree, distribution: Distribution) -> Image | None:
    recipes = _image_recipes(tree, distribution.path) or _shared_recipes(tree, distribution)
    if not recipes:
        return None
    commands = {entry.name for entry in distribution.metadata.entry_points}
    words = (word for text in recipes for line in _STARTS.findall(text) for word in _WORD.findall(line))
    started = {word.rpartition("bin/")[2] for word in words}  # any other path may be a folder of the command's name
    starts_script = any(word.endswith(".sh") for word in started)  # which may start anything
    starts_something_else = bool(started) and started.isdisjoint(commands) and not starts_script
    # A command imports from the install. `python -m` and a server would find the sources that the image has copied.
    runs_command = bool(commands) and not starts_something_else and not any(map(_USES_SOURCES.search, recipes))
    runs_wheel = runs_command or any(map(_INSTALLS_WHEEL.search, recipes))
    return Image(
        runs_wheel=runs_wheel,
        runs_only_sources=not runs_wheel and not any(map(_may_build_wheel, recipes)),
        has_only_project_requirements=any(
            _installs_project(text) and not _INSTALLS_MORE.search(text) for text in recipes
        ),
        starts_something_else=starts_something_else,
    )


def _may_build_wheel(recipe: str) -> bool:
    """By a build tool, or by giving pip any folder to install other than editable."""
    commands = (_OPTION_WITH_VALUE.sub("", arguments) for arguments in _PIP_ARGUMENTS.findall(recipe))
    targets = (word.strip("'\"") for command in commands for word in command.split())
    return bool(_BUILDS_WHEEL.search(recipe)) or any(
        target.startswith((".", "$")) or "/" in target for target in targets
    )


def _installs_project(recipe: str) -> bool:
    """By a project manager, or by giving pip the project's folder: `.`, `".[extra]"` or the place of its copy."""
    folders = {".", *(place.rstrip("/") for place in _COPIES_PROJECT_TO.findall(recipe))}
    arguments = (word for words in _PIP_ARGUMENTS.findall(recipe) for word in words.split())
    targets = {word.strip("'\"").partition("[")[0].rstrip("/") for word in arguments}
    return _INSTALLS_PROJECT.search(recipe) is not None or not targets.isdisjoint(folders)


def installs_all_members(tree: Tree, root: str) -> bool:
    """Whether a script, a workflow or a page beside a uv workspace's root asks for all its members at once."""
    paths = [join(root, file) for file in files_like(tree, root, _PLACES_OF_COMMANDS)]
    paths += tree.walk(".github/workflows")
    mentioning = (path for path in paths if "--all-packages" in _text_of(tree, path))
    return any("--all-packages" in without_comments(tree, path) for path in mentioning)


def words_in_manifests(tree: Tree, folder: str, *, with_pins: bool = True) -> set[str]:
    """The names and paths in the files beside a project file from which some installer takes requirements."""
    files = [*files_like(tree, folder, _MANIFESTS), *_lists_in_folder(tree, folder), _DEBIAN_CONTROL]
    lines = (line for file in files for line in without_comments(tree, join(folder, file)).splitlines())
    words = {word for line in lines if with_pins or not _PIN.search(line) for word in _WORD.findall(line)}
    return words | {_SYSTEM_PREFIX.sub("", word) for word in words}


def names_in_images(tree: Tree, distribution: Distribution) -> set[str]:
    """The words of a project's Dockerfiles, with each part of a path on its own.

    One that several projects share names them all, so it counts only if it installs more than a project requires.
    """
    recipes = _image_recipes(tree, distribution.path) or filter(
        _INSTALLS_MORE.search, _shared_recipes(tree, distribution)
    )
    words = (word for recipe in recipes for word in _WORD.findall(recipe))
    return {part for word in words for part in word.split("/")}


def _lists_in_folder(tree: Tree, folder: str) -> list[str]:
    lists = [f"requirements/{file}" for file in files_like(tree, join(folder, "requirements"), ("*.txt", "*.in"))]
    return [*lists, _LIST_AMONG_SOURCES] if tree.is_file(join(folder, _LIST_AMONG_SOURCES)) else lists


def _image_files(tree: Tree, folder: str) -> list[str]:
    places = ("", "docker/", "dockerfiles/", "docker/dockerfiles/")
    files = (place + file for place in places for file in files_like(tree, join(folder, place), _IMAGE_FILES))
    return [file for file in files if not is_for_development(basename(file))]


def _images_above(tree: Tree, folder: str) -> Iterator[tuple[str, str]]:
    """Yield each folder above a project's with each of its Dockerfiles, the nearest first."""
    for above in ancestors(folder) if folder != ROOT else ():
        for file in sorted(_image_files(tree, above)):
            yield above, join(above, file)


def _image_recipes(tree: Tree, folder: str) -> list[str]:
    return [_recipe(tree, join(folder, file)) for file in _image_files(tree, folder)]


def _shared_recipes(tree: Tree, distribution: Distribution) -> list[str]:
    path = image_of_member(tree, distribution) or image_from_above(tree, distribution.path)
    return [_recipe(tree, path)] if path else []


def _recipe(tree: Tree, path: str) -> str:
    return _CONTINUED_LINE.sub(" ", without_comments(tree, path))


def files_like(tree: Tree, folder: str, patterns: tuple[str, ...]) -> list[str]:
    return list(filter(_as_one_expression(patterns).match, tree.listdir(folder).files))


@cache
def _as_one_expression(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)), re.IGNORECASE)


def without_comments(tree: Tree, path: str) -> str:
    return _COMMENT.sub("", _text_of(tree, path))


def _text_of(tree: Tree, path: str) -> str:
    try:
        return tree.text(path) if tree.is_file(path) else ""
    except FileError:
        return ""  # a file that cannot be read is no sign of anything
