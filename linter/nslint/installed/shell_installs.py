"""The distributions in an environment, each read only when a question reaches it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from nslint.files.disk import read_file
from nslint.installed.conda import CondaPackage, conda_package_with
from nslint.installed.distributions import InstalledDistribution, metadata_names, name_in, read_installed
from nslint.installed.editables import served_places
from nslint.installed.shell import Shell
from nslint.installed.startup import StartupFile
from nslint.model.errors import FileError
from nslint.model.limits import MAX_LIST_BYTES
from nslint.model.names import normalise
from nslint.model.paths import basename, join, parent, relative


class ShellInstalls:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._tree = tree = shell.tree
        self._infos = [join(site.path, name) for site in shell.stack.sites for name in metadata_names(tree, site.path)]
        self._by_name = {normalise(name_in(info)): info for info in reversed(self._infos)}
        self._read: dict[str, InstalledDistribution] = {}

    def __contains__(self, name: str) -> bool:
        return normalise(name) in self._by_name

    def named(self, name: str) -> InstalledDistribution | None:
        info = self._by_name.get(normalise(name))
        return self._installed(info) if info else None

    def has_metadata(self, name: str) -> bool:
        """Whether `importlib.metadata` finds a distribution. It searches all of `sys.path`, source folders too."""
        places = (location.place for location in self._shell.python.startup.sys_path.items)
        return name in self or any(self.copy_in(place, name) for place in places)

    def copy_in(self, folder: str, name: str) -> InstalledDistribution | None:
        """The distribution of that name in any one folder of `sys.path`."""
        infos = (info for info in metadata_names(self._tree, folder) if normalise(name_in(info)) == normalise(name))
        return next((self._installed(join(folder, info)) for info in infos), None)

    def listing(self, module: str) -> list[InstalledDistribution]:
        """Return the distributions whose RECORD lists a module, or anything below it."""
        start = re.compile(rb"\n\"?%b[./]" % re.escape(module.replace(".", "/").encode(errors="replace")))
        return [self._installed(info) for info, record in self._records.items() if start.search(record)]

    def owner_of(self, file: str) -> InstalledDistribution | None:
        """The distribution that installed a file, or that serves it from its project's folder."""
        site = self._shell.site_of(file)
        if site is None:
            around = [local for local in self.local if local.project and file.startswith(local.project + "/")]
            return max(around, key=lambda local: len(local.project or ""), default=None)
        row = b"\n%b," % relative(file, site).encode(errors="replace")
        owners = (info for info, record in self._records.items() if parent(info) == site and row in record)
        return next(map(self._installed, owners), None)

    def conda_package_of(self, name: str) -> CondaPackage | None:
        """The conda package that installed a distribution."""
        info = self._by_name.get(normalise(name))
        return conda_package_with(self._tree, self._shell.stack.sites, basename(info)) if info else None

    def conda_package_listing(self, module: str) -> CondaPackage | None:
        return conda_package_with(self._tree, self._shell.stack.sites, module.replace(".", "/"))

    def startup_files(self, installed: InstalledDistribution) -> Iterator[StartupFile]:
        return (
            file
            for file in self._shell.startup_files[parent(installed.info)]
            if basename(file.path) in installed.claims
        )

    def served_targets(self, installed: InstalledDistribution) -> list[str]:
        """Return the paths in the wheel that an editable install's start-up files spell out."""
        lines = [line for file in self.startup_files(installed) for line in file.lines]
        return [served.target for served in served_places(self._tree, lines) if served.target != "."]

    @cached_property
    def local(self) -> list[InstalledDistribution]:
        """The distributions that were installed from a folder, editable or not."""
        infos = (
            path for path in self._infos if path.endswith(".egg-link") or self._tree.is_file(f"{path}/direct_url.json")
        )
        # conda's packages keep the folder that they were built in, on another machine.
        own = (self._installed(info) for info in infos if not self._is_from_conda(info))
        return [installed for installed in own if installed.project or installed.built_from]

    def _is_from_conda(self, info: str) -> bool:
        return self._tree.is_file(path := f"{info}/INSTALLER") and self._tree.read(path).strip() == b"conda"

    def _installed(self, info: str) -> InstalledDistribution:
        if info not in self._read:
            self._read[info] = read_installed(self._tree, info)
        return self._read[info]

    @cached_property
    def _records(self) -> dict[str, bytes]:
        """Each RECORD's text. Searching all of them is far quicker than parsing them."""
        records = {}
        for info in self._infos:
            try:
                records[info] = b"\n" + read_file(self._tree.location(f"{info}/RECORD"), info, MAX_LIST_BYTES)
            except FileError:
                continue  # an egg, or a Linux distribution's package
        return records
