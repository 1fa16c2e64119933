"""What the requirements from outside the repository prove absent, and what they leave in doubt."""

from __future__ import annotations

import string

from nslint.analysis.contents import InstallContents
from nslint.analysis.problems import Absence, Cause
from nslint.analysis.starts import is_command
from nslint.model.distribution import Distribution
from nslint.model.names import normalise, required_name, top_name
from nslint.model.support import is_for_development
from nslint.requirements.import_names import names_that_may_provide, usual_import_name

_ASK_VERIFY = "`nslint verify` tries it."


def absence_of_outside_package(contents: InstallContents, absent: Absence) -> Absence | None:
    """Explain the absence of a package that only an extra, or only a sibling, requires. Any other is left to deptry."""
    wheels = contents.wheels
    named = wheels.requirements_named_for(absent.name)
    if not named or any(wheels.requirements.brings_outside(contents.folder, name) for name in named):
        return None
    if not contents.install.is_known:
        return None
    named = [name for name in named if name not in wheels.member_names]
    if _group_names_host(contents.distribution, top_name(absent.name)):
        return None
    if of_extra := next((name for name in named if name in contents.outside_names), None):
        return _required_by_extra(contents, absent, of_extra)
    if of_sibling := next((name for name in named if wheels.requirers[name]), None):
        return _required_by_sibling(contents, absent, of_sibling)
    return None


def lacks_extra_of(contents: InstallContents, sibling: Distribution, absence: Absence) -> bool:
    """Whether an install has a sibling without the extra that would bring what that sibling lacks."""
    is_in_extra = absence.cause is Cause.OUTSIDE and extra_with(sibling, absence.real_name) is not None
    if not is_in_extra or contents.wheels.requirements.brings_outside(contents.folder, absence.real_name):
        return False
    return contents.install.is_known and _is_surely_absent(contents, absence)


def extra_with(distribution: Distribution, requirement: str) -> str | None:
    """Of a distribution's extras for users that name a requirement, the smallest. One without a marker comes first."""
    naming = (
        (";" in text, len(texts), extra)
        for extra, texts in distribution.metadata.extras.items()
        for text in texts
        if required_name(text) == requirement and not is_for_development(extra)
    )
    return min(naming, default=(False, 0, None))[2]


def _required_by_extra(contents: InstallContents, absent: Absence, requirement: str) -> Absence | None:
    if _extra_names_host(contents.distribution, requirement):
        return None
    brought = contents.all_from_outside
    if brought and not brought.isdisjoint(names_that_may_provide(absent.name)):
        return None
    doubt = ""
    if relatives := _relatives(contents, absent, brought):
        doubt = f"Its requirement {relatives[0]} may have it too. {_ASK_VERIFY}"
    elif brought is None:
        doubt = f"No lock file rules out that another requirement brings it. {_ASK_VERIFY}"
    condition = condition_for(contents, requirement)
    return absent._replace(cause=Cause.OUTSIDE, owner=None, real_name=requirement, doubt=doubt, condition=condition)


def _required_by_sibling(contents: InstallContents, absent: Absence, requirement: str) -> Absence | None:
    if not _is_surely_absent(contents, absent):
        return None
    owner, condition = contents.wheels.requirers[requirement][0], condition_for(contents, requirement)
    return absent._replace(cause=Cause.OUTSIDE, owner=owner, real_name=requirement, doubt="", condition=condition)


def _is_surely_absent(contents: InstallContents, absent: Absence) -> bool:
    """Whether it is certain that no requirement brings the package."""
    brought = contents.all_from_outside
    if _plugin_names(contents.distribution) and contents.outside_names:
        # An extra may name the plugin's host, which brings requirements of its own.
        brought = contents.wheels.locks.brought_by(contents.folder, contents.with_extras.outside)
    if brought is None or not brought.isdisjoint(names_that_may_provide(absent.name)):
        return False
    return not _relatives(contents, absent, brought)


def _relatives(contents: InstallContents, absent: Absence, brought: frozenset[str] | None) -> list[str]:
    """Return the requirements that may have the module under another name, as `foo-slim` has those of `foo`."""
    return contents.relatives_of(absent.missing, among=brought or contents.install.outside_names)


def _extra_names_host(distribution: Distribution, requirement: str) -> bool:
    """Whether a requirement stands in an extra that states what a plugin is for, which its users have already.

    The entry point of such a plugin bears that name, as `redis` does in an instrumentation of redis.
    """
    plugins = _plugin_names(distribution)
    for texts in distribution.metadata.extras.values():
        names = set(map(required_name, texts))
        first_words = {
            _letters(word) for name in names for word in (usual_import_name(name), name.partition("-")[0]) if word
        }
        if requirement in names and any(word in plugin or plugin in word for plugin in plugins for word in first_words):
            return True
    return False


def _group_names_host(distribution: Distribution, package: str) -> bool:
    """Whether a plugin's entry point group is named after the package that loads it, as `pytest11` is."""
    groups = (top_name(entry_point.group) for entry_point in distribution.metadata.entry_points)
    return any(_letters(group).rstrip(string.digits) == _letters(package) for group in groups)


def _plugin_names(distribution: Distribution) -> set[str]:
    entry_points = distribution.metadata.entry_points
    return {_letters(entry_point.name) for entry_point in entry_points if not is_command(entry_point)}


def _letters(name: str) -> str:
    return normalise(name).replace("-", "")


def condition_for(contents: InstallContents, name: str) -> str:
    """A sentence on a requirement that brings a distribution, but not always. Empty if there is none."""
    wanted = normalise(name)
    stated = (text for member in contents.install.members.values() for text in member.metadata.requires)
    if requirement := next((text for text in stated if required_name(text) == wanted), None):
        return f"The requirement `{requirement}` does not hold for every Python that it supports."
    with_extras = contents.with_extras
    if wanted in contents.outside_names or any(
        normalise(other.name) == wanted for other in with_extras.members.values()
    ):
        return f"Only an extra brings {name}."
    return "" if with_extras.is_known else f"Only an extra can bring {name}."


def doubt_about_sibling(contents: InstallContents, sibling: Distribution, module: str) -> str:
    """A sentence on what may bring a sibling's module though the sibling is not required. Empty if nothing may."""
    install, top = contents.install, top_name(module)
    if contents.distribution.is_installed:
        return ""
    if (file := contents.maybe_bundled.get(top)) and not condition_for(contents, sibling.name):
        return f"{contents.wheels.settings.viewpoint.path(file)} names {top}, so the build may copy it into the wheel."
    for folder, member in install.members.items():
        if install.wants_another_release(folder):
            release = f"another release of {member.name} than this one"
            return f"It requires {release}, which may bring {sibling.name}. {_ASK_VERIFY}"
    if contents.all_from_outside is not None:
        return ""
    if relatives := contents.relatives_of(top, among=install.outside_names):
        return f"Its requirement {relatives[0]} is not in this repository, and may bring {sibling.name}. {_ASK_VERIFY}"
    is_named_alike = normalise(top).partition("-")[0] in normalise(sibling.name).split("-")
    if not is_named_alike and not contents.wheels.shipped.holds(contents.folder, top):
        return f"A requirement from outside this repository may have a module {top} too. {_ASK_VERIFY}"
    return ""
