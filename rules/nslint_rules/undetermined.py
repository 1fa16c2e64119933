from __future__ import annotations

from collections.abc import Iterator

from nslint.engine import Evidence
from nslint.model.distribution import Doubt
from nslint.model.findings import Finding

NAME = "undetermined"
SUMMARY = "Something could not be worked out without running code, so the check is incomplete"


def check(evidence: Evidence) -> Iterator[Finding]:
    owners = dict(_doubts(evidence))
    for doubt, owner in owners.items():
        yield Finding(
            rule=NAME,
            severity="warning",
            path=doubt.path,
            line=doubt.line,
            message=doubt.reason,
            distribution=owner,
            remedy=doubt.hint,
        )


def _doubts(evidence: Evidence) -> Iterator[tuple[Doubt, str]]:
    """Each, with the distribution that it belongs to."""
    yield from ((doubt, "") for doubt in evidence.doubts)
    yield from ((doubt, each.path) for each in evidence.repository.kept for doubt in each.doubts)
    sources, owners = evidence.survey.sources, {}
    for level in evidence.shared_levels.values():
        for portion in level.portions:
            owners[portion.path] = portion.distribution
            is_unknown = portion.kind == "pkgutil" and sources.effect(portion.path) == "unknown"
            if is_unknown and portion.path not in sources.unreadable:
                reason = f"this file sets {level.name}.__path__ in a way of its own, which is taken for extend_path"
                hint = "use `__path__ = pkgutil.extend_path(__path__, __name__)`"
                yield (
                    Doubt(portion.path, sources.tree.line_of(portion.path, "__path__"), reason, hint),
                    portion.distribution,
                )
    for path, error in sources.unreadable.items():
        yield Doubt(path, error.line, error.reason, error.hint), owners.get(path, "")
