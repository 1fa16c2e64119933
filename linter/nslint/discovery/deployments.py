"""What Dockerfiles and deployment files show about how a project is installed and started."""

from __future__ import annotations

from typing import NamedTuple

from nslint.discovery.dockerfile import Dockerfile, read_dockerfile
from nslint.discovery.signs import as_one_expression, files_like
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


def own_file(tree: Tree, folder: str) -> str | None:
    """An image of one project among several is a service's. At the root, it may be a library's place to run tests."""
    deployment_file = min(files_like(tree, folder, _DEPLOYMENT_FILES), default=None)
    return deployment_file or (None if folder == ROOT else image_file(tree, folder))


def shared_image(tree: Tree, distribution: Distribution) -> str | None:
    """The nearest Dockerfile in a folder above that syncs this member of a uv workspace, or else that takes it in."""
    folder, taking_in = distribution.path, []
    for above in ancestors(folder) if folder != ROOT else ():
        for path in sorted(join(above, file) for file in _image_files(tree, above)):
            dockerfile = read_dockerfile(tree, path)
            if normalise(distribution.name) in dockerfile.synced_members:
                return path
            if relative(folder, above) in dockerfile.folders:
                taking_in.append(path)
    return next(iter(taking_in), None)


def is_deployed_by(file: str) -> bool:
    """Whether a file of this name says how to build an image, or how a platform starts the code."""
    return bool(as_one_expression(_IMAGE_FILES + _DEPLOYMENT_FILES).match(file)) and not is_for_development(file)


def image_file(tree: Tree, folder: str) -> str | None:
    return min(_image_files(tree, folder), default=None)


class Image(NamedTuple):
    """How a project's Dockerfiles install and start it."""

    runs_wheel: bool
    has_only_project_requirements: bool  # no list or workspace brings more than the project file requires
    starts_something_else: bool  # it has a command to start, and names none of the project's entry points


def image_of(tree: Tree, distribution: Distribution) -> Image | None:
    files = _own_dockerfiles(tree, distribution.path) or _shared_dockerfiles(tree, distribution)
    if not files:
        return None
    commands = {entry.name for entry in distribution.metadata.entry_points}
    may_start_command = any(file.starts_script or not file.started.isdisjoint(commands) for file in files)
    starts_other = any(file.started for file in files) and not may_start_command
    # A command imports from the install. `python -m` and a server would find the sources that the image has copied.
    runs_command = bool(commands) and not starts_other and not any(file.uses_sources for file in files)
    runs_wheel = runs_command or any(file.installs_wheel for file in files)
    return Image(
        runs_wheel=runs_wheel,
        has_only_project_requirements=any(file.installs_project and not file.installs_more for file in files),
        starts_something_else=starts_other,
    )


def names_in_images(tree: Tree, distribution: Distribution) -> set[str]:
    """The words of a project's Dockerfiles.

    One that several projects share names them all, so it counts only if it installs more than a project requires.
    """
    files = _own_dockerfiles(tree, distribution.path)
    files = files or [file for file in _shared_dockerfiles(tree, distribution) if file.installs_more]
    return {name for file in files for name in file.names}


def _image_files(tree: Tree, folder: str) -> list[str]:
    places = ("", "docker/", "dockerfiles/", "docker/dockerfiles/")
    files = (place + file for place in places for file in files_like(tree, join(folder, place), _IMAGE_FILES))
    return [file for file in files if not is_for_development(basename(file))]


def _own_dockerfiles(tree: Tree, folder: str) -> list[Dockerfile]:
    return [read_dockerfile(tree, join(folder, file)) for file in _image_files(tree, folder)]


def _shared_dockerfiles(tree: Tree, distribution: Distribution) -> list[Dockerfile]:
    path = shared_image(tree, distribution)
    return [read_dockerfile(tree, path)] if path else []
