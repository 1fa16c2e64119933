"""Python finds the module, and it fails as it runs."""

from __future__ import annotations

from nslint.analysis.problems import Problem
from nslint.diagnosis.causes import proven_cause
from nslint.diagnosis.causes.hidden_module import hides_another
from nslint.diagnosis.causes.question import ImportQuestion
from nslint.diagnosis.causes.wrong_name import closest_name
from nslint.model.diagnoses import SCRIPT, ImportCause
from nslint.model.names import parent_name
from nslint.pysource.actions import Raise, VersionLookup
from nslint.pysource.conditions import ANY_PYTHON
from nslint.pysource.module_code import CodeReader

_LONGEST_QUOTE = 160


def cause_in_module(question: ImportQuestion, failure: Problem, reader: CodeReader) -> ImportCause:
    entry = question.steps[-1].entry
    path = entry.origin if entry else None
    if failure.kind in ("no-name", "cycle"):
        return _missing_name(question, failure, reader)
    place = f"{path}:{reader.code(path).line_of(failure.action) or 1}" if path and failure.action else ""
    if isinstance(failure.action, Raise):
        text = failure.action.text
        quote = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
        message = f"{place} stops the import: {quote}"
        return ImportCause("broken-module", message, path, "do what that error says, or do not import this module")
    if isinstance(failure.action, VersionLookup):
        return _missing_metadata(question, failure.action, path, place)
    if failure.kind == "no-pkg-resources":
        message = f"{path} imports pkg_resources, which this environment lacks: setuptools no longer ships it"
        remedy = "delete the file, or until then install a setuptools that has it"
        return ImportCause("broken-module", message, path, remedy, question.commands.install("setuptools", "<81"))
    importer, path = failure.frames[-1].importer, failure.frames[-1].path
    if importer == SCRIPT:
        message = f"{path} is started as a script, so it is in no package for a relative import to start from"
        return ImportCause("broken-module", message, path, "start it with `python -m` and its dotted name")
    message = f"this relative import climbs out of the top-level package, as the file is imported as {importer}"
    return ImportCause("broken-module", message, path, "import the file by its package's name, from the folder above")


def _missing_metadata(question: ImportQuestion, lookup: VersionLookup, path: str | None, place: str) -> ImportCause:
    name = lookup.distribution or question.module
    message = f"{place} asks for the version of {name}, which is not installed in this environment"
    if member := question.members.named(name):
        return ImportCause("not-installed", message, path, *question.commands.install_member(member, "install it"))
    return ImportCause("not-installed", message, path, "install it, or give that line the distribution's real name")


def _missing_name(question: ImportQuestion, failure: Problem, reader: CodeReader) -> ImportCause:
    holder = question.shell.python.import_module(parent_name(failure.module))
    name, path = failure.module.rpartition(".")[2], holder.origin
    if cause := hides_another(question, holder) or (proven_cause(question) if holder.has_submodules else None):
        return cause
    if failure.kind == "cycle":
        message = f"the imports form a circle: {path} has not finished loading, and has not defined {name} yet"
        return ImportCause("missing-name", message, path, "move one of these imports into the function that needs it")
    message = f"{path}{question.whose(path)} defines no {name}"
    if holder.has_submodules:
        message += ", and has no module of that name"
    if path and (meant := closest_name(name, reader.code(path).bindings(ANY_PYTHON).positions)):
        message += f"; did you mean {meant}?"
    return ImportCause("missing-name", message, path, "correct the import, or install a version that has it")
