"""The pip commands that install earlier releases, from the repository's own history, beside today's source."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import quote as url_quote

from nslint.model.failures import Failure, Mix, ReleaseSource
from nslint.model.paths import ROOT
from nslint.reports.reproduce.installs import PipCommands, Planned
from nslint.reports.reproduce.shell import quote

_PLAIN_TAG = re.compile(r"[\w./=-]+", re.ASCII)


def mixed_installs(failure: Failure, mix: Mix, planned: Planned, pip: PipCommands) -> Iterator[str]:
    if mix.outside:  # first, since one of them may bring a sibling from an index
        yield " ".join((pip.command, *map(quote, mix.outside)))
    old = {release.name: _url(release) for release in mix.releases}
    new = {member.name: pip.argument(mode, member) for mode, member in planned}
    if failure.kind == "upgrade":
        yield " ".join((pip.command, "--no-deps", *old.values()))
        # One at a time, in the order that pip takes: what is required comes first.
        yield from (f"{pip.command} --no-deps --force-reinstall {argument}" for argument in new.values())
        return
    arguments = old | new
    if resolved := [arguments[name] for name in arguments if name not in mix.forced]:
        yield " ".join((pip.command, *resolved))
    if forced := [arguments[name] for name in arguments if name in mix.forced]:
        yield " ".join((pip.command, "--no-deps", *forced))


def _url(release: ReleaseSource) -> str:
    revision = release.tag if release.tag and _PLAIN_TAG.fullmatch(release.tag) else release.commit
    folder = "" if release.folder == ROOT else f"#subdirectory={url_quote(release.folder)}"
    return f'"git+file://$(git rev-parse --show-toplevel)@{revision}{folder}"'
