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
from nslint.model.paths import join
from nslint.reports.context import Context


class Anchor(NamedTuple):
    finding: Finding
    path: str  # from the top of the git checkout, which may be above the checked root
    fingerprint: str  # unique, and the same when lines move, or victims or other findings come and go


def anchors(findings: Sequence[Finding], context: Context) -> Iterator[Anchor]:
    root = Path(os.path.realpath(context.root))
    above = root.relative_to(top_of_checkout(root) or root).as_posix()

    def from_top(path: str) -> str:
        return join(above, context.repository.tree.real_path(path))  # code hosts show nothing behind a link

    seen: Counter[tuple[str, ...]] = Counter()
    for finding in findings:
        rule, path, name, distribution = finding.identity
        # Code hosts store fingerprints, so these parts and their order have to stay.
        parts = (rule, from_top(path), name, context.viewpoint.path(distribution))
        seen[parts] += 1
        fingerprint = hashlib.sha256(ascii((*parts, seen[parts])).encode()).hexdigest()[:32]
        yield Anchor(finding, from_top(finding.path), fingerprint)
