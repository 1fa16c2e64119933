"""A distribution whose packages the configuration states, because they cannot be worked out."""

from __future__ import annotations

from dataclasses import replace

from nslint.backends.project import Project
from nslint.model.distribution import Distribution, Doubt, Selection
from nslint.model.installs import Install, Mode, PathLine, PthFile
from nslint.model.names import module_name, module_stem, underscored
from nslint.model.paths import join, parent, prefix, relative
from nslint.model.settings import StatedPackages


def as_stated(read: Distribution, project: Project, stated: StatedPackages) -> Distribution:
    """Return a distribution with the stated files in place of those that its reader found."""
    root = project.path(stated.root)
    place = project.written(root)
    sources = {name: _sources_of(name, root, project) for name in stated.packages}
    files = {relative(source, root): source for paths in sources.values() for source in paths}
    return replace(
        read,
        files=files,
        installs=_installs(read, project, root, files),
        source_roots=(root,),
        selection=Selection(),
        doubts=tuple(
            Doubt(read.project_file, 1, f"the configuration states {name}, which is not in {place}", "correct the name")
            for name, paths in sources.items()
            if not paths
        ),
    )


def _installs(read: Distribution, project: Project, root: str, files: dict[str, str]) -> dict[Mode, Install]:
    if read.backend.startswith("setuptools"):
        # Its editable install depends on what is listed: a path line, or a finder that is immune to much.
        from nslint.backends.setuptools.installs import predict_installs
        from nslint.backends.setuptools.layout import PackageLayout

        modules = [name for path in files if (name := module_name(path)) and "/" not in path]
        packages = sorted({parent(path).replace("/", ".") for path in files if "/" in path and module_name(path)})
        layout = PackageLayout(project.folder, {} if root == project.folder else {"": root}, packages, modules, [], [])
        return predict_installs(project, read.metadata, layout, files)
    known = read.installs.get("editable", Install()).pth_files
    name = known[0].name if known else f"{underscored(read.name)}.pth"
    return {"wheel": Install(files), "editable": Install(pth_files=(PthFile(name, (PathLine(root),)),))}


def _sources_of(name: str, root: str, project: Project) -> list[str]:
    place = join(root, name.replace(".", "/"))
    folder, stem = parent(place), name.rpartition(".")[2]
    modules = [prefix(folder) + file for file in project.tree.listdir(folder).files if module_stem(file) == stem]
    return [*sorted(modules), *project.tree.walk(place)]
