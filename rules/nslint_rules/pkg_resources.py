from __future__ import annotations

from collections.abc import Iterator, Sequence

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.faults import FaultKind
from nslint.model.findings import Finding, Instance
from nslint.model.installs import Install, NamespaceLine
from nslint.model.names import top_name
from nslint.model.wording import counted, listed
from nslint.rule import Repair, Rule
from nslint_rules.common.losses import finding_for, what_is_lost


def check(evidence: Evidence) -> Iterator[Finding]:
    for fault in evidence.faults_of(RULE.speaks_for):
        message = f"this file needs pkg_resources, and without it {what_is_lost(fault)}"
        why = f"setuptools 82 removed pkg_resources, so importing {fault.level} raises ModuleNotFoundError."
        remedy = f"share {fault.level} as the other distributions do: with no __init__.py, or with pkgutil.extend_path"
        yield finding_for(fault, RULE.name, message, [why], remedy, evidence.tree.line_of(fault.path, "pkg_resources"))
    if uses := [use for each in evidence.authored for use in _uses_of_the_setting(evidence, each)]:
        yield _about_the_setting(evidence, uses)


def _uses_of_the_setting(evidence: Evidence, distribution: Distribution) -> Iterator[Instance]:
    path = distribution.project_file
    for line in distribution.installs.get("wheel", Install()).lines:
        if isinstance(line, NamespaceLine):
            yield Instance(path, line.name, distribution.path, evidence.tree.line_of(path, "namespace_packages"))


def _about_the_setting(evidence: Evidence, uses: Sequence[Instance]) -> Finding:
    folders = list(dict.fromkeys(use.distribution for use in uses))
    remedy = "remove the setting and the namespace's __init__.py, and let setuptools find folders without that file"
    declared = evidence.settings.namespaces
    if undeclared := sorted({top_name(use.name) for use in uses}.difference(declared)):
        remedy += f'. `nslint check --fix` does so once the configuration gives {listed(undeclared)} `style = "native"`'
    return Finding(
        rule=RULE.name,
        severity="warning",
        path=uses[0].path,
        line=uses[0].line,
        message=f"the deprecated namespace_packages is set in {counted(len(folders), 'distribution')}",
        distribution=uses[0].distribution,
        notes=(
            f"It is in {listed(folders)}.",
            "It installs a -nspkg.pth file, which runs at every start of Python and can hide other distributions.",
        ),
        remedy=remedy,
        instances=tuple(uses),
    )


RULE = Rule(
    "pkg-resources",
    "A namespace relies on pkg_resources, which setuptools 82 removed",
    check,
    speaks_for=(FaultKind.NEEDS_PKG_RESOURCES,),
    repair=Repair.LEAVE_PKG_RESOURCES,
)
