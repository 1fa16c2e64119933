"""Something asks for a distribution that is not installed, and that may be the one with the module."""

from __future__ import annotations

from collections.abc import Iterator

from nslint.diagnosis.causes.question import ImportQuestion
from nslint.diagnosis.members import Member
from nslint.diagnosis.requirements import (
    DeclaredRequirement,
    stated_by_application,
    stated_in,
    stated_in_groups,
    stated_nearby,
)
from nslint.model.diagnoses import ImportCause
from nslint.model.names import normalise, top_name
from nslint.model.paths import ROOT, join
from nslint.model.requirements import applies
from nslint.model.wording import listed
from nslint.requirements.import_names import names_that_may_provide


def required_but_not_installed(question: ImportQuestion) -> ImportCause | None:
    """Return the cause if an unmet requirement has a name like the module's."""
    names = names_that_may_provide(question.module)
    for requirement in _all_requirements(question):
        if requirement.name in names and _is_unmet(question, requirement):
            message = f"{requirement.stated_by} requires {requirement.name}, which is not installed in this environment"
            advice = question.commands.install_requirement(requirement, _remedy(question, requirement))
            return ImportCause("not-installed", message, requirement.path, *advice)
    return None


def _remedy(question: ImportQuestion, requirement: DeclaredRequirement) -> str:
    """Word the remedy. Another member's requirement cures it here, but not where the importer is alone."""
    file = question.importer
    importer = question.members.around(file) if file and not question.shell.is_installed(file) else None
    if importer is None or requirement.member in (None, importer) or not importer.distribution.metadata.requires_known:
        return "install it"
    return f"install it, and add it to the requirements of {importer.name}, which imports it and does not list it"


def with_unmet_requirements(question: ImportQuestion, cause: ImportCause) -> ImportCause:
    """For a module that nothing is known to have: point to what the project at hand requires, and lacks."""
    unmet = [
        requirement
        for requirement in _nearest_requirements(question)
        if not requirement.extra and _is_unmet(question, requirement)
    ]
    if not unmet:
        return cause
    unmet.sort(key=lambda requirement: not requirement.name.startswith(normalise(top_name(question.module))))
    first = unmet[0]
    names = listed(list(dict.fromkeys(requirement.name for requirement in unmet if requirement.path == first.path)))
    remedy = f"it may come from what {first.stated_by} requires and this environment lacks: install {names}"
    if first.member:
        advice = question.commands.install_member(first.member, remedy)
    else:
        advice = question.commands.install_requirement(first, remedy)
    return ImportCause(cause.kind, cause.message, cause.path, *advice)


def _nearest_requirements(question: ImportQuestion) -> Iterator[DeclaredRequirement]:
    """Yield the requirements of the importing file's project, or else of the working directory's."""
    shell, file = question.shell, question.importer
    if file and shell.is_installed(file):
        if owner := question.installs.owner_of(file):
            yield from stated_in(owner.metadata, owner.info)
    elif member := question.members.around(file or shell.script or ROOT):
        yield from _of_member(question, member)
    elif file and (owner := question.installs.owner_of(file)):
        yield from stated_in(owner.metadata, owner.info)


def _all_requirements(question: ImportQuestion) -> Iterator[DeclaredRequirement]:
    yield from _nearest_requirements(question)
    yield from stated_nearby(question.shell.tree)
    for member in sorted(question.members.all, key=lambda project: project.name not in question.installs):
        yield from _of_member(question, member)
    members = {member.folder: member for member in question.members.all}
    for folder, pyproject in question.members.pyprojects.items():
        path = join(folder, "pyproject.toml")
        if folder not in members:
            yield from stated_by_application(pyproject, path)
        yield from stated_in_groups(pyproject, path, members.get(folder))


def _of_member(question: ImportQuestion, member: Member) -> Iterator[DeclaredRequirement]:
    path = question.members.path(member, member.distribution.project_file)
    return stated_in(member.distribution.metadata, path, member)


def _is_unmet(question: ImportQuestion, requirement: DeclaredRequirement) -> bool:
    """Whether a requirement applies and is not installed. A sibling does not count: it has been looked at."""
    if requirement.name in question.installs or question.members.named(requirement.name):
        return False
    return applies(requirement.text, question.shell.stack.release[:2])
