"""The distributions that an environment's installers recorded, and the files that each one claims."""

from __future__ import annotations

import json
import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from nslint.files.disk import read_file
from nslint.files.disk_tree import DiskTree
from nslint.installed.layout import SiteDirectory
from nslint.installed.metadata import Recorded, parse_metadata, parse_record, read_metadata_folder
from nslint.model.distribution import Doubt, Metadata
from nslint.model.errors import FileError
from nslint.model.limits import MAX_LIST_BYTES
from nslint.model.paths import basename, join, relative

_INFO = (".dist-info", ".egg-info")
_DRIVE = re.compile(r"/[A-Za-z]:")


class InstalledDistribution(NamedTuple):
    info: str  # its `.dist-info`, `.egg-info` or `.egg-link`
    metadata: Metadata
    claims: Mapping[str, Recorded] = {}  # by path in site-packages
    top_level: tuple[str, ...] = ()  # all that is known of its files where no list of them was kept
    project: str | None = None  # the folder of an editable install
    built_from: str | None = None  # the folder that a wheel install was made from, if it was a local one
    linked: str | None = None  # its line in easy-install.pth
    doubts: tuple[Doubt, ...] = ()


def find_installed(tree: DiskTree, site: SiteDirectory) -> list[InstalledDistribution]:
    conda = dict(_conda_lists(tree, site.conda_prefix, site.path)) if site.conda_prefix else {}
    found = []
    for name in metadata_names(tree, site.path):
        installed = read_installed(tree, join(site.path, name))
        if name in conda:  # a recipe may drop files after pip has written RECORD, or leave no RECORD
            kept = {path: entry for path, entry in installed.claims.items() if path in conda[name]}
            installed = installed._replace(claims=kept or dict.fromkeys(conda[name], Recorded()), top_level=())
        found.append(installed)
    return found


def metadata_names(tree: DiskTree, site: str) -> list[str]:
    """The entries of a folder of packages that each stand for one distribution."""
    files, folders = tree.listdir(site)
    return sorted(name for name in files | folders if name.endswith((*_INFO, ".egg-link")))


def name_in(info: str) -> str:
    """The distribution's name as its metadata folder spells it."""
    return basename(info).rpartition(".")[0].partition("-")[0]


def read_installed(tree: DiskTree, info: str) -> InstalledDistribution:
    installed = InstalledDistribution(info, Metadata(name_in(info), requires_known=False))
    steps = [_with_link] if info.endswith(".egg-link") else [_with_metadata, _with_claims, _with_project]
    for step in steps:
        try:
            installed = step(tree, installed)
        except FileError as error:
            doubt = Doubt(error.path, error.line, error.reason, f"reinstall {installed.metadata.name}")
            installed = installed._replace(doubts=(*installed.doubts, doubt))
    return installed


def read_json(tree: DiskTree, path: str) -> dict[str, Any]:
    try:
        value = json.loads(_read_list(tree, path))
    except (ValueError, RecursionError) as error:
        raise FileError(path, f"the file is not valid JSON: {error}", getattr(error, "lineno", 1)) from None
    if not isinstance(value, dict):
        raise FileError(path, "the file must hold a JSON object")
    return value


def recorded_address(tree: DiskTree, installed: InstalledDistribution) -> str | None:
    """The URL of the archive or the commit that a distribution was installed from, as a requirement spells it."""
    path = f"{installed.info}/direct_url.json"
    origin = read_json(tree, path) if tree.is_file(path) and not installed.doubts else {}
    below = f"#subdirectory={origin['subdirectory']}" if origin.get("subdirectory") else ""
    match origin:
        case {"url": str(url), "vcs_info": {"vcs": str(system), "commit_id": str(commit)}}:
            return f"{system}+{url}@{commit}{below}"
        case {"url": str(url)}:
            return url + below
    return None


def _read_list(tree: DiskTree, path: str) -> bytes:
    return read_file(tree.location(path), path, MAX_LIST_BYTES)


def _with_metadata(tree: DiskTree, installed: InstalledDistribution) -> InstalledDistribution:
    info = installed.info
    if tree.is_file(info):  # distutils wrote PKG-INFO under the folder's name
        return installed._replace(metadata=parse_metadata(tree.read(info), info))
    return installed._replace(metadata=read_metadata_folder(tree, info))


def _with_claims(tree: DiskTree, installed: InstalledDistribution) -> InstalledDistribution:
    info = installed.info
    if tree.is_file(path := f"{info}/RECORD"):
        return installed._replace(claims=parse_record(_read_list(tree, path), path))
    if tree.is_file(path := f"{info}/installed-files.txt"):
        lines = tree.text(path).replace("\\", "/").splitlines()
        claims = (posixpath.normpath(f"{basename(info)}/{line}") for line in lines if "__pycache__" not in line)
        return installed._replace(claims=dict.fromkeys(claims, Recorded()))
    return installed._replace(top_level=_top_level(tree, info))


def _with_project(tree: DiskTree, installed: InstalledDistribution) -> InstalledDistribution:
    if not tree.is_file(path := f"{installed.info}/direct_url.json"):
        return installed
    match read_json(tree, path):
        case {"url": str(url), "dir_info": dict(details)} as origin:
            try:
                address = urlsplit(url)
            except ValueError as error:
                raise FileError(path, f"its url is not valid: {error}") from None
            place = unquote(address.path, errors="surrogateescape")
            if address.netloc not in ("", "localhost"):
                place = f"//{address.netloc}{place}"
            elif os.name == "nt" and _DRIVE.match(place):
                place = place[1:]
            project = tree.path(place, str(origin.get("subdirectory", "")))
            if details.get("editable") is not True:
                return installed._replace(built_from=project)
            return installed._replace(project=project, top_level=_top_level(tree, installed.info))
    return installed


def _with_link(tree: DiskTree, installed: InstalledDistribution) -> InstalledDistribution:
    """Read an `.egg-link`: a line for the folder on `sys.path`, and one for the way from there to the project."""
    folder, up, *_ = [*map(str.strip, tree.text(installed.info).splitlines()), "", ""]
    linked = tree.path(posixpath.dirname(installed.info), folder)
    name = basename(installed.info).removesuffix(".egg-link")
    installed = installed._replace(metadata=Metadata(name), project=tree.path(linked, up), linked=linked)
    info = join(linked, f"{name.replace('-', '_')}.egg-info")
    if not tree.is_file(f"{info}/PKG-INFO"):
        return installed
    return installed._replace(metadata=read_metadata_folder(tree, info), top_level=_top_level(tree, info))


def _top_level(tree: DiskTree, info: str) -> tuple[str, ...]:
    return tuple(tree.text(path).split()) if tree.is_file(path := f"{info}/top_level.txt") else ()


def _conda_lists(tree: DiskTree, environment: str, folder: str) -> Iterator[tuple[str, frozenset[str]]]:
    """Yield (metadata folder, the package's files) for each distribution that a conda package has installed."""
    site = relative(folder, environment).lower() + "/"
    records = join(environment, "conda-meta")
    for name in sorted(name for name in tree.listdir(records).files if name.endswith(".json")):
        listed = read_json(tree, join(records, name)).get("files")
        if not isinstance(listed, list):
            continue
        paths = (str(path).replace("\\", "/") for path in listed)
        files = frozenset(
            path[len(site) :] for path in paths if path.lower().startswith(site) and "__pycache__" not in path
        )
        for top in {path.partition("/")[0] for path in files}:
            if top.endswith(_INFO):
                yield top, files
