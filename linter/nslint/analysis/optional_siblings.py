"""What an import still lacks once an extra has brought the sibling that it is meant for."""

from __future__ import annotations

from collections.abc import Iterator

from nslint.analysis.installation import FoundModule, Installation
from nslint.analysis.module_names import has_name, shows_name
from nslint.analysis.modules_at_hand import ModulesAtHand
from nslint.analysis.problems import Absence, Cause, Frame, Problem, Unknown
from nslint.analysis.runtime_modules import provided_at_run_time


def problems_with_extra(
    sibling: Installation, importer: FoundModule, module: str, frames: tuple[Frame, ...]
) -> Iterator[Problem]:
    """The last frame has the statement. Only the module and its names are looked up: the sibling's code is not run."""
    route, names = sibling.route(module), frames[-1].statement.names
    if route.stop:
        absence = sibling.absence(module, route.stop.name, importer, names)
        if isinstance(absence, Absence) and absence.cause is Cause.NOWHERE and absence.owner:
            unknown = provided_at_run_time(absence, sibling, importer, ())
            yield Problem("absent", module, frames, unknown, absence, optional_sibling=absence.owner)
    elif (holder := route.target) and holder.module.origin:
        for name in names:
            answer = name == "*" or _offers(sibling, holder, name, importer)
            if answer is not True:
                problem = Problem("no-name", f"{module}.{name}", frames, answer or None, holder=holder.module.origin)
                yield problem._replace(optional_sibling=holder.distribution)


def _offers(sibling: Installation, holder: FoundModule, name: str, importer: FoundModule) -> bool | Unknown:
    full_name = f"{holder.name}.{name}"
    if shows_name(holder, name) or sibling.route(full_name).target:
        return True
    if answer := has_name(holder, name) or ModulesAtHand().that_assign(holder, name, ()):
        return answer
    if not holder.module.has_submodules:
        return False
    absence = sibling.absence(full_name, full_name, importer)
    if isinstance(absence, Absence):
        return absence.cause is not Cause.NOWHERE  # any other cause is the sibling's own finding
    return absence or True
