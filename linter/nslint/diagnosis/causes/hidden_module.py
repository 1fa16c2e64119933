"""The module is there, but Python finds something else first."""

from __future__ import annotations

from collections.abc import Iterator

from nslint.diagnosis.causes.question import ImportQuestion, place_of
from nslint.importsystem.interpreter import Module
from nslint.importsystem.locations import Entry
from nslint.installed.shell import Shell
from nslint.model.diagnoses import ImportCause
from nslint.model.paths import join, parent


def hidden(question: ImportQuestion) -> ImportCause | None:
    for step in question.steps:
        below = question.module.removeprefix(step.name).lstrip(".")
        if not below:
            continue
        for folder in _passed_over(question.shell, step):
            if place := place_of(question.shell.sources.tree, folder, below):
                return _cause(question, step, place, is_shared=not question.shell.tree.is_file(f"{folder}/__init__.py"))
    return None


def parent_is_the_wrong_one(question: ImportQuestion) -> ImportCause | None:
    """Return the cause if a local file has the name of a package above, which may make the module as it runs."""
    return next(filter(None, (hides_another(question, step) for step in question.steps[:-1])), None)


def hides_another(question: ImportQuestion, module: Module) -> ImportCause | None:
    """Return the cause if a module that is found takes the place of another of its name."""
    rival = rival_of(question.shell, module)
    return None if rival is None else _cause(question, module, rival.origin or rival.place, is_shared=False)


def rival_of(shell: Shell, module: Module) -> Entry | None:
    """Return what else a module's name could mean. Of two installed copies the first is meant to win: no rival."""
    won = module.entry
    if won is None or module.extended or (module.origin and shell.site_of(module.origin)):
        return None
    offers = shell.python.offers(module.name)
    if _is_standard(shell, module):
        return next((entry for entry in offers if entry.origin and not shell.is_installed(entry.origin)), None)
    for entry in offers:
        is_in_unseen_library = entry.kind == "stdlib" and not shell.standard_library.folders
        if (entry.origin or is_in_unseen_library) and not shell.is_same_place(entry.place, won.place):
            return entry
    return None


def _is_standard(shell: Shell, module: Module) -> bool:
    library = shell.standard_library
    return module.result == "stdlib" or library.is_built_in(module.name) or library.holds(module.origin or "")


def _passed_over(shell: Shell, step: Module) -> Iterator[str]:
    """The folders of a name that Python does not look into."""
    joined = {location.place for location in step.path.items}
    for entry in shell.python.offers(step.name):
        yield from (location.place for location in entry.locations if location.place not in joined)
        if entry.kind == "module":  # of a file and a bare folder side by side, only the file is on offer
            yield join(parent(entry.place), step.name.rpartition(".")[2])


def _cause(question: ImportQuestion, winner: Module, lost: str, *, is_shared: bool) -> ImportCause:
    """Word the cause where `winner` hides `lost`.

    `is_shared` says that `lost` lies in a folder without `__init__.py`, which expects to be joined with others.
    """
    shell, name, file = question.shell, winner.name, winner.origin
    if _is_standard(shell, winner):
        message = f"the standard library has the name {name}, and so hides {lost}"
        return ImportCause("shadowed", message, lost, f"give your {name} another name")
    if file is None:
        return _bare_folder(question, winner, lost)
    if versions := _two_versions(question, winner, file, lost):
        return versions
    role = _role(shell, winner)
    if winner.result == "package" and is_shared and not winner.extended and not _is_foreign(question, file, role):
        return _stray_init(question, name, file, lost)
    if role == "PYTHONPATH":
        subject = f"{file}, which is on PYTHONPATH,"
        action = f"take {_search_folder(winner)} out of PYTHONPATH, or rename"
    elif role:
        subject, action = f"{file}, in {role},", "rename or move"
    elif owner := question.installs.owner_of(file):
        subject = f"{file}, of {owner.metadata.name}, is found first, and"
        action = f"uninstall {owner.metadata.name}, or rename"
    else:
        subject, action = f"{file} is found first, and", "delete or rename"
    return ImportCause("shadowed", f"{subject} hides {lost}", file, f"{action} {_folder_or_file(winner)}")


