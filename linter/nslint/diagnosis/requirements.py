"""What the projects and files around a user ask to have installed."""

from __future__ import annotations

from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from nslint.diagnosis.members import Member
from nslint.files.disk_tree import DiskTree
from nslint.files.git import top_of_checkout
from nslint.files.toml import Table, read_toml
from nslint.model.distribution import Metadata
from nslint.model.errors import FileError
from nslint.model.names import required_name
from nslint.model.paths import join
from nslint.requirements.clean_install import allows


class DeclaredRequirement(NamedTuple):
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
        if self.extra:
            return f"the extra {self.extra} in {self.path}"
        return f"the group {self.group} in {self.path}" if self.group else self.path


def stated_in(metadata: Metadata, path: str, member: Member | None = None) -> Iterator[DeclaredRequirement]:
    for extra, texts in [(None, metadata.requires), *metadata.extras.items()]:
        yield from (DeclaredRequirement(text, path, metadata.name, member, extra) for text in texts)


def stated_nearby(tree: DiskTree) -> Iterator[DeclaredRequirement]:
    """Yield the requirements in pyproject.toml and requirements files, from here up to the top of the checkout."""
    here = Path.cwd()
    top = top_of_checkout(here) or here
    for folder in (tree.path(str(above)) for above in (here, *here.parents) if above.is_relative_to(top)):
        for name in sorted(tree.listdir(folder).files, key=len):
            try:
                if name == "pyproject.toml":
                    pyproject = read_toml(tree, join(folder, name))
                    yield from stated_by_application(pyproject, pyproject.path)
                    yield from stated_in_groups(pyproject, pyproject.path)
                elif fnmatch(name, "*requirements*.txt"):
                    yield from stated_in_file(tree, join(folder, name))
            except FileError:
                continue  # `check` reports such a file


def stated_in_groups(pyproject: Table, path: str, member: Member | None = None) -> Iterator[DeclaredRequirement]:
    # These are slow to import, and most answers do not get here.
    from nslint.environments.needs import dependency_groups, named_lists

    try:
        groups, poetry = dependency_groups(pyproject), pyproject.table("tool", "poetry", "group")
        groups |= named_lists(pyproject.table("tool", "pdm", "dev-dependencies"))
        groups |= {name: list(poetry.table(name, "dependencies")) for name in poetry}
    except FileError:
        return  # `check` reports such a file
    yield from (
        DeclaredRequirement(text, path, member=member, group=group) for group in groups for text in groups[group]
    )


def stated_by_application(pyproject: Table, path: str) -> Iterator[DeclaredRequirement]:
    """Yield the dependencies and extras of a project that is no distribution, such as the root of a workspace."""
    poetry = [name for name in pyproject.peek(dict, "tool", "poetry", "dependencies") or () if name != "python"]
    for text in pyproject.peek(list, "project", "dependencies") or poetry:
        yield DeclaredRequirement(str(text), path)
    for extra in pyproject.peek(dict, "project", "optional-dependencies") or ():
        for text in pyproject.peek(list, "project", "optional-dependencies", extra) or ():
            yield DeclaredRequirement(str(text), path, extra=extra)


def stated_in_file(tree: DiskTree, path: str) -> Iterator[DeclaredRequirement]:
    from nslint.environments.requirements_file import read_lines

    return (DeclaredRequirement(line.target, path) for line in read_lines(tree.read(path)) if line.target)


def is_left_in_place(requirement: str, version: str | None) -> bool:
    """Whether an installer keeps an installed version for a requirement. For one with an address, it does not."""
    return "@" not in requirement.partition(";")[0] and allows(requirement, version or "0")


def toml_or_empty(tree: DiskTree, path: str) -> Table:
    """Read a TOML file, and take a damaged one for empty. `check`, or its own tool, says what is wrong with it."""
    try:
        return read_toml(tree, path)
    except FileError:
        return Table({}, path)


def unmet_python_requirement(pyproject: Table, release: tuple[int, int, int]) -> str | None:
    """A project's `requires-python`, if this release of Python is outside it."""
    stated = pyproject.peek(str, "project", "requires-python")
    return stated if stated and not is_left_in_place(f"python{stated}", "{}.{}.{}".format(*release)) else None
