"""Nothing has this name: it is the wrong one, or what provides it is not here."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches

from nslint.analysis.module_names import has_name
from nslint.analysis.shell_installation import ShellInstallation
from nslint.diagnosis.causes.question import ImportQuestion
from nslint.diagnosis.causes.unmet_requirements import with_unmet_requirements
from nslint.installed.distributions import InstalledDistribution
from nslint.model.diagnoses import ImportCause
from nslint.model.distribution import Distribution
from nslint.model.names import lineage, module_name, outermost_of, parent_name, top_name, underscored
from nslint.model.support import is_support
from nslint.model.wording import listed
from nslint.requirements.import_names import usual_distribution, usual_import_name

_LEAST_LIKENESS = 0.75  # as difflib measures it: one wrong letter in four


def absent_from_this_python(question: ImportQuestion) -> ImportCause | None:
    shell, name = question.shell, top_name(question.module)
    if reason := shell.standard_library.why_absent(name):
        remedy = "use a Python that has it, or install the system's package for it"
        if shell.standard_library.is_for_another_system(name):
            remedy = "import it only under a test of `sys.platform`"
        return ImportCause("other-python", f"{name} is part of the standard library, but {reason}", None, remedy)
    if len(question.steps) == 1 and shell.standard_library.is_in_another_version(name):
        message = "{} is in the standard library of other Pythons, but not in that of {}.{}"
        remedy = "use a Python that has it, or install a replacement"
        return ImportCause("other-python", message.format(name, *shell.stack.release), None, remedy)
    return None


def below_a_single_file(question: ImportQuestion) -> ImportCause | None:
    """Return the cause if the name leads below a single file, or to a name that a package defines."""
    *found, last = question.steps
    holder = found[-1] if found and last.result == "missing" else last
    if holder.result == "missing" or holder.name == question.module:
        return None
    name = question.module.removeprefix(holder.name + ".").partition(".")[0]
    found_holder = ShellInstallation(question.shell, question.installs).route(holder.name).target
    has_it = found_holder is not None and has_name(found_holder, name)
    remedy = f"write `from {holder.name} import {name}`"
    if holder.has_submodules:
        message = f"{name} is a name inside {holder.origin}, not a module"
        return ImportCause("not-a-package", message, holder.origin, remedy) if has_it is True else None
    message = f"{holder.origin or holder.name} is a single module, not a package, so there is no module below it"
    return ImportCause("not-a-package", message, holder.origin, remedy if has_it else "correct the name")


def distribution_name(question: ImportQuestion) -> ImportCause | None:
    """Return the cause if the name, or its start, is that of a distribution whose modules have other names."""
    for name in reversed(lineage(question.module)):
        installed, member = question.installs.named(name), question.members.named(name)
        if member:
            title, path, names = member.name, member.folder, import_names_of(member.distribution.files)
        elif installed:
            title, path = installed.metadata.name, installed.info
            names = import_names_of(_files_of(question, installed))
        else:
            continue
        if names and not any(known in lineage(question.module) or known.startswith(f"{name}.") for known in names):
            message = f"{title} is the name of a distribution, whose import name is {listed(names)}"
            if member and not installed:
                advice = question.commands.install_member(member, f"write `import {names[0]}`, and install it")
                return ImportCause("distribution-name", message, path, *advice)
            return ImportCause("distribution-name", message, path, f"write `import {names[0]}`")
    return None


def removed_from_setuptools(question: ImportQuestion) -> ImportCause | None:
    if top_name(question.module) != "pkg_resources" or len(question.steps) > 1:
        return None
    message = "pkg_resources was part of setuptools before release 82, and no such release is installed"
    remedy = "use importlib.metadata or importlib.resources instead; until then, install an older setuptools"
    return ImportCause("not-installed", message, None, remedy, question.commands.install("setuptools", "<81"))


def well_known(question: ImportQuestion) -> ImportCause | None:
    """Return the cause for a name that is known to trip people up, where no file here tells."""
    module = question.module
    if meant := usual_import_name(module):
        message = f"{module} is the name of a distribution, whose import name is {meant}"
        return ImportCause("distribution-name", message, None, f"install it, and write `import {meant}`")
    name = usual_distribution(module)
    if name and name not in question.installs and not any(step.origin for step in question.steps):
        message = f"{module} usually comes from {name}, which is not installed in this environment"
        return ImportCause("not-installed", message, None, "install it", question.commands.install(name))
    return None


def _files_of(question: ImportQuestion, installed: InstalledDistribution) -> list[str]:
    """Paths in the wheel, or for an install that keeps no list of files, what stands for its top-level names."""
    if installed.claims and not installed.project:
        return list(installed.claims)
    names = question.installs.served_targets(installed) or installed.top_level
    return [f"{name.removesuffix('.py')}.py" for name in names]


def import_names_of(files: Iterable[str]) -> list[str]:
    """The outermost modules and regular packages, without private ones and tests where there are others."""
    outermost = outermost_of(filter(None, map(module_name, files)))
    return [name for name in outermost if not name.startswith("_") and not is_support(top_name(name))] or outermost


def misspelt(question: ImportQuestion) -> ImportCause | None:
    if question.importer and question.shell.site_of(question.importer) and not _is_built_here(question):
        return None  # released code is not misspelt
    distributions = [member.distribution for member in question.members.all]
    # The repository may have the packages above the name that is wrong, though the environment has not.
    for missing in lineage(question.module)[len(question.steps) - 1 :]:
        above, _, word = missing.rpartition(".")
        known = _installed_names_below(question, above) | shipped_names_below(distributions, above)
        if word not in known:
            break
    closest = closest_name(missing, known)
    if closest is None or word in known:
        return None
    meant = closest + question.module.removeprefix(missing)
    message = f"nothing here provides {missing}; did you mean {meant}?"
    return ImportCause("misspelling", message, None, f"change the name to {meant}, or install what provides {missing}")


def _is_built_here(question: ImportQuestion) -> bool:
    owner = question.installs.owner_of(question.importer or "")
    return owner is not None and owner.built_from is not None


def closest_name(name: str, last_parts: Iterable[str]) -> str | None:
    """A name with its last part replaced by the most similar of these, if any is similar."""
    word = name.rpartition(".")[2]
    # A slip of the fingers hardly changes the length. `wsproto` is no misspelling of `proto`.
    parts = (part for part in last_parts if abs(len(part) - len(word)) <= 1 + len(word) // 10 and part != word)
    by_spelling = {underscored(part): part for part in sorted(parts) if part.isidentifier()}
    matches = get_close_matches(underscored(word), by_spelling, n=1, cutoff=_LEAST_LIKENESS)
    return name.removesuffix(word) + by_spelling[matches[0]] if matches else None


def shipped_names_below(distributions: Iterable[Distribution], package: str) -> set[str]:
    """The last parts of the names that the wheels have directly in a package, or at the top level."""
    start = package.replace(".", "/") + "/" if package else ""
    files = (file for distribution in distributions for file in distribution.files if file.startswith(start))
    return {file[len(start) :].partition("/")[0].removesuffix(".py") for file in files}


def _installed_names_below(question: ImportQuestion, package: str) -> set[str]:
    python = question.shell.python
    path = python.import_module(package).path if package else python.startup.sys_path
    served = (name for finder in python.startup.back for name in finder.names() if parent_name(name) == package)
    return {name.rpartition(".")[2] for name in served} | {name for place in path.items for name in place.names()}


def not_found(question: ImportQuestion) -> ImportCause:
    *found, last = question.steps
    if question.module.endswith(".py") and question.importer is None:
        remedy = f"leave out the ending: `import {question.module.removesuffix('.py')}`"
        return ImportCause("misspelling", "an import names a module, and not its file", None, remedy)
    if found and found[-1].origin:
        package, name = found[-1], last.name.rpartition(".")[2]
        message = f"the package {package.name}{question.whose(package.origin)} has no module {name}"
        return ImportCause("not-found", message, package.origin, "correct the name, or install a version that has it")
    where = "in this environment or in the repository" if question.members.checkout else "in this environment"
    message = f"nothing {where} provides {question.module}"
    cause = ImportCause("not-found", message, None, "install the distribution that provides it")
    return with_unmet_requirements(question, cause)
