"""The module was installed, but the install is no longer whole."""

from __future__ import annotations

from nslint.diagnosis.causes.question import ImportQuestion
from nslint.installed.distributions import InstalledDistribution
from nslint.installed.editables import gone_places
from nslint.model.diagnoses import ImportCause
from nslint.model.names import is_at_or_below, module_name, module_stem, top_name, underscored
from nslint.model.paths import join, parent
from nslint.model.wording import listed


def built_for_another_python(question: ImportQuestion) -> ImportCause | None:
    shell, missing = question.shell, question.steps[-1].name
    for location in shell.python.search_path(missing).items:
        for file in sorted(shell.tree.listdir(location.place).files):
            path = join(location.place, file)
            if module_stem(file) == missing.rpartition(".")[2] and (other := shell.extensions.built_for_another(path)):
                owner = question.installs.owner_of(path)
                message = f"{path} was built for {other}"
                command = question.commands.reinstall(owner) if owner else None
                return ImportCause("other-python", message, path, "build or install it again with this Python", command)
    return None


def deleted(question: ImportQuestion) -> ImportCause | None:
    """Return the cause if a RECORD lists the module's files, and they are gone."""
    for installed in question.installs.listing(question.module):
        site, name = parent(installed.info), installed.metadata.name
        files = sorted(file for file in installed.claims if is_at_or_below(module_name(file) or "", question.module))
        own_files = [file for file in files if module_name(file) == question.module]
        absent = [file for file in files if not question.shell.tree.is_file(join(site, file))]
        # A namespace package has no file of its own, and is gone only with all that was below it.
        if absent and set(own_files or files) <= set(absent):
            gone = [join(site, file) for file in absent]
            message = (
                f"{name} installed {listed(gone, 1)}, as its RECORD says, but that has been deleted. Uninstalling or "
                "upgrading a distribution with the same files does this"
            )
            command = question.commands.reinstall(installed)
            return ImportCause("deleted-files", message, gone[0], f"reinstall {name}", command)
    return None


def deleted_from_conda(question: ImportQuestion) -> ImportCause | None:
    """Return the cause if conda lists the module but `pip uninstall` has deleted it, with its RECORD."""
    found = question.commands.reinstall_with_conda(question.module)
    if found is None or any(question.installs.listing(step.name) for step in question.steps if step.origin):
        return None  # pip has put another version in its place
    name, command = found
    message = (
        f"conda installed {question.module} with its package {name}, but the files are gone, as after `pip uninstall`"
    )
    return ImportCause("deleted-files", message, None, f"reinstall {name} with conda", command)


def moved_editable(question: ImportQuestion) -> ImportCause | None:
    causes = (_moved(question, installed) for installed in _stale(question) if _provided(question, installed))
    return next(causes, None)


def any_moved_editable(question: ImportQuestion) -> ImportCause | None:
    """Suspect an editable install whose folder is gone, where nothing is left to tell which modules it had."""
    for installed in _stale(question):
        if not _stated_names(question, installed) and question.members.named(installed.metadata.name) is None:
            return _moved(question, installed, f"nothing has {question.module}. It may have come from here: ")
    return None


def _stale(question: ImportQuestion) -> list[InstalledDistribution]:
    return [installed for installed in question.installs.local if _gone(question, installed)]


def _gone(question: ImportQuestion, installed: InstalledDistribution) -> list[str]:
    return gone_places(question.shell.tree, installed, question.installs.startup_files(installed))


def _provided(question: ImportQuestion, installed: InstalledDistribution) -> bool:
    """Whether an editable install had the module."""
    module = question.module
    if member := question.members.named(installed.metadata.name):
        return member.source_of(module) is not None
    if mapped := _stated_names(question, installed):
        return any(is_at_or_below(module, name) or is_at_or_below(name, module) for name in mapped)
    own_name = underscored(installed.metadata.name)
    return (underscored(module) + "_").startswith(own_name + "_") or top_name(module) in installed.top_level


def _stated_names(question: ImportQuestion, installed: InstalledDistribution) -> list[str]:
    """The import names that an editable install's start-up files spell out."""
    return [module_name(target) or target.replace("/", ".") for target in question.installs.served_targets(installed)]


def _moved(question: ImportQuestion, installed: InstalledDistribution, introduction: str = "") -> ImportCause:
    name, files = installed.metadata.name, list(question.installs.startup_files(installed))
    gone = next((folder for file in files for folder in file.missing), _gone(question, installed)[0])
    path = files[0].path if files else installed.info
    message = f"{introduction}the editable install of {name} points at {gone}, which has been moved or deleted"
    member = question.members.named(name)
    if member is None:
        return ImportCause("moved-editable", message, path, f"install {name} again from where it is now")
    advice = question.commands.install_member(member, f"install it again from {member.folder}", again=True)
    return ImportCause("moved-editable", message, path, *advice)
