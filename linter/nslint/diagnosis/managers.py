"""Which of uv, Poetry and PDM installs a project, and how each is asked to."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from nslint.diagnosis.installers import argument, command_line, option
from nslint.diagnosis.members import Member, Members
from nslint.diagnosis.requirements import toml_or_empty, unmet_python_requirement
from nslint.files.toml import Table
from nslint.installed.shell import Shell
from nslint.installed.shell_installs import ShellInstalls
from nslint.model.names import normalise
from nslint.model.paths import ROOT, ancestors, join

Tool = Literal["uv", "poetry", "pdm"]
_TOOLS: tuple[Tool, ...] = ("uv", "poetry", "pdm")
_PROJECT_OPTIONS: dict[Tool, str] = {"uv": "--project", "poetry": "-C", "pdm": "-p"}
_EXTRA_IN_MARKER = re.compile(r"""extra == ["']([\w.-]+)""")


class WantedDistribution(NamedTuple):
    """A distribution to install, and where the manager's project asks for it, if that is known."""

    name: str
    owner: Member | None = None  # the project that it is, or that requires it
    extra: str | None = None
    group: str | None = None


class Manager:
    """A tool, and the folder of the project that it is run in, as the shell names that."""

    def __init__(self, shell: Shell, tool: Tool, folder: str) -> None:
        self._shell = shell
        self.tool = tool
        self.folder = folder

    @property
    def environment(self) -> str:
        """Where the tool keeps the project's environment, if it keeps it with the project."""
        stated = self._shell.invocation.variables.get("UV_PROJECT_ENVIRONMENT") if self.tool == "uv" else None
        return self._shell.tree.path(self.folder, stated or ".venv")

    @property
    def start_python(self) -> str:
        return command_line(self.tool, "run", *self._project_option, "python")

    @property
    def index_options(self) -> list[str]:
        """The project's own indexes, for pip. It would otherwise look for a private name on the public one."""
        stated = self._read("pyproject.toml").peek(list, "tool", self.tool, "source") or ()
        options: list[str] = []
        for source in (source for source in stated if isinstance(source, dict) and "url" in source):
            if self.tool == "poetry":
                replaces_pypi = source.get("priority", "primary") == "primary" and "--index-url" not in options
            else:
                replaces_pypi = source.get("name") == "pypi"
            other = "--find-links" if source.get("type") == "find_links" else "--extra-index-url"
            options += ["--index-url" if replaces_pypi else other, str(source["url"])]
        return options

    def locks(self, name: str) -> bool:
        return normalise(name) in self._locked

    def would_only_add(self, installs: ShellInstalls) -> bool:
        """Whether an install would go into the shell's environment, and replace nothing in it."""
        # uv deletes an environment that it finds unfit, for reasons that no file shows. Poetry 1 removes extras.
        if self.tool == "uv" or (self.tool == "poetry" and self._is_locked_by_poetry_1):
            return False
        pyproject = self._read("pyproject.toml")
        if not self._uses_this_environment or unmet_python_requirement(pyproject, self._shell.stack.release):
            return False
        found = ((installs.named(name), entries) for name, entries in self._locked.items())
        return all(
            installed.metadata.version in [entry.peek(str, "version") for entry in entries]
            for installed, entries in found
            if installed
        )

    def install(self, wanted: WantedDistribution) -> str:
        commands = {"uv": self._by_uv, "poetry": self._by_poetry, "pdm": self._by_pdm}[self.tool](wanted)
        return " && ".join(command_line(self.tool, *words, *self._project_option) for words in commands)

    def _by_uv(self, wanted: WantedDistribution) -> Iterator[list[str]]:
        package = wanted.owner.name if wanted.owner else None
        yield [
            "sync",
            *option("--package", package),
            *option("--extra", wanted.extra),
            *option("--group", wanted.group),
        ]

    def _by_poetry(self, wanted: WantedDistribution) -> Iterator[list[str]]:
        if self._lock.peek(str, "metadata", "content-hash") != _poetry_hash(self._read("pyproject.toml")):
            yield ["lock"]  # or Poetry refuses to install
        group, extra = wanted.group or self._locked_group(wanted.name, "main"), wanted.extra
        if not (group or extra):
            markers = (entry.values.get("markers") for entry in self._locked.get(normalise(wanted.name), ()))
            extra = next(iter(_EXTRA_IN_MARKER.findall(str(list(markers)))), None)
        options = [] if self._is_own_project(wanted) else ["--no-root"]
        yield ["install", *options, *option("--with", group), *option("--extras", extra)]

    def _by_pdm(self, wanted: WantedDistribution) -> Iterator[list[str]]:
        group = wanted.group or wanted.extra or self._locked_group(wanted.name, "default")
        locked_groups = [str(name) for name in self._lock.peek(list, "metadata", "groups") or ["default"]]
        is_own = self._is_own_project(wanted)
        is_locked = is_own or self.locks(wanted.name)
        if not is_locked or (group and group not in locked_groups):
            groups = dict.fromkeys([*locked_groups, group or "default"])
            yield ["lock", "--update-reuse", "-G", ",".join(groups)]
        options = [] if is_own else ["--no-self"]
        yield ["sync", *options, *option("-G", group)]

    def _is_own_project(self, wanted: WantedDistribution) -> bool:
        return wanted.owner is not None and (wanted.owner.name, wanted.owner.folder) == (wanted.name, self.folder)

    def _locked_group(self, name: str, usual: str) -> str | None:
        """A group that brings a locked distribution, unless the tool's usual one does."""
        groups = [
            group for entry in self._locked.get(normalise(name), ()) for group in entry.peek(list, "groups") or ()
        ]
        return str(groups[0]) if groups and usual not in groups else None

    @property
    def _uses_this_environment(self) -> bool:
        """Whether the tool would install into the shell's environment.

        Which of its candidates it takes depends on its settings, so all that exist must agree.
        """
        shell, variables = self._shell, self._shell.invocation.variables
        candidates = [variables.get("VIRTUAL_ENV") or variables.get("CONDA_PREFIX")]
        candidates += [self.environment] if shell.tree.is_dir(self.environment) else []
        saved = join(self.folder, ".pdm-python")
        if self.tool == "pdm" and (python := variables.get("PDM_PYTHON") or self._text(saved).strip()):
            candidates.append(shell.tree.path(self.folder, python, "../.."))
        stated = list(filter(None, candidates))
        is_same = (shell.is_same_place(folder, shell.layout.folder) for folder in stated)
        return shell.layout.kind == "venv" and bool(stated) and all(is_same)

    @property
    def _is_locked_by_poetry_1(self) -> bool:
        return (self._lock.peek(str, "metadata", "lock-version") or "") < "2.1"

    @property
    def _project_option(self) -> list[str]:
        # From a member of a workspace, uv finds the root. The others would take the member for the project.
        is_inside = self.tool == "uv" and Path.cwd().is_relative_to(Path(self.folder).absolute())
        return [] if self.folder == ROOT or is_inside else [_PROJECT_OPTIONS[self.tool], argument(self.folder)]

    @cached_property
    def _lock(self) -> Table:
        return self._read(f"{self.tool}.lock")

    @cached_property
    def _locked(self) -> dict[str, list[Table]]:
        """The entries of the lock file by name. A lock may hold several versions of one name."""
        entries: dict[str, list[Table]] = {}
        if self._lock.peek(list, "package"):
            for entry in self._lock.tables_among("package"):
                entries.setdefault(normalise(entry.peek(str, "name") or ""), []).append(entry)
        return entries

    def _read(self, name: str) -> Table:
        return toml_or_empty(self._shell.tree, join(self.folder, name))

    def _text(self, path: str) -> str:
        return self._shell.tree.text(path) if self._shell.tree.is_file(path) else ""


