from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nslint.analysis.generated import Generated
from nslint.analysis.starts import packages_of
from nslint.backends.advice import Advice, advise
from nslint.backends.project import Project
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.failures import Breakage, Failure
from nslint.model.findings import Finding, Severity
from nslint.model.names import module_name, parent_name, underscored
from nslint.model.paths import is_within, parent
from nslint.model.support import is_among_support
from nslint.model.wording import listed
from nslint.rule import Repair, Rule
from nslint_rules.common.breakages import broken_by_empty_wheel
from nslint_rules.common.depth import Depths, Misplaced
from nslint_rules.common.packaging_advice import how_to_ship
from nslint_rules.common.projects import OwnCode, Projects, entry_point_packages, name_of_folder

# Settings that put programs or data outside site-packages, where the predicted files do not show them, and a setup.py
# that is there to refuse the install of a retired name.
_OTHER_PURPOSE = re.compile(rb"scripts|(?:data|script)[-_]files|shared-data|wheel-data|external-data|\braise\b|exit\(")
_COMPILING_BACKENDS = ("maturin", "meson-python", "scikit-build-core")
_TESTS_PASS = "Tests that run from the source tree do not notice."


def check(evidence: Evidence) -> Iterator[Finding]:
    projects = Projects(evidence)
    depths = Depths(evidence, projects)
    for distribution in evidence.authored:
        if projects.has_known_wheel(distribution) and (finding := _judge(evidence, projects, depths, distribution)):
            yield replace(finding, breaks=(*finding.breaks, *broken_by_empty_wheel(evidence, distribution.path)))


def _judge(evidence: Evidence, projects: Projects, depths: Depths, distribution: Distribution) -> Finding | None:
    project = projects.project(distribution)
    if project is None and distribution.backend != "wheel":
        return None
    if project and (finding := _own_folder(evidence, projects, distribution, project)):
        return finding
    if not distribution.is_empty:
        misplaced = depths.misplaced(distribution)
        return misplaced and _wrong_depth(distribution, project, misplaced)
    if project is None:
        return _empty_archive(evidence, distribution)
    if not projects.is_built(distribution, project):
        return None
    code = projects.own_code(distribution, project)
    if code is None:
        return _without_code(projects, distribution, project)
    if _only_holds_namespaces(evidence, distribution, code) or _comes_from_sibling(evidence, distribution, code):
        return None
    severity = _severity_of_leaving_out(projects, distribution, code)
    return severity and _code_left_out(evidence, projects, distribution, project, code, severity)


def _only_holds_namespaces(evidence: Evidence, distribution: Distribution, code: OwnCode) -> bool:
    """Whether the only code is shared `__init__.py` files, which the likes of `acme-nspkg` ship for Python 2."""
    is_deliberate = distribution.selection.wants_nothing
    return all(
        source.endswith("/__init__.py")
        and (is_deliberate or name in evidence.shared_levels)
        and not evidence.code(source).matters
        for name, source in code.modules.items()
    )


def _comes_from_sibling(evidence: Evidence, distribution: Distribution, code: OwnCode) -> bool:
    """Whether the settings ask for an empty wheel, and a sibling that it requires ships this very code."""
    return distribution.selection.wants_nothing and all(
        any(
            shipped.source == source and evidence.requires(distribution.path, folder)
            for folder, shipped in evidence.shippers(name).items()
        )
        for name, source in code.modules.items()
    )


def _severity_of_leaving_out(projects: Projects, distribution: Distribution, code: OwnCode) -> Severity | None:
    metadata, is_required = distribution.metadata, projects.is_required(distribution)
    if distribution.selection.wants_nothing:  # the usual way to install only an application's dependencies
        # Settings that also name the folder of the project's own package are meant to ship that.
        is_pointed_at = code.is_named and code.root != distribution.path and code.root in distribution.source_roots
        return "error" if code.fills_namespace or is_pointed_at or (code.is_plainly_meant and is_required) else None
    if code.is_plainly_meant:
        return "error"
    if distribution.files:
        return None  # it ships data, or its tests
    # With requirements it may be a metapackage, beside some code that helps to maintain it.
    return "warning" if metadata.requires or metadata.extras or not metadata.requires_known else "error"


