from __future__ import annotations

from collections.abc import Iterator

from nslint.backends.sdists import Loss, loss_through_sdist
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.failures import Failure
from nslint.model.findings import Finding, Instance
from nslint.model.names import lineage, module_name
from nslint.model.support import is_support
from nslint.model.wording import listed
from nslint.rule import Rule
from nslint_rules.common.applications import as_warning_if_wheel_is_unused
from nslint_rules.common.projects import Projects

_THE_WAY = "`uv build` and `python -m build` make the wheel from the sdist, as does every install of the sdist."


def check(evidence: Evidence) -> Iterator[Finding]:
    projects = Projects(evidence)
    for distribution in evidence.authored:
        is_known = projects.has_known_wheel(distribution) and not distribution.is_empty
        project = projects.project(distribution) if is_known else None
        # A distribution that was read from an sdist has been that way already.
        loss = project and project.folder == distribution.path and loss_through_sdist(project, distribution)
        if project and loss and projects.is_built(distribution, project):
            finding = _no_wheel(distribution, loss) if loss.refusal else _lost_modules(evidence, distribution, loss)
            if finding:
                yield as_warning_if_wheel_is_unused(evidence, projects, finding)


def _lost_modules(evidence: Evidence, distribution: Distribution, loss: Loss) -> Finding | None:
    lost = {
        name: path for path in loss.files if (name := module_name(path)) and not any(map(is_support, name.split(".")))
    }
    # A package that loses only its `__init__.py` still imports.
    kept = distribution.files.keys() - loss.files
    present = {step for path in kept if (name := module_name(path)) for step in lineage(name)}
    absent = lost.keys() - present
    unshared = absent - evidence.shared_levels.keys() or absent
    outermost = sorted(name for name in unshared if unshared.isdisjoint(lineage(name)[:-1]))
    inits = [path for name, path in lost.items() if name in present and evidence.code(distribution.files[path]).matters]
    if outermost:
        failure = Failure(
            kind="import", distribution=distribution.path, module=outermost[0], missing=outermost[0], from_sdist=True
        )
    elif inits:
        failure = Failure(kind="data-file", distribution=distribution.path, missing=inits[0], from_sdist=True)
    else:
        return None
    cause, names = loss.cause, [*outermost, *inits]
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
    )


def _no_wheel(distribution: Distribution, loss: Loss) -> Finding:
    """A warning: this build fails aloud, so nothing broken is published unnoticed."""
    cause = loss.cause
    return Finding(
        rule=RULE.name,
        severity="warning",
        path=cause.path,
        line=cause.line,
        message="no wheel can be built from the sdist, which lacks the code",
        distribution=distribution.path,
        notes=(f"{cause.reason}.", _THE_WAY),
        remedy=cause.hint,
        failure=Failure(kind="build", distribution=distribution.path, from_sdist=True),
    )


RULE = Rule("lost-in-sdist", "The sdist leaves out modules, so the wheel that is built from it lacks them", check)
