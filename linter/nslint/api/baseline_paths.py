"""A baseline's paths start at the root, or at the folder that was checked when it was written."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from nslint.api.loading import Loaded
from nslint.config.layers import Layer
from nslint.model.findings import Report
from nslint.model.levels import Level, Portion
from nslint.model.paths import ROOT
from nslint.reports.relocation import Move, relocated

Subtract = Callable[[Report], Report]  # leaves out what one baseline accepts


def less_accepted(report: Report, loaded: Loaded, subtract: Subtract) -> Report:
    if _starts_at_root(report, loaded, subtract):
        return subtract(report)
    return _moved(subtract(_moved(report, loaded.viewpoint.path)), loaded.viewpoint.tree_path)


def findings_to_accept(report: Report, loaded: Loaded, subtract: Subtract) -> Report:
    """What `--update-baseline` writes. Run in one member, it accepts nothing new for the others, and drops nothing."""
    concerning = loaded.part.concerning(report.findings) if loaded.part else report.findings
    if not _starts_at_root(report, loaded, subtract):
        return _moved(replace(report, findings=tuple(concerning)), loaded.viewpoint.path)
    if loaded.part is None:
        return report
    unaccepted = {(each.rule, each.path, each.level) for each in subtract(report).findings}
    unaccepted -= {(each.rule, each.path, each.level) for each in concerning}
    kept = tuple(each for each in report.findings if (each.rule, each.path, each.level) not in unaccepted)
    return replace(report, findings=kept)


def levels_to_record(levels: Iterable[Level], report: Report, loaded: Loaded, subtract: Subtract) -> list[Level]:
    """With their paths spelled as `findings_to_accept` spells those of the same report."""
    if _starts_at_root(report, loaded, subtract):
        return list(levels)
    shown = loaded.viewpoint.path

    def moved(portion: Portion) -> Portion:
        return portion._replace(distribution=shown(portion.distribution), path=shown(portion.path))

    return [
        level._replace(host=level.host and shown(level.host), portions=tuple(map(moved, level.portions)))
        for level in levels
    ]


def _starts_at_root(report: Report, loaded: Loaded, subtract: Subtract) -> bool:
    """The configuration's baseline does. A flag's does if it accepts more findings when it is read that way."""
    if loaded.viewpoint.folder == ROOT or loaded.configuration.values["baseline"].layer is Layer.FILE:
        return True
    return len(subtract(report).findings) < len(subtract(_moved(report, loaded.viewpoint.path)).findings)


def _moved(report: Report, move: Move) -> Report:
    return replace(report, findings=tuple(relocated(finding, move) for finding in report.findings))
