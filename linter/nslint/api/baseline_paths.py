"""A baseline's paths start at the root, or at the folder that was checked when it was written."""

from __future__ import annotations

from dataclasses import replace

from nslint.analysis.starts import packages_of
from nslint.analysis.wheels import Wheels
from nslint.api.load_repository import Loaded
from nslint.config.layers import Layer
from nslint.gate.baseline import subtract
from nslint.gate.baseline_facts import Baseline, baseline_of
from nslint.gate.earlier_releases import converted
from nslint.model.failures import Breakage
from nslint.model.findings import Report
from nslint.model.levels import Level
from nslint.model.names import module_name
from nslint.model.paths import ROOT


def as_read(stored: Baseline, report: Report, loaded: Loaded) -> Baseline:
    """A stored baseline in today's format, with paths from the root."""
    from_root = stored if _starts_at_root(stored, report, loaded) else stored.moved(loaded.viewpoint.tree_path)
    return _converted(from_root, report, loaded)


def renewed(stored: Baseline, report: Report, levels: list[Level], loaded: Loaded) -> tuple[Baseline, int]:
    """What `--update-baseline` writes, and how many findings that is.

    Run in one member, it accepts nothing new for the others, and drops nothing.
    """
    concerning = loaded.part.concerning(report.findings) if loaded.part else report.findings
    if not _starts_at_root(stored, report, loaded):
        accepted = replace(report, findings=tuple(concerning))
        return baseline_of(accepted, levels).moved(loaded.viewpoint.path), len(concerning)
    if loaded.part:
        unaccepted = {(new.rule, new.path, new.level) for new in _news(stored, report, loaded).findings}
        unaccepted -= {(own.rule, own.path, own.level) for own in concerning}
        kept = (finding for finding in report.findings if (finding.rule, finding.path, finding.level) not in unaccepted)
        report = replace(report, findings=tuple(kept))
    return baseline_of(report, levels), len(report.findings)


def _starts_at_root(stored: Baseline, report: Report, loaded: Loaded) -> bool:
    """The configuration's baseline does. A flag's does if it accepts more findings when it is read that way."""
    if loaded.viewpoint.folder == ROOT or loaded.configuration.values["baseline"].layer is Layer.FILE:
        return True
    from_folder = stored.moved(loaded.viewpoint.tree_path)
    return len(_news(stored, report, loaded).findings) < len(_news(from_folder, report, loaded).findings)


def _news(baseline: Baseline, report: Report, loaded: Loaded) -> Report:
    return subtract(report, _converted(baseline, report, loaded), "the baseline")


def _converted(baseline: Baseline, report: Report, loaded: Loaded) -> Baseline:
    empty_wheels = {wheel.path for wheel in loaded.repository.kept if not any(map(module_name, wheel.files))}
    wheels = Wheels(loaded.repository, loaded.settings)

    def is_top_package(breakage: Breakage) -> bool:
        distribution = wheels.distributions.get(breakage.distribution)
        return distribution is not None and breakage.name in packages_of(wheels, distribution)

    return converted(baseline, report, empty_wheels, is_top_package)
