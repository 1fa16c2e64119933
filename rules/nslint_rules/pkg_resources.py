from __future__ import annotations

from collections.abc import Iterator

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.faults import FaultKind
from nslint.model.findings import Finding
from nslint.model.installs import NamespaceLine
from nslint.model.wording import counted, listed
from nslint.rule import Repair, Rule
from nslint_rules.common.losses import finding_for, what_is_lost


def check(evidence: Evidence) -> Iterator[Finding]:
    tree = evidence.repository.tree
    for fault in evidence.faults_of(RULE.speaks_for):
        message = f"this file needs pkg_resources, and without it {what_is_lost(fault)}"
        why = f"setuptools 82 removed pkg_resources, so importing {fault.level} raises ModuleNotFoundError."
        remedy = f"share {fault.level} as the other distributions do: with no __init__.py, or with pkgutil.extend_path"
        yield finding_for(fault, RULE.name, message, [why], remedy, tree.line_of(fault.path, "pkg_resources"))
    if users := [each for each in evidence.authored if _uses_namespace_packages(each)]:
        yield Finding(
            rule=RULE.name,
            severity="warning",
            path=users[0].project_file,
            line=tree.line_of(users[0].project_file, "namespace_packages"),
            message=f"the deprecated namespace_packages is set in {counted(len(users), 'distribution')}",
            distribution=users[0].path,
            notes=(
                f"It is in {listed([each.path for each in users])}.",
                "It installs a -nspkg.pth file, which runs at every start of Python and can shut other portions out.",
            ),
            remedy="drop the setting and the namespace's __init__.py, and use find_namespace_packages()",
        )


def _uses_namespace_packages(distribution: Distribution) -> bool:
    wheel = distribution.installs.get("wheel")
    return any(isinstance(line, NamespaceLine) for line in wheel.lines) if wheel else False


RULE = Rule(
    "pkg-resources",
    "A namespace relies on pkg_resources, which setuptools 82 removed",
    check,
    speaks_for=(FaultKind.NEEDS_PKG_RESOURCES,),
    repair=Repair.LEAVE_PKG_RESOURCES,
)