def _code_left_out(
    evidence: Evidence,
    projects: Projects,
    distribution: Distribution,
    project: Project,
    code: OwnCode,
    severity: Severity,
) -> Finding:
    selection = distribution.selection
    advice = advise(project, distribution.project_file, code.root, code.outermost)
    notes = [f"Left out: {listed(evidence.all_shown(sorted(code.modules.values())), 2)}."]
    if selection.excluded.issuperset(code.modules.values()) and distribution.backend != "setuptools":
        notes.append("The project's own exclude setting matches all of it.")
        remedy = "narrow the project's exclude setting"
    elif package := _package_around(projects, distribution, project, code):
        remedy = projects.move_advice(project, package)
    elif _is_overlooked(distribution, code):
        notes.append(f"{selection.cause}.")
        remedy = how_to_ship(evidence, distribution, code.modules)
    else:
        remedy = advice.text if advice else how_to_ship(evidence, distribution, code.modules)
    holds = "holds no more than tests and the like" if distribution.importable_files() else "is empty"
    return _finding(
        distribution,
        severity,
        f"the wheel {holds}: it lacks {listed(code.outermost)}",
        code.outermost,
        Advice(remedy, advice.line if advice else 1),
        [*notes, _TESTS_PASS],
    )


def _package_around(projects: Projects, distribution: Distribution, project: Project, code: OwnCode) -> str | None:
    """The name of the project's own folder, if the code is a part of that package and would not import without it."""
    package, tree = name_of_folder(distribution, project), project.tree
    if (
        code.root != project.folder
        or tree.is_dir(project.path(package))
        or not tree.is_file(project.path("__init__.py"))
    ):
        return None
    goes_by_short_names = entry_point_packages(distribution) - {package}
    return package if not goes_by_short_names and projects.is_used_as_package(project, package) else None


def _is_overlooked(distribution: Distribution, code: OwnCode) -> bool:
    """Whether the settings lead to the code, and only the backend's own rule about what to skip keeps it out."""
    selection = distribution.selection
    looks_there = code.root in distribution.source_roots or not distribution.source_roots
    is_in_folders = all(parent(source) != code.root for source in code.modules.values())
    return (
        selection.skips_unasked
        and looks_there
        and is_in_folders
        and selection.excluded.isdisjoint(code.modules.values())
    )


def _without_code(projects: Projects, distribution: Distribution, project: Project) -> Finding | None:
    """Report a project with nothing to ship, unless it is a metapackage, holds data, or reserves a name."""
    if not _has_no_purpose(distribution) or distribution.selection.wants_nothing:
        return None
    if distribution.backend in _COMPILING_BACKENDS or _OTHER_PURPOSE.search(
        project.tree.read(distribution.project_file)
    ):
        return None
    return _finding(
        distribution,
        "error" if projects.is_required(distribution) else "warning",
        "the wheel is empty, and requires nothing either",
        [underscored(distribution.name)],
        Advice("add the project's package, or remove the project"),
        ["The project's folder holds no package that could be shipped."],
    )


def _empty_archive(evidence: Evidence, distribution: Distribution) -> Finding | None:
    metadata_folder = parent(distribution.project_file)
    has_other_files = any(not path.startswith(metadata_folder) for path in evidence.tree.walk(distribution.path))
    if has_other_files:
        return None
    if meant := _packages_in_sdist(evidence, distribution):
        message = f"the wheel of {distribution.name} is empty, though its sdist has {listed(meant)}"
    elif _has_no_purpose(distribution):
        message = f"the wheel of {distribution.name} is empty, and requires nothing either"
    else:
        return None
    return _finding(
        distribution,
        "error",
        message,
        meant or [underscored(distribution.name)],
        Advice("run nslint on the project's folder, which names the setting to change, and build again"),
        ["It installs without complaint, but there is nothing to import."],
    )


