"""A project has the module's source, but what is installed of that project has not."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from nslint.audit.installed import Installed
from nslint.diagnosis.causes.question import Question, place_of
from nslint.diagnosis.members import Member
from nslint.model.diagnoses import ImportCause
from nslint.model.distribution import Distribution, Metadata
from nslint.model.names import normalise, required_name, top_name, underscored
from nslint.model.paths import is_within, join, relative
from nslint.model.requirements import applies
from nslint.model.support import is_support
from nslint.model.wording import listed


def shipped_by_a_member(question: Question) -> ImportCause | None:
    members, module = question.members, question.module
    shippers = [(each, source) for each in members.all if (source := each.source_of(module))]
    if not shippers:
        return None
    # Of several, the one that is installed says most, and next the one that is named after the module.
    member, source = min(shippers, key=lambda pair: _distance(question, pair[0]))
    source = members.path(member, source)
    if installed := question.installs.named(member.name):
        return _outdated(question, member, installed, source)
    message = f"{member.name} ({member.folder}) has it, but is not installed in this environment"
    if others := [each.name for each, _ in shippers if each is not member]:
        message += f". {listed(others, 2)} can provide it too"
    return ImportCause("not-installed", message, source, "install it", question.commands.install_member(member))


def _distance(question: Question, member: Member) -> tuple[bool, bool]:
    return member.name not in question.installs, not underscored(question.module).startswith(underscored(member.name))


def _outdated(question: Question, member: Member, installed: Installed, source: str) -> ImportCause:
    name, tree = member.name, question.shell.tree
    for file in question.installs.startup_files(installed):
        for doubt in file.doubts:
            return ImportCause("start-up", f"{doubt.path}:{doubt.line}: {doubt.reason}", doubt.path, doubt.hint)
    origin = installed.project or installed.built_from
    remedy = f"install {name} again, as editable"
    if not tree.is_file(source):
        message = f"{source} is made by a build of {name}, and the installed one lacks it"
    elif origin is None:
        release = f"{name} {installed.metadata.version or ''}".rstrip()
        message = f"{source} is not in the wheel of {release} that is installed: it has been added since"
    elif not question.shell.is_same_place(origin, member.folder):
        message = f"{name} is installed from another folder, {origin}, which lacks {source}"
        remedy = f"install {name} from {member.folder}"
    elif installed.project:
        message = f"{source} is outside the folders that the editable install of {name} knew when it was made"
    else:
        message = f"{source} has been added since {name} was installed as a wheel, which is a copy"
    return ImportCause(
        "outdated-install", message, source, remedy, question.commands.install_member(member, again=True)
    )


def left_out_of_the_wheel(question: Question) -> ImportCause | None:
    members = question.members
    for member in members.all:
        for root in member.distribution.source_roots if _should_ship(question, member) else ():
            source = place_of(question.shell.tree, members.path(member, root), question.module)
            if source and any(path.endswith(".py") for path in question.shell.tree.walk(source) or [source]):
                inner = join(root, relative(source, members.path(member, root)))
                settings = members.path(member, member.distribution.project_file)
                cause, remedy = why_left_out(member.distribution, inner, settings)
                message = f"the wheel of {member.name} leaves out {source}{cause}"
                command = question.commands.install_member(member, again=member.name in question.installs)
                return ImportCause("left-out-of-wheel", message, source, f"{remedy}, then install it again", command)
    return None


def _should_ship(question: Question, member: Member) -> bool:
    """A project's folder also holds tests and scripts, which are not meant for its wheel."""
    if member.distribution.doubts:
        return False
    is_meant = question.importer is not None or not is_support(top_name(question.module))
    return member.source_of(top_name(question.module)) is not None or (is_meant and member.name in question.installs)


def why_left_out(distribution: Distribution, source: str, settings: str) -> tuple[str, str]:
    """A clause that starts with a colon, if the cause is known, and the remedy. `settings` is the project's file."""
    selection = distribution.selection
    if any(is_within(file, source) for file in selection.excluded):
        return f": a setting in {settings} excludes it", "narrow that setting"
    return selection.cause and f": {selection.cause}", f"{selection.hint or 'add it to the packages'} in {settings}"


class _Requirement(NamedTuple):
    text: str
    stated_by: str  # a distribution's name, with the extra if one states it
    path: str  # where it is stated


def required_but_not_installed(question: Question) -> ImportCause | None:
    """An import name is not a distribution's name, so a requirement is offered only where the names are alike."""
    for requirement in _requirements(question):
        name = required_name(requirement.text)
        if are_alike(name, question.module) and _is_unmet(question, requirement.text):
            message = f"{requirement.stated_by} requires {name}, which is not installed in this environment"
            command = question.commands.install(requirement.text.partition(";")[0].strip())
            return ImportCause("not-installed", message, requirement.path, "install it", command)
    return None


def unmet_requirements_of_importer(question: Question) -> list[str]:
    owner = question.installs.owner_of(question.importer) if question.importer else None
    requirements = owner.metadata.requires if owner else ()
    return [required_name(each) for each in requirements if _is_unmet(question, each)]


def _requirements(question: Question) -> Iterator[_Requirement]:
    """The importer's first, then the repository's."""
    if question.importer and (owner := question.installs.owner_of(question.importer)):
        yield from _stated_in(owner.metadata, owner.info)
    for member in question.members.all:
        path = question.members.path(member, member.distribution.project_file)
        stated = _stated_in(member.distribution.metadata, path)
        yield from (each for each in stated if not question.members.named(required_name(each.text)))


def _stated_in(metadata: Metadata, path: str) -> Iterator[_Requirement]:
    yield from (_Requirement(text, metadata.name, path) for text in metadata.requires)
    for extra, texts in metadata.extras.items():
        yield from (_Requirement(text, f"{metadata.name}[{extra}]", path) for text in texts)


def _is_unmet(question: Question, requirement: str) -> bool:
    return required_name(requirement) not in question.installs and applies(
        requirement, question.shell.stack.release[:2]
    )


def are_alike(distribution: str, module: str) -> bool:
    """`pyyaml` and `yaml`, `python-dateutil` and `dateutil.tz`, `google-cloud-storage` and `google.cloud.storage`."""
    spellings = {distribution, distribution.removeprefix("python-"), distribution.removeprefix("py")}
    return any(f"{normalise(module)}-".startswith(f"{each}-") for each in spellings)
