"""What Dockerfiles and deployment files show about how a project is installed and started."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from nslint.discovery.signs import OPTION_WITH_VALUE, WORD, as_one_expression, files_like, without_comments
from nslint.files.tree import Tree
from nslint.model.distribution import Distribution
from nslint.model.names import normalise
from nslint.model.paths import ROOT, ancestors, basename, join, relative
from nslint.model.support import is_for_development

# With one of these, a platform or a server starts the code that lies beside it.
_DEPLOYMENT_FILES = (
    *("cdk.json", "pulumi.yaml", "samconfig.toml", "serverless.y*ml", "zappa_settings.json", "charmcraft.yaml"),
    *("procfile", "app.yaml", "host.json", "fly.toml", "vercel.json", "langgraph.json", "wsgi.py", "asgi.py"),
)
_IMAGE_FILES = ("*dockerfile*", "containerfile")

# After a plain `pip install .`, an image may still run the sources that it has copied.
_INSTALLS_WHEEL = re.compile(
    r"\b(?:sync|install)\b[^\n&;|]*--no-editable|UV_NO_EDITABLE|pip3? install[^\n]*\*[\w.-]*whl"
)
# A step that is out of sight, in a script or a Makefile, may build anything.
_MAY_BUILD = (
    r"(?m)(?:\b(?:uv|poetry|pdm|hatch|flit)|-m) (?:build|bundle)\b|\bpip3? wheel\b|\bsetup\.py \w"
    r"|(?:^RUN|&&|;) +(?:make\b|just\b|(?:(?:ba)?sh +)?\S+\.sh\b)"
)
_INSTALLS_PROJECT = re.compile(r"\b(?:uv|poetry|pdm) (?:sync|install)\b")
_MAY_INSTALL_EDITABLE = r"\b(?:uv|poetry|pdm) (?:sync|install|run)\b| (?:-e|--editable) "
_SYNCS_MEMBER = re.compile(r"\buv sync\b[^\n&;|]*--package[ =]([\w.-]+)")
_PIP_ARGUMENTS = re.compile(r"(?:pip[\d.x]*|uv tool)(?: +-\S+)* +install([^\n&;|]*)")
_COPIES_PROJECT_TO = re.compile(r"^\s*(?:COPY|ADD)\s+(?:--\S+\s+)*\./?\s+(\S+)", re.MULTILINE)
_NAMES_FOLDER = r"(?:^\s*(?:COPY|ADD|WORKDIR)\b[^\n]*[\s/]|_(?:PATH|DIR)=)"  # directly, or in a variable
_CONTINUED_LINE = re.compile(r"\\[ \t\r]*\n")
_USES_SOURCES = re.compile(r"PYTHONPATH|\b(?:uv|poetry|pdm) (?:sync|install)\b|pip3? install[^\n]* -e ")
_INSTALLS_MORE = re.compile(r"--all-packages|PYTHONPATH| -r | --requirement")
_STARTS = re.compile(r"^(?:CMD|ENTRYPOINT)\b(.*)", re.MULTILINE)


def deployment_file(tree: Tree, folder: str) -> str | None:
    return min(files_like(tree, folder, _DEPLOYMENT_FILES), default=None)


def own_file(tree: Tree, folder: str) -> str | None:
    """An image of one project among several is a service's. At the root, it may be a library's place to run tests."""
    return deployment_file(tree, folder) or (None if folder == ROOT else image_file(tree, folder))


def shared_image(tree: Tree, distribution: Distribution) -> str | None:
    """A Dockerfile in a folder above that takes the project in."""
    return _image_of_member(tree, distribution) or _image_from_above(tree, distribution.path)


def starts_something_else(tree: Tree, distribution: Distribution) -> bool:
    """Whether a deployment file says how the project is started, and names none of its entry points, all commands."""
    file, entry_points = deployment_file(tree, distribution.path), distribution.metadata.entry_points
    if file is None or any(entry.group != "console_scripts" for entry in entry_points):
        return False
    programs = _programs_in(without_comments(tree, join(distribution.path, file)))
    return programs.isdisjoint(entry.name for entry in entry_points)


def _programs_in(command: str) -> set[str]:
    """The words that may name a program. What follows `-m` is a module, and a path outside `bin` may be a folder."""
    return {word.rpartition("bin/")[2] for word in WORD.findall(re.sub(r"""-m[\s"',]+[\w.]+""", "", command))}


