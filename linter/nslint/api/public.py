"""The functions that `nslint` exports. They print nothing, never exit, and raise NslintError where they cannot run."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import MappingProxyType

from nslint.api.check import run_check
from nslint.api.explain import run_explain
from nslint.api.load_repository import Loaded, load
from nslint.api.paths import archives_at
from nslint.api.target import Target
from nslint.discovery.roles import Roles
from nslint.model.diagnoses import Diagnosis
from nslint.model.explanations import Explanation
from nslint.model.findings import Report
from nslint.model.installs import Mode
from nslint.model.roles import Role
from nslint.reports.context import Context
from nslint.reports.relocation import shown_report
from nslint.reports.reproduce import Reproducer
from nslint_rules import RULES

StrPath = str | os.PathLike[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class DistributionInfo:
    name: str
    path: str  # its folder, relative to the root
    backend: str
    files: Mapping[str, str] = field(hash=False)  # importable path in the wheel -> source file
    set_aside: str | None  # why it takes no part in `check`
    version: str | None = None  # None where only a build would tell
    requires: tuple[str, ...] = ()
    requires_known: bool = True
    source_roots: tuple[str, ...] = ()
    role: Role = "library"
    role_evidence: str = ""  # a clause: "it has a Dockerfile"


def check(
    path: StrPath = ".",
    *,
    select: Iterable[str] | None = None,
    ignore: Iterable[str] | None = None,
    only: Iterable[str] | None = None,
    baseline: StrPath | None = None,
    since: str | None = None,
    staged: bool = False,
    env: str | None = None,
    venv: StrPath | None = None,
    archives: Iterable[StrPath] = (),
    target_python: str | None = None,
    config: StrPath | None = None,
    progress: Callable[[str], None] | None = None,
    isolated: bool = False,
    releases: bool | None = None,
) -> Report:
    """What `nslint check` reports for a folder or file of a repository, a wheel, an sdist or a folder of those.

    The arguments stand for the flags of the same name; `archives` for `--with`. `progress` is called with the name of
    each stage as it begins.
    """
    flags = {
        "select": _words(select),
        "ignore": _words(ignore),
        "only": _words(only),
        "releases": releases,
        "baseline": None if baseline is None else os.fspath(baseline),
    }
    around = Target.around(_given(path), isolated=isolated, config_file=None if config is None else Path(config))
    target = _target(around, env, venv, target_python, config, flags)
    progress = progress or (lambda stage: None)
    progress("read")
    loaded = load(target._replace(staged=staged, archives=(*target.archives, *archives_at(list(map(Path, archives))))))
    report = _with_reproductions(run_check(loaded, since, progress), loaded)
    return shown_report(report, loaded.viewpoint)


def _with_reproductions(report: Report, loaded: Loaded) -> Report:
    reproducer = Reproducer(Context(loaded.repository, RULES, loaded.root, viewpoint=loaded.viewpoint))
    findings = [
        replace(finding, reproduce=reproduction.commands) if (reproduction := reproducer.of(finding)) else finding
        for finding in report.findings
    ]
    return replace(report, findings=tuple(findings))


def list_distributions(
    path: StrPath = ".",
    *,
    venv: StrPath | None = None,
    target_python: str | None = None,
    config: StrPath | None = None,
) -> tuple[DistributionInfo, ...]:
    """What `nslint list` shows, sorted by folder."""
    target = _target(Target.at(_given(path)), None, venv, target_python, config, {})
    loaded = load(target)
    roles = Roles(loaded.repository, loaded.settings)
    return tuple(
        DistributionInfo(
            name=member.name,
            path=member.path,
            backend=member.backend,
            files=MappingProxyType(member.importable_files()),
            set_aside=member.set_aside,
            version=member.metadata.version,
            requires=member.metadata.requires,
            requires_known=member.metadata.requires_known,
            source_roots=member.source_roots,
            role=roles[member.path].role,
            role_evidence=roles[member.path].evidence,
        )
        for member in loaded.repository.distributions
    )


def explain(
    *modules: str,
    path: StrPath = ".",
    install: Iterable[tuple[Mode, str]] = (),
    env: str | None = None,
    venv: StrPath | None = None,
    target_python: str | None = None,
    config: StrPath | None = None,
) -> Explanation:
    """How these names import under `install`: `(mode, folder)` pairs, as a claim has them. By default all editable."""
    target = _target(Target.at(_given(path)), env, venv, target_python, config, {})
    return run_explain(load(target), modules, list(install))


def why(
    module: str | None = None, *, script: StrPath | None = None, venv: StrPath | Iterable[StrPath] | None = None
) -> Diagnosis:
    """What `nslint why` answers, for this process's working directory and environment variables."""
    from nslint.api.why import run_why  # `check` needs none of it

    given = [] if venv is None else [venv] if isinstance(venv, (str, os.PathLike)) else list(venv)
    return run_why(module, list(map(Path, given)), None if script is None else Path(script))


def _given(path: StrPath) -> list[Path]:
    """The default stands for a command without a path."""
    return [] if path == "." else [Path(path)]


def _words(words: Iterable[str] | None) -> list[str] | None:
    return None if words is None else [words] if isinstance(words, str) else list(words)


def _target(
    place: Target,
    env: str | None,
    venv: StrPath | None,
    target_python: str | None,
    config: StrPath | None,
    flags: Mapping[str, object],
) -> Target:
    given = {**flags, "target-python": target_python}
    return place.in_environments([] if venv is None else [Path(venv)])._replace(
        env=env,
        config_file=None if config is None else Path(config),
        flags={key: value for key, value in given.items() if value is not None},
    )
