"""What really lies in site-packages, and whose it is. The disk decides; RECORD only names the owner."""

from __future__ import annotations

import base64
import os
from collections.abc import Sequence
from typing import NamedTuple

from nslint.files.disk_tree import DiskTree
from nslint.installed.distributions import InstalledDistribution
from nslint.installed.extensions import Extensions
from nslint.model.names import module_stem
from nslint.model.paths import basename, join


class SiteContents(NamedTuple):
    """All paths are relative to site-packages."""

    files: frozenset[str]
    # By `Installed.info`, and by site-packages itself for what nobody owns. An empty folder's entry ends in `/`.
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
    by_top_level: dict[str, list[InstalledDistribution]] = {}
    for each in installed:
        for path in each.claims:
            claimants.setdefault(path, []).append(each)
        for name in () if each.project else each.top_level:
            by_top_level.setdefault(name, []).append(each)

    owned: dict[str, list[str]] = {site: []} | {each.info: [] for each in installed}
    overwritten: dict[str, dict[str, list[str]]] = {}
    for path in found:
        if extensions.built_for_another(f"{site}/{path}"):
            continue
        owners = claimants.get(path)
        if owners is None:
            guessed = by_top_level.get(path.partition("/")[0].partition(".")[0], ())
            owned[guessed[0].info if len(guessed) == 1 else site].append(path)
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


def _scan(tree: DiskTree, site: str, above: str, found: list[str], cache_only: list[str]) -> bool:
    """List the folder `above`, which ends in `/`. True if no file but a cached one is in it or below it."""
    files, folders = tree.listdir(join(site, above))
    hollow, first, count = not files, len(cache_only), len(found)
    found += [above + name for name in sorted(files)]
    for name in sorted(folders - {"__pycache__"}):
        # No import reaches a folder with a dot in its name: `.dist-info`, `numpy.libs`.
        if "." in name or not tree.can_enter(f"{site}/{above}{name}"):
            hollow = False
        else:
            hollow &= _scan(tree, site, f"{above}{name}/", found, cache_only)
    if above and len(found) == count:
        found.append(above)
    if above and hollow and ("__pycache__" in folders or len(cache_only) > first):
        cache_only[first:] = [above[:-1]]
    return hollow


def _last_writers(location: str, path: str, claimants: list[InstalledDistribution]) -> list[InstalledDistribution]:
    """Those whose RECORD has the hash of the file on the disk. All, where the hashes do not tell them apart."""
    digests = [each.claims[path].digest.rstrip("=") for each in claimants]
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
    return [each for each, digest in zip(claimants, digests, strict=True) if digest == actual] or claimants
