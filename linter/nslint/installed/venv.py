"""An installed environment as a repository with one plan. Its interpreter is never started."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from nslint.files.disk_tree import DiskTree
from nslint.installed.contents import read_contents
from nslint.installed.distributions import InstalledDistribution, find_installed
from nslint.installed.editables import editable_files, gone_places, served_places
from nslint.installed.extensions import Extensions
from nslint.installed.layout import SiteDirectory, Stack, find_layout, stack_layouts
from nslint.installed.leftovers import cache_only_folders, damaged_files
from nslint.installed.startup import StartupFile, read_startup_files
from nslint.model.distribution import INSTALLED, Distribution, Doubt, Metadata
from nslint.model.environments import Environment
from nslint.model.errors import FileError
from nslint.model.installs import Install, PathLine, PthFile, SitePlace, Step, UnknownLine
from nslint.model.names import normalise
from nslint.model.paths import join, prefix
from nslint.model.settings import PythonVersion
from nslint.repository import UNOWNED, Leftover, Repository

_ASK_FOR_ACCESS = "run nslint as a user who may read it"
_SHARED_PTH = "easy-install.pth"


def read_environment(paths: Sequence[Path], assumed_python: PythonVersion) -> Repository:
    """Read environments, stacked in the order of `paths`. `assumed_python` serves where none tells its version."""
    tree = DiskTree(os.getcwd())
    stack = stack_layouts([find_layout(tree, tree.path(str(path))) for path in paths], assumed_python)
    distributions, leftovers = _read_sites(tree, stack)
    plan = tuple(Step(mode, distribution.path) for distribution in distributions for mode in distribution.installs)
    first = str(paths[0])
    name = first if stack.python.folder == tree.path(first) else stack.python.folder
    unreadable = (Doubt(path, 1, reason, _ASK_FOR_ACCESS) for path, reason in tree.unlisted.items())
    return Repository(
        tree,
        tuple(distributions),
        stack.release[:2],
        only_environment=Environment(name, plan, stack.on_python_path),
        doubts=(*stack.doubts, *unreadable),
        leftovers=tuple(leftovers),
        is_python_given=True,
        is_for_windows=stack.python.is_windows,
    )


def _read_sites(tree: DiskTree, stack: Stack) -> tuple[list[Distribution], list[Leftover]]:
    """Return the distributions in all folders of packages, sorted, and the damage that is found there."""
    installed = {site: find_installed(tree, site) for site in stack.sites}
    for site in stack.sites:
        if site.path in tree.unlisted:
            raise FileError(site.path, tree.unlisted[site.path], hint=_ASK_FOR_ACCESS)
    identities = _identities([distribution for found in installed.values() for distribution in found])
    distributions: list[Distribution] = []
    leftovers: list[Leftover] = []
    for rank, site in enumerate(stack.sites, -len(stack.on_python_path)):  # 0 is the environment's own site-packages
        place = SitePlace(rank, site.path) if rank else SitePlace()
        reader = _SiteReader(tree, stack, site, place, installed[site])
        found = reader.distributions(identities)
        leftovers += reader.leftovers(identities, found)
        distributions += list(_with_superseded(found, distributions))
    return sorted(distributions, key=lambda distribution: distribution.path), leftovers


def _identities(installed: Sequence[InstalledDistribution]) -> dict[str, str]:
    """Map each metadata folder to the path that its distribution goes by.

    An editable install goes by its project's folder, as in a repository, unless another install shares that.
    """
    uses = Counter(distribution.project for distribution in installed)
    identities = {}
    for distribution in installed:
        project = distribution.project
        identities[distribution.info] = project if project and uses[project] == 1 else distribution.info
    return identities


def _with_superseded(found: Sequence[Distribution], earlier: Sequence[Distribution]) -> Iterator[Distribution]:
    """Yield the distributions found. A second copy is meant to lose to the first, so it promises no modules.

    Its installed files stay, since they can still hide others.
    """
    names = {normalise(distribution.name) for distribution in earlier if distribution.name != UNOWNED}
    for distribution in found:
        if normalise(distribution.name) in names:
            yield replace(distribution, files={}, metadata=distribution.metadata._replace(entry_points=()))
        else:
            yield distribution


class _SiteReader:
    """One folder of packages."""

    def __init__(
        self,
        tree: DiskTree,
        stack: Stack,
        site: SiteDirectory,
        place: SitePlace,
        installed: Sequence[InstalledDistribution],
    ) -> None:
        self._tree = tree
        self._python = stack.release[:2]
        self._folder = site.path
        self._place = place
        self._installed = installed
        self._contents = read_contents(tree, site.path, Extensions(tree, stack.python), installed)
        self._startup = self._by_owner(read_startup_files(tree, stack, site))

    def distributions(self, identities: Mapping[str, str]) -> list[Distribution]:
        found = [self._distribution(installed, identities[installed.info]) for installed in self._installed]
        if self._contents.owned[self._folder]:
            found.append(self._distribution(InstalledDistribution(self._folder, Metadata(UNOWNED)), self._folder))
        return found

    def leftovers(self, identities: Mapping[str, str], distributions: Sequence[Distribution]) -> Iterator[Leftover]:
        for installed in self._installed:
            yield from damaged_files(self._tree, self._folder, installed, self._contents, identities)
            startup = list(self._startup[installed.info].values())
            if gone := gone_places(self._tree, installed, startup):
                culprit = startup[0].path if startup else installed.info
                yield Leftover("stale-editable", culprit, identities[installed.info], files=tuple(gone))
        editables = [distribution for distribution in distributions if "editable" in distribution.installs]
        yield from cache_only_folders(self._folder, self._contents, editables)

    def _by_owner(self, files: Mapping[str, StartupFile]) -> dict[str, dict[str, StartupFile]]:
        """For each owner, its start-up files by the name that decides their order."""
        by_owner: dict[str, dict[str, StartupFile]] = {owner: {} for owner in self._contents.owned}
        linked = {installed.linked: installed.info for installed in self._installed}
        for owner, owned in self._contents.owned.items():
            for name in filter(files.__contains__, owned):
                file = files[name]
                if name == _SHARED_PTH:  # each line has its own owner
                    digits = len(str(len(file.lines)))
                    for number, line in enumerate(file.lines, 1):
                        user = linked.get(line.folder, owner) if isinstance(line, PathLine) else owner
                        by_owner[user][f"{name}#{number:0{digits}}"] = StartupFile(file.path, (line,))
                    file = file._replace(lines=())
                by_owner[owner][name] = file
        return by_owner

    def _distribution(self, installed: InstalledDistribution, path: str) -> Distribution:
        above, startup = prefix(self._folder), self._startup[installed.info]
        owned, lost = self._contents.owned[installed.info], self._contents.overwritten.get(installed.info, {})
        pth_files = tuple(PthFile(name, file.lines) for name, file in startup.items())
        install = Install({file: above + file for file in owned}, pth_files, site=self._place)
        record = join(installed.info, "RECORD")
        wheel = Distribution(
            path=path,
            backend=INSTALLED,
            project_file=record if self._tree.is_file(record) else installed.info,
            metadata=installed.metadata,
            files={file: above + file for file in (*owned, *lost) if not file.endswith("/")},
            installs={"wheel": install},
            source_roots=(self._folder,),
            doubts=(*installed.doubts, *(doubt for file in startup.values() for doubt in file.doubts)),
        )
        return wheel if installed.project is None else self._as_editable(wheel, installed, installed.project)

    def _as_editable(self, wheel: Distribution, installed: InstalledDistribution, project: str) -> Distribution:
        install, doubts = wheel.installs["wheel"], wheel.doubts
        served = list(served_places(self._tree, install.lines))
        # Some backends copy modules into site-packages; the finder module there is not one of the project's.
        files = {file: source for file, source in wheel.files.items() if "/" in file or not file.startswith("_")}
        # A line that was not understood may well serve the project's modules, so none of them counts as hidden.
        if not any(isinstance(line, UnknownLine) for line in install.lines):
            try:
                files = editable_files(self._tree, installed, project, served, self._python) | files
            except FileError as error:
                doubts += (Doubt(installed.info, 1, f"{error.path}: {error.reason}", error.hint or "reinstall it"),)
        roots = tuple(entry.place for entry in served if entry.target == ".")
        return replace(wheel, files=files, installs={"editable": install}, source_roots=roots, doubts=doubts)
