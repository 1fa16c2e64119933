"""`nslint list`: the distributions, what each ships and is for, and which projects are not checked."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping, Sequence

from nslint.discovery.roles import Roles
from nslint.model.distribution import Distribution
from nslint.model.failures import ReleaseSource
from nslint.model.installs import FrontFinder, LinkTree, MappingFinder, NamespaceLine, PathLine, RedirectFinder
from nslint.model.names import lineage, module_name, parent_name, top_name
from nslint.model.roles import Purpose
from nslint.model.wording import counted, listed
from nslint.reports.context import Context
from nslint.reports.escaping import dump_json
from nslint.reports.terminal import Screen, Span

_MECHANISMS = {
    FrontFinder: "front-finder",
    MappingFinder: "setuptools-finder",
    RedirectFinder: "editables-finder",
    LinkTree: "link-tree",
    PathLine: "path",
    NamespaceLine: "nspkg",
}


def render_listing(format: str, context: Context, roles: Roles, releases: Mapping[str, Sequence[ReleaseSource]]) -> str:
    """`releases` has, by folder, what was found for the distributions whose releases were looked for."""
    distributions = context.repository.distributions
    if format == "json":
        records = [_record(project, roles[project.path], releases.get(project.path)) for project in distributions]
        return dump_json({"distributions": records})
    screen = Screen(context.color)
    kept, aside = context.repository.kept, [distribution for distribution in distributions if distribution.set_aside]
    if context.verbose:
        for distribution in distributions:
            _write_details(screen, distribution, roles[distribution.path])
    else:
        _write_kept(screen, kept, roles)
    _write_not_checked(screen, context.repository.without_wheel if context.verbose else context.repository.not_checked)
    if any(releases.values()):
        _write_releases(screen, kept, releases, context.verbose)
    screen.gap()
    rest = f", and {len(aside):,} not checked (--include PATTERN brings one in)" if aside else ""
    screen.line((f"{counted(len(kept), 'distribution')}{rest}.", "bold"))
    return screen.text()


def _record(
    distribution: Distribution, purpose: Purpose, releases: Sequence[ReleaseSource] | None
) -> dict[str, object]:
    return {
        "name": distribution.name,
        "path": distribution.path,
        "backend": distribution.backend,
        "version": distribution.metadata.version,
        "requires": distribution.metadata.requires,
        "requires_known": distribution.metadata.requires_known,
        "editable": _mechanism(distribution),
        "source_roots": distribution.source_roots,
        "role": purpose.role,
        "role_evidence": purpose.evidence,
        "releases": releases and [release._asdict() for release in releases],
        "set_aside": distribution.set_aside,
        "undetermined": [doubt._asdict() for doubt in distribution.doubts],
        "files": distribution.importable_files(),
    }


def _write_kept(screen: Screen, kept: Sequence[Distribution], roles: Roles) -> None:
    heading = [(title, "bold") for title in ("name", "backend", "ships", "folder", "role")]
    rows: list[Sequence[Span]] = [
        (member.name, member.backend, _ships(member), (member.path, "dim"), _with_evidence(roles[member.path]))
        for member in kept
    ]
    screen.table([heading, *rows] if rows else [])


def _write_releases(
    screen: Screen, kept: Sequence[Distribution], releases: Mapping[str, Sequence[ReleaseSource]], verbose: bool
) -> None:
    screen.gap()
    screen.line(("Releases found in git", "bold"), " (without --releases, only the last where no sibling requires it):")
    rows = [(member.name, _in_words(releases[member.path], verbose)) for member in kept if member.path in releases]
    screen.table(rows, "  ")


def _in_words(releases: Sequence[ReleaseSource], verbose: bool) -> Span:
    names = [f"{release.version} ({release.tag or f'no tag, commit {release.commit[:10]}'})" for release in releases]
    if len(names) > 3 and not verbose:
        return f"{len(names):,}, from {names[0]} to {names[-1]}"
    return ", ".join(names) or ("none", "dim")


def _write_not_checked(screen: Screen, reasons: Mapping[str, str]) -> None:
    if reasons:
        screen.gap()
        screen.line(("Not checked, and why:", "bold"))
        screen.table([(folder, (reason, "dim")) for folder, reason in reasons.items()], "  ")


def _write_details(screen: Screen, distribution: Distribution, purpose: Purpose) -> None:
    screen.gap()
    screen.line((distribution.name, "bold"), " ", distribution.metadata.version or "")
    dynamic = () if distribution.metadata.requires_known else ("(some are dynamic)",)
    facts = [
        ("folder", distribution.path),
        ("backend", distribution.backend),
        ("role", _with_evidence(purpose)),
        ("editable", _mechanism(distribution)),
        ("requires", ", ".join((*distribution.metadata.requires, *dynamic))),
        ("not checked", distribution.set_aside),
        *(("undetermined", f"{doubt.path}:{doubt.line}: {doubt.reason}") for doubt in distribution.doubts),
    ]
    screen.table([((f"{label}:", "dim"), fact) for label, fact in facts if fact], "  ")
    screen.table(
        [(file, (f"from {source}", "dim")) for file, source in distribution.importable_files().items()], "    "
    )


def _with_evidence(purpose: Purpose) -> str:
    return f"{purpose.role}: {purpose.evidence}"


def _ships(distribution: Distribution) -> Span:
    """For each top-level name, the deepest package that holds all that is shipped below it."""
    files = {name: file for file in distribution.files if (name := module_name(file))}
    parents = {above for name in files for above in lineage(name)[:-1]}
    by_top: dict[str, list[str]] = {}
    for name in sorted(files.keys() - parents):
        holder = parent_name(name) if parent_name(name) in files and "/__init__." not in files[name] else name
        by_top.setdefault(top_name(name), []).append(holder.replace(".", "/"))
    shipped = listed([posixpath.commonpath(folders).replace("/", ".") for folders in by_top.values()], 2)
    if distribution.doubts:
        return f"{shipped} (undetermined)".lstrip(), "yellow"
    return shipped or ("nothing importable", "dim")


def _mechanism(distribution: Distribution) -> str | None:
    """How an editable install reaches the source tree."""
    install = distribution.install("editable")
    if install is None:
        return None
    used = {type(line) for line in install.lines}
    return next((name for kind, name in _MECHANISMS.items() if kind in used), "copy")
