"""What to type to install something. No command takes away what imports now."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from nslint.diagnosis.installers import InstallCommands, argument, command_line, option
from nslint.diagnosis.managers import Manager, WantedDistribution, managers_in, managers_of
from nslint.diagnosis.members import Member, Members
from nslint.diagnosis.neighbours import Clash, clashes_of
from nslint.diagnosis.requirements import (
    DeclaredRequirement,
    is_left_in_place,
    stated_in_file,
    toml_or_empty,
    unmet_python_requirement,
)
from nslint.files.toml import Table
from nslint.installed.distributions import InstalledDistribution, recorded_address
from nslint.installed.shell import Shell
from nslint.installed.shell_installs import ShellInstalls
from nslint.model.names import normalise, required_name
from nslint.model.paths import basename, join, parent
from nslint.model.requirements import applies


class InstallAdvice(NamedTuple):
    remedy: str
    command: str | None


class Commands:
    def __init__(self, shell: Shell, installs: ShellInstalls, members: Members) -> None:
        self._shell = shell
        self._installs = installs
        self._members = members
        self._installer = InstallCommands(shell, self._index_options)

    @property
    def python(self) -> str:
        return self._installer.python

    def install_member(self, member: Member, remedy: str, *, again: bool = False) -> InstallAdvice:
        """Advise how to install a project, as editable where that works. With `again`, it replaces an install."""
        shell, installs, members = self._shell, self._installs, self._members
        wanted = WantedDistribution(member.name, member)
        managers = list(managers_of(shell, members, member))
        if managers and self._has_no_environment:
            return self._in_new_environment(managers[0], wanted, remedy)
        projects = members.with_missing_siblings(member)
        if obstacle := self._obstacle(member, projects, remedy):
            return InstallAdvice(obstacle, None)

        copied: dict[str, Clash] = {}  # by name, the projects that work only as wheels, and why
        for project in projects:
            for clash in clashes_of(shell, installs, members, project):
                if not clash.wheel_fits:
                    advice = f"{clash.file} would hide {clash.lost}: mend that as `nslint check` says, then {remedy}"
                    return InstallAdvice(advice, None)
                copied.setdefault(project.name, clash)
        if copied:
            clash = copied[min(copied)]
            remedy += f". It must be a copy: under an editable install, {clash.file} would hide {clash.lost}"
        # Poetry and PDM do not reinstall what seems to be there.
        elif not again and (manager := self._that_only_adds(managers)):
            return InstallAdvice(remedy, manager.install(wanted))

        # pip always reinstalls a folder, and with --force-reinstall it would do so to all dependencies too.
        forced = member.name if again and self._installer.is_uv else None
        return InstallAdvice(remedy, self._installer.install(*self._requests_for(projects, copied), again=forced))

    def _obstacle(self, member: Member, projects: Sequence[Member], remedy: str) -> str | None:
        """Return what the user must do first, where no installer can add these projects to the environment."""
        for project in projects:
            if needed := unmet_python_requirement(self._pyproject(project.folder), self._shell.stack.release):
                return f"use another Python, as {project.name} requires {needed}; then {remedy}"
        if conda := self._installs.conda_package_of(member.name):
            return f"update {conda.name} with conda, which installed it; or remove it with conda, and {remedy}"
        return None

    def install_requirement(self, requirement: DeclaredRequirement, remedy: str) -> InstallAdvice:
        member, folder = requirement.member, parent(requirement.path)
        if member:
            # Only uv can be asked for an extra of another project than its own.
            managers = [
                manager
                for manager in managers_of(self._shell, self._members, member)
                if manager.tool == "uv" or manager.folder == member.folder or not requirement.extra
            ]
        else:
            managers = list(managers_in(self._shell, folder)) if basename(requirement.path) == "pyproject.toml" else []
        wanted = WantedDistribution(requirement.name, member, requirement.extra, requirement.group)
        if managers and self._has_no_environment:
            return self._in_new_environment(managers[0], wanted, remedy)
        if manager := self._that_only_adds(managers):
            return InstallAdvice(remedy, manager.install(wanted))
        return InstallAdvice(remedy, self._installer.install(self._words_for(requirement)))

    def reinstall(self, installed: InstalledDistribution) -> str | None:
        """Return the command that reinstalls a distribution from where it came.

        Return None if that place is gone: an index may have something else under the same name.
        """
        name, version, tree = installed.metadata.name, installed.metadata.version, self._shell.tree
        if conda := self._installs.conda_package_of(name):
            return self._installer.by_conda(conda)
        if folder := installed.project or installed.built_from:
            member = self._members.named(name)
            if member and not tree.is_dir(folder):
                folder = member.folder
            if not tree.is_dir(folder):
                return None
            words = ["-e", argument(folder)] if installed.project else [argument(folder)]
        elif address := recorded_address(tree, installed):
            words = [f"{name} @ {address}"]
        else:
            words = [f"{name}=={version}" if version else name]
        return self._installer.install(["--no-deps", *words], again=name, site=parent(installed.info))

    def reinstall_with_conda(self, module: str) -> tuple[str, str | None] | None:
        """The conda package that lists a module, and the command that restores it."""
        package = self._installs.conda_package_listing(module)
        return (package.name, self._installer.by_conda(package)) if package else None

    def install(self, name: str, versions: str = "") -> str | None:
        """Return the command that installs a distribution from the index."""
        conda = self._installs.conda_package_of(name)
        return self._installer.by_conda(conda, versions) if conda else self._installer.install([name + versions])

    def _requests_for(self, projects: Sequence[Member], copied: Container[str]) -> list[list[str]]:
        """Return the arguments of each `pip install` that the projects take. Those not `copied` are editable.

        Left to itself, an installer replaces what it finds unfit. Where it would, it is only asked for what is absent.
        """
        words: list[str] = []
        texts: list[str] = []
        for project in projects:
            if project.name not in copied:
                words.append("-e")
            words.append(argument(project.folder))
            requires = project.distribution.metadata.requires
            texts += (text for text in requires if applies(text, self._shell.stack.release[:2]))
        if self._can_resolve(texts):
            return [words]
        absent = [text.partition(";")[0].strip() for text in texts if self._is_from_index(required_name(text))]
        requests = [["--no-deps", *words]]
        if absent:
            requests.append(list(dict.fromkeys(absent)))
        return requests

    def _can_resolve(self, requirements: Sequence[str]) -> bool:
        """Whether the installer may see to these requirements by itself, and would only add to the environment."""
        # pip refuses a sibling that is given as editable, and also required by its address.
        is_addressed = any("@" in text and self._members.named(required_name(text)) for text in requirements)
        is_copied_in = self._shell.layout.kind == "packages" and not self._installer.is_uv
        return not (is_addressed or is_copied_in or any(map(self._would_replace, requirements)))

    def _is_from_index(self, name: str) -> bool:
        return name not in self._installs and not self._members.named(name)

    def _would_replace(self, requirement: str) -> bool:
        installed = self._installs.named(required_name(requirement))
        if installed is None:
            return False
        member = self._members.named(installed.metadata.name)
        if member and self._installer.is_uv and installed.project != member.folder:
            return True  # uv follows `tool.uv.sources` to the member's folder
        return not is_left_in_place(requirement, installed.metadata.version)

    def _words_for(self, requirement: DeclaredRequirement) -> list[str]:
        """Return the installer's arguments for a requirement.

        The file that states it may also say where it comes from, so that file is given where it can be.
        """
        path = requirement.path
        if path.endswith(".txt"):
            texts = [stated.text for stated in stated_in_file(self._shell.tree, path)]
            if not any(map(self._would_replace, texts)):
                return ["-r", argument(path)]
        elif self._installer.is_uv and requirement.name in self._names_with_uv_source(requirement):
            if requirement.group:
                return ["--group", f"{argument(path)}:{requirement.group}"]
            return ["-r", argument(path), *option("--extra", requirement.extra)]
        return [requirement.without_marker]

    def _names_with_uv_source(self, requirement: DeclaredRequirement) -> Iterator[str]:
        managers = managers_of(self._shell, self._members, requirement.member) if requirement.member else ()
        for folder in (parent(requirement.path), *(manager.folder for manager in managers)):
            yield from map(normalise, self._pyproject(folder).peek(dict, "tool", "uv", "sources") or ())

    def _index_options(self) -> list[str]:
        """Return pip's options for the indexes of the nearest project of Poetry or PDM."""
        folders = (self._shell.tree.path(str(folder)) for folder in (Path.cwd(), *Path.cwd().parents))
        managers = (manager for folder in folders for manager in managers_in(self._shell, folder))
        return next((manager.index_options for manager in managers), [])

    def _pyproject(self, folder: str) -> Table:
        return toml_or_empty(self._shell.tree, join(folder, "pyproject.toml"))

    @property
    def _has_no_environment(self) -> bool:
        """Whether the user stands in a fresh checkout, or has not activated the environment that a tool keeps."""
        is_bare = self._shell.choice.chosen_by == "PATH" and self._shell.layout.kind == "installation"
        return is_bare and not self._shell.invocation.variables.get("VIRTUAL_ENV")

    def _that_only_adds(self, managers: Iterable[Manager]) -> Manager | None:
        return next((manager for manager in managers if manager.would_only_add(self._installs)), None)

    def _in_new_environment(self, manager: Manager, wanted: WantedDistribution, remedy: str) -> InstallAdvice:
        if self._shell.tree.is_dir(manager.environment):
            ask = command_line("--venv", manager.environment)
            return InstallAdvice(
                f"this Python is not the project's: activate {manager.environment}, or ask with {ask}", None
            )
        remedy += f", then start Python with `{manager.start_python}`: this one is not the project's"
        return InstallAdvice(remedy, manager.install(wanted))
