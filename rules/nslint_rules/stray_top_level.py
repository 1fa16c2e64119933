from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.findings import Finding, Severity
from nslint.model.names import module_name, top_name, underscored
from nslint.model.support import SUPPORT_NAMES
from nslint.model.wording import listed
from nslint.repository import UNOWNED
from nslint.rule import Question, Rule
from nslint_rules.common.projects import Projects

_FEWEST_KEEPERS = 3  # a habit takes this many distributions that ship a namespace and nothing else
_KEEPERS_SHARE = 0.8
# Beside a namespace, such a name is an accident even where too few siblings show a habit.
_HELPER_NAMES = frozenset({"common", "helper", "helpers", "tools", "util", "utils"})
_SHARED_BY_ALL = "All distributions share the top level of site-packages, so it mixes with any other of that name."


def check(evidence: Evidence) -> Iterator[Finding]:
    allowed, top_levels = evidence.settings.top_level, evidence.top_level_names
    kept_to = _namespaces_kept_to(evidence, list(top_levels.values()))
    meant = _names_meant_by_several(top_levels.values())
    for distribution in evidence.distributions.values():
        names = top_levels.get(distribution.path, [])
        if distribution.is_installed:
            yield from _check_installed(evidence, distribution, names)
        elif allowed is not None:
            if strays := [name for name in names if name not in allowed]:
                yield _finding(
                    evidence, distribution, "error", strays, f"The configuration allows only {listed(allowed, 8)}."
                )
        elif distribution.path not in evidence.repository.unpublished:
            yield from _check_authored(evidence, distribution, names, kept_to, meant)


def _check_authored(
    evidence: Evidence,
    distribution: Distribution,
    names: Sequence[str],
    kept_to: Collection[str],
    meant: Collection[str],
) -> Iterator[Finding]:
    """Report names such as `tests`, and names that stand beside a namespace which the distribution fills.

    `kept_to` are the namespaces beside which most siblings ship nothing. `meant` are all that several wheels ship.
    """
    packages = [name for name in names if name in meant or name not in SUPPORT_NAMES] if len(names) > 1 else []
    namespaces = [name for name in packages if _is_guest_in(evidence, distribution, name)]
    habits = [name for name in namespaces if name in kept_to]

    accidents, beside = [], []
    for name in names:
        if name in kept_to or name == underscored(distribution.name):
            continue
        if _is_accident(name, names) and name not in meant:
            accidents.append(name)
        elif name in _HELPER_NAMES:
            if namespaces:
                beside.append(name)
        elif habits and not _is_meant(evidence, distribution, name):
            beside.append(name)
    if accidents or beside:
        why = _SHARED_BY_ALL if accidents or not habits else f"Its siblings keep to {listed(habits)}."
        yield _finding(evidence, distribution, "warning", [*accidents, *beside], why)


def _is_meant(evidence: Evidence, distribution: Distribution, name: str) -> bool:
    """Whether a name is private, or the project file spells it out, so that it did not slip in with a search."""
    if name.startswith("_"):
        return True
    in_string = rf"""(?m)^[^#\n]*["'/]{re.escape(name)}(?:\.py|[./]?\*)?["']"""
    return re.search(in_string.encode(), evidence.read(distribution.project_file) or b"") is not None


def _is_guest_in(evidence: Evidence, distribution: Distribution, name: str) -> bool:
    """Whether a top-level name is a namespace that the distribution fills, and does not host."""
    if name in _HELPER_NAMES:
        return False
    level = evidence.shared_levels.get(name)
    return level.host != distribution.path if level else name in evidence.namespaces


def _check_installed(evidence: Evidence, distribution: Distribution, names: Sequence[str]) -> Iterator[Finding]:
    """Report only what can get in the user's way, since a dependency's packaging is not theirs to change."""
    if "wheel" not in distribution.installs or distribution.name == UNOWNED:
        return
    accidents = [name for name in names if _is_accident(name, names) and name != underscored(distribution.name)]
    sources = {name: shipped.source for name in accidents if (shipped := evidence.shipped(distribution.path, name))}
    if strays := [name for name, source in sources.items() if source or name.startswith("test")]:
        source = sources[strays[0]]
        capture = f"Python takes it in place of any folder named {strays[0]} that has no __init__.py, such as yours."
        yield Finding(
            rule=RULE.name,
            severity="warning",
            path=source or distribution.project_file,
            message=f"{distribution.name} installed {listed(strays)} at the top level",
            level=strays[0],
            further_levels=tuple(strays[1:]),
            distribution=distribution.path,
            notes=(capture if source else _SHARED_BY_ALL,),
            remedy=f"give your own {strays[0]} an __init__.py, and ask {distribution.name} not to ship one",
        )


def _is_accident(name: str, top_level: Sequence[str]) -> bool:
    """Whether a name such as `docs` slipped into a wheel. A wheel's only name did not, unless it is the tests."""
    return name in SUPPORT_NAMES and (len(top_level) > 1 or name.startswith("test"))


def _names_meant_by_several(top_levels: Iterable[Sequence[str]]) -> set[str]:
    """The names that are all that several wheels ship. So a namespace may be called `example`."""
    counts = Counter(names[0] for names in top_levels if len(names) == 1 and not _is_accident(names[0], names))
    return {name for name, count in counts.items() if count > 1}


def _namespaces_kept_to(evidence: Evidence, top_levels: Sequence[Sequence[str]]) -> set[str]:
    everyone = Counter(name for names in top_levels for name in names)
    meant = ([name for name in names if not _is_accident(name, names)] for names in top_levels)
    keepers = Counter(names[0] for names in meant if len(names) == 1)
    return {
        name
        for name, count in keepers.items()
        if count >= max(_FEWEST_KEEPERS, _KEEPERS_SHARE * (everyone[name] - 1)) and name in evidence.shared_levels
    }


def _finding(
    evidence: Evidence, distribution: Distribution, severity: Severity, strays: Sequence[str], why: str
) -> Finding:
    return Finding(
        rule=RULE.name,
        severity=severity,
        path=distribution.project_file,
        message=f"the wheel installs {listed(strays)} at the top level",
        level=strays[0],
        further_levels=tuple(strays[1:]),
        distribution=distribution.path,
        notes=(why,),
        concerns="release" if severity == "warning" else None,  # the `top-level` setting holds for every role
        remedy=_remedy(evidence, distribution, strays),
    )


def _remedy(evidence: Evidence, distribution: Distribution, strays: Sequence[str]) -> str:
    """What the rest of the wheel imports cannot be left out."""
    rest = [source for path, source in distribution.files.items() if top_name(module_name(path) or "") not in strays]
    if imported := [name for name in strays if Projects(evidence).any_imports(rest, name)]:
        return f"move {listed(imported)} below the project's own package, and correct the imports of it"
    return f"{_how_to_leave_out(distribution, strays)}, or move it below the project's own package"


def _how_to_leave_out(distribution: Distribution, strays: Sequence[str]) -> str:
    folders = {path.partition("/")[0] for path in distribution.files}.intersection(strays)
    if distribution.backend != "setuptools" or not folders:
        return "leave it out of the wheel (not out of the sdist, if the build needs it)"
    # To setuptools' search, `tests` names that one package, and `tests.unit` is still shipped.
    patterns = [f'"{name}{ending}"' for name in strays if name in folders for ending in ("", ".*")]
    return f"leave it out of the project's packages (where they are searched for, exclude {listed(patterns, 6)})"


RULE = Rule(
    "stray-top-level",
    "A wheel puts tests, docs or the like at the top level, or something beside its siblings' namespace",
    check,
    question=Question.WHEEL_CONTENTS,
)
