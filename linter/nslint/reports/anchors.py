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
    fingerprint: str  # unique, and the same when lines move or victims are added


def anchors(findings: Sequence[Finding], context: Context) -> Iterator[Anchor]:
    root = Path(os.path.realpath(context.root))
    above = root.relative_to(top_of_checkout(root) or root).as_posix()
    seen: Counter[tuple[str, ...]] = Counter()
    for finding in findings:
        path = join(above, _behind_links(finding.path, context))
        identity = (finding.rule, path, finding.level, context.viewpoint.path(finding.distribution))
        seen[identity] += 1
        yield Anchor(finding, path, hashlib.sha256(ascii((*identity, seen[identity])).encode()).hexdigest()[:32])


def _behind_links(path: str, context: Context) -> str:
    """Code hosts show nothing on a path that goes through a link."""
    links = context.repository.tree.links
    place = path
    while place != ROOT and place not in links:
        place = parent(place)
    return path if place == ROOT else join(links[place], relative(path, place))
