"""Where a project lay at an earlier commit, and which version its files stated."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from packaging.version import Version

from nslint.backends.project import PROJECT_FILES, SETUP_FILES
from nslint.discovery.projects import declared_name
from nslint.discovery.read_project import read_folder
from nslint.files.toml import Table, parse_toml
from nslint.files.tree import decoded
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.names import normalise
from nslint.model.paths import ancestors, basename, join
from nslint.model.settings import Settings
from nslint.releases.commits import Commits, LoggedCommit
from nslint.releases.versions import (
    assigned_version,
    named_version_file,
    parsed_version,
    takes_version_from_tags,
    version_file,
    version_in_pyproject,
)
from nslint.repository import Repository


class Place(NamedTuple):
    """A project in a commit."""

    commit: str
    folder: str


class VersionSpan(NamedTuple):
    """The commits at which a project had a version that it has since left."""

    version: Version
    first: Place
    last: Place


class _IndexedLog:
    """One log for all projects. It is read only as far back as one of them asks."""

    def __init__(self, unread: Iterator[LoggedCommit]) -> None:
        self._unread = unread
        self.commits: list[LoggedCommit] = []  # newest first
        self._positions: dict[str, list[int]] = {}  # by path, those of the commits that change it

    def next_change(self, paths: Sequence[str], after: int) -> int | None:
        """Return the position of the next commit that changes one of these files, if there is one."""
        known = [self._positions.get(path, ()) for path in paths]
        if later := [places[bisect(places, after)] for places in known if places and places[-1] > after]:
            return min(later)
        for position, logged in enumerate(self._unread, len(self.commits)):
            self.commits.append(logged)
            for path in logged.files:
                self._positions.setdefault(path, []).append(position)
            if not logged.files.keys().isdisjoint(paths):
                return position
        return None


class ProjectHistory:
    def __init__(self, commits: Commits, repository: Repository, settings: Settings) -> None:
        self._commits = commits
        self._repository = repository
        self._settings = settings
        self._version_file = cache(lambda distribution: version_file(repository, distribution))
        self._toml = cache(self._parse_toml)
        self._assigned = cache(lambda blob, path: assigned_version(commits.read(blob, path)))
        self._name_at = cache(self._read_name)
        self._folders = cache(self._all_folders)
        self._log = _IndexedLog(self._start_log())

    def place_in(self, commit: str, distribution: Distribution) -> Place | None:
        if self._holds(here := Place(commit, distribution.path), distribution):
            return here
        places = (Place(commit, folder) for folder in self._folders(distribution))
        return next((place for place in places if self._holds(place, distribution)), None)

    def version_at(self, place: Place, distribution: Distribution) -> Version | None:
        """Return the version that a project's files state there, or None if they leave it to a tag or a job."""
        pyproject = self._pyproject(place)
        if takes_version_from_tags(pyproject):
            return None
        if stated := version_in_pyproject(pyproject):
            return parsed_version(stated)
        files = filter(None, (named_version_file(pyproject), *SETUP_FILES, self._version_file(distribution)))
        for path in (join(place.folder, file) for file in files):
            if (blob := self._commits.blob(place.commit, path)) and (stated := self._assigned(blob, path)):
                return parsed_version(stated)
        return None

    def spans(self, distribution: Distribution, current: Version | None) -> Iterator[VersionSpan]:
        """Yield the versions that have given way to another, newest first. Any other may never have been released."""
        last = Place(self._commits.head, distribution.path) if self._commits.head else None
        version = last and self.version_at(last, distribution)
        for after, before in self._steps(distribution):
            earlier = before and self.version_at(before, distribution)
            if earlier != version:
                if last and version and version != current and version == self.version_at(after, distribution):
                    yield VersionSpan(version, after, last)
                last, version = before, earlier

    def _all_folders(self, distribution: Distribution) -> list[str]:
        return [after.folder for after, _ in self._steps(distribution, only_moves=True)]

    def _steps(self, distribution: Distribution, *, only_moves: bool = False) -> Iterator[tuple[Place, Place | None]]:
        """Yield the project's place after and before each change to its settings, back to the one that made it."""
        folder = distribution.path
        files = [*PROJECT_FILES, *filter(None, [self._version_file(distribution)])]
        watched = [join(folder, file) for file in files]
        position = -1
        while (found := self._log.next_change(watched, position)) is not None:
            position, change = found, self._log.commits[found]
            # Where its files were there before, the project can have come only from a folder that has lost its own.
            if only_moves and "A" not in map(change.files.get, watched) and not change.emptied_folders:
                continue
            before = self._place_before(change, folder, distribution)
            yield Place(change.commit, folder), before
            if before is None:
                return
            folder = before.folder
            watched = [join(folder, file) for file in files]

    def _place_before(self, change: LoggedCommit, folder: str, distribution: Distribution) -> Place | None:
        if change.parent is None:
            return None
        if self._holds(same := Place(change.parent, folder), distribution):
            return same
        # A folder that a project leaves loses its project files, unless it becomes the root of a workspace.
        changed_above = (above for above in ancestors(folder) if join(above, "pyproject.toml") in change.files)
        for other in dict.fromkeys((*change.emptied_folders, *changed_above)):
            place = Place(change.parent, other)
            if self._holds(place, distribution) and self._name_at(place) == normalise(distribution.name):
                return place
        return None

    def _holds(self, place: Place, distribution: Distribution) -> bool:
        """Whether the project may be there. It takes its backend to tell the name in a `setup.py`."""
        if name := declared_name(self._pyproject(place)):
            return normalise(name) == normalise(distribution.name)
        return any(self._commits.blob(place.commit, join(place.folder, file)) for file in SETUP_FILES)

    def _read_name(self, place: Place) -> str | None:
        if name := declared_name(self._pyproject(place)):
            return normalise(name)
        found = read_folder(self._commits.project_tree(*place), place.folder, self._settings).distribution
        return normalise(found.name) if found else None

    def _pyproject(self, place: Place) -> Table:
        path = join(place.folder, "pyproject.toml")
        return self._toml(self._commits.blob(place.commit, path), path)

    def _parse_toml(self, blob: str | None, path: str) -> Table:
        try:
            return parse_toml(decoded(self._commits.read(blob, path), path) if blob else "", path)
        except FileError:
            return Table({}, path)

    def _start_log(self) -> Iterator[LoggedCommit]:
        files = filter(None, map(self._version_file, self._repository.kept))
        endings = {"/".join(file.split("/")[-2:]) if file.endswith("__init__.py") else basename(file) for file in files}
        if self._commits.head:
            yield from self._commits.log([f"*{ending}" for ending in sorted({*PROJECT_FILES, *endings})])
