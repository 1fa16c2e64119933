"""`--since`: compare a repository with what it was at an earlier commit."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from nslint.api.load_repository import Loaded, repository_of
from nslint.api.run_rules import Examination, examine
from nslint.environments import declared_environments
from nslint.files.snapshots import commit_tree
from nslint.files.tree import Tree
from nslint.gate.baseline import subtract
from nslint.gate.baseline_facts import LOST_MODULE, baseline_of
from nslint.gate.lost_modules import STRAY_TOP_LEVEL, LostModules
from nslint.gate.moves import Moves
from nslint.model.errors import NslintError
from nslint.model.findings import Report


class History:
    def __init__(self, loaded: Loaded, ref: str) -> None:
        if not loaded.target.is_checkout or loaded.target.inventory:
            raise NslintError("--since compares two states of a repository, so it cannot be used with another input")
        if not loaded.target.use_git:
            raise NslintError("--since reads git's history, so it cannot be used with --no-git")
        self.earlier = _loaded_from(commit_tree(loaded.root, ref), loaded)
        self._now = loaded
        self._ref = ref
        self._moves = Moves(self.earlier.repository, loaded.repository)

    def with_lost_modules(self, report: Report) -> Report:
        settings = self.earlier.settings
        if LOST_MODULE not in settings.rules or not (lost := LostModules(self._now.repository, self._moves)):
            return report
        earlier, _ = examine(self.earlier.repository, settings._replace(rules=settings.rules | {STRAY_TOP_LEVEL}))
        added = (
            replace(finding, severity=settings.severities.get(LOST_MODULE, finding.severity))
            for finding in lost.findings(earlier, self._ref, self._now.viewpoint)
        )
        findings = sorted([*report.findings, *added], key=lambda finding: finding.severity != "error")
        return replace(report, findings=tuple(findings))

    def less_known(self, report: Report, whole: Report, earlier: Examination) -> Report:
        known = self._moves.baseline(baseline_of(earlier.report, earlier.evidence.shared_levels.values()))
        return subtract(report, known, self._ref, whole, self._now.viewpoint)


def _loaded_from(tree: Tree, today: Loaded) -> Loaded:
    """An earlier tree under today's configuration, less the environments that it cannot make."""
    repository = repository_of(today.target._replace(env=None), tree, today.settings)
    declared = declared_environments(repository, today.settings)
    possible = {}
    for name in {*declared.configured, today.target.env or ""} - {""}:
        with suppress(NslintError):
            possible[name] = declared.named(name)
    if today.target.env in possible:
        repository = repository.confined_to(possible[today.target.env])
    environments = {name: described for name, described in today.settings.environments.items() if name in possible}
    configuration = today.configuration._replace(settings=today.settings._replace(environments=environments))
    return today._replace(repository=repository, configuration=configuration)
