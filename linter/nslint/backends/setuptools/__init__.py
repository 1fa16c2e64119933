"""setuptools: setup.py, setup.cfg and pyproject.toml give options, the options a layout, and the layout files."""

from __future__ import annotations

from collections.abc import Mapping

from nslint.backends.project import PROJECT_FILES, Project
from nslint.backends.refusals import BuildError, unless_own_code_mends
from nslint.backends.setuptools.custom_builds import doubt_custom_builds, note_version_file
from nslint.backends.setuptools.installs import predict_installs
from nslint.backends.setuptools.layout import PackageLayout, check_namespace_packages, read_layout
from nslint.backends.setuptools.metadata import describe, is_written_by_plugin
from nslint.backends.setuptools.options import SetupOptions
from nslint.backends.setuptools.pyproject import read_pyproject
from nslint.backends.setuptools.refusals import certain_refusal
from nslint.backends.setuptools.selection import explain_selection
from nslint.backends.setuptools.setup_cfg import declares_project, read_setup_cfg
from nslint.backends.setuptools.setup_py import is_setup_script, may_make_files, read_setup_py
from nslint.backends.setuptools.wheel import collect_files
from nslint.model.distribution import Distribution
from nslint.model.paths import ancestors, parent


def is_project(project: Project) -> bool:
    """Whether a folder has a distribution, and not just a script called setup.py or the settings of tools."""
    return "project" in project.pyproject or has_setup_files(project)


def has_setup_files(project: Project) -> bool:
    """Whether a setup.py or a setup.cfg describes a distribution."""
    return is_setup_script(project) or declares_project(project)


def read_options(project: Project) -> SetupOptions:
    """Read the options from setup.py, setup.cfg and pyproject.toml, in setuptools' own order."""
    options = SetupOptions(project.folder)
    read_setup_py(project, options)
    check_namespace_packages(options)
    if options.value("pbr") or project.backend == "pbr.build":
        from nslint.backends.setuptools.pbr import read_pbr  # few projects need it

        read_pbr(project, options)
    read_setup_cfg(project, options)
    read_pyproject(project, options)
    return options


def read(project: Project) -> Distribution:
    options = read_options(project)
    project_file = _project_file(project, options)
    doubt_custom_builds(options)
    note_version_file(project, options)
    try:
        layout = read_layout(project, options, project_file)
        built = collect_files(project, options, layout)
    except BuildError as error:
        if error.finds_no_code and is_written_by_plugin(options):
            raise error.in_doubt(" unless a build plugin names the packages", options.hint) from None
        if options.doubts or may_make_files(project):
            doubted = unless_own_code_mends(error, project, "the build's own code")
            doubted.helper = next((doubt.helper for doubt in options.doubts if doubt.helper), "")
            raise doubted from None
        raise
    metadata = describe(project, options, layout)
    installs = predict_installs(project, metadata, layout, built)
    files = installs["wheel"].files
    return Distribution(
        path=project.folder,
        backend="setuptools",
        project_file=project_file,
        metadata=metadata,
        files=files,
        installs=installs,
        source_roots=_source_roots(layout),
        selection=explain_selection(project, options, layout, files)._replace(
            data_files_known=options.data_files_known and not is_written_by_plugin(options),
            idle=_idle_files(project, options, layout, files),
        ),
        doubts=tuple(options.doubts),
        refusal=certain_refusal(project, options),
        script_inputs=tuple(options.script_inputs),
    )


def _idle_files(
    project: Project, options: SetupOptions, layout: PackageLayout, files: Mapping[str, str]
) -> frozenset[str]:
    """The files in the folders of listed packages from which the wheel takes nothing."""
    if options.searches or options.pbr_packages or not options.value("packages"):
        return frozenset()
    filled = {folder for source in set(map(parent, files.values())) for folder in (source, *ancestors(source))}
    idle = {layout.folder(package) for package in layout.packages} - filled
    return frozenset(path for folder in idle for path in project.tree.walk(folder))


def _project_file(project: Project, options: SetupOptions) -> str:
    for key in ("packages", "py_modules", "package_dir", *(() if options.from_pyproject else ("name",))):
        if key in options.given:
            return options.given[key].place.path
    paths = [project.path(name) for name in PROJECT_FILES]
    return next(filter(project.tree.is_file, paths if options.from_pyproject else paths[1:]), paths[0])


def _source_roots(layout: PackageLayout) -> tuple[str, ...]:
    """The folders from which packages import under their own names; `package_dir` can leave a package with none."""
    roots = [layout.root] if "" in layout.package_dir or not layout.package_dir else []
    if set(layout.package_dir) - {""}:
        for name in layout.packages + layout.modules:
            folder, place = "/" + layout.folder(name), "/" + name.replace(".", "/")
            if folder.endswith(place):
                roots.append(folder.removesuffix(place)[1:] or ".")
    return tuple(dict.fromkeys(roots))
