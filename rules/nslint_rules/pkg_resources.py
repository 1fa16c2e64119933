from __future__ import annotations

from collections.abc import Iterator, Sequence

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.faults import FaultKind
from nslint.model.findings import Finding, Instance
from nslint.model.installs import Install, NamespaceLine
from nslint.model.names import module_name, top_name
from nslint.model.wording import counted, listed
from nslint.pysource.parsing import parse_python
from nslint.pysource.path_effect import classify
from nslint.requirements.pkg_resources import keepers_of_pkg_resources
from nslint.rule import Repair, Rule
from nslint_rules.common.losses import finding_for, what_is_lost


def check(evidence: Evidence) -> Iterator[Finding]:
    for fault in evidence.faults_of(RULE.speaks_for):
        message = f"this file needs pkg_resources, and without it {what_is_lost(fault)}"
        why = f"setuptools 82 removed pkg_resources, so importing {fault.level} raises ModuleNotFoundError."
        remedy = f"share {fault.level} as the other distributions do: with no __init__.py, or with pkgutil.extend_path"
        yield finding_for(
            evidence, fault, RULE.name, message, [why], remedy, evidence.tree.line_of(fault.path, "pkg_resources")
        )
    if uses := [use for member in evidence.authored for use in _uses_of_the_setting(evidence, member)]:
        yield _about_the_setting(evidence, uses)
    keepers = keepers_of_pkg_resources(evidence.tree, evidence.authored)
    if calls := [call for keeper in keepers for call in _calls_kept_alive(evidence, keeper)]:
        yield _about_the_pin(evidence, sorted(calls))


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
            f"It is in {listed(evidence.all_shown(list(dict.fromkeys(use.path for use in uses))))}.",
            "It installs a -nspkg.pth file, which runs at every start of Python and can hide other distributions.",
        ),
        remedy=remedy,
        instances=tuple(uses),
    )


def _calls_kept_alive(evidence: Evidence, distribution: Distribution) -> Iterator[Instance]:
    """The bare calls of `declare_namespace` in a distribution that requires an old setuptools."""
    for path, source in distribution.importable_files().items():
        content = evidence.read(source) if path.endswith("/__init__.py") else None
        if not content or b"declare_namespace" not in content or evidence.read_error(source):
            continue
        name = module_name(path) or ""
        declared = evidence.settings.namespaces.get(name)
        is_unwanted = declared is not None and declared.style == "native"  # then the file as such is the fault
        if not is_unwanted and classify(parse_python(content, source)).effect == "raises":
            yield Instance(source, name, distribution.path, evidence.tree.line_of(source, "pkg_resources"))


def _about_the_pin(evidence: Evidence, calls: Sequence[Instance]) -> Finding:
    first = calls[0]
    return Finding(
        rule=RULE.name,
        severity="warning",
        path=first.path,
        line=first.line,
        message=f"declare_namespace in {counted(len(calls), 'file')} works only because setuptools is held below 82",
        level=first.name,
        distribution=first.distribution,
        notes=(
            f"It is in {listed([evidence.shown(call.path) for call in calls])}.",
            "Nothing that needs a newer setuptools can be installed in the same environment.",
        ),
        remedy=f'give {top_name(first.name)} `style = "native"` in the configuration, and run `nslint check --fix`',
        instances=tuple(calls),
    )


RULE = Rule(
    "pkg-resources",
    "A namespace relies on pkg_resources, which setuptools 82 removed",
    check,
    speaks_for=(FaultKind.NEEDS_PKG_RESOURCES,),
    repair=Repair.LEAVE_PKG_RESOURCES,
)
