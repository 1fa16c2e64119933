"""All that the search for a cause may look at."""

from __future__ import annotations

from typing import NamedTuple

from nslint.diagnosis.commands import Commands
from nslint.diagnosis.members import Members
from nslint.files.tree import Tree
from nslint.importsystem.interpreter import Module
from nslint.installed.shell import Shell
from nslint.installed.shell_installs import ShellInstalls
from nslint.model.names import module_stem
from nslint.model.paths import join


class ImportQuestion(NamedTuple):
    module: str
    importer: str | None  # the file whose statement fails; None for the user's own
    shell: Shell
    installs: ShellInstalls
    members: Members
    commands: Commands

    @property
    def steps(self) -> list[Module]:
        """The module's parents and the module, up to the first that is not found."""
        return self.shell.python.trace(self.module)

    def whose(self, file: str | None) -> str:
        """`, from NAME VERSION,` for a file that a distribution installed, to follow the file in a sentence."""
        owner = self.installs.owner_of(file) if file else None
        return f", from {owner.metadata.name} {owner.metadata.version or ''}".rstrip() + "," if owner else ""


def holds_python(tree: Tree, place: str) -> bool:
    """Whether a place is a Python file, or a folder with one at any depth."""
    return any(path.endswith(".py") for path in tree.walk(place) or [place])


def holds_python_directly(tree: Tree, place: str) -> bool:
    """Whether a place is a Python file, or a folder with one directly in it."""
    return any(name.endswith(".py") for name in (place, *tree.listdir(place).files))


def place_of(tree: Tree, folder: str, module: str) -> str | None:
    """The file or folder below `folder` that has the path of a dotted name."""
    *above, last = module.split(".")
    holder = join(folder, *above)
    files, folders = tree.listdir(holder)
    name = last if last in folders else min((file for file in files if module_stem(file) == last), default=None)
    return join(holder, name) if name else None