def _poetry_hash(pyproject: Table) -> str:
    """The `content-hash` of a lock that is up to date: a digest of the settings that decide what is locked."""

    def stated(keys: tuple[str, ...], *table: str) -> dict[str, object]:
        return {key: value for key, value in (pyproject.peek(dict, *table) or {}).items() if key in keys}

    oldest_keys = ("dependencies", "source", "extras", "dev-dependencies")
    poetry = stated((*oldest_keys, "group"), "tool", "poetry")
    project = stated(("requires-python", "dependencies", "optional-dependencies"), "project")
    tables = {"project": project, "dependency-groups": pyproject.peek(dict, "dependency-groups")}
    standard = {name: table for name, table in tables.items() if table}
    content: dict[str, object] = dict.fromkeys(oldest_keys) | poetry  # as it was before Poetry read `[project]`
    if standard:
        content = {**standard, "tool": {"poetry": poetry}}
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()


def managers_of(shell: Shell, members: Members, member: Member) -> Iterator[Manager]:
    """Each project at or above a member that installs it, the nearest first."""
    if members.checkout is None or member.distribution not in members.checkout.repository.distributions:
        return
    own = member.distribution.path
    is_in_workspace = any(own in folders for folders in members.checkout.repository.workspaces)
    for folder in (own, *ancestors(own)):
        place = members.path(member, folder)
        if is_in_workspace and members.pyproject(folder).peek(dict, "tool", "uv", "workspace") is not None:
            yield Manager(shell, "uv", place)
        elif folder == own:
            yield from managers_in(shell, place)
        else:
            others = (manager for manager in managers_in(shell, place) if manager.tool != "uv")
            yield from (manager for manager in others if manager.locks(member.name))


def managers_in(shell: Shell, folder: str) -> Iterator[Manager]:
    """Yield the managers that have left their lock file in a folder."""
    return (Manager(shell, tool, folder) for tool in _TOOLS if shell.tree.is_file(join(folder, f"{tool}.lock")))
