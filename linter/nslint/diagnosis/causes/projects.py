"""A project has the module's source, but what is installed of that project has not."""

from __future__ import annotations

from nslint.diagnosis.causes.question import ImportQuestion, holds_python, holds_python_directly, place_of
from nslint.diagnosis.members import Member
from nslint.installed.distributions import InstalledDistribution
from nslint.model.diagnoses import ImportCause
from nslint.model.distribution import Distribution
from nslint.model.names import top_name, underscored
from nslint.model.paths import ROOT, is_within, join, relative
from nslint.model.support import is_support
from nslint.model.wording import listed

_SWITCHES = (("uv", "package"), ("poetry", "package-mode"), ("pdm", "distribution"))


def shipped_by_a_member(question: ImportQuestion) -> ImportCause | None:
    members, module = question.members, question.module
    shippers = [(shipper, source) for shipper in members.all if (source := shipper.source_of(module))]
    if not shippers:
        return None
    # Of several, the one that is installed says most, and next the one that is named after the module.
    member, source = min(shippers, key=lambda pair: _distance(question, pair[0]))
    source = members.path(member, source)
    if installed := question.installs.named(member.name):
        return _outdated(question, member, installed, source)
    place = "the project in this folder" if member.folder == ROOT else member.folder
    message = f"{member.name} ({place}) has it, but is not installed in this environment"
    if others := [shipper.name for shipper, _ in shippers if shipper is not member]:
        message += f". {listed(others, 2)} can provide it too"
    return ImportCause("not-installed", message, source, *question.commands.install_member(member, "install it"))


def _distance(question: ImportQuestion, member: Member) -> tuple[bool, bool, int]:
    is_namesake = underscored(question.module).startswith(underscored(member.name))
    return member.name not in question.installs, not is_namesake, len(member.folder)


def _outdated(question: ImportQuestion, member: Member, installed: InstalledDistribution, source: str) -> ImportCause:
    name, tree = member.name, question.shell.tree
    for file in question.installs.startup_files(installed):
        for doubt in file.doubts:
            return ImportCause("start-up", f"{doubt.path}:{doubt.line}: {doubt.reason}", doubt.path, doubt.hint)
    origin = installed.project or installed.built_from
    remedy = f"install {name} again"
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
    advice = question.commands.install_member(member, remedy, again=True)
    return ImportCause("outdated-install", message, source, *advice)


def left_out_of_the_wheel(question: ImportQuestion) -> ImportCause | None:
    members = question.members
    for member in members.all:
        if not _should_ship(question, member):
            continue
        for root in member.distribution.source_roots:
            source = place_of(question.shell.tree, members.path(member, root), question.module)
            if source and holds_python(question.shell.tree, source):
                inner = join(root, relative(source, members.path(member, root)))
                settings = members.path(member, member.distribution.project_file)
                cause, remedy = why_left_out(member.distribution, inner, settings)
                message = f"the wheel of {member.name} leaves out {source}{cause}"
                is_there = member.name in question.installs
                advice = question.commands.install_member(member, f"{remedy}, and install it again", again=is_there)
                return ImportCause("left-out-of-wheel", message, source, *advice)
    return None


def in_a_project_that_is_never_installed(question: ImportQuestion) -> ImportCause | None:
    shell = question.shell
    if is_support(top_name(question.module)):
        return None
    for folder, pyproject in question.members.pyprojects.items():
        switches = [f"{key} = false" for tool, key in _SWITCHES if pyproject.peek(bool, "tool", tool, key) is False]
        if not switches:
            continue
        for root in (join(folder, "src"), folder):
            if root == ROOT or root in shell.roles:
                continue
            source = place_of(shell.tree, root, question.module)
            if source and holds_python_directly(shell.tree, source):
                path = join(folder, "pyproject.toml")
                message = f"{source} is in a project that is never installed, as {path} says `{switches[0]}`"
                remedy = (
                    f"delete that line, give the project a [build-system], and install it; or put {root} on PYTHONPATH"
                )
                return ImportCause("not-installed", message, path, remedy)
    return None


def _should_ship(question: ImportQuestion, member: Member) -> bool:
    """Whether the module is meant for a member's wheel. A project's folder also holds tests and scripts."""
    if member.distribution.doubts:
        return False
    is_meant = question.importer is not None or not is_support(top_name(question.module))
    return member.source_of(top_name(question.module)) is not None or (is_meant and member.name in question.installs)


def why_left_out(distribution: Distribution, source: str, settings: str) -> tuple[str, str]:
    """Return (cause, remedy) for a source that a wheel leaves out. `settings` is the project's file.

    The cause is a clause that starts with a colon, or is empty where it is not known.
    """
    selection = distribution.selection
    if any(is_within(file, source) for file in selection.excluded):
        return f": a setting in {settings} excludes it", "narrow that setting"
    return selection.cause and f": {selection.cause}", f"{selection.hint or 'add it to the packages'} in {settings}"
