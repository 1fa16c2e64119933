"""The install and the line of Python that show a `Failure`. `verify` carries out the same."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from nslint.model.distribution import Distribution
from nslint.model.failures import Failure
from nslint.model.installs import Plan, Step
from nslint.model.names import normalise
from nslint.reports.reproduce.installs import PipCommands, Planned
from nslint.reports.reproduce.probe import import_statement
from nslint.reports.reproduce.releases import mixed_installs
from nslint.reports.reproduce.shell import literal, quote
from nslint.requirements.clean_install import Requirements


def plan_of(failure: Failure, requirements: Requirements) -> Plan:
    """With the siblings that it requires, apart from those of which it wants another release."""
    if failure.kind == "uv-sync":
        return ()  # uv decides what to install
    if failure.mix:
        return failure.install
    stated = failure.install or (Step("wheel", failure.distribution),)
    if not runs_code(failure):
        return stated
    folders = [step.distribution for step in stated]
    install = requirements.clean_install(folders)
    required = (
        folder for folder in install.members if folder not in folders and not install.wants_another_release(folder)
    )
    return (*(Step("wheel", folder) for folder in required), *stated)


def runs_code(failure: Failure) -> bool:
    """Whether a module is imported, which then needs its dependencies."""
    return failure.kind != "build" and bool(failure.module)


def failing_code(failure: Failure) -> str:
    """One line of Python that raises after the install."""
    if not failure.module:
        return f"import os, sysconfig; os.stat(sysconfig.get_path('purelib') + {literal('/' + failure.missing)})"
    if failure.kind == "from-import":
        return f"from {failure.module} import {failure.missing}"
    if failure.kind == "listing":
        names = "[info.name for info in pkgutil.iter_modules(m.__path__)]"
        return f"import pkgutil; {import_statement(failure.module, 'm')}; assert {literal(failure.missing)} in {names}"
    return import_statement(failure.module)


def failure_commands(
    failure: Failure, plan: Plan, by_path: Mapping[str, Distribution], pip: PipCommands, python: str
) -> Iterator[str]:
    member = by_path[failure.distribution]
    arguments: dict[str, str] = {}
    if failure.from_sdist and pip.is_folder(member):
        built = f"built/{normalise(member.name)}"
        yield f"{pip.command} build"
        yield f"python -m build --outdir {quote(built)} {pip.place(member.path)}"
        if failure.kind == "build":
            return
        arguments[member.path] = f"./{quote(built)}/*.whl"
    planned = [(mode, by_path[folder]) for mode, folder in plan]
    if failure.mix:
        yield from mixed_installs(failure, failure.mix, planned, pip)
    else:
        for batch in _without_namesakes(planned):
            yield pip.install(batch, arguments, with_dependencies=runs_code(failure))
    if failure.kind == "type-check":
        yield f"{pip.command} ty"
        yield f'(cd "$(mktemp -d)" && echo {quote(import_statement(failure.module))} > use.py && ty check use.py)'
    elif failure.kind not in ("build", "conflict"):
        yield f"{python} -I -c {quote(failing_code(failure))}"


def _without_namesakes(planned: Planned) -> Iterator[Planned]:
    """pip refuses two distributions of one name in one command."""
    start = 0
    names: set[str] = set()
    for index, (_, member) in enumerate(planned):
        if normalise(member.name) in names:
            yield planned[start:index]
            start, names = index, set()
        names.add(normalise(member.name))
    if planned:
        yield planned[start:]
