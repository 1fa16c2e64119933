"""Releases as distributions. Each stands in a folder of its own, such as `acme-core@1.0`, beside today's files."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from nslint.backends.project import PROJECT_FILES
from nslint.discovery.read_project import read_folder
from nslint.discovery.unlisted_paths import with_unlisted
from nslint.files.git_objects import TreeEntry
from nslint.files.mounted import MountedTree
from nslint.files.toml import Table
from nslint.files.tree import Tree
from nslint.model.distribution import Distribution
from nslint.model.installs import Install
from nslint.model.names import normalise
from nslint.model.paths import basename, join, parent
from nslint.model.settings import Settings
from nslint.model.support import is_support
from nslint.pysource.module_code import CodeReader, ModuleCode
from nslint.releases.catalogue import Release
from nslint.releases.changes import differs_today
from nslint.releases.commits import Commits, FolderTest
from nslint.releases.project_history import Place


class ReleasedSources(CodeReader):
    """A reader of releases. Today's code comes from the check's own reader, and a file that many share is read once."""

    def __init__(self, commits: Commits, tree: Tree, reader: CodeReader, settings: Settings) -> None:
        self.mounts: dict[str, Tree] = {}
        self.tree = MountedTree(tree, self.mounts)
        super().__init__(self.tree)
        self._commits = commits
        self._todays_tree = tree
        self._todays_reader = reader
        self._settings = settings
        self._by_blob: dict[str, ModuleCode] = {}
        self._commit_of: dict[str, str] = {}  # by mount
        self.origins: dict[Distribution, tuple[Release, Place]] = {}
        self.pyprojects: dict[str, Table] = {}
        self._shipped_folders = cache(lambda today: {name for path in today.files.values() for name in path.split("/")})
        self.read = cache(self._read)
        self.has_other_code = cache(self._has_other_code)

    def _read(self, release: Release, place: Place) -> Distribution | None:
        """Read a release at one of its commits. None where the files of its wheel cannot be told."""
        stated = self._settings.stated.get(release.of.path)
        settings = self._settings._replace(stated={place.folder: stated} if stated else {})
        tree = self._commits.project_tree(*place, self._foreign_folders(release.of, place))
        reading = read_folder(tree, place.folder, settings)
        if reading.distribution and (reading.distribution.doubts or reading.distribution.is_empty):
            tree = self._commits.project_tree(*place)  # a folder that was left out may be the cause
            reading = read_folder(tree, place.folder, settings)
        found = reading.distribution
        if found is None or "wheel" not in found.installs or normalise(found.name) != normalise(release.of.name):
            return None
        mount = f"{release.of.name}@{release.version}"
        while mount in self.mounts:
            mount += "~"
        self.mounts[mount] = tree
        self._commit_of[mount] = place.commit
        distribution = _mounted(with_unlisted({place.folder: found}, tree)[place.folder], mount)
        self.origins[distribution] = release, place
        self.pyprojects[distribution.path] = reading.pyproject
        return distribution

    def _foreign_folders(self, today: Distribution, place: Place) -> FolderTest:
        """Tests, docs and nested projects are most of a project at the root, and no sibling imports them from it."""
        shipped, settings = self._shipped_folders(today), self._commits.settings_text(*place)

        def is_foreign(path: str, listing: Mapping[str, TreeEntry]) -> bool:
            name = basename(path)
            if name in shipped:
                return False
            if parent(path) == place.folder and is_support(name):  # unless a setting reaches into it
                return not re.search(rb"%b/\w" % re.escape(os.fsencode(name)), settings)
            glob = "*/" if parent(path) == place.folder else f"{basename(parent(path))}/*"
            may_be_shipped = name.isidentifier() or any(os.fsencode(text) in settings for text in (name, glob))
            return not may_be_shipped and not listing.keys().isdisjoint(PROJECT_FILES)

        return is_foreign

    def _has_other_code(self, release: Release) -> bool:
        """Whether a module of a release has since changed or gone. This is much quicker than reading the release."""
        return differs_today(self._commits, release.place, self._todays_tree, (".py",))

    def code(self, path: str, *, is_script: bool = False) -> ModuleCode:
        mount, _, inner = path.partition("/")
        if mount not in self.mounts:
            return self._todays_reader.code(path)
        blob = self._commits.blob(self._commit_of[mount], inner) or path
        if blob not in self._by_blob:
            self._by_blob[blob] = super().code(path)
        return self._by_blob[blob]


def _mounted(distribution: Distribution, mount: str) -> Distribution:
    return replace(
        distribution,
        path=join(mount, distribution.path),
        files={file: f"{mount}/{source}" for file, source in distribution.files.items()},
        installs={"wheel": Install()},  # the analysis asks only whether there is a wheel
        source_roots=tuple(join(mount, root) for root in distribution.source_roots),
    )
