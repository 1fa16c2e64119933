"""What to type, with the tool that manages the repository or else the environment."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence

from nslint.audit.installed import Installed
from nslint.diagnosis.members import Member, Members
from nslint.diagnosis.shell import Shell, lies_in
from nslint.model.errors import FileError
from nslint.model.names import normalise
from nslint.model.paths import ROOT, ancestors, join, leaves_tree


def command_line(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def argument(path: str) -> str:
    """With `./` before it, no installer takes a path for an option or for a project's name."""
    return path if path == ROOT or leaves_tree(path) else f"./{path}"


class Commands:
    def __init__(self, shell: Shell, members: Members) -> None:
        self._shell = shell
        self._members = members

    def install_member(self, member: Member, *, again: bool = False) -> str:
        """Install a project as editable. `again`: in place of an install that is there."""
        if words := self._by_project_manager(member, again):
            return command_line(*words)
        projects = self._members.with_missing_siblings(member)
        editables = [word for each in projects for word in ("-e", argument(each.folder))]
        return self.install(*editables, again=member.name if again and self._uses_uv else None)

    def reinstall(self, installed: Installed) -> str:
        name, version = installed.metadata.name, installed.metadata.version
        if installed.project:
            return self.install("--no-deps", "-e", argument(installed.project), again=name)
        if installed.built_from and self._shell.tree.is_dir(installed.built_from):
            return self.install("--no-deps", argument(installed.built_from), again=name)
        return self.install("--no-deps", f"{name}=={version}" if version else name, again=name)

    def install(self, *words: str, again: str | None = None) -> str:
        """`again` names a distribution to install though it seems to be there."""
        layout = self._shell.layout
        if layout.kind == "packages":
            words = tuple(word for word in words if word != "-e")
            return command_line("pip", "install", "--upgrade", "--target", argument(layout.sites[0].path), *words)
        if self._uses_uv:
            options = [] if self._is_default else ["--python", argument(layout.folder)]
            return command_line(
                "uv", "pip", "install", *options, *(["--reinstall-package", again] if again else []), *words
            )
        if self._is_externally_managed:
            return (
                command_line(self.python, "-m", "venv", ".venv")
                + " && "
                + command_line(".venv/bin/pip", "install", *words)
            )
        has_pip = self._shell.python.import_module("pip").result == "package"
        pip = [self.python, "-m", "pip"] if has_pip else ["pip", "--python", self.python]
        return command_line(*pip, "install", *(["--force-reinstall"] if again else []), *words)

    @property
    def python(self) -> str:
        """The environment's interpreter."""
        layout, tree = self._shell.layout, self._shell.tree
        versioned = "bin/python{}.{}".format(*self._shell.stack.release)
        names = ["Scripts/python.exe", "python.exe"] if layout.is_windows else ["bin/python", versioned]
        paths = [join(layout.folder, name) for name in (names if layout.kind == "venv" else reversed(names))]
        path = next(filter(tree.is_file, paths), None)
        on_path = shutil.which("python", path=self._shell.invocation.variables.get("PATH"))
        return "python" if path is None or (on_path and tree.path(on_path) == path) else argument(path)

    @property
    def _uses_uv(self) -> bool:
        return self._shell.layout.made_by_uv

    @property
    def _is_default(self) -> bool:
        """Whether uv would choose this environment unasked."""
        return self._shell.choice.chosen_by in ("VIRTUAL_ENV", ".venv")

    @property
    def _is_externally_managed(self) -> bool:
        folders = self._shell.standard_library.folders if self._shell.layout.kind == "installation" else []
        return any(self._shell.tree.is_file(f"{folder}/EXTERNALLY-MANAGED") for folder in folders)

    def _by_project_manager(self, member: Member, again: bool) -> Sequence[str] | None:
        """The command of uv, Poetry or PDM, where one of them installs this member into this very environment."""
        checkout, own = self._members.checkout, member.distribution.path
        if checkout is None or member.distribution not in checkout.repository.distributions:
            return None
        is_active = self._shell.choice.chosen_by == "VIRTUAL_ENV"
        for folder in (own, *ancestors(own)):
            place = self._members.path(member, folder)
            is_own_environment = self._shell.layout.folder == join(place, ".venv")
            tool = self._manager(member, folder) if is_own_environment or is_active else None
            if tool == "uv":
                is_inside = lies_in(os.getcwd().replace(os.sep, "/"), place) or place == ROOT
                words = ["uv", "sync", "--inexact", "--package", member.name]
                words += ["--reinstall-package", member.name] if again else []
                words += [] if is_inside else ["--project", argument(place)]
                return words if is_own_environment else [*words, "--active"]
            if tool and (not again or folder == own):  # neither reinstalls a dependency that seems to be there
                option = "-C" if tool == "poetry" else "-p"
                return [tool, "install", *([] if place == ROOT else [option, argument(place)])]
        return None

    def _manager(self, member: Member, folder: str) -> str | None:
        """The tool that installs a member as part of the project in a folder at or above it."""
        assert self._members.checkout is not None
        repository, own = self._members.checkout.repository, member.distribution.path
        pyproject = self._members.pyproject(folder)
        in_workspace = any(own in members for members in repository.workspaces)
        if in_workspace and pyproject.peek(dict, "tool", "uv", "workspace") is not None:
            return "uv"
        if folder == own and self._lock(member, folder, "uv") is not None:
            return "uv"
        for tool in ("poetry", "pdm"):
            lock = self._lock(member, folder, tool)
            if lock is not None and (folder == own or f'\nname = "{normalise(member.name)}"'.encode() in lock):
                return tool
        return None

    def _lock(self, member: Member, folder: str, tool: str) -> bytes | None:
        try:
            return self._shell.tree.read(self._members.path(member, join(folder, f"{tool}.lock")))
        except FileError:
            return None
