"""What really lies in site-packages, and whose it is. The disk decides; RECORD only names the owner."""

from __future__ import annotations

import base64
import os
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from nslint.files.disk_tree import DiskTree
from nslint.installed.distributions import InstalledDistribution
from nslint.installed.extensions import Extensions
from nslint.model.names import module_stem
from nslint.model.paths import basename, join


class SiteContents(NamedTuple):
    """The files of one site-packages folder and their owners. All paths are relative to that folder."""

    files: frozenset[str]
    # By metadata folder, and by site-packages itself for what nobody owns. An empty folder's entry ends in `/`.
    owned: dict[str, list[str]]
    overwritten: dict[str, dict[str, list[str]]]  # loser -> file -> those whose version is on the disk
    cache_only: list[str]  # the outermost folders that hold nothing but `__pycache__`


def read_contents(
    tree: DiskTree, site: str, extensions: Extensions, installed: Sequence[InstalledDistribution]
) -> SiteContents:
    found: list[str] = []
    cache_only: list[str] = []
    _scan(tree, site, "", found, cache_only)
    claimants: dict[str, list[InstalledDistribution]] = {}
    for distribution in installed:
        for path in distribution.claims:
            claimants.setdefault(path, []).append(distribution)
    guessed_owners = _sole_owners_by_top_level(installed)

    owned: dict[str, list[str]] = {site: []} | {distribution.info: [] for distribution in installed}
    overwritten: dict[str, dict[str, list[str]]] = {}
    for path in found:
        if extensions.built_for_another(f"{site}/{path}"):
            continue
        owners = claimants.get(path)
        if owners is None:
            top = path.partition("/")[0].partition(".")[0]
            owned[guessed_owners.get(top, site)].append(path)
            continue
        if len(owners) > 1 and module_stem(basename(path)):
            winners = _last_writers(tree.location(join(site, path)), path, owners)
            for loser in owners:
                if loser not in winners:
                    overwritten.setdefault(loser.info, {})[path] = [winner.info for winner in winners]
            owners = winners
        for owner in owners:
            owned[owner.info].append(path)
    return SiteContents(frozenset(found), owned, overwritten, cache_only)


def _sole_owners_by_top_level(installed: Sequence[InstalledDistribution]) -> dict[str, str]:
    """Return the metadata folder for each name that only one distribution lists in place of its files."""
    listed = [(name, member.info) for member in installed if not member.project for name in member.top_level]
    counts = Counter(name for name, _ in listed)
    return {name: info for name, info in listed if counts[name] == 1}


def _scan(tree: DiskTree, site: str, above: str, found: list[str], cache_only: list[str]) -> bool:
    """Add what is in the folder `above`, which ends in `/`, to `found` and `cache_only`.

    Return True if the folder holds no file, at any depth, but those in `__pycache__`.
    """
    files, folders = tree.listdir(join(site, above))
    is_hollow, cache_only_before, found_before = not files, len(cache_only), len(found)
    found += [above + name for name in sorted(files)]
    for name in sorted(folders - {"__pycache__"}):
        # No import reaches a folder with a dot in its name: `.dist-info`, `numpy.libs`.
        if "." in name or not tree.can_enter(f"{site}/{above}{name}"):
            is_hollow = False
        else:
            is_hollow &= _scan(tree, site, f"{above}{name}/", found, cache_only)
    if above and len(found) == found_before:
        found.append(above)
    if above and is_hollow and ("__pycache__" in folders or len(cache_only) > cache_only_before):
        cache_only[cache_only_before:] = [above[:-1]]
    return is_hollow


def _last_writers(location: str, path: str, claimants: list[InstalledDistribution]) -> list[InstalledDistribution]:
    """Return the claimants whose RECORD has the hash of the file on the disk, or all if the hashes do not tell."""
    digests = [claimant.claims[path].digest.rstrip("=") for claimant in claimants]
    if len(set(digests)) == 1 or not all(digest.startswith("sha256=") for digest in digests):
        return claimants
    import hashlib

    state = hashlib.sha256()
    try:
        with open(location, "rb") as file:
            while block := file.read(2**20):
                state.update(block)
    except OSError:
        return claimants
    actual = "sha256=" + os.fsdecode(base64.urlsafe_b64encode(state.digest())).rstrip("=")
    return [claimant for claimant, digest in zip(claimants, digests, strict=True) if digest == actual] or claimants
