"""A distribution whose packages the configuration states, because they cannot be worked out."""

from __future__ import annotations

from dataclasses import replace

from nslint.backends.project import Project
from nslint.model.distribution import Distribution, Doubt, Selection
from nslint.model.installs import Install, PathLine, PthFile
from nslint.model.names import module_stem, underscored
from nslint.model.paths import join, parent, prefix, relative
from nslint.model.settings import StatedPackages


def as_stated(read: Distribution, project: Project, stated: StatedPackages) -> Distribution:
    """`read`, with the stated files in place of those that its reader found."""
    root = project.path(stated.root)
    sources = {name: _sources_of(name, root, project) for name in stated.packages}
    files = {relative(source, root): source for paths in sources.values() for source in paths}
    editable = Install(pth_files=(PthFile(f"{underscored(read.name)}.pth", (PathLine(root),)),))
    return replace(
        read,
        files=files,
        installs={"wheel": Install(files), "editable": editable},
        source_roots=(root,),
        selection=Selection(),
        doubts=tuple(
            Doubt(read.project_file, 1, f"the configuration states {name}, which is not in {root}", "correct the name")
            for name, paths in sources.items()
            if not paths
        ),
    )


def _sources_of(name: str, root: str, project: Project) -> list[str]:
    place = join(root, name.replace(".", "/"))
    folder, stem = parent(place), name.rpartition(".")[2]
    modules = [prefix(folder) + file for file in project.tree.listdir(folder).files if module_stem(file) == stem]
    return [*sorted(modules), *project.tree.walk(place)]
