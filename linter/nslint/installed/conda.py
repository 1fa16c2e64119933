"""Which conda package put a file into an environment. Only conda can reinstall that and keep its records true."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from nslint.files.disk import read_file
from nslint.files.disk_tree import DiskTree
from nslint.installed.distributions import read_json
from nslint.installed.layout import SiteDirectory
from nslint.model.errors import FileError
from nslint.model.limits import MAX_LIST_BYTES
from nslint.model.paths import join

_PLATFORM_FOLDER = re.compile(r"/(?:noarch|(?:linux|osx|win)-\w+)/?$")


class CondaPackage(NamedTuple):
    prefix: str  # the environment
    name: str
    version: str
    build: str
    channel: str | None


def conda_package_with(tree: DiskTree, sites: Iterable[SiteDirectory], path: str) -> CondaPackage | None:
    """Find the conda package that lists a folder or module of site-packages. `path` has no file ending."""
    escaped_path = re.escape(path.encode(errors="replace"))
    listed = re.compile(rb'site-packages/%b(?:/|"|\.py"|\.[^/"]*(?:so|pyd)")' % escaped_path)
    for prefix in dict.fromkeys(site.conda_prefix for site in sites if site.conda_prefix):
        for file in sorted(tree.listdir(join(prefix, "conda-meta")).files):
            record = join(prefix, "conda-meta", file)
            try:
                name, version, build = file.removesuffix(".json").rsplit("-", 2)
            except ValueError:
                continue  # not a package's record, but such as `history`
            try:
                if listed.search(read_file(tree.location(record), record, MAX_LIST_BYTES)):
                    channel = _PLATFORM_FOLDER.sub("", str(read_json(tree, record).get("channel") or ""))
                    return CondaPackage(prefix, name, version, build, channel or None)
            except FileError:
                continue  # `check --venv` reports such a file
    return None