def _two_versions(question: ImportQuestion, winner: Module, file: str, lost: str) -> ImportCause | None:
    hidden_one = next(iter(question.installs.listing(question.module)), None)
    folder = _search_folder(winner)
    first = question.installs.copy_in(folder, hidden_one.metadata.name) if hidden_one else None
    if hidden_one is None or first is None or first.info == hidden_one.info:
        return None
    name, winning, losing = first.metadata.name, first.metadata.version, hidden_one.metadata.version
    where = f"{folder}, which is on PYTHONPATH," if _role(question.shell, winner) == "PYTHONPATH" else folder
    message = f"{name} is installed twice: {winning} in {where} hides {losing}, which has {lost}"
    remedy = f"keep one version: to get {losing}, take {winning} out of {folder}, or that folder off Python's path"
    return ImportCause("shadowed", message, file, remedy)


def _is_foreign(question: ImportQuestion, file: str, role: str | None) -> bool:
    """Whether a package is only there because of how Python is started, and belongs to no project."""
    return role == "PYTHONPATH" or (role is not None and question.members.around(file) is None)


def _stray_init(question: ImportQuestion, name: str, file: str, lost: str) -> ImportCause:
    message = f"{file} makes Python look for {name} in that folder alone, which hides {lost}"
    if question.shell.site_of(file) and (owner := question.installs.owner_of(file)):
        remedy = f"{owner.metadata.name} should not ship this file: install a release without it, or delete the file"
    elif question.shell.sources.code(file).matters:
        remedy = "move the file's code into a module of its own, then delete the file"
    else:
        remedy = "delete the file: it holds no code"
    return ImportCause("stray-init", message, file, remedy)


def _bare_folder(question: ImportQuestion, winner: Module, lost: str) -> ImportCause:
    if winner.pinned_by:
        message = f"{winner.pinned_by} sets {winner.name} up as Python starts, without {lost}"
        remedy = "remove namespace_packages from the project that installed this file, and reinstall it"
        return ImportCause("start-up", message, winner.pinned_by, remedy)
    folder = winner.entry.place if winner.entry else winner.name
    if not question.shell.tree.is_dir(folder):
        return _made_by_a_hook(question, winner, lost)
    message = f"Python takes the folder {folder} for the package {winner.name}, which hides {lost}"
    is_leftover = question.shell.site_of(folder) is not None
    remedy = (
        "delete the folder, if an uninstall left it" if is_leftover else "rename the folder, or run Python elsewhere"
    )
    return ImportCause("shadowed", message, folder, remedy)


def _made_by_a_hook(question: ImportQuestion, winner: Module, lost: str) -> ImportCause:
    """Word the cause where an editable install's hook answers for a package above its own, without a folder."""
    hook = next(iter(winner.entry.owners), None) if winner.entry else None  # the start-up file that installs it
    owner = question.installs.owner_of(hook) if hook else None
    name = owner.metadata.name if owner else "another project"
    message = f"the editable install of {name} makes {winner.name} an empty namespace package, which hides {lost}"
    remedy = f"install {name} and the project that has {winner.name} without -e, so that they share one folder"
    return ImportCause("shadowed", message, hook, remedy)


def _role(shell: Shell, module: Module) -> str | None:
    return shell.roles.get(_search_folder(module))


def _search_folder(module: Module) -> str:
    """The entry of `sys.path` that a module was found under."""
    return join(_folder_or_file(module), *[".."] * (module.name.count(".") + 1))


def _folder_or_file(module: Module) -> str:
    """A package's folder, or a module's file."""
    return module.entry.place if module.entry else module.name
