"""Where a code host should pin a finding, and how it knows the finding again."""

from __future__ import annotations

import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from nslint.files.git import top_of_checkout
from nslint.model.findings import Finding
from nslint.model.paths import ROOT, join, parent, relative
from nslint.reports.context import Context


class Anchor(NamedTuple):
    finding: Finding
    path: str  # from the top of the git checkout, which may be above the checked root
    fingerprint: str  # unique, and the same when lines move, or victims or other findings come and go


def anchors(findings: Sequence[Finding], context: Context) -> Iterator[Anchor]:
    root = Path(os.path.realpath(context.root))
    above = root.relative_to(top_of_checkout(root) or root).as_posix()

    def from_top(path: str) -> str:
        return join(above, _behind_links(path, context))

    seen: Counter[tuple[str, ...]] = Counter()
    for finding in findings:
        rule, path, name, distribution = finding.identity
        # Code hosts store fingerprints, so these parts and their order have to stay.
        parts = (rule, from_top(path), name, context.viewpoint.path(distribution))
        seen[parts] += 1
        fingerprint = hashlib.sha256(ascii((*parts, seen[parts])).encode()).hexdigest()[:32]
        yield Anchor(finding, from_top(finding.path), fingerprint)


def _behind_links(path: str, context: Context) -> str:
    """Resolve the links in a path, since code hosts show nothing on a path that goes through one."""
    links = context.repository.tree.links
    place = path
    while place != ROOT and place not in links:
        place = parent(place)
    return path if place == ROOT else join(links[place], relative(path, place))
