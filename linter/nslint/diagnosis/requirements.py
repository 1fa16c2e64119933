"""What the projects and files around a user ask to have installed."""

from __future__ import annotations

from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from nslint.diagnosis.members import Member
from nslint.files.git import top_of_checkout
from nslint.files.lazy import DiskTree
from nslint.files.toml import read_toml
from nslint.model.distribution import Metadata
from nslint.model.errors import FileError
from nslint.model.names import is_at_or_below, normalise, required_name
from nslint.model.paths import join

# Widely used distributions whose import name cannot be told from their own.
_USUAL_DISTRIBUTIONS = {
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "Crypto": "pycryptodome",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "fitz": "PyMuPDF",
    "git": "GitPython",
    "google.protobuf": "protobuf",
    "google.rpc": "googleapis-common-protos",
    "googleapiclient": "google-api-python-client",
    "grpc": "grpcio",
    "jwt": "PyJWT",
    "MySQLdb": "mysqlclient",
    "OpenSSL": "pyOpenSSL",
    "PIL": "Pillow",
    "pptx": "python-pptx",
    "rest_framework": "djangorestframework",
    "serial": "pyserial",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "PyYAML",
    "zmq": "pyzmq",
}
_FLAVOURS = ("-binary", "-headless", "-python", "-py")  # endings that are no part of the import name


class Requirement(NamedTuple):
    text: str
    path: str  # the file that states it, or the metadata folder
    distribution: str | None = None  # the one that states it; None for a requirements file or a dependency group
    member: Member | None = None  # that distribution, where its source is at hand
    extra: str | None = None
    group: str | None = None

    @property
    def name(self) -> str:
        return required_name(self.text)

    @property
    def without_marker(self) -> str:
        return self.text.partition(";")[0].strip()

    @property
    def stated_by(self) -> str:
        if self.distribution:
            return f"{self.distribution}[{self.extra}]" if self.extra else self.distribution
        return f"the group {self.group} in {self.path}" if self.group else self.path


def stated_in(metadata: Metadata, path: str, member: Member | None = None) -> Iterator[Requirement]:
    for extra, texts in [(None, metadata.requires), *metadata.extras.items()]:
        yield from (Requirement(text, path, metadata.name, member, extra) for text in texts)


def stated_nearby(tree: DiskTree) -> Iterator[Requirement]:
    """In the dependency groups and requirements files of the working directory, and above it in its checkout."""
    here = Path.cwd()
    top = top_of_checkout(here) or here
    for folder in (tree.path(str(each)) for each in (here, *here.parents) if each.is_relative_to(top)):
        for name in sorted(tree.listdir(folder).files, key=len):
            try:
                if name == "pyproject.toml":
                    yield from _in_groups(tree, join(folder, name))
                elif fnmatch(name, "*requirements*.txt"):
                    yield from _in_requirements_file(tree, join(folder, name))
            except FileError:
                continue  # `check` reports such a file


def _in_groups(tree: DiskTree, path: str) -> Iterator[Requirement]:
    from nslint.environments.needs import dependency_groups  # slow to import, and most answers do not get here

    pyproject = read_toml(tree, path)
    groups, poetry = dependency_groups(pyproject), pyproject.table("tool", "poetry", "group")
    groups |= {name: list(poetry.table(name, "dependencies")) for name in poetry}
    return (Requirement(text, path, group=group) for group, texts in groups.items() for text in texts)


def _in_requirements_file(tree: DiskTree, path: str) -> Iterator[Requirement]:
    from nslint.environments.requirements_file import read_lines

    return (Requirement(line.target, path) for line in read_lines(tree.read(path)) if line.target)


def usual_distribution(module: str) -> str | None:
    return next((name for top, name in _USUAL_DISTRIBUTIONS.items() if is_at_or_below(module, top)), None)


def usual_import_name(distribution: str) -> str | None:
    wanted = normalise(distribution)
    return next((top for top, name in _USUAL_DISTRIBUTIONS.items() if normalise(name) == wanted), None)


def names_that_may_provide(module: str) -> set[str]:
    """Normalised: `pyyaml` for `yaml`, `psycopg2-binary` for `psycopg2.sql`, `azure-core` for `azure.core.pipeline`."""
    parts = module.split(".")
    stems = [normalise("-".join(parts[:end])) for end in range(1, len(parts) + 1)]
    stems += [normalise(name) for name in [usual_distribution(module)] if name]
    return {start + stem + end for stem in stems for start in ("", "py", "python-") for end in ("", *_FLAVOURS)}
