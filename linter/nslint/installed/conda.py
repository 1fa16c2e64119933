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
    record: str  # its file in conda-meta
    name: str
    version: str
    build: str
    channel: str | None


def conda_package_with(tree: DiskTree, sites: Iterable[SiteDirectory], path: str) -> CondaPackage | None:
    """The one that lists this folder or module of site-packages. `path` has no ending."""
    listed = re.compile(
        rb'site-packages/%b(?:/|"|\.py"|\.[^/"]*(?:so|pyd)")' % re.escape(path.encode(errors="replace"))
    )
    for prefix in dict.fromkeys(filter(None, (site.conda_prefix for site in sites))):
        for file in sorted(tree.listdir(join(prefix, "conda-meta")).files):
            record, parts = join(prefix, "conda-meta", file), file.removesuffix(".json").rsplit("-", 2)
            try:
                if len(parts) == 3 and listed.search(read_file(tree.location(record), record, MAX_LIST_BYTES)):
                    channel = _PLATFORM_FOLDER.sub("", str(read_json(tree, record).get("channel") or ""))
                    return CondaPackage(prefix, record, parts[0], parts[1], parts[2], channel or None)
            except FileError:
                continue  # `check --venv` reports such a file
    return None
