"""Close what an installer is asked for under its dependencies. Each tool finds a requirement's folder."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from nslint.files.toml import Table
from nslint.model.installs import Mode, Plan, Step
from nslint.model.names import normalise, required_name
from nslint.model.requirements import applies, extras_of
from nslint.repository import Repository

_NO_PYPROJECT = Table({}, "")


class Need(NamedTuple):
    """A requirement, with the folder that the tool would install it from."""

    name: str
    folder: str | None = None  # None: from an index, unless something else in the plan gives the name a folder
    mode: Mode | None = "wheel"  # None: only its dependencies are installed
    extras: frozenset[str] = frozenset()


class Installer:
    """pip's view, where a dependency is only a name. The other tools refine `needs`."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        # No installer knows the distributions of an inventory, which are only source roots.
        self.by_path = {each.path: each for each in repository.distributions if each.installs.keys() != {"path"}}
        kept = (each for each in reversed(repository.kept) if each.path in self.by_path)
        self._by_name = {normalise(each.name): each.path for each in kept}
        self._known_needs: dict[tuple[str, str | None], list[Need]] = {}

    def pyproject(self, folder: str) -> Table:
        return self.repository.pyprojects.get(folder, _NO_PYPROJECT)

    def is_sibling(self, name: str) -> bool:
        return name in self._by_name

    def need_of(self, folder: str, mode: Mode | None, extras: Iterable[str] = ()) -> Need:
        name = self.by_path[folder].name if folder in self.by_path else ""
        return Need(normalise(name), folder, mode, frozenset(map(normalise, extras)))

    def need(self, requirement: str, folder: str) -> Need:
        """What a requirement of the project in `folder` asks for."""
        return Need(required_name(requirement), extras=extras_of(requirement))

    def needs(self, folder: str, extra: str | None) -> Iterable[Need]:
        """A project's own dependencies, or those of one extra."""
        project = self.pyproject(folder).table("project")
        if extra is not None:
            requirements = named_list(project.table("optional-dependencies"), extra)
        elif folder in self.by_path:
            requirements = list(self.by_path[folder].metadata.requires)
        else:
            requirements = project.strings("dependencies") or []
        return self.applying(requirements, folder)

    def applying(self, requirements: Iterable[str], folder: str) -> Iterator[Need]:
        for requirement in requirements:
            need = self.need(requirement, folder)
            if (need.folder or self.is_sibling(need.name)) and applies(requirement, self.repository.python):
                yield need

    def direct_needs(self, folder: str, extra: str | None = None) -> list[Need]:
        if (folder, extra) not in self._known_needs:
            self._known_needs[folder, extra] = list(self.needs(folder, extra))
        return self._known_needs[folder, extra]

    def plan(self, asked: Iterable[Need]) -> Plan:
        """Dependencies first, as pip installs them. A sibling that comes from an index counts as its wheel."""
        folders: dict[str, str] = {}
        modes: dict[str, Mode | None] = {}
        requires: dict[str, set[str]] = {}
        seen: set[tuple[str, str | None]] = set()
        pending: deque[tuple[Need, str | None]] = deque(
            (need, None) for need in sorted(asked, key=lambda need: need.folder is None)
        )
        while pending:
            need, required_by = pending.popleft()
            folder = need.folder or folders.get(need.name) or self._by_name.get(need.name)
            if folder is None:
                continue
            folders.setdefault(need.name, folder)
            if need.folder or folder not in modes:
                modes[folder] = _stronger(modes.get(folder), need.mode)
            requires.setdefault(folder, set())
            if required_by and required_by != folder:
                requires[required_by].add(folder)
            for extra in (None, *sorted(need.extras)):
                if (folder, extra) not in seen:
                    seen.add((folder, extra))
                    for further in self.direct_needs(folder, extra):
                        # A name is looked up only once all that are given by path are known.
                        (pending.appendleft if further.folder else pending.append)((further, folder))
        heights = _heights(requires)
        steps = [Step(mode, folder) for folder, mode in modes.items() if mode and folder in self.by_path]
        steps.sort(key=lambda step: normalise(self.by_path[step.distribution].name), reverse=True)
        return tuple(sorted(steps, key=lambda step: heights[step.distribution]))


def named_list(table: Table, name: str) -> list[str]:
    """An extra's or a group's list, whatever the spelling of its name."""
    return [text for key in table if normalise(key) == name for text in table.strings(key) or ()]


def group_requirements(pyproject: Table, groups: Iterable[str]) -> Iterator[str]:
    """The requirements of these PEP 735 dependency groups, and of those that they include."""
    table = pyproject.table("dependency-groups")
    unread = {normalise(key): key for key in table}
    pending = list(groups)
    while pending:
        if key := unread.pop(normalise(pending.pop()), None):
            for item in table.peek(list, key) or ():
                if isinstance(item, str):
                    yield item
                elif isinstance(item, dict):
                    pending.append(str(item.get("include-group")))


def setuptools_mode(editable_mode: str | None) -> Mode | None:
    """The mode that this value of setuptools' `editable_mode` setting selects, unless it is the default one."""
    modes: dict[str, Mode] = {"compat": "compat", "strict": "strict"}
    return modes.get((editable_mode or "").lower())


def _stronger(earlier: Mode | None, later: Mode | None) -> Mode | None:
    """Asked for both as a wheel and editable, a project is installed editable."""
    return later if earlier is None or (earlier == "wheel" and later) else earlier


def _heights(requires: Mapping[str, set[str]]) -> dict[str, int]:
    """How long a chain of dependencies hangs below each. A cycle is cut where the walk closes it."""
    heights: dict[str, int] = {}
    entered = set()
    stack = sorted(requires)
    while stack:
        folder = stack[-1]
        if folder not in entered:
            entered.add(folder)
            stack += sorted(requires[folder] - entered)
        else:
            stack.pop()
            heights.setdefault(folder, 1 + max((heights.get(other, 0) for other in requires[folder]), default=0))
    return heights
