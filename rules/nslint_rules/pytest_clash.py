from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nslint.environments import declared_environments
from nslint.evidence import Evidence
from nslint.model.environments import CollectionClash, Environment, PytestRun
from nslint.model.findings import Finding, Instance
from nslint.model.paths import ancestors, basename
from nslint.model.wording import counted, listed
from nslint.rule import Rule


class _TakenName(NamedTuple):
    """All files that want one import name, in all declared runs."""

    run: PytestRun  # the first run in which they clash
    clashes: dict[str, CollectionClash]  # by file
    environments: dict[str, None]


def check(evidence: Evidence) -> Iterator[Finding]:
    taken: dict[str, _TakenName] = {}
    for environment in _configured(evidence):
        if environment.pytest is None:
            continue
        for clash in environment.pytest.clashes:
            name = taken.setdefault(clash.name, _TakenName(environment.pytest, {}, {}))
            name.clashes.setdefault(clash.path, clash)
            name.environments[environment.name] = None
    return (_finding(name, evidence) for name in taken.values())


def _configured(evidence: Evidence) -> list[Environment]:
    """Return the configured environments. No others count: most repositories run pytest member by member."""
    if evidence.repository.only_environment:
        return [evidence.repository.only_environment]
    if all(described.pytest is None for described in evidence.settings.environments.values()):
        return []
    declared = declared_environments(evidence.repository, evidence.settings)
    return [declared[name] for name in declared.configured]


def _finding(taken: _TakenName, evidence: Evidence) -> Finding:
    clashes = sorted(taken.clashes.values(), key=lambda clash: not clash.is_certain)
    clash = clashes[0]
    notes = [_what_happens(evidence, clash, taken.run)]
    if others := [evidence.shown(other.path) for other in clashes[1:]]:
        notes.append(f"The same goes for {counted(len(others), 'more file')}: {listed(others)}.")
    if not clash.is_certain:
        notes.append("A conftest.py decides in code what is collected, so pytest may never reach these files.")
    files = dict.fromkeys(path for other in clashes for path in (other.path, other.holder if other.lost else ""))
    return Finding(
        rule=RULE.name,
        severity="error" if clash.is_certain else "warning",
        path=clash.path,
        message=_message(clash),
        level=clash.name,
        distribution=_owner(clash.path, evidence),
        notes=tuple(notes),
        remedy=_remedy(clashes, taken.run),
        environments=tuple(taken.environments),
        instances=tuple(Instance(path, clash.name, _owner(path, evidence)) for path in files if path),
    )


def _message(clash: CollectionClash) -> str:
    if not clash.lost:
        return f"pytest imports this test package as {clash.name}, in place of the installed one"
    what = "package" if basename(clash.path) == "__init__.py" else "file"
    return f"pytest cannot collect this test {what}, since the name {clash.name} is taken"


def _what_happens(evidence: Evidence, clash: CollectionClash, run: PytestRun) -> str:
    if not clash.lost:
        return f"From then on, no test can import {evidence.shown(clash.holder)}."
    holder = (
        f"{evidence.shown(clash.holder)} has it first" if clash.holder else "It belongs to Python's standard library"
    )
    if run.import_mode == "importlib" and basename(clash.lost) != "conftest.py":
        return f"{holder}, so pytest runs that file's tests twice, and those of this one never."
    return f"{holder}, so the run stops with an error at {evidence.shown(clash.lost)}."


def _remedy(clashes: Sequence[CollectionClash], run: PytestRun) -> str:
    clash = clashes[0]
    if not (clash.lost and clash.holder):
        return "rename it, or add an __init__.py to the folder above it, so that its import name starts there"
    steps = [] if run.import_mode == "importlib" else ["add --import-mode=importlib to pytest's addopts"]
    if run.import_mode == "importlib" or basename(clash.path) == "__init__.py":
        steps.append("delete the __init__.py files of the test folders")
    return f"give each a name of its own; or {' and '.join(steps)}; or run pytest in one project at a time"


def _owner(path: str, evidence: Evidence) -> str:
    return next((folder for folder in ancestors(path) if folder in evidence.distributions), "")


RULE = Rule("pytest-clash", "A declared pytest run gives two test files or test packages one import name", check)
