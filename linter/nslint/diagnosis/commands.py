"""What to type, with the tool that manages the repository or else the environment."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from nslint.diagnosis.managers import SPELLINGS, Manager, is_locked, managers_in, managers_of
from nslint.diagnosis.members import Member, Members
from nslint.diagnosis.requirements import Requirement
from nslint.installed.installed import Installed
from nslint.installed.shell import Shell
from nslint.model.paths import ROOT, basename, join, leaves_tree, parent


def command_line(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def argument(path: str) -> str:
    """With `./` before it, no installer takes a path for an option or for a project's name."""
    return path if path == ROOT or leaves_tree(path) else f"./{path}"


def program(path: str) -> str:
    """cmd.exe takes a slash in a program's name for the start of an option."""
    return argument(path).replace("/", os.sep)


class Advice(NamedTuple):
    remedy: str
    command: str


class Commands:
    def __init__(self, shell: Shell, members: Members) -> None:
        self._shell = shell
        self._members = members

    def install_member(self, member: Member, remedy: str, *, again: bool = False) -> Advice:
        """Install a project as editable. `again`: in place of an install that is there."""
        managers = managers_of(self._shell, self._members, member)
        if again:  # Poetry and PDM do not reinstall a dependency that seems to be there
            managers = (each for each in managers if each.tool == "uv" or each.folder == member.folder)
        if manager := self._in_charge(managers):
            options = ["--package", member.name] if manager.tool == "uv" else []
            if again and manager.tool == "uv":  # without the upgrade, uv looks for a moved folder where its lock has it
                options += ["--reinstall-package", member.name, "--upgrade-package", member.name]
            return self._by_manager(manager, options, remedy)
        projects = self._members.with_missing_siblings(member)
        editables = [word for each in projects for word in ("-e", argument(each.folder))]
        # pip always reinstalls a folder, and with --force-reinstall it would do so to all dependencies too.
        is_forced = again and self._shell.layout.made_by_uv
        return Advice(remedy, self.install(*editables, again=member.name if is_forced else None))

    def install_requirement(self, requirement: Requirement, remedy: str) -> Advice:
        member = requirement.member
        if member:
            managers = managers_of(self._shell, self._members, member)
            # Only uv can be asked for an extra of another project than its own.
            managers = (m for m in managers if m.tool == "uv" or m.folder == member.folder or not requirement.extra)
        elif requirement.group:
            managers = managers_in(self._shell, parent(requirement.path))
        else:
            is_listed = basename(requirement.path).endswith(".txt")
            words = ["-r", argument(requirement.path)] if is_listed else [requirement.without_marker]
            return Advice(remedy, self.install(*words))
        manager = self._in_charge(managers)
        if manager is None:
            return Advice(remedy, self.install(requirement.without_marker))
        spelling = SPELLINGS[manager.tool]
        options = ["--package", member.name] if member and manager.tool == "uv" else []
        options += [spelling.extra, requirement.extra] if requirement.extra else []
        options += [spelling.group, requirement.group] if requirement.group else []
        remedy, command = self._by_manager(manager, options, remedy)
        # uv and PDM renew a stale lock by themselves. Poetry refuses to install.
        if manager.tool == "poetry" and not is_locked(self._shell, manager, requirement.name):
            project = [] if manager.folder == ROOT else [spelling.project, argument(manager.folder)]
            command = f"{command_line('poetry', 'lock', *project)} && {command}"
        return Advice(remedy, command)

    def reinstall(self, installed: Installed) -> str:
        name, version = installed.metadata.name, installed.metadata.version
        if installed.project:
            return self.install("--no-deps", "-e", argument(installed.project), again=name)
        if installed.built_from and self._shell.tree.is_dir(installed.built_from):
            return self.install("--no-deps", argument(installed.built_from), again=name)
        return self.install("--no-deps", f"{name}=={version}" if version else name, again=name)

    def install(self, *words: str, again: str | None = None) -> str:
        """With pip or `uv pip`. `again` names a distribution to install though it seems to be there."""
        shell, layout = self._shell, self._shell.layout
        if layout.kind == "packages":
            words = tuple(word for word in words if word != "-e")
            return command_line("pip", "install", "--upgrade", "--target", argument(layout.sites[0].path), *words)
        if layout.made_by_uv:
            is_uvs_default = shell.choice.chosen_by in ("VIRTUAL_ENV", ".venv")
            options = [] if is_uvs_default else ["--python", argument(layout.folder)]
            options += ["--reinstall-package", again] if again else []
            return command_line("uv", "pip", "install", *options, *words)
        if self._is_externally_managed:
            make_venv = command_line(self.python, "-m", "venv", ".venv")
            return f"{make_venv} && . .venv/bin/activate && {command_line('pip', 'install', *words)}"
        has_pip = shell.python.import_module("pip").result == "package"
        pip = [self.python, "-m", "pip"] if has_pip else ["pip", "--python", self.python]
        return command_line(*pip, "install", *(["--force-reinstall"] if again else []), *words)

    @property
    def python(self) -> str:
        """The environment's interpreter."""
        shell, layout = self._shell, self._shell.layout
        if shell.choice.program:
            return shell.choice.program
        versioned = "bin/python{}.{}".format(*shell.stack.release)
        names = ["Scripts/python.exe", "python.exe"] if layout.is_windows else ["bin/python", versioned]
        paths = [join(layout.folder, name) for name in (names if layout.kind == "venv" else reversed(names))]
        path = next(filter(shell.tree.is_file, paths), None)
        on_path = shutil.which("python", path=shell.invocation.variables.get("PATH"))
        return "python" if path is None or (on_path and shell.tree.path(on_path) == path) else program(path)

    @property
    def _is_externally_managed(self) -> bool:
        folders = self._shell.standard_library.folders if self._shell.layout.kind == "installation" else []
        return any(self._shell.tree.is_file(f"{folder}/EXTERNALLY-MANAGED") for folder in folders)

    @property
    def _has_no_environment(self) -> bool:
        """Whether the user stands in a fresh checkout, or has not activated the environment that a tool keeps."""
        return self._shell.choice.chosen_by == "PATH" and self._shell.layout.kind == "installation"

    def _is_environment_of(self, manager: Manager) -> bool:
        return self._shell.layout.folder == join(manager.folder, ".venv")

    def _in_charge(self, managers: Iterable[Manager]) -> Manager | None:
        """The first that would install into this environment, or that would make the one that the user lacks."""
        fits_any = self._shell.choice.chosen_by == "VIRTUAL_ENV" or self._has_no_environment
        candidates = list(managers)
        return next(filter(self._is_environment_of, candidates), candidates[0] if candidates and fits_any else None)

    def _by_manager(self, manager: Manager, options: list[str], remedy: str) -> Advice:
        spelling = SPELLINGS[manager.tool]
        is_inside = Path.cwd().is_relative_to(Path(manager.folder).absolute())
        # From a member of a workspace, uv finds the root. The others would take the member for the project.
        is_found_unasked = manager.folder == ROOT or (is_inside and manager.tool == "uv")
        project = [] if is_found_unasked else [spelling.project, argument(manager.folder)]
        if self._has_no_environment:
            start = command_line(manager.tool, "run", *project, "python")
            remedy += f", then start Python with `{start}`: this one is not the project's"
        elif manager.tool == "uv" and not self._is_environment_of(manager):
            options = [*options, "--active"]
        return Advice(remedy, command_line(*spelling.install, *options, *project))
