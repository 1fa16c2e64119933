"""An installed environment as a repository with one plan. Its interpreter is never started."""

from __future__ import annotations

import os
import stat
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from nslint.audit.contents import read_contents
from nslint.audit.editables import editable_files, served_places
from nslint.audit.finders import read_finder
from nslint.audit.installed import Installed, find_installed
from nslint.audit.layout import Layout, find_layout
from nslint.audit.leftovers import cache_only_folders, damaged_files
from nslint.audit.startup import STARTUP_SUFFIXES, Site, StartupFile, read_startup_file
from nslint.files.lazy import DiskTree
from nslint.model.distribution import INSTALLED, Distribution, Doubt, Metadata
from nslint.model.environments import Environment
from nslint.model.errors import FileError
from nslint.model.installs import FrontFinder, Install, Mode, PathLine, PthFile, Step
from nslint.repository import UNOWNED, Leftover, Repository

_SHARED_PTH = "easy-install.pth"
# The first release of each Python that skips hidden `.pth` files; all later ones do.
_SKIPS_HIDDEN = {(3, 8): 19, (3, 9): 19, (3, 10): 14, (3, 11): 8, (3, 12): 2}


def read_environment(folders: Path | Sequence[Path], python: tuple[int, int] | None = None) -> Repository:
    folder = folders if isinstance(folders, Path) else folders[0]
    tree = DiskTree(os.getcwd())
    layout = find_layout(tree, tree.path(str(folder)))
    installed = find_installed(tree, layout)
    contents = read_contents(tree, layout, installed)
    paths = _identities(installed)
    leftovers = [found for each in installed for found in damaged_files(tree, layout.site, each, contents, paths)]

    installed.append(Installed(layout.site, Metadata(UNOWNED)))
    startup = dict(_startup_files(tree, layout, installed, contents.owned))
    distributions = []
    for each in installed:
        owned, path = contents.owned[each.info], paths.get(each.info, each.info)
        if owned or each.info != layout.site:
            lost = contents.overwritten.get(each.info, {})
            distributions.append(_distribution(tree, layout, each, path, owned, list(lost), startup[each.info]))
            leftovers += _stale(tree, each, path, startup[each.info])
    distributions.sort(key=lambda each: each.path)
    leftovers += cache_only_folders(layout.site, contents, [d for d in distributions if "editable" in d.installs])
    plan = tuple(Step(mode, each.path) for each in distributions for mode in each.installs)
    return Repository(
        tree,
        tuple(distributions),
        layout.release[:2],
        only_environment=Environment(str(folder), plan),
        doubts=layout.doubts,
        leftovers=tuple(leftovers),
    )


def _identities(installed: Sequence[Installed]) -> dict[str, str]:
    """An editable install goes by its project's folder, as in a repository, unless a renamed one shares that."""
    uses = Counter(each.project for each in installed)
    return {each.info: each.project if each.project and uses[each.project] == 1 else each.info for each in installed}


def _startup_files(
    tree: DiskTree, layout: Layout, installed: Sequence[Installed], owned: Mapping[str, list[str]]
) -> Iterator[tuple[str, dict[str, StartupFile]]]:
    """For each owner, its start-up files by the name that decides their order."""
    site = Site(
        tree,
        layout.release,
        tree.listdir(layout.site).files,
        partial(tree.path, layout.site),
        partial(read_finder, tree, layout.site),
    )
    by_owner: dict[str, dict[str, StartupFile]] = {each.info: {} for each in installed}
    linked = {each.linked: each.info for each in installed}
    for owner, files in owned.items():
        for name in (file for file in files if file.endswith(STARTUP_SUFFIXES) and "/" not in file):
            file = _read_unless_hidden(tree, layout, site, name)
            if name == _SHARED_PTH:  # each line has its own owner
                for number, line in enumerate(file.lines, 1):
                    user = linked.get(line.folder, owner) if isinstance(line, PathLine) else owner
                    by_owner[user][f"{name}#{number:0{len(str(len(file.lines)))}}"] = StartupFile(file.path, (line,))
                file = file._replace(lines=())
            by_owner[owner][name] = file
    yield from by_owner.items()


def _read_unless_hidden(tree: DiskTree, layout: Layout, site: Site, name: str) -> StartupFile:
    path = f"{layout.site}/{name}"
    if layout.release[:2] >= (3, 8) and layout.release[2] >= _SKIPS_HIDDEN.get(layout.release[:2], 0):
        status = os.lstat(tree.location(path))
        if name.startswith("."):
            return StartupFile(path)
        if (
            getattr(status, "st_flags", 0) & stat.UF_HIDDEN
            or getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
        ):
            doubt = Doubt(path, 1, "the file is flagged as hidden, so Python skips it", "clear the flag")
            return StartupFile(path, doubts=(doubt,))
    return read_startup_file(site, path)


def _distribution(
    tree: DiskTree,
    layout: Layout,
    installed: Installed,
    path: str,
    owned: list[str],
    lost: list[str],
    startup: Mapping[str, StartupFile],
) -> Distribution:
    above = layout.site + "/"
    in_site = {file: above + file for file in owned}
    files = {file: above + file for file in (*owned, *lost) if not file.endswith("/")}
    doubts = (*installed.doubts, *(doubt for file in startup.values() for doubt in file.doubts))
    mode: Mode = "wheel"
    roots: tuple[str, ...] = (layout.site,)
    if installed.project is not None:
        lines = [line for file in startup.values() for line in file.lines]
        served = list(served_places(tree, lines))
        # Some backends copy modules into site-packages; the finder module there is not one of the project's.
        copied = {file: source for file, source in files.items() if "/" in file or not file.startswith("_")}
        try:
            files = editable_files(tree, installed, installed.project, served, layout.release[:2]) | copied
        except FileError as error:
            files, doubts = copied, (*doubts, Doubt(installed.info, 1, f"{error.path}: {error.reason}", "reinstall it"))
        mode, roots = "editable", tuple(place for target, place in served if target == ".")
    return Distribution(
        path=path,
        backend=INSTALLED,
        project_file=record if tree.is_file(record := f"{installed.info}/RECORD") else installed.info,
        metadata=installed.metadata,
        files=files,
        installs={mode: Install(in_site, tuple(PthFile(name, file.lines) for name, file in startup.items()))},
        source_roots=roots,
        doubts=doubts,
    )


def _stale(tree: DiskTree, installed: Installed, path: str, startup: Mapping[str, StartupFile]) -> Iterator[Leftover]:
    """An editable install that points at what is no longer there."""
    if installed.project is None:
        return
    culprit, gone = next((file.path for file in startup.values()), installed.info), []
    if not tree.is_dir(installed.project):
        gone = [installed.project]
    elif installed.linked and not tree.is_dir(installed.linked):
        gone = [installed.linked]
    else:
        for file in startup.values():
            # A finder may also list what only a build makes.
            lines = [line for line in file.lines if not isinstance(line, FrontFinder)]
            served = (place for _, place in served_places(tree, lines))
            gone += [*file.missing, *(place for place in served if not os.path.exists(tree.location(place)))]
    if gone:
        yield Leftover("stale-editable", culprit, path, files=tuple(gone))
