"""Tell which kind of fault a culprit has, from how its victims are lost and from what the others put at its level."""

from __future__ import annotations

from nslint.importsystem.sources import Sources
from nslint.model.faults import FaultKind
from nslint.model.names import module_stem
from nslint.model.paths import basename
from nslint.search.blame import Mechanism
from nslint.search.culprits import Culprit
from nslint.search.levels import Levels

# A culprit that loses modules in one of these ways needs no further look.
_KIND_BY_MECHANISM: dict[Mechanism, FaultKind] = {
    "stdlib": FaultKind.STDLIB_NAME,
    "raises": FaultKind.NEEDS_PKG_RESOURCES,
    "displaced": FaultKind.PTH_OVERWRITTEN,
    "editable": FaultKind.EDITABLE_LACKS_MODULE,
    "module": FaultKind.MODULE_AGAINST_FOLDER,
    "pinned": FaultKind.NAMESPACE_PACKAGES,
    "front": FaultKind.FINDER_IN_FRONT,
    "unextended": FaultKind.EXTEND_PATH_MISSES_FINDER,
}


def kind_of(culprit: Culprit, levels: Levels, sources: Sources) -> FaultKind:
    if culprit.is_accidental:
        return FaultKind.ACCIDENTAL_NAME
    for mechanism, kind in _KIND_BY_MECHANISM.items():
        if mechanism in culprit.causes:
            return kind
    if _is_its_own_victim(culprit):
        return _kind_of_own_loss(culprit)
    if module_stem(basename(culprit.path)) == "__init__":
        return _kind_of_rival_package(culprit, levels, sources)
    others = levels.kinds_beside(culprit.level, culprit.distribution)
    return FaultKind.SAME_FILE if others <= {"module"} else FaultKind.MODULE_AGAINST_FOLDER


def _is_its_own_victim(culprit: Culprit) -> bool:
    """Whether the worst that happens is that the culprit file itself does not run."""
    own_claims = [claim for claim in culprit.claims if claim.source == culprit.path]
    if "shadows" not in culprit.causes:
        return bool(own_claims) or culprit.causes.keys() == {"preempted"}
    return any(claim.uniform for claim in own_claims) and not any(claim.uniform for claim in culprit.hidden.values())


def _kind_of_own_loss(culprit: Culprit) -> FaultKind:
    if "preempted" not in culprit.causes:
        return FaultKind.INIT_REPLACED
    loses_own_modules = any(claim.distribution == culprit.distribution for claim in culprit.hidden.values())
    return FaultKind.EDITABLE_PREEMPTED if loses_own_modules else FaultKind.INIT_PREEMPTED


def _kind_of_rival_package(culprit: Culprit, levels: Levels, sources: Sources) -> FaultKind:
    """Classify a culprit that is an `__init__.py` at a name that other distributions fill too."""
    others = levels.kinds_beside(culprit.level, culprit.distribution)
    if others == {"module"}:
        return FaultKind.MODULE_AGAINST_FOLDER
    if levels.is_copied_package(culprit.level):
        return FaultKind.SAME_FILE
    level = levels.get(culprit.level)
    host = level.host if level else None
    # It only takes the place of another `__init__.py`. An empty file that replaces a host's is a stray all the same.
    if "shadows" not in culprit.causes and (host is None or sources.code(culprit.path).matters):
        return FaultKind.SAME_FILE if "overwrites" in culprit.causes else FaultKind.RIVAL_PACKAGES
    if host == culprit.distribution:
        return FaultKind.HOST_WITHOUT_EXTEND_PATH
    if others & {"pkgutil", "pkg_resources"}:
        return FaultKind.STUB_WITHOUT_EXTEND_PATH
    all_are_regular = host is None and bool(others) and "native" not in others
    return FaultKind.RIVAL_PACKAGES if all_are_regular else FaultKind.STRAY_INIT
