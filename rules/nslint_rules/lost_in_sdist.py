from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from nslint.analysis.starts import is_judged
from nslint.backends.sdists import THE_CODE, IncompleteWheel, NoWheel, SdistLoss, loss_through_sdist
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.failures import Failure
from nslint.model.findings import Finding, Instance
from nslint.model.names import importable_names, module_name, outermost_of
from nslint.model.paths import basename
from nslint.model.support import is_support
from nslint.model.wording import listed
from nslint.rule import Rule
from nslint_rules.common.projects import Projects

_THE_WAY = "`uv build` and `python -m build` make the wheel from the sdist, as does every install of the sdist."


def check(evidence: Evidence) -> Iterator[Finding]:
    projects = Projects(evidence)
    for distribution in evidence.authored:
        loss = _loss(evidence, projects, distribution)
        if isinstance(loss, NoWheel):
            yield _no_wheel(distribution, loss)
        elif loss and (
            finding := _lost_modules(evidence, distribution, loss) or _lost_data(evidence, distribution, loss)
        ):
            yield finding


def _loss(evidence: Evidence, projects: Projects, distribution: Distribution) -> SdistLoss | None:
    if "wheel" not in distribution.installs or distribution.path in evidence.settings.stated:
        return None
    project = projects.project(distribution)
    if project is None or project.folder != distribution.path:
        return None  # a distribution that was read from an sdist has been that way already
    loss = loss_through_sdist(project, distribution)
    if loss and distribution.is_empty and (isinstance(loss, IncompleteWheel) or loss.lacking == THE_CODE):
        return None
    return loss if loss and projects.is_built(distribution, project) else None


def _lost_modules(evidence: Evidence, distribution: Distribution, loss: IncompleteWheel) -> Finding | None:
    lost = {
        name: path
        for path in loss.files
        if path.endswith(".py") and (name := module_name(path)) and not any(map(is_support, name.split(".")))
    }
    # A package that loses only its `__init__.py` still imports.
    present = importable_names(distribution.files.keys() - loss.files)
    absent = lost.keys() - present
    outermost = outermost_of(absent - evidence.shared_levels.keys() or absent)
    inits = [path for name, path in lost.items() if name in present and evidence.code(distribution.files[path]).matters]
    if outermost:
        failure = Failure(
            kind="import", distribution=distribution.path, module=outermost[0], missing=outermost[0], from_sdist=True
        )
    elif inits:
        failure = Failure(kind="data-file", distribution=distribution.path, missing=inits[0], from_sdist=True)
    else:
        return None
    shown = lost[outermost[0]] if outermost else inits[0]
    return _incomplete_wheel(distribution, loss, [*outermost, *inits], shown, failure)


def _incomplete_wheel(
    distribution: Distribution, loss: IncompleteWheel, names: list[str], shown: str, failure: Failure
) -> Finding:
    """`shown` is the path in the wheel whose cause is given."""
    cause = loss.blame(shown)
    return Finding(
        rule=RULE.name,
        # Without settings for an sdist, nothing shows that the wheel is not always built straight from the folder.
        severity="error" if loss.is_configured else "warning",
        path=cause.path,
        line=cause.line,
        message=f"a wheel that is built from the sdist lacks {listed(names)}",
        distribution=distribution.path,
        notes=(f"{cause.reason}.", f"{_THE_WAY} A wheel that is built straight from the folder is whole."),
        remedy=cause.hint,
        instances=tuple(Instance(cause.path, name, distribution.path, cause.line) for name in names),
        failure=failure,
        concerns="release",
    )


def _lost_data(evidence: Evidence, distribution: Distribution, loss: IncompleteWheel) -> Finding | None:
    """Report py.typed, and the data files that modules name. An sdist often drops the others on purpose."""
    data = [path for path in loss.files if "/" in path and not module_name(path)]
    data = [path for path in data if not any(map(is_support, path.split("/")[:-1]))]
    names = ((module_name(path), source) for path, source in distribution.files.items() if path.endswith(".py"))
    modules = (source for name, source in names if name and is_judged(name)) if data else ()
    code = b"\n".join(evidence.read(source) or b"" for source in modules)
    named = [path for path in data if basename(path) == "py.typed" or _is_named_in(code, basename(path))]
    if not named:
        return None
    failure = Failure(kind="data-file", distribution=distribution.path, missing=named[0], from_sdist=True)
    return replace(_incomplete_wheel(distribution, loss, named, named[0], failure), severity="warning")


def _is_named_in(code: bytes, file_name: str) -> bool:
    return any(f"{file_name}{quote}".encode(errors="replace") in code for quote in ('"', "'"))


def _no_wheel(distribution: Distribution, loss: NoWheel) -> Finding:
    """Warn that no wheel builds from the sdist. That fails aloud, so nothing broken is published unnoticed."""
    cause = loss.cause
    return Finding(
        rule=RULE.name,
        severity="warning",
        path=cause.path,
        line=cause.line,
        message=f"no wheel can be built from the sdist, which lacks {loss.lacking}",
        distribution=distribution.path,
        notes=(f"{cause.reason}.", _THE_WAY),
        remedy=cause.hint,
        failure=Failure(kind="build", distribution=distribution.path, from_sdist=True),
        concerns="release",
        common_cause=cause.reason,
    )


RULE = Rule(
    "lost-in-sdist",
    "The sdist leaves out files, so the wheel that is built from it lacks them, or cannot be built",
    check,
)
