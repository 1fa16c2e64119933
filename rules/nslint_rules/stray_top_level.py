from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from nslint.backends.polylith import is_workspace
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.findings import Finding, Severity
from nslint.model.names import underscored
from nslint.model.support import SUPPORT_NAMES
from nslint.model.wording import listed
from nslint.rule import Question, Rule

_FEWEST_KEEPERS = 3  # a habit takes this many distributions that ship a namespace and nothing else
_KEEPERS_SHARE = 0.8


def check(evidence: Evidence) -> Iterator[Finding]:
    allowed, top_levels = evidence.settings.top_level, evidence.top_level_names
    kept_to = _namespaces_kept_to(evidence, list(top_levels.values()))
    for distribution in evidence.authored:
        names = top_levels.get(distribution.path, [])
        others = [name for name in names if name not in kept_to and name != underscored(distribution.name)]
        if allowed is not None:
            if strays := [name for name in names if name not in allowed]:
                yield _finding(distribution, "error", strays, f"The configuration allows only {listed(allowed, 8)}.")
        elif not others or is_workspace(evidence.repository.tree, distribution.path):
            continue
        elif strays := [name for name in others if _is_accident(name, names)]:
            why = "All distributions share the top level of site-packages, so it mixes with any other of that name."
            yield _finding(distribution, "warning", strays, why)
        elif strays := [name for name in others if not name.startswith("_")]:
            namespaces = [n for n in names if n in kept_to and evidence.shared_levels[n].host != distribution.path]
            if namespaces:
                yield _finding(distribution, "warning", strays, f"Its siblings keep to {listed(namespaces)}.")


def _is_accident(name: str, top_level: Sequence[str]) -> bool:
    """A wheel's only name, even `example` or `scripts`, is what it is for, unless discovery found only the tests."""
    return name in SUPPORT_NAMES and (len(top_level) > 1 or name.startswith("test"))


def _namespaces_kept_to(evidence: Evidence, top_levels: Sequence[Sequence[str]]) -> set[str]:
    everyone = Counter(name for names in top_levels for name in names)
    meant = ([name for name in names if not _is_accident(name, names)] for names in top_levels)
    keepers = Counter(names[0] for names in meant if len(names) == 1)
    return {
        name
        for name, count in keepers.items()
        if count >= max(_FEWEST_KEEPERS, _KEEPERS_SHARE * (everyone[name] - 1)) and name in evidence.shared_levels
    }


def _finding(distribution: Distribution, severity: Severity, strays: Sequence[str], why: str) -> Finding:
    return Finding(
        rule=RULE.name,
        severity=severity,
        path=distribution.project_file,
        message=f"the wheel installs {listed(strays)} at the top level",
        level=strays[0],
        further_levels=tuple(strays[1:]),
        distribution=distribution.path,
        notes=(why,),
        remedy="leave it out of the project's packages, or move it below the project's own package",
    )


RULE = Rule(
    "stray-top-level",
    "A wheel puts tests, docs or the like at the top level, or something beside its siblings' namespace",
    check,
    question=Question.WHEEL_CONTENTS,
)
