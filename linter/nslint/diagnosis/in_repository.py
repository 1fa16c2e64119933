"""What a repository alone can add to `explain`, with no environment to look at."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from nslint.analysis.runtime_modules import makes_submodules
from nslint.diagnosis.causes.projects import why_left_out
from nslint.diagnosis.causes.question import place_of
from nslint.diagnosis.causes.wrong_name import closest_name, import_names_of, shipped_names_below
from nslint.diagnosis.members import source_of
from nslint.diagnosis.requirements import names_that_may_provide
from nslint.files.lazy import DiskTree
from nslint.importsystem.interpreter import Interpreter
from nslint.model.errors import FileError
from nslint.model.names import normalise, parent_name, required_name, top_name
from nslint.model.paths import ROOT
from nslint.model.wording import listed
from nslint.pysource.statements import quick_imports
from nslint.repository import Repository


def why_unshipped(repository: Repository, module: str, missing: str) -> str | None:
    """For a module that no wheel has. `missing` is the module, or the first of its parents that is not found."""
    return next(_reasons(repository, module, missing), None)


def _reasons(repository: Repository, module: str, missing: str) -> Iterator[str]:
    kept, providers = repository.kept, names_that_may_provide(module)
    for each in sorted(kept, key=lambda each: source_of(each, top_name(module)) is None):
        for source in filter(None, (place_of(repository.tree, root, module) for root in each.source_roots)):
            if not each.doubts and any(path.endswith(".py") for path in repository.tree.walk(source) or [source]):
                cause, remedy = why_left_out(each, source, each.project_file)
                yield f"The wheel of {each.name} leaves out {source}{cause}. To ship it, {remedy}."
    for each in kept:
        if normalise(each.name) == normalise(module) and (names := import_names_of(each.files)):
            yield f"{each.name} is the name of a distribution, whose import name is {listed(names)}."
        for name in map(required_name, each.metadata.requires):
            if name in providers and all(normalise(other.name) != name for other in kept):
                yield f"It may come from {name}, which {each.name} requires from outside the repository."
    if meant := closest_name(missing, shipped_names_below(kept, parent_name(missing))):
        yield f"Did you mean {meant}{module.removeprefix(missing)}?"
    if unknown := [each.path for each in kept if each.doubts]:
        yield f"Only a build would tell whether {listed(unknown, 2)} ships it."


def failing_own_import(repository: Repository, python: Interpreter, module: str) -> str | None:
    """A clause about an import that a module always runs, of the repository's own code, and that fails."""
    pending, seen = [module], {module}
    for name in pending:
        for step in python.trace(name):
            for imported in _imported_by(python, step.name) if step.origin else ():
                if imported not in seen and _fails(repository, python, imported):
                    return f"{step.origin} imports {imported}, which does not import under these installs"
                if imported not in seen:
                    seen.add(imported)
                    pending.append(imported)
    return None


def _imported_by(python: Interpreter, name: str) -> Iterator[str]:
    module = python.import_module(name)
    try:
        statements = quick_imports(python.sources.read(module.origin or "") or b"", name)
    except FileError:
        return
    for statement in statements:
        if imported := statement.absolute(name if module.result == "package" else parent_name(name)):
            yield imported
            below = (f"{imported}.{taken}" for taken in statement.names)
            is_namespace = python.import_module(imported).result == "namespace"
            yield from (each for each in below if is_namespace or python.import_module(each).result != "missing")


def _fails(repository: Repository, python: Interpreter, name: str) -> bool:
    """Anything else that is missing may come from outside the repository."""
    *found, last = python.trace(name)
    if last.result != "missing":
        return False
    if found and found[-1].origin and not found[-1].extended:
        return not makes_submodules(python.sources.read(found[-1].origin) or b"")
    return any(source_of(each, name) for each in repository.kept if found or not each.is_installed)


def local_rival(root: Path, python: Interpreter, module: str, variables: Mapping[str, str]) -> str | None:
    """A clause about a file in the working directory or on PYTHONPATH that Python would find first."""
    tree, top = DiskTree(os.getcwd()), python.import_module(top_name(module))
    stated = variables["PYTHONPATH"].split(os.pathsep) if variables.get("PYTHONPATH") else []
    for folder, where in [(ROOT, "in the working directory"), *((tree.path(each), "on PYTHONPATH") for each in stated)]:
        for file in (tree.path(folder, top.name, "__init__.py"), tree.path(folder, f"{top.name}.py")):
            if tree.is_file(file):
                is_same = top.origin and os.path.realpath(root / top.origin) == os.path.realpath(file)
                return None if is_same else f"Python would find {file} first, which is {where}"
    return None