def _packages_in_sdist(evidence: Evidence, wheel: Distribution) -> list[str]:
    """What the sdist of the same release is set up to ship, where that is checked too."""
    namesakes = (evidence.distributions[folder] for folder in evidence.distributions_named(wheel.name))
    sdists = (
        namesake
        for namesake in namesakes
        if namesake.backend != "wheel" and namesake.metadata.version == wheel.metadata.version and not namesake.is_empty
    )
    wheels = evidence.imports.wheels
    return next((packages_of(wheels, sdist) for sdist in sdists if sdist.path in wheels.distributions), [])


def _has_no_purpose(distribution: Distribution) -> bool:
    metadata = distribution.metadata
    may_require = metadata.requires or metadata.extras or not (metadata.requires_known and metadata.extras_known)
    return not (distribution.files or may_require or metadata.import_names == ())


def _wrong_depth(distribution: Distribution, project: Project | None, misplaced: Misplaced) -> Finding:
    meant = misplaced.meant
    code = (source for path, source in distribution.importable_files().items() if not is_among_support(path))
    # Settings for one source folder would drop the code that lies elsewhere.
    root = misplaced.root if misplaced.root and all(is_within(source, misplaced.root) for source in code) else None
    advice = project and root and advise(project, distribution.project_file, root, meant)
    place = f"{meant[0].replace('.', '/')}/"
    fallback = (
        f"move the code to {place}" if project else f"change the project's settings so that the wheel holds {place}"
    )
    return _finding(
        distribution,
        misplaced.severity,
        f"the wheel installs {misplaced.shipped_as} at the top level, so {listed(meant)} cannot be imported",
        meant,
        advice or Advice(fallback),
        [misplaced.why],
    )


def _own_folder(evidence: Evidence, projects: Projects, distribution: Distribution, project: Project) -> Finding | None:
    """Report an `__init__.py` beside the project file: a backend ships only what is inside that folder."""
    init = project.path("__init__.py")
    package = projects.own_folder_package(distribution, project)
    if not package or not projects.is_built(distribution, project) or distribution.selection.wants_nothing:
        return None
    if any(source == init and "/" in path for path, source in distribution.files.items()):
        return None  # a setting maps the folder to a package
    is_needed = projects.is_required(distribution) or bool(distribution.metadata.entry_points)
    if project.tree.is_file(project.path("__main__.py")) and not is_needed:
        return None  # an application that is started as `python FOLDER`
    has_other_use = not distribution.is_empty and package not in entry_point_packages(distribution)
    if has_other_use and Generated(evidence.imports.wheels).way_to_make(distribution, package):
        return None  # the imports of that name may mean a package that is yet to be made, and count as unjudged
    if not projects.is_used_as_package(project, package) and _works_by_short_names(distribution):
        return None
    result = "is empty" if distribution.is_empty else "installs what is in that folder at the top level"
    return _finding(
        distribution,
        "error" if is_needed else "warning",
        f"the project's folder is no package once it is installed, so {package} cannot be imported",
        [package],
        Advice(projects.move_advice(project, package)),
        [f"{evidence.shown(init)} stands beside the project file. The wheel {result}."],
    )


def _works_by_short_names(distribution: Distribution) -> bool:
    """Whether the wheel has a package of its own, or its entry points name its top-level modules."""
    if not distribution.is_empty and any("/" in path for path in distribution.importable_files()):
        return True
    return not entry_point_packages(distribution).isdisjoint(map(module_name, distribution.files))


def _finding(
    distribution: Distribution,
    severity: Severity,
    message: str,
    absent: Sequence[str],
    advice: Advice,
    notes: Sequence[str],
) -> Finding:
    """Make a finding. `absent` are the import names that the wheel is meant to provide."""
    return Finding(
        rule=RULE.name,
        severity=severity,
        path=distribution.project_file,
        line=advice.line,
        message=message,
        level=min(map(parent_name, absent)),
        distribution=distribution.path,
        notes=tuple(notes),
        remedy=advice.text,
        concerns="wheel",
        failure=Failure(kind="import", distribution=distribution.path, module=absent[0], missing=absent[0]),
        breaks=tuple(Breakage(distribution.path, "absent", name) for name in absent),
    )


RULE = Rule(
    "empty-wheel",
    "A wheel holds none of the project's code, or holds it under the wrong import name",
    check,
    repair=Repair.SHIP_PACKAGES,
    reads_imports=True,
)