def is_deployed_by(file: str) -> bool:
    """Whether a file of this name says how to build an image, or how a platform starts the code."""
    return bool(as_one_expression(_IMAGE_FILES + _DEPLOYMENT_FILES).match(file)) and not is_for_development(file)


def image_file(tree: Tree, folder: str) -> str | None:
    return min(_image_files(tree, folder), default=None)


def _image_from_above(tree: Tree, folder: str) -> str | None:
    """Return a Dockerfile in a folder above the project's that copies the project, or goes into it."""
    for above, path in _images_above(tree, folder):
        place = re.escape(relative(folder, above))
        if re.search(rf"{_NAMES_FOLDER}{place}/?(?:src/?)?(?:\s|$)", without_comments(tree, path), re.MULTILINE):
            return path
    return None


def _image_of_member(tree: Tree, distribution: Distribution) -> str | None:
    """Return a Dockerfile in a folder above the project's that installs this one member of a uv workspace."""
    for _, path in _images_above(tree, distribution.path):
        if normalise(distribution.name) in map(normalise, _SYNCS_MEMBER.findall(_recipe(tree, path))):
            return path
    return None


class Image(NamedTuple):
    """How a project's Dockerfiles install and start it."""

    runs_wheel: bool
    may_build_wheel: bool
    may_install_editable: bool
    has_only_project_requirements: bool  # no list or workspace brings more than the project file requires
    starts_something_else: bool  # it has a command to start, and names none of the project's entry points


def image_of(tree: Tree, distribution: Distribution) -> Image | None:
    recipes = _image_recipes(tree, distribution.path) or _shared_recipes(tree, distribution)
    if not recipes:
        return None
    commands = {entry.name for entry in distribution.metadata.entry_points}
    started = {program for text in recipes for line in _STARTS.findall(text) for program in _programs_in(line)}
    starts_script = any(word.endswith(".sh") for word in started)  # which may start anything
    starts_something_else = bool(started) and started.isdisjoint(commands) and not starts_script
    # A command imports from the install. `python -m` and a server would find the sources that the image has copied.
    runs_command = bool(commands) and not starts_something_else and not any(map(_USES_SOURCES.search, recipes))
    runs_wheel = runs_command or any(map(_INSTALLS_WHEEL.search, recipes))
    return Image(
        runs_wheel=runs_wheel,
        may_build_wheel=runs_wheel or any(map(_may_build_wheel, recipes)),
        may_install_editable=any(re.search(_MAY_INSTALL_EDITABLE, text) for text in recipes),
        has_only_project_requirements=any(
            _installs_project(text) and not _INSTALLS_MORE.search(text) for text in recipes
        ),
        starts_something_else=starts_something_else,
    )


def _may_build_wheel(recipe: str) -> bool:
    """By a build tool, or by giving pip any folder to install other than editable."""
    commands = (OPTION_WITH_VALUE.sub("", arguments) for arguments in _PIP_ARGUMENTS.findall(recipe))
    targets = (word.strip("'\"") for command in commands for word in command.split())
    names_folder = any(target.startswith((".", "$")) or "/" in target for target in targets)
    return names_folder or re.search(_MAY_BUILD, recipe) is not None


def _installs_project(recipe: str) -> bool:
    """By a project manager, or by giving pip the project's folder: `.`, `".[extra]"` or the place of its copy."""
    folders = {".", *(place.rstrip("/") for place in _COPIES_PROJECT_TO.findall(recipe))}
    arguments = (word for words in _PIP_ARGUMENTS.findall(recipe) for word in words.split())
    targets = {word.strip("'\"").partition("[")[0].rstrip("/") for word in arguments}
    return _INSTALLS_PROJECT.search(recipe) is not None or not targets.isdisjoint(folders)


def names_in_images(tree: Tree, distribution: Distribution) -> set[str]:
    """The words of a project's Dockerfiles, with each part of a path on its own.

    One that several projects share names them all, so it counts only if it installs more than a project requires.
    """
    recipes = _image_recipes(tree, distribution.path)
    recipes = recipes or [recipe for recipe in _shared_recipes(tree, distribution) if _INSTALLS_MORE.search(recipe)]
    words = (word for recipe in recipes for word in WORD.findall(recipe))
    return {part for word in words for part in word.split("/")}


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
    path = shared_image(tree, distribution)
    return [_recipe(tree, path)] if path else []


def _recipe(tree: Tree, path: str) -> str:
    return _CONTINUED_LINE.sub(" ", without_comments(tree, path))
